//! From text to triples. Headers, declarations and labels are handed on at once.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use memchr::memchr2;
use memchr::memmem::Finder;
use oxrdf::{Term, TermRef};
use oxrdfxml::RdfXmlParser;
use oxttl::{TurtleParser, TurtleSyntaxError};
use quick_xml::escape::escape;
use quick_xml::events::Event;

use super::graph::Graph;
use super::sorts::{self, Sort};
use super::words::Word;
use crate::owl::formats::input::{Input, one_line};
use crate::owl::formats::xml::Xml;
use crate::owl::{Builder, Op, Source};
use crate::{Error, Place};

/// With prefixes and bases written out, a file's IRIs may be this many times its size, or
/// [`ALWAYS_WRITTEN_OUT`] bytes if that is more.
const MAX_GROWTH: usize = 200;
const ALWAYS_WRITTEN_OUT: usize = 64 << 20;

/// Takes the triples of one file.
struct Sink<'a> {
    graph: &'a mut Graph,
    builder: &'a mut Builder,
    input: &'a Input<'a>,
    iri_bytes: usize,
}

impl Graph {
    /// Adds the triples of a Turtle file. N-Triples is part of Turtle.
    pub fn read_turtle(
        &mut self,
        input: &Input,
        base: &str,
        builder: &mut Builder,
    ) -> Result<(), Error> {
        // Lenient, because IRIs in annotations are often not quite IRIs.
        let parser = TurtleParser::new().lenient().with_base_iri(base);
        let mut parser = parser.map_err(|cause| input.error(0, one_line(cause)))?.low_level();
        let syntax_error = |cause: TurtleSyntaxError| {
            let start = cause.location().start;
            let (line, column) = (start.line as usize + 1, start.column as usize + 1);
            Place { file: input.path.into(), line, column }.error(one_line(cause.message()))
        };
        let first = self.triples.len();
        let mut sink = Sink { graph: self, builder, input, iri_bytes: 0 };
        let (mut fed, mut idle, mut triple_a_line) = (0, 0, true);
        // Feeding the parser a line at a time tells the line of each triple. It scans an unfinished
        // string anew each time, so the portions grow while nothing comes out.
        while !parser.is_end() {
            let rest = &input.text[fed..];
            let end = memchr::memchr_iter(b'\n', rest.as_bytes()).nth(idle / 256);
            let portion = end.map_or(rest, |end| &rest[..=end]);
            parser.extend_from_slice(portion.as_bytes());
            if end.is_none() {
                parser.end();
            }
            let mut count = 0;
            while let Some(triple) = parser.parse_next() {
                let triple = triple.map_err(syntax_error)?;
                if let Some(iri) =
                    iris(&triple).find(|it| memchr2(b'<', b'\n', it.as_bytes()).is_some())
                {
                    let start: String = iri.chars().take(60).collect();
                    return Err(input.error(fed, format!("the IRI {start:?} lacks its closing >")));
                }
                sink.add(triple, input.source(fed..fed + portion.len()))?;
                count += 1;
            }
            triple_a_line &= match portion.trim_ascii().as_bytes() {
                [] | [b'#', ..] => count == 0,
                line => count == 1 && line.ends_with(b"."),
            };
            idle = if count == 0 { idle + 1 } else { 0 };
            fed += portion.len();
        }
        if !triple_a_line {
            self.triples[first..].iter_mut().for_each(|(_, source)| source.span = 0..0);
        }
        let mut prefixes: Vec<_> = parser.prefixes().collect();
        prefixes.sort_unstable();
        prefixes.into_iter().for_each(|(name, iri)| builder.prefix(name, iri));
        Ok(())
    }

    /// Adds the triples of an RDF/XML file.
    pub fn read_xml(
        &mut self,
        input: &Input,
        base: &str,
        builder: &mut Builder,
    ) -> Result<(), Error> {
        let xml = Xml::open(input.text, input.path)?;
        for (name, iri) in &xml.root.attributes {
            if let Some(prefix) = name.strip_prefix("xmlns") {
                builder.prefix(prefix.trim_start_matches(':'), iri);
            }
        }
        let text = simplified(xml, input.text)?;
        let input = &Input::new(&text, input.path, input.file);
        let parser = RdfXmlParser::new().lenient().with_base_iri(base);
        let mut parser =
            parser.map_err(|cause| input.error(0, one_line(cause)))?.for_slice(text.as_bytes());
        let mut sink = Sink { graph: self, builder, input, iri_bytes: 0 };
        while let Some(triple) = parser.next() {
            let at = parser.buffer_position() as usize;
            let triple = triple.map_err(|cause| input.error(at, one_line(cause)))?;
            sink.add(triple, input.source(at..at))?;
        }
        Ok(())
    }
}

/// The text that the RDF/XML parser is given for a file.
pub fn plain_rdf_xml<'a>(text: &'a str, path: &'a Path) -> Result<Cow<'a, str>, Error> {
    simplified(Xml::open(text, path)?, text)
}

