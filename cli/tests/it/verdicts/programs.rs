//! A program and its files have the meaning that their dialect gives them, or are refused.

use crate::{Folder, assert_has};

#[test]
fn wrap() {
    let program = ".decl pay(n:symbol, a:number) pay(\"a\", 2000000000). pay(\"b\", 2000000000).
        .decl total(t:number) .output total
        total(t) :- t = sum a : pay(_, a).";
    let folder = Folder::with("p.dl", program);
    let failed = folder.run("model p.dl");
    assert_ne!(failed.status, 0);
    assert_has(&(failed.out + &failed.err), "p.dl:3");
    assert_has(&folder.expect(0, "model p.dl --overflow wrap --cert c").out, "total(-294967296)");
    folder.expect(0, "check p.dl c --overflow wrap");
    assert_ne!(folder.run("check p.dl c").status, 0);
    assert_has(&folder.expect(2, "model academic.dl --overflow wrap").err, "only a Soufflé");

    let manifest = "[[theory]]\nfile = 'p.dl'\nentails = ['total(-294967296)']\n";
    folder.write("whycert.toml", manifest);
    assert_ne!(folder.run("gate").status, 0);
    folder.write("whycert.toml", &format!("{manifest}overflow = 'wrap'"));
    folder.expect(0, "gate");
}

const NO_VIOLATION: &str = "[[theory]]\nfile = 'p.dl'\nempty = ['violation']\n";

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, cause: &str) {
    let output = folder.run(line);
    assert!(matches!(output.status, 2 | 3), "{line}: {}\n{}", output.status, output.out);
    assert_has(&(output.out + &output.err), cause);
}

#[test]
fn typo_in_body() {
    let program = "member(ann, admin). banned(ann).\nviolation(X) :- member(X, admin), baned(X).\n";
    let folder = folder(&[("p.dl", program), ("whycert.toml", NO_VIOLATION)]);
    for line in ["gate", "model p.dl", "prove p.dl violation(ann)"] {
        assert_refused(
            &folder,
            line,
            "p.dl:2:35: `baned` has no fact, rule or file, but `banned` has",
        );
    }
    assert_has(&folder.expect(0, "model p.dl --lenient").err, "warning: ");
    folder.write("whycert.toml", &format!("{NO_VIOLATION}lenient = true"));
    folder.expect(0, "gate");
    folder.write("p.dl", &format!("{program}% whycert: empty baned"));
    assert_eq!(folder.expect(0, "model p.dl").err, "");

    folder.write("p.rls", "user(ann). banned(ann). may(?X) :- user(?X), ~baned(?X).");
    assert_refused(&folder, "prove p.rls may(ann)", "`baned` has no fact");
}

#[test]
fn a_declared_relation_with_no_source_lets_no_required_claim_pass_by_it() {
    let program = ".decl user, banned, guest, may, known, violation(x: number) user(1).
        may(x) :- user(x), !banned(x). known(x) :- user(x); guest(x).
        violation(x) :- user(x), banned(x).\n";
    let folder = folder(&[("p.dl", program), ("whycert.toml", NO_VIOLATION)]);
    assert_has(&folder.expect(0, "model p.dl --cert c").err, "`banned` has no fact");
    for line in ["gate", "check p.dl c --entails may(1)", "check p.dl c --not-entails violation(1)"]
    {
        assert_refused(&folder, line, "`banned` has no fact");
    }
    folder.expect(0, "check p.dl c --entails known(1)");
    folder.write("p.dl", &format!("{program}// whycert: empty banned"));
    folder.expect(0, "gate");
    folder.expect(0, "check p.dl c --entails may(1)");
}

