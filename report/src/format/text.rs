//! Text for a terminal.

use std::collections::VecDeque;
use std::slice::Iter;

use whycert_console::{Lines, say};

use crate::document::{Block, Edge, Graph, Grid, Page};

/// A subproof deeper than this is continued further down, so that no line grows with the depth.
const DEEPEST: usize = 16;

/// More sets than this are printed as numbers, with each axiom once below them.
const SETS_IN_FULL: usize = 8;

/// A note that starts so stands on its node's own line, since half of a proof's nodes have one.
pub(crate) const GIVEN: &str = "given";

pub(super) fn write(out: &mut Lines, page: &Page) {
    for (position, section) in page.sections.iter().enumerate() {
        if position > 0 {
            out.line("");
        }
        out.line(section.heading());
        section.blocks.iter().for_each(|it| block(out, it));
    }
}

pub(crate) fn block(out: &mut Lines, block: &Block) {
    match block {
        Block::Note(note) => out.line(note),
        Block::Lines(lines) => lines.iter().for_each(|line| out.line(&**line)),
        Block::Graph(it) => Outline::new(out, it).write(),
        Block::Grid(it) => grid(out, it),
        Block::Table(_) | Block::Waves(_) => unreachable!("text has no pictures"),
    }
}

/// The last line of a list that is cut short.
pub(crate) fn more(count: usize) -> String {
    format!("  ... and {count} more; --limit N lists N")
}

/// The start of a child's first line in a tree, and of its further lines.
fn branch(is_last: bool) -> (&'static str, &'static str) {
    if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") }
}

fn grid(out: &mut Lines, grid @ Grid { axioms, sets, left_out, .. }: &Grid) {
    if sets.members.len() <= SETS_IN_FULL && *left_out == 0 {
        for (number, set) in (1..).zip(&sets.members) {
            out.line("");
            say!(out, "{} {number}:", sets.noun);
            set.iter().for_each(|&it| say!(out, "  {}", &*axioms[it].1));
        }
        return;
    }
    out.line("");
    say!(out, "{}s, by the numbers of their axioms:", sets.noun);
    sets.members.iter().for_each(|set| say!(out, "  {{{}}}", grid.numbers(set)));
    if *left_out > 0 {
        out.line(more(*left_out));
    }
    out.line("");
    out.line("Axioms:");
    axioms.iter().for_each(|it| say!(out, "  {}", &*it.1));
}

#[derive(Clone, Copy)]
enum Mark {
    None,
    /// Its subproof has been written under this number.
    Above(u32),
    /// Its subproof will be written under this number.
    Below(u32),
}

/// Writes a graph as trees, in time and space in proportion to its size. A shared subproof is
/// written once, with a mark that its other uses refer to.
struct Outline<'a, 'b> {
    out: &'a mut Lines<'b>,
    graph: &'a Graph,
    uses: Vec<usize>,
    marks: Vec<Mark>,
    last_mark: u32,
    /// The roots of the trees that are still to be written.
    later: VecDeque<usize>,
}

impl<'a, 'b> Outline<'a, 'b> {
    fn new(out: &'a mut Lines<'b>, graph: &'a Graph) -> Self {
        let (marks, later) = (vec![Mark::None; graph.nodes.len()], (0..graph.roots).collect());
        Outline { out, graph, uses: graph.uses(), marks, last_mark: 0, later }
    }

    fn write(mut self) {
        while let Some(root) = self.later.pop_front() {
            if !matches!(self.marks[root], Mark::Above(_)) {
                self.out.line("");
                self.tree(root);
            }
        }
    }

    fn tree(&mut self, root: usize) {
        // For each open node: its premises that are left, and the length of their margin.
        let mut open = vec![(self.node(root, "", "", 0), 0)];
        let mut margin = String::new();
        while let Some((premises, width)) = open.last_mut() {
            let Some(&Edge(node, _)) = premises.next() else {
                open.pop();
                continue;
            };
            let (branch, stem) = branch(premises.len() == 0);
            margin.truncate(*width);
            let first = format!("{margin}{branch}");
            margin.push_str(stem);
            let premises = self.node(node, &first, &margin, open.len());
            open.push((premises, margin.len()));
        }
    }

    /// Writes a node's own lines, and returns the premises to write under them.
    fn node(&mut self, id: usize, first: &str, margin: &str, depth: usize) -> Iter<'a, Edge> {
        let node = &self.graph.nodes[id];
        let (label, is_leaf) = (&*node.label, node.edges.is_empty());
        let is_deep = depth >= DEEPEST;
        if matches!(self.marks[id], Mark::None) && !is_leaf && (is_deep || self.uses[id] > 1) {
            self.last_mark += 1;
            self.marks[id] = Mark::Below(self.last_mark);
            self.later.extend(is_deep.then_some(id));
            if !is_deep {
                return self.node(id, first, margin, 0);
            }
        }
        let mut notes = self.graph.notes_of(node).peekable();
        let (end, is_reference) = match self.marks[id] {
            Mark::Above(mark) => (format!("  see #{mark} above"), true),
            Mark::Below(mark) if depth > 0 => (format!("  see #{mark} below"), true),
            Mark::Below(mark) => {
                self.marks[id] = Mark::Above(mark);
                (format!("  #{mark}"), false)
            }
            Mark::None => {
                let given = notes.next_if(|it| it.starts_with(GIVEN));
                (given.map_or(String::new(), |it| format!("  {}", &**it)), false)
            }
        };
        say!(self.out, "{first}{label}{end}");
        if is_reference {
            return [].iter();
        }
        let (_, stem) = branch(is_leaf);
        notes.for_each(|note| say!(self.out, "{margin}{stem}{}", &**note));
        node.edges.iter()
    }
}
