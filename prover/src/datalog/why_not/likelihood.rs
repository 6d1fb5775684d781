//! How likely it is that one row is the mistake in an input, going by the other rows.
//!
//! A value's *profile* is how often it stands in each column of the input. If thousands of points
//! have one edge in and one out, and this one has only the edge in, then an edge out of it is likely
//! missing. That is Good–Turing estimation: the odds that a value has lost a row are those of its
//! profile with the row against its profile without.

use std::cell::OnceCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Constant, Program, RelationId, Value};

use super::locality::{Locality, Order};
use crate::datalog::matcher::Pattern;

/// The negative natural logarithm of a likelihood.
pub(super) type Cost = f32;

/// Profiles do not tell greater counts apart.
const MANY: u32 = 3;
/// How many values are taken to have a profile that none has.
const UNSEEN: f32 = 0.1;
/// An input with more cells gets no profiles, which would take longer than the search.
const MOST_CELLS: usize = 1 << 22;

type Column = (RelationId, usize);

pub(super) struct Odds<'a> {
    program: &'a Program,
    /// Those of the goals, which continue the program's.
    constants: &'a [Constant],
    census: OnceCell<Census>,
    order: OnceCell<Order>,
}

#[derive(Default)]
struct Census {
    columns: FxHashMap<Column, Tally>,
    /// Each value's profile, as the sum of the [`mark`]s of its counts.
    profiles: FxHashMap<Value, u64>,
    /// How many values have each profile.
    shared: FxHashMap<u64, u32>,
}

#[derive(Default)]
struct Tally {
    counts: FxHashMap<Value, u32>,
    /// The greatest [`Census::lost`] of any value.
    most_lost: OnceCell<f32>,
    locality: OnceCell<Locality>,
}

fn mark(column: Column, count: u32) -> u64 {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    if count == 0 { 0 } else { hasher.hash_one((column, count.min(MANY))) }
}

impl Census {
    fn of(program: &Program) -> Census {
        let mut census = Census::default();
        if program.relations.iter().map(|it| it.given.cells.len()).sum::<usize>() > MOST_CELLS {
            return census;
        }
        for (id, relation) in
            RelationId::all().zip(&program.relations).filter(|it| it.1.given.count > 0)
        {
            for column in 0..relation.arity as usize {
                let mut tally = Tally::default();
                for &value in relation.given.cells[column..].iter().step_by(relation.arity as usize)
                {
                    *tally.counts.entry(value).or_default() += 1;
                }
                for (&value, &count) in &tally.counts {
                    let profile = census.profiles.entry(value).or_default();
                    *profile = profile.wrapping_add(mark((id, column), count));
                }
                census.columns.insert((id, column), tally);
            }
        }
        census.profiles.values().for_each(|&it| *census.shared.entry(it).or_default() += 1);
        census
    }

    /// The value's count in the column, and how common its profile would be if that changed `by` so
    /// much, against how common it is.
    fn shifted(&self, column: Column, value: Value, by: i32) -> Option<(f32, f32)> {
        let count = self.columns.get(&column)?.counts.get(&value).copied().unwrap_or(0);
        let own = self.profiles.get(&value).copied().unwrap_or(0);
        let other = mark(column, count.saturating_add_signed(by)).wrapping_sub(mark(column, count));
        let sharers = |profile| self.shared.get(&profile).map(|&it| it as f32);
        let ratio =
            sharers(own.wrapping_add(other)).unwrap_or(UNSEEN) / sharers(own).unwrap_or(1.0);
        Some((count as f32, ratio))
    }

    /// The logarithm of how many rows with this value in the column could have been lost.
    fn lost(&self, column: Column, value: Value) -> f32 {
        self.shifted(column, value, 1).map_or(0.0, |(count, ratio)| ((count + 1.0) * ratio).ln())
    }
}

impl<'a> Odds<'a> {
    /// Costs nothing until it is asked.
    pub fn new(program: &'a Program, constants: &'a [Constant]) -> Odds<'a> {
        Odds { program, constants, census: OnceCell::new(), order: OnceCell::new() }
    }

    fn order(&self) -> &Order {
        self.order.get_or_init(|| {
            let table = || self.program.constants.iter().chain(self.constants);
            let named = (0..table().count()).filter_map(Value::constant);
            let small = self.census().profiles.keys().copied().filter(|it| it.position().is_none());
            Order::new(named.chain(small), |position| table().nth(position))
        })
    }

    /// How well the row fits among its neighbours; with an open column, at best.
    pub fn fit(&self, Pattern { relation, cells }: &Pattern) -> f32 {
        let fit = |column: usize| {
            let tally = self.census().columns.get(&(*relation, column))?;
            let own = &self.program.relations[*relation];
            let locality = tally.locality.get_or_init(|| Locality::new(own, column, self.order()));
            let values = cells[0].zip(cells[column]);
            Some(values.map_or(locality.best_fit(), |it| locality.fit(it.0, it.1, self.order())))
        };
        (1..cells.len()).filter_map(fit).sum()
    }

    fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::of(self.program))
    }

    /// How many rows of the relation are given.
    pub fn rows(&self, relation: RelationId) -> u32 {
        self.program.relations[relation].given.count
    }

    /// That of being one of the relation's rows, less what each column speaks for it.
    fn cost(&self, pattern: &Pattern, gain: impl Fn(Column, Option<Value>) -> f32) -> Cost {
        let cells = pattern.cells.iter().enumerate();
        let gains = cells.map(|(column, &cell)| gain((pattern.relation, column), cell));
        (self.rows(pattern.relation) as f32).ln_1p() - gains.sum::<f32>()
    }

    /// The cost of supposing that a row like this has been left out.
    pub fn missing(&self, pattern: &Pattern) -> Cost {
        self.cost(pattern, |column, cell| cell.map_or(0.0, |it| self.census().lost(column, it)))
            - if pattern.is_open() { 0.0 } else { self.fit(pattern) }
    }

    /// The same, where the `wrong` row stands in its place. The values that they share lose nothing.
    pub fn replacing(&self, pattern: &Pattern, wrong: &[Value]) -> Cost {
        let gain = |column: Column, cell: Option<Value>| match cell {
            Some(value) if value != wrong[column.1] => self.census().lost(column, value),
            _ => 0.0,
        };
        self.cost(pattern, gain) - self.fit(pattern)
    }

    /// The least that [`Odds::missing`] can be once the open columns are filled.
    pub fn least_missing(&self, pattern: &Pattern) -> Cost {
        let census = self.census();
        let most = |column: Column| {
            let all =
                || census.profiles.keys().map(|&it| census.lost(column, it)).fold(0.0, f32::max);
            census.columns.get(&column).map_or(0.0, |tally| *tally.most_lost.get_or_init(all))
        };
        self.cost(pattern, |column, cell| {
            cell.map_or_else(|| most(column), |it| census.lost(column, it))
        }) - self.fit(pattern)
    }

    /// The cost of supposing that this given row should not be there.
    pub fn spurious(&self, fact: &Pattern) -> Cost {
        let (census, rows) = (self.census(), self.rows(fact.relation) as f32);
        self.cost(fact, |column, cell| {
            let Some((count, ratio)) = cell.and_then(|it| census.shifted(column, it, -1)) else {
                return 0.0;
            };
            let distinct = census.columns[&column].counts.len() as f32;
            // That nothing else is like a value without this row says little against its being new.
            (ratio * rows / (count.max(1.0) * distinct)).ln().max(-1.0)
        }) + self.fit(fact).min(0.0)
    }
}
