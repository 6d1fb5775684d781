//! The cases of a DL step. A step lists its instances in one row, whichever case each belongs to.

use rustc_hash::FxHashMap;
use whycert_certs::dl::{Atom, Literal};

/// One alternative of the clause that a step splits on.
pub(super) struct Case {
    pub supposed: Literal,
    /// The positions of the instances that settle it, in the order of their use.
    pub instances: Vec<usize>,
}

/// For each of the `alternatives` of the instance at `split`, the other instances that lead from
/// it to the step's `conclusion`. None if some do not. All literals are in normal form.
pub(super) fn cases(
    conclusion: &[Literal],
    instances: &[Vec<Literal>],
    split: usize,
    alternatives: &[usize],
) -> Option<Vec<Case>> {
    let case = |&position: &usize| {
        let supposed = instances[split][position];
        let suppositions = conclusion.iter().map(|&it| !it).chain([supposed]);
        Some(Case { supposed, instances: refutation(suppositions, instances, split)? })
    };
    alternatives.iter().map(case).collect()
}

/// The instances by which unit propagation contradicts the suppositions, without the `skipped` one.
fn refutation(
    suppositions: impl Iterator<Item = Literal>,
    instances: &[Vec<Literal>],
    skipped: usize,
) -> Option<Vec<usize>> {
    // The truth of each atom, and the instance that gave it.
    let mut known = FxHashMap::<Atom, (bool, Option<usize>)>::default();
    let value = |known: &FxHashMap<Atom, (bool, _)>, literal: Literal| match literal.atom {
        Atom::Same(one, other) if one == other => Some(literal.holds),
        atom => known.get(&atom).map(|it| it.0 == literal.holds),
    };
    for literal in suppositions {
        if value(&known, literal) == Some(false) {
            return Some(Vec::new());
        }
        known.insert(literal.atom, (literal.holds, None));
    }
    // The kernel has checked that one pass in this order will do.
    for (position, clause) in instances.iter().enumerate().filter(|it| it.0 != skipped) {
        let mut open = clause.iter().filter(|&&it| value(&known, it) != Some(false));
        let Some(&unit) = open.next() else {
            let (mut used, mut waiting) = (Vec::new(), vec![position]);
            while let Some(next) = waiting.pop() {
                if !used.contains(&next) {
                    used.push(next);
                    waiting.extend(instances[next].iter().filter_map(|it| known.get(&it.atom)?.1));
                }
            }
            used.sort_unstable();
            return Some(used);
        };
        if open.all(|&it| it == unit) && value(&known, unit).is_none() {
            known.insert(unit.atom, (unit.holds, Some(position)));
        }
    }
    None
}
