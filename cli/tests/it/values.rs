//! Records, unsigned numbers, floats and RDF's literals, from the files to the certificates. The
//! expected rows are those that Soufflé and Nemo write.

use crate::{Folder, assert_has};

/// The sorted lines of `o.csv`, with `|` for a tab. The certificate is checked again.
#[track_caller]
fn rows(folder: &Folder, theory: &str) -> Vec<String> {
    folder.expect(0, &format!("model {theory} -D . --cert m.cert"));
    folder.expect(0, &format!("check {theory} m.cert"));
    let mut lines: Vec<_> = folder.read("o.csv").lines().map(|it| it.replace('\t', "|")).collect();
    lines.sort();
    lines
}

/// Each expression, in a column of this type, is written as the text beside it.
#[track_caller]
fn assert_values(options: &str, column: &str, cases: &[(&str, &str)]) {
    let facts = cases.iter().zip(10..).map(|(it, row)| format!("o({row}, {}).\n", it.0));
    let program =
        format!(".decl o(row: number, x: {column}) .output o\n{}", facts.collect::<String>());
    let expected: Vec<_> =
        cases.iter().zip(10..).map(|(it, row)| format!("{row}|{}", it.1)).collect();
    assert_eq!(rows(&Folder::with("p.dl", &program), &format!("p.dl {options}")), expected);
}

