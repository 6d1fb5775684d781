//! OWL 2 ontologies in every common format, their core form and their goals.
//!
//! Readers fill a [`Builder`] with terms. A [`Document`] puts those in canonical form and reduces
//! them to the kernel's core form, and goals take the same way.

mod anonymous;
mod builder;
mod canonical;
mod derived;
mod dl;
mod document;
mod formats;
pub mod functional;
mod goal_text;
mod goals;
mod imports;
mod labels;
mod literal;
mod members;
mod metadata;
mod names;
mod op;
mod print;
mod properties;
mod reduce;
mod rollup;
mod terms;
#[cfg(test)]
mod tests;
pub mod vocabulary;
mod weaken;

pub use builder::{Builder, FileId, Source};
pub use derived::Restriction;
pub use dl::{Dl, Logic};
pub use document::Document;
pub use formats::{DEFAULT_BASE, Format, manchester_tokens, plain_rdf_xml, read_source};
pub use goals::Asked;
pub use op::{Kind, Op, Rest};
pub use print::Notation;
pub use properties::Property;
pub use reduce::Tables;
pub use terms::{MAX_AXIOM_TERMS, MAX_NESTING, TermId, Terms};
