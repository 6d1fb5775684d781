//! Finds the solutions of a body: chooses an order, compiles it, and runs it on batches.

mod aggregate;
mod batch;
mod compile;
mod cost;
mod duplicates;
mod forest;
mod kernel_plan;
mod lookup;
mod missing;
mod order;
mod run;
mod sample;
mod scan;
mod shortcuts;
mod unpack;

use std::sync::Arc;

use whycert_certs::datalog::{Aggregate, Atom, Literal, RelationId, Term, Variable};

pub(super) use compile::Plan;
pub(super) use cost::{Purpose, Seed};
pub(super) use kernel_plan::{aggregate_orders, checker_order};
pub(super) use missing::find_missing;
pub(super) use order::Ordering;
pub(super) use run::{Call, Parts, Runner};

use super::body;
use super::storage::{Growing, Slice, Store, Table, View};

/// A body, and what is wanted of its solutions.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub body: &'a [Literal],
    /// Every variable is below this.
    pub width: usize,
    /// The variables that each call binds.
    pub inputs: &'a [Variable],
    /// What to report of a solution. Solutions that agree on these may be reported once.
    pub outputs: &'a [Term],
    /// The atom that reads the delta. Growing atoms before it read what is older.
    pub delta: Option<u32>,
    pub waves: Waves,
    /// Whether every literal must be true. Otherwise it may also be undefined.
    pub certain: bool,
    /// Literals that must lack a value, instead of holding.
    pub missing: &'a [u32],
    /// The one whose body this is. Its solutions may be folded, and not reported.
    pub aggregate: Option<&'a Aggregate>,
}

impl<'a> Query<'a> {
    pub fn new(body: &'a [Literal], width: usize, outputs: &'a [Term]) -> Query<'a> {
        Query {
            body,
            width,
            inputs: &[],
            outputs,
            delta: None,
            waves: Waves::Ignore,
            certain: false,
            missing: &[],
            aggregate: None,
        }
    }

    fn view(&self, position: u32) -> View {
        match self.delta {
            Some(delta) if position < delta => View::Old,
            Some(delta) if position == delta => View::New,
            _ => View::All,
        }
    }
}

/// What becomes of the waves of facts in complete relations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Waves {
    Ignore,
    /// Reports the latest of each solution, where that may be after this.
    Report(u32),
    /// Reads only facts before [`Call::before`].
    Limit,
}

/// The relations as a join sees them.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub store: &'a Store<'a>,
    /// In the order of their relations. These hide the store's tables.
    pub growing: &'a [Growing],
}

/// The facts that one atom reads.
enum Extent {
    Complete(Arc<Table>),
    Growing(usize, View),
}

impl<'a> Scope<'a> {
    /// Only complete relations.
    pub fn of(store: &'a Store<'a>) -> Scope<'a> {
        Scope { store, growing: &[] }
    }

    fn slot(self, relation: RelationId) -> Option<usize> {
        self.growing.binary_search_by_key(&relation, |it| it.relation).ok()
    }

    fn extent(self, query: &Query, position: u32, atom: &Atom) -> Extent {
        if let Some(slot) = self.slot(atom.relation) {
            return Extent::Growing(slot, query.view(position));
        }
        let table = self.store.table(atom.relation);
        let negated = matches!(query.body[position as usize], Literal::Lacks(_));
        Extent::Complete(if negated == query.certain { table } else { table.certain() })
    }

    fn rows<'e>(self, extent: &'e Extent) -> Slice<'e>
    where
        'a: 'e,
    {
        match extent {
            Extent::Complete(table) => table.rows.list.slice(),
            Extent::Growing(slot, view) => self.growing[*slot].rows(*view),
        }
    }

    /// Whether no atom that must hold reads an empty relation.
    pub fn has_rows_for(self, query: &Query) -> bool {
        body::positive(query.body)
            .all(|(at, atom)| self.rows(&self.extent(query, at, atom)).count > 0)
    }

    /// Chooses an order and compiles it.
    pub fn plan(self, query: &Query, purpose: Purpose) -> Plan {
        Plan::new(self, query, &cost::best_order(self, query, purpose))
    }
}
