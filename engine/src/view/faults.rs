//! What is wrong with an ontology, and what would mend it.

use serde::Serialize;
use whycert_verdict::Citation;

use super::{Loss, Story};

/// The unsatisfiable classes of an ontology, or its inconsistency.
#[derive(Debug, Default, Serialize)]
pub struct Faults {
    /// Whether the ontology has a model. If not, the one root is `owl:Thing`.
    pub consistent: bool,
    /// Those with the most heirs first. Each unsatisfiable class is a root, or the heir of one.
    pub roots: Vec<Root>,
    /// Faults that those hide: they remain when a smallest repair of the roots is removed.
    pub hidden: Vec<Root>,
    /// The axioms that take part in the faults, those in the most first.
    pub ranking: Vec<Suspect>,
    /// The ways to end all the faults.
    #[serde(flatten)]
    pub remedies: Remedies,
}

/// A named class.
#[derive(Clone, Debug, Serialize)]
pub struct Class {
    /// Its label or short name.
    pub name: String,
    /// Its IRI.
    pub iri: String,
}

/// An unsatisfiable class whose evidence passes through no other.
#[derive(Debug, Serialize)]
pub struct Root {
    /// The class.
    #[serde(flatten)]
    pub class: Class,
    /// The classes whose proofs pass through this one, or whose justifications hold its own.
    pub heirs: Vec<Class>,
    /// The numbers of the axioms of its justification or, if it has none here, of its proof.
    pub axioms: Vec<u32>,
    /// Only the first roots have one.
    pub justification: Option<Story>,
}

/// An axiom that takes part in faults.
#[derive(Debug, Serialize)]
pub struct Suspect {
    /// The axiom.
    #[serde(flatten)]
    pub axiom: Citation,
    /// The number of roots, hidden or not, that have it in [`Root::axioms`].
    pub faults: usize,
}

/// Minimal repairs of one size, each of which makes an ontology coherent.
#[derive(Debug, Default, Serialize)]
pub struct Remedies {
    /// The axioms of each, in source order.
    pub repairs: Vec<Vec<Citation>>,
    /// What else each would lose. Empty if the ontology is inconsistent.
    pub losses: Vec<Loss>,
    /// Whether it is verified that no repair is smaller.
    pub smallest: bool,
    /// The number of axioms that no repair, here or smaller, was allowed to remove.
    pub kept: usize,
    /// Whether an unsupported axiom might make a class unsatisfiable all the same.
    #[serde(skip)]
    pub supported_part_only: bool,
    /// Why there is no repair here, if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}
