//! Two ways to list the minimal hitting sets of a family.

use super::Var;
use super::diagram::{Diagram, NONE, NodeId, UNIT};
use super::walk::Walk;

/// A cursor over minimal hitting sets that works in short steps.
pub(super) trait Candidates {
    /// Takes a step, skipping sets that are not smaller than `below`, and says whether it wrote a
    /// set. Gives nothing at the end.
    fn step(&mut self, below: usize, set: &mut Vec<Var>) -> Option<bool>;

    /// The work of the steps since it was last reset.
    fn work(&mut self) -> &mut u64;
}

impl Candidates for Walk<'_> {
    fn step(&mut self, below: usize, set: &mut Vec<Var>) -> Option<bool> {
        self.advance()?;
        if !self.is_irredundant()
            || (below < usize::MAX && self.path().len() + self.lower_bound() >= below)
        {
            return Some(false);
        }
        let found = self.hits_all();
        if found {
            self.path().clone_into(set);
        } else {
            self.expand();
        }
        Some(found)
    }

    fn work(&mut self) -> &mut u64 {
        &mut self.work
    }
}

/// The sets of a diagram, smallest first.
pub(super) struct Members {
    diagram: Diagram,
    /// The size that this pass over the diagram lists, if it does not list all; and the next one.
    size: Option<u32>,
    next_size: u32,
    /// The branches still to take, each with the length of its path.
    branches: Vec<(NodeId, u32)>,
    path: Vec<Var>,
    work: u64,
}

impl Members {
    pub fn new(diagram: Diagram, smallest_first: bool) -> Members {
        let size = smallest_first.then_some(diagram.least[diagram.root as usize]);
        let branches = Vec::from_iter((diagram.root != NONE).then_some((diagram.root, 0)));
        Members { diagram, size, next_size: u32::MAX, branches, path: Vec::new(), work: 0 }
    }
}

impl Candidates for Members {
    fn step(&mut self, below: usize, set: &mut Vec<Var>) -> Option<bool> {
        let Diagram { order, nodes, root, least, .. } = &self.diagram;
        if self.branches.is_empty() && self.next_size < u32::MAX {
            self.size = Some(std::mem::replace(&mut self.next_size, u32::MAX));
            self.branches.push((*root, 0));
        }
        if self.size.is_some_and(|size| size as usize >= below) {
            return None;
        }
        let (mut id, length) = self.branches.pop()?;
        self.path.truncate(length as usize);
        loop {
            self.work += 4;
            let length = self.path.len() as u32;
            if self.size.is_some_and(|size| length + least[id as usize] > size) {
                self.next_size = self.next_size.min(length + least[id as usize]);
                return Some(false);
            } else if id == UNIT {
                self.path.clone_into(set);
                self.work += 8 * u64::from(length);
                return Some(self.size.is_none_or(|size| size == length));
            }
            let node = nodes[id as usize];
            self.branches.extend((node.without != NONE).then_some((node.without, length)));
            self.path.push(order[node.level as usize]);
            id = node.with;
        }
    }

    fn work(&mut self) -> &mut u64 {
        &mut self.work
    }
}
