//! Cases on which whycert, a reference or a peer was once wrong.

use whycert_kernel::{Checker, Options, Statement};
use whycert_prover::Budget;
use whycert_syntax::datalog::{Dialect, Document};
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
fn the_two_corner_cases_are_decided_and_explained() {
    for seed in [0, 1] {
        assert_eq!(
            Family::CornerCasesToExplain.agrees(&Family::CornerCasesToExplain.case(seed)).unwrap(),
            "agree"
        );
    }
}

#[test]
fn a_body_that_is_false_does_not_make_a_wave_late() {
    let text = "p. r(c). q(X) :- r(X), p. r(a) :- p, not q(a). r(a) :- q(X), r(X).";
    let document = Document::parse(text, Dialect::Classic, "case").unwrap();
    let (theory, asked) = (document.theory(), document.ask(&[]).unwrap());
    let proof = whycert_prover::datalog::model(document.program(), &Budget::default()).unwrap();
    let certificate = proof.into_certificate(theory.digest(), asked.questions());
    let checker = Checker::new(theory, Options::default()).unwrap();
    let verified = checker.pose(asked.questions()).unwrap().check(certificate).unwrap();
    assert_eq!(verified.outcomes()[0].as_ref().unwrap().statement, Statement::LeastModel);
}

/// As [`decides`], but whycert may leave things undecided: it must not be rejected, or wrong.
#[track_caller]
fn is_accepted(axioms: &str, goals: &str) {
    let mut tally = Tally::default();
    let subject = Subject::new(&Case::Owl(owl::Case::parse(axioms, goals))).unwrap();
    agreement::answers(&subject, &mut tally).unwrap();
    assert!(tally.total("true") > 0, "{tally}");
}

#[test]
fn a_model_obeys_a_range_that_a_chain_carries_to_an_individual() {
    is_accepted(
        "SubClassOf(:B ObjectSomeValuesFrom(:s ObjectSomeValuesFrom(:r
             ObjectSomeValuesFrom(:s ObjectSomeValuesFrom(:r :C)))))
         ObjectPropertyRange(:s :A) SubObjectPropertyOf(ObjectPropertyChain(:s :r) :s)
         ObjectPropertyRange(:r ObjectIntersectionOf(ObjectHasValue(:s :a) ObjectHasValue(:r :b)))
         SubClassOf(ObjectSomeValuesFrom(:r :A) :C)",
        "ObjectPropertyAssertion(:r :a :b)",
    );
}

#[test]
fn a_range_of_a_chain_reaches_a_class_of_one_individual() {
    is_accepted(
        "EquivalentClasses(:C ObjectIntersectionOf(ObjectSomeValuesFrom(:s :C) ObjectOneOf(:a)))
         SubObjectPropertyOf(ObjectPropertyChain(:s :s :s) :r) ObjectPropertyRange(:r :D)",
        "SubClassOf(:C :D)",
    );
}

#[test]
fn goals_that_share_a_model_share_its_universal_properties() {
    is_accepted(
        "SubObjectPropertyOf(owl:topObjectProperty :s) SubObjectPropertyOf(owl:topObjectProperty :t)
         SubClassOf(:B ObjectSomeValuesFrom(:s :D)) SubClassOf(ObjectSomeValuesFrom(:t :D) :B)
         SubClassOf(ObjectSomeValuesFrom(owl:topObjectProperty :D) :C)",
        "SubClassOf(:B ObjectIntersectionOf(ObjectSomeValuesFrom(owl:topObjectProperty :A) :C))
         SubClassOf(:A :B) ObjectPropertyRange(owl:topObjectProperty :A)
         SubClassOf(:B ObjectSomeValuesFrom(:s ObjectSomeValuesFrom(:s :D)))",
    );
}

#[test]
fn a_key_applies_to_an_individual_that_joins_its_class_through_a_nominal() {
    decides(
        "HasKey(:C (:r) ()) ObjectPropertyAssertion(:r :a :c) ObjectPropertyAssertion(:r :b :c)
         ClassAssertion(:C :a) ObjectPropertyAssertion(:s :b :d) ClassAssertion(:B :e)
         ClassAssertion(ObjectOneOf(:d) :e) SubClassOf(ObjectSomeValuesFrom(:s :B) :C)",
        "SameIndividual(:a :b)",
        Truth::Entailed,
    );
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
