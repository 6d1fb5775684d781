//! The figures of a run.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::statistics::{Tally, median};
use crate::{Estimate, Graded, Kind, Mismatches, Outcome, Score};

/// Something that is measured. Each is a mean over the items that it applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// The answer is exactly right.
    AnswerAccuracy,
    /// Of the tasks that have a proof: the goal is reached, and every step is valid.
    ProofAccuracy,
    /// Of those tasks: the proof is valid once its merged steps are bridged.
    BridgedProofAccuracy,
    /// Of those tasks: the label is right, and there is no valid proof.
    RightWithoutProof,
    /// Of the labelled tasks that have no proof: the label is right, with a valid refutation.
    RefutationAccuracy,
    /// The reward.
    Reward,
    /// Of valid proofs: their inferences over the least depth, where that is not 0.
    LengthRatio,
    /// Of explanations: each claimed set suffices.
    Sufficient,
    /// Of explanations: each claimed set suffices, and is minimal.
    Minimal,
    /// Of closures and lists.
    Precision,
    /// Of closures and lists.
    Recall,
    /// Of rankings: the mean reciprocal rank.
    Mrr,
    /// Of rankings.
    #[serde(rename = "hits_at_1")]
    HitsAt1,
    /// Of rankings.
    #[serde(rename = "hits_at_3")]
    HitsAt3,
    /// Of rankings.
    #[serde(rename = "hits_at_10")]
    HitsAt10,
    /// Of rankings.
    #[serde(rename = "hits_at_100")]
    HitsAt100,
    /// Of rows of scores, as are all that follow.
    MeanRank,
    /// The median of the same ranks. It has no value for one item.
    MedianRank,
    /// The share of its rivals that the goal beats.
    Auc,
    /// With nothing filtered out, as are all that follow.
    RawMrr,
    /// Among the first 1.
    #[serde(rename = "raw_hits_at_1")]
    RawHitsAt1,
    /// Among the first 10.
    #[serde(rename = "raw_hits_at_10")]
    RawHitsAt10,
    /// Among the first 100.
    #[serde(rename = "raw_hits_at_100")]
    RawHitsAt100,
    /// The mean rank.
    RawMeanRank,
    /// The median rank.
    RawMedianRank,
    /// The AUC.
    RawAuc,
}

/// Each metric, with its name for people.
const METRICS: [(Metric, &str); 26] = [
    (Metric::AnswerAccuracy, "answer accuracy"),
    (Metric::ProofAccuracy, "strict proof accuracy"),
    (Metric::BridgedProofAccuracy, "with merged steps bridged"),
    (Metric::RightWithoutProof, "right with no valid proof"),
    (Metric::RefutationAccuracy, "refutation accuracy"),
    (Metric::Reward, "reward"),
    (Metric::LengthRatio, "inferences / least depth"),
    (Metric::Sufficient, "sufficient"),
    (Metric::Minimal, "minimal"),
    (Metric::Precision, "precision"),
    (Metric::Recall, "recall"),
    (Metric::Mrr, "MRR"),
    (Metric::HitsAt1, "hits@1"),
    (Metric::HitsAt3, "hits@3"),
    (Metric::HitsAt10, "hits@10"),
    (Metric::HitsAt100, "hits@100"),
    (Metric::MeanRank, "mean rank"),
    (Metric::MedianRank, "median rank"),
    (Metric::Auc, "AUC"),
    (Metric::RawMrr, "raw MRR"),
    (Metric::RawHitsAt1, "raw hits@1"),
    (Metric::RawHitsAt10, "raw hits@10"),
    (Metric::RawHitsAt100, "raw hits@100"),
    (Metric::RawMeanRank, "raw mean rank"),
    (Metric::RawMedianRank, "raw median rank"),
    (Metric::RawAuc, "raw AUC"),
];

