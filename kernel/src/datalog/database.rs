//! The facts of a model and what it covers, known to be well formed but not yet to be true.

use std::sync::OnceLock;

use whycert_certs::datalog::{
    Demand, FALSE, Facts, Kind, Kinds, Model, RelationId, Rows, TRUE, Value,
};

use super::constants::Constants;
use super::program::{Theory, Use};
use super::table::{Table, check_rows};
use crate::failure::{Cause, Culprit, Result, at, id, require, require_ascending};
use crate::oracle::FactId;
use crate::work::Work;

pub(super) struct Database<'a> {
    pub theory: &'a Theory<'a>,
    pub constants: &'a Constants<'a>,
    pub work: &'a Work<'a>,
    pub relations: Vec<Relation<'a>>,
    /// Whether no rule negates a relation of its own stratum.
    pub is_stratified: bool,
}

pub(super) struct Relation<'a> {
    pub table: Table<'a>,
    pub stratum: u32,
    /// Whether the rows come from the model. If not, they are the given ones.
    pub is_listed: bool,
    /// One per row, if they come from the model.
    pub waves: &'a [u32],
    least_wave: OnceLock<u32>,
    /// One per row, or none.
    pub truths: &'a [i32],
    /// The demands on it, each with its keys.
    pub demands: Vec<(&'a Demand, Relation<'a>)>,
    /// Whether the model covers all of it.
    pub is_whole: bool,
    /// The facts of all relations are numbered in turn; this is the number of its row 0.
    pub first_fact: FactId,
}

/// The truth and wave of a fact; or the least truth and latest wave of some literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Support {
    pub truth: i32,
    pub wave: u32,
}

/// That of a given row, and of no literals.
pub(super) const GIVEN: Support = Support { truth: TRUE, wave: 0 };

impl<'a> Database<'a> {
    pub fn new(
        theory: &'a Theory,
        constants: &'a Constants,
        model: Option<&'a Model>,
        work: &'a Work,
    ) -> Result<Database<'a>> {
        let mut database =
            Database { theory, constants, work, relations: Vec::new(), is_stratified: true };
        for (relation, own) in RelationId::all().zip(&theory.program.relations) {
            let is_whole = theory.rules.of(relation).is_empty();
            let given = Relation::given(&own.given, own.arity as usize);
            database.relations.push(Relation { is_whole, ..given });
        }
        if let Some(model) = model {
            database.add_model(model)?;
        }
        let mut facts = 0;
        for relation in &mut database.relations {
            relation.first_fact = facts;
            facts = id(facts as usize + relation.table.len() as usize)?;
        }
        Ok(database)
    }

    pub fn relation(&self, relation: RelationId) -> &Relation<'a> {
        &self.relations[relation]
    }

    fn add_model(&mut self, model: &'a Model) -> Result<()> {
        require(model.relations.len() == self.relations.len(), Cause::WrongLength)?;
        for (relation, facts) in RelationId::all().zip(&model.relations) {
            self.add_facts(relation, facts)
                .map_err(|it| it.blaming(Culprit::Relation(relation)))?;
        }
        for &(head, used, how) in &self.theory.uses {
            let (own, other) = (self.relation(head).stratum, self.relation(used).stratum);
            if other > own || (other == own && how == Use::Aggregated) {
                return Err(Cause::BadStrata.blaming(Culprit::Relation(head)));
            }
            self.is_stratified &= other < own || how == Use::Positive;
        }
        model.demands.iter().try_for_each(|demand| self.add_demand(demand))
    }

    fn add_facts(&mut self, id: RelationId, facts: &'a Facts) -> Result<()> {
        let arity = self.theory.program.relations[id].arity as usize;
        let count = facts.rows.count as usize;
        require(facts.waves.len() == count, Cause::WrongLength)?;
        require(facts.truths.is_empty() || facts.truths.len() == count, Cause::WrongLength)?;
        check_rows(&facts.rows, arity, self.constants)?;
        // The negation of 1 or -1 would be `UNDEFINED`.
        require(facts.truths.iter().all(|&it| it > FALSE && it.abs() != 1), Cause::BadTruth)?;
        let relation = &mut self.relations[id];
        relation.stratum = facts.stratum;
        if self.theory.program.choices.iter().any(|it| it.table == id) {
            relation.table = Table::new(&facts.rows, arity);
            let is_given = facts.truths.is_empty() && facts.waves.iter().all(|&it| it == 0);
            return require(is_given, Cause::ChoiceNotAllowed);
        }
        if self.theory.rules.of(id).is_empty() {
            return require(count == 0, Cause::WrongLength);
        }
        relation.table = Table::new(&facts.rows, arity);
        (relation.is_listed, relation.waves, relation.truths) = (true, &facts.waves, &facts.truths);
        Ok(())
    }

    fn add_demand(&mut self, demand: &'a Demand) -> Result<()> {
        let arity = at(&self.theory.program.relations, demand.relation)?.arity;
        require_ascending(&demand.columns)?;
        require(demand.columns.iter().all(|&column| column < arity), Cause::NoSuchItem)?;
        check_rows(&demand.keys, demand.columns.len(), self.constants)?;
        let rules = self.theory.rules.of(demand.relation);
        require(demand.plans.len() == rules.len(), Cause::WrongLength)?;
        let relation = &mut self.relations[demand.relation];
        relation.is_whole |= demand.columns.is_empty() && demand.keys.count == 1;
        relation.demands.push((demand, Relation::given(&demand.keys, demand.columns.len())));
        Ok(())
    }
}

impl Kinds for Database<'_> {
    fn of_value(&self, value: Value) -> Kind {
        self.constants.kind(value)
    }

    fn of_column(&self, relation: RelationId, column: usize) -> Option<Kind> {
        self.relation(relation).table.kind(column, self.constants)
    }
}

impl<'a> Relation<'a> {
    fn given(rows: &'a Rows, arity: usize) -> Relation<'a> {
        let table = Table::new(rows, arity);
        let (stratum, is_listed, waves, truths, demands, first_fact, least_wave) =
            Default::default();
        Relation {
            table,
            stratum,
            is_listed,
            waves,
            least_wave,
            truths,
            demands,
            is_whole: true,
            first_fact,
        }
    }

    pub fn least_wave(&self) -> u32 {
        *self.least_wave.get_or_init(|| self.waves.iter().copied().min().unwrap_or(0))
    }

    #[inline]
    pub fn support(&self, row: u32) -> Support {
        Support {
            truth: self.truths.get(row as usize).copied().unwrap_or(GIVEN.truth),
            wave: self.waves.get(row as usize).copied().unwrap_or(GIVEN.wave),
        }
    }
}
