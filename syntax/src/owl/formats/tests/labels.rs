use whycert_certs::AxiomId;

use super::{manchester, parse, turtle};
use crate::owl::vocabulary::PREFERRED_LABEL;

#[test]
fn a_preferred_label_is_a_label_in_every_format() {
    let skos = PREFERRED_LABEL;
    let owl_xml = format!(
        "<Ontology><SubClassOf><Class IRI='x:A'/><Class IRI='x:B'/></SubClassOf><AnnotationAssertion>
        <AnnotationProperty IRI='{skos}'/><IRI>x:A</IRI><Literal>Atom</Literal></AnnotationAssertion></Ontology>"
    );
    for document in [
        turtle(&format!(":A rdfs:subClassOf :B; <{skos}> 'Atom' .")),
        manchester(&format!("Class: A Annotations: <{skos}> \"Atom\" SubClassOf: B")),
        parse(&format!(
            "Ontology(SubClassOf(<x:A> <x:B>) AnnotationAssertion(<{skos}> <x:A> \"Atom\"))"
        )),
        parse(&owl_xml),
    ] {
        let document = document.unwrap();
        assert_eq!(document.axiom_text(AxiomId(0)), "'Atom (A)' SubClassOf B");
        assert_eq!(document.find_axiom("Atom SubClassOf B"), Ok(AxiomId(0)));
    }
}

#[test]
fn english_is_shown_and_any_label_can_be_typed() {
    let document = turtle(&format!(
        ":A rdfs:subClassOf :B; rdfs:label 'Hund'@de; <{PREFERRED_LABEL}> 'dog'@en .
        :B <{PREFERRED_LABEL}> 'beast'@en; rdfs:label 'animal'@en-GB ."
    ))
    .unwrap();
    assert_eq!(document.axiom_text(AxiomId(0)), "'dog (A)' SubClassOf 'animal (B)'");
    assert_eq!(document.find_axiom("Hund SubClassOf 'beast'"), Ok(AxiomId(0)));
}

#[test]
fn a_shared_label_is_shown_with_the_id() {
    let shared = ":A rdfs:subClassOf :B; rdfs:label 'cell' . :B rdfs:label 'cell' .";
    for (more, text) in [
        ("", "'cell (A)' SubClassOf 'cell (B)'"),
        ("<urn:y#A> a owl:Class .", "'cell (:A)' SubClassOf 'cell (B)'"),
        (":C a owl:Class; rdfs:label 'cell (A)' .", "A SubClassOf 'cell (B)'"),
    ] {
        let document = turtle(&format!("{shared} {more}")).unwrap();
        assert_eq!(document.axiom_text(AxiomId(0)), text);
        assert_eq!(document.find_axiom(text), Ok(AxiomId(0)));
        assert!(
            document.find_axiom("cell SubClassOf B").unwrap_err().message.contains("ambiguous")
        );
        assert!(document.find_axiom("'wall (A)' SubClassOf B").is_err());
    }
}
