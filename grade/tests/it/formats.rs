use std::path::Path;

use whycert_grade::{Fields, Grader, Metric, Outcome, Predictions, Run, Tasks, html, table};

use crate::example;

fn tasks(text: &str) -> Tasks {
    Tasks::parse(text, None, Path::new("tasks")).unwrap()
}

fn predictions(text: &str, tasks: &Tasks) -> Predictions {
    Predictions::parse(text, Path::new("run"), tasks, &Fields::default()).unwrap()
}

#[test]
fn each_published_layout_is_told_apart_and_audited() {
    for (text, agree, proofs) in [
        (
            r#"{"id": "t", "context": "Al is big. If something is not red then it is old.", "questions": [{"id": "t-1", "text": "Al is old.", "label": true, "meta": {"QDep": 1}}, {"text": "Al is red.", "label": false}]}"#,
            2,
            0,
        ),
        (
            r#"{"id": "t", "triples": {"triple1": {"representation": "(\"Al\" \"is\" \"a fox\" \"+\")"}}, "rules": {"rule1": {"representation": "(((\"someone\" \"is\" \"a fox\" \"+\") (\"someone\" \"is\" \"tame\" \"~\")) -> (\"someone\" \"hunts\" \"hen\" \"+\"))"}}, "questions": {"Q1": {"answer": false, "proofs": "[(((triple1 NAF) -> rule1))]", "representation": "(\"Al\" \"hunts\" \"hen\" \"-\")"}}}"#,
            1,
            1,
        ),
        (
            r#"{"id": "x-OWA-1", "theory": "Al is big.", "question": "Al is red.", "answer": "Unknown"}"#,
            1,
            0,
        ),
        (r#"{"context": "Al is big.", "question": "Al is red.", "label": "not entailment"}"#, 1, 0),
        (
            r#"[{"id": 1, "context": "Foxes are not tame. Al is a fox.", "question": "True or false? Al is tame.", "options": ["A) False", "B) True"], "answer": "A", "explanation": ["Al is a fox.", "Foxes are not tame.", "Al is not tame."]}]"#,
            1,
            1,
        ),
        (
            r#"{"example1": {"test_example": {"question": "Foxes are sly. Al is a fox.", "query": "Prove: Al is sly.", "chain_of_thought": ["Al is a fox.", "Foxes are sly.", "Al is sly."]}}}"#,
            1,
            1,
        ),
        (
            r#"[{"facts": ["shy"], "rules": [[["shy"], "wide-awake"], [["tall", "shy"], "calm"]], "query": "calm", "label": 0}]"#,
            1,
            0,
        ),
        (
            r#"{"context": "Al is kind. Kind animals are furry.", "questions": [{"text": "Al is furry.", "label": "true"}]}"#,
            1,
            0,
        ),
        (
            r#"{"context": "Al is kind. Bo is an animal. Kind animals are furry.", "questions": [{"text": "Al is furry.", "label": "false"}]}"#,
            1,
            0,
        ),
        (
            r#"[{"question": "Al is a fox. Every fox is a dog. Every dog is a pet. Every owl is a bird. Is Al a bird or pet?", "answer": "Al is a pet.", "steps": ["Al is a fox.", "Every fox is a dog.", "Every dog is a pet."]}]"#,
            1,
            1,
        ),
    ] {
        let audit = Grader::default().audit(&tasks(text));
        assert_eq!(
            (audit.agree, audit.proofs_valid, &audit.flags[..]),
            (agree, proofs, &[][..]),
            "{text}"
        );
    }
}

#[test]
fn an_audit_flags_what_is_wrong() {
    let audit = Grader::default().audit(&tasks(
        r#"{"language": "english", "theory": "Al is big.", "goal": "Al is big.", "answer": false}
           {"language": "english", "theory": "Al is big. Big things are red.", "goal": "Al is red.", "proof": "Al is red."}
           {"language": "english", "theory": "Al is big. Al is not big.", "goal": "Al is big."}
           {"language": "english", "theory": "Al is not red. Big things are red.", "goal": "Al is big."}
           {"theory": "p(", "goal": "p"}
           no JSON"#,
    ));
    let flags: Vec<_> = audit.flags.iter().map(|it| format!("{} {}", it.id, it.kind)).collect();
    let expected = "0 disagree,1 unlabelled,1 proof-invalid,2 inconsistent,2 undefined,3 classically-decided,3 unlabelled,4 unreadable, unreadable";
    assert_eq!(flags.join(","), expected);
}

#[test]
fn one_bad_record_stops_nothing() {
    let task = |id| format!(r#"{{"id": "{id}", "theory": "p(a).", "goal": "p(a)"}}"#);
    let all = tasks(&format!(
        "[\n  {},\n  {{\"id\": oops}},\n  {},\n  {},\n  {}\n]",
        task("a"),
        task("b"),
        task("c"),
        task("d")
    ));
    let run = predictions(
        r#"{"id": "a", "pred": true}
           {"id": "a", "pred": false}

           {"id": "z", "answer": true}
           {"id": "c", "answer": "true", "predicted_answer": null}
           {"id": "d", "answer": "A", "predicted_answer": "B"}
           {"id": "b", "answ"#,
        &all,
    );
    let graded = Grader::default().grade_batch(&all, &run);
    let outcomes: Vec<_> = graded.scores.iter().map(|it| it.outcome).collect();
    use Outcome::*;
    assert_eq!(outcomes, [Unproved, BadTask, Missing, Unreadable, Invalid]);
    let summary = graded.summary();
    assert_eq!(summary.figures[&Metric::AnswerAccuracy].value, 0.25);
    assert_eq!([summary.mismatches.duplicate_ids, summary.mismatches.unknown_ids], [["a"], ["z"]]);
    assert!(summary.mismatches.unreadable_records[0].starts_with("run:7: "));
}

#[test]
fn predictions_pair_by_key_or_by_position() {
    let all = tasks(
        "{\"id\": \"t-1\", \"theory\": \"p(a).\", \"goal\": \"p(a)\"}\n{\"id\": \"t-2\", \"theory\": \"p(a).\", \"goal\": \"p(b)\"}",
    );
    for text in
        ["[1, 0]", "# run 1\ntrue\n\"False\"", r#"{"t-2": "no", "t_Q1": {"answer": "yes"}}"#]
    {
        assert_eq!(
            Grader::default().grade_batch(&all, &predictions(text, &all)).summary().answer_correct,
            2,
            "{text}"
        );
    }
    assert!(
        Predictions::parse("id,answer\nt-1,true", Path::new("run"), &all, &Fields::default())
            .is_err()
    );
}

#[test]
fn the_example_runs_are_compared() {
    let (grader, all) =
        (Grader::default(), Tasks::load(&example("grading/tasks.jsonl"), None).unwrap());
    let [careful, hasty] = ["grading/careful.jsonl", "grading/hasty.jsonl"]
        .map(|name| Predictions::load(&example(name), &all, &Fields::default()).unwrap());
    let graded = [&careful, &hasty].map(|it| grader.grade_batch(&all, it));
    let said = [Some(careful), Some(hasty)];
    let [careful, hasty] = graded;
    let careful = Run::new("careful".into(), careful, None);
    let hasty = Run::new("<script>".into(), hasty, Some(&careful));
    assert!(careful.graded.scores.iter().all(|it| it.reward == 1.0), "{:?}", careful.graded.scores);
    assert_eq!((hasty.summary.answer_correct, hasty.summary.proof_valid), (2, 0));
    assert_eq!(hasty.difference[&Metric::AnswerAccuracy].value, -0.75);
    let runs = [careful, hasty];
    assert!(table(&runs)[1].contains("100.0% [67.6, 100.0] of 8"));
    let page = html("tasks", &all, &runs, &said);
    assert!(page.contains("&lt;script&gt;") && page.contains("<circle"));
    assert_eq!(page.matches("<script").count(), 2, "the data and the program");
}

#[test]
fn gold_for_fine_tuning_and_the_user_s_turns_earn_nothing() {
    let all = tasks(r#"{"theory": "p(a).", "goal": "p(a)"}"#);
    for record in [
        r#"{"completion": "Answer: true", "prediction": "No idea at all."}"#,
        r#"{"response": "Answer: true", "prediction": ""}"#,
        r#"{"output": "Answer: true", "prediction": null}"#,
        r#"{"output": "Answer: true", "model_answer": "The answer is false."}"#,
    ] {
        let read = Predictions::parse(record, Path::new("run"), &all, &Fields::default());
        assert!(read.is_err(), "{record}");
    }
    for record in [
        r#"{"messages": [{"type": "human", "content": "True"}, {"type": "ai", "content": ""}]}"#,
        r#"{"messages": [{"role": "assistant", "content": "True"}, {"role": "USER", "content": "?"}]}"#,
        r#""I do not think the answer is true.""#,
        r#""The answer is true. Wait, actually it is false.""#,
        r#""The answer is true. Final answer: incorrect""#,
    ] {
        let graded = Grader::default().grade_batch(&all, &predictions(record, &all));
        assert!(!graded.scores[0].answer_correct, "{record}");
    }
}

#[test]
fn an_audit_reads_every_gold_field() {
    let own = r#""theory": "p(a). q(b).", "goal": "p(a)", "answer": true"#;
    let published =
        r#""context": "Al is big. Bo is red.", "question": "Al is big.", "answer": true"#;
    for (task, more) in [
        (own, r#""chain_of_thought": "p(b)""#),
        (own, r#""solution": false"#),
        (own, r#""label": false"#),
        (own, r#""proof": "p(a)\nThe answer is false.""#),
        (published, r#""proof": "Al is red.""#),
        (published, r#""proofs": "[(FAIL)]""#),
    ] {
        let all = tasks(&format!("{{{task}}}\n{{{task}, {more}}}"));
        assert_ne!(Grader::default().audit(&all).agrees(), Some(true), "{more}");
    }
}

#[test]
fn a_theory_file_that_looks_like_an_accident_is_a_bad_task() {
    let file = std::env::temp_dir().join(format!("whycert-accident-{}.lp", std::process::id()));
    for (comment, expected) in
        [("", Outcome::BadTask), ("% whycert: empty studnet", Outcome::Valid)]
    {
        std::fs::write(&file, format!("student(erin). person(X) :- studnet(X).\n{comment}"))
            .unwrap();
        let (theory_file, goal) = (Some(file.clone()), "person(erin)".into());
        let task = whycert_grade::Task { theory_file, goal, ..Default::default() };
        assert_eq!(crate::grade(&task, "Answer: false").outcome, expected);
    }
    std::fs::remove_file(file).unwrap();
}
