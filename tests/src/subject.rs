//! A case as both sides see it: what whycert read, and what the reference says.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use whycert_certs::{AxiomId, Certificate, Questions, Text, Theory};
use whycert_kernel::{Checker, Failure, Options, Verified};
use whycert_prover::{Budget, Proof};
use whycert_syntax as syntax;

use crate::datalog::{self, Dialect};
use crate::subsets::{Table, chosen};
use crate::{Case, Fault, owl};

/// The most axioms whose subsets are all tried.
const MAX_BRUTE_FORCE: usize = 14;

/// A program with values may have no end once it is misread.
const MAX_FACTS_OF_VALUES: usize = 2000;

/// How a goal stands to a theory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    /// It follows.
    Entailed,
    /// It does not.
    NotEntailed,
    /// It is neither true nor false in the well-founded model.
    Undefined,
}

pub(crate) enum Read {
    /// With the model of each outcome.
    Datalog(datalog::Program, Box<syntax::datalog::Document>, Vec<datalog::Model>),
    Owl(owl::Ontology, Box<syntax::owl::Document>),
}

/// A case that whycert has read.
pub struct Subject {
    /// What was generated.
    pub case: Case,
    /// The case's goals in whycert's canonical text.
    pub goals: Vec<Text>,
    pub(crate) read: Read,
    theory: Theory,
    tables: RefCell<HashMap<Vec<Text>, Option<Rc<Table>>>>,
}

impl Subject {
    /// Has whycert read the case's source text and goals.
    pub fn new(case: &Case) -> Result<Subject, Fault> {
        let (source, name, typed) = (case.source(), Path::new("case"), case.goals());
        let typed: Vec<&str> = typed.iter().map(String::as_str).collect();
        let read = || -> Result<_, syntax::Error> {
            Ok(match case {
                Case::Datalog(datalog::Case { program, .. }) => {
                    let dialect = match program.dialect {
                        Dialect::Souffle => syntax::datalog::Dialect::Souffle,
                        Dialect::Nemo => syntax::datalog::Dialect::Nemo,
                        Dialect::Classic | Dialect::Clingo => syntax::datalog::Dialect::Classic,
                    };
                    let (mut reading, word) = (syntax::Reading::lenient(), program.word());
                    if word.wraps {
                        reading.overflow = syntax::Overflow::Wrap;
                    }
                    if program.dialect == Dialect::Souffle && word.bits == 64 {
                        reading.word_size = syntax::WordSize::Bits64;
                    }
                    let document =
                        syntax::datalog::Document::parse_with(&source, dialect, name, &reading)?;
                    let goals = document.ask(&typed)?.questions().texts();
                    let outcomes = program.outcomes().unwrap_or_default();
                    (goals, Read::Datalog(program.clone(), document.into(), outcomes))
                }
                Case::Owl(owl::Case { ontology, .. }) => {
                    let document = syntax::owl::Document::parse(
                        &source,
                        syntax::owl::Format::Functional,
                        name,
                    )?;
                    let goals = document.ask(&typed)?.questions().texts();
                    (goals, Read::Owl(ontology.clone(), document.into()))
                }
            })
        };
        let (goals, read) = read().map_err(|error| format!("cannot read it: {error}"))?;
        let theory = match &read {
            Read::Datalog(_, document, _) => document.theory().clone(),
            Read::Owl(_, document) => document.theory().clone(),
        };
        Ok(Subject { case: case.clone(), goals, read, theory, tables: RefCell::default() })
    }

    /// The theory that whycert read.
    pub fn theory(&self) -> &Theory {
        &self.theory
    }

    /// All that whycert read.
    pub fn document(&self) -> syntax::Document {
        match &self.read {
            Read::Datalog(_, document, _) => syntax::Document::Datalog(*document.clone()),
            Read::Owl(_, document) => syntax::Document::Owl(*document.clone()),
        }
    }

    /// Puts another theory with the same tables in place of the one that was read.
    pub(crate) fn with_theory(self, theory: Theory) -> Subject {
        Subject { theory, ..self }
    }

    /// The axiom's position in the source, from 1.
    pub fn number(&self, axiom: AxiomId) -> u32 {
        match &self.read {
            Read::Datalog(_, document, _) => document.axiom_number(axiom),
            Read::Owl(_, document) => document.axiom_number(axiom),
        }
    }

    /// The axioms in the order in which they are written.
    pub fn source_order(&self) -> Vec<AxiomId> {
        let mut axioms: Vec<AxiomId> = AxiomId::below(self.theory().axiom_count()).collect();
        axioms.sort_by_key(|axiom| self.number(*axiom));
        axioms
    }

    /// Reads goals in canonical text, as a checker does.
    pub fn ask(&self, goals: &[Text]) -> Result<Questions, Fault> {
        let questions = match &self.read {
            Read::Datalog(_, document, _) => {
                let goals: Vec<&str> = goals.iter().map(|goal| &**goal).collect();
                document.ask(&goals).map(|asked| asked.questions().clone())
            }
            Read::Owl(_, document) => document.reread(goals).map(|it| it.questions().clone()),
        };
        questions.map_err(|error| format!("cannot read the goals {goals:?}: {error}"))
    }

