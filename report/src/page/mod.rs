//! Checked results as a document of graphs and tables, which each format lays out in its own way.

mod changes;
mod faults;
mod figures;
mod findings;
mod graph;
mod grid;
mod hitting_tree;

pub use changes::diff;
pub use faults::{faults, story};
pub use figures::why_not;
pub use findings::{all_blocks, blocks};
pub use graph::{Edge, Graph, Layout, Node, Role};
pub use grid::{Columns, Grid, list};

use std::fmt::Display;

use serde::Serialize;
use whycert_certs::Digest;
use whycert_console::Lines;
use whycert_console::markup::plain;
use whycert_verdict::Verdict;

/// The answers of one run.
#[derive(Debug, Serialize)]
pub struct Page {
    /// The theory's main file.
    pub theory: Label,
    /// The digest that the kernel checked against.
    pub digest: Option<Digest>,
    /// One for each answer.
    pub sections: Vec<Section>,
}

/// One answer, and what lies behind it.
#[derive(Debug, Serialize)]
pub struct Section {
    /// The verdict.
    pub verdict: Verdict,
    /// What was verified, or why nothing was.
    pub claim: Label,
    /// The evidence.
    pub blocks: Vec<Block>,
}

/// A part of a section. Its `String`s are whycert's own words; what users wrote is in [`Label`]s.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Block {
    /// A sentence or two.
    Note(String),
    /// Lines as the terminal would get them.
    Transcript(Vec<Label>),
    /// A list, in columns.
    Table(Table),
    /// A proof, a taxonomy, a counter-model or the like.
    Graph(Graph),
    /// The number of facts at the start and after each wave.
    Waves(Vec<usize>),
    /// Sets against axioms.
    Grid(Grid),
}

/// The first rows of a list.
#[derive(Debug, Serialize)]
pub struct Table {
    /// The heading of each column.
    pub columns: Vec<&'static str>,
    /// A cell for each column.
    pub rows: Vec<Vec<Label>>,
}

/// Text that users may have written: one line, with its control characters spelled out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Label(String);

/// How much of a large result goes on a page.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The rows of a table, or the sets of a grid.
    pub items: usize,
    /// The nodes of a proof.
    pub steps: usize,
    /// The nodes of a taxonomy.
    pub classes: usize,
}

impl Label {
    /// Takes any text.
    pub fn new(text: impl Display) -> Label {
        Label(plain(&text.to_string()))
    }
}

impl std::ops::Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The first `limit` of `count` rows, and a note of how many that leaves. Nothing if there are none.
pub fn table<const N: usize>(
    columns: [&'static str; N],
    count: usize,
    rows: impl Iterator<Item = [String; N]>,
    limit: usize,
) -> impl Iterator<Item = Block> {
    let rows = rows.take(limit).map(|row| row.map(Label::new).into()).collect();
    let table = (count > 0).then(|| Block::Table(Table { columns: columns.into(), rows }));
    table.into_iter().chain(left_out(count, limit))
}

/// What `write` would print, if anything.
pub fn transcript(write: impl FnOnce(&mut Lines)) -> Option<Block> {
    let text = crate::text::captured(write);
    let lines: Vec<_> = text.trim_matches('\n').lines().map(Label::new).collect();
    (!lines.is_empty()).then_some(Block::Transcript(lines))
}

fn left_out(count: usize, limit: usize) -> Option<Block> {
    let note = || format!("These are the first {limit} of {count}; --limit N lists N.");
    (count > limit).then(|| Block::Note(note()))
}
