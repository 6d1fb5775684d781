//! Solves once the parts of a body that share no variable with the head, as `c(Y), d(Y)` in
//! `a(X) :- b(X), c(Y), d(Y)`, so that they do not multiply the other solutions.

use std::borrow::Cow;

use whycert_certs::datalog::{Kinds, Literal, Rule, Term, Value};

use super::Component;
use crate::Error;
use crate::datalog::body::{self, Detached};
use crate::datalog::join::{Call, Purpose, Query, Runner, Scope, Waves};

/// The rule with the variables of each such part fixed to its earliest solution, by equations at
/// the end of the body. None if some part has no solution.
pub(super) fn presolve<'r>(
    component: Component,
    rule: &'r Rule,
    runner: &mut Runner,
) -> Result<Option<Cow<'r, Rule>>, Error> {
    let _lap = component.store.meter.time(rule);
    let mut settled = Cow::Borrowed(rule);
    for Detached { positions, variables: outputs } in body::detached(rule) {
        let part: Vec<Literal> =
            positions.iter().map(|&at| rule.body[at as usize].clone()).collect();
        // Missing values must be seen in every instance, and the component's own facts are yet to come.
        let is_settled = |literal: &Literal| match literal {
            Literal::Holds(atom) => component.slot(atom.relation).is_none(),
            _ => true,
        };
        if !part.iter().all(is_settled)
            || !part.iter().all(|it| component.store.is_total(it, &part))
        {
            continue;
        }
        let query = Query::new(&part, body::width(rule), &outputs);
        let Some(values) = earliest(Scope::of(component.store), query, runner)? else {
            return Ok(None);
        };
        let equations =
            outputs.iter().zip(values).map(|(&it, value)| Literal::Equal(it, Term::Value(value)));
        settled.to_mut().body.extend(equations);
    }
    Ok(Some(settled))
}

/// A solution whose latest fact is as early as can be.
fn earliest(scope: Scope, query: Query, runner: &mut Runner) -> Result<Option<Vec<Value>>, Error> {
    let plan = scope.plan(&Query { waves: Waves::Limit, ..query }, Purpose::Bulk);
    let last_waves =
        body::positive(query.body).map(|(_, it)| scope.store.table(it.relation).last_wave);
    // No solution has all its facts before `low`. `best` has them before `high`, if it is one.
    let (mut low, mut high, mut best) = (0, last_waves.fold(0, u32::max) + 2, None);
    while low + 1 < high {
        let before = if best.is_none() { high - 1 } else { low.midpoint(high) };
        match runner.first(scope, &plan, Call { before, ..Call::WHOLE })? {
            Some(found) => (high, best) = (before, Some(found.to_vec())),
            None => low = before,
        }
    }
    // No literal of a settled part can lack a value that matters.
    runner.suspects.clear();
    Ok(best)
}
