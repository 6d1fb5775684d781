//! The well-founded model of a ground program, with the round in which each fact is settled.
//!
//! Each round of the alternation does only what the last one changed: counters find the facts that
//! become true, and each fact that is not false keeps an instance that supports it, so that only
//! those which lose theirs are examined.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use whycert_certs::Lists;
use whycert_certs::datalog::{FALSE, TRUE, UNDEFINED};

use crate::Error;
use crate::datalog::meter::Meter;

const UNSUPPORTED: u32 = u32::MAX;

pub(super) struct Instance {
    pub head: u32,
    /// `UNDEFINED` if a literal of a lower component is, and else `TRUE`.
    pub ceiling: i32,
    /// The latest wave of its facts from lower components.
    pub lower_wave: u32,
    /// Whether it negates its own component, even if no fact matches.
    pub negates: bool,
}

/// Facts that would all follow if every negation held.
#[derive(Default)]
pub(super) struct Ground {
    /// For each fact, whether it is given.
    pub given: Vec<bool>,
    pub instances: Vec<Instance>,
    /// For each instance, the facts that it needs and those that it negates.
    pub positive: Lists<u32>,
    pub negative: Lists<u32>,
}

/// For each fact, the instances that list it.
fn invert(lists: &Lists<u32>) -> Lists<u32> {
    Lists::grouped((0..).zip(lists.iter()).flat_map(|(at, it)| it.iter().map(move |&it| (it, at))))
}

struct Alternation<'a> {
    ground: &'a Ground,
    /// By fact: the instances that conclude it, need it and negate it.
    concluding: Lists<u32>,
    needing: Lists<u32>,
    negating: Lists<u32>,
    truths: Vec<i32>,
    supports: Vec<u32>,
    /// By instance: its conditions that are not yet true, and its facts that have no support.
    unproved: Vec<u32>,
    unsupported: Vec<u32>,
    /// Whether it negates a true fact.
    is_dead: Vec<bool>,
}

impl Ground {
    /// The truth and the wave of each fact.
    pub fn settle(&self, meter: &Meter) -> Result<(Vec<i32>, Vec<u32>), Error> {
        let mut state = Alternation::new(self);
        let all = 0..self.instances.len() as u32;
        let facts = 0..self.given.len() as u32;
        let mut proved: Vec<u32> = facts.clone().filter(|&it| self.given[it as usize]).collect();
        proved.iter().for_each(|&fact| state.truths[fact as usize] = TRUE);
        let ready = all.clone().filter(|&it| state.unproved[it as usize] == 0);
        ready.collect::<Vec<_>>().into_iter().for_each(|it| state.conclude(it, TRUE, &mut proved));
        state.propagate(TRUE, &mut proved);
        state.refute(facts.collect(), FALSE);
        // Round 0 has refuted every fact that is not listed, which frees each negation once.
        let mut freed: Vec<u32> = all.filter(|&it| self.instances[it as usize].negates).collect();
        let mut round = 0;
        while !freed.is_empty() || !proved.is_empty() {
            meter.check()?;
            round += 1;
            let lost = state.kill(&proved);
            let refuted = state.refute(lost, FALSE + round);
            proved.clear();
            freed.iter().for_each(|&it| state.satisfy(it, TRUE - round, &mut proved));
            state.propagate(TRUE - round, &mut proved);
            freed.clear();
            freed.extend(refuted.iter().flat_map(|&fact| state.negating.of(fact)));
        }
        let waves = state.waves();
        Ok((state.truths, waves))
    }
}

impl<'a> Alternation<'a> {
    fn new(ground: &'a Ground) -> Self {
        let Ground { given, instances, positive, negative } = ground;
        let conditions = (0..).zip(instances).map(|(at, it)| {
            let facts = positive.of(at).len() + negative.of(at).len();
            facts as u32 + u32::from(it.negates) + u32::from(it.ceiling != TRUE)
        });
        Alternation {
            ground,
            concluding: Lists::grouped(instances.iter().map(|it| it.head).zip(0..)),
            needing: invert(positive),
            negating: invert(negative),
            truths: vec![UNDEFINED; given.len()],
            supports: vec![UNSUPPORTED; given.len()],
            unproved: conditions.collect(),
            unsupported: positive.iter().map(|facts| facts.len() as u32).collect(),
            is_dead: vec![false; instances.len()],
        }
    }

    fn head(&self, instance: u32) -> usize {
        self.ground.instances[instance as usize].head as usize
    }

    fn conclude(&mut self, instance: u32, truth: i32, proved: &mut Vec<u32>) {
        let head = self.head(instance);
        if self.truths[head] == UNDEFINED {
            self.truths[head] = truth;
            proved.push(head as u32);
        }
    }

