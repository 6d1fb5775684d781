//! What an open-world theory would entail if "not" were classical negation, with contraposition
//! and case splits. No certificate backs this: it only annotates an audit, and tells which tasks are
//! unsupported.

use rustc_hash::FxHashSet;

use super::Classically;
use super::ground::Ground;
use super::rules::{self, Row, opposite};
use crate::Label;

/// The most clauses to look at before giving up.
const MAX_WORK: usize = 2_000_000;

/// None if that takes too long.
pub(super) fn status(ground: &Ground) -> Option<Classically> {
    let goal = &ground.rules.goal;
    let rows: Vec<_> = goal.head.iter().map(|&it| rules::row(it, &[])).collect();
    // "A or B" fails if "not A and not B" holds.
    let all: Vec<_> =
        rows.iter().map(|&it| if goal.is_any_head { opposite(it) } else { it }).collect();
    let each = all.iter().map(|&it| is_satisfiable(ground, &[opposite(it)]));
    Some(match (is_satisfiable(ground, &all)?, each.collect::<Option<Vec<_>>>()?.contains(&true)) {
        (false, false) => Classically::Inconsistent,
        (true, true) => Classically::Open,
        _ => Classically::Decided,
    })
}

/// Whether classical logic may give the goal another label than this.
pub(super) fn may_differ(ground: &Ground, label: Option<Label>) -> bool {
    let same = if label == Some(Label::Unknown) { Classically::Open } else { Classically::Decided };
    status(ground) != Some(same)
}

/// Whether the theory has a classical model in which all of `assumed` hold.
fn is_satisfiable(ground: &Ground, assumed: &[Row]) -> Option<bool> {
    let clause = |id| {
        let denied = ground.premises(id).iter().map(|&it| opposite(ground.row(it)));
        let mut clause: Vec<Row> = denied.chain([ground.row(ground.head(id))]).collect();
        clause.sort_unstable();
        clause.dedup();
        clause
    };
    let clauses: Vec<_> = (0..ground.instances.len() as u32).map(clause).collect();
    let (mut waiting, mut work) = (vec![FxHashSet::from_iter(assumed.iter().copied())], 0);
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
