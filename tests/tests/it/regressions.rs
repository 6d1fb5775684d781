//! Cases on which whycert, a reference or a peer was once wrong.

use whycert_tests::{Case, Family, Subject, Tally, Truth, agreement, owl};

/// The reference gives this verdict, and whycert certifies it and explains it as brute force does.
#[track_caller]
fn decides(axioms: &str, goal: &str, expected: Truth) {
    let subject = Subject::new(&Case::Owl(owl::Case::parse(axioms, goal))).unwrap();
    assert_eq!(subject.truth(&subject.goals[0]), Some(expected));
    let mut tally = Tally::default();
    agreement::answers(&subject, &mut tally).unwrap();
    agreement::explanations(&subject, &mut tally).unwrap();
    assert_eq!(tally.total("true"), tally.total(""), "{tally}");
}

#[test]
fn the_two_traps_are_decided_and_explained() {
    for trap in [0, 1] {
        assert_eq!(
            Family::TrapsToExplain.agrees(&Family::TrapsToExplain.case(trap)).unwrap(),
            "agree"
        );
    }
}

/// HermiT 1.4.3 misses this and the next two.
#[test]
fn a_key_applies_to_the_instances_of_a_complex_class() {
    decides(
        "HasKey(ObjectHasSelf(:s) (:s) ()) ReflexiveObjectProperty(:s)
         ObjectPropertyAssertion(:s :a :b) ClassAssertion(:A :a)",
        "ClassAssertion(:A :b)",
        Truth::Entailed,
    );
}

#[test]
fn a_key_applies_to_the_instances_of_a_data_restriction() {
    decides(
        r#"HasKey(DataSomeValuesFrom(:m xsd:decimal) () (:m)) ClassAssertion(:B :a)
           DataPropertyAssertion(:m :a "-1"^^xsd:integer) DataPropertyAssertion(:m :b "-1"^^xsd:integer)"#,
        "ClassAssertion(:B :b)",
        Truth::Entailed,
    );
}

#[test]
fn a_key_of_the_top_property_entails_every_key() {
    decides("HasKey(owl:Thing (owl:topObjectProperty) ())", "HasKey(:D (:t) ())", Truth::Entailed);
}

/// HermiT 1.4.3 says that this is entailed.
#[test]
fn a_plain_literal_need_not_be_a_name() {
    decides(
        "SubClassOf(:B DataSomeValuesFrom(:n DataIntersectionOf(rdfs:Literal rdf:PlainLiteral)))
         SubClassOf(DataSomeValuesFrom(:n xsd:NCName) :A)",
        "SubClassOf(:B :A)",
        Truth::NotEntailed,
    );
}
