//! Sorts rows by packing each, with its wave, into one machine word.
//!
//! One pass scatters the words by their top bits into buckets that fit the cache, and each bucket
//! then gets a radix sort of its own.

use std::ops::{BitOr, Shl, Shr};

use whycert_certs::datalog::Value;

use super::RowList;
use crate::datalog::parallel;

const LEAST_PACKED: usize = 48;
const LEAST_PARALLEL: usize = 1 << 15;
const BUCKET_BITS: u32 = 11;
const DIGIT_BITS: u32 = 13;

impl RowList {
    /// Sorts the rows and keeps each once, with its least wave.
    pub fn sort(&mut self) {
        self.sort_on(if self.count() < LEAST_PARALLEL { 1 } else { rayon::current_num_threads() });
    }

    /// As [`RowList::sort`]. With one thread it keeps clear of rayon, so it may run under a lock.
    pub fn sort_on(&mut self, threads: usize) {
        if self.count() < LEAST_PACKED || self.arity == 0 {
            return self.sort_by_comparing();
        }
        let layout = Layout::of(self, threads);
        match layout.key_bits + layout.wave_bits {
            0..64 => sort_packed::<u64>(self, &layout, threads),
            64..128 => sort_packed::<u128>(self, &layout, threads),
            _ => self.sort_by_comparing(),
        }
    }

    fn sort_by_comparing(&mut self) {
        if self.slice().rows().is_sorted_by(|a, b| a < b) {
            return;
        }
        let mut rows: Vec<_> = self.iter().collect();
        rows.sort_unstable();
        rows.dedup_by_key(|(row, _)| *row);
        let cells = rows.iter().flat_map(|(row, _)| *row).copied().collect();
        (self.cells, self.waves) = (cells, rows.iter().map(|(_, wave)| *wave).collect());
    }

    /// The cells and waves of one stretch of rows for each thread.
    fn stretches(&self, threads: usize) -> Vec<(&[Value], &[u32])> {
        let rows = self.count().div_ceil(threads);
        self.cells.chunks(rows * self.arity).zip(self.waves.chunks(rows)).collect()
    }
}

trait Word:
    Copy
    + Ord
    + Send
    + Sync
    + From<u32>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitOr<Output = Self>
{
    fn low(self) -> u32;
}

impl Word for u64 {
    fn low(self) -> u32 {
        self as u32
    }
}

impl Word for u128 {
    fn low(self) -> u32 {
        self as u32
    }
}

fn mask(bits: u32) -> u32 {
    ((1u64 << bits) - 1) as u32
}

fn width(greatest: u32) -> u32 {
    u32::BITS - greatest.leading_zeros()
}

/// The values of a column are `least + (n << shift)`, with `n` of `bits` bits.
#[derive(Clone, Copy)]
struct Field {
    least: u32,
    shift: u32,
    bits: u32,
}

/// Which bits of a word hold what: the columns from the top, and then the wave.
struct Layout {
    fields: Vec<Field>,
    key_bits: u32,
    wave_bits: u32,
}

impl Layout {
    fn of(list: &RowList, threads: usize) -> Layout {
        let (arity, first) = (list.arity, list.row(0));
        let stretches = list.stretches(threads);
        let surveys = parallel::map(stretches.len() > 1, stretches, |(cells, waves)| {
            (survey(arity, cells, first), waves.iter().fold(0, |all, wave| all | wave))
        });
        let field = |column: usize| {
            let spreads = surveys.iter().map(|(spreads, _)| spreads[column]);
            let spread = spreads.fold(Spread::EMPTY, Spread::merge);
            let shift = spread.differing.trailing_zeros() % u32::BITS;
            let bits = width((spread.greatest - spread.least) >> shift);
            Field { least: spread.least, shift, bits }
        };
        let fields: Vec<Field> = (0..arity).map(field).collect();
        let key_bits = fields.iter().map(|field| field.bits).sum();
        let wave_bits = width(surveys.iter().fold(0, |all, (_, waves)| all | waves));
        Layout { fields, key_bits, wave_bits }
    }
}

#[derive(Clone, Copy)]
struct Spread {
    least: u32,
    greatest: u32,
    /// The bits in which some value differs from the first.
    differing: u32,
}

impl Spread {
    const EMPTY: Spread = Spread { least: u32::MAX, greatest: 0, differing: 0 };

    fn merge(self, other: Spread) -> Spread {
        Spread {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            differing: self.differing | other.differing,
        }
    }
}

fn survey(arity: usize, cells: &[Value], first: &[Value]) -> Vec<Spread> {
    let mut spreads = vec![Spread::EMPTY; arity];
    // Block by block, so that only the first column's pass waits for memory.
    for block in cells.chunks(1024 * arity) {
        for (column, spread) in spreads.iter_mut().enumerate() {
            let values = block[column..].iter().step_by(arity);
            *spread = values.fold(*spread, |spread, &Value(it)| {
                spread.merge(Spread { least: it, greatest: it, differing: it ^ first[column].0 })
            });
        }
    }
    spreads
}

#[inline(always)]
fn pack<W: Word>(arity: usize, layout: &Layout, cells: &[Value], mut take: impl FnMut(usize, W)) {
    let fields = &layout.fields[..arity];
    for (index, row) in cells.chunks_exact(arity).enumerate() {
        let key = fields.iter().zip(row).fold(W::from(0), |key, (field, value)| {
            key << field.bits | W::from((value.0 - field.least) >> field.shift)
        });
        take(index, key);
    }
}

