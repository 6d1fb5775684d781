//! What a goal says, in a form that can be compared across separate readings.

use whycert_certs::GoalId;
use whycert_certs::datalog::{Constant, RelationId, Variable};

use crate::Asked;
use crate::owl::Op;

/// A goal with no ids of constants or concepts, which differ from one reading to the next. Two
/// goals about one document are the same exactly when these are equal. No printer takes part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// A relation and its arguments, in prefix order.
    Atom(RelationId, Vec<Argument>),
    /// The terms of an axiom in prefix order, each with its number of arguments and its string.
    Axiom(Vec<(Op, usize, Box<str>)>),
}

/// An argument of an atom.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// Numbered by first occurrence.
    Variable(Variable),
    /// Small integers too are constants here.
    Constant(Constant),
    /// The record of so many arguments that follow.
    Record(usize),
}

impl Asked<'_> {
    /// What the goal says.
    pub fn meaning(&self, goal: GoalId) -> Meaning {
        match self {
            Asked::Datalog(_, it) => it.meaning(goal),
            Asked::Owl(_, it) => it.meaning(goal),
        }
    }

    /// The names and literals of the goal that the theory lacks, as they are printed.
    pub fn new_names(&self, goal: GoalId) -> Vec<String> {
        match self {
            Asked::Datalog(_, it) => it.new_names(goal),
            Asked::Owl(_, it) => it.new_names(goal),
        }
    }
}
