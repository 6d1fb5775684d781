//! Errors in an input show where they are.

use crate::{Folder, assert_has, ontology};

/// The line that an error quotes, and the part of it above the carets.
#[track_caller]
fn marked(error: &str) -> (&str, &str) {
    let lines: Vec<_> = error.lines().collect();
    let carets = lines.iter().position(|it| it.trim_start().starts_with("| ") && it.ends_with('^'));
    let carets = carets.unwrap_or_else(|| panic!("no caret in:\n{error}"));
    let (line, from) = (lines[carets - 1], lines[carets].find('^').unwrap());
    (line.split_once("| ").unwrap().1, &line[from..lines[carets].len().min(line.len())])
}

#[test]
fn every_reader_shows_the_line_and_the_place_in_it() {
    let rdf = "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\n  <a></b>\n";
    for (name, text, line, word) in [
        ("a.dl", "p(a).\r\n\tq(X) :- p(X) rest(X).\r\n", "q(X) :- p(X) rest(X).", "rest"),
        ("a.rls", "p(a) .\nq(?X) :- p(?X) rest(?X) .", "q(?X) :- p(?X) rest(?X) .", "rest"),
        ("a.ofn", "Ontology(\nSubclassOf(<a> <b>))", "SubclassOf(<a> <b>))", "SubclassOf"),
        ("a.ttl", "@prefix : <x:> .\n:a :b ex:c .", ":a :b ex:c .", "ex"),
        ("a.omn", "Class: A\n  SubClassOf: B Also", "SubClassOf: B Also", "Also"),
        ("a.obo", "[Term]\nid: X:1\nis_a: X:2 X:3\n", "is_a: X:2 X:3", "is_a"),
        ("a.owx", "<Ontology>\n<Axiom/></Ontology>", "<Axiom/></Ontology>", "<"),
        ("a.rdf", rdf, "<a></b>", "<"),
    ] {
        let folder = Folder::with(name, text);
        assert_eq!(
            marked(&folder.expect(2, &format!("prove {name} p")).err),
            (line, word),
            "{name}"
        );
    }
}

#[test]
fn a_row_of_a_fact_file_and_a_line_of_goals_are_shown() {
    let folder = Folder::with("p.dl", ".decl e(x: number, y: number)\n.input e\n.output e");
    folder.write("e.facts", "1\t2\n3\tfour\n");
    assert_eq!(marked(&folder.expect(2, "model p.dl").err).0, r"3\tfour");
    folder.write("goals.txt", "# note\nDean SubClassOf Persn\n");
    let error = folder.expect(2, "prove academic.ofn --goals goals.txt").err;
    assert_eq!(marked(&error), ("Dean SubClassOf Persn", "Persn"));
    assert_has(&error, "= help: did you mean Person");
}

#[test]
fn a_long_line_is_cut_and_control_characters_are_spelled_out() {
    let padding = "SubClassOf(:A :B) ".repeat(5000);
    let folder =
        Folder::with_axioms(&format!("{padding}SubClassOf(:A\u{202e} wrong\u{1b}[2J) {padding}"));
    let error = folder.expect(2, "classify o.ofn").err;
    let (line, word) = marked(&error);
    assert!(line.starts_with("...") && line.ends_with("...") && error.len() < 500, "{error}");
    assert_has(line, r":A\u{202e} wrong\u{1b}[2J");
    assert_eq!(word, "wrong");
}

#[test]
fn an_error_in_an_import_shows_the_way_there() {
    let folder = Folder::with_axioms("Import(<b.ofn>)");
    folder.write("b.ofn", &ontology("\nImport(<c.obo>)"));
    folder.write("c.obo", "[Term]\nid: X:1\nis_a:\n");
    folder.write("whycert.toml", "[[theory]]\nfile = 'o.ofn'\ncoherent = true\n");
    for error in [folder.expect(2, "classify o.ofn").err, folder.expect(2, "gate").out] {
        let parts = [
            "c.obo:3:1",
            "3 | is_a:",
            "imported from b.ofn:4",
            "4 | Import(<c.obo>)",
            "from o.ofn:3",
        ];
        assert!(parts.map(|it| error.find(it).expect(&error)).is_sorted(), "{error}");
    }
}

#[test]
fn an_error_in_an_included_file_shows_the_way_there() {
    let folder = Folder::with("p.dl", ".decl p(x: number)\n#include \"b.dl\"\n");
    folder.write("b.dl", "#include \"c.dl\"\n");
    folder.write("c.dl", "p(1).\np(2) p(3).\n");
    let error = folder.expect(2, "model p.dl").err;
    let parts = ["c.dl:2:6", "2 | p(2) p(3).", "included from b.dl:1", "2 | #include \"b.dl\""];
    assert!(parts.map(|it| error.find(it).expect(&error)).is_sorted(), "{error}");
}

#[test]
fn a_format_that_is_not_read_is_named_under_any_ending() {
    for (name, text, format) in [
        ("z.jsonld", "[\n  {\n    \"@id\": \"http://e/B\"\n  }\n]", "JSON-LD"),
        ("og.json", "{\n \"graphs\" : [] }", "OBO Graphs"),
        ("z.nq", "_:a <http://e/b> <http://e/c> <http://e/g> .\n", "N-Quads"),
        ("z.trig", "@prefix : <http://e/> .\n<http://e/g> {\n :a :b :c .\n}", "TriG"),
        ("p.dl", "<!DOCTYPE html>\n<html></html>", "HTML"),
    ] {
        assert_has(&Folder::with(name, text).expect(2, &format!("classify {name}")).err, format);
    }
}

#[test]
fn the_reason_survives_a_long_quotation() {
    let long = "A long description. ".repeat(100);
    let folder = Folder::with(
        "a.ttl",
        &format!("@prefix : <x:> .\n:o :p :q .\n:about \"\"\"{long}\"\"\" ."),
    );
    assert_has(&folder.expect(2, "classify a.ttl").err, "is not a valid predicate");
}
