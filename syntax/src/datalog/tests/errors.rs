//! What is refused, where, and in which words.

use std::path::Path;

use crate::datalog::Dialect::{self, Classic, Nemo, Souffle};
use crate::datalog::{Document, MAX_NESTING};

#[track_caller]
fn refused(dialect: Dialect, text: &str, expected: &str) {
    let declarations = ".decl p, q(x: number) .decl s(x: symbol)";
    let whole = format!("{}\n{text}", if dialect == Souffle { declarations } else { "" });
    let error = Document::parse(&whole, dialect, "p").expect_err(text);
    assert_eq!(error.place.line, 2, "{error}");
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn the_dialect_follows_from_name_and_directives() {
    let of = |name, text| Dialect::of(Path::new(name), text);
    assert_eq!(of("a.RLS.gz", ""), Nemo);
    assert_eq!(of("a.dl", "// it's\na(1). .decl a(x: number)"), Souffle);
    assert_eq!(of("a.dl", "% .decl a\n/* .decl */ a(\".decl b\").input(b)."), Classic);
}

#[test]
fn unsupported_souffle_is_named() {
    for (text, construct) in [
        ("s(__FILE__).", "`__FILE__`"),
        ("p(recursive_iteration_cnt()) :- p(_).", "the function `recursive_iteration_cnt`"),
        ("p(n) :- n = @@f x : 0, q(x).", "user-defined aggregates"),
        ("p(n) :- n = max $ : q(_).", "`autoinc` in an aggregate"),
        (".decl e(a: number, b: number) eqrel choice-domain a", "a `choice-domain` of an `eqrel`"),
        (".decl i(a: number) inline choice-domain a", "a `choice-domain` of an `inline`"),
        (".input p(IO=sqlite)", "SQLite"),
        (".pragma \"fact-dir\" \"x\"", "the pragma `fact-dir`"),
    ] {
        refused(Souffle, text, &format!("not supported: {construct}"));
    }
}

#[test]
fn what_souffle_would_read_otherwise_is_refused() {
    let rule = |pattern: &str| format!("p(1) :- s(x), !match({pattern:?}, x).");
    for pattern in [
        r"(a)\1",
        "(?=a)a",
        "(?!b)a",
        "[a-z&&b]",
        "[[a]",
        "[^]",
        r"\<a",
        r"\Aa",
        r"\0",
        r"\u0161",
        r"\x{61}",
        "[[:word:]]",
        "[[:^alpha:]]",
        "(?P<n>a)",
        "a{1, 2}",
    ] {
        refused(Souffle, &rule(pattern), "not supported: in a pattern");
    }
    refused(Souffle, "p(1). // c:\\\np(2).", "next line part of this comment");
    let agreed = [r"\\1\(?", "(?i)a", "(?:a&&b)--[(?]", r"[[:alpha:]\[]+\d\b"].map(rule).concat();
    let text = format!(".decl p(x: number) .decl s(x: symbol) // /\\\n // /\\\n\n{agreed}");
    assert!(Document::parse(&text, Souffle, "p").is_ok());
}

#[test]
fn what_the_owner_reads_by_accident_of_its_implementation_is_refused() {
    for body in [
        "q(x), q(y), x = y, n = count : t(x, y, _)",
        "n = count : { t(x, y, _), x = z, z = y }",
        "q(x), n = count : { t(x, y, _), y = x }",
        "q(x), y = x + 0, n = count : t(x, y, _)",
    ] {
        refused(
            Souffle,
            &format!(".decl t(a: number, b: number, c: number) p(n) :- {body}."),
            "give each `_` a name",
        );
    }
    refused(Nemo, "@parameter $p = a . @base <b/> .", "before all parameters");
    refused(Classic, "%* a *% %* b *% p.", "block comments");
    refused(Souffle, "#ifdef __linux__\n#endif", "Soufflé's machine");
}

#[test]
fn a_pattern_with_flags_is_read_only_leniently() {
    let text = r#".decl p(x: number) p(1) :- match("(?i)a", "A")."#;
    let read = |text: &str| Document::parse_with(text, Souffle, "p".as_ref(), &Default::default());
    assert!(read(text).unwrap_err().message.contains("flags"));
    read(&format!("{text} // whycert: lenient match")).unwrap();
    read(&text.replace("(?i)", r"(?:a)\\(?b")).unwrap();
}

#[test]
fn unsupported_nemo_and_classic_are_named() {
    for (dialect, text, construct) in [
        (Nemo, "p(!Y) :- q(?X).", "existential variables"),
        (Nemo, "p((1, 2)).", "tuples"),
        (Nemo, "p(URIENCODE(?X)) :- q(?X).", "the function `URIENCODE`"),
        (Nemo, "@import p :- json{}.", "JSON files"),
        (Nemo, "@import p :- csv{limit=3}.", "this use of the option `limit`"),
        (Nemo, "@import p :- csv{resource=\"https://example.org/p\"}.", "remote"),
        (Classic, "p(f(a)).", "compound terms"),
        (Classic, ":- p.", "rules without a head"),
        (Classic, "p ; q.", "disjunction in a head"),
        (Classic, "p :- not not p.", "double negation"),
        (Classic, "p :- q(X), not X < 1.", "a negated ordering"),
    ] {
        refused(dialect, text, &format!("not supported: {construct}"));
    }
}

#[test]
fn text_that_would_be_computed_or_shortened_is_refused() {
    for dialect in [Classic, Souffle, Nemo] {
        for date in ["2024-01-15", "1/15/2024", "2024-01"] {
            refused(dialect, &format!("p({date})."), "quote the date");
        }
    }
    refused(Classic, "p(555-1234).", "would be computed");
    refused(Classic, "p(01234).", "zeros in front");
    super::parse(Classic, "p(X, -3, 2024 - 1 - 15) :- X = 7/2, X < 2024-12.");
}

#[test]
fn what_clingo_or_prolog_would_read_otherwise_is_refused_in_their_files() {
    for (name, text) in [
        ("p.lp", "a :- b; c."),
        ("p.lp", "a(2^3)."),
        ("p.lp", "a, b :- c."),
        ("p.lp", "a :- b(_c)."),
        ("p.lp", "a :- b(X), neq(X, 1)."),
        ("p.LP", "a(max(1, 2))."),
        ("p.asp", "a('b')."),
        ("p.lp", "a(2147483648)."),
        ("p.lp", "a :- not true."),
        ("p.lp", "%* a %* b *%\nc."),
        ("p.lp", "ok. f :- not f."),
        ("p.lp", "f :- not g. g :- h. h :- not i. i :- not f."),
        ("p.pl", "a(X) :- X == b, c(X)."),
        ("p.pl", "a(X) :- X is -2^2."),
        ("p.pl", "a(X) :- X is 7 / 2."),
        ("p.pl", "a(X) :- X = 1 + 2."),
        ("p.pl", "a(X + 1) :- b(X)."),
        ("p.pl", "a(X) :- \\+ c(X), b(X)."),
    ] {
        assert!(
            Document::parse(text, Classic, name).unwrap_err().message.contains("`.dl`"),
            "{text}"
        );
        super::parse(Classic, text);
    }
    Document::parse("a(Y) :- b(X), \\+ c(X, _), Y is X + 1; b(Y).", Classic, "p.pl").unwrap();
    Document::parse("f :- not g. g :- h. h :- not f. i :- not f, i.", Classic, "p.lp").unwrap();
    refused(Classic, "%* off\na.\n*%", "block comments");
    super::parse(Classic, "%***\n% banner\n%***%\na. %* remark *%");
}

#[test]
fn an_unsafe_rule_names_its_variable() {
    refused(Classic, "p(X, Y) :- q(X).", "2:6: unsafe rule: nothing binds `Y`");
    refused(Classic, "p(X) :- q(X), not r(Z).", "nothing binds `Z`");
    refused(Classic, "p(X) :- X < 3, X = Y + 1.", "nothing binds `Y`");
    refused(Classic, "p(_).", "nothing binds `_`");
    refused(Souffle, "p(x) :- q(x + 1).", "nothing binds `x`");
    refused(Souffle, "p(x) :- q(x); q(1).", "nothing binds `x`");
    refused(Souffle, "p(x) :- 1 = count : q(x).", "`x` is bound only inside");
    refused(Souffle, "p(x) :- _ = max x : q(x).", "both the value and a witness");
    refused(Souffle, "p(n) :- q(x), n = sum x : q(_).", "nothing binds `x`");
    refused(Souffle, "p(n) :- q(x), n = sum x * 2 : q(x).", "it is a new variable");
    refused(Nemo, "p(?X, #count(?X)) :- q(?X).", "both aggregated and grouped by");
    refused(Nemo, "p(#sum(?Y)) :- q(?X).", "nothing binds `?Y`");
    refused(Nemo, "p(#sum(?X), #min(?X)) :- q(?X).", "the only one");
}

#[test]
fn names_arities_and_types_are_checked() {
    refused(Classic, "p(a). p(a, b).", "2:7: `p` has 1 argument where");
    refused(Classic, "p(well-founded).", "needs a number, but `well` is a name");
    refused(Classic, "p(9223372036854775808).", "64 bits");
    refused(Souffle, "p(2147483648).", "32 bits");
    refused(Souffle, ".decl edge() egde().", "`egde` has no `.decl`; did you mean `edge`?");
    refused(Souffle, ".decl edge() .output Edge", "did you mean `edge`?");
    refused(Souffle, ".decl p(x: number)", "declared twice");
    refused(Souffle, ".decl r(x: nubmer)", "did you mean `number`?");
    refused(Souffle, ".type A <: B .type B <: A", "does not lead to");
    refused(Souffle, ".type A = number | symbol", "mixes");
    refused(Souffle, "p(1). s(1).", "2:7: column `x` of `s` holds a symbol");
    refused(Souffle, "p(x) :- s(x).", "but `x` is a symbol");
    refused(Souffle, "p(x) :- p(x), x < \"a\".", "needs a number");
    refused(Souffle, "p(1) :- s(x), s(y), as(x, number) < as(y, number).", "`as` needs a number");
    refused(Souffle, ".input p", "cannot read files");
    refused(Souffle, ".output p, q(filename=a)", "two outputs would be written to `a`");
}

#[test]
fn a_cycle_through_negation_or_an_aggregate_is_named() {
    refused(Souffle, "p(1) :- !q(1). q(x) :- p(x).", "through negation: p -> q -> p");
    refused(Souffle, "p(count : p(_)).", "through an aggregate: p -> p");
    refused(Nemo, "a(1) :- b(1). c(1) :- a(1). b(1) :- ~c(1).", "b -> c -> a -> b");
}

#[test]
fn deep_or_explosive_text_is_refused() {
    let deep = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(5000), close.repeat(5000))
    };
    for expression in [
        deep("(", "1", ")"),
        deep("1+", "1", ""),
        deep("2^", "1", ""),
        deep("-", "x", ""),
        deep("count:q(", "1", ")"),
    ] {
        refused(Souffle, &format!("p({expression})."), "nests deeper");
    }
    refused(Souffle, &format!("p(1) :- {}.", deep("!", "q(1)", "")), "nests deeper");
    refused(Classic, &format!("p :- {}.", deep("(", "q", ")")), "nests deeper");
    refused(Classic, &format!("p :- {}.", deep("q,", "q", "")), "at most 4096");
    refused(Classic, &format!("p :- {}q.", "(a;b),".repeat(13)), "4096 alternatives");
    refused(
        Classic,
        &format!("p :- {}{}q.", "(a;b),".repeat(12), "c,".repeat(999)),
        "expands past",
    );
    refused(Classic, &format!("p({}1).", "1,".repeat(256)), "256 columns");
    let nested =
        format!("p({}1{}).", "max(1,".repeat(MAX_NESTING - 2), ")".repeat(MAX_NESTING - 2));
    assert_eq!(super::parse(Classic, &nested).program().rules[0].body.len(), MAX_NESTING - 2);
}

