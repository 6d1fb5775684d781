//! The part of an answer that follows its verdict.

use std::fmt::Display;

use whycert_console::{Lines, say};

use super::{Block, Bounds, Label, Table};
use crate::format::{Format, text};

/// Takes the blocks of one answer. A page keeps them; standard output gets each at once, since a
/// list may have millions of lines.
pub struct Body<'a, 'b> {
    /// How much of a large result to show.
    pub bounds: Bounds,
    format: Format,
    target: Target<'a, 'b>,
    /// So many blocks at the end of a page's section stay behind those that come later.
    appendix: usize,
}

enum Target<'a, 'b> {
    Lines(&'a mut Lines<'b>),
    Blocks(&'a mut Vec<Block>),
}

impl<'a, 'b> Body<'a, 'b> {
    /// Text, with so many items of each list.
    pub fn text(out: &'a mut Lines<'b>, limit: usize) -> Self {
        let format = Format::Text;
        Body { bounds: format.bounds(Some(limit)), format, target: Target::Lines(out), appendix: 0 }
    }

    pub(crate) fn kept(blocks: &'a mut Vec<Block>, format: Format, limit: Option<usize>) -> Self {
        Body { bounds: format.bounds(limit), format, target: Target::Blocks(blocks), appendix: 0 }
    }

    /// Whether the format can draw networks, charts and tables of several columns. Text cannot.
    pub fn has_pictures(&self) -> bool {
        self.format != Format::Text
    }

    /// Whether the reader can open and close the parts of a graph.
    pub fn can_open(&self) -> bool {
        self.format == Format::Html
    }

    /// Adds any block.
    pub fn push(&mut self, block: Block) {
        match &mut self.target {
            Target::Lines(out) => text::block(out, &block),
            Target::Blocks(blocks) => blocks.insert(blocks.len() - self.appendix, block),
        }
    }

    /// Takes the blocks that `write` adds to matter less than whatever follows, so that a page has
    /// them last.
    pub fn append(&mut self, write: impl FnOnce(&mut Self)) {
        let (before, appendix) = (self.kept_blocks(), self.appendix);
        write(self);
        self.appendix = appendix + self.kept_blocks() - before;
    }

    fn kept_blocks(&self) -> usize {
        if let Target::Blocks(blocks) = &self.target { blocks.len() } else { 0 }
    }

    /// Adds a line that every format shows as it is. An empty one only parts it from others.
    pub fn line(&mut self, text: impl Display) {
        match &mut self.target {
            Target::Lines(out) => out.line(text),
            Target::Blocks(blocks) => {
                match (blocks.iter_mut().nth_back(self.appendix), Label::new(text)) {
                    (Some(Block::Lines(lines)), line) => lines.push(line),
                    (_, line) if line.is_empty() && self.format != Format::Text => {}
                    (_, line) => self.push(Block::Lines(vec![line])),
                }
            }
        }
    }

    /// Adds an empty line, and then this one.
    pub fn heading(&mut self, text: impl Display) {
        self.line("");
        self.line(text);
    }

    /// Adds the first `limit` of `count` items as lines, and says how many that leaves.
    pub fn items(&mut self, count: usize, items: impl Iterator<Item: Display>, limit: usize) {
        items.take(limit).for_each(|item| say!(self, "  {item}"));
        if count > limit {
            self.line(text::more(count - limit));
        }
    }

    /// Adds the first of `count` items under a heading, unless there is none.
    pub fn list(&mut self, title: &'static str, count: usize, items: impl Iterator<Item = String>) {
        if self.has_pictures() {
            self.table([title], count, items.map(|it| [it]));
        } else if count > 0 {
            self.heading(format_args!("{title}:"));
            self.items(count, items, self.bounds.items);
        }
    }

    /// Adds the first of `count` rows, unless there is none.
    pub fn table<const N: usize>(
        &mut self,
        columns: [&'static str; N],
        count: usize,
        rows: impl Iterator<Item = [String; N]>,
    ) {
        let rows = rows.take(self.bounds.items).map(|row| row.map(Label::new).into());
        let table = Table { columns: columns.into(), rows: rows.collect() };
        if count > 0 {
            let shown = table.rows.len();
            self.push(Block::Table(table));
            self.note_cut(shown, count);
        }
    }

    pub(crate) fn note_cut(&mut self, shown: usize, count: usize) {
        if count > shown {
            let note = format!("These are the first {shown} of {count}; --limit N lists N.");
            self.push(Block::Note(note));
        }
    }
}

/// What `write` would print as text, with so many items of each list.
pub fn captured(limit: usize, write: impl FnOnce(&mut Body)) -> String {
    let mut bytes = Vec::new();
    write(&mut Body::text(&mut Lines::new(&mut bytes), limit));
    String::from_utf8(bytes).expect("lines are made of strings")
}
