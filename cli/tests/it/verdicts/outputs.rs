//! An option that protects nothing, or an output that is not what its name says, is refused.

use std::fs;

use crate::{Folder, PARTIAL, assert_has, ontology};

const REPAIR: &str = "repair o.ofn \"A SubClassOf B\" --apply new.ofn";

#[test]
fn keep_matches_nothing() {
    let folder = Folder::with_axioms("SubClassOf(:A :B)");
    folder.write("keep.ofn", &ontology("SubClassOf(:A :B)").replace("http:", "https:"));
    let refusal = folder.expect(2, &format!("{REPAIR} --keep keep.ofn")).err;
    assert_has(&refusal, "keep.ofn:3");
    assert_has(&refusal, "lacks SubClassOf(<https://e/A> <https://e/B>)");
    assert_has(&folder.expect(2, &format!("{REPAIR} --keep-shared keep.ofn")).err, "keep nothing");
    assert!(!folder.path("new.ofn").exists());
}

#[test]
fn each_entry_of_keep_protects_an_axiom() {
    let folder = Folder::with_axioms("Import(<none.ofn>) SubClassOf(:A :B) SubClassOf(:B :C)");
    folder.write("none.ofn", &ontology("Declaration(Class(:A))"));
    folder.write("some.ofn", &ontology("SubClassOf(:B :C)\nSubClassOf(:A :b)"));
    folder.write("empty.ofn", &ontology(""));
    folder.write("empty.txt", "# A SubClassOf B\n");
    folder.write("entailed.txt", "A SubClassOf C\n");
    for file in ["none.ofn", "some.ofn", "empty.ofn", "empty.txt", "entailed.txt"] {
        for command in [REPAIR, "debug o.ofn"] {
            assert_has(&folder.expect(2, &format!("{command} --keep {file}")).err, file);
        }
    }
    folder.expect(2, &format!("{REPAIR} --keep-axiom \"A SubClassOf C\""));
    folder.expect(2, "repair academic.dl person(erin) --keep-axiom student(X)");
    assert_has(&folder.expect(2, &format!("{REPAIR} --keep some.ofn")).err, "--keep-shared");
    assert_has(&folder.expect(0, &format!("{REPAIR} --keep-shared some.ofn")).out, "1 axiom kept");
}

#[test]
fn apply_other_format() {
    let rdf = r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">
        <owl:Ontology rdf:about="http://x.org/o"/><owl:Class rdf:about="http://x.org/o#B"/>
        <owl:Class rdf:about="http://x.org/o#A"><rdfs:subClassOf rdf:resource="http://x.org/o#B"/></owl:Class>
        </rdf:RDF>"#;
    let folder = Folder::with("o.rdf", rdf);
    let apply = |status, name| {
        let output =
            folder.expect(status, &format!("repair o.rdf \"A SubClassOf B\" --apply {name}"));
        assert_eq!(folder.path(name).exists(), status == 0);
        output.err
    };
    for name in ["r.ttl", "r.OFN", "r.ttl.gz", "r.dl", "r.rdf.zip"] {
        assert_has(&apply(2, name), "would hold RDF/XML");
    }
    for name in ["r.rdf", "r.owl", "r.owl.gz", "r"] {
        apply(0, name);
    }
}

