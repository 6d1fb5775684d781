//! Soufflé's choices and functors, and models of just what the outputs need.

use serde_json::json;

use crate::{Folder, assert_has};

const ADVISORS: &str = ".decl may, advisor(student: number, professor: number)
.decl chosen(student: number, professor: number) choice-domain student
.decl student(x: number) .output chosen, advisor, student
may(1, 10). may(1, 11). may(2, 11).
chosen(s, p) :- may(s, p).
advisor(s, p) :- chosen(s, p).
student(s) :- may(s, _).
";

/// The sorted rows of `o`, from a run whose certificate is accepted.
#[track_caller]
fn rows(text: &str) -> String {
    let folder = Folder::with("p.dl", &format!("{text}\n.output o"));
    folder.expect(0, "model p.dl -D out --cert c");
    folder.expect(0, "check p.dl c");
    let mut rows: Vec<_> =
        folder.read("out/o.csv").lines().map(|it| it.replace('\t', " ")).collect();
    rows.sort();
    rows.join(", ")
}

#[test]
fn choices_are_made_as_souffle_makes_them() {
    let b = ".decl b, o(x: number, y: number) b(1, 1). b(1, 2). b(2, 1).";
    for (rule, expected) in [
        ("o(autoinc(), x) :- b(x, _).", "0 1, 1 1, 2 2"),
        ("o($, x) :- b(x, y), b(y, _).", "0 1, 1 1, 2 2"),
        ("o(autoinc(), 0) :- b(_, _). o(autoinc(), 0) :- b(_, _).", "0 0, 1 0"),
        ("o(ord(\"z\"), ord(\"a\")). o(ord(-5), 0).", "-5 0, 0 1"),
        ("o(x, y) :- b(x, y). o(x, _) <= o(x, y) :- y = 2.", "1 2, 2 1"),
        ("o(x, y) :- b(x, y). o(x, _) <= o(x, _) :- true.", "2 1"),
    ] {
        assert_eq!(rows(&format!("{b} {rule}")), expected, "{rule}");
    }
    let o = ".decl b(x: number) b(1). b(2). .decl o(x: number, y: number) choice-domain x";
    assert_eq!(
        rows(&format!("{o} o(2, 9). o(2, 1). o(x, 7) :- b(x). o(x, 0) :- b(x).")),
        "1 7, 2 9"
    );
    assert_eq!(rows(&format!("{o} o(1, 0). o(3 - x, n + 1) :- o(x, n).")), "1 0, 2 1");
}

#[test]
fn the_rows_of_a_file_are_all_kept_under_a_choice_domain_but_not_under_subsumption() {
    for (rest, expected) in
        [("choice-domain x o(1, 7).", "1\t1\n1\t2\n"), ("o(x, a) <= o(x, b) :- a < b.", "1\t2\n")]
    {
        let folder = Folder::with(
            "p.dl",
            &format!(".input o .output o .decl o(x: number, y: number) {rest}"),
        );
        folder.write("o.facts", "1\t1\n1\t2\n");
        folder.expect(0, "model p.dl -D out");
        assert_eq!(folder.read("out/o.csv"), expected);
    }
}

#[test]
fn faulty_choices_are_named() {
    for (text, cause) in [
        (".decl r(x: number) choice-domain y", "no column has the name `y`"),
        ("a(x) <= b(x) :- true.", "two atoms of one relation"),
        ("a(autoinc()) :- a(_).", "recursive rule"),
        ("a(x) <= a(y) :- !a(x + y).", "not stratified"),
        ("a(x) :- b(x), !a(x), false.", "not stratified"),
        ("a(@f(1)).", "`@f` has no `.functor`"),
        (".functor f(x: symbol): number a(@f(1)).", "symbol"),
        (
            ".comp C { .decl candidate() } .init a = C a(x) <= a(y) :- x < y.",
            "the name `a.candidate`",
        ),
    ] {
        let folder = Folder::with("p.dl", &format!(".decl a, b(x: number) a(1). b(1). {text}"));
        assert_has(&folder.expect(2, "model p.dl").err, cause);
    }
}

