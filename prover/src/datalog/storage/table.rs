//! A complete relation, with the indexes that have been asked of it.

use std::sync::{Arc, Mutex, OnceLock};

use whycert_certs::datalog::{Facts, Filter, Kind, RangeTrees, UNDEFINED, Value};

use super::{RowList, Sorted};
use crate::datalog::parallel::lock;

type TreeKey = (Vec<u32>, usize, Filter);

/// The facts of a relation that are true or undefined.
pub struct Table {
    pub rows: Arc<Sorted>,
    /// The earliest and the latest wave of any row.
    pub least_wave: u32,
    pub last_wave: u32,
    /// The true facts, if some are undefined.
    pub certain: Option<Arc<Table>>,
    /// Unless all truths are `TRUE`: every fact above `FALSE`, with its truth as a last column.
    graded: Option<RowList>,
    /// Sorted copies of these columns.
    copies: Mutex<Vec<(Vec<u32>, Arc<Sorted>)>>,
    /// For a layout, the length of its key and a filter.
    trees: Mutex<Vec<(TreeKey, Arc<RangeTrees>)>>,
    /// By column, once they are asked for.
    kinds: OnceLock<Vec<Option<Kind>>>,
}

impl Table {
    /// A table of true facts, which must be sorted.
    pub fn new(list: RowList) -> Table {
        Table {
            least_wave: list.waves.iter().copied().min().unwrap_or(0),
            last_wave: list.waves.iter().copied().fold(0, u32::max),
            rows: Arc::new(Sorted::new(list)),
            certain: None,
            graded: None,
            copies: Mutex::default(),
            trees: Mutex::default(),
            kinds: OnceLock::new(),
        }
    }

    /// A table of sorted facts that each have their truth as a last column.
    pub fn graded(graded: RowList) -> Table {
        let arity = graded.arity - 1;
        let at_least = |least: i32| {
            let mut list = RowList::new(arity);
            let rows = graded.iter().filter(|(row, _)| row[arity].0.cast_signed() >= least);
            rows.for_each(|(row, wave)| list.push(row[..arity].iter().copied(), wave));
            Table::new(list)
        };
        let (possible, certain) = (at_least(UNDEFINED), at_least(UNDEFINED + 1));
        let certain = (certain.count() < possible.count()).then(|| Arc::new(certain));
        Table { certain, graded: Some(graded), ..possible }
    }

    pub fn count(&self) -> usize {
        self.rows.list.count()
    }

    /// The kind of all the values in a column, if they have one.
    pub fn kind(&self, column: usize, kind_of: impl Fn(Value) -> Kind) -> Option<Kind> {
        let rows = self.rows.list.slice();
        let of = |column: usize| Kind::common(rows.rows().map(|row| kind_of(row[column])));
        self.kinds.get_or_init(|| (0..rows.arity).map(of).collect())[column]
    }

    /// The table of the true facts.
    pub fn certain(self: Arc<Self>) -> Arc<Table> {
        self.certain.clone().unwrap_or(self)
    }

    /// The order of the columns in the index on the ascending `key`.
    pub fn layout(arity: usize, key: &[u32]) -> Vec<u32> {
        let rest = (0..arity as u32).filter(|column| key.binary_search(column).is_err());
        key.iter().copied().chain(rest).collect()
    }

    /// Whether the rows themselves are the index on the ascending `key`.
    pub fn is_prefix(key: &[u32]) -> bool {
        key.last().is_none_or(|&last| last as usize + 1 == key.len())
    }

    /// Whether [`Table::index`] would cost nothing.
    pub fn has_index(&self, key: &[u32]) -> bool {
        Table::is_prefix(key) || self.existing(&Table::layout(self.rows.list.arity, key)).is_some()
    }

    /// The rows with their columns in the [`Table::layout`] for `key`.
    pub fn index(&self, key: &[u32]) -> Arc<Sorted> {
        self.arranged(&Table::layout(self.rows.list.arity, key))
    }

