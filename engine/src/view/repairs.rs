//! Lists through negation: the changes of a repair, and what a justification relies on.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use whycert_certs::datalog::{Literal, Step, Term};
use whycert_certs::{AxiomId, StepId};
use whycert_kernel::{Finding, Statement};
use whycert_verdict::{Checked, Citation};

use super::{Derivation, Facts};

/// One change to a program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Edit {
    /// The axiom goes.
    Remove(Citation),
    /// The input gets a fact.
    Add {
        /// The fact, with its full stop.
        text: String,
    },
}

impl Edit {
    /// The repairs of a finding that has [`Statement::Changes`], each with its removals first.
    pub fn sets(checked: &Checked, finding: &Finding) -> Vec<Vec<Edit>> {
        let Statement::Changes { list, added, .. } = &finding.statement else { return Vec::new() };
        let axioms = checked.document().theory().axiom_count();
        let edit = |&change: &AxiomId| match change.index().checked_sub(axioms) {
            Some(position) => Edit::Add { text: checked.asked.goal_text(added[position]) + "." },
            None => Edit::Remove(Citation::of(checked.document(), change)),
        };
        let sorted = |set: &[AxiomId]| {
            let mut edits = Vec::from_iter(set.iter().map(edit));
            edits.sort_unstable();
            edits
        };
        list.sets.iter().map(sorted).collect()
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Edit::Remove(axiom) => write!(f, "remove {axiom}"),
            Edit::Add { text } => write!(f, "add {text}"),
        }
    }
}

/// For each set of a finding that has [`Statement::Supports`]: the negations and aggregates of a
/// checked proof from just that set. None where the certificate has no such proof.
pub fn reliances(checked: &Checked, finding: &Finding) -> Vec<Option<Vec<String>>> {
    let (Statement::Supports(list), Some(facts)) = (&finding.statement, Facts::of(checked)) else {
        return Vec::new();
    };
    let (rules, derivation) = (&facts.document.program().rules, Derivation::of(checked));
    let goals = list.goals.iter().map(|&goal| &facts.questions.goals[goal as usize].atom);
    let is_root = |&step: &StepId| {
        checked.verified.fact(step).is_some_and(|(relation, row)| {
            let row = || row.iter().copied().map(Term::Value);
            goals.clone().any(|it| it.relation == relation && it.terms.iter().copied().eq(row()))
        })
    };
    let mut by_set = FxHashMap::default();
    for root in StepId::below(facts.evidence.steps.len()).filter(is_root).take(list.sets.len()) {
        let (mut axioms, mut conditions) = (Vec::new(), Vec::new());
        for step in derivation.steps_under(&[root]) {
            let id = match facts.evidence.steps[step] {
                Step::Given(axiom) => {
                    axioms.push(axiom);
                    continue;
                }
                Step::Rule(id) => id,
            };
            let rule = &rules[id];
            axioms.push(rule.clause);
            let values = &facts.evidence.bindings[derivation.bindings[step]..];
            let bindings =
                Vec::from_iter(values[..rule.variables as usize].iter().copied().map(Some));
            let relied = rule
                .body
                .iter()
                .filter(|it| matches!(it, Literal::Lacks(_) | Literal::Aggregate(_)));
            conditions.extend(relied.map(|literal| facts.printer.literal(id, literal, &bindings)));
        }
        axioms.retain(|axiom| list.keep.binary_search(axiom).is_err());
        axioms.sort_unstable();
        axioms.dedup();
        let mut seen = FxHashSet::default();
        conditions.retain(|it| seen.insert(it.clone()));
        by_set.insert(axioms, conditions);
    }
    list.sets.iter().map(|set| by_set.remove(set)).collect()
}
