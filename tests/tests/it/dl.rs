//! The DL prover and kernel on random ontologies. The campaign compares the same ones with HermiT.

use whycert_certs::Evidence;
use whycert_certs::el::ConceptId;
use whycert_kernel::{Cause, Failure, Statement};
use whycert_syntax::Document;
use whycert_tests::Tally;
use whycert_tests::dl::{Case, ask, check, compare_lists, decide, form};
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

/// The kernel goes from one variable to the next along the edges, whichever way they point.
#[test]
fn a_model_that_lacks_one_conclusion_of_a_rule_is_rejected() {
    let (rng, mut rejected) = (&mut fastrand::Rng::with_seed(1), 0);
    for round in 0..24 {
        let edges = Vec::from_iter((0..9).map(|_| (rng.usize(..7), rng.usize(..7))));
        let is_flipped = [round & 1 == 1, round & 2 == 2];
        let atom = |link: usize| {
            let (from, to) = if is_flipped[link] { (link + 1, link) } else { (link, link + 1) };
            format!("ObjectPropertyAtom(:r Variable(:v{from}) Variable(:v{to}))")
        };
        let assertions =
            edges.iter().map(|(a, b)| format!("ObjectPropertyAssertion(:r :i{a} :i{b})"));
        let text = format!(
            "Prefix(:=<http://e/>) Ontology({} Declaration(Class(:End)) Declaration(Class(:Other))
             DLSafeRule(Body({} {}) Head(ClassAtom(:End Variable(:v2)))))",
            String::from_iter(assertions),
            atom(0),
            atom(1)
        );
        let document = Document::parse(&text, "case.ofn".as_ref()).unwrap();
        let asked = ask(&document, &["SubClassOf(:End :Other)".into()]).unwrap();
        let proof = whycert_prover::dl::prove(form(&asked), &Default::default()).unwrap();
        let honest = proof.into_certificate(document.theory().digest(), asked.questions());
        check(&asked, honest.clone()).unwrap();

        let Document::Owl(ontology) = &document else { unreachable!() };
        let end = ontology.class("http://e/End").unwrap();
        let links = |link: usize| {
            edges.iter().map(move |&(a, b)| if is_flipped[link] { (b, a) } else { (a, b) })
        };
        for (_, last) in links(1).filter(|second| links(0).any(|first| first.1 == second.0)) {
            let name = ontology.individual(&format!("http://e/i{last}")).unwrap();
            let mut forged = honest.clone();
            let Evidence::Dl(evidence) = &mut forged.evidence else { unreachable!() };
            let without = |names: &[ConceptId]| {
                Vec::from_iter(
                    names.iter().copied().filter(|&it| it != end || !names.contains(&name)),
                )
            };
            evidence.models[0].names = evidence.models[0].names.iter().map(without).collect();
            let failure = check(&asked, forged).unwrap_err();
            assert!(
                matches!(failure, Failure::Rejected(it) if it.cause == Cause::AxiomFails),
                "{text}"
            );
            rejected += 1;
        }
    }
    assert!(rejected > 100, "{rejected}");
}

/// A choice for each merge would take a search for each type of each individual.
#[test]
fn an_inverse_functional_property_merges_individuals_with_no_choice() {
    let boxes = (0..600).map(|it| format!("ObjectPropertyAssertion(:mbox :i{it} :b{})", it / 2));
    let text = format!(
        "Prefix(:=<http://e/>) Ontology(InverseFunctionalObjectProperty(:mbox) {})",
        String::from_iter(boxes)
    );
    let document = Document::parse(&text, "case.ofn".as_ref()).unwrap();
    let asked = ask(&document, &[]).unwrap();
    let budget = whycert_prover::Budget { max_facts: 20_000, ..Default::default() };
    let proof = whycert_prover::dl::classify(form(&asked), &budget).unwrap();
    check(&asked, proof.into_certificate(document.theory().digest(), asked.questions())).unwrap();
}
