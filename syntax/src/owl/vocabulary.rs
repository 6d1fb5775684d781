//! The IRIs that have a fixed meaning.

use super::Op;

/// The namespace of OWL.
pub const OWL: &str = "http://www.w3.org/2002/07/owl#";
/// The namespace of RDF.
pub const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
/// The namespace of RDF Schema.
pub const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
/// The namespace of XML Schema's datatypes.
pub const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
/// What the IRI of an OBO id starts with.
pub const OBO: &str = "http://purl.obolibrary.org/obo/";

/// The prefixes that need no declaration.
pub const STANDARD_PREFIXES: [(&str, &str); 4] =
    [("owl", OWL), ("rdf", RDF), ("rdfs", RDFS), ("xsd", XSD)];

/// `owl:Thing`
pub const THING: &str = "http://www.w3.org/2002/07/owl#Thing";
/// `owl:Nothing`
pub const NOTHING: &str = "http://www.w3.org/2002/07/owl#Nothing";
/// `owl:topObjectProperty`
pub const TOP_OBJECT_PROPERTY: &str = "http://www.w3.org/2002/07/owl#topObjectProperty";
/// `owl:bottomObjectProperty`
pub const BOTTOM_OBJECT_PROPERTY: &str = "http://www.w3.org/2002/07/owl#bottomObjectProperty";
/// `owl:topDataProperty`
pub const TOP_DATA_PROPERTY: &str = "http://www.w3.org/2002/07/owl#topDataProperty";
/// `owl:bottomDataProperty`
pub const BOTTOM_DATA_PROPERTY: &str = "http://www.w3.org/2002/07/owl#bottomDataProperty";
/// `rdfs:Literal`
pub const LITERAL: &str = "http://www.w3.org/2000/01/rdf-schema#Literal";
/// `rdfs:label`
pub const LABEL: &str = "http://www.w3.org/2000/01/rdf-schema#label";
/// `skos:prefLabel`
pub const PREFERRED_LABEL: &str = "http://www.w3.org/2004/02/skos/core#prefLabel";
/// `xsd:string`
pub const STRING: &str = "http://www.w3.org/2001/XMLSchema#string";

/// The short name, such as `("xsd", "string")`, of an IRI in one of the standard namespaces.
pub(super) fn standard_name(iri: &str) -> Option<(&'static str, &str)> {
    STANDARD_PREFIXES.iter().find_map(|&(prefix, start)| Some((prefix, iri.strip_prefix(start)?)))
}

/// Whether every ontology has this entity, declared or not.
pub fn is_built_in(op: Op, iri: &str) -> bool {
    match op {
        Op::Class => matches!(iri, THING | NOTHING),
        Op::ObjectProperty => matches!(iri, TOP_OBJECT_PROPERTY | BOTTOM_OBJECT_PROPERTY),
        Op::DataProperty => matches!(iri, TOP_DATA_PROPERTY | BOTTOM_DATA_PROPERTY),
        Op::Datatype => standard_name(iri).is_some(),
        _ => false,
    }
}
