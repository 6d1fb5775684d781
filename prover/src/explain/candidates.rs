//! Two ways to list sets that may be justifications or repairs.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Var;
use super::diagram::{Diagram, NONE, NodeId, UNIT};
use super::walk::Walk;

/// Of a family with more than so many sets, so many are sampled.
const MANY_SETS: usize = 1 << 11;
const SAMPLES: u32 = 256;

/// A cursor over sets that works in short steps.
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

/// The sets of one family of a diagram.
pub(super) struct Members<'a> {
    diagram: &'a Diagram,
    root: NodeId,
    least: Vec<u32>,
    /// The size that this pass over the diagram lists, if it does not list all; and the next one.
    size: Option<u32>,
    next_size: u32,
    /// The branches still to take, each with the length of its path.
    branches: Vec<(NodeId, u32)>,
    path: Vec<Var>,
    /// The samples still to come.
    samples: u32,
    work: u64,
}

impl<'a> Members<'a> {
    pub fn new(diagram: &'a Diagram, root: NodeId, smallest_first: bool) -> Members<'a> {
        let least = diagram.least_sizes();
        let size = smallest_first.then_some(least[root as usize]);
        let branches = Vec::from_iter((root != NONE).then_some((root, 0)));
        let (next_size, path) = (u32::MAX, Vec::new());
        Members { diagram, root, least, size, next_size, branches, path, samples: 0, work: 0 }
    }

    /// Makes some sets from all over a large family come first, and again in their place. Sets that
    /// follow one another differ in their last axioms alone, so a fault in the first could stay
    /// hidden for ever.
    pub fn with_samples(mut self) -> Members<'a> {
        self.samples = if self.diagram.count(self.root) > MANY_SETS { SAMPLES } else { 0 };
        self
    }

    /// A set by a fixed sequence of coin tosses: if the smallest come first, one of those.
    fn sample(&mut self, set: &mut Vec<Var>) {
        set.clear();
        let mut id = self.root;
        while id != UNIT {
            let node = self.diagram.nodes[id as usize];
            let fits = |child: NodeId, added| {
                let least = self.least[child as usize].checked_add(added).filter(|_| child != NONE);
                least.is_some_and(|it| self.size.is_none() || it == self.least[id as usize])
            };
            let heads = FxBuildHasher.hash_one((self.samples, id)).count_ones().is_multiple_of(2);
            if fits(node.without, 0) && (heads || !fits(node.with, 1)) {
                id = node.without;
            } else {
                set.push(self.diagram.var(node.level));
                id = node.with;
            }
            self.work += 16;
        }
    }
}

/// Each set, ascending.
impl Iterator for Members<'_> {
    type Item = Vec<Var>;

    fn next(&mut self) -> Option<Vec<Var>> {
        let mut set = Vec::new();
        while !self.step(usize::MAX, &mut set)? {}
        set.sort_unstable();
        Some(set)
    }
}

impl Candidates for Members<'_> {
    fn step(&mut self, below: usize, set: &mut Vec<Var>) -> Option<bool> {
        if self.branches.is_empty() && self.next_size < u32::MAX {
            self.size = Some(std::mem::replace(&mut self.next_size, u32::MAX));
            self.branches.push((self.root, 0));
        }
        if self.size.is_some_and(|size| size as usize >= below) {
            return None;
        }
        if self.samples > 0 {
            self.samples -= 1;
            self.sample(set);
            return Some(true);
        }
        let least = &self.least;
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
            let node = self.diagram.nodes[id as usize];
            self.branches.extend((node.without != NONE).then_some((node.without, length)));
            self.path.push(self.diagram.var(node.level));
            id = node.with;
        }
    }

    fn work(&mut self) -> &mut u64 {
        &mut self.work
    }
}
