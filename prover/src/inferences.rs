//! The propositional Horn graph that both logics hand to the search for explanations.

use whycert_certs::{AxiomId, Lists};

/// Every inference that can take part in deriving some goals.
///
/// A subset of the axioms entails a goal exactly when its fact follows by the inferences whose
/// axioms are in the subset.
#[derive(Clone, Debug, Default)]
pub struct Inferences {
    /// Facts are numbered from 0 up to this.
    pub facts: u32,
    /// The inferences.
    pub steps: Vec<Inference>,
    /// The premises of each.
    pub premises: Lists<u32>,
}

/// One inference, less its premises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inference {
    /// The fact that it concludes.
    pub conclusion: u32,
    /// The axiom that it needs, if any.
    pub axiom: Option<AxiomId>,
}

impl Inferences {
    /// The fact that stands for "one of the goals is entailed".
    pub const GOAL: u32 = 0;
}
