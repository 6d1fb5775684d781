//! The grader never guesses.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const PROMPT: &str = "Given p(a). Does p(a) hold? If so, write\np(a)\nAnswer: true";

/// The first task is true, and the second false.
fn folder(predictions: &[Value]) -> Folder {
    let tasks = [
        json!({"id": "a", "theory": "p(a). q(b).", "goal": "p(a)", "answer": true}),
        json!({"id": "b", "theory": "p(a). q(b).", "goal": "p(b)", "answer": false}),
    ];
    let folder = Folder::with("tasks.jsonl", &lines(&tasks));
    folder.write("pred.jsonl", &lines(predictions));
    folder
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|it| format!("{it}\n")).collect()
}

#[track_caller]
fn summary(folder: &Folder, status: i32, options: &str) -> Value {
    let out = folder.expect(status, &format!("grade tasks.jsonl pred.jsonl --json {options}")).out;
    assert!(!out.contains("verified"), "{out}");
    serde_json::from_str(&out).unwrap()
}

#[track_caller]
fn right(predictions: &[Value], options: &str) -> Value {
    summary(&folder(predictions), 0, options)["answer_correct"].take()
}

#[track_caller]
fn refusal(predictions: &[Value]) -> String {
    folder(predictions).expect(2, "grade tasks.jsonl pred.jsonl").err
}

#[test]
fn gold_as_prediction() {
    let copied = [json!({"id": "a", "goal": "p(a)", "answer": true, "model_output": "No idea."})];
    assert_has(&refusal(&copied), "`answer`, `goal`, `id`, `model_output`");
    assert_eq!(right(&copied, "--text-field model_output"), 0);
    for record in [
        json!({"id": "a", "label": 1, "y_hat": 0}),
        json!({"id": "a", "label": true, "answer": false}),
        json!({"id": "a", "label": true, "text": "No idea."}),
        json!({"id": "a", "answer": true, "choices": ["true", "false"]}),
        json!({"id": "a", "output": "true", "model_output": "false"}),
        json!({"id": "a", "output": "true", "generation": null}),
        json!({"id": "a", "output": "p(a)\nAnswer: true", "prediction": "I do not know."}),
        json!({"id": "a", "said": "true"}),
    ] {
        assert_has(&refusal(&[record]), "--text-field");
    }
    folder(&copied).expect(2, "grade tasks.jsonl tasks.jsonl");
    folder(&copied).expect(2, "grade tasks.jsonl pred.jsonl --answer-field absent");
}

#[test]
fn a_record_whose_output_is_absent_does_not_fall_back_on_its_gold() {
    let failed = json!({"id": "a", "answer": true});
    assert_eq!(right(&[failed, json!({"id": "b", "answer": false, "response": "true"})], ""), 0);
}

#[test]
fn a_completion_that_the_tasks_have_too_is_their_gold() {
    let mut record = json!({"id": "a", "theory": "p(a).", "goal": "p(a)", "completion": "true"});
    let folder = Folder::with("tasks.jsonl", &record.to_string());
    record["said"] = "false".into();
    folder.write("pred.jsonl", &record.to_string());
    assert_has(&folder.expect(2, "grade tasks.jsonl pred.jsonl").err, "of the tasks too");
    record["generation"] = "false".into();
    folder.write("pred.jsonl", &record.to_string());
    assert_eq!(summary(&folder, 0, "")["answer_correct"], 0);
}

