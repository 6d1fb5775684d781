//! The oracle: the inferences that can reach a goal, and propagation through them.

use std::collections::VecDeque;

use hashbrown::HashMap;
use whycert_certs::el::ConceptId;
use whycert_certs::{AxiomId, Lists};

use super::graph::{Condition, FactId, Graph, Recording};
use crate::failure::{Result, id};
use crate::work::Meter;

/// The fact of a cone that says that one of its goals is entailed.
pub(super) const GOAL: FactId = 0;

/// An inference is tried again whenever one of its premises changes. So that this stays linear, a
/// goal with more premises than this becomes a chain of inferences.
const MOST_PREMISES: usize = 8;

/// One bit for each subset of the axioms that is being asked about.
type Lanes = u128;
pub(super) const LANES: usize = Lanes::BITS as usize;

/// The part of a graph that bears on some goals, with its facts numbered afresh.
#[derive(Default)]
pub(crate) struct Cone {
    inferences: Recording,
    last_fact: FactId,
    copies: HashMap<FactId, FactId>,
    /// Whether any of `copies` may rest on a supposition.
    supposed: bool,
}

impl Cone {
    /// Adds a goal: all the `facts`, each on its supposition.
    pub fn add_goal(
        &mut self,
        graph: &Graph,
        facts: impl Iterator<Item = (FactId, Option<ConceptId>)>,
        meter: &mut Meter,
    ) -> Result<()> {
        let mut premises = Vec::new();
        for (fact, supposition) in facts {
            meter.store(1)?;
            premises.push(self.copy(graph, fact, supposition, meter)?);
            if premises.len() == MOST_PREMISES {
                self.last_fact = id(self.last_fact as usize + 1)?;
                self.inferences.push(self.last_fact, Condition::Always, &premises);
                premises = vec![self.last_fact];
            }
        }
        self.inferences.push(GOAL, Condition::Always, &premises);
        meter.store(1)
    }

    fn copy(
        &mut self,
        graph: &Graph,
        root: FactId,
        supposition: Option<ConceptId>,
        meter: &mut Meter,
    ) -> Result<FactId> {
        if std::mem::take(&mut self.supposed) {
            self.copies.clear();
        }
        let mut pending = Vec::new();
        let copy_of_root = self.number(root, &mut pending)?;
        while let Some((fact, copy)) = pending.pop() {
            meter.spend(graph.concluding(fact).len())?;
            // Other ways to a fact that holds outright change nothing.
            if graph.concluding(fact).any(|it| it == (Condition::Always, &[])) {
                self.inferences.push(copy, Condition::Always, &[]);
                continue;
            }
            for (mut condition, premises) in graph.concluding(fact) {
                meter.store(1 + premises.len() / 4)?;
                if let Condition::Supposing(concept) = condition {
                    self.supposed = true;
                    if supposition != Some(concept) {
                        continue;
                    }
                    condition = Condition::Always;
                }
                let premises = premises.iter().map(|&premise| self.number(premise, &mut pending));
                let premises: Vec<FactId> = premises.collect::<Result<_>>()?;
                self.inferences.push(copy, condition, &premises);
            }
        }
        Ok(copy_of_root)
    }

    fn number(&mut self, fact: FactId, pending: &mut Vec<(FactId, FactId)>) -> Result<FactId> {
        let fresh = id(self.last_fact as usize + 1)?;
        let copy = *self.copies.entry(fact).or_insert(fresh);
        if copy == fresh {
            self.last_fact = fresh;
            pending.push((fact, copy));
        }
        Ok(copy)
    }

    /// The oracle for the subsets that hold all of `keep`, which is ascending.
    pub(super) fn finish(mut self, keep: &[AxiomId]) -> Result<Oracle> {
        let (facts, mut axioms) = (id(self.last_fact as usize + 1)?, HashMap::new());
        let mut switches = Vec::new();
        for condition in &mut self.inferences.conditions {
            if matches!(condition, Condition::Axiom(axiom) if keep.binary_search(axiom).is_ok()) {
                *condition = Condition::Always;
            }
            let fresh = id(facts as usize + FIRST_AXIOM + axioms.len())?;
            switches.push(match *condition {
                Condition::Always => facts,
                Condition::Doubtful | Condition::Supposing(_) => facts + 1,
                Condition::Axiom(axiom) => *axioms.entry(axiom).or_insert(fresh),
            });
        }
        let graph = self.inferences.finish()?;
        let needs = graph.inferences.premises.iter().zip(&switches).map(|(premises, &switch)| {
            let own = Some(switch).filter(|&it| it != facts);
            premises.iter().copied().chain(own).chain(premises.is_empty().then_some(facts))
        });
        let users = Lists::grouped(needs.zip(0..).flat_map(|(all, it)| all.map(move |x| (x, it))));
        Ok(Oracle { graph, facts: facts as usize, users, switches, axioms })
    }
}

/// Each inference has a switch, which says in which of the subsets it is present. The switches are
/// numbered after the facts: one that is always on, one for what is doubtful, and one for each axiom.
const FIRST_AXIOM: usize = 2;

/// Which inferences count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    /// What follows is entailed.
    Sound,
    /// What is entailed follows.
    Complete,
}

/// The distinct axioms of `set`, less its member `except`. Its `position` is for the rejection.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub position: usize,
    pub set: &'a [AxiomId],
    pub except: Option<AxiomId>,
}

