//! Sorted rows that can be looked up by their leading columns.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::Value;

use super::Pile;

/// The rows from the first number up to the second.
pub type Span = (u32, u32);

/// Strictly ascending rows.
#[derive(Clone)]
pub struct Sorted {
    pub pile: Pile,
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
    fn of(pile: &Pile) -> Directory {
        if pile.count() <= 8 {
            return Directory::Search;
        }
        let firsts = || pile.cells.iter().step_by(pile.arity);
        let (least, greatest) = (pile.row(0)[0].0, pile.row(pile.count() - 1)[0].0);
        let shift = u32::from(firsts().all(|value| (value.0 ^ least) & 1 == 0));
        let values = ((greatest - least) >> shift) as usize + 1;
        if values > 32 * pile.count() + 256 || values > 4 * pile.count() + (1 << 20) {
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
    /// The pile must be sorted.
    pub fn new(pile: Pile) -> Sorted {
        Sorted { pile, directory: OnceLock::new() }
    }

    pub fn all(&self) -> Span {
        (0, self.pile.count() as u32)
    }

    /// Sets each span to the rows whose first column has the matching value.
    pub fn locate(&self, values: &[Value], spans: &mut [Span]) {
        let pairs = spans.iter_mut().zip(values);
        match self.directory.get_or_init(|| Directory::of(&self.pile)) {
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
        let (arity, cells) = (self.pile.arity, &self.pile.cells[..]);
        let cell = |row: u32| cells[row as usize * arity + column];
        for (span, &value) in spans.iter_mut().zip(values) {
            let (start, end) = *span;
            let start = partition(start, end, |row| cell(row) < value);
            *span = if start == end || cell(start) != value {
                (start, start)
            } else if column + 1 == arity || start + 1 == end || cell(start + 1) != value {
                (start, start + 1)
            } else {
                (start, partition(start + 2, end, |row| cell(row) == value))
            };
        }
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

/// The first row from `start` that is not `before`, found with no branch on the data.
#[inline(always)]
fn partition(mut start: u32, end: u32, before: impl Fn(u32) -> bool) -> u32 {
    let mut size = end - start;
    while size > 1 {
        let half = size / 2;
        start = std::hint::select_unpredictable(before(start + half), start + half, start);
        size -= half;
    }
    start + u32::from(size == 1 && before(start))
}
