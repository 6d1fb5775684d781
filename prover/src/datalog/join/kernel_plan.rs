//! The order in which the kernel should evaluate a rule.

use whycert_certs::datalog::{Aggregate, Literal, Rule, Term};

use super::{Call, Plan, Purpose, Query, Runner, Scope, Seed, Waves, cost};
use crate::datalog::body::{self, Detached};

/// A part of a body with this many solutions surely goes last.
const MANY: usize = 1024;

/// `seed` has the keys of the demand, unless that is for the whole relation.
pub fn checker_order(scope: Scope, rule: &Rule, seed: Option<Seed>) -> Vec<u32> {
    let inputs: Vec<_> = seed.iter().flat_map(|seed| body::variables(&seed.atom.terms)).collect();
    let query = Query::new(&rule.body, body::width(rule), &rule.head.terms);
    let mut order =
        cost::best_order(scope, &Query { inputs: &inputs, ..query }, Purpose::Check(seed));
    let (mut parts, mut latest) = (Vec::new(), 0);
    for Detached { positions, variables } in body::detached(rule) {
        let part: Vec<u32> = order.extract_if(.., |it| positions.contains(it)).collect();
        let (is_easy, wave) = survey(scope, &Query { outputs: &variables, ..query }, &part);
        latest = latest.max(wave);
        parts.push((part, is_easy, wave));
    }
    for (part, is_easy, wave) in parts {
        // The kernel cuts its inner loops short only if the outer ones explain the head's wave.
        let sets_wave = wave > 0 && wave == latest;
        if sets_wave {
            latest = 0;
        }
        let at = if is_easy && !sets_wave { order.len() } else { 0 };
        order.splice(at..at, part);
    }
    order
}

/// The rest of a plan: the order for the body of each aggregate, unless none has a join.
pub fn aggregate_orders(scope: Scope, rule: &Rule) -> Vec<u32> {
    let aggregates = rule.body.iter().filter_map(|literal| match literal {
        Literal::Aggregate(aggregate) => Some(aggregate),
        _ => None,
    });
    let order = |it: &Aggregate| {
        let outputs =
            Vec::from_iter(it.distinct.iter().copied().map(Term::Variable).chain([it.value]));
        let query =
            Query { inputs: &it.inputs, ..Query::new(&it.body, body::width(rule), &outputs) };
        cost::best_order(scope, &query, Purpose::Check(None))
    };
    let has_join = aggregates.clone().any(|it| body::positive(&it.body).nth(1).is_some());
    aggregates.filter(|_| has_join).flat_map(order).collect()
}

/// A part that has no link to the head multiplies the instances by its solutions if it comes first.
/// If it comes last, the kernel looks for one solution for each head. Returns whether that is less,
/// and the earliest wave among the first solutions.
fn survey(scope: Scope, query: &Query, part: &[u32]) -> (bool, u32) {
    let plan = Plan::new(scope, &Query { waves: Waves::Report(0), ..*query }, part);
    let (mut runner, mut solutions, mut earliest) = (Runner::default(), 0, u32::MAX);
    let run = runner.run(scope, &plan, Call::WHOLE, |found, waves| {
        solutions += found.count;
        earliest = earliest.min(waves.iter().min().map_or(0, |wave| wave.0));
        Ok(solutions < MANY)
    });
    (run.is_ok() && solutions * solutions > runner.work, earliest)
}
