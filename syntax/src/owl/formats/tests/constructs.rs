//! Every construct of OWL 2, in functional syntax, Turtle and Manchester syntax.

use whycert_certs::AxiomId;

use super::{assert_means, manchester, parse, turtle};

const AXIOMS: &[[&str; 3]] = &[
    ["SubClassOf(:A :B)", ":A rdfs:subClassOf :B", "Class: A SubClassOf: B"],
    [
        "SubClassOf(ObjectSomeValuesFrom(:r :A) :B)",
        "[owl:onProperty :r; owl:someValuesFrom :A] rdfs:subClassOf :B",
        "Class: r some A SubClassOf: B",
    ],
    ["EquivalentClasses(:A :B)", ":A owl:equivalentClass :B", "Class: A EquivalentTo: B"],
    ["DisjointClasses(:A :B)", ":A owl:disjointWith :B", "Class: A DisjointWith: B"],
    [
        "DisjointClasses(:A :B :C)",
        "[] a owl:AllDisjointClasses; owl:members (:A :B :C)",
        "DisjointClasses: A, B, C",
    ],
    ["DisjointUnion(:A :B :C)", ":A owl:disjointUnionOf (:B :C)", "Class: A DisjointUnionOf: B, C"],
    ["HasKey(:A (:r) (:d))", ":A owl:hasKey (:r :d)", "Class: A HasKey: r d"],
    [
        "SubObjectPropertyOf(ObjectInverseOf(:r) :s)",
        "[owl:inverseOf :r] rdfs:subPropertyOf :s",
        "ObjectProperty: inverse (r) SubPropertyOf: s",
    ],
    [
        "SubObjectPropertyOf(ObjectPropertyChain(:s :r :r) :s)",
        ":s owl:propertyChainAxiom (:s :r :r)",
        "ObjectProperty: s SubPropertyChain: s o r o r",
    ],
    [
        "EquivalentObjectProperties(:r :s)",
        ":r owl:equivalentProperty :s",
        "ObjectProperty: r EquivalentTo: s",
    ],
    [
        "DisjointObjectProperties(ObjectInverseOf(:r) :s)",
        "[owl:inverseOf :r] owl:propertyDisjointWith :s",
        "DisjointProperties: inverse r, s",
    ],
    ["InverseObjectProperties(:r :s)", ":r owl:inverseOf :s", "ObjectProperty: r InverseOf: s"],
    ["ObjectPropertyDomain(:r :A)", ":r rdfs:domain :A", "ObjectProperty: r Domain: A"],
    ["ObjectPropertyRange(:r :A)", ":r rdfs:range :A", "ObjectProperty: r Range: A"],
    ["SubDataPropertyOf(:d :e)", ":d rdfs:subPropertyOf :e", "DataProperty: d SubPropertyOf: e"],
    [
        "EquivalentDataProperties(:d :e)",
        ":d owl:equivalentProperty :e",
        "EquivalentProperties: d, e",
    ],
    [
        "DisjointDataProperties(:d :e)",
        "[] a owl:AllDisjointProperties; owl:members (:d :e)",
        "DataProperty: d DisjointWith: e",
    ],
    ["DataPropertyDomain(:d :A)", ":d rdfs:domain :A", "DataProperty: d Domain: A"],
    [
        "FunctionalDataProperty(:d)",
        ":d a owl:FunctionalProperty",
        "DataProperty: d Characteristics: Functional",
    ],
    [
        "DatatypeDefinition(:T xsd:integer)",
        ":T owl:equivalentClass xsd:integer",
        "Datatype: T EquivalentTo: integer",
    ],
    ["SameIndividual(:a :b)", ":a owl:sameAs :b", "Individual: a SameAs: b"],
    ["DifferentIndividuals(:a :b)", ":a owl:differentFrom :b", "Individual: a DifferentFrom: b"],
    [
        "DifferentIndividuals(:a :b :c)",
        "[] a owl:AllDifferent; owl:distinctMembers (:a :b :c)",
        "DifferentIndividuals: a, b, c",
    ],
    ["ClassAssertion(:A :a)", ":a a :A", "Individual: a Types: A"],
    ["ObjectPropertyAssertion(:r :a :b)", ":a :r :b", "Individual: a Facts: r b"],
    ["ObjectPropertyAssertion(:r :a _:x)", ":a :r []", "Individual: a Facts: r _:y"],
    [
        r#"DataPropertyAssertion(:d :a "x"@en)"#,
        r#":a :d "x"@en"#,
        r#"Individual: a Facts: d "x"@en"#,
    ],
    [
        "NegativeObjectPropertyAssertion(:r :a :b)",
        "[] a owl:NegativePropertyAssertion; owl:assertionProperty :r;
            owl:sourceIndividual :a; owl:targetIndividual :b",
        "Individual: a Facts: not r b",
    ],
    [
        r#"NegativeDataPropertyAssertion(:d :a "1"^^xsd:integer)"#,
        "[] a owl:NegativePropertyAssertion; owl:assertionProperty :d;
            owl:sourceIndividual :a; owl:targetValue 1",
        "Individual: a Facts: not d 1",
    ],
];

