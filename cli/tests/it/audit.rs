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

const PEOPLE: &str = "student(erin). professor(alice). age(erin,17). researcher(X) :- student(X).
    person(X) :- researcher(X). may(X) :- student(X), not professor(X). minor(X) :- age(X,A), A < 18.";

/// Audits each case after the `start`, and lists those whose status is another.
#[track_caller]
fn assert_statuses(line: &str, start: &str, cases: &[(i32, &str)]) {
    let folder = Folder::with("p.dl", PEOPLE);
    let found = cases.iter().map(|&(status, text)| {
        folder.write("s.txt", &format!("{start}{text}"));
        (status, folder.run(line).status, text)
    });
    assert_eq!(Vec::from_iter(found.filter(|it| it.0 != it.1)), []);
}

#[test]
fn a_denied_step_or_premise_is_not_verified() {
    assert_statuses(
        "audit p.dl s.txt",
        "1. student(erin) (given)\n2. ",
        &[
            (1, "From 1, we cannot derive researcher(erin)."),
            (3, "Applying rule 1 does not give researcher(erin)."),
            (1, "By rule 1, it is not the case that researcher(erin)."),
            (1, "researcher(erin) doesn’t hold."),
            (3, "researcher(erin) from 1 (doesn’t hold)"),
            (3, "researcher(erin) from 1 (does not hold)"),
            (3, "researcher(erin) | from 1 | False |"),
            (1, "researcher(erin) because student(erin) is false"),
            (3, "researcher(erin) is dubious"),
            (1, "may(erin) fails because student(erin), not professor(erin)"),
            (3, "not professor(erin) fails"),
            (3, "researcher(erin) is incorrectly derived"),
            (0, "researcher(erin) is produced by rule 1"),
            (0, "not professor(erin), since no rule gives it"),
            (0, "not professor(erin) — no such fact"),
            (0, "researcher(erin) is therefore derived from 1"),
            (0, "may(erin) from 1, not professor(erin), as student(X), not professor(X) → may(X)"),
            (0, "age(erin,17)\n3. minor(erin) from 2, since 17 < 1,000"),
            (3, "age(erin,17)\n3. minor(erin) from 2, since 17 > 1,000"),
        ],
    );
    assert_statuses(
        "audit academic.ofn s.txt",
        "1. Dean ⊑ Professor\n2. Professor ⊑ Researcher\n",
        &[
            (1, "3. From 1 and 2, we cannot conclude Dean ⊑ Researcher."),
            (1, "## Conclusion: Dean ⋢ Researcher"),
            (0, "## Why Dean ⊑ Researcher\n3. Dean ⊑ Researcher from 1, 2"),
        ],
    );
}

#[test]
fn a_heading_a_goal_or_a_quotation_hides_no_claim() {
    assert_statuses(
        "audit p.dl s.txt",
        "1. student(erin) (given)\n",
        &[
            (1, "Claim: professor(X) :- student(X)."),
            (0, "Claim: researcher(X) :- student(X)."),
            (1, "So \"professor(erin)\" holds."),
            (3, "researcher(erin), as researcher(X) implies student(X)"),
            (3, "## Conclusion: professor(Erin)"),
            (1, "## Conclusion: admin(erin)"),
            (3, "## Conclusion: Erin is a professor"),
            (1, "### Step 2: profesor(erin)"),
            (1, "## student(erin) does not hold"),
            (0, "## Conclusion: student(erin)"),
            (0, "## ✅ Final Answer"),
            (0, "## Checking professor(erin)\nnot professor(erin)"),
            (0, "## Conclusion\n# Why Erin is a student"),
            (3, "## Conclusion\n# Why Erin is no student"),
        ],
    );
}

