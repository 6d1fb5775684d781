//! RDF/XML, Turtle and N-Triples, by the W3C's "OWL 2 Mapping to RDF Graphs".
//!
//! All RDF files of an import closure are parsed into one [`Graph`], which is mapped to axioms
//! last, once every file has said what its names are.

mod axioms;
mod expressions;
mod graph;
mod header;
mod left_out;
mod parse;
mod plain_xml;
mod sorts;
mod words;

pub use graph::Graph;
pub use plain_xml::plain_rdf_xml;
pub use words::{is_datatype, is_prefixed_name, is_reserved, is_unknown_to_owl, logical_word};