#[test]
fn the_common_layouts_give_the_model_s_words_and_not_the_prompt() {
    for (said, expected) in [("Answer: true", 1), ("No idea.", 0)] {
        let turn = |role, content| json!({"role": role, "content": content});
        let (user, reply) = (turn("user", PROMPT), turn("assistant", said));
        let chat = json!([user, turn("assistant", "Answer: true"), user, reply]);
        let echo = format!("<s>user {}\n{said}", PROMPT.replace('\n', " \n"));
        for record in [
            json!({"id": "a", "answer": true, "messages": chat}),
            json!({"id": "a", "generated_text": chat}),
            json!({"id": "a", "prompt": PROMPT, "generated_text": echo}),
            json!({"id": "a", "input": PROMPT, "output": echo}),
            json!({"id": "a", "messages": [user], "choices": [{"message": reply}]}),
            json!({"id": "r1", "custom_id": "a", "response": {"body": {"choices": [{"text": said}]}}}),
        ] {
            assert_eq!(right(std::slice::from_ref(&record), ""), expected, "{record}");
        }
    }
    let unknown_prompt =
        json!({"id": "a", "generated_text": "p(a). q(b).\nIs p(a)?\nAnswer: true"});
    assert_has(&refusal(&[unknown_prompt]), "repeat the prompt");
    let samples = [json!({"id": "a", "choices": [{"text": "false"}, {"text": "true"}]})];
    assert_has(&refusal(&samples), "several samples");
    assert_eq!(right(&samples, "--text-field choices.1"), 1);
}

#[test]
fn paired_by_position() {
    let swapped = |field: &str, [b, a]: [Value; 2]| {
        [json!({field: b, "prediction": "false"}), json!({field: a, "prediction": "true"})]
    };
    let ids = || [json!("b"), json!("a")];
    assert_eq!(right(&swapped("custom_id", ids()), ""), 2);
    for field in ["example", "questionId"] {
        assert_has(&refusal(&swapped(field, ids())), "--id-field");
        assert_eq!(right(&swapped(field, ids()), &format!("--id-field {field}")), 2);
        assert_eq!(right(&swapped(field, ids()), "--by-position"), 0);
    }
    assert_has(&refusal(&swapped("goal", [json!("p(b) "), json!("p(a) ")])), "pairs with");
    assert_has(&refusal(&swapped("id", [json!("x"), json!("y")])), "never the id of a task");
    assert_has(&refusal(&[json!({"id": "a", "task_id": "b", "pred": 1})]), "different tasks");
    assert_has(&refusal(&[json!(true)]), "there are 1 for 2");
    assert_has(&refusal(&[]), "no prediction");
}

#[test]
fn tasks_keep_their_own_ids_under_another_name_and_positions_count_from_0() {
    let task = |field: &str, id, goal| json!({field: id, "theory": "p(a). q(b).", "goal": goal});
    let folder = folder(&[json!({"idx": 0, "pred": true}), json!({"idx": 1, "pred": false})]);
    folder.write("tasks.jsonl", &lines(&[task("idx", 1, "p(b)"), task("idx", 0, "p(a)")]));
    assert_eq!(summary(&folder, 0, "")["answer_correct"], 2);
    folder.write("pred.jsonl", &lines(&[json!({"id": 1, "pred": 0}), json!({"id": 2, "pred": 0})]));
    assert_has(&folder.expect(2, "grade tasks.jsonl pred.jsonl").err, "counts from 1");
}

#[test]
fn scores_that_leave_something_out_are_undecided() {
    let said = |id| json!({"id": id, "pred": true});
    assert_eq!(summary(&folder(&[said("a")]), 0, "")["verdict"], "scored");
    for other in [said("a"), said("c"), json!({"pred": false})] {
        assert_eq!(summary(&folder(&[said("a"), other]), 3, "")["verdict"], "undecided");
    }
    let task = |id, theory| json!({"id": id, "theory": theory, "goal": "p(a)"});
    for other in [task("b", "p("), task("b", ""), task("a", "p(b).")] {
        let folder = folder(&[said("a")]);
        folder.write("tasks.jsonl", &lines(&[task("a", "p(a)."), other]));
        assert_eq!(summary(&folder, 3, "")["complete"], false);
    }
}

#[test]
fn nothing_audited() {
    let audit = |status, field: &str, label: bool| {
        let task = json!({"id": "a", "theory": "p(a).", "goal": "p(a)", field: label});
        Folder::with("t.jsonl", &task.to_string()).expect(status, "tasks audit t.jsonl").out
    };
    assert!(audit(0, "answer", true).starts_with("agreed: "));
    assert!(audit(1, "label", false).starts_with("disputed: "));
    assert_has(&audit(3, "target", false), "unlabelled: a: it has no `answer`");
}
