//! Solves once the parts of a body that share no variable with the head, as `c(Y), d(Y)` in
//! `a(X) :- b(X), c(Y), d(Y)`, so that they do not multiply the other solutions.

use std::borrow::Cow;

use whycert_certs::datalog::{Literal, Rule, Term, Value};

use super::Component;
use crate::Error;
use crate::datalog::body::{self, Bound};
use crate::datalog::join::{Call, Purpose, Query, Runner, Scope, Waves};

/// The rule with the variables of each such part fixed to its earliest solution, by equations at
/// the end of the body. None if some part has no solution.
pub(super) fn settle<'r>(
    component: Component,
    rule: &'r Rule,
    runner: &mut Runner,
) -> Result<Option<Cow<'r, Rule>>, Error> {
    let mut settled = Cow::Borrowed(rule);
    if rule.body.len() < 2 {
        return Ok(Some(settled));
    }
    let mut rest: Vec<&Literal> = rule.body.iter().collect();
    let mut reached = Bound::new(body::width(rule), &[]);
    body::variables(&rule.head.terms).for_each(|variable| reached.add(variable));
    take_connected(&mut rest, &mut reached);
    while let Some(first) = rest.pop() {
        let mut reached = Bound::new(body::width(rule), &[]);
        reached.pass(first);
        let mut part = take_connected(&mut rest, &mut reached);
        part.push(first);
        // Faults must be seen in every instance, and the component's own facts are yet to come.
        let is_settled = |literal: &&Literal| match literal {
            Literal::Holds(atom) => component.slot(atom.relation).is_none(),
            Literal::Compute { .. } | Literal::Aggregate(_) => false,
            Literal::Lacks(_) | Literal::Equal(..) | Literal::Test(..) => true,
        };
        let mut outputs = body::all_variables(rule);
        outputs.retain(|&variable| reached.has(variable));
        if outputs.is_empty() || !part.iter().all(is_settled) {
            continue;
        }
        let part: Vec<Literal> = part.into_iter().cloned().collect();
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

/// Takes the literals that are linked to the `reached` variables, and adds theirs.
fn take_connected<'r>(rest: &mut Vec<&'r Literal>, reached: &mut Bound) -> Vec<&'r Literal> {
    let mut taken = Vec::new();
    loop {
        let before = taken.len();
        taken.extend(rest.extract_if(.., |literal| {
            let mut is_linked = false;
            body::each_variable(literal, |it| is_linked |= reached.has(Term::Variable(it)));
            if is_linked {
                reached.pass(literal);
            }
            is_linked
        }));
        if taken.len() == before {
            return taken;
        }
    }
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
    Ok(best)
}
