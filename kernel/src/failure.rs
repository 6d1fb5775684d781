//! Why a certificate is not verified. The wording for people is added outside the kernel.

use std::fmt;

use whycert_certs::datalog::{RelationId, RuleId, Value};
use whycert_certs::el::{ConceptId, PartId};
use whycert_certs::{AxiomId, Id, StepId};

/// Why there is no [`Verified`](crate::Verified).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The evidence does not prove the claims.
    Rejected(Box<Rejection>),
    /// The kernel could not tell.
    Undecided(Limit),
}

/// The first fault that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    /// What is wrong.
    pub cause: Cause,
    /// The claim's position, unless the fault is in evidence that the claims share.
    pub claim: Option<usize>,
    /// What it is wrong with.
    pub culprit: Option<Culprit>,
}

/// The kinds of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cause {
    /// The theory or a goal breaks a rule of its type.
    IllFormedTheory,
    /// The digest is that of another theory.
    WrongTheory,
    /// The goals are not the ones posed.
    WrongGoals,
    /// The goals, the evidence or a claim belong to the other logic.
    WrongLogic,
    /// There is no claim, or a list has no goal or claims nothing.
    NothingClaimed,
    /// An index points at nothing.
    NoSuchItem,
    /// A list is not strictly ascending.
    NotAscending,
    /// A list is longer or shorter than what it goes with.
    WrongLength,
    /// A step cites itself, or something before the first step.
    NotEarlier,
    /// A premise is not what the rule needs.
    WrongPremise,
    /// The cited part is not what the rule needs.
    WrongPart,
    /// The cited concept is not what the rule needs.
    WrongConcept,
    /// A comparison, computation, negation or aggregate of the rule does not hold.
    ConditionFails,
    /// The premises rest on different suppositions.
    TwoSuppositions,
    /// The cited step does not conclude the goal.
    GoalNotReached,
    /// The claim needs a goal without variables.
    GoalHasVariables,
    /// The model does not say of the goal what is claimed.
    GoalNotRefuted,
    /// A constant is in the table twice, or is a small integer.
    RepeatedConstant,
    /// A plan does not list each literal once, or uses a variable before it is bound.
    BadPlan,
    /// A rule uses a higher stratum, or aggregates over its own.
    BadStrata,
    /// A truth is not one that a listed fact can have.
    BadTruth,
    /// A look-up is outside what the model covers.
    NotCovered,
    /// A fact is given or follows, and the model lacks it or gives it too low a truth.
    MissingFact,
    /// A fact is given or follows in an earlier wave than it is listed in.
    LateWave,
    /// A listed fact is not given and does not follow from earlier waves.
    UnsupportedFact,
    /// An aggregate ranges over an undefined fact.
    UndefinedAggregate,
    /// A goal of a list depends on a negation or an aggregate that its sets could change.
    NotMonotone,
    /// A model is empty, mixes the sorts, or does not give a nominal exactly one element.
    IllFormedModel,
    /// A part is false in the model.
    AxiomFails,
    /// A witness is not in its subject.
    BadWitness,
    /// A witness calls for a subsumption that is not derived.
    MissingSubsumption,
    /// A set is listed twice.
    RepeatedSet,
    /// A listed justification entails no goal.
    NotSufficient,
    /// A goal is still entailed after a listed repair.
    NotARepair,
    /// A listed set still works without one of its axioms.
    SpareAxiom,
    /// A choice that avoids a blocker works.
    BadBlocker,
    /// The order repeats an axiom, or lacks one of a blocker.
    BadOrder,
    /// Some set that works is not accounted for.
    Incomplete,
    /// An automaton is missing, or is not closed under the chains.
    BadAutomaton,
    /// The values that a model lists for a choice are not shown to be allowed.
    ChoiceNotAllowed,
    /// A rewrite does not fit the program, or its roots miss a class.
    BadRewrite,
    /// A repair adds a fact to a relation that a rule concludes.
    NotAnInput,
}

/// The item at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// A step of the derivation.
    Step(StepId),
    /// A Datalog rule.
    Rule(RuleId),
    /// A Datalog relation.
    Relation(RelationId),
    /// A Datalog fact. A value that was computed while checking may lie past the table's end.
    Fact(RelationId, Vec<Value>),
    /// A part of an ontology.
    Part(PartId),
    /// A subject and a superclass.
    Subsumption(ConceptId, ConceptId),
    /// The set or blocker at this position, and the spare axiom if there is one.
    Set(usize, Option<AxiomId>),
    /// A set that is not listed, and that the evidence does not rule out.
    Missing(Vec<AxiomId>),
    /// The trial at this position.
    Trial(usize),
}

/// Why a claim is neither verified nor rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The work or memory allowed was spent.
    Work,
    /// The caller asked for a stop.
    Stopped,
    /// A table has 2^32 entries.
    Size,
    /// This Datalog rule needs a value that does not exist, such as that of a division by zero.
    MissingValue(RuleId),
    /// The oracle's sound inferences say no, and its complete ones say yes.
    BoundsDiffer,
    /// The claim holds a "no", and the goal's core form asks for more than the goal.
    InexactGoal,
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    /// Names the item at fault, unless a more exact one is named.
    pub(crate) fn blaming(mut self, culprit: Culprit) -> Failure {
        if let Failure::Rejected(rejection) = &mut self {
            rejection.culprit.get_or_insert(culprit);
        }
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

impl Cause {
    pub(crate) fn blaming(self, culprit: Culprit) -> Failure {
        Failure::from(self).blaming(culprit)
    }
}

impl From<Cause> for Failure {
    #[cold]
    fn from(cause: Cause) -> Failure {
        Failure::Rejected(Box::new(Rejection { cause, claim: None, culprit: None }))
    }
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Failure {
        Failure::Undecided(limit)
    }
}

#[inline]
pub(crate) fn require(condition: bool, otherwise: Cause) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

pub(crate) fn require_ascending<T: Ord>(items: impl IntoIterator<Item = T>) -> Result<()> {
    require(items.into_iter().is_sorted_by(|a, b| a < b), Cause::NotAscending)
}

/// Indexes by a number that nobody vouches for.
#[inline]
pub(crate) fn at<T>(items: &[T], index: impl Id) -> Result<&T> {
    items.get(index.index()).ok_or_else(|| Cause::NoSuchItem.into())
}

/// The step that lies `back` steps before the next one.
#[inline]
pub(crate) fn earlier(steps: usize, back: u32) -> Result<usize> {
    steps.checked_sub(back as usize).filter(|_| back > 0).ok_or_else(|| Cause::NotEarlier.into())
}

/// A length as an id. Called on a table's length, it also makes `(0u32..).zip(table)` safe.
#[inline]
pub(crate) fn id(length: usize) -> Result<u32> {
    u32::try_from(length).ok().filter(|&id| id < u32::MAX).ok_or(Limit::Size.into())
}
