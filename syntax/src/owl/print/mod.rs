//! Text for axioms, goals, concepts, roles and parts.

mod concept;
mod manchester;

pub use concept::Expressions;

use super::functional::Writer;
use super::names::Names;
use super::{Kind, TermId, Terms};

/// A way to write axioms and expressions. An axiom written in any of them can be read as a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Manchester syntax, with labels or local names. An axiom that it would leave ambiguous, since
    /// one IRI is both a class and a property, say, is in functional syntax.
    Manchester,
    /// Functional syntax, with the ontology's prefixes.
    Functional,
    /// Functional syntax with full IRIs, as in certificates.
    Canonical,
}

pub fn text(terms: &Terms, names: &Names, term: TermId, notation: Notation) -> String {
    let mut punned = false;
    if notation == Notation::Manchester && terms.op(term).kind() == Kind::Axiom {
        terms.for_each_leaf(term, &mut |leaf| punned |= names.is_punned(terms.text(leaf)));
    }
    match notation {
        Notation::Manchester if !punned => manchester::write(terms, names, term),
        Notation::Manchester | Notation::Functional => {
            Writer { terms, names: Some(names) }.text(term)
        }
        Notation::Canonical => Writer { terms, names: None }.text(term),
    }
}
