//! Reiter's hitting-set tree over sets that are known already. A certificate holds none to draw.

use rustc_hash::FxHashSet;
use whycert_certs::Lists;

/// The search ends after so many nodes, or once it has looked at so many members of sets.
const MOST_NODES: usize = 5_000;
const MOST_WORK: usize = 20_000_000;

/// The top of the tree.
pub(super) struct HittingTree {
    /// In breadth-first order.
    pub nodes: Vec<Branch>,
    /// The minimal hitting sets found, smallest first.
    pub leaves: Vec<Vec<u32>>,
}

pub(super) struct Branch {
    /// The members on the way from the root, ascending.
    pub path: Vec<u32>,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// The path misses this set. The nodes from `first` on add each of its members in turn.
    Open { set: u32, first: usize },
    /// The path is the leaf at this position.
    Leaf(usize),
    /// The path holds the leaf at this position, and more.
    Holds(usize),
    /// An earlier node has the same path.
    Repeated,
    /// The search ended before it came here.
    Unexplored,
}

impl HittingTree {
    /// Level by level, so that every leaf is minimal even if the search is cut short.
    pub fn new(sets: &Lists<u32>) -> HittingTree {
        let mut by_size: Vec<u32> = (0..sets.len() as u32).collect();
        by_size.sort_by_key(|&set| sets.of(set).len());
        let unexplored = |path| Branch { path, state: State::Unexplored };
        let mut tree = HittingTree { nodes: vec![unexplored(Vec::new())], leaves: Vec::new() };
        let (mut seen, mut work, mut next) = (FxHashSet::default(), 0, 0);
        while next < tree.nodes.len().min(MOST_NODES) && work < MOST_WORK {
            let path = tree.nodes[next].path.clone();
            let mut is_on_path = |member: &u32| {
                work += 1;
                path.binary_search(member).is_ok()
            };
            tree.nodes[next].state = if !seen.insert(path.clone()) {
                State::Repeated
            } else if let Some(leaf) =
                tree.leaves.iter().position(|leaf| leaf.iter().all(&mut is_on_path))
            {
                State::Holds(leaf)
            } else if let Some(&set) =
                by_size.iter().find(|&&set| !sets.of(set).iter().any(&mut is_on_path))
            {
                let first = tree.nodes.len();
                for &member in sets.of(set).iter().take(MOST_NODES.saturating_sub(first) + 1) {
                    let mut longer = path.clone();
                    longer.insert(path.partition_point(|&it| it < member), member);
                    work += longer.len();
                    tree.nodes.push(unexplored(longer));
                }
                State::Open { set, first }
            } else {
                tree.leaves.push(path);
                State::Leaf(tree.leaves.len() - 1)
            };
            next += 1;
        }
        tree
    }

    /// Whether the leaves are all the minimal hitting sets.
    pub fn is_whole(&self) -> bool {
        self.nodes.last().is_none_or(|it| it.state != State::Unexplored)
    }
}

#[cfg(test)]
mod tests {
    use super::{HittingTree, Lists};

    fn members(mask: u32) -> Vec<u32> {
        (0..4).filter(|bit| mask >> bit & 1 == 1).collect()
    }

    #[test]
    fn the_leaves_are_the_minimal_hitting_sets_of_any_three_sets_of_four() {
        for family in 0..1 << 12 {
            let masks = [family & 15, family >> 4 & 15, family >> 8];
            let hits = |path: u32| masks.iter().all(|set| set & path != 0);
            let is_minimal =
                |&path: &u32| hits(path) && members(path).iter().all(|bit| !hits(path ^ 1 << bit));
            let mut expected: Vec<_> = (0..16).filter(is_minimal).map(members).collect();
            let mut tree = HittingTree::new(&masks.into_iter().map(members).collect());
            expected.sort();
            tree.leaves.sort();
            assert!(tree.is_whole());
            assert_eq!(tree.leaves, expected, "{masks:?}");
        }
    }

    #[test]
    fn a_huge_tree_is_cut_short_and_says_so() {
        let sets: Lists<u32> = (0..40).map(|pair| [2 * pair, 2 * pair + 1]).collect();
        let tree = HittingTree::new(&sets);
        assert!(!tree.is_whole() && tree.leaves.is_empty() && tree.nodes.len() < 11_000);
    }
}
