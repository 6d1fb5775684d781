//! What the numbers in a certificate's proofs stand for.
//!
//! The kernel never reads these. When the theory has been edited, they let untrusted code renumber
//! the proofs that still stand, and the kernel then checks those against the theory as it is.
//!
//! Ids are those of the theory that the certificate names. A field called `gap` is the distance from
//! the id of the entry before, or from 0. A field called `shared` is how many bytes of the text before
//! are to be put in front of this one.

use serde::{Deserialize, Serialize};

use crate::datalog::{Constant, RelationId, RuleId, Value};
use crate::el::{Concept, ConceptId, Part};
use crate::{AxiomId, Digest, StepId, Text, dl};

/// The citations of one logic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Citations {
    /// Of a program.
    Datalog(OfProgram),
    /// Of an ontology.
    El(OfOntology),
    /// Of an ontology, by evidence of the kind `dl`.
    Dl(OfDlForm),
}

/// The parts of a program that some proofs use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OfProgram {
    /// `gap`, `shared` and the constant, for those of the program and the goals.
    pub constants: Vec<(u32, u8, Constant)>,
    /// The position in the table of the evidence's first constant.
    pub computed_from: u32,
    /// The relations of the rows, and those that negations and aggregates depend on.
    pub relations: Vec<CitedRelation>,
    /// The clauses.
    pub clauses: Vec<CitedClause>,
}

/// A relation, with those of its given rows that are used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CitedRelation {
    /// Its id.
    pub relation: RelationId,
    /// Its name.
    pub name: Text,
    /// The digest of all its rules and rows, if a negation or an aggregate depends on it.
    pub content: Option<Digest>,
    /// The `gap` of each row's axiom.
    pub axioms: Vec<u32>,
    /// The rows one after another.
    pub cells: Vec<Value>,
}

/// A clause that is not a plain fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CitedClause {
    /// Its id.
    pub axiom: AxiomId,
    /// The digest of its rules, by which it is looked up.
    pub content: Digest,
    /// How it was written, to name it once it is gone.
    pub text: Text,
    /// Each of its rules, with the number of premises and of bindings that a step takes.
    pub rules: Vec<(RuleId, u32, u32)>,
}

/// The parts of an ontology that some proofs and justifications use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OfOntology {
    /// The axioms and expressions. The other lists refer to them by position.
    pub terms: Vec<CitedTerm>,
    /// `gap` and term.
    pub axioms: Vec<(u32, u32)>,
    /// `gap`, the concept, and the term of one that is a name.
    pub concepts: Vec<(u32, Concept, Option<u32>)>,
    /// The id of the evidence's first concept.
    pub added_from: ConceptId,
    /// `gap` and term.
    pub roles: Vec<(u32, u32)>,
    /// `gap`, the part, and its axiom.
    pub parts: Vec<(u32, Part, Option<AxiomId>)>,
    /// Each step that finds two concepts disjoint by the background, with those concepts.
    pub apart: Vec<(StepId, ConceptId, ConceptId)>,
}

/// The same for proofs in the DL form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OfDlForm {
    /// The axioms and names. The other lists refer to them by position.
    pub terms: Vec<CitedTerm>,
    /// `gap` and term.
    pub axioms: Vec<(u32, u32)>,
    /// `gap`, the concept, and the term of one that is a name.
    pub concepts: Vec<(u32, dl::Concept, Option<u32>)>,
    /// The id of the evidence's first concept.
    pub added_from: ConceptId,
    /// `gap` and term.
    pub properties: Vec<(u32, u32)>,
    /// `gap`, the part, and its axiom.
    pub parts: Vec<(u32, dl::Part, Option<AxiomId>)>,
}

/// A term of `docs/reductions.md`, with the code of its constructor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CitedTerm {
    /// The code, `shared` and the string.
    Leaf(u8, u8, Text),
    /// The code, and the positions of earlier terms.
    Compound(u8, Vec<u32>),
}
