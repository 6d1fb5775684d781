//! The trees which show that a list is complete, or that its first set is a smallest one.

use whycert_certs::{Lists, Node, Tree};

use super::family::Family;
use super::walk::{Move, Walk};
use super::{Var, Wanted};
use crate::Budget;

/// The most nodes of any tree.
const MAX_NODES: usize = 1 << 24;
/// The most nodes of a tree that nobody asked for.
const MAX_UNASKED_NODES: usize = 1 << 11;

/// The tree for `listed`, if one is affordable. Both families must be complete.
pub(super) fn all(listed: &mut Family, blockers: &Family, budget: &Budget) -> Option<Tree> {
    // The cost of a node grows with the family that is walked over.
    if blockers.len() <= listed.len() {
        let blockers = blockers.smallest(usize::MAX).into_sets();
        let leaf = |set: &[Var]| Node::Listed(listed.insert(set));
        let nodes = split(&blockers, Node::Blocked, leaf, budget)?;
        Some(Tree { blockers, nodes })
    } else {
        let mut cited = Family::default();
        let leaf = |set: &[Var]| Node::Blocked(cited.insert(set));
        let nodes = split(listed.sets(), Node::Listed, leaf, budget)?;
        Some(Tree { blockers: cited.into_sets(), nodes: mirrored(&nodes) })
    }
}

/// The tree which shows that fewer than `size` axioms cannot hit all of `blockers`, if that is so
/// and the tree is affordable.
pub(super) fn smallest(
    size: usize,
    blockers: &Family,
    wanted: Wanted,
    budget: &Budget,
) -> Option<Tree> {
    let max_nodes = if wanted == Wanted::Smallest { MAX_NODES } else { MAX_UNASKED_NODES };
    let blockers = blockers.smallest(usize::MAX).into_sets();
    let mut walk = Walk::new(&blockers)?;
    let (mut nodes, mut cited) = (Vec::new(), Family::default());
    while let Some(step) = walk.advance() {
        match step {
            Move::Missed(set) => {
                nodes.push(Node::Blocked(cited.insert(blockers.of(set))));
                continue;
            }
            Move::Hit(var) => nodes.push(Node::Split(var)),
            Move::Start => {}
        }
        if walk.path().len() >= size {
            nodes.push(Node::Large);
        } else if walk.hits_all() || gives_up(&nodes, max_nodes, budget) {
            return None;
        } else {
            walk.expand();
        }
    }
    Some(Tree { blockers: cited.into_sets(), nodes })
}

/// The decision tree over `sets`, in which the case that hits an axiom comes first.
fn split(
    sets: &Lists<Var>,
    missed_leaf: fn(u32) -> Node,
    mut hitting_leaf: impl FnMut(&[Var]) -> Node,
    budget: &Budget,
) -> Option<Vec<Node>> {
    let mut walk = Walk::new(sets)?;
    let (mut nodes, mut part) = (Vec::new(), Vec::new());
    while let Some(step) = walk.advance() {
        match step {
            Move::Missed(set) => {
                nodes.push(missed_leaf(set));
                continue;
            }
            Move::Hit(var) => nodes.push(Node::Split(var)),
            Move::Start => {}
        }
        if gives_up(&nodes, MAX_NODES, budget) {
            return None;
        } else if walk.hits_all() {
            walk.minimal_part(&mut part);
            nodes.push(hitting_leaf(&part));
        } else {
            walk.expand();
        }
    }
    Some(nodes)
}

/// A small tree is finished even after a stop, as an empty list cannot do without one.
fn gives_up(nodes: &[Node], max_nodes: usize, budget: &Budget) -> bool {
    nodes.len() > max_nodes || (nodes.len() > MAX_UNASKED_NODES && budget.allows(0).is_err())
}

/// The tree with the children of every split swapped: its postorder, backwards.
fn mirrored(preorder: &[Node]) -> Vec<Node> {
    let mut postorder = Vec::with_capacity(preorder.len());
    // The splits above the current node, and whether their first child is finished.
    let mut above: Vec<(Node, bool)> = Vec::new();
    for &node in preorder {
        if matches!(node, Node::Split(_)) {
            above.push((node, false));
            continue;
        }
        postorder.push(node);
        while let Some((split, _)) = above.pop_if(|(_, half_done)| *half_done) {
            postorder.push(split);
        }
        if let Some((_, half_done)) = above.last_mut() {
            *half_done = true;
        }
    }
    postorder.reverse();
    postorder
}
