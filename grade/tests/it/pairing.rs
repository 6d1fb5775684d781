//! Records that belong to another task, or hold no output of the model.

use std::path::Path;

use serde_json::{Value, json};
use whycert_grade::{Fields, Grader, Predictions, Tasks};

/// The reward of the first task; none if the predictions are refused.
fn reward(task: &Value, records: &Value) -> Option<f64> {
    let tasks = Tasks::parse(&task.to_string(), None, Path::new("tasks")).unwrap();
    let read =
        Predictions::parse(&records.to_string(), Path::new("run"), &tasks, &Fields::default());
    Some(Grader::default().grade_batch(&tasks, &read.ok()?).scores[0].reward)
}

#[test]
fn a_copied_goal_must_be_that_of_the_task() {
    let formal = json!({"theory": "e(1, 3). e(3, 1).", "goal": "e(1, 3)"});
    let theory = "Otters are wet. Pip is an otter.";
    let english = json!({"language": "english", "theory": theory, "goal": "Pip is wet."});
    let asking =
        |goal: &str| format!("1. Otters are wet.\n2. Pip is an otter.\nTrue or false: {goal}");
    let big = r#"("Bob" "is" "big" "+")"#;
    let triples = json!({
        "id": "t", "theory": "Bob is big.", "rules": {},
        "triples": {"triple1": {"representation": big}},
        "questions": {"Q1": {"question": "Bob is big.", "representation": big}},
    });
    for (task, field, own, other) in [
        (&formal, "goal", "e(1,3).", "e(3, 1)"),
        (&formal, "goal", "e(1, 3)", "e(1, 33)"),
        (&formal, "goal", "e(1, 3)", "e(-1, 3)"),
        (&formal, "query", "e(1, 3)?", "not e(1, 3)"),
        (&formal, "theory", "1. e(1, 3).\n2. e(3, 1).", "e(1, 2). e(3, 1)."),
        (&english, "question", &asking("Pip is wet."), &asking("Pip is not wet.")),
        (&english, "prompt", &asking("Is Pip wet?"), &asking("Is Pip an otter?")),
        (&english, "input", &asking("Pip is wet."), &asking("Bo is wet.")),
        (&english, "question", theory, "Otters are dry. Pip is an otter."),
        (&triples, "question", "Bob is big.", "Bob is not big."),
        (&triples, "theory", "Bob is big.", "Bob is red."),
    ] {
        let is_paired = |copy| reward(task, &json!([{field: copy, "prediction": true}])).is_some();
        assert!(is_paired(own), "{own}");
        assert!(!is_paired(other), "{other}");
    }
}

#[test]
fn no_field_stands_in_for_an_empty_output() {
    let task = json!({"id": "a", "theory": "p(a).", "goal": "p(a)"});
    for (mut record, expected) in [
        (json!({"answer": true, "completion": null}), Some(0.0)),
        (json!({"completion": ""}), Some(0.0)),
        (json!({"prediction": null}), Some(0.0)),
        (json!({"answer": true, "prediction": true}), None),
        (json!({"prediction": true}), Some(1.0)),
    ] {
        (record["id"], record["reasoning"]) = ("a".into(), "p(a)\nAnswer: true".into());
        assert_eq!(reward(&task, &json!([record])), expected, "{record}");
    }
}
