//! Justifications, repairs, and the evidence that a list is complete.

use whycert_certs::{AxiomId, Blockers, Claim, Coverage, Explanation};
use whycert_kernel::Cause::*;
use whycert_kernel::{Culprit, Extent, List, Statement};

use crate::support::datalog::Program;
use crate::support::el::Ontology;
use crate::support::{self, Verdict, ids, list, rejected, sweep, verified};

type Sets<'a> = &'a [&'a [u32]];

const JUSTIFICATIONS: Sets = &[&[0], &[1, 2]];
const REPAIRS: Sets = &[&[0, 1], &[0, 2]];

fn ontology() -> Ontology {
    Ontology::new("A < C; A < B; B < C; A < D").asking("A < C").asking("A < D")
}

fn justifications(sets: Sets, coverage: Coverage) -> Verdict {
    ontology().check(Claim::Justifications(list(sets, coverage)))
}

fn repairs(sets: Sets, coverage: Coverage) -> Verdict {
    ontology().check(Claim::Repairs(list(sets, coverage)))
}

fn blockers(sets: Sets) -> Blockers {
    support::blockers(&[2, 0, 3, 1], sets)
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
    assert_eq!(wrong(&[&[0, 1]], SpareAxiom), Some(Culprit::Set(0, Some(AxiomId(1)))));
    assert_eq!(wrong(&[&[0], &[1, 2, 3]], SpareAxiom), Some(Culprit::Set(1, Some(AxiomId(3)))));
}

#[test]
fn a_repair_repairs_and_is_minimal() {
    assert!(matches!(verified(repairs(REPAIRS, Coverage::Some)), Statement::Repairs(_)));
    let wrong = |sets, cause| rejected(repairs(sets, Coverage::Some), cause);
    assert_eq!(wrong(&[&[0, 1], &[0]], NotARepair), Some(Culprit::Set(1, None)));
    assert_eq!(wrong(&[&[0, 1, 2]], SpareAxiom), Some(Culprit::Set(0, Some(AxiomId(1)))));
    assert_eq!(wrong(&[&[0, 1, 3]], SpareAxiom), Some(Culprit::Set(0, Some(AxiomId(3)))));
}

#[test]
fn sets_are_well_formed() {
    rejected(justifications(&[&[2, 1]], Coverage::Some), NotAscending);
    rejected(justifications(&[&[0, 0]], Coverage::Some), NotAscending);
    rejected(justifications(&[&[0, 4]], Coverage::Some), NoSuchItem);
    rejected(justifications(&[&[0], &[0]], Coverage::Some), RepeatedSet);
    rejected(justifications(&[], Coverage::Some), NothingClaimed);
    rejected(justifications(&[], Coverage::Smallest(blockers(REPAIRS))), NothingClaimed);
    let altered = |goals: &[u32], keep: &[u32]| {
        let (goals, keep) = (goals.to_vec(), ids(keep));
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
        let list = Explanation { goals: vec![0, 1], keep: ids(keep), ..list(sets, sweep()) };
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
fn blockers_show_a_list_complete() {
    assert_eq!(
        extent(justifications(JUSTIFICATIONS, Coverage::All(blockers(REPAIRS)))),
        Extent::All
    );
    assert_eq!(extent(repairs(REPAIRS, Coverage::All(blockers(JUSTIFICATIONS)))), Extent::All);
    let padded = blockers(&[&[0, 1, 3], &[0, 1], &[0, 2], &[0, 1], &[0, 1, 2]]);
    assert_eq!(extent(justifications(JUSTIFICATIONS, Coverage::All(padded))), Extent::All);
}

#[test]
fn no_blockers_hide_a_missing_item() {
    let all = |sets| justifications(&[&[0]], Coverage::All(blockers(sets)));
    assert_eq!(
        rejected(all(REPAIRS), Incomplete),
        Some(Culprit::Missing(vec![AxiomId(1), AxiomId(2)]))
    );
    assert_eq!(rejected(all(&[&[0, 1], &[0]]), BadBlocker), Some(Culprit::Set(1, None)));
    rejected(all(&[&[]]), BadBlocker);
    rejected(all(&[]), Incomplete);
    rejected(all(&[&[1, 0]]), NotAscending);
    rejected(all(&[&[0, 1, 4]]), NoSuchItem);
    rejected(repairs(&[&[0, 1]], Coverage::All(blockers(&[&[0], &[1]]))), BadBlocker);
}

#[test]
fn no_needed_blocker_can_be_dropped() {
    for kept in [0..1, 1..2] {
        rejected(
            justifications(JUSTIFICATIONS, Coverage::All(blockers(&REPAIRS[kept.clone()]))),
            Incomplete,
        );
        rejected(repairs(REPAIRS, Coverage::All(blockers(&JUSTIFICATIONS[kept]))), Incomplete);
    }
}

#[test]
fn the_order_holds_each_axiom_of_the_blockers_once() {
    for order in [ids(&[0, 1]), ids(&[0, 1, 2, 1])] {
        rejected(
            justifications(JUSTIFICATIONS, Coverage::All(Blockers { order, ..blockers(REPAIRS) })),
            BadOrder,
        );
    }
}

#[test]
fn blockers_show_a_set_smallest() {
    let smallest = |sets| Coverage::Smallest(blockers(sets));
    assert_eq!(extent(justifications(&[&[0]], smallest(&[&[0, 1]]))), Extent::Smallest);
    rejected(justifications(&[&[0]], smallest(&[])), Incomplete);
    rejected(justifications(&[&[1, 2]], smallest(REPAIRS)), Incomplete);
    rejected(justifications(&[&[1, 2], &[0]], smallest(REPAIRS)), Incomplete);
    assert_eq!(extent(repairs(&[&[0, 2]], smallest(JUSTIFICATIONS))), Extent::Smallest);
    rejected(repairs(&[&[0, 2]], smallest(&[&[1, 2]])), Incomplete);
}

/// Every monotone family over four axioms, as the justifications of some ontology.
#[test]
fn hitting_sets_agree_with_brute_force() {
    let members = |set: u32| (0..4).filter(move |bit| set >> bit & 1 == 1);
    let minimal = |works: &dyn Fn(u32) -> bool| -> Vec<Vec<u32>> {
        let is_minimal = |&set: &u32| works(set) && members(set).all(|bit| !works(set ^ 1 << bit));
        (0..16).filter(is_minimal).map(|set| members(set).collect()).collect()
    };
    for table in 0..1u32 << 16 {
        let entails = |set: u32| table >> set & 1 == 1;
        if (0..16).any(|set| members(set).any(|bit| entails(set ^ 1 << bit) && !entails(set))) {
            continue;
        }
        let (sets, cuts) = (minimal(&entails), minimal(&|set| !entails(!set & 15)));
        let conjunction =
            |set: &Vec<u32>| set.iter().map(|it| format!("and P{it} ")).collect::<String>();
        let background: String =
            sets.iter().map(|set| format!("({} top < G);", conjunction(set))).collect();
        let ontology =
            Ontology::new(&format!("A < P0; A < P1; A < P2; A < P3;{background}")).asking("A < G");
        let (sets, cuts): (Vec<&[u32]>, Vec<&[u32]>) =
            (sets.iter().map(|it| &it[..]).collect(), cuts.iter().map(|it| &it[..]).collect());
        let kinds =
            [(Claim::Justifications as fn(_) -> _, &sets, &cuts), (Claim::Repairs, &cuts, &sets)];
        for (claim, all, duals) in kinds {
            for coverage in [Coverage::All(blockers(duals)), sweep()] {
                assert_eq!(extent(ontology.check(claim(list(all, coverage.clone())))), Extent::All);
                for dropped in 0..all.len() {
                    let rest = [&all[..dropped], &all[dropped + 1..]].concat();
                    let culprit =
                        rejected(ontology.check(claim(list(&rest, coverage.clone()))), Incomplete);
                    assert!(culprit.is_none_or(|it| it == Culprit::Missing(ids(all[dropped]))));
                }
            }
            for &set in all {
                let verdict =
                    ontology.check(claim(list(&[set], Coverage::Smallest(blockers(duals)))));
                assert_eq!(verdict.is_ok(), all.iter().all(|other| other.len() >= set.len()));
            }
        }
    }
}

#[test]
fn a_sweep_shows_a_list_complete() {
    assert_eq!(extent(justifications(JUSTIFICATIONS, sweep())), Extent::All);
    assert_eq!(extent(repairs(REPAIRS, sweep())), Extent::All);
    for kept in [0..0, 0..1, 1..2] {
        rejected(justifications(&JUSTIFICATIONS[kept.clone()], sweep()), Incomplete);
        rejected(repairs(&REPAIRS[kept], sweep()), Incomplete);
    }
}

#[test]
fn a_sweep_cannot_overlook_the_axioms_outside_its_order() {
    let order = |order: &[u32]| Coverage::AllBySweep(ids(order));
    assert_eq!(extent(justifications(JUSTIFICATIONS, order(&[1, 0, 2]))), Extent::All);
    assert_eq!(extent(repairs(REPAIRS, order(&[1, 0, 2]))), Extent::All);
    rejected(justifications(&[&[0]], order(&[0])), Incomplete);
    rejected(justifications(&[&[1, 2]], order(&[1, 2])), Incomplete);
    rejected(repairs(&[&[0, 1]], order(&[0, 1])), Incomplete);
    rejected(repairs(REPAIRS, order(&[1, 0, 2, 0])), BadOrder);
}

#[test]
fn every_set_is_checked_however_many_there_are() {
    let ontology = Ontology::new(&"A < B;".repeat(300)).asking("A < B");
    let mut all = list(&[], Coverage::Some);
    all.sets = AxiomId::below(300).map(|axiom| [axiom]).collect();
    assert!(ontology.check(Claim::Justifications(all.clone())).is_ok());
    all.sets.push(ids(&[7, 8]));
    assert_eq!(
        rejected(ontology.check(Claim::Justifications(all)), SpareAxiom),
        Some(Culprit::Set(300, Some(AxiomId(7))))
    );
}

/// The clauses are axioms 0 and 1, and the edges 2 to 5.
fn paths() -> Program {
    Program::new("p X :- e 0 X. p Y :- p X, e X Y. e 0 1. e 0 2. e 1 2. e 2 1.")
        .with_model("p 1 @1, p 2 @1")
}

#[test]
fn a_program_explains_by_its_model() {
    let justify =
        |goal, sets| paths().asking(goal).check(Claim::Justifications(list(sets, sweep())));
    assert_eq!(extent(justify("p 2", &[&[0, 3], &[0, 1, 2, 4]])), Extent::All);
    assert_eq!(extent(justify("e 1 2", &[&[4]])), Extent::All);
    assert_eq!(extent(justify("p 0", &[])), Extent::All);
    rejected(justify("p 2", &[&[0, 3]]), Incomplete);
    rejected(justify("p 2", &[&[1, 4, 5]]), NotSufficient);
    rejected(justify("p X", &[]), GoalHasVariables);
    let repairs = list(&[&[0], &[1, 3], &[2, 3], &[3, 4]], sweep());
    assert_eq!(extent(paths().asking("p 2").check(Claim::Repairs(repairs))), Extent::All);
}

#[test]
fn a_list_needs_a_model_that_covers_its_goal() {
    let mut program = paths().asking("p 2");
    program.evidence.model = None;
    rejected(program.check(Claim::Justifications(list(&[], sweep()))), NotCovered);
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
