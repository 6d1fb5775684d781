//! Carries a stored certificate over to the present: from an older format, or from an earlier
//! version of its theory.
//!
//! Nothing here is trusted. It only renumbers evidence, which the kernel then checks against the
//! user's files like any other.
//!
//! 1. [`cited`] adds to a checked certificate what its proofs use, by content.
//! 2. [`Stored`] reads it again, in any format, and [`Stored::upgraded`] gives the current one.
//! 3. If the theory has been edited, [`Survivors`] finds the claims whose axioms are still there.

mod datalog;
mod dl;
mod el;
mod lists;
mod stored;
mod survivors;
mod terms;

pub use datalog::premises as datalog_premises;
pub use el::citations as el_citations;
pub use stored::Stored;
pub use survivors::{Change, Lapse, Survivors, cited};

/// The numbers in a certificate do not fit together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;
