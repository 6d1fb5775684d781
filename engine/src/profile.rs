//! What each rule of a program costs and yields, on the prover's word.

use serde::Serialize;
use whycert_certs::Theory;
use whycert_certs::datalog::RelationId;
use whycert_prover::datalog::{RuleProfile, profile};
use whycert_verdict::{Checked, Citation, Result};

use crate::Reasoner;

/// The figures of one rule.
#[derive(Clone, Debug, Serialize)]
pub struct RuleStats {
    /// The rule.
    #[serde(flatten)]
    pub rule: Citation,
    /// The time in its joins, on one thread.
    pub seconds: f64,
    /// The ways in which its body holds in the model.
    pub instances: usize,
    /// Whether those are all. Counting ends at a limit.
    pub instances_exact: bool,
    /// The facts that it is the first to derive.
    pub new_facts: usize,
}

impl<'a> Reasoner<'a> {
    /// As [`Reasoner::model_of`], with the figures of each rule that was used, in source order.
    pub fn profile(&self, relations: &[RelationId]) -> Result<(Checked<'a>, Vec<RuleStats>)> {
        let (document, host, mut profiles) = (self.document(), self.host, Vec::new());
        let Theory::Datalog(program) = document.theory() else {
            return Ok((self.model()?, vec![]));
        };
        let checked = self.certify(document.ask(&[])?, false, |_, budget| {
            let proof;
            (proof, profiles) = profile(program, relations, Box::new(move || host.now()), budget)?;
            Ok(proof)
        })?;
        let worded = |RuleProfile { clause, time, instances, has_more, new_facts }| RuleStats {
            rule: Citation::of(document, clause),
            seconds: time.as_secs_f64(),
            instances,
            instances_exact: !has_more,
            new_facts,
        };
        let mut rules = Vec::from_iter(profiles.into_iter().map(worded));
        rules.sort_by_key(|it| it.rule.number);
        Ok((checked, rules))
    }
}
