//! The faults of an ontology on a page.

use std::collections::BTreeMap;

use super::{Block, Bounds, Grid, figures, table, transcript};
use crate::text;
use whycert_engine::view::{Faults, Root, Story};

/// The root causes, the repairs, and a grid of the faults against their axioms.
pub fn faults(faults: &Faults, bounds: Bounds) -> Vec<Block> {
    let all = || faults.roots.iter().chain(&faults.hidden);
    let row = |(position, root): (usize, &Root)| {
        let kind = if position < faults.roots.len() { "root cause" } else { "hidden by those" };
        let heirs = Vec::from_iter(root.heirs.iter().take(bounds.items).map(|it| &*it.name));
        let rest = if heirs.len() < root.heirs.len() { ", ..." } else { "" };
        [
            format!("F{}", position + 1),
            root.class.name.clone(),
            kind.into(),
            heirs.join(", ") + rest,
        ]
    };
    let columns = ["Fault", "Class", "Kind", "Inherited by"];
    let mut blocks: Vec<_> =
        table(columns, all().count(), all().enumerate().map(row), bounds.items).collect();
    blocks.extend(transcript(|out| text::remedies(out, &faults.remedies, bounds.items)));
    let cited: BTreeMap<_, _> =
        faults.ranking.iter().map(|it| (it.axiom.number, &it.axiom)).collect();
    let axioms = |root: &Root| root.axioms.iter().filter_map(|it| cited.get(it).copied()).collect();
    blocks.push(Block::Grid(Grid::new(
        ("Fault", all().take(bounds.items).map(axioms).collect()),
        ("Repair", faults.remedies.repairs.iter().map(|it| it.iter().collect()).collect()),
    )));
    blocks
}

/// The needed part of each axiom of a justification, and the proof from those parts.
pub fn story(story: &Story, bounds: Bounds) -> Vec<Block> {
    let axioms = transcript(|out| text::story(out, story));
    axioms.into_iter().chain([figures::proof(&story.proof, bounds)]).collect()
}
