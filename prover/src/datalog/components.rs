//! The strongly connected components of the graph of which relation reads which.

use whycert_certs::datalog::{Atom, RelationId, Rule};
use whycert_certs::{Lists, strong_components};

use super::body::{self, Reading};

/// Relations grouped so that a component reads only itself and earlier ones.
pub(super) struct Components {
    /// The relations that each relation's rules read.
    pub reads: Lists<(RelationId, Reading)>,
    /// The component of each relation.
    pub of: Vec<u32>,
    /// The relations of each component, ascending.
    pub members: Lists<RelationId>,
}

impl Components {
    pub fn new<'a>(relations: usize, rules: impl Iterator<Item = &'a Rule>) -> Components {
        let mut edges = Vec::new();
        for rule in rules {
            let mut add = |atom: &Atom, reading| {
                edges.push((rule.head.relation, (atom.relation, reading)));
            };
            body::each_atom(&rule.body, &mut add);
        }
        let reads = Lists::grouped(edges.iter().copied());
        let successors = Lists::grouped(edges.iter().map(|&(head, (read, _))| (head, read)));
        let of = strong_components(relations, &successors);
        let members = Lists::grouped(of.iter().copied().zip(RelationId::all()));
        Components { reads, of, members }
    }

    /// Marks the relations that `roots` read, directly or not, and the roots themselves.
    pub fn reach(&self, roots: impl IntoIterator<Item = RelationId>) -> Vec<bool> {
        let mut is_reached = vec![false; self.of.len()];
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(relation) = pending.pop() {
            if !std::mem::replace(&mut is_reached[relation], true) {
                pending.extend(self.reads.of(relation).iter().map(|(read, _)| *read));
            }
        }
        is_reached
    }

    /// Marks the relations that read, directly or not, through an edge that `is_marked` accepts.
    /// It is told how the edge reads, and whether it stays within its component.
    pub fn above(&self, is_marked: impl Fn(Reading, bool) -> bool) -> Vec<bool> {
        let mut marked = vec![false; self.members.len()];
        for (component, members) in self.members.iter().enumerate() {
            let mut edges = members.iter().flat_map(|&member| self.reads.of(member));
            marked[component] = edges.any(|&(read, reading)| {
                let other = self.of[read] as usize;
                marked[other] || is_marked(reading, other == component)
            });
        }
        self.of.iter().map(|&component| marked[component as usize]).collect()
    }
}
