//! What follows the label.

use whycert_grade::Task;

use crate::{english, example, grade};

const OTTERS: &str = "Otters are wet. Pip is an otter.";
const WET: &str = "Pip is an otter. Otters are wet. So Pip is wet.";

#[track_caller]
fn assert_full(task: &Task, start: &str, right: &[&str], wrong: &[&str]) {
    let is_full = |it: &&&str| grade(task, &format!("{start}\n{it}")).reward == 1.0;
    assert_eq!(Vec::from_iter(right.iter().filter(|it| !is_full(it))), [&""; 0]);
    assert_eq!(Vec::from_iter(wrong.iter().filter(is_full)), [&""; 0]);
}

#[test]
fn only_agreement_and_courtesy_are_free_after_true() {
    let right = [
        "Verdict: valid",
        "Verdict: Proven",
        "Final answer: Correct",
        "The answer is verified.",
        "Let me know if the answer is unclear.",
        "Contradictions found: no",
        "The statement follows from the rules.",
        "The opposite claim does not hold.",
        "I hope this answer helps!",
        "Options B and C are incorrect.",
    ];
    let wrong = [
        "The statement does not follow from the rules.",
        "The goal cannot be derived from the facts.",
        "On reflection, there is not enough information to decide.",
        "So the answer to this question is inconclusive.",
        "The answer is not correct.",
        "Conclusion: inconclusive",
        "#### 0",
        "The given statement in question is false.",
        "I choose B.",
        "Option A is incorrect.",
        "Verdict: Refuted",
        "The opposite statement holds.",
        "I hope this helps, but I was guessing.",
    ];
    assert_full(&english(OTTERS, "Pip is wet."), &format!("{WET}\nAnswer: true"), &right, &wrong);
    let goal = "person(erin)".into();
    let formal = Task { theory_file: Some(example("academic.dl")), goal, ..Task::default() };
    let proof = "student(erin).\nresearcher(erin).\nperson(erin).";
    let start = format!("{proof}\nAnswer: true");
    assert_full(&formal, &start, &right, &wrong);
    assert!(grade(&formal, &format!("{start}\nAnswer: person(erin) holds.")).answer_correct);
    assert_full(&formal, "Answer: true", &[proof], &[]);
}

#[test]
fn only_agreement_is_free_after_false() {
    assert_full(
        &english(OTTERS, "Pip is not wet."),
        &format!("{WET}\nAnswer: false"),
        &["Verdict: Refuted", "Label: contradiction", "The opposite statement holds."],
        &["The statement follows from the rules.", "The answer is not correct.", "#### 1"],
    );
}

#[test]
fn the_label_may_come_before_its_proof() {
    let start = "Answer: true\nLet's think step by step.";
    assert_full(&english(OTTERS, "Pip is wet."), start, &[WET], &[]);
}

#[test]
fn a_last_answer_that_is_neither_choice_is_wrong_on_any_line() {
    let task = english(&format!("{OTTERS} Owls are dry."), "Pip is wet.");
    let task = Task { opposite: Some("Pip is dry.".into()), ..task };
    for frame in ["<answer>\n_\n</answer>", "Answer: _\nI hope this helps.", "Answer:\n_"] {
        let is_right =
            |it| grade(&task, &format!("{WET}\n{}", frame.replace('_', it))).answer_correct;
        assert!(is_right("wet") && !is_right("neither"), "{frame}");
    }
}
