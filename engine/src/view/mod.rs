//! Checked results as plain data in the user's notation, for any renderer.

mod changes;
mod concepts;
mod counter_model;
mod datalog_proof;
mod edits;
mod el_proof;
mod facts;
mod faults;
mod proof;
mod sets;
mod story;
mod surplus;
mod taxonomy_files;
mod why_not;

pub use changes::{Change, Changes, Diff, Loss, Trace};
pub use concepts::Concepts;
pub use counter_model::{CounterExample, Successor};
pub use edits::edits;
pub use facts::Facts;
pub use faults::{Class, Faults, Remedies, Root, Suspect};
pub use proof::{Derivation, Node, NodeId, Proof, Reason, Size};
pub use sets::Sets;
pub use story::{Needed, Story};
pub use surplus::{Entailment, Surplus};
pub use taxonomy_files::TaxonomyFiles;
pub use why_not::{Attempt, WhyNot};
pub use whycert_verdict::Taxonomy;
