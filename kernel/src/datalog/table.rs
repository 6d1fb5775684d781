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
    directory: OnceLock<Directory>,
    indexes: Mutex<HashMap<Vec<usize>, Arc<Index>>>,
}

/// The rows with one first value are adjacent, and have a hash table of their own in the slots at
/// twice their positions. Joins tend to stay with one first value, so this stays in the cache.
struct Directory {
    groups: HashMap<Value, Range<u32>>,
    /// 0 if empty, or else a row's position plus one. Probing is linear.
    slots: Vec<u32>,
}

/// Row positions by a hash of some columns.
pub(super) struct Index {
    buckets: Lists<u32>,
    size: u32,
}

impl<'a> Table<'a> {
    pub fn new(rows: &'a Rows, arity: usize) -> Table<'a> {
        Table { rows, arity, directory: OnceLock::new(), indexes: Mutex::default() }
    }

    pub fn len(&self) -> u32 {
        self.rows.count
    }

    #[inline]
    pub fn row(&self, position: u32) -> &'a [Value] {
        self.rows.row(position, self.arity)
    }

    /// The position of the row that `values` spell, one per column.
    #[inline]
    pub fn find(&self, values: impl Iterator<Item = Value> + Clone) -> Option<u32> {
        let mut rest = values;
        let Some(first) = rest.next() else { return (self.len() > 0).then_some(0) };
        let directory = self.directory.get_or_init(|| self.directory());
        let group = directory.groups.get(&first)?.clone();
        let is_it = |&position: &u32| {
            self.row(position)[1..].iter().zip(rest.clone()).all(|(a, b)| *a == b)
        };
        if group.len() <= FEW {
            return group.into_iter().find(is_it);
        }
        let slots = &directory.slots[slots_of(&group)];
        for slot in probes(hash(rest.clone()), slots.len()) {
            let position = slots[slot].checked_sub(1)?;
            if is_it(&position) {
                return Some(position);
            }
        }
        // The hash is no secret, so rows can be chosen to crowd it. Those are found by their order.
        let (mut low, mut high) = (group.start, group.end);
        while low < high {
            let middle = low.midpoint(high);
            if self.row(middle)[1..].iter().copied().lt(rest.clone()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (low..group.end).take(1).find(is_it)
    }

    fn directory(&self) -> Directory {
        let mut directory =
            Directory { groups: HashMap::new(), slots: vec![0; 2 * self.len() as usize] };
        let mut start = 0;
        while start < self.len() {
            let first = self.row(start)[0];
            let end =
                (start..self.len()).find(|&it| self.row(it)[0] != first).unwrap_or(self.len());
            let slots = &mut directory.slots[slots_of(&(start..end))];
            for position in (start..end).filter(|_| (start..end).len() > FEW) {
                let mut probes = probes(hash(self.row(position)[1..].iter().copied()), slots.len());
                if let Some(slot) = probes.find(|&slot| slots[slot] == 0) {
                    slots[slot] = position + 1;
                }
            }
            directory.groups.insert(first, start..end);
            start = end;
        }
        directory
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

fn slots_of(group: &Range<u32>) -> Range<usize> {
    2 * group.start as usize..2 * group.end as usize
}

/// The few slots, among so many, where a row with this hash may be.
#[inline]
fn probes(hash: u32, slots: usize) -> impl Iterator<Item = usize> {
    let first = 2 * high_half(u64::from(hash) * (slots / 2) as u64) as usize;
    (first..slots).take(16)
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
