//! Macros, conditionals and includes, and the places that they leave.

use std::fs;

use super::{axioms, parse};
use crate::datalog::Dialect::Souffle;
use crate::datalog::Document;
use crate::{Error, Reading};

const DECLARATIONS: &str = ".decl n(x: number) .decl s(x: symbol) .decl e(x: number, y: number)\n";

#[track_caller]
fn expands(text: &str, expected: &[&str]) {
    assert_eq!(axioms(&parse(Souffle, &format!("{DECLARATIONS}{text}"))), expected);
}

/// Loads the first file, with `lib` as a folder to include from.
fn load(files: &[(&str, &str)], macros: &str) -> Result<Document, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let include = vec![folder.path().join("lib")];
    let reading = Reading { include, macros: vec![macros.into()], ..Reading::default() };
    Document::load_text(files[0].1.into(), &folder.path().join(files[0].0), &reading)
}

#[test]
fn macros_follow_the_rules_of_c() {
    expands(
        "#define N 1\nn(N). s(\"N\"). // N\n#undef N\nn(N) :- e(N, N).",
        &["n(1).", "s(\"N\").", "n(N) :- e(N, N)."],
    );
    expands(
        "#define E(a, b) e(b, \\\n a)\nE(1,\n max(2, 3)) :- n(E), n(E).",
        &["e(max(2, 3), 1) :- n(E), n(E)."],
    );
    expands("#define F(y) n(?y) :- e(?y, _).\nF(z)", &["n(?z) :- e(?z, _)."]);
    expands("#define x y, x\n#define y 1\nn(1) :- e(x).", &["n(1) :- e(1, x)."]);
    expands(
        "#define N 1\n#define S(x) #x\n#define T(x) S(x)\ns(S(N  \"a\")). s(T(N)).",
        &[r#"s("N \"a\"")."#, r#"s("1")."#],
    );
    expands(
        "#define J(a, b, c) a ## b ## c\nn(J(1, 2, 3)). n(J(4,,5)). n(J(,,6)).",
        &["n(123).", "n(45).", "n(6)."],
    );
    expands("#define C(r, ...) r(__VA_ARGS__).\n#define D C\nD(e, 1, 2)", &["e(1, 2)."]);
    expands("#line 40 \"a.dl\"\nn(__LINE__).\n# 7\n\nn(__LINE__).", &["n(40).", "n(8)."]);
    expands("n(__LINE__). n(RAM_DOMAIN_SIZE).", &["n(2).", "n(32)."]);
}

#[test]
fn conditionals_take_one_branch() {
    for (condition, holds) in [
        ("defined(A) && !defined B && A * 2 + 1 == 7", true),
        ("B || 1 << 2 > 010", false),
        ("0 && 1 / 0", false),
        ("EITHER || TWICE(B)", false),
        ("B ? 1 / 0 : -1 < ~0 + 0x1", true),
    ] {
        let text = format!(
            "#define A 3\n#define EITHER (B || C)\n#define TWICE(x) (x + x)\n#if 0\n#if nonsense (\n#else\nn(0).\n#endif\n#elif {condition}\nn(1).\n  # else\nn(2).\n#endif"
        );
        expands(&text, &[if holds { "n(1)." } else { "n(2)." }]);
    }
}

#[test]
fn places_are_those_that_the_user_wrote() {
    let main = "#include \"a.dl\"\n#include <b.dl>\n#include \"a.dl\"\n/* */ TWO(N)\n.include \"c.dl\"\n.include \"c.dl\"";
    let a = format!("#pragma once\n{DECLARATIONS}n(1). // last");
    let b = "#define TWO(x) \\\n n(x). n(-x).\nn(2).";
    let files = [
        ("p.dl", main),
        ("a.dl", &a),
        ("lib/b.dl", b),
        ("c.dl", ".once\n.decl c(N: number)\nc(4)."),
    ];
    let document = load(&files, "N=3 M").unwrap();
    assert_eq!(axioms(&document), ["n(1).", "n(2).", "n(3).", "n(-3).", "c(4)."]);
    let cited = document.source_order().into_iter().map(|axiom| {
        let extent = document.axiom_extents(axiom).remove(0);
        let (name, text) = files.iter().find(|it| extent.place.file.ends_with(it.0)).unwrap();
        format!("{name}:{} {}", extent.place.line, &text[extent.bytes])
    });
    let expected =
        ["a.dl:3 n(1).", "lib/b.dl:3 n(2).", "p.dl:4 TWO(N)", "p.dl:4 TWO(N)", "c.dl:3 c(4)."];
    assert_eq!(cited.collect::<Vec<_>>(), expected);
    assert_eq!(document.files().count(), 4);

    let error = load(&files, "N=\"a\"").unwrap_err();
    assert_eq!((error.place.line, error.place.column), (4, 7), "{error}");
}

#[test]
fn faulty_and_runaway_directives_are_refused() {
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let long = format!("#define M40 {}\n{doubling}M0", "x".repeat(4096));
    for (text, cause) in [
        ("#if 1", "no `#endif`"),
        ("#if 1\n#else\n#elif 1\n#endif", "follows its `#else`"),
        ("#if 1 / 0\n#endif", "divides by zero"),
        ("#define STRICT yes\n#if STRICT\n#endif", "`yes` is no macro"),
        ("#define MODE FAST\n#if MODE == SLOW\n#endif", "`FAST` is no macro"),
        ("#define MODE yes\n#define STRICT MODE\n#if STRICT\n#endif", "`yes` is no macro"),
        ("#define STRICT (yes)\n#if STRICT == yes\n#endif", "`yes` is no macro"),
        ("#ifdef A || B\n#endif", "only its first name"),
        ("#ifdef A\n#elifdef B\n#endif", "a further branch"),
        ("#ifdef A\n#elsif B\n#endif", "a further branch"),
        ("#if 1\n#else if B\n#endif", "a further branch"),
        ("#if true\n#endif", "count as 0"),
        ("#error not \"ready\"", "#error not \"ready\""),
        ("#inclde \"a\"", "unknown directive"),
        ("#include \"none.dl\"", "`none.dl` is missing"),
        ("#define F(a) a\nF(1, 2)", "takes 1 argument"),
        ("#define F(a) a\nF(1", "must end"),
        (".include \"p.dl\"\n", "includes nest deeper"),
        (".once\n#include \"p.dl\"", "use `#pragma once`"),
        (".include \"raw.dl\"", "use `#include`"),
        (&long, "expand past the limit"),
        (&format!("#define F(a) a\n{}{}", "F(".repeat(300), ")".repeat(300)), "nest deeper"),
    ] {
        let error = load(&[("p.dl", &format!("{DECLARATIONS}{text}")), ("raw.dl", "#if 0")], "");
        assert!(error.as_ref().unwrap_err().message.contains(cause), "{text}: {error:?}");
    }
    let text = Document::parse("#include \"/a.dl\"", Souffle, "p").unwrap_err();
    assert!(text.message.contains("cannot read files"));
}

#[test]
fn an_option_does_not_come_to_nothing() {
    let with = |text| load(&[("p.dl", &format!("{DECLARATIONS}{text}\nn(N)."))], "N=1");
    assert!(with("#define N 0").unwrap_err().message.contains("replaces the `N` of `-M`"));
    for fair in ["#define N 1", "#ifndef N\n#define N 0\n#endif", "#undef N\n#define N 1"] {
        assert_eq!(axioms(&with(fair).unwrap()), ["n(1)."]);
    }
    let reading = Reading { include: vec!["no such folder".into()], ..Reading::default() };
    let error = Document::load_text(DECLARATIONS.into(), "p.dl".as_ref(), &reading).unwrap_err();
    assert!(error.message.contains("to include from is missing"));
}
