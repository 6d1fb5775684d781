//! Each format is compared with functional syntax.

mod constructs;
mod damaged;
mod imports;
mod labels;
mod manchester;
mod obo;
mod rdf;
mod sloppy;
mod xml;

use std::path::Path;

use crate::Error;
use crate::owl::{Document, Format, Notation};

const TURTLE: &str = "@prefix : <urn:x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> . \
    @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . \
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . \
    @prefix swrl: <http://www.w3.org/2003/11/swrl#> . \
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> . ";

/// Reads a text in whatever format it is.
fn parse(text: &str) -> Result<Document, Error> {
    Document::parse(text, Format::detect(text).expect("a format"), Path::new("test"))
}

fn turtle(body: &str) -> Result<Document, Error> {
    parse(&format!("{TURTLE}{body}"))
}

fn manchester(body: &str) -> Result<Document, Error> {
    parse(&format!("Prefix: : <urn:x#> Ontology: {body}"))
}

fn axioms(document: &Document) -> Vec<String> {
    let mut axioms: Vec<_> = document
        .source_order()
        .iter()
        .map(|&it| document.axiom_in(it, Notation::Canonical))
        .collect();
    axioms.sort();
    axioms
}

fn lines(document: &Document) -> Vec<usize> {
    document.source_order().iter().map(|&it| document.axiom_place(it).line).collect()
}

#[track_caller]
fn assert_means(document: &Document, functional: &str) {
    let prefixes = "Prefix(:=<urn:x#>) Prefix(obo:=<http://purl.obolibrary.org/obo/>)";
    let expected = parse(&format!("{prefixes} Ontology({functional})")).unwrap();
    assert_eq!(axioms(document), axioms(&expected));
}

#[track_caller]
fn assert_refused(result: Result<Document, Error>, words: &str) {
    let message = result.map(|it| axioms(&it)).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

/// Cutting out the spans of any two axioms removes those and nothing else.
#[track_caller]
fn assert_can_cut(text: &str) {
    let document = parse(text).unwrap();
    let all = document.source_order();
    for pair in all.iter().flat_map(|&one| all.iter().map(move |&other| [one, other])) {
        let spans: Vec<_> = pair.iter().flat_map(|&it| document.axiom_sources(it)).collect();
        let kept =
            text.char_indices().filter(|(at, _)| !spans.iter().any(|it| it.span.contains(at)));
        let rest: String = kept.map(|it| it.1).collect();
        assert_eq!(axioms(&parse(&rest).unwrap()), axioms(&document.without(&pair)), "{rest}");
    }
}

#[test]
fn formats_are_told_by_content() {
    for (text, format) in [
        ("\u{feff}# note\nPrefix (:=<urn:x>)", Some(Format::Functional)),
        ("Ontology()", Some(Format::Functional)),
        ("Ontology: <urn:x>", Some(Format::Manchester)),
        ("Prefix: : <urn:x>", Some(Format::Manchester)),
        ("Class: A", Some(Format::Manchester)),
        ("PREFIX ex: <urn:x>", Some(Format::Turtle)),
        ("<urn:a> <urn:b> <urn:c> .", Some(Format::Turtle)),
        ("_:b1 a <urn:c> .", Some(Format::Turtle)),
        ("! note\nformat-version: 1.2", Some(Format::Obo)),
        ("[Term]\nid: X:1", Some(Format::Obo)),
        ("<?xml version='1.0'?><!-- x --><Ontology/>", Some(Format::OwlXml)),
        ("<rdf:RDF\n xmlns:rdf='x'/>", Some(Format::RdfXml)),
        ("<!DOCTYPE html><html></html>", None),
        ("path(X, Y) :- edge(X, Y).", None),
        ("<urn:A> SubClassOf <urn:B>", None),
        ("DisjointClasses: A, B, C", None),
        ("", None),
    ] {
        assert_eq!(Format::detect(text), format, "{text}");
    }
}

#[test]
fn prefixes_cannot_multiply_a_file() {
    let iri = format!("urn:{}", "x".repeat(100_000));
    for text in [
        format!("Prefix(:=<{iri}>) Ontology()"),
        format!("Prefix: : <{iri}>"),
        format!("Ontology: <{iri}>"),
        format!("<Ontology xml:base='{iri}'/>"),
        format!("<Ontology><Prefix name='' IRI='{iri}'/></Ontology>"),
        format!("ontology: x\nidspace: X {iri}"),
        format!("@prefix : <{iri}> . {}", ":a :p :b . ".repeat(1000)),
    ] {
        assert_refused(parse(&text), "the limit of");
    }
}
