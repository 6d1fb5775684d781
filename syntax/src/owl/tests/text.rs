//! Names and printing.

use fastrand::Rng;
use whycert_certs::AxiomId;
use whycert_certs::el::{Concept, ConceptId, RoleId, THING};

use super::{document, random};
use crate::owl::{Document, Notation};

const LABELLED: &str = r#"
    SubClassOf(:A <http://purl.obolibrary.org/obo/GO_1>) SubClassOf(:B <http://f/B>)
    SubClassOf(:some :Twin) SubClassOf(:Other ObjectSomeValuesFrom(:r :A))
    AnnotationAssertion(rdfs:label :A "Zelle"@de) AnnotationAssertion(rdfs:label :A "the cell's wall"@en)
    AnnotationAssertion(rdfs:label :Twin "twin") AnnotationAssertion(rdfs:label :Other "twin")"#;

fn assert_round_trip(document: &Document) {
    for axiom in document.source_order() {
        for notation in [Notation::Canonical, Notation::Functional, Notation::Manchester] {
            let text = document.axiom_in(axiom, notation);
            assert_eq!(document.find_axiom(&text), Ok(axiom), "{text}");
            assert!(!text.contains(char::is_control), "{text:?}");
        }
    }
}

#[test]
fn printing_then_parsing_gives_the_same_axiom() {
    let mut rng = Rng::with_seed(5);
    assert_round_trip(&document(&(0..2000).map(|_| random::axiom(&mut rng)).collect::<String>()));
    assert_round_trip(&document(include_str!("every_form.txt")));
    assert_round_trip(&document(LABELLED));
    assert_round_trip(&document(
        "EquivalentClasses(:A :B) EquivalentObjectProperties(:A :B) ClassAssertion(:C :C)",
    ));
}

#[test]
fn odd_characters_stay_text() {
    assert_round_trip(&document(
        "DataPropertyAssertion(<http://e/a b\\u{3e}\\\\> :a \"\u{1b}[2J\n\\\"\\\\u{41}\u{202e}\") \
         AnnotationAssertion(rdfs:label :a \"x' SubClassOf 'y\t\\\\\") DataPropertyAssertion(:d :a \"x\"@a_b)",
    ));
}

#[test]
fn each_name_prints_with_its_label_and_the_shortest_id_that_is_its_own() {
    let document = document(LABELLED);
    let texts: Vec<_> = document.source_order().iter().map(|&it| document.axiom_text(it)).collect();
    let expected = [
        r"'the cell\'s wall (A)' SubClassOf GO_1",
        ":B SubClassOf <http://f/B>",
        ":some SubClassOf 'twin (Twin)'",
        r"'twin (Other)' SubClassOf r some 'the cell\'s wall (A)'",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn names_are_typed_in_many_forms() {
    let document = document(LABELLED);
    for sub in ["<http://e/A>", ":A", "A", r"'the cell\'s wall'"] {
        for sup in ["GO:1", "GO_1"] {
            let axiom = document.find_axiom(&format!("SubClassOf({sub} {sup})")).unwrap();
            assert_eq!(document.axiom_number(axiom), 1);
        }
    }
}

#[test]
fn a_file_cannot_rebind_a_standard_prefix_in_goals() {
    let text = "Prefix(owl:=<http://e/>) Ontology(SubClassOf(owl:Thing owl:A))";
    let document = super::parse(text).unwrap();
    assert_eq!(document.axiom_text(AxiomId(0)), "<http://e/Thing> SubClassOf A");
    let asked = document.ask(&["SubClassOf(owl:Thing A)"]).unwrap();
    assert_eq!(super::questions(&asked).goals[0].inclusions[0].0, THING);
}

#[test]
fn unknown_and_ambiguous_names_get_candidates() {
    let document = document(LABELLED);
    for (name, expected) in [
        ("B", "`B` is ambiguous: it may be <http://e/B>, <http://f/B>"),
        ("'twin'", "`'twin'` is ambiguous: it may be <http://e/Other>, <http://e/Twin>"),
        (":Othre", "`:Othre` is not a class of this ontology; did you mean 'twin (Other)'?"),
        ("<http://e/zzz>", "`<http://e/zzz>` is not a class of this ontology"),
        ("r", "`r` is an object property, not a class"),
    ] {
        let error = document.ask(&[&format!("SubClassOf(:A {name})")]).unwrap_err();
        assert_eq!(error.to_string(), format!("goal:1:15: {expected}"));
    }
}

#[test]
fn the_concepts_of_evidence_print_however_they_are_made() {
    let document = document("SubClassOf(:A ObjectHasValue(:r :a))");
    let asked = document.ask(&[]).unwrap();
    let class = document.class("http://e/A").unwrap();
    let next = ConceptId::from_index(document.ontology().core.concepts.len());
    let extra = [Concept::Only(RoleId(0), class), Concept::And(next.minus(1), next)];
    assert_eq!(asked.concept_text(next.next(), &extra), "(r value a) and (r only A)");
    let doubling: Vec<_> =
        next.minus(1).onward().take(10_001).map(|it| Concept::And(it, it)).collect();
    let text = asked.concept_text(next.plus(10_000), &doubling);
    assert!(text.contains('…') && text.len() < 10_000_000);
}
