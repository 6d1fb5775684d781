//! Checked results as plain data in the user's notation, for any renderer.

mod concepts;
mod counter_model;
mod datalog_proof;
mod el_proof;
mod facts;
mod proof;
mod sets;
mod taxonomy;
mod why_not;

pub use concepts::Concepts;
pub use counter_model::{CounterExample, Successor};
pub use facts::Facts;
pub use proof::{Derivation, Node, NodeId, Proof, Reason, Size};
pub use sets::Sets;
pub use taxonomy::Taxonomy;
pub use why_not::{Attempt, WhyNot};