#[inline(always)]
fn unpack<W: Word>(
    arity: usize,
    layout: &Layout,
    words: &[W],
    cells: &mut [Value],
    waves: &mut [u32],
) {
    let fields = &layout.fields[..arity];
    for ((&word, row), wave) in words.iter().zip(cells.chunks_exact_mut(arity)).zip(waves) {
        *wave = word.low() & mask(layout.wave_bits);
        let mut key = word >> layout.wave_bits;
        for (field, value) in fields.iter().zip(row).rev() {
            value.0 = field.least + ((key.low() & mask(field.bits)) << field.shift);
            key = key >> field.bits;
        }
    }
}

/// Splits `length` items off the front.
fn carve<'a, T>(rest: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    rest.split_off_mut(..length).expect("the lengths add up to no more than the whole")
}

fn sort_packed<W: Word>(list: &mut RowList, layout: &Layout, threads: usize) {
    let (arity, large) = (list.arity, threads > 1);
    let top_bits = list.count().ilog2().saturating_sub(11).min(BUCKET_BITS).min(layout.key_bits);
    let low_bits = layout.key_bits - top_bits;
    let mut words = vec![W::from(0); list.count()];
    let sizes = scatter(list, layout, low_bits, &mut words, threads);

    let mut rest = &mut words[..];
    let buckets = sizes.iter().map(|&size| carve(&mut rest, size)).collect();
    let buckets = parallel::map(large, buckets, |bucket| {
        sort_bucket(bucket, layout.wave_bits, low_bits);
        keep_least_waves(bucket, layout.wave_bits)
    });

    let count = buckets.iter().map(|bucket| bucket.len()).sum();
    list.cells.truncate(count * arity);
    list.waves.truncate(count);
    let (mut cells, mut waves) = (&mut list.cells[..], &mut list.waves[..]);
    let jobs = buckets.into_iter().map(|bucket| {
        (bucket, carve(&mut cells, bucket.len() * arity), carve(&mut waves, bucket.len()))
    });
    parallel::map(large, jobs.collect(), |(bucket, cells, waves)| {
        with_arity!(unpack(arity, layout, bucket, cells, waves));
    });
}

/// Fills `words`, ordered by the bits of their keys above `low_bits`. Returns the buckets' sizes.
fn scatter<W: Word>(
    list: &RowList,
    layout: &Layout,
    low_bits: u32,
    words: &mut [W],
    threads: usize,
) -> Vec<usize> {
    let (arity, stretches) = (list.arity, list.stretches(threads));
    let (large, buckets) = (stretches.len() > 1, 1usize << (layout.key_bits - low_bits));
    let counts = parallel::map(large, stretches.clone(), |(cells, _)| {
        let mut counts = vec![0; buckets];
        let count = |_, key: W| counts[(key >> low_bits).low() as usize] += 1;
        with_arity!(pack(arity, layout, cells, count));
        counts
    });
    let mut rest = words;
    let mut jobs: Vec<_> = stretches.into_iter().map(|it| (it, Vec::new())).collect();
    for bucket in 0..buckets {
        for ((_, places), counts) in jobs.iter_mut().zip(&counts) {
            places.push(carve(&mut rest, counts[bucket]).iter_mut());
        }
    }
    parallel::map(large, jobs, |((cells, waves), mut places)| {
        let put = |index: usize, key: W| {
            if let Some(place) = places[(key >> low_bits).low() as usize].next() {
                *place = key << layout.wave_bits | W::from(waves[index]);
            }
        };
        with_arity!(pack(arity, layout, cells, put));
    });
    (0..buckets).map(|bucket| counts.iter().map(|counts| counts[bucket]).sum()).collect()
}

/// Sorts by the `bits` bits above the lowest `skipped`.
fn sort_bucket<W: Word>(words: &mut [W], skipped: u32, bits: u32) {
    let passes = bits.div_ceil(((words.len() + 1).ilog2() + 2).min(DIGIT_BITS));
    if passes == 0 || words.is_sorted() {
        return;
    }
    if passes > 3 || words.len() < 256 {
        return words.sort_unstable();
    }
    let digit_bits = bits.div_ceil(passes);
    let mut source = words.to_vec();
    for pass in 0..passes {
        if pass > 0 {
            source.copy_from_slice(words);
        }
        let shift = skipped + pass * digit_bits;
        let digit = |word: W| ((word >> shift).low() & mask(digit_bits)) as usize;
        let mut places = vec![0u32; 1 << digit_bits];
        source.iter().for_each(|&word| places[digit(word)] += 1);
        places.iter_mut().fold(0, |total, place| total + std::mem::replace(place, total));
        for &word in &source {
            let place = &mut places[digit(word)];
            words[*place as usize] = word;
            *place += 1;
        }
    }
}

fn keep_least_waves<W: Word>(words: &mut [W], wave_bits: u32) -> &[W] {
    let Some(&(mut least)) = words.first() else { return words };
    let mut last = 0;
    for index in 1..words.len() {
        let word = words[index];
        let differs = word >> wave_bits != least >> wave_bits;
        last += usize::from(differs);
        least = if differs { word } else { word.min(least) };
        words[last] = least;
    }
    &words[..=last]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_sorts_agree_with_comparing() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 60, 700, 5000, LEAST_PARALLEL + 1] {
            for (arity, greatest) in [(0, 0), (1, 0), (1, u32::MAX), (2, 90), (3, 1 << 30), (5, 9)]
            {
                let mut list = RowList::new(arity);
                for _ in 0..count {
                    let wave = random.u32(..40);
                    list.push((0..arity).map(|_| Value(random.u32(..=greatest) | 1)), wave);
                }
                let mut expected = list.clone();
                expected.sort_by_comparing();
                list.sort();
                assert!(list == expected, "{count} rows of {arity} columns");
            }
        }
    }
}
