//! Justifications or repairs as a grid against their axioms, with their hitting-set tree.

use std::collections::BTreeSet;

use serde::Serialize;
use whycert_kernel::{Extent, Finding, Statement};
use whycert_verdict::{Citation, counted};

use super::graph::Draft;
use super::hitting_tree::{HittingTree, State};
use super::{Block, Bounds, Graph, Label, Layout, Role, left_out};
use whycert_engine::view::Sets;

/// So many hitting sets are marked in a grid, and so many nodes of their tree are drawn.
const MOST_MARKED: usize = 8;
const MOST_DRAWN: usize = 40;

/// Sets against axioms, and beside them some sets that take an axiom from each.
#[derive(Debug, Serialize)]
pub struct Grid {
    /// The number and the citation of each axiom, in source order.
    pub axioms: Vec<(u32, Label)>,
    /// The sets.
    pub sets: Columns,
    /// The hitting sets.
    pub marked: Columns,
}

/// Sets of one kind.
#[derive(Debug, Serialize)]
pub struct Columns {
    /// What each is called, with a capital.
    pub noun: &'static str,
    /// Positions in [`Grid::axioms`].
    pub members: Vec<Vec<usize>>,
}

impl Grid {
    /// Takes the noun and the members of the sets, and of the hitting sets.
    pub(super) fn new(
        sets: (&'static str, Vec<Vec<&Citation>>),
        marked: (&'static str, Vec<Vec<&Citation>>),
    ) -> Grid {
        let used: BTreeSet<&Citation> = sets.1.iter().chain(&marked.1).flatten().copied().collect();
        let axioms: Vec<_> = used.into_iter().map(|it| (it.number, Label::new(it))).collect();
        let position = |axiom: &Citation| axioms.partition_point(|it| it.0 < axiom.number);
        let columns = |(noun, sets): (_, Vec<Vec<&Citation>>)| {
            let members = sets.into_iter().map(|set| set.into_iter().map(position).collect());
            Columns { noun, members: members.collect() }
        };
        let (sets, marked) = (columns(sets), columns(marked));
        Grid { axioms, sets, marked }
    }
}

impl Columns {
    /// The short name of the set at a position, such as `J1`.
    pub fn name(&self, position: usize) -> String {
        format!("{}{}", &self.noun[..1], position + 1)
    }
}

/// The grid and the tree of `sets`, which are some or all of those of a verified list.
pub fn list(finding: &Finding, sets: &Sets, bounds: Bounds) -> Vec<Block> {
    let (noun, dual, list) = match &finding.statement {
        _ if sets.members.items().is_empty() => return Vec::new(),
        Statement::Justifications(list) => ("Justification", "Repair", list),
        Statement::Repairs(list) => ("Repair", "Justification", list),
        _ => return Vec::new(),
    };
    // A set that hits only some justifications may repair nothing.
    let is_complete =
        list.extent == Extent::All && sets.len() == list.sets.len() && !finding.supported_part_only;
    let dual = if is_complete { dual } else { "Hitting set" };
    let tree = HittingTree::new(&sets.members);
    let cited = |set: &Vec<u32>| set.iter().map(|&it| &sets.axioms[it as usize]).collect();
    let grid = Grid::new(
        (noun, sets.iter().take(bounds.items).map(Iterator::collect).collect()),
        (dual, tree.leaves.iter().take(MOST_MARKED).map(cited).collect()),
    );
    let mut note = match (tree.leaves.len(), tree.is_whole()) {
        (0, _) => "The search for a hitting set was cut short, so none is marked.".into(),
        (count, is_whole) => format!(
            "Marked: {} of {}{}, worked out from the verified list and not checked by the kernel.",
            count.min(MOST_MARKED),
            if is_whole { "" } else { "at least " },
            counted(count, &dual.to_lowercase()),
        ),
    };
    if !is_complete {
        note += " There may be other sets than those listed, and a hitting set may miss them.";
    } else if !list.keep.is_empty() {
        note += " The kept axioms are in no set, and always present.";
    }
    let drawn = draw(&tree, sets, [noun, dual]);
    let cut = left_out(sets.len(), bounds.items);
    [Block::Grid(grid)].into_iter().chain(cut).chain([Block::Note(note), drawn]).collect()
}

fn draw(tree: &HittingTree, sets: &Sets, [noun, dual]: [&str; 2]) -> Block {
    let number = |&member: &u32| sets.axioms[member as usize].number.to_string();
    let braces = |set: &[u32]| format!("{{{}}}", Vec::from_iter(set.iter().map(number)).join(", "));
    let draft = |id: usize| {
        let (node, mut edges) = (&tree.nodes[id], Vec::new());
        let (label, role, members) = match node.state {
            State::Open { set, first } => {
                let members = sets.members.of(set);
                let children = (first..).zip(members);
                edges.extend(children.map(|(child, it)| (child, format!("[{}]", number(it)))));
                let role = if id == 0 { Role::Focus } else { Role::Inner };
                (format!("{noun} {}", set + 1), role, members)
            }
            State::Leaf(leaf) => (format!("{dual} {}", leaf + 1), Role::Given, &node.path[..]),
            State::Holds(leaf) => {
                let label = format!("closed: holds {} {}", dual.to_lowercase(), leaf + 1);
                (label, Role::Failed, &node.path[..])
            }
            State::Repeated => ("closed: met before".into(), Role::Failed, &node.path[..]),
            State::Unexplored => ("not explored".into(), Role::Inner, &node.path[..]),
        };
        Draft { label, role, notes: vec![braces(members)], edges }
    };
    let title = "Hitting-set tree, redrawn from the list: each arrow picks an axiom";
    Block::Graph(Graph::explore(title, Layout::Network, [0], MOST_DRAWN, draft))
}
