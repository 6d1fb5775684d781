//! Monotone formulas, each held as the family of its minimal models.

use super::Operation::{self, And, Dual, Or, Strip};
use super::{Diagram, NONE, NodeId, UNIT};

/// The deepest recursion. A formula that needs more counts as too costly.
const MAX_DEPTH: u32 = 2048;

impl Diagram {
    /// The minimal sets among those of both families.
    pub fn or(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        self.apply(Or, a, b, 0)
    }

    /// The minimal unions of a set from each family.
    pub fn and(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        self.apply(And, a, b, 0)
    }

    /// The minimal hitting sets of `family`.
    ///
    /// One without the top axiom must hit what is left of every set. One with it must hit the sets
    /// without it. This goes as deep as a set is long, so it keeps a stack of its own.
    pub fn dual(&mut self, family: NodeId) -> Option<NodeId> {
        self.results.extend([((Dual, NONE, NONE), UNIT), ((Dual, UNIT, NONE), NONE)]);
        let known = |this: &Diagram, id| this.results.get(&(Dual, id, NONE)).copied().ok_or(id);
        let mut pending = vec![family];
        while known(self, family).is_err() {
            self.spend(1)?;
            let &id = pending.last()?;
            let node = self.nodes[id as usize];
            let rests = self.or(node.without, node.with)?;
            match (known(self, rests), known(self, node.without)) {
                (Err(needed), _) | (_, Err(needed)) => pending.push(needed),
                (Ok(without), Ok(with)) => {
                    let with = self.apply(Strip, with, without, 0)?;
                    let dual = self.node(node.level, without, with);
                    self.results.insert((Dual, id, NONE), dual);
                    pending.pop();
                }
            }
        }
        known(self, family).ok()
    }

    fn apply(&mut self, operation: Operation, a: NodeId, b: NodeId, depth: u32) -> Option<NodeId> {
        let (a, mut b) = if operation == Strip { (a, b) } else { (a.min(b), a.max(b)) };
        let top = self.nodes[a as usize].level;
        // A set with a member that `a` lacks is in none of its sets.
        while operation == Strip && a > UNIT && self.nodes[b as usize].level < top {
            b = self.nodes[b as usize].without;
        }
        match (operation, a, b) {
            (Strip, NONE, _) | (Strip, _, UNIT) => return Some(NONE),
            (Strip, ..) if a == b => return Some(NONE),
            (Strip, UNIT, _) | (Strip, _, NONE) | (Or, UNIT, _) | (And, NONE, _) => return Some(a),
            (Or, NONE, _) | (And, UNIT, _) => return Some(b),
            _ if a == b => return Some(a),
            _ if depth > MAX_DEPTH => return None,
            _ => {}
        }
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return Some(known);
        }
        self.spend(1)?;
        let level = top.min(self.nodes[b as usize].level);
        let ((a0, a1), (b0, b1)) = (self.children(a, level), self.children(b, level));
        let mut apply = |operation, a, b| self.apply(operation, a, b, depth + 1);
        let without = apply(operation, a0, b0)?;
        let mut with = apply(operation, a1, b1)?;
        if operation == And {
            for (a, b) in [(a1, b0), (a0, b1)] {
                let more = apply(And, a, b)?;
                with = apply(Or, with, more)?;
            }
        }
        let with = apply(Strip, with, if operation == Strip { b0 } else { without })?;
        let result = self.node(level, without, with);
        self.results.insert((operation, a, b), result);
        Some(result)
    }
}
