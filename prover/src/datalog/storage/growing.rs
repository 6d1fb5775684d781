//! A relation while its recursive rules run.

use std::sync::Mutex;

use whycert_certs::datalog::{RelationId, Value};

use super::index::Index;
use super::{RowList, RowSet, Slice, Span};
use crate::Error;
use crate::datalog::meter::Meter;
use crate::datalog::parallel::{self, lock};

/// A thread takes a shard's lock once it has this many cells for it.
const OUTBOX_CELLS: usize = 2048;
/// The column to pack is chosen by this many of the latest rows, whenever the log has grown by
/// `GROWTH`. Larger waves are left alone: they overlap their cache misses.
const SAMPLE: usize = 256;
const GROWTH: usize = 16;

/// Which of the rows of earlier waves a join reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    All,
    /// Those before the delta.
    Old,
    /// The delta: the rows of the wave just before.
    New,
}

impl View {
    #[inline]
    pub fn span(self, start: u32, delta: u32, end: u32) -> Span {
        match self {
            View::All => (start, end),
            View::Old => (start, delta),
            View::New => (delta, end),
        }
    }
}

/// Joins read the rows of earlier waves, while threads insert those of the current one.
pub struct Growing {
    pub relation: RelationId,
    /// The rows of earlier waves, in wave order.
    log: RowList,
    /// Where the delta starts in the log. Also its stamp in the indexes.
    delta: usize,
    /// A power of two of them.
    shards: Vec<Mutex<Shard>>,
    /// The column that they pack, and the size of the log at which that is next reviewed.
    packed: usize,
    review_at: usize,
    lookups: Vec<Lookup>,
}

/// Rows with some values in the first column.
struct Shard {
    seen: RowSet,
    /// Those of the current wave.
    fresh: RowList,
}

/// A way to find rows of the log, which is brought up to date only when a join needs it.
struct Lookup {
    finder: Finder,
    /// How many rows of the log it has.
    count: usize,
    wanted: bool,
}

enum Finder {
    Index(Index),
    Members(RowSet),
    /// The members of the delta alone.
    Delta(RowSet),
}

/// What a join knows of the rows that it looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key<'a> {
    Columns(&'a [u32]),
    Row,
    RowOfDelta,
}

impl Key<'_> {
    /// For a whole row in this view. The old rows are looked for among all, which only repeats work.
    pub fn row(view: View) -> Self {
        if view == View::New { Key::RowOfDelta } else { Key::Row }
    }
}

impl Lookup {
    fn key(&self) -> Key<'_> {
        match &self.finder {
            Finder::Index(index) => Key::Columns(&index.key),
            Finder::Members(_) => Key::Row,
            Finder::Delta(_) => Key::RowOfDelta,
        }
    }
}

/// One thread's rows on their way to each shard.
#[derive(Default)]
pub struct Outbox(Vec<Vec<Value>>);

/// Runs of 32 values stay together, as they do in a [`RowSet`].
#[inline]
fn shard_of(first: Value, shards: usize) -> usize {
    (first.0 >> 6) as usize & (shards - 1)
}

#[inline(always)]
fn deal(arity: usize, rows: Slice, by_shard: &mut [Vec<Value>]) {
    for row in rows.cells.chunks_exact(arity) {
        by_shard[shard_of(row[0], by_shard.len())].extend_from_slice(row);
    }
}

impl Growing {
    /// A relation whose delta is these distinct rows.
    pub fn new(relation: RelationId, log: RowList) -> Growing {
        let (packed, review_at) = (log.arity.saturating_sub(1), GROWTH * SAMPLE);
        let (shards, lookups) = Default::default();
        let mut growing = Growing { relation, log, delta: 0, shards, packed, review_at, lookups };
        growing.reshard(1);
        growing
    }

    /// Deals the log out to so many new shards.
    fn reshard(&mut self, count: usize) {
        let arity = self.arity();
        let shard =
            || Shard { seen: RowSet::packing(arity, self.packed), fresh: RowList::new(arity) };
        self.shards = (0..count).map(|_| Mutex::new(shard())).collect();
        if let [only] = &self.shards[..] {
            return lock(only).seen.extend(self.log.slice());
        }
        let mut by_shard = vec![Vec::new(); count];
        with_arity!(deal(arity, self.log.slice(), &mut by_shard));
        parallel::map(true, self.shards.iter().zip(by_shard).collect(), |(shard, cells)| {
            lock(shard).seen.extend(Slice { arity, count: cells.len() / arity, cells: &cells });
        });
    }

    pub fn arity(&self) -> usize {
        self.log.arity
    }

    pub fn span(&self, view: View) -> Span {
        view.span(0, self.delta as u32, self.log.count() as u32)
    }

