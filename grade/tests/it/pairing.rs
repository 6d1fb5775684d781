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

/// The rewards for two tasks; none if the predictions are refused.
fn rewards(theory: &str, goals: [&str; 2], records: &Value) -> Option<Vec<f64>> {
    let language = if theory.contains('(') { "formal" } else { "english" };
    let tasks = goals.map(|it| json!({"language": language, "theory": theory, "goal": it}));
    let tasks = Tasks::parse(&json!(tasks).to_string(), None, Path::new("tasks")).unwrap();
    let read =
        Predictions::parse(&records.to_string(), Path::new("run"), &tasks, &Fields::default());
    let graded = Grader::default().grade_batch(&tasks, &read.ok()?);
    Some(graded.scores.iter().map(|it| it.reward).collect())
}

#[test]
fn a_failed_record_has_the_files_output_field_too() {
    let gold = json!([{"role": "user", "content": "?"}, {"role": "assistant", "content": "True"}]);
    let records =
        json!([{"messages": gold, "response": "True"}, {"messages": gold, "error": "timeout"}]);
    assert_eq!(rewards("p(a).", ["p(a)"; 2], &records), Some(vec![0.2, 0.0]));
    let records = json!([{"output": "True", "response": "True"}, {"output": "True"}]);
    assert_eq!(rewards("p(a).", ["p(a)"; 2], &records), None);
}

#[test]
fn what_may_be_gold_is_not_read_beside_what_may_be_a_prediction() {
    let task = json!({"id": "a", "theory": "p(a).", "goal": "p(a)"});
    for (field, value, is_read) in [
        ("pred_label", json!(0), false),
        ("prediction", json!("false"), false),
        ("model_output", json!(""), false),
        ("model_output", json!(null), false),
        ("model_output", json!("True"), false),
        ("llama3", json!("The answer is false."), false),
        ("model", json!("llama3"), true),
        ("response_time", json!(2.5), true),
        ("is_correct", json!(true), true),
        ("ground_truth", json!("true"), true),
    ] {
        for gold in ["output", "response"] {
            let records = json!([{"id": "a", gold: "p(a)\nAnswer: true", field: value}]);
            assert_eq!(reward(&task, &records).is_some(), is_read, "{records}");
        }
    }
}

#[test]
fn another_tasks_goal_is_found_in_any_field() {
    let chat = |it: &str| json!([{"role": "user", "content": it}]);
    for (theory, goals) in [
        ("Otters are wet. Pip is an otter. Bo is a seal.", ["Pip is wet.", "Bo is wet."]),
        ("e(a, c). e(c, b).", ["e(a, b)", "e(b, a)"]),
    ] {
        for field in ["input", "input_text", "instruction", "claim", "messages"] {
            let is_paired = |copies: [&str; 2]| {
                let copies =
                    copies.map(|it| if field == "messages" { chat(it) } else { it.into() });
                let records = copies.map(|it| json!({field: it, "completion": "True"}));
                rewards(theory, goals, &json!(records)).is_some()
            };
            assert!(is_paired(goals) && !is_paired([goals[1], goals[0]]), "{field}");
            assert!(field == "input" || is_paired(["Say if it is true."; 2]), "{field}");
        }
    }
}

#[test]
fn or_not_denies_no_goal() {
    let task = json!({"language": "english", "theory": "Pip is big.", "goal": "Pip is wet."});
    for question in ["Determine whether or not Pip is wet.", "True or not: Pip is wet."] {
        assert!(reward(&task, &json!([{"question": question, "prediction": true}])).is_some());
    }
}
