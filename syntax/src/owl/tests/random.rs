//! Random axioms in functional syntax.

use fastrand::Rng;

/// In a template, `#` and a letter stand for something random of that kind.
const AXIOMS: &[&str] = &[
    "SubClassOf(#C #C)",
    "SubClassOf(#C #C)",
    "SubClassOf(#C #C)",
    "SubClassOf(owl:Thing #C)",
    "EquivalentClasses(#C #C)",
    "EquivalentClasses(#C #C #C)",
    "DisjointClasses(#C #C)",
    "DisjointClasses(#C #C #C)",
    "DisjointUnion(:A #C #C)",
    "SubObjectPropertyOf(#r #r)",
    "SubObjectPropertyOf(ObjectPropertyChain(#r #r) #r)",
    "SubObjectPropertyOf(ObjectPropertyChain(#r #r #r) #r)",
    "EquivalentObjectProperties(#r #r #r)",
    "DisjointObjectProperties(#r #r)",
    "InverseObjectProperties(#r #r)",
    "ObjectPropertyDomain(#r #C)",
    "ObjectPropertyRange(#r #C)",
    "FunctionalObjectProperty(#r)",
    "InverseFunctionalObjectProperty(#r)",
    "ReflexiveObjectProperty(#r)",
    "IrreflexiveObjectProperty(#r)",
    "SymmetricObjectProperty(#r)",
    "AsymmetricObjectProperty(#r)",
    "TransitiveObjectProperty(#r)",
    "SameIndividual(#i #i #i)",
    "DifferentIndividuals(#i #i)",
    "ClassAssertion(#C #i)",
    "ObjectPropertyAssertion(#r #i #i)",
    "NegativeObjectPropertyAssertion(#r #i #i)",
    "SubDataPropertyOf(#d #d)",
    "EquivalentDataProperties(#d #d)",
    "DisjointDataProperties(#d #d)",
    "DataPropertyDomain(#d #C)",
    "DataPropertyRange(#d #D)",
    "FunctionalDataProperty(#d)",
    "DatatypeDefinition(:T #D)",
    "DataPropertyAssertion(#d #i #v)",
    "NegativeDataPropertyAssertion(#d #i #v)",
    "HasKey(#C (#r) (#d))",
];

const CLASSES: &[&str] = &[
    "ObjectIntersectionOf(#C #C)",
    "ObjectIntersectionOf(#C #C #C)",
    "ObjectUnionOf(#C #C)",
    "ObjectComplementOf(#C)",
    "ObjectComplementOf(#C)",
    "ObjectOneOf(#i)",
    "ObjectOneOf(#i #i)",
    "ObjectSomeValuesFrom(#r #C)",
    "ObjectSomeValuesFrom(#r #C)",
    "ObjectAllValuesFrom(#r #C)",
    "ObjectHasValue(#r #i)",
    "ObjectHasSelf(#r)",
    "ObjectMinCardinality(#n #r #C)",
    "ObjectMaxCardinality(#n #r #C)",
    "ObjectExactCardinality(#n #r)",
    "DataSomeValuesFrom(#d #D)",
    "DataAllValuesFrom(#d #D)",
    "DataHasValue(#d #v)",
    "DataMinCardinality(#n #d)",
    "DataMaxCardinality(#n #d #D)",
    "DataExactCardinality(#n #d #D)",
];

const RANGES: &[&str] = &[
    "DataIntersectionOf(#D #D)",
    "DataUnionOf(#D #D)",
    "DataComplementOf(#D)",
    "DataOneOf(#v)",
    "DataOneOf(#v #v)",
    "DatatypeRestriction(xsd:integer xsd:minInclusive \"1\"^^xsd:integer)",
];

pub fn axiom(rng: &mut Rng) -> String {
    // A list with one member in two forms is refused.
    let is_read = |axiom: &String| {
        !axiom.starts_with("Disjoint")
            || super::parse(&format!("Prefix(:=<x:>) Ontology({axiom})")).is_ok()
    };
    std::iter::repeat_with(|| fill(AXIOMS, 2, rng)).find(is_read).unwrap()
}

fn fill(templates: &[&str], depth: u32, rng: &mut Rng) -> String {
    let mut pieces = rng.choice(templates).unwrap().split('#');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (kind, rest) = piece.split_at(1);
        let nested = depth > 0 && rng.bool();
        let options: &[&str] = match kind {
            "C" if nested => CLASSES,
            "D" if nested => RANGES,
            "C" => &[":A", ":A", ":B", ":B", ":C", "owl:Thing", "owl:Nothing"],
            "D" => &["xsd:integer", "xsd:decimal", "xsd:string", "xsd:byte", "rdfs:Literal", ":U"],
            "r" if rng.u8(..4) == 0 => &["ObjectInverseOf(#p)"],
            "r" | "p" if rng.u8(..8) == 0 => &["owl:topObjectProperty", "owl:bottomObjectProperty"],
            "r" | "p" => &[":r", ":s"],
            "d" if rng.u8(..8) == 0 => &["owl:topDataProperty", "owl:bottomDataProperty"],
            "d" => &[":d", ":e"],
            "i" => &[":a", ":b"],
            "n" => &["0", "1", "2"],
            _ => &["\"1.0\"^^xsd:decimal", "\"01\"^^xsd:int", "\"0.5\"^^xsd:decimal", "\"x\""],
        };
        text += &fill(options, depth.saturating_sub(1), rng);
        text += rest;
    }
    text
}
