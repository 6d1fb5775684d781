//! What lies behind each figure of a report.

use serde::Serialize;

use super::Run;
use super::items::Item;
use crate::{Metric, Mismatches, Outcome, Score};

/// What a row of a table counts or measures.
#[derive(Clone, Copy)]
pub(super) enum Behind {
    Metric(Metric),
    /// A metric over the tasks of one depth.
    AtDepth(Metric, Option<u32>),
    /// A metric against the first run's.
    Difference(Metric),
    /// The errors with this code.
    Error(&'static str),
    Outcome(Outcome),
    /// The items that this is true of.
    Items(fn(&Score) -> bool),
    /// Records that are no items.
    Records(fn(&Mismatches) -> &Vec<String>),
}

/// The items or records behind one figure of one run.
#[derive(Serialize)]
pub(super) struct Listing<'a> {
    title: String,
    run: usize,
    /// Positions among the run's items, the worst first.
    items: Vec<usize>,
    /// Those again, parted in two, each part with its name.
    parts: Vec<(&'static str, Vec<usize>)>,
    records: &'a [String],
}

impl Behind {
    /// `items` are those of the run at position `run`.
    pub fn listing<'a>(
        self,
        title: String,
        runs: &'a [Run],
        run: usize,
        items: &[Item],
    ) -> Listing<'a> {
        // Each item with a value, by which the lowest come first and the negative ones are a part.
        let value = |item: &Item| {
            let (score, when) = (item.score, |is_listed: bool| is_listed.then_some(0.0));
            match self {
                Behind::Metric(metric) => merit(metric, score),
                Behind::AtDepth(metric, depth) => {
                    merit(metric, score).filter(|_| score.depth == depth)
                }
                Behind::Difference(metric) => {
                    let first = runs[0].graded.scores.get(item.position)?;
                    Some(merit(metric, score)? - merit(metric, first)?).filter(|&it| it != 0.0)
                }
                Behind::Error(code) => {
                    let at = score.errors.iter().position(|it| it.kind.code() == code)?;
                    score.outcome.counts().then_some(if at == 0 { -1.0 } else { 0.0 })
                }
                Behind::Outcome(outcome) => when(score.outcome == outcome),
                Behind::Items(is_listed) => when(score.outcome.counts() && is_listed(score)),
                Behind::Records(_) => None,
            }
        };
        let valued = items.iter().enumerate().filter_map(|(at, it)| Some((at, value(it)?)));
        let mut valued = Vec::from_iter(valued);
        valued.sort_by(|a, b| a.1.total_cmp(&b.1));
        let items = Vec::from_iter(valued.iter().map(|it| it.0));
        let (low, high) = items.split_at(valued.partition_point(|it| it.1 < 0.0));
        let names = match self {
            Behind::Metric(Metric::RightWithoutProof) => Some(["Yes", "No"]),
            Behind::Metric(metric) | Behind::AtDepth(metric, _) if metric.is_rate() => {
                let is_yes_or_no = valued.iter().all(|it| it.1.fract() == 0.0);
                Some(if is_yes_or_no { ["No", "Yes"] } else { ["Below 100%", "100%"] })
            }
            Behind::Difference(_) => Some(["Worse", "Better"]),
            Behind::Error(_) => Some(["As the first error", "Later"]),
            _ => None,
        };
        let parts = names.into_iter().flatten().zip([low.to_vec(), high.to_vec()]).collect();
        let records = match self {
            Behind::Records(of) => &of(&runs[run].summary.mismatches)[..],
            _ => &[],
        };
        Listing { title, run, items, parts, records }
    }
}

/// An item's value, turned so that more is better and a perfect share is 0.
fn merit(metric: Metric, score: &Score) -> Option<f64> {
    use Metric::*;
    Some(match metric {
        MedianRank => -MeanRank.of(score)?,
        RawMedianRank => -RawMeanRank.of(score)?,
        RightWithoutProof | LengthRatio | MeanRank | RawMeanRank => -metric.of(score)?,
        _ => metric.of(score)? - 1.0,
    })
}
