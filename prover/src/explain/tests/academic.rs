//! The figures of `examples/academic.ofn`, from an oracle that knows its justifications.

use super::*;
use crate::explain::{as_axioms, justify, repair};

type Sets = &'static [&'static [u32]];

/// For each goal: the justifications, the nodes of the tree and the repairs.
const GOALS: [(Sets, usize, Sets); 5] = [
    (&[&[1], &[4, 5]], 4, &[&[1, 4], &[1, 5]]),
    (&[&[1, 8], &[5, 9], &[4, 5, 8]], 13, &[&[1, 5], &[5, 8], &[8, 9], &[1, 4, 9]]),
    (&[&[6, 10, 11]], 4, &[&[6], &[10], &[11]]),
    (&[&[6, 10, 11, 12]], 5, &[&[6], &[10], &[11], &[12]]),
    (&[], 0, &[&[]]),
];

/// Finds one and then all justifications of each goal among `axioms`, and adds up the costs.
fn oracle_calls_and_saturations(axioms: impl Fn(Sets) -> Vec<u32>) -> (usize, usize) {
    let budget = Budget::default();
    let (mut calls, mut saturations) = (0, 0);
    for (justifications, nodes, repairs) in GOALS {
        let axioms = as_axioms(axioms(justifications));
        let oracle = &mut |set: &[AxiomId]| {
            justifications.iter().any(|needed| needed.iter().all(|&it| set.contains(&AxiomId(it))))
        };
        let one = justify(oracle, &axioms, Wanted::One, &budget).unwrap();
        let all = justify(oracle, &axioms, Wanted::All, &budget).unwrap();
        assert_eq!(sets(&all), justifications);
        assert_eq!(all.stats.nodes, nodes);
        assert_eq!(sets(&repair(oracle, &axioms, Wanted::All, &budget).unwrap()), repairs);
        if nodes == 13 {
            assert_eq!(sets(&one), [[4, 5, 8]]);
        }
        calls += one.stats.oracle_calls + all.stats.oracle_calls;
        saturations += one.stats.saturations + all.stats.saturations;
    }
    (calls, saturations)
}

#[test]
fn the_whole_ontology_gives_the_published_figures() {
    let (calls, _) = oracle_calls_and_saturations(|_| (1..=14).collect());
    assert!(calls <= 232, "{calls} calls");
}

#[test]
fn a_module_gives_the_same_figures_within_the_published_cost() {
    let module = |sets: Sets| (1..=14).filter(|axiom| sets.concat().contains(axiom)).collect();
    let (calls, saturations) = oracle_calls_and_saturations(module);
    assert!(calls <= 232 && saturations <= 90, "{calls} calls, {saturations} saturations");
}
