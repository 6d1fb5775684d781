//! Sorted rows that can be looked up by their leading columns.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::Value;

use super::RowList;

/// So many searches run side by side.
const LANES: usize = 8;

/// The rows from the first number up to the second.
pub type Span = (u32, u32);

/// Strictly ascending rows.
#[derive(Clone)]
pub struct Sorted {
    pub list: RowList,
    directory: OnceLock<Directory>,
}

/// Finds the rows with a value in the first column.
#[derive(Clone)]
enum Directory {
    /// So few rows that a search is as quick.
    Search,
    /// The rows of the value `least + (n << shift)` start at `starts[n]`.
    Dense {
        least: u32,
        shift: u32,
        starts: Vec<u32>,
    },
    Sparse(FxHashMap<Value, Span>),
}

impl Directory {
    fn of(list: &RowList) -> Directory {
        if list.count() <= 8 {
            return Directory::Search;
        }
        let firsts = || list.cells.iter().step_by(list.arity);
        let (least, greatest) = (list.row(0)[0].0, list.row(list.count() - 1)[0].0);
        let shift = u32::from(firsts().all(|value| (value.0 ^ least) & 1 == 0));
        let values = ((greatest - least) >> shift) as usize + 1;
        if values > 32 * list.count() + 256 || values > 4 * list.count() + (1 << 20) {
            let mut spans = FxHashMap::default();
            for (row, &value) in (0..).zip(firsts()) {
                spans.entry(value).or_insert((row, row)).1 += 1;
            }
            return Directory::Sparse(spans);
        }
        let mut starts = vec![0; values + 1];
        for (end, value) in (1..).zip(firsts()) {
            starts[((value.0 - least) >> shift) as usize + 1] = end;
        }
        starts.iter_mut().fold(0, |before, start| {
            *start = before.max(*start);
            *start
        });
        Directory::Dense { least, shift, starts }
    }
}

impl Sorted {
    /// The list must be sorted.
    pub fn new(list: RowList) -> Sorted {
        Sorted { list, directory: OnceLock::new() }
    }

    pub fn all(&self) -> Span {
        (0, self.list.count() as u32)
    }

    /// Sets each span to the rows whose first column has the matching value.
    pub fn locate(&self, values: &[Value], spans: &mut [Span]) {
        let pairs = spans.iter_mut().zip(values);
        match self.directory.get_or_init(|| Directory::of(&self.list)) {
            Directory::Search => {
                spans.fill(self.all());
                self.narrow(0, values, spans);
            }
            Directory::Dense { least, shift, starts } => pairs.for_each(|(span, value)| {
                // The rotation sends a value of the wrong parity out of range.
                let at = value.0.wrapping_sub(*least).rotate_right(*shift) as usize;
                let last = starts.len() - 1;
                *span = (starts[at.min(last)], starts[(at + 1).min(last)]);
            }),
            Directory::Sparse(known) => {
                pairs.for_each(|(span, value)| *span = known.get(value).copied().unwrap_or((0, 0)));
            }
        }
    }

    /// Shrinks each span, whose rows agree before `column`, to those with the matching value there.
    pub fn narrow(&self, column: usize, values: &[Value], spans: &mut [Span]) {
        let (groups, others) = spans.as_chunks_mut::<LANES>();
        let (grouped, single) = values.as_chunks::<LANES>();
        for (spans, values) in groups.iter_mut().zip(grouped) {
            self.narrow_together(column, values, spans);
        }
        for (span, value) in others.iter_mut().zip(single) {
            self.narrow_together(column, &[*value], std::array::from_mut(span));
        }
    }

    #[inline(always)]
    fn narrow_together<const N: usize>(
        &self,
        column: usize,
        values: &[Value; N],
        spans: &mut [Span; N],
    ) {
        let (arity, cells) = (self.list.arity, &self.list.cells[..]);
        // An empty span may lie past the last row.
        let cell = |row: u32| cells.get(row as usize * arity + column).copied().unwrap_or_default();
        let starts = partition(spans, |lane, row| cell(row) < values[lane]);
        let mut rests = [(0, 0); N];
        for (lane, (&start, &(_, end))) in starts.iter().zip(&*spans).enumerate() {
            let has = |row: u32| (row < end) & (cell(row) == values[lane]);
            let known = start + u32::from(has(start));
            rests[lane] = (known, if column + 1 < arity && has(known) { end } else { known });
        }
        let ends = partition(&rests, |lane, row| cell(row) == values[lane]);
        *spans = std::array::from_fn(|lane| (starts[lane], ends[lane]));
    }

    /// The rows that start with `prefix`.
    pub fn span(&self, prefix: &[Value]) -> Span {
        let mut span = [self.all()];
        for (column, &value) in prefix.iter().enumerate() {
            match column {
                0 => self.locate(&[value], &mut span),
                _ => self.narrow(column, &[value], &mut span),
            }
        }
        span[0]
    }

    /// The number of this row, if it is here.
    pub fn find(&self, row: &[Value]) -> Option<u32> {
        let (start, end) = self.span(row);
        (start < end).then_some(start)
    }
}

/// The first row of each span that is not `before`. The searches go in step, with no branch on the
/// data, so that their cache misses overlap.
#[inline(always)]
fn partition<const N: usize>(spans: &[Span; N], before: impl Fn(usize, u32) -> bool) -> [u32; N] {
    let (mut starts, mut sizes) = (spans.map(|it| it.0), spans.map(|(start, end)| end - start));
    let all_sizes = sizes.iter().fold(0, |all, size| all | size);
    for _ in 0..u32::BITS - all_sizes.leading_zeros() {
        for lane in 0..N {
            // The size halves whichever side is taken, so one row may be looked at twice.
            let (start, size) = (starts[lane], sizes[lane]);
            let is_before = before(lane, start + size / 2);
            starts[lane] = select_unpredictable(is_before, start + size - size / 2, start);
            sizes[lane] = size / 2;
        }
    }
    starts
}
