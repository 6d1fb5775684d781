//! Stored certificates after an edit, and from an earlier release.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, assert_has, ontology};

const POLICY: &str = "\
user(ann). user(bob). flagged(bob). note(zed).
banned(X) :- flagged(X).
may(X) :- user(X), not banned(X).
known(X) :- user(X).
";

#[track_caller]
fn lapse(folder: &Folder, line: &str) -> String {
    let answer = folder.answer(1, line);
    assert_eq!(answer["reason"], "wrong-theory");
    answer["message"].as_str().unwrap().into()
}

#[test]
fn the_order_of_a_program_and_of_its_rows_does_not_count() {
    let folder = Folder::with("e.facts", "b\tc\na\tb\n");
    let declarations =
        [".decl e(x: symbol, y: symbol)\n.input e\n", ".decl p(x: symbol, y: symbol)\n"];
    let rules = "p(x, y) :- e(x, y).\np(x, z) :- p(x, y), e(y, z), x != z.\n";
    folder.write("p.dl", &(declarations.concat() + rules));
    let before = folder.answer(0, "model p.dl --cert m.cert");
    folder.write("e.facts", "a\tb\nb\tc\n");
    let rules = "p(a, c) :- a != c, e(b, c), p(a, b).\np(x, y) :- e(x, y).\n";
    folder.write("p.dl", &[rules, declarations[1], declarations[0]].concat());
    assert_eq!(folder.answer(0, "check p.dl m.cert")["theory"], before["theory"]);
}

#[test]
fn a_proof_is_shown_in_the_order_in_which_its_rule_is_written() {
    let folder = Folder::with("p.dl", "z(1, 2). a(2). p(X) :- z(Y, X), Y < X, a(X).");
    let out = folder.expect(0, "prove p.dl p(2)").out;
    assert_has(&out, "with Y = 1, X = 2");
    assert!(out.find("─ z(1, 2)").unwrap() < out.find("─ a(2)").unwrap(), "{out}");
}

#[test]
fn a_proof_through_negation_stands_while_what_is_negated_is_unchanged() {
    let folder = Folder::with("p.dl", POLICY);
    folder.expect(0, "prove p.dl may(ann) --cert c.cert");
    folder.write(
        "p.dl",
        &format!("user(aaa). audit(X) :- may(X).\n{}", POLICY.replace("note(zed).", "")),
    );
    assert_has(&folder.expect(0, "show p.dl c.cert").out, "user(ann)  given [3]");
    folder.write("p.dl", &format!("{POLICY}flagged(ann)."));
    assert_has(&lapse(&folder, "check p.dl c.cert"), "depends on `flagged`");
    folder.write("p.dl", &POLICY.replace("user(ann).", ""));
    assert_has(&lapse(&folder, "check p.dl c.cert"), "uses `user(ann).`");
    folder.write("p.dl", &POLICY.replace("user(X), not", "user(X), known(X), not"));
    assert_has(&lapse(&folder, "check p.dl c.cert"), "uses `may(X) :- user(X), not banned(X).`");
}

#[test]
fn a_no_lapses_with_any_edit_but_the_proof_beside_it_can_still_be_asked_for() {
    let folder = Folder::with("p.dl", POLICY);
    folder.expect(1, "prove p.dl known(ann) may(bob) --cert c.cert");
    folder.write("p.dl", &format!("{POLICY}note(other)."));
    assert_has(&lapse(&folder, "check p.dl c.cert"), "may(bob), is about the whole theory");
    lapse(&folder, "check p.dl c.cert --not-entails may(bob)");
    folder.expect(0, "check p.dl c.cert --entails known(ann)");
}

#[test]
fn a_justification_stands_and_a_complete_list_does_not() {
    let folder = Folder::with("p.dl", POLICY);
    folder.expect(0, "justify p.dl known(ann) --cert one.cert");
    folder.expect(0, "justify p.dl known(ann) --all --cert all.cert");
    folder.write("p.dl", &format!("known(ann). known(X) :- note(X), not user(X).\n{POLICY}"));
    assert_has(&folder.expect(0, "show p.dl one.cert").out, "[3] user(ann).");
    lapse(&folder, "check p.dl all.cert");
}

