//! One justification or repair, read off a circuit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::circuit::{Atom, Circuit, Lanes};
use super::{Kind, Var, halving};
use crate::{Budget, Error};

/// A pass over the circuit for every 32 axioms is too slow for a justification with more than this.
const LONG: usize = 256;

/// A minimal set of `kind` that holds none of `avoided`, if there is one.
pub(super) fn find(
    lanes: &mut Lanes,
    kind: Kind,
    avoided: &[Var],
    budget: &Budget,
) -> Result<Option<Vec<Var>>, Error> {
    let circuit = lanes.circuit;
    lanes.work += 4 * circuit.size() as u64;
    let set = match kind {
        Kind::Justifications => cheapest_proof(circuit, avoided),
        Kind::Repairs => {
            lanes.clear();
            lanes.add(avoided, !0);
            (lanes.works(Kind::Justifications) == 0).then(|| cut(circuit, &lanes.values))
        }
    };
    match set {
        Some(set) if kind == Kind::Justifications && set.len() > LONG => {
            halving::shrink(circuit, &set, &mut lanes.work, budget).map(Some)
        }
        set => set.map(|set| shrink(lanes, kind, set, budget)).transpose(),
    }
}

/// The axioms of the proof tree with the fewest leaves, by Knuth's form of Dijkstra's algorithm.
fn cheapest_proof(circuit: &Circuit, avoided: &[Var]) -> Option<Vec<Var>> {
    let mut waiting: Vec<(u32, u32)> =
        circuit.bodies.iter().map(|it| (it.len() as u32, 0)).collect();
    let mut best = vec![(u32::MAX, 0); circuit.atoms];
    best[..circuit.vars()].fill((1, 0));
    avoided.iter().for_each(|&var| best[var as usize].0 = u32::MAX);
    // Only the goal can have a rule with no premise.
    if circuit.rules_of.of(circuit.goal).iter().any(|&rule| waiting[rule as usize].0 == 0) {
        return Some(Vec::new());
    }

    let mut axioms = 0..circuit.vars() as Atom;
    let mut queue = BinaryHeap::new();
    loop {
        let axiom = axioms.next().map(|var| Reverse((1, var)));
        let Reverse((cost, atom)) = axiom.or_else(|| queue.pop())?;
        if atom == circuit.goal {
            break;
        } else if cost != best[atom as usize].0 {
            continue;
        }
        for &rule in circuit.uses.of(atom) {
            let (missing, total) = &mut waiting[rule as usize];
            *missing -= 1;
            *total = total.saturating_add(cost).min(u32::MAX - 1);
            let head = circuit.heads[rule as usize];
            if *missing == 0 && *total < best[head as usize].0 {
                best[head as usize] = (*total, rule);
                queue.push(Reverse((*total, head)));
            }
        }
    }
    Some(axioms_below(circuit, |fact, reach| {
        circuit.bodies.of(best[fact as usize].1).iter().for_each(|&atom| reach.add(atom));
    }))
}

/// Axioms that are false in `values` and keep the goal so: one false premise for each rule.
fn cut(circuit: &Circuit, values: &[u64]) -> Vec<Var> {
    axioms_below(circuit, |fact, reach| {
        for body in circuit.rules_of.of(fact).iter().map(|&rule| circuit.bodies.of(rule)) {
            if !body.iter().any(|&atom| reach.seen[atom as usize]) {
                let falsehood = body.iter().find(|&&atom| values[atom as usize] == 0);
                falsehood.into_iter().for_each(|&atom| reach.add(atom));
            }
        }
    })
}

/// The atoms that a search from the goal has come to.
struct Reach {
    seen: Vec<bool>,
    found: Vec<Atom>,
}

impl Reach {
    fn add(&mut self, atom: Atom) {
        if !std::mem::replace(&mut self.seen[atom as usize], true) {
            self.found.push(atom);
        }
    }
}

/// The axioms reached from the goal, where `visit` adds the atoms below a fact.
fn axioms_below(circuit: &Circuit, mut visit: impl FnMut(Atom, &mut Reach)) -> Vec<Var> {
    let mut reach = Reach { seen: vec![false; circuit.atoms], found: Vec::new() };
    reach.add(circuit.goal);
    let mut next = 0;
    while let Some(&atom) = reach.found.get(next) {
        if !circuit.is_axiom(atom) {
            visit(atom, &mut reach);
        }
        next += 1;
    }
    reach.found.retain(|&atom| circuit.is_axiom(atom));
    reach.found
}

/// A minimal working part of `untested`, which must work.
fn shrink(
    lanes: &mut Lanes,
    kind: Kind,
    mut untested: Vec<Var>,
    budget: &Budget,
) -> Result<Vec<Var>, Error> {
    let mut needed = Vec::new();
    // The last few axioms are tested in one pass, each by two lanes: one drops it alone, and the
    // other drops it with all those after it.
    while !untested.is_empty() {
        budget.allows(0)?;
        let batch = untested.split_off(untested.len().saturating_sub(32));
        lanes.clear();
        lanes.add(&needed, !0);
        lanes.add(&untested, !0);
        for (index, &var) in batch.iter().rev().enumerate() {
            let (alone, with_later) = (1 << index, !0 << (32 + index));
            lanes.add(&[var], !(alone | with_later));
        }
        let works = lanes.works(kind);
        let dropped = (works >> 32).trailing_ones() as usize;
        for (index, &var) in batch.iter().rev().enumerate().skip(dropped) {
            let is_needed = index == dropped || works & 1 << index == 0;
            if is_needed { &mut needed } else { &mut untested }.push(var);
        }
    }
    needed.sort_unstable();
    Ok(needed)
}
