//! Literals by value, and the background of datatypes.

use whycert_certs::AxiomId;

use super::{document, is_whole, parts, reduced};
use crate::owl::Notation;

fn assertion(literal: &str) -> String {
    format!("DataPropertyAssertion(:d :a {literal})")
}

fn typed(lexical: &str, datatype: &str) -> String {
    format!("\"{lexical}\"^^{datatype}")
}

#[test]
fn each_value_has_one_form() {
    for (lexical, datatype, canonical) in [
        ("+01.0", "xsd:decimal", r#""1"^^xsd:integer"#),
        ("-0", "xsd:unsignedByte", r#""0"^^xsd:integer"#),
        ("-.50", "xsd:decimal", r#""-0.5"^^xsd:decimal"#),
        ("-6/3", "owl:rational", r#""-2"^^xsd:integer"#),
        ("1/8", "owl:rational", r#""0.125"^^xsd:decimal"#),
        ("2/6", "owl:rational", r#""1/3"^^owl:rational"#),
        ("1", "xsd:float", r#""1E0"^^xsd:float"#),
        ("16777217", "xsd:float", r#""1.6777216E7"^^xsd:float"#),
        ("-0.0", "xsd:double", r#""-0E0"^^xsd:double"#),
        ("1e999", "xsd:double", r#""INF"^^xsd:double"#),
        ("NaN", "xsd:double", r#""NaN"^^xsd:double"#),
        ("1", "xsd:boolean", r#""true"^^xsd:boolean"#),
        ("a b", "xsd:token", r#""a b""#),
        ("a@b@", "rdf:PlainLiteral", r#""a@b""#),
        ("a@EN-gb", "rdf:PlainLiteral", r#""a"@en-gb"#),
        ("0aF1", "xsd:hexBinary", r#""0AF1"^^xsd:hexBinary"#),
        ("Y Q = =", "xsd:base64Binary", r#""YQ=="^^xsd:base64Binary"#),
        (
            "2000-02-28T24:00:00.0-00:00",
            "xsd:dateTimeStamp",
            r#""2000-02-29T00:00:00Z"^^xsd:dateTime"#,
        ),
        (
            "-0044-03-15T12:00:00.50+01:00",
            "xsd:dateTime",
            r#""-0044-03-15T12:00:00.5+01:00"^^xsd:dateTime"#,
        ),
        (
            "<p:a xmlns:q='u' xmlns:p='v' z='1'  y='&#50;'/>&#60;",
            "rdf:XMLLiteral",
            r#""<p:a xmlns:p=\"v\" y=\"2\" z=\"1\"></p:a>&lt;"^^rdf:XMLLiteral"#,
        ),
    ] {
        for literal in [&typed(lexical, datatype), canonical] {
            let axiom = assertion(literal);
            assert_eq!(
                document(&axiom).axiom_in(AxiomId(0), Notation::Functional),
                assertion(canonical)
            );
            assert!(is_whole(&axiom), "{axiom}");
        }
    }
}

#[test]
fn a_literal_of_unknown_value_is_partial_and_apart_from_no_other() {
    for (lexical, datatype) in [
        ("1.0", "xsd:integer"),
        (" 1", "xsd:integer"),
        ("128", "xsd:byte"),
        ("-1", "xsd:nonNegativeInteger"),
        (".", "xsd:decimal"),
        ("1/0", "owl:rational"),
        ("1", "owl:real"),
        ("infinity", "xsd:float"),
        ("a  b", "xsd:token"),
        ("a:b", "xsd:NCName"),
        ("YR==", "xsd:base64Binary"),
        ("1900-02-29T00:00:00", "xsd:dateTime"),
        ("2000-01-01T00:00:00", "xsd:dateTimeStamp"),
        ("<a>", "rdf:XMLLiteral"),
        ("2000-01-01", "xsd:date"),
        ("1", "rdf:integer"),
        ("1", ":custom"),
    ] {
        let axiom = assertion(&typed(lexical, datatype));
        assert!(!is_whole(&axiom), "{axiom}");
        assert_eq!(reduced(&format!("{axiom} {}", assertion("\"x\""))).len(), 2, "{axiom}");
    }
}

#[test]
fn a_value_lies_below_the_least_datatype_in_use_that_holds_it() {
    let ranges =
        ["owl:real", "xsd:integer", "xsd:string"].map(|it| format!("DataPropertyRange(:d {it})"));
    let values = ["\"1\"^^xsd:decimal", "\"0.5\"^^xsd:decimal", "\"1\"^^xsd:float"].map(assertion);
    let mut background = reduced(&[ranges, values].concat().join(" "));
    background.retain(|it| it.starts_with('['));
    assert_eq!(
        background,
        [
            "[xsd:integer SubClassOf owl:real]",
            "[{0.5} SubClassOf owl:real]",
            "[{1} SubClassOf xsd:integer]",
            "[DisjointClasses: xsd:string, owl:real, {\"1E0\"^^xsd:float}]",
            "[xsd:integer DisjointWith {0.5}]",
        ]
    );
}

#[test]
fn a_goal_places_its_new_datatypes_among_the_old_values() {
    let document = document(&assertion("\"a:b\""));
    let goal = "DataPropertyRange(:d DataIntersectionOf(xsd:Name xsd:NCName))";
    assert_eq!(
        parts(&document.ask(&[goal]).unwrap())[1..],
        [
            "[{\"a:b\"} SubClassOf xsd:Name]",
            "[xsd:NCName SubClassOf xsd:Name]",
            "[{\"a:b\"} DisjointWith xsd:NCName]"
        ]
    );
}

#[test]
fn only_a_sole_definition_of_a_new_datatype_is_whole() {
    assert!(is_whole("DatatypeDefinition(:T xsd:integer)"));
    assert!(!is_whole("DatatypeDefinition(:T xsd:integer) DatatypeDefinition(:T xsd:string)"));
    assert!(!is_whole("DatatypeDefinition(xsd:string xsd:integer)"));
    assert!(!is_whole("DataPropertyRange(:d xsd:boolean)"));
}
