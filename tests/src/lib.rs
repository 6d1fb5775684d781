//! References, generators and checks for testing whycert from the outside.
//!
//! [`datalog`] and [`owl`] share nothing with whycert: they have their own syntax trees, and reach
//! it as source text. A [`Subject`] pairs such a [`Case`] with what whycert read from that text.

pub mod agreement;
mod case;
pub mod datalog;
pub mod dl;
mod family;
pub mod forgery;
mod judge;
pub mod owl;
pub mod sexpr;
mod subject;
pub mod subsets;
mod tally;

pub use case::Case;
pub use family::Family;
pub use subject::{Subject, Truth};
pub use tally::Tally;

/// What whycert got wrong, in words.
pub type Fault = String;
