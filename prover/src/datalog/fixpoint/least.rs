//! The least fixpoint of one component, whose negated and aggregated relations are complete.

use whycert_certs::datalog::Rule;

use super::runaway::Growth;
use super::{Component, Suspects, detached, partition};
use crate::Error;
use crate::datalog::join::{Call, Parts, Purpose, Query, Runner, Scope, Waves};
use crate::datalog::storage::{Collector, RowList};
use crate::datalog::{body, parallel};

/// A join that reads fewer rows than this is not worth a second thread.
const LEAST_PARALLEL_ROWS: usize = 1 << 12;

/// The sorted facts of each member, starting from the tables that the store has for them.
pub(super) fn solve(
    component: Component,
    rules: &[&Rule],
    runner: &mut Runner,
) -> Result<(Vec<RowList>, Suspects), Error> {
    let Component { store, members } = component;
    let given: Vec<_> = members.iter().map(|&member| store.table(member)).collect();
    let mut collectors: Vec<_> =
        given.iter().map(|it| Collector::new(it.rows.list.arity)).collect();
    let (mut suspects, mut recursive) = (Suspects::new(), Vec::new());
    let settled = rules.iter().map(|rule| detached::presolve(component, rule, runner));
    let settled = settled.collect::<Result<Vec<_>, Error>>()?;
    for (number, rule) in settled.iter().enumerate() {
        let Some(rule) = rule.as_deref() else { continue };
        if body::positive(&rule.body).any(|(_, atom)| component.slot(atom.relation).is_some()) {
            recursive.push((number, rule));
            continue;
        }
        let collector = &collectors[component.head_slot(rule)];
        let noted = apply(Scope::of(store), rule, collector, runner)?;
        suspects.extend(noted.into_iter().map(|position| (number, position)));
    }
    let mut lists: Vec<RowList> = collectors.iter_mut().map(Collector::take).collect();
    for (list, given) in lists.iter_mut().zip(&given) {
        list.append(&given.rows.list);
        list.sort();
        list.shrink();
    }
    if recursive.is_empty() {
        for (list, given) in lists.iter().zip(&given) {
            store.meter.add_rows(list.count() - given.count(), list.arity)?;
        }
        return Ok((lists, suspects));
    }
    let growth =
        store.meter.stops_runaways().then(|| Growth::of(component, &recursive, &lists)).flatten();
    match (
        partition::recurse(component, (&recursive, growth.as_ref()), lists, runner, &mut suspects),
        &growth,
    ) {
        (Err(Error::TooManyFacts(limit)), Some(growth)) => {
            Err(Error::Runaway { clause: growth.clause, limit: Some(limit) })
        }
        (lists, _) => Ok((lists?, suspects)),
    }
}

/// Applies a rule that reads complete relations alone. One join does for all waves, since the wave
/// of a solution follows from those of its facts. Returns the literals that lacked a value.
fn apply(
    scope: Scope,
    rule: &Rule,
    collector: &Collector,
    runner: &mut Runner,
) -> Result<Vec<u32>, Error> {
    let _lap = scope.store.meter.time(rule);
    let sizes = body::positive(&rule.body).map(|(_, it)| scope.store.table(it.relation).count());
    if sizes.clone().any(|size| size == 0) {
        return Ok(Vec::new());
    }
    let query = Query::new(&rule.body, body::width(rule), &rule.head.terms);
    let plan = scope.plan(&Query { waves: Waves::Report(0), ..query }, Purpose::Bulk);
    let run = |parts: Option<&Parts>, runner: &mut Runner| {
        runner.run(scope, &plan, Call { parts, ..Call::WHOLE }, |rows, waves| {
            let meter = &scope.store.meter;
            match waves {
                [] => collector.add(rows, std::iter::repeat_n(1, rows.count), meter)?,
                _ => collector.add(rows, waves.iter().map(|latest| latest.0 + 1), meter)?,
            }
            Ok(true)
        })?;
        Ok(std::mem::take(&mut runner.suspects))
    };
    let rows: usize = sizes.sum();
    if rows < LEAST_PARALLEL_ROWS {
        return run(None, runner);
    }
    let parts = Parts::new(scope, &plan, rows / (LEAST_PARALLEL_ROWS / 4));
    let noted = parallel::together(|| run(Some(&parts), &mut Runner::default()));
    Ok(noted.into_iter().collect::<Result<Vec<_>, Error>>()?.concat())
}
