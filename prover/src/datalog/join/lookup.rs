//! One atom against a batch: finds each solution's span of rows, and then walks the spans.

use std::sync::Arc;

use whycert_certs::datalog::Value;

use super::Scope;
use super::batch::{Batch, Selection};
use super::compile::Operand;
use super::shortcuts::Shortcuts;
use crate::datalog::storage::{Slice, Sorted, Span, View, fingerprint};

/// A span of up to this many rows is written with no branch on its length.
pub(super) const BURST: usize = 8;

pub(super) struct Lookup {
    pub access: Access,
    /// How many cells the access has for a row.
    pub arity: usize,
    pub key: Vec<Operand>,
    /// Places of a row that must have these values, where the access does not see to it.
    pub checks: Vec<(u32, Operand)>,
    /// Pairs of places that must agree.
    pub repeats: Vec<(u32, u32)>,
    /// The places that become new columns. A column of waves may follow them.
    pub binds: Vec<u32>,
    pub waves: RowWaves,
    /// Whether one matching row is as good as all.
    pub once: bool,
    pub shortcuts: Shortcuts,
}

/// Where the rows are. A number is a slot in [`Scope::growing`].
pub(super) enum Access {
    /// The key is a prefix of these rows.
    Sorted(Arc<Sorted>),
    /// There is no key.
    Log(usize, View),
    /// The key is these columns.
    Hashed(usize, View, Vec<u32>),
    /// The key is the whole row.
    Members(usize, View),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowWaves {
    Ignore,
    /// The new column is the later of the row's wave and that in this column.
    Merge(Option<u32>),
    Limit,
}

/// Buffers for keys.
#[derive(Default)]
pub(super) struct Keys {
    values: Vec<Value>,
    prints: Vec<u64>,
}

impl Lookup {
    /// The cells and the waves that spans refer to.
    pub fn source<'a>(&'a self, scope: Scope<'a>) -> (&'a [Value], &'a [u32]) {
        match &self.access {
            Access::Sorted(sorted) => (&sorted.list.cells, &sorted.list.waves),
            Access::Log(slot, _) => (scope.growing[*slot].rows(View::All).cells, &[]),
            Access::Hashed(slot, _, key) => (&scope.growing[*slot].index(key).cells, &[]),
            Access::Members(..) => (&[], &[]),
        }
    }

    /// Finds a span for each solution.
    pub fn locate(&self, scope: Scope, batch: &Batch, keys: &mut Keys, spans: &mut Vec<Span>) {
        spans.clear();
        match &self.access {
            Access::Sorted(sorted) => {
                spans.resize(batch.count, sorted.all());
                for (column, &operand) in self.key.iter().enumerate() {
                    let values = batch.values(operand, &mut keys.values);
                    match column {
                        0 => sorted.locate(values, spans),
                        _ => sorted.narrow(column, values, spans),
                    }
                }
            }
            Access::Log(slot, view) => spans.resize(batch.count, scope.growing[*slot].span(*view)),
            Access::Hashed(slot, view, columns) => {
                keys.prints.clear();
                keys.prints.resize(batch.count, 0);
                for (taken, &operand) in self.key.iter().enumerate() {
                    let values = batch.values(operand, &mut keys.values);
                    for (print, &value) in keys.prints.iter_mut().zip(values) {
                        *print = fingerprint(*print, taken, value);
                    }
                }
                let growing = &scope.growing[*slot];
                let (index, stamp) = (growing.index(columns), growing.stamp());
                spans.extend(keys.prints.iter().map(|&print| index.span(print, *view, stamp)));
            }
            Access::Members(slot, view) => {
                batch.write_rows(&self.key, &mut keys.values);
                let rows = Slice { arity: self.arity, count: batch.count, cells: &keys.values };
                spans.resize(batch.count, (0, 0));
                scope.growing[*slot]
                    .members(*view)
                    .probe(rows, |at, is| spans[at].1 = u32::from(is));
            }
        }
    }

