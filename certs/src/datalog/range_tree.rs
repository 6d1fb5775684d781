//! A tree over the candidates of a look-up, with the interval of each column at each node, so that
//! a [`Filter`] can pass over whole subtrees.

use std::ops::Range;
use std::sync::OnceLock;

use super::filter::{Expression, Filter, MOST, Window};
use super::intervals::{Interval, LONGEST, Source};
use super::{Constant, Fold, Value};

/// A look-up with fewer candidates than this just tries them all.
pub const MANY_CANDIDATES: usize = 64;
/// The most rows of a leaf.
const LEAF: usize = 8;

/// Node 1 is the root, and the children of node `n` are `2n` and `2n + 1`.
pub struct RangeTree {
    /// Leaf after leaf.
    rows: Vec<u32>,
    /// A power of two. The last ones may be empty.
    leaves: usize,
    /// By node, and then by column of the filter.
    intervals: Vec<Interval>,
    /// By node: the least wave, and the sum of the filter's value if it is a summed column.
    waves: Vec<u32>,
    sums: Vec<i128>,
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The next node, or 0 at the end.
    node: usize,
    /// How many nodes and rows have been judged. Callers may reset it.
    pub work: usize,
}

impl Cursor {
    /// That of a new search.
    pub const START: Cursor = Cursor { node: 1, work: 0 };

    /// Goes on to what follows the node's subtree.
    #[inline]
    fn pass(&mut self) {
        self.node >>= self.node.trailing_ones();
        self.node += usize::from(self.node > 0);
    }
}

impl RangeTree {
    /// A tree for one filter. Any order of the rows would give the same answers.
    pub fn new(mut rows: Vec<u32>, filter: &Filter, source: &impl Source) -> RangeTree {
        let mut values = [Interval::Unknown; MOST];
        rows.retain(|&row| !filter.rules_out(row, source, &mut values));
        let (leaves, width) = (rows.len().div_ceil(LEAF).next_power_of_two(), filter.columns.len());
        arrange(&mut rows, leaves * LEAF, filter, source);
        let mut intervals = vec![Interval::Unknown; 2 * leaves * width];
        let (mut waves, mut sums) = (vec![0; 2 * leaves], Vec::new());
        let of = |row, place| filter.cell(row, place, source);
        for (node, rows) in (leaves..).zip(rows.chunks(LEAF)) {
            waves[node] = rows.iter().map(|&row| source.wave(row)).fold(u32::MAX, u32::min);
            for place in 0..width {
                let all = rows.iter().map(|&row| of(row, place)).reduce(|a, b| a.union(b, source));
                intervals[node * width + place] = all.unwrap_or(Interval::Unknown);
            }
            if let Some((Fold::Sum, Expression::Column(place))) = filter.fold {
                sums.resize(2 * leaves, 0);
                // A sum is used only where the interval shows that all its values are integers.
                let integer = |it| if let Interval::Integers(it, _) = it { it } else { 0 };
                sums[node] = rows.iter().map(|&row| i128::from(integer(of(row, place)))).sum();
            }
        }
        let mut tree = RangeTree { rows, leaves, intervals, waves, sums };
        (1..leaves).rev().for_each(|node| tree.join_children(node, width, source));
        tree
    }

    fn join_children(&mut self, node: usize, width: usize, source: &impl Source) {
        let left = 2 * node;
        let right = left + usize::from(!self.rows_of(left + 1).is_empty());
        self.waves[node] = self.waves[left].min(self.waves[right]);
        for place in 0..width {
            let [left, right] = [left, right].map(|it| self.intervals[it * width + place]);
            self.intervals[node * width + place] = left.union(right, source);
        }
        if !self.sums.is_empty() {
            self.sums[node] = self.sums[left] + self.sums[left + 1];
        }
    }

    #[inline]
    fn rows_of(&self, node: usize) -> &[u32] {
        let size = (self.leaves * LEAF) >> node.ilog2();
        let rest = self.rows.get((node - (1 << node.ilog2())) * size..).unwrap_or_default();
        &rest[..size.min(rest.len())]
    }