/// The same XML on the same lines, once it is known to be whole and within the limits, none of
/// which `oxrdfxml` checks. That parser is also spared what it refuses or misreads: a declared
/// encoding, a `DOCTYPE` beyond plain entities, and text that CDATA or a comment divides.
fn simplified<'a>(mut xml: Xml<'a>, text: &'a str) -> Result<Cow<'a, str>, Error> {
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let prolog = &text[..xml.root.span.start];
    if prolog.contains("encoding") || prolog.contains("DOCTYPE") {
        let mut doctype = String::from("<!DOCTYPE RDF [");
        for (name, value) in &xml.entities.values {
            doctype += &format!("<!ENTITY {name} \"{}\">", escape(value).replace('\n', "&#10;"));
        }
        edits.push((0..prolog.len(), doctype + "]>" + &"\n".repeat(prolog.matches('\n').count())));
    }
    let parse_type = Finder::new("parseType");
    let mut within_text = false;
    loop {
        match xml.next()? {
            Event::Start(tag) if parse_type.find(&tag).is_some() => {
                within_text = false;
                for (name, value) in xml.element(&tag)?.attributes {
                    let known = matches!(&*value, "Collection" | "Resource" | "Literal");
                    if name.ends_with(":parseType") && !known {
                        return Err(xml.error(format!("RDF has no parseType {value:?}")));
                    }
                }
            }
            Event::Text(piece) => within_text |= !piece.trim_ascii().is_empty(),
            Event::CData(data) => {
                within_text = true;
                edits.push((xml.span.clone(), escape(String::from_utf8_lossy(&data)).into()));
            }
            Event::Comment(_) if within_text => edits.push((xml.span.clone(), String::new())),
            Event::DocType(_) => return Err(xml.error("a DOCTYPE must come before the root")),
            Event::Eof => break,
            _ => within_text = false,
        }
    }
    if edits.is_empty() {
        return Ok(text.into());
    }
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        edited.extend([&text[copied..span.start], &replacement]);
        copied = span.end;
    }
    Ok((edited + &text[copied..]).into())
}

impl Sink<'_> {
    fn add(&mut self, triple: oxrdf::Triple, source: Source) -> Result<(), Error> {
        self.iri_bytes += iris(&triple).map(str::len).sum::<usize>();
        let limit = self.input.text.len().saturating_mul(MAX_GROWTH).max(ALWAYS_WRITTEN_OUT);
        if self.iri_bytes > limit {
            let message = format!("the IRIs, written out, pass the limit of {limit} bytes");
            return Err(Place::line(self.input.path, source.line).error(message));
        }
        let [subject, predicate, object]: [Term; 3] =
            [triple.subject.into(), triple.predicate.into(), triple.object];
        let (graph, builder, file) = (&mut *self.graph, &mut *self.builder, source.file);
        let predicate = graph.node(predicate, file);
        match (Word::of(predicate), &subject, &object) {
            (Some(Word::Label), Term::NamedNode(name), Term::Literal(label)) => {
                builder.label(name.as_str(), label.value(), label.language().unwrap_or(""));
            }
            (Some(word), ..) if word.annotates() => {}
            (Some(Word::VersionIri), _, Term::NamedNode(version)) => {
                builder.ontology_iris.push((version.as_str().into(), file));
            }
            (Some(Word::Imports), _, Term::NamedNode(iri)) => builder.import(iri.as_str(), source),
            (Some(Word::Imports), _, Term::Literal(iri)) => builder.import(iri.value(), source),
            (word, ..) => {
                let (subject, object) = (graph.node(subject, file), graph.node(object, file));
                graph.triples.push(([subject, predicate, object], source));
                if let (Some(Word::Type), Some(iri), Some(class)) =
                    (word, graph.iri(subject), Word::of(object))
                {
                    declare(iri, sorts::built_in(subject, iri), class, builder);
                    if class == Word::Ontology {
                        builder.ontology_iris.push((iri.into(), file));
                    }
                }
            }
        }
        Ok(())
    }
}

fn iris(triple: &oxrdf::Triple) -> impl Iterator<Item = &str> {
    let terms =
        [triple.subject.as_ref().into(), triple.predicate.as_ref().into(), triple.object.as_ref()];
    terms.into_iter().filter_map(|term| match term {
        TermRef::NamedNode(name) => Some(name.as_str()),
        TermRef::Literal(literal) => Some(literal.datatype().as_str()),
        TermRef::BlankNode(_) => None,
    })
}

/// Declares what a name's `rdf:type` says it is, unless it is reserved for something else.
fn declare(iri: &str, built_in: Sort, class: Word, builder: &mut Builder) {
    let (op, sort) = match class {
        Word::Class | Word::RdfsClass | Word::DeprecatedClass => (Op::Class, sorts::CLASS),
        Word::Datatype | Word::DataRange => (Op::Datatype, sorts::DATATYPE),
        Word::ObjectProperty => (Op::ObjectProperty, sorts::OBJECT),
        Word::DatatypeProperty => (Op::DataProperty, sorts::DATA),
        Word::NamedIndividual => (Op::NamedIndividual, sorts::INDIVIDUAL),
        Word::AnnotationProperty | Word::OntologyProperty => {
            builder.annotation_properties.insert(iri.into());
            return;
        }
        _ => return,
    };
    if built_in == 0 || built_in & sort != 0 {
        let entity = builder.terms.leaf(op, iri);
        builder.declare(entity);
    }
}
