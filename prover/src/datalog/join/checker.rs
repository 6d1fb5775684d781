//! The order in which the kernel should evaluate a rule.

use whycert_certs::datalog::Rule;

use super::{Call, Plan, Purpose, Query, Runner, Scope, Seed, cost};
use crate::datalog::body::{self, Detached};

/// A part of a body with this many solutions surely goes last.
const MANY: usize = 1024;

/// `seed` has the keys of the demand, unless that is for the whole relation.
pub fn checker_order(scope: Scope, rule: &Rule, seed: Option<Seed>) -> Vec<u32> {
    let inputs: Vec<_> = seed.iter().flat_map(|seed| body::variables(&seed.atom.terms)).collect();
    let query = Query::new(&rule.body, body::width(rule), &rule.head.terms);
    let mut order =
        cost::best_order(scope, &Query { inputs: &inputs, ..query }, Purpose::Check(seed));
    for Detached { positions, variables } in body::detached(rule) {
        let part: Vec<u32> = order.extract_if(.., |it| positions.contains(it)).collect();
        let is_last = is_easy(scope, &Query { outputs: &variables, ..query }, &part);
        let at = if is_last { order.len() } else { 0 };
        order.splice(at..at, part);
    }
    order
}

/// A part that has no link to the head multiplies the instances by its solutions if it comes first.
/// If it comes last, the kernel looks for one solution for each head. Returns whether that is less.
fn is_easy(scope: Scope, query: &Query, part: &[u32]) -> bool {
    let (plan, mut runner, mut solutions) = (Plan::new(scope, query, part), Runner::default(), 0);
    let run = runner.run(scope, &plan, Call::WHOLE, |found, _| {
        solutions += found.count;
        Ok(solutions < MANY)
    });
    run.is_ok() && solutions * solutions > runner.work
}
