//! Justifications, repairs, and the evidence that a list is complete.

use whycert_certs::Node::{Blocked, Large, Listed, Split};
use whycert_certs::{Claim, Coverage, Explanation, Node, Tree};
use whycert_kernel::Cause::*;
use whycert_kernel::{Culprit, Extent, List, Statement};

use crate::support::datalog::Program;
use crate::support::el::Ontology;
use crate::support::{Verdict, list, rejected, verified};

type Sets<'a> = &'a [&'a [u32]];

const JUSTIFICATIONS: Sets = &[&[0], &[1, 2]];
const REPAIRS: Sets = &[&[0, 1], &[0, 2]];
const ALL_JUSTIFICATIONS: &[Node] =
    &[Split(0), Listed(0), Split(1), Split(2), Listed(1), Blocked(1), Blocked(0)];
const ALL_REPAIRS: &[Node] =
    &[Split(0), Split(1), Listed(0), Split(2), Listed(1), Blocked(1), Blocked(0)];

fn ontology() -> Ontology {
    Ontology::new("A < C; A < B; B < C; A < D").asking("A < C").asking("A < D")
}

fn justifications(sets: Sets, coverage: Coverage) -> Verdict {
    ontology().check(Claim::Justifications(list(sets, coverage)))
}

fn repairs(sets: Sets, coverage: Coverage) -> Verdict {
    ontology().check(Claim::Repairs(list(sets, coverage)))
}

fn tree(blockers: Sets, nodes: &[Node]) -> Tree {
    Tree { blockers: blockers.iter().map(|it| it.to_vec()).collect(), nodes: nodes.to_vec() }
}

#[track_caller]
fn extent(verdict: Verdict) -> Extent {
    match verified(verdict) {
        Statement::Justifications(list) | Statement::Repairs(list) => list.extent,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_justification_is_sufficient_and_minimal() {
    let sets = list(JUSTIFICATIONS, Coverage::Some).sets;
    let expected = List { goals: vec![0], keep: vec![], sets, extent: Extent::Some };
    assert_eq!(
        verified(justifications(JUSTIFICATIONS, Coverage::Some)),
        Statement::Justifications(expected)
    );
    let wrong = |sets, cause| rejected(justifications(sets, Coverage::Some), cause);
    assert_eq!(wrong(&[&[0], &[1]], NotSufficient), Some(Culprit::Set(1, None)));
    assert_eq!(wrong(&[&[]], NotSufficient), Some(Culprit::Set(0, None)));
    assert_eq!(wrong(&[&[0, 1]], SpareAxiom), Some(Culprit::Set(0, Some(1))));
    assert_eq!(wrong(&[&[0], &[1, 2, 3]], SpareAxiom), Some(Culprit::Set(1, Some(3))));
}

#[test]
fn a_repair_repairs_and_is_minimal() {
    assert!(matches!(verified(repairs(REPAIRS, Coverage::Some)), Statement::Repairs(_)));
    let wrong = |sets, cause| rejected(repairs(sets, Coverage::Some), cause);
    assert_eq!(wrong(&[&[0, 1], &[0]], NotARepair), Some(Culprit::Set(1, None)));
    assert_eq!(wrong(&[&[0, 1, 2]], SpareAxiom), Some(Culprit::Set(0, Some(1))));
    assert_eq!(wrong(&[&[0, 1, 3]], SpareAxiom), Some(Culprit::Set(0, Some(3))));
}

#[test]
fn sets_are_well_formed() {
    rejected(justifications(&[&[2, 1]], Coverage::Some), NotAscending);
    rejected(justifications(&[&[0, 0]], Coverage::Some), NotAscending);
    rejected(justifications(&[&[0, 4]], Coverage::Some), NoSuchItem);
    rejected(justifications(&[&[0], &[0]], Coverage::Some), RepeatedSet);
    rejected(justifications(&[], Coverage::Some), NothingClaimed);
    rejected(justifications(&[], Coverage::Smallest(tree(&[], &[Large]))), NothingClaimed);
    let altered = |goals: &[u32], keep: &[u32]| {
        let (goals, keep) = (goals.to_vec(), keep.to_vec());
        ontology().check(Claim::Repairs(Explanation {
            goals,
            keep,
            ..list(&[&[]], Coverage::Some)
        }))
    };
    rejected(altered(&[], &[]), NothingClaimed);
    rejected(altered(&[2], &[]), NoSuchItem);
    rejected(altered(&[0], &[2, 1]), NotAscending);
    rejected(altered(&[0], &[4]), NoSuchItem);
}

#[test]
fn a_repair_ends_every_goal_and_spares_what_is_kept() {
    let repair = |keep: &[u32], sets| {
        let list = Explanation {
            goals: vec![0, 1],
            keep: keep.to_vec(),
            ..list(sets, Coverage::AllBySweep)
        };
        ontology().check(Claim::Repairs(list))
    };
    assert_eq!(extent(repair(&[1], &[&[0, 2, 3]])), Extent::All);
    assert_eq!(extent(repair(&[3], &[])), Extent::All);
    rejected(repair(&[1], &[&[0, 2]]), NotARepair);
    rejected(repair(&[1], &[&[0, 1, 3]]), NotARepair);
    rejected(repair(&[1], &[&[0, 1, 2, 3]]), SpareAxiom);
    rejected(repair(&[1], &[]), Incomplete);
}

#[test]
fn a_tree_shows_a_list_complete() {
    assert_eq!(
        extent(justifications(JUSTIFICATIONS, Coverage::All(tree(REPAIRS, ALL_JUSTIFICATIONS)))),
        Extent::All
    );
    assert_eq!(
        extent(repairs(REPAIRS, Coverage::All(tree(JUSTIFICATIONS, ALL_REPAIRS)))),
        Extent::All
    );
}

#[test]
fn no_tree_hides_a_missing_item() {
    let all = |blockers, nodes| justifications(&[&[0]], Coverage::All(tree(blockers, nodes)));
    rejected(all(REPAIRS, ALL_JUSTIFICATIONS), NoSuchItem);
    assert_eq!(
        rejected(all(&[&[0]], &[Split(0), Listed(0), Blocked(0)]), BadBlocker),
        Some(Culprit::Set(0, None))
    );
    assert_eq!(
        rejected(all(REPAIRS, &[Split(0), Listed(0), Blocked(0)]), Incomplete),
        Some(Culprit::Node(2))
    );
    rejected(all(REPAIRS, &[Split(0), Listed(0), Listed(0)]), Incomplete);
    rejected(all(REPAIRS, &[Split(0), Listed(0), Blocked(2)]), NoSuchItem);
    rejected(all(REPAIRS, &[Split(0), Listed(0), Split(1), Blocked(0), Blocked(0)]), Incomplete);
    rejected(all(REPAIRS, &[Split(0), Listed(0), Split(1), Large, Blocked(0)]), Incomplete);
    rejected(all(&[&[1, 0]], &[Listed(0)]), NotAscending);
    let nodes = [Split(0), Split(1), Listed(0), Blocked(1), Blocked(0)];
    rejected(repairs(&[&[0, 1]], Coverage::All(tree(&[&[0], &[1]], &nodes))), BadBlocker);
}

#[test]
fn the_nodes_form_exactly_one_tree() {
    let all = |nodes: &[Node]| justifications(JUSTIFICATIONS, Coverage::All(tree(REPAIRS, nodes)));
    for length in 0..ALL_JUSTIFICATIONS.len() {
        rejected(all(&ALL_JUSTIFICATIONS[..length]), BadTree);
    }
    rejected(all(&[ALL_JUSTIFICATIONS, &[Listed(0)]].concat()), BadTree);
    rejected(all(&[Split(0), Listed(0), Split(0), Listed(0), Listed(0)]), BadTree);
}

#[test]
fn a_tree_shows_a_set_smallest() {
    let smallest = |blockers, nodes| Coverage::Smallest(tree(blockers, nodes));
    let nodes = [Split(0), Large, Split(1), Large, Blocked(0)];
    assert_eq!(extent(justifications(&[&[0]], smallest(REPAIRS, &nodes))), Extent::Smallest);
    rejected(justifications(&[&[1, 2]], smallest(REPAIRS, &nodes)), Incomplete);
    let nodes = [Split(0), Split(1), Large, Split(2), Large, Blocked(1), Blocked(0)];
    assert_eq!(extent(repairs(&[&[0, 2]], smallest(JUSTIFICATIONS, &nodes))), Extent::Smallest);
    let nodes = [Split(0), Split(1), Large, Large, Blocked(0)];
    rejected(repairs(&[&[0, 2]], smallest(JUSTIFICATIONS, &nodes)), Incomplete);
}

#[test]
fn a_smaller_set_later_in_the_list_refutes_smallest() {
    let nodes = [Split(0), Listed(1), Split(1), Split(2), Large, Blocked(1), Blocked(0)];
    rejected(
        justifications(&[&[1, 2], &[0]], Coverage::Smallest(tree(REPAIRS, &nodes))),
        Incomplete,
    );
}

#[test]
fn a_sweep_shows_a_list_complete() {
    assert_eq!(extent(justifications(JUSTIFICATIONS, Coverage::AllBySweep)), Extent::All);
    assert_eq!(extent(repairs(REPAIRS, Coverage::AllBySweep)), Extent::All);
    for kept in [0..0, 0..1, 1..2] {
        rejected(justifications(&JUSTIFICATIONS[kept.clone()], Coverage::AllBySweep), Incomplete);
        rejected(repairs(&REPAIRS[kept], Coverage::AllBySweep), Incomplete);
    }
}

#[test]
fn every_set_is_checked_however_many_there_are() {
    let ontology = Ontology::new(&"A < B;".repeat(300)).asking("A < B");
    let mut all = list(&[], Coverage::Some);
    all.sets = (0..300).map(|axiom| [axiom]).collect();
    assert!(ontology.check(Claim::Justifications(all.clone())).is_ok());
    all.sets.push([7, 8]);
    assert_eq!(
        rejected(ontology.check(Claim::Justifications(all)), SpareAxiom),
        Some(Culprit::Set(300, Some(7)))
    );
}

/// The clauses are axioms 0 and 1, and the edges 2 to 5.
fn paths() -> Program {
    Program::new("p X :- e 0 X. p Y :- p X, e X Y. e 0 1. e 0 2. e 1 2. e 2 1.")
        .with_model("p 1 @1, p 2 @1")
}

#[test]
fn a_program_explains_by_its_model() {
    let justify = |goal, sets| {
        paths().asking(goal).check(Claim::Justifications(list(sets, Coverage::AllBySweep)))
    };
    assert_eq!(extent(justify("p 2", &[&[0, 3], &[0, 1, 2, 4]])), Extent::All);
    assert_eq!(extent(justify("e 1 2", &[&[4]])), Extent::All);
    assert_eq!(extent(justify("p 0", &[])), Extent::All);
    rejected(justify("p 2", &[&[0, 3]]), Incomplete);
    rejected(justify("p 2", &[&[1, 4, 5]]), NotSufficient);
    rejected(justify("p X", &[]), GoalHasVariables);
    let repairs = list(&[&[0], &[1, 3], &[2, 3], &[3, 4]], Coverage::AllBySweep);
    assert_eq!(extent(paths().asking("p 2").check(Claim::Repairs(repairs))), Extent::All);
}

#[test]
fn a_list_needs_a_model_that_covers_its_goal() {
    let mut program = paths().asking("p 2");
    program.evidence.model = None;
    rejected(program.check(Claim::Justifications(list(&[], Coverage::AllBySweep))), NotCovered);
}

#[test]
fn goals_that_depend_on_negation_have_no_lists() {
    let program = Program::new(
        "top X :- p X. p X :- a X, not b X. q X :- a X. n N :- Sum 1 N / / $X { a $X }. a 1.",
    )
    .with_model("top 1 @2, p 1 @1, q 1 @1, n 1 @1")
    .with_strata("p top n");
    let justify = |goal, sets| {
        program.clone().asking(goal).check(Claim::Justifications(list(sets, Coverage::Some)))
    };
    rejected(justify("top 1", &[&[0, 1, 4]]), NotMonotone);
    rejected(justify("n 1", &[&[3]]), NotMonotone);
    assert_eq!(extent(justify("q 1", &[&[2, 4]])), Extent::Some);
}
