//! Proposes repairs: cheap minimal hitting sets of the sets of axioms that are known to be at fault.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::AxiomId;

/// An axiom of an earlier repair costs so many times more, which outweighs all else.
const REPEATED: f64 = 1e30;
/// The most nodes of the tree that finds a repair with no new axiom.
const MOST_NODES: usize = 10_000;

/// Ascending.
type Set = Vec<AxiomId>;

/// Sets of axioms, from each of which a repair must remove one.
#[derive(Default)]
pub(super) struct Conflicts {
    sets: Vec<Set>,
    /// For each axiom, its cost and the positions of its sets.
    members: FxHashMap<AxiomId, (f64, Vec<usize>)>,
}

impl Conflicts {
    /// Costs are positive.
    pub fn add(&mut self, set: Set, mut cost: impl FnMut(AxiomId) -> f64) {
        for &axiom in &set {
            let member = self.members.entry(axiom).or_insert_with(|| (cost(axiom), Vec::new()));
            member.1.push(self.sets.len());
        }
        self.sets.push(set);
    }

    /// Of one of the hitting sets.
    pub fn cost(&self, set: &[AxiomId]) -> f64 {
        set.iter().map(|axiom| self.members[axiom].0).sum()
    }

    /// A minimal hitting set other than the `earlier` ones. Where there are several faults, it has
    /// another guess at each, as long as there is one.
    pub fn next(&self, earlier: &[Set]) -> Option<Set> {
        let repeated = FxHashSet::from_iter(earlier.iter().flatten());
        let fresh = self.cheap(|it| Some(if repeated.contains(&it) { REPEATED } else { 1.0 }))?;
        if !earlier.contains(&fresh) {
            return Some(fresh);
        }
        // Any other minimal set spares an axiom of each earlier one.
        let (mut open, mut seen) = (VecDeque::from([Set::new()]), FxHashSet::default());
        while let Some(spared) = open.pop_front().filter(|_| seen.len() < MOST_NODES) {
            let is_free = |axiom: &AxiomId| spared.binary_search(axiom).is_err();
            if self.sets.iter().any(|set| !set.iter().any(is_free)) {
                continue;
            }
            let Some(known) = earlier.iter().find(|set| set.iter().all(is_free)) else {
                return self.cheap(|it| is_free(&it).then_some(1.0));
            };
            for &axiom in known {
                let mut more = spared.clone();
                more.insert(more.partition_point(|&it| it < axiom), axiom);
                open.extend(seen.insert(more.clone()).then_some(more));
            }
        }
        None
    }

    /// Takes the axiom with the least cost for each open set until none is open, and then puts back
    /// those that can stay. `factor` multiplies an axiom's cost, or forbids it.
    fn cheap(&self, factor: impl Fn(AxiomId) -> Option<f64>) -> Option<Set> {
        let mut hits = vec![0_u32; self.sets.len()];
        let sets = |axiom: AxiomId| self.members[&axiom].1.iter().copied();
        // Positive floats are ordered as their bits are.
        let price = |axiom: AxiomId, hits: &[u32]| {
            let open = sets(axiom).filter(|&it| hits[it] == 0).count();
            let cost = self.members[&axiom].0 * factor(axiom)?;
            (open > 0).then(|| Reverse(((cost / open as f64).to_bits(), axiom)))
        };
        let mut offers =
            BinaryHeap::from_iter(self.members.keys().filter_map(|&it| price(it, &hits)));
        let mut taken = Vec::new();
        while let Some(offer @ Reverse((_, axiom))) = offers.pop() {
            match price(axiom, &hits) {
                Some(now) if now == offer => {
                    sets(axiom).for_each(|it| hits[it] += 1);
                    taken.push(axiom);
                }
                dearer => offers.extend(dearer),
            }
        }
        taken.reverse();
        taken.retain(|&axiom| {
            let is_needed = sets(axiom).any(|it| hits[it] == 1);
            sets(axiom).for_each(|it| hits[it] -= u32::from(!is_needed));
            is_needed
        });
        taken.sort_unstable();
        (!hits.contains(&0)).then_some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_minimal_hitting_set_comes_once() {
        let set = |bits: u32| Set::from_iter((0..6).filter(|it| bits >> it & 1 == 1).map(AxiomId));
        for seed in 1..300_u32 {
            let family = [1, 7, 13, 19].map(|it| seed.wrapping_mul(2_654_435_761) >> it & 63);
            let mut conflicts = Conflicts::default();
            family.iter().for_each(|&it| conflicts.add(set(it), |it| f64::from(it.0 + 1)));
            let mut found = Vec::new();
            while let Some(next) = conflicts.next(&found) {
                found.push(next);
            }
            let hits = |bits: u32| family.iter().all(|it| it & bits != 0);
            let is_minimal = |&it: &u32| hits(it) && set(it).iter().all(|at| !hits(it ^ 1 << at.0));
            let mut expected = Vec::from_iter((0..64).filter(is_minimal).map(set));
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{family:?}");
        }
    }
}
