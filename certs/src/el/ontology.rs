//! Ontologies and goals in core form.
//!
//! An interpretation has elements of two sorts: objects, of which there is at least one, and data
//! values. Concepts are sets of elements, and roles lead from objects to elements of one sort.

use serde::{Deserialize, Serialize};

use crate::id::id;
use crate::{AxiomId, Digest, Text};

id! {
    /// A position in the table of concepts: the ontology's, then the questions', then the evidence's.
    ConceptId
}
id! {
    /// A position in the table of roles: the ontology's, then the questions'.
    RoleId
}
id! {
    /// A position in the table of parts: the ontology's, then the questions'.
    PartId
}

/// The id of [`Concept::Thing`].
pub const THING: ConceptId = ConceptId(0);
/// The id of [`Concept::Nothing`].
pub const NOTHING: ConceptId = ConceptId(1);
/// The id of [`Concept::Literal`].
pub const LITERAL: ConceptId = ConceptId(2);

/// A class expression or data range. It refers to earlier concepts only.
///
/// A variant with no fields is a name, told from the others by its id alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concept {
    /// Every object. At id [`THING`] only.
    Thing,
    /// No element. At id [`NOTHING`] only.
    Nothing,
    /// Every data value. At id [`LITERAL`] only.
    Literal,
    /// A named class: a set of objects.
    Class,
    /// A set of objects that stands for an expression which has no core form, or for a fresh name.
    StandIn,
    /// A named individual: exactly one object. Keys apply to it.
    Individual,
    /// An anonymous individual: exactly one object.
    Anonymous,
    /// A set of data values.
    Datatype,
    /// A literal's value: exactly one data value.
    Value,
    /// The elements of both. Its sort is that of the first.
    And(ConceptId, ConceptId),
    /// The objects with a successor in the concept.
    Some(RoleId, ConceptId),
    /// The objects that are their own successor.
    HasSelf(RoleId),
    /// The objects with no successor outside the concept. In evidence only.
    Only(RoleId, ConceptId),
}

/// The sort of an element, or of a role's successors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Sort {
    /// An object.
    Object,
    /// A data value.
    Data,
}

/// A core axiom.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    /// `C ⊑ D`
    Sub(ConceptId, ConceptId),
    /// No two of these concepts, which are strictly ascending, share an element.
    Disjoint(Vec<ConceptId>),
    /// `r ⊑ s`, both of one sort.
    SubRole(RoleId, RoleId),
    /// `r ∘ s ⊑ t`, all object roles.
    Chain(RoleId, RoleId, RoleId),
    /// Every successor by the role is in the concept.
    Range(RoleId, ConceptId),
    /// The object role joins every object to every object.
    Universal(RoleId),
    /// No object has two successors by the data role.
    Functional(RoleId),
    /// Two named individuals in the concept are the same if, for each of the roles, they share a
    /// successor that is a named individual or a data value.
    Key(ConceptId, Vec<RoleId>),
}

/// Concepts, roles and core axioms. Complex concepts are distinct from one another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Core {
    /// The concepts.
    pub concepts: Vec<Concept>,
    /// The sort of each role.
    pub roles: Vec<Sort>,
    /// Each part with the axiom that it is part of, ascending by axiom. Background parts have no
    /// axiom and come anywhere: they are true of what stand-ins, datatypes and built-in names mean.
    pub parts: Vec<(Part, Option<AxiomId>)>,
}

/// A logical axiom, of which the kernel sees the parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Axiom {
    /// Its parts say all that it says.
    Whole,
    /// Its parts, if it has any, follow from it but say less.
    Partial,
}

/// An ontology with its imports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Ontology {
    /// The digest of the names and canonical axioms that the rest was made from.
    pub source: Digest,
    /// The distinct logical axioms in canonical order.
    pub axioms: Vec<Axiom>,
    /// Their core form.
    pub core: Core,
}

impl Ontology {
    /// What a classification places: `owl:Thing`, the named classes and the named individuals.
    pub fn subjects(&self) -> impl Iterator<Item = ConceptId> + Clone {
        let placed =
            |concept| matches!(concept, Concept::Thing | Concept::Class | Concept::Individual);
        let concepts = ConceptId::all().zip(&self.core.concepts);
        concepts.filter(move |(_, it)| placed(**it)).map(|(id, _)| id)
    }
}

/// Goals about an ontology.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Questions {
    /// What the goals add to the ontology's tables. Its parts are all background.
    pub core: Core,
    /// The goals.
    pub goals: Vec<Goal>,
}

/// An axiom that is asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Goal {
    /// Reading this against the ontology gives this goal again.
    pub text: Text,
    /// Pairs `C ⊑ D`. The goal is entailed if all of them are.
    pub inclusions: Vec<(ConceptId, ConceptId)>,
    /// Whether the goal is entailed only if all of them are. If not, no "no" can be certified.
    pub exact: bool,
}
