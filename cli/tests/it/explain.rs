use serde_json::{Value, json};

use crate::{Folder, PARTIAL, assert_has, ontology};

const DEAN: &str = "academic.ofn \"Dean SubClassOf Researcher\"";

fn numbers(sets: &Value) -> Value {
    let set = |set: &Value| {
        set.as_array().unwrap().iter().map(|it| it["number"].clone()).collect::<Value>()
    };
    sets.as_array().unwrap().iter().map(set).collect()
}

#[test]
fn both_methods_find_all_justifications() {
    let folder = Folder::new();
    for method in ["trace", "hst"] {
        let answer = folder.answer(0, &format!("justify {DEAN} --all --method {method}"));
        assert_eq!(numbers(&answer["justifications"]), json!([[1, 8], [5, 9], [4, 5, 8]]));
        assert_eq!(answer["complete"], true);
        assert_eq!(answer["stats"]["nodes"], if method == "hst" { json!(13) } else { Value::Null });
    }
    let one = &folder.answer(0, &format!("justify {DEAN} --method hst"))["justifications"];
    assert_eq!(numbers(one), json!([[4, 5, 8]]));
    assert_eq!(
        one[0][2],
        json!({ "number": 8, "text": "Dean SubClassOf Professor", "source": "academic.ofn:10" })
    );
}

#[test]
fn a_datalog_justification_has_facts_and_rules() {
    let answer = Folder::new().answer(0, "justify academic.dl grandAdvisor(alice,carol) --all");
    assert_eq!(numbers(&answer["justifications"]), json!([[6, 7, 27]]));
}

#[test]
fn repairs_are_all_or_smallest() {
    let folder = Folder::new();
    let repairs =
        |options| numbers(&folder.answer(0, &format!("repair {DEAN} {options}"))["repairs"]);
    assert_eq!(repairs("--all"), json!([[1, 5], [5, 8], [8, 9], [1, 4, 9]]));
    assert_eq!(repairs("--all --smallest"), json!([[1, 5], [5, 8], [8, 9]]));
    assert_eq!(repairs("--smallest")[0].as_array().unwrap().len(), 2);
}

#[test]
fn several_goals_are_repaired_at_once_or_each() {
    let folder = Folder::new();
    let line =
        "repair academic.ofn \"Dean SubClassOf Professor\" \"Student SubClassOf Researcher\" --all";
    assert_eq!(numbers(&folder.answer(0, line)["repairs"]), json!([[2, 8]]));
    let each = folder.answers(0, &format!("{line} --each"));
    assert_eq!(
        each.iter().map(|it| numbers(&it["repairs"])).collect::<Value>(),
        json!([[[8]], [[2]]])
    );
}

#[test]
fn kept_axioms_are_in_no_repair() {
    let folder = Folder::with("keep.txt", "Dean SubClassOf Professor\n");
    let line = format!("repair {DEAN} --all --keep keep.txt");
    assert_eq!(numbers(&folder.answer(0, &line)["repairs"]), json!([[1, 5], [1, 4, 9]]));
    assert_has(
        &folder.expect(1, &format!("repair {DEAN} --keep academic.ofn")).out,
        "no minimal repair",
    );
    folder.write("keep.txt", "\nDean SubClassOf Person\n");
    assert_has(&folder.expect(2, &line).err, "keep.txt:2");
}

#[test]
fn an_ontology_can_say_what_to_keep() {
    let folder = Folder::with_axioms("SubClassOf(:A :B) SubClassOf(:B :C)");
    folder.write("keep.ofn", &ontology("SubClassOf(:A :B) SubClassOf(:Other :B)"));
    let answer = folder.answer(0, "repair o.ofn \"A SubClassOf C\" --all --keep-shared keep.ofn");
    assert_eq!(numbers(&answer["repairs"]), json!([[2]]));
}

#[test]
fn a_goal_that_does_not_follow_is_refuted() {
    for command in ["justify", "repair"] {
        let out = Folder::new()
            .expect(1, &format!("{command} academic.ofn \"Student SubClassOf Professor\""))
            .out;
        assert_has(&out, "is not entailed");
    }
}

#[test]
fn a_limit_ends_with_what_was_found() {
    let folder = Folder::new();
    let answer = folder.answer(3, &format!("justify {DEAN} --all --limit 2 --cert c.cert"));
    assert_eq!(
        (answer["justifications"].as_array().unwrap().len(), &answer["complete"]),
        (2, &json!(false))
    );
    assert_has(&folder.expect(0, "check academic.ofn c.cert").out, "at least 2");
    folder.expect(0, &format!("justify {DEAN} --all --limit 3"));
}

#[test]
fn with_no_time_the_list_is_empty_and_not_complete() {
    let answer = Folder::new().answer(3, &format!("justify {DEAN} --all --timeout 0"));
    assert_eq!((&answer["justifications"], &answer["complete"]), (&json!([]), &json!(false)));
}

#[test]
fn one_justification_stands_whatever_is_left_out_but_a_list_does_not() {
    let folder = Folder::with_axioms(PARTIAL);
    folder.expect(0, "justify o.ofn \"A SubClassOf B\"");
    let answer = folder.answer(3, "justify o.ofn \"A SubClassOf B\" --all");
    assert_eq!(
        (numbers(&answer["justifications"]), &answer["complete"]),
        (json!([[1]]), &json!(false))
    );
    folder.expect(3, "repair o.ofn \"A SubClassOf B\"");
    folder.expect(0, "repair o.ofn \"A SubClassOf B\" --ignore-unsupported");
}
