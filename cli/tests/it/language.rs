//! Ordinary Soufflé and Nemo programs, through the binary.

use crate::{Folder, assert_has};

/// The sorted rows of `o.csv`, from a run whose certificate is accepted.
#[track_caller]
fn rows(folder: &Folder, program: &str) -> Vec<String> {
    folder.expect(0, &format!("model {program} -D out --cert c"));
    folder.expect(0, &format!("check {program} c"));
    let mut rows: Vec<_> = folder.read("out/o.csv").lines().map(String::from).collect();
    rows.sort();
    rows
}

fn souffle(text: &str) -> Folder {
    Folder::with("p.dl", &format!(".decl a, o(x: number) .output o\n{text}"))
}

#[test]
fn inline_for_safety() {
    let twice = ".decl twice(x: number, y: number) inline twice(x, y) :- y = x * 2. a(1). a(20).";
    assert_eq!(rows(&souffle(&format!("{twice} o(y) :- a(x), twice(x, y).")), "p.dl"), ["2", "40"]);
    let negated = format!("{twice} a(2). o(x) :- a(x), !twice(1, x).");
    assert_eq!(rows(&souffle(&negated), "p.dl"), ["1", "20"]);
}

#[test]
fn unused_input_and_declarations() {
    let folder = souffle(".input a .functor f(x: number): number o(1).");
    assert_eq!(rows(&folder, "p.dl"), ["1"]);
    assert_has(&folder.expect(2, "prove p.dl a(1)").err, "a.facts` is missing");
}

#[test]
fn an_equation_that_names_a_value_does_not_change_what_a_sum_counts() {
    let rows_of =
        ".decl b(s: number, m: number, why: number) b(2, 3, 0). b(2, 3, 1). b(2, 5, 1). a(2).";
    let folder =
        souffle(&format!("{rows_of} o(n) :- a(s), n = sum x : {{ b(s, m, _), x = s * m }}."));
    assert_eq!(rows(&folder, "p.dl"), ["22"]);
    souffle(&format!("{rows_of} o(sum x : {{ b(s, m, _), x = s, x = m }})."))
        .expect(2, "model p.dl");
}

#[test]
fn unused_rule() {
    let text = "a(0). a(2). .decl d(x: number) d(10 / x) :- a(x). o(x) :- a(x).";
    let folder =
        souffle(&format!("{text} .decl yes, no() .output yes, no yes() :- a(0). no() :- a(1)."));
    assert_eq!(rows(&folder, "p.dl"), ["0", "2"]);
    assert_eq!([folder.read("out/yes.csv"), folder.read("out/no.csv")], ["()\n", ""]);
    let out = folder.expect(0, "model p.dl").out;
    assert_has(&out, "5 facts in its relations other than d");
    assert_has(&out, "o(2)");
    souffle(&format!("{text} o(x) :- d(x).")).expect(2, "model p.dl");
}

#[test]
fn a_proof_cites_the_line_of_a_component() {
    let folder =
        souffle(".comp C<T> {\n.decl e(x: T)\no(x) :- e(x).\n}\n.init c = C<number> c.e(7).");
    assert_eq!(rows(&folder, "p.dl"), ["7"]);
    let justified = folder.expect(0, "justify p.dl o(7)").out;
    assert_has(&justified, "o(x) :- c.e(x).");
    assert_has(&justified, "p.dl:4");
}

#[test]
fn false_in_an_aggregate_and_an_address() {
    let text = "a(1). o(count : { a(_), false }). o(count : { true }). o(255.0.0.1).";
    assert_eq!(rows(&souffle(text), "p.dl"), ["-16777215", "0", "1"]);
}

#[test]
fn nemo_syntax() {
    for (text, row) in [
        ("p(<http://e.org/a>). o(?x) :- p(?x), ?x=<http://e.org/a>.", "http://e.org/a"),
        ("@parameter $lo = 1 . n(+1). n(2). o(?X) :- n(?X), $lo < ?X .", "2"),
    ] {
        assert_eq!(rows(&Folder::with("p.rls", text), "p.rls"), [row]);
    }
}

/// `pair` has 90,000 facts. `ord` keeps the rules from being rewritten.
const PAIRS: &str = r#".decl n(x: number) n(range(0, 300)). .decl first(x: number) first(ord("a") * 0).
    .decl pair(x: number, y: number, z: number) inline pair(x, y, x + y) :- n(x), n(y).
    .decl near(z: number) near(z) :- pair(x, y, z), first(x), y = 7.
    .decl o(x: number) .output o "#;

#[test]
fn an_inline_relation_is_not_built_whole_below_a_negation_or_an_aggregate() {
    for (rule, fact) in
        [("o(s) :- s = sum z : near(z).", "7"), ("o(x) :- first(x), !near(x).", "0")]
    {
        let folder = Folder::with("p.dl", &format!("{PAIRS}{rule}"));
        folder.expect(0, "model p.dl -D . --max-facts 5000");
        assert_eq!(folder.read("o.csv").trim(), fact);
        folder.expect(0, "audit p.dl o.csv --max-facts 5000");
        folder.expect(0, &format!("prove p.dl o({fact}) --max-facts 5000"));
    }
}

#[test]
fn an_inline_relation_whose_look_ups_depend_on_its_own_absence_is_built_whole() {
    let rule = ".decl far(x: number) far(x) :- n(x), x < 8, x > 5, !near(x). o(z) :- far(x), pair(x, 1, z).";
    let folder = Folder::with("p.dl", &format!("{}{rule}", PAIRS.replace("300", "30")));
    folder.expect(0, "model p.dl -D .");
    assert_eq!(folder.read("o.csv"), "7\n");
}

#[test]
fn the_option_name_replaces_the_relation_s_in_the_name_of_its_file() {
    let folder =
        Folder::with("p.dl", ".decl r(x: number) .input r(name=rows) .output r(name=copy)");
    folder.write("rows.facts", "1\n");
    folder.expect(0, "model p.dl -D .");
    assert_eq!(folder.read("copy.csv"), "1\n");
}
