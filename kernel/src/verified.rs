//! What a successful check returns.

use whycert_certs::datalog::{Aim, RelationId, Value};
use whycert_certs::el::ConceptId;
use whycert_certs::{AxiomId, Certificate, GoalId, Lists, StepId};

use crate::{Conclusion, Limit};

/// A certificate whose evidence has been checked. Only the kernel can make one.
#[derive(Debug)]
pub struct Verified {
    pub(crate) certificate: Certificate,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) conclusions: Conclusions,
}

/// What each step concluded.
#[derive(Debug)]
pub(crate) enum Conclusions {
    Datalog {
        relations: Vec<RelationId>,
        rows: Lists<Value>,
        waves_are_least: bool,
        met_odd_float: bool,
    },
    El(Vec<(Conclusion, Option<ConceptId>)>),
    /// Each step states its own.
    Dl,
}

impl Verified {
    /// For each claim: what was verified, or why that claim alone is undecided.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The certificate. Every step and every model in it has been checked; for the claims, see
    /// [`Verified::outcomes`].
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// Whether the waves of the Datalog model are least depths. They are unless a rule negates a
    /// relation of its own stratum.
    pub fn waves_are_least(&self) -> bool {
        matches!(self.conclusions, Conclusions::Datalog { waves_are_least: true, .. })
    }

    /// Whether -0 or NaN is among the constants, or was computed in the check.
    pub fn met_odd_float(&self) -> bool {
        matches!(self.conclusions, Conclusions::Datalog { met_odd_float: true, .. })
    }

    /// The fact that a Datalog step concludes.
    pub fn fact(&self, step: StepId) -> Option<(RelationId, &[Value])> {
        let Conclusions::Datalog { relations, rows, .. } = &self.conclusions else { return None };
        Some((*relations.get(step.index())?, rows.of(step)))
    }

    /// What an EL step concludes, and the concept that it supposes to be non-empty.
    pub fn conclusion(&self, step: StepId) -> Option<(Conclusion, Option<ConceptId>)> {
        let Conclusions::El(conclusions) = &self.conclusions else { return None };
        conclusions.get(step.index()).copied()
    }
}

/// The result for one claim.
pub type Outcome = Result<Finding, Limit>;

/// A claim that holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What holds.
    pub statement: Statement,
    /// The statement holds a "no" that an axiom's unsupported remainder might overturn. It is
    /// then true of the supported parts alone.
    pub supported_part_only: bool,
}

/// What a claim says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// The goal follows.
    Entailed(GoalId),
    /// The goal does not follow.
    NotEntailed(GoalId),
    /// The goal is undefined in the well-founded model.
    Undefined(GoalId),
    /// All the facts that match the goal and are not false.
    Answers {
        /// The goal.
        goal: GoalId,
        /// The rows that are true.
        certain: Lists<Value>,
        /// The rows that are undefined.
        undefined: Lists<Value>,
    },
    /// The certificate's model, with the given rows of the relations that no rule concludes, is
    /// the whole well-founded model.
    LeastModel,
    /// The same, of these relations alone, which ascend.
    PartialModel(Vec<RelationId>),
    /// The subsumptions between names.
    Classification(Classification),
    /// Justifications of the goals.
    Justifications(List),
    /// Repairs of the goals.
    Repairs(List),
    /// Justifications of the goals, with every negation and aggregate as it is in the whole program.
    Supports(List),
    /// Repairs through negation, from none of which one change can be left out.
    Changes {
        /// The sets. If it has `All`, each set of changes that meets the aim contains one of them.
        list: List,
        /// What each makes of all the goals.
        aim: Aim,
        /// The facts that the ids past the axioms add.
        added: Vec<GoalId>,
    },
}

/// The subsumptions between the subjects of an ontology.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Classification {
    /// By concept id, ascending: the other classes and named individuals above a subject. Empty
    /// for an unsatisfiable one, and perhaps not all for an open one.
    pub above: Lists<ConceptId>,
    /// The subjects that are empty, ascending. With `Thing`, the ontology is inconsistent.
    pub unsatisfiable: Vec<ConceptId>,
    /// The subjects about which no "no" is claimed, ascending.
    pub open: Vec<ConceptId>,
}

/// Distinct justifications or repairs, each minimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// A justification entails one of them; a repair ends them all.
    pub goals: Vec<GoalId>,
    /// The axioms that are always present.
    pub keep: Vec<AxiomId>,
    /// The sets.
    pub sets: Lists<AxiomId>,
    /// What holds of the sets that are not listed.
    pub extent: Extent,
}

/// How much of the whole answer a list is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// There may be others.
    Some,
    /// None is smaller than the first.
    Smallest,
    /// There are no others.
    All,
    /// More than `Some` was claimed, and that much could not be decided.
    Undecided(Limit),
}
