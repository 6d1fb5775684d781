//! The result for one item, and its reward.

use std::fmt;

use serde::{Serialize, Serializer};
use whycert_audit::Fault;

use crate::task::is_default;
use crate::{Kind, Label, Ungraded};

/// The share of the reward that a set can earn if it suffices and is not minimal.
const NON_MINIMAL_SHARE: f64 = 0.5;

/// The most steps of one proof.
pub(crate) const MAX_STEPS: usize = 2_000;

pub(crate) fn too_long() -> Ungraded {
    Outcome::OverBudget.because(format_args!("the proof has more than {MAX_STEPS} steps"))
}

/// How an item ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The answer is right, with a valid proof if there is one to give.
    Valid,
    /// The label is right, and its proof is absent or not valid.
    Unproved,
    /// The prediction was read, and its answer is wrong or absent.
    #[default]
    Invalid,
    /// Nothing in the prediction could be read.
    Unreadable,
    /// There is no prediction.
    Missing,
    /// The prediction is past a limit.
    OverBudget,
    /// whycert itself failed.
    InternalError,
    /// The task cannot be read. It is left out of every score.
    BadTask,
    /// The task has no one right answer. It is left out of every score.
    Undefined,
    /// The task needs a logic that whycert lacks. It is left out of every score.
    Unsupported,
    /// Time ran out, or the task itself is past a limit. It is left out of every score.
    Undecided,
}

impl Outcome {
    /// Whether the item counts in the scores, as right or as wrong.
    pub fn counts(self) -> bool {
        self < Outcome::BadTask
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The grade of one prediction. Its JSON form is a line of `grade -o`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    /// The task's id.
    pub id: String,
    /// The label, set, closure or first rank is exactly right.
    pub answer_correct: bool,
    /// The goal is reached, and every step is valid.
    pub proof_valid: bool,
    /// The proof is valid, or would be if its merged steps were written out.
    pub proof_bridged: bool,
    /// The label has no proof, and the text shows why the goal does not follow.
    pub refutation_valid: bool,
    /// From 0 to 1.
    pub reward: f64,
    /// What is wrong with the proof, in order.
    pub errors: Vec<Mistake>,
    /// How the item ended.
    pub outcome: Outcome,
    /// What was asked.
    pub kind: Kind,
    /// The certified label.
    #[serde(skip_serializing_if = "is_default")]
    pub truth: Option<Label>,
    /// The label that was read from the prediction.
    #[serde(skip_serializing_if = "is_default")]
    pub answer: Option<Label>,
    /// The data set's label, if it is not the certified one.
    #[serde(skip_serializing_if = "is_default")]
    pub wrong_gold: Option<Label>,
    /// The least depth of a proof; none if there is no proof to give.
    pub depth: Option<u32>,
    /// The size of the claimed proof.
    #[serde(flatten)]
    pub length: Option<Length>,
    /// For a justification, a repair, or a list of justifications.
    #[serde(flatten)]
    pub explanation: Option<Explanation>,
    /// For a closure, or a list of justifications.
    #[serde(flatten)]
    pub overlap: Option<Overlap>,
    /// For a ranking.
    #[serde(flatten)]
    pub rank: Option<Rank>,
    /// For a row of scores, which ranks every candidate.
    #[serde(flatten)]
    pub ranks: Option<Box<Ranks>>,
    /// The sentences, lines or entries of the prediction that could not be read.
    pub unread: u32,
    /// Why the outcome is what it is, where `errors` does not say.
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<String>,
    /// Each sentence and what it was read as, under [`Settings::show_reading`](crate::Settings).
    #[serde(skip_serializing_if = "is_default")]
    pub reading: Vec<Reading>,
}

/// One bad step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    /// What is wrong.
    #[serde(serialize_with = "code")]
    pub kind: Fault,
    /// The position from 1 among the steps that were read.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<u32>,
    /// The step as written.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

fn code<S: Serializer>(fault: &Fault, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(fault.code())
}

/// A piece of a prediction, and its meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reading {
    /// As written.
    pub text: String,
    /// As a formula; none if it could not be read.
    pub read: Option<String>,
}

/// The size of a claimed proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Length {
    /// The facts and rules that it states.
    pub steps: u32,
    /// Those that the goal rests on.
    pub used_steps: u32,
    /// Those that it derives.
    pub inferences: u32,
}

/// The worth of a claimed set of axioms, or of every set of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Explanation {
    /// It entails the goal or, as a repair, ends it.
    pub sufficient: bool,
    /// It is sufficient, and no part of it is.
    pub minimal: bool,
}

