//! Manchester syntax: ontologies as frames, and single axioms as Protégé shows them.

mod axioms;
mod expressions;
mod file_names;
mod frames;
mod lexer;

pub use axioms::axiom;
pub(in crate::owl) use file_names::Header;
pub(in crate::owl) use frames::read;
pub use lexer::{is_keyword, tokens};
