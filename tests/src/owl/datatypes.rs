//! Some of the EL datatypes and some literals, with how their values relate.

/// Each datatype with the position of the least one that contains it. Two that are not nested are
/// disjoint, and each has infinitely many values outside those below it.
pub const DATATYPES: [(&str, u8); 11] = [
    ("rdfs:Literal", 0),
    ("owl:real", 0),
    ("owl:rational", 1),
    ("xsd:decimal", 2),
    ("xsd:integer", 3),
    ("xsd:nonNegativeInteger", 4),
    ("rdf:PlainLiteral", 0),
    ("xsd:string", 6),
    ("xsd:token", 7),
    ("xsd:NCName", 8),
    ("xsd:anyURI", 0),
];

/// A literal of the table.
pub struct Literal {
    /// In functional syntax.
    pub text: &'static str,
    /// The position of the first literal with the same value.
    pub value: u8,
    /// The least of the datatypes that has the value.
    pub datatype: u8,
}

const fn literal(text: &'static str, value: u8, datatype: u8) -> Literal {
    Literal { text, value, datatype }
}

/// Neighbours are alike, so that a short run of them has equal or nearly equal values.
pub const LITERALS: [Literal; 16] = [
    literal(r#""1"^^xsd:integer"#, 0, 5),
    literal(r#""1.0"^^xsd:decimal"#, 0, 5),
    literal(r#""-1"^^xsd:integer"#, 2, 4),
    literal(r#""+01"^^xsd:nonNegativeInteger"#, 0, 5),
    literal(r#""0.5"^^xsd:decimal"#, 4, 3),
    literal(r#""1/2"^^owl:rational"#, 4, 3),
    literal(r#""1/3"^^owl:rational"#, 6, 2),
    literal(r#""1"^^xsd:string"#, 7, 8),
    literal(r#""x"^^xsd:string"#, 8, 9),
    literal(r#""x"^^xsd:token"#, 8, 9),
    literal(r#""x"@en"#, 10, 6),
    literal(r#""x"^^xsd:anyURI"#, 11, 10),
    literal(r#""1.0"^^xsd:float"#, 12, 0),
    literal(r#""1E0"^^xsd:float"#, 12, 0),
    literal(r#""0.0"^^xsd:float"#, 14, 0),
    literal(r#""-0.0"^^xsd:float"#, 15, 0),
];

/// Whether every value of `inner` is one of `outer`.
pub fn within(inner: u8, outer: u8) -> bool {
    inner == outer || (inner != 0 && within(DATATYPES[usize::from(inner)].1, outer))
}
