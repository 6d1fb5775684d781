//! A minimal part of a long proof's axioms, in about the time of a few passes over the circuit.
//!
//! As in QuickXplain, each half is shrunk while the other is present. What is derived from that
//! other half is derived once, and taken back afterwards.

use super::Var;
use super::circuit::{Atom, Circuit};
use crate::{Budget, Error};

/// A minimal part of `set`, which entails the goal, ascending. Neighbours in the proof should be
/// neighbours in the set.
pub(super) fn shrink(
    circuit: &Circuit,
    set: &[Var],
    work: &mut u64,
    budget: &Budget,
) -> Result<Vec<Var>, Error> {
    let mut search = Search {
        circuit,
        holds: vec![false; circuit.atoms],
        missing: circuit.bodies.iter().map(|it| it.len() as u32).collect(),
        trail: Vec::new(),
        needed: Vec::new(),
        work,
        budget,
    };
    search.shrink(set)?;
    search.needed.sort_unstable();
    Ok(search.needed)
}

struct Search<'a> {
    circuit: &'a Circuit,
    holds: Vec<bool>,
    /// For each rule, how many of its premises do not hold.
    missing: Vec<u32>,
    /// The atoms that hold, in the order in which they came to.
    trail: Vec<Atom>,
    needed: Vec<Var>,
    work: &'a mut u64,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Adds to `needed` a minimal part of `set` that gives the goal with what holds.
    fn shrink(&mut self, set: &[Var]) -> Result<(), Error> {
        if self.holds[self.circuit.goal as usize] {
            return Ok(());
        } else if set.len() < 2 {
            self.needed.extend(set);
            return Ok(());
        }
        self.budget.allows(0)?;
        let ((early, late), known) = (set.split_at(set.len() / 2), self.needed.len());
        self.shrink_beside(late, early)?;
        let kept = self.needed[known..].to_vec();
        self.shrink_beside(early, &kept)
    }

    fn shrink_beside(&mut self, set: &[Var], present: &[Var]) -> Result<(), Error> {
        let (circuit, before) = (self.circuit, self.trail.len());
        present.iter().for_each(|&var| self.add(var));
        let mut next = before;
        while let Some(&atom) = self.trail.get(next) {
            for &rule in circuit.uses.of(atom) {
                self.missing[rule as usize] -= 1;
                if self.missing[rule as usize] == 0 {
                    self.add(circuit.heads[rule as usize]);
                }
            }
            *self.work += 4 + 2 * circuit.uses.of(atom).len() as u64;
            next += 1;
        }
        self.shrink(set)?;
        for atom in self.trail.drain(before..) {
            self.holds[atom as usize] = false;
            circuit.uses.of(atom).iter().for_each(|&rule| self.missing[rule as usize] += 1);
        }
        Ok(())
    }

    fn add(&mut self, atom: Atom) {
        if !std::mem::replace(&mut self.holds[atom as usize], true) {
            self.trail.push(atom);
        }
    }
}
