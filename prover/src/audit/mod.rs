//! Turns what someone else claims into evidence for the kernel.
//!
//! `steps` puts a foreign derivation in order. `datalog` makes each of its steps a step of a
//! certificate, by `matching`, and `grounds` tells a gap from a wrong turn. `horn` finds the axioms
//! that a goal needs, for steps about an ontology and for the claimed `sets`.

mod datalog;
mod fault;
mod grounds;
mod horn;
mod matching;
mod sets;
mod steps;

pub use datalog::{Matched, elaborate};
pub use fault::{Fault, Observed, diagnose};
pub use horn::Horn;
pub use matching::aggregates;
pub use sets::examine;
pub use steps::{Grounds, Linked, Premise, Step};
