//! Derivations and models of an ontology in DL form.

use serde::{Deserialize, Serialize};

use super::{Concept, ConceptId, Literal, PartId, Role, Term};
use crate::{AxiomId, GoalId, Lists, StepId};

/// A node's position in its model.
pub type Node = u32;
/// A state of an automaton. It starts in 0 and accepts in 1.
pub type State = u32;

/// All the evidence of one certificate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// Further concepts for steps to use, all `AtLeast`. They end the table of concepts.
    pub concepts: Vec<Concept>,
    /// The successors that steps speak of.
    pub witnesses: Vec<Witness>,
    /// The derivation.
    pub steps: Vec<Step>,
    /// The models.
    #[serde(deserialize_with = "crate::encoding::bounded")]
    pub models: Vec<Model>,
    /// A subject of the classification, a model and a node: a further element of the subject, for
    /// where no one element is outside all the classes that are not above it.
    pub elements: Vec<(ConceptId, u32, Node)>,
    /// What shows that the sets of a list entail its goals.
    pub proofs: Vec<Proof>,
}

/// If `of` is in `concept`, which is `AtLeast(n, r, C)`: the one with this index among `n`
/// different successors by `r` in `C`. Otherwise, any element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    /// If it is a witness too, an earlier one.
    pub of: Term,
    /// The restriction.
    pub concept: ConceptId,
    /// Below `n`.
    pub index: u32,
}

/// A clause, and why it is true: once it is supposed false, each instance in turn has at most one
/// literal that can be true, and one of them has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// What is concluded. `C ⊑ D` is written `[¬Thing(x), ¬C(x), D(x)]`, with variable 0.
    pub clause: Vec<Literal>,
    /// What it follows from.
    pub instances: Vec<Instance>,
}

/// A clause that is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// The kind of clause.
    pub law: Law,
    /// What it is about: `x`, `y` and so on, in the order in which the law names them.
    pub terms: Vec<Term>,
}

/// A kind of true clause, written here as an implication.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Law {
    /// A `Cover` at `x`, a `Chain` along the terms, or a `Rule` at named individuals.
    Part(PartId),
    /// That `x` is not in both of two members of a `Disjoint`, or `x, y` of a `DisjointRoles`.
    Apart(PartId, u32, u32),
    /// The clause of an earlier step, with the terms for its variables; or as it is, with none.
    Step(StepId),
    /// `C1(x), …, Cn(x) → And(C1 … Cn)(x)`
    AndIntro(ConceptId),
    /// `And(C1 … Cn)(x) → Ci(x)`, for the member at this position.
    AndElim(ConceptId, u32),
    /// `r(x, y1), C(y1), …, r(x, yn), C(yn) → AtLeast(n, r, C)(x)`, or some `yi = yj`.
    AtLeastIntro(ConceptId),
    /// `AtLeast(n, r, C)(x) → r(x, w)`, where the one term is its witness `w`.
    WitnessEdge,
    /// `AtLeast(n, r, C)(x) → C(w)`, likewise.
    WitnessFiller,
    /// `AtLeast(n, r, C)(x) → v ≠ w`, where the terms are two of its witnesses.
    WitnessesDiffer,
    /// `r(x, y) → Thing(x)`; or `Literal(x)`, for the inverse of a data property.
    Domain(Role),
    /// `V(y0), …, V(yn) →` some `yi = yj`, where `V` is a set of `n` values.
    Pigeonhole(ConceptId),
    /// `x = y, L →` the literal `L` with `y` for each `x`.
    Replace(Literal),
}

/// That a goal follows from the axioms that some steps rest on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    /// The goal.
    pub goal: GoalId,
    /// One for each of its inclusions.
    pub steps: Vec<StepId>,
}

/// A set of axioms, by an ascending list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axioms {
    /// All but these.
    Without(Vec<AxiomId>),
    /// These.
    Only(Vec<AxiomId>),
}

impl Axioms {
    /// Every axiom.
    pub const ALL: Axioms = Axioms::Without(Vec::new());

    /// Whether the set holds the axiom.
    pub fn has(&self, axiom: AxiomId) -> bool {
        match self {
            Axioms::Without(listed) => listed.binary_search(&axiom).is_err(),
            Axioms::Only(listed) => listed.binary_search(&axiom).is_ok(),
        }
    }

    /// Whether the lists show this set to lie within the other, however many axioms there are.
    pub fn is_within(&self, other: &Axioms) -> bool {
        match (self, other) {
            (Axioms::Only(own), _) => own.iter().all(|&axiom| other.has(axiom)),
            (_, Axioms::Without(lacking)) => lacking.iter().all(|&axiom| !self.has(axiom)),
            (Axioms::Without(_), Axioms::Only(_)) => false,
        }
    }
}

/// A finite graph that unravels into an interpretation, which may be infinite.
///
/// A *fixed* node is one object. Any other node is a *template*: it has a fresh copy for each edge
/// that enters it and each copy of that edge's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The axioms that it is a model of.
    pub axioms: Axioms,
    /// The goals that are false in it, ascending.
    pub refutes: Vec<Refutation>,
    /// The nodes below this are fixed.
    pub fixed: Node,
    /// For each node, ascending, the names that it is in, `Thing` or `Literal` among them.
    pub names: Lists<ConceptId>,
    /// The edges. All that chains make of them counts too, and is not listed.
    pub edges: Vec<Edge>,
    /// For the roles that chains lead to.
    pub automata: Vec<Automaton>,
}

impl Model {
    /// Where the model says that the goal fails, if it does.
    pub fn refutation(&self, goal: GoalId) -> Option<&Refutation> {
        self.refutes.get(self.refutes.binary_search_by_key(&goal, |it| it.goal).ok()?)
    }
}

/// That each copy of a node is in the left side of one inclusion of a goal, and not in the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refutation {
    /// The goal.
    pub goal: GoalId,
    /// A position among its inclusions.
    pub inclusion: u32,
    /// An object.
    pub node: Node,
}

/// What joins two elements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edge {
    /// An object.
    pub from: Node,
    /// None joins each copy of `from` to itself.
    pub to: Option<Node>,
    /// The roles that lead from the one to the other.
    pub roles: Vec<Role>,
}

/// It accepts each path of edges that makes a pair of the role, and perhaps more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Automaton {
    /// The role.
    pub role: Role,
    /// Ascending.
    pub transitions: Vec<(State, Role, State)>,
}