/// A claimed list against the certified one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Overlap {
    /// The share of the claimed that is right; 0 of nothing, unless nothing is right.
    pub precision: f64,
    /// The share of the right that is claimed.
    pub recall: f64,
}

/// Where the goal stands among the candidates that do not follow, averaged over all the ways of
/// breaking ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rank {
    /// One over its position; 0 if it is not listed.
    pub reciprocal_rank: f64,
    /// The chance that it is first.
    pub hits_at_1: f64,
    /// The chance that it is among the first 3.
    pub hits_at_3: f64,
    /// The chance that it is among the first 10.
    pub hits_at_10: f64,
    /// The chance that it is among the first 100.
    pub hits_at_100: f64,
}

/// The goal's place among all the candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Position {
    /// From 1. Among ties, the middle one.
    pub rank: f64,
    /// The share of its rivals that it beats, a tie counting half.
    pub auc: f64,
}

/// What only a ranking of every candidate has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Ranks {
    /// With the candidates that follow filtered out.
    #[serde(flatten)]
    pub position: Position,
    /// With none filtered out.
    pub raw: RawRank,
}

/// The figures of a ranking from which nothing is filtered out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct RawRank {
    /// The reciprocal rank and the hits.
    #[serde(flatten)]
    pub rank: Rank,
    /// The rank and the AUC.
    #[serde(flatten)]
    pub position: Position,
}

/// What a text does for the label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Support {
    #[default]
    None,
    /// The kernel verified these very steps, and that they reach the goal.
    Proof,
    /// The steps are true and reach the goal, but some are several in one.
    Bridged,
    Refutation,
}

/// A claimed proof, checked.
#[derive(Debug, Default)]
pub(crate) struct Chain {
    pub support: Support,
    pub length: Length,
    /// The faults of steps.
    pub errors: Vec<Mistake>,
    pub reaches_goal: bool,
    /// The facts that it asks about and does not need.
    pub idle_mentions: u32,
    /// The sentences about the task that may be false claims, and were not checked.
    pub unchecked: u32,
    pub unread: u32,
    pub reading: Vec<Reading>,
}

impl Score {
    pub(crate) fn set_rank(&mut self, rank: Rank) {
        (self.rank, self.reward) = (Some(rank), rank.reciprocal_rank);
        self.answer_correct = rank.hits_at_1 == 1.0;
    }

    pub(crate) fn fail(&mut self, ungraded: Ungraded) {
        (self.answer_correct, self.proof_valid, self.reward) = (false, false, 0.0);
        (self.proof_bridged, self.refutation_valid) = (false, false);
        (self.outcome, self.message) = (ungraded.outcome, Some(ungraded.message));
    }
}

/// The reward for a sufficient set of `claimed` axioms, of which `needed` would do.
pub(crate) fn set_reward(needed: usize, claimed: usize) -> f64 {
    if needed == claimed { 1.0 } else { NON_MINIMAL_SHARE * needed as f64 / claimed as f64 }
}

impl Overlap {
    pub(crate) fn of(right: usize, claimed: usize, expected: usize) -> Overlap {
        let share = |whole| right as f64 / whole as f64;
        Overlap {
            precision: if claimed == 0 { f64::from(expected == 0) } else { share(claimed) },
            recall: if expected == 0 { 1.0 } else { share(expected) },
        }
    }

    /// The harmonic mean of the two.
    pub fn f1(self) -> f64 {
        let sum = self.precision + self.recall;
        if sum == 0.0 { 0.0 } else { 2.0 * self.precision * self.recall / sum }
    }
}

impl Rank {
    /// For a goal with `better` wrong candidates above it, and `tied` of its own score.
    pub(crate) fn of(better: usize, tied: usize) -> Rank {
        let (places, count) = (better + 1..=better + 1 + tied, (tied + 1) as f64);
        let hits = |top: usize| top.saturating_sub(better).min(tied + 1) as f64 / count;
        Rank {
            reciprocal_rank: places.map(|it| 1.0 / it as f64).sum::<f64>() / count,
            hits_at_1: hits(1),
            hits_at_3: hits(3),
            hits_at_10: hits(10),
            hits_at_100: hits(100),
        }
    }
}

impl Position {
    /// As [`Rank::of`], among so many rivals in all.
    pub(crate) fn of(better: usize, tied: usize, rivals: usize) -> Position {
        let ahead = better as f64 + tied as f64 / 2.0;
        Position { rank: ahead + 1.0, auc: 1.0 - ahead / rivals.max(1) as f64 }
    }
}
