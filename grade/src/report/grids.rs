//! The report's tables, which text and HTML both show.

use std::collections::BTreeSet;

use whycert_verdict::counted;

use super::listing::Behind;
use super::{Run, at_depth, depths, figure, headline_metrics, metrics};
use crate::{Metric, Outcome, Score, Summary};

/// A column for each run, and a row for each thing that is measured.
pub(super) struct Grid {
    /// Rows of cells, of which the first is the heading.
    pub rows: Vec<Vec<String>>,
    /// For each row after that.
    pub behind: Vec<Behind>,
}

impl Grid {
    fn of<K>(
        title: &str,
        runs: &[Run],
        keys: impl IntoIterator<Item = (String, K)>,
        behind: impl Fn(&K) -> Behind,
        cell: impl Fn(&Run, &K) -> String,
    ) -> Grid {
        let row = |first: String, cell: &dyn Fn(&Run) -> String| {
            [first].into_iter().chain(runs.iter().map(cell)).collect()
        };
        let heading = row(title.into(), &|run| run.name.clone());
        let mut grid = Grid { rows: vec![heading], behind: Vec::new() };
        for (name, key) in keys {
            grid.rows.push(row(name, &|run| cell(run, &key)));
            grid.behind.push(behind(&key));
        }
        grid
    }
}

/// Every table that has a row.
pub(super) fn grids(runs: &[Run]) -> Vec<Grid> {
    let named = || metrics(runs).into_iter().map(|it| (it.title().to_owned(), it));
    let score = |run: &Run, &metric: &Metric| figure(metric, run.summary.figures.get(&metric));
    let mut grids =
        vec![Grid::of("Score [95% interval]", runs, named(), |&it| Behind::Metric(it), score)];
    if let [first, others @ ..] = runs
        && !others.is_empty()
    {
        let title = format!("Against {}", first.name);
        grids.push(Grid::of(&title, others, named(), |&it| Behind::Difference(it), difference));
    }
    for metric in headline_metrics(runs) {
        let title = format!("By depth: {}", metric.title());
        let behind = |&depth: &Option<u32>| Behind::AtDepth(metric, depth);
        grids.push(Grid::of(&title, runs, depths(runs, metric), behind, |run, &it| {
            figure(metric, at_depth(run, it, metric))
        }));
    }
    let codes = BTreeSet::from_iter(runs.iter().flat_map(|run| run.summary.errors.keys()));
    let codes = codes.into_iter().map(|&it| (it.into(), it));
    grids.push(Grid::of("Errors", runs, codes, |&it| Behind::Error(it), errors));
    let outcomes = BTreeSet::from_iter(runs.iter().flat_map(|run| run.summary.outcomes.keys()));
    let outcomes = outcomes.into_iter().map(|&it| (it.to_string(), it));
    let count = |run: &Run, it: &Outcome| run.summary.outcomes.get(it).unwrap_or(&0).to_string();
    grids.push(Grid::of("Outcomes", runs, outcomes, |&it| Behind::Outcome(it), count));
    let counts = COUNTS.into_iter().filter(|it| runs.iter().any(|run| it.1(&run.summary) > 0));
    let counts = counts.map(|it| (it.0.into(), it));
    grids.push(Grid::of(
        "Reading",
        runs,
        counts,
        |it| it.2,
        |run, it| it.1(&run.summary).to_string(),
    ));
    grids.retain(|grid| grid.rows.len() > 1);
    grids
}

fn difference(run: &Run, metric: &Metric) -> String {
    let Some(it) = run.difference.get(metric) else { return "-".into() };
    let (scale, digits, unit) = if metric.is_rate() { (100.0, 1, " points") } else { (1.0, 3, "") };
    let [value, low, high] = [it.value, it.low, it.high].map(|it| scale * it);
    format!("{value:+.digits$}{unit} [{low:+.digits$}, {high:+.digits$}]")
}

fn errors(run: &Run, code: &&'static str) -> String {
    let Summary { errors, first_errors, .. } = &run.summary;
    let first = counted(first_errors.get(code).copied().unwrap_or(0), "item");
    errors.get(code).map_or("0".into(), |all| format!("{all}, first in {first}"))
}

type Count = fn(&Summary) -> usize;

const COUNTS: [(&str, Count, Behind); 8] = [
    (
        "steps read",
        |it| it.steps_read,
        Behind::Items(|it| it.length.is_some_and(|it| it.steps > 0)),
    ),
    ("chatter or not read", |it| it.unread, Behind::Items(|it| it.unread > 0)),
    ("no answer, or several", |it| it.no_answer, Behind::Items(Score::gives_no_answer)),
    ("gold labels overruled", |it| it.wrong_gold, Behind::Items(|it| it.wrong_gold.is_some())),
    (
        "duplicate task ids",
        |it| it.mismatches.duplicate_task_ids.len(),
        Behind::Records(|it| &it.duplicate_task_ids),
    ),
    (
        "duplicate ids",
        |it| it.mismatches.duplicate_ids.len(),
        Behind::Records(|it| &it.duplicate_ids),
    ),
    ("unknown ids", |it| it.mismatches.unknown_ids.len(), Behind::Records(|it| &it.unknown_ids)),
    (
        "unreadable records",
        |it| it.mismatches.unreadable_records.len(),
        Behind::Records(|it| &it.unreadable_records),
    ),
];
