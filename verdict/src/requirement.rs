//! Whether a valid certificate proves what its reader wanted proved.

use std::collections::HashMap;

use whycert_certs::datalog::{Constant, RelationId, Value};
use whycert_certs::el::{Concept, ConceptId, Goal, NOTHING, Ontology, THING};
use whycert_certs::{Evidence, GoalId, Questions, Text, Theory};
use whycert_kernel::{Classification, Extent, Finding, Statement};
use whycert_syntax::datalog::Printer;
use whycert_syntax::{Argument, Asked, Document, Meaning};

use crate::{Checked, Error, Result};

/// That a goal is entailed, or that it is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The requirement in words.
    pub claim: String,
    /// For posing the goal to a prover. Goals are compared by their `meaning` alone.
    pub canonical: Text,
    /// What the goal says, however it is spelt.
    pub meaning: Meaning,
    /// An axiom in core form, for looking it up in a classification.
    core: Option<Goal>,
    /// Whether the goal must be entailed, or must not be.
    pub entailed: bool,
}

/// The findings of a certificate, arranged for looking up many goals.
pub struct Findings<'a> {
    /// The certificate.
    pub checked: &'a Checked<'a>,
    by_goal: HashMap<Meaning, Vec<&'a Finding>>,
    classifications: Vec<(&'a Classification, &'a Finding)>,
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
        let (canonical, core) = match asked.questions() {
            Questions::Datalog(questions) => (questions.goals[goal as usize].text.clone(), None),
            Questions::El(questions) => {
                let goal = &questions.goals[goal as usize];
                (goal.text.clone(), Some(goal.clone()))
            }
        };
        let claim = format!("{text} is {}entailed", if entailed { "" } else { "not " });
        Ok(Requirement { claim, canonical, meaning: asked.meaning(goal), core, entailed })
    }
}

impl<'a> Findings<'a> {
    /// Indexes the findings by their goals.
    pub fn of(checked: &'a Checked<'a>) -> Findings<'a> {
        let (mut by_id, mut classifications) =
            (vec![Vec::new(); checked.asked.goal_count()], vec![]);
        for finding in checked.findings() {
            let goals = match &finding.statement {
                Statement::Classification(all) => {
                    classifications.push((all, finding));
                    continue;
                }
                Statement::Undefined(goal) | Statement::Answers { goal, .. } => {
                    std::slice::from_ref(goal)
                }
                statement => settled(statement).map_or(&[][..], |it| it.0),
            };
            goals.iter().for_each(|&goal| by_id[goal as usize].push(finding));
        }
        let mut by_goal = HashMap::<_, Vec<_>>::new();
        for (goal, findings) in (0..).zip(by_id) {
            by_goal.entry(checked.asked.meaning(goal)).or_default().extend(findings);
        }
        Findings { checked, by_goal, classifications }
    }

    /// The findings about the very goal.
    pub fn about(&self, goal: &Meaning) -> &[&'a Finding] {
        self.by_goal.get(goal).map_or(&[], Vec::as_slice)
    }

    /// Whether the requirement's goal is entailed, if a finding says either; and whether that is a
    /// "no" about the supported part only.
    pub fn settle(&self, wanted: &Requirement) -> Option<(bool, bool)> {
        let answer = |entailed: bool, it: &Finding| (entailed, !entailed && it.supported_part_only);
        let stated = (self.about(&wanted.meaning).iter())
            .filter_map(|finding| Some(answer(settled(&finding.statement)?.1, finding)));
        let classified = self.classifications.iter().filter_map(|(all, finding)| {
            let Theory::El(ontology) = self.checked.document().theory() else { return None };
            Some(answer(classified(all, ontology, wanted.core.as_ref()?)?, finding))
        });
        let best = stated.chain(classified).min_by_key(|&(_, only_supported)| only_supported);
        best.or_else(|| match &wanted.meaning {
            Meaning::Atom(relation, row) => Some((self.checked.in_model(*relation, row)?, false)),
            Meaning::Axiom(_) => None,
        })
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

    /// Whether a fact is true, if the whole model was verified and the fact is not undefined.
    fn in_model(&self, relation: RelationId, arguments: &[Argument]) -> Option<bool> {
        let table = self.model()?.tables()[relation as usize];
        let (Theory::Datalog(program), Questions::Datalog(questions), Evidence::Datalog(evidence)) =
            (self.document().theory(), self.asked.questions(), self.evidence())
        else {
            return None;
        };
        // The kernel has seen that this table holds no constant twice, and no small integer.
        let constants =
            program.constants.iter().chain(&questions.constants).chain(&evidence.constants);
        let value = |argument: &Argument| match argument {
            Argument::Constant(Constant::Number(it)) if Value::small(*it).is_some() => {
                Value::small(*it)
            }
            Argument::Constant(wanted) => {
                Value::constant(constants.clone().position(|it| it == wanted)?)
            }
            Argument::Variable(_) => unreachable!("a requirement has no variables"),
        };
        let Some(fact) = arguments.iter().map(value).collect::<Option<Vec<_>>>() else {
            return Some(false);
        };
        let is_fact = |row: &[Value]| row == fact;
        (!table.undefined_rows().any(is_fact)).then(|| table.true_rows().any(is_fact))
    }

    /// Prints the facts of a Datalog certificate.
    pub fn printer(&self) -> Option<Printer<'_>> {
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
fn settled(statement: &Statement) -> Option<(&[GoalId], bool)> {
    Some(match statement {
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
        _ => return None,
    })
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
