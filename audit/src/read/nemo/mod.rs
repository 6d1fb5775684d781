//! Nemo's traces: inferences in any order, with no negated atoms and no comparisons.

mod notation;

use rustc_hash::FxHashMap;
use whycert_certs::{AxiomId, GoalId};
use whycert_syntax::Document;

use super::json::{Flaw, Value};
use super::printed_fact;
use crate::{Grounds, Premise, Step};
use crate::{Origin, Unread, Written};

pub(super) fn read(trace: Value, written: &mut Written) -> Result<(), Flaw> {
    let mut clauses = FxHashMap::default();
    for inference in trace.get("inferences")?.items()? {
        let text = inference.get("conclusion")?.string()?.into_owned();
        let mut origin = Origin { line: inference.line(), text, ..Origin::default() };
        let mut step = Step { grounds: Grounds::Stated, ..Step::default() };
        for premise in inference.get("premises")?.items()? {
            let premise = state(written, &premise.string()?).map_err(|it| origin.remark = Some(it));
            step.premises.push(premise.map_or(Premise::Unknown, Premise::Statement));
        }
        inference.ignore("ruleName")?;
        inference.ignore("ruleDisplay")?;
        let rule = inference.get("rule")?.string()?;
        if rule == "Asserted" {
            step.grounds = Grounds::Given;
        } else if let found @ [_, ..] =
            &clauses.entry(rule.clone()).or_insert_with(|| clauses_of(written.document, &rule))[..]
        {
            step.axioms.extend(found);
        } else {
            step.grounds = Grounds::Partial;
            origin.remark.get_or_insert(format!("the program has no rule `{rule}`"));
            // It may be Nemo's rewriting of a rule, or an invention.
            let words = vec![rule.into_owned()];
            written.unread.push(Unread { line: origin.line, words, is_formal: true });
        }
        let conclusion = state(written, &origin.text);
        written.push(conclusion, step, origin);
    }
    for goal in trace.get("finalConclusion")?.items()? {
        let text = goal.string()?.into_owned();
        match state(written, &text) {
            Ok(goal) => written.goals.push(goal),
            unread => {
                let origin = Origin { line: goal.line(), text, ..Origin::default() };
                written.push(unread, Step::default(), origin);
            }
        }
    }
    Ok(())
}

fn state(written: &mut Written, printed: &str) -> Result<GoalId, String> {
    let text = notation::fact(written.document, printed);
    printed_fact(written.document, &text).map(|it| written.goal(it))
}

/// The program's clauses that Nemo prints like this.
fn clauses_of(document: &Document, printed: &str) -> Vec<AxiomId> {
    let readings = notation::rules(document, printed);
    let mut found: Vec<_> = readings.iter().flat_map(|it| document.find_axiom(it)).collect();
    found.sort_unstable();
    found.dedup();
    found
}