    /// One more condition of the instance is true.
    fn satisfy(&mut self, instance: u32, truth: i32, proved: &mut Vec<u32>) {
        self.unproved[instance as usize] -= 1;
        if self.unproved[instance as usize] == 0 {
            self.conclude(instance, truth, proved);
        }
    }

    /// Adds what follows from the facts in `proved`.
    fn propagate(&mut self, truth: i32, proved: &mut Vec<u32>) {
        let needing = std::mem::take(&mut self.needing);
        let mut next = 0;
        while let Some(&fact) = proved.get(next) {
            needing.of(fact).iter().for_each(|&instance| self.satisfy(instance, truth, proved));
            next += 1;
        }
        self.needing = needing;
    }

    /// Ends the instances that negate these true facts. Returns the facts that rested on them.
    fn kill(&mut self, proved: &[u32]) -> Vec<u32> {
        let mut broken: Vec<u32> =
            proved.iter().flat_map(|&it| self.negating.of(it)).copied().collect();
        broken.iter().for_each(|&instance| self.is_dead[instance as usize] = true);
        let mut lost = Vec::new();
        while let Some(instance) = broken.pop() {
            let head = self.head(instance);
            if self.supports[head] == instance && self.truths[head] == UNDEFINED {
                self.supports[head] = UNSUPPORTED;
                lost.push(head as u32);
                for &user in self.needing.of(head as u32) {
                    self.unsupported[user as usize] += 1;
                    broken.push(user);
                }
            }
        }
        lost
    }

    /// Finds new support for the facts that have `lost` theirs. Returns those that have none.
    fn refute(&mut self, mut lost: Vec<u32>, truth: i32) -> Vec<u32> {
        let mut candidates: Vec<u32> = Vec::new();
        for &fact in &lost {
            if self.truths[fact as usize] > UNDEFINED {
                self.support(fact as usize, 0, &mut candidates);
            } else {
                candidates.extend(self.concluding.of(fact));
            }
        }
        while let Some(instance) = candidates.pop() {
            let (head, at) = (self.head(instance), instance as usize);
            if self.supports[head] == UNSUPPORTED && !self.is_dead[at] && self.unsupported[at] == 0
            {
                self.support(head, instance, &mut candidates);
            }
        }
        lost.retain(|&fact| self.supports[fact as usize] == UNSUPPORTED);
        lost.iter().for_each(|&fact| self.truths[fact as usize] = truth);
        lost
    }

    /// A true fact never loses its support, so which instance it has does not matter.
    fn support(&mut self, fact: usize, instance: u32, candidates: &mut Vec<u32>) {
        self.supports[fact] = instance;
        for &user in self.needing.of(fact as u32) {
            self.unsupported[user as usize] -= 1;
            candidates.push(user);
        }
    }

    fn body_truth(&self, at: u32) -> i32 {
        let (ground, truth) = (self.ground, |&fact: &u32| self.truths[fact as usize]);
        let instance = &ground.instances[at as usize];
        let negated = ground.negative.of(at).iter().map(truth).fold(FALSE, i32::max);
        let negation = if instance.negates { negated.signum() - negated } else { TRUE };
        ground.positive.of(at).iter().map(truth).fold(instance.ceiling.min(negation), i32::min)
    }

    /// The least waves by the instances that are as true as their heads.
    fn waves(&self) -> Vec<u32> {
        let Ground { given, instances, positive, .. } = self.ground;
        let mut awaited: Vec<usize> = positive.iter().map(<[u32]>::len).collect();
        let offer = |instance: u32, latest: u32| {
            let (head, lower) = (self.head(instance), instances[instance as usize].lower_wave);
            let is_best = self.body_truth(instance) == self.truths[head];
            is_best.then(|| Reverse((latest.max(lower) + 1, head)))
        };
        let free = (0..instances.len()).filter(|&it| awaited[it] == 0);
        let mut queue: BinaryHeap<_> = free.filter_map(|it| offer(it as u32, 0)).collect();
        queue.extend((0..given.len()).filter(|&it| given[it]).map(|fact| Reverse((0, fact))));
        let mut waves = vec![u32::MAX; given.len()];
        while let Some(Reverse((wave, fact))) = queue.pop() {
            if waves[fact] == u32::MAX {
                waves[fact] = wave;
                for &user in self.needing.of(fact as u32) {
                    awaited[user as usize] -= 1;
                    if awaited[user as usize] == 0 {
                        queue.extend(offer(user, wave));
                    }
                }
            }
        }
        waves
    }
}
