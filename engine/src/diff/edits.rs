//! The axioms that one theory has and another does not.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::AxiomId;
use whycert_certs::datalog::{Constant, Rows, Value};
use whycert_syntax::{Document, datalog};

/// The axioms of `has` that `lacks` does not state, ascending.
pub fn edits(has: &Document, lacks: &Document) -> Vec<AxiomId> {
    let all = AxiomId::below(has.theory().axiom_count());
    match (has, lacks) {
        (Document::Owl(has), Document::Owl(lacks)) => {
            all.filter(|&axiom| lacks.counterpart(has, axiom).is_none()).collect()
        }
        (Document::Datalog(has), Document::Datalog(lacks)) => clauses_and_facts(has, lacks),
        _ => all.collect(),
    }
}

fn clauses_and_facts(has: &datalog::Document, lacks: &datalog::Document) -> Vec<AxiomId> {
    let (own, other) = (has.program(), lacks.program());
    let texts: FxHashSet<String> = other.clause_ids().map(|it| lacks.axiom_text(it)).collect();
    let is_edited = |&clause: &AxiomId| {
        let text = has.axiom_text(clause);
        !texts.contains(&text) && lacks.find_axiom(&text).is_err()
    };
    let mut edited: Vec<AxiomId> = own.clause_ids().filter(is_edited).collect();
    let (translation, none) = (Translation::new(&own.constants, &other.constants), Rows::default());
    for (relation, first) in own.relations.iter().zip(own.first_axioms()) {
        let there = lacks.relation(&relation.name).map(|it| &other.relations[it]);
        let there = there.filter(|it| it.arity == relation.arity).map_or(&none, |it| &it.given);
        let missing = translation.missing(&relation.given, there, relation.arity);
        edited.extend(missing.into_iter().map(|row| first.plus(row)));
    }
    edited
}

/// From the values of one table of constants to those of another.
pub(super) struct Translation(Vec<Option<Value>>);

impl Translation {
    pub fn new(from: &[Constant], to: &[Constant]) -> Translation {
        let positions: FxHashMap<&Constant, usize> = to.iter().zip(0..).collect();
        let mut values: Vec<Option<Value>> = Vec::with_capacity(from.len());
        for constant in from {
            let there = constant.renamed(|it| it.position().map_or(Some(it), |it| values[it]));
            values.push(there.and_then(|it| Value::constant(*positions.get(&it)?)));
        }
        Translation(values)
    }

    /// None if the other table lacks the constant.
    pub fn of(&self, value: Value) -> Option<Value> {
        value.position().map_or(Some(value), |position| self.0[position])
    }

    /// The positions of the `rows` that are not among the `others`.
    pub fn missing(&self, rows: &Rows, others: &Rows, arity: u32) -> Vec<u32> {
        let other = |position| others.row(position, arity as usize);
        let (mut row, mut next) = (Vec::new(), 0);
        let is_missing = |&position: &u32| {
            row.clear();
            let values = rows.row(position, arity as usize).iter();
            row.extend(values.map_while(|&value| self.of(value)));
            // Two versions of a theory mostly have their rows in the same order.
            if next >= others.count || other(next) != row {
                let mut high = others.count;
                next = 0;
                while next < high {
                    let middle = next.midpoint(high);
                    if other(middle) < &row[..] { next = middle + 1 } else { high = middle }
                }
            }
            let is_found = next < others.count && other(next) == row;
            next += u32::from(is_found);
            !is_found
        };
        (0..rows.count).filter(is_missing).collect()
    }
}
