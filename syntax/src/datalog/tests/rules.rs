//! What clauses are lowered to.

use whycert_certs::AxiomId;
use whycert_certs::datalog::{Aggregate, Literal, RuleId};

use super::parse;
use crate::datalog::Dialect::{self, Classic, Nemo, Souffle};
use crate::datalog::Document;

const DECLARATIONS: &str =
    ".decl p, q, r(x: number) .decl e(x: number, y: number) .decl s(x: symbol)\n";

fn read(dialect: Dialect, text: &str) -> Document {
    parse(dialect, &format!("{}{text}", if dialect == Souffle { DECLARATIONS } else { "" }))
}

#[track_caller]
fn lowers(dialect: Dialect, text: &str, expected: &[&str]) {
    let document = read(dialect, text);
    let printer = document.printer();
    let print = |(id, rule): (RuleId, &whycert_certs::datalog::Rule)| {
        let written = &document.placements()[id];
        let literal = |&it: &u32| printer.literal(id, &rule.body[it as usize], &[]);
        let body: Vec<_> = written.literals.iter().map(literal).collect();
        let mut text = format!("{} :- {}", printer.atom(id, &rule.head, &[]), body.join(", "));
        // The value of a subexpression prints as its number, which is to be the one as written.
        for (old, new) in written.variables.iter().enumerate() {
            text = text.replace(&format!("_{new}"), &format!("§{old}"));
        }
        text.replace('§', "_")
    };
    assert_eq!(
        RuleId::all().zip(&document.program().rules).map(print).collect::<Vec<_>>(),
        expected
    );
}

/// The first aggregate of the first rule, and the names of its inputs and distinct variables.
fn aggregate(dialect: Dialect, text: &str) -> (Aggregate, String, String) {
    let document = read(dialect, text);
    let rule = &document.program().rules[0];
    let found = rule.body.iter().find_map(|literal| match literal {
        Literal::Aggregate(aggregate) => Some(aggregate.clone()),
        _ => None,
    });
    let found = found.expect("an aggregate");
    assert!(found.inputs.iter().all(|&input| input < rule.variables));
    assert!(
        found.distinct.iter().all(|it| (rule.variables..rule.variables + rule.locals).contains(it))
    );
    let names = |all: &[u32]| {
        all.iter().map(|&it| document.variable_name(RuleId(0), it).unwrap_or("_")).collect()
    };
    let (inputs, distinct) = (names(&found.inputs), names(&found.distinct));
    (found, inputs, distinct)
}

#[test]
fn classic_tests_and_negation_have_several_spellings() {
    lowers(
        Classic,
        r"p(X) :- q(X, Y), neq(X, Y), X \= 1, X =< Y, X > 2, not r(X, _), \+ s, not(t(X)), not X = 3.",
        &["p(X) :- q(X, Y), X != Y, X != 1, X <= Y, 2 < X, not r(X, _), not s, not t(X), X != 3"],
    );
    lowers(
        Classic,
        "// wins\nwin(X) :- move(X, Y), not win(Y). % odd",
        &["win(X) :- move(X, Y), not win(Y)"],
    );
}

#[test]
fn bodies_keep_source_order_where_it_is_safe() {
    lowers(
        Classic,
        "p(Z) :- not r(X), Z is X + 1, q(X), Z < 9, t(Z).",
        &["p(Z) :- q(X), not r(X), Z = X + 1, Z < 9, t(Z)"],
    );
}

#[test]
fn an_expression_in_an_atom_is_computed_before_or_checked_after() {
    lowers(Souffle, "p(x) :- q(x), r(x + 1).", &["p(x) :- q(x), _1 = x + 1, r(_1)"]);
    lowers(Souffle, "p(x) :- e(x + 1, x).", &["p(x) :- e(_1, x), _1 = x + 1"]);
}

#[test]
fn operators_bind_as_in_souffle() {
    lowers(Souffle, "p(1 - 2 - 3 * 4).", &["p(_0) :- _1 = 1 - 2, _2 = 3 * 4, _0 = _1 - _2"]);
    lowers(Souffle, "p(-2 ^ 3 ^ 4).", &["p(_0) :- _2 = 3 ^ 4, _1 = 2 ^ _2, _0 = 0 - _1"]);
    lowers(
        Souffle,
        "p(bnot 1 bor 0x2 bshl 0b11).",
        &["p(_0) :- _1 = 1 bxor -1, _2 = 2 bshl 3, _0 = _1 bor _2"],
    );
    lowers(
        Souffle,
        "p(max(1, lnot 2, 3)).",
        &["p(_0) :- _2 = 2 lxor 1, _1 = max(1, _2), _0 = max(_1, 3)"],
    );
    lowers(Classic, "p(abs(X)) :- q(X).", &["p(_1) :- q(X), _2 = 0 - X, _1 = max(X, _2)"]);
}

