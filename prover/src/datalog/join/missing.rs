//! Finds the missing values that matter.
//!
//! A join drops a partial solution that lacks a value, and notes the literal as a suspect. A guard
//! might have dropped it anyway, as `Y != 0` does in `Z = X / Y, Y != 0`. So each suspect is followed
//! up here: its missing value matters in an instance where no literal is false.

use std::collections::BTreeSet;

use whycert_certs::datalog::{Atom, Kind, Kinds, Literal, Term, Test, Value};

use super::{Call, Ordering, Plan, Query, Runner, Scope};
use crate::Error;
use crate::datalog::body::{self, Bound};
use crate::datalog::storage::Store;

/// Why one of the `suspects`, which are positions in the query's body, lacks a value that matters,
/// and in which facts.
pub fn find_missing(
    scope: Scope,
    query: &Query,
    inputs: &[Value],
    suspects: Vec<u32>,
) -> Result<Option<Box<str>>, Error> {
    let culprits = suspects.into_iter().flat_map(|it| culprits(scope.store, query.body, it));
    let mut pending: BTreeSet<Vec<u32>> = culprits.map(|it| vec![it]).collect();
    let (mut tried, mut runner) = (BTreeSet::new(), None);
    while let Some(missing) = pending.pop_first() {
        let runner: &mut Runner = runner.get_or_insert_default();
        let query = Query { missing: &missing, outputs: &[], ..*query };
        let order = order(&query);
        if !missing.iter().all(|position| order.contains(position)) {
            continue;
        }
        let call = Call { inputs, ..Call::WHOLE };
        if runner.first(scope, &Plan::new(scope, &query, &order), call)?.is_some() {
            return describe(scope, &query, &order, call);
        }
        // Several values may be missing in one instance.
        for other in runner.suspects.drain(..) {
            let mut more = [&missing[..], &[other]].concat();
            more.sort_unstable();
            if tried.insert(more.clone()) {
                pending.insert(more);
            }
        }
    }
    Ok(None)
}

/// The literals of which one must lack a value if the `suspect` does. A comparison of numbers lacks
/// none unless what computes them does, and following that up spares a look at every pair.
fn culprits(store: &Store, body: &[Literal], suspect: u32) -> Vec<u32> {
    let computing = |term: Term| {
        let first = body.iter().position(|it| it.outer_terms().any(|it| it == term));
        first.filter(|&it| match body[it] {
            Literal::Compute { function, ref arguments, result } if result == term => {
                function.gives_number()
                    || body::is_call(&body[it]) && store.is_ordinal(arguments[0])
            }
            _ => false,
        })
    };
    let is_number = |term| {
        computing(term).is_some()
            || matches!(store.of_term(term, body), Some(Kind::Small | Kind::Number))
    };
    let candidates = match body[suspect as usize] {
        Literal::Test(Test::Less | Test::LessOrEqual, a, b) if is_number(a) && is_number(b) => {
            [a, b].into_iter().filter_map(computing).collect()
        }
        _ => vec![suspect as usize],
    };
    candidates
        .into_iter()
        .filter(|&it| !store.is_total(&body[it], body))
        .map(|it| it as u32)
        .collect()
}

/// Finds the instance again, this time with its facts.
fn describe(
    scope: Scope,
    query: &Query,
    order: &[u32],
    call: Call,
) -> Result<Option<Box<str>>, Error> {
    let mut runner = Runner::default();
    let Some((facts, Some(cause))) = first_facts(scope, query, order, call, &mut runner)? else {
        return Ok(None);
    };
    let cause = runner.causes.swap_remove(cause.0 as usize);
    let last = order.iter().rfind(|it| query.missing.contains(it));
    Ok(Some(match last.map(|&it| &query.body[it as usize]) {
        _ if facts.is_empty() => cause,
        Some(Literal::Aggregate(_)) => format!("{cause}, in the group of {facts}").into(),
        _ => format!("{cause}, for {facts}").into(),
    }))
}

/// The facts of a solution of the query in which `term` has this value.
pub(super) fn facts_with(
    scope: Scope,
    query: &Query,
    inputs: &[Value],
    (term, value): (Term, Value),
) -> Result<String, Error> {
    let body = [query.body, &[Literal::Equal(term, Term::Value(value))]].concat();
    let (query, call) = (Query { body: &body, ..*query }, Call { inputs, ..Call::WHOLE });
    let found = first_facts(scope, &query, &order(&query), call, &mut Runner::default())?;
    Ok(found.unwrap_or_default().0)
}

/// The facts of the first solution as text, and its cause if the query has `missing` literals.
fn first_facts(
    scope: Scope,
    query: &Query,
    order: &[u32],
    call: Call,
    runner: &mut Runner,
) -> Result<Option<(String, Option<Value>)>, Error> {
    let store = scope.store;
    let atoms =
        body::positive(query.body).map(|it| it.1).filter(|it| !store.is_auxiliary(it.relation));
    let outputs: Vec<Term> = atoms.clone().flat_map(|atom| &atom.terms).copied().collect();
    let plan = Plan::new(scope, &Query { outputs: &outputs, ..*query }, order);
    let Some(mut values) = runner.first(scope, &plan, call)? else { return Ok(None) };
    let facts = atoms.map(|atom| {
        let row = values.split_off(..atom.terms.len()).unwrap_or_default();
        let row: Vec<String> = row.iter().map(|&value| store.show(value)).collect();
        let name = store.program.relations[atom.relation].name.escape_debug();
        format!("{name}({})", row.join(", "))
    });
    Ok(Some((facts.collect::<Vec<_>>().join(", "), values.first().copied())))
}

/// Reaches the literals that must lack a value early, since few partial solutions get past them.
fn order(query: &Query) -> Vec<u32> {
    let mut operands = Bound::new(query.width, &[]);
    query.missing.iter().for_each(|&at| operands.pass(&query.body[at as usize]));
    let rank = |ordering: &Ordering, _, atom: &Atom| {
        let terms = || body::variables(&atom.terms).map(Term::Variable);
        let supplies = terms().any(|it| operands.has(it) && !ordering.bound.has(it));
        (!terms().any(|it| ordering.bound.has(it)), !supplies)
    };
    Ordering::new(query, false).finish(rank)
}
