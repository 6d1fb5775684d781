//! Whether a valid certificate proves what its reader wanted proved.

use std::collections::HashMap;

use whycert_certs::datalog::{RelationId, Value};
use whycert_certs::el::{Concept, ConceptId, Goal, NOTHING, Ontology, THING};
use whycert_certs::{Evidence, GoalId, Questions, Text, Theory};
use whycert_kernel::{Classification, Extent, Finding, Statement};
use whycert_syntax::datalog::Printer;
use whycert_syntax::{Asked, Document};

use crate::{Checked, Error, Result};

/// That a goal is entailed, or that it is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The requirement in words.
    pub claim: String,
    pub(crate) canonical: Text,
    subject: Subject,
    pub(crate) entailed: bool,
}

/// What a model or a classification needs to know of a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Subject {
    Fact(RelationId),
    Axiom(Goal),
}

/// The findings of a certificate, arranged for looking up many goals.
pub(crate) struct Findings<'a> {
    pub checked: &'a Checked<'a>,
    by_goal: HashMap<&'a Text, Vec<&'a Finding>>,
    /// Models and classifications.
    whole: Vec<&'a Finding>,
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
        Requirement::of(&document.ask(&[goal])?, 0, entailed)
    }

    /// For one of some goals that have been read.
    pub fn of(asked: &Asked, goal: GoalId, entailed: bool) -> Result<Requirement> {
        let text = asked.goal_text(goal);
        if asked.has_variables(goal) {
            return Err(Error::Usage(format!(
                "{text} has variables, so it is neither true nor false"
            )));
        }
        let (canonical, subject) = match asked.questions() {
            Questions::Datalog(questions) => {
                let goal = &questions.goals[goal as usize];
                (goal.text.clone(), Subject::Fact(goal.atom.relation))
            }
            Questions::El(questions) => {
                let goal = &questions.goals[goal as usize];
                (goal.text.clone(), Subject::Axiom(goal.clone()))
            }
        };
        let claim = format!("{text} is {}entailed", if entailed { "" } else { "not " });
        Ok(Requirement { claim, canonical, subject, entailed })
    }
}

impl<'a> Findings<'a> {
    pub fn of(checked: &'a Checked<'a>) -> Findings<'a> {
        let texts = &checked.verified.certificate().goals;
        let mut findings = Findings { checked, by_goal: HashMap::new(), whole: Vec::new() };
        for finding in checked.findings() {
            let goals = match &finding.statement {
                Statement::LeastModel | Statement::Classification(_) => {
                    findings.whole.push(finding);
                    continue;
                }
                Statement::Undefined(goal) | Statement::Answers { goal, .. } => {
                    std::slice::from_ref(goal)
                }
                statement => settled(statement).0,
            };
            for &goal in goals {
                findings.by_goal.entry(&texts[goal as usize]).or_default().push(finding);
            }
        }
        findings
    }

    /// The findings about the very goal that has this canonical text.
    pub fn about(&self, goal: &Text) -> &[&'a Finding] {
        self.by_goal.get(goal).map_or(&[], Vec::as_slice)
    }

    /// Whether the requirement's goal is entailed, if a finding says either; and whether that is a
    /// "no" about the supported part only.
    pub fn settle(&self, wanted: &Requirement) -> Option<(bool, bool)> {
        let answer = |finding: &&Finding| {
            let entailed = self.checked.settles(&finding.statement, wanted)?;
            Some((entailed, !entailed && finding.supported_part_only))
        };
        let findings = self.about(&wanted.canonical).iter().chain(&self.whole);
        findings.filter_map(answer).min_by_key(|&(_, supported_part_only)| supported_part_only)
    }
}

impl Checked<'_> {
    /// Looks for a verified claim about the very same goal, or a model or classification that
    /// settles it.
    pub fn proves(&self, requirement: &Requirement) -> Proves {
        match Findings::of(self).settle(requirement) {
            Some((entailed, false)) if entailed == requirement.entailed => Proves::Yes,
            Some((entailed, true)) if entailed == requirement.entailed => Proves::OfSupportedPart,
            _ => Proves::No,
        }
    }

    /// Whether the statement says that the requirement's goal is entailed, if it says either.
    fn settles(&self, statement: &Statement, wanted: &Requirement) -> Option<bool> {
        match (statement, self.document().theory(), &wanted.subject) {
            (Statement::LeastModel, _, &Subject::Fact(relation)) => {
                // The two tables of constants differ, but a fact has one canonical text.
                let (table, printer) = (self.model()?.tables()[relation as usize], self.printer()?);
                let is_goal = |row: &[Value]| printer.fact(table.id, row) == *wanted.canonical;
                (!table.undefined_rows().any(is_goal)).then(|| table.true_rows().any(is_goal))
            }
            (Statement::Classification(all), Theory::El(ontology), Subject::Axiom(goal)) => {
                classified(all, ontology, goal)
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

    /// Prints the facts of a Datalog certificate.
    pub(crate) fn printer(&self) -> Option<Printer<'_>> {
        match (&self.asked, self.evidence()) {
            (Asked::Datalog(_, asked), Evidence::Datalog(it)) => Some(asked.printer(&it.constants)),
            _ => None,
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