    /// As [`Table::keys`], but with no copy where the rows themselves serve.
    pub fn arranged(&self, columns: &[u32]) -> Arc<Sorted> {
        let is_same = columns.iter().copied().eq(0..self.rows.list.arity as u32);
        if is_same { self.rows.clone() } else { self.keys(columns) }
    }

    /// The trees that all plans with this look-up share.
    pub fn trees(&self, key: TreeKey) -> Arc<RangeTrees> {
        let mut all = lock(&self.trees);
        let place = all.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            all.push((key, Arc::default()));
            all.len() - 1
        });
        all[place].1.clone()
    }

    /// The values that rows have in these columns, each with the least wave of those rows.
    pub fn keys(&self, columns: &[u32]) -> Arc<Sorted> {
        self.existing(columns).unwrap_or_else(|| {
            let mut list = self.rows.list.select(columns);
            list.sort();
            list.shrink();
            let copy = Arc::new(Sorted::new(list));
            lock(&self.copies).push((columns.to_vec(), copy.clone()));
            copy
        })
    }

    fn existing(&self, columns: &[u32]) -> Option<Arc<Sorted>> {
        lock(&self.copies).iter().find(|(it, _)| it == columns).map(|(_, copy)| copy.clone())
    }

    /// The numbers of the rows that have the pattern's values.
    pub fn matching(&self, pattern: &[Option<Value>]) -> impl Iterator<Item = u32> {
        let key: Vec<u32> = (0..).zip(pattern).filter_map(|(at, it)| it.map(|_| at)).collect();
        let index = self.index(&key);
        let mut row: Vec<Value> = pattern.iter().flatten().copied().collect();
        let (start, end) = index.span(&row);
        let layout = (!Table::is_prefix(&key)).then(|| Table::layout(pattern.len(), &key));
        row.resize(pattern.len(), Value(0));
        (start..end).filter_map(move |at| {
            let Some(layout) = &layout else { return Some(at) };
            for (&column, &value) in layout.iter().zip(index.list.row(at as usize)) {
                row[column as usize] = value;
            }
            self.rows.find(&row)
        })
    }

    /// A table whose rows each have their wave as a further, last column.
    pub fn dated(&self) -> Table {
        let mut list = RowList::new(self.rows.list.arity + 1);
        for (row, wave) in self.rows.list.iter() {
            list.push(row.iter().copied().chain([Value(wave)]), wave);
        }
        Table::new(list)
    }

    /// The values in every row that [`Table::into_facts`] lists.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let rows = self.graded.as_ref().unwrap_or(&self.rows.list).slice().rows();
        rows.flat_map(|row| &row[..self.rows.list.arity]).copied()
    }

    /// The same facts with every value replaced.
    pub fn renamed(mut self, rename: impl Fn(Value) -> Value) -> Table {
        let (arity, graded) = (self.rows.list.arity, self.graded.take());
        let rebuild = if graded.is_some() { Table::graded } else { Table::new };
        let mut list = graded.unwrap_or_else(|| Arc::unwrap_or_clone(self.rows).list);
        for row in list.cells.chunks_exact_mut(list.arity.max(1)) {
            row[..arity].iter_mut().for_each(|value| *value = rename(*value));
        }
        list.sort();
        rebuild(list)
    }

    /// The relation as a model lists it.
    pub fn into_facts(self, stratum: u32) -> Facts {
        let arity = self.rows.list.arity;
        let (list, truths) = match self.graded {
            None => (Arc::unwrap_or_clone(self.rows).list, Vec::new()),
            Some(graded) => (
                graded.select(&Table::layout(arity, &[])),
                graded.iter().map(|(row, _)| row[arity].0.cast_signed()).collect(),
            ),
        };
        let (rows, waves) = list.into_rows();
        Facts { stratum, rows, waves, truths }
    }
}
