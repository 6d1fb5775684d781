//! `repair --apply`

use std::fs;

use super::{Folder, assert_has, ontology};

/// The text of the file after a repair of the goals.
#[track_caller]
fn repaired(name: &str, text: &str, arguments: &str) -> String {
    let folder = Folder::with(name, text);
    folder.expect(0, &format!("repair {name} {arguments} --apply new-{name}"));
    folder.read(&format!("new-{name}"))
}

#[test]
fn a_program_keeps_its_comments_mark_and_line_ends() {
    let text = "\u{feff}% é\r\np(a). p(b). p(c).\r\n  p(b).\r\nq(X) :- p(X). % rule\r\n";
    let expected = "\u{feff}% é\r\np(a). p(c).\r\nq(X) :- p(X). % rule\r\n";
    assert_eq!(repaired("p.dl", text, "p(b)"), expected);
    assert_eq!(repaired("p.dl", "p(a).\nq(X) :-\n  p(X).\n", "q(a) --all --pick 2"), "p(a).\n");
}

#[test]
fn utf16_stays_utf16_and_gzip_is_written() {
    let encoded = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let folder = Folder::new();
    fs::write(folder.path("p.dl"), encoded("\u{feff}p(a).\r\np(b).\r\n")).unwrap();
    folder.expect(0, "repair p.dl p(a) --apply new.dl");
    assert_eq!(fs::read(folder.path("new.dl")).unwrap(), encoded("\u{feff}p(b).\r\n"));
    folder.expect(0, "repair p.dl p(a) --apply new.dl.gz");
    assert_eq!(fs::read(folder.path("new.dl.gz")).unwrap()[..2], [0x1f, 0x8b]);
    folder.expect(0, "diff new.dl new.dl.gz");
}

#[test]
fn fact_files_go_to_a_new_folder_and_no_input_is_replaced() {
    let program = ".decl e(x: symbol)\n.input e\n.decl f(x: symbol)\n.input f\n";
    let folder = Folder::with("p.dl", program);
    folder.write("e.facts", "a\r\nb\r\na\r\nc");
    folder.write("f.facts", "z\n");
    folder.write("goals.txt", "e(\"a\")\n");
    let repair = "repair p.dl --goals goals.txt --apply";
    assert_has(&folder.expect(2, &format!("{repair} new.dl")).err, "a file in a new folder");
    assert!(!folder.path("new.dl").exists());
    folder.expect(2, &format!("{repair} p.dl"));
    folder.expect(0, &format!("{repair} out/p.dl"));
    let written = ["p.dl", "e.facts", "f.facts"].map(|it| folder.read(&format!("out/{it}")));
    assert_eq!(written, [program, "b\r\nc", "z\n"]);
    folder.write("out/e.facts", "mine\n");
    folder.expect(2, &format!("{repair} out/p.dl"));
    assert_eq!(folder.read("out/e.facts"), "mine\n");
}

#[test]
fn the_last_rule_about_a_relation_can_go() {
    let folder = Folder::with("p.dl", "q(X) :- e(X).\nother.\n");
    folder.write("e.facts", "a\n");
    folder.expect(0, "repair p.dl q(a) -F . --keep e.facts --apply new.dl");
    assert_eq!(folder.read("new.dl"), "other.\n");
}

#[test]
fn owl_xml_loses_just_the_element() {
    let file = |axiom: &str| {
        let head = "<Ontology xmlns='http://www.w3.org/2002/07/owl#'>\n  <!-- stays -->\n";
        let declared = "<Declaration><Class IRI='http://e/A'/></Declaration>";
        format!("{head}{axiom}  {declared}\n</Ontology>\n")
    };
    let axiom = "  <SubClassOf>\n<Class IRI='http://e/A'/><Class IRI='http://e/B'/></SubClassOf>\n";
    assert_eq!(repaired("o.owx", &file(axiom), "\"A SubClassOf B\""), file(""));
}

