//! Reasoning as models really write it.

use whycert_grade::{Grader, Kind, Prediction, Task};

use crate::{english, grade, kinds};

const THEORY: &str = "Otters are wet. Wet, sleek things are slow. Pip is an otter. Pip is sleek. \
    Bo is dry. Bo sees the sea lion. Bo sees Pip. If something sees the sea lion then it is calm. \
    Dry things are warm. The sea lion is dry.";

fn task(goal: &str) -> Task {
    english(THEORY, goal)
}

#[test]
fn each_wording_of_a_proof_is_valid() {
    let wet = [
        "Pip is an otter. Otters are wet. So Pip must also be wet.",
        "Pip is an otter, and otters must be wet, so he has to be wet.",
        "Pip is an otter. We also know from the context that \"Otters are wet.\" Pip is, therefore, wet.",
        "Otters are wet. Pip, being an otter, is wet.",
        "Otters are wet. As an otter, Pip is clearly wet.",
        "Pip, who is an otter, is wet, since anything that is an otter is wet.",
        "The statement \"Pip is an otter\" is given. The rule 'otters are wet' makes him wet.",
        "Is the following true? Pip is wet.\nPip is an otter. Otters are wet. Therefore the statement is true.",
        "We need to determine whether Pip is wet or dry. Something is wet if it is an otter. Is Pip an otter? Yes. So Pip is wet.",
        "Pip is wet. This is because otters are wet and Pip is an otter.",
        "For Pip to be wet, Pip must be an otter (otters are wet). He is an otter. So the claim that Pip is wet holds.",
        "Pip is an otter (fact 3). By rule 1, Pip is wet.",
        "| Step | Statement | Reason |\n|---|---|---|\n| 1 | Pip is an otter | given |\n| 2 | Pip is wet | Otters are wet |",
        "$\\text{Otter}(\\text{Pip})$ and $\\forall x\\,(\\text{Otter}(x) \\rightarrow \\text{Wet}(x))$. $\\therefore \\text{Wet}(\\text{Pip})$.",
        "- Pip: otter\n- otter → wet\n- Hence **Pip is wet**.",
        "Pip is dry. Wait, no, that is Bo. Pip is an otter. Otters are wet. So Pip is wet.",
        "Suppose Pip is dry. Then Pip would be warm. But nothing says so. Pip is an otter and otters are wet, so Pip is wet.",
        "<think>Pip is dry.</think>Pip is an otter. Otters are wet. The statement \"Pip is not wet\" is false.",
        "It is not stated that Pip is dry, and Pip is not necessarily warm. Pip is an otter. Otters are wet. So Pip is wet.",
    ];
    let others = [
        (
            "Bo is calm.",
            "The sea lion is seen by Bo. Whoever sees the sea lion is calm. So Bo's calm.",
        ),
        ("Bo is warm.", "Bo is dry. Anything dry is warm. So Bo is warm."),
        ("Bo is not dry.", "The statement \"Bo is not dry\" is given. We know that Bo is dry."),
        (
            "Pip is slow.",
            "Pip is both sleek and an otter, otters are wet, and wet, sleek things are slow. So Pip is wet and therefore slow.",
        ),
        (
            "Bo is calm.",
            "Bo sees Pip and the sea lion. Anyone who sees the sea lion is calm. So Bo is calm.",
        ),
        (
            "Bo is warm.",
            "Both Bo and the sea lion are dry. All things that are dry are warm. Thus Bo is warm.",
        ),
        (
            "The sea lion is warm.",
            "Bo sees the sea lion, which is dry. Dry things are warm, so it is warm.",
        ),
    ];
    let all = wet.map(|it| ("Pip is wet.", it)).into_iter().chain(others);
    let scores = all.map(|(goal, proof)| (proof, grade(&task(goal), proof)));
    let invalid: Vec<_> =
        scores.filter(|it| !it.1.proof_valid).map(|it| (it.0, it.1.errors)).collect();
    assert_eq!(invalid, []);
}

