//! Reading fact files and writing output files.

use std::fs;
use std::io::Write;

use whycert_certs::datalog::RelationId;

use super::{axioms, parse};
use crate::Error;
use crate::datalog::Dialect::{self, Classic, Nemo, Souffle};
use crate::datalog::Document;

const EDGES: &str = ".decl e(from: symbol, to: number) .input e";

/// Loads a program beside one fact file.
fn load(program: (&str, &str), file: &str, content: impl AsRef<[u8]>) -> Result<Document, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(program.0), program.1).unwrap();
    fs::write(folder.path().join(file), content).unwrap();
    Document::load(&folder.path().join(program.0), Some(folder.path()))
}

fn souffle(program: &str, content: impl AsRef<[u8]>) -> Result<Document, Error> {
    load(("p.dl", program), "e.facts", content)
}

#[test]
fn files_as_people_save_them_give_the_same_theory() {
    let clean = "é x\t1\nb\t-2\n";
    let expected = souffle(EDGES, clean).unwrap();
    assert_eq!(axioms(&expected), ["e(\"é x\", 1).", "e(\"b\", -2)."]);
    for saved in
        ["\u{feff}é x\t1\r\nb\t-2\r\n", "\né x\t1\n \n\t\nb\t-2", "é x\t +1 \t\nb\t-2\né x\t01\n"]
    {
        assert_eq!(souffle(EDGES, saved).unwrap().theory(), expected.theory(), "{saved:?}");
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let gzipped = load(("p.dl", EDGES), "e.facts.gz", gzip.finish().unwrap());
    assert_eq!(gzipped.unwrap().theory(), expected.theory());
    for (options, saved) in [
        ("rfc4180=true, headers=true", "from,to\n\"é x\",\"1\"\nb,-2\n"),
        ("delimiter=\"::\", columns=\"2:0\"", "1::a:b::é x\n-2::::b::c\n"),
    ] {
        assert_eq!(
            souffle(&format!("{EDGES}({options})"), saved).unwrap().theory(),
            expected.theory()
        );
    }
}

#[test]
fn a_bad_row_gives_file_line_and_cause() {
    for (options, row, cause) in [
        ("", "a", "this row has 1 column, but `e` needs 2"),
        ("", "a\t1\tb", "this row has 3 columns"),
        ("", "a 1", "separate columns by tabs, not spaces"),
        ("", "a\t1.5", "column 2, `1.5`: this is not an integer"),
        ("", "a\t", "this is not an integer"),
        ("", "a\t2147483648", "32 bits"),
        ("", "\"a\"\t\"1\"", "rfc4180=true"),
        ("rfc4180=true", "\"a,1\nb,2", "never closed"),
        ("rfc4180=true", "\"a\"b,1", "text follows"),
        ("delimiter=\",\"", "\"a,b\",1", "rfc4180=true"),
    ] {
        let error = souffle(&format!("{EDGES}({options})"), format!("\n{row}\n")).unwrap_err();
        assert!(error.place.file.ends_with("e.facts") && error.place.line == 2, "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
    let missing = load(("p.dl", EDGES), "other.facts", "").unwrap_err();
    assert!(
        missing.place.line == 1 && missing.message.contains("e.facts` is missing"),
        "{missing}"
    );
}

#[test]
fn a_blank_row_is_a_fact_where_its_dialect_says_so() {
    for (program, rows, facts) in [
        (".decl e(x: symbol) .input e", "a\n\n \n", &[r#"e("a")."#, r#"e("")."#, r#"e(" ")."#][..]),
        (".decl e(x: symbol, y: symbol) .input e", "\n\t\n", &[r#"e("", "")."#]),
        (
            "@import e :- csv { resource = \"e.facts\" } . @output e .",
            "a\n\n \n",
            &["e(a).", r#"e("")."#],
        ),
    ] {
        let name = if program.starts_with('@') { "p.rls" } else { "p.dl" };
        let document = load((name, program), "e.facts", rows).unwrap();
        assert_eq!(axioms(&document), facts);
        assert!(document.doubt_about(RelationId(0), true).unwrap().message.contains("blank row"));
    }
    let quoted = souffle(".decl e(x: symbol) .input e(rfc4180=true)", "\"\"\n").unwrap();
    assert_eq!((axioms(&quoted), quoted.warnings().len()), (vec!["e(\"\").".into()], 0));
    assert_eq!(axioms(&souffle(".decl e() .input e", "()\n").unwrap()), ["e()."]);
}

#[test]
fn a_doubtful_field_is_refused_until_the_program_vouches_for_it() {
    let program = r#".decl e(x: symbol, y: symbol) .input e(delimiter=",") e("c", "c")."#;
    for (row, fact) in [
        ("a, b", r#"e("a", " b")."#),
        ("a,\"b\"", r#"e("a", "\"b\"")."#),
        ("a,c ", r#"e("a", "c ")."#),
        ("a,'c'", r#"e("a", "'c'")."#),
        ("X,y", r#"e("X", "y")."#),
        ("404: Not Found,", r#"e("404: Not Found", "")."#),
    ] {
        assert!(souffle(program, row).unwrap_err().message.contains("// whycert: lenient e"));
        let document = souffle(&format!("{program} // whycert: lenient d, e"), row).unwrap();
        assert_eq!((&*axioms(&document)[1], document.warnings().len()), (fact, 0));
    }
}

#[test]
fn a_formatted_number_in_an_untyped_column_is_refused() {
    let is_read = |row| load(("p.dl", "p :- e(_)."), "e.facts", row).is_ok();
    for row in ["1,200", "3.0", "3E+00", "\u{2212}5", "1 200", "$9", "5%", "1.200.000", "07", "-0"]
    {
        assert!(!is_read(row), "{row}");
    }
    for row in [" -5 ", "0", "2020-01-02", "E1", "a.1", "-", "1.2.3", "10.0.0.1", "'007'"] {
        assert!(is_read(row), "{row}");
    }
}

#[test]
fn a_comma_within_brackets_separates_nothing_in_souffle() {
    let program = r#".decl e(x: symbol, y: symbol) .input e(delimiter=",")"#;
    assert_eq!(axioms(&souffle(program, "f[a,b],c").unwrap()), [r#"e("f[a,b]", "c")."#]);
    assert!(souffle(program, "[a,b").unwrap_err().message.contains("brackets"));
}

#[test]
fn a_carriage_return_within_a_field_is_refused() {
    let program = ".decl e(x: symbol) .input e(rfc4180=true)";
    for rows in ["z\na\rb\n", "z\r\n\"a\r\nb\"\r\n"] {
        assert_eq!(souffle(program, rows).unwrap_err().place.line, 2);
        let utf16 = [0xfeff].into_iter().chain(rows.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(souffle(program, Vec::from_iter(utf16)).unwrap_err().place.line, 2);
    }
    assert_eq!(axioms(&souffle(program, "\"a\nb\"\r\n").unwrap()), [r#"e("a\nb")."#]);
}

#[test]
fn rows_are_numbered_after_the_text_and_know_their_bytes() {
    let rows = "\"a\nb\",1\nc,2\n\"a\nb\",1\n";
    let document = souffle(&format!("{EDGES}(rfc4180=true) e(\"z\", 9)."), rows).unwrap();
    let order = document.source_order();
    assert_eq!((document.axiom_number(order[2]), document.axiom_place(order[2]).line), (3, 3));
    let copies =
        document.axiom_extents(order[1]).into_iter().map(|it| (it.place.line, &rows[it.bytes]));
    assert_eq!(copies.collect::<Vec<_>>(), [(1, "\"a\nb\",1\n"), (4, "\"a\nb\",1\n")]);
    assert_eq!(document.files().count(), 2);
}

#[test]
fn nemo_fields_are_read_by_format() {
    let nemo = |options: &str, rows: &str| {
        let program = format!("@import e :- csv {{ resource = \"data/e.csv\", {options} }} .");
        load(("p.rls", &program), "e.csv", rows).map(|document| axioms(&document))
    };
    let row = "a ,7,<x:y>,\"\"\"s\"\"\",two words\n";
    assert_eq!(nemo("", row).unwrap(), [r#"e(a, 7, <x:y>, "s", "two words")."#]);
    assert_eq!(nemo("format = (string, int, skip, skip, skip)", row).unwrap(), [r#"e("a ", 7)."#]);
    assert_eq!(nemo("", "\"a b\" c\n").unwrap(), [r#"e("a b c")."#]);
}

#[test]
fn a_decimal_in_a_column_with_no_type_is_a_literal_unless_it_is_whole() {
    let program = ("p.rls", "@import e :- csv {} . p(?Y) :- e(_, ?Y) .");
    let document = load(program, "e.csv", "a,03.50\nb,4.0\n").unwrap();
    let decimal = r#"e(a, "3.5"^^<http://www.w3.org/2001/XMLSchema#decimal>)."#;
    assert_eq!(axioms(&document)[1..], [decimal, "e(b, 4)."]);
}

#[test]
fn nemo_would_keep_a_carriage_return_in_a_string() {
    assert_eq!(
        axioms(&load(("p.rls", "e(\"a\nb\", +1) ."), "none", "").unwrap()),
        [r#"e("a\nb", 1)."#]
    );
    assert!(
        load(("p.rls", "e(\"a\rb\") .\n"), "none", "").unwrap_err().message.contains("carriage")
    );
}

#[test]
fn a_classic_program_reads_what_it_writes() {
    let facts = r#"e(a, 1). e('1', "2"). e('1.5', '007'). e('two words', 'tab\t'). e('', '"'). e(X, Y) :- e(Y, X)."#;
    let (name, text) = written(Classic, facts);
    assert_eq!(name, "e.csv");
    let again = load(("p.dl", "e(X, Y) :- e(Y, X)."), "e.facts", text).unwrap();
    assert_eq!(again.theory(), parse(Classic, facts).theory());
}

/// The name of the first output file, and its content if it held the given rows.
fn written(dialect: Dialect, program: &str) -> (String, String) {
    let document = parse(dialect, program);
    let output = &document.outputs()[0];
    let rows = &document.program().relations[output.relation].given;
    let mut bytes = Vec::new();
    document.printer().write(output, rows, &mut bytes).unwrap();
    (output.file.display().to_string(), String::from_utf8(bytes).unwrap())
}

#[test]
fn outputs_follow_their_options_and_stay_in_their_folder() {
    let edges = r#".decl e(from: symbol, to: number) e("a\"", 1). .output e"#;
    for (dialect, program, name, text) in [
        (Souffle, edges.to_string(), "e.csv", "a\"\t1\n"),
        (
            Souffle,
            format!("{edges}(rfc4180=true, headers=true, filename=\"../x\")"),
            "x",
            "from,to\n\"a\"\"\",1\n",
        ),
        (Souffle, ".decl e() e(). .output e".into(), "e.csv", "()\n"),
        (Nemo, "e(a, \"b\", 1). @export e :- tsv{}.".into(), "e.tsv", "a\t\"\"\"b\"\"\"\t1\n"),
        (
            Nemo,
            "<a/b>(a, \"b\"). @export <a/b> :- csv{format=(skip, string)}.".into(),
            "a_b.csv",
            "b\n",
        ),
    ] {
        assert_eq!(written(dialect, &program), (name.into(), text.into()));
    }
}