#[test]
fn no_ending_promises_another_format() {
    let folder = Folder::with("t.jsonl", r#"{"theory": "p.", "goal": "p"}"#);
    folder.write("said.jsonl", r#"{"prediction": true}"#);
    folder.write("whycert.toml", "[[theory]]\nfile = 'academic.dl'\nentails = ['person(erin)']");
    folder.expect(0, "prove academic.dl person(erin) --cert c.cert");
    for (line, wrong, right) in [
        ("model academic.dl --cert", "c.html", "c.bin"),
        ("model academic.dl --cert", "c.json.gz", "c.json"),
        ("convert c.cert", "d.txt", "d"),
        ("model academic.dl --format dot -o", "m.svg", "m.txt"),
        ("model academic.dl --format markdown -o", "m.html", "m.md"),
        ("show academic.dl c.cert -o", "s.pdf", "s.txt"),
        ("show academic.dl c.cert --format text -o", "s.html", "s.log"),
        ("repair academic.dl person(erin) --apply", "r.rls", "r.datalog"),
        ("debug academic.ofn --keep-axiom \"Dean SubClassOf Professor\" --apply", "r.obo", ""),
        ("gate --junit", "j.json", "j.xml"),
        ("gate --sarif", "s.xml", "s.sarif.json"),
        ("gate --markdown", "g.html", "g.md"),
        ("tasks generate -n 2 -o", "n.csv", "n.jsonl"),
        ("grade t.jsonl said.jsonl -o", "o.csv", "o.jsonl"),
        ("grade t.jsonl said.jsonl --html", "h.pdf", "h.htm"),
    ] {
        folder.write(wrong, "old");
        assert_has(&folder.expect(2, &format!("{line} {wrong}")).err, "promises");
        assert_eq!(folder.read(wrong), "old");
        if !right.is_empty() {
            folder.expect(0, &format!("{line} {right}"));
        }
    }
}

#[test]
fn a_repaired_theory_replaces_only_the_file_that_is_named() {
    let folder = Folder::with_axioms("Import(<part.ofn>) SubClassOf(:A :B)");
    folder.write("part.ofn", &ontology("SubClassOf(:B :C)"));
    let repair = "repair o.ofn \"A SubClassOf B\" --apply";
    assert_has(&folder.expect(2, &format!("{repair} new/part.ofn")).err, "another file");
    fs::create_dir_all(folder.path("new")).unwrap();
    folder.write("new/part.ofn", "mine");
    folder.expect(2, &format!("{repair} new/o.ofn"));
    assert_eq!(folder.read("new/part.ofn"), "mine");
}

#[test]
fn a_file_with_no_goal_proves_nothing() {
    let folder = Folder::with_axioms("SubClassOf(:A :B)");
    for (name, text) in [
        ("empty.ofn", String::new()),
        ("declared.ofn", ontology("Declaration(Class(:A))")),
        ("comments.txt", "# A SubClassOf B\n".into()),
    ] {
        folder.write(name, &text);
        for command in ["prove o.ofn", "justify o.ofn", "repair o.ofn", "prove academic.dl"] {
            assert_has(&folder.expect(2, &format!("{command} --goals {name}")).err, name);
        }
    }
}

#[test]
fn every_format_says_that_a_verdict_is_about_the_supported_part() {
    let folder = Folder::with_axioms(PARTIAL);
    let no = "\"B SubClassOf A\"";
    folder.expect(3, &format!("prove o.ofn {no} --cert c.cert"));
    for question in [
        "classify o.ofn",
        "debug o.ofn",
        "diff o.ofn o.ofn",
        "prove o.ofn --consistent",
        &format!("prove o.ofn {no}"),
        "justify o.ofn \"A SubClassOf B\" --all",
        "repair o.ofn \"A SubClassOf B\"",
        "show o.ofn c.cert",
    ] {
        let run = |options| folder.run(&format!("{question} --ignore-unsupported {options}")).out;
        for options in ["", "-o p.md", "--format markdown"] {
            assert_has(run(options).lines().next().unwrap(), "supported part");
        }
        for options in ["--format html", "--format dot", "--format mermaid"] {
            assert_has(&run(options), "supported part");
        }
        assert_has(&run("--json"), "\"supported_part_only\":true");
    }
}

#[test]
fn a_repair_of_an_inconsistency_says_that_it_is_of_the_supported_part() {
    let axioms = format!("{PARTIAL} ClassAssertion(:A :i) SubClassOf(:A owl:Nothing)");
    let folder = Folder::with_axioms(&axioms);
    assert_has(&folder.expect(1, "debug o.ofn").out, "To make the supported part coherent");
    assert_eq!(folder.answer(1, "debug o.ofn")["supported_part_only"], true);
}

#[test]
fn the_count_of_repairs_says_that_axioms_were_kept() {
    let line = "debug academic.ofn --keep-axiom \"Dean SubClassOf Professor\"";
    let folder = Folder::new();
    assert_eq!(folder.answer(1, line)["kept"], 1);
    for format in ["text", "markdown", "html"] {
        let out = folder.expect(1, &format!("{line} --format {format}")).out;
        assert_has(&out, "With 1 axiom kept, there are 3 minimal repairs");
    }
}