#[test]
fn an_undefined_premise_leaves_a_step_unsettled() {
    let program = "d(a). u(X) :- d(X), not u(X). q(X) :- d(X), not d(X).
        r(X) :- d(X). s(X) :- r(X). s(X) :- u(X). s(X) :- d(X), not u(X).";
    let folder = Folder::with("u.dl", program);
    for step in ["not q(a) because u(a)", "not q(a) because not u(a)", "s(a) because u(a)"] {
        folder.write("s.txt", step);
        assert_eq!(
            folder.answer(3, "audit u.dl s.txt --allow-gaps")["reason"],
            "unsettled",
            "{step}"
        );
    }
}

#[test]
fn an_entry_of_a_set_is_read_whole_and_with_its_number() {
    assert_statuses(
        "audit p.dl s.txt --from justification --goal researcher(erin)",
        "",
        &[
            (0, "student(erin), researcher(X) :- student(X)."),
            (0, "`researcher(X) :- student(X)`, `student(erin)`"),
            (1, "researcher(X) :- student(X), student(erin)."),
            (2, "researcher(X) :- student(X),\n  student(erin)."),
        ],
    );
    let line =
        "audit academic.ofn s.txt --from justification --goal \"Dean SubClassOf Researcher\"";
    assert_statuses(
        line,
        "1\n",
        &[
            (0, "Axiom 8: Dean SubClassOf Professor"),
            (1, "Axiom 3: Dean SubClassOf Professor"),
            (0, "[2] Dean SubClassOf Professor"),
            (1, "[3] Dean SubClassOf Professor"),
            (0, "Axiom 2: Dean SubClassOf Professor"),
            (0, "8. Dean SubClassOf Professor"),
            (1, "3. Dean SubClassOf Professor"),
            (1, "(3) Dean SubClassOf Professor"),
            (1, "A3: Dean SubClassOf Professor"),
            (0, "\n2. Dean SubClassOf Professor"),
            (2, "\nDean SubClassOf Professor"),
            (2, "\n8"),
            (2, "8\n# This is wrong"),
            (2, "Remove Dean SubClassOf Professor"),
            (2, "Dean SubClassOf Professor (is wrong:5)"),
        ],
    );
}

#[test]
fn words_that_are_not_read_are_named_and_may_be_marked_as_a_comment() {
    let folder = Folder::with("s.txt", "Dean ⊑ Professor\nThe ontology is inconsistent.");
    let answer = folder.answer(3, "audit academic.ofn s.txt");
    assert_eq!(answer["unread"], json!([{ "line": 2, "words": ["inconsistent"] }]));
    assert_has(answer["message"].as_str().unwrap(), "`inconsistent` on line 2");
    assert_has(answer["message"].as_str().unwrap(), "put % before");
    folder.write("s.txt", "Dean ⊑ Professor // of course\n% The ontology is inconsistent.");
    folder.expect(0, "audit academic.ofn s.txt");
}

#[test]
fn every_word_is_checked_or_asserts_nothing() {
    assert_statuses(
        "audit p.dl s.txt",
        "1. student(erin)\n2. researcher(erin)\n",
        &[
            (
                0,
                "Here is the next step:\n---\nUsing the second rule, we can now derive person(erin).",
            ),
            (0, "Erin is a researcher."),
            (0, "If student(X) and not professor(X), then may(X)."),
            (0, "may(erin), since student(erin) holds and professor(erin) is not given."),
            (0, "By rule 1, researcher(X) :- student(X)."),
            (0, "person(erin) by person(X) :- researcher(X) with X = erin"),
            (0, "### Step 3\nperson(erin)\n4. person(erin) is derived from 2"),
            (1, "professor(erin), obviously enough"),
            (1, "We cannot derive professor(erin) or student(erin)."),
            (1, "student(erin) given [2]"),
            (1, "Axiom 9: person(erin)"),
            (3, "Nothing else follows."),
            (1, "professor(erin) is not given, but it follows because student(erin)."),
            (3, "Step 1 follows from step 2."),
            (3, "It is an axiom."),
            (3, "Alice is a student."),
            (3, "student(erin) is the opposite of true"),
            (3, "person(erin) because researcher(erin) is given"),
            (3, "person(erin) by rule 2 with X = alice"),
            (3, "student(erin), professor1"),
            (3, "student(erin), neq(erin, erin)"),
            (3, "student(erin) → □"),
            (3, "Rule 2 says researcher(X) :- student(X)"),
            (1, "researcher(X) ↔ student(X)"),
            (3, "Checking professor(erin)\nTrue."),
            (3, "researcher(erin) requires professor(erin)\nnot professor(erin)"),
        ],
    );
}

