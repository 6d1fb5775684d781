//! Whether the facts that a text calls missing explain why a goal does not follow.
//!
//! They do if they are an unfounded set: every way to derive one of them needs another of them.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// The part of `missing` that explains the `goals`, with those. `ways` gives the premises of each
/// rule instance that could conclude a fact.
pub(crate) fn unfounded<Fact: Clone + Eq + Hash>(
    goals: &[Fact],
    missing: &FxHashSet<Fact>,
    mut ways: impl FnMut(&Fact) -> Option<Vec<Vec<Fact>>>,
) -> Option<FxHashSet<Fact>> {
    let all = goals.iter().chain(missing);
    let mut left: FxHashMap<_, _> = all.filter_map(|it| Some((it, ways(it)?))).collect();
    loop {
        let is_open = |way: &Vec<Fact>| !way.iter().any(|it| left.contains_key(it));
        let open: Vec<_> =
            left.iter().filter(|it| it.1.iter().any(is_open)).map(|it| *it.0).collect();
        if open.is_empty() {
            break;
        }
        open.into_iter().for_each(|it| _ = left.remove(it));
    }
    goals.iter().all(|it| left.contains_key(it)).then_some(())?;
    let (mut used, mut waiting) = (FxHashSet::default(), Vec::from_iter(goals));
    while let Some(fact) = waiting.pop() {
        if let Some(ways) = left.get(fact).filter(|_| !used.contains(fact)) {
            used.insert(fact.clone());
            waiting.extend(ways.iter().flatten());
        }
    }
    Some(used)
}
