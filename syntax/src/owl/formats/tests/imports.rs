use std::fs;

use super::{TURTLE, assert_means, assert_refused};
use crate::Error;
use crate::owl::Document;

/// Writes the files, and loads the first.
pub fn load<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Result<Document, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Document::load(&folder.path().join(files[0].0))
}

fn functional(header: &str, class: &str) -> String {
    format!("Prefix(:=<urn:x#>) Ontology({header} SubClassOf(:{class} :Z))")
}

#[test]
fn imports_are_found_by_catalog_by_name_and_by_iri() {
    let imports = ["b", "old/c.ofn", "sub/d.owl", "e/1.0", "a"];
    let imports = imports.map(|it| format!("Import(<http://example.org/{it}>)")).concat();
    let catalog = "<catalog><group xml:base='my%20files/'>
        <uri name='http://example.org/b' uri='one.owl'/></group>
        <rewriteURI uriStartString='http://example.org/old/' rewritePrefix='new/'/></catalog>";
    let document = load(&[
        ("a.owl", functional(&format!("<http://example.org/a> {imports}"), "A")),
        ("catalog-v001.xml", catalog.into()),
        ("my files/one.owl", functional("Import(<../a.owl>)", "B")),
        ("new/c.ofn", functional("Import(<http://example.org/b>)", "C")),
        ("sub/d.owl", functional("", "D")),
        ("other.ofn", functional("<http://example.org/e> <http://example.org/e/1.0>", "E")),
        ("b.ofn", functional("", "Unwanted")),
        ("broken.owl", "Ontology(((".into()),
    ])
    .unwrap();
    assert_means(
        &document,
        &["A", "B", "C", "D", "E"].map(|it| format!("SubClassOf(:{it} :Z)")).concat(),
    );
    assert_eq!(document.files().len(), 5);
    assert!(document.axiom_place(document.source_order()[1]).file.ends_with("my files/one.owl"));
}

#[test]
fn a_missing_import_is_named() {
    let root = || ("core.owl", functional("\nImport(<http://example.org/core.owl>)", "A"));
    let words = "core.owl:2: the import \"http://example.org/core.owl\" is missing";
    let catalog = |uri| {
        let text =
            format!("<catalog><uri name='http://example.org/core.owl' uri='{uri}'/></catalog>");
        ("catalog-v001.xml", text)
    };
    assert_refused(load(&[root()]), words);
    assert_refused(load(&[root(), catalog("http://example.org/mirror.owl")]), words);
    assert_refused(load(&[root(), catalog("gone.owl")]), "gone.owl");
    let namesake = ("core.owl.ofn", functional("<http://example.com/core.owl>", "B"));
    assert_refused(load(&[root(), namesake]), words);
}

#[test]
fn declarations_in_imports_give_names_their_kinds() {
    let names = "Prefix(:=<urn:x#>) Ontology(Declaration(DataProperty(:d)) \
        Declaration(AnnotationProperty(:n)))";
    let in_turtle = "<> owl:imports <b.omn> . :d rdfs:domain :A . :a :n :b . _:x a :A .";
    let document = load(&[
        ("a.ttl", format!("{TURTLE} {in_turtle}")),
        (
            "b.omn",
            "Prefix: : <urn:x#> Ontology: Import: <c.ttl> Class: A SubClassOf: d min 1".into(),
        ),
        ("c.ttl", format!("{TURTLE} [] owl:imports <d.ofn> . _:x a :B .")),
        ("d.ofn", names.into()),
    ]);
    let expected = "DataPropertyDomain(:d :A) SubClassOf(:A DataMinCardinality(1 :d)) \
        ClassAssertion(:A _:one) ClassAssertion(:B _:other)";
    assert_means(&document.unwrap(), expected);
}

#[test]
fn obo_files_share_their_relations() {
    let document = load(&[
        (
            "a.obo",
            "import: http://purl.obolibrary.org/obo/b.owl\n[Term]\nid: X:1\nrelationship: r X:2",
        ),
        ("b.obo", "ontology: b\n[Typedef]\nid: r\nxref: RO:1"),
    ]);
    assert_means(&document.unwrap(), "SubClassOf(obo:X_1 ObjectSomeValuesFrom(obo:RO_1 obo:X_2))");
}

#[test]
fn old_files_need_not_be_utf_8() {
    let obo = b"[Term]\r\nid: X:1\r\ncomment: \xd4x\xd5\r\nis_a: X:2\r\n";
    assert_means(&load(&[("a.obo", obo)]).unwrap(), "SubClassOf(obo:X_1 obo:X_2)");
    assert_refused(load(&[("a.obo", b"[Term]\nid: X:\xe9\n")]), "not UTF-8");
    let xml = b"<?xml version='1.0' encoding='ISO-8859-1'?><Ontology><SubClassOf>\
        <Class IRI='urn:x#\xe9'/><Class IRI='urn:x#B'/></SubClassOf></Ontology>";
    assert_means(&load(&[("a.owl", xml)]).unwrap(), "SubClassOf(:é :B)");
}

