//! Justifications or repairs: a grid against their axioms, and their hitting-set tree.

use std::cmp::Reverse;

use whycert_certs::Lists;
use whycert_engine::view::Sets;
use whycert_kernel::{Extent, Finding, List, Statement};
use whycert_verdict::{Citation, Qualifications, counted};

use super::hitting_tree::{HittingTree, State};
use crate::document::{Block, Body, Draft, Graph, Grid, Layout, Role};

/// So many hitting sets are marked in a grid, and so many nodes of their tree are drawn.
const MOST_MARKED: usize = 8;
const MOST_DRAWN: usize = 40;

/// More sets than this are not taken in at a glance, so their axioms are counted.
pub(super) const FEW_SETS: usize = 12;

/// So many repairs of a long list come before its survey.
const REPAIRS_IN_FULL: usize = 3;

/// A sentence names so many of the axioms that are in every set.
const MOST_NAMED: usize = 30;

/// The list of a finding that has one, what its sets are called, and what their hitting sets are.
pub fn list_of(finding: &Finding) -> (&List, &'static str, &'static str) {
    match &finding.statement {
        Statement::Justifications(list) => (list, "Justification", "Repair"),
        // Through negation, removing a fact may also give the goal a new proof.
        Statement::Supports(list) => (list, "Justification", "Hitting set"),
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
    // The grid and the tree of one set would only repeat it.
    if sets.len() == 1 && body.can_open() {
        return in_full(body, sets, noun, 1);
    }
    // A set that hits only some justifications may repair nothing.
    let is_complete = list.extent == Extent::All
        && sets.len() == list.sets.len()
        && !Qualifications::of(finding).any();
    let mut counts = vec![0; sets.axioms.len()];
    sets.members.items().iter().for_each(|&it| counts[it as usize] += 1);
    let is_long = sets.len() > FEW_SETS;
    if is_long || (sets.len() > 1 && body.has_pictures()) {
        body.push(common(sets, &counts, noun, is_complete.then_some(dual)));
    }
    if !body.has_pictures() {
        let grid = Grid::new(shown(body, sets, noun), sets.len(), (dual, Vec::new()));
        body.push(Block::Grid(grid));
    } else if is_long && noun == "Repair" {
        // Any one will do, so the reader needs the first few and their losses before a survey.
        in_full(body, sets, noun, REPAIRS_IN_FULL);
        body.append(|body| survey(body, finding, sets, &counts, is_complete));
    } else {
        survey(body, finding, sets, &counts, is_complete);
    }
}

fn in_full(body: &mut Body, sets: &Sets, noun: &str, count: usize) {
    for (number, set) in (1..).zip(sets.iter().take(count)) {
        let set = Vec::from_iter(set);
        body.heading(format_args!("{noun} {number}:"));
        body.items(set.len(), set.into_iter(), usize::MAX);
    }
}

/// The columns of a grid.
fn shown<'a>(
    body: &Body,
    sets: &'a Sets,
    noun: &'static str,
) -> (&'static str, Vec<Vec<&'a Citation>>) {
    (noun, sets.iter().take(body.bounds.items).map(Iterator::collect).collect())
}

/// Writes the grid and the tree, and before them the `counts` of a long list's axioms.
fn survey(body: &mut Body, finding: &Finding, sets: &Sets, counts: &[usize], is_complete: bool) {
    let ((list, noun, dual), is_long) = (list_of(finding), sets.len() > FEW_SETS);
    if is_long {
        let mut ranked = Vec::from_iter(counts.iter().zip(&sets.axioms));
        ranked.sort_by_key(|it| Reverse(it.0));
        let rows = ranked.iter().map(|(count, axiom)| [axiom.to_string(), count.to_string()]);
        let column = if noun == "Repair" { "Repairs" } else { "Justifications" };
        body.table(["Axiom", column], ranked.len(), rows);
    }
    // Each common axiom is a hitting set by itself, and those would crowd out all the others.
    let is_set_aside = |axiom: u32| is_long && counts[axiom as usize] == sets.len();
    let rest = sets.members.iter().map(|set| set.iter().copied().filter(|&it| !is_set_aside(it)));
    let rest: Lists<u32> = rest.collect();
    let further = if rest.items().len() < sets.members.items().len() { "further " } else { "" };
    let dual = if is_complete { dual } else { "Hitting set" };
    let tree = HittingTree::new(&rest);
    let cited = |set: &Vec<u32>| set.iter().map(|&it| &sets.axioms[it as usize]).collect();
    let marked = (dual, tree.leaves.iter().take(MOST_MARKED).map(cited).collect());
    body.push(Block::Grid(Grid::new(shown(body, sets, noun), sets.len(), marked)));
    body.note_cut(body.bounds.items, sets.len());
    let mut note = match (tree.leaves.len(), tree.is_whole()) {
        (0, _) => {
            format!("The search for a {further}hitting set was cut short, so none is marked.")
        }
        (count, is_whole) => format!(
            "Marked: {} of {}{}, worked out from the verified list and not checked by the kernel.",
            count.min(MOST_MARKED),
            if is_whole { "" } else { "at least " },
            counted(count, &format!("{further}{}", dual.to_lowercase())),
        ),
    };
    if !is_complete {
        note += " There may be other sets than those listed, and a hitting set may miss them.";
    } else if !list.keep.is_empty() {
        note += " The kept axioms are in no set, and always present.";
    }
    body.push(Block::Note(note));
    body.append(|body| body.push(draw(&tree, sets, &rest, [noun, dual])));
}

/// Names the axioms that are in every set. If the list is complete, each is a `dual` by itself.
fn common(sets: &Sets, counts: &[usize], noun: &str, dual: Option<&str>) -> Block {
    let common = sets.axioms.iter().zip(counts).filter(|it| *it.1 == sets.len());
    let numbers = Vec::from_iter(common.map(|it| format!("[{}]", it.0.number)));
    let listed = if dual.is_some() { "" } else { "listed " };
    let all = counted(sets.len(), &format!("{listed}{}", noun.to_lowercase()));
    let (subject, each) = match numbers.len() {
        0 => return Block::Note(format!("No axiom is common to all {all}.")),
        1 => ("1 axiom is".into(), "It"),
        count => (format!("{count} axioms are"), "Each of them"),
    };
    let more = if numbers.len() > MOST_NAMED { ", ..." } else { "" };
    let named = numbers[..numbers.len().min(MOST_NAMED)].join(", ");
    let alone = dual.map(|it| format!(" {each} alone is a {}.", it.to_lowercase()));
    let alone = alone.unwrap_or_default();
    Block::Note(format!("{subject} common to all {all}: {named}{more}.{alone}"))
}

/// The tree of `branching`, which has the members of each set that are not set aside.
fn draw(tree: &HittingTree, sets: &Sets, branching: &Lists<u32>, [noun, dual]: [&str; 2]) -> Block {
    let number = |&member: &u32| sets.axioms[member as usize].number.to_string();
    let braces = |set: &[u32]| format!("{{{}}}", Vec::from_iter(set.iter().map(number)).join(", "));
    let draft = |id: usize| {
        let (node, mut edges) = (&tree.nodes[id], Vec::new());
        let (label, role, members) = match node.state {
            State::Open { set, first } => {
                let children = (first..).zip(branching.of(set));
                edges.extend(children.map(|(child, it)| (child, format!("[{}]", number(it)))));
                let role = if id == 0 { Role::Focus } else { Role::Inner };
                (format!("{noun} {}", set + 1), role, sets.members.of(set))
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
