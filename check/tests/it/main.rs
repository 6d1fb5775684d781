//! `whycert-check` on a certificate that no prover made.

mod golden;
#[cfg(target_os = "linux")]
mod limits;
mod published_faults;

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use whycert_syntax::Document;

const PROGRAM: &str = "p(a).\np(b).\nq(X) :- p(X).\n";

/// Checks a proof of `q(a)` after `alter` has had it, and returns the status and the answer.
fn check(alter: impl FnOnce(&mut Value), options: &[&str]) -> (i32, Value) {
    let folder = tempfile::tempdir().unwrap();
    let (program, file) = (folder.path().join("p.dl"), folder.path().join("q.json"));
    fs::write(&program, PROGRAM).unwrap();
    let document = Document::load(&program, None).unwrap();
    let steps = json!([{ "given": document.find_axiom("p(a).").unwrap() }, { "rule": 0 }]);
    let mut certificate = json!({
        "theory": document.theory().digest(),
        "goals": ["q(a)"],
        "claims": [{ "entailed": { "goal": 0, "steps": [1] } }],
        "evidence": { "datalog": {
            "constants": [], "model": null, "steps": steps, "premises": [1], "bindings": [1],
        } },
    });
    alter(&mut certificate);
    fs::write(&file, json!({ "whycert": 1, "certificate": certificate }).to_string()).unwrap();
    let mut command = cargo_bin_cmd!("whycert-check");
    let output = command.arg(program).arg(file).arg("--json").args(options).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

#[test]
fn the_gate_passes_only_what_a_stored_certificate_proves() {
    let mut command = cargo_bin_cmd!("whycert-check");
    let output = command.args(["gate", "../examples/gate", "--json"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let (stored, others): (Vec<_>, Vec<_>) =
        answers.map(Result::unwrap).partition(|it| it["certificate"].is_string());
    assert_eq!((stored.len(), others.len()), (3, 7));
    assert!(stored.iter().all(|it| it["verdict"] == "verified"), "{stored:?}");
    assert!(others.iter().all(|it| it["reason"] == "missing-certificate"), "{others:?}");
}

#[test]
fn the_examples_of_the_help_pass_and_the_version_names_the_format() {
    let run = |words: &[&str]| {
        let passed =
            cargo_bin_cmd!("whycert-check").current_dir("..").args(words).assert().success();
        String::from_utf8_lossy(&passed.get_output().stdout).into_owned()
    };
    for help in [run(&["--help"]), run(&["gate", "--help"])] {
        let example = help.rsplit_once("\n  whycert-check ").unwrap().1;
        let mut pieces = example.trim().split_terminator('\'');
        let words: Vec<_> = pieces.next().unwrap().split_whitespace().chain(pieces).collect();
        assert!(run(&words).contains("verified: may(ann, read) is entailed"));
    }
    assert!(run(&["check", "examples/academic.dl", "examples/erin.cert"]).starts_with("verified"));
    assert!(run(&["--version"]).ends_with(" (certificate format 2)\n"));
}

#[test]
fn a_valid_certificate_is_verified() {
    let (status, answer) = check(|_| (), &[]);
    assert_eq!((status, &answer["claim"]), (0, &json!("q(a) is entailed")));
}

#[test]
fn it_must_prove_what_is_required() {
    assert_eq!(check(|_| (), &["--entails", "q( a )."]).0, 0);
    assert_eq!(check(|_| (), &["--entails", "q(b)"]).1["reason"], "goal-not-proved");
    assert_eq!(check(|_| (), &["--not-entails", "q(a)"]).0, 1);
    assert_eq!(check(|_| (), &["--entails", "r(a)"]).0, 2);
}

#[test]
fn a_wrong_step_is_named_with_its_rule() {
    let (status, answer) = check(|it| it["evidence"]["datalog"]["bindings"][0] = json!(3), &[]);
    assert_eq!(
        (status, &answer["reason"], &answer["step"]),
        (1, &json!("wrong-premise"), &json!(1))
    );
    let message = answer["message"].as_str().unwrap();
    assert!(message.contains("q(X) :- p(X).") && message.contains("p.dl:3"), "{message}");
}
