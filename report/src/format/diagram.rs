//! Any block as boxes and arrows, for the formats that have nothing else.

use whycert_verdict::counted;

use super::chosen_waves;
use crate::document::{Block, Edge, Graph, Grid, Layout, Role, Section};

/// The most characters in a line of a box.
const WIDTH: usize = 56;

/// One picture of a section.
#[derive(Default)]
pub(super) struct Diagram {
    pub title: String,
    /// Whether each arrow points at the upper box, which its edge starts from.
    pub points_up: bool,
    pub boxes: Vec<(Role, Vec<String>)>,
    /// From, to, and a label that may be empty.
    pub edges: Vec<(usize, usize, String)>,
}

/// The pictures of a section, and then one box with all its text. There is at least one.
pub(super) fn diagrams(section: &Section) -> Vec<Diagram> {
    let (mut diagrams, mut text) = (Vec::new(), Vec::<String>::new());
    for block in &section.blocks {
        match block {
            Block::Graph(it) => diagrams.push(graph(it)),
            Block::Waves(sizes) => diagrams.push(waves(sizes)),
            Block::Grid(it) => diagrams.push(grid(it)),
            Block::Note(note) => text.push(note.clone()),
            Block::Lines(lines) => text.extend(lines.iter().map(|it| it.to_string())),
            Block::Table(table) => {
                text.push(format!("{}:", table.columns.join(", ")));
                for row in &table.rows {
                    text.push(format!(
                        "  {}",
                        Vec::from_iter(row.iter().map(|it| &**it)).join(", ")
                    ));
                }
            }
        }
    }
    if text.is_empty() && diagrams.is_empty() {
        text.push(section.claim.to_string());
    }
    if !text.is_empty() {
        let boxes = vec![(Role::Inner, text.iter().flat_map(|it| wrapped(it)).collect())];
        diagrams.push(Diagram { title: "Notes".into(), boxes, ..Diagram::default() });
    }
    diagrams
}

/// The fill and the border of a box.
pub(super) fn colours(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Focus => ("#ddebff", "#1a5fc8"),
        Role::Inner => ("#f6f8fa", "#8c959f"),
        Role::Given => ("#dff5e3", "#1a7f37"),
        Role::Failed => ("#ffe9e7", "#c4222e"),
    }
}

/// Breaks a long line, at spaces where it has any.
pub(super) fn wrapped(mut text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some((end, _)) = text.char_indices().nth(WIDTH) {
        let cut = text[..end].rfind(' ').map_or(end, |space| space + 1);
        lines.push(text[..cut].into());
        text = &text[cut..];
    }
    lines.push(text.into());
    lines
}

fn graph(graph: &Graph) -> Diagram {
    let points_up = graph.layout != Layout::Network;
    let mut diagram = Diagram { title: graph.title.clone(), points_up, ..Diagram::default() };
    for (id, node) in graph.nodes.iter().enumerate() {
        let lines = [&node.label].into_iter().chain(graph.notes_of(node));
        diagram.boxes.push((node.role, lines.flat_map(|it| wrapped(it)).collect()));
        diagram.edges.extend(node.edges.iter().map(|Edge(to, it)| (id, *to, it.to_string())));
    }
    diagram
}

fn waves(sizes: &[usize]) -> Diagram {
    let label =
        |(wave, size)| (Role::Inner, vec![format!("wave {wave}: {}", counted(size, "fact"))]);
    let boxes: Vec<_> = chosen_waves(sizes).map(label).collect();
    let edges = (1..boxes.len()).map(|to| (to - 1, to, String::new())).collect();
    Diagram { title: "Facts after each wave".into(), points_up: false, boxes, edges }
}

/// A box that lists the sets by number, above one that lists the axioms.
fn grid(grid: &Grid) -> Diagram {
    let mut lines = Vec::new();
    for columns in [&grid.sets, &grid.marked] {
        for (number, set) in (1..).zip(&columns.members) {
            lines.extend(wrapped(&format!("{} {number}: {{{}}}", columns.noun, grid.numbers(set))));
        }
    }
    let axioms = grid.axioms.iter().flat_map(|it| wrapped(&it.1)).collect();
    Diagram {
        title: "Sets and their axioms".into(),
        points_up: false,
        boxes: vec![(Role::Focus, lines), (Role::Inner, axioms)],
        edges: vec![(0, 1, String::new())],
    }
}