    /// The certificate of what `prover` finds about the goals.
    pub fn certify(
        &self,
        goals: &[Text],
        prover: impl FnOnce(&Theory, &Questions, &Budget) -> Result<Proof, whycert_prover::Error>,
    ) -> Result<Certificate, Fault> {
        let (theory, questions) = (self.theory(), self.ask(goals)?);
        let mut budget = Budget::default();
        if self.case.has_values() {
            budget.max_facts = MAX_FACTS_OF_VALUES;
        }
        let proof = prover(theory, &questions, &budget);
        Ok(proof
            .map_err(|it| format!("the prover: {it}"))?
            .into_certificate(theory.digest(), &questions))
    }

    /// What the kernel makes of a certificate, unless its goals cannot be read.
    pub fn check(&self, certificate: Certificate) -> Result<Result<Verified, Failure>, Fault> {
        let questions = self.ask(&certificate.goals)?;
        let checker = Checker::new(self.theory(), Options::default());
        Ok(checker.and_then(|checker| checker.pose(&questions)?.check(certificate)))
    }

    /// What the reference says of a goal in canonical text, if it can read and decide it.
    pub fn truth(&self, goal: &Text) -> Option<Truth> {
        let first = self.truth_in(0, goal);
        first.filter(|_| (1..self.outcomes()).all(|it| self.truth_in(it, goal) == first))
    }

    /// How many outcomes the reference allows. Only a choice gives several.
    pub fn outcomes(&self) -> usize {
        if let Read::Datalog(.., outcomes) = &self.read { outcomes.len() } else { 1 }
    }

    pub(crate) fn truth_in(&self, outcome: usize, goal: &Text) -> Option<Truth> {
        let entailed = match &self.read {
            Read::Datalog(.., outcomes) => {
                let (model, fact) = (outcomes.get(outcome)?, self.atom(goal)?.fact()?);
                if model.undefined.contains(&fact) {
                    return Some(Truth::Undefined);
                }
                model.depths.contains_key(&fact)
            }
            Read::Owl(ontology, _) => {
                owl::entails(&ontology.axioms.iter().collect::<Vec<_>>(), &self.axiom(goal)?)?
            }
        };
        Some(if entailed { Truth::Entailed } else { Truth::NotEntailed })
    }

    /// For each subset of whycert's axiom ids, whether the reference finds that it entails one of
    /// the goals. `None` if there are too many axioms, or some answer is unknown.
    pub fn table(&self, goals: &[Text]) -> Option<Rc<Table>> {
        let mut tables = self.tables.borrow_mut();
        tables.entry(goals.to_vec()).or_insert_with(|| self.try_subsets(goals).map(Rc::new)).clone()
    }

    fn try_subsets(&self, goals: &[Text]) -> Option<Table> {
        let count = Some(self.theory().axiom_count()).filter(|it| *it <= MAX_BRUTE_FORCE)?;
        let written: Vec<usize> =
            (0..count).map(|it| self.number(AxiomId::from_index(it)) as usize - 1).collect();
        match &self.read {
            Read::Datalog(program, ..) => {
                let facts: Vec<_> =
                    goals.iter().map(|it| self.atom(it)?.fact()).collect::<Option<_>>()?;
                Table::new(count, |set| {
                    let clauses = chosen(written.iter().map(|it| &program.clauses[*it]), set);
                    let model = program.evaluate(&clauses);
                    // Fewer clauses may need more sweeps than the reference makes.
                    model
                        .gap
                        .is_none()
                        .then(|| facts.iter().any(|it| model.depths.contains_key(it)))
                })
            }
            Read::Owl(ontology, _) => {
                let goals: Vec<_> = goals.iter().map(|it| self.axiom(it)).collect::<Option<_>>()?;
                Table::new(count, |set| {
                    let axioms = chosen(written.iter().map(|it| &ontology.axioms[*it]), set);
                    goals
                        .iter()
                        .try_fold(false, |any, goal| Some(any || owl::entails(&axioms, goal)?))
                })
            }
        }
    }

    /// A goal of the case is taken as it was generated, so that whycert's reading of it is tested.
    fn as_generated(&self, goal: &Text) -> String {
        let position = self.goals.iter().position(|own| own == goal);
        position.map_or_else(|| goal.to_string(), |it| self.case.goals().swap_remove(it))
    }

    pub(crate) fn atom(&self, goal: &Text) -> Option<datalog::Atom> {
        let Read::Datalog(program, ..) = &self.read else { return None };
        program.goal(&self.as_generated(goal))
    }

    fn axiom(&self, goal: &Text) -> Option<owl::Axiom> {
        owl::parse_axioms(&self.as_generated(goal))?.pop()
    }
}
