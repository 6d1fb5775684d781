//! The axioms that the reasoning did without.

use whycert_certs::AxiomId;
use whycert_syntax::Document;
use whycert_verdict::Citation;

use crate::document::{Block, Body};

/// Writes how many there are of each kind, and then each of them.
pub(crate) fn left_out(body: &mut Body, document: &Document, axioms: &[AxiomId]) {
    let Document::Owl(ontology) = document else { return };
    let kinds = ontology.count_by_kind(axioms).into_iter();
    let kinds = Vec::from_iter(kinds.map(|(kind, count)| format!("{count} {kind}"))).join(", ");
    let note = format!("They might overturn a \"no\", but never a \"yes\". By kind: {kinds}.");
    body.push(Block::Note(note));
    let cited = axioms.iter().map(|&it| Citation::of(document, it).to_string());
    body.list("Left out, wholly or in part", axioms.len(), cited);
}
