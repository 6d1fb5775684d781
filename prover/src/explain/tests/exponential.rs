//! Goals with exponentially many justifications or repairs, and very deep ones.

use whycert_certs::Coverage;

use super::audit::audit;
use super::*;

/// `stages` in a row, each passed by any of `width` axioms.
fn ladder(stages: u32, width: u32) -> Inferences {
    let mut graph = Inferences::default();
    add(&mut graph, stages, None, &[]);
    for axiom in (0..stages * width).rev() {
        add(&mut graph, axiom / width, Some(axiom), &[axiom / width + 1]);
    }
    graph
}

/// `count` paths to the goal that share none of their `length` axioms.
fn paths(count: u32, length: u32) -> Inferences {
    let mut graph = Inferences::default();
    for axiom in 0..count * length {
        let premise = (axiom % length > 0).then_some(axiom);
        let conclusion = if (axiom + 1) % length == 0 { Inferences::GOAL } else { axiom + 1 };
        add(&mut graph, conclusion, Some(axiom), premise.as_slice());
    }
    graph
}

/// Each graph with the kind of which it has `2^n` sets, and only `n` of the other.
fn doubling(n: u32) -> [(Inferences, Kind); 2] {
    [(ladder(n, 2), Kind::Justifications), (paths(n, 2), Kind::Repairs)]
}

#[test]
fn both_lists_are_complete_while_the_blockers_are_affordable() {
    for (graph, many) in doubling(8) {
        for method in METHODS {
            for (kind, count) in [(many, 256), (many.dual(), 8)] {
                let answer = ask(kind, &graph, method, Wanted::All);
                audit(kind, &graph, &[], &answer);
                assert_eq!(answer.sets.len(), count);
                assert!(matches!(answer.coverage, Coverage::All(_)));
            }
        }
    }
}

#[test]
fn a_long_proof_loses_the_axioms_that_its_other_half_makes_spare() {
    // The goal needs facts 1 and 2. A path of 600 axioms gives both, and one more axiom the second.
    let mut graph = Inferences::default();
    add(&mut graph, Inferences::GOAL, None, &[1, 2]);
    add(&mut graph, 1, None, &[3]);
    add(&mut graph, 2, None, &[3]);
    add(&mut graph, 2, Some(600), &[]);
    for axiom in 0..600 {
        add(&mut graph, 3 + axiom, Some(axiom), (axiom < 599).then_some(4 + axiom).as_slice());
    }
    let answer = ask(Kind::Justifications, &graph, Method::Trace, Wanted::All);
    assert_eq!(sets(&answer), [Vec::from_iter(0..600)]);
}

#[test]
fn a_limit_ends_an_endless_list() {
    for (graph, many) in doubling(40) {
        let answer = ask(many, &graph, Method::Trace, Wanted::UpTo(20));
        audit(many, &graph, &[], &answer);
        assert_eq!(answer.sets.len(), 20);
        assert!(matches!(answer.coverage, Coverage::Smallest(_)));
    }
}

#[test]
fn a_short_list_with_endless_blockers_is_swept() {
    for (graph, many) in doubling(40) {
        let answer = ask(many.dual(), &graph, Method::Trace, Wanted::All);
        audit(many.dual(), &graph, &[], &answer);
        assert_eq!(answer.sets.len(), 40);
        assert!(matches!(answer.coverage, Coverage::AllBySweep(_)));
    }
}

#[test]
fn a_small_set_is_found_among_endless_large_ones() {
    let mut graph = paths(30, 2);
    for step in &mut graph.steps {
        step.conclusion = if step.conclusion == Inferences::GOAL { 100 } else { step.conclusion };
    }
    add(&mut graph, 101, Some(100), &[100]);
    add(&mut graph, 101, Some(101), &[100]);
    add(&mut graph, Inferences::GOAL, None, &[101]);
    let answer = ask(Kind::Repairs, &graph, Method::Trace, Wanted::One);
    audit(Kind::Repairs, &graph, &[], &answer);
    assert_eq!(sets(&answer), [[100, 101]]);
}

#[test]
fn a_long_chain_needs_no_stack() {
    let graph = ladder(5_000, 1);
    for (kind, count) in [(Kind::Justifications, 1), (Kind::Repairs, 5_000)] {
        let answer = ask(kind, &graph, Method::Trace, Wanted::All);
        assert_eq!((answer.sets.len(), answer.sets.items().len()), (count, 5_000));
        assert!(matches!(answer.coverage, Coverage::All(_)));
    }
}

#[test]
fn a_short_list_is_found_beside_an_endless_one_that_hides_it() {
    // Each of 24 stages is passed by either of two pairs of axioms, so it has four repairs.
    let mut graph = Inferences::default();
    add(&mut graph, 24, None, &[]);
    for pair in (0..48).rev() {
        add(&mut graph, 100 + pair, Some(2 * pair), &[pair / 2 + 1]);
        add(&mut graph, pair / 2, Some(2 * pair + 1), &[100 + pair]);
    }
    let answer = ask(Kind::Repairs, &graph, Method::Trace, Wanted::All);
    audit(Kind::Repairs, &graph, &[], &answer);
    assert_eq!(answer.sets.len(), 96);
    assert!(matches!(answer.coverage, Coverage::AllBySweep(_)));
}

#[test]
fn a_repair_of_many_unrelated_faults_is_shown_to_be_smallest() {
    let answer = ask(Kind::Repairs, &paths(3_000, 3), Method::Trace, Wanted::One);
    assert_eq!(sets(&answer), [Vec::from_iter((0..9_000).step_by(3))]);
    assert!(matches!(answer.coverage, Coverage::Smallest(it) if it.sets.len() == 3_000));
}