const CLASSES: &[[&str; 3]] = &[
    [
        "ObjectIntersectionOf(:B ObjectComplementOf(:C))",
        "owl:intersectionOf (:B [owl:complementOf :C])",
        "B that not C",
    ],
    [
        "ObjectUnionOf(:B ObjectIntersectionOf(:A :C))",
        "owl:unionOf (:B [owl:intersectionOf (:A :C)])",
        "A and C or B",
    ],
    ["ObjectOneOf(:a :b)", "owl:oneOf (:a :b)", "{a, b}"],
    [
        "ObjectAllValuesFrom(ObjectInverseOf(:r) :B)",
        "owl:onProperty [owl:inverseOf :r]; owl:allValuesFrom :B",
        "inverse r only B",
    ],
    ["ObjectHasValue(:r :a)", "owl:onProperty :r; owl:hasValue :a", "r value a"],
    ["ObjectHasSelf(:r)", "owl:onProperty :r; owl:hasSelf true", "r Self"],
    ["ObjectMinCardinality(2 :r)", "owl:onProperty :r; owl:minCardinality 2", "r min 2"],
    [
        "ObjectMaxCardinality(2 :r :B)",
        "owl:onProperty :r; owl:maxQualifiedCardinality 2; owl:onClass :B",
        "r max 2 B",
    ],
    ["ObjectExactCardinality(2 :r)", "owl:onProperty :r; owl:cardinality 2", "r exactly 2"],
    ["DataSomeValuesFrom(:d :T)", "owl:onProperty :d; owl:someValuesFrom :T", "d some T"],
    ["DataAllValuesFrom(:d :T)", "owl:onProperty :d; owl:allValuesFrom :T", "d only T"],
    [
        r#"DataHasValue(:d "1.5"^^xsd:float)"#,
        r#"owl:onProperty :d; owl:hasValue "1.5"^^xsd:float"#,
        "d value 1.5f",
    ],
    [
        "DataMinCardinality(2 :d :T)",
        "owl:onProperty :d; owl:minQualifiedCardinality 2; owl:onDataRange :T",
        "d min 2 T",
    ],
    ["DataMaxCardinality(2 :d)", "owl:onProperty :d; owl:maxCardinality 2", "d max 2"],
    [
        "DataExactCardinality(2 :d :T)",
        "owl:onProperty :d; owl:qualifiedCardinality 2; owl:onDataRange :T",
        "d exactly 2 T",
    ],
];

