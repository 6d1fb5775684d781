//! A hash set of rows that packs neighbours into bitmaps.
//!
//! Rows that differ only in the low five bits of one column share one entry. A dense
//! relation thus shrinks until it fits the cache, and a sparse one pays one word a row.

use std::hint::black_box;

use whycert_certs::datalog::Value;

use super::{RowList, Slice};

/// Rows are probed this many at a time, so that their cache misses overlap.
const GROUP: usize = 64;
/// A table of no more words than this stays in the cache.
const CACHED_WORDS: usize = 1 << 17;
/// A table of no more words than this is kept emptier, since collisions are its main cost.
const SMALL_WORDS: usize = 1 << 15;

/// Only so many columns are tried for packing.
const MOST_TRIED: usize = 8;

/// Open addressing with linear probing. An entry is a key of `arity` words and then its bitmap,
/// which is 0 if the entry is free.
pub struct RowSet {
    arity: usize,
    /// The column whose neighbouring values share a bitmap.
    packed: usize,
    words: Vec<u32>,
    /// There are two to this power of entries.
    bits: u32,
    used: usize,
}

/// The packed column with its kind bit moved to the top, so that values of one kind are adjacent.
#[inline(always)]
fn position(row: &[Value], packed: usize) -> u32 {
    row.get(packed).map_or(0, |value| value.0.rotate_right(1))
}

#[inline(always)]
fn key_word(row: &[Value], packed: usize, column: usize) -> u32 {
    if column == packed { position(row, packed) >> 5 } else { row[column].0 }
}

