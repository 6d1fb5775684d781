//! The minimal sets at every fact, iterated to a fixpoint.
//!
//! This is what the kernel does for [`Coverage::AllBySweep`](whycert_certs::Coverage::AllBySweep).
//! It needs no dual family, but is affordable only if every fact has few sets.

use std::collections::BTreeSet;

use super::circuit::{Atom, Circuit};
use super::family::{Family, is_subset};
use super::{Kind, Var};
use crate::Budget;

/// The most work of one sweep, in members of sets that are built or compared.
const MAX_WORK: usize = 1 << 28;
/// The most members of all the sets that are built.
const MAX_BUILT: usize = 1 << 25;

/// Ascending sets, none within another, by size and then by their members.
type Antichain = Vec<Vec<Var>>;

/// All the sets of `kind`, if that is affordable.
pub(super) fn all(circuit: &Circuit, kind: Kind, budget: &Budget) -> Option<Family> {
    let mut sweep = Sweep { work: 0, built: 0 };
    let between_rules = kind == Kind::Repairs;
    let mut sets: Vec<Antichain> = vec![neutral(between_rules); circuit.atoms];
    (0..circuit.vars()).for_each(|var| sets[var] = vec![vec![var as Var]]);
    let mut stale: BTreeSet<Atom> = circuit.heads.iter().copied().collect();
    while let Some(fact) = stale.pop_first() {
        budget.allows(0).ok()?;
        let mut of_rules = Vec::new();
        for &rule in circuit.rules_of.of(fact) {
            let premises = circuit.bodies.of(rule).iter().map(|&atom| &sets[atom as usize]);
            of_rules.push(sweep.combine(!between_rules, premises)?);
        }
        let of_fact = sweep.combine(between_rules, of_rules.iter())?;
        if of_fact != sets[fact as usize] {
            sets[fact as usize] = of_fact;
            stale.extend(circuit.uses.of(fact).iter().map(|&rule| circuit.heads[rule as usize]));
        }
    }
    Some(sets[circuit.goal as usize].iter().collect())
}

/// What [`Sweep::combine`] makes of no families.
fn neutral(from_each: bool) -> Antichain {
    if from_each { vec![Vec::new()] } else { Vec::new() }
}

struct Sweep {
    work: usize,
    built: usize,
}

impl Sweep {
    /// The minimal sets that hold a set from each family, or from any.
    fn combine<'a>(
        &mut self,
        from_each: bool,
        mut families: impl Iterator<Item = &'a Antichain>,
    ) -> Option<Antichain> {
        if !from_each {
            return self.minimal(families.flatten().cloned());
        }
        families.try_fold(neutral(true), |so_far, family| {
            let unions = so_far.iter().flat_map(|left| {
                family.iter().map(move |right| {
                    let mut union = [&left[..], right].concat();
                    union.sort();
                    union.dedup();
                    union
                })
            });
            self.minimal(unions)
        })
    }

    fn minimal(&mut self, sets: impl Iterator<Item = Vec<Var>>) -> Option<Antichain> {
        let mut all = Vec::new();
        for set in sets {
            self.built += 4 + set.len();
            (self.built <= MAX_BUILT).then(|| all.push(set))?;
        }
        all.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        all.dedup();
        let mut minimal: Antichain = Vec::new();
        for set in all {
            self.work += minimal.len() * set.len();
            if self.work > MAX_WORK {
                return None;
            } else if !minimal.iter().any(|smaller| is_subset(smaller, &set)) {
                minimal.push(set);
            }
        }
        Some(minimal)
    }
}
