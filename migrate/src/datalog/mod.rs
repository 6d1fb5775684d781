//! Renumbers evidence about a program.

mod cite;
mod content;
mod format_1;
mod relocate;
mod rows;

pub(crate) use cite::cite;
pub(crate) use format_1::from_format_1;
pub(crate) use relocate::Relocated;

use whycert_certs::datalog::{Evidence, Literal, Program, Rule, Step};
use whycert_certs::{Lists, StepId};

/// The premises of each step of a derivation, which the kernel must have replayed.
pub fn premises(program: &Program, evidence: &Evidence) -> Lists<StepId> {
    let (mut backs, mut premises) = (evidence.premises.iter(), Lists::default());
    for (id, &step) in StepId::all().zip(&evidence.steps) {
        let count = match step {
            Step::Rule(rule) => premise_count(&program.rules[rule]),
            Step::Given(_) => 0,
        };
        premises.push(backs.by_ref().take(count).map(|back| id.minus(*back)));
    }
    premises
}

fn premise_count(rule: &Rule) -> usize {
    rule.body.iter().filter(|it| matches!(it, Literal::Holds(_))).count()
}