#[inline(always)]
fn home(arity: usize, bits: u32, word: impl Fn(usize) -> u32) -> usize {
    let mix = |hash: u64, column: usize| {
        let second = if column + 1 < arity { word(column + 1) } else { 0 };
        let pair = u64::from(word(column)) << 32 | u64::from(second);
        let product = u128::from(hash ^ pair) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    let hash = (0..arity.div_ceil(2)).fold(0x243f_6a88_85a3_08d3, |hash, it| mix(hash, 2 * it));
    (hash >> (u64::BITS - bits)) as usize
}

/// The entry from `slot` on that has the row's key or is free.
#[inline(always)]
fn seek(words: &[u32], bits: u32, mut slot: usize, row: &[Value], packed: usize) -> usize {
    let arity = row.len();
    loop {
        let entry = &words[slot * (arity + 1)..][..arity + 1];
        let differences =
            (0..arity).fold(0, |all, at| all | (entry[at] ^ key_word(row, packed, at)));
        if differences.min(entry[arity]) == 0 {
            return slot;
        }
        slot = (slot + 1) & ((1 << bits) - 1);
    }
}

/// The home slots of a group of rows, fetched into the cache.
#[inline(always)]
fn homes(arity: usize, packed: usize, set: &RowSet, rows: Slice, slots: &mut [usize; GROUP]) {
    let slots = &mut slots[..rows.count];
    for (index, slot) in slots.iter_mut().enumerate() {
        let row = &rows.cells[index * arity..][..arity];
        *slot = home(arity, set.bits, |column| key_word(row, packed, column));
    }
    if set.words.len() > CACHED_WORDS {
        // A probe often runs on into the next cache line, so that is fetched as well.
        let word = |at: usize| set.words[at.min(set.words.len() - 1)];
        let starts = slots.iter().map(|slot| slot * (arity + 1));
        black_box(starts.fold(0, |all, start| all | word(start) | word(start + 12)));
    }
}

/// Reports each row that is new.
#[inline(always)]
fn insert(arity: usize, set: &mut RowSet, rows: Slice, report: impl FnMut(&[Value])) {
    // The usual column gets a loop of its own, in which it is a constant.
    match arity.saturating_sub(1) {
        last if set.packed == last => insert_packing(arity, last, set, rows, report),
        _ => insert_packing(arity, set.packed, set, rows, report),
    }
}

#[inline(always)]
fn insert_packing(
    arity: usize,
    packed: usize,
    set: &mut RowSet,
    rows: Slice,
    mut report: impl FnMut(&[Value]),
) {
    let mut slots = [0; GROUP];
    for start in (0..rows.count).step_by(GROUP) {
        let group = rows.between(start, rows.count.min(start + GROUP));
        set.reserve(group.count);
        homes(arity, packed, set, group, &mut slots);
        let (words, bits, mut opened) = (&mut set.words[..], set.bits, 0);
        for (index, &slot) in slots[..group.count].iter().enumerate() {
            let row = &group.cells[index * arity..][..arity];
            let slot = seek(words, bits, slot, row, packed);
            let entry = &mut words[slot * (arity + 1)..][..arity + 1];
            let (bitmap, bit) = (entry[arity], 1 << (position(row, packed) & 31));
            if bitmap & bit == 0 {
                (0..arity).for_each(|at| entry[at] = key_word(row, packed, at));
                entry[arity] = bitmap | bit;
                opened += usize::from(bitmap == 0);
                report(row);
            }
        }
        set.used += opened;
    }
}

#[inline(always)]
fn probe(arity: usize, set: &RowSet, rows: Slice, mut report: impl FnMut(usize, bool)) {
    let (mut slots, packed) = ([0; GROUP], arity.saturating_sub(1));
    debug_assert_eq!(packed, set.packed);
    for start in (0..rows.count).step_by(GROUP) {
        let group = rows.between(start, rows.count.min(start + GROUP));
        homes(arity, packed, set, group, &mut slots);
        for (index, &slot) in slots[..group.count].iter().enumerate() {
            let row = &group.cells[index * arity..][..arity];
            let bitmap =
                set.words[seek(&set.words, set.bits, slot, row, packed) * (arity + 1) + arity];
            report(start + index, bitmap >> (position(row, packed) & 31) & 1 == 1);
        }
    }
}

#[inline(always)]
fn rehash(arity: usize, old: &[u32], new: &mut [u32], bits: u32) {
    for entry in old.chunks_exact(arity + 1).filter(|entry| entry[arity] != 0) {
        let mut slot = home(arity, bits, |column| entry[column]);
        while new[slot * (arity + 1) + arity] != 0 {
            slot = (slot + 1) & ((1 << bits) - 1);
        }
        new[slot * (arity + 1)..][..arity + 1].copy_from_slice(entry);
    }
}

impl RowSet {
    /// A set that packs the last column.
    pub fn new(arity: usize) -> RowSet {
        RowSet::packing(arity, arity.saturating_sub(1))
    }

    pub fn packing(arity: usize, packed: usize) -> RowSet {
        RowSet { arity, packed, words: vec![0; 16 * (arity + 1)], bits: 4, used: 0 }
    }

    /// A column that packs these rows far better than the `current` one.
    pub fn better_column(rows: Slice, current: usize) -> Option<usize> {
        let entries = |column| {
            let mut set = RowSet::packing(rows.arity, column);
            set.extend(rows);
            set.used
        };
        let (least, column) = (0..rows.arity.min(MOST_TRIED)).map(|it| (entries(it), it)).min()?;
        (4 * least < entries(current)).then_some(column)
    }

    /// Adds the rows, and puts those that were not here on `fresh`, in wave 0.
    pub fn insert(&mut self, rows: Slice, fresh: &mut RowList) {
        let (start, mut new) = (fresh.cells.len(), 0);
        fresh.cells.resize(start + rows.cells.len(), Value(0));
        let room = &mut fresh.cells[start..];
        with_arity!(insert(self.arity, self, rows, |row: &[Value]| {
            room[new * row.len()..][..row.len()].copy_from_slice(row);
            new += 1;
        }));
        fresh.cells.truncate(start + new * self.arity);
        fresh.waves.resize(fresh.count() + new, 0);
    }

    pub fn extend(&mut self, rows: Slice) {
        with_arity!(insert(self.arity, self, rows, |_: &[Value]| ()));
    }

    /// Reports the number of each row, and whether it is here. The last column must be packed.
    pub fn probe(&self, rows: Slice, report: impl FnMut(usize, bool)) {
        with_arity!(probe(self.arity, self, rows, report));
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        let eighths = |set: &RowSet| if set.words.len() > SMALL_WORDS { 5 } else { 3 };
        while self.used + more > eighths(self) << (self.bits - 3) {
            self.double();
        }
    }

    fn double(&mut self) {
        let mut words = vec![0; 2 * self.words.len()];
        self.bits += 1;
        with_arity!(rehash(self.arity, &self.words, &mut words, self.bits));
        self.words = words;
    }
}
