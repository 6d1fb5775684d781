//! One or more runs on the same tasks, for people.

mod grids;
mod html;
mod items;
mod listing;
mod notes;
mod table;

pub use html::html;
pub use notes::{baseline_lines, policy_lines};
pub use table::table;

use std::collections::BTreeSet;
use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use crate::{Depth, Estimate, Figures, Graded, Metric, Summary};

/// A graded file of predictions. A report compares each run with the first.
pub struct Run {
    /// What the report calls it.
    pub name: String,
    /// Its scores.
    pub graded: Graded,
    /// Its figures.
    pub summary: Summary,
    /// By how much it exceeds the first run; empty for that one.
    pub difference: Figures,
}

impl Run {
    /// `first` is the run to compare it with.
    pub fn new(name: String, graded: Graded, first: Option<&Run>) -> Run {
        let difference = first.map(|it| graded.difference(&it.graded)).unwrap_or_default();
        Run { name, summary: graded.summary(), graded, difference }
    }
}

/// Writes a line of JSON for each item, encoding them on all threads.
pub fn write_lines<'a, T: Sync, Line: Serialize>(
    out: &mut impl Write,
    items: &'a [T],
    line: impl Fn(&'a T) -> Line + Sync,
) -> io::Result<()> {
    let encode = |items: &'a [T]| {
        items.iter().try_fold(Vec::new(), |mut bytes, item| {
            serde_json::to_writer(&mut bytes, &line(item))?;
            bytes.push(b'\n');
            io::Result::Ok(bytes)
        })
    };
    items.chunks(1 << 14).try_for_each(|items| {
        let parts: Vec<_> = items.par_chunks(1 << 8).map(encode).collect();
        parts.into_iter().try_for_each(|part| out.write_all(&part?))
    })
}

fn metrics(runs: &[Run]) -> BTreeSet<Metric> {
    runs.iter().flat_map(|run| run.summary.figures.keys().copied()).collect()
}

/// The metrics that are broken down by depth, if they have more than one.
fn headline_metrics(runs: &[Run]) -> impl Iterator<Item = Metric> {
    use Metric::*;
    let is_headline = |it: &Metric| {
        matches!(it, AnswerAccuracy | ProofAccuracy | Reward | Sufficient | Recall | Mrr)
    };
    metrics(runs).into_iter().filter(is_headline).filter(move |&it| depths(runs, it).len() > 1)
}

/// The depths at which a metric has a value, with their names.
fn depths(runs: &[Run], metric: Metric) -> Vec<(String, Option<u32>)> {
    let all = runs
        .iter()
        .flat_map(|run| &run.summary.by_depth)
        .filter(|it| it.figures.contains_key(&metric));
    let ordered: BTreeSet<_> = all.map(|it| (it.depth.is_none(), it.depth)).collect();
    ordered
        .into_iter()
        .map(|(_, depth)| (depth.map_or("none".into(), |it| it.to_string()), depth))
        .collect()
}

fn at_depth(run: &Run, depth: Option<u32>, metric: Metric) -> Option<&Estimate> {
    run.summary.by_depth.iter().find(|it: &&Depth| it.depth == depth)?.figures.get(&metric)
}

fn figure(metric: Metric, estimate: Option<&Estimate>) -> String {
    match estimate {
        Some(estimate) if metric.is_rate() => {
            format!("{} of {}", estimate.percent(), estimate.count)
        }
        Some(Estimate { value, low, high, count, .. }) => {
            format!("{value:.3} [{low:.3}, {high:.3}] of {count}")
        }
        None => "-".into(),
    }
}

impl Estimate {
    /// As a percentage, with its interval.
    pub fn percent(&self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|it| 100.0 * it);
        format!("{value:.1}% [{low:.1}, {high:.1}]")
    }
}
