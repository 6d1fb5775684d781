use whycert_certs::AxiomId;

use super::{assert_can_cut, assert_means, assert_refused, axioms, lines, manchester, parse};
use crate::owl::MAX_NESTING;

const FRAMES: &str = r#"Prefix: : <urn:x#>
Ontology: <urn:x> <urn:x:1> Annotations: note "Class: Z", note <urn:y>
AnnotationProperty: note SubPropertyOf: rdfs:comment
Class: A # a comment
    Annotations: Annotations: note 1 rdfs:label "an \"A\""@en, note "x"^^xsd:string
    SubClassOf: Annotations: note "why", note true B,
        r some C and d value 1,
        r min 1
    DisjointWith: C
DisjointClasses: B, C, D
"#;

#[test]
fn frames_give_axioms_with_lines_and_spans() {
    let document = parse(FRAMES).unwrap();
    assert_means(
        &document,
        r#"SubClassOf(:A :B) SubClassOf(:A ObjectMinCardinality(1 :r))
        SubClassOf(:A ObjectIntersectionOf(ObjectSomeValuesFrom(:r :C)
            DataHasValue(:d "1"^^xsd:integer)))
        DisjointClasses(:A :C) DisjointClasses(:B :C :D)"#,
    );
    assert_eq!(lines(&document), [6, 7, 8, 9, 10]);
    assert_eq!(document.axiom_text(document.source_order()[0]), r#"'an "A" (A)' SubClassOf B"#);
    assert_can_cut(FRAMES);
}

#[test]
fn faults_in_frames_are_named() {
    for (body, words) in [
        ("\nClass: A SubClassOf: r some", "test:2:28: expected a class"),
        ("Class: A SubClassOf: B C", "found \"C\""),
        ("Class: A SubclassOf: B", "found \"SubclassOf:\""),
        ("AnnotationProperty: p Class:A SubClassOf: B", "a space after the keyword's colon"),
        ("Class: A Domain: B", "Domain cannot be said of a class"),
        ("Class: A SubClassOf: ex:B", "prefix"),
        ("ObjectProperty: r Class: A SubClassOf: r some xsd:int", "found the datatype"),
        ("Class: A Annotations: note \"x Class: B", "not closed"),
        ("AnnotationProperty: note Annotations: note \"x Class: B", "not closed"),
    ] {
        assert_refused(manchester(body), words);
    }
}

#[test]
fn a_filler_may_be_named_like_a_verb() {
    let document =
        manchester("Class: A SubClassOf: r max 0 Range, r min 1 DisjointWith: B").unwrap();
    assert_means(
        &document,
        "SubClassOf(:A ObjectMaxCardinality(0 :r :Range)) SubClassOf(:A ObjectMinCardinality(1 :r))
        DisjointClasses(:A :B)",
    );
}

#[test]
fn nesting_has_a_limit() {
    let nested = |open: &str, depth| {
        let close = if open.ends_with('(') { ")".repeat(depth) } else { String::new() };
        manchester(&format!("Class: A SubClassOf: {} B {close}", open.repeat(depth)))
    };
    assert_eq!(axioms(&nested("r some (", MAX_NESTING - 1).unwrap()).len(), 1);
    for open in ["(", "not ", "r some ", "r some (", "inverse ", "Annotations: "] {
        assert_refused(nested(open, 10_000), "nested deeper");
    }
}

#[test]
fn goals_are_typed_as_in_protege() {
    let document = manchester(
        r#"Class: Dean Annotations: rdfs:label "head of school"
            SubClassOf: advises some Professor
        Individual: alice Types: Dean Facts: advises <urn:x#Type>, age 50"#,
    )
    .unwrap();
    for (goal, number) in [
        ("Dean SubClassOf advises some Professor", 1),
        ("'head of school' SubClassOf: (:advises SOME <urn:x#Professor>)", 1),
        ("advises some Professor SuperClassOf Dean", 1),
        ("alice Type Dean", 2),
        ("alice advises 'Type'", 3),
        ("alice age 50", 4),
    ] {
        assert_eq!(document.find_axiom(goal).map(|it| document.axiom_number(it)), Ok(number));
    }
    for (goal, words) in [
        ("Dean", "expected an axiom"),
        ("Dean subClassOf Professor", "expected an axiom"),
        ("Dean SubClassOf", "found the end"),
        ("Dean Professor SubClassOf Dean", "expected SubClassOf"),
        ("Dean SubClassOf Profesor", "did you mean Professor"),
        ("Dean SubClassOf Professor Dean", "expected no more"),
    ] {
        let message = document.ask(&[goal]).unwrap_err().message;
        assert!(message.contains(words), "{goal}: {message}");
    }
}

#[test]
fn floats_that_are_no_digits_are_read_as_the_owl_api_writes_them() {
    let document = manchester("DataProperty: d Individual: a Facts: d -INFf").unwrap();
    assert_means(&document, r#"DataPropertyAssertion(:d :a "-INF"^^xsd:float)"#);
}

#[test]
fn a_property_named_like_a_verb_reads_back() {
    for name in ["subClassOf", "EQUIVALENTTO", "disjointWith", "type", "Range"] {
        let document = manchester(&format!("Individual: a Facts: :{name} b")).unwrap();
        assert_eq!(document.find_axiom(&document.axiom_text(AxiomId(0))), Ok(AxiomId(0)), "{name}");
    }
}

#[test]
fn what_manchester_syntax_cannot_write_is_printed_so_that_it_reads_back() {
    for axiom in [
        "SubClassOf(<0/> <=/>)",
        "SubClassOf(<-/> <urn:a>)",
        r#"DataPropertyAssertion(<urn:d> <urn:a> "x"@en.GB)"#,
        r#"DataPropertyRange(<urn:d> DatatypeRestriction(xsd:int <1> "x"))"#,
    ] {
        let document = super::parse(&format!("Ontology({axiom})")).unwrap();
        assert_eq!(
            document.find_axiom(&document.axiom_text(AxiomId(0))),
            Ok(AxiomId(0)),
            "{axiom}"
        );
    }
}
