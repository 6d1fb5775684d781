//! Sorted rows, and the ways to look them up.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;
use whycert_certs::Lists;
use whycert_certs::datalog::{Kind, Rows, Value};

use super::constants::Constants;
use super::ranks::Ranks;
use crate::failure::{Cause, Result, require, require_ascending};
use crate::work::Work;

/// So few rows are searched one by one. It is lower in the test against the plain check, whose
/// tables are tiny.
const FEW: usize = if cfg!(test) { 1 } else { 6 };

pub(super) fn check_rows(rows: &Rows, arity: usize, constants: &Constants) -> Result<()> {
    require(rows.cells.len() == rows.count as usize * arity, Cause::WrongLength)?;
    // With no early exit, this is vectorised.
    require(
        rows.cells.iter().fold(true, |all, &value| all & constants.has(value)),
        Cause::NoSuchItem,
    )?;
    // Arrays compare far faster than slices.
    match arity {
        1 => require_ascending(&rows.cells),
        2 => require_ascending(rows.cells.as_chunks::<2>().0),
        3 => require_ascending(rows.cells.as_chunks::<3>().0),
        _ => require_ascending((0..rows.count).map(|row| rows.row(row, arity))),
    }
}

/// Rows that have passed [`check_rows`].
pub(super) struct Table<'a> {
    cells: &'a [Value],
    count: u32,
    arity: usize,
    root: Branch,
    indexes: Mutex<HashMap<Vec<usize>, Arc<Index>>>,
    /// By column, once they are asked for.
    kinds: OnceLock<Vec<Option<Kind>>>,
}

/// The rows that agree before some column are adjacent, so the table is a tree. Its nodes are made
/// when they are first visited.
type Branch = OnceLock<Box<Node>>;

/// The values that such rows have in the column.
struct Node {
    ranks: Ranks,
    /// By rank: the first row with that value, and a place in `branches` if there are many. A last
    /// entry has the end. There are none in the last column, where each value is one row.
    children: Box<[(u32, u32)]>,
    branches: Box<[Branch]>,
}

impl Node {
    /// The rows of this node's subtree that have the value.
    #[inline(always)]
    fn child<'t>(
        &'t self,
        Subtree { start, branch, .. }: Subtree<'t>,
        value: Value,
    ) -> Subtree<'t> {
        match self.ranks.of(value).map(|rank| (rank, self.children.get(rank as usize..))) {
            Some((_, Some(&[(start, place), (end, _), ..]))) => {
                Subtree { start, end, branch: self.branches.get(place as usize).unwrap_or(branch) }
            }
            Some((rank, _)) => Subtree { start: start + rank, end: start + rank + 1, branch },
            None => Subtree { start: 0, end: 0, branch },
        }
    }
}

/// The rows that have some values in their first columns.
#[derive(Clone, Copy)]
pub(super) struct Subtree<'a> {
    start: u32,
    end: u32,
    /// Their node. If they are few, it is some other, and is not used.
    branch: &'a Branch,
}

impl Subtree<'_> {
    #[inline(always)]
    pub fn rows(&self) -> Range<u32> {
        self.start..self.end
    }
}

/// Row positions by a hash of some columns, once they are first asked for.
pub(super) struct Index {
    columns: Vec<usize>,
    buckets: OnceLock<Lists<u32>>,
}

impl<'a> Table<'a> {
    pub fn new(rows: &'a Rows, arity: usize) -> Table<'a> {
        let (root, indexes, kinds) = Default::default();
        Table { cells: &rows.cells, count: rows.count, arity, root, indexes, kinds }
    }

    pub fn len(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn row(&self, position: u32) -> &'a [Value] {
        &self.cells[position as usize * self.arity..][..self.arity]
    }

    #[inline]
    pub fn cell(&self, position: u32, column: usize) -> Value {
        self.cells[position as usize * self.arity + column]
    }

    /// The kind of all the values in a column, if they have one.
    pub fn kind(&self, column: usize, constants: &Constants) -> Option<Kind> {
        let of =
            |column| Kind::common((0..self.count).map(|it| constants.kind(self.cell(it, column))));
        self.kinds.get_or_init(|| (0..self.arity).map(of).collect())[column]
    }

    pub fn whole(&self) -> Subtree<'_> {
        Subtree { start: 0, end: self.count, branch: &self.root }
    }

    /// The position of the row with these values.
    #[inline(always)]
    pub fn find(&self, row: impl Iterator<Item = Value>) -> Option<u32> {
        self.rows_with(row).next()
    }

