//! Families of sets of axioms as zero-suppressed decision diagrams.
//!
//! Real lists are mostly products of independent choices, so tens of thousands of sets share about
//! a thousand nodes. A family without such structure, or a bad order, makes a diagram huge. So each
//! has an allowance of steps, and an operation gives nothing once that is spent.

mod algebra;

use rustc_hash::FxHashMap;
use whycert_certs::Lists;

use super::Var;
use super::family::renamed;

/// A family of sets. Equal families have equal ids.
pub(super) type NodeId = u32;
/// The family with no set.
pub(super) const NONE: NodeId = 0;
/// The family of the empty set alone.
pub(super) const UNIT: NodeId = 1;

/// The level of the first axiom. Those before it are free for other uses.
const FIRST_AXIOM: u32 = 1 << 31;

/// The sets of `without`, and those of `with` with the member at `level` added. Both children are
/// earlier nodes, of later levels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub level: u32,
    pub without: NodeId,
    pub with: NodeId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    /// The minimal hitting sets of the first operand.
    Dual,
    Or,
    And,
    /// The sets of the first operand that contain none of the second.
    Strip,
}

type Call = (Operation, NodeId, NodeId);

pub(super) struct Diagram {
    /// The axioms, from the top down.
    pub order: Vec<Var>,
    levels: Vec<u32>,
    pub nodes: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
    results: FxHashMap<Call, NodeId>,
    /// The steps taken, and those allowed.
    pub steps: usize,
    pub max_steps: usize,
}

/// The distinct `vars` as they first appear. In a list of small sets, that keeps those that belong
/// together close.
pub(super) fn first_appearances<'a>(vars: impl IntoIterator<Item = &'a Var>) -> Vec<Var> {
    let mut seen = Vec::new();
    let is_new = |&var: &Var| {
        seen.resize(seen.len().max(var as usize + 1), false);
        !std::mem::replace(&mut seen[var as usize], true)
    };
    vars.into_iter().copied().filter(is_new).collect()
}

impl Diagram {
    pub fn new(order: Vec<Var>, max_steps: usize) -> Diagram {
        let mut levels = vec![0; order.iter().max().map_or(0, |&var| var as usize + 1)];
        order.iter().zip(FIRST_AXIOM..).for_each(|(&var, level)| levels[var as usize] = level);
        let nodes = [NONE, UNIT].map(|without| Node { level: u32::MAX, without, with: NONE });
        let (ids, results) = Default::default();
        Diagram { order, levels, nodes: nodes.into(), ids, results, steps: 0, max_steps }
    }

    pub fn level(&self, var: Var) -> u32 {
        self.levels[var as usize]
    }

    pub fn var(&self, level: u32) -> Var {
        self.order[(level - FIRST_AXIOM) as usize]
    }

    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= self.max_steps).then_some(())
    }

    /// The sets of `id` without and with the member at `level`, which is not below its own.
    pub fn children(&self, id: NodeId, level: u32) -> (NodeId, NodeId) {
        let node = self.nodes[id as usize];
        if node.level == level { (node.without, node.with) } else { (id, NONE) }
    }

    fn node(&mut self, level: u32, without: NodeId, with: NodeId) -> NodeId {
        if with == NONE {
            return without;
        }
        *self.ids.entry(Node { level, without, with }).or_insert_with_key(|&node| {
            self.nodes.push(node);
            self.nodes.len() as NodeId - 1
        })
    }

    /// The family of one set, given by its ascending levels.
    pub fn single(&mut self, levels: &[u32]) -> NodeId {
        levels.iter().rfold(UNIT, |rest, &level| self.node(level, NONE, rest))
    }

    /// The family of `sets`, none of which is within another.
    pub fn family(&mut self, sets: &Lists<Var>) -> NodeId {
        let sets = renamed(sets, &self.levels);
        let mut sets: Vec<&[u32]> = sets.iter().collect();
        sets.sort_unstable_by(|a, b| b.cmp(a));
        // For each prefix of the last set, what follows it in the sets so far.
        let mut rests = vec![NONE];
        for (index, set) in sets.iter().enumerate() {
            rests.resize(set.len() + 1, NONE);
            rests[set.len()] = UNIT;
            let next = sets.get(index + 1).copied().unwrap_or_default();
            let shared = set.iter().zip(next).take_while(|(a, b)| a == b).count();
            for depth in (shared..set.len()).rev() {
                rests[depth] = self.node(set[depth], rests[depth], rests[depth + 1]);
            }
            rests.truncate(shared + 1);
        }
        rests[0]
    }

    /// For each node, the size of its smallest set.
    pub fn least_sizes(&self) -> Vec<u32> {
        let mut least = vec![u32::MAX, 0];
        for node in &self.nodes[2..] {
            least.push(least[node.without as usize].min(least[node.with as usize] + 1));
        }
        least
    }

    /// The number of sets, or `usize::MAX` if there are more.
    pub fn count(&self, id: NodeId) -> usize {
        let mut counts = vec![0usize, 1];
        for node in self.nodes.iter().take(id as usize + 1).skip(2) {
            counts.push(counts[node.without as usize].saturating_add(counts[node.with as usize]));
        }
        counts[id as usize]
    }
}