    /// Passes the nodes that lie outside the window, and enters those that lie across one of its ends.
    /// That is far quicker than to judge them. Returns whether a node is left.
    #[inline]
    fn seek(&self, cursor: &mut Cursor, window: Option<Window>, width: usize) -> bool {
        let Some(Window { place, low, high }) = window else { return cursor.node > 0 };
        while cursor.node > 0
            && let Interval::Integers(a, b) = self.intervals[cursor.node * width + place]
        {
            cursor.work += 1;
            if b < low || a > high {
                cursor.pass();
            } else if cursor.node < self.leaves && (a < low || b > high) {
                let left = self.intervals[2 * cursor.node * width + place];
                let is_below = matches!(left, Interval::Integers(_, it) if it < low);
                cursor.node = 2 * cursor.node + usize::from(is_below);
            } else {
                break;
            }
        }
        cursor.node > 0
    }

    /// The next few rows. A search leaves a row out only if it fails the filter with these values
    /// for its inputs, or if its wave is not `before` this one. If `any` will do, a row that passes
    /// may also be left out for a better one: an earlier witness, or a more extreme value of the fold.
    pub fn next(
        &self,
        cursor: &mut Cursor,
        filter: &Filter,
        context: (&[Value], &impl Source),
        (before, any): (Option<u32>, bool),
    ) -> Option<&[u32]> {
        let (mut values, window) = ([Interval::Unknown; MOST], filter.window(context));
        while self.seek(cursor, window, filter.columns.len()) {
            let (node, rows) = (cursor.node, self.rows_of(cursor.node));
            let column = |place| self.intervals[node * filter.columns.len() + place];
            let is_open = !rows.is_empty() && before.is_none_or(|before| self.waves[node] < before);
            let truth =
                if is_open { filter.judge(column, context, &mut values) } else { Some(false) };
            cursor.work += 1;
            if let Some(leaf) =
                (any && truth == Some(true)).then(|| self.best_leaf(node, filter)).flatten()
            {
                cursor.pass();
                return Some(self.rows_of(leaf));
            } else if truth != Some(false) && node < self.leaves {
                cursor.node *= 2;
                continue;
            }
            cursor.pass();
            if truth != Some(false) {
                return Some(trim(rows, window, filter, context.1));
            }
        }
        None
    }

    /// Of a subtree whose rows all pass, a leaf that makes the others needless: it has the earliest
    /// witness, or the least or greatest float.
    fn best_leaf(&self, mut node: usize, filter: &Filter) -> Option<usize> {
        let best = |node: usize| match filter.fold {
            _ if filter.finds_witness => Some(f64::from(self.waves[node])),
            Some((fold @ (Fold::Min | Fold::Max), Expression::Column(place))) => {
                let Interval::Floats(low, high, _) =
                    self.intervals[node * filter.columns.len() + place]
                else {
                    return None;
                };
                // An interval does not tell the two zeros apart.
                Some(if fold == Fold::Min { low } else { high }).filter(|&it| it != 0.0)
            }
            _ => None,
        };
        let wanted = best(node)?;
        while node < self.leaves {
            node = 2 * node + usize::from(best(2 * node) != Some(wanted));
        }
        Some(node)
    }

    /// The exact fold of the filter's aggregate over the rows that pass, which has no value if there
    /// are none. The outer `None` means that the intervals cannot tell.
    pub fn fold(
        &self,
        cursor: &mut Cursor,
        filter: &Filter,
        context @ (inputs, source): (&[Value], &impl Source),
    ) -> Option<Option<i128>> {
        let ((fold, value), mut values) = (filter.fold?, [Interval::Unknown; MOST]);
        let (mut total, window) = (None, filter.window(context));
        // Adds so many rows, with these intervals and perhaps a known sum, if all or none pass.
        let mut add = |column: &dyn Fn(usize) -> Interval, count: usize, sum: Option<&i128>| {
            if count == 0 || !filter.judge(column, context, &mut values)? {
                return Some(());
            }
            let Interval::Integers(low, high) = (match value {
                Expression::Input(place) => Interval::of(inputs[place], source),
                Expression::Column(place) => column(place),
                Expression::Compute(..) => Interval::Unknown,
            }) else {
                return None;
            };
            let (low, high) = (i128::from(low), i128::from(high));
            total = Some(match fold {
                Fold::Min => low.min(total.unwrap_or(low)),
                Fold::Max => high.max(total.unwrap_or(high)),
                _ => total.unwrap_or(0) + sum.copied().unwrap_or(low * count as i128),
            });
            Some(())
        };
        while self.seek(cursor, window, filter.columns.len()) {
            let (node, rows) = (cursor.node, self.rows_of(cursor.node));
            let column = |place| self.intervals[node * filter.columns.len() + place];
            cursor.work += 1;
            if add(&column, rows.len(), self.sums.get(node)).is_none() {
                if node < self.leaves {
                    cursor.node *= 2;
                    continue;
                }
                cursor.work += rows.len();
                for &row in trim(rows, window, filter, source) {
                    add(&|it| filter.cell(row, it, source), 1, None)?;
                }
            }
            cursor.pass();
        }
        Some(total)
    }
}

