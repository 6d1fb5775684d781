//! The DL prover and kernel on random ontologies. The campaign compares the same ones with HermiT.

use whycert_kernel::Statement;
use whycert_syntax::Document;
use whycert_tests::Tally;
use whycert_tests::dl::{Case, ask, check, compare_lists, decide};
use whycert_tests::forgery::dl::attack;

use crate::scaled;

#[test]
fn classifying_agrees_with_proving_and_nearly_all_is_decided() {
    let mut undecided = 0;
    for seed in 0..scaled(100) {
        let case = Case::random(seed, 10);
        let shown = |fault| panic!("seed {seed}: {fault} in {case:?}");
        let classified = case.answers().unwrap_or_else(shown);
        let proved = decide(&case.read().unwrap(), &case.questions()).unwrap_or_else(shown);
        assert!(
            classified.iter().zip(&proved).all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| a == b)),
            "seed {seed}"
        );
        undecided += u64::from(classified.contains(&None));
    }
    assert!(undecided <= scaled(2), "{undecided}");
}

/// The EL prover, its reduction and its evidence share nothing with those of DL.
#[test]
fn the_dl_prover_agrees_with_the_el_prover() {
    let mut compared = 0;
    for seed in 0..scaled(60) {
        let case = whycert_tests::owl::Case::for_hermit(seed);
        let document =
            Document::parse(&whycert_tests::owl::document(&case.ontology), "case.ofn".as_ref())
                .unwrap();
        let goals = Vec::from_iter(case.goals.iter().map(ToString::to_string));
        let asked = ask(&document, &goals).unwrap();
        let proof =
            whycert_prover::prove(document.theory(), asked.questions(), &Default::default())
                .unwrap();
        let verified =
            check(&asked, proof.into_certificate(document.theory().digest(), asked.questions()))
                .unwrap();
        let answers =
            decide(&document, &goals).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        for finding in verified.outcomes().iter().flatten().filter(|it| !it.supported_part_only) {
            if let Statement::Entailed(goal) | Statement::NotEntailed(goal) = finding.statement
                && let Some(answer) = answers[goal as usize]
            {
                assert_eq!(
                    answer,
                    finding.statement == Statement::Entailed(goal),
                    "seed {seed}: {}",
                    goals[goal as usize]
                );
                compared += 1;
            }
        }
    }
    assert!(compared > scaled(600), "{compared}");
}

#[test]
fn lists_by_evidence_are_those_of_brute_force() {
    let mut tally = Tally::default();
    for seed in 0..scaled(30) {
        compare_lists(seed, &mut tally).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
    assert!(tally.total("agree") > scaled(20) && tally.total("undecided") == 0, "{tally}");
}

#[test]
fn no_altered_dl_evidence_is_accepted_for_a_false_claim() {
    let mut tally = Tally::default();
    for seed in 0..scaled(12) {
        attack(seed, &mut tally).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
    // Only a check of meaning gives these, so forgeries get that far.
    for cause in
        ["WrongPremise", "AxiomFails", "GoalNotRefuted", "MissingSubsumption", "NotSufficient"]
    {
        assert!(tally.total(&format!("rejected: {cause}")) > 0, "no {cause} in\n{tally}");
    }
    assert!(tally.total("accepted, true") > 10 * tally.total("accepted, unknown"), "{tally}");
}
