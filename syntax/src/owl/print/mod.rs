//! Text for axioms, goals, concepts, roles and parts.

mod concept;
mod manchester;

pub use concept::Expressions;

use super::functional::Writer;
use super::names::Names;
use super::{TermId, Terms};

/// A way to write axioms and expressions. An axiom written in any of them can be read as a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Manchester syntax, with labels or local names.
    Manchester,
    /// Functional syntax, with the ontology's prefixes.
    Functional,
    /// Functional syntax with full IRIs, as in certificates.
    Canonical,
}

pub fn text(terms: &Terms, names: &Names, term: TermId, notation: Notation) -> String {
    match notation {
        Notation::Manchester => manchester::write(terms, names, term),
        Notation::Functional => Writer { terms, names: Some(names) }.text(term),
        Notation::Canonical => Writer { terms, names: None }.text(term),
    }
}
