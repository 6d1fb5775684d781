//! Prove, then check. Every answer here has been through the kernel.
//!
//! A [`Reasoner`] answers questions about a document in the user's names, and [`view`] turns its
//! results into proofs, taxonomies and sets. [`certify`] does the same for a bare core theory.
//!
//! The engine has no terminal, clock or signal handler. A program lends it those as a [`Host`].

mod asserted;
mod certify;
mod changes;
mod debug;
mod diff;
mod edges;
mod host;
mod laconic;
mod lists;
mod logic;
mod modules;
mod profile;
mod reasoner;
mod redundant;
mod stored;
pub mod view;

pub use certify::{Settings, Uncertified, certify};
pub use changes::{Changed, has_plain_repairs};
pub use debug::{DebugOptions, Diagnosis};
pub use diff::{Detail, edits};
pub use edges::Edges;
pub use host::Host;
pub use laconic::NOT_FOR_PROGRAMS;
pub use lists::Explained;
pub use logic::dl_form;
pub use modules::Modules;
pub use profile::RuleStats;
pub use reasoner::{Goals, Reasoner};
