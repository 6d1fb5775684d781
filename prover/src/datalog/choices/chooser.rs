//! Chooses each value of an open function when it is first asked for.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{Choice, Constant, Functor, Purpose, Term, Value};

use super::Guide;
use crate::Error;
use crate::datalog::functions::Outcome;
use crate::datalog::parallel::lock;
use crate::datalog::storage::{RowList, Store, Table};

pub(super) const DROPPED: Value = Value(0);
/// The integer 1.
pub(super) const KEPT: Value = Value(2);

pub(super) type Row = Box<[Value]>;

/// The choices of one evaluation.
pub struct Chooser {
    pub(super) guide: Arc<Guide>,
    /// By choice, while values are being chosen. After that, they are in the store's tables.
    open: Mutex<Vec<Open>>,
    /// By position, the rank of each of the program's constants in [`Guide::order`].
    ranks: Vec<Option<u32>>,
}

/// One function so far.
#[derive(Default)]
pub(super) struct Open {
    pub values: FxHashMap<Row, Value>,
    /// The keys of the rows that are kept, each after its own position; or the numbers that are used.
    pub taken: FxHashSet<Row>,
    /// The same for what another engine's outcome shows. Nothing else may take these.
    pub reserved: FxHashSet<Row>,
    /// The rows that such an outcome keeps.
    pub preferred: FxHashSet<Row>,
    /// No lower number is free.
    pub next: i64,
}

impl Chooser {
    pub fn new(guide: &Arc<Guide>, choices: &[Choice]) -> Chooser {
        let mut ranks = Vec::new();
        let own = guide.order.iter().filter(|&&it| choices.iter().all(|choice| choice.name != it));
        for (rank, position) in (0..).zip(own.filter_map(|it| it.position())) {
            ranks.resize(ranks.len().max(position + 1), None);
            ranks[position] = Some(rank);
        }
        Chooser { guide: guide.clone(), open: Mutex::default(), ranks }
    }

    pub(super) fn with<R>(&self, position: usize, work: impl FnOnce(&mut Open) -> R) -> R {
        work(&mut lock(&self.open)[position])
    }

    /// Starts or ends the choosing.
    pub(super) fn replace(&self, open: Vec<Open>) -> Vec<Open> {
        std::mem::replace(&mut lock(&self.open), open)
    }

    /// The number that Soufflé would give a constant of the program.
    pub(super) fn rank(&self, value: Value) -> Option<u32> {
        *self.ranks.get(value.position()?)?
    }

    pub(super) fn rank_count(&self) -> i64 {
        self.ranks.len() as i64
    }
}

impl Open {
    /// The lowest number that is neither taken nor reserved.
    pub fn draw(&mut self) -> Value {
        loop {
            let number = Value::small(self.next).expect("the budget ends a run before 2^30 facts");
            self.next += 1;
            if !self.reserved.contains(&[number][..]) && self.taken.insert([number].into()) {
                return number;
            }
        }
    }

    /// Takes a number, if it is free and one that `ord` or `autoinc` can give.
    pub fn take(&mut self, number: Value) -> bool {
        number.position().is_none()
            && number.0.cast_signed() >= 0
            && self.taken.insert([number].into())
    }

    /// Keeps the row if its keys are free.
    fn offer(&mut self, row: &[Value], keys: &[Vec<u32>]) -> Value {
        let (own, is_preferred) = (keys_of(row, keys), self.preferred.contains(row));
        let is_held =
            |key| self.taken.contains(key) || !is_preferred && self.reserved.contains(key);
        if own.iter().any(is_held) {
            return DROPPED;
        }
        self.taken.extend(own);
        KEPT
    }

    pub fn into_table(self, arity: usize) -> Table {
        let mut list = RowList::new(arity);
        self.values
            .into_iter()
            .for_each(|(row, value)| list.push(row.into_iter().chain([value]), 0));
        list.sort();
        Table::new(list)
    }
}

pub(super) fn keys_of(row: &[Value], keys: &[Vec<u32>]) -> Vec<Row> {
    let key = |(position, columns): (u32, &Vec<u32>)| {
        [Value(position)].into_iter().chain(columns.iter().map(|&it| row[it as usize])).collect()
    };
    (0..).zip(keys).map(key).collect()
}

impl Store<'_> {
    /// The value of the function that the first argument names, at the others.
    pub(in crate::datalog) fn choose(&self, arguments: &[Value]) -> Result<Outcome, Error> {
        let (name, row) = (arguments[0], &arguments[1..]);
        let (position, choice) = self.choice(name);
        let unchosen = || Outcome::Missing(format!("{} has no value here", self.show(name)).into());
        let mut all = lock(&self.chooser.open);
        let Some(open) = all.get_mut(position) else {
            let (table, mut pattern) =
                (self.table(choice.table), Vec::from_iter(row.iter().copied().map(Some)));
            pattern.push(None);
            let found = table.matching(&pattern).next();
            return Ok(found.map_or_else(unchosen, |it| {
                Outcome::Value(table.rows.list.row(it as usize)[row.len()])
            }));
        };
        if let Some(&value) = open.values.get(row) {
            return Ok(Outcome::Value(value));
        }
        let value = match &choice.purpose {
            Purpose::Domain { keys, .. } => open.offer(row, keys),
            Purpose::Subsumption { .. } | Purpose::Limit { .. } => KEPT,
            Purpose::Ordinal => {
                let rank = self.chooser.rank(row[0]).and_then(|it| Value::small(it.into()));
                rank.filter(|&it| open.take(it)).unwrap_or_else(|| open.draw())
            }
            // Each instance of its rule has its number by now.
            Purpose::Counter => return Ok(unchosen()),
            Purpose::Functor(functor) => match self.call(functor, row)? {
                Outcome::Value(value) => value,
                other => return Ok(other),
            },
        };
        self.meter.add_rows(1, arguments.len())?;
        open.values.insert(row.into(), value);
        Ok(Outcome::Value(value))
    }

    /// As [`Store::choose`], if the function is `ord`. It alone can be asked ahead of a rule's other
    /// conditions: a choice would keep a row that nothing derives, and a functor may rely on them.
    pub(in crate::datalog) fn ordinal(&self, arguments: &[Value]) -> Option<Value> {
        self.is_ordinal(Term::Value(arguments[0])).then_some(())?;
        match self.choose(arguments) {
            Ok(Outcome::Value(value)) => Some(value),
            _ => None,
        }
    }

    pub(in crate::datalog) fn is_ordinal(&self, name: Term) -> bool {
        name.value().is_some_and(|it| self.choice(it).1.purpose == Purpose::Ordinal)
    }

    pub(super) fn choice(&self, name: Value) -> (usize, &Choice) {
        let found = self.program.choices.iter().enumerate().find(|it| it.1.name == name);
        found.expect("a program calls only its own choices")
    }

    fn call(&self, functor: &Functor, arguments: &[Value]) -> Result<Outcome, Error> {
        let guide = &self.chooser.guide;
        let functors = match (guide.obstacle(functor), &guide.functors) {
            (None, Some(functors)) => functors,
            (obstacle, _) => return Err(Error::Unsupported(obstacle.unwrap_or_default())),
        };
        let constant = |&value: &Value| Constant::from(self.constants.datum(value));
        match functors.call(
            functor,
            &Vec::from_iter(arguments.iter().map(constant)),
            self.program.arithmetic.bits(),
        ) {
            Ok(result) => self.constants.intern((&result).into(), &self.meter).map(Outcome::Value),
            Err(cause) => Ok(Outcome::Missing(format!("`@{}` {cause}", functor.name).into())),
        }
    }
}
