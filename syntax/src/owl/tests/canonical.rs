//! What does and does not change a theory.

use fastrand::Rng;

use whycert_certs::AxiomId;

use super::{document, is_whole, random, reduced};

fn same(one: &str, other: &str) -> bool {
    document(one).theory() == document(other).theory()
}

#[test]
fn order_and_repetition_change_nothing() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..50 {
        let mut axioms: Vec<_> = (0..12).map(|_| random::axiom(&mut rng)).collect();
        let first = axioms.join("\n");
        axioms.extend_from_within(..4);
        rng.shuffle(&mut axioms);
        assert!(same(&first, &axioms.join(" # a comment\n")), "{first}");
    }
}

#[test]
fn ways_of_writing_one_axiom_agree() {
    for (one, other) in [
        ("EquivalentClasses(:A :B :A)", "EquivalentClasses(:B <http://e/A>)"),
        ("SubClassOf(:A ObjectIntersectionOf(:B :B))", "SubClassOf(:A :B)"),
        ("DisjointClasses(:A :B :A :A)", "DisjointClasses(:B :A)"),
        ("DisjointClasses(:A :A :A)", "DisjointClasses(:A :A)"),
        ("DisjointUnion(:A :B :B)", "DisjointUnion(:A :B)"),
        ("DisjointObjectProperties(:r :s :r)", "DisjointObjectProperties(:r :s)"),
        (
            "DisjointClasses(ObjectUnionOf(:A :B) :C ObjectUnionOf(:B :A :B))",
            "DisjointClasses(ObjectUnionOf(:A :B) :C)",
        ),
        ("InverseObjectProperties(:r :s)", "InverseObjectProperties(:s :r)"),
        ("ObjectPropertyAssertion(ObjectInverseOf(:r) :a :b)", "ObjectPropertyAssertion(:r :b :a)"),
        (
            "SubClassOf(:A ObjectMinCardinality(02 :r))",
            "SubClassOf(:A ObjectMinCardinality(2 :r owl:Thing))",
        ),
        ("SubClassOf(Annotation(:p \")\") :A :B) Declaration(Class(:A))", "SubClassOf(:A :B)"),
        ("Declaration(Class(owl:Thing)) Declaration(Datatype(xsd:int))", ""),
        ("Declaration(AnnotationProperty(:p)) AnnotationAssertion(:p _:x :A)", ""),
    ] {
        assert!(same(one, other), "{one}");
    }
}

#[test]
fn names_and_unsupported_axioms_count() {
    for (one, other) in [
        ("SubClassOf(:A :B)", "SubClassOf(:A :C)"),
        ("Declaration(Class(:A))", ""),
        ("Declaration(Class(:A))", "Declaration(NamedIndividual(:A))"),
        ("FunctionalObjectProperty(:r)", "InverseFunctionalObjectProperty(:r)"),
        ("DisjointClasses(:A :A)", "DisjointClasses(:A)"),
        ("DLSafeRule(Body() Head(ClassAtom(:A :a)))", "DLSafeRule(Body() Head(ClassAtom(:A :b)))"),
    ] {
        assert_ne!(document(one).theory().digest(), document(other).theory().digest(), "{one}");
    }
}

#[test]
fn anonymous_individuals_are_known_by_what_is_said_of_them() {
    let one = "ObjectPropertyAssertion(:r _:x _:y) ObjectPropertyAssertion(:r _:y _:z)";
    assert!(same(one, "ObjectPropertyAssertion(:r _:q _:p) ObjectPropertyAssertion(:r _:z _:q)"));
    assert!(!same(one, "ObjectPropertyAssertion(:r _:x _:y) ObjectPropertyAssertion(:r _:x _:z)"));
    assert_eq!(
        document("ClassAssertion(:A _:x) ClassAssertion(:A _:y)").ontology().axioms.len(),
        2
    );
}

/// Stored certificates cite these numbers, so they must never change.
#[test]
fn the_numbering_is_fixed() {
    let academic = super::parse(include_str!("../../../../examples/academic.ofn")).unwrap();
    let numbers: Vec<_> = AxiomId::below(14).map(|it| academic.axiom_number(it)).collect();
    assert_eq!(numbers, [8, 1, 3, 2, 10, 11, 9, 4, 7, 12, 6, 5, 14, 13]);
    let varied = document(include_str!("every_form.txt"));
    assert_eq!(
        varied.theory().digest().to_string(),
        "28299af6ba4e824e8e26f0783c3127486c0e45b0b5273341a77c6a29b09d14a4"
    );
}

#[test]
fn a_class_disjoint_from_itself_is_empty() {
    assert_eq!(reduced("DisjointClasses(:A :A)"), ["A SubClassOf owl:Nothing"]);
    let two_forms = "Ontology(DisjointClasses(<x:A> ObjectIntersectionOf(<x:A> <x:A>) <x:B>))";
    assert!(super::parse(two_forms).unwrap_err().message.contains("in two forms"));
}

#[test]
fn long_chains_use_stand_in_roles() {
    let axiom = "SubObjectPropertyOf(ObjectPropertyChain(:p :q :r) :s)";
    assert_eq!(reduced(axiom), ["[p o q SubPropertyOf p o q]", "p o q o r SubPropertyOf s"]);
    assert!(is_whole(axiom));
}

#[test]
fn the_top_property_costs_nothing_as_a_superproperty() {
    assert!(reduced("SubObjectPropertyOf(:r owl:topObjectProperty)").is_empty());
    assert!(reduced("ObjectPropertyRange(owl:topObjectProperty owl:Thing)").is_empty());
    assert!(is_whole("SubObjectPropertyOf(:r owl:topObjectProperty)"));
    assert_eq!(reduced("SubObjectPropertyOf(owl:topObjectProperty :r)").len(), 3);
}

#[test]
fn horn_uses_of_unions_and_complements_are_whole() {
    for (axiom, whole) in [
        ("SubClassOf(ObjectSomeValuesFrom(:r ObjectUnionOf(:A :B)) :C)", true),
        ("SubClassOf(:C ObjectUnionOf(:A :B))", false),
        ("SubClassOf(:C ObjectComplementOf(ObjectUnionOf(:A :B)))", true),
        ("SubClassOf(ObjectComplementOf(:A) :C)", false),
        ("SubClassOf(:C ObjectAllValuesFrom(:r ObjectComplementOf(:A)))", true),
        ("SubClassOf(:C ObjectAllValuesFrom(:r :A))", false),
        ("SubClassOf(owl:Thing ObjectAllValuesFrom(:r :A))", true),
        ("SubClassOf(:C ObjectMaxCardinality(0 :r :A))", true),
        ("EquivalentClasses(:C ObjectMinCardinality(1 :r :A))", true),
        ("ObjectPropertyDomain(ObjectInverseOf(:r) :A)", true),
        ("IrreflexiveObjectProperty(:r)", true),
        ("AsymmetricObjectProperty(:r)", false),
    ] {
        assert_eq!(is_whole(axiom), whole, "{axiom}");
    }
}
