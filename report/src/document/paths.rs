//! The paths on a page. It is read on other machines, so they start at the project's folder.

use std::path::{MAIN_SEPARATOR, Path};

use super::{Block, Label, Page};

/// What stands before the path in a citation.
const BEFORE_SOURCE: [&str; 2] = ["  (", "  (part of "];

impl Page {
    /// Takes the project's folder off each absolute path of these files.
    pub(crate) fn shorten_paths(&mut self, files: &[&Path]) {
        let here = std::env::current_dir().unwrap_or_default();
        let Some(project) = project(files, &here) else { return };
        let Label(prefix) = Label::new(format_args!("{}{MAIN_SEPARATOR}", project.display()));
        let sources = BEFORE_SOURCE.map(|before| (format!("{before}{prefix}"), before));
        let mut shorten = |Label(text): &mut Label| {
            for (long, short) in &sources {
                if text.contains(long) {
                    *text = text.replace(long, short);
                }
            }
        };
        // An error starts with its place, and no claim starts with a path.
        let claims = self.sections.iter_mut().map(|it| &mut it.claim);
        for Label(text) in claims.chain([&mut self.theory]) {
            if text.starts_with(&prefix) {
                text.drain(..prefix.len());
            }
        }
        let blocks = self.sections.iter_mut().flat_map(|it| &mut it.blocks);
        blocks.for_each(|block| block.each_label(&mut shorten));
    }
}

/// The working folder if it holds the files that have absolute paths; else their Git repository;
/// else the nearest folder that holds them all. Never the root of the file system.
fn project<'a>(files: &[&'a Path], here: &'a Path) -> Option<&'a Path> {
    let absolute = Vec::from_iter(files.iter().filter(|it| it.is_absolute()));
    let holds_all = |folder: &&Path| {
        folder.parent().is_some() && absolute.iter().all(|it| it.starts_with(folder))
    };
    let nearest = absolute.first()?.ancestors().skip(1).find(holds_all)?;
    let repository = || nearest.ancestors().filter(holds_all).find(|it| it.join(".git").exists());
    Some(here).filter(holds_all).or_else(repository).or(Some(nearest))
}

impl Block {
    fn each_label(&mut self, change: &mut impl FnMut(&mut Label)) {
        match self {
            Block::Note(_) | Block::Waves(_) => {}
            Block::Lines(lines) => lines.iter_mut().for_each(change),
            Block::Table(table) => table.rows.iter_mut().flatten().for_each(change),
            Block::Grid(grid) => grid.axioms.iter_mut().map(|it| &mut it.1).for_each(change),
            Block::Graph(graph) => {
                let labels = graph.nodes.iter_mut().map(|it| &mut it.label);
                labels.chain(&mut graph.notes).for_each(change);
            }
        }
    }
}
