use std::fs;

use super::{TURTLE, assert_means, assert_refused};
use crate::Error;
use crate::owl::Document;

/// Writes the files, and loads the first.
fn load<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Result<Document, Error> {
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
fn a_file_must_hold_an_ontology() {
    assert_refused(load(&[("a.ttl", " \n")]), "empty");
    assert_refused(load(&[("a.owl", "<!DOCTYPE html><html/>")]), "not an ontology");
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
