//! Goals, and the documents made from another.

use fastrand::Rng;
use whycert_certs::AxiomId;
use whycert_certs::el::{NOTHING, THING};

use super::{document, questions, random};
use crate::owl::Notation;

/// The inclusions of one goal as text, and whether they are exact.
fn inclusions(goal: &str) -> (Vec<String>, bool) {
    let document = document(goal);
    let asked = document.ask(&[goal]).unwrap();
    let goal = &questions(&asked).goals[0];
    let text = |&(sub, sup): &_| {
        format!("{} < {}", asked.concept_text(sub, &[]), asked.concept_text(sup, &[]))
    };
    (goal.inclusions.iter().map(text).collect(), goal.exact)
}

fn rolled(goals: &str) -> Vec<(String, bool)> {
    let empty = document("");
    let asked = empty.ask_ontology(&document(goals));
    let again = empty.reread(&asked.questions().texts()).unwrap();
    assert_eq!(again.questions(), asked.questions());
    let goals = (0..).zip(&questions(&asked).goals);
    goals.map(|(id, goal)| (asked.goal_in(id, Notation::Manchester), goal.exact)).collect()
}

#[test]
fn goals_become_inclusions() {
    for (goal, expected, exact) in [
        ("SubObjectPropertyOf(:r :s)", &["r some ?X < s some ?X"][..], true),
        ("TransitiveObjectProperty(:r)", &["r some (r some ?X) < r some ?X"], true),
        ("ObjectPropertyRange(:r :C)", &["r some ?X < r some (?X and C)"], true),
        (
            "SubClassOf(ObjectUnionOf(:A :B) ObjectComplementOf(:C))",
            &["A and C < owl:Nothing", "B and C < owl:Nothing"],
            true,
        ),
        ("SubClassOf(:A ObjectUnionOf(:B :C))", &["A < B or C"], true),
        (
            "SubClassOf(:A ObjectAllValuesFrom(:r :C))",
            &["A and (r some (not C)) < owl:Nothing"],
            true,
        ),
        (
            "ObjectPropertyRange(:r ObjectComplementOf(:C))",
            &["r some (?X and C) < r some owl:Nothing"],
            true,
        ),
        ("SubClassOf(:A ObjectMaxCardinality(1 :r))", &["A < r max 1"], false),
        ("DisjointDataProperties(:d :e)", &["owl:Thing < owl:Nothing"], false),
        ("ClassAssertion(:A _:b1)", &["owl:Thing < owl:Nothing"], false),
        (
            "HasKey(:A () (:d))",
            &[
                "{?a} and (A and (d value ?v1')) and (?u some ({?b} and (A and (d value ?v1')))) < {?b}",
            ],
            true,
        ),
    ] {
        let (found, found_exact) = inclusions(goal);
        assert_eq!(found, expected);
        assert_eq!(found_exact, exact, "{goal}");
    }
}

#[test]
fn canonical_texts_give_the_same_questions_again() {
    let mut rng = Rng::with_seed(4);
    let mut some =
        |count| document(&(0..count).map(|_| random::axiom(&mut rng)).collect::<String>());
    for _ in 0..100 {
        let (theory, goals) = (some(2), some(6));
        let asked = theory.ask_ontology(&goals);
        assert_eq!(
            theory.reread(&asked.questions().texts()).unwrap().questions(),
            asked.questions()
        );
    }
}

#[test]
fn trees_of_anonymous_individuals_are_rolled_up() {
    let below_a_name = "ClassAssertion(:A _:y) ObjectPropertyAssertion(:r :a _:x) ObjectPropertyAssertion(:s _:x _:y)";
    assert_eq!(rolled(below_a_name), [(":a Type :r some (:s some :A)".to_owned(), true)]);
    assert_eq!(
        rolled("ClassAssertion(:A _:x) ObjectPropertyAssertion(:r _:x :a)"),
        [(
            "owl:Thing SubClassOf owl:topObjectProperty some (:A and (:r value :a))".to_owned(),
            true
        )]
    );
    for no_tree in [
        "ObjectPropertyAssertion(:r _:x _:y) ObjectPropertyAssertion(:r _:y _:x)",
        "ObjectPropertyAssertion(:r :a _:x) ObjectPropertyAssertion(:r :b _:x)",
        "ClassAssertion(:A _:x) DifferentIndividuals(_:x :a)",
        "ClassAssertion(:A _:x) ClassAssertion(ObjectHasValue(:r _:x) :a)",
    ] {
        assert_eq!(
            rolled(no_tree).iter().map(|it| it.1).collect::<Vec<_>>(),
            [false; 2],
            "{no_tree}"
        );
    }
}

#[test]
fn subsumptions_can_be_asked_by_concept() {
    let document = document("ClassAssertion(:A :a)");
    let pair = (document.individual("http://e/a").unwrap(), document.class("http://e/A").unwrap());
    for (sub, sup) in [pair, (THING, NOTHING)] {
        let asked = document.reread(&[document.subsumption_goal(sub, sup)]).unwrap();
        assert_eq!(questions(&asked).goals[0].inclusions, [(sub, sup)]);
    }
    assert_eq!(document.iri(pair.1), Some("http://e/A"));
}

#[test]
fn removing_an_axiom_removes_every_copy() {
    let all = document("SubClassOf(:A :B)\nSubClassOf(:A :B)\nSubClassOf(:B :C)");
    let rest = all.without(&[all.find_axiom("SubClassOf(A B)").unwrap()]);
    assert_eq!(rest.theory(), document("SubClassOf(:B :C)").theory());
    assert_eq!((rest.axiom_number(AxiomId(0)), rest.axiom_place(AxiomId(0)).line), (3, 4));
}

#[test]
fn axioms_are_weakened_a_part_at_a_time() {
    let all = document(
        "SubClassOf(:X :Y) SubClassOf(ObjectUnionOf(:A :B) ObjectIntersectionOf(:C ObjectSomeValuesFrom(:r :D)))",
    );
    let weaker = all
        .weakenings(AxiomId(1), 2)
        .into_iter()
        .map(|text| all.rewritten(&[(AxiomId(1), text)]).unwrap());
    let weaker: Vec<_> =
        weaker.map(|it| (it.axiom_number(AxiomId(0)), it.axiom_text(AxiomId(0)))).collect();
    let expected = [
        "B SubClassOf C and (r some D)",
        "A SubClassOf C and (r some D)",
        "A or B SubClassOf r some D",
        "A or B SubClassOf C",
        "A or B SubClassOf C and (r some owl:Thing)",
    ];
    assert_eq!(weaker, expected.map(|it| (2, it.to_owned())));
    assert!(all.weakenings(AxiomId(0), 2).is_empty());
    assert_eq!(
        all.axiom_in(AxiomId(0), Notation::Canonical),
        "SubClassOf(<http://e/X> <http://e/Y>)"
    );
}
