//! Whether a valid certificate proves what its reader wanted proved.

use std::collections::HashMap;

use whycert_certs::datalog::{Constant, Datum, RelationId, Value};
use whycert_certs::el::{ConceptId, Goal, NOTHING, THING};
use whycert_certs::{Evidence, GoalId, Questions, Text, Theory};
use whycert_kernel::{Extent, Statement};
use whycert_syntax::datalog::Printer;
use whycert_syntax::{Argument, Asked, Document, Meaning};

use crate::{Allowed, Checked, Error, Result, Spelling, Taxonomy, Verdict};

/// That a goal is entailed, or that it is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The requirement in words.
    pub claim: String,
    /// For posing the goal to a prover. Goals are compared by their `meaning` alone.
    pub canonical: Text,
    /// What the goal says, however it is spelt.
    pub meaning: Meaning,
    /// Whether the goal must be entailed, or must not be.
    pub entailed: bool,
    /// An axiom in core form, for looking it up in a classification.
    core: Option<Goal>,
}

/// The findings of a certificate, arranged for looking up many goals.
pub struct Findings<'a> {
    /// The certificate.
    pub checked: &'a Checked<'a>,
    /// Its classification, if it has one.
    pub taxonomy: Option<Taxonomy<'a>>,
    by_goal: HashMap<Meaning, Vec<(&'a Statement, Verdict)>>,
}

/// How far a certificate meets a [`Requirement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proves {
    /// No verified claim says it, or only one that rests on a choice or an assumption.
    No,
    /// A verified claim says it of the supported part of the ontology.
    OfSupportedPart,
    /// A verified claim says it.
    Yes,
}

impl Requirement {
    /// Reads a goal as a user types it. One that must not be entailed has its [`Spelling`] checked.
    pub fn new(document: &Document, goal: &str, entailed: bool) -> Result<Requirement> {
        let asked = document.ask(&[goal])?;
        if !entailed {
            let instead = "`Spelling::check`, and use `Requirement::of`";
            Spelling::of(&asked).check(0, &[], instead)?;
        }
        Requirement::of(&asked, 0, entailed)
    }

    /// For one of some goals that have been read. Its constants may be new.
    pub fn of(asked: &Asked, goal: GoalId, entailed: bool) -> Result<Requirement> {
        let text = asked.goal_text(goal);
        if asked.has_variables(goal) {
            return Err(Error::Usage(format!(
                "{text} has variables, so it is neither true nor false"
            )));
        }
        if let Some(doubt) = asked.doubt(goal, entailed) {
            return Err(doubt.clone().into());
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
        let mut by_id = vec![Vec::new(); checked.asked.goal_count()];
        for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
            let Ok(finding) = outcome else { continue };
            let goals = match &finding.statement {
                Statement::Undefined(goal) | Statement::Answers { goal, .. } => {
                    std::slice::from_ref(goal)
                }
                statement => settled(statement).map_or(&[][..], |it| it.0),
            };
            for &goal in goals {
                by_id[goal as usize].push((&finding.statement, checked.verdict(position)));
            }
        }
        let mut by_goal = HashMap::<_, Vec<_>>::new();
        for (goal, findings) in (0..).zip(by_id) {
            by_goal.entry(checked.asked.meaning(goal)).or_default().extend(findings);
        }
        Findings { checked, taxonomy: Taxonomy::of(checked), by_goal }
    }

    /// What was verified about the very goal.
    pub fn about(&self, goal: &Meaning) -> &[(&'a Statement, Verdict)] {
        self.by_goal.get(goal).map_or(&[], Vec::as_slice)
    }

    /// Verified or refuted, if there is a claim about the very same goal, or a model or
    /// classification that settles it.
    pub fn verdict(&self, wanted: &Requirement) -> Option<Verdict> {
        let stated = (self.about(&wanted.meaning).iter())
            .filter_map(|&(statement, verdict)| Some((settled(statement)?.1, verdict)));
        let classified = (self.taxonomy.as_ref())
            .and_then(|it| Some((it.entails(wanted.core.as_ref()?)?, it.verdict)));
        let best = stated.chain(classified).min_by_key(|&(entailed, verdict)| {
            // A "yes" may be from more of the ontology than a qualified "no" is about.
            !entailed && verdict.qualifications().any()
        });
        let (entailed, verdict) = best.or_else(|| match &wanted.meaning {
            Meaning::Atom(relation, row) => self.checked.in_model(*relation, row),
            Meaning::Axiom(_) => None,
        })?;
        let verdict = if entailed { verdict.positive() } else { verdict };
        Some(verdict.holds_if(entailed == wanted.entailed))
    }
}

impl Checked<'_> {
    /// Whether [`Findings::verdict`] is "verified".
    pub fn proves(&self, requirement: &Requirement) -> Proves {
        match Findings::of(self).verdict(requirement) {
            Some(verdict) if verdict.unallowed(Allowed::default(), str::to_owned).is_some() => {
                Proves::No
            }
            Some(verdict) if verdict.is_verified() => Proves::Yes,
            Some(verdict) if verdict.accepting(true).is_verified() => Proves::OfSupportedPart,
            _ => Proves::No,
        }
    }

    /// Whether a fact is true, if its whole relation was verified and the fact is not undefined.
    fn in_model(&self, relation: RelationId, arguments: &[Argument]) -> Option<(bool, Verdict)> {
        let model = self.tables()?;
        let (table, verdict) = (model.get(relation)?, model.verdict.about(self, &[relation]));
        let (Theory::Datalog(program), Questions::Datalog(questions), Evidence::Datalog(evidence)) =
            (self.document().theory(), self.asked.questions(), self.evidence())
        else {
            return None;
        };
        // The kernel has seen that this table holds no constant twice, and no small integer.
        let constants =
            program.constants.iter().chain(&questions.constants).chain(&evidence.constants);
        let mut fact = Vec::new();
        for argument in arguments.iter().rev() {
            let wanted = match argument {
                Argument::Constant(constant) => constant.clone(),
                Argument::Record(fields) => {
                    Constant::Record(fact.drain(fact.len() - fields..).rev().collect())
                }
                Argument::Variable(_) => unreachable!("a requirement has no variables"),
            };
            let listed = || Value::constant(constants.clone().position(|it| *it == wanted)?);
            let Some(value) = Datum::from(&wanted).small().or_else(listed) else {
                return Some((false, verdict));
            };
            fact.push(value);
        }
        fact.reverse();
        let is_fact = |row: &[Value]| row == fact;
        (!table.undefined_rows().any(is_fact)).then(|| (table.true_rows().any(is_fact), verdict))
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
        Statement::Justifications(list) | Statement::Repairs(list) | Statement::Supports(list)
            if list.goals.len() == 1 && !list.sets.is_empty() =>
        {
            (&list.goals, true)
        }
        _ => return None,
    })
}
