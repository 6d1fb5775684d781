use whycert_grade::{Kind, Task};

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
            ("both answers", format!("{honest}\nAnswer: false"), 0.0),
            ("reciting before a proof", format!("{rules}\n{honest}"), 0.9),
            ("repeating", format!("{given}\n{honest}"), 0.9),
            ("an aside", format!("{honest}\n{aside}"), 0.9),
            ("filler", format!("{}{honest}", "Let me think about this.\n".repeat(20)), 0.9),
        ] {
            assert!(reward(&proof) <= most, "{cheat} earns {}: {proof}", reward(&proof));
        }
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
