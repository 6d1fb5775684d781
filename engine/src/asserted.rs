//! What an ontology says of its names outright, with no reasoning. It guides advice and chooses
//! among true statements, and no verdict rests on it.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use whycert_certs::el::{Concept, ConceptId, Part};
use whycert_certs::{AxiomId, Lists};
use whycert_syntax::owl::{Document, Op, TermId, Terms};

/// Each axiom with its term.
pub(crate) fn axioms(ontology: &Document) -> impl Iterator<Item = (AxiomId, TermId)> {
    AxiomId::below(ontology.ontology().axioms.len()).map(|it| (it, ontology.axiom_term(it)))
}

/// The classes, properties and individuals in a term, once for each mention.
pub(crate) fn entities(terms: &Terms, term: TermId) -> Vec<TermId> {
    let (mut found, mut waiting) = (Vec::new(), vec![term]);
    while let Some(term) = waiting.pop() {
        found.extend(terms.op(term).is_entity().then_some(term));
        waiting.extend(terms.args(term));
    }
    found
}

/// Each class or individual with a class that it is put in, alone or as part of an intersection.
pub(crate) fn subsumptions(ontology: &Document) -> Vec<(ConceptId, ConceptId)> {
    let core = &ontology.ontology().core;
    let (mut pairs, mut waiting) = (Vec::new(), Vec::new());
    for (part, _) in &core.parts {
        let Part::Sub(sub, sup) = *part else { continue };
        if matches!(core.concepts[sub], Concept::Class | Concept::Individual) {
            waiting.push(sup);
        }
        while let Some(sup) = waiting.pop() {
            match core.concepts[sup] {
                Concept::And(left, right) => waiting.extend([left, right]),
                Concept::Class => pairs.push((sub, sup)),
                _ => {}
            }
        }
    }
    pairs
}

/// For each class or individual, the classes of its [`subsumptions`].
pub(crate) fn parents(ontology: &Document) -> Lists<ConceptId> {
    Lists::grouped(subsumptions(ontology).into_iter())
}

/// The pairs of properties in one axiom such that an edge of the first helps to make one of the
/// second: as a subproperty, an inverse or a link of a chain.
pub(crate) fn property_links(terms: &Terms, axiom: TermId) -> Vec<(TermId, TermId)> {
    let (from, to) = match (terms.op(axiom), terms.args(axiom)) {
        (Op::SubObjectPropertyOf | Op::SubDataPropertyOf, &[sub, sup]) => (sub, sup),
        (
            Op::EquivalentObjectProperties
            | Op::EquivalentDataProperties
            | Op::InverseObjectProperties,
            _,
        ) => (axiom, axiom),
        _ => return Vec::new(),
    };
    let (from, to) = (entities(terms, from), entities(terms, to));
    from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to))).collect()
}

/// For each property's term, the properties that help to make its edges in one step.
pub(crate) fn feeding_properties(ontology: &Document) -> Lists<TermId> {
    let links = axioms(ontology).flat_map(|(_, term)| property_links(ontology.terms(), term));
    Lists::grouped(Vec::from_iter(links.map(|(from, to)| (to, from))).into_iter())
}

/// The `starts`, and all that any number of steps lead to from them.
pub(crate) fn reachable<T: Copy + Eq + Hash, Next: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    step: impl Fn(T) -> Next,
) -> FxHashSet<T> {
    let (mut seen, mut waiting) = (FxHashSet::default(), Vec::from_iter(starts));
    while let Some(item) = waiting.pop() {
        if seen.insert(item) {
            waiting.extend(step(item));
        }
    }
    seen
}
