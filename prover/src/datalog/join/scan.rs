//! Goes through the long spans of a batch one solution at a time, by the look-up's shortcuts.

use std::ops::Range;
use std::sync::Arc;

use whycert_certs::datalog::{Constant, Cursor, MANY_CANDIDATES, RangeTree, Source, Value};

use super::Scope;
use super::batch::{Batch, Selection};
use super::lookup::{Access, Lookup, RowWaves};
use super::shortcuts::{Ranges, Trees};
use crate::datalog::storage::{Span, View, fingerprint};

/// A rival is used if it has fewer rows by this factor.
const FEWER: u32 = 4;
/// The search for a witness first passes on so many rows, and then four times as many each time.
const FIRST_RATION: usize = 8;

/// A look-up at work on a batch.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub scope: Scope<'a>,
    pub lookup: &'a Lookup,
    pub batch: &'a Batch,
    /// The call's limit on waves.
    pub before: u32,
}

#[derive(Default)]
pub(super) struct Scans {
    /// Solutions with their spans, last first.
    waiting: Vec<(usize, Span)>,
    current: Option<Scan>,
    /// The current scan's next rows, last first.
    stretches: Vec<Range<u32>>,
    /// The values of a rival's key, or of the filter's inputs.
    values: Vec<Value>,
    /// In a growing relation, the trees that the current scan has yet to finish, last first.
    blocks: Vec<Arc<RangeTree>>,
}

struct Scan {
    solution: usize,
    span: Span,
    /// Its place in the span's tree, if it uses that.
    cursor: Option<Cursor>,
    /// Rows of this wave or a later one are of no use.
    before: Option<u32>,
    ration: usize,
}

/// Some rows of a look-up. Those of a growing relation have no waves.
struct Cells<'a> {
    cells: &'a [Value],
    arity: usize,
    waves: &'a [u32],
    scope: Scope<'a>,
}

impl Source for Cells<'_> {
    fn cell(&self, row: u32, column: usize) -> Value {
        self.cells[row as usize * self.arity + column]
    }

    fn wave(&self, row: u32) -> u32 {
        self.waves.get(row as usize).copied().unwrap_or(0)
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.scope.store.constants.get(value)
    }

    fn chosen(&self, arguments: &[Value]) -> Option<Value> {
        self.scope.store.ordinal(arguments)
    }
}

impl<'a> Site<'a> {
    /// The rows from the `first` on.
    fn cells(self, first: u32) -> Cells<'a> {
        let ((cells, waves), arity) = (self.lookup.source(self.scope), self.lookup.arity);
        Cells { cells: &cells[first as usize * arity..], arity, waves, scope: self.scope }
    }

    /// The tree over a span of a complete relation.
    fn tree(self, ranges: &'a Ranges, (start, end): Span) -> Option<&'a RangeTree> {
        let (Access::Sorted(sorted), Trees::Complete(trees)) = (&self.lookup.access, &ranges.trees)
        else {
            return None;
        };
        let build =
            || RangeTree::new((start..end).collect(), &ranges.filter, &self.cells(0)).into();
        Some(trees.place(start, sorted.all().1, MANY_CANDIDATES).get_or_init(build))
    }

    /// What tells one solution's span of a growing relation from the others.
    fn name_of_span(self, solution: usize) -> (u64, u32) {
        let values = self.lookup.key.iter().map(|&it| self.batch.value(it, solution)).enumerate();
        let print = values.fold(0, |print, (taken, value)| fingerprint(print, taken, value));
        match self.lookup.access {
            Access::Log(slot, View::New) | Access::Hashed(slot, View::New, _) => {
                (print, self.scope.growing[slot].stamp())
            }
            _ => (print, 0),
        }
    }
}

impl Scans {
    pub fn is_done(&self) -> bool {
        self.current.is_none() && self.waiting.is_empty()
    }

    pub fn clear(&mut self) {
        self.current = None;
        self.waiting.clear();
    }

    /// Takes over the long spans, and leaves them empty.
    pub fn set_aside(&mut self, lookup: &Lookup, spans: &mut [Span]) {
        if lookup.shortcuts.is_empty() {
            return;
        }
        for (solution, span) in spans.iter_mut().enumerate().rev() {
            if (span.1 - span.0) as usize >= MANY_CANDIDATES {
                self.waiting.push((solution, std::mem::take(span)));
            }
        }
    }

