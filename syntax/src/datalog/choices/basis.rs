//! What each relation rests on.

use whycert_certs::Lists;
use whycert_certs::datalog::{Choice, Program, Purpose, RelationId};

use crate::datalog::Document;
use crate::datalog::strata::{reached, uses};

/// By choice and by relation: whether the relation's facts depend on the choice.
#[derive(Debug)]
pub(in crate::datalog) struct Dependents(Vec<Vec<bool>>);

impl Dependents {
    pub fn of(program: &Program) -> Dependents {
        if program.choices.is_empty() {
            return Dependents(Vec::new());
        }
        let users = Lists::grouped(uses(&program.rules).iter().map(|it| (it.needed, it.head)));
        let dependents = |choice: &Choice| {
            let mut callers = vec![choice.table];
            for rule in &program.rules {
                let mut visit =
                    |name| callers.extend((name == choice.name).then_some(rule.head.relation));
                rule.body.iter().for_each(|it| it.each_call(&mut visit));
            }
            reached(program.relations.len(), &users, callers)
        };
        Dependents(program.choices.iter().map(dependents).collect())
    }
}

impl Document {
    /// The choices and functors that the relation's facts depend on.
    pub fn choices_under(&self, relation: RelationId) -> impl Iterator<Item = &Choice> {
        let all = self.program().choices.iter().zip(&self.source.dependents.0);
        // A limit leaves nothing open.
        all.filter(move |it| it.1[relation] && !matches!(it.0.purpose, Purpose::Limit { .. }))
            .map(|it| it.0)
    }

    /// Whether the relation serves a choice or a functor, and is not one that the program names.
    pub fn is_auxiliary(&self, relation: RelationId) -> bool {
        self.source.signature.shape(relation).is_auxiliary
    }
}