#[test]
fn what_is_called_given_in_any_words_must_be() {
    for (status, fact) in [(0, "student(erin)"), (3, "researcher(erin)")] {
        let frames =
            ["_ is in the database", "The program states _", "By assumption, _", "As given, _"];
        let texts = frames.map(|it| it.replace('_', fact));
        assert_statuses("audit p.dl s.txt", "", &texts.each_ref().map(|it| (status, &**it)));
    }
    assert_statuses(
        "audit p.dl s.txt",
        "",
        &[
            (1, "Given facts:\n- student(erin)\n- researcher(erin)"),
            (0, "Given facts:\n- student(erin)\n\nresearcher(erin)"),
            (0, "Given:\nstudent(erin)\nSo researcher(erin)"),
            (1, "Premise 1: researcher(erin)"),
            (1, "Given:\nperson(X) :- researcher(X).\nstudent(erin) and researcher(erin)"),
            (0, "Following facts:\nresearcher(erin)"),
            (3, "researcher(erin)\nWe are given researcher(erin), so person(erin)"),
            (0, "The program entails researcher(erin)"),
            (0, "From the given facts, researcher(erin)"),
            (0, "researcher(erin)\nGiven researcher(erin), we have person(erin)"),
        ],
    );
}

#[test]
fn a_reason_in_any_words_is_checked() {
    assert_statuses(
        "audit p.dl s.txt",
        "student(erin)\n",
        &[
            (0, "professor(alice), and also researcher(erin)"),
            (3, "professor(alice) establishes researcher(erin)"),
            (3, "researcher(erin) is a consequence of professor(alice)"),
            (1, "researcher(erin), based on professor(alice)"),
            (0, "researcher(erin), based on student(erin)"),
            (1, "researcher(erin) because alice is a professor"),
            (0, "researcher(erin) because erin is a student"),
            (0, "researcher(erin) follows from the previous step"),
            (1, "professor(alice)\nresearcher(erin) follows from the previous step"),
            (0, "researcher(erin) by the first rule"),
            (1, "researcher(erin) by the third rule"),
            (1, "researcher(erin) by rules 1-4"),
            (1, "researcher(erin) by rule 3, researcher(X) :- student(X)"),
            (1, "researcher(erin) by researcher(X) → person(X)"),
            (0, "With X = erin:\nresearcher(erin)"),
            (3, "With X = alice:\nresearcher(erin)"),
            (3, "minor(erin) from age(erin,17) with X = 17, A = erin"),
            (0, "minor(erin) from age(erin,17) with X = erin, A = 17"),
            (3, "Answer = false:"),
            (3, "not professor(erin), but it is true"),
            (0, "age(erin,17) holds, but we cannot derive professor(erin)"),
        ],
    );
}

#[test]
fn a_step_may_go_on_over_several_lines() {
    for (status, reason) in [(0, "student(erin)"), (1, "professor(alice)")] {
        let frames = [
            "researcher(erin) because\n_",
            "researcher(erin)\n  because _",
            "researcher(erin) :- % by the first rule\n  _.",
            "Since _, we get:\n\nresearcher(erin)",
            "may(erin) because:\n- not professor(erin)\n- _",
            "researcher(erin)\n  (from _)",
            "researcher(erin)\nThis follows from _.",
            "Since _,\nresearcher(erin)",
            "1. From _:\nresearcher(erin)",
        ];
        let texts = frames.map(|it| it.replace('_', reason));
        assert_statuses("audit p.dl s.txt", "", &texts.each_ref().map(|it| (status, &**it)));
    }
}

