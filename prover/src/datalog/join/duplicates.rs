//! Drops partial solutions that a run has met before, so that neither the later steps nor the head's
//! relation see them again.
//!
//! It is a cache, which may forget. Solutions that differ only in the low five bits of one column
//! share an entry. Where few repeat, it looks at only a small share of them.

use whycert_certs::datalog::Value;

use super::batch::{Batch, Selection};
use crate::datalog::storage::Span;

/// The filter runs only while it pays off. It earns `REWARD` for each solution that it drops, and
/// pays 1 for each that it looks at. With no credit left it lets `REST` solutions by, and then gets
/// `LOAN` to try again.
const REWARD: usize = 2;
const LOAN: usize = 1 << 12;
const FIRST_REST: usize = 1 << 12;
const REST: usize = 1 << 15;
const MOST_CREDIT: usize = 1 << 16;
/// The rows for each solution from which a batch is always looked at.
const DEAR: usize = 16;

const FIRST_BITS: u32 = 10;
const MOST_WORDS: usize = 1 << 19;

#[derive(Default)]
pub(super) struct DuplicateFilter {
    /// An entry is a word for each column, and then a bitmap.
    words: Vec<u32>,
    /// There are two to this power of entries.
    bits: u32,
    credit: usize,
    /// How many more solutions it lets by unseen.
    rest: usize,
    /// How many entries were overwritten, less an allowance for each solution.
    evictions: usize,
    /// The quickest column of the last batch, if that was let by.
    unseen: Option<u32>,
}

impl DuplicateFilter {
    pub fn forget(&mut self) {
        self.words.clear();
        (self.credit, self.rest, self.evictions, self.unseen) = (0, FIRST_REST, 0, None);
    }

    /// Removes repeats from a batch. Its `quickest` column is the one that changes most often.
    #[inline]
    pub fn remove(&mut self, batch: &mut Batch, quickest: u32, selection: &mut Selection) {
        self.unseen = None;
        match self.rest.checked_sub(batch.count) {
            Some(rest) => (self.rest, self.unseen) = (rest, Some(quickest)),
            None => self.examine(batch, quickest, selection),
        }
    }

    /// Looks at the last batch after all, if it was let by and its solutions have so many `spans`
    /// of rows to join with that even a few repeats would be dear. Returns whether it dropped any.
    pub fn insist(&mut self, batch: &mut Batch, spans: &[Span], selection: &mut Selection) -> bool {
        let Some(quickest) = self.unseen.take() else { return false };
        let rows: usize = spans.iter().map(|(start, end)| (end - start) as usize).sum();
        if rows < (DEAR * spans.len()).max(FIRST_REST) {
            return false;
        }
        self.examine(batch, quickest, selection);
        selection.count = 0;
        batch.count < spans.len()
    }

    fn examine(&mut self, batch: &mut Batch, quickest: u32, selection: &mut Selection) {
        let (width, count) = (batch.width(), batch.count);
        if self.words.is_empty() {
            self.bits = FIRST_BITS;
            self.words.resize((width + 1) << FIRST_BITS, 0);
        }
        let others = (0..width as u32).filter(|&column| column != quickest);
        let columns: Vec<&[Value]> = others.chain([quickest]).map(|it| batch.column(it)).collect();
        let evicted = match *columns {
            [a] => self.pass(&[a], &mut [0; 1], selection),
            [a, b] => self.pass(&[a, b], &mut [0; 2], selection),
            [a, b, c] => self.pass(&[a, b, c], &mut [0; 3], selection),
            [a, b, c, d] => self.pass(&[a, b, c, d], &mut [0; 4], selection),
            _ => self.pass(&columns, &mut vec![0; width], selection),
        };
        batch.retain(selection.parents());

        self.evictions = (self.evictions + evicted).saturating_sub(count / 64);
        if self.evictions > 1 << self.bits && 2 * self.words.len() <= MOST_WORDS {
            self.double(width);
        }
        let credit = if self.credit == 0 { LOAN } else { self.credit.min(MOST_CREDIT) };
        self.credit = (credit + REWARD * (count - batch.count)).saturating_sub(count);
        self.rest = if self.credit == 0 { REST } else { 0 };
    }

    /// Selects the solutions that are not known. Returns how many entries they overwrote.
    #[inline(always)]
    fn pass(&mut self, columns: &[&[Value]], key: &mut [u32], selection: &mut Selection) -> usize {
        let (width, count) = (columns.len(), columns[0].len());
        assert!(columns.iter().all(|column| column.len() == count));
        let (words, bits, mut evicted) = (&mut self.words[..], self.bits, 0);
        let (parents, mut kept) = (selection.buffers().0, 0);
        for at in 0..count {
            key.iter_mut().zip(columns).for_each(|(word, column)| *word = column[at].0);
            // With the kind bit at the top, values of one kind are adjacent.
            let position = key[width - 1].rotate_right(1);
            key[width - 1] = position >> 5;
            let entry = &mut words[slot(key, bits) * (width + 1)..][..width + 1];
            let differences = (0..width).fold(0, |all, it| all | (entry[it] ^ key[it]));
            let (known, bit) =
                (if differences == 0 { entry[width] } else { 0 }, 1 << (position & 31));
            if known & bit == 0 {
                evicted += usize::from(known != entry[width]);
                entry[..width].copy_from_slice(key);
                entry[width] = known | bit;
                parents[kept] = at as u32;
                kept += 1;
            }
        }
        selection.count = kept;
        evicted
    }

    fn double(&mut self, width: usize) {
        let mut words = vec![0; 2 * self.words.len()];
        (self.bits, self.evictions) = (self.bits + 1, 0);
        for entry in self.words.chunks_exact(width + 1).filter(|entry| entry[width] != 0) {
            words[slot(&entry[..width], self.bits) * (width + 1)..][..width + 1]
                .copy_from_slice(entry);
        }
        self.words = words;
    }
}

#[inline(always)]
fn slot(key: &[u32], bits: u32) -> usize {
    let mix = |hash: u64, word: &u32| {
        hash.wrapping_add(u64::from(*word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (key.iter().fold(0, mix) >> (u64::BITS - bits)) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn only_repeats_are_dropped() {
        let mut random = fastrand::Rng::with_seed(3);
        for (width, values) in [(1, 300), (2, 70), (3, 12), (6, 3)] {
            let (mut duplicates, mut selection) =
                (DuplicateFilter::default(), Selection::default());
            let (mut offered, mut passed, mut count) = (BTreeSet::new(), BTreeSet::new(), 0);
            let rows = |batch: &Batch| -> Vec<Vec<Value>> {
                let row = |at| (0..width).map(|column| batch.column(column)[at]).collect();
                (0..batch.count).map(row).collect()
            };
            for _ in 0..30 {
                let cells = (0..500 * width).map(|_| Value(random.u32(..values))).collect();
                let mut batch = Batch { count: 500, cells };
                offered.extend(rows(&batch));
                selection.reset(500);
                duplicates.remove(&mut batch, 0, &mut selection);
                passed.extend(rows(&batch));
                count += batch.count;
            }
            assert!(offered == passed && count < 10_000, "{count} rows of {width} columns");
        }
    }
}
