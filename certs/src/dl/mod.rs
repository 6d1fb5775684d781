//! OWL 2 DL: the form of an ontology that goes beyond EL, and the evidence about it.

mod evidence;
mod ontology;

pub use evidence::{
    Automaton, Axioms, Edge, Evidence, Instance, Law, Model, Node, Proof, Refutation, State, Step,
    Witness,
};
pub use ontology::{Atom, Concept, Expression, Goal, Literal, Ontology, Part, Role, Term};

pub use crate::el::{ConceptId, LITERAL, NOTHING, PartId, Sort, THING};
