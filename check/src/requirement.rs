//! Whether a valid certificate proves what its reader wanted proved.

use whycert_certs::datalog::Value;
use whycert_certs::el::{Concept, ConceptId, Goal, NOTHING, Ontology, THING};
use whycert_certs::{Evidence, GoalId, Questions, Text, Theory};
use whycert_kernel::{Classification, Extent, Finding, Statement};
use whycert_syntax::{Asked, Document};

use crate::{Checked, Error, Result};

/// That a goal is entailed, or that it is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The requirement in words.
    pub claim: String,
    canonical: Text,
    /// The one goal.
    questions: Questions,
    entailed: bool,
}

/// How far a certificate meets a [`Requirement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proves {
    /// No verified claim says it.
    No,
    /// A verified claim says it of the supported part of the ontology.
    OfSupportedPart,
    /// A verified claim says it.
    Yes,
}

impl Requirement {
    /// Reads a goal as a user types it.
    pub fn new(document: &Document, goal: &str, entailed: bool) -> Result<Requirement> {
        let asked = document.ask(&[goal])?;
        let (goal, questions) = (asked.goal_text(0), asked.questions().clone());
        if asked.has_variables(0) {
            return Err(Error::Usage(format!(
                "{goal} has variables, so it is neither true nor false"
            )));
        }
        let claim = format!("{goal} is {}entailed", if entailed { "" } else { "not " });
        Ok(Requirement { claim, canonical: questions.texts().swap_remove(0), questions, entailed })
    }
}

impl Checked<'_> {
    /// Looks for a verified claim about the very same goal, or a model or classification that
    /// settles it.
    pub fn proves(&self, requirement: &Requirement) -> Proves {
        let grade = |finding: &Finding| match self.settles(&finding.statement, requirement) {
            entailed if entailed != Some(requirement.entailed) => Proves::No,
            Some(false) if finding.supported_part_only => Proves::OfSupportedPart,
            _ => Proves::Yes,
        };
        self.findings().map(grade).max().unwrap_or(Proves::No)
    }

    /// Whether the statement says that the requirement's goal is entailed, if it says either.
    fn settles(&self, statement: &Statement, wanted: &Requirement) -> Option<bool> {
        match (statement, self.document().theory(), &wanted.questions) {
            (Statement::LeastModel, _, Questions::Datalog(questions)) => {
                let (Asked::Datalog(_, asked), Evidence::Datalog(evidence)) =
                    (&self.asked, self.evidence())
                else {
                    return None;
                };
                // The two tables of constants differ, but a fact has one canonical text.
                let table = self.model()?.tables()[questions.goals[0].atom.relation as usize];
                let printer = asked.printer(&evidence.constants);
                let is_goal = |row: &[Value]| printer.fact(table.id, row) == *wanted.canonical;
                (!table.undefined_rows().any(is_goal)).then(|| table.true_rows().any(is_goal))
            }
            (Statement::Classification(all), Theory::El(ontology), Questions::El(questions)) => {
                classified(all, ontology, &questions.goals[0])
            }
            _ => {
                let (goals, entailed) = settled(statement);
                let texts = &self.verified.certificate().goals;
                goals
                    .iter()
                    .any(|&goal| texts[goal as usize] == wanted.canonical)
                    .then_some(entailed)
            }
        }
    }

    /// Whether the goal says that the ontology has no model.
    pub fn is_inconsistency(&self, goal: GoalId) -> bool {
        const EMPTY: [(ConceptId, ConceptId); 1] = [(THING, NOTHING)];
        let Questions::El(questions) = self.asked.questions() else { return false };
        questions.goals.get(goal as usize).is_some_and(|it| it.exact && it.inclusions == EMPTY)
    }
}

/// The goals that a statement settles, and whether they are entailed.
fn settled(statement: &Statement) -> (&[GoalId], bool) {
    match statement {
        Statement::Entailed(goal) => (std::slice::from_ref(goal), true),
        Statement::NotEntailed(goal) => (std::slice::from_ref(goal), false),
        Statement::Justifications(list) if list.sets.is_empty() && list.extent == Extent::All => {
            (&list.goals, false)
        }
        Statement::Repairs(list) if list.sets.get(0) == Some(&[]) => (&list.goals, false),
        // A list about several goals does not say which of them is entailed.
        Statement::Justifications(list) | Statement::Repairs(list)
            if list.goals.len() == 1 && !list.sets.is_empty() =>
        {
            (&list.goals, true)
        }
        _ => (&[], false),
    }
}

/// Whether a classification makes the goal entailed, if it is about names alone.
fn classified(all: &Classification, ontology: &Ontology, goal: &Goal) -> Option<bool> {
    let is_name = |concept: ConceptId| {
        let concept = ontology.core.concepts.get(concept as usize);
        matches!(concept, Some(Concept::Thing | Concept::Class | Concept::Individual))
    };
    let follows = |&(sub, sup): &(ConceptId, ConceptId)| {
        let is_empty = [THING, sub].iter().any(|it| all.unsatisfiable.contains(it));
        let holds = is_empty || sub == sup || sup == THING || all.above.of(sub).contains(&sup);
        let is_known = is_name(sub) && (is_name(sup) || sup == NOTHING);
        (is_known && (holds || (goal.exact && !all.open.contains(&sub)))).then_some(holds)
    };
    let each: Option<Vec<bool>> = goal.inclusions.iter().map(follows).collect();
    Some(!each?.contains(&false))
}
