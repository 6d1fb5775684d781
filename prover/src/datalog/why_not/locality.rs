//! How well a row fits among its neighbours.
//!
//! Generated names are numbered in order, so rows whose first values are close often have close
//! values elsewhere: `(p7, p8)` is a likelier edge than `(p7, p905)`. How far that holds is measured
//! for each column, against the same values paired by chance.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Constant, Meaning, Relation, Value};

/// So many rows on each side count as neighbours.
const NEIGHBOURS: usize = 2;
/// The most rows that are measured.
const SAMPLE: usize = 2_000;
/// Added to each count, so that a small relation says little.
const PRIOR: f32 = 2.0;

/// The position of each value, in the order of the numbers that its text has.
pub(super) struct Order(FxHashMap<Value, u32>);

impl Order {
    pub fn new<'c>(
        values: impl Iterator<Item = Value>,
        constant: impl Fn(usize) -> Option<&'c Constant>,
    ) -> Order {
        let numbers = |value: Value| match value.meaning() {
            Meaning::Small(number) => vec![number],
            Meaning::Constant(position) => match constant(position) {
                Some(Constant::Number(number)) => vec![*number],
                Some(Constant::String(text) | Constant::Name(text)) => {
                    text.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse).collect()
                }
                _ => Vec::new(),
            },
        };
        let mut values = Vec::from_iter(values);
        values.sort_by_cached_key(|&it| (numbers(it), it));
        Order(values.into_iter().zip(0..).collect())
    }

    fn pair(&self, first: Value, other: Value) -> Option<(u32, u32)> {
        Some((*self.0.get(&first)?, *self.0.get(&other)?))
    }
}

/// One column of a relation, against its first.
pub(super) struct Locality {
    /// Ascending.
    pairs: Vec<(u32, u32)>,
    /// By [`Locality::gap`]: the logarithm of how much more often rows have it than chance does.
    fits: [f32; 33],
}

impl Locality {
    pub fn new(relation: &Relation, column: usize, order: &Order) -> Locality {
        let rows = relation.given.cells.chunks(relation.arity as usize);
        let mut pairs = Vec::from_iter(rows.filter_map(|row| order.pair(row[0], row[column])));
        pairs.sort_unstable();
        let mut it = Locality { pairs, fits: [0.0; 33] };
        let (count, mut own, mut by_chance) = (it.pairs.len(), [PRIOR; 33], [PRIOR; 33]);
        for at in (0..count).step_by(count / SAMPLE + 1) {
            let stranger = it.pairs[at.wrapping_mul(7_919).wrapping_add(count / 2) % count];
            own[it.gap(it.pairs[at])] += 1.0;
            by_chance[it.gap((it.pairs[at].0, stranger.1))] += 1.0;
        }
        it.fits = std::array::from_fn(|gap| (own[gap] / by_chance[gap]).ln());
        it
    }

    /// The bits of the distance to the nearest value that a neighbouring row has.
    fn gap(&self, pair: (u32, u32)) -> usize {
        let before = &self.pairs[..self.pairs.partition_point(|&it| it < pair)];
        let after = &self.pairs[self.pairs.partition_point(|&it| it <= pair)..];
        let near = before.iter().rev().take(NEIGHBOURS).chain(after.iter().take(NEIGHBOURS));
        let distance = near.map(|it| it.1.abs_diff(pair.1)).min().unwrap_or(u32::MAX);
        (u32::BITS - distance.leading_zeros()) as usize
    }

    pub fn fit(&self, first: Value, other: Value, order: &Order) -> f32 {
        order.pair(first, other).map_or(0.0, |pair| self.fits[self.gap(pair)])
    }

    pub fn best_fit(&self) -> f32 {
        self.fits.into_iter().fold(0.0, f32::max)
    }
}
