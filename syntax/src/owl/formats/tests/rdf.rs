use std::path::Path;

use whycert_certs::AxiomId;

use super::{TURTLE, assert_can_cut, assert_means, assert_refused, axioms, lines, parse, turtle};
use crate::owl::{Format, MAX_NESTING};

#[test]
fn annotations_headers_and_unused_expressions_are_not_logic() {
    let document = turtle(
        r#"<urn:x> a owl:Ontology; :creator "me"; owl:versionIRI <urn:x:1> .
        :note a owl:AnnotationProperty; rdfs:domain :A; rdfs:subPropertyOf rdfs:comment .
        :A rdfs:subClassOf :B; rdfs:label "an A"; :title "x"; :note <not an IRI>, (:A :B) .
        :a :note :b .
        [] a owl:Axiom; owl:annotatedSource :A; owl:annotatedProperty rdfs:subClassOf;
            owl:annotatedTarget :B; :reason "why" .
        [] a owl:Class; owl:unionOf (:A [owl:onProperty :r; owl:minCardinality 1]) ."#,
    )
    .unwrap();
    assert_means(&document, "SubClassOf(:A :B)");
    assert_eq!(document.axiom_text(AxiomId(0)), "'an A (A)' SubClassOf B");
}

#[test]
fn a_datatype_that_is_also_an_rdfs_class_keeps_its_definition() {
    let declared = ":D a rdfs:Datatype, rdfs:Class . :E a rdfs:Datatype, rdfs:Class .";
    let document = turtle(&format!("{declared} :D owl:equivalentClass :E .")).unwrap();
    assert_means(&document, "DatatypeDefinition(:D :E)");
}

