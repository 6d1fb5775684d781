//! The facts of a verified Datalog model.

use std::borrow::Cow;

use whycert_certs::datalog::{Facts, Relation, RelationId, Rows, TRUE, UNDEFINED, Value};
use whycert_certs::{Evidence, Theory};
use whycert_kernel::{Finding, Statement};

use crate::{Checked, Verdict};

/// Whole relations of a well-founded model.
pub struct Tables<'a> {
    /// The kernel's verdict on it.
    pub verdict: Verdict,
    tables: Vec<Table<'a>>,
    waves_are_least: bool,
}

/// The facts of one relation that are not false.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// The relation's position in the program.
    pub id: RelationId,
    /// The relation.
    pub relation: &'a Relation,
    /// None if the given rows stand for it.
    listed: Option<&'a Facts>,
}

impl Checked<'_> {
    /// The model, if it was verified to be the whole model of the program.
    pub fn model(&self) -> Option<Tables<'_>> {
        self.first_tables(|it| *it == Statement::LeastModel)
    }

    /// The model, if it was verified to hold all of the program's relations or some of them.
    pub fn tables(&self) -> Option<Tables<'_>> {
        self.model().or_else(|| self.first_tables(|it| matches!(it, Statement::PartialModel(_))))
    }

    /// What one of the findings says of the model.
    pub fn tables_of(&self, finding: &Finding) -> Option<Tables<'_>> {
        self.first_tables(|it| *it == finding.statement)
    }

    fn first_tables(&self, is_wanted: impl Fn(&Statement) -> bool) -> Option<Tables<'_>> {
        let mut outcomes = self.verified.outcomes().iter().enumerate();
        let (position, finding) = outcomes.find_map(|(at, it)| {
            Some((at, it.as_ref().ok().filter(|it| is_wanted(&it.statement))?))
        })?;
        let is_covered = |(id, _): &(RelationId, _)| match &finding.statement {
            Statement::PartialModel(relations) => relations.binary_search(id).is_ok(),
            statement => *statement == Statement::LeastModel,
        };
        let (Theory::Datalog(program), Evidence::Datalog(evidence)) =
            (self.document().theory(), self.evidence())
        else {
            return None;
        };
        // A relation that rules conclude lists its given rows too, and any other lists nothing.
        let table = |(id, relation): (RelationId, _)| {
            let facts = evidence.model.as_ref().and_then(|model| model.relations.get(id.index()));
            Table { id, relation, listed: facts.filter(|facts| facts.rows.count > 0) }
        };
        let relations = RelationId::all().zip(&program.relations);
        Some(Tables {
            verdict: self.verdict(position),
            tables: relations.filter(is_covered).map(table).collect(),
            waves_are_least: self.verified.waves_are_least(),
        })
    }
}

impl<'a> Tables<'a> {
    /// That of one relation, if the model covers it.
    pub fn get(&self, relation: RelationId) -> Option<Table<'a>> {
        Some(self.tables[self.tables.binary_search_by_key(&relation, |it| it.id).ok()?])
    }

    /// One for each relation that the model covers, in the program's order.
    pub fn tables(&self) -> &[Table<'a>] {
        &self.tables
    }

    /// The number of true facts.
    pub fn facts(&self) -> usize {
        self.tables.iter().map(Table::size).sum()
    }

    /// The number of facts that are neither true nor false.
    pub fn undefined(&self) -> usize {
        self.tables.iter().map(|table| table.count(|truth| truth == UNDEFINED)).sum()
    }

    /// Whether the kernel saw that no fact has an earlier wave. It does not where a relation
    /// depends on its own negation.
    pub fn waves_are_least(&self) -> bool {
        self.waves_are_least
    }

    /// The number of true facts at the start and after each sweep, the confirming one included.
    pub fn waves(&self) -> Vec<usize> {
        let facts = self.facts();
        let mut sizes = vec![0];
        for table in &self.tables {
            let Some(listed) = table.listed else {
                sizes[0] += table.size();
                continue;
            };
            for (_, &wave) in (0..).zip(&listed.waves).filter(|it| table.truth(it.0) > UNDEFINED) {
                // Waves that are not least can be any numbers.
                let wave = (wave as usize).min(facts);
                sizes.resize(sizes.len().max(wave + 1), 0);
                sizes[wave] += 1;
            }
        }
        sizes.push(0);
        (1..sizes.len()).for_each(|wave| sizes[wave] += sizes[wave - 1]);
        sizes
    }
}

impl<'a> Table<'a> {
    /// The number of true facts.
    pub fn size(&self) -> usize {
        self.count(|truth| truth > UNDEFINED)
    }

    /// The true facts, in one array.
    pub fn true_facts(self) -> Cow<'a, Rows> {
        if self.truths().is_empty() {
            return Cow::Borrowed(self.stored());
        }
        let cells = self.true_rows().flatten().copied().collect();
        Cow::Owned(Rows { count: self.size() as u32, cells })
    }

    /// The true facts.
    pub fn true_rows(self) -> impl Iterator<Item = &'a [Value]> {
        self.rows().filter(|it| it.1 > UNDEFINED).map(|it| it.0)
    }

    /// The wave of each true fact; 0 for one that is given.
    pub fn true_waves(self) -> impl Iterator<Item = u32> {
        let wave = move |row: u32| self.listed.map_or(0, |facts| facts.waves[row as usize]);
        (0..self.stored().count).filter(move |&row| self.truth(row) > UNDEFINED).map(wave)
    }

    /// The facts that are neither true nor false.
    pub fn undefined_rows(self) -> impl Iterator<Item = &'a [Value]> {
        self.rows().filter(|it| it.1 == UNDEFINED).map(|it| it.0)
    }

    fn rows(self) -> impl ExactSizeIterator<Item = (&'a [Value], i32)> {
        let (rows, arity) = (self.stored(), self.relation.arity as usize);
        (0..rows.count).map(move |row| (rows.row(row, arity), self.truth(row)))
    }

    fn stored(&self) -> &'a Rows {
        self.listed.map_or(&self.relation.given, |facts| &facts.rows)
    }

    fn count(&self, is_wanted: impl Fn(i32) -> bool) -> usize {
        match self.truths() {
            [] if is_wanted(TRUE) => self.rows().len(),
            truths => truths.iter().filter(|&&truth| is_wanted(truth)).count(),
        }
    }

    fn truths(&self) -> &'a [i32] {
        self.listed.map_or(&[], |facts| &facts.truths)
    }

    fn truth(&self, row: u32) -> i32 {
        self.truths().get(row as usize).copied().unwrap_or(TRUE)
    }
}