    /// Selects further rows. Where a witness is sought, they are all of one solution. The fold of an
    /// aggregate's rows may go to `total` in their place.
    pub fn walk(&mut self, site: Site, selection: &mut Selection, total: &mut Option<i128>) {
        let Site { scope, lookup, batch, before } = site;
        let (source, seeks_witness) = (lookup.source(scope), lookup.shortcuts.witness.is_some());
        while !selection.is_full() {
            let Some(mut scan) = self.current.take().or_else(|| self.open(site, total)) else {
                return;
            };
            let most = if seeks_witness { scan.ration } else { usize::MAX };
            let mut is_spent = false;
            while !is_spent && selection.count < most && !selection.is_full() {
                let Some(stretch) = self.stretches.last_mut() else {
                    is_spent = !self.search(site, &mut scan, selection);
                    continue;
                };
                let room = most.min(selection.capacity) - selection.count;
                for row in stretch.by_ref().take(room) {
                    if lookup.fits(source, row, (batch, scan.solution), before) {
                        selection.push(scan.solution, row);
                    } else {
                        selection.skipped += 1;
                    }
                }
                self.stretches.pop_if(|it| it.start == it.end);
            }
            scan.ration = scan.ration.saturating_mul(4);
            self.current = (!is_spent).then_some(scan);
            if seeks_witness && selection.count > 0 {
                return;
            }
        }
    }

    fn open(&mut self, site: Site, total: &mut Option<i128>) -> Option<Scan> {
        let (solution, span) = self.waiting.pop()?;
        let before = (site.lookup.waves == RowWaves::Limit).then_some(site.before);
        let mut scan = Scan { solution, span, cursor: None, before, ration: FIRST_RATION };
        self.stretches.clear();
        if self.follow_rival(site, &scan) {
            return Some(scan);
        }
        let Some(ranges @ Ranges { filter, inputs, trees }) = &site.lookup.shortcuts.ranges else {
            self.stretches.push(span.0..span.1);
            return Some(scan);
        };
        self.values.clear();
        self.values.extend(inputs.iter().map(|&it| site.batch.value(it, solution)));
        self.blocks.clear();
        if let Trees::Growing(forest) = trees {
            let build = |rows| RangeTree::new(rows, filter, &site.cells(span.0));
            let covered =
                forest.cover(site.name_of_span(solution), span.1 - span.0, build, &mut self.blocks);
            self.stretches.push(span.0 + covered..span.1);
        }
        let context = (&self.values[..], &site.cells(0));
        match site
            .tree(ranges, span)
            .and_then(|it| it.fold(&mut { Cursor::START }, filter, context))
        {
            Some(exact) => *total = exact,
            None => scan.cursor = Some(Cursor::START),
        }
        Some(scan)
    }

    /// Finds the rows through the smallest rival, if it is far smaller than the span.
    fn follow_rival(&mut self, site: Site, &Scan { solution, span, .. }: &Scan) -> bool {
        let (lookup, values) = (site.lookup, &mut self.values);
        let spans = lookup.shortcuts.rivals.iter().map(|rival| {
            values.clear();
            values.extend(rival.key.iter().map(|&it| site.batch.value(it, solution)));
            (rival.index(), rival.index().span(values))
        });
        let size = |(start, end): Span| end - start;
        let smallest =
            spans.min_by_key(|it| size(it.1)).filter(|it| size(it.1) < size(span) / FEWER);
        let (Some((rival, (start, end))), Access::Sorted(own)) = (smallest, &lookup.access) else {
            return false;
        };
        for row in (start..end).rev() {
            let (shared, mut rows) =
                (&rival.list.row(row as usize)[rival.list.arity - 1..], [span]);
            own.narrow(lookup.key.len(), shared, &mut rows);
            self.stretches.push(rows[0].0..rows[0].1);
        }
        true
    }

    /// Fetches the next rows from the scan's tree. Returns whether there are any.
    fn search(&mut self, site: Site, scan: &mut Scan, selection: &mut Selection) -> bool {
        let (Some(cursor), Some(ranges)) = (&mut scan.cursor, &site.lookup.shortcuts.ranges) else {
            return false;
        };
        let block = self.blocks.last().map(|it| (&**it, scan.span.0));
        let Some((tree, first)) = block.or_else(|| Some((site.tree(ranges, scan.span)?, 0))) else {
            return false;
        };
        let context = (&self.values[..], &site.cells(first));
        let rows = tree.next(cursor, &ranges.filter, context, (scan.before, true));
        selection.skipped += std::mem::take(&mut cursor.work);
        self.stretches
            .extend(rows.into_iter().flatten().rev().map(|row| first + row..first + row + 1));
        if rows.is_some() {
            return true;
        }
        *cursor = Cursor::START;
        self.blocks.pop().is_some()
    }

    /// Notes that the rows just passed on have led to solutions, with these `waves`. Returns the
    /// literals that may now go unevaluated for some rows.
    pub fn note_witness<'a>(
        &mut self,
        lookup: &'a Lookup,
        batch: &Batch,
        waves: Option<&[Value]>,
    ) -> &'a [u32] {
        let (Some(scan), Some(witness)) = (&mut self.current, &lookup.shortcuts.witness) else {
            return &[];
        };
        let found = waves.and_then(|it| it.iter().min()).map_or(0, |it| it.0);
        let own = witness.waves_before.map_or(0, |column| batch.column(column)[scan.solution].0);
        if found <= own.max(witness.least_wave) {
            self.current = None;
        } else if matches!(lookup.waves, RowWaves::Merge(_)) {
            scan.before = Some(scan.before.map_or(found, |it| it.min(found)));
        }
        &witness.partial
    }
}
