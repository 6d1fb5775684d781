//! `audit`

use serde_json::{Value, json};

use crate::{Folder, PARTIAL, assert_has, ontology};

fn numbers(axioms: &Value) -> Vec<u64> {
    axioms.as_array().unwrap().iter().map(|it| it["number"].as_u64().unwrap()).collect()
}

#[test]
fn nemos_own_notation_is_read() {
    let folder = Folder::with("who.csv", "Jean-Paul\n");
    for (program, rule, conclusion, premise) in [
        (
            "@import q :- csv{resource=\"who.csv\"} . p(?X) :- q(?X) .",
            "p(?X) :- q(?X) .",
            "p(Jean-Paul)",
            "q(Jean-Paul)",
        ),
        (
            "q(5,3,1) . p(?X - (?Y - ?Z)) :- q(?X,?Y,?Z) .",
            "p(?X - ?Y - ?Z) :- q(?X, ?Y, ?Z) .",
            "p(3)",
            "q(5, 3, 1)",
        ),
        (
            "q(8, \"a, (b\") . p(?W, ?S) :- q(?X, ?S), ?W = 9 * (?X / (1 + 2)), 0 < ABS(?W) .",
            "p(?W, ?S) :- q(?X, ?S), ?W = 9 * ?X / (1 + 2), 0 < ABS(?W) .",
            "p(18, \"a, (b\")",
            "q(8, \"a, (b\")",
        ),
        (
            "@prefix ex: <http://e.org/> . @base <urn:b:> . ex:q(ex:a) . ex:out(?X, b) :- ex:q(?X), ~ex:q(b) .",
            "http://e.org/out(?X, <urn:b:b>) :- http://e.org/q(?X), ~http://e.org/q(<urn:b:b>) .",
            "http://e.org/out(<http://e.org/a>, <urn:b:b>)",
            "http://e.org/q(<http://e.org/a>)",
        ),
    ] {
        folder.write("p.rls", program);
        let given = json!({ "rule": "Asserted", "conclusion": premise, "premises": [] });
        for (status, rule) in [(0, rule.into()), (1, rule.replace(" .", ", 1 = 1 ."))] {
            let step = json!({ "rule": rule, "conclusion": conclusion, "premises": [premise] });
            let trace = json!({ "finalConclusion": [conclusion], "inferences": [step, given] });
            folder.write("t.json", &trace.to_string());
            folder.expect(status, "audit p.rls t.json");
        }
    }
}

#[test]
fn a_valid_derivation_is_certified_with_its_own_steps() {
    let folder = Folder::with("s.txt", include_str!("../../../examples/audit/steps.txt"));
    let answer = folder.answer(0, "audit academic.dl s.txt --cert c.json");
    assert_eq!((&answer["bridged"], &answer["valid_as_written"]), (&json!(0), &json!(true)));
    folder.expect(0, "check academic.dl c.json --entails person(erin)");
    let certificate: Value = serde_json::from_str(&folder.read("c.json")).unwrap();
    assert_eq!(certificate.to_string().matches("\"rule\"").count(), 2);
    let missed = folder.answer(1, "audit academic.dl s.txt --goal person(bob)");
    assert_eq!(missed["reason"], "goal-not-reached");
    folder.expect(2, "audit academic.dl s.txt --cert s.txt");
}

#[test]
fn a_gap_passes_only_when_allowed_and_never_as_written() {
    let folder = Folder::with("s.txt", include_str!("../../../examples/audit/skips.txt"));
    let strict = folder.answer(1, "audit academic.ofn s.txt");
    assert_eq!((&strict["reason"], &strict["step"]), (&json!("skips-steps"), &json!(2)));
    let lenient = folder.answer(0, "audit academic.ofn s.txt --allow-gaps");
    assert_eq!((&lenient["bridged"], &lenient["valid_as_written"]), (&json!(1), &json!(false)));
    assert_has(&folder.expect(0, "audit academic.ofn s.txt --allow-gaps").out, "not as written");
}

