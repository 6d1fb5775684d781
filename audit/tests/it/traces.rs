//! What engines write.

use serde_json::{Value, json};
use whycert_audit::Fault::*;
use whycert_audit::{Audit, Trace};
use whycert_syntax::Document;

use crate::{audit, faults, program};

const SOUFFLE: &str = r#"
.decl e(x: symbol, y: symbol)
.decl p(x: symbol, y: symbol)
.decl top(x: symbol)
.decl size(n: number)
e("a", "b"). e("b", "c"). e("x\", \"y", "z;").
p(X, Y) :- e(X, Y).
p(X, Z) :- p(X, Y), e(Y, Z), X != Z.
top(X) :- p(X, _), !e(_, X).
size(N) :- N = count : { e(_, _) }.
"#;
const NEMO: &str = "e(a, b). e(b, c). p(?X, ?Y) :- e(?X, ?Y). p(?X, ?Z) :- p(?X, ?Y), p(?Y, ?Z).";

fn run(document: &Document, text: &str) -> Audit {
    audit(Trace::detect(text).unwrap().read(document, text, "trace.json".as_ref()).unwrap())
}

fn node(conclusion: &str, children: &[Value]) -> Value {
    json!({ "premises": conclusion, "rule-number": "(R1)", "children": children })
}

fn leaf(text: &str) -> Value {
    json!({ "axiom": text })
}

fn souffle(proof: Value) -> Audit {
    run(&program(SOUFFLE, "p.dl"), &json!({ "proof": proof }).to_string().replace(';', "\\;"))
}

