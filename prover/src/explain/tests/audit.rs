//! Checks an answer and its blockers by their definitions.

use whycert_certs::{AxiomId, Coverage};

use super::{Answer, Inferences, Kind, entails};

/// The most axioms of which all subsets are tried.
const MAX_BRUTE_FORCE: usize = 12;

/// Whether the axioms for which `chosen` holds contain a set of `kind`.
pub fn works(
    kind: Kind,
    graph: &Inferences,
    keep: &[AxiomId],
    chosen: impl Fn(AxiomId) -> bool,
) -> bool {
    let removing = kind == Kind::Repairs;
    entails(graph, |axiom| keep.contains(&axiom) || chosen(axiom) != removing) != removing
}

pub fn audit(kind: Kind, graph: &Inferences, keep: &[AxiomId], answer: &Answer) {
    assert!(answer.sets.iter().is_sorted_by_key(<[_]>::len));
    for set in answer.sets.iter() {
        assert!(set.is_sorted() && works(kind, graph, keep, |it| set.contains(&it)));
        for &spare in set {
            assert!(!works(kind, graph, keep, |it| it != spare && set.contains(&it)));
        }
    }
    let (Coverage::All(blockers) | Coverage::Smallest(blockers)) = &answer.coverage else {
        assert!(answer.coverage != Coverage::Some || !answer.sets.is_empty());
        return;
    };
    for blocker in blockers.sets.iter() {
        assert!(blocker.is_sorted() && !works(kind, graph, keep, |it| !blocker.contains(&it)));
    }
    let order = &blockers.order;
    assert!(blockers.sets.items().iter().all(|axiom| order.contains(axiom)));
    if order.len() > MAX_BRUTE_FORCE {
        return;
    }
    let mask = |set: &[AxiomId]| {
        (0..order.len()).filter(|&bit| set.contains(&order[bit])).map(|bit| 1 << bit).sum::<u32>()
    };
    let must_meet: Vec<u32> = blockers.sets.iter().map(mask).collect();
    let listed: Vec<u32> = answer.sets.iter().map(mask).collect();
    for choice in (0..1 << order.len()).filter(|choice| must_meet.iter().all(|it| it & choice != 0))
    {
        match answer.coverage {
            Coverage::All(_) => assert!(listed.iter().any(|set| set & !choice == 0)),
            _ => assert!(u32::count_ones(choice) as usize >= answer.sets.of(0).len()),
        }
    }
}
