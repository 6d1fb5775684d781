//! Everything that a join may read.

use std::sync::{Arc, Mutex};

use whycert_certs::datalog::{Constant, Kind, Kinds, Program, RelationId, Value};

use super::{RowList, Table};
use crate::Budget;
use crate::datalog::body;
use crate::datalog::choices::Chooser;
use crate::datalog::constants::Constants;
use crate::datalog::meter::Meter;
use crate::datalog::parallel::lock;

/// The table of each relation: its given rows, until it has been evaluated.
pub struct Store<'a> {
    pub program: &'a Program,
    pub constants: Constants<'a>,
    pub meter: Meter,
    pub chooser: Chooser,
    /// The program's relations, filled when first read, and then the prover's own.
    tables: Vec<Mutex<Option<Arc<Table>>>>,
    /// For each of the program's relations, how many atoms of its rules read it.
    readers: Vec<usize>,
}

impl Kinds for Store<'_> {
    fn of_value(&self, value: Value) -> Kind {
        Kind::of(self.constants.get(value))
    }

    fn of_column(&self, relation: RelationId, column: usize) -> Option<Kind> {
        self.table(relation).kind(column, |value| self.of_value(value))
    }
}

impl<'a> Store<'a> {
    pub fn new(program: &'a Program, asked: &'a [Constant], budget: &Budget) -> Store<'a> {
        let mut readers = vec![0; program.relations.len()];
        for rule in &program.rules {
            body::each_atom(&rule.body, &mut |atom, _| readers[atom.relation] += 1);
        }
        Store {
            readers,
            program,
            constants: Constants::new(&program.constants, asked),
            meter: Meter::new(budget),
            chooser: Chooser::new(&budget.guide, &program.choices),
            tables: program.relations.iter().map(|_| Mutex::default()).collect(),
        }
    }

    pub fn relation_count(&self) -> usize {
        self.tables.len()
    }

    /// Whether the relation is the prover's own, and not the program's.
    pub fn is_auxiliary(&self, relation: RelationId) -> bool {
        relation.index() >= self.program.relations.len()
    }

    /// How many atoms can be expected to share an index of the relation, which has only so many.
    /// The guess is low: samples miss skew most easily on the way into an index, so a scan is safer.
    pub fn sharers(&self, relation: RelationId, arity: usize) -> usize {
        let readers = self.readers.get(relation.index()).copied().unwrap_or(0);
        readers.unbounded_shr(arity as u32 + 2).max(1)
    }

    pub fn table(&self, relation: RelationId) -> Arc<Table> {
        let mut slot = lock(&self.tables[relation]);
        slot.get_or_insert_with(|| Arc::new(self.given(relation))).clone()
    }

    fn given(&self, relation: RelationId) -> Table {
        let relation = &self.program.relations[relation];
        Table::new(RowList::given(relation.arity as usize, &relation.given))
    }

    pub fn put(&self, relation: RelationId, table: Table) {
        *lock(&self.tables[relation]) = Some(Arc::new(table));
    }

    /// Adds an auxiliary relation.
    pub fn add(&mut self, table: Table) -> RelationId {
        self.tables.push(Mutex::new(Some(Arc::new(table))));
        RelationId::from_index(self.tables.len() - 1)
    }

    /// Drops the computed constants that are in none of these relations, which must be all that were
    /// evaluated, and numbers the others in an order that does not depend on the threads.
    pub fn renumber_constants(&mut self, relations: &[RelationId]) {
        let tables: Vec<Table> = relations.iter().map(|&relation| self.take(relation)).collect();
        let renaming = self.constants.retain(tables.iter().flat_map(Table::values));
        for (&relation, table) in relations.iter().zip(tables) {
            let is_same = table.values().all(|value| renaming.of(value) == value);
            self.put(relation, if is_same { table } else { table.renamed(|it| renaming.of(it)) });
        }
    }

    /// Takes a table out. What is left of one of the program's relations is its given rows.
    pub fn take(&mut self, relation: RelationId) -> Table {
        let table = lock(&self.tables[relation]).take();
        table.and_then(Arc::into_inner).unwrap_or_else(|| self.given(relation))
    }
}
