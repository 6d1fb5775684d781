//! A theory of either logic with its goals.

use std::fmt;

use fastrand::Rng;

use crate::{Fault, datalog, owl};

/// A theory and goals about it. It prints as their source text.
#[derive(Clone)]
pub enum Case {
    /// A program.
    Datalog(datalog::Case),
    /// An ontology.
    Owl(owl::Case),
}

impl Case {
    /// The theory as a file would hold it.
    pub fn source(&self) -> String {
        match self {
            Case::Datalog(case) => case.program.dialect.program(&case.program),
            Case::Owl(case) => owl::document(&case.ontology),
        }
    }

    /// The goals as a user would type them.
    pub fn goals(&self) -> Vec<String> {
        match self {
            Case::Datalog(it) => {
                it.goals.iter().map(|goal| it.program.dialect.atom(goal)).collect()
            }
            Case::Owl(it) => it.goals.iter().map(ToString::to_string).collect(),
        }
    }

    /// The number of axioms as written.
    pub fn size(&self) -> usize {
        match self {
            Case::Datalog(case) => case.program.clauses.len(),
            Case::Owl(case) => case.ontology.axioms.len(),
        }
    }

    /// Runs a test. If it fails, so does this, with a minimal part of the case on which it does.
    pub fn test<T>(&self, test: &impl Fn(&Case) -> Result<T, Fault>) -> Result<T, Fault> {
        test(self).map_err(|fault| {
            let shrunk = self.smaller().into_iter().find_map(|smaller| smaller.test(test).err());
            shrunk.unwrap_or_else(|| format!("{fault}{self:?}"))
        })
    }

    /// The cases with one axiom or one goal fewer.
    fn smaller(&self) -> Vec<Case> {
        let fewer_goals = (0..self.goals().len()).map(|goal| {
            let mut case = self.clone();
            match &mut case {
                Case::Datalog(case) => drop(case.goals.remove(goal)),
                Case::Owl(case) => drop(case.goals.remove(goal)),
            }
            case
        });
        let all = fewer_goals.chain((0..self.size()).map(|axiom| self.without(axiom)));
        all.filter(|case| !case.goals().is_empty() && case.has_model()).collect()
    }

    /// Whether it is a program with values beyond integers and symbols.
    pub fn has_values(&self) -> bool {
        matches!(self, Case::Datalog(case) if case.program.values.is_some())
    }

    /// After an edit, a program may lack a value, have no end, or have too many outcomes.
    fn has_model(&self) -> bool {
        !matches!(self, Case::Datalog(case) if case.program.outcomes().is_none())
    }

    /// A case with the same names that differs in one axiom.
    pub fn neighbour(&self, rng: &mut Rng) -> Case {
        let mut case = self.clone();
        match &mut case {
            _ if rng.bool() => return self.without(rng.usize(..self.size())),
            Case::Datalog(case) => case.alter(rng),
            Case::Owl(case) => case.ontology.axioms.extend(rng.choice(&case.goals).cloned()),
        }
        case
    }

    fn without(&self, axiom: usize) -> Case {
        match self.clone() {
            Case::Datalog(mut case) => {
                case.program.clauses.remove(axiom);
                Case::Datalog(case.without_unknown_goals())
            }
            Case::Owl(mut case) => {
                case.ontology.axioms.remove(axiom);
                Case::Owl(case)
            }
        }
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}goals: {}\n", self.source(), self.goals().join("; "))
    }
}
