//! What is wrong with an ontology, and what would repair it.

use serde::Serialize;
use whycert_verdict::{Citation, Verdict};

use super::{Laconic, Loss};

/// The unsatisfiable classes and properties of an ontology, or its inconsistency.
#[derive(Debug, Default, Serialize)]
pub struct Faults {
    /// Whether the ontology has a model. If not, the one root is `owl:Thing`.
    pub consistent: bool,
    /// The IRIs of the properties that can have no instance; none if the ontology is inconsistent.
    pub unsatisfiable_properties: Vec<String>,
    /// Those with the most derived ones first. Each fault is a root, or derived from one.
    pub roots: Vec<Root>,
    /// Faults that those hide: the first repair needs further axioms for them.
    pub hidden: Vec<Root>,
    /// The axioms that take part in the faults, those in the most first.
    pub ranking: Vec<RankedAxiom>,
    /// The ways to end all the faults.
    #[serde(flatten)]
    pub repairs: Repairs,
}

impl Faults {
    /// The roots, and then the hidden ones.
    pub fn all(&self) -> impl Iterator<Item = &Root> {
        self.roots.iter().chain(&self.hidden)
    }

    /// The name and the justification of each of those that has one.
    pub fn explained(&self) -> impl Iterator<Item = (&str, &Laconic)> {
        self.all().filter_map(|it| Some((&*it.entity.name, it.justification.as_ref()?)))
    }
}

/// A named class or property.
#[derive(Clone, Debug, Serialize)]
pub struct Entity {
    /// Its label or short name.
    pub name: String,
    /// Its IRI.
    pub iri: String,
    /// Whether it is a property.
    #[serde(rename = "property")]
    pub is_property: bool,
}

/// An unsatisfiable class or property whose evidence passes through no other.
#[derive(Debug, Serialize)]
pub struct Root {
    /// The class or property.
    #[serde(flatten)]
    pub entity: Entity,
    /// The others whose proofs pass through this one, or whose justifications hold its own.
    #[serde(rename = "heirs")]
    pub derived: Vec<Entity>,
    /// The numbers of the axioms of its justification or, if it has none here, of its proof.
    pub axioms: Vec<u32>,
    /// Only the first roots have one.
    pub justification: Option<Laconic>,
}

/// An axiom that takes part in faults.
#[derive(Debug, Serialize)]
pub struct RankedAxiom {
    /// The axiom.
    #[serde(flatten)]
    pub axiom: Citation,
    /// The number of roots, hidden or not, that have it in [`Root::axioms`].
    pub faults: usize,
    /// What speaks for and against it.
    #[serde(flatten)]
    pub grounds: Grounds,
}

/// What makes an axiom more or less likely to be the mistake. It is advice, and is not verified.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Grounds {
    /// Whether the earlier version lacks it, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recent: Option<bool>,
    /// Whether an imported file has it.
    pub imported: bool,
    /// How many satisfiable names lie below what it is about, or use that.
    pub reach: usize,
}

/// Minimal repairs, each of which makes an ontology coherent. The likeliest mistake comes first.
#[derive(Debug, Default, Serialize)]
pub struct Repairs {
    /// The axioms of each, in source order.
    #[serde(rename = "repairs")]
    pub sets: Vec<Vec<Citation>>,
    /// There are at least so many minimal repairs.
    #[serde(rename = "repair_count")]
    pub count: usize,
    /// Whether it is verified that there are no more.
    #[serde(rename = "repair_count_exact")]
    pub is_count_exact: bool,
    /// What else each would lose. Empty if the ontology is inconsistent.
    pub losses: Vec<Loss>,
    /// Whether it is verified that no repair is smaller than the first.
    pub smallest: bool,
    /// The number of axioms that no repair, here or smaller, was allowed to remove.
    pub kept: usize,
    /// The kernel's verdict on them and on the classification, if there was a search.
    #[serde(skip)]
    pub verdict: Option<Verdict>,
    /// Why there is no repair here, if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}
