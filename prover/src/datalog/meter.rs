//! Counts what a run holds against its budget.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use whycert_certs::Text;
use whycert_certs::datalog::Rule;

use super::parallel::lock;
use super::profile::Lap;
use crate::{Budget, Deriving, Error};

/// Row numbers, with the slack of an index, must fit in 32 bits.
const MOST_FACTS: usize = 1 << 29;
/// Wide rows and long strings fill memory before they reach the limit on facts, so bytes are
/// limited too: to this many for each fact allowed.
const BYTES_PER_FACT: usize = 16;
const LEAST_BYTES: usize = 1 << 24;
/// A message names no more relations of one recursion than this.
const MOST_NAMED: usize = 3;

/// The facts and bytes used so far. Shared between threads.
pub(super) struct Meter {
    budget: Budget,
    facts: AtomicUsize,
    bytes: AtomicUsize,
}

impl Meter {
    pub fn new(budget: &Budget) -> Meter {
        let budget = Budget { max_facts: budget.max_facts.min(MOST_FACTS), ..budget.clone() };
        budget.deriving.iter().for_each(|it| lock(&it.0).clear());
        Meter { budget, facts: AtomicUsize::new(0), bytes: AtomicUsize::new(0) }
    }

    pub fn stops_runaways(&self) -> bool {
        self.budget.stops_runaways
    }

    /// Charges the time to the rule until the result is dropped, if the run is timed.
    pub fn time(&self, rule: &Rule) -> Option<Lap<'_>> {
        Some(self.budget.stopwatch.as_ref()?.start(rule))
    }

    /// Does the work with these relations on the budget's list. If it fails, they stay there.
    pub fn while_deriving<'a>(
        &self,
        relations: impl Iterator<Item = &'a Text> + Clone,
        work: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(Deriving(list)) = &self.budget.deriving else { return work() };
        let relations = relations.take(MOST_NAMED);
        lock(list).extend(relations.clone().cloned());
        work()?;
        lock(list).retain(|listed| !relations.clone().any(|it| it == listed));
        Ok(())
    }

    /// Fails if the run must end.
    pub fn check(&self) -> Result<(), Error> {
        self.check_with(0, 0)
    }

    /// Fails if the run would have to end with these further rows.
    pub fn check_with(&self, rows: usize, arity: usize) -> Result<(), Error> {
        self.budget.allows(self.facts.load(Relaxed) + rows)?;
        self.check_bytes(4 * rows * arity)
    }

    /// Fails if these further bytes would be too many.
    pub fn check_bytes(&self, bytes: usize) -> Result<(), Error> {
        if self.bytes.load(Relaxed) + bytes > self.most_bytes() {
            return Err(Error::TooManyFacts(self.budget.max_facts));
        }
        Ok(())
    }

    /// How many more rows are allowed.
    pub fn room(&self, arity: usize) -> usize {
        let bytes = self.most_bytes().saturating_sub(self.bytes.load(Relaxed));
        self.budget.max_facts.saturating_sub(self.facts.load(Relaxed)).min(bytes / 4 / arity.max(1))
    }

    pub fn add_rows(&self, rows: usize, arity: usize) -> Result<(), Error> {
        self.facts.fetch_add(rows, Relaxed);
        self.add_bytes(4 * rows * arity)
    }

    pub fn add_bytes(&self, bytes: usize) -> Result<(), Error> {
        self.bytes.fetch_add(bytes, Relaxed);
        self.check()
    }

    /// Takes back rows that were added and have been dropped.
    pub fn remove_rows(&self, rows: usize, arity: usize) {
        self.facts.fetch_sub(rows, Relaxed);
        self.bytes.fetch_sub(4 * rows * arity, Relaxed);
    }

    fn most_bytes(&self) -> usize {
        self.budget.max_facts.saturating_mul(BYTES_PER_FACT).max(LEAST_BYTES)
    }
}
