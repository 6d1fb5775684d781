//! Files that break their grammar or are rare, have one meaning, and load in the OWL API.

use whycert_certs::AxiomId;

use super::{assert_means, assert_refused, axioms, parse};

#[test]
fn turtle_need_not_declare_the_usual_prefixes() {
    assert_means(
        &parse("<urn:x#A> rdfs:subClassOf owl:Nothing .").unwrap(),
        "SubClassOf(:A owl:Nothing)",
    );
    let empty = "@base <urn:x> . :A a owl:Class . <#B> rdfs:subClassOf :A .";
    assert_eq!(parse(empty).unwrap().find_axiom("B SubClassOf :A"), Ok(AxiomId(0)));
    assert_refused(parse(&format!("{empty} <#A> a owl:Class .")), "declare the prefix");
}

#[test]
fn a_manchester_prefix_may_have_an_equals_sign() {
    for prefix in ["ex:=<urn:x#>", "ex: = <urn:x#>"] {
        let text = format!("Prefix: {prefix} Class: ex:A SubClassOf: ex:B");
        assert_means(&parse(&text).unwrap(), "SubClassOf(:A :B)");
    }
}

#[test]
fn ids_in_rdf_xml_need_not_be_xml_names() {
    let text = r##"<rdf:RDF xml:base="urn:x" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:owl="http://www.w3.org/2002/07/owl#">
        <owl:Class rdf:ID="1 a"><owl:disjointWith rdf:nodeID="1:x"/></owl:Class>
        <owl:Class rdf:nodeID="1:x"><owl:complementOf rdf:resource="#B"/></owl:Class></rdf:RDF>"##;
    assert_means(&parse(text).unwrap(), "DisjointClasses(:1%20a ObjectComplementOf(:B))");
}

#[test]
fn a_restriction_on_several_data_properties_is_left_out() {
    let functional =
        parse("Ontology(SubClassOf(<x:A> DataSomeValuesFrom(<x:d> <x:e> <x:f> <x:lt>)))").unwrap();
    let owl_xml = "<Ontology><SubClassOf><Class IRI='x:A'/><DataSomeValuesFrom><DataProperty IRI='x:d'/>
        <DataProperty IRI='x:e'/><DataProperty IRI='x:f'/><Datatype IRI='x:lt'/></DataSomeValuesFrom>
        </SubClassOf></Ontology>";
    assert_eq!(functional.left_out_by_kind(), [("Unmapped", 1)]);
    assert_eq!(axioms(&functional), axioms(&parse(owl_xml).unwrap()));
    assert_refused(
        parse("Ontology(SubClassOf(<x:A> DataSomeValuesFrom(<x:d> xsd:int <x:B>)))"),
        "closes",
    );
}
