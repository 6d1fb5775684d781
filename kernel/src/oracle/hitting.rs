//! The hitting-set tree of some blockers, with equal subtrees shared: a zero-suppressed decision
//! diagram.

use hashbrown::HashMap;
use whycert_certs::{AxiomId, Blockers};

use crate::failure::{Cause, Result, id, require};
use crate::work::{Meter, STORING};

/// A family of sets of axioms, as the position of its node.
type Family = u32;
const NO_SET: Family = 0;
const ONLY_EMPTY_SET: Family = 1;

/// The sets that lack the axiom of this rank, and what is left of those that have it. Both hold
/// axioms of higher ranks only, and are earlier nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    rank: usize,
    without: Family,
    with: Family,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union(Family, Family),
    Difference(Family, Family),
    HittingSets(Family),
}

/// The minimal sets that meet every blocker.
pub(super) struct HittingSets<'a> {
    order: &'a [AxiomId],
    root: Family,
    nodes: Vec<Node>,
    positions: HashMap<Node, Family>,
    results: HashMap<Operation, Family>,
    meter: Meter<'a>,
}

impl<'a> HittingSets<'a> {
    pub fn of(blockers: &'a Blockers, meter: Meter<'a>) -> Result<HittingSets<'a>> {
        let order = &blockers.order[..];
        let ranks: HashMap<AxiomId, usize> = order.iter().copied().zip(0..).collect();
        require(ranks.len() == order.len(), Cause::BadOrder)?;
        let nodes = vec![Node { rank: usize::MAX, without: NO_SET, with: NO_SET }; 2];
        let (positions, results) = Default::default();
        let mut this = HittingSets { order, root: NO_SET, nodes, positions, results, meter };
        let mut family = NO_SET;
        for blocker in blockers.sets.iter() {
            let ranks = blocker.iter().map(|axiom| ranks.get(axiom).copied());
            let mut ranks: Vec<usize> = ranks.collect::<Option<_>>().ok_or(Cause::BadOrder)?;
            ranks.sort_unstable();
            let mut set = ONLY_EMPTY_SET;
            for &rank in ranks.iter().rev() {
                set = this.family(Node { rank, without: NO_SET, with: set })?;
            }
            family = this.evaluate(Operation::Union(family, set))?;
        }
        this.root = this.evaluate(Operation::HittingSets(family))?;
        Ok(this)
    }

    /// Each set in turn, ascending.
    pub fn iter(&self) -> impl Iterator<Item = Vec<AxiomId>> {
        let mut path = Vec::new();
        let mut pending = vec![(self.root, 0)];
        std::iter::from_fn(move || {
            loop {
                let (mut family, length) = pending.pop()?;
                path.truncate(length);
                while family > ONLY_EMPTY_SET {
                    let node = self.nodes[family as usize];
                    pending.push((node.without, path.len()));
                    path.push(self.order[node.rank]);
                    family = node.with;
                }
                if family == ONLY_EMPTY_SET {
                    let mut set = path.clone();
                    set.sort_unstable();
                    return Some(set);
                }
            }
        })
    }

    /// The size of the smallest set.
    pub fn least_size(&self) -> usize {
        let mut sizes = vec![usize::MAX, 0];
        for node in &self.nodes[sizes.len()..] {
            sizes.push(sizes[node.without as usize].min(sizes[node.with as usize] + 1));
        }
        sizes[self.root as usize]
    }

    /// Recursion by hand: an attempt that needs another result is repeated once that is known.
    fn evaluate(&mut self, operation: Operation) -> Result<Family> {
        let mut pending = vec![operation];
        let mut result = NO_SET;
        while let Some(operation) = pending.pop() {
            self.meter.spend(STORING)?;
            match self.attempt(operation) {
                Err(needed) => pending.extend([operation, needed]),
                Ok(node) => {
                    result = self.family(node)?;
                    self.results.insert(operation, result);
                }
            }
        }
        Ok(result)
    }

    fn attempt(&self, operation: Operation) -> Result<Node, Operation> {
        use Operation::{Difference, HittingSets, Union};
        let known = |operation| self.results.get(&operation).copied().ok_or(operation);
        let just = |family| Node { rank: 0, without: family, with: NO_SET };
        Ok(match operation {
            // Unions are of blockers, and nothing meets the empty one.
            Union(ONLY_EMPTY_SET, _) | Union(_, ONLY_EMPTY_SET) => just(ONLY_EMPTY_SET),
            Union(NO_SET, a) | Union(a, NO_SET) | Difference(a, NO_SET) => just(a),
            Union(a, b) if a == b => just(a),
            Difference(a, b) if a == b || a == NO_SET => just(NO_SET),
            HittingSets(NO_SET) => just(ONLY_EMPTY_SET),
            HittingSets(ONLY_EMPTY_SET) => just(NO_SET),
            Union(a, b) => {
                let (a, b) = self.split(a, b);
                Node {
                    without: known(Union(a.without, b.without))?,
                    with: known(Union(a.with, b.with))?,
                    ..a
                }
            }
            Difference(a, b) => {
                let (a, b) = self.split(a, b);
                let without = known(Difference(a.without, b.without))?;
                Node { without, with: known(Difference(a.with, b.with))?, ..a }
            }
            // Without the axiom, a set must meet the rest of every blocker. With it, only the
            // blockers that lack it; and it is not minimal if it would do without.
            HittingSets(blockers) => {
                let node = self.nodes[blockers as usize];
                let without = known(HittingSets(known(Union(node.without, node.with))?))?;
                let with = known(Difference(known(HittingSets(node.without))?, without))?;
                Node { without, with, ..node }
            }
        })
    }

    /// Both families, split on the first axiom that either has.
    fn split(&self, a: Family, b: Family) -> (Node, Node) {
        let rank = self.nodes[a as usize].rank.min(self.nodes[b as usize].rank);
        let split = |family: Family| match self.nodes[family as usize] {
            node if node.rank == rank => node,
            _ => Node { rank, without: family, with: NO_SET },
        };
        (split(a), split(b))
    }

    fn family(&mut self, node: Node) -> Result<Family> {
        if node.with == NO_SET {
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
