//! Citations, premises and calls of "given" that stand apart from their step.

use whycert_grade::Task;

use crate::{example, grade};

/// `_` in the frame stands for each text.
#[track_caller]
fn assert_full(file: &str, goal: &str, frame: &str, right: &[&str], wrong: &[&str]) {
    let task = Task { theory_file: Some(example(file)), goal: goal.into(), ..Task::default() };
    let is_full =
        |it: &&&str| grade(&task, &(frame.replace('_', it) + "\nAnswer: true")).reward == 1.0;
    assert_eq!(Vec::from_iter(right.iter().filter(|it| !is_full(it))), [&""; 0]);
    assert_eq!(Vec::from_iter(wrong.iter().filter(is_full)), [&""; 0]);
}

#[test]
fn a_citation_in_a_sentence_of_its_own_is_checked_with_its_step() {
    assert_full(
        "academic.dl",
        "person(erin)",
        "1. student(erin) (given)\n_\n3. person(erin). This follows from rule 3.",
        &[
            "2. researcher(erin). This follows from step 1.",
            "2. researcher(erin). By rule 2.",
            "Applying rule 2, we get:\nresearcher(erin).",
            "From step 1 and researcher(X) :- student(X):\nresearcher(erin).",
            "researcher(erin)\nBy rule 2, Erin is a researcher.",
            "By rule 2, researcher(erin) needs student(erin).\nresearcher(erin)",
        ],
        &[
            "2. researcher(erin). This follows from rule 7.",
            "2. researcher(erin). This follows from step 9.",
            "2. researcher(erin). By rule 1.",
            "Applying rule 1, we get:\nresearcher(erin).",
            "researcher(erin)\n(rule 1)",
            "researcher(erin)\nReason: rule 3",
            "researcher(erin)\nBy rule 3, Erin is a researcher.",
            "By rule 1, researcher(erin) needs student(erin).\nresearcher(erin)",
        ],
    );
    assert_full(
        "academic.dl",
        "person(erin)",
        "_",
        &[
            "1. student(erin)\n2. researcher(erin)\n3. person(erin). This follows from step 2.",
            "### Apply rule 2\nstudent(erin) is given.\nSo researcher(erin).\nperson(erin)",
            "student(erin)\nApplying rules 2 and 3:\nresearcher(erin)\nperson(erin)",
        ],
        &["student(erin)\nApplying rules 2 and 4:\nresearcher(erin)\nperson(erin)"],
    );
    assert_full(
        "academic.ofn",
        "Dean SubClassOf Researcher",
        "_",
        &["By axioms 8 and 1:\nDean ⊑ Professor\nProfessor ⊑ Researcher\nDean ⊑ Researcher"],
        &[
            "Dean ⊑ Professor\nProfessor ⊑ Researcher\nDean ⊑ Researcher. This follows from axioms 2 and 3.",
            "From axiom 1:\nDean ⊑ Professor\nProfessor ⊑ Researcher\nDean ⊑ Researcher",
        ],
    );
}

#[test]
fn a_derived_fact_is_not_called_given_in_another_sentence() {
    assert_full(
        "academic.dl",
        "person(erin)",
        "student(erin). This is given.\n_\nperson(erin)",
        &[
            "researcher(erin). This is a new fact.",
            "researcher(erin)\nAccording to the program, Erin is a researcher.",
            "researcher(erin)\nGiven the rules, Erin is a researcher.",
        ],
        &[
            "researcher(erin). This is given.",
            "researcher(erin)\nThe program states this.",
            "The program states:\nresearcher(erin)",
            "researcher(erin)\nThe program states that Erin is a researcher.",
        ],
    );
}

#[test]
fn loose_citations_all_fit_the_step_before_or_all_the_step_after() {
    let under = |first, second| format!("researcher(erin).\n{first}\nperson(erin).\n{second}");
    let over = |first, second| format!("{first}\nresearcher(erin).\n{second}\nperson(erin).");
    let right = [
        under("Rule applied: Rule 2", "Rule applied: Rule 3"),
        under("Rule: 2", "Rule: 3"),
        under("- Rule 2", "- Rule 3"),
        under("Rule used: 2", "Rule used: 3"),
        over("Using rule 2.", "Using rule 3."),
        over("By rule 2.", "By rule 3."),
        under("", "Rules used: 2, 3"),
        under("", "We used rules 3 and 2."),
        under("", "This follows from rules 2 and 3."),
    ];
    let wrong = [
        under("Rule applied: Rule 3", "Rule applied: Rule 3"),
        under("Rule: R1", "Rule: R1"),
        over("Using rule 3.", "Using rule 2."),
        under("", "Rules used: 1, 3"),
        under("", "Rules used: 1, 2, 3"),
        under("", "Rules used: 2, 3, 4"),
        under("Source: given", ""),
        under("Justification: given in the problem", ""),
        under("This is stated in the problem.", ""),
        under("This follows from rule 2. This is given.", ""),
    ];
    let [right, wrong] = [&right[..], &wrong].map(|it| Vec::from_iter(it.iter().map(|it| &**it)));
    assert_full("academic.dl", "person(erin)", "student(erin).\nSource: given\n_", &right, &wrong);
}
