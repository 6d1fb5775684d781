//! Rows with their waves, in flat arrays.

use whycert_certs::datalog::{Rows, Value};

/// Borrowed rows, one after another.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub arity: usize,
    /// The cells cannot tell this if the arity is 0.
    pub count: usize,
    pub cells: &'a [Value],
}

impl<'a> Slice<'a> {
    #[inline]
    pub fn row(self, index: usize) -> &'a [Value] {
        &self.cells[index * self.arity..][..self.arity]
    }

    pub fn rows(self) -> impl Iterator<Item = &'a [Value]> {
        (0..self.count).map(move |index| self.row(index))
    }

    /// The rows from `start` up to `end`.
    #[inline]
    pub fn between(self, start: usize, end: usize) -> Slice<'a> {
        let cells = &self.cells[start * self.arity..end * self.arity];
        Slice { arity: self.arity, count: end - start, cells }
    }
}

/// Rows in any order, each with a wave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowList {
    pub arity: usize,
    pub cells: Vec<Value>,
    pub waves: Vec<u32>,
}

impl RowList {
    pub fn new(arity: usize) -> RowList {
        RowList { arity, ..RowList::default() }
    }

    /// The rows, all in wave 0.
    pub fn given(arity: usize, rows: &Rows) -> RowList {
        RowList { arity, cells: rows.cells.clone(), waves: vec![0; rows.count as usize] }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.waves.len()
    }

    #[inline]
    pub fn slice(&self) -> Slice<'_> {
        Slice { arity: self.arity, count: self.count(), cells: &self.cells }
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Value] {
        self.slice().row(index)
    }

    /// Each row with its wave.
    pub fn iter(&self) -> impl Iterator<Item = (&[Value], u32)> {
        self.slice().rows().zip(self.waves.iter().copied())
    }

    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Value>, wave: u32) {
        self.cells.extend(row);
        self.waves.push(wave);
    }

    pub fn extend(&mut self, rows: Slice, wave: u32) {
        self.extend_with(rows, std::iter::repeat_n(wave, rows.count));
    }

    pub fn extend_with(&mut self, rows: Slice, waves: impl Iterator<Item = u32>) {
        self.cells.extend_from_slice(rows.cells);
        self.waves.extend(waves);
    }

    pub fn append(&mut self, other: &RowList) {
        self.cells.extend_from_slice(&other.cells);
        self.waves.extend_from_slice(&other.waves);
    }

    /// Gives back the room that is not used.
    pub fn shrink(&mut self) {
        self.cells.shrink_to_fit();
        self.waves.shrink_to_fit();
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.waves.clear();
    }

    /// Takes the rows, and leaves none.
    pub fn take(&mut self) -> RowList {
        std::mem::replace(self, RowList::new(self.arity))
    }

    /// A copy that has these columns.
    pub fn select(&self, columns: &[u32]) -> RowList {
        let mut cells = vec![Value(0); self.count() * columns.len()];
        for (to, &from) in columns.iter().enumerate() {
            let rows = self.cells.chunks_exact(self.arity);
            for (copy, row) in cells.chunks_exact_mut(columns.len()).zip(rows) {
                copy[to] = row[from as usize];
            }
        }
        RowList { arity: columns.len(), cells, waves: self.waves.clone() }
    }

    /// The rows, which must be sorted, and their waves.
    pub fn into_rows(self) -> (Rows, Vec<u32>) {
        (Rows { count: self.count() as u32, cells: self.cells }, self.waves)
    }
}
