//! OWL 2 EL, reduced to a few core forms.

mod evidence;
mod ontology;

pub use evidence::{Back, Element, Evidence, Model, Step, Witness};
pub use ontology::{
    Axiom, Concept, ConceptId, Core, Goal, LITERAL, NOTHING, Ontology, Part, PartId, Questions,
    RoleId, Sort, THING,
};
