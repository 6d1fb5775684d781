//! What an RDF file says that is no part of its logic, though the table of terms has it.

use hashbrown::{HashMap, HashSet};

use super::{Op, TermId, Terms};

/// The statements that the OWL API reads as annotations or passes over, such as SHACL shapes.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    /// The text of each `Unmapped` statement of RDF, and whether every triple with it is metadata.
    unmapped: HashMap<String, bool>,
    /// The IRIs of the properties that nothing declares and no axiom is about.
    idle_properties: HashSet<String>,
}

impl Metadata {
    pub fn unmapped(&mut self, text: &str, is_metadata: bool) {
        *self.unmapped.entry(text.to_owned()).or_insert(true) &= is_metadata;
    }

    pub fn idle_property(&mut self, iri: &str) {
        self.idle_properties.insert(iri.to_owned());
    }

    /// Whether no "no" can hang on this axiom, however little of it is understood.
    pub fn has(&self, terms: &Terms, axiom: TermId) -> bool {
        match (terms.op(axiom), terms.args(axiom)) {
            (Op::Unmapped, _) => self.unmapped.get(terms.text(axiom)) == Some(&true),
            (Op::DataPropertyAssertion, &[property, ..]) => {
                self.idle_properties.contains(terms.text(property))
            }
            _ => false,
        }
    }
}
