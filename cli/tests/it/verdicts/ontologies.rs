//! An ontology has its meaning in OWL, or is refused.

use crate::{Folder, assert_has, ontology};

const TURTLE: &str = "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <http://e/> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n";

fn rdf_xml(attributes: &str, body: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:o="http://e/"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#" {attributes}>
{body}
</rdf:RDF>"#
    )
}

fn owl_xml(body: &str) -> String {
    format!(
        r#"<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://e/o" ontologyIRI="http://e/o">
{body}
</Ontology>"#
    )
}

fn coherent(file: &str) -> String {
    format!("[[theory]]\nfile = {file:?}\ncoherent = true\n")
}

#[test]
fn typed_import() {
    let main = r#"<owl:Ontology rdf:about="http://e/main">
          <owl:imports><owl:Ontology rdf:about="http://e/lib"/></owl:imports></owl:Ontology>
        <owl:Class rdf:about="http://e/A"><rdfs:subClassOf rdf:resource="http://e/B"/></owl:Class>"#;
    let folder = Folder::with("main.rdf", &rdf_xml("", main));
    folder.write("lib.ofn", &ontology("<http://e/lib> SubClassOf(:B owl:Nothing)"));
    folder.write("whycert.toml", &coherent("main.rdf"));
    folder.expect(1, "gate");
    folder.expect(0, r#"prove main.rdf "A SubClassOf Nothing""#);

    let main = ":main a owl:Ontology; owl:imports :lib, :nowhere .
        :lib a owl:Ontology . :nowhere a owl:Ontology . :A rdfs:subClassOf :B .";
    folder.write("main.ttl", &format!("{TURTLE}{main}"));
    assert_has(&folder.expect(2, "classify main.ttl").err, "\"http://e/nowhere\" is missing");
}

#[test]
fn wrong_import() {
    let folder = Folder::with_axioms("Import(<http://e/lib/1.0>) SubClassOf(:A :B)");
    let new = r#"<owl:Ontology rdf:about="http://e/lib/2.0">
          <owl:priorVersion><owl:Ontology rdf:about="http://e/lib/1.0"/></owl:priorVersion></owl:Ontology>
        <owl:Class rdf:about="http://e/B"><rdfs:subClassOf rdf:resource="http://e/New"/></owl:Class>"#;
    folder.write("new.rdf", &rdf_xml("", new));
    assert_has(&folder.expect(2, "classify o.ofn").err, "is missing");
    folder.write("old.ofn", &ontology("<http://e/lib/1.0> SubClassOf(:B :Old)"));
    folder.expect(0, r#"prove o.ofn "A SubClassOf Old""#);
}

#[test]
fn not_an_ontology() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (name, text, cause) in [
        ("lfs.obo", pointer, "Git LFS pointer"),
        ("404.obo", "404: Not Found", "server's error message"),
        ("err.owl", "error: could not download\n", "not an ontology"),
    ] {
        let folder = Folder::with(name, text);
        folder.write("whycert.toml", &coherent(name));
        let output = folder.expect(2, "gate");
        assert_has(&(output.out + &output.err), cause);
    }
}

#[test]
fn repeated_member() {
    let folder = Folder::with_axioms("Declaration(Class(:Safe)) DifferentIndividuals(:a :b :a)");
    folder.expect(1, r#"prove o.ofn "a Type Safe""#);
    folder.expect(0, r#"prove o.ofn "a DifferentFrom b""#);
    let folder = Folder::with_axioms("DisjointClasses(:A :B :A)");
    folder.expect(1, r#"prove o.ofn "A SubClassOf Nothing""#);
}

#[test]
fn xml_literal() {
    let axioms = r#"DataPropertyRange(:d rdf:XMLLiteral)
        DataPropertyAssertion(:d :a "&#xFEFF;&#xFEFF;x"^^rdf:XMLLiteral)"#;
    Folder::with_axioms(axioms).expect(0, "prove o.ofn --consistent");
}

#[test]
fn xml_rules() {
    let nested = r#"<owl:Class rdf:about="A" xml:base="sub/"><rdfs:subClassOf rdf:resource="B"/></owl:Class>
        <owl:Class rdf:about="http://e/sub/B"><rdfs:subClassOf rdf:resource="C"/></owl:Class>"#;
    let folder = Folder::with("relbase.rdf", &rdf_xml(r#"xml:base="http://e/""#, nested));
    folder.expect(0, r#"prove relbase.rdf "A SubClassOf C""#);

    for (status, middle) in [(1, "xml:base='http://other/p' IRI='#B'"), (0, "IRI=' http://e/o#B '")]
    {
        let body = format!(
            "<SubClassOf><Class IRI='#A'/><Class {middle}/></SubClassOf>
            <SubClassOf><Class IRI='#B'/><Class IRI='#C'/></SubClassOf>"
        );
        folder.write("o.owx", &owl_xml(&body));
        folder.expect(status, r#"prove o.owx "A SubClassOf C""#);
    }

    let line_end = "<owl:FunctionalProperty rdf:about='http://e/d'/>
        <owl:NamedIndividual rdf:about='http://e/a' o:d='New\nYork'><o:d>New York</o:d></owl:NamedIndividual>";
    folder.write("attrnl.rdf", &rdf_xml("", line_end));
    folder.expect(0, "prove attrnl.rdf --consistent");

    let tagged = "<DataPropertyAssertion><DataProperty IRI='#d'/><NamedIndividual IRI='#a'/>
        <Literal xml:lang='en' datatypeIRI='http://www.w3.org/2001/XMLSchema#integer'>5</Literal>
        </DataPropertyAssertion><DataPropertyRange><DataProperty IRI='#d'/>
        <Datatype abbreviatedIRI='xsd:integer'/></DataPropertyRange>";
    folder.write("langint.owx", &owl_xml(tagged));
    folder.expect(0, "prove langint.owx --consistent");
}

#[test]
fn a_named_catalog_comes_first() {
    let folder =
        Folder::with_axioms("Import(<http://e/lib>) SubClassOf(:A :B) Declaration(Class(:C))");
    folder.write("lib.ofn", &ontology("<http://e/lib>"));
    folder.write("pinned.ofn", &ontology("SubClassOf(:B :C)"));
    folder.write("pins.xml", "<catalog><uri name='http://e/lib' uri='pinned.ofn'/></catalog>");
    folder.expect(1, r#"prove o.ofn "A SubClassOf C""#);
    folder.expect(0, r#"prove o.ofn "A SubClassOf C" --catalog pins.xml --cert c.cert"#);
    folder.expect(0, "check o.ofn c.cert --catalog pins.xml");
    folder.write("slash.xml", "<catalog><uri name='http://e/lib/' uri='pinned.ofn'/></catalog>");
    folder.write("catalog-v001.xml", "<catalog><uri name='http://e/lib' uri='lib.ofn'/></catalog>");
    folder.expect(0, "check o.ofn c.cert --catalog slash.xml");
    folder.write(
        "whycert.toml",
        "[[theory]]\nfile = 'o.ofn'\ncatalog = 'pins.xml'\nentails = ['A SubClassOf C']",
    );
    folder.expect(0, "gate");
    assert_has(&folder.expect(2, "classify academic.ofn --catalog pin.xml").err, "no such file");
    assert_has(
        &folder.expect(2, "prove academic.dl person(erin) --catalog pins.xml").err,
        "no catalog",
    );
}

#[test]
fn nothing_in_another_standard_namespace_is_refused() {
    for axiom in ["SubClassOf(:A rdfs:Nothing)", "SubClassOf(:A rdfs:Nothin)"] {
        crate::Folder::with_axioms(axiom).expect(2, "classify o.ofn");
    }
}

#[test]
fn owl_datatype_is_an_ordinary_class() {
    crate::Folder::with_axioms("ClassAssertion(owl:Datatype :d)").expect(0, "classify o.ofn");
}

/// HermiT too finds it inconsistent.
#[test]
fn a_characteristic_makes_a_property_logical_even_on_an_ontology() {
    let range = "<http://www.w3.org/2000/01/rdf-schema#range> owl:Nothing";
    let text =
        format!("{TURTLE} :t a owl:TransitiveProperty ; {range} . :o a owl:Ontology ; :t :x .");
    let folder = Folder::with("o.ttl", &text);
    folder.write("whycert.toml", "[[theory]]\nfile = 'o.ttl'\nconsistent = true");
    folder.expect(1, "gate");
}

/// HermiT too finds both inconsistent.
#[test]
fn a_data_property_on_an_axiom_is_an_assertion() {
    let rdfs = "http://www.w3.org/2000/01/rdf-schema#";
    for axiom in [
        format!(
            "owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty <{rdfs}subClassOf> ; owl:annotatedTarget :B"
        ),
        "owl:AllDifferent ; owl:distinctMembers (:a :b)".into(),
    ] {
        for (kind, status) in [("Datatype", 1), ("Annotation", 0)] {
            let text = format!(
                "{TURTLE} :A a owl:Class ; <{rdfs}subClassOf> :B . :B a owl:Class .
                 :confidence a owl:{kind}Property ; <{rdfs}range> <http://www.w3.org/2001/XMLSchema#decimal> .
                 [] a {axiom} ; :confidence 'high' ."
            );
            let folder = Folder::with("o.ttl", &text);
            folder.write("whycert.toml", "[[theory]]\nfile = 'o.ttl'\nconsistent = true");
            folder.expect(status, "gate");
        }
    }
}
