//! Text for axioms, goals, concepts, roles and parts.

mod concept;
mod manchester;
mod rule;

pub use concept::Expressions;

use std::borrow::Cow;

use super::functional::Writer;
use super::names::Names;
use super::{Kind, Op, TermId, Terms};
use crate::escape_invisible;

/// A way to write axioms and expressions. An axiom written in any of them can be read as a goal;
/// a rule in Manchester syntax, only by an ontology that has it.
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
    let is_axiom = terms.op(term).kind() == Kind::Axiom;
    let rule = (notation == Notation::Manchester && terms.op(term) == Op::DLSafeRule)
        .then(|| rule::write(terms.text(term), names))
        .flatten();
    let text = match notation {
        _ if rule.is_some() => rule.unwrap_or_default(),
        Notation::Manchester if !is_axiom || fits_manchester(terms, names, term) => {
            manchester::write(terms, names, term)
        }
        Notation::Manchester | Notation::Functional => {
            Writer { terms, names: Some(names) }.text(term)
        }
        Notation::Canonical => return Writer { terms, names: None }.text(term),
    };
    if let Cow::Owned(escaped) = escape_invisible(&text) { escaped } else { text }
}

/// Whether the term would read back. It would not with a punned name, an IRI that starts as a
/// comparison does, or a tag or label that needs escapes. The readers let all of these pass.
fn fits_manchester(terms: &Terms, names: &Names, term: TermId) -> bool {
    let is_iri =
        |iri: &str| !iri.starts_with(|it: char| it.is_ascii_digit() || "+-=\"".contains(it));
    let is_word =
        |word: &str| word.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
    let (text, args) = (terms.text(term), terms.args(term));
    let fits = match terms.op(term) {
        Op::AnonymousIndividual => is_word(text),
        Op::TaggedLiteral => is_word(terms.text(args[1])),
        Op::Facet => is_iri(terms.text(args[0])),
        op => !op.is_entity() || (is_iri(text) && !names.is_punned(text)),
    };
    fits && args.iter().all(|&it| fits_manchester(terms, names, it))
}
