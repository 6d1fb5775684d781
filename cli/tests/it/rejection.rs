use std::fs;

use serde_json::{Value, json};
use whycert::{Document, Error, Reasoner, Settings};
use whycert_certs::Evidence;

use crate::{Folder, assert_has};

const DEAN: &str = "academic.ofn \"Dean SubClassOf Researcher\"";

/// The answer of `check` to the certificate of a command, after `alter` has had it.
fn rejected(command: &str, alter: impl FnOnce(&mut Value)) -> Value {
    let folder = Folder::new();
    folder.expect(0, &format!("{command} --cert c.json"));
    let check = format!("check {} c.json", command.split(' ').nth(1).unwrap());
    folder.expect(0, &check);
    let mut file: Value = serde_json::from_str(&folder.read("c.json")).unwrap();
    alter(&mut file["certificate"]);
    folder.write("c.json", &file.to_string());
    let answer = folder.answer(1, &check);
    assert_eq!(answer["verdict"], "rejected");
    let shown = folder.expect(1, &check.replace("check", "show")).out;
    assert_eq!(
        shown,
        format!("rejected: {} [{}]\n", message(&answer), answer["reason"].as_str().unwrap())
    );
    answer
}

fn message(answer: &Value) -> &str {
    answer["message"].as_str().unwrap()
}

fn array(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

#[test]
fn a_wrong_step() {
    let answer = rejected("prove academic.dl person(erin)", |it| {
        it["evidence"]["datalog"]["steps"][1] = json!({ "rule": 0 });
    });
    assert_eq!((&answer["reason"], &answer["step"]), (&json!("wrong-premise"), &json!(1)));
    assert_has(message(&answer), "citesTransitively(A, B) :- cites(A, B).  (academic.dl:16)");
}

#[test]
fn a_fact_missing_from_a_model() {
    let answer = rejected("model academic.dl", |it| {
        let relations = array(&mut it["evidence"]["datalog"]["model"]["relations"]);
        let person = relations.iter_mut().find(|it| it["waves"] == json!([2, 2, 2, 2, 2])).unwrap();
        person["rows"]["count"] = json!(4);
        array(&mut person["rows"]["cells"]).pop();
        array(&mut person["waves"]).pop();
    });
    assert_eq!(answer["reason"], "missing-fact");
    assert_has(message(&answer), "person(");
}

#[test]
fn a_justification_with_a_spare_axiom() {
    let answer = rejected(&format!("justify {DEAN}"), |it| {
        let list = &mut it["claims"][0]["justifications"];
        (list["sets"], list["coverage"]) = (json!([(0..14).collect::<Vec<_>>()]), json!("some"));
    });
    assert_eq!(answer["reason"], "spare-axiom");
    assert_has(message(&answer), "does not need [");
}

#[test]
fn a_list_that_omits_a_justification() {
    let answer = rejected(&format!("justify {DEAN} --all"), |it| {
        let list = &mut it["claims"][0]["justifications"];
        array(&mut list["sets"]).pop();
        list["coverage"] = json!({ "all-by-sweep": (0..14).collect::<Vec<_>>() });
    });
    assert_eq!(answer["reason"], "incomplete");
}

#[test]
fn a_repair_that_does_not_repair() {
    let answer = rejected(&format!("repair {DEAN}"), |it| {
        array(&mut it["claims"][0]["repairs"]["sets"][0]).pop();
    });
    assert_eq!(answer["reason"], "not-a-repair");
}

#[test]
fn a_changed_theory_but_not_a_changed_comment_or_line_end() {
    for (theory, goal, comment, name) in [
        ("academic.dl", "person(erin)", "%", "erin"),
        ("academic.ofn", "\"Dean SubClassOf Person\"", "#", "Dean"),
    ] {
        let folder = Folder::new();
        folder.expect(0, &format!("prove {theory} {goal} --cert c.cert"));
        let text = folder.read(theory);
        folder.write(theory, &format!("{comment} A remark\n{text}").replace('\n', "\r\n"));
        folder.expect(0, &format!("check {theory} c.cert"));
        folder.write(theory, &text.replace(name, "other"));
        assert_eq!(folder.answer(1, &format!("check {theory} c.cert"))["reason"], "wrong-theory");
    }
}

#[test]
fn bytes_that_are_no_certificate() {
    let folder = Folder::new();
    folder.expect(0, "prove academic.dl person(erin) --cert c.cert");
    let bytes = fs::read(folder.path("c.cert")).unwrap();
    let newer = [&bytes[..7], &[9], &bytes[8..]].concat();
    for (bytes, reason) in
        [(&bytes[..bytes.len() - 1], "malformed"), (&[], "malformed"), (&newer, "unknown-version")]
    {
        fs::write(folder.path("c.cert"), bytes).unwrap();
        assert_eq!(folder.answer(1, "check academic.dl c.cert")["reason"], reason);
        folder.expect(1, "convert c.cert c.json");
    }
    folder.expect(2, "check academic.dl absent.cert");
}

#[test]
fn a_fault_in_the_prover_gives_no_answer() {
    let document = Document::load(&Folder::new().path("academic.dl"), None).unwrap();
    let other = document.ask(&["person(erin)"]).unwrap();
    let reasoner = Reasoner::new(&document, Settings::default());
    let result = reasoner.certify(document.ask(&["person(mit)"]).unwrap(), false, |_, budget| {
        whycert_prover::prove(document.theory(), other.questions(), budget)
    });
    let Err(error @ Error::Fault(_)) = result else { panic!("a proof of another goal passed") };
    assert_has(&error.to_string(), "a fault in whycert");
}

#[test]
fn the_library_bounds_the_work_of_a_certificate_from_elsewhere() {
    let text = format!(".decl p()\np() :- contains(\"y\", \"{}\").", "x".repeat(60_000));
    let document = Document::parse(&text, "costly.dl".as_ref()).unwrap();
    let reasoner = Reasoner::new(&document, Settings::default());
    let mut certificate = reasoner.model().unwrap().verified.certificate().clone();
    let Evidence::Datalog(evidence) = &mut certificate.evidence else { panic!() };
    let demands = &mut evidence.model.as_mut().unwrap().demands;
    *demands = vec![demands[0].clone(); 20_000];
    assert!(matches!(reasoner.check(certificate), Err(Error::Undecided(_))));
}