/// The classes `C` of the axioms `C SubClassOf Z` that the first file and its imports have.
#[track_caller]
fn assert_reads(files: &[(&str, String)], classes: &[&str]) {
    let expected: String = classes.iter().map(|it| format!("SubClassOf(:{it} :Z)")).collect();
    assert_means(&load(files).unwrap(), &expected);
}

fn in_turtle(header: &str, class: &str) -> String {
    format!("{TURTLE} {header} :{class} rdfs:subClassOf :Z .")
}

fn importing(iri: &str) -> (&'static str, String) {
    ("main.ofn", functional(&format!("<http://e/main> Import(<{iri}>)"), "A"))
}

fn catalog(entries: &str) -> (&'static str, String) {
    ("catalog-v001.xml", format!("<catalog>{entries}</catalog>"))
}

#[test]
fn an_rdf_file_is_not_the_ontologies_that_it_describes() {
    for header in [
        "<urn:new> a owl:Ontology; owl:priorVersion <urn:lib> . <urn:lib> a owl:Ontology .",
        "<urn:new> a owl:Ontology; :source <urn:lib> . <urn:lib> a owl:Ontology .",
        "[] a owl:Ontology; rdfs:seeAlso <urn:lib> . <urn:lib> a owl:Ontology .",
        "<urn:new> a owl:Ontology; rdfs:seeAlso <urn:old> . <urn:old> owl:versionIRI <urn:lib> .",
        "<urn:lib> a owl:Ontology . <urn:new> a owl:Ontology .",
    ] {
        let (new, lib) = (in_turtle(header, "New"), functional("<urn:lib>", "B"));
        assert_refused(load(&[importing("urn:lib"), ("a.ttl", new.clone())]), "is missing");
        assert_reads(&[importing("urn:lib"), ("a.ttl", new), ("b.ofn", lib)], &["A", "B"]);
    }
    let large = in_turtle(&format!("#{}\n<urn:lib> a owl:Ontology .", "x".repeat(300_000)), "B");
    assert_reads(&[importing("urn:lib"), ("a.ttl", large)], &["A", "B"]);
}

#[test]
fn the_start_of_a_long_file_does_not_settle_what_it_is() {
    let padding = "<owl:Class rdf:about='urn:x#B'/>\n".repeat(10_000);
    let file = |end: &str| {
        let text = format!(
            "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'
            xmlns:owl='http://www.w3.org/2002/07/owl#'><owl:Ontology rdf:about='urn:lib'/>{padding}{end}</rdf:RDF>"
        );
        [importing("urn:lib"), ("a.rdf", text)]
    };
    assert_reads(&file(""), &["A"]);
    let later = "<owl:Ontology><owl:priorVersion rdf:resource='urn:lib'/></owl:Ontology>";
    assert_refused(load(&file(later)), "only mentions it");
}

#[test]
fn a_name_is_not_enough_for_another_ontology() {
    let import = || importing("http://e/1.0/core.owl");
    let core = |header| ("core.owl", functional(header, "B"));
    assert_refused(load(&[import(), core("<http://e/2.0/core.owl>")]), "is missing");
    assert_reads(&[import(), core("<https://e/1.0/core>")], &["A", "B"]);
    assert_refused(
        load(&[import(), core("Import(<http://f/core.owl>)"), ("x.ofn", String::new())]),
        "http://f/",
    );
    let both = functional("Import(<http://e/core.owl>) Import(<http://f/core.owl>)", "A");
    assert_refused(load(&[("main.ofn", both), core("")]), "\"http://f/core.owl\" is missing");
}

#[test]
fn an_import_with_two_files_is_refused() {
    let lib = |name, class| (name, functional("<http://e/lib>", class));
    let import = || importing("http://e/lib");
    assert_refused(load(&[import(), lib("a.ofn", "B"), lib("b.ofn", "C")]), "could be");
    assert_reads(&[import(), lib("a.ofn", "B"), lib("b.ofn", "B")], &["A", "B"]);
    assert_reads(&[import(), lib("a.ofn", "B"), lib("lib.ofn", "C")], &["A", "C"]);
    let entry = |file| format!("<uri name='http://e/lib' uri='{file}'/>");
    let twice = catalog(&(entry("a.ofn") + &entry("b.ofn")));
    assert_refused(load(&[import(), twice, lib("a.ofn", "B"), lib("b.ofn", "C")]), "second file");
    let copied_header = ("main.ofn", functional("<http://e/lib> Import(<http://e/lib>)", "A"));
    assert_refused(load(&[copied_header, lib("lib.ofn", "B")]), "could be");
    let slash = functional("<http://e/lib/> Import(<http://e/lib>)", "A");
    assert_reads(&[("main.ofn", slash), lib("b.ofn", "B")], &["A", "B"]);
}

