//! The report as one page, with nothing to fetch. Each figure leads to the items behind it.

use minijinja::{Environment, Value, context};
use serde::Serialize;
use serde_json::json;
use whycert_report::format::html::{BASE_SCRIPT, BASE_STYLE, embedded};

use super::grids::{Grid, grids};
use super::items::{Item, Theories, items};
use super::listing::{Behind, Listing};
use super::{Run, at_depth, depths, figure, headline_metrics};
use crate::{Metric, Outcome, Predictions, Tasks};

/// The most depths that are named under a plot.
const TICKS: usize = 12;

/// Positions are shares of the plot's width and height.
#[derive(Serialize)]
struct Plot {
    title: &'static str,
    is_rate: bool,
    ticks: Vec<(f64, String)>,
    /// By run.
    series: Vec<Vec<Point>>,
}

#[derive(Serialize)]
struct Point {
    x: f64,
    value: f64,
    low: f64,
    high: f64,
    /// Tasks with no proof stand apart from the line.
    has_depth: bool,
    text: String,
    listing: usize,
}

/// The listings that the page's figures lead to.
struct Links<'a> {
    runs: &'a [Run],
    /// By run.
    items: &'a [Vec<Item<'a>>],
    listings: Vec<Listing<'a>>,
}

impl Links<'_> {
    /// Gives the position of the new listing.
    fn add(&mut self, title: String, run: usize, behind: Behind) -> usize {
        self.listings.push(behind.listing(title, self.runs, run, &self.items[run]));
        self.listings.len() - 1
    }
}

fn plot(links: &mut Links, metric: Metric) -> Plot {
    let runs = links.runs;
    let depths = depths(runs, metric);
    let at = |position: usize, shift: f64| (position as f64 + 0.5 + shift) / depths.len() as f64;
    let series = |(number, run): (usize, &Run)| {
        let shift = 0.3 * ((number as f64 + 0.5) / runs.len() as f64 - 0.5);
        let point = |(position, (name, depth)): (usize, &(String, Option<u32>))| {
            let it = at_depth(run, *depth, metric)?;
            let text = format!("{}, depth {name}: {}", run.name, figure(metric, Some(it)));
            let title = format!("{}, depth {name}", metric.title());
            Some(Point {
                listing: links.add(title, number, Behind::AtDepth(metric, *depth)),
                x: at(position, shift),
                value: it.value,
                low: it.low,
                high: it.high,
                has_depth: depth.is_some(),
                text,
            })
        };
        depths.iter().enumerate().filter_map(point).collect()
    };
    let ticks = depths.iter().enumerate().step_by(depths.len().div_ceil(TICKS).max(1));
    Plot {
        title: metric.title(),
        is_rate: metric.is_rate(),
        ticks: ticks.map(|(position, it)| (at(position, 0.0), it.0.clone())).collect(),
        series: runs.iter().enumerate().map(series).collect(),
    }
}

/// A grid's columns are those of the last runs: one against the first run has none for that.
fn table(links: &mut Links, Grid { rows, behind }: &Grid) -> Value {
    let heading = &rows[0];
    let first_run = links.runs.len() + 1 - heading.len();
    let row = |(row, &behind): (&Vec<String>, &Behind)| {
        let title = match behind {
            Behind::Metric(_) => row[0].clone(),
            Behind::AtDepth(metric, _) => format!("{}, depth {}", metric.title(), row[0]),
            _ => format!("{}: {}", heading[0], row[0]),
        };
        let cell =
            |(run, text)| context! { text, listing => links.add(title.clone(), run, behind) };
        context! { name => row[0], cells => Vec::from_iter((first_run..).zip(&row[1..]).map(cell)) }
    };
    context! { heading, rows => Vec::from_iter(rows[1..].iter().zip(behind).map(row)) }
}

/// A page with the plots, tables and items of runs on the `tasks` of this `title`. `predictions`
/// has those of each run, unless that was a matrix.
pub fn html(
    title: &str,
    tasks: &Tasks,
    runs: &[Run],
    predictions: &[Option<Predictions>],
) -> String {
    let mut theories = Theories::default();
    let items = Vec::from_iter(runs.iter().zip(predictions).map(|(run, predictions)| {
        items(&run.graded.scores, tasks, predictions.as_ref(), &mut theories)
    }));
    let links = &mut Links { runs, items: &items, listings: Vec::new() };
    // The first listing is the one that the page opens with.
    let overview = |(position, run): (usize, &Run)| {
        let Run { name, summary, graded, .. } = run;
        let is_wrong = Behind::Items(|it| it.outcome != Outcome::Valid);
        let listing = links.add("Failures".into(), position, is_wrong);
        let counted = graded.scores.iter().filter(|it| it.outcome.counts());
        let failed = counted.filter(|it| it.outcome != Outcome::Valid).count();
        let bars = Vec::from_iter(summary.first_errors.iter().map(|(&code, count)| {
            let listing = links.add(format!("Errors: {code}"), position, Behind::Error(code));
            context! { code, count, listing }
        }));
        context! { name, summary, listing, failed, bars }
    };
    let overviews = Vec::from_iter(runs.iter().enumerate().map(overview));
    let plots = Vec::from_iter(headline_metrics(runs).map(|it| plot(links, it)));
    let tables = Vec::from_iter(grids(runs).iter().map(|it| table(links, it)));
    let listed = runs.iter().zip(&items).map(
        |(run, items)| json!({ "name": run.name, "count": run.summary.items, "items": items }),
    );
    let data = json!({
        "runs": Vec::from_iter(listed),
        "theories": theories.texts,
        "listings": links.listings,
    });
    let page = context! {
        title,
        runs => overviews,
        plots,
        tables,
        style => Value::from_safe_string([BASE_STYLE, include_str!("report.css")].concat()),
        script => Value::from_safe_string([BASE_SCRIPT, include_str!("items.js")].concat()),
        data => Value::from_safe_string(embedded(&data)),
    };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("report.html", include_str!("report.html"), page)
        .expect("the template is part of the program")
}
