//! What grading needs of a task's theory, whatever its notation.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_audit::Sort;
use whycert_certs::datalog::Constant;
use whycert_certs::el::{ConceptId, NOTHING, THING};
use whycert_certs::{AxiomId, Questions, Theory};
use whycert_syntax::Asked;

use crate::score::Chain;
use crate::ungraded::Result;
use crate::{Label, Outcome, Settings};

/// A fact or a subsumption between names, as numbers. The last is its object or superclass.
pub(crate) type Fact = Vec<u32>;

/// Everything that follows from a theory, as the kernel verified it.
#[derive(Debug, Default)]
pub(crate) struct Closure {
    /// 0 for what is stated; otherwise the wave in a formal program, and elsewhere 1.
    pub facts: FxHashMap<Fact, u32>,
    /// For a program: the constants that its rules compute.
    pub constants: Vec<Constant>,
    /// For an ontology: the classes that are empty, and so below every other.
    pub empty: Option<FxHashSet<ConceptId>>,
}

impl Closure {
    /// The fact's wave, if it follows. What holds of any class, or of any empty one, counts as
    /// stated.
    pub fn wave(&self, fact: &[u32]) -> Option<u32> {
        let is_trivial = match (&self.empty, fact) {
            (Some(empty), &[sub, sup]) => {
                let (sub, sup) = (ConceptId(sub), ConceptId(sup));
                sub == sup || sub == NOTHING || sup == THING || empty.contains(&sub)
            }
            _ => false,
        };
        self.facts.get(fact).copied().or(is_trivial.then_some(0))
    }

    /// The facts that follow and are not stated, in a fixed order.
    pub fn derived(&self) -> Vec<&Fact> {
        let mut derived: Vec<_> = self.facts.iter().filter(|it| *it.1 > 0).map(|it| it.0).collect();
        derived.sort_unstable();
        derived
    }
}

/// The verified status of a task's goal.
#[derive(Debug, Default)]
pub(crate) struct Decision {
    /// None if the goal is undefined, or both it and its opposite follow.
    pub label: Option<Label>,
    /// The least depth of a proof of the label, if it has one.
    pub depth: Option<u32>,
    /// A fact that follows although its opposite does.
    pub contradiction: Option<String>,
    /// The claimed proof, if one was given.
    pub chain: Option<Chain>,
}

impl Decision {
    pub fn one_label(&self) -> Result<Label> {
        self.label.ok_or_else(|| {
            Outcome::Undefined.because(match self.contradiction {
                Some(_) => "the theory is inconsistent, and does not settle the goal",
                None => "the goal is undefined in the well-founded model",
            })
        })
    }
}

/// A theory with its goals, for the prover.
#[expect(clippy::large_enum_variant, reason = "it is used at once, and never stored")]
pub(crate) enum Question<'a> {
    /// Sentences have no document.
    Core(&'a Theory, Questions),
    Asked(Asked<'a>),
}

/// A theory with one goal.
pub(crate) trait Problem {
    /// Settles the goal, and checks a claimed proof of whichever side is true.
    fn decide(&mut self, proof: Option<&str>, settings: &Settings) -> Result<Decision>;

    /// Whether a sentence has a name of a formal theory, whose text the task may not hold.
    fn has_name_in(&self, _sentence: &str) -> bool {
        false
    }

    /// The theory, and the goal as the only question.
    fn question(&self) -> Result<Question<'_>>;

    /// The axiom with this position from 1.
    fn numbered(&self, number: u32) -> Option<AxiomId>;

    /// The position from 1 of an axiom that the user wrote.
    fn number(&self, axiom: AxiomId) -> Option<u32>;

    /// Whether the axiom is a fact or a rule, where the two differ.
    fn sort(&self, axiom: AxiomId) -> Option<Sort>;

    /// The axiom that says this.
    fn quoted(&mut self, text: &str) -> Option<AxiomId>;

    /// The statement that the text starts with, whether or not the theory has it.
    fn leading<'t>(&mut self, text: &'t str) -> Option<&'t str>;

    /// The statements of one line of a list.
    fn split<'t>(&self, line: &'t str) -> Vec<&'t str>;

    /// The fact that says this.
    fn fact(&mut self, text: &str) -> Option<Fact>;

    /// The one spelling of a statement that is too complex to be a [`Fact`], as `A ⊑ ∃r.B` is.
    fn canonical(&self, _text: &str) -> Option<String> {
        None
    }

    /// How many of those follow.
    fn count_entailed(&self, _texts: &[&str], _settings: &Settings) -> Result<usize> {
        Ok(0)
    }

    /// A text that [`Problem::fact`] reads as this fact.
    fn fact_text(&self, fact: &[u32]) -> String;

    fn closure(&mut self, settings: &Settings) -> Result<Arc<Closure>>;
}
