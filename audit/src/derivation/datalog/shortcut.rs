//! Whether the premises of a true Datalog step lie on the way to it, or are the wrong ones.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Program, RuleId};
use whycert_prover::datalog::{Evaluation, Instances};
use whycert_prover::{Error, Inference, Inferences};

use super::matching::{Fact, ground, positive};
use crate::support::Support;

/// After so many instances the search ends, and the step has the benefit of the doubt.
const MOST_INSTANCES: usize = 2_000;

/// A true step that does not follow as written.
pub(super) struct Shortcut<'a> {
    pub program: &'a Program,
    pub evaluation: &'a Evaluation<'a>,
    pub conclusion: &'a Fact,
    /// The rules that it may have applied.
    pub rules: &'a [RuleId],
    pub premises: &'a [&'a Fact],
}

impl Shortcut<'_> {
    /// Whether its grounds are wrong: it names a rule that cannot conclude it, has a spare premise,
    /// or has premises from which no further steps lead to it.
    pub fn is_wrong(&self, instances: &mut Instances) -> Result<bool, Error> {
        let (mut has_instance, mut omits_premises) = (false, false);
        for &id in self.rules {
            let rule = &self.program.rules[id];
            let needs_no_more = instances.find(self.evaluation, id, &self.conclusion.1, |it| {
                let own: Vec<_> = positive(rule).map(|atom| ground(atom, it)).collect();
                has_instance = true;
                omits_premises |= self.premises.iter().all(|fact| own.contains(fact));
                own.iter().all(|fact| self.premises.contains(&fact))
            })?;
            if needs_no_more.is_some() {
                return Ok(true);
            }
        }
        Ok(!has_instance || !(omits_premises || self.premises_lead_there(instances)?))
    }

    /// Given facts may help, unless the step names premises of their relation.
    fn premises_lead_there(&self, instances: &mut Instances) -> Result<bool, Error> {
        let mut facts = vec![self.conclusion.clone()];
        let mut numbers = FxHashMap::from_iter([(self.conclusion.clone(), Inferences::GOAL)]);
        let mut graph = Inferences::default();
        while let Some(fact) = facts.get(graph.facts as usize).cloned() {
            let step = Inference { conclusion: graph.facts, axiom: None };
            graph.facts += 1;
            let is_named_relation = self.premises.iter().any(|it| it.0 == fact.0);
            if self.premises.contains(&&fact)
                || (!is_named_relation && self.evaluation.is_given(fact.0, &fact.1))
            {
                graph.steps.push(step);
                graph.premises.push([]);
                continue;
            }
            for &id in self.evaluation.rules_for(fact.0) {
                let ended = instances.find(self.evaluation, id, &fact.1, |bindings| {
                    graph.steps.push(step);
                    graph.premises.push(positive(&self.program.rules[id]).map(|atom| {
                        *numbers.entry(ground(atom, bindings)).or_insert_with_key(|premise| {
                            facts.push(premise.clone());
                            facts.len() as u32 - 1
                        })
                    }));
                    graph.steps.len() > MOST_INSTANCES
                })?;
                if ended.is_some() {
                    return Ok(true);
                }
            }
        }
        let all_are_met = self.premises.iter().all(|&fact| numbers.contains_key(fact));
        Ok(all_are_met && Support::new(graph).find(|_| true).is_some())
    }
}