const DATA_RANGES: &[[&str; 3]] = &[
    [
        "DataIntersectionOf(:T DataComplementOf(xsd:int))",
        "owl:intersectionOf (:T [owl:datatypeComplementOf xsd:int])",
        "T and not xsd:int",
    ],
    ["DataUnionOf(:T xsd:int)", "owl:unionOf (:T xsd:int)", "T or xsd:int"],
    [r#"DataOneOf("a" "-1.5"^^xsd:decimal)"#, r#"owl:oneOf ("a" -1.5)"#, r#"{"a", -1.5}"#],
    [
        r#"DatatypeRestriction(xsd:int xsd:maxExclusive "9"^^xsd:integer)"#,
        "owl:onDatatype xsd:int; owl:withRestrictions ([xsd:maxExclusive 9])",
        "xsd:int[<9]",
    ],
];

fn cases() -> Vec<[String; 3]> {
    let classes = CLASSES.iter().map(|[functional, turtle, manchester]| {
        [
            format!("SubClassOf(:A {functional})"),
            format!(":A rdfs:subClassOf [{turtle}]"),
            format!("Class: A SubClassOf: {manchester}"),
        ]
    });
    let ranges = DATA_RANGES.iter().map(|[functional, turtle, manchester]| {
        [
            format!("DataPropertyRange(:d {functional})"),
            format!(":d rdfs:range [{turtle}]"),
            format!("DataProperty: d Range: {manchester}"),
        ]
    });
    let kinds =
        "Functional InverseFunctional Reflexive Irreflexive Symmetric Asymmetric Transitive";
    let characteristics = kinds.split(' ').map(|it| {
        [
            format!("{it}ObjectProperty(:r)"),
            format!(":r a owl:{it}Property"),
            format!("ObjectProperty: r Characteristics: {it}"),
        ]
    });
    let axioms = AXIOMS.iter().map(|it| it.map(String::from));
    axioms.chain(classes).chain(ranges).chain(characteristics).collect()
}

#[test]
fn turtle_has_every_construct() {
    let names = ":r a owl:ObjectProperty . :s a owl:ObjectProperty . :T a rdfs:Datatype . \
        :d a owl:DatatypeProperty . :e a owl:DatatypeProperty .";
    for [functional, body, _] in cases() {
        assert_means(&turtle(&format!("{body} . {names}")).unwrap(), &functional);
    }
}

#[test]
fn manchester_has_every_construct() {
    let names = "ObjectProperty: r ObjectProperty: s DataProperty: d DataProperty: e Datatype: T";
    for [functional, _, body] in cases() {
        assert_means(&manchester(&format!("{body} {names}")).unwrap(), &functional);
    }
}

#[test]
fn every_printed_axiom_reads_back() {
    for [functional, ..] in cases() {
        let document = parse(&format!("Prefix(:=<urn:x#>) Ontology({functional})")).unwrap();
        assert_eq!(
            document.find_axiom(&document.axiom_text(AxiomId(0))),
            Ok(AxiomId(0)),
            "{functional}"
        );
    }
}

#[test]
fn a_rule_is_the_same_in_every_format() {
    let functional = "DLSafeRule(Body(ClassAtom(:A Variable(:x))) \
        Head(ObjectPropertyAtom(:r Variable(:x) :a)))";
    let in_turtle = ":x a swrl:Variable . [] a swrl:Imp;
        swrl:body ([a swrl:ClassAtom; swrl:classPredicate :A; swrl:argument1 :x]);
        swrl:head ([a swrl:IndividualPropertyAtom; swrl:propertyPredicate :r;
            swrl:argument1 :x; swrl:argument2 :a]) .";
    let in_xml = "<Ontology ontologyIRI='urn:x'><DLSafeRule>
        <Body><ClassAtom><Class IRI='#A'/><Variable IRI='#x'/></ClassAtom></Body>
        <Head><ObjectPropertyAtom><ObjectProperty IRI='#r'/><Variable IRI='#x'/>
        <NamedIndividual IRI='#a'/></ObjectPropertyAtom></Head></DLSafeRule></Ontology>";
    let in_manchester = "ObjectProperty: r Rule: A(?:x) -> r(?<urn:x#x>, a)";
    for document in [turtle(in_turtle), parse(in_xml), manchester(in_manchester)] {
        assert_means(&document.unwrap(), functional);
    }
}
