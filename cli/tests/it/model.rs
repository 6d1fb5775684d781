use serde_json::json;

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
