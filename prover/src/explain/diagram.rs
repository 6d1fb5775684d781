//! The minimal hitting sets of a family, as a zero-suppressed decision diagram.
//!
//! Real lists are mostly products of independent choices, so tens of thousands of sets share about
//! a thousand nodes. A family without such structure, or a bad order, makes the diagram huge, which
//! is why it is built under a limit.

use rustc_hash::FxHashMap;
use whycert_certs::Lists;

use super::Var;

/// A family of sets. Equal families have equal ids.
pub(super) type NodeId = u32;
/// The family with no set.
pub(super) const NONE: NodeId = 0;
/// The family of the empty set alone.
pub(super) const UNIT: NodeId = 1;

/// The sets of `without`, and those of `with` with the axiom at `level` added.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub level: u32,
    pub without: NodeId,
    pub with: NodeId,
}

pub(super) struct Diagram {
    /// The axiom at each level.
    pub order: Vec<Var>,
    /// Children come before their parents, and have higher levels.
    pub nodes: Vec<Node>,
    pub root: NodeId,
    /// For each node, the size of its smallest set.
    pub least: Vec<u32>,
    /// The operations that it took to build.
    pub steps: usize,
}

/// The axioms of `sets` as they first appear, which keeps those that belong together close.
pub(super) fn first_appearances(sets: &Lists<Var>) -> Vec<Var> {
    let mut seen = vec![false; sets.items().iter().max().map_or(0, |&var| var as usize + 1)];
    let is_new = |&var: &Var| !std::mem::replace(&mut seen[var as usize], true);
    sets.items().iter().copied().filter(is_new).collect()
}

impl Diagram {
    /// The minimal hitting sets of `sets`, whose axioms are all in `order`, unless that takes more
    /// than `max_steps`.
    pub fn hitting(sets: &Lists<Var>, order: Vec<Var>, max_steps: usize) -> Option<Diagram> {
        let mut level = vec![0; order.iter().max().map_or(0, |&var| var as usize + 1)];
        order.iter().zip(0..).for_each(|(&var, at)| level[var as usize] = at);
        let leaf = |without| Node { level: u32::MAX, without, with: NONE };
        let mut builder = Builder { nodes: vec![leaf(NONE), leaf(UNIT)], ..Builder::default() };
        let family = builder.family(&super::family::renamed(sets, &level));
        let root = builder.dual(family, max_steps)?;

        let mut least = vec![u32::MAX, 0];
        for node in &builder.nodes[2..] {
            least.push(least[node.without as usize].min(least[node.with as usize] + 1));
        }
        Some(Diagram { order, nodes: builder.nodes, root, least, steps: builder.results.len() })
    }

    /// A set of the least size, if there is any set.
    pub fn smallest_set(&self) -> Option<Vec<Var>> {
        let (mut id, mut set) = (self.root, Vec::new());
        while id > UNIT {
            let node = self.nodes[id as usize];
            if self.least[node.without as usize] == self.least[id as usize] {
                id = node.without;
            } else {
                set.push(self.order[node.level as usize]);
                id = node.with;
            }
        }
        (id == UNIT).then_some(set)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    /// A family with the same hitting sets as the union.
    Union,
    Difference,
    /// The minimal hitting sets of the first operand.
    Dual,
}

type Call = (Operation, NodeId, NodeId);

/// Work that waits for a result. Diagrams can be too deep for the call stack.
enum Pending {
    /// The result is the `without` child of the answer to the first call. The second gives `with`.
    Without(Call, u32, Call),
    /// The result is the `with` child of the answer to the call.
    With(Call, u32, NodeId),
    /// The dual of the result is wanted.
    Dual,
    /// The result is wanted, less this family.
    Subtract(NodeId),
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
    results: FxHashMap<Call, NodeId>,
}

impl Builder {
    fn node(&mut self, level: u32, without: NodeId, with: NodeId) -> NodeId {
        if with == NONE {
            return without;
        }
        *self.ids.entry(Node { level, without, with }).or_insert_with_key(|&node| {
            self.nodes.push(node);
            self.nodes.len() as NodeId - 1
        })
    }

    /// The family of ascending `sets` of levels, none within another.
    fn family(&mut self, sets: &Lists<u32>) -> NodeId {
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

    /// A hitting set without the top axiom must hit what is left of every set. One with it must hit
    /// the sets without it, and is minimal unless its rest hits them all.
    fn dual(&mut self, family: NodeId, max_steps: usize) -> Option<NodeId> {
        let mut pending = Vec::new();
        let mut call = (Operation::Dual, family, NONE);
        while self.results.len() <= max_steps {
            let Some(mut result) = self.known(call) else {
                let (operation, a, b) = call;
                let level = self.nodes[a as usize].level.min(self.nodes[b as usize].level);
                let ((a0, a1), (b0, b1)) = (self.children(a, level), self.children(b, level));
                if operation == Operation::Dual {
                    pending.push(Pending::Without(call, level, (operation, a0, NONE)));
                    pending.push(Pending::Dual);
                    call = (Operation::Union, a0, a1);
                } else {
                    pending.push(Pending::Without(call, level, (operation, a1, b1)));
                    call = (operation, a0, b0);
                }
                continue;
            };
            call = loop {
                match pending.pop() {
                    None => return Some(result),
                    Some(Pending::Dual) => break (Operation::Dual, result, NONE),
                    Some(Pending::Subtract(other)) => break (Operation::Difference, result, other),
                    Some(Pending::Without(call, level, next)) => {
                        pending.push(Pending::With(call, level, result));
                        if call.0 == Operation::Dual {
                            pending.push(Pending::Subtract(result));
                        }
                        break next;
                    }
                    Some(Pending::With(call, level, without)) => {
                        result = self.node(level, without, result);
                        self.results.insert(call, result);
                    }
                }
            };
        }
        None
    }

    fn known(&self, call: Call) -> Option<NodeId> {
        use Operation::{Difference, Dual, Union};
        match call {
            // Nothing hits the empty set, whatever stands beside it.
            (Dual, NONE, _) | (Union, UNIT, _) | (Union, _, UNIT) => Some(UNIT),
            (Dual, UNIT, _) | (Difference, NONE, _) => Some(NONE),
            (Union, NONE, family) | (Union | Difference, family, NONE) => Some(family),
            (Union, a, b) if a == b => Some(a),
            (Difference, a, b) if a == b => Some(NONE),
            _ => self.results.get(&call).copied(),
        }
    }

    fn children(&self, id: NodeId, level: u32) -> (NodeId, NodeId) {
        let node = self.nodes[id as usize];
        if node.level == level { (node.without, node.with) } else { (id, NONE) }
    }
}