impl<'a> Query<'a> {
    pub fn whole((position, set): (usize, &'a [AxiomId])) -> Query<'a> {
        Query { position, set, except: None }
    }
}

pub(super) struct Oracle {
    pub graph: Graph,
    pub facts: usize,
    /// For each fact and switch, the inferences that need it. The first switch has just those
    /// without premises.
    users: Lists<u32>,
    /// For each inference, its switch.
    switches: Vec<FactId>,
    axioms: HashMap<AxiomId, FactId>,
}

pub(super) struct State {
    /// For each fact and switch, the subsets in which it holds.
    pub holds: Vec<Lanes>,
    queued: Vec<bool>,
    /// What has come to hold in any, in that order.
    trail: Vec<FactId>,
}

impl Oracle {
    /// Whether the goal follows from the axioms of each query if `present`, or else from all the
    /// others. Takes at most [`LANES`] queries.
    pub fn ask(
        &self,
        queries: &[Query],
        present: bool,
        bound: Bound,
        meter: &mut Meter,
    ) -> Result<Vec<bool>> {
        let entailed = self.derive(queries, present, bound, meter)?.holds[GOAL as usize];
        Ok((0..queries.len()).map(|lane| entailed >> lane & 1 == 1).collect())
    }

    /// The same for every fact, with a lane for each query.
    pub fn derive(
        &self,
        queries: &[Query],
        present: bool,
        bound: Bound,
        meter: &mut Meter,
    ) -> Result<State> {
        meter.spend(self.facts)?;
        let lanes_if = |on: bool| if on { Lanes::MAX } else { 0 };
        let mut holds = vec![0; self.facts + FIRST_AXIOM + self.axioms.len()];
        holds[self.facts + 1] = lanes_if(bound == Bound::Complete);
        holds[self.facts + FIRST_AXIOM..].fill(lanes_if(!present));
        let mut flip = |axiom: &AxiomId, lanes: Lanes| {
            self.axioms.get(axiom).into_iter().for_each(|&it| holds[it as usize] ^= lanes);
        };
        let mut lane = 0;
        // The single deletions of one set come together, and flip its axioms once for all.
        for same_set in queries.chunk_by(|a, b| std::ptr::eq(a.set, b.set)) {
            let mut lanes = 0;
            for query in same_set {
                query.except.iter().for_each(|axiom| flip(axiom, 1 << lane));
                lanes |= 1 << lane;
                lane += 1;
            }
            meter.spend(same_set[0].set.len())?;
            same_set[0].set.iter().for_each(|axiom| flip(axiom, lanes));
        }
        let mut state = State { holds, queued: vec![false; self.facts], trail: Vec::new() };
        self.switch_on(id(self.facts)?, &mut state, meter).map(|()| state)
    }

    /// Whether the goal fails, by the complete inferences, when any one axiom is taken out of the set.
    pub fn needs_each(&self, set: &[AxiomId], meter: &mut Meter) -> Result<bool> {
        let mut switches = Vec::from_iter(set.iter().filter_map(|it| self.axioms.get(it)).copied());
        switches.sort_unstable();
        let state = &mut self.derive(&[], true, Bound::Complete, meter)?;
        Ok(switches.len() == set.len() && self.needs_each_of(&switches, state, meter)?)
    }

    /// The rest of the set is on, and these are off. Each half is tested with the other one on, so
    /// that a long proof is not derived afresh for each of its axioms.
    fn needs_each_of(&self, all: &[FactId], state: &mut State, meter: &mut Meter) -> Result<bool> {
        let (left, right) = all.split_at(all.len() / 2);
        let (mut is_needed, before) = (state.holds[GOAL as usize] == 0, state.trail.len());
        for (on, off) in [(left, right), (right, left)].into_iter().filter(|_| all.len() > 1) {
            on.iter().try_for_each(|&switch| self.switch_on(switch, state, meter))?;
            is_needed &= self.needs_each_of(off, state, meter)?;
            state.trail.drain(before..).for_each(|it| state.holds[it as usize] = 0);
        }
        Ok(is_needed)
    }

    /// Turns the switch on in every lane, and propagates.
    fn switch_on(&self, switch: FactId, state: &mut State, meter: &mut Meter) -> Result<()> {
        let Recording { conclusions, premises, .. } = &self.graph.inferences;
        let State { holds, queued, trail } = state;
        holds[switch as usize] = Lanes::MAX;
        trail.push(switch);
        let (mut changed, mut inferences) = (VecDeque::new(), self.users.of(switch));
        loop {
            let mut work = inferences.len();
            for &inference in inferences {
                let on = holds[self.switches[inference as usize] as usize];
                if on == 0 {
                    continue;
                }
                let premises = premises.of(inference);
                work += premises.len() / MOST_PREMISES;
                let lanes = premises.iter().fold(on, |all, &it| all & holds[it as usize]);
                let fact = conclusions[inference as usize];
                if lanes & !holds[fact as usize] != 0 {
                    trail.extend((holds[fact as usize] == 0).then_some(fact));
                    holds[fact as usize] |= lanes;
                    if !std::mem::replace(&mut queued[fact as usize], true) {
                        changed.push_back(fact);
                    }
                }
            }
            meter.spend(work)?;
            let Some(fact) = changed.pop_front() else { return Ok(()) };
            queued[fact as usize] = false;
            inferences = self.users.of(fact);
        }
    }
}
