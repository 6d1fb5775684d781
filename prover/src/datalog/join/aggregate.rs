//! Aggregates: a join of its own for each value of the inputs, remembered.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Aggregate, Function, Literal, Term, Value};

use super::missing::facts_with;
use super::{Call, Plan, Purpose, Query, Runner, Scope, find_missing};
use crate::Error;
use crate::datalog::body;
use crate::datalog::functions::{Folded, Outcome};
use crate::datalog::parallel::lock;
use crate::datalog::storage::{RowList, RowSet};

/// An outcome that took less work than this is cheaper to find again than to remember.
const LEAST_REMEMBERED_WORK: usize = 32;

pub(super) struct Folding {
    aggregate: Aggregate,
    width: usize,
    /// Its outputs are the value, and then the variables that tell solutions apart.
    plan: Plan,
    /// Whether two solutions may count as one.
    has_repeats: bool,
    known: Mutex<FxHashMap<Box<[Value]>, Outcome>>,
}

impl Folding {
    pub fn new(scope: Scope, width: usize, aggregate: &Aggregate) -> Folding {
        let Aggregate { body, inputs, distinct, fold, value, .. } = aggregate;
        let (mut outputs, mut has_repeats) = (vec![*value], false);
        if fold.counts_solutions() {
            has_repeats = body
                .iter()
                .any(|it| matches!(it, Literal::Compute { function: Function::Range, .. }));
            outputs.extend(distinct.iter().copied().map(Term::Variable));
            for (_, atom) in body::positive(body) {
                has_repeats |= body::variables(&atom.terms)
                    .any(|it| !inputs.contains(&it) && !outputs.contains(&Term::Variable(it)));
            }
        }
        let query =
            Query { inputs, aggregate: Some(aggregate), ..Query::new(body, width, &outputs) };
        let plan = scope.plan(&query, Purpose::Calls(None));
        Folding { aggregate: aggregate.clone(), width, plan, has_repeats, known: Mutex::default() }
    }

    pub fn outcome(
        &self,
        scope: Scope,
        inputs: &[Value],
        runner: &mut Runner,
    ) -> Result<Outcome, Error> {
        if let Some(outcome) = lock(&self.known).get(inputs) {
            return Ok(outcome.clone());
        }
        runner.work = 0;
        let outcome = self.fold(scope, inputs, runner)?;
        if runner.work >= LEAST_REMEMBERED_WORK {
            lock(&self.known).insert(inputs.into(), outcome.clone());
        }
        Ok(outcome)
    }

    fn fold(&self, scope: Scope, inputs: &[Value], runner: &mut Runner) -> Result<Outcome, Error> {
        let (store, arity) = (scope.store, self.plan.outputs.len());
        let mut folded = Folded::new(self.aggregate.fold);
        let mut seen = self.has_repeats.then(|| RowSet::new(arity));
        let (mut fresh, mut stored) = (RowList::new(arity), 0);
        runner.run(scope, &self.plan, Call { inputs, ..Call::WHOLE }, |rows, _| {
            if let Some(seen) = &mut seen {
                fresh.clear();
                seen.insert(rows, &mut fresh);
                stored += fresh.count();
                store.meter.check_with(stored, arity)?;
                fresh.slice().rows().for_each(|row| folded.add(store, row[0]));
            } else {
                rows.rows().for_each(|row| folded.add(store, row[0]));
            }
            Ok(true)
        })?;
        if let Some(exact) = runner.total.take() {
            folded.exact = Some(exact);
        }
        let body = Query::new(&self.aggregate.body, self.width, &[]);
        let query = Query { inputs: &self.aggregate.inputs, ..body };
        if let Some(cause) =
            find_missing(scope, &query, inputs, std::mem::take(&mut runner.suspects))?
        {
            return Ok(Outcome::Missing(cause));
        }
        let Some(value) = folded.not_a_number else { return folded.finish(store) };
        let facts = facts_with(scope, &query, inputs, (self.aggregate.value, value))?;
        let value = store.show_with_kind(value);
        Ok(Outcome::Missing(
            format!("an aggregate of numbers cannot take {value}, for {facts}").into(),
        ))
    }
}
