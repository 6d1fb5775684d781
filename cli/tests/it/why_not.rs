//! The reason for a false Datalog goal.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

fn why_not(program: &str, goal: &str) -> (String, Value) {
    let folder = Folder::with("p.dl", program);
    folder.write("goals.txt", goal);
    let line = "prove p.dl --goals goals.txt";
    (folder.expect(1, line).out, folder.answer(1, line)["why_not"].take())
}

fn causes(account: &Value) -> Vec<&str> {
    account["causes"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
}

fn edges(range: std::ops::Range<u32>) -> String {
    range.map(|it| format!("next({it}, {}).\n", it + 1)).collect()
}

#[test]
fn a_negated_fact_is_blamed_and_not_an_edge_that_never_was() {
    let program = r#".decl next(a:number,b:number) .decl kill(p:number) .decl at(v:symbol,h:symbol,p:number)
next(1,2). next(2,3). next(3,4). kill(3).
at("x","h",1).
at(v,h,q) :- at(v,h,p), next(p,q), !kill(p).
.output at"#;
    let (out, account) = why_not(program, r#"at("x","h",4)"#);
    assert_has(&out, "fails: !kill(3)");
    assert_eq!(causes(&account), ["kill(3)"], "{out}");
    assert_eq!(account["causes"][0]["axiom"]["source"], "p.dl:2");
}

#[test]
fn the_cause_is_found_at_the_far_end_of_a_recursion() {
    let rules =
        "at(Q) :- start(Q).\nat(Q) :- at(P), next(P, Q), not kill(P).\nstart(0). kill(500).\n";
    let (out, account) = why_not(&format!("{rules}{}{}", edges(0..70), edges(71..300)), "at(300)");
    assert_eq!(causes(&account)[0], "next(70, 71)", "{out}");
    assert_has(&out, "more levels of [2]");
    assert!(out.lines().count() < 60, "{out}");
    let (out, account) = why_not(&format!("{rules}kill(70).\n{}", edges(0..300)), "at(300)");
    assert!(causes(&account)[..2].contains(&"kill(70)"), "{out}");
}

#[test]
fn a_derived_fact_that_is_in_the_way_is_followed_into_its_proof() {
    let program = "user(ann). user(bob). debt(ann, 9). excused(bob).
        banned(X) :- debt(X, N), N > 5, not excused(X).
        allowed(X) :- user(X), not banned(X).";
    let (out, account) = why_not(program, "allowed(ann)");
    for part in ["fails: not banned(ann)", "rests on: debt(ann, 9)", "rests on: not excused(ann)"] {
        assert_has(&out, part);
    }
    let mut found = causes(&account);
    found.sort_unstable();
    assert_eq!(found, ["debt(ann, 9)", "excused(ann)"]);
}

#[test]
fn an_aggregate_shows_the_value_that_it_has() {
    let program =
        ".decl vote(x:symbol, by:number) .decl votes(x:symbol, n:number) .decl won(x:symbol)
        vote(\"a\", 1). vote(\"a\", 2).
        votes(x, n) :- vote(x, _), n = count : { vote(x, _) }.
        won(x) :- vote(x, _), count : { vote(x, _) } >= 3.";
    let (out, account) = why_not(program, r#"votes("a", 5)"#);
    assert_eq!(account["causes"][0]["value"], "2", "{out}");
    assert_has(&out, "the value is 2");
    let (out, account) = why_not(program, r#"won("a")"#);
    assert_eq!(causes(&account)[0], "3 <= 2", "{out}");
    assert_has(&out, "holds: vote(\"a\", ");
    assert_has(&out, "2 = count");
}

#[test]
fn a_row_that_is_nearly_the_missing_one_is_shown() {
    let rules = "may(U, R) :- member(U, G), grant(G, R).\nmember(ann, staff). member(bob, guests). grant(guests, hall).\n";
    let (out, account) = why_not(&format!("{rules}grant(library, staff)."), "may(ann, library)");
    assert_has(&out, "grant(staff, library) is not given, but with its columns swapped it is: [5]");
    assert_eq!(account["causes"][0]["lookalike"]["swapped"], true, "{out}");
    let (out, _) = why_not(&format!("{rules}grant(staff, libary)."), "may(ann, library)");
    assert_has(&out, "one that differs in a single value is: [5] grant(staff, libary).");
}

#[test]
fn a_goal_with_variables_and_no_answer_has_a_reason() {
    let program = "e(a, b). e(c, c). shut(c). p(X, Y) :- e(X, Y), not shut(Y).";
    assert_eq!(causes(&why_not(program, "p(c, Y)").1)[0], "shut(c)");
    assert!(causes(&why_not(program, "p(X, X)").1).contains(&"shut(c)"));
    assert_eq!(causes(&why_not(program, "e(b, Y)").1), ["e(b, _)"]);
}

#[test]
fn each_rule_of_the_goal_has_a_cause_and_a_circle_is_one() {
    let program = "a(1). b(1). p(X) :- a(X), b(X). p(X) :- q(X). q(X) :- p(X), a(1).";
    let (out, account) = why_not(program, "p(2)");
    assert_has(&out, "also fails: ");
    assert!(out.contains("in [3] ") && out.contains("in [4] "), "{out}");
    assert!(["a(2)", "b(2)"].iter().all(|it| causes(&account).contains(it)), "{out}");
    let (out, account) = why_not("a. p :- q, a. q :- p.", "p");
    assert_eq!(account["causes"][0]["kind"], json!("circular"), "{out}");
}

#[test]
fn a_search_that_cannot_end_says_where_it_was_cut_off() {
    // So many goals leave each little work.
    let folder = Folder::with("p.dl", "go. n(0) :- go. n(Y) :- n(X), Y = X + 1, X < 5.");
    folder.write("goals.txt", &format!("n(-1)\n{}", "n(X)\n".repeat(200)));
    let answers = folder.answers(1, "prove p.dl --goals goals.txt");
    assert_has(answers[0]["why_not"]["cut_off"].as_str().unwrap_or_default(), "n(-");
}

#[test]
fn a_record_is_taken_apart_and_is_no_condition() {
    let program = r#".type E = Num {n:number} | Add {l:E, r:E} | Var {v:symbol}
        .decl expr, sub(e:E) .decl env(v:symbol, n:number) .decl val(e:E, n:number)
        expr($Add($Num(1), $Add($Var("x"), $Var("y")))). env("x", 3).
        sub(e) :- expr(e). sub(l), sub(r) :- sub($Add(l, r)).
        val($Num(n), n) :- sub($Num(n)).
        val($Var(v), n) :- sub($Var(v)), env(v, n).
        val($Add(l, r), a + b) :- sub($Add(l, r)), val(l, a), val(r, b)."#;
    let (out, account) = why_not(program, r#"val($Add($Var("x"), $Var("y")), 5)"#);
    assert_eq!(causes(&account)[0], r#"env("y", 2)"#, "{out}");
    assert!(!out.contains(") = $"), "{out}");
    assert_eq!(why_not(program, "val($Num(1), 2)").1["causes"][0]["kind"], "no-rule");
    let program = r#".type C = [a:symbol, b:symbol] .decl call(c:symbol, m:symbol)
        .decl dead(m:symbol) .decl reach(c:C, m:symbol)
        call("main", "f"). call("f", "g"). call("g", "h"). dead("g"). reach(["*", "*"], "main").
        reach([m, a], n) :- reach([a, _], m), call(m, n), !dead(n)."#;
    let (out, account) = why_not(program, r#"reach(["g", "f"], "h")"#);
    assert_eq!(causes(&account)[0], r#"dead("g")"#, "{out}");
    assert_has(&out, r#"fails: reach(["f", _], "g")"#);
}

#[test]
fn a_range_has_no_one_value() {
    let (out, _) = why_not(".decl r(x:number) r(x) :- x = range(1, 5).", "r(7)");
    assert_has(&out, "7 = range(1, 5) is false\n");
}

#[test]
fn a_choice_is_blamed_only_for_a_row_that_it_passed_over() {
    let program = r#".decl e(a:symbol, b:symbol) e("a", "c"). e("b", "c").
        .decl parent(a:symbol, b:symbol) choice-domain b
        parent(x, y) :- e(x, y)."#;
    let (out, account) = why_not(program, r#"parent("b", "c")"#);
    assert_eq!(causes(&account), [r#"parent("a", "c")"#], "{out}");
    assert_eq!(account["causes"][0]["kind"], "chosen");
    assert_eq!(causes(&why_not(program, r#"parent("c", "a")"#).1), [r#"e("c", "a")"#]);
}

#[test]
fn a_fact_that_the_goal_needs_is_not_in_its_way() {
    let program = "user(a). late(a). bad(X) :- user(X), late(X). ok(X) :- user(X), not bad(X).";
    assert_eq!(causes(&why_not(program, "ok(a)").1), ["late(a)"]);
}

#[test]
fn a_closure_that_is_too_large_to_derive_has_a_reason_in_the_written_rules() {
    let facts = edges(0..70) + &edges(71..140);
    for (rules, goal) in [
        ("p(X, Z) :- p(X, Y), p(Y, Z).", "p(0, 140)"),
        ("p(X, Z) :- p(X, Y), p(Y, Z). p(X, Y) :- p(Y, X). q :- p(0, Z), last(Z). last(140).", "q"),
        ("p(X, Z) :- p(X, Y), next(Y, Z).", "p(0, 140)"),
        ("p(X, Z) :- next(X, Y), p(Y, Z). q :- p(0, Z), last(Z). last(140).", "q"),
    ] {
        let folder = Folder::with("p.dl", &format!("p(X, Y) :- next(X, Y). {rules}\n{facts}"));
        let answer = folder.answer(1, &format!("prove p.dl \"{goal}\" --max-facts 1500"));
        let account = &answer["why_not"];
        assert_eq!(causes(account)[0], "next(70, 71)", "{rules}");
        let cited = account["rules"].as_array().unwrap();
        assert!(cited.iter().any(|rule| rule["number"] == 2), "{rules}");
    }
}

#[test]
fn a_row_that_is_out_of_place_points_at_the_one_that_was_meant() {
    let next = |it: u32| if it == 200 { 17 } else { it + 1 };
    let facts = String::from_iter((0..400).map(|it| format!("next(p{it}, p{}). ", next(it))));
    let program = format!("at(p0). at(Y) :- at(X), next(X, Y). {facts}");
    let account = why_not(&program, "at(p300)").1;
    assert_eq!(causes(&account)[0], "next(p200, p201)");
    assert_eq!(account["causes"][0]["lookalike"]["text"], "next(p200, p17).");
}
