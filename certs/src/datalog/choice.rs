//! Functions whose values a program leaves open.

use serde::Serialize;

use super::{Function, Literal, RelationId, Term, Value};

/// A function whose values a certificate lists, and the program only restricts.
///
/// `Compute` with [`Function::Chosen`] calls the one whose `name` is its first argument.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    /// The name of `table`, as a string.
    pub name: Value,
    /// Has no rules and no given rows. Each row that a model lists is some arguments and their value.
    pub table: RelationId,
    /// The values are allowed if this relation has no fact. With none, any are.
    pub fault: Option<RelationId>,
    /// What it stands for in the source. The kernel needs only the rules of `fault`.
    #[serde(skip)]
    pub purpose: Purpose,
}

/// The construct that a [`Choice`] stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// `choice-domain`: 1 at each candidate that `relation` keeps.
    Domain {
        /// No two of the rows that it keeps agree on a key.
        relation: RelationId,
        /// What its rules conclude.
        candidate: RelationId,
        /// The columns of each key.
        keys: Vec<Vec<u32>>,
    },
    /// Subsumption in a recursion: 1 at each candidate that the recursion goes on from.
    Subsumption {
        /// What the rules conclude.
        candidate: RelationId,
        /// Those of them that the recursion reads.
        admitted: RelationId,
        /// The candidates that an admitted fact dominates.
        dominated: RelationId,
    },
    /// `ord`: another number for each value.
    Ordinal,
    /// `autoinc`: another number for each occurrence and each instance of its rule.
    Counter,
    /// `.limitsize`: a function of nothing, which is 1 and has no allowed value at the limit.
    Limit {
        /// It must have fewer facts than `size`.
        relation: RelationId,
        /// The limit.
        size: u32,
    },
    /// A user-defined functor. Its values are assumptions.
    Functor(Functor),
}

/// The declaration of a user-defined functor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Functor {
    /// Without its `@`.
    pub name: String,
    /// What it takes.
    pub parameters: Vec<Primitive>,
    /// What it gives.
    pub result: Primitive,
    /// Whether it is given Soufflé's own tables of symbols and records.
    pub is_stateful: bool,
}

/// How a value is passed to a functor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// A signed word.
    Number,
    /// An unsigned word.
    Unsigned,
    /// A float of a word's size.
    Float,
    /// A C string.
    Symbol,
    /// A position in Soufflé's table of records.
    Record,
}

impl Choice {
    /// Visits each relation that it names, to renumber it.
    pub fn each_relation(&mut self, visit: &mut dyn FnMut(&mut RelationId)) {
        let own = match &mut self.purpose {
            Purpose::Domain { relation, candidate, .. } => vec![relation, candidate],
            Purpose::Subsumption { candidate, admitted, dominated } => {
                vec![candidate, admitted, dominated]
            }
            Purpose::Limit { relation, .. } => vec![relation],
            _ => Vec::new(),
        };
        own.into_iter().chain([&mut self.table]).chain(&mut self.fault).for_each(visit);
    }
}

impl Literal {
    /// Visits the name of each [`Choice`] that it calls, in aggregates too.
    pub fn each_call(&self, visit: &mut dyn FnMut(Value)) {
        match self {
            Literal::Compute { function: Function::Chosen, arguments, .. } => {
                if let Some(&Term::Value(name)) = arguments.first() {
                    visit(name);
                }
            }
            Literal::Aggregate(it) => it.body.iter().for_each(|inner| inner.each_call(visit)),
            _ => {}
        }
    }
}