#[test]
fn souffle_is_read_with_its_quirks() {
    let ab = node(r#"p("a", "b")"#, &[leaf(r#"e("a", "b")"#)]);
    for proof in [
        node(r#"p("a", "c")"#, &[ab.clone(), leaf(r#"e("b", "c")"#), leaf("11 != 13")]),
        node(r#"top("a")"#, &[ab.clone(), leaf(r#"!e("", "a")"#)]),
        node(r#"p("x", "y", "z;")"#, &[leaf(r#"e("x", "y", "z;")"#)]),
        node(r#"top("a")"#, &[node("+disconnected0()", &[ab])]),
        leaf("size(3)"),
        node(
            r#"p("a", "b")"#,
            &[node(
                r#"@interm_out.p.{bf}("a", "b")"#,
                &[leaf(r#"@magic.@interm_out.p.{bf}("a")"#), leaf(r#"@split_in.e("a", "b")"#)],
            )],
        ),
    ] {
        assert_eq!(souffle(proof.clone()).first_fault(false), None, "{proof}");
    }
}

#[test]
fn a_cut_or_inlined_step_is_a_gap_and_a_forged_one_is_not() {
    for (proof, fault) in [
        (node(r#"p("a", "c")"#, &[leaf("subproof p(0)"), leaf(r#"e("b", "c")"#)]), SkipsSteps),
        (node(r#"top("a")"#, &[leaf(r#"e("a", "b")"#)]), SkipsSteps),
        (node(r#"p("c", "a")"#, &[leaf("subproof p(0)")]), False),
        (node(r#"p("a", "b")"#, &[leaf(r#"e("b", "c")"#)]), RuleMisapplied),
        (leaf(r#"p("a", "b")"#), InventedPremise),
        (leaf("size(4)"), InventedPremise),
    ] {
        let found = souffle(proof.clone());
        assert_eq!(found.first_fault(false).map(|it| it.0), Some(fault), "{proof}");
        assert_eq!(found.first_fault(true).is_none(), fault == SkipsSteps, "{proof}");
    }
}

#[test]
fn a_deep_proof_about_an_endless_program_is_checked() {
    let (document, depth) = (program(".decl n(x: number) n(0). n(X + 1) :- n(X).", "p.dl"), 3000);
    let opening = (1..=depth).rev().map(|n| format!(r#"{{"premises": "n({n})", "children": ["#));
    let text = format!(
        r#"{{"proof": {}{{"axiom": "n(0)"}}{}}}"#,
        opening.collect::<String>(),
        "]}".repeat(depth)
    );
    assert_eq!(faults(&run(&document, &text)), vec![None; depth + 1]);
}

#[test]
fn nemo_steps_come_in_any_order_and_must_name_their_rule() {
    let step = |rule, conclusion, premises: &[&str]| json!({ "rule": rule, "conclusion": conclusion, "premises": premises });
    let (base, chain) = ("p(?A, ?B) :- e(?A, ?B) .", "p(?X, ?Z) :- p(?X, ?Y), p(?Y, ?Z) .");
    let given = step("Asserted", "e(a, b)", &[]);
    for (goal, first, fault) in [
        ("p(a, b)", step(base, "p(a, b)", &["e(a, b)"]), None),
        ("p(b, c)", step(base, "p(a, b)", &["e(a, b)"]), Some(GoalNotReached)),
        ("p(a, b)", step(chain, "p(a, b)", &["e(a, b)"]), Some(RuleMisapplied)),
        ("p(a, b)", step("p(?X, ?Y) :- e(?Y, ?X) .", "p(a, b)", &["e(a, b)"]), Some(SkipsSteps)),
        ("p(a, b)", step("Asserted", "p(a, b)", &[]), Some(InventedPremise)),
        ("p(a, a)", step(chain, "p(a, a)", &["p(a, a)", "p(a, a)"]), Some(Circular)),
    ] {
        let text = json!({ "finalConclusion": [goal], "inferences": [first, given] }).to_string();
        assert_eq!(
            run(&program(NEMO, "p.rls"), &text).first_fault(false).map(|it| it.0),
            fault,
            "{text}"
        );
    }
}

#[test]
fn a_leaf_may_follow_by_a_rule_with_no_positive_atom() {
    let document = program("blocked(b). ok(a) :- not blocked(a). ok(b) :- not blocked(b).", "p.lp");
    for (name, is_valid) in [("a", true), ("b", false)] {
        let label = json!({ "symbol": "ok", "terms": [{ "constant": name }] });
        let file = json!({ "trees": [{ "node": { "label": label, "children": [] } }] });
        assert_eq!(faults(&run(&document, &file.to_string())) == [None], is_valid);
    }
}

#[test]
fn certifying_datalog_is_judged_by_the_users_program_in_each_format() {
    let atom = |symbol, last| json!({ "symbol": symbol, "terms": [{ "constant": "a" }, { "constant": last }] });
    for (last, expected) in [("b", [None, None]), ("z", [Some(InventedPremise), Some(False)])] {
        let (e, p) = (atom("e", last), atom("p", last));
        let tree = json!({ "node": { "label": p, "children": [{ "node": { "label": e, "children": [] } }] } });
        let ordered =
            json!([{ "label": e, "predecessors": [] }, { "label": p, "predecessors": [0] }]);
        for mut file in [
            json!({ "trees": [tree] }),
            json!({ "graph": { "edges": [{ "vertex": p, "predecessors": [e] }] } }),
            json!({ "graph": { "edges": ordered } }),
        ] {
            file["program"] = json!([{ "head": e, "body": [] }]);
            assert_eq!(
                faults(&run(&program(NEMO, "p.rls"), &file.to_string())),
                expected,
                "{file}"
            );
        }
    }
}

#[test]
fn malformed_json_is_an_error_with_its_line() {
    let document = program(SOUFFLE, "p.dl");
    for text in [
        "\n{\"proof\": ",
        "{\n\"proof\" 1}",
        "\n{\"proof\": [}",
        "{\"proof\": {},\n\"proof\": {}}",
        "{\"proof\": {\"axiom\": \"size(3)\"}, \"rules\": [{\"a\": 1,\n\"a\": 2}]}",
        "\n{}",
    ] {
        let error = Trace::Souffle.read(&document, text, "t.json".as_ref()).unwrap_err();
        assert_eq!(error.place.line, 2, "{text}: {error}");
    }
}

#[test]
fn a_label_holds_one_atom_or_test_and_no_more() {
    let with = |label| node(r#"p("a", "b")"#, &[leaf(r#"e("a", "b")"#), leaf(label)]);
    for label in [r#"contains("a", "ab")"#, "1 <= 2", "+disconnected0()", "subproof e(0)"] {
        assert_eq!(souffle(with(label)).first_fault(true), None, "{label}");
    }
    for label in [
        r#"1 p("c","a") 2"#,
        r#"match(so p("c", "a"))"#,
        r#"subproof of p("c", "a")"#,
        r#"+p("c", "a")"#,
        r#"+disconnected0(), p("c", "a")"#,
        r#"@magic.p("a") and p("c", "a")"#,
        r#"e.{is_false}("a", "b")"#,
        r#"@split_in not.e("a", "b")"#,
        r#"e("a", "b"). // and p("c", "a")"#,
        r#"/* not */ e("a", "b")"#,
    ] {
        assert!(souffle(with(label)).first_fault(true).is_some(), "{label}");
    }
    let text = json!({ "proof": { "axiom": "size(3)", "rule-number": "size(4)" } }).to_string();
    assert!(Trace::Souffle.read(&program(SOUFFLE, "p.dl"), &text, "t".as_ref()).is_err());
    let step = json!({ "rule": "Asserted", "conclusion": "e(a, b). % e(b, a)", "premises": [] });
    let text = json!({ "finalConclusion": ["e(a, b)"], "inferences": [step] }).to_string();
    assert_eq!(faults(&run(&program(NEMO, "p.rls"), &text)), [Some(InventedPremise)]);
}
