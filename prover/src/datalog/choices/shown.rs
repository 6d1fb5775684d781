//! Follows the choices that another engine's output shows, as far as they are allowed.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{Choice, Function, Literal, Purpose, RelationId, Term, Value};

use super::chooser::{KEPT, Open, Row, keys_of};
use crate::Error;
use crate::datalog::storage::Store;

/// After so many evaluations that missed a shown row, none is followed.
const MOST_ATTEMPTS: usize = 2;

pub(super) struct Shown {
    rows: FxHashMap<RelationId, Vec<Row>>,
    /// The rows whose numbers an instance has taken.
    claimed: FxHashSet<(RelationId, usize)>,
    attempts: usize,
}

/// The positions of a relation's shown rows, by their values in some columns.
pub(super) struct Showing(RelationId, FxHashMap<Row, Vec<usize>>);

impl Shown {
    pub fn new(store: &Store) -> Result<Shown, Error> {
        let (guide, own) = (&store.chooser.guide, store.program.constants.len());
        let mut values = Vec::new();
        let translated = |value: Value, values: &[Value]| {
            value.position().and_then(|it| it.checked_sub(own)).map_or(value, |it| values[it])
        };
        for constant in &guide.constants {
            let own = constant.renamed(|it| Some(translated(it, &values)));
            values.push(
                store.constants.intern(own.as_ref().unwrap_or(constant).into(), &store.meter)?,
            );
        }
        let rows = guide.shown.iter().map(|(relation, rows)| {
            let arity = store.program.relations[*relation].arity as usize;
            let row = |it| rows.row(it, arity).iter().map(|&it| translated(it, &values)).collect();
            (*relation, (0..rows.count).map(row).collect())
        });
        Ok(Shown { rows: rows.collect(), claimed: FxHashSet::default(), attempts: 0 })
    }

    /// Each choice, before any value is asked for.
    pub fn start(&mut self, store: &Store) -> Vec<Open> {
        self.claimed.clear();
        store.program.choices.iter().map(|choice| self.open(store, choice)).collect()
    }

    fn open(&self, store: &Store, choice: &Choice) -> Open {
        let mut open = Open::default();
        match &choice.purpose {
            Purpose::Domain { relation, keys, .. } => {
                let given = &store.table(*relation).rows;
                open.taken.extend(given.list.slice().rows().flat_map(|row| keys_of(row, keys)));
                open.preferred.extend(
                    self.of(*relation).iter().filter(|it| given.find(it).is_none()).cloned(),
                );
                open.reserved.extend(open.preferred.iter().flat_map(|row| keys_of(row, keys)));
            }
            Purpose::Ordinal => {
                open.next = store.chooser.rank_count();
                self.each_result(store, choice, |row, argument, number| {
                    if let Some(key) = argument.map(|it| Row::from([row[it]]))
                        && !open.values.contains_key(&key)
                        && open.take(number)
                    {
                        open.values.insert(key, number);
                    }
                });
            }
            Purpose::Counter => {
                self.each_result(store, choice, |_, _, number| {
                    _ = open.reserved.insert([number].into())
                });
            }
            Purpose::Subsumption { .. } | Purpose::Limit { .. } | Purpose::Functor(_) => {}
        }
        open
    }

    /// Visits each shown row that has a result of the function in a column of its own, with the column
    /// of the first argument, if there is one, and the result.
    fn each_result(
        &self,
        store: &Store,
        choice: &Choice,
        mut visit: impl FnMut(&Row, Option<usize>, Value),
    ) {
        for rule in &store.program.rules {
            let column = |term: &Term| rule.head.terms.iter().position(|it| it == term);
            for literal in &rule.body {
                if let Literal::Compute { function: Function::Chosen, arguments, result } = literal
                    && let (true, Some(own)) =
                        (arguments[0] == Term::Value(choice.name), column(result))
                {
                    let rows = self.of(rule.head.relation).iter();
                    rows.for_each(|row| visit(row, column(&arguments[1]), row[own]));
                }
            }
        }
    }

    fn of(&self, relation: RelationId) -> &[Row] {
        self.rows.get(&relation).map_or(&[], Vec::as_slice)
    }

    pub fn rows_by(&self, relation: RelationId, columns: &[usize]) -> Showing {
        let mut positions = FxHashMap::<Row, Vec<usize>>::default();
        for (position, row) in self.of(relation).iter().enumerate().rev() {
            if !self.claimed.contains(&(relation, position)) {
                positions
                    .entry(columns.iter().map(|&it| row[it]).collect())
                    .or_default()
                    .push(position);
            }
        }
        Showing(relation, positions)
    }

    /// A row with these values that no instance has had.
    pub fn claim(
        &mut self,
        Showing(relation, positions): &mut Showing,
        key: &[Value],
    ) -> Option<Row> {
        let position = positions.get_mut(key)?.pop()?;
        self.claimed.insert((*relation, position));
        Some(self.of(*relation)[position].clone())
    }

    /// Forgets the rows that keys were held for in vain. If there are any the outcome may not be
    /// maximal, and the program must be evaluated again.
    pub fn give_up_unmet(&mut self, store: &Store, all: &[Open]) -> bool {
        let mut has_unmet = false;
        self.attempts += 1;
        for (choice, open) in store.program.choices.iter().zip(all) {
            let is_met = |row: &Row| open.values.get(row) == Some(&KEPT);
            if let Purpose::Domain { relation, .. } = choice.purpose
                && !open.values.is_empty()
                && !open.preferred.iter().all(is_met)
            {
                has_unmet = true;
                self.rows
                    .entry(relation)
                    .or_default()
                    .retain(|it| self.attempts < MOST_ATTEMPTS && is_met(it));
            }
        }
        has_unmet
    }
}