#[test]
fn an_import_is_edited_in_a_copy_unless_it_is_kept() {
    let folder = Folder::with_axioms("Import(<part.ofn>)\nSubClassOf(:A :B)");
    folder.write("part.ofn", &ontology("SubClassOf(:B :C)\nSubClassOf(:D :C)"));
    let repair = "repair o.ofn \"A SubClassOf C\" --all";
    folder.expect(0, &format!("{repair} --pick 2 --apply out/o.ofn"));
    assert_eq!(folder.read("out/part.ofn"), ontology("SubClassOf(:D :C)"));
    folder.expect(0, &format!("{repair} --keep part.ofn --apply new.ofn"));
    assert_eq!(folder.read("new.ofn"), ontology("Import(<part.ofn>)"));
    let unwritten =
        folder.expect(1, &format!("{repair} --keep part.ofn --keep o.ofn --apply no.ofn"));
    assert_has(&unwritten.err, "no.ofn is not written");
}

#[test]
fn manchester_lists_stay_well_formed() {
    let file = |list: &str| {
        let head = "Prefix: : <http://e/>\nOntology:\nClass: A\n";
        format!("{head}{list}Class: B\nClass: C\nClass: D\n")
    };
    let list = "  SubClassOf:\n    B,\n    C,\n    D\n";
    for (removed, expected) in [
        ("B", "  SubClassOf:\n    C,\n    D\n"),
        ("D", "  SubClassOf:\n    B,\n    C\n"),
        ("BD", "  SubClassOf:\n    C\n"),
        ("CD", "  SubClassOf:\n    B\n"),
        ("BCD", ""),
    ] {
        let goals: String = removed.chars().map(|it| format!("\"A SubClassOf {it}\" ")).collect();
        assert_eq!(repaired("o.omn", &file(list), &goals), file(expected), "{removed}");
    }
}

#[test]
fn obo_loses_scattered_definitions_and_embedded_axioms() {
    let file = |embedded: &str, [genus, link]: [&str; 2]| {
        format!(
            "ontology: t\nowl-axioms: Prefix(:=<http://purl.obolibrary.org/obo/T_>)\\nOntology(\\n\
             {embedded}\\nSubClassOf(:2 :5)\\n)\n\n[Term]\nid: T:1\n{genus}name: one\n{link}is_a: T:4 ! four\n"
        )
    };
    let definition = ["intersection_of: T:2\n", "intersection_of: T:3\n"];
    let goals = "\"T:1 SubClassOf T:2\" \"T:3 SubClassOf T:5\"";
    assert_eq!(
        repaired("o.obo", &file("SubClassOf(:3 :5)", definition), goals),
        file("", ["", ""])
    );
}

#[test]
fn rdf_keeps_every_other_triple_and_says_what_it_drops() {
    let turtle = "@prefix : <http://e/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :r a owl:ObjectProperty . :note a owl:AnnotationProperty . :B a owl:Class .
        :A a owl:Class ; :note 'stays' ; rdfs:subClassOf :C ,
            [ a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :B ] .
        [ a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty rdfs:subClassOf ; :note 'goes' ;
          owl:annotatedTarget [ a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :B ] ] .
        [ a owl:AllDisjointClasses ; owl:members ( :B :D :E ) ; :note 'goes' ] .
        [ owl:intersectionOf ( :D :F ) ; rdfs:subClassOf :G ] .";
    let folder = Folder::with("o.ttl", turtle);
    let goals = "\"A SubClassOf r some B\" \"B DisjointWith D\" \"D and F SubClassOf G\"";
    let out = folder.expect(0, &format!("repair o.ttl {goals} --apply new.ttl")).out;
    assert_has(&out, "without its comments and layout");
    let new = folder.read("new.ttl");
    assert!(new.contains("stays") && !new.contains("goes") && !new.contains("_:"), "{new}");

    let xml = r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">
        <owl:Class rdf:about="http://e/A"><rdfs:comment>in <![CDATA[<two>]]> parts</rdfs:comment>
        <rdfs:subClassOf rdf:resource="http://e/B"/><rdfs:subClassOf rdf:resource="http://e/C"/>
        </owl:Class></rdf:RDF>"#;
    let new = repaired("o.owl", xml, "\"A SubClassOf B\"");
    assert!(new.contains("in &lt;two&gt; parts") && !new.contains("e/B"), "{new}");
}

#[test]
fn nothing_is_written_if_another_axiom_would_go_too() {
    let obo = "ontology: t\n[Typedef]\nid: r\nintersection_of: s\n[Typedef]\nid: s\n";
    let folder = Folder::with("o.obo", obo);
    let output = folder.expect(2, "repair o.obo \"r SubPropertyOf s\" --apply out/o.obo");
    assert_has(&output.err, "would also lose");
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 0);
}
