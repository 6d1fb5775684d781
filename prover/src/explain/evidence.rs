//! The blockers which show that a list is complete, or that its first set is a smallest one.
//!
//! The kernel builds the diagram of their hitting sets, so each choice is tried here first.

use whycert_certs::{Blockers, Coverage, Lists};

use super::candidates::Members;
use super::diagram::{Diagram, NodeId, first_appearances};
use super::family::{Family, meets};
use super::{Var, Wanted, as_axioms};

/// The most steps of a diagram that the kernel is left to build.
const MAX_STEPS: usize = 1 << 21;
/// The same for a claim that nobody asked for.
const MAX_UNASKED_STEPS: usize = 1 << 15;
/// With more blockers than this and one per axiom, a sweep is less work for the kernel.
const FEW_BLOCKERS: usize = 1 << 11;

/// The evidence for `listed`, if it is affordable. Both families must be complete.
pub(super) fn all(listed: &Lists<Var>, blockers: &Family) -> Option<Coverage> {
    let blockers = blockers.smallest(usize::MAX);
    let mut guides = [&blockers, listed];
    guides.sort_by_key(|sets| sets.len());
    let attempt = |guide: &Lists<Var>, max_steps| {
        let mut diagram = Diagram::new(first_appearances(guide.items()), max_steps);
        let family = diagram.family(&blockers);
        diagram.dual(family).map(|_| Coverage::All(written(diagram, family)))
    };
    let mut allowances = [MAX_STEPS / 16, MAX_STEPS].into_iter();
    allowances.find_map(|steps| guides.iter().find_map(|guide| attempt(guide, steps)))
}

/// The evidence for the complete list that a sweep has found.
pub(super) fn swept(mut diagram: Diagram, listed: NodeId) -> Coverage {
    let axioms = diagram.order.len();
    diagram.max_steps = diagram.steps + MAX_STEPS / 8 + 8 * axioms;
    let few = diagram.dual(listed).filter(|&it| diagram.count(it) <= FEW_BLOCKERS + axioms);
    match few.filter(|&blockers| diagram.dual(blockers).is_some()) {
        Some(blockers) => Coverage::All(written(diagram, blockers)),
        None => Coverage::AllBySweep(as_axioms(diagram.order)),
    }
}

/// The sets go from the bottom of the diagram up, which is the cheap way to build it again.
fn written(diagram: Diagram, blockers: NodeId) -> Blockers {
    let sets: Vec<_> = Members::new(&diagram, blockers, false).map(as_axioms).collect();
    Blockers { order: as_axioms(diagram.order), sets: sets.into_iter().rev().collect() }
}

/// The evidence that fewer than `size` axioms cannot hit all of `blockers`, if that is so and it is
/// affordable.
pub(super) fn smallest(size: usize, blockers: &Family, wanted: Wanted) -> Option<Coverage> {
    let max_steps = if wanted == Wanted::Smallest { MAX_STEPS } else { MAX_UNASKED_STEPS };
    let blockers = blockers.smallest(usize::MAX);
    // Few blockers are usually enough: start with disjoint ones, and add those that small sets miss.
    let (mut cited, mut steps) = (disjoint(&blockers, size), 0);
    loop {
        let allowed = max_steps + cited.items().len();
        let mut diagram = Diagram::new(first_appearances(cited.items()), allowed);
        let family = diagram.family(&cited);
        let hitting = diagram.dual(family)?;
        let small = Members::new(&diagram, hitting, true).next()?;
        if small.len() >= size {
            return Some(Coverage::Smallest(written(diagram, family)));
        }
        let missed = blockers.iter().filter(|blocker| !meets(blocker, &small));
        let before = cited.len();
        missed.take(1 + before / 4).for_each(|blocker| cited.push(blocker.iter().copied()));
        steps += diagram.steps;
        if cited.len() == before || steps > 8 * allowed {
            return None;
        }
    }
}

/// Up to `count` of `sets` that share no axiom, taken greedily.
fn disjoint(sets: &Lists<Var>, count: usize) -> Lists<Var> {
    let mut used = rustc_hash::FxHashSet::default();
    let is_free = |set: &&[Var]| {
        let is_free = set.iter().all(|var| !used.contains(var));
        used.extend(set.iter().copied().filter(|_| is_free));
        is_free
    };
    sets.iter().filter(is_free).take(count).map(|set| set.iter().copied()).collect()
}