/// The rows, less those at either end that lie outside the window.
#[inline]
fn trim<'a>(
    rows: &'a [u32],
    window: Option<Window>,
    filter: &Filter,
    source: &impl Source,
) -> &'a [u32] {
    let Some(Window { place, low, high }) = window else { return rows };
    let may_pass = |&row: &u32| match filter.cell(row, place, source) {
        Interval::Integers(it, _) => (low..=high).contains(&it),
        _ => true,
    };
    let rows = &rows[rows.iter().position(may_pass).unwrap_or(rows.len())..];
    &rows[..rows.iter().rposition(may_pass).map_or(0, |last| last + 1)]
}

/// Orders the rows of a subtree with so much `room`: by wave, by one column, or as a k-d tree.
fn arrange(rows: &mut [u32], room: usize, filter: &Filter, source: &impl Source) {
    let axes = &filter.axes;
    let Some(&axis) = axes.get(room.ilog2() as usize % axes.len().max(1)) else {
        return rows.sort_by_key(|&row| source.wave(row));
    };
    // The kind first, and then the place within it.
    let key = |&row: &u32| match filter.cell(row, axis, source) {
        Interval::Integers(number, _) => (0, number, &[][..]),
        // The bits of a float grow with its size.
        Interval::Floats(it, ..) => {
            (1, it.abs().to_bits().cast_signed() * it.signum() as i64, &[][..])
        }
        Interval::Hashes(hash, _) => (2, hash.into(), &[][..]),
        Interval::Others(value, _) => match source.constant(value) {
            Some(Constant::String(text) | Constant::Name(text)) => {
                (3, 0, &text.as_bytes()[..text.len().min(LONGEST)])
            }
            _ => (4, 0, &[][..]),
        },
        other => (5, i64::from(other == Interval::Empty), &[][..]),
    };
    if axes.len() == 1 {
        rows.sort_by_cached_key(key);
    } else if rows.len() > LEAF {
        if rows.len() > room / 2 {
            rows.select_nth_unstable_by_key(room / 2, key);
        }
        rows.chunks_mut(room / 2).for_each(|half| arrange(half, room / 2, filter, source));
    }
}

/// The trees of one filter over one list of rows, in which the candidates of two look-ups are the
/// same stretch or do not overlap.
#[derive(Default)]
pub struct RangeTrees(OnceLock<Box<[OnceLock<Box<RangeTree>>]>>);

impl RangeTrees {
    /// How many entries of some 50 bytes the tree of this stretch, and its place, would yet take.
    pub fn cost(&self, stretch: &Range<u32>, length: u32, many: usize, filter: &Filter) -> usize {
        let tree = stretch.len() / 4 * (filter.columns.len() + filter.row_cost());
        match self.0.get() {
            None => tree + length as usize / many / 3,
            Some(places) => places[stretch.start as usize / many].get().map_or(tree, |_| 0),
        }
    }

    /// The place for the tree of the stretch from `start`, in a list of `length`. Each stretch that
    /// is asked for has at least `many` rows.
    pub fn place(&self, start: u32, length: u32, many: usize) -> &OnceLock<Box<RangeTree>> {
        let places = || (0..length as usize / many).map(|_| OnceLock::new()).collect();
        &self.0.get_or_init(places)[start as usize / many]
    }
}

#[cfg(test)]
mod tests;
