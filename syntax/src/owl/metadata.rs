//! What a file says that is no part of its logic, though the table of terms has it.

use hashbrown::{HashMap, HashSet};

use super::{Op, TermId, Terms};

/// The statements that the OWL API reads as annotations or passes over, such as SHACL shapes.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    /// The text of each `Unmapped` statement of RDF, and its triples' predicates if all are metadata.
    unmapped: HashMap<String, Option<HashSet<String>>>,
    /// The IRIs of the properties that nothing declares and no axiom is about.
    idle_properties: HashSet<String>,
    /// The IRI of each `alt_id` of an OBO file, with the id that it was merged into.
    pub alt_ids: HashMap<String, String>,
}

impl Metadata {
    pub fn unmapped(&mut self, text: &str, predicate: &str, is_metadata: bool) {
        let entry = self.unmapped.entry(text.to_owned()).or_insert_with(|| Some(HashSet::new()));
        match entry {
            Some(predicates) if is_metadata => _ = predicates.insert(predicate.to_owned()),
            _ => *entry = None,
        }
    }

    pub fn idle_property(&mut self, iri: &str) {
        self.idle_properties.insert(iri.to_owned());
    }

    /// The `axioms` on which no "no" can hang, however little of them is understood. That ends once
    /// their property is in one of the `others`, or in an axiom that is no mere assertion.
    pub fn among(
        &self,
        terms: &Terms,
        axioms: &[TermId],
        others: impl Iterator<Item = TermId>,
    ) -> HashSet<TermId> {
        if self.unmapped.is_empty() && self.idle_properties.is_empty() {
            return HashSet::new();
        }
        let is_assertion =
            |it| matches!(terms.op(it), Op::ObjectPropertyAssertion | Op::DataPropertyAssertion);
        let mut used = HashSet::new();
        for term in axioms.iter().copied().filter(|&it| !is_assertion(it)).chain(others) {
            terms.for_each_leaf(term, &mut |leaf| {
                if matches!(terms.op(leaf), Op::ObjectProperty | Op::DataProperty) {
                    used.insert(terms.text(leaf));
                }
            });
        }
        let is_metadata = |&axiom: &TermId| match (terms.op(axiom), terms.args(axiom)) {
            (Op::Unmapped, _) => {
                let predicates = self.unmapped.get(terms.text(axiom)).and_then(Option::as_ref);
                predicates.is_some_and(|all| all.iter().all(|it| !used.contains(it.as_str())))
            }
            (Op::DataPropertyAssertion, &[property, ..]) => {
                let iri = terms.text(property);
                self.idle_properties.contains(iri) && !used.contains(iri)
            }
            _ => false,
        };
        axioms.iter().copied().filter(is_metadata).collect()
    }
}