#[test]
fn undeclared_properties_get_their_kind_from_their_use() {
    for (body, functional) in [
        (":a :p :b", "ObjectPropertyAssertion(:p :a :b)"),
        (r#":a :p "x""#, r#"DataPropertyAssertion(:p :a "x")"#),
        (
            ":A a owl:Class; :p :b . :p rdfs:domain :C",
            "ObjectPropertyAssertion(:p :A :b) ObjectPropertyDomain(:p :C)",
        ),
        (
            ":A a owl:Class; :p :b . :a :p :A",
            "ObjectPropertyAssertion(:p :A :b) ObjectPropertyAssertion(:p :a :A)",
        ),
        (
            ":p rdfs:subPropertyOf :q . :q rdfs:subPropertyOf :d . :d rdfs:range xsd:int",
            "SubDataPropertyOf(:p :q) SubDataPropertyOf(:q :d) DataPropertyRange(:d xsd:int)",
        ),
        (
            ":p rdfs:subPropertyOf rdfs:seeAlso; rdfs:range :C . :a :p :b",
            "ObjectPropertyRange(:p :C) ObjectPropertyAssertion(:p :a :b)",
        ),
        (r#":p rdfs:subPropertyOf rdfs:label . :a :p "x""#, ""),
    ] {
        assert_means(&turtle(&format!("{body} .")).unwrap(), functional);
    }
}

#[test]
fn owl_1_defines_a_named_class_directly() {
    let document = turtle(":A owl:intersectionOf (:B :C) . :D owl:unionOf () .").unwrap();
    let expected = "EquivalentClasses(:A ObjectIntersectionOf(:B :C)) \
        EquivalentClasses(:D owl:Nothing)";
    assert_means(&document, expected);
}

#[test]
fn what_maps_to_nothing_is_left_out() {
    for body in [
        ":A rdfs:subclassOf :B",
        ":A a owl:Class; <https://www.w3.org/2000/01/rdf-schema#subClassOf> :B",
        ":A rdfs:subClassOf owl:Class",
        r#":A rdfs:subClassOf "B""#,
        ":A rdfs:subClassOf [owl:someValuesFrom :B]",
        ":A rdfs:subClassOf [owl:onProperty :r; owl:someValuesFrom :B, :C]",
        ":A rdfs:subClassOf [owl:onProperty :r; owl:someValuesFrom :B; owl:allValuesFrom :B]",
        ":A rdfs:subClassOf [owl:onProperty :r; owl:hasSelf false]",
        ":A rdfs:subClassOf [owl:intersectionOf [rdf:first :B]]",
        "[] owl:onProperty :r",
        ":A <http://w3.org/2002/07/owl#disjointWith> :B",
        ":p a owl:ObjectProperty; rdfs:subPropertyOf :q . :q a owl:AnnotationProperty; rdfs:domain :A",
        "[] owl:members (:A :B)",
        r#":r a owl:ObjectProperty . :a :r "x""#,
        ":n a owl:AnnotationProperty, owl:TransitiveProperty",
        "[] a owl:Axiom; owl:annotatedSource :A; owl:annotatedProperty rdfs:subClassOf;
            owl:annotatedTarget :B",
    ] {
        let document = turtle(&format!("{body} .")).unwrap();
        assert_eq!(document.left_out_by_kind(), [("Unmapped", 1)], "{body}");
        assert_eq!(axioms(&document).len(), 1, "{body}");
    }
}

#[test]
fn the_labels_and_order_of_blank_nodes_do_not_change_the_digest() {
    let one = turtle(":A rdfs:subClassOf _:x . _:x owl:onClass :B; owl:onProperty :r .");
    let other = turtle("_:y owl:onProperty :r; owl:onClass :B . :A rdfs:subClassOf _:y .");
    assert_eq!(one.unwrap().theory().digest(), other.unwrap().theory().digest());
}

#[test]
fn goals_rely_on_the_declarations_of_the_theory() {
    let theory = ":d a owl:DatatypeProperty . :n a owl:AnnotationProperty .";
    let goals = format!("{TURTLE} :d rdfs:domain :A . :a :n :b .");
    let goals = turtle(theory).unwrap().parse_goals(&goals, Format::Turtle, Path::new("goals"));
    assert_means(&goals.unwrap(), "DataPropertyDomain(:d :A)");
}

#[test]
fn cycles_and_what_passes_a_limit_are_refused() {
    assert_refused(turtle(":A rdfs:subClassOf _:x . _:x owl:complementOf _:x ."), "part of itself");
    assert_refused(turtle(":A owl:unionOf _:x . _:x rdf:first :B; rdf:rest _:x ."), "cycle");
    let nested = |depth| {
        let (open, close) = ("[owl:complementOf ".repeat(depth), "]".repeat(depth));
        turtle(&format!(":A rdfs:subClassOf {open} :B {close} ."))
    };
    assert_eq!(axioms(&nested(MAX_NESTING - 1).unwrap()).len(), 1);
    assert_refused(nested(10_000), "nested deeper");
    let chain = (0..10_000).map(|it| format!("_:b{it} owl:complementOf _:b{} .", it + 1));
    assert_refused(turtle(&chain.collect::<String>()), "nested deeper");
    let doubling = (1..40).map(|it| format!("_:b{it} owl:unionOf (_:b{0} _:b{0}) .", it - 1));
    let doubling: String = doubling.collect();
    assert_refused(turtle(&format!("_:b0 owl:complementOf :A . {doubling}")), "more terms");
}

#[test]
fn faults_and_axioms_have_their_lines() {
    let body = "\n:A rdfs:subClassOf :B ,\n [ owl:onProperty :r ;\n owl:someValuesFrom :C ] .";
    assert_eq!(lines(&turtle(body).unwrap()), [2, 3]);
    assert_refused(turtle("\n\n:A rdfs:subClassOf ex:B ."), "test:3:20");
    assert_refused(turtle(":A rdfs:subClassOf :B"), "test:1");
    assert_refused(turtle(":A rdfs:seeAlso <urn:a ;\n rdfs:subClassOf <urn:b> ."), "closing >");
}

#[test]
fn a_line_of_n_triples_can_be_cut_out() {
    let sub = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>";
    assert_can_cut(&format!(
        "<urn:A> <http://www.w3.org/2000/01/rdf-schema#label> \"A\" .
        <urn:A> {sub} _:x .\n# note\n\n<urn:B> {sub} <urn:C> .
        _:x <http://www.w3.org/2002/07/owl#complementOf> <urn:B> .\n<urn:B> {sub} <urn:C> ."
    ));
    let turtle = parse(&format!("<urn:A> {sub} <urn:B> ,\n<urn:C> .")).unwrap();
    assert!(turtle.axiom_sources(AxiomId(1)).all(|it| it.span.is_empty()));
}

#[test]
fn an_undeclared_object_property_below_an_annotation_property_with_a_domain_is_left_out() {
    let body = ":p a owl:TransitiveProperty; rdfs:subPropertyOf :q .
        :q a owl:AnnotationProperty; rdfs:domain :A .";
    assert_eq!(turtle(body).unwrap().left_out_by_kind(), [("Unmapped", 1)]);
}

#[test]
fn a_declared_property_of_an_ontology_is_asserted() {
    let document = turtle(":o a owl:Ontology; :p :b; :q :b . :p a owl:ObjectProperty .").unwrap();
    assert_means(&document, "ObjectPropertyAssertion(:p :o :b)");
}
