//! Finds justifications and repairs together, each family from the other.
//!
//! Take a minimal hitting set of the repairs found so far. If it entails the goal it is a
//! justification, at the cost of one lane of one pass. If not, some new repair avoids it. When
//! every such set entails the goal, both families are complete. The same holds with the two swapped,
//! so only the cheaper family is ever found by search.

use std::collections::BinaryHeap;

use whycert_certs::Lists;

use super::candidates::{Candidates, Members};
use super::circuit::{Circuit, Lanes};
use super::diagram::{Diagram, NodeId, first_appearances};
use super::family::Family;
use super::simplify::restricted;
use super::walk::Walk;
use super::{Kind, Var, sweep, witness};
use crate::{Budget, Error};

/// The steps that a diagram may always take, and those that it may never exceed.
const MIN_STEPS: usize = 1 << 14;
const MAX_STEPS: usize = 1 << 21;
/// The work of one of them.
const STEP_WORK: u64 = 100;

/// Tells a search when to give up.
pub(super) type Enough<'a> = &'a dyn Fn(&Dualiser) -> bool;

pub(super) struct Dualiser<'a> {
    lanes: Lanes<'a>,
    budget: &'a Budget,
    /// By [`Kind`].
    found: [Family; 2],
    /// After a diagram was too large, the work at which to try another.
    next_diagram: u64,
    /// By [`Kind`], the work of finding sets by search.
    spent: [u64; 2],
    /// 1 if a sweep should try the less promising order first, as the other has failed.
    favourite_order: usize,
}

/// How one pass over the hitting sets of a family ended.
#[derive(PartialEq, Eq)]
enum Round {
    /// Every one of them worked.
    Finished,
    /// The family grew.
    Learned,
    GaveUp,
}

/// The sizes of the smallest sets found, up to some number of them.
struct SmallestSizes {
    count: usize,
    sizes: BinaryHeap<usize>,
}

impl SmallestSizes {
    fn of(found: &Family, count: usize) -> SmallestSizes {
        let mut best = SmallestSizes { count, sizes: BinaryHeap::new() };
        found.sets().iter().for_each(|set| best.add(set.len()));
        best
    }

    fn add(&mut self, size: usize) {
        self.sizes.push(size);
        if self.sizes.len() > self.count {
            self.sizes.pop();
        }
    }

    /// A set must be smaller than this to join them.
    fn to_beat(&self) -> usize {
        self.sizes.peek().copied().filter(|_| self.sizes.len() == self.count).unwrap_or(usize::MAX)
    }
}

