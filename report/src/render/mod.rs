//! A [`Page`] in each format. Whatever users wrote stays text, and never starts a line.

mod diagram;
mod dot;
mod html;
mod markdown;
mod mermaid;

use std::path::Path;

use whycert_console::Lines;

use crate::page::{Bounds, Page};
use crate::text::DEFAULT_LIMIT;
use whycert_console::files::{Content, has_extension};

/// A way to write a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// As GitHub reads it.
    Markdown,
    /// One file that needs no network.
    Html,
    /// For Graphviz.
    Dot,
    /// A flowchart.
    Mermaid,
}

impl Format {
    /// The format that a file's name calls for.
    pub fn of_file(path: &Path) -> Option<Format> {
        let is_named = |it: &Format| it.content().1.iter().any(|it| has_extension(path, it));
        let all = [Format::Markdown, Format::Html, Format::Dot, Format::Mermaid];
        all.into_iter().find(is_named).filter(|_| !has_extension(path, "txt"))
    }

    /// Its name and its endings.
    pub fn content(self) -> Content<'static> {
        match self {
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
            Format::Markdown | Format::Dot => (DEFAULT_LIMIT, usize::MAX, 500),
            // By default Mermaid refuses more than 500 edges or 50,000 characters.
            Format::Mermaid => (20, limit.unwrap_or(100), 100),
        };
        Bounds { items: limit.unwrap_or(items), steps, classes: limit.unwrap_or(classes) }
    }

    /// Writes the whole page.
    pub fn write(self, out: &mut Lines, page: &Page) {
        match self {
            Format::Markdown => markdown::write(out, page),
            Format::Html => html::write(out, page),
            Format::Dot => dot::write(out, page),
            Format::Mermaid => mermaid::write(out, page),
        }
    }
}

/// The first waves and the last of a long run, each with the number of facts after it.
fn chosen_waves(sizes: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    sizes.iter().copied().enumerate().filter(|it| it.0 < 16 || it.0 + 4 >= sizes.len())
}
