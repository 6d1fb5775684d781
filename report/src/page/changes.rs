//! Entailments gained and lost, on a page.

use whycert_verdict::{Citation, counted};

use super::{Block, Bounds, table};
use whycert_engine::view::{Change, Changes, Diff};

/// So many axioms or conditions fill one cell, and the rest are counted.
const MOST_REASONS: usize = 5;

/// A table for each direction.
pub fn diff(diff: &Diff, bounds: Bounds) -> Vec<Block> {
    let (added, removed) = (counted(diff.gained.edited, "axiom"), diff.lost.edited);
    let mut blocks = vec![Block::Note(format!("The edit adds {added} and removes {removed}."))];
    blocks.extend(changes(&diff.gained, ["Gained", "Kind", "By adding", "With"], bounds));
    blocks.extend(changes(&diff.lost, ["Lost", "Kind", "By removing", "With"], bounds));
    blocks
}

fn changes(
    all: &Changes,
    columns: [&'static str; 4],
    bounds: Bounds,
) -> impl Iterator<Item = Block> {
    let row = |Change { text, direct, trace }: &Change| {
        let kind = if *direct { "direct" } else { "indirect" };
        let [edits, rest] = trace.as_ref().map_or(["not traced".into(), String::new()], |trace| {
            [cell(&trace.edits, &[]), cell(&trace.unchanged, &trace.conditions)]
        });
        [text.clone(), kind.into(), edits, rest]
    };
    table(columns, all.count, all.changes.iter().map(row), bounds.items.min(all.changes.len()))
}

fn cell(axioms: &[Citation], conditions: &[String]) -> String {
    let conditions = conditions.iter().map(|it| format!("where {it}"));
    let mut reasons = conditions.chain(axioms.iter().map(Citation::to_string));
    let mut shown = Vec::from_iter(reasons.by_ref().take(MOST_REASONS));
    shown.extend(Some(reasons.count()).filter(|&it| it > 0).map(|it| format!("{it} more")));
    shown.join("; ")
}
