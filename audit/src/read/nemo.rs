//! Nemo's traces: inferences in any order, with no negated atoms and no comparisons.

use rustc_hash::FxHashMap;

use super::json::{Flaw, Value};
use crate::{Grounds, Premise, Step};
use crate::{Origin, Written};

pub(super) fn read(trace: Value, written: &mut Written) -> Result<(), Flaw> {
    let mut clauses = FxHashMap::default();
    for inference in trace.get("inferences")?.items()? {
        let text = inference.get("conclusion")?.string()?.into_owned();
        let mut origin = Origin { line: inference.line(), text, ..Origin::default() };
        let mut step = Step { grounds: Grounds::Stated, ..Step::default() };
        for premise in inference.get("premises")?.items()? {
            let premise = written.state(&premise.string()?).map_err(|it| origin.remark = Some(it));
            step.premises.push(premise.map_or(Premise::Unknown, Premise::Statement));
        }
        let rule = inference.get("rule")?.string()?;
        if rule == "Asserted" {
            step.grounds = Grounds::Given;
        } else if let Some(clause) =
            *clauses.entry(rule.clone()).or_insert_with(|| written.document.find_axiom(&rule).ok())
        {
            step.axioms.push(clause);
        } else {
            step.grounds = Grounds::Partial;
            origin.remark.get_or_insert(format!("the program has no rule `{rule}`"));
        }
        let conclusion = written.state(&origin.text);
        written.push(conclusion, step, origin);
    }
    for goal in trace.get("finalConclusion")?.items()? {
        let text = goal.string()?.into_owned();
        match written.state(&text) {
            Ok(goal) => written.goals.push(goal),
            unread => {
                let origin = Origin { line: goal.line(), text, ..Origin::default() };
                written.push(unread, Step::default(), origin);
            }
        }
    }
    Ok(())
}
