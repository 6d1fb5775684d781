//! Prover, kernel and reference agree on random theories. A failure is shrunk and printed as source.

use whycert_certs::{Blockers, Certificate, Coverage, Explanation};
use whycert_kernel::Failure;
use whycert_prover::explain::{Kind, Method, Request, Wanted};
use whycert_tests::Family::{self, *};
use whycert_tests::forgery::{all_but, explanation, hide_set, swept};
use whycert_tests::subsets::{Table, subset};
use whycert_tests::{Case, Fault, Subject, Tally};

use crate::scaled;

/// Tests `usual` cases of the family, of which at most `percent` may end undecided.
fn for_all(
    family: Family,
    usual: u64,
    percent: u64,
    test: impl Fn(&Case) -> Result<String, Fault>,
) {
    let mut tally = Tally::default();
    for seed in 0..scaled(usual) {
        tally.count(family.case(seed).test(&test).unwrap_or_else(|it| panic!("seed {seed}: {it}")));
    }
    assert!(tally.is_decided_but_for(percent), "too many are undecided:\n{tally}");
}

fn agree(family: Family, usual: u64, percent: u64) {
    for_all(family, usual, percent, |case| family.agrees(case));
}

#[test]
fn answers_about_programs_are_those_of_the_reference() {
    agree(Programs, 150, 0);
    agree(UnstratifiedPrograms, 100, 0);
}

#[test]
fn answers_about_ontologies_are_those_of_the_reference() {
    agree(Ontologies, 150, 5);
    agree(OntologiesWithChains, 100, 2);
}

#[test]
fn explanations_of_programs_are_those_of_brute_force() {
    agree(ProgramsToExplain, 30, 0);
}

#[test]
fn explanations_of_ontologies_are_those_of_brute_force() {
    agree(OntologiesToExplain, 30, 10);
}

#[test]
fn explanations_with_nominals_or_ranges_of_chains_are_those_of_brute_force() {
    agree(CornerCasesToExplain, 20, 10);
}

#[test]
fn explanations_with_keys_that_apply_late_are_those_of_brute_force() {
    agree(KeysToExplain, 12, 0);
}

#[test]
fn a_complete_list_needs_all_its_pieces() {
    for_all(ProgramsToExplain, 30, 0, needs_all_its_pieces);
    for_all(OntologiesToExplain, 30, 10, needs_all_its_pieces);
}

fn needs_all_its_pieces(case: &Case) -> Result<String, Fault> {
    let (subject, mut outcome) = (Subject::new(case)?, "needs all");
    for kind in [Kind::Justifications, Kind::Repairs] {
        for method in [Method::Trace, Method::Hst] {
            let request = Request { method, wanted: Wanted::All, ..Request::default() };
            let (honest, mut tally) =
                (subject.explain(&subject.goals[..1], kind, &request)?, Tally::default());
            subject.accept(honest.clone(), &mut tally)?;
            if tally.total("undecided") > 0 {
                outcome = "undecided";
                continue;
            }
            for damaged in with_a_piece_dropped(&honest, subject.theory().axiom_count()) {
                let claims = format!("{:?}", damaged.claims);
                if !matches!(subject.check(damaged)?, Err(Failure::Rejected(_))) {
                    return Err(format!("not rejected: {claims}"));
                }
            }
        }
    }
    Ok(outcome.into())
}

/// The certificate without each set of its list, and without each blocker that it needs.
fn with_a_piece_dropped(honest: &Certificate, axioms: usize) -> Vec<Certificate> {
    let list = explanation(&mut honest.claims[0].clone()).unwrap().clone();
    let mut damaged = Vec::new();
    for set in 0..list.sets.len() {
        let shorter = Explanation { sets: all_but(&list.sets, set), ..list.clone() };
        let mut covered = list.clone();
        hide_set(&mut covered, set);
        damaged.push(Explanation { coverage: swept(&list), ..shorter.clone() });
        damaged.extend([shorter, covered]);
    }
    if let Coverage::All(Blockers { order, sets: blockers }) = &list.coverage {
        for sets in (0..blockers.len()).map(|it| all_but(blockers, it)) {
            let meets_all = |set| Some(sets.iter().all(|blocker| subset(blocker) & set != 0));
            let minimal = Table::new(axioms, meets_all).unwrap().justifications(0);
            if minimal.iter().any(|set| list.sets.iter().all(|listed| subset(listed) != *set)) {
                let order = order.iter().copied().filter(|it| sets.items().contains(it)).collect();
                let coverage = Coverage::All(Blockers { order, sets });
                damaged.push(Explanation { coverage, ..list.clone() });
            }
        }
    }
    let certificate = |list| {
        let mut certificate = honest.clone();
        *explanation(&mut certificate.claims[0]).unwrap() = list;
        certificate
    };
    damaged.into_iter().map(certificate).collect()
}