#[test]
fn a_relative_import_is_the_file_at_that_path() {
    let decoy = || ("src/lib.ttl", in_turtle("", "Decoy"));
    let lib = || ("lib.ttl", format!("{TURTLE} <#B> rdfs:subClassOf :Z ."));
    let main =
        format!("{TURTLE} <> owl:imports <../lib.ttl> . :A rdfs:subClassOf <../lib.ttl#B> .");
    let expected = "SubClassOf(:A <file:///../lib.ttl#B>) SubClassOf(<file:///../lib.ttl#B> :Z)";
    assert_means(&load(&[("src/main.ttl", main), decoy(), lib()]).unwrap(), expected);
    for main in [
        functional("Import(<gone/lib.ttl>)", "A"),
        in_turtle("<> owl:imports <gone/lib.ttl> .", "A"),
    ] {
        assert_refused(load(&[("src/main.owl", main), decoy()]), "is missing");
    }
    let back = format!("{TURTLE} <main.ttl#A> rdfs:subClassOf :B .");
    let main = format!("{TURTLE} <> owl:imports <lib.ttl> . <#A> rdfs:subClassOf :Z .");
    assert_refused(load(&[("main.ttl", main), ("lib.ttl", back)]), "give the main file a base");
}

#[test]
fn catalogs_follow_the_rules_of_oasis() {
    let lib = || ("my dir/sub/x y.ofn", functional("", "B"));
    let inner = "<catalog><nextCatalog catalog='../catalog-v001.xml'/>
        <uri name='http://e/lib' uri='sub/x%20y.ofn'/></catalog>";
    for entries in [
        "<nextCatalog catalog='my%20dir/c.xml'/>",
        "<delegateURI uriStartString='http://e/' catalog='my dir/c.xml'/>",
        "<uriSuffix uriSuffix='/lib' uri='my dir/sub/x y.ofn'/>",
        "<group xml:base='my dir/'><uri xml:base='sub/' name='http://e/lib' uri='x y.ofn'/></group>",
        "<uri name='http://e/lib/' uri='no.ofn'/><uri name='http://e/lib' uri='my dir/sub/x y.ofn'/>",
    ] {
        let files =
            [importing("http://e/lib"), catalog(entries), ("my dir/c.xml", inner.into()), lib()];
        assert_reads(&files, &["A", "B"]);
    }
    let gone = catalog("<nextCatalog catalog='gone.xml'/>");
    assert_refused(load(&[importing("http://e/lib"), gone]), "\"gone.xml\" is missing");
}

#[test]
fn all_missing_imports_are_named() {
    let main = functional("Import(<urn:a>) Import(<b.ofn>)\nImport(<urn:c>)", "A");
    let error =
        load(&[("main.ofn", main), ("b.ofn", functional("Import(<urn:d>)", "B"))]).unwrap_err();
    for part in ["\"urn:a\" is missing", "\"urn:c\" at", "main.ofn:2", "\"urn:d\" at"] {
        assert!(error.message.contains(part), "{error}");
    }
}

#[test]
fn a_damaged_import_is_refused() {
    for (text, words) in [
        (in_turtle("<> owl:imports [] .", "A"), "names no ontology"),
        (in_turtle("<> owl:import <urn:a> .", "A"), "is not owl:imports"),
        (
            in_turtle("<> <https://www.w3.org/2002/07/owl#imports> <urn:a> .", "A"),
            "is not owl:imports",
        ),
        ("<Ontology><Import IRI='urn:a'/></Ontology>".into(), "names no ontology"),
        (
            "<Ontology><Annotation><Import>urn:a</Import></Annotation></Ontology>".into(),
            "cannot stand in",
        ),
        ("Ontology(Annotation(rdfs:label \"x\" Import(<urn:a>)))".into(), "closes the annotation"),
        ("Ontology: AnnotationProperty: n import: <urn:a>".into(), "expected a keyword"),
        ("ontology: x\nimports: urn:a\n".into(), "write import"),
        ("ontology: x\n- import: urn:a\n".into(), "start it with import"),
        ("ontology: x\nimport:\n".into(), "names no ontology"),
        ("[Term]\nid: X:1\nimport: urn:a\n".into(), "belongs in the header"),
    ] {
        assert_refused(load(&[("a.owl", text)]), words);
    }
}

#[test]
fn the_main_file_stands_in_only_for_its_own_edition() {
    let files = |core_imports: &str| {
        [
            ("main.ofn", functional("<http://e/core> Import(<http://e/mid>)", "A")),
            ("mid.ofn", functional("<http://e/mid> Import(<http://e/core>)", "B")),
            ("core.ofn", functional(&format!("<http://e/core> {core_imports}"), "C")),
        ]
    };
    assert_refused(load(&files("")), "could be");
    assert_reads(&files("Import(<http://e/mid>)"), &["A", "B"]);
}
