use serde_json::Value;

use crate::{Folder, assert_has};

fn json(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn generated_tasks_pass_their_audit_and_their_gold_gets_full_marks() {
    let folder = Folder::new();
    let made = folder.expect(0, "tasks generate -n 6 --depth 1-2 -o t.jsonl");
    assert_has(&made.err, "number of rules                   50.0%");
    assert_eq!(
        folder.expect(0, "tasks generate -n 6 --depth 1-2 --threads 1").out,
        folder.read("t.jsonl")
    );
    assert_eq!(json(&folder.expect(0, "tasks audit t.jsonl --json").out)[0]["agree"], 6);

    let graded = folder.expect(0, "grade t.jsonl t.jsonl --answer-field answer --text-field proof -o s.jsonl --html r.html --json");
    assert_eq!(json(&graded.out)[0]["reward"]["value"], 1.0);
    let items = json(&folder.read("s.jsonl"));
    assert!(items.len() == 6 && items.iter().all(|it| it["proof_valid"] == true));
    assert_has(&folder.read("r.html"), "strict proof accuracy");
    assert_has(&folder.expect(2, "grade t.jsonl t.jsonl -o t.jsonl").err, "is an input");
}

#[test]
fn a_wrong_label_fails_the_audit_and_a_missing_prediction_does_not_fail_the_batch() {
    let task =
        r#"{"id": "a", "theory_file": "academic.dl", "goal": "person(erin)", "answer": false}"#;
    let folder = Folder::with("t.jsonl", task);
    assert_has(
        &folder.expect(1, "tasks audit t.jsonl").out,
        "disagree: a: labelled false, and it is true",
    );
    folder.write("t.jsonl", &format!("{task}\n{}", task.replace("\"a\"", "\"b\"")));
    folder.write("p.jsonl", r#"{"id": "b", "answer": true}"#);
    let graded = folder.expect(0, "grade t.jsonl p.jsonl");
    assert_has(&graded.err, "1 item counted as wrong [missing]");
}

#[test]
fn a_matrix_of_scores_is_read_as_numpy_saves_it() {
    let task = r#"{"kind": "rank", "theory": "e(a, b). e(c, d).", "goal": "e(a, d)"}"#;
    let folder = Folder::with("t.jsonl", task);
    folder.write("names.txt", "b\r\nc\r\nd\r\n\r\n");
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3), }\n";
    let cells = [0.9f32, 0.8, 0.7].map(f32::to_le_bytes);
    let start = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    let line = "grade t.jsonl s.npy --candidates names.txt --json";
    std::fs::write(folder.path("s.npy"), [&start, cells.as_flattened()].concat()).unwrap();
    let summary = &json(&folder.expect(0, line).out)[0];
    assert_eq!([&summary["mrr"]["value"], &summary["raw_mean_rank"]["value"]], [0.5, 3.0]);
    assert_has(&folder.expect(2, "grade t.jsonl s.npy").err, "--candidates");
    std::fs::write(folder.path("s.npy"), start).unwrap();
    assert_has(&folder.expect(2, line).err, "cut short");
}

#[test]
fn only_the_models_turn_of_a_sharegpt_chat_counts() {
    let folder = Folder::with("t.jsonl", r#"{"id": "a", "theory": "p.", "goal": "p"}"#);
    for (speaker, is_right) in [("gpt", true), ("human", false)] {
        let chat = format!(r#"[{{"from": "{speaker}", "text": "Answer: true"}}]"#);
        folder.write("p.jsonl", &format!(r#"{{"id": "a", "completion": {chat}}}"#));
        folder.expect(0, "grade t.jsonl p.jsonl -o s.jsonl");
        let score: serde_json::Value = serde_json::from_str(&folder.read("s.jsonl")).unwrap();
        assert_eq!(score["answer_correct"], is_right, "{speaker}");
    }
}