#[test]
fn functors_are_overloaded_by_type() {
    lowers(Souffle, r#"s(x + "a") :- s(x)."#, &[r#"s(_1) :- s(x), _1 = cat(x, "a")"#]);
    lowers(Souffle, "s(to_string(x)) :- s(x).", &["s(_1) :- s(x), _1 = x"]);
    lowers(Souffle, ".type N <: number p(as(x, N)) :- q(x).", &["p(x) :- q(x)"]);
}

#[test]
fn disjunction_and_heads_multiply_within_one_clause() {
    let text = "p(x), q(x) :- r(x), !(e(x, 1), (x + 1) < 2).";
    let [left, right] = ["r(x), !e(x, 1)", "r(x), _1 = x + 1, 2 <= _1"];
    let rules = [("p", left), ("p", right), ("q", left), ("q", right)]
        .map(|(head, body)| format!("{head}(x) :- {body}"));
    lowers(Souffle, text, &rules.each_ref().map(String::as_str));
    assert_eq!(read(Souffle, text).program().clauses, 1);
    lowers(Souffle, "p(1) :- false. p(2) :- !false, true, !!q(2).", &["p(2) :- q(2)"]);
}

#[test]
fn hints_change_nothing() {
    let plain = ".decl a(x: number) a(1). a(x) :- a(x), a(x).";
    let hinted = r#".pragma "magic-transform" "*" .decl a(x: number) brie inline
        a(1). @[doc = "it"] a(x) :- a(x), a(x). .plan 0: (2, 1), 1: (1, 2)"#;
    assert_eq!(parse(Souffle, hinted).theory(), parse(Souffle, plain).theory());
}

#[test]
fn an_equivalence_relation_gets_its_rules() {
    let text = ".decl a, b(x: symbol, y: symbol) eqrel eqrel";
    lowers(
        Souffle,
        text,
        &[
            "a(x, z) :- a(z, x)",
            "a(x, z) :- a(x, y), a(y, z)",
            "b(x, z) :- b(z, x)",
            "b(x, z) :- b(x, y), b(y, z)",
        ],
    );
    assert_eq!(read(Souffle, text).axiom_text(AxiomId(1)), "b(x, z) :- b(z, x); b(x, y), b(y, z).");
}

#[test]
fn souffle_aggregates_take_bound_variables_from_outside() {
    let scopes = |text| {
        let (_, inputs, distinct) = aggregate(Souffle, text);
        [inputs, distinct]
    };
    assert_eq!(scopes("p(n) :- n = count : e(x, _), q(x)."), ["x", "_"]);
    assert_eq!(scopes("p(n) :- q(x), n = sum x : e(x, y)."), ["", "xy"]);
    assert_eq!(scopes("p(n) :- n = count : e(n, y)."), ["", "ny"]);
    assert_eq!(
        scopes(".decl t(a: number, b: number, c: number) p(count : { t(x, y, _), x = y })."),
        ["", "xy"]
    );
    assert_eq!(scopes("p(n) :- n = count : { e(x, _), q(x) }."), ["", "x"]);
    assert_eq!(scopes("p(n) :- q(y), n = count : { q(x), x < count : e(y, x) }."), ["y", "x"]);
}

#[test]
fn a_witness_comes_from_a_copy_of_the_body() {
    lowers(
        Souffle,
        "p(w) :- _ = max (x) : e(x, w).",
        &["p(w) :- _ = max x : { e(x, w) }, e(x, w), _ = x"],
    );
}

#[test]
fn nemo_groups_by_the_rest_of_the_head() {
    let (sum, inputs, distinct) =
        aggregate(Nemo, "p(?X + 1, ?Y * #sum(?V, ?D)) :- q(?X, ?Y, ?V, ?D, _).");
    assert_eq!([inputs, distinct], ["_?Y", "?D"]);
    assert_eq!(sum.body.len(), 2);
    lowers(
        Nemo,
        "p(?X, #count(?Y)) :- q(?X, ?Y).",
        &["p(?X, _2) :- q(?X, ?Y), _2 = #count(?Y) : { q(?X, ?Y) }"],
    );
}

#[test]
fn nemo_orders_numbers_only() {
    lowers(
        Nemo,
        "p(?X) :- q(?X, ?Y), ?X<?Y, ?Y>=2.",
        &["p(?X) :- q(?X, ?Y), ?X < ?Y, isInteger(?X), 2 <= ?Y"],
    );
}

#[test]
fn nemo_negation_may_have_variables_of_its_own() {
    lowers(Nemo, "p(?X) :- q(?X), ~e(?X, ?Y).", &["p(?X) :- q(?X), ~e(?X, _)"]);
    lowers(
        Nemo,
        "p(?X) :- q(?X), ~t(?X, ?Y, ?Y).",
        &["p(?X) :- q(?X), 0 = #count(?Y) : { t(?X, ?Y, ?Y) }"],
    );
}

#[test]
fn nemo_names_are_expanded() {
    let text = r#"@base <b/> . @prefix ex: <e#> . @parameter $n = 4 .
        #[name("one")] ex:p(a, <c>, $n, "\d"):-<e#q>(ex:a)."#;
    lowers(Nemo, text, &[r#"<e#p>(<b/a>, <c>, 4, "\\d") :- <e#q>(<e#a>)"#]);
}
