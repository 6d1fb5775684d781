//! The bound on the kernel's work, and the sharing of it among threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread;

use crate::failure::{Limit, Result};

/// The units of work that any check may take; each is a few nanoseconds.
const BASE_WORK: u64 = 1_000_000_000;
/// The further units for each axiom, step, fact, element or member of a set.
const WORK_PER_ITEM: u64 = 5_000;
/// With fewer items than this, threads cost more than they save.
const ITEMS_FOR_THREADS: usize = 4_000;
/// The units that storing an entry of some 50 bytes in memory costs.
const STORING: usize = 50;
/// The entries that one job may store, and the further ones for each axiom. Nothing in the
/// certificate raises this, so padding buys no memory.
const BASE_ENTRIES: u64 = 12_000_000;
const ENTRIES_PER_AXIOM: u64 = 200;
/// As many may be kept beyond their jobs, and these for each item, which is about its own size.
const ENTRIES_PER_ITEM: u64 = 3;
/// A meter reports its first units at once, and then so many at a time.
const BATCH: usize = 1 << 16;

/// How much the kernel may do. None of it can turn a rejection into an acceptance.
#[derive(Clone, Debug)]
pub struct Options {
    /// The threads to check with.
    pub threads: usize,
    /// Multiplies the work and memory allowed, which are otherwise in proportion to the input's size.
    pub effort: u64,
    /// Set it from another thread to end the check, undecided.
    pub stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Options {
        Options { threads: 1, effort: 1, stop: Arc::default() }
    }
}

pub(crate) struct Work<'a> {
    stop: &'a AtomicBool,
    threads: usize,
    allowed: u64,
    storable: u64,
    keepable: u64,
    spent: AtomicU64,
    kept: AtomicU64,
}

impl<'a> Work<'a> {
    /// For a theory with so many axioms, and a certificate with so many items.
    pub fn new(options: &'a Options, axioms: usize, items: usize) -> Work<'a> {
        let items = items.saturating_add(axioms);
        let limit = |base: u64, count: usize, each: u64| {
            (count as u64).saturating_mul(each).saturating_add(base).saturating_mul(options.effort)
        };
        let entries =
            (axioms as u64).saturating_mul(ENTRIES_PER_AXIOM).saturating_add(BASE_ENTRIES);
        Work {
            stop: &options.stop,
            threads: if items < ITEMS_FOR_THREADS { 1 } else { options.threads },
            allowed: limit(BASE_WORK, items, WORK_PER_ITEM),
            storable: entries.saturating_mul(options.effort),
            keepable: limit(entries, items, ENTRIES_PER_ITEM),
            kept: AtomicU64::new(0),
            spent: AtomicU64::new(0),
        }
    }

    pub fn spend(&self, units: usize) -> Result<()> {
        let spent = self.spent.fetch_add(units as u64, Relaxed).saturating_add(units as u64);
        if self.stop.load(Relaxed) {
            Err(Limit::Stopped.into())
        } else if spent > self.allowed {
            Err(Limit::Work.into())
        } else {
            Ok(())
        }
    }

    /// Counts entries that last until the check ends.
    pub fn keep(&self, entries: usize) -> Result<()> {
        if self.kept.fetch_add(entries as u64, Relaxed).saturating_add(entries as u64)
            > self.keepable
        {
            return Err(Limit::Work.into());
        }
        self.spend(entries.saturating_mul(STORING))
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { work: self, unreported: 0, batch: 0, stored: 0 }
    }

    /// Runs two jobs, side by side if a second thread is to be had.
    pub fn both<A: Send + Sync, B>(
        &self,
        first: impl Fn() -> A + Sync,
        second: impl FnOnce() -> B,
    ) -> (A, B) {
        let result = OnceLock::new();
        let second = self.beside(self.threads.min(2), || _ = result.get_or_init(&first), second);
        (result.into_inner().unwrap_or_else(first), second)
    }

    /// The results of `job` on every task, or the failure of the first task that fails.
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        tasks: &[T],
        job: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let results: Vec<OnceLock<Result<R>>> = tasks.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let run = || loop {
            let index = next.fetch_add(1, Relaxed);
            let Some((task, result)) = tasks.get(index).zip(results.get(index)) else { break };
            if result.get_or_init(|| job(task)).is_err() {
                next.store(tasks.len(), Relaxed);
            }
        };
        self.beside(self.threads.min(tasks.len()), run, run);
        let finish =
            |(task, result): (_, OnceLock<_>)| result.into_inner().unwrap_or_else(|| job(task));
        tasks.iter().zip(results).map(finish).collect()
    }

    /// Runs `own` here and `helper` on up to `threads - 1` others. Callers do for themselves
    /// whatever the helpers leave undone, so a thread that cannot start is no fault.
    fn beside<R>(&self, threads: usize, helper: impl Fn() + Sync, own: impl FnOnce() -> R) -> R {
        thread::scope(|scope| {
            (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, &helper));
            own()
        })
    }
}

/// One job's count of its work, reported in batches, and of the entries that it stores.
pub(crate) struct Meter<'a> {
    work: &'a Work<'a>,
    unreported: usize,
    batch: usize,
    stored: usize,
}

impl Meter<'_> {
    #[inline]
    pub fn store(&mut self, entries: usize) -> Result<()> {
        self.stored = self.stored.saturating_add(entries);
        if self.stored as u64 > self.work.storable {
            return Err(Limit::Work.into());
        }
        self.spend(entries.saturating_mul(STORING))
    }

    /// Fails if so many entries, which are soon dropped, cannot be stored beside the others.
    #[inline]
    pub fn peak(&self, entries: usize) -> Result<()> {
        let fits = self.stored.saturating_add(entries) as u64 <= self.work.storable;
        if fits { Ok(()) } else { Err(Limit::Work.into()) }
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.unreported = self.unreported.saturating_add(units);
        if self.unreported < self.batch {
            return Ok(());
        }
        self.batch = BATCH;
        self.work.spend(std::mem::take(&mut self.unreported))
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.work.spent.fetch_add(self.unreported as u64, Relaxed);
    }
}