#[test]
fn an_owl_step_may_not_cite_what_plays_no_part() {
    assert_statuses(
        "audit academic.ofn s.txt",
        "1. Dean ⊑ Professor\n2. Professor ⊑ Researcher\n3. Student ⊑ Researcher\n",
        &[
            (0, "Dean ⊑ Researcher by axiom 1"),
            (1, "Dean ⊑ Researcher by axiom 7"),
            (1, "Dean ⊑ Researcher from 1, 3"),
            (1, "Dean ⊑ Professor from 3"),
            (1, "Dean ⊑ Professor (axioms 8 and 7)"),
        ],
    );
    let folder = Folder::with_axioms(
        "SubClassOf(:A ObjectUnionOf(:B :C)) SubClassOf(:B :D) SubClassOf(:C :D) SubClassOf(:E :F)",
    );
    for (status, grounds) in [(0, "by axiom 3"), (0, "from 1, 2"), (1, "from 1, 2, 3")] {
        folder.write("s.txt", &format!("1. A ⊑ B ⊔ C\n2. B ⊑ D\n3. E ⊑ F\n4. A ⊑ D {grounds}"));
        folder.expect(status, "audit o.ofn s.txt");
    }
    folder.write("s.txt", "A ⊑ B ⊔ C\nB ⊑ D\nC ⊑ D\nA ⊑ D by axiom 4");
    assert_eq!(folder.answer(1, "audit o.ofn s.txt")["reason"], "rule-misapplied");
}

#[test]
fn a_trace_may_not_hold_more_than_is_read() {
    let folder = Folder::with("p.rls", "e(a). f(?X) :- e(?X).");
    let given = json!({ "rule": "Asserted", "conclusion": "e(a)", "premises": [] });
    let step = json!({ "rule": "f(?X) :- g(?X) .", "conclusion": "f(a)", "premises": ["e(a)"] });
    let label = json!({ "symbol": "e", "terms": [{ "constant": "a" }], "negated": true });
    for (unread, trace) in [
        ("\"answer\"", json!({ "finalConclusion": [], "inferences": [given], "answer": "f(b)" })),
        ("f(?X) :- g(?X) .", json!({ "finalConclusion": [], "inferences": [given, step] })),
        ("\"negated\"", json!({ "trees": [{ "node": { "label": label, "children": [] } }] })),
        ("\"premises\"", json!({ "proof": { "axiom": "e(a)", "premises": "f(b)" } })),
    ] {
        folder.write("t.json", &trace.to_string());
        let answer = folder.answer(3, "audit p.rls t.json --allow-gaps");
        assert_eq!(answer["unread"][0]["words"], json!([unread]));
        folder.expect(0, "audit p.rls t.json --allow-gaps --allow-skipped");
    }
}

#[test]
fn rows_in_a_file_of_another_name_are_not_passed_over() {
    for name in ["person.json", "person", "PERSON.txt", "person.csv.bz2", "more/people.csv"] {
        let folder = Folder::new();
        folder.expect(0, "model academic.dl -D out");
        std::fs::create_dir(folder.path("out/more")).unwrap();
        folder.write(&format!("out/{name}"), "zed\n");
        assert_eq!(folder.answer(3, "audit academic.dl out")["reason"], "not-audited", "{name}");
    }
}

#[test]
fn a_set_may_not_claim_more_than_is_audited() {
    assert_statuses(
        "audit academic.ofn s.txt --from justification --goal \"Dean SubClassOf Researcher\"",
        "",
        &[
            (0, "The justification is:\nDean ⊑ Professor and Professor ⊑ Researcher"),
            (2, "All justifications:\n1, 8"),
            (2, "The repair is:\n1, 8"),
            (2, "Dean ⊑ Professor entails Professor ⊑ Researcher"),
            (2, "Goal: Dean ⊑ Professor\nProfessor ⊑ Researcher"),
            (2, "Derived:\n1, 8"),
            (0, "1\nDean ⊑ Professor (examples/academic.ofn:10)"),
            (1, "1\nDean ⊑ Professor (academic.ofn:9)"),
            (1, "1\nDean ⊑ Professor (other.ofn:10)"),
            (2, "# Justification (academic.ofn:10)\n1, 8"),
        ],
    );
    assert_statuses(
        "audit p.dl s.txt --from repair --goal researcher(erin)",
        "",
        &[(0, "Repair:\n1"), (2, "Justification:\n1"), (2, "student(erin) entails the goal")],
    );
}

