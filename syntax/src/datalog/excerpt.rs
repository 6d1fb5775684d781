//! A program with only a few of its facts, in time that does not grow with the rest.

use std::collections::BTreeSet;
use std::sync::Arc;

use whycert_certs::datalog::{Constant, Program, Relation, Rows, Value};
use whycert_certs::{AxiomId, Theory};

use super::Document;
use super::constants::Constants;

impl Document {
    /// All the clauses, which keep their ids, and those of the `axioms` that are facts. Constants
    /// are renumbered, so the program must have no choices.
    pub fn with_facts(&self, axioms: &BTreeSet<AxiomId>) -> Document {
        let Program { arithmetic, constants, relations, clauses, rules, .. } = self.program();
        let (mut rules, mut waiting) = (rules.clone(), Vec::new());
        rules.iter_mut().for_each(|it| it.each_id(&mut |_| {}, &mut |it| waiting.push(*it)));
        let facts = axioms.iter().filter_map(|&it| Some((self.given_fact(it)?, it)));
        waiting.extend(facts.clone().flat_map(|it| it.0.1));
        let mut used = BTreeSet::new();
        while let Some(value) = waiting.pop() {
            if let Some(position) = value.position().filter(|&it| used.insert(it)) {
                waiting.extend(constants[position].fields());
            }
        }
        let used = Vec::from_iter(used);
        let moved = |value: Value| {
            let position = value.position().map(|old| used.partition_point(|&it| it < old));
            position.and_then(Value::constant).unwrap_or(value)
        };

        let mut table = Constants::default();
        for &position in &used {
            let mut constant = constants[position].clone();
            if let Constant::Record(fields) = &mut constant {
                fields.iter_mut().for_each(|it| *it = moved(*it));
            }
            _ = table.value((&constant).into());
        }
        rules.iter_mut().for_each(|it| it.each_id(&mut |_| {}, &mut |it| *it = moved(*it)));
        let empty = |it: &Relation| Relation {
            name: it.name.clone(),
            arity: it.arity,
            given: Rows::default(),
        };
        let mut relations = Vec::from_iter(relations.iter().map(empty));
        let mut statements = self.statements[..*clauses as usize].to_vec();
        let rows = facts
            .map(|((id, row), axiom)| (id, Vec::from_iter(row.iter().copied().map(moved)), axiom));
        for (relation, row, axiom) in BTreeSet::from_iter(rows) {
            let given = &mut relations[relation].given;
            given.count += 1;
            given.cells.extend(row);
            statements.push(self.statements[axiom]);
        }
        let program = Program {
            arithmetic: *arithmetic,
            constants: table.added,
            relations,
            clauses: *clauses,
            rules,
            choices: Vec::new(),
        };
        Document {
            source: self.source.clone(),
            index: Arc::new(table.index),
            names: self.names.clone(),
            placements: self.placements.clone(),
            statements,
            repeats: Vec::new(),
            first_axioms: program.first_axioms(),
            theory: Theory::Datalog(program),
        }
    }
}