    pub fn rows(&self, view: View) -> Slice<'_> {
        let (start, end) = self.span(view);
        self.log.slice().between(start as usize, end as usize)
    }

    /// Lets several threads insert at once. Call it between waves.
    pub fn spread(&mut self) {
        if self.shards.len() == 1 && self.arity() > 0 {
            self.reshard((8 * rayon::current_num_threads()).next_power_of_two());
        }
    }

    /// Adds rows to the current wave, if they are new. Some may wait for [`Growing::flush`].
    pub fn offer(&self, rows: Slice, outbox: &mut Outbox, meter: &Meter) -> Result<(), Error> {
        let shards = self.shards.len();
        if shards == 1 || rows.count == 0 {
            return self.insert(0, rows, meter);
        }
        let shard = shard_of(rows.cells[0], shards);
        if rows.cells.iter().step_by(rows.arity).all(|&first| shard_of(first, shards) == shard) {
            return self.insert(shard, rows, meter);
        }
        outbox.0.resize(shards, Vec::new());
        with_arity!(deal(rows.arity, rows, &mut outbox.0));
        self.deliver(outbox, OUTBOX_CELLS, meter)
    }

    /// Inserts whatever the outbox holds.
    pub fn flush(&self, outbox: &mut Outbox, meter: &Meter) -> Result<(), Error> {
        self.deliver(outbox, 1, meter)
    }

    fn deliver(&self, outbox: &mut Outbox, least: usize, meter: &Meter) -> Result<(), Error> {
        let arity = self.arity();
        for (shard, cells) in outbox.0.iter_mut().enumerate().filter(|(_, it)| it.len() >= least) {
            self.insert(shard, Slice { arity, count: cells.len() / arity, cells }, meter)?;
            cells.clear();
        }
        Ok(())
    }

    fn insert(&self, shard: usize, rows: Slice, meter: &Meter) -> Result<(), Error> {
        let Shard { seen, fresh } = &mut *lock(&self.shards[shard]);
        let before = fresh.count();
        seen.insert(rows, fresh);
        meter.add_rows(fresh.count() - before, rows.arity)
    }

    /// The rows from this wave on, each with its wave.
    pub fn since(&self, wave: u32) -> impl Iterator<Item = (&[Value], u32)> {
        let first = self.log.waves.partition_point(|&it| it < wave);
        (first..self.log.count()).map(|at| (self.log.row(at), self.log.waves[at]))
    }

    /// Ends a wave: its rows become the delta. Returns whether there are any.
    pub fn commit(&mut self, wave: u32) -> bool {
        self.delta = self.log.count();
        for shard in &mut self.shards {
            let fresh = &mut shard.get_mut().expect("no thread has panicked").fresh;
            if fresh.count() > 0 {
                self.log.extend(fresh.slice(), wave);
                fresh.clear();
            }
        }
        let count = self.log.count();
        if count >= self.review_at && count - self.delta < SAMPLE / 8 {
            self.review_at = GROWTH * count;
            let latest = self.log.slice().between(count - SAMPLE, count);
            if let Some(column) = RowSet::better_column(latest, self.packed) {
                self.packed = column;
                self.reshard(self.shards.len());
            }
        }
        self.delta < count
    }

    /// Asks the next [`Growing::catch_up`] for a look-up.
    pub fn want(&mut self, key: Key) {
        match self.lookups.iter_mut().find(|lookup| lookup.key() == key) {
            Some(lookup) => lookup.wanted = true,
            None => self.lookups.push(Lookup {
                finder: match key {
                    Key::Columns(key) => Finder::Index(Index::new(self.log.arity, key)),
                    Key::Row => Finder::Members(RowSet::new(self.log.arity)),
                    Key::RowOfDelta => Finder::Delta(RowSet::new(self.log.arity)),
                },
                count: 0,
                wanted: true,
            }),
        }
    }

    /// Brings the wanted look-ups up to date.
    pub fn catch_up(&mut self, large: bool) {
        let (log, delta) = (self.log.slice(), self.delta);
        let update = |lookup: &mut Lookup| {
            let (start, middle) = (lookup.count, lookup.count.max(delta));
            match &mut lookup.finder {
                Finder::Index(index) => {
                    index.add(log.between(start, middle), u32::MAX);
                    index.add(log.between(middle, log.count), delta as u32);
                }
                Finder::Members(members) => members.extend(log.between(start, log.count)),
                Finder::Delta(members) => {
                    if start <= delta {
                        *members = RowSet::new(log.arity);
                    }
                    members.extend(log.between(middle, log.count));
                }
            }
            (lookup.count, lookup.wanted) = (log.count, false);
        };
        let wanted = self.lookups.iter_mut().filter(|lookup| lookup.wanted);
        if large {
            parallel::map(true, wanted.collect(), update);
        } else {
            wanted.for_each(update);
        }
    }

    /// How many rows the look-up lacks.
    pub fn lag(&self, key: Key) -> usize {
        let first = if key == Key::RowOfDelta { self.delta } else { 0 };
        self.log.count() - self.lookup(key).map_or(0, |lookup| lookup.count).max(first)
    }

    fn lookup(&self, key: Key) -> Option<&Lookup> {
        self.lookups.iter().find(|lookup| lookup.key() == key)
    }

    pub fn index(&self, key: &[u32]) -> &Index {
        match self.lookup(Key::Columns(key)) {
            Some(Lookup { finder: Finder::Index(index), .. }) => index,
            _ => unreachable!("a plan's indexes are wanted before it runs"),
        }
    }

    pub fn members(&self, view: View) -> &RowSet {
        match self.lookup(Key::row(view)) {
            Some(Lookup { finder: Finder::Members(it) | Finder::Delta(it), .. }) => it,
            _ => unreachable!("a plan's indexes are wanted before it runs"),
        }
    }

    /// What [`Index::span`] knows the delta by.
    pub fn stamp(&self) -> u32 {
        self.delta as u32
    }

    /// All rows, sorted.
    pub fn finish(self) -> RowList {
        let Growing { mut log, shards, lookups, .. } = self;
        drop((shards, lookups));
        log.sort();
        log
    }
}
