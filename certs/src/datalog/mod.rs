//! Datalog with negation, arithmetic and aggregates, under the well-founded semantics.

mod changes;
mod choice;
mod constant;
mod dependencies;
mod evidence;
mod filter;
mod function;
mod functions;
mod intervals;
mod kinds;
pub mod pattern;
mod program;
mod range;
mod range_tree;
mod renumber;
mod rewrite;
mod row_keys;
mod value;

pub use changes::{Aim, ChangeId, Changes, Fate, Trial};
pub use choice::{Choice, Functor, Primitive, Purpose};
pub use constant::{Constant, Datum, rearranged};
pub use dependencies::{Reading, each_atom};
pub use evidence::{Demand, Evidence, FALSE, Facts, Model, Plan, Step, TRUE, UNDEFINED};
pub use filter::{Filter, Wanted};
pub use function::{Fold, Function, Test};
pub use functions::{Arithmetic, Undefined};
pub use intervals::Source;
pub use kinds::{Kind, Kinds};
pub use program::{
    Aggregate, Atom, Goal, Literal, MAX_AGGREGATE_NESTING, MAX_ARITY, MAX_BODY, MAX_VARIABLES,
    Program, Questions, Relation, RelationId, Rule, RuleId, Term, Variable,
};
pub use range::{MAX_RANGE, Range};
pub use range_tree::{Cursor, MANY_CANDIDATES, RangeTree, RangeTrees};
pub use rewrite::{
    Classes, MAX_REWRITES, Member, Rewrite, Rewritten, Role, Transitivity, tail_call,
};
pub use value::{MAX_STRING, Meaning, Rows, Value};