#[test]
fn a_reason_on_a_line_of_its_own_is_no_step() {
    assert_statuses(
        "audit p.dl s.txt",
        "student(erin)\n(given)\nresearcher(erin)\n",
        &[
            (0, ""),
            (1, "(given)"),
            (3, "Reason: given"),
            (3, "Reason: professor(alice)"),
            (3, "Because professor(alice) holds."),
            (3, "  - from professor(alice)"),
            (3, "person(erin) from the given fact researcher(erin)"),
            (0, "may(erin) from the given fact student(erin)"),
            (0, "Using person(X) :- researcher(X):\nperson(erin)"),
            (1, "Using researcher(X) :- student(X):\nperson(erin)"),
            (0, "17 < 18\nminor(erin)"),
            (1, "17 > 18\nminor(erin)"),
        ],
    );
}

#[test]
fn any_label_or_count_in_a_set_is_right_or_refused() {
    assert_statuses(
        "audit p.dl s.txt --from justification --goal researcher(erin)",
        "",
        &[
            (0, "Fact 1: student(erin)\nRule 1: researcher(X) :- student(X)."),
            (0, "Fact 1: student(erin)\nRule 2: researcher(X) :- student(X)."),
            (2, "Fact 30: student(erin)\nresearcher(X) :- student(X)."),
            (2, "student(erin)\nRule 90: researcher(X) :- student(X)."),
            (0, "One justification:\nstudent(erin)\nresearcher(X) :- student(X)."),
            (2, "One axiom:\nstudent(erin)\nresearcher(X) :- student(X)."),
            (2, "The first rule: researcher(X) :- student(X).\nstudent(erin)"),
        ],
    );
}

#[test]
fn rules_may_be_listed_but_not_drawn_from_each_other() {
    assert_statuses(
        "audit p.dl s.txt",
        "student(erin)\nresearcher(erin)\n",
        &[
            (0, "We use `researcher(X) :- student(X)` and `person(X) :- researcher(X)`."),
            (0, "Using `researcher(X) :- student(X)`, `person(X) :- researcher(X)`:"),
            (0, "First apply `researcher(X) :- student(X)`, then `person(X) :- researcher(X)`."),
            (0, "We use student(X) → researcher(X) and researcher(X) → person(X)."),
            (0, "student(X) → researcher(X) → person(X)"),
            (1, "student(X) → researcher(X), so researcher(X) → person(X)"),
            (3, "Since student(X) → researcher(X), researcher(X) → person(X)"),
            (3, "researcher(X) :- student(X) implies person(X) :- researcher(X)"),
            (3, "person(X) :- researcher(X) because researcher(X) :- student(X)"),
            (3, "Since `researcher(X) :- student(X)` holds, `person(X) :- researcher(X)`."),
            (3, "`researcher(X) :- student(X)` is `person(X) :- researcher(X)`"),
        ],
    );
}

#[test]
fn a_name_or_constant_of_a_trace_is_one_token() {
    let folder = Folder::with("p.rls", r#"e("a", "b"). f("a")."#);
    for (status, symbol, constant) in
        [(0, "f", r#""a""#), (1, r#"f("a"). %"#, "z"), (1, "e", r#""a", "b""#)]
    {
        let label = json!({ "symbol": symbol, "terms": [{ "constant": constant }] });
        let trace = json!({ "trees": [{ "node": { "label": label, "children": [] } }] });
        folder.write("t.json", &trace.to_string());
        folder.expect(status, "audit p.rls t.json");
    }
}
