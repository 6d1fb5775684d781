//! Exactly what was verified.

use whycert_certs::datalog::{Aim, RelationId};
use whycert_certs::el::{Concept, ConceptId, THING};
use whycert_certs::{Claim, GoalId, Theory};
use whycert_kernel::{Classification, Extent, Finding, List, Statement};
use whycert_syntax::Document;

use super::{counted, limit_text};
use crate::{Checked, Tables};

/// A sentence names this many goals or kept axioms, and counts the rest.
const NAMED: usize = 10;

impl Checked<'_> {
    /// What was verified of the claim at this position, or why it is undecided.
    pub fn outcome_text(&self, position: usize) -> String {
        match &self.verified.outcomes()[position] {
            Ok(finding) => self.finding_text(finding),
            Err(limit) => {
                let claim = &self.verified.certificate().claims[position];
                format!("{}: {}", self.question_text(claim), limit_text(*limit))
            }
        }
    }

    /// One of [`Checked::findings`], as a sentence with no full stop.
    pub fn finding_text(&self, finding: &Finding) -> String {
        let goal = |goal: &GoalId| self.asked.goal_text(*goal);
        let text = match &finding.statement {
            Statement::Entailed(id) if self.is_inconsistency(*id) => {
                format!("{} is entailed: the ontology is inconsistent", goal(id))
            }
            Statement::NotEntailed(id) if self.is_inconsistency(*id) => {
                format!("{} is not entailed: the axioms are consistent", goal(id))
            }
            Statement::Entailed(id) => format!("{} is entailed", goal(id)),
            Statement::NotEntailed(id) => format!("{} is not entailed", goal(id)),
            Statement::Undefined(id) => {
                format!(
                    "{} is undefined: neither true nor false in the well-founded model",
                    goal(id)
                )
            }
            Statement::Answers { goal: id, certain, undefined } => format!(
                "{} has exactly {}{}",
                goal(id),
                counted(certain.len(), "answer"),
                and_undefined(undefined.len())
            ),
            Statement::LeastModel | Statement::PartialModel(_) => self.model_text(finding),
            Statement::Classification(it) if it.unsatisfiable.contains(&THING) => {
                "the ontology is inconsistent".into()
            }
            Statement::Classification(classification) => self.classification_text(classification),
            Statement::Justifications(list) => self.list_text(list, false),
            Statement::Repairs(list) => self.list_text(list, true),
            Statement::Supports(list) if list.sets.is_empty() => {
                format!(
                    "{} is not true, so it has no justification",
                    self.goals_text(&list.goals, " or ")
                )
            }
            Statement::Supports(list) => {
                let text = self.list_text(list, false);
                format!("{text}, with negations and aggregates as they are in the whole program")
            }
            Statement::Changes { list, aim, .. } => self.changes_text(list, *aim),
        };
        let lookalikes = if text.is_ascii() { String::new() } else { self.lookalikes(finding) };
        format!("{}{text}{lookalikes}", self.qualifications(finding).prefix())
    }

    /// Spells out the new names that are not ASCII: with a Cyrillic letter, one looks like another.
    fn lookalikes(&self, finding: &Finding) -> String {
        let goals = match &finding.statement {
            Statement::NotEntailed(goal) | Statement::Answers { goal, .. } => &[*goal][..],
            Statement::Justifications(list)
            | Statement::Repairs(list)
            | Statement::Supports(list)
            | Statement::Changes { list, .. } => &list.goals,
            _ => &[],
        };
        let new = goals.iter().take(NAMED).flat_map(|&goal| self.asked.new_names(goal));
        let spell =
            |it: char| if it.is_ascii() { it.into() } else { it.escape_unicode().to_string() };
        let spelled =
            new.filter(|it| !it.is_ascii()).map(|it| String::from_iter(it.chars().map(spell)));
        spelled.map(|it| format!("; the theory never names {it}")).collect()
    }

    /// Whether the concept is a named class other than `owl:Thing` and `owl:Nothing`.
    pub fn is_class(&self, concept: ConceptId) -> bool {
        let Theory::El(ontology) = self.document().theory() else { return false };
        ontology.core.concepts.get(concept.index()) == Some(&Concept::Class)
    }

    /// The names of the program's relations that a model covers, and of those that it does not.
    pub fn coverage(&self, model: &Tables) -> (Vec<String>, Vec<String>) {
        let (mut covered, mut others) = Default::default();
        let Document::Datalog(document) = self.document() else { return (covered, others) };
        for relation in RelationId::below(document.program().relations.len()) {
            let name = document.printer().relation(relation).to_string();
            match model.get(relation) {
                Some(_) => covered.push(name),
                None if document.is_auxiliary(relation) => {}
                None => others.push(name),
            }
        }
        (covered, others)
    }

    fn model_text(&self, finding: &Finding) -> String {
        let model = self.tables_of(finding).expect("the finding is about a model");
        let (facts, undefined) = (model.facts(), model.undefined());
        let names = |all: Vec<String>| abridged(all.into_iter(), ", ");
        let scope = match self.coverage(&model) {
            (_, others) if others.is_empty() => String::new(),
            (covered, others) if others.len() < covered.len() => {
                format!(" in its relations other than {}", names(others))
            }
            (covered, _) => format!(" of {}; other relations are not covered", names(covered)),
        };
        let is_monotone = |rule: &whycert_certs::datalog::Rule| {
            use whycert_certs::datalog::Literal::{Aggregate, Lacks};
            !rule.body.iter().any(|literal| matches!(literal, Lacks(_) | Aggregate(_)))
        };
        let kind = match self.document().theory() {
            Theory::Datalog(program) if program.rules.iter().all(is_monotone) => "least",
            _ => "well-founded",
        };
        format!(
            "the {kind} model has exactly {}{}{scope}",
            counted(facts, "fact"),
            and_undefined(undefined)
        )
    }

    fn classification_text(&self, classification: &Classification) -> String {
        let classes = |all: &[ConceptId]| all.iter().filter(|&&it| self.is_class(it)).count();
        let above =
            ConceptId::all().zip(classification.above.iter()).filter(|it| self.is_class(it.0));
        let pairs = counted(above.map(|it| classes(it.1)).sum(), "subsumption");
        let empty = counted(classes(&classification.unsatisfiable), "unsatisfiable class");
        match classification.open.len() {
            0 => {
                format!("there are exactly {pairs} between satisfiable named classes, and {empty}")
            }
            open => format!(
                "there are at least {pairs} between named classes, and at least {empty}; {} may \
                 have further superclasses",
                counted(open, "name")
            ),
        }
    }

    fn list_text(&self, list: &List, repairs: bool) -> String {
        let noun = if repairs { "minimal repair" } else { "justification" };
        let subject = self.goals_text(&list.goals, if repairs { " and " } else { " or " });
        let (has, is) = if repairs && list.goals.len() > 1 {
            ("together have", "are each")
        } else {
            ("has", "is")
        };
        let first = list.sets.get(0).map(<[_]>::len);
        match (repairs, first, list.extent) {
            (true, Some(0), _) => {
                return format!("{subject} {is} not entailed, so there is nothing to repair");
            }
            (false, None, Extent::All) => {
                return format!("{subject} is not entailed, so it has no justification");
            }
            _ => {}
        }
        let sets = counted(list.sets.len(), noun);
        let extent = match (list.extent, first) {
            (Extent::All, None) => format!("no {noun}"),
            (Extent::All, _) => format!("exactly {sets}"),
            (Extent::Smallest, Some(size)) => {
                format!("at least {sets}, and none with fewer than {}", counted(size, "axiom"))
            }
            (Extent::Undecided(limit), _) => {
                format!(
                    "at least {sets}; the claim about others is undecided: {}",
                    limit_text(limit)
                )
            }
            _ => format!("at least {sets}"),
        };
        format!("{}{subject} {has} {extent}", self.kept_text(list))
    }

    fn changes_text(&self, list: &List, aim: Aim) -> String {
        let subject = self.goals_text(&list.goals, " and ");
        let verb = if aim == Aim::Hold { "hold" } else { "fail" };
        let repairs = match list.sets.len() {
            0 if list.extent == Extent::All => {
                return format!("{}no repair makes {subject} {verb}", self.kept_text(list));
            }
            _ if list.sets.get(0) == Some(&[]) => {
                let ending = if list.goals.len() == 1 { "s" } else { "" };
                return format!("{subject} {verb}{ending} already, so there is nothing to repair");
            }
            1 => "1 repair, from which no change can be left out, makes".into(),
            count => format!("{count} repairs, from which no change can be left out, each make"),
        };
        let extent = match list.extent {
            Extent::Some => String::new(),
            Extent::Smallest => {
                format!("; none has fewer than {}", counted(list.sets.of(0).len(), "change"))
            }
            Extent::All => "; any other contains one that is listed".into(),
            Extent::Undecided(limit) => {
                format!("; the claim about others is undecided: {}", limit_text(limit))
            }
        };
        format!("{}{repairs} {subject} {verb}{extent}", self.kept_text(list))
    }

    /// The start of a sentence, if the list keeps any axiom.
    fn kept_text(&self, list: &List) -> String {
        if list.keep.is_empty() {
            return String::new();
        }
        let mut kept: Vec<_> =
            list.keep.iter().map(|&it| self.document().axiom_number(it)).collect();
        kept.sort_unstable();
        let numbers = abridged(kept.iter().map(u32::to_string), ", ");
        format!("with {} kept ({numbers}), ", counted(kept.len(), "axiom"))
    }

    /// An undecided claim may cite a goal that the kernel never looked up.
    fn goals_text(&self, goals: &[GoalId], separator: &str) -> String {
        let known = self.verified.certificate().goals.len();
        let text = |&goal: &GoalId| {
            if (goal as usize) < known {
                self.asked.goal_text(goal)
            } else {
                format!("goal {goal}")
            }
        };
        abridged(goals.iter().map(text), separator)
    }

    fn question_text(&self, claim: &Claim) -> String {
        match claim {
            Claim::Entailed { goal, .. }
            | Claim::NotEntailed { goal, .. }
            | Claim::Undefined { goal } => {
                format!("whether {} is entailed", self.goals_text(&[*goal], ""))
            }
            Claim::Answers { goal } => format!("the answers to {}", self.goals_text(&[*goal], "")),
            Claim::LeastModel | Claim::PartialModel { .. } => "the model".into(),
            Claim::Classification { .. } => "the classification".into(),
            Claim::Justifications(list) | Claim::Supports(list) => {
                format!("the justifications of {}", self.goals_text(&list.goals, " or "))
            }
            Claim::Repairs(_) | Claim::Changes(_) => {
                format!("the repairs of {}", self.goals_text(claim.goals(), " and "))
            }
        }
    }
}

fn and_undefined(count: usize) -> String {
    if count == 0 { String::new() } else { format!(", besides {count} undefined") }
}

fn abridged(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let rest = items.len().checked_sub(NAMED).filter(|&rest| rest > 0);
    let items = items.take(NAMED).chain(rest.map(|rest| format!("{rest} more")));
    items.collect::<Vec<_>>().join(separator)
}
