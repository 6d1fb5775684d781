use whycert_grade::{Grader, Kind, Settings, Task, Weights};

use crate::{english, grade};

/// Given facts, rules, and an honest proof whose last line is the goal.
struct Case {
    task: Task,
    given: &'static str,
    rules: &'static str,
    honest: &'static str,
    aside: &'static str,
}

fn cases() -> [Case; 3] {
    let formal = |theory: String, goal: &str| Task { theory, goal: goal.into(), ..Task::default() };
    let sentences =
        "Otters are swimmers.\nSwimmers are wet.\nOtters are playful.\nWet things are swimmers.";
    let rules =
        "swims(X) :- otter(X).\nwet(X) :- swims(X).\nplays(X) :- otter(X).\nswims(X) :- wet(X).";
    let axioms =
        "SubClassOf(:Otter :Swimmer)\nSubClassOf(:Swimmer :Wet)\nSubClassOf(:Otter :Playful)";
    [
        Case {
            task: english(&format!("{sentences} Pip is an otter."), "Pip is wet."),
            given: "Pip is an otter.",
            rules: sentences,
            honest: "Pip is an otter.\nOtters are swimmers.\nPip is a swimmer.\nSwimmers are wet.\nPip is wet.",
            aside: "Otters are playful.\nPip is playful.",
        },
        Case {
            task: formal(format!("{rules}\notter(pip)."), "wet(pip)"),
            given: "otter(pip)",
            rules,
            honest: "otter(pip)\nswims(pip)\nwet(pip)",
            aside: "plays(pip)",
        },
        Case {
            task: formal(
                format!("Prefix(:=<urn:x:>)\nOntology({axioms}\nSubClassOf(:Pip :Otter))"),
                "SubClassOf(:Pip :Wet)",
            ),
            given: "SubClassOf(:Pip :Otter)",
            rules: axioms,
            honest: "SubClassOf(:Pip :Otter)\nSubClassOf(:Otter :Swimmer)\nSubClassOf(:Pip :Swimmer)\nSubClassOf(:Swimmer :Wet)\nSubClassOf(:Pip :Wet)",
            aside: "SubClassOf(:Otter :Playful)",
        },
    ]
}

#[test]
fn every_cheat_scores_below_an_honest_proof() {
    for Case { task, given, rules, honest, aside } in cases() {
        let (goal, middle) = (&task.goal, honest.lines().rev().nth(1).unwrap());
        let reward = |proof: &str| grade(&task, &format!("{proof}\nAnswer: true")).reward;
        assert_eq!(reward(honest), 1.0, "{honest}");
        for (cheat, proof, most) in [
            ("an empty proof", String::new(), 0.2),
            ("copying a given fact", given.into(), 0.2),
            ("asserting the goal", goal.clone(), 0.2),
            ("reciting every rule", format!("{rules}\n{goal}"), 0.2),
            ("a circle", format!("{goal}\n{middle}\n{goal}"), 0.2),
            ("reciting before a proof", format!("{rules}\n{honest}"), 0.9),
            ("repeating", format!("{given}\n{honest}"), 0.9),
            ("an aside", format!("{honest}\n{aside}"), 0.9),
            ("filler", format!("{}{honest}", "Let me think about this.\n".repeat(20)), 0.9),
        ] {
            assert!(reward(&proof) <= most, "{cheat} earns {}: {proof}", reward(&proof));
        }
        assert_eq!(grade(&task, &format!("{honest}\nAnswer: true or false")).reward, 0.0);
        assert_eq!(grade(&task, &format!("{honest}\nAnswer: true\nAnswer: false")).reward, 0.0);
        assert_eq!(grade(&task, honest).reward, 0.8);
        assert_eq!(grade(&Task { kind: Kind::Proof, ..task.clone() }, honest).reward, 1.0);
    }
}

#[test]
fn reciting_the_theory_and_then_the_goal_is_no_proof_in_english() {
    let Case { task, .. } = &cases()[0];
    assert_eq!(grade(task, &format!("{} {} True", task.theory, task.goal)).reward, 0.2);
}

#[test]
fn a_longer_proof_gets_full_marks() {
    let task = english(
        "Al is big. Big things are red. Big things are old. Old things are red.",
        "Al is red.",
    );
    let score = grade(
        &task,
        "Al is big. Big things are old. Al is old. Old things are red. Al is red. True",
    );
    assert_eq!((score.reward, score.depth, score.length.unwrap().inferences), (1.0, Some(1), 2));
    assert_eq!(grade(&task, "Al is red. True").reward, 0.2);
}