    /// Selects matching rows until `selection` is full, and uses up the spans from `next` on.
    pub fn walk(
        &self,
        scope: Scope,
        batch: &Batch,
        before: u32,
        (spans, next): (&mut [Span], &mut usize),
        selection: &mut Selection,
    ) {
        let is_plain = self.checks.is_empty() && self.repeats.is_empty();
        let needs_least = self.once && self.key.len() < self.arity;
        match self.waves {
            RowWaves::Limit => {}
            RowWaves::Merge(_) if needs_least => {}
            _ if is_plain && self.once => return pick_firsts(spans, next, selection),
            _ if is_plain => return pick_all(spans, next, selection),
            _ => {}
        }
        let source @ (_, waves) = self.source(scope);
        while let Some((start, end)) = spans.get_mut(*next) {
            let fits = |&row: &u32| self.fits(source, row, (batch, *next), before);
            let mut rows = *start..*end;
            let row = match self.waves {
                RowWaves::Merge(_) if self.once => {
                    rows.by_ref().filter(fits).min_by_key(|&row| waves[row as usize])
                }
                _ => rows.find(fits),
            };
            selection.skipped += (rows.start - *start) as usize;
            *start = rows.start;
            row.into_iter().for_each(|row| selection.push(*next, row));
            *next += usize::from(self.once || start == end);
            if selection.is_full() {
                return;
            }
        }
    }

    /// Whether a row of a solution's span matches.
    #[inline]
    pub fn fits(
        &self,
        (cells, waves): (&[Value], &[u32]),
        row: u32,
        (batch, solution): (&Batch, usize),
        before: u32,
    ) -> bool {
        let cell = |place: u32| cells[row as usize * self.arity + place as usize];
        (self.waves != RowWaves::Limit || waves[row as usize] < before)
            && self.repeats.iter().all(|&(a, b)| cell(a) == cell(b))
            && self.checks.iter().all(|&(at, it)| cell(at) == batch.value(it, solution))
    }

    /// Adds the new columns for the picked rows.
    pub fn gather(&self, scope: Scope, batch: &Batch, selection: &Selection, out: &mut Vec<Value>) {
        let (cells, waves) = self.source(scope);
        for &place in &self.binds {
            let column = &cells[place as usize..];
            out.extend(selection.items().iter().map(|&row| column[row as usize * self.arity]));
        }
        let own = selection.items().iter().map(|&row| Value(waves[row as usize]));
        match self.waves {
            RowWaves::Merge(None) => out.extend(own),
            RowWaves::Merge(Some(column)) => {
                let (column, parents) = (batch.column(column), selection.parents());
                out.extend(own.zip(parents).map(|(own, &at)| own.max(column[at as usize])));
            }
            RowWaves::Ignore | RowWaves::Limit => {}
        }
    }
}

fn pick_firsts(spans: &[Span], next: &mut usize, selection: &mut Selection) {
    selection.keep(spans.iter().map(|&(start, end)| (start, start < end)));
    *next = spans.len();
}

fn pick_all(spans: &mut [Span], next: &mut usize, selection: &mut Selection) {
    let (mut count, mut at, capacity) = (0, *next, selection.capacity);
    let (parents, rows) = selection.buffers();
    while count < capacity && at < spans.len() {
        let (start, end) = spans[at];
        let length = ((end - start) as usize).min(capacity - count);
        let mut done = 0;
        loop {
            parents[count + done..][..BURST].fill(at as u32);
            let burst: [u32; BURST] = std::array::from_fn(|it| start + (done + it) as u32);
            rows[count + done..][..BURST].copy_from_slice(&burst);
            done += BURST;
            if done >= length {
                break;
            }
        }
        count += length;
        if length < (end - start) as usize {
            spans[at].0 += length as u32;
            break;
        }
        at += 1;
    }
    (selection.count, *next) = (count, at);
}
