//! A justification without the parts that play no role.

use serde::Serialize;
use whycert_verdict::{Citation, Qualifications};

use super::Proof;

/// A justification, with the part of each axiom that plays a role.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Laconic {
    /// In the order of [`Proof::axioms_by_use`].
    pub axioms: Vec<WeakenedAxiom>,
    /// The goal's proof from those parts alone.
    #[serde(skip)]
    pub proof: Proof,
    /// Whether every way to strike out more was tried.
    pub exhaustive: bool,
    /// An axiom's unsupported remainder might make another one spare.
    #[serde(flatten)]
    pub qualifications: Qualifications,
}

/// One axiom of a [`Laconic`].
#[derive(Clone, Debug, Serialize)]
pub struct WeakenedAxiom {
    /// The axiom as it is written.
    #[serde(flatten)]
    pub axiom: Citation,
    /// A weaker axiom that follows from it, and serves as well.
    pub weakened: Option<String>,
}
