//! Checked results as plain data in the user's notation, for any renderer.

mod changes;
mod concepts;
mod counter_model;
mod datalog_proof;
mod dl_cases;
mod dl_example;
mod dl_proof;
mod el_proof;
mod facts;
mod faults;
mod hierarchy;
mod laconic;
mod proof;
mod repairs;
mod sets;
mod usage;
mod why_not;

pub use changes::{Change, Changes, Diff, Flip, Loss, RelationChanges, Trace};
pub use concepts::Concepts;
pub use counter_model::{CounterExample, Parents, Successor};
pub use facts::Facts;
pub use faults::{Entity, Faults, Grounds, RankedAxiom, Repairs, Root};
pub use hierarchy::Placement;
pub use laconic::{Laconic, WeakenedAxiom};
pub use proof::{Derivation, Node, NodeId, Proof, Reason, Size};
pub use repairs::{Edit, reliances};
pub use sets::Sets;
pub use why_not::{Cause, CauseKind, Lookalike, Obstacle, WhyNot};
pub use whycert_verdict::Taxonomy;