#[test]
fn prolog_orders_only_numbers() {
    let folder = Folder::with("p.pl", "n(a). n(b).\nless(X, Y) :- n(X), n(Y), X < Y.");
    assert_has(
        &folder.expect(2, "model p.pl").err,
        "p.pl:2:1: in Prolog, only numbers are ordered",
    );
    folder.write("p.pl", "n(1). m(a). m(Y) :- n(X), Y is X + 1. big(X) :- m(X), X > 1.");
    assert_has(&folder.expect(2, "model p.pl").err, "only numbers are ordered");
    folder.write("p.pl", "n(1). m(Y) :- n(X), Y is X + 1. big(X) :- m(X), X > 1.");
    folder.expect(0, "prove p.pl big(2)");
}

#[test]
fn a_claim_that_rests_on_a_choice_says_so_and_must_be_allowed() {
    let folder = Folder::with("p.dl", ADVISORS);
    let answers = folder.answers(1, "prove p.dl advisor(1,10) advisor(1,11) student(1) --cert c");
    let flags: Vec<_> = answers.iter().map(|it| it["rests_on_choices"].as_bool()).collect();
    assert_eq!(flags, [Some(true), Some(true), None]);
    assert_has(&folder.expect(0, "check p.dl c").out, "in one allowed outcome");
    assert_has(&folder.expect(0, "show p.dl c --format markdown").out, "in one allowed outcome");
    folder.expect(0, "model p.dl --cert m");
    for cert in ["c", "m"] {
        folder.expect(0, &format!("check p.dl {cert} --entails student(1)"));
        let line = format!("check p.dl {cert} --entails advisor(1,10) --not-entails advisor(1,11)");
        assert_has(&folder.expect(3, &line).out, "--allow-choices");
        folder.expect(3, &format!("{line} --allow-assumptions"));
        folder.expect(0, &format!("{line} --allow-choices"));
    }
    assert_has(&folder.expect(3, "justify p.dl advisor(1,10)").out, "choice");

    for claim in ["entails = ['advisor(1, 10)']", "empty = ['advisor(1, 11)']"] {
        folder.write("whycert.toml", &format!("[[theory]]\nfile = 'p.dl'\n{claim}"));
        assert_has(&folder.expect(3, "gate").out, "allow-choices = true");
        folder.write(
            "whycert.toml",
            &format!("[[theory]]\nfile = 'p.dl'\nallow-choices = true\n{claim}"),
        );
        assert_has(&folder.expect(0, "gate").out, "in one allowed outcome");
    }
}

#[test]
fn audit_accepts_each_allowed_outcome_and_no_other() {
    let folder = Folder::with("p.dl", ADVISORS);
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/student.csv", "1\n2\n");
    for (status, chosen, advisor) in [
        (0, "1\t10\n2\t11\n", None),
        (0, "1\t11\n2\t11\n", None),
        (1, "1\t11\n2\t11\n", Some("1\t10\n2\t11\n")),
        (1, "1\t10\n1\t11\n2\t11\n", None),
        (1, "1\t11\n", None),
        (1, "1\t12\n2\t11\n", None),
    ] {
        folder.write("out/chosen.csv", chosen);
        folder.write("out/advisor.csv", advisor.unwrap_or(chosen));
        folder.expect(status, "audit p.dl out");
    }
    folder.write("advisor.csv", "1\t11\n2\t11\n");
    assert_eq!(
        folder.answer(3, "audit p.dl advisor.csv --from relations")["reason"],
        "choices-not-shown"
    );
}

#[test]
fn audit_follows_the_numbers_that_a_file_shows() {
    for number in ["ord(x)", "autoinc()"] {
        let rules = format!(".decl o(x: symbol, n: number) o(x, {number}) :- s(x).");
        let folder =
            Folder::with("p.dl", &format!(".decl s(x: symbol) s(\"a\"). s(\"b\"). {rules}"));
        for (status, rows) in [(0, "a\t9\nb\t4\n"), (3, "a\t4\nb\t4\n")] {
            folder.write("o.csv", rows);
            folder.expect(status, "audit p.dl o.csv --from relations");
        }
    }
}