    /// The rows that start with these values.
    #[inline(always)]
    pub fn rows_with(&self, values: impl Iterator<Item = Value>) -> Range<u32> {
        let mut tree = self.whole();
        for (column, value) in values.enumerate() {
            tree = self.narrow(tree, column, value);
        }
        tree.rows()
    }

    /// Narrows each subtree by its value. Neighbours often ask the same.
    pub fn narrow_each(&self, trees: &mut [Subtree<'_>], column: usize, values: &[Value]) {
        let Some(mut answer) = trees.first().copied() else { return };
        let mut asked = None;
        for (tree, &value) in trees.iter_mut().zip(values) {
            if asked.replace((tree.rows(), value)) != Some((tree.rows(), value)) {
                answer = self.narrow(*tree, column, value);
            }
            *tree = answer;
        }
    }

    /// Of some rows that agree before a column, those that have this value there.
    #[inline(always)]
    fn narrow<'t>(&self, mut tree: Subtree<'t>, column: usize, value: Value) -> Subtree<'t> {
        if let Some(node) = self.node_of(tree, column) {
            return node.child(tree, value);
        }
        for cell in self.column(tree.rows(), column) {
            tree.start += u32::from(cell < value);
            tree.end -= u32::from(cell > value);
        }
        tree
    }

    /// If the subtree has many rows and one column left: the ranks of its values.
    #[inline(always)]
    pub fn leaf<'t>(&self, tree: Subtree<'t>) -> Option<&'t Ranks> {
        Some(&self.node_of(tree, self.arity.checked_sub(1)?)?.ranks)
    }

    /// The value of each of these rows in a column.
    #[inline(always)]
    pub fn column(&self, rows: Range<u32>, column: usize) -> impl Iterator<Item = Value> {
        let (cells, arity) = (self.cells, self.arity);
        rows.map(move |row| cells[row as usize * arity + column])
    }

    #[inline(always)]
    fn node_of<'t>(&self, tree: Subtree<'t>, column: usize) -> Option<&'t Node> {
        (tree.rows().len() > FEW)
            .then(|| &**tree.branch.get_or_init(|| self.node(tree.rows(), column)))
    }

    fn node(&self, rows: Range<u32>, column: usize) -> Box<Node> {
        let values = rows.clone().map(|row| self.cell(row, column));
        if column + 1 == self.arity {
            let (children, branches) = Default::default();
            return Box::new(Node { ranks: Ranks::new(values), children, branches });
        }
        let (mut distinct, mut starts) = (Vec::new(), Vec::new());
        for (row, value) in rows.clone().zip(values) {
            if distinct.last() != Some(&value) {
                distinct.push(value);
                starts.push(row);
            }
        }
        starts.extend([rows.end; 2]);
        let mut count = 0;
        let child = |ends: &[u32]| {
            let place = count;
            count += u32::from((ends[0]..ends[1]).len() > FEW);
            (ends[0], place)
        };
        let children = starts.windows(2).map(child).collect();
        let branches = (0..count).map(|_| Branch::new()).collect();
        Box::new(Node { ranks: Ranks::new(distinct.into_iter()), children, branches })
    }

    pub fn index(&self, columns: Vec<usize>, work: &Work) -> Result<Arc<Index>> {
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        if !indexes.contains_key(&columns) {
            work.keep(self.len() as usize / 4)?;
            work.spend(self.len() as usize * columns.len())?;
        }
        let entry = indexes.entry(columns.clone());
        Ok(entry.or_insert(Arc::new(Index { columns, buckets: OnceLock::new() })).clone())
    }

    /// A stretch of the list of one of this table's indexes. It has the positions of all the rows with
    /// this key in the index's columns, and of some others.
    #[inline]
    pub fn candidates<'i>(
        &self,
        index: &'i Index,
        key: impl Iterator<Item = Value>,
    ) -> (Range<usize>, &'i [u32]) {
        let buckets = index.buckets.get_or_init(|| {
            let key = |position| index.columns.iter().map(move |&it| self.cell(position, it));
            let buckets: Vec<u32> = (0..self.len()).map(|it| self.bucket(key(it))).collect();
            Lists::grouped(buckets.iter().copied().zip(0..))
        });
        (buckets.span(self.bucket(key)), buckets.items())
    }

    #[inline]
    fn bucket(&self, key: impl Iterator<Item = Value>) -> u32 {
        let mix = |hash: u64, value: Value| {
            (hash.rotate_left(32) ^ u64::from(value.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (((key.fold(0, mix) >> 32) * u64::from(self.count)) >> 32) as u32
    }
}
