//! The minimal hitting sets of a family.

use super::{Call, Diagram, NONE, NodeId, Operation, UNIT};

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

impl Diagram {
    /// The minimal hitting sets of `family`.
    ///
    /// A hitting set without the top axiom must hit what is left of every set. One with it must hit
    /// the sets without it, and is minimal unless its rest hits them all.
    pub fn dual(&mut self, family: NodeId) -> Option<NodeId> {
        let mut pending = Vec::new();
        let mut call = (Operation::Dual, family, NONE);
        loop {
            let Some(mut result) = self.known(call) else {
                self.spend(1)?;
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
}
