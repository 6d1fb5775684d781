//! What each rule costs, and what it yields.
//!
//! The time is taken while the model is computed. The counts are made afterwards from the model, so
//! they do not depend on the plans or on the shortcuts that the joins took.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use whycert_certs::datalog::{Program, Questions, RelationId, Rule};
use whycert_certs::{AxiomId, Claim};

use super::backward::Backward;
use super::join::{Call, Purpose, Query, Runner, Scope};
use super::storage::Store;
use super::{Evaluation, body, demand};
use crate::{Budget, Error, Proof};

/// The instances of one rule are counted no further.
const MOST_INSTANCES: usize = 100_000_000;

/// Adds up the time that is spent on each clause.
pub struct Stopwatch {
    now: Box<dyn Fn() -> Duration + Send + Sync>,
    nanoseconds: Vec<AtomicU64>,
}

impl fmt::Debug for Stopwatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nanoseconds.fmt(f)
    }
}

impl Stopwatch {
    /// Starts to time some work, which ends when the result is dropped.
    pub(super) fn start(&self, rule: &Rule) -> Lap<'_> {
        Lap { stopwatch: self, clause: rule.clause, start: (self.now)() }
    }
}

pub(super) struct Lap<'a> {
    stopwatch: &'a Stopwatch,
    clause: AxiomId,
    start: Duration,
}

impl Drop for Lap<'_> {
    fn drop(&mut self) {
        let Stopwatch { now, nanoseconds } = self.stopwatch;
        nanoseconds[self.clause].fetch_add((now() - self.start).as_nanos() as u64, Relaxed);
    }
}

/// The figures of one clause.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuleProfile {
    /// The clause.
    pub clause: AxiomId,
    /// In its joins, on one thread.
    pub time: Duration,
    /// The ways in which its body holds.
    pub instances: usize,
    /// Whether there are more than were counted.
    pub has_more: bool,
    /// The facts that it derives in an earlier wave than any other, or as the first in that wave.
    pub new_facts: usize,
}

/// These relations of the model, which ascend, by the rules as they are written; and the figures of
/// each clause that was used. `now` is the time since any fixed moment.
pub fn profile(
    program: &Program,
    relations: &[RelationId],
    now: Box<dyn Fn() -> Duration + Send + Sync>,
    budget: &Budget,
) -> Result<(Proof, Vec<RuleProfile>), Error> {
    let nanoseconds = program.clause_ids().map(|_| AtomicU64::new(0)).collect();
    let stopwatch = Arc::new(Stopwatch { now, nanoseconds });
    let budget = Budget { stopwatch: Some(Arc::clone(&stopwatch)), ..budget.clone() };
    let atoms = Vec::from_iter(relations.iter().map(|&it| demand::whole(program, it)));
    let (questions, is_whole) = (Questions::default(), relations.len() == program.relations.len());
    // Rules that ran side by side would each be charged for the other's time.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let mut evaluation = pool.map_err(|_| Error::Stopped)?.install(|| match is_whole {
        true => Evaluation::whole(program, &questions, &budget),
        false => Evaluation::for_atoms(program, &questions, &Vec::from_iter(&atoms), &budget),
    })?;

    let mut profiles = vec![None; program.clauses as usize];
    let mut derived = Vec::from_iter(evaluation.demands.all.keys().map(|it| it.0));
    derived.dedup();
    for relation in derived {
        let rules = evaluation.rules_for(relation).iter().map(|&it| &program.rules[it]);
        let rules = Vec::from_iter(rules);
        for (rule, new_facts) in rules.into_iter().zip(new_facts(&mut evaluation, relation)?) {
            let (clause, instances) = (rule.clause, instances(&evaluation.store, rule)?);
            let time = Duration::from_nanos(stopwatch.nanoseconds[clause].load(Relaxed));
            let profile = profiles[clause].get_or_insert(RuleProfile {
                clause,
                time,
                ..RuleProfile::default()
            });
            profile.instances += instances.min(MOST_INSTANCES);
            profile.has_more |= instances > MOST_INSTANCES;
            profile.new_facts += new_facts;
        }
    }
    let claim = match is_whole {
        true => Claim::LeastModel,
        false => Claim::PartialModel { relations: relations.to_vec() },
    };
    Ok((evaluation.into_proof(vec![claim]), profiles.into_iter().flatten().collect()))
}

fn instances(store: &Store, rule: &Rule) -> Result<usize, Error> {
    let (scope, outputs, mut count) = (Scope::of(store), body::all_variables(rule), 0);
    let query = Query { certain: true, ..Query::new(&rule.body, body::width(rule), &outputs) };
    if scope.has_rows_for(&query) {
        let plan = scope.plan(&query, Purpose::Bulk);
        Runner::default().run(scope, &plan, Call::WHOLE, |solutions, _| {
            count += solutions.count;
            Ok(count <= MOST_INSTANCES)
        })?;
    }
    Ok(count)
}

/// For each rule of the relation, the true facts whose least deep proof ends in it.
fn new_facts(evaluation: &mut Evaluation, relation: RelationId) -> Result<Vec<usize>, Error> {
    let (rules, table) =
        (evaluation.rules_for(relation).to_vec(), evaluation.store.table(relation));
    // The last rule gets what no other does, without a search. That suits a recursive one.
    let program = evaluation.store.program;
    let mut order = Vec::from_iter(0..rules.len());
    order.sort_by_key(|&it| {
        body::positive(&program.rules[rules[it]].body).any(|it| it.1.relation == relation)
    });
    let (mut counts, mut backward, mut values) =
        (vec![0; rules.len()], Backward::default(), vec![]);
    let Some((&last, others)) = order.split_last() else { return Ok(counts) };
    let is_true = |row| table.certain.as_ref().is_none_or(|it| it.rows.find(row).is_some());
    for fact in table.rows.list.iter().filter(|&(row, wave)| wave > 0 && is_true(row)) {
        let mut first = last;
        for &at in others {
            values.clear();
            if backward.earlier_instance(&mut evaluation.store, rules[at], fact, &mut values)? {
                first = at;
                break;
            }
        }
        counts[first] += 1;
    }
    Ok(counts)
}
