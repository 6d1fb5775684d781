//! Reading goals, and printing them so that they read back.

use whycert_certs::datalog::{Constant, Term};

use super::parse;
use crate::datalog::Dialect::{Classic, Nemo, Souffle};

#[test]
fn goals_have_variables_and_new_constants() {
    let document = parse(Classic, "edge(a, b, c, d).");
    let asked =
        document.ask(&["?- edge( X,_,X , _ ).", "edge('a', z, \"a\", 5000000000)?"]).unwrap();
    assert_eq!(asked.goal_text(0), "edge(X, _, X, _)");
    assert_eq!(asked.goal_text(1), "edge(a, z, \"a\", 5000000000)");
    assert_eq!(asked.datalog().goals[0].atom.terms, [0, 1, 0, 2].map(Term::Variable));
    let new =
        [Constant::Name("z".into()), Constant::String("a".into()), Constant::Number(5_000_000_000)];
    assert_eq!(asked.datalog().constants, new);
    let again = document.ask(&[asked.goal_text(0), asked.goal_text(1)]).unwrap();
    assert_eq!(again.questions(), asked.questions());
}

#[test]
fn a_wrong_goal_gets_a_pointed_error() {
    let document = parse(Souffle, ".decl person(name: symbol)");
    for (goal, expected) in [
        ("preson(x)", "goal:1:1: unknown relation `preson`; did you mean `person`?"),
        ("person(x, y)", "`person` has 1 argument"),
        ("person(1)", "goal:1:8: column `name` of `person` holds a symbol"),
        ("person(cat(x, x))", "constants, variables or `_`"),
        ("person(x), person(y)", "expected nothing more"),
    ] {
        let error = document.ask(&[goal]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn any_constant_prints_harmlessly_and_reads_back() {
    let pieces = [
        "a", "Z", "1", "_", " ", "\"", "'", "\\", "<", ">", "%", ":", "\n", "\r", "\u{1b}",
        "\u{202e}", "é", "true", "not", "u{",
    ];
    let cases = [
        (parse(Classic, "p(a)."), ['"', '"']),
        (parse(Classic, "p(a)."), ['\'', '\'']),
        (parse(Souffle, ".decl p(x: symbol)"), ['"', '"']),
        (parse(Nemo, "p(a)."), ['"', '"']),
        (parse(Nemo, "p(a)."), ['<', '>']),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (document, [open, close]) in &cases {
        for _ in 0..500 {
            let text: String =
                (0..random.usize(..4)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let asked =
                document.ask(&[&format!("p({open}{}{close})", text.escape_unicode())]).unwrap();
            let printed = asked.goal_text(0);
            assert!(!printed.contains(['\n', '\r', '\u{1b}', '\u{202e}']), "{printed:?}");
            assert_eq!(document.ask(&[printed]).unwrap().questions(), asked.questions());
        }
    }
}
