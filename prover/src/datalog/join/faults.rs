//! Tells a real fault from one that a guard would have prevented in another order.
//!
//! A join treats a fault as failure and notes the literal, and also notes those that it gets round
//! by solving a sum backwards. A fault is real if it happens in an instance where every literal
//! that can do without the result holds, or faults as well.

use std::collections::BTreeSet;

use whycert_certs::datalog::{Arithmetic, Atom, Function, Literal, Term, Value};

use super::{Call, Ordering, Plan, Query, Runner, Scope};
use crate::Error;
use crate::datalog::body::{self, Bound};
use crate::datalog::storage::Store;

/// The cause of a real fault in one of the `suspects`, which are positions in the query's body.
pub fn find_fault(
    scope: Scope,
    query: &Query,
    inputs: &[Value],
    suspects: Vec<u32>,
) -> Result<Option<Box<str>>, Error> {
    if are_harmless(scope.store, query.body, &suspects) {
        return Ok(None);
    }
    let mut pending: BTreeSet<Vec<u32>> = suspects.into_iter().map(|it| vec![it]).collect();
    let (mut tried, mut runner) = (BTreeSet::new(), None);
    while let Some(faulty) = pending.pop_first() {
        let runner: &mut Runner = runner.get_or_insert_default();
        let query = Query { faulty: &faulty, outputs: &[], ..*query };
        let order = order(&query);
        if !faulty.iter().all(|position| order.contains(position)) {
            continue;
        }
        let plan = Plan::new(scope, &query, &order);
        if let Some(&[number]) = runner.first(scope, &plan, Call { inputs, ..Call::WHOLE })? {
            return Ok(Some(runner.faults.swap_remove(number.0 as usize)));
        }
        for other in runner.suspects.drain(..) {
            let mut more = [&faulty[..], &[other]].concat();
            more.sort_unstable();
            if tried.insert(more.clone()) {
                pending.insert(more);
            }
        }
    }
    Ok(None)
}

/// Whether these are all sums or products that cannot overflow, which spares a search.
fn are_harmless(store: &Store, body: &[Literal], positions: &[u32]) -> bool {
    let wraps = store.program.arithmetic == Arithmetic::Wrapping32;
    // Each sum adds at most one bit.
    let bits = store.constants.integer_bits() as usize + positions.len();
    let has_room = bits < store.program.arithmetic.bits() as usize;
    positions.iter().all(|&position| match body[position as usize] {
        Literal::Compute { function: Function::Add | Function::Subtract, .. } => wraps || has_room,
        Literal::Compute { function: Function::Multiply, .. } => wraps,
        _ => false,
    })
}

/// Reaches the faulty literals early, since few partial solutions get past them.
fn order(query: &Query) -> Vec<u32> {
    let mut operands = Bound::new(query.width, &[]);
    query.faulty.iter().for_each(|&at| operands.pass(&query.body[at as usize]));
    let rank = |ordering: &Ordering, _, atom: &Atom| {
        let terms = || body::variables(&atom.terms).map(Term::Variable);
        let supplies = terms().any(|it| operands.has(it) && !ordering.bound.has(it));
        (!terms().any(|it| ordering.bound.has(it)), !supplies)
    };
    Ordering::new(query, false).finish(rank)
}
