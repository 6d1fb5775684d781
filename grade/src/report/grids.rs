//! The report's tables, which text and HTML both show.

use std::collections::BTreeSet;

use whycert_verdict::counted;

use super::{Run, at_depth, depths, figure, headline_metrics, metrics};
use crate::{Metric, Summary};

/// Rows of cells, of which the first is the heading.
#[derive(serde::Serialize)]
pub(super) struct Grid {
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// A column for each run, and a row for each key.
    fn of<K>(
        title: &str,
        runs: &[Run],
        keys: impl IntoIterator<Item = (String, K)>,
        cell: impl Fn(&Run, &K) -> String,
    ) -> Grid {
        let row = |first: String, cell: &dyn Fn(&Run) -> String| {
            [first].into_iter().chain(runs.iter().map(cell)).collect()
        };
        let rows = keys.into_iter().map(|(name, key)| row(name, &|run| cell(run, &key)));
        Grid {
            rows: [row(title.into(), &|run| run.name.clone())].into_iter().chain(rows).collect(),
        }
    }
}

/// Every table that has a row.
pub(super) fn grids(runs: &[Run]) -> Vec<Grid> {
    let named = || metrics(runs).into_iter().map(|it| (it.title().to_owned(), it));
    let mut grids = vec![Grid::of("Score [95% interval]", runs, named(), |run, &it| {
        figure(it, run.summary.figures.get(&it))
    })];
    if let [first, others @ ..] = runs
        && !others.is_empty()
    {
        let difference = |run: &Run, metric: &Metric| {
            let Some(it) = run.difference.get(metric) else { return "-".into() };
            let (scale, digits, unit) =
                if metric.is_rate() { (100.0, 1, " points") } else { (1.0, 3, "") };
            let [value, low, high] = [it.value, it.low, it.high].map(|it| scale * it);
            format!("{value:+.digits$}{unit} [{low:+.digits$}, {high:+.digits$}]")
        };
        grids.push(Grid::of(&format!("Against {}", first.name), others, named(), difference));
    }
    for metric in headline_metrics(runs) {
        let title = format!("By depth: {}", metric.title());
        grids.push(Grid::of(&title, runs, depths(runs, metric), |run, &it| {
            figure(metric, at_depth(run, it, metric))
        }));
    }
    let errors: BTreeSet<_> =
        runs.iter().flat_map(|run| run.summary.errors.keys().copied()).collect();
    grids.push(Grid::of(
        "Errors",
        runs,
        errors.into_iter().map(|it| (it.into(), it)),
        |run, kind| {
            let Summary { errors, first_errors, .. } = &run.summary;
            match errors.get(kind) {
                Some(all) => format!(
                    "{all}, first in {}",
                    counted(first_errors.get(kind).copied().unwrap_or(0), "item")
                ),
                None => "0".into(),
            }
        },
    ));
    let outcomes: BTreeSet<_> =
        runs.iter().flat_map(|run| run.summary.outcomes.keys().copied()).collect();
    grids.push(Grid::of(
        "Outcomes",
        runs,
        outcomes.into_iter().map(|it| (it.to_string(), it)),
        |run, outcome| run.summary.outcomes.get(outcome).unwrap_or(&0).to_string(),
    ));
    let counts = COUNTS.into_iter().filter(|it| runs.iter().any(|run| it.1(&run.summary) > 0));
    grids.push(Grid::of("Reading", runs, counts.map(|it| (it.0.into(), it.1)), |run, count| {
        count(&run.summary).to_string()
    }));
    grids.retain(|grid| grid.rows.len() > 1);
    grids
}

type Count = fn(&Summary) -> usize;

const COUNTS: [(&str, Count); 8] = [
    ("steps read", |it| it.steps_read),
    ("chatter or not read", |it| it.unread),
    ("no one answer given", |it| it.no_answer),
    ("gold labels overruled", |it| it.wrong_gold),
    ("duplicate task ids", |it| it.mismatches.duplicate_task_ids.len()),
    ("duplicate ids", |it| it.mismatches.duplicate_ids.len()),
    ("unknown ids", |it| it.mismatches.unknown_ids.len()),
    ("unreadable records", |it| it.mismatches.unreadable_records.len()),
];