#[test]
fn a_limit_on_a_relation_must_not_be_reached() {
    let rules = ".decl a, b, c(x: number) a(1). b(x + 1) :- a(x), x < 3. a(x) :- b(x). c(1).";
    let folder = Folder::with("p.dl", &format!("{rules} .limitsize a(n=4) .limitsize c(n=1)"));
    assert_eq!(folder.answer(0, "prove p.dl b(3) --cert c").get("rests_on_choices"), None);
    folder.expect(0, "check p.dl c --entails b(3)");
    folder.write("p.dl", &format!("{rules} .limitsize a(n=3)"));
    folder.expect(1, "check p.dl c --entails b(3)");
    assert_has(&folder.expect(3, "prove p.dl b(3)").out, "`a` reaches its `.limitsize` of 3");
    folder.expect(0, "prove p.dl c(1)");
}

const FUNCTORS: &str =
    ".functor minus(a: number, b: number): number .functor greet(name: symbol): symbol
.decl n, less(x: number) .decl hello(x: symbol) .output n, less, hello
n(3). less(@minus(x, 5)) :- n(x). hello(@greet(\"you\")).
";

#[test]
fn a_functor_that_cannot_be_called_leaves_the_rest_decided() {
    let folder = Folder::with("p.dl", FUNCTORS);
    let answer = folder.answer(3, "model p.dl -D out");
    assert_eq!(answer["not_covered"], json!(["hello", "less"]));
    assert_eq!(
        (folder.read("out/n.csv"), folder.path("out/less.csv").exists()),
        ("3\n".into(), false)
    );
    let verdicts = folder.answers(3, "prove p.dl less(-2) n(3)");
    assert_eq!([&verdicts[0]["verdict"], &verdicts[1]["verdict"]], ["undecided", "verified"]);
    assert_has(
        &folder.expect(3, "prove p.dl less(-2)").out,
        "`@minus` cannot be called: no library",
    );
    assert_has(&folder.expect(3, "prove p.dl less(-2) -l gone").out, "is missing");
}

#[cfg(unix)]
#[test]
fn the_values_of_functors_are_assumptions() {
    let floats = ".functor scale(by: number, x: float): float .decl f(x: float) .output f f(@scale(-3, 0.5)).";
    let folder = Folder::with("p.dl", &format!("{FUNCTORS} {floats}"));
    let source = "#include <stdio.h>\nfloat scale(int by, float x) { return by * x; }
        int minus(int a, int b) { return a - b; }
        const char *greet(const char *name) { static char it[40]; sprintf(it, \"hi %s\", name); return it; }";
    folder.write("f.c", source);
    let library = format!("libf{}", std::env::consts::DLL_SUFFIX);
    let mut cc = std::process::Command::new("cc");
    assert!(
        cc.args(["-shared", "-fPIC", "f.c", "-o", &library])
            .current_dir(&folder.0)
            .status()
            .unwrap()
            .success()
    );

    let out = folder.expect(0, "model p.dl -l f --cert c").out;
    ["less(-2)", "f(-1.5)", "hello(\"hi you\")", "@minus(3, 5) = -2", "assuming"]
        .iter()
        .for_each(|it| assert_has(&out, it));
    assert_eq!(folder.answer(0, "check p.dl c")["rests_on_assumptions"], true);
    folder.expect(3, "check p.dl c --entails less(-2) --allow-choices");
    folder.expect(0, "check p.dl c --entails less(-2) --allow-assumptions");
}

#[test]
fn a_model_has_what_the_outputs_need() {
    let numbers = ".decl n, o(x: number) .output o n(0). n(x + 1) :- n(x), x < 999.";
    let pairs = "pair(x, y) :- n(x), n(y). .decl pair(x: number, y: number)";
    for rest in [
        " o(7).",
        "inline o(y) :- pair(7, y), y = 7.",
        "magic o(y) :- pair(7, y), y = 7.",
        ".pragma \"magic-transform\" \"*\" o(y) :- pair(7, y), y = 7.",
    ] {
        let folder = Folder::with("p.dl", &format!("{numbers} {pairs} {rest}"));
        let answer = folder.answer(0, "model p.dl --max-facts 9000 --cert c");
        assert_eq!((&answer["relations"]["o"], answer["relations"].get("pair")), (&json!(1), None));
        assert_has(answer["not_covered"].to_string().as_str(), "pair");
        folder.expect(0, "check p.dl c --entails o(7) --not-entails o(0)");
        folder.expect(1, "check p.dl c --not-entails pair(0,0)");
        folder.expect(3, "model p.dl --whole --max-facts 9000");
    }
}
