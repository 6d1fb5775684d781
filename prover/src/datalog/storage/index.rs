//! A hash index that keeps up with a growing relation.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::Value;

use super::{Slice, Span, View};

/// Keys of up to this many columns have distinct fingerprints.
pub const EXACT_KEY: usize = 2;

/// Extends the fingerprint of the first `taken` values of a key, which starts as 0.
#[inline]
pub fn fingerprint(print: u64, taken: usize, value: Value) -> u64 {
    let print = if taken < EXACT_KEY { print } else { print.wrapping_mul(0x9e37_79b9_7f4a_7c15) };
    print.rotate_left(32) ^ u64::from(value.0)
}

/// Copies of the rows, side by side where their keys have the same fingerprint.
#[derive(Default)]
pub struct Index {
    buckets: FxHashMap<u64, Bucket>,
    /// A bucket has room for a power of two of rows, and moves to the end when that is full.
    pub cells: Vec<Value>,
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    start: u32,
    count: u32,
    /// The last this many rows came with the delta that is named by `stamp`.
    recent: u32,
    stamp: u32,
}

#[inline(always)]
fn add(arity: usize, index: &mut Index, key: &[u32], rows: Slice, stamp: u32) {
    for row in rows.cells.chunks_exact(arity) {
        let values = key.iter().map(|&column| row[column as usize]).enumerate();
        let print = values.fold(0, |print, (taken, value)| fingerprint(print, taken, value));
        let bucket = index.buckets.entry(print).or_default();
        let (start, count) = (bucket.start as usize * arity, bucket.count as usize * arity);
        if bucket.count == 0 || bucket.count.is_power_of_two() {
            let end = index.cells.len();
            index.cells.extend_from_within(start..start + count);
            index.cells.resize(end + arity.max(2 * count), Value(0));
            bucket.start = (end / arity) as u32;
        }
        index.cells[bucket.start as usize * arity + count..][..arity].copy_from_slice(row);
        bucket.count += 1;
        bucket.recent = if bucket.stamp == stamp { bucket.recent + 1 } else { 1 };
        bucket.stamp = stamp;
    }
}

impl Index {
    /// Adds rows of the delta named `stamp`.
    pub fn add(&mut self, key: &[u32], rows: Slice, stamp: u32) {
        with_arity!(add(rows.arity, self, key, rows, stamp));
    }

    /// The rows of a bucket that are in view while the newest delta is that named `stamp`.
    #[inline]
    pub fn span(&self, print: u64, view: View, stamp: u32) -> Span {
        let bucket = self.buckets.get(&print).copied().unwrap_or_default();
        let end = bucket.start + bucket.count;
        view.span(bucket.start, if bucket.stamp == stamp { end - bucket.recent } else { end }, end)
    }
}
