//! All minimal sets that work, as a fixpoint over the oracle's graph.

use std::collections::BTreeSet;

use whycert_certs::AxiomId;

use super::Kind;
use super::cone::{GOAL, Oracle};
use super::graph::{Condition, FactId};
use crate::failure::{Result, id};
use crate::work::{Meter, STORING, Work};

/// Ascending sets of axioms, none inside another, by size and then in order.
type Family = Vec<Vec<AxiomId>>;

/// The minimal sets that derive the goal by all the inferences or, for repairs, whose removal
/// leaves it underivable by the sound ones.
pub(super) fn minimal_sets(oracle: &Oracle, kind: Kind, work: &Work) -> Result<Family> {
    let mut algebra = Algebra { kind, meter: work.meter() };
    let mut families = vec![algebra.constant(false); oracle.facts];
    // Facts were numbered from the goal down, so the last come first.
    let mut stale: BTreeSet<FactId> = (0..id(oracle.facts)?).collect();
    while let Some(fact) = stale.pop_last() {
        let mut family = algebra.constant(false);
        for (condition, premises) in oracle.graph.concluding(fact) {
            let mut inference = match condition {
                Condition::Always => algebra.constant(true),
                Condition::Axiom(axiom) => vec![vec![axiom]],
                _ => algebra.constant(kind == Kind::Justifications),
            };
            for &premise in premises {
                inference = algebra.and(&inference, &families[premise as usize])?;
            }
            family = algebra.or(&family, &inference)?;
        }
        if family != families[fact as usize] {
            families[fact as usize] = family;
            let conclusions = &oracle.graph.inferences.conclusions;
            stale.extend(oracle.users.of(fact).iter().map(|&user| conclusions[user as usize]));
        }
    }
    Ok(families.swap_remove(GOAL as usize))
}

/// Monotone formulas over axioms, each held as its minimal models or as its minimal cuts.
struct Algebra<'a> {
    kind: Kind,
    meter: Meter<'a>,
}

impl Algebra<'_> {
    fn constant(&self, value: bool) -> Family {
        if value == (self.kind == Kind::Justifications) { vec![vec![]] } else { vec![] }
    }

    fn and(&mut self, a: &Family, b: &Family) -> Result<Family> {
        if self.kind == Kind::Justifications { self.product(a, b) } else { self.union(a, b) }
    }

    fn or(&mut self, a: &Family, b: &Family) -> Result<Family> {
        if self.kind == Kind::Justifications { self.union(a, b) } else { self.product(a, b) }
    }

    fn union(&mut self, a: &Family, b: &Family) -> Result<Family> {
        self.minimal([&a[..], &b[..]].concat())
    }

    fn product(&mut self, a: &Family, b: &Family) -> Result<Family> {
        let mut sets = Vec::new();
        for (left, right) in a.iter().flat_map(|left| b.iter().map(move |right| (left, right))) {
            self.meter.spend(STORING + 4 * (left.len() + right.len()))?;
            let mut set = [&left[..], &right[..]].concat();
            set.sort();
            set.dedup();
            sets.push(set);
        }
        self.minimal(sets)
    }

    fn minimal(&mut self, mut sets: Family) -> Result<Family> {
        sets.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let mut kept = Family::new();
        for set in sets {
            self.meter.spend(STORING + (kept.len() + 4) * (set.len() + 1))?;
            let within = |other: &Vec<_>| other.iter().all(|it| set.binary_search(it).is_ok());
            if !kept.iter().any(within) {
                kept.push(set);
            }
        }
        Ok(kept)
    }
}