#[test]
fn a_proof_about_literals_stands_when_other_datatypes_come_and_go() {
    let used = r#"FunctionalDataProperty(:d) SubClassOf(DataSomeValuesFrom(:d xsd:decimal) :N)
        SubClassOf(:A DataHasValue(:d "1"^^xsd:integer)) SubClassOf(:B :A)
        SubClassOf(:B DataHasValue(:d "-1"^^xsd:integer))"#;
    let other = "DataPropertyRange(:e xsd:nonNegativeInteger) DataPropertyRange(:f xsd:integer)";
    let both = format!("{used} {other}");
    for (before, after) in [(used, &*both), (&both, used)] {
        let folder = Folder::with_axioms(before);
        folder.expect(0, r#"prove o.ofn "A SubClassOf N" "B SubClassOf Nothing" --cert c.cert"#);
        folder.write("o.ofn", &ontology(after));
        assert_eq!(folder.answers(0, "check o.ofn c.cert").len(), 2);
    }
}

#[test]
fn an_update_proves_only_what_an_edit_has_made_stale() {
    let axioms = "SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:X :Y) SubClassOf(:Y :Z)";
    let folder = Folder::with_axioms(axioms);
    let table = "[[theory]]\nfile = 'o.ofn'\nstore = 's'\ncoherent = true\n";
    folder.write("whycert.toml", &format!("{table}entails = ['A SubClassOf C', 'X SubClassOf Z']"));
    let proofs = || fs::read(folder.path("s/o.ofn.goals.cert")).unwrap();
    let field = |status, line, name| -> Value {
        folder.answers(status, line).iter().map(|it| it[name].clone()).collect()
    };
    assert_eq!(field(0, "gate --update", "proved"), json!([true, true, true]));
    let first = proofs();

    let axioms = format!("SubClassOf(:New :A) {axioms}");
    folder.write("o.ofn", &ontology(&axioms));
    assert_eq!(field(1, "gate --check-only", "reason"), json!(["stale-certificate", null, null]));
    assert_eq!(field(0, "gate --update", "proved"), json!([true, false, false]));
    assert_eq!(proofs(), first);

    folder.write(
        "o.ofn",
        &ontology(&axioms.replace("SubClassOf(:Y :Z)", "EquivalentClasses(:Y :Z)")),
    );
    let answers = folder.answers(1, "gate --check-only");
    assert_eq!(answers[1]["verdict"], "verified");
    assert_has(answers[2]["message"].as_str().unwrap(), "uses `Y SubClassOf Z`");
    let out = folder.expect(0, "gate --update").out;
    assert_has(&out, "A SubClassOf C is entailed  (still stands)");
    assert_has(&out, "X SubClassOf Z is entailed  (proved now)");
    assert_eq!(folder.answers(0, "check o.ofn s/o.ofn.goals.cert").len(), 2);
}

#[test]
fn an_update_keeps_a_proof_through_negation_beside_a_new_model() {
    let folder = Folder::with("p.dl", POLICY);
    let claims = "entails = ['may(ann)']\nnot-entails = ['may(bob)']";
    folder.write("whycert.toml", &format!("[[theory]]\nfile = 'p.dl'\nstore = 's'\n{claims}"));
    folder.expect(0, "gate --update");
    folder.write("p.dl", &format!("{POLICY}user(aaa)."));
    let proved: Vec<_> =
        folder.answers(0, "gate --update").iter().map(|it| it["proved"] == true).collect();
    assert_eq!(proved, [false, true]);
    folder.expect(0, "gate --check-only");
}

fn with_format_1(theory: &str, certificate: &str) -> Folder {
    let folder = Folder::new();
    for (from, to) in [(theory, theory), (&format!("{theory}.{certificate}"), "old")] {
        fs::copy(format!("../certs/golden/v1/{from}"), folder.path(to)).unwrap();
    }
    folder
}

#[test]
fn an_upgrade_has_the_same_claims_and_its_proofs_outlive_edits() {
    for (theory, old) in
        [("game.dl", "prove.cert"), ("features.ofn", "prove.json"), ("paths.dl", "repair.cert")]
    {
        let folder = with_format_1(theory, old);
        let said = folder.expect(0, &format!("upgrade {theory} old -o new.json")).out;
        assert!(folder.read("new.json").starts_with(r#"{"whycert":2,"#));
        assert_eq!(folder.expect(0, &format!("check {theory} new.json")).out, said);
        assert_eq!(folder.expect(0, &format!("check {theory} old")).out, said);
    }
    let folder = with_format_1("game.dl", "prove.cert");
    folder.expect(0, "upgrade game.dl old -o new");
    folder.write("game.dl", &(folder.read("game.dl") + "extra(a)."));
    folder.expect(0, "check game.dl new --entails win(b)");
    lapse(&folder, "upgrade game.dl old -o other");
    assert!(!folder.path("other").exists());
}

#[test]
fn an_export_has_theory_goals_and_certificate_in_the_bytes_of_the_specification() {
    let folder = Folder::with("p.dl", "p(a).");
    folder.expect(0, "prove p.dl p(a) --cert c.cert");
    folder.write("p.dl", "p(1). p(a).");
    folder.expect(0, "export p.dl c.cert -o e");
    let program = [0, 0, 1, 2, 1, b'a', 1, 1, b'p', 1, 2, 2, 1, 2, 0, 0];
    let questions = [&[0, 0, 1, 4][..], b"p(a)", &[0, 1, 1, 1]].concat();
    let digest: whycert_certs::Digest =
        serde_json::from_value(folder.answer(0, "model p.dl")["theory"].clone()).unwrap();
    let rest =
        [&[1, 4][..], b"p(a)", &[1, 0, 0, 1, 0], &[0, 0, 0, 1, 0, 0, 0, 0, 0], &[0]].concat();
    let expected =
        [b"\x89WHYEXP\x02", &program[..], &questions, &digest.0, &rest, &[0, 0]].concat();
    assert_eq!(fs::read(folder.path("e")).unwrap(), expected);
}