impl Metric {
    /// Its name for people.
    pub fn title(self) -> &'static str {
        METRICS[self as usize].1
    }

    /// Whether it is shown as a percentage.
    pub fn is_rate(self) -> bool {
        use Metric::*;
        self.is_share() && !matches!(self, Reward | Mrr | RawMrr | Auc | RawAuc)
    }

    /// Whether it is from 0 to 1.
    fn is_share(self) -> bool {
        use Metric::*;
        !matches!(self, LengthRatio | MeanRank | MedianRank | RawMeanRank | RawMedianRank)
    }

    /// Its value for one item, if it applies.
    pub fn of(self, score: &Score) -> Option<f64> {
        // An item that failed before its kind's fields were set still counts, as 0.
        let is = |kinds: &[Kind]| kinds.contains(&score.kind) && score.outcome.counts();
        let has_proof = is(&[Kind::Entailed, Kind::Proof]) && score.depth.is_some();
        let explanation = is(&[Kind::Justification, Kind::Justifications, Kind::Repair])
            .then(|| score.explanation.unwrap_or_default());
        let overlap =
            is(&[Kind::Justifications, Kind::Closure]).then(|| score.overlap.unwrap_or_default());
        let rank = is(&[Kind::Rank]).then(|| score.rank.unwrap_or_default());
        let ranks = score.ranks.as_deref();
        let value = match self {
            Metric::AnswerAccuracy => score.answer_correct.into(),
            Metric::ProofAccuracy => has_proof.then_some(score.proof_valid)?.into(),
            Metric::RightWithoutProof => {
                has_proof.then_some(score.outcome == Outcome::Unproved)?.into()
            }
            Metric::BridgedProofAccuracy => has_proof.then_some(score.proof_bridged)?.into(),
            Metric::RefutationAccuracy => (is(&[Kind::Entailed]) && !has_proof)
                .then_some(score.refutation_valid && score.answer_correct)?
                .into(),
            Metric::Reward => score.reward,
            Metric::LengthRatio => {
                let depth = score.depth.filter(|&it| it > 0 && score.proof_valid)?;
                f64::from(score.length?.inferences) / f64::from(depth)
            }
            Metric::Sufficient => explanation?.sufficient.into(),
            Metric::Minimal => explanation?.minimal.into(),
            Metric::Precision => overlap?.precision,
            Metric::Recall => overlap?.recall,
            Metric::Mrr => rank?.reciprocal_rank,
            Metric::HitsAt1 => rank?.hits_at_1,
            Metric::HitsAt3 => rank?.hits_at_3,
            Metric::HitsAt10 => rank?.hits_at_10,
            Metric::HitsAt100 => rank?.hits_at_100,
            Metric::MeanRank => ranks?.position.rank,
            Metric::Auc => ranks?.position.auc,
            Metric::RawMrr => ranks?.raw.rank.reciprocal_rank,
            Metric::RawHitsAt1 => ranks?.raw.rank.hits_at_1,
            Metric::RawHitsAt10 => ranks?.raw.rank.hits_at_10,
            Metric::RawHitsAt100 => ranks?.raw.rank.hits_at_100,
            Metric::RawMeanRank => ranks?.raw.position.rank,
            Metric::RawAuc => ranks?.raw.position.auc,
            Metric::MedianRank | Metric::RawMedianRank => return None,
        };
        score.outcome.counts().then_some(value)
    }
}

/// The metrics that apply to some item.
pub type Figures = BTreeMap<Metric, Estimate>;

/// The figures of one run. Its JSON form is what `grade --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The number of tasks.
    pub items: usize,
    /// The scores are those of the whole files: no task was left out unless it has no one right
    /// answer, no record went unused that may answer a task, and some task was scored.
    pub complete: bool,
    /// How many answers are right.
    pub answer_correct: usize,
    /// How many proofs are valid.
    pub proof_valid: usize,
    /// Over all the items that count.
    #[serde(flatten)]
    pub figures: Figures,
    /// By the least depth of a proof, ascending, and then for the tasks that have none.
    pub by_depth: Vec<Depth>,
    /// How many items ended each way.
    pub outcomes: BTreeMap<Outcome, usize>,
    /// How many errors there are of each kind.
    pub errors: BTreeMap<&'static str, usize>,
    /// How many items have each kind as their first error.
    pub first_errors: BTreeMap<&'static str, usize>,
    /// How many labelled tasks have a prediction that was read and gives no one label.
    pub no_answer: usize,
    /// How many steps were read.
    pub steps_read: usize,
    /// How many sentences, lines or entries were not.
    pub unread: usize,
    /// How many gold labels differ from the certified ones, which were used.
    pub wrong_gold: usize,
    /// What did not pair up.
    #[serde(flatten)]
    pub mismatches: Mismatches,
}

