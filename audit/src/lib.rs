//! Reads what other people and programs claim, and judges it by the kernel's results.
//!
//! The [`Command`] audits a `derivation`, an engine's `relations`, a `taxonomy`, or `sets` of axioms.
//! For a derivation:
//!
//! 1. `read` turns its file into [`Written`] steps.
//! 2. [`Written::pose`] makes each statement a goal about the user's own theory.
//! 3. [`Posed::judge`] has the goals proved and checked, and compares each step with the result.
//!
//! ```
//! use whycert_audit::{Fault, Rules, read_steps};
//! use whycert_engine::{Reasoner, Settings};
//! use whycert_syntax::Document;
//!
//! let document = Document::load("../examples/academic.dl".as_ref(), None)?;
//! let posed = read_steps(&document, "1. student(erin)\n2. person(erin), from 1").pose(&[])?;
//! let (audit, _) = posed.judge(&Reasoner::new(&document, Settings::default()), Rules::default())?;
//! assert_eq!(audit.first_fault(false), Some((Fault::SkipsSteps, Some(1))));
//! assert_eq!(audit.first_fault(true), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod command;
mod comparison;
mod derivation;
mod explanation;
mod outcomes;
mod read;
mod relations;
mod sets;
mod support;
mod taxonomy;

pub use command::{Command, Source};
pub use derivation::fault::{Fault, Observed, diagnose};
pub use derivation::linked::{Grounds, Linked, Premise, Step};
pub use derivation::written::{Origin, Posed, Unread, Written};
pub use derivation::{Audit, JudgedGoal, JudgedStep, Rules};
pub use read::{
    Hierarchy, LATEX_SUBSUMPTIONS, Side, Sort, Subsumption, Task, Trace, has, is_listing,
    is_neutral, quantifier, read_answer, read_steps, require_distinct_keys,
};
pub use sets::{ClaimedSet, SetVerdict, examine};

/// How many faults of each sort are listed without `--limit`.
const DEFAULT_LIMIT: usize = 10;
