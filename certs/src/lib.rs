//! The data that whycert's parts exchange: theories, goals and certificates.
//!
//! A [`Theory`] and its [`Questions`] are the statement, read from the user's own files. A
//! [`Certificate`] is the proof, and may come from anywhere. Nothing in this crate reasons.
//!
//! ```
//! use whycert_certs::{Certificate, Evidence, Theory};
//!
//! let theory = Theory::El(Default::default()).digest();
//! let evidence = Evidence::El(Default::default());
//! let certificate = Certificate { theory, goals: vec![], claims: vec![], evidence, citations: None };
//! let mut bytes = Vec::new();
//! certificate.write_binary(&mut bytes)?;
//! assert_eq!(Certificate::decode(&bytes)?, certificate);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod certificate;
pub mod citations;
mod components;
pub mod datalog;
mod digest;
pub mod dl;
pub mod el;
mod encoding;
mod flat_lists;
mod id;
mod text;

pub use certificate::{Blockers, Certificate, Claim, Coverage, Evidence, Explanation};
pub use citations::Citations;
pub use components::strong_components;
pub use digest::Digest;
pub use encoding::{DecodeError, Export, FORMAT_VERSION, MAGIC, MAX_CLAIMS, Subset};
pub use flat_lists::Lists;
pub use id::Id;
pub use text::Text;

use serde::{Serialize, Serializer};

use crate::id::id;

id! {
    /// An axiom's position in its theory: what justifications and repairs are made of.
    AxiomId
}
/// A goal's position in [`Certificate::goals`]. It is a plain number, since callers write it: the
/// finding about the first goal that they posed is `Entailed(0)`.
pub type GoalId = u32;
id! {
    /// A step's position in its derivation.
    StepId
}

/// The logical content of a user's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Theory {
    /// A Datalog program with its input facts.
    Datalog(datalog::Program),
    /// An ontology with its imports.
    El(el::Ontology),
}

/// A program with choices is a variant of its own, so that no checker can overlook them.
impl Serialize for Theory {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Theory::Datalog(it) if it.choices.is_empty() => {
                out.serialize_newtype_variant("Theory", 0, "Datalog", it)
            }
            Theory::El(it) => out.serialize_newtype_variant("Theory", 1, "El", it),
            Theory::Datalog(it) => {
                out.serialize_newtype_variant("Theory", 2, "WithChoices", &(it, &it.choices))
            }
        }
    }
}

impl Theory {
    /// The name by which certificates refer to this theory.
    pub fn digest(&self) -> Digest {
        Digest::of(self)
    }

    /// Axioms are numbered from 0 up to this.
    pub fn axiom_count(&self) -> usize {
        match self {
            Theory::Datalog(program) => program.axiom_count(),
            Theory::El(ontology) => ontology.axioms.len(),
        }
    }
}

/// The goals of one certificate, read against one theory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Questions {
    /// Goals about a program.
    Datalog(datalog::Questions),
    /// Goals about an ontology.
    El(el::Questions),
}

impl Questions {
    /// The canonical text of each goal, as [`Certificate::goals`] must list it.
    pub fn texts(&self) -> Vec<Text> {
        match self {
            Questions::Datalog(it) => it.goals.iter().map(|goal| goal.text.clone()).collect(),
            Questions::El(it) => it.goals.iter().map(|goal| goal.text.clone()).collect(),
        }
    }
}
