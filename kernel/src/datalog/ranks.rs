//! The position of a value among some distinct ones.

use hashbrown::HashMap;
use whycert_certs::datalog::Value;

/// Bitmaps are used if they have at most so many bits for each value.
const SPREAD: usize = 64;
/// So many values are searched sooner than they are hashed.
const MOST_SEARCHED: usize = if cfg!(test) { 20 } else { 128 };

pub(super) enum Ranks {
    /// For each 32 values by [`distance`] from the first: which are there, and the rank of the least.
    Dense(Value, Box<[(u32, u32)]>),
    Searched(Box<[Value]>),
    Hashed(HashMap<Value, u32>),
}

impl Ranks {
    /// The values ascend.
    pub fn new(values: impl ExactSizeIterator<Item = Value> + Clone) -> Ranks {
        let first = values.clone().next().unwrap_or_default();
        let distances = values.clone().map(|it| distance(first, it));
        // Each is of the first one's parity if this is small, and then the distances ascend too.
        let furthest = distances.clone().fold(0, usize::max);
        if furthest / SPREAD >= values.len() || furthest >> 31 != 0 {
            return match values.len() {
                ..=MOST_SEARCHED => Ranks::Searched(values.collect()),
                _ => Ranks::Hashed(values.zip(0..).collect()),
            };
        }
        let mut blocks = vec![(0u32, 0); furthest / 32 + 1];
        distances.for_each(|it| blocks[it / 32].0 |= 1 << (it % 32));
        blocks.iter_mut().fold(0, |rank, (bits, least)| {
            *least = rank;
            rank + bits.count_ones()
        });
        Ranks::Dense(first, blocks.into())
    }

    #[inline(always)]
    pub fn of(&self, value: Value) -> Option<u32> {
        match self {
            Ranks::Dense(first, blocks) => {
                let distance = distance(*first, value);
                let (&(bits, least), bit) = (blocks.get(distance / 32)?, 1 << (distance % 32));
                (bits & bit != 0).then(|| least + (bits & (bit - 1)).count_ones())
            }
            Ranks::Searched(values) => values.binary_search(&value).ok()?.try_into().ok(),
            Ranks::Hashed(ranks) => ranks.get(&value).copied(),
        }
    }
}

/// Differs for each value. Integers, and constants, follow one another in steps of two.
#[inline(always)]
fn distance(first: Value, value: Value) -> usize {
    value.0.wrapping_sub(first.0).rotate_right(1) as usize
}

#[test]
fn a_rank_is_a_position() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let (width, step) = (1 << (round % 12), 1 + round % 2);
        let mut values = Vec::from_iter((0..rng.u32(..40)).map(|_| Value(step * rng.u32(..width))));
        values.sort_unstable();
        values.dedup();
        let ranks = Ranks::new(values.iter().copied());
        for value in (0..2 * width + 70).chain([u32::MAX]).map(Value) {
            let position = values.iter().position(|&it| it == value);
            assert_eq!(ranks.of(value).map(|it| it as usize), position);
        }
    }
}
