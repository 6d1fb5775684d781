//! Claims, and the evidence that both logics share.

use serde::{Deserialize, Serialize};

use crate::{AxiomId, Citations, Digest, GoalId, Lists, StepId, Text, datalog, dl, el};

/// Claims about one theory, with the evidence that they share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// The theory that the claims are about.
    pub theory: Digest,
    /// The goals in canonical text. A checker reads them against the theory for itself.
    #[serde(deserialize_with = "crate::encoding::bounded")]
    pub goals: Vec<Text>,
    /// What is claimed.
    #[serde(deserialize_with = "crate::encoding::bounded")]
    pub claims: Vec<Claim>,
    /// Derivations and models that the claims cite.
    pub evidence: Evidence,
    /// What the proofs and justifications use, by content, so that they can outlive edits.
    pub citations: Option<Citations>,
}

/// The evidence of one logic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// For a program.
    Datalog(datalog::Evidence),
    /// For an ontology.
    El(el::Evidence),
    /// For an ontology, read in DL form.
    Dl(dl::Evidence),
}

/// One statement about the theory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Claim {
    /// The goal follows from the theory.
    Entailed {
        /// Must have no variables.
        goal: GoalId,
        /// The step that concludes a Datalog goal, or one step per inclusion of an OWL goal.
        steps: Vec<StepId>,
    },
    /// The goal does not follow. In Datalog: it is false in the well-founded model.
    NotEntailed {
        /// Must have no variables.
        goal: GoalId,
        /// The counter-model's position. A Datalog certificate has one model, so 0.
        model: u32,
    },
    /// The Datalog goal is neither true nor false in the well-founded model.
    Undefined {
        /// Must have no variables.
        goal: GoalId,
    },
    /// The model holds every instance of the Datalog goal that is true or undefined.
    Answers {
        /// May have variables.
        goal: GoalId,
    },
    /// The model is the whole well-founded model of the program: without negation, the least one.
    LeastModel,
    /// The derivation holds every subsumption between names.
    Classification {
        /// One for each of [`el::Ontology::subjects`], in that order.
        witnesses: Vec<el::Witness>,
    },
    /// Each set, with the kept axioms, entails one of the goals, and no smaller part of it does.
    Justifications(Explanation),
    /// Without any one set the theory entails none of the goals, and no smaller part achieves that.
    Repairs(Explanation),
    /// The model holds these relations of the program whole.
    PartialModel {
        /// Ascending, and at least one.
        relations: Vec<datalog::RelationId>,
    },
    /// As `Justifications` of a Datalog goal, but each negation and aggregate keeps the value that it
    /// has in the whole program.
    Supports(Explanation),
    /// Each set of removals and added facts makes the Datalog goals fail, or hold.
    Changes(Box<datalog::Changes>),
}

impl Claim {
    /// The goals that it is about.
    pub fn goals(&self) -> &[GoalId] {
        match self {
            Claim::Entailed { goal, .. }
            | Claim::NotEntailed { goal, .. }
            | Claim::Undefined { goal }
            | Claim::Answers { goal } => std::slice::from_ref(goal),
            Claim::Justifications(list) | Claim::Repairs(list) | Claim::Supports(list) => {
                &list.goals
            }
            Claim::Changes(changes) => &changes.list.goals,
            Claim::LeastModel | Claim::PartialModel { .. } | Claim::Classification { .. } => &[],
        }
    }
}

/// A list of justifications or of repairs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explanation {
    /// At least one, none with variables.
    pub goals: Vec<GoalId>,
    /// Axioms that are always present and appear in no set, ascending.
    pub keep: Vec<AxiomId>,
    /// Distinct sets of axioms, each ascending.
    pub sets: Lists<AxiomId>,
    /// What is claimed about the sets that are not listed.
    pub coverage: Coverage,
}

/// How much of the whole answer a list is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    /// There may be others. The list must not be empty.
    Some,
    /// None is smaller than the first: no smaller set meets every blocker.
    Smallest(Blockers),
    /// There are no others: each minimal set that meets every blocker is listed.
    All(Blockers),
    /// There are no others, which the kernel finds by solving its oracle's graph. For lists that
    /// would need too many blockers. Holds the axioms of the sets, each once, in the order in which
    /// the kernel is to split on them.
    AllBySweep(Vec<AxiomId>),
}

/// Sets of axioms that every justification must meet, or every repair.
///
/// They are repairs in a list of justifications, and the other way round: the closed leaves of a
/// hitting-set tree. They need not be minimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blockers {
    /// The order in which the kernel is to split on their axioms, each once. It affects speed alone.
    pub order: Vec<AxiomId>,
    /// Each ascending.
    pub sets: Lists<AxiomId>,
}
