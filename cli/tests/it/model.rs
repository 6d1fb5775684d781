use serde_json::json;

use crate::debug::each;
use crate::{Folder, assert_has};

#[test]
fn the_academic_model_has_its_waves() {
    let folder = Folder::new();
    let answer = folder.answer(0, "model academic.dl -D out --cert m.cert");
    assert_eq!((&answer["facts"], &answer["waves"]), (&json!(47), &json!([23, 41, 47, 47])));
    assert_eq!(
        (&answer["relations"]["colleague"], &answer["relations"]["student"]),
        (&json!(8), &json!(3))
    );
    assert_eq!(folder.read("out/person.csv").lines().count(), 5);
    assert_has(&folder.expect(0, "show academic.dl m.cert").out, "23, 41, 47, 47");
    folder.expect(0, "check academic.dl m.cert --entails person(erin) --not-entails person(mit)");
    folder.expect(1, "check academic.dl m.cert --entails person(zoe)");
    folder.expect(1, "check academic.dl m.cert --not-entails person(erin)");
}

#[test]
fn a_long_relation_is_cut_with_a_word() {
    assert_has(&Folder::new().expect(0, "model academic.dl --limit 6").out, "and 2 more");
}

#[test]
fn an_undefined_fact_is_said_plainly() {
    let folder =
        Folder::with("p.dl", "move(a, b). move(b, a).\nwin(X) :- move(X, Y), not win(Y).\n");
    let answer = folder.answer(3, "model p.dl --cert m.cert");
    assert_eq!((&answer["facts"], &answer["undefined"]), (&json!(2), &json!(2)));
    assert_has(&folder.expect(3, "prove p.dl win(a)").out, "win(a) is undefined");
    folder.expect(1, "check p.dl m.cert --entails win(a)");
    folder.expect(1, "check p.dl m.cert --not-entails win(a)");
}

#[test]
fn an_endless_program_is_undecided() {
    let folder = Folder::with("p.dl", "n(0).\nn(Y) :- n(X), Y = X + 1.\n");
    assert_has(&folder.expect(3, "model p.dl --max-facts 1000").out, "--max-facts");
    assert_eq!(folder.answer(3, "model p.dl --timeout 0.05 --cert m.cert")["verdict"], "undecided");
    assert!(!folder.path("m.cert").exists());
}

#[test]
fn a_division_by_zero_is_an_error_at_its_rule() {
    let folder = Folder::with("p.dl", "n(0).\nm(Y) :- n(X), Y = 1 / X.\n");
    assert_has(&folder.expect(2, "model p.dl").err, "p.dl:2");
}

#[test]
fn each_rule_has_its_instances_and_the_facts_that_it_derives_first() {
    let program = "p(X, Z) :- p(X, Y), p(Y, Z).\np(X, Y) :- e(X, Y).\nfrom(X) :- p(X, _).
        win(X) :- e(X, Y), not win(Y).\nnone(X) :- e(X, X).\ne(1, 2). e(2, 3). e(3, 4). e(1, 3). p(1, 2).";
    let folder = Folder::with("p.dl", program);
    let rules = &folder.answer(0, "model p.dl --stats")["rules"];
    assert_eq!(each(rules, "number"), json!([1, 2, 3, 4, 5]));
    assert_eq!(each(rules, "instances"), json!([4, 4, 6, 2, 0]));
    assert_eq!(each(rules, "new_facts"), json!([2, 3, 3, 2, 0]));
    assert!(rules[0]["seconds"].as_f64().unwrap() > 0.0);
    assert_has(&folder.expect(0, "model p.dl --stats").out, "6           3  [3] from(X)");
    assert!(folder.answer(0, "model p.dl")["rules"].is_null());
}