/// The figures of the tasks of one depth.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Depth {
    /// None for the tasks that have no proof.
    pub depth: Option<u32>,
    /// The metrics.
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Default)]
struct Tallies([Tally; METRICS.len()]);

impl Tallies {
    fn add(&mut self, value: impl Fn(Metric) -> Option<f64>) {
        for (tally, (metric, _)) in self.0.iter_mut().zip(METRICS) {
            value(metric).into_iter().for_each(|value| tally.add(value));
        }
    }

    fn figures(&self, estimate: impl Fn(Metric, Tally) -> Option<Estimate>) -> Figures {
        METRICS
            .iter()
            .zip(self.0)
            .filter_map(|(it, tally)| Some((it.0, estimate(it.0, tally)?)))
            .collect()
    }
}

impl Score {
    /// Whether a label was asked for, and the prediction was read and gives no one label.
    pub(crate) fn gives_no_answer(&self) -> bool {
        self.kind == Kind::Entailed && self.outcome == Outcome::Invalid && self.answer.is_none()
    }
}

impl Summary {
    pub(crate) fn of(Graded { scores, mismatches }: &Graded) -> Summary {
        let mut summary =
            Summary { items: scores.len(), mismatches: mismatches.clone(), ..Summary::default() };
        let (mut all, mut by_depth) = (Tallies::default(), BTreeMap::<_, Tallies>::new());
        for score in scores {
            *summary.outcomes.entry(score.outcome).or_default() += 1;
            if !score.outcome.counts() {
                continue;
            }
            let values = METRICS.map(|it| it.0.of(score));
            all.add(|metric| values[metric as usize]);
            by_depth
                .entry((score.depth.is_none(), score.depth))
                .or_default()
                .add(|it| values[it as usize]);
            for (position, error) in score.errors.iter().enumerate() {
                *summary.errors.entry(error.kind.code()).or_default() += 1;
                *summary.first_errors.entry(error.kind.code()).or_default() +=
                    usize::from(position == 0);
            }
            summary.no_answer += usize::from(score.gives_no_answer());
            summary.answer_correct += usize::from(score.answer_correct);
            summary.proof_valid += usize::from(score.proof_valid);
            summary.wrong_gold += usize::from(score.wrong_gold.is_some());
            summary.steps_read += score.length.map_or(0, |it| it.steps as usize);
            summary.unread += score.unread as usize;
        }
        let has = |outcome| summary.outcomes.contains_key(&outcome);
        let gaps =
            [Outcome::InternalError, Outcome::BadTask, Outcome::Unsupported, Outcome::Undecided];
        summary.complete =
            scores.iter().any(|it| it.outcome.counts() && it.outcome != Outcome::Missing)
                && !gaps.into_iter().any(has)
                && mismatches.duplicate_ids.is_empty()
                && mismatches.unreadable_records.is_empty()
                && (mismatches.unknown_ids.is_empty() || !has(Outcome::Missing));
        let estimate =
            |metric, it: Tally| if Metric::is_share(metric) { it.share() } else { it.mean() };
        summary.figures = all.figures(estimate);
        for (metric, of) in
            [(Metric::MedianRank, Metric::MeanRank), (Metric::RawMedianRank, Metric::RawMeanRank)]
        {
            let ranks = scores.iter().filter_map(|it| of.of(it)).collect();
            summary.figures.extend(median(ranks).map(|it| (metric, it)));
        }
        let depth = |((_, depth), it): (_, Tallies)| Depth { depth, figures: it.figures(estimate) };
        summary.by_depth = by_depth.into_iter().map(|it: ((bool, _), _)| depth(it)).collect();
        summary
    }
}

impl Graded {
    /// By how much this run exceeds another on the same tasks, item by item.
    pub fn difference(&self, other: &Graded) -> Figures {
        let mut tallies = Tallies::default();
        for (own, other) in self.scores.iter().zip(&other.scores) {
            tallies.add(|metric| Some(metric.of(own)? - metric.of(other)?));
        }
        tallies.figures(|metric, it| if metric.is_share() { it.difference() } else { it.mean() })
    }
}
