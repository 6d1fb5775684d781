//! A [`Page`] in each format. Whatever users wrote stays text, and never starts a line.

mod diagram;
mod dot;
pub mod html;
mod markdown;
mod mermaid;
pub(crate) mod text;

use std::path::Path;

use clap::ValueEnum;
use whycert_console::Lines;
use whycert_console::files::{Content, Files, has_extension};
use whycert_verdict::{Result, Status};

use crate::document::{Bounds, DEFAULT_LIMIT, Page};

/// A way to write a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[expect(missing_docs, reason = "they would show in --help")]
pub enum Format {
    Text,
    Markdown,
    Html,
    Dot,
    Mermaid,
}

impl Format {
    /// The format that a file's name calls for.
    pub fn of_file(path: &Path) -> Format {
        let is_named = |it: &Format| it.content().1.iter().any(|it| has_extension(path, it));
        Format::value_variants().iter().copied().find(is_named).unwrap_or(Format::Text)
    }

    /// Its name and its endings.
    pub fn content(self) -> Content<'static> {
        match self {
            Format::Text => Content("text", &["txt"]),
            Format::Markdown => Content::MARKDOWN,
            Format::Html => Content::HTML,
            Format::Dot => Content("DOT", &["dot", "gv", "txt"]),
            Format::Mermaid => Content("Mermaid", &["mmd", "txt"]),
        }
    }

    /// How much fits, unless the user gave a `limit`.
    pub fn bounds(self, limit: Option<usize>) -> Bounds {
        let (items, steps, classes) = match self {
            Format::Html => (10_000, usize::MAX, usize::MAX),
            Format::Text | Format::Markdown | Format::Dot => (DEFAULT_LIMIT, usize::MAX, 500),
            // By default Mermaid refuses more than 500 edges or 50,000 characters.
            Format::Mermaid => (20, limit.unwrap_or(100), 100),
        };
        Bounds { items: limit.unwrap_or(items), steps, classes: limit.unwrap_or(classes) }
    }

    /// Writes the whole page.
    pub fn write(self, out: &mut Lines, page: &Page) {
        match self {
            Format::Text => text::write(out, page),
            Format::Markdown => markdown::write(out, page),
            Format::Html => html::write(out, page),
            Format::Dot => dot::write(out, page),
            Format::Mermaid => mermaid::write(out, page),
        }
    }

    pub(crate) fn write_file(self, files: &Files, path: &Path, page: &Page) -> Result<()> {
        files.write(path, |file| {
            let mut out = Lines::new(file);
            self.write(&mut out, page);
            out.flush()
        })
    }

    /// Whether a file that starts so is one of whycert's pages in this format.
    pub(crate) fn starts_page(self, start: &str) -> bool {
        let statuses = [Status::Verified, Status::Refuted, Status::Rejected, Status::Undecided];
        let has_verdict = |before: &str, after: &str| {
            statuses.iter().any(|it| start.starts_with(&format!("{before}{}: {after}", it.word())))
        };
        match self {
            Format::Text => has_verdict("", ""),
            Format::Markdown => has_verdict("## ", "`"),
            Format::Html => {
                start.starts_with("<!doctype html>") && start.contains("<title>whycert")
            }
            Format::Dot => start.starts_with("digraph whycert {"),
            Format::Mermaid => start.starts_with("flowchart TB\n  classDef Focus "),
        }
    }
}

/// The first waves and the last of a long run, each with the number of facts after it.
fn chosen_waves(sizes: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    sizes.iter().copied().enumerate().filter(|it| it.0 < 16 || it.0 + 4 >= sizes.len())
}
