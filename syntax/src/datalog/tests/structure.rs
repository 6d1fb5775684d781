//! Soufflé's components, subtypes and `inline`, and what a program does not need.

use whycert_certs::AxiomId;

use super::{axioms, parse};
use crate::Reading;
use crate::datalog::Dialect::Souffle;
use crate::datalog::Document;

#[track_caller]
fn refused(text: &str, cause: &str) {
    let error =
        Document::parse_with(text, Souffle, "p".as_ref(), &Reading::default()).expect_err(text);
    assert!(error.message.contains(cause), "{text}: {error}");
}

fn relations(document: &Document) -> Vec<&str> {
    let mut names: Vec<_> = document.program().relations.iter().map(|it| &*it.name).collect();
    names.sort_unstable();
    names
}

#[test]
fn an_instance_has_full_names_and_the_lines_of_its_component() {
    let document = parse(
        Souffle,
        ".decl seed(x: number) .init a = Outer<number> a.in.e(1).
        .comp Outer<T> { .init in = Inner<T> .decl r(x: T) }
        .comp Inner<U> { .type N <: U .decl e(x: N)
            r(x) :- e(x), !seed(as(x, N)).
        } .output a.r",
    );
    assert_eq!(axioms(&document), ["a.in.e(1).", "a.r(x) :- a.in.e(x), !seed(as(x, a.in.N))."]);
    assert_eq!(document.axiom_place(AxiomId(0)).line, 4);
    assert_eq!(document.outputs()[0].file.to_str(), Some("a.r.csv"));
    assert_eq!(document.find_axiom(&document.axiom_text(AxiomId(0))), Ok(AxiomId(0)));
    assert_eq!(document.ask(&["a.in.e(1)."]).unwrap().goal_text(0), "a.in.e(1)");
}

#[test]
fn an_override_replaces_the_inherited_clauses() {
    let text =
        ".comp Base { .decl r(x: number) overridable .decl s(x: number) r(1). r(x), s(x) :- s(x). }
        .comp Over<B> : B { .override r r(2). } .comp More : Over<Base> { r(3). } .init m = More";
    assert_eq!(axioms(&parse(Souffle, text)), ["m.s(x) :- m.s(x).", "m.r(2).", "m.r(3)."]);
    let outer =
        ".decl r(x: number) .comp A { r(1). } .comp B : A { .override r r(2). } .init b = B";
    assert_eq!(axioms(&parse(Souffle, outer)), ["r(2)."]);
}

#[test]
fn a_parameter_may_have_the_name_of_a_base() {
    let text = ".comp Base { .decl r() } .comp Mine : Base { r(). } .comp Part {}
        .comp User<Base> : Base { .init part = Part } .init user = User<Mine>";
    assert_eq!(axioms(&parse(Souffle, text)), ["user.r()."]);
}

#[test]
fn a_name_that_a_later_instance_would_capture_is_refused() {
    let text = |inits| {
        format!(
            ".comp X {{ r() :- s(). }} .comp Y {{ .decl s() }} .comp O {{ .decl r, s() {inits} }} .init o = O"
        )
    };
    refused(&text(".init x = X .init y = Y"), "would take this for `o.y.s`");
    assert_eq!(axioms(&parse(Souffle, &text(".init y = Y .init x = X"))), ["o.r() :- o.s()."]);
}

#[test]
fn faulty_and_runaway_components_are_refused() {
    let doubling: String =
        (0..40).map(|n| format!(".comp C{n} {{ .init a = C{0} .init b = C{0} }}", n + 1)).collect();
    for (text, cause) in [
        (".comp Graph {} .init a = Grahp", "did you mean `Graph`?"),
        (".comp A<T> {} .init a = A", "takes 1 parameter"),
        (".comp A {} .comp A {}", "defined twice"),
        (".comp A {} .init a = A .init a = A", "two instances"),
        (".comp A { .decl r() } .comp B : A { .override r } .init b = B", "`overridable`"),
        (".comp A { .decl r() overridable .override r } .init a = A", "not inherited"),
        (".comp A { .decl r()", "expected `}`"),
        (".comp A : B {} .comp B : A {} .init a = A", "cycle"),
        (".comp A { .init a = A } .init a = A", "cycle"),
        (&format!("{doubling} .comp C40 {{}} .init c = C0"), "past the limit"),
    ] {
        refused(text, cause);
    }
}

