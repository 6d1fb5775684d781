//! Sorted rows, and the two ways to look them up.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;
use whycert_certs::Lists;
use whycert_certs::datalog::{Rows, Value};

use super::constants::Constants;
use crate::failure::{Cause, Result, require, require_ascending};
use crate::work::Work;

/// So few rows are searched one by one.
const FEW: usize = 4;

pub(super) fn check_rows(rows: &Rows, arity: usize, constants: &Constants) -> Result<()> {
    require(rows.cells.len() == rows.count as usize * arity, Cause::WrongLength)?;
    require(rows.cells.iter().all(|&value| constants.has(value)), Cause::NoSuchItem)?;
    require_ascending((0..rows.count).map(|row| rows.row(row, arity)))
}

/// Rows that have passed [`check_rows`].
pub(super) struct Table<'a> {
    rows: &'a Rows,
    arity: usize,
    /// By first value.
    groups: OnceLock<HashMap<Value, Group>>,
    indexes: Mutex<HashMap<Vec<usize>, Arc<Index>>>,
}

/// The rows with one first value, which are adjacent. They have a hash table of their own: joins
/// tend to stay with one first value, so it stays in the cache.
struct Group {
    rows: Range<u32>,
    /// Twice as many as the rows: 0 if empty, or else a row's position plus one.
    slots: OnceLock<Box<[u32]>>,
}

/// Row positions by a hash of some columns.
pub(super) struct Index {
    buckets: Lists<u32>,
    size: u32,
}

impl<'a> Table<'a> {
    pub fn new(rows: &'a Rows, arity: usize) -> Table<'a> {
        Table { rows, arity, groups: OnceLock::new(), indexes: Mutex::default() }
    }

    pub fn len(&self) -> u32 {
        self.rows.count
    }

    #[inline]
    pub fn row(&self, position: u32) -> &'a [Value] {
        self.rows.row(position, self.arity)
    }

    /// The position of the row that has `value(c)` in each column `c`.
    #[inline(always)]
    pub fn find(&self, value: impl Fn(usize) -> Value) -> Option<u32> {
        // The common arities are spelled out so that their loops are unrolled.
        match self.arity {
            0 => (self.len() > 0).then_some(0),
            2 => self.find_with_arity(2, value),
            3 => self.find_with_arity(3, value),
            arity => self.find_with_arity(arity, value),
        }
    }

    #[inline(always)]
    fn find_with_arity(&self, arity: usize, value: impl Fn(usize) -> Value) -> Option<u32> {
        let group = self.groups.get_or_init(|| self.groups()).get(&value(0))?;
        let is_it = |&position: &u32| {
            let row = self.rows.row(position, arity);
            (1..arity).all(|column| row[column] == value(column))
        };
        if group.rows.len() <= FEW {
            return group.rows.clone().find(is_it);
        }
        let slots = group.slots.get_or_init(|| self.slots(group.rows.clone()));
        for slot in probes(hash((1..arity).map(&value)), slots.len()) {
            let position = slots[slot].checked_sub(1)?;
            if is_it(&position) {
                return Some(position);
            }
        }
        // The hash is no secret, so rows can be chosen to crowd it. Those are found by their order.
        let is_before = |row: &[Value]| row.iter().copied().lt((0..arity).map(&value));
        (self.first_not(group.rows.clone(), is_before)..group.rows.end).take(1).find(is_it)
    }

    /// Where, among these rows, those that `is_before` end.
    #[cold]
    fn first_not(&self, mut rows: Range<u32>, is_before: impl Fn(&[Value]) -> bool) -> u32 {
        while !rows.is_empty() {
            let middle = rows.start.midpoint(rows.end);
            rows =
                if is_before(self.row(middle)) { middle + 1..rows.end } else { rows.start..middle };
        }
        rows.start
    }

    fn groups(&self) -> HashMap<Value, Group> {
        let mut groups = HashMap::new();
        let mut start = 0;
        while start < self.len() {
            let first = self.row(start)[0];
            let end =
                (start..self.len()).find(|&it| self.row(it)[0] != first).unwrap_or(self.len());
            groups.insert(first, Group { rows: start..end, slots: OnceLock::new() });
            start = end;
        }
        groups
    }

    fn slots(&self, rows: Range<u32>) -> Box<[u32]> {
        let mut slots = vec![0; 2 * rows.len()];
        for position in rows {
            let mut probes = probes(hash(self.row(position)[1..].iter().copied()), slots.len());
            if let Some(slot) = probes.find(|&slot| slots[slot] == 0) {
                slots[slot] = position + 1;
            }
        }
        slots.into()
    }

    pub fn index(&self, columns: &[usize], work: &Work) -> Result<Arc<Index>> {
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = indexes.get(columns) {
            return Ok(index.clone());
        }
        work.spend(self.len() as usize * (500 + columns.len()))?;
        let mut index = Index { buckets: Lists::default(), size: self.len() };
        let key = |position| columns.iter().map(move |&column| self.row(position)[column]);
        index.buckets = Lists::grouped((0..self.len()).map(|it| (index.bucket(key(it)), it)));
        Ok(indexes.entry(columns.to_vec()).or_insert(Arc::new(index)).clone())
    }
}

impl Index {
    /// The positions of all the rows with this key, and of some others.
    #[inline]
    pub fn candidates(&self, key: impl Iterator<Item = Value>) -> &[u32] {
        self.buckets.of(self.bucket(key))
    }

    #[inline]
    fn bucket(&self, key: impl Iterator<Item = Value>) -> u32 {
        high_half(u64::from(hash(key)) * u64::from(self.size))
    }
}

/// The few slots, among so many, where a row with this hash may be.
#[inline]
fn probes(hash: u32, slots: usize) -> Range<usize> {
    let first = high_half(u64::from(hash).saturating_mul(slots as u64)) as usize;
    first..slots.min(first + 16)
}

#[inline]
fn hash(values: impl Iterator<Item = Value>) -> u32 {
    let mix = |hash: u64, value: Value| {
        (hash.rotate_left(32) ^ u64::from(value.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    high_half(values.fold(0, mix))
}

#[inline]
fn high_half(bits: u64) -> u32 {
    (bits >> 32) as u32
}
