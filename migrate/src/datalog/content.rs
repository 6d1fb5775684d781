//! Digests of clauses and relations that depend on their content alone, not on any numbering.

use std::cell::OnceCell;

use serde::Serialize;
use whycert_certs::datalog::{
    Constant, Meaning, Program, Reading, RelationId, Rule, RuleId, Value, each_atom,
};
use whycert_certs::{AxiomId, Digest, Lists};

/// A program's rules, by clause and by head.
pub struct Outline<'a> {
    pub program: &'a Program,
    pub of_clause: Lists<RuleId>,
    pub of_relation: Lists<RuleId>,
    /// Records end the table of constants: the position of the first, and the digest of each.
    records: OnceCell<(usize, Vec<Digest>)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Cell<'a> {
    Small(i64),
    Constant(&'a Constant),
    Record([u8; 32]),
}

impl<'a> Outline<'a> {
    pub fn new(program: &'a Program) -> Outline<'a> {
        let rules = program.rules.iter();
        Outline {
            program,
            of_clause: Lists::grouped(rules.clone().map(|rule| rule.clause).zip(RuleId::all())),
            of_relation: Lists::grouped(rules.map(|rule| rule.head.relation).zip(RuleId::all())),
            records: OnceCell::new(),
        }
    }

    pub fn rule(&self, rule: RuleId) -> &'a Rule {
        &self.program.rules[rule]
    }

    pub fn clause_digest(&self, clause: AxiomId) -> Digest {
        Digest::of(&self.rule_digests(self.of_clause.of(clause)))
    }

    /// Of its rules in the program's order, which is that of its plans, and of its given rows.
    pub fn relation_digest(&self, id: RelationId) -> Digest {
        let relation = &self.program.relations[id];
        let cells: Vec<_> = relation.given.cells.iter().map(|&it| self.cell(it)).collect();
        let mut rows: Vec<_> = cells.chunks(relation.arity.max(1) as usize).collect();
        rows.sort();
        Digest::of(&(self.rule_digests(self.of_relation.of(id)), relation.given.count, rows))
    }

    /// Each of the rule with its ids blanked, and of the names and constants that they stood for.
    fn rule_digests(&self, rules: &[RuleId]) -> Vec<Digest> {
        let digest = |&id: &RuleId| {
            let mut rule = Rule { clause: AxiomId(0), ..self.rule(id).clone() };
            let (mut names, mut cells) = (Vec::new(), Vec::new());
            rule.each_id(
                &mut |it| names.push(&self.program.relations[std::mem::take(it)].name),
                &mut |it| cells.push(self.cell(std::mem::take(it))),
            );
            Digest::of(&(rule, names, cells))
        };
        rules.iter().map(digest).collect()
    }

    /// The position of the first record.
    pub fn first_record(&self) -> usize {
        self.program.constants.partition_point(|it| !matches!(it, Constant::Record(_)))
    }

    fn cell(&self, value: Value) -> Cell<'a> {
        let (first, records) = self.records.get_or_init(|| {
            let (first, mut digests) = (self.first_record(), Vec::new());
            for record in &self.program.constants[first..] {
                let cells = record.fields().iter().map(|&it| self.cell_among(it, first, &digests));
                digests.push(Digest::of(&cells.collect::<Vec<_>>()));
            }
            (first, digests)
        });
        self.cell_among(value, *first, records)
    }

    fn cell_among(&self, value: Value, first_record: usize, records: &[Digest]) -> Cell<'a> {
        match value.meaning() {
            Meaning::Small(number) => Cell::Small(number),
            Meaning::Constant(position) => match position.checked_sub(first_record) {
                Some(record) => Cell::Record(records[record].0),
                None => Cell::Constant(&self.program.constants[position]),
            },
        }
    }

    /// The relations that these rules negate or aggregate, and all that those depend on.
    pub fn cone(&self, rules: impl IntoIterator<Item = RuleId>) -> Vec<RelationId> {
        let mut pending = Vec::new();
        for rule in rules {
            each_atom(&self.rule(rule).body, &mut |atom, reading| {
                pending.extend((reading != Reading::Positive).then_some(atom.relation));
            });
        }
        let mut cone = hashbrown::HashSet::new();
        while let Some(relation) = pending.pop() {
            for &rule in if cone.insert(relation) { self.of_relation.of(relation) } else { &[] } {
                each_atom(&self.rule(rule).body, &mut |atom, _| pending.push(atom.relation));
            }
        }
        crate::lists::ascending(cone.into_iter().collect())
    }
}