#[test]
fn subtypes_are_checked_as_in_souffle() {
    let types = ".type V <: symbol .type H <: symbol .type W <: V .type U = V | H .type A = V
        .decl v(x: V) .decl h(x: H) .decl w(x: W) .decl u(x: U) .decl a(x: A) .decl s(x: symbol)";
    for rule in
        ["h(x) :- v(x).", "w(x) :- v(x).", "v(x) :- u(x).", "v(x) :- s(x).", "h(y) :- v(x), x = y."]
    {
        refused(&format!("{types} {rule}"), "convert it with `as`");
        parse(Souffle, &format!("{types} {rule}"));
        let legacy = format!(".pragma \"legacy\" {types} {rule}");
        Document::parse_with(&legacy, Souffle, "p".as_ref(), &Reading::default()).unwrap();
    }
    for rule in ["s(x) :- v(x), h(x).", "s(x) :- v(x), h(y), x != y."] {
        refused(&format!("{types} {rule}"), "both types `V` and `H`");
    }
    let sound = "u(x) :- w(x); h(x). v(x) :- a(x), !s(x). w(x) :- u(x), w(x). h(as(x, H)) :- v(x).
        h(cat(x, x)) :- v(x). w(x) :- x = \"a\". v(x) :- s(x), v(y), x < y.";
    Document::parse_with(&format!("{types} {sound}"), Souffle, "p".as_ref(), &Reading::default())
        .unwrap();
    refused(".decl r(x: number, x: number)", "two columns have the name `x`");
}

#[test]
fn an_unsafe_inline_relation_is_written_out() {
    let text = ".decl a, o(x: number) .decl near, far(x: number, y: number) inline
        near(x, x). near(x, y) :- y = x + 1. near(0, 9). far(x, y) :- !near(x, y).
        a(1). o(y) :- a(x), a(y), far(x, y).";
    let document = parse(Souffle, text);
    assert_eq!(relations(&document), ["a", "o"]);
    assert_eq!(document.program().rules.len(), 2);
    assert_eq!(document.find_axiom("o(y) :- a(x),  a(y), far(x, y)."), Ok(AxiomId(0)));
    assert!(document.ask(&["near(1, 1)"]).unwrap_err().message.contains("`near` is `inline`"));

    let declared = ".decl a, o(x: number) .decl i(x: number) inline";
    for (rules, cause) in [
        ("i(x) :- x > 1. o(x) :- i(x).", "nothing binds `x`"),
        ("i(x) :- x > 1. .output i", "nothing binds `x`"),
        ("i(x) :- x > 1. i(x) :- i(x + 1). o(x) :- a(x), i(x).", "cycle"),
        ("i(x) :- a(y), x > y. o(x) :- a(x), !i(x).", "no variables besides"),
        ("i(x) :- x > 1. o(count : { a(x), i(x) }).", "an aggregate cannot"),
    ] {
        refused(&format!("{declared} {rules}"), cause);
    }
}

#[test]
fn what_no_output_needs_is_left_out_if_it_cannot_be_read() {
    let start = ".decl o, a, b(x: number) .output o o(1). b(x) :- a(x). a(2).";
    for (rest, cause) in [
        (".input a", "cannot read files"),
        (".input a(dbname=\"a.db\", IO=sqlite)", "SQLite"),
        (".input a(IO=json)", "JSON"),
        (".decl f(x: symbol) f(__FILE__). a(1) :- f(_).", "`__FILE__`"),
        (
            ".type L <: number .lattice L<> { Bottom -> 0 } .decl l(x: L<>) a(x) :- l(x).",
            "lattices",
        ),
    ] {
        let document = parse(Souffle, &format!("{start} {rest}"));
        assert_eq!((relations(&document), axioms(&document)), (vec!["o"], vec!["o(1).".into()]));
        assert!(document.ask(&["b(2)"]).unwrap_err().message.contains(cause), "{rest}");
        refused(&format!("{start} {rest} o(x) :- !b(x), x = 2."), cause);
        refused(&format!("{} {rest}", start.replace(".output o", "")), cause);
    }
}

#[test]
fn a_variable_that_is_used_once_gets_a_warning() {
    let text = ".decl a(x: number, y: number) a(1, 2). a(x, x) :- a(x, heap), a(haep, _known).";
    let document = parse(Souffle, text);
    let names = document.warnings().iter().map(|it| it.message.split('`').nth(1).unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["heap", "haep"]);
}
