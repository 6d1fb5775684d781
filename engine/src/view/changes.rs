//! How an edit or a repair changes what a theory entails.

use serde::Serialize;
use whycert_verdict::{Citation, Qualifications, Verdict};

/// Two versions of a theory, compared.
#[derive(Debug, Serialize)]
pub struct Diff {
    /// What is compared: `subsumption` or `fact`.
    #[serde(skip)]
    pub noun: &'static str,
    /// What the new version alone states and entails.
    pub gained: Changes,
    /// What the old version alone states and entails.
    pub lost: Changes,
    /// Whether there is no other change, as far as the supported axioms go.
    pub complete: bool,
    /// On the claim that the two entail the same.
    #[serde(skip)]
    pub verdict: Verdict,
}

/// What one version has over the other.
#[derive(Debug, Serialize)]
pub struct Changes {
    /// The number of its axioms that the other does not state.
    pub edited: usize,
    /// The first of those, in source order.
    pub edits: Vec<Citation>,
    /// The number of its entailments that the other does not have.
    pub count: usize,
    /// How many of those are edges, such as `A SubClassOf p some B`.
    pub edges: usize,
    /// In a program, how many of those each relation has: the output relations first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relations: Vec<RelationChanges>,
    /// The first of the entailments: those of output relations first, and then the direct ones.
    pub changes: Vec<Change>,
}

/// The facts of one relation that one version has over the other.
#[derive(Debug, Serialize)]
pub struct RelationChanges {
    /// The relation.
    pub name: String,
    /// Whether the program asks for it as an output.
    pub output: bool,
    /// The number of facts.
    pub count: usize,
}

/// One entailment that one version has over the other.
#[derive(Debug, Serialize)]
pub struct Change {
    /// In the user's notation.
    pub text: String,
    /// Whether it is a step of the taxonomy, a root unsatisfiable class, a given fact, or a fact
    /// with an edit in the last step of its proof.
    pub direct: bool,
    /// Whether it is an edge.
    pub edge: bool,
    /// Whether it is a fact of a relation that the program asks for as an output.
    pub output: bool,
    /// Only the first changes have one.
    #[serde(flatten)]
    pub trace: Option<Trace>,
}

/// What the verified proof of a [`Change`] rests on.
#[derive(Debug, Serialize)]
pub struct Trace {
    /// The axioms that the other version does not state, in source order: those of the proof, or
    /// else those of the last fact that it changes `through`.
    pub edits: Vec<Citation>,
    /// The same, if that last fact is one of the other version: axioms that this one does not state.
    pub opposite_edits: Vec<Citation>,
    /// The other axioms, in the order in which the proof uses them.
    pub unchanged: Vec<Citation>,
    /// If the proof has no edit: the negation or aggregate that an edit has changed, or all of them
    /// if it is not known which.
    pub conditions: Vec<String>,
    /// The way from that condition to the edit.
    pub through: Vec<Flip>,
}

/// A changed fact that a negation or an aggregate reads.
#[derive(Debug, Serialize)]
pub struct Flip {
    /// That negation or aggregate, as it holds in the proof of the fact before.
    pub condition: String,
    /// The fact.
    pub text: String,
    /// Whether the new version has it. Otherwise the old one does.
    pub gained: bool,
}

/// What else a repair would lose.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    /// What is compared: `subsumption` or `fact`.
    #[serde(skip)]
    pub noun: &'static str,
    /// The number of entailments lost, apart from the goals and the axioms removed.
    pub count: usize,
    /// The first few, the direct ones first.
    pub examples: Vec<String>,
    /// The disjointness, domains, ranges and the like that would no longer hold.
    pub constraints: Vec<String>,
    /// The number of facts gained, through negation or an aggregate.
    pub gained: usize,
    /// Whether nothing else is lost, as far as the supported axioms go.
    pub complete: bool,
    /// An unsupported axiom might add to either side.
    #[serde(flatten)]
    pub qualifications: Qualifications,
}
