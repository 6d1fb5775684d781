//! Justifications or repairs: a grid against their axioms, and their hitting-set tree.

use whycert_engine::view::Sets;
use whycert_kernel::{Extent, Finding, List, Statement};
use whycert_verdict::{Qualifications, counted};

use super::hitting_tree::{HittingTree, State};
use crate::document::{Block, Body, Draft, Graph, Grid, Layout, Role};

/// So many hitting sets are marked in a grid, and so many nodes of their tree are drawn.
const MOST_MARKED: usize = 8;
const MOST_DRAWN: usize = 40;

/// The list of a finding that has one, what its sets are called, and what their hitting sets are.
pub fn list_of(finding: &Finding) -> (&List, &'static str, &'static str) {
    match &finding.statement {
        Statement::Justifications(list) => (list, "Justification", "Repair"),
        Statement::Repairs(list) => (list, "Repair", "Justification"),
        _ => unreachable!("the kernel finds a list in a claim of a list"),
    }
}

/// Writes `sets`, which are some or all of those of a verified list.
pub fn sets(body: &mut Body, finding: &Finding, sets: &Sets) {
    if sets.members.items().is_empty() {
        return;
    }
    let (list, noun, dual) = list_of(finding);
    let shown = (noun, sets.iter().take(body.bounds.items).map(Iterator::collect).collect());
    if !body.has_pictures() {
        return body.push(Block::Grid(Grid::new(shown, sets.len(), (dual, Vec::new()))));
    }
    // A set that hits only some justifications may repair nothing.
    let is_complete = list.extent == Extent::All
        && sets.len() == list.sets.len()
        && !Qualifications::of(finding).any();
    let dual = if is_complete { dual } else { "Hitting set" };
    let tree = HittingTree::new(&sets.members);
    let cited = |set: &Vec<u32>| set.iter().map(|&it| &sets.axioms[it as usize]).collect();
    let marked = (dual, tree.leaves.iter().take(MOST_MARKED).map(cited).collect());
    body.push(Block::Grid(Grid::new(shown, sets.len(), marked)));
    body.note_cut(body.bounds.items, sets.len());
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
    body.push(Block::Note(note));
    body.push(draw(&tree, sets, [noun, dual]));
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
