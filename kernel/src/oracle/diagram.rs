//! Families of minimal sets as trees with equal subtrees shared: zero-suppressed decision diagrams.
//!
//! A family stands for a monotone condition: that a choice contains one of its sets.

use hashbrown::HashMap;

use crate::failure::{Result, id};
use crate::work::Meter;

/// Sets of ranks, none inside another, as the position of their node.
pub(super) type Family = u32;
/// No set.
pub(super) const NEVER: Family = 0;
/// The empty set alone.
const ALWAYS: Family = 1;

/// The sets that lack a rank, and what is left of those that have it. Both hold higher ranks only,
/// and are earlier nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    rank: usize,
    pub without: Family,
    pub with: Family,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Or(Family, Family),
    And(Family, Family),
    /// The sets of the first that contain no set of the second.
    Beyond(Family, Family),
    /// The minimal sets that meet every set.
    HittingSets(Family),
}

pub(super) struct Diagram<'a> {
    nodes: Vec<Node>,
    positions: HashMap<Node, Family>,
    results: HashMap<Operation, Family>,
    meter: Meter<'a>,
}

impl<'a> Diagram<'a> {
    pub fn new(meter: Meter<'a>) -> Diagram<'a> {
        let nodes = vec![Node { rank: usize::MAX, without: NEVER, with: NEVER }; 2];
        Diagram { nodes, positions: HashMap::new(), results: HashMap::new(), meter }
    }

    /// The minimal ones of these sets.
    pub fn family(&mut self, sets: impl IntoIterator<Item = Vec<usize>>) -> Result<Family> {
        let mut family = NEVER;
        for mut ranks in sets {
            self.meter.store(ranks.len())?;
            ranks.sort_unstable();
            ranks.dedup();
            let add = |with, &rank| self.intern(Node { rank, without: NEVER, with });
            let set = ranks.iter().rev().try_fold(ALWAYS, add)?;
            family = self.evaluate(Operation::Or(family, set))?;
        }
        Ok(family)
    }

    /// A family with no lower rank than this, split on it.
    pub fn split(&self, family: Family, rank: usize) -> Node {
        match self.nodes[family as usize] {
            node if node.rank == rank => node,
            _ => Node { rank, without: family, with: NEVER },
        }
    }

    /// Each set in turn.
    pub fn sets(&self, family: Family) -> impl Iterator<Item = Vec<usize>> {
        let mut path = Vec::new();
        let mut pending = vec![(family, 0)];
        std::iter::from_fn(move || {
            loop {
                let (mut family, length) = pending.pop()?;
                path.truncate(length);
                while family > ALWAYS {
                    let node = self.nodes[family as usize];
                    pending.push((node.without, path.len()));
                    path.push(node.rank);
                    family = node.with;
                }
                if family == ALWAYS {
                    return Some(path.clone());
                }
            }
        })
    }

    /// The size of the smallest set.
    pub fn least_size(&self, family: Family) -> usize {
        let mut sizes = vec![usize::MAX, 0];
        for node in &self.nodes[sizes.len()..] {
            sizes.push(sizes[node.without as usize].min(sizes[node.with as usize] + 1));
        }
        sizes[family as usize]
    }

    /// Recursion by hand: an attempt that needs another result is repeated once that is known.
    pub fn evaluate(&mut self, operation: Operation) -> Result<Family> {
        let mut pending = Vec::new();
        let mut current = operation;
        loop {
            self.meter.spend(10)?;
            match self.known(current).map(Node::just).or_else(|_| self.attempt(current)) {
                Err(needed) => pending.push(std::mem::replace(&mut current, needed)),
                Ok(node) => {
                    self.meter.store(1)?;
                    let result = self.intern(node)?;
                    self.results.insert(current, result);
                    let Some(waiting) = pending.pop() else { return Ok(result) };
                    current = waiting;
                }
            }
        }
    }

    fn known(&self, operation: Operation) -> Result<Family, Operation> {
        use Operation::{And, Beyond, HittingSets, Or};
        match operation {
            Or(ALWAYS, _) | Or(_, ALWAYS) | HittingSets(NEVER) => Ok(ALWAYS),
            And(NEVER, _) | And(_, NEVER) | HittingSets(ALWAYS) => Ok(NEVER),
            Beyond(NEVER, _) | Beyond(_, ALWAYS) => Ok(NEVER),
            Or(NEVER, a) | Or(a, NEVER) | And(ALWAYS, a) | And(a, ALWAYS) => Ok(a),
            Beyond(a, NEVER) | Beyond(a @ ALWAYS, _) => Ok(a),
            Or(a, b) | And(a, b) if a == b => Ok(a),
            Beyond(a, b) if a == b => Ok(NEVER),
            Or(a, b) if a > b => self.known(Or(b, a)),
            And(a, b) if a > b => self.known(And(b, a)),
            _ => self.results.get(&operation).copied().ok_or(operation),
        }
    }

    /// Splits on the first rank. A set with it is not minimal if it contains one without it.
    fn attempt(&self, operation: Operation) -> Result<Node, Operation> {
        use Operation::{And, Beyond, HittingSets, Or};
        let (Or(a, b) | And(a, b) | Beyond(a, b) | HittingSets(a @ b)) = operation;
        let rank = self.nodes[a as usize].rank.min(self.nodes[b as usize].rank);
        let (a, b) = (self.split(a, rank), self.split(b, rank));
        let of = |operation| self.known(operation);
        let (without, with) = match operation {
            Or(..) => (of(Or(a.without, b.without))?, of(Or(a.with, b.with))?),
            And(..) => {
                let mixed = Or(of(And(a.with, b.without))?, of(And(a.without, b.with))?);
                (of(And(a.without, b.without))?, of(Or(of(And(a.with, b.with))?, of(mixed)?))?)
            }
            // Without the rank, a set must meet the rest of every set; with it, those that lack it.
            HittingSets(_) => {
                (of(HittingSets(of(Or(a.without, a.with))?))?, of(HittingSets(a.without))?)
            }
            Beyond(..) => {
                let with = of(Beyond(of(Beyond(a.with, b.without))?, b.with))?;
                return Ok(Node { rank, without: of(Beyond(a.without, b.without))?, with });
            }
        };
        Ok(Node { rank, without, with: of(Beyond(with, without))? })
    }

    fn intern(&mut self, node: Node) -> Result<Family> {
        if node.with == NEVER {
            return Ok(node.without);
        }
        let fresh = id(self.nodes.len())?;
        let family = *self.positions.entry(node).or_insert(fresh);
        if family == fresh {
            self.nodes.push(node);
        }
        Ok(family)
    }
}

impl Node {
    fn just(family: Family) -> Node {
        Node { rank: 0, without: family, with: NEVER }
    }
}
