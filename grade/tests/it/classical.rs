//! Proofs by cases and by contradiction, and ontologies beyond EL.

use whycert_grade::{Kind, Label, Outcome, Score, Task, World};

use crate::{english, grade, kinds};

const CASES: &str = "Foxes are sly. Owls are sly. Hens are vain. Al is a fox or an owl.";
const DENIAL: &str = "Everything that is a fox or an owl is sly. Sly things are quick. \
    Al is not quick. Bo is not sly.";

fn prove(theory: &str, goal: &str, proof: &str) -> Score {
    grade(&Task { kind: Kind::Proof, ..english(theory, goal) }, proof)
}

#[test]
fn a_proof_by_cases_is_valid_in_each_usual_wording() {
    for proof in [
        "Assume Al is a fox. Foxes are sly. Al is sly. Assume Al is an owl. Owls are sly. \
         Al is sly. Since Al is a fox or an owl, Al is sly.",
        "Al is a fox or an owl. Case 1: Al is a fox. Foxes are sly. So Al is sly. \
         Case 2: Al is an owl. Owls are sly. So Al is sly. Therefore Al is sly.",
        "Al is a fox or an owl. Foxes are sly. Owls are sly. So Al is sly.",
        "Al is a fox or an owl. If Al is a fox then Al is sly. If Al is an owl then Al is sly. \
         So Al is sly.",
    ] {
        let score = prove(CASES, "Al is sly.", proof);
        assert_eq!((score.outcome, score.reward), (Outcome::Valid, 1.0), "{proof}: {score:?}");
    }
}

#[test]
fn a_proof_by_contradiction_is_valid_and_so_is_contraposition() {
    for (goal, proof) in [
        (
            "Al is not a fox.",
            "Assume Al is a fox. Al is a fox or an owl. Everything that is a fox or an owl is sly. \
             Al is sly. Sly things are quick. Al is quick. This contradicts with Al is not quick. \
             Al is not a fox.",
        ),
        (
            "Bo is not a fox and Bo is not an owl.",
            "Bo is not sly. Everything that is a fox or an owl is sly. \
             So Bo is not a fox and Bo is not an owl.",
        ),
    ] {
        let score = prove(DENIAL, goal, proof);
        assert_eq!((score.outcome, score.reward), (Outcome::Valid, 1.0), "{proof}: {score:?}");
    }
}

#[test]
fn what_rests_on_an_assumption_proves_nothing() {
    for (proof, faults) in [
        ("Assume Al is a fox. Foxes are sly. Al is sly.", &["goal-not-reached"][..]),
        (
            "Assume Al is a fox. Foxes are sly. Al is sly. Since Al is a fox or an owl, Al is sly.",
            &["goal-not-reached"],
        ),
        ("Assume Al is sly. So Al is sly.", &["goal-not-reached"]),
        ("Al is sly.", &["skips-steps"]),
        ("Al is a fox. Foxes are sly. So Al is sly.", &["invented-premise"]),
        (
            "Al is a fox or a hen. Foxes are sly. Hens are sly. So Al is sly.",
            &["invented-premise", "invented-premise"],
        ),
        (
            "Assume Al is a fox. Foxes are sly. Al is sly. Assume Al is an owl. Owls are sly. \
             Al is sly. Since Al is a fox or an owl, Al is sly. So Al is a fox.",
            &["false"],
        ),
    ] {
        let score = prove(CASES, "Al is sly.", proof);
        assert_eq!((&kinds(&score)[..], score.reward), (faults, 0.0), "{proof}");
    }
}

#[test]
fn two_rules_in_one_step_are_bridged_and_not_valid() {
    let proof = "Everything that is a fox or an owl is sly. Sly things are quick. \
        Al is not quick. So Al is not a fox.";
    let score = prove(DENIAL, "Al is not a fox.", proof);
    assert_eq!((score.proof_valid, score.proof_bridged), (false, true), "{score:?}");
}

#[test]
fn a_theory_with_cases_has_its_classical_labels() {
    for (goal, label) in [
        ("Al is sly.", Label::True),
        ("Al is not sly.", Label::False),
        ("Al is a fox.", Label::Unknown),
        ("Al is an owl or a fox.", Label::True),
    ] {
        assert_eq!(grade(&english(CASES, goal), "true").truth, Some(label), "{goal}");
    }
    let inconsistent = english(&format!("{CASES} Al is not sly."), "Al is sly.");
    assert_eq!(grade(&inconsistent, "true").outcome, Outcome::Undefined);
    let closed = Task { world: World::Closed, ..english(CASES, "Al is sly.") };
    assert_eq!(grade(&closed, "true").outcome, Outcome::Unsupported);
}

#[test]
fn labels_and_sets_of_an_ontology_beyond_el_are_graded() {
    let theory = "Prefix(:=<urn:x:>) Ontology(\nSubClassOf(:A ObjectUnionOf(:B :C))\n\
        SubClassOf(:B :D)\nSubClassOf(:C :D)\nSubClassOf(:D :E)\n)";
    let task = |kind, goal: &str| Task {
        kind,
        theory: theory.into(),
        goal: goal.into(),
        ..Task::default()
    };
    for (goal, label) in [("A SubClassOf D", Label::True), ("A SubClassOf B", Label::False)] {
        assert_eq!(grade(&task(Kind::Entailed, goal), "true").truth, Some(label));
    }
    for (kind, answer, expected) in [
        (Kind::Justification, "{1, 2, 3}", (true, true)),
        (Kind::Justification, "{1, 2, 3, 4}", (true, false)),
        (Kind::Justification, "{1, 2}", (false, false)),
        (Kind::Justifications, "{1, 2, 3}", (true, true)),
        (Kind::Repair, "{3}", (true, true)),
        (Kind::Repair, "{2, 3}", (true, false)),
        (Kind::Repair, "{4}", (false, false)),
    ] {
        let score = grade(&task(kind, "A SubClassOf D"), answer);
        let found = score.explanation.map(|it| (it.sufficient, it.minimal));
        assert_eq!((score.outcome.counts(), found), (true, Some(expected)), "{answer}: {score:?}");
    }
}
