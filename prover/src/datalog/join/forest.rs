//! Range trees over a growing relation, by the logarithmic method.
//!
//! The rows of a key are only ever appended to. So 448 of them have trees for the first 256, the next
//! 128 and the next 64, and each row is in a new tree only when its block has doubled.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{MANY_CANDIDATES, RangeTree};

use crate::datalog::parallel::lock;

/// A tree costs about as much as so many scans of its rows.
const SCANS: u32 = 32;

/// The trees of one look-up, by the fingerprint of its key.
#[derive(Default)]
pub(super) struct Forest(Mutex<FxHashMap<u64, Blocks>>);

#[derive(Default)]
struct Blocks {
    /// Which delta they are of, if the look-up reads that alone.
    stamp: u32,
    scans: u32,
    /// From the first row on, each with its number of rows.
    trees: Vec<(u32, Arc<RangeTree>)>,
}

impl Forest {
    /// Puts the trees for the first of a key's `count` rows in `trees`, and returns how many rows
    /// they have. Rows are numbered from the key's first, and `build` makes the tree of some.
    pub fn cover(
        &self,
        (print, stamp): (u64, u32),
        count: u32,
        build: impl Fn(Vec<u32>) -> RangeTree,
        trees: &mut Vec<Arc<RangeTree>>,
    ) -> u32 {
        let mut all = lock(&self.0);
        let blocks = all.entry(print).or_default();
        if blocks.stamp != stamp {
            *blocks = Blocks { stamp, ..Blocks::default() };
        }
        if blocks.scans < SCANS {
            blocks.scans += 1;
            return 0;
        }
        let mut covered = 0;
        while (count - covered) as usize >= MANY_CANDIDATES {
            let (place, size) = (trees.len(), 1 << (count - covered).ilog2());
            if blocks.trees.get(place).is_none_or(|it| it.0 != size) {
                blocks.trees.truncate(place);
                blocks.trees.push((size, build((covered..covered + size).collect()).into()));
            }
            trees.push(blocks.trees[place].1.clone());
            covered += size;
        }
        covered
    }
}
