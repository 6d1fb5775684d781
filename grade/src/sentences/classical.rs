//! What an open-world theory would entail if "not" were classical negation, with contraposition
//! and case splits. This only annotates an audit, so no certificate backs it.

use rustc_hash::FxHashSet;

use super::ground::Ground;
use super::rules::{Row, opposite};

/// The most clauses to look at before giving up.
const MAX_WORK: usize = 2_000_000;

/// Whether the theory has a classical model in which `assumed` holds; none if that took too long.
pub(super) fn is_satisfiable(ground: &Ground, assumed: Row) -> Option<bool> {
    let clause = |id| {
        let denied = ground.premises(id).iter().map(|&it| opposite(ground.row(it)));
        let mut clause: Vec<Row> = denied.chain([ground.row(ground.head(id))]).collect();
        clause.sort_unstable();
        clause.dedup();
        clause
    };
    let clauses: Vec<_> = (0..ground.instances.len() as u32).map(clause).collect();
    let (mut waiting, mut work) = (vec![FxHashSet::from_iter([assumed])], 0);
    while let Some(mut chosen) = waiting.pop() {
        work += clauses.len() + 1;
        if work > MAX_WORK {
            return None;
        }
        let unmet = clauses.iter().filter(|clause| !clause.iter().any(|it| chosen.contains(it)));
        let is_open = |it: &&Row| !chosen.contains(&opposite(**it));
        let Some(shortest) = unmet.min_by_key(|clause| clause.iter().filter(is_open).count())
        else {
            return Some(true);
        };
        let open: Vec<Row> = shortest.iter().filter(is_open).copied().collect();
        if open.len() > 1 {
            waiting.push(chosen.iter().copied().chain([opposite(open[0])]).collect());
        }
        if let Some(&first) = open.first() {
            chosen.insert(first);
            waiting.push(chosen);
        }
    }
    Some(false)
}
