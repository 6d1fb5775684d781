//! Datalog with negation, arithmetic and aggregates, under the well-founded semantics.

mod choice;
mod evidence;
mod intervals;
mod kinds;
pub mod pattern;
mod program;
mod range_tree;
mod renumber;
mod rewrite;
mod value;

pub use choice::{Choice, Functor, Primitive, Purpose};
pub use evidence::{Demand, Evidence, FALSE, Facts, Model, Plan, Step, TRUE, UNDEFINED};
pub use intervals::{Filter, Source};
pub use kinds::{Kind, Kinds};
pub use program::{
    Aggregate, Arithmetic, Atom, Fold, Function, Goal, Literal, MAX_AGGREGATE_NESTING, MAX_ARITY,
    MAX_BODY, MAX_VARIABLES, Program, Questions, Relation, RelationId, Rule, RuleId, Term, Test,
    Variable,
};
pub use range_tree::{Cursor, MANY_CANDIDATES, RangeTree, RangeTrees};
pub use rewrite::{
    Classes, MAX_REWRITES, Member, Rewrite, Rewritten, Role, Transitivity, tail_call,
};
pub use value::{Constant, MAX_STRING, Meaning, Rows, Value};
