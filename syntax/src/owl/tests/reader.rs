//! The reader of functional syntax.

use whycert_certs::AxiomId;

use super::{document, parse, wrap};
use crate::owl::{MAX_NESTING, Op};

fn fault(text: &str) -> String {
    parse(text).unwrap_err().to_string()
}

#[test]
fn faults_are_placed_and_named() {
    for (axioms, expected) in [
        ("SubClassOf(:A)", "2:1: SubClassOf has too few arguments"),
        ("SubClassOf(:A :B :C)", "2:18: expected the ) that closes SubClassOf, not \":C\""),
        ("SubClassOf(:A x:B)", "2:15: the prefix of \"x:B\" is not declared"),
        ("SubClassOf(:A \"B\")", "2:15: expected a class, not \"\\\"B\\\"\""),
        (
            "SubClassOf(:A _:b)",
            "2:15: expected an IRI in angle brackets or a prefixed name, not \"_:b\"",
        ),
        ("SubClassOf(:A <B)", "2:15: this IRI has no closing >"),
        ("SubclassOf(:A :B)", "2:1: expected an axiom, not \"SubclassOf(\""),
        ("ObjectHasSelf(:r)", "2:1: expected an axiom, not \"ObjectHasSelf(\""),
        ("Annotation(:p \"x)", "2:15: this quotation mark is never closed"),
        ("Annotation(:p (", "2:1: a parenthesis is never closed"),
        (") SubClassOf(:A :B", "2:3: expected no more, not \"SubClassOf(\""),
        (
            "ClassAssertion(ObjectMinCardinality(-1 :r) :a)",
            "2:37: a cardinality is a whole number from 0 up, not \"-1\"",
        ),
    ] {
        assert_eq!(fault(&wrap(axioms)), format!("test.ofn:{expected}"));
    }
}

#[test]
fn every_truncation_is_an_error() {
    let text = wrap(include_str!("every_form.txt"));
    assert!((0..text.len()).all(|end| parse(&text[..end]).is_err()));
}

#[test]
fn nesting_has_a_limit_below_which_everything_works() {
    let nested = |depth: usize| {
        format!("SubClassOf(:A {}:B{})", "ObjectAllValuesFrom(:r ".repeat(depth), ")".repeat(depth))
    };
    let deepest = document(&nested(MAX_NESTING - 1));
    let asked = deepest.ask(&[&nested(MAX_NESTING - 1)]).unwrap();
    assert_eq!(asked.goal_text(0), deepest.axiom_text(AxiomId(0)));
    for depth in [MAX_NESTING, 100_000] {
        assert!(fault(&wrap(&nested(depth))).contains("nested deeper than the limit"));
    }
    let annotations = format!("{}{}", "Annotation(".repeat(100_000), ")".repeat(100_000));
    assert!(document(&annotations).ontology().axioms.is_empty());
}

#[test]
fn layout_is_free() {
    let loose = "# c\nPrefix ( e: = <http://e/> ) Ontology ( <o> <v> # )\n HasKey ( e:A(e:r)() ) \
        DataPropertyAssertion(<http://e/d><http://e/a>\"#\" ^^ xsd:string))# c";
    let tight = document("HasKey(:A (:r) ()) DataPropertyAssertion(:d :a \"#\")");
    assert_eq!(parse(loose).unwrap().theory(), tight.theory());
}

#[test]
fn every_copy_of_an_axiom_is_placed() {
    let text =
        wrap("SubClassOf(:B :C)\nDeclaration(Class(:A))\nSubClassOf(:A\n:B) SubClassOf( :B :C)");
    let document = parse(&text).unwrap();
    assert_eq!(document.source_order(), [1, 0].map(AxiomId));
    assert_eq!(
        (document.axiom_number(AxiomId(0)), document.axiom_place(AxiomId(0)).to_string()),
        (2, "test.ofn:4".into())
    );
    let copies: Vec<_> =
        document.axiom_sources(AxiomId(1)).map(|it| (it.line, &text[it.span.clone()])).collect();
    assert_eq!(copies, [(2, "SubClassOf(:B :C)"), (5, "SubClassOf( :B :C)")]);
}

#[test]
fn what_is_left_out_is_counted_by_kind() {
    let document = document(
        "DLSafeRule(Body() Head()) SubClassOf(:A :B) FunctionalObjectProperty(:s) FunctionalObjectProperty(:r)",
    );
    assert_eq!(document.left_out_by_kind(), [("FunctionalObjectProperty", 2), ("DLSafeRule", 1)]);
    let numbers: Vec<_> = document.left_out().iter().map(|&it| document.axiom_number(it)).collect();
    assert_eq!(numbers, [1, 3, 4]);
}

#[test]
fn a_property_has_no_concept() {
    let document =
        document("SubClassOf(:A ObjectSomeValuesFrom(:r :B)) FunctionalDataProperty(:d)");
    let terms = document.terms();
    for term in terms.ids().filter(|&it| terms.op(it).is_entity()) {
        let is_property = matches!(terms.op(term), Op::ObjectProperty | Op::DataProperty);
        assert!(!is_property || document.concept_of(term).is_none());
        assert!(terms.op(term) != Op::Class || document.concept_of(term).is_some());
    }
}