#[test]
fn facts_not_read() {
    let rule = "violation(N) :- pay(N, A), A > 1000.";
    let folder = folder(&[("pay.facts", "ann\t5000\n"), ("whycert.toml", NO_VIOLATION)]);
    for program in [rule.into(), format!("{rule} pay(bob, 1).")] {
        folder.write("p.dl", &program);
        assert_refused(&folder, "gate", "pay.facts: this file is not read");
    }
    folder.expect(0, "prove p.dl -F . violation(ann)");
    let declared = ".decl pay(n: symbol, a: number) .decl violation(n: symbol) pay(\"bob\", 1).";
    folder.write("p.dl", &format!("{declared} {rule}"));
    assert_refused(&folder, "gate", "pay.facts: this file is not read");
}

#[test]
fn formatted_number() {
    let manifest = format!("{NO_VIOLATION}facts = '.'");
    let folder =
        folder(&[("p.dl", "violation(N) :- pay(N, A), A > 1000."), ("whycert.toml", &manifest)]);
    for amount in ["1,200", "5000.0", "$9000"] {
        folder.write("pay.facts", &format!("zoe\t1\nann\t{amount}\n"));
        assert_refused(&folder, "gate", "pay.facts:2: this row has a number that is read as text");
    }
}

#[test]
fn bare_date() {
    let program = "born(ann, 2024-01-15). born(bob, 2023-02-13).
        twin(X, Y) :- born(X, D), born(Y, D), X != Y.";
    assert_refused(&Folder::with("p.dl", program), "prove p.dl twin(ann,bob)", "quote the date");
}

#[test]
fn leading_zeros() {
    let folder = Folder::with("p.dl", "same(A, B) :- id(X, A), id(X, B), A != B.");
    for id in ["007", "+7"] {
        folder.write("id.facts", &format!("7\tseven\n{id}\tbond\n"));
        assert_refused(&folder, "model p.dl -F . -D -", "id.facts:2: ");
    }
    folder.write("id.facts", "7\tseven\n'007'\tbond\n");
    assert_has(&folder.expect(0, "model p.dl -F .").out, "0  same");
}

#[test]
fn header_row() {
    let program = |options: &str| {
        format!(
            ".decl e(src: symbol, dst: symbol) .input e(filename=\"e.csv\", delimiter=\",\"{options})
            .decl n(c: number) .output n n(c) :- c = count : e(_, _)."
        )
    };
    let folder = folder(&[("p.dl", &program("")), ("e.csv", "Src,dst\na,b\n")]);
    assert_refused(&folder, "model p.dl", "e.csv:1: the first row is the column names");
    for (option, count) in [(", headers=true", "n(1)"), (", headers=false", "n(2)")] {
        folder.write("p.dl", &program(option));
        assert_has(&folder.expect(0, "model p.dl").out, count);
    }
    folder.write("e.csv", "name,age\nann,7\n");
    folder.write("p.rls", "@import e :- csv {} . p(?X) :- e(?X, _) .");
    assert_refused(&folder, "model p.rls", "ignore_headers=true");
    folder.write("e.facts", "ann\t7\nbob\t8\n");
    folder.write("p.dl", ".decl e(name: symbol, age: number) .input e(headers=true)");
    assert_refused(&folder, "model p.dl", "skipped as a header");
}

