//! OWL 2 ontologies in every common format, their core form and their goals.

mod builder;
mod op;
mod terms;
pub mod vocabulary;

pub use builder::{Builder, FileId, Source};
pub use op::{Kind, Op, Rest};
pub use terms::{MAX_AXIOM_TERMS, MAX_NESTING, TermId, Terms};
