//! The one document model: answers as notes, lines, tables, graphs and grids, in no format yet.

mod body;
mod graph;
mod grid;
mod paths;

pub use body::{Body, captured};
pub(crate) use graph::{Draft, unlabelled};
pub use graph::{Edge, Graph, Layout, Node, Role};
pub use grid::{Columns, Grid};

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;
use whycert_certs::Digest;
use whycert_console::markup::plain;
use whycert_verdict::Verdict;

/// How many items of a long list are shown without `--limit`.
pub const DEFAULT_LIMIT: usize = 50;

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
    /// None for a section that bears on all the answers.
    pub verdict: Option<Verdict>,
    /// What was verified, or why nothing was; or else the section's title.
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
    Lines(Vec<Label>),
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

impl Page {
    /// A page with no answer yet.
    pub fn about(theory: &Path) -> Page {
        Page { theory: Label::new(theory.display()), digest: None, sections: Vec::new() }
    }
}

impl Section {
    /// The verdict and the claim.
    pub fn heading(&self) -> String {
        let word = self.verdict.map_or(String::new(), |it| format!("{}: ", it.word()));
        word + &self.claim
    }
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