#[test]
fn damaged_programs_are_read_or_refused_at_a_place() {
    let programs = [
        (Classic, r#"p('é', "b\n"). q(X) :- p(X, _), not r(X), (X > -1 ; neq(X, abs(2)))."#),
        (
            Souffle,
            r#".type T <: number .decl a, b(x: T, y: T) eqrel a(x, y) :- y = min z : { b(x, z), z < count : b(_, x) }, !match("é", cat("a", "b")). .output a(headers=true)"#,
        ),
        (
            Souffle,
            ".comp A<T> { .decl r(x: T) overridable .decl i(x: T) inline i(x) :- x > 1. r(x) :- r(x), !i(x). } .comp B : A<number> { .comp C { r(1). } .init c = C .override r } .init a = A<number> .init b = B .output a.r .decl f(x: float) f(1.5) :- b.r(1.2.3.4).",
        ),
        (
            Nemo,
            r#"@prefix e: <é> . p(?X + 1, #sum(?Y, ?X)) :- e:q(?X, ?Y), ~r(?Z, ?Z), ?X < ?Y . @export p :- csv{format=(any, skip)} ."#,
        ),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (dialect, program) in programs {
        super::parse(dialect, program);
        for _ in 0..1500 {
            let mut chars: Vec<char> = program.chars().collect();
            let (from, to) = (random.usize(..chars.len()), random.usize(..chars.len()));
            let piece: Vec<_> = chars[from..].iter().copied().take(random.usize(..6)).collect();
            chars.splice(to..chars.len().min(to + random.usize(..6)), piece);
            match Document::parse(&String::from_iter(chars), dialect, "p") {
                Ok(document) => {
                    assert_eq!(super::axioms(&document).len(), document.theory().axiom_count())
                }
                Err(error) => assert_eq!(error.place.line, 1),
            }
        }
    }
}
