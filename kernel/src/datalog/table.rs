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
    require(rows.cells.iter().all(|&value| constants.has(value)), Cause::NoSuchItem)?;
    require_ascending((0..rows.count).map(|row| rows.row(row, arity)))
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

/// The rows that have some values in the columns before this one.
#[derive(Clone)]
pub(super) struct Subtree<'a> {
    pub rows: Range<u32>,
    column: usize,
    /// Their node. If they are few, it is some other, and is not used.
    branch: &'a Branch,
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
        Subtree { rows: 0..self.count, column: 0, branch: &self.root }
    }

    /// The position of the row with these values.
    #[inline(always)]
    pub fn find(&self, row: impl Iterator<Item = Value>) -> Option<u32> {
        self.narrow(self.whole(), row).rows.next()
    }

    /// The rows of one of this table's subtrees that go on with these values.
    #[inline(always)]
    pub fn narrow<'t>(
        &self,
        mut tree: Subtree<'t>,
        values: impl Iterator<Item = Value>,
    ) -> Subtree<'t> {
        for value in values {
            let Subtree { mut rows, column, branch } = tree;
            let (rows, branch) = if rows.len() <= FEW {
                let is_it = |&row: &u32| self.cell(row, column) == value;
                let start = rows.find(is_it).unwrap_or(rows.end);
                (start..rows.find(|row| !is_it(row)).unwrap_or(rows.end), branch)
            } else {
                let node = branch.get_or_init(|| self.node(rows.clone(), column));
                match node.ranks.of(value).map(|rank| (rank, node.children.get(rank as usize..))) {
                    Some((_, Some(&[(start, place), (end, _), ..]))) => {
                        (start..end, node.branches.get(place as usize).unwrap_or(branch))
                    }
                    Some((rank, _)) => (rows.start + rank..rows.start + rank + 1, branch),
                    None => (0..0, branch),
                }
            };
            tree = Subtree { rows, column: column + 1, branch };
        }
        tree
    }

    /// If the subtree has many rows and one column left: its first row, and the ranks of its values.
    #[inline(always)]
    pub fn leaf<'t>(&self, tree: &Subtree<'t>) -> Option<(u32, &'t Ranks)> {
        let Subtree { ref rows, column, branch } = *tree;
        (rows.len() > FEW && column + 1 == self.arity)
            .then(|| (rows.start, &branch.get_or_init(|| self.node(rows.clone(), column)).ranks))
    }

    /// The value of each of these rows in a column.
    #[inline(always)]
    pub fn column(&self, rows: Range<u32>, column: usize) -> impl Iterator<Item = Value> {
        let (cells, arity) = (self.cells, self.arity);
        rows.map(move |row| cells[row as usize * arity + column])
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