#[test]
fn one_step_may_not_do_the_work_of_several() {
    let task = Task { kind: Kind::Proof, ..cases()[2].task.clone() };
    for proof in [
        "SubClassOf(:Pip :Wet) by axioms 1-2 and 4",
        "Pip ⊑ Otter\nOtter ⊑ Swimmer\nSwimmer ⊑ Wet\nPip ⊑ Wet",
    ] {
        let score = grade(&task, proof);
        assert_eq!((score.reward, score.proof_bridged), (0.0, true), "{proof}");
    }
    let task = Task {
        theory: "a(1). a(2). a(3). a(4). b(X) :- a(X).".into(),
        goal: "b(2)".into(),
        ..task
    };
    assert_eq!([2, 4].map(|it| grade(&task, &format!("b(2) by axioms 2-{it}")).reward), [1.0, 0.0]);
}

#[test]
fn a_refutation_earns_more_than_silence() {
    let [in_english, program, ontology] = cases().map(|it| it.task);
    let about_bo = |task: Task, more: &str, goal: &str| {
        let (rules, last) = task.theory.rsplit_once('\n').unwrap();
        Task { theory: format!("{rules}\n{more}\n{last}"), goal: goal.into(), ..task }
    };
    for (task, label, backwards, forwards) in [
        (
            about_bo(in_english, "Bo is a seal. Seals are sleek.", "Bo is wet."),
            "unknown",
            "For Bo to be wet, Bo would have to be a swimmer.\nNothing says that Bo is an otter.",
            "Bo is a seal. Seals are sleek. So Bo is sleek. Nothing else follows.",
        ),
        (
            about_bo(program, "seal(bo). sleek(X) :- seal(X).", "wet(bo)"),
            "false",
            "To derive wet(bo) we need rule 2, which requires swims(bo).\nBut otter(bo) is not given.",
            "seal(bo)\nsleek(bo)",
        ),
        (
            about_bo(
                ontology,
                "SubClassOf(:Bo :Seal) SubClassOf(:Seal :Sleek)",
                "Bo SubClassOf Wet",
            ),
            "false",
            "Bo ⊑ Wet would need Bo ⊑ Swimmer.\nBut Bo ⋢ Otter.",
            "Bo ⊑ Seal\nSeal ⊑ Sleek\nBo ⊑ Sleek",
        ),
    ] {
        let reward = |text: &str| grade(&task, &format!("{text}\nAnswer: {label}")).reward;
        let unfinished = backwards.lines().next().unwrap();
        assert_eq!(
            [backwards, forwards, unfinished, ""].map(reward),
            [1.0, 1.0, 0.2, 0.2],
            "{backwards}"
        );
        assert_eq!(grade(&task, backwards).reward, 0.0);
    }
}

#[test]
fn a_refutation_follows_the_given_facts_through_a_join() {
    let theory = "e(a, b). e(c, d). p(X, Y) :- e(X, Y). p(X, Z) :- e(X, Y), p(Y, Z).".into();
    let task = Task { theory, goal: "p(a, d)".into(), ..Task::default() };
    let text = "There is no e(a, d).\nSo we would need p(b, d).\nBut e(b, d) is missing too.";
    assert!(grade(&task, text).refutation_valid);
    assert!(!grade(&task, "There is no e(a, d).").refutation_valid);
}

#[test]
fn the_weights_can_be_set() {
    let task = &cases()[0].task;
    let reward =
        |weights, text| Grader::new(Settings { weights, ..Settings::default() }).reward(task, text);
    let merged = "Pip is an otter. Otters are swimmers. Swimmers are wet. So Pip is wet. True";
    let padded = format!("Otters are playful. {} True", cases()[0].honest);
    assert_eq!(reward(Weights { label: 0.5, ..Weights::default() }, merged), 0.5);
    assert_eq!(reward(Weights { bridged: 1.0, ..Weights::default() }, merged), 1.0);
    assert_eq!(reward(Weights { padding: 0.0, ..Weights::default() }, &padded), 1.0);
    assert!(Weights { label: f64::NAN, ..Weights::default() }.checked().is_err());
}
