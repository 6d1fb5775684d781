//! Datalog with negation, arithmetic and aggregates, under the well-founded semantics.

mod choice;
mod evidence;
mod kinds;
pub mod pattern;
mod program;
mod renumber;
mod value;

pub use choice::{Choice, Functor, Primitive, Purpose};
pub use evidence::{Demand, Evidence, FALSE, Facts, Model, Plan, Step, TRUE, UNDEFINED};
pub use kinds::{Kind, Kinds};
pub use program::{
    Aggregate, Arithmetic, Atom, Fold, Function, Goal, Literal, MAX_AGGREGATE_NESTING, MAX_ARITY,
    MAX_BODY, MAX_VARIABLES, Program, Questions, Relation, RelationId, Rule, RuleId, Term, Test,
    Variable,
};
pub use value::{Constant, MAX_STRING, Meaning, Rows, Value};
