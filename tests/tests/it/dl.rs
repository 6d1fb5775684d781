//! The DL prover and kernel on random ontologies. The campaign compares the same ones with HermiT.

use fastrand::Rng;
use serde_json::Value;
use whycert_certs::dl::Axioms;
use whycert_certs::{Certificate, Claim, Evidence};
use whycert_kernel::{Extent, Statement, Verified};
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_syntax::{Asked, Document};
use whycert_tests::dl::{Case, ask, certify, check, decide};
use whycert_tests::subsets::{Subset, Table, chosen, subset};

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

/// A small case, and a question that it entails.
fn entailing(seed: u64) -> Option<(Document, Vec<String>)> {
    let case = Case::random(10 * seed + 1, 5);
    let (document, questions) = (case.read().unwrap(), case.questions());
    let entailed =
        decide(&document, &questions).unwrap().iter().rposition(|it| *it == Some(true))?;
    Some((document, vec![questions[entailed].clone()]))
}

fn list(asked: &Asked, kind: Kind) -> Option<Verified> {
    let request = Request { wanted: Wanted::All, ..Request::default() };
    certify(asked, |form, budget| {
        Ok(whycert_prover::dl::explain(form, kind, &[vec![0]], &request, budget)?.proof)
    })
    .unwrap()
}

#[test]
fn lists_by_evidence_are_those_of_brute_force() {
    let mut compared = 0;
    for (seed, (document, goal)) in
        (0..scaled(60)).filter_map(|seed| Some((seed, entailing(seed)?)))
    {
        let (count, asked) = (document.theory().axiom_count(), ask(&document, &goal).unwrap());
        let entails = |set: Subset| {
            decide(&document.without(&chosen(0..count as u32, !set)), &goal).unwrap()[0]
        };
        let Some(table) = Table::new(count, entails) else { continue };
        for (kind, expected) in
            [(Kind::Justifications, table.justifications(0)), (Kind::Repairs, table.repairs(0))]
        {
            let verified = list(&asked, kind).unwrap();
            let (Statement::Justifications(found) | Statement::Repairs(found)) =
                &verified.outcomes()[0].as_ref().unwrap().statement
            else {
                panic!()
            };
            let mut sets = Vec::from_iter(found.sets.iter().map(subset));
            sets.sort_unstable();
            assert_eq!((sets, found.extent), (expected, Extent::All), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > scaled(20), "{compared}");
}

/// Changes one number or truth value, or drops or repeats one item.
fn alter(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Bool(it) => *it = !*it,
        Value::Number(it) => *it = (it.as_u64().unwrap() ^ rng.u64(1..4)).into(),
        Value::Array(items) if !items.is_empty() => match (rng.usize(..items.len()), rng.u8(..8)) {
            (at, 0) => _ = items.remove(at),
            (at, 1) => items.push(items[at].clone()),
            (at, _) => alter(&mut items[at], rng),
        },
        Value::Object(fields) => {
            let at = rng.usize(..fields.len());
            alter(fields.values_mut().nth(at).unwrap(), rng);
        }
        _ => {}
    }
}

/// The models in a list's evidence miss one axiom, and its proofs need each of theirs. So both are
/// a small change away from proving what is false.
#[test]
fn no_altered_dl_evidence_is_accepted_for_a_false_claim() {
    let mut tried = 0;
    for (seed, (document, goal)) in
        (0..scaled(40)).filter_map(|seed| Some((seed, entailing(seed)?)))
    {
        let (asked, rng) = (ask(&document, &goal).unwrap(), &mut Rng::with_seed(seed));
        let Some(verified) = list(&asked, Kind::Justifications) else { continue };
        let (Claim::Justifications(found), Evidence::Dl(evidence)) =
            (&verified.certificate().claims[0], &verified.certificate().evidence)
        else {
            panic!()
        };
        for attempt in
            (0..60).filter(|_| !evidence.models.is_empty() && !found.sets.of(0).is_empty())
        {
            let mut forged = evidence.clone();
            let claim = if attempt % 2 == 0 {
                let mut model = forged.models.swap_remove(rng.usize(..forged.models.len()));
                model.axioms = Axioms::ALL;
                forged = whycert_certs::dl::Evidence { models: vec![model], ..Default::default() };
                Claim::NotEntailed { goal: 0, model: 0 }
            } else {
                let mut shorter = found.clone();
                (shorter.sets, shorter.coverage) = (
                    [found.sets.of(0)[1..].to_vec()].into_iter().collect(),
                    whycert_certs::Coverage::Some,
                );
                Claim::Justifications(shorter)
            };
            let mut json = serde_json::to_value(&forged).unwrap();
            (0..rng.usize(..3)).for_each(|_| {
                alter(&mut json[if attempt % 2 == 0 { "models" } else { "steps" }], rng)
            });
            let Ok(forged) = serde_json::from_value(json) else { continue };
            let certificate = Certificate {
                claims: vec![claim],
                evidence: Evidence::Dl(forged),
                ..verified.certificate().clone()
            };
            assert!(
                !check(&asked, certificate).is_ok_and(|it| it.outcomes()[0].is_ok()),
                "seed {seed}, attempt {attempt}"
            );
            tried += 1;
        }
    }
    assert!(tried > scaled(400), "{tried}");
}