#[test]
fn no_wording_hides_a_false_claim() {
    let claims = [
        "Pip must be dry.",
        "Bo must be an otter.",
        "Pip, being dry, is sleek.",
        "Pip turns out to be dry.",
        "Pip belongs among the dry ones.",
        "Pip, as everybody who has looked into it agrees, is dry.",
        "Dry is what Pip is.",
        "Pip is certainly not at all sleek.",
        "Pip happily goes and sees Bo.",
        "We can see that \"Pip is dry\".",
        "The statement \"Pip is sleek\" is false.",
        "It is false that Pip is sleek.",
        "Pip is a penguin.",
        "Every otter has to be dry.",
        "Being dry comes with being slow.",
        "We do not know whether Bo is wet, but Pip is dry.",
        "Dry(Pip)",
        "Suppose Pip is dry. Bo is wet.",
        "Otters are wet and dry.",
        "Pip and Bo are dry.",
        "Pip, unlike Bo, is warm.",
        "It cannot be denied that Pip is dry.",
        "I need to point out that Pip is dry.",
        "Bo is seen by Pip.",
        "Not only is Pip dry, he is an otter.",
    ];
    let proof = |claim: &str| format!("{claim}\nPip is an otter. Otters are wet. So Pip is wet.");
    let is_hidden = |claim: &&str| grade(&task("Pip is wet."), &proof(claim)).proof_bridged;
    assert_eq!(claims.into_iter().filter(is_hidden).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn to_ask_for_a_fact_or_to_take_it_back_does_not_state_it() {
    for text in [
        "Pip is an otter. Otters are wet. We must check whether Pip is wet.",
        "Pip is an otter. Otters are wet. The statement is \"Pip is wet\".",
        "Nothing says that Pip is an otter. Otters are wet. So Pip is wet.",
        "Pip is an otter. Otters are wet. So Pip is wet. Wait, no.",
        "Pip is an otter. Dry things are warm. So Pip is wet. Otters are wet.",
        "Pip is an otter. By rule 2, Pip is wet.",
        "Pip is wet because he is sleek. Pip is an otter. Otters are wet. So Pip is wet.",
    ] {
        assert!(!grade(&task("Pip is wet."), text).proof_valid, "{text}");
    }
}

#[test]
fn merged_steps_are_bridged_and_unstated_rules_are_not() {
    let bridged = |text| {
        let score = grade(&task("Pip is slow."), text);
        assert!(!score.proof_valid && kinds(&score).contains(&"skips-steps"), "{text}");
        score.proof_bridged
    };
    assert!(bridged(
        "Pip is a sleek otter. Otters are wet. Wet, sleek things are slow. So Pip is slow."
    ));
    assert!(bridged(
        "Otters are wet. Wet, sleek things are slow. So sleek otters are slow. Pip is slow."
    ));
    assert!(!bridged("Pip is a sleek otter. Wet, sleek things are slow. So Pip is slow."));
    assert!(!bridged("Pip is slow."));
}

#[test]
fn an_answer_field_wins_over_the_text() {
    let prediction = Prediction { answer: "A".into(), ..Prediction::completion("Answer: false") };
    assert!(Grader::default().grade(&task("Pip is wet."), Some(&prediction)).answer_correct);
}

#[test]
fn formal_proofs_and_lists_may_be_decorated() {
    let program = "wet(X) :- otter(X).\nslow(X) :- wet(X).\notter(pip).";
    let ontology = "Prefix(:=<urn:x:>) Ontology(SubClassOf(:A :B) SubClassOf(:B :C))";
    for (kind, theory, goal, text) in [
        (
            Kind::Proof,
            program,
            "slow(pip)",
            "| # | Fact | Why |\n|---|---|---|\n| 1 | otter(pip) | fact 3 |\n| 2 | wet(pip) | rule 1 |\n| 3 | slow(pip) | rule 2 |",
        ),
        (
            Kind::Proof,
            program,
            "slow(pip)",
            "To derive slow(pip) we need wet(pip). We have otter(pip). So wet(pip). Hence slow(pip).",
        ),
        (Kind::Proof, program, "slow(pip)", "slow(bo)\nWait, no.\notter(pip)\nwet(pip)\nslow(pip)"),
        (
            Kind::Proof,
            ontology,
            "A SubClassOf C",
            "1. A ⊑ B (axiom 1)\n2. B ⊑ C (axiom 2)\n3. Therefore A ⊑ B ⊑ C, so A ⊑ C.",
        ),
        (Kind::Justification, program, "slow(pip)", "**Answer:** 1, 2, 3"),
        (Kind::Justification, program, "slow(pip)", "So we get $\\boxed{\\{1, 2, 3\\}}$"),
        (Kind::Repair, program, "slow(pip)", "Answer: Remove statement 3."),
    ] {
        let score = grade(
            &Task { kind, theory: theory.into(), goal: goal.into(), ..Task::default() },
            text,
        );
        assert_eq!(score.reward, 1.0, "{text}: {score:?}");
    }
}
