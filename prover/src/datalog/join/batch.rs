//! Partial solutions in batches, and the choice that a step makes among them.

use whycert_certs::datalog::Value;

use super::compile::Operand;
use super::lookup::BURST;

/// Partial solutions, column by column.
#[derive(Default)]
pub(super) struct Batch {
    pub count: usize,
    pub cells: Vec<Value>,
}

impl Batch {
    /// The number of columns, if there is a solution.
    pub fn width(&self) -> usize {
        self.cells.len() / self.count
    }

    /// Keeps the solutions with these ascending numbers.
    pub fn retain(&mut self, kept: &[u32]) {
        let width = self.width();
        for column in 0..width {
            let (from, to) = (column * self.count, column * kept.len());
            for (place, &at) in kept.iter().enumerate() {
                self.cells[to + place] = self.cells[from + at as usize];
            }
        }
        self.count = kept.len();
        self.cells.truncate(width * self.count);
    }

    #[inline]
    pub fn column(&self, column: u32) -> &[Value] {
        &self.cells[column as usize * self.count..][..self.count]
    }

    #[inline]
    pub fn value(&self, operand: Operand, solution: usize) -> Value {
        match operand {
            Operand::Column(column) => self.cells[column as usize * self.count + solution],
            Operand::Value(value) => value,
        }
    }

    /// The operand's value in each solution.
    #[inline]
    pub fn values<'a>(&'a self, operand: Operand, buffer: &'a mut Vec<Value>) -> &'a [Value] {
        match operand {
            Operand::Column(column) => self.column(column),
            Operand::Value(value) => {
                buffer.clear();
                buffer.resize(self.count, value);
                buffer
            }
        }
    }

    /// Makes `cells` a row of the operands for each solution.
    pub fn write_rows(&self, operands: &[Operand], cells: &mut Vec<Value>) {
        cells.resize(self.count * operands.len(), Value(0));
        if let [Operand::Column(a), Operand::Column(b)] = *operands {
            let pairs = self.column(a).iter().zip(self.column(b));
            let rows = cells.as_chunks_mut().0.iter_mut();
            return rows.zip(pairs).for_each(|(row, (&a, &b))| *row = [a, b]);
        }
        for (place, &operand) in operands.iter().enumerate() {
            let rows = cells.chunks_exact_mut(operands.len());
            match operand {
                Operand::Column(column) => {
                    rows.zip(self.column(column)).for_each(|(row, &value)| row[place] = value);
                }
                Operand::Value(value) => rows.for_each(|row| row[place] = value),
            }
        }
    }
}

/// What a step lets through: solutions of its batch, each with a row's number or a value's bits.
#[derive(Default)]
pub(super) struct Selection {
    pub count: usize,
    pub capacity: usize,
    /// How many rows were looked at one by one.
    pub skipped: usize,
    parents: Vec<u32>,
    items: Vec<u32>,
}

impl Selection {
    pub fn reset(&mut self, capacity: usize) {
        (self.count, self.skipped, self.capacity) = (0, 0, capacity);
        if self.parents.len() < capacity + BURST {
            (self.parents, self.items) = (vec![0; capacity + BURST], vec![0; capacity + BURST]);
        }
    }

    pub fn parents(&self) -> &[u32] {
        &self.parents[..self.count]
    }

    pub fn items(&self) -> &[u32] {
        &self.items[..self.count]
    }

    /// Room for parents and items, a burst longer than the capacity.
    pub fn buffers(&mut self) -> (&mut [u32], &mut [u32]) {
        (&mut self.parents, &mut self.items)
    }

    /// Whether it is time to pass on what there is, which also lets the budget be checked.
    pub fn is_full(&self) -> bool {
        self.count == self.capacity || self.skipped > 1 << 16
    }

    #[inline]
    pub fn push(&mut self, parent: usize, item: u32) {
        (self.parents[self.count], self.items[self.count]) = (parent as u32, item);
        self.count += 1;
    }

    /// Takes an item and a verdict for every solution, with no branch on the verdict.
    #[inline]
    pub fn keep(&mut self, verdicts: impl Iterator<Item = (u32, bool)>) {
        let (mut count, (parents, items)) = (0, self.buffers());
        for (parent, (item, passes)) in (0..).zip(verdicts) {
            (parents[count], items[count]) = (parent, item);
            count += usize::from(passes);
        }
        self.count = count;
    }
}
