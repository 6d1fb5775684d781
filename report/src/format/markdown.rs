//! Markdown as GitHub reads it. Users' text is always code, so it links and mentions nothing.

use std::collections::VecDeque;

use whycert_console::markup::{backticks, code};
use whycert_console::{Lines, say};

use super::chosen_waves;
use crate::document::{Block, Edge, Graph, Grid, Label, Page};

/// Renderers give up on lists that nest much deeper, so a deep node is continued further down.
const DEEPEST: usize = 8;

/// More sets than this are listed by number, and not as columns.
const MOST_COLUMNS: usize = 12;

pub(super) fn write(out: &mut Lines, page: &Page) {
    for section in &page.sections {
        match section.verdict {
            Some(verdict) => say!(out, "## {}: {}", verdict.word(), code(&section.claim)),
            None => say!(out, "## {}", &*section.claim),
        }
        for it in &section.blocks {
            out.line("");
            block(out, it);
        }
        out.line("");
    }
    let digest = page.digest.map_or(String::new(), |it| format!(", with the digest `{it}`"));
    say!(out, "The theory is {}{digest}.", code(&page.theory));
}

fn block(out: &mut Lines, block: &Block) {
    match block {
        Block::Note(note) => out.line(note),
        Block::Lines(lines) => {
            let fence = lines.iter().map(|it| backticks(it, 3)).max().unwrap_or_default();
            say!(out, "> {fence}text");
            lines.iter().for_each(|line| say!(out, "> {}", &**line));
            say!(out, "> {fence}");
        }
        Block::Table(it) => {
            let rows = it.rows.iter().map(|row| row.iter().map(cell).collect());
            table(out, it.columns.iter().map(ToString::to_string).collect(), rows);
        }
        Block::Waves(sizes) => {
            let rows = chosen_waves(sizes).map(|it| vec![it.0.to_string(), it.1.to_string()]);
            table(out, vec!["Wave".into(), "Facts after it".into()], rows);
        }
        Block::Graph(it) => graph(out, it),
        Block::Grid(it) => grid(out, it),
    }
}

fn table(out: &mut Lines, columns: Vec<String>, rows: impl Iterator<Item = Vec<String>>) {
    say!(out, "| {} |", columns.join(" | "));
    say!(out, "|{}", "---|".repeat(columns.len()));
    rows.for_each(|row| say!(out, "| {} |", row.join(" | ")));
}

/// A pipe ends a cell even in backticks, and renderers differ on the backslashes before it.
fn cell(text: &Label) -> String {
    if text.is_empty() {
        return String::new();
    } else if !text.contains('|') {
        return code(text);
    }
    let entity = |it: char| match it.is_ascii_punctuation() {
        true => format!("&#{};", u32::from(it)),
        false => it.into(),
    };
    format!("<code>{}</code>", text.chars().map(entity).collect::<String>())
}

fn grid(out: &mut Lines, grid @ Grid { axioms, sets, marked, .. }: &Grid) {
    let columns = [(sets, "●"), (marked, "✕")].into_iter().flat_map(|(columns, mark)| {
        columns.members.iter().enumerate().map(move |(at, set)| (columns, at, set, mark))
    });
    if sets.members.len() > MOST_COLUMNS {
        let rows = columns.map(|(columns, at, set, _)| {
            vec![format!("{} {}", columns.noun, at + 1), grid.numbers(set)]
        });
        table(out, vec!["Set".into(), "Axioms".into()], rows);
        out.line("");
        return table(out, vec!["Axiom".into()], axioms.iter().map(|it| vec![cell(&it.1)]));
    }
    say!(out, "**{}s (●) and {}s (✕)**", sets.noun, marked.noun.to_lowercase());
    out.line("");
    let names = columns.clone().map(|(columns, at, ..)| columns.name(at));
    let rows = axioms.iter().enumerate().map(|(row, axiom)| {
        let marks = columns.clone().map(|it| if it.2.contains(&row) { it.3 } else { "" }.into());
        [cell(&axiom.1)].into_iter().chain(marks).collect()
    });
    table(out, ["Axiom".into()].into_iter().chain(names).collect(), rows);
}

/// Nested lists. A node is written once, and has a number if another place refers to it.
fn graph(out: &mut Lines, graph: &Graph) {
    say!(out, "**{}**", graph.title);
    out.line("");
    let mut uses = graph.uses();
    let mut is_written = vec![false; graph.nodes.len()];
    let (mut later, unlabelled) = (VecDeque::from_iter(0..graph.roots), Label::default());
    while let Some(top) = later.pop_front() {
        let mut waiting = Vec::from_iter((!is_written[top]).then_some((top, &unlabelled, 0)));
        while let Some((id, edge, depth)) = waiting.pop() {
            let (node, margin) = (&graph.nodes[id], "  ".repeat(depth));
            let arrow =
                if edge.is_empty() { String::new() } else { format!("{} → ", code(edge)) };
            let item = format!("{margin}- {arrow}**{}**", code(&node.label));
            if is_written[id] || (depth == DEEPEST && !node.edges.is_empty()) {
                say!(out, "{item}, see ({})", id + 1);
                uses[id] += 1;
                later.push_back(id);
                continue;
            }
            is_written[id] = true;
            let mark = if uses[id] > 1 { format!(" ({})", id + 1) } else { String::new() };
            let notes: String =
                graph.notes_of(node).map(|it| format!("<br>{}", code(it))).collect();
            say!(out, "{item}{mark}{notes}");
            waiting.extend(node.edges.iter().rev().map(|Edge(to, edge)| (*to, edge, depth + 1)));
        }
    }
}