impl<'a> Dualiser<'a> {
    pub fn new(circuit: &'a Circuit, budget: &'a Budget) -> Dualiser<'a> {
        Dualiser {
            lanes: Lanes::new(circuit),
            budget,
            found: Default::default(),
            next_diagram: 0,
            spent: [0; 2],
            favourite_order: 0,
        }
    }

    pub fn found(&self, kind: Kind) -> &Family {
        &self.found[kind as usize]
    }

    /// A measure of the time spent that is the same on every run: roughly, nanoseconds.
    pub fn work(&self) -> u64 {
        self.lanes.work
    }

    /// Whether the run was stopped, or memory is used up.
    pub fn is_spent(&self) -> bool {
        self.budget.allows(0).is_err() || self.found.iter().any(Family::is_full)
    }

    /// Finds a set of `kind` that holds none of `avoided`, if there is one.
    pub fn discover(&mut self, kind: Kind, avoided: &[Var]) -> Result<Option<Vec<Var>>, Error> {
        let start = self.work();
        let set = witness::find(&mut self.lanes, kind, avoided, self.budget)?;
        self.spent[kind as usize] += self.work() - start;
        if let Some(set) = &set {
            self.found[kind as usize].insert(set);
        }
        Ok(set)
    }

    /// Tries to complete both families, and says whether it did.
    pub fn find_all(&mut self, enough: Enough) -> bool {
        loop {
            let cost = |kind: Kind| {
                self.spent[kind as usize] + 64 * self.found(kind).sets().items().len() as u64
            };
            let dearer = std::cmp::max_by_key(Kind::Repairs, Kind::Justifications, |&it| cost(it));
            match self.round(dearer, None, enough) {
                Ok(Round::Learned) => {}
                end => return end == Ok(Round::Finished),
            }
        }
    }

    /// Tries to find the `count` smallest sets of `kind` by branch and bound.
    pub fn find_smallest(&mut self, kind: Kind, count: usize, enough: Enough) {
        let mut best = SmallestSizes::of(self.found(kind), count);
        while self.round(kind, Some(&mut best), enough) == Ok(Round::Learned) {}
    }

    /// Tries to find all sets of `kind` by a sweep, or else the `count` smallest, with diagrams of
    /// `max_steps`. Gives the diagram of all of them.
    ///
    /// Most axioms of a circuit are in no minimal set, yet they would swell the diagram. So only
    /// those seen in one are variables, and the rest count as chosen. If that makes a set seem to
    /// work when it does not, the dual set against it shows an axiom that was missing.
    pub fn sweep(
        &mut self,
        kind: Kind,
        count: usize,
        max_steps: usize,
    ) -> Option<(Diagram, NodeId)> {
        let deadline = self.work() + 16 * STEP_WORK * max_steps as u64;
        loop {
            let start = self.work();
            let (diagram, family) = self.swept(kind, max_steps)?;
            let mut best =
                (diagram.count(family) > count).then(|| SmallestSizes::of(self.found(kind), count));
            let members = &mut Members::new(&diagram, family, best.is_some()).with_samples();
            match self
                .test_all(kind, members, start, best.as_mut(), &|it| it.work() > deadline)
                .ok()?
            {
                Round::Learned => {}
                Round::Finished => return Some((diagram, family)),
                Round::GaveUp => return None,
            }
        }
    }

    fn swept(&mut self, kind: Kind, max_steps: usize) -> Option<(Diagram, NodeId)> {
        let [justifications, repairs] = self.found.each_ref().map(|it| it.smallest(usize::MAX));
        let mut orders = [(&repairs, &justifications), (&justifications, &repairs)]
            .map(|(first, then)| first_appearances(first.items().iter().chain(then.items())));
        let circuit = restricted(self.lanes.circuit, &orders[0], kind == Kind::Justifications);
        // Short sets say most about which axioms belong together.
        let mean = |sets: &Lists<Var>| sets.items().len() / sets.len().max(1);
        orders.rotate_left(
            usize::from(mean(&justifications) < mean(&repairs)) ^ self.favourite_order,
        );
        orders.into_iter().find_map(|order| {
            self.budget.allows(0).ok()?;
            let mut diagram = Diagram::new(order, max_steps);
            let family = sweep::justifications(&circuit, &mut diagram);
            let family = family
                .and_then(|it| if kind == Kind::Repairs { diagram.dual(it) } else { Some(it) });
            self.lanes.work += STEP_WORK * diagram.steps as u64;
            self.favourite_order ^= usize::from(family.is_none());
            Some((diagram, family?))
        })
    }

    /// Tests the minimal hitting sets of the dual family: from a diagram, unless that would cost far
    /// more than the search has so far.
    fn round(
        &mut self,
        kind: Kind,
        best: Option<&mut SmallestSizes>,
        enough: Enough,
    ) -> Result<Round, Error> {
        let start = self.work();
        let guide = self.found(kind.dual()).smallest(usize::MAX);
        self.lanes.work += 16 * guide.items().len() as u64;
        if self.work() >= self.next_diagram {
            let max_steps = (MIN_STEPS + (self.work() / STEP_WORK) as usize).min(MAX_STEPS);
            let mut diagram = Diagram::new(first_appearances(guide.items()), max_steps);
            let family = diagram.family(&guide);
            let hitting = diagram.dual(family);
            self.lanes.work += STEP_WORK * diagram.steps as u64;
            if let Some(hitting) = hitting {
                let members = &mut Members::new(&diagram, hitting, best.is_some()).with_samples();
                return self.test_all(kind, members, start, best, enough);
            }
            self.next_diagram = 2 * self.work();
        }
        match &mut Walk::new(&guide) {
            Some(walk) => self.test_all(kind, walk, start, best, enough),
            None => Ok(Round::GaveUp),
        }
    }

    /// Tests candidates, no part of which works: with `best`, only those small enough. Ends
    /// early once it has learned enough to make better ones, given the work since `start`.
    fn test_all(
        &mut self,
        kind: Kind,
        candidates: &mut dyn Candidates,
        start: u64,
        mut best: Option<&mut SmallestSizes>,
        enough: Enough,
    ) -> Result<Round, Error> {
        let known = self.found(kind.dual()).len();
        let patience = (1 << 15) + 16 * self.lanes.circuit.size() as u64;
        let (mut batch, mut set) = (Lists::default(), Vec::new());
        let mut stale_after = u64::MAX;
        loop {
            let below = best.as_ref().map_or(usize::MAX, |best| best.to_beat());
            let step = candidates.step(below, &mut set);
            if step == Some(true) {
                set.sort_unstable();
                if !self.found(kind).contains(&set) {
                    batch.push(set.iter().copied());
                }
            }
            if batch.len() < 64 && *candidates.work() < patience && step.is_some() {
                continue;
            }

            self.lanes.work += std::mem::take(candidates.work());
            self.test(kind, &std::mem::take(&mut batch), known, &mut best, enough)?;
            let learned = self.found(kind.dual()).len() - known;
            if step.is_none() && learned == 0 {
                return Ok(Round::Finished);
            } else if enough(self) || self.found.iter().any(Family::is_full) {
                return Ok(Round::GaveUp);
            } else if learned > 0 && stale_after == u64::MAX {
                stale_after = self.work() + 2 * (self.work() - start);
            }
            if step.is_none() || learned > known / 2 || self.work() > stale_after {
                return Ok(Round::Learned);
            }
            self.budget.allows(0)?;
        }
    }

    /// Keeps each candidate that works, and finds a dual set against each other one. The candidates
    /// meet the first `known` dual sets.
    fn test(
        &mut self,
        kind: Kind,
        candidates: &Lists<Var>,
        known: usize,
        best: &mut Option<&mut SmallestSizes>,
        enough: Enough,
    ) -> Result<(), Error> {
        if candidates.is_empty() {
            return Ok(());
        }
        self.lanes.clear();
        candidates.iter().enumerate().for_each(|(lane, set)| self.lanes.add(set, 1 << lane));
        let holders = self.lanes.values[..self.lanes.circuit.vars()].to_vec();
        let meeting = |set: &[Var]| set.iter().fold(0, |all, &var| all | holders[var as usize]);
        let learned = self.found(kind.dual()).sets();
        let fresh = (known..learned.len()).map(|id| learned.of(id as u32));
        let mut unrefuted = fresh.fold(!0, |lanes, dual| lanes & meeting(dual));
        let works = self.lanes.works(kind);
        for (lane, set) in candidates.iter().enumerate() {
            if works >> lane & 1 == 1 {
                let found = &mut self.found[kind as usize];
                let is_new = found.len() == found.insert(set) as usize;
                best.iter_mut().filter(|_| is_new).for_each(|it| it.add(set.len()));
            } else if unrefuted >> lane & 1 == 1 {
                // Disjoint dual sets are what raises the lower bound of a search for the smallest.
                let mut avoided = set.to_vec();
                while let Some(dual) = self.discover(kind.dual(), &avoided)? {
                    unrefuted &= meeting(&dual);
                    if enough(self) {
                        return Ok(());
                    } else if best.is_none() || dual.is_empty() {
                        break;
                    }
                    avoided.extend(dual);
                }
            }
        }
        Ok(())
    }
}