#[test]
fn a_file_that_proves_nothing_does_not_pass() {
    let folder = Folder::with("prose.txt", "Trust me.\n");
    folder.expect(2, "audit academic.dl prose.txt");
    folder.write("none.json", r#"{ "proof": { "axiom": "Tuple not found" } }"#);
    assert_eq!(folder.answer(1, "audit academic.dl none.json")["reason"], "goal-not-reached");
}

#[test]
fn a_step_is_not_called_false_where_an_unsupported_axiom_might_prove_it() {
    let folder = Folder::with_axioms(PARTIAL);
    folder.write("s.txt", "B SubClassOf A");
    assert_eq!(folder.answer(3, "audit o.ofn s.txt")["reason"], "unsettled");
    assert_eq!(folder.answer(1, "audit o.ofn s.txt --ignore-unsupported")["reason"], "false");
}

#[test]
fn a_deleted_and_an_added_row_are_both_caught() {
    let folder = Folder::new();
    folder.expect(0, "model academic.dl -D out");
    folder.expect(0, "audit academic.dl out");
    folder.write("out/person.csv", &folder.read("out/person.csv").replace("erin", "zed"));
    let answer = folder.answer(1, "audit academic.dl out");
    assert_eq!((&answer["wrong_count"], &answer["missing_count"]), (&json!(1), &json!(1)));
    assert_eq!(answer["wrong"][0]["text"], "person(zed)");
    assert_has(answer["wrong"][0]["explanation"].as_str().unwrap(), "researcher(zed)");
    assert_eq!(answer["missing"][0]["text"], "person(erin)");
    assert_has(answer["missing"][0]["explanation"].as_str().unwrap(), "student(erin)");

    std::fs::remove_file(folder.path("out/person.csv")).unwrap();
    let answer = folder.answer(1, "audit academic.dl out --limit 2");
    assert_eq!((&answer["reason"], &answer["missing_count"]), (&json!("missing-row"), &json!(5)));
    assert_eq!(answer["missing"].as_array().unwrap().len(), 2);
}

#[test]
fn rows_may_come_in_any_order_with_commas_and_computed_values() {
    let folder = Folder::with(
        "p.dl",
        ".decl s(x: symbol) .decl t(x: symbol, n: number) .output s, t\n\
         s(\"\"). s(\"a\"). t(cat(X, \"!\"), strlen(X)) :- s(X).",
    );
    folder.write("s.csv", "a\n\n");
    folder.write("t.csv", "a!,1\r\n\"!\",0\r\n");
    assert_eq!(folder.answer(0, "audit p.dl .")["right_count"], 4);
    folder.write("t.csv", "a!\t1\n!\n");
    assert_has(&folder.expect(2, "audit p.dl t.csv").err, "t.csv:2");
}

#[test]
fn a_taxonomy_is_compared_in_both_directions() {
    let folder = Folder::with("t.ofn", include_str!("../../../examples/audit/taxonomy.ofn"));
    let answer = folder.answer(1, "audit academic.ofn t.ofn");
    assert_eq!(answer["wrong"][0]["text"], "Professor SubClassOf SeniorResearcher");
    assert_eq!(answer["missing"][0]["text"], "Dean SubClassOf SeniorResearcher");
    for name in ["own.ofn", "own.tsv"] {
        folder.expect(0, &format!("classify academic.ofn -o {name}"));
        folder.expect(0, &format!("audit academic.ofn {name}"));
    }
    let is_kept = |line: &&str| !(line.contains("#Dean\t") && line.ends_with("#Person"));
    let pairs = folder.read("own.tsv");
    for separator in ["\"\t\"", "\",\"", "\";\""] {
        let quoted = |line: &str| format!("\"{}\"\r\n", line.replace('\t', separator));
        folder.write("saved.CSV", &pairs.lines().map(quoted).collect::<String>());
        folder.expect(0, "audit academic.ofn saved.CSV");
    }
    folder.write("own.tsv", &pairs.lines().filter(is_kept).collect::<Vec<_>>().join("\n"));
    assert_eq!(folder.answer(1, "audit academic.ofn own.tsv")["reason"], "missing-subsumption");
}

#[test]
fn the_other_axioms_of_a_taxonomy_are_judged_too() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A :B) ClassAssertion(:A :a) Declaration(NamedIndividual(:b))",
    );
    for (status, more) in
        [(0, "ClassAssertion(:B :a)"), (1, "ClassAssertion(:B :b)"), (1, "SubClassOf(:New :B)")]
    {
        folder.write("t.ofn", &ontology(&format!("SubClassOf(:A :B) {more}")));
        assert_eq!(folder.answer(status, "audit o.ofn t.ofn")["wrong_count"], status);
    }
}

#[test]
fn a_claimed_set_must_be_sufficient_and_minimal() {
    let folder = Folder::new();
    for (from, set, reason, key, axioms) in [
        ("justification", "1, 8", None, "axioms", vec![1, 8]),
        ("justification", "1 3 8", Some("not-minimal"), "spare", vec![3]),
        ("justification", "- Dean ⊑ Professor", Some("not-sufficient"), "lacking", vec![1]),
        ("repair", "SubClassOf(:Dean :Professor)\n9", None, "axioms", vec![8, 9]),
        ("repair", "8 9 12", Some("not-minimal"), "spare", vec![12]),
        ("repair", "8", Some("not-sufficient"), "surviving", vec![5, 9]),
    ] {
        folder.write("set.txt", set);
        let line = format!(
            "audit academic.ofn set.txt --from {from} --goal \"Dean SubClassOf Researcher\""
        );
        let answer = folder.answer(i32::from(reason.is_some()), &line);
        assert_eq!((answer["reason"].as_str(), numbers(&answer[key])), (reason, axioms), "{set}");
    }
}

#[test]
fn a_claimed_set_holds_clauses_of_the_program_alone() {
    let folder = Folder::with("set.txt", "student(erin). researcher(Y) :- student(Y).\n");
    let line = "audit academic.dl set.txt --from justification";
    folder.expect(0, &format!("{line} --goal researcher(erin)"));
    assert_eq!(folder.answer(1, &format!("{line} --goal person(zed)"))["reason"], "not-sufficient");
    folder.expect(2, line);
    folder.write("set.txt", "researcher(erin).\n");
    assert_eq!(
        folder.answer(1, &format!("{line} --goal researcher(erin)"))["reason"],
        "invented-premise"
    );
}