const LISTS: &str = ".type List = [head: symbol, tail: List]
    .type Tree = Leaf {} | Node {left: Tree, weight: float, right: Tree}
    .decl given(l: List, t: Tree) .input given
    .decl list(l: List) .decl tree(t: Tree)
    list(l), tree(t) :- given(l, t).
    list(rest) :- list([_, rest]).
    tree(a), tree(b) :- tree($Node(a, _, b)).
    .decl o(l: List, t: Tree) .output o
    o([\"new\", l], $Node(t, 2 * w, t)) :- list(l), l = [_, nil], tree($Node(t, w, t)), !list([\"new\", l]).\n";

fn lists() -> Folder {
    let folder = Folder::with("p.dl", LISTS);
    folder.write("given.facts", "[a b,[\"c,d\" , nil]]\t$Node($Leaf, 0.25, $Leaf)\nnil\t$Leaf\n");
    folder
}

#[test]
fn records_are_read_taken_apart_built_and_written_so_that_they_read_back() {
    let folder = lists();
    assert_eq!(rows(&folder, "p.dl"), [r#"[new, ["c,d", nil]]|$Node($Leaf, 0.5, $Leaf)"#]);
    folder.expect(0, "audit p.dl o.csv");
    folder.write("o.csv", "[new, [c, nil]]\t$Node($Leaf, 0.5, $Leaf)\n");
    assert_has(
        &folder.expect(1, "audit p.dl o.csv").out,
        r#"o(["new", ["c", nil]], $Node($Leaf(), 0.5, $Leaf()))"#,
    );
}

#[test]
fn a_proof_about_records_outlives_an_edit_but_not_the_loss_of_its_fact() {
    let folder = lists();
    folder.write(
        "goals.txt",
        "o([\"new\", [\"c,d\", nil]], $Node($Leaf, 0.5, $Leaf))\ntree($Leaf())\n",
    );
    let proved = folder.answers(0, "prove p.dl --goals goals.txt --cert p.cert");
    assert!(proved.iter().all(|it| it["proof"].is_object()), "{proved:?}");
    folder.write("p.dl", &format!("{LISTS} .decl more(l: List) more([\"a\", [\"a\", nil]])."));
    folder.expect(0, "check p.dl p.cert");
    folder.write("given.facts", "[a b,[\"c,d\" , nil]]\t$Node($Leaf, 0.5, $Leaf)\nnil\t$Leaf\n");
    assert_ne!(folder.run("check p.dl p.cert").status, 0);
}

#[test]
fn the_order_of_facts_with_records_leaves_the_digest_alone() {
    let digest = |facts: &str| {
        let program = format!(".type L = [h: number, t: L] .decl l(x: L) .output l {facts}");
        Folder::with("p.dl", &program).answer(0, "model p.dl")["theory"].clone()
    };
    let first = digest("l([2, [1, nil]]). l([1, [3, nil]]). l(nil).");
    assert_eq!(first, digest("l(nil). l([1, [3, nil]]). l([2, [1, nil]])."));
    assert_ne!(first, digest("l(nil). l([1, [1, nil]]). l([2, [3, nil]])."));
}

#[test]
fn a_deep_record_needs_no_stack_and_an_endless_one_is_stopped() {
    let types = ".type L = [t: L] .decl l(x: L) .decl o(x: L) .output o";
    let folder = Folder::with("p.dl", &format!("{types} .input l o([x]) :- l(x)."));
    let nested = |depth| format!("{}nil{}", "[".repeat(depth), "]".repeat(depth));
    folder.write("l.facts", &nested(50_000));
    assert_eq!(rows(&folder, "p.dl"), [nested(50_001)]);
    folder.write("p.dl", &format!("{types} l(nil). o(x) :- l(x). o([x]) :- o(x)."));
    assert_has(&folder.expect(3, "model p.dl").out, "o([x]) :- o(x).");

    let doubling = ".type T = [a: T, b: T] .decl t(n: number, x: T) t(0, nil).
        t(n + 1, [x, x]) :- t(n, x), n < 80. .decl o(x: T) o(x) :- t(80, x).";
    folder.write("p.dl", doubling);
    assert!(folder.expect(0, "prove p.dl o(x)").out.len() < 1 << 20);
}

#[test]
fn two_patterns_bind_each_other_s_variables() {
    let program = ".decl o(x: number, y: number) .output o
        o(x, y) :- [[x, 1]] = [[2, y]].  o(x, y) :- r = [x, 3], r = [4, y].";
    assert_eq!(rows(&Folder::with("p.dl", program), "p.dl"), ["2|1", "4|3"]);
}

#[test]
fn values_of_the_wrong_type_are_refused() {
    let types = ".type P = [a: number, b: symbol] .type Q = [a: number, b: symbol] .type E = A {x: unsigned} | B {}
        .decl p(x: P) .decl q(x: Q) .decl e(x: E) .decl n(x: number) .decl u(x: unsigned) .decl f(x: float)";
    for (clause, message) in [
        ("p([1]).", "`P` has 2 fields, but 1 here"),
        ("p([x, x]) :- n(x).", "needs a symbol"),
        ("q(x) :- p(x).", "needs the type `Q`"),
        ("e(nil).", "no value of the type `E`"),
        ("e($C()).", "unknown branch `$C`"),
        ("e($A(-1)).", "no unsigned number"),
        ("p($B()).", "no branch of the type `P`"),
        ("n(1u).", "holds a number"),
        ("n(1.5).", "holds a number"),
        ("n(3000000000).", "does not fit in 32 bits"),
        ("u(x + y) :- u(x), n(y).", "needs an unsigned number"),
        ("f(x % 2) :- f(x).", "is a float"),
        ("f(m) :- m = mean x : n(x).", "a mean needs a float"),
        ("n(1) :- p(x), p(y), x < y.", "is a record"),
    ] {
        assert_has(
            &Folder::with("p.dl", &format!("{types}\n{clause}")).expect(2, "model p.dl").err,
            message,
        );
    }
    let folder = lists();
    for (row, message) in
        [("[a]\t$Leaf", "expected `,`"), ("nil\t$Lef", "`$Leaf`"), ("nil]\t$Leaf", "text follows")]
    {
        folder.write("given.facts", row);
        assert_has(&folder.expect(2, "model p.dl").err, message);
    }
}

#[test]
fn unsigned_numbers_have_the_word_s_width() {
    let narrow = [
        ("0xffffffff / 2", "2147483647"),
        ("bnot 1", "4294967294"),
        ("3 bshl 31 bshr 1", "1073741824"),
        ("as(-1 * strlen(\"a\"), unsigned)", "4294967295"),
        ("to_unsigned(\"0x10\") + to_unsigned(2.9)", "18"),
        ("max(1, 4000000000)", "4000000000"),
    ];
    assert_values("", "unsigned", &narrow);
    assert_values("--overflow wrap", "unsigned", &[("1 - 2", "4294967295"), ("2 ^ 32", "0")]);
    let wide = [
        ("bnot 1", "18446744073709551614"),
        ("1 bshl 63", "9223372036854775808"),
        ("RAM_DOMAIN_SIZE", "64"),
    ];
    assert_values("--word-size 64", "unsigned", &wide);
    let square = ("0xffffffffffffffff * 0xffffffffffffffff", "1");
    assert_values("--word-size 64 --overflow wrap", "unsigned", &[square]);
    assert_values(
        "--word-size 64",
        "number",
        &[("-1 bshru 1", "9223372036854775807"), ("to_number(bnot 0u)", "-1")],
    );

    let folder = Folder::with("p.dl", ".decl o(x: unsigned) .output o o(1 - 2).");
    assert_has(&folder.expect(2, "model p.dl").err, "1 - 2 overflows");
    folder.write("p.dl", ".decl o(x: unsigned) .output o o(1 + 2).");
    folder.expect(0, "model p.dl --word-size 64 --cert m.cert");
    folder.expect(1, "check p.dl m.cert");
}

#[test]
fn floats_are_rounded_and_written_as_souffle_s_are() {
    let cases = [
        ("0.1 + 0.2", "0.300000012"),
        ("16777216 + 1", "16777216"),
        ("1 / 3 / 100000", "3.33333332e-06"),
        ("10 ^ 10", "1e+10"),
        ("-(0.0)", "-0"),
        ("1 / 0", "inf"),
        ("0 / 0", "-nan"),
        ("-(0 / 0)", "nan"),
        ("to_float(to_string(3.14))", "3.1400001"),
    ];
    assert_values("", "float", &cases);
    assert_values("--word-size 64", "float", &[("0.1 + 0.2", "0.30000000000000004")]);
    let program = ".decl f(x: float) f(0.0). f(-0.0). f(0 / 0). f(2).
        .decl o(k: symbol, x: float) .output o
        o(\"zero\", x) :- f(x), x = 0.  o(\"differs\", x) :- f(x), x != x.  o(\"less\", x) :- f(x), 0 < x.";
    let folder = Folder::with("p.dl", program);
    assert_eq!(rows(&folder, "p.dl"), ["differs|-nan", "less|2", "zero|-0", "zero|0"]);
    assert_has(&folder.expect(0, "prove p.dl f(x)").out, r#"f(to_float("-nan"))"#);
}

#[test]
fn a_cast_keeps_the_bits_and_cat_takes_any_number_of_symbols() {
    assert_values("", "unsigned", &[("as(to_float(-1), unsigned)", "3212836864")]);
    assert_values("", "float", &[("as(3212836864u + 0, float)", "-1")]);
    assert_values("", "symbol", &[("cat()", ""), (r#"cat("a")"#, "a")]);
}

#[test]
fn a_range_comes_after_the_atoms_that_do_not_need_it() {
    // In the order of the text, each row of `a` would list 16 million members.
    let program = ".decl a, b, o(x: number) .output o a(range(16000000, 16000500)). a(2).
        b(2). b(range(-1000, 0)). .decl c(x: number, y: number) c(x, x) :- a(x). c(x, 2) :- b(x).
        o(y) :- a(x), y = range(0, x), c(x, z), b(z).";
    assert_eq!(rows(&Folder::with("p.dl", program), "p.dl"), ["0", "1"]);
}

#[test]
fn ranges_and_folds_of_each_type() {
    let program = ".decl f(k: number, x: float) f(k, x) :- k = range(2, 0), x = range(0.5, 2, 0.5).
        .decl o(k: symbol, x: float) .output o
        o(\"sum\", s) :- s = sum x : f(_, x).   o(\"mean\", m) :- m = mean x : f(1, x).
        o(\"none\", m) :- m = mean x : f(3, x). o(\"max\", m) :- m = max x : f(_, x).
        o(\"even\", to_float(k)) :- f(k, _), k = range(0, 1000000, 2).
        o(\"many\", to_float(n)) :- n = count : { f(k, 1), i = range(0, 3000, k) }.";
    let folder = Folder::with("p.dl", program);
    assert_eq!(rows(&folder, "p.dl"), ["even|2", "many|4500", "max|1.5", "mean|1", "sum|6"]);
    assert_eq!(folder.answer(0, "prove p.dl f(2,1.5)")["verdict"], "verified");
    assert_eq!(folder.answer(1, "prove p.dl f(2,2)")["verdict"], "refuted");
    folder.write("p.dl", ".decl o(x: number) .output o o(x) :- x = range(0, 2000000000).");
    assert_has(&folder.expect(2, "model p.dl").err, "more than 16777216 members");
}

const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

/// The facts of `o`, as goals are written. Each is also proved.
#[track_caller]
fn nemo_facts(folder: &Folder) -> Vec<String> {
    let out = folder.expect(0, "model p.rls -D -").out;
    let mut facts: Vec<_> =
        out.lines().filter_map(|it| it.strip_prefix("  o(")).map(|it| format!("o({it}")).collect();
    folder.write("goals.txt", &facts.join("\n"));
    assert!(
        folder.answers(0, "prove p.rls --goals goals.txt").iter().all(|it| it["proof"].is_object())
    );
    facts.sort();
    facts.iter().map(|it| it[2..it.len() - 1].replace(XSD, "")).collect()
}

#[test]
fn nemo_s_literals_and_functions() {
    let cases = [
        (
            "1.5f + 1, 1.5f + 1.5f, 7 / 2, 7 / 2.0, MIN(1, 2.0), ABS(-1.5f)",
            "2.5, 3.0f, 3, 3.5, 1.0, 1.5f",
        ),
        ("SQRT(10), LOG(9, 2), POW(2, 10), ROUND(-2.5), 1e3", "3, 3, 1024, -2.0, 1000.0"),
        (
            r#""1.50"^^xsd:decimal, "2.0"^^xsd:decimal, "1"^^xsd:boolean"#,
            r#""1.5"^^<decimal>, 2, true"#,
        ),
        (
            r#"SUBSTR("héllo"@FR, 2, 2), LANG("a"@en), STR(1.0), DATATYPE(1)"#,
            r#""él"@fr, "en", "1", <int>"#,
        ),
        (
            r#"CONCAT("a"@en, "b"@en), CONCAT("a"@en, "b"), STRAFTER("a-b", "-")"#,
            r#""ab"@en, "ab", "b""#,
        ),
        (
            r#"INT("0x1f"), DOUBLE("1.5"^^xsd:decimal), isNumeric("1"), NUMLESSEQ(1, 1.0)"#,
            "31, 1.5, false, true",
        ),
    ];
    for (terms, expected) in cases {
        let program = format!("@prefix xsd: <{XSD}> . t(1). o({terms}) :- t(_). @output o.");
        assert_eq!(nemo_facts(&Folder::with("p.rls", &program)), [expected]);
    }
}

#[test]
fn floats_in_a_file_reach_nemo_s_operators_and_sums() {
    let program = r#"@import price :- csv { resource = "price.csv", format = (any, double) } .
        o(?k, #sum(?p)) :- price(?k, ?p), ?p * 2 > 1, REGEX(STR(?k), "^p.n$").
        @export o :- csv { format = (any, double) } ."#;
    let folder = Folder::with("p.rls", program);
    folder.write("price.csv", "pen,0.25\npen,1.5\npen,2\npens,3\n");
    assert_eq!(rows(&folder, "p.rls"), ["pen,3.5"]);

    // Without the format these are decimals, which Nemo does not order.
    folder.write("p.rls", &program.replacen(", format = (any, double)", "", 1));
    assert_has(&folder.expect(2, "model p.rls").err, "cannot take");
    folder.write("p.rls", r#"@import price :- csv {} . o(?p) :- price(pen, ?p). @output o."#);
    assert_eq!(nemo_facts(&folder), [r#""0.25"^^<decimal>"#, r#""1.5"^^<decimal>"#, "2"]);
}

#[test]
fn each_syntax_of_rdf_gives_the_same_rows() {
    let triples = format!(
        "<e:a> <e:p> \"x\"@en-GB G.\n<e:a> <e:p> \"07\"^^<{XSD}int> G.\n_:b <e:p> <e:a> G.\n"
    );
    let turtle = "@prefix : <e:> . :a :p \"x\"@en-GB, 7 . [] :p :a .";
    let xml = format!(
        r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="e:">
        <rdf:Description rdf:about="e:a"><e:p xml:lang="en-GB">x</e:p><e:p rdf:datatype="{XSD}int">7</e:p></rdf:Description>
        <rdf:Description><e:p rdf:resource="e:a"/></rdf:Description></rdf:RDF>"#
    );
    let quads = ", format = (skip, any, any, any)";
    let folder = Folder::new();
    for (ending, text, format) in [
        ("nt", triples.replace("G.", "."), ""),
        ("nq", triples.replace("G.", "<e:g> ."), quads),
        ("ttl", turtle.into(), ""),
        ("trig", turtle.into(), quads),
        ("rdf", xml, ""),
    ] {
        folder.write(&format!("t.{ending}"), &text);
        let import = format!("@import t :- rdf {{ resource = \"t.{ending}\"{format} }} .");
        folder
            .write("p.rls", &format!("{import} o(isNull(?s), ?o) :- t(?s, <e:p>, ?o). @output o."));
        assert_eq!(
            nemo_facts(&folder),
            [r#"false, "x"@en-gb"#, "false, 7", "true, <e:a>"],
            "{ending}"
        );
    }
    folder.write("t.ttl", "<e:a> <e:p> 1 .\n<e:a> <e:p> .\n");
    folder.write("p.rls", "@import t :- turtle {} . @output t.");
    assert_has(&folder.expect(2, "model p.rls").err, "t.ttl:2");
}

#[test]
fn what_stays_unsupported_is_named() {
    for (name, program, construct) in [
        ("p.dl", ".type L <: number .decl o(x: L<>) .output o o(1).", "lattices"),
        ("p.dl", ".decl o(x: number) .input o(IO=sqlite) .output o", "SQLite"),
        ("p.dl", ".decl o(x: number) .input o(IO=jsonfile) .output o", "JSON"),
        ("p.rls", "@import o :- json { resource = \"o.json\" } .", "JSON"),
        ("p.rls", "p(1). o(?x, !y) :- p(?x).", "existential"),
        ("p.rls", "o(a, b, c). @export o :- turtle {} .", "writing RDF"),
    ] {
        assert_has(&Folder::with(name, program).expect(2, &format!("model {name}")).err, construct);
    }
}

#[test]
fn aggregates_and_zeros_in_records_are_as_in_souffle() {
    let facts = ".type P = [x: number, y: float] .decl r(p: P) .decl e(x: number, y: number)
        .decl f(x: float) .decl o(n: number) .output o
        r([1, -0]). r([1, 2]). e(1, 2). e(1, 3). f(0). f(-0).";
    for (body, expected) in [
        ("n = count : { r([x, _]), e(x, _) }", "2"),
        ("n = count : { r(p), p = [x, _], e(x, _) }", "2"),
        ("n = count : { e(x, _), x = range(0, 3) }", "1"),
        ("n = count : { e(_, y), y < range(0, 5) }", "2"),
        ("n = sum range(1, 3) : e(_, _)", "3"),
        ("n = count : f(_)", "2"),
        ("r([n, 0.0])", "1"),
        ("r(p), p = [n, 0.0]", "1"),
    ] {
        let folder = Folder::with("p.dl", &format!("{facts} o(n) :- {body}."));
        assert_eq!(rows(&folder, "p.dl"), [expected], "{body}");
    }
}

#[test]
fn a_misspelt_field_fails_a_negative_claim() {
    let folder = Folder::with("whycert.toml", "[[theory]]\nfile = 'p.dl'\nempty = ['bad']");
    for (name, status) in [("malory", 2), ("mallory", 1), ("trent", 0)] {
        let rules = ".type P = [who: symbol, n: number] .decl p(p: P) .decl bad() .output bad";
        folder.write("p.dl", &format!(r#"{rules} p(["mallory", 1]). bad() :- p(["{name}", _])."#));
        folder.expect(status, "gate");
    }
}

#[test]
fn an_audit_reads_escapes_and_misses_no_file_or_empty_row() {
    let folder = Folder::with(
        "p.rls",
        r#"@import t :- csv{resource="t.csv", format=(string)} . o(?x) :- t(?x) ."#,
    );
    folder.write("t.csv", "C:\\tmp\n");
    for (row, status) in [(r"C:\\tmp", 0), (r"C:\tmp", 0), (r"C:\\\\tmp", 1)] {
        folder.write("o.csv", &format!("\"\"\"{row}\"\"\"\n"));
        folder.expect(status, "audit p.rls o.csv");
    }

    let outputs = r#".output r(filename="a.csv") .output r(filename="b.csv")"#;
    let folder = Folder::with("p.dl", &format!(r#".decl r(x: symbol) r("a"). {outputs}"#));
    folder.write("a.csv", "a\n");
    folder.expect(1, "audit p.dl .");
    folder.write("b.csv", "a\n");
    folder.expect(0, "audit p.dl .");
    folder.write("b.csv", "a\n\n");
    assert_eq!(folder.answer(3, "audit p.dl .")["reason"], "empty-row");
}

/// The expected relations are those that Soufflé gives.
#[test]
fn an_equation_of_floats_goes_by_bits_or_by_value_as_in_souffle() {
    let facts = ".decl a(x: float) .input a .decl e(k: number, y: float) .input e .decl o(k: number) .output o";
    for (body, by_value) in [
        ("e(k, y), a(x), y = x", false),
        ("e(k, y), a(x), m = x * 2.0, y = m", true),
        ("e(k, y), y = min x : a(x)", false),
        ("e(k, y), y * 2.0 = min x : a(x)", true),
        ("e(k, y), z = 0.0, y = z", true),
        ("e(k, y), y = min x : { a(x), k > 0 }", true),
        ("e(k, y), m = min x : { a(x), k > 0 }, y = m", true),
        ("a(x), k = max i : { e(i, y), y = x }", true),
        ("a(x), k = max i : { e(i, y), w = y, w = x }", true),
        ("a(x), k = max i : { e(i, y), a(_), y = x }", false),
        ("a(x), k = max i : { e(i, x + 0.0) }", false),
        ("a(x), k = max i : { e(i, x + 0.0), a(_) }", true),
        ("a(x), k = max i : { e(i, x * to_float(i)) }", true),
        ("a(x), k = max i : { e(i, x * 2.0 + 0.0) }", false),
        ("k = max i : { e(i, 0.0) }", false),
        ("k = max i : { e(i, y), y = 0.0 }", true),
    ] {
        let folder = Folder::with("p.dl", &format!("{facts} o(k) :- {body}."));
        folder.write("a.facts", "0\n");
        folder.write("e.facts", "1\t-0\n");
        folder.expect(i32::from(!by_value), "prove p.dl o(1)");
    }
}