#[test]
fn quoted_symbol() {
    let program = ".decl banned, user, may(x: symbol) .input banned .output may
        user(\"mallory\"). may(x) :- user(x), !banned(x).";
    let folder = Folder::with("p.dl", program);
    for row in ["\"mallory\"", "mallory "] {
        folder.write("banned.facts", row);
        assert_refused(&folder, "model p.dl -D -", "which is not the string \"mallory\"");
    }
}

#[test]
fn name_or_string() {
    let program = "@import lives :- csv { resource = \"lives.csv\" } .
        bad(?X) :- lives(?X, \"Paris\") . bad(?X) :- lives(?X, \"New York\") .";
    let manifest = "[[theory]]\nfile = 'p.rls'\nnot-entails = ['bad(ann)']";
    let folder = folder(&[
        ("p.rls", program),
        ("lives.csv", "ann,Paris\nbob,New York\n"),
        ("whycert.toml", manifest),
    ]);
    let cause = "lives.csv:1: this row has the name Paris, which is not the string \"Paris\"";
    assert_has(&folder.expect(0, "model p.rls -D -").err, cause);
    assert_refused(&folder, "gate", cause);
}

#[test]
fn count_twice() {
    let program = ".decl e, n(x: number) .output n e(1). e(2). e(3).
        n(c) :- c = count : { e(_), e(_) }.";
    assert_has(&Folder::with("p.dl", program).expect(0, "model p.dl").out, "n(3)");
}

#[test]
fn nullary_row() {
    let program = ".decl a() .input a .decl o(x: number) .output o o(1) :- !a(). o(2) :- a().";
    assert_has(
        &folder(&[("p.dl", program), ("a.facts", "\n")]).expect(0, "model p.dl").out,
        "o(2)",
    );
}

#[test]
fn space_symbol() {
    let program =
        ".decl a(x: symbol) .input a .decl o(x: number) .output o o(c) :- c = count : a(_).";
    let folder = folder(&[("p.dl", program), ("a.facts", "x\n \ny\n")]);
    assert_has(&folder.expect(0, "model p.dl").out, "o(3)");
}

#[test]
fn a_classic_row_of_no_break_spaces_is_blank() {
    let folder = folder(&[("p.dl", "o(X) :- e(X)."), ("e.facts", "a\n\u{a0}\n")]);
    assert_eq!(folder.answer(0, "model p.dl -F .")["relations"]["e"], 1);
}

#[test]
fn own_output() {
    let pairs = |options| {
        format!(".decl e(x: symbol, y: symbol) .output e({options}) e(\"Smith, J\", \"b\").")
    };
    for (name, program) in [
        ("p.dl", r#".decl e(x: symbol) .output e e(""). e("a"). e(" ")."#),
        ("p.dl", &pairs("rfc4180=true")),
        ("p.rls", r#"e(<7>). e(7). e("7"). e(<a b>). e("a\b"). e(""). @export e :- csv {} ."#),
    ] {
        let folder = Folder::with(name, program);
        folder.expect(0, &format!("model {name} -D out"));
        folder.expect(0, &format!("audit {name} out"));
    }
    let folder = Folder::with("p.dl", &pairs("delimiter=\",\""));
    assert_refused(&folder, "model p.dl -D out", "would not read back");
    assert!(!folder.path("out/e.csv").exists());
}

#[test]
fn nemo_files() {
    let folder =
        folder(&[("spaced.csv", "a, 3\n"), ("spare.csv", "c,5,\n"), ("semi.csv", "a;b\n")]);
    for (directive, cause) in [
        (r#"@import e :- csv { resource = "spaced.csv", format = (any, int) }"#, "spaces around"),
        (r#"@import e :- csv { resource = "spare.csv" }"#, "has 3 columns"),
        (r#"@import e :- csv { resource = "semi.csv", delimiter = ";" }"#, "write `dsv`"),
        ("e(a, 1). @export p :- csv { format = (int, int) }", "does not fit the `format`"),
    ] {
        folder.write("p.rls", &format!("{directive} . p(?X, ?Y) :- e(?X, ?Y) ."));
        assert_refused(&folder, "model p.rls -D out", cause);
    }
}

#[test]
fn clingo_file() {
    let folder = folder(&[
        ("or.lp", "staff. may :- staff; trained."),
        ("power.lp", "n(X) :- X = 2^3."),
        ("wide.lp", "n(2147483647 + 1)."),
        ("f.dl", "bad. false :- bad. ok :- not false."),
    ]);
    assert_refused(&folder, "prove or.lp may", "in clingo, `;`");
    assert_refused(&folder, "prove power.lp n(8)", "in clingo, `^`");
    assert_refused(&folder, "model wide.lp", "wide.lp:1");
    assert_refused(&folder, "prove f.dl ok", "cannot be concluded");
}

#[test]
fn overwrites_csv() {
    let program = ".decl e(x: symbol) .output e(IO=stdout) e(\"a\").";
    let folder = folder(&[("p.dl", program), ("e.csv", "precious")]);
    assert_has(&folder.expect(0, "model p.dl -D .").out, "e(\"a\")");
    assert_eq!(folder.read("e.csv"), "precious");
}

#[test]
fn overwrites_unnamed() {
    let rule = "path(X, Y) :- edge(X, Y).";
    let folder = folder(&[("p.dl", &format!("edge(a, b). {rule}")), ("path.csv", "my own data")]);
    assert_refused(&folder, "model p.dl -D .", "path.csv: no directive names this file");
    assert_eq!(folder.read("path.csv"), "my own data");

    folder.expect(0, "model p.dl -D out");
    folder.write("p.dl", &format!("edge(c, d). {rule}"));
    folder.expect(0, "model p.dl -D out");
    assert_eq!(folder.read("out/path.csv"), "c\td\n");
    folder.write("out/path.csv", "edited");
    assert_refused(&folder, "model p.dl -D out", "did not write");
}

#[test]
fn a_repair_that_empties_a_relation_leaves_a_program_that_is_read() {
    let folder = Folder::with("p.dl", "user(ann).\nmay(X) :- user(X).");
    folder.write("keep.txt", "may(X) :- user(X).");
    folder.expect(0, "repair p.dl may(ann) --keep keep.txt --apply new.dl");
    assert_eq!(folder.read("new.dl"), "may(X) :- user(X).\n% whycert: empty user\n");
    folder.expect(1, "prove new.dl may(ann)");
}

#[test]
fn nemo_sum() {
    let program = "@import spend :- csv {} . total(#sum(?X, ?N)) :- spend(?N, ?X) .
        over(?T) :- total(?T), ?T > 1000 .";
    let manifest = "[[theory]]\nfile = 'p.rls'\nempty = ['over']";
    let folder = folder(&[
        ("p.rls", program),
        ("spend.csv", "a,700\nb,600\nc,\n"),
        ("whycert.toml", manifest),
    ]);
    assert_refused(&folder, "gate", "p.rls:1");
}

#[test]
fn nemo_min() {
    for facts in ["v(3). v(unknown).", "v(b). v(a)."] {
        let folder = Folder::with("p.rls", &format!("{facts}\nlow(#min(?x)) :- v(?x)."));
        assert_refused(&folder, "model p.rls", "p.rls:2");
    }
}

#[test]
fn included_files_are_cited_protected_and_repaired() {
    let rules = ".decl p, q(x: number)\nq(x) :- p(x).\np(N).\np(2).\n";
    let manifest =
        "[[theory]]\nfile = 'p.dl'\nentails = ['q(7)']\ninclude = ['lib']\nmacros = ['N=7']";
    let folder = folder(&[("p.dl", "#include \"rules.dl\"\n"), ("whycert.toml", manifest)]);
    ["lib", "new"].iter().for_each(|it| std::fs::create_dir(folder.path(it)).unwrap());
    folder.write("lib/rules.dl", rules);
    assert_has(&folder.expect(0, "justify p.dl q(1) -I lib -M N=1 --json").out, "rules.dl");
    folder.expect(0, "gate");
    assert_refused(&folder, "model p.dl -I lib -M N=1 --cert lib/rules.dl", "is an input");

    folder.write("p.dl", "#include \"lib/rules.dl\"\n");
    folder.write("keep.txt", "q(x) :- p(x).");
    folder.expect(0, "repair p.dl q(1) -M N=1 -F . --keep keep.txt --apply new/p.dl");
    assert_eq!(folder.read("new/lib/rules.dl"), rules.replace("p(N).\n", ""));
}

#[test]
fn no_slip_makes_a_relation_empty() {
    let rule = "user(mallory). banned(eve). violation(X) :- user(X), banned(X).";
    let typed = ".decl user, banned, violation(who: symbol) user(\"mallory\"). violation(x) :- user(x), banned(x).";
    let headed = format!("{typed} .input banned(headers=true, rfc4180=true)");
    for (program, (file, rows), cause) in [
        (
            "s(a). e(a, b). violaton(X) :- s(X). violation(Y) :- violation(X), e(X, Y).",
            ("x", ""),
            "nothing starts",
        ),
        ("role(ann, admin). violation(X) :- role(X, \"admin\").", ("x", ""), "never equal"),
        ("a('23'). b(23). c(X) :- a(X). violation(X) :- b(X), c(X).", ("x", ""), "never equal"),
        ("s(\"% whycert: empty baned x\"). violation(X) :- s(X), baned(X).", ("x", ""), "no fact"),
        ("violation(a) :- false. % was:\rviolation(b).\n", ("x", ""), "carriage return"),
        ("role(m, admin). violation(X) :- role(X, admn).", ("x", ""), "but the name admin is"),
        (
            "r(m, admin). role(X, R) :- r(X, R). violation(X) :- role(X, admn).",
            ("x", ""),
            "but the name admin is",
        ),
        (
            "u(m). role(X, admin) :- u(X). violation(X) :- role(X, R), R = amdin.",
            ("x", ""),
            "but the name admin is",
        ),
        ("n(1). violation(X) :- n(Y), X = Y + 1, X = two.", ("x", ""), "never equal"),
        (rule, ("f/banned.facts", ""), "has no row"),
        ("role(m, admin). violation(X) :- role(admin, X).", ("x", ""), "but in another"),
        ("role(ann, admin). violation(X) :- role(x, X).", ("x", ""), "starts with a capital"),
        ("u(m). banned(k). baned(m). violation(X) :- u(X), banned(X).", ("x", ""), "may be a slip"),
        ("violation(X) :- banned(X). % whycert: empty extra (not banned )", ("x", ""), "no fact"),
        (rule, ("f/banned.facts", "{\n  \"error\": 1\n}\n"), "not a table"),
        (rule, ("f/banned.facts", "mallory\u{200b}\n"), "used elsewhere"),
        (rule, ("f/baned.facts", "mallory\n"), "not read"),
        (rule, ("banned.facts", "mallory\n"), "not read"),
        (rule, ("f/banned.facts", "bob\n\u{feff}mallory\n"), "byte-order mark"),
        (rule, ("f/banned.facts", "mallory,\n"), "used elsewhere"),
        (rule, ("f/banned.facts", "{\"error\":\"unauthorized\"}"), "not a table"),
        (
            &format!("{typed} banned(x) :- user(x), x = \"eve\"."),
            ("f/banned.facts", "mallory\n"),
            "not read",
        ),
        (&headed, ("f/banned.facts", ""), "lacks even its header"),
        (&headed, ("f/banned.facts", "mallory\neve\n"), "skipped as a header"),
        (&headed, ("f/banned.facts", "\"the\nname\"\n"), "first line of this header"),
    ] {
        let folder =
            folder(&[("p.dl", program), ("whycert.toml", &format!("{NO_VIOLATION}facts = 'f'"))]);
        std::fs::create_dir(folder.path("f")).unwrap();
        folder.write(file, rows);
        assert_refused(&folder, "gate", cause);
    }
}

#[test]
fn two_resources_are_never_one_file() {
    let program = "@import a :- csv { resource = \"hr/u.csv\" } . @import b :- csv { resource = \"it/u.csv\" } .";
    assert_refused(
        &folder(&[("p.rls", program), ("u.csv", "x\n")]),
        "model p.rls -F .",
        "both be read",
    );
}

#[test]
fn an_audited_output_that_lacks_its_header_does_not_lose_a_row() {
    let program = ".decl r(x: symbol, y: symbol) .output r(headers=true) r(\"ann\", \"read\").";
    let folder = folder(&[("p.dl", program)]);
    folder.expect(0, "model p.dl -D o");
    folder.write("o/r.csv", "mallory\tdelete\nann\tread\n");
    assert_has(&folder.expect(2, "audit p.dl o").err, "not the column names");
    folder.write("o/r.csv", "x\ty\nann\tread\n");
    folder.expect(0, "audit p.dl o");
}

#[test]
fn prolog_orders_no_name() {
    let folder = folder(&[("p.pl", "p(a). q(X) :- p(X), X < b.")]);
    assert_has(&folder.expect(2, "model p.pl").err, "only numbers");
}

#[test]
fn relations_that_begin_differently_are_no_slips_for_each_other() {
    let program = "edge(a, b). reach(X, Y) :- edge(X, Y). teach(X, Y) :- edge(Y, X).";
    assert_eq!(folder(&[("p.dl", program)]).expect(0, "model p.dl").err, "");
}

#[test]
fn a_misspelt_variable_lets_no_claim_pass() {
    let souffle =
        ".decl role(u: symbol, r: symbol) .decl violation(u: symbol) role(\"ann\", \"admin\").";
    for (name, program, cause) in [
        (
            "p.rls",
            "may(ann). ok(bob). violation(?user_id) :- may(?user_id), ~ok(?userId).",
            "a slip for",
        ),
        ("p.rls", "may(ann). ok(bob). violation(?user) :- may(?user), ~ok(?usr).", "a slip for"),
        (
            "p.dl",
            "may(ann). ok(bob). violation(User) :- may(User), not ok(User), ok(Usre), may(bob).",
            "a slip for `User`",
        ),
        (
            "p.dl",
            "role(bob, admin). violation(U) :- role(U, Admin), U != bob.",
            "meant as the name admin",
        ),
        (
            "p.dl",
            &format!("{souffle} violation(u) :- role(u, admin), u != u."),
            "meant as the string",
        ),
    ] {
        let folder =
            folder(&[(name, program), ("whycert.toml", &NO_VIOLATION.replace("p.dl", name))]);
        assert_refused(&folder, "gate", cause);
        let comment = if program.contains(".decl") { "//" } else { "%" };
        folder.write(name, &format!("{program}\n{comment} whycert: lenient violation"));
        folder.expect(0, "gate");
    }
    let ordinary = "e(x, y). p(Node1) :- e(Node1, Node2). p(Ctx) :- e(Ctx, Hctx). p(X) :- e(X, Y).
        p(CalleeCtx) :- e(CalleeCtx, CallerCtx). p(Type) :- e(Type, Types).
        p(Role) :- e(Role, Rule). p(Next) :- e(Next, Next_).";
    assert_eq!(Folder::with("p.dl", ordinary).expect(0, "model p.dl").err, "");
    let attributes =
        ".decl a(o: symbol, name: symbol) .decl violation(o: symbol) a(\"x\", \"name\").
        violation(o) :- a(o, name), o != o.";
    folder(&[("p.dl", attributes), ("whycert.toml", NO_VIOLATION)]).expect(0, "gate");
}

#[test]
fn a_table_that_is_nearly_a_relations_lets_no_claim_pass() {
    let rule = "may(ann). violation(X) :- may(X), banned(X).";
    let inline = ".decl may, violation(x: symbol) .decl banned(x: symbol) inline may(\"ann\").
        banned(x) :- contains(\"evil\", x). violation(x) :- may(x), banned(x).";
    for (program, table) in [
        (&*format!("fired(eve). banned(X) :- fired(X). {rule}"), "baned.facts"),
        (&format!("banned(eve). {rule}"), "baned.csv"),
        (inline, "banned.facts"),
    ] {
        let folder = folder(&[("p.dl", program), ("whycert.toml", NO_VIOLATION)]);
        folder.expect(0, "gate");
        folder.write(table, "ann\n");
        assert_refused(&folder, "gate", "this file is not read");
    }
    let program = "edge(a, b). callee(Y) :- edge(_, Y). violation(X) :- callee(X), edge(X, X).";
    folder(&[("p.dl", program), ("caller.facts", "a\n"), ("whycert.toml", NO_VIOLATION)])
        .expect(0, "gate");
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_no_empty_table() {
    let program = "may(ann). banned(eve). violation(X) :- may(X), banned(X).";
    let folder = folder(&[("p.dl", program), ("whycert.toml", NO_VIOLATION)]);
    std::os::unix::fs::symlink("nowhere", folder.path("banned.facts")).unwrap();
    assert_refused(&folder, "gate", "banned.facts");
    assert_refused(&folder, "model p.dl -F .", "banned.facts");
}

#[test]
fn a_misspelt_macro_lets_no_claim_pass() {
    let program = ".decl a, violation(x: number) a(1). violation(x) :- a(x), x > 5.
        #ifdef STRICT
        violation(x) :- a(x).
        #endif // whycert: lenient STRUCT\n";
    let folder = Folder::with("p.dl", program);
    for (given, status) in [
        ("STRICT", 1),
        ("OTHER", 0),
        ("STRUCT", 0),
        ("STRCT", 2),
        ("strict=1", 2),
        ("A=1,STRICT=1", 2),
        ("A,STRICT", 2),
    ] {
        folder.write("whycert.toml", &format!("{NO_VIOLATION}macros = ['{given}']"));
        folder.expect(status, "gate");
    }
}

#[test]
fn a_near_literal_is_shown_with_its_language() {
    let program = r#"may(a, "delete"@en). may(b, "read"). leak(?x) :- may(?x, "delete")."#;
    assert_has(
        &Folder::with("p.rls", program).expect(0, "model p.rls").err,
        r#"the literal "delete"@en is"#,
    );
}

#[test]
fn what_is_no_table_fills_no_relation_of_one_column() {
    let program = r#".decl may, banned, violation(user: symbol) .input banned
        may("mallory"). violation(x) :- may(x), banned(x)."#;
    let folder = folder(&[("p.dl", program), ("whycert.toml", NO_VIOLATION)]);
    for (text, cause) in [
        ("m\0a\0l\0l\0o\0r\0y\0", "a zero byte"),
        ("[\"mallory\", \"zed\"]\n", "not a table"),
        ("[\"bob\",\n\"eve\"]", "not a table"),
        ("[\n]", "not a table"),
        ("{}", "not a table"),
        ("{\n  \"message\": \"Bad credentials\"\n}\n401", "not a table"),
        ("429 Too Many Requests", "not a table"),
        ("Service Unavailable", "not a table"),
        ("503 Service Not Available", "not a table"),
        ("503 Service Overloaded", "not a table"),
        ("504 Gateway Error", "not a table"),
        ("Gateway Timeout", "not a table"),
        ("HTTP/2 503\n", "not a table"),
        ("error code: 1020", "not a table"),
        ("Internal Server Error\n", "not a table"),
        ("  <html>\n", "not a table"),
        ("null\n", "not a table"),
        ("<<<<<<< HEAD\nann\n=======\nbob\n>>>>>>> other\n", "banned.facts:1"),
    ] {
        folder.write("banned.facts", text);
        assert_refused(&folder, "gate", cause);
    }
}

#[test]
fn a_folder_of_facts_that_is_not_read_lets_no_claim_pass() {
    let folder = folder(&[("p.dl", "user(ann). banned(eve). violation(X) :- user(X), banned(X).")]);
    folder
        .write("whycert.toml", "[[theory]]\nfile = 'p.dl'\nfacts = 'data'\nempty = ['violation']");
    std::fs::create_dir_all(folder.path("data/2024")).unwrap();
    folder.write("data/2024/user.facts", "eve\n");
    assert_refused(&folder, "gate", "reads no file from this folder");
    folder.write("data/user.facts", "eve\n");
    folder.expect(1, "gate");
}

#[test]
fn a_float_that_souffle_equates_in_two_ways_lets_no_claim_pass() {
    let start = ".type Amount <: float .type Pair = [i: number, x: float]
        .decl level, own, violation(x: float) .input level .decl cap(x: Amount) cap(0).";
    let cast = "violation(x) :- own(x), cap(as(x, Amount)).";
    for (rules, row, status) in [
        (["own(x) :- level(x).", cast], "-1", 0),
        (["own(x) :- level(x).", cast], "-0.0", 3),
        (["own(x) :- level(x).", cast], "nan", 3),
        (["own(-x) :- level(x).", cast], "0", 3),
        (["own(x) :- level(x). own(-0.0).", cast], "1", 3),
        (["own(-x) :- level(x). // whycert: lenient violation\n", cast], "0", 0),
        (
            ["own(-x) :- level(x).", "violation(1) :- 0 = count : { own(0.0), own(0.0) }, cap(_)."],
            "0",
            3,
        ),
        (["own(-x) :- level(x).", "violation(m) :- m = max x : own(x), m > 9."], "0", 3),
        (["own(-x) :- level(x).", "violation(x) :- own(x), most = 9.0, x > most."], "0", 0),
        (["own(-x) :- level(x).", "violation(x) :- own(x), x = 9.0."], "0", 0),
    ] {
        let program = format!("{start} {}", rules.join(" "));
        let folder =
            folder(&[("p.dl", &program), ("level.facts", row), ("whycert.toml", NO_VIOLATION)]);
        let run = folder.expect(status, "gate");
        assert_eq!(run.out.contains("-0 or NaN"), status == 3, "{program}");
    }
}

#[test]
fn a_body_with_false_is_checked_as_souffle_checks_it() {
    for (rule, cause) in [
        ("a(x) :- b(y), y > 0, false.", "unsafe rule"),
        ("a(x) :- b(x), (x = \"s\", !true; b(x)).", "symbol"),
    ] {
        let program = format!(".decl a, b(x: number) .output a b(1). {rule}");
        assert_refused(&Folder::with("p.dl", &program), "model p.dl", cause);
    }
    Folder::with("p.dl", "b(1). a(X) :- false.").expect(0, "model p.dl");
    let inline = ".decl a, b(x: number) .decl f(x: number) inline .output a b(1).
        f(x) :- x > 9, false. a(x) :- b(x), f(x).";
    Folder::with("p.dl", inline).expect(0, "model p.dl");
}

#[test]
fn a_comment_vouches_only_in_a_branch_that_is_taken() {
    let program = ".decl banned(x: symbol) .decl violation(x: symbol)
#if TEST
// whycert: empty banned
#endif
violation(x) :- banned(x).";
    let folder = Folder::with("p.dl", program);
    for (given, status) in [("TEST=1", 0), ("TEST=0", 2), ("TEST=1+on", 2)] {
        folder.write("whycert.toml", &format!("{NO_VIOLATION}macros = ['{given}']"));
        folder.expect(status, "gate");
    }
}

#[test]
fn a_witness_that_souffle_would_group_is_refused() {
    let with = |year: &str| {
        let start =
            ".decl score(who: symbol, s: number, year: number) .decl top(who: symbol) .output top";
        Folder::with(
            "p.dl",
            &format!(
                "{start} score(\"ann\", 9, 1). top(w) :- m = max s : score(w, s, {year}), m > 0."
            ),
        )
    };
    assert_refused(&with("year"), "model p.dl", "for each `year` apart");
    with("year").expect(0, "model p.dl --lenient");
    with("_").expect(0, "model p.dl");
}

#[test]
fn a_test_of_evenness_names_the_row_that_is_no_number() {
    for rule in ["o(X) :- p(X), X = X / 2 * 2.", "o(X) :- p(X), X < 5, X = X / 2 * 2."] {
        assert_refused(&Folder::with("p.dl", &format!("p(a). p(3). {rule}")), "model p.dl", "p(a)");
    }
}
