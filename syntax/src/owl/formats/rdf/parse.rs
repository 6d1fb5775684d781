//! From text to triples. Headers, declarations and labels are handed on at once.

use memchr::memchr2;
use oxrdf::{Literal, NamedNode, Term, TermRef};
use oxrdfxml::RdfXmlParser;
use oxttl::{TurtleParser, TurtleSyntaxError};

use super::graph::Graph;
use super::header::Header;
use super::plain_xml::simplified;
use super::sorts::{self, Sort};
use super::words::{Word, is_reserved};
use crate::owl::formats::input::{Input, one_line};
use crate::owl::formats::iri::{self, UNDECLARED_PREFIX};
use crate::owl::formats::xml::Xml;
use crate::owl::vocabulary::{LABEL, OWL, PREFERRED_LABEL, STANDARD_PREFIXES};
use crate::owl::{Builder, Op, Source};
use crate::{Error, Place, unsupported_formats};

/// With prefixes and bases written out, a file's IRIs may be this many times its size, or
/// [`ALWAYS_WRITTEN_OUT`] bytes if that is more.
const MAX_GROWTH: usize = 200;
const ALWAYS_WRITTEN_OUT: usize = 64 << 20;

/// The class of the error messages that web APIs send as RDF.
const API_ERROR: &str = "http://www.w3.org/ns/hydra/core#Error";

/// Takes the triples of one file.
struct Sink<'a> {
    graph: &'a mut Graph,
    builder: &'a mut Builder,
    input: &'a Input<'a>,
    iri_bytes: usize,
    /// Where the triples of this file start in the graph.
    first: usize,
    header: Header,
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
        let mut parser = TurtleParser::new().lenient().with_base_iri(base);
        for (name, iri) in STANDARD_PREFIXES.into_iter().chain([("", UNDECLARED_PREFIX)]) {
            parser = parser.and_then(|it| it.with_prefix(name, iri));
        }
        let mut parser = parser.map_err(|cause| input.error(0, one_line(cause)))?.low_level();
        let syntax_error = |cause: TurtleSyntaxError| {
            let start = cause.location().start;
            let (line, column) = (start.line as usize + 1, start.column as usize + 1);
            let foreign = input
                .text
                .get(start.offset as usize..)
                .and_then(unsupported_formats::beyond_turtle);
            let message = foreign.unwrap_or_else(|| one_line(cause.message()));
            Place { file: input.path.into(), line, column }.error(message)
        };
        let first = self.triples.len();
        let mut sink = Sink::new(self, builder, input);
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
        sink.finish()?;
        if !triple_a_line {
            self.triples[first..].iter_mut().for_each(|(_, source)| source.span = 0..0);
        }
        let mut prefixes: Vec<_> =
            parser.prefixes().filter(|it| it.1 != UNDECLARED_PREFIX).collect();
        prefixes.sort_unstable();
        prefixes.into_iter().for_each(|(name, iri)| builder.prefix(name, &iri::portable(iri)));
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
        let text = simplified(xml, input.text, base)?;
        let input = &Input::new(&text, input.path, input.file);
        let parser = RdfXmlParser::new().lenient().with_base_iri(base);
        let mut parser =
            parser.map_err(|cause| input.error(0, one_line(cause)))?.for_slice(text.as_bytes());
        let mut sink = Sink::new(self, builder, input);
        while let Some(triple) = parser.next() {
            let at = parser.buffer_position() as usize;
            let triple = triple.map_err(|cause| input.error(at, one_line(cause)))?;
            sink.add(triple, input.source(at..at))?;
        }
        sink.finish()
    }
}

impl<'a> Sink<'a> {
    fn new(graph: &'a mut Graph, builder: &'a mut Builder, input: &'a Input<'a>) -> Sink<'a> {
        let first = graph.triples.len();
        Sink { graph, builder, input, iri_bytes: 0, first, header: Header::default() }
    }

    fn finish(self) -> Result<(), Error> {
        if self.iri_bytes == 0 {
            return Err(Place::file(self.input.path)
                .error("this file has no triple, so it is not an ontology"));
        }
        if self.header.has_api_error && self.header.ontologies.is_empty() {
            let message = "this is a server's error message, not an ontology; fetch the file again";
            return Err(Place::file(self.input.path).error(message));
        }
        self.header.finish(
            self.graph,
            &self.graph.triples[self.first..],
            self.input.file,
            self.builder,
        );
        Ok(())
    }

    fn add(&mut self, triple: oxrdf::Triple, source: Source) -> Result<(), Error> {
        self.iri_bytes += iris(&triple).map(str::len).sum::<usize>();
        let limit = self.input.text.len().saturating_mul(MAX_GROWTH).max(ALWAYS_WRITTEN_OUT);
        if self.iri_bytes > limit {
            let message = format!("the IRIs, written out, pass the limit of {limit} bytes");
            return Err(Place::line(self.input.path, source.line).error(message));
        }
        let (graph, builder, file) = (&mut *self.graph, &mut *self.builder, source.file);
        let at = |message: String| Place::line(self.input.path, source.line).error(message);
        let name = triple.predicate.as_str();
        if is_reserved(name) && is_misspelt_import(name) {
            return Err(at(format!(
                "{name:?} is not owl:imports; correct it, so that the import is read"
            )));
        }
        let is_preferred_label = name == PREFERRED_LABEL;
        let (subject, predicate) =
            (portable(triple.subject.into()), portable(triple.predicate.into()));
        let predicate = graph.node(predicate, file);
        if predicate == Word::Imports.node() {
            match &triple.object {
                Term::NamedNode(iri) => builder.import(iri.as_str(), source),
                Term::Literal(iri) => builder.import(iri.value(), source),
                Term::BlankNode(_) => return Err(at("this import names no ontology".into())),
            }
            self.header.ontologies.insert(graph.node(subject.clone(), file));
            let imported = match triple.object {
                Term::Literal(iri) => NamedNode::new_unchecked(iri.value().trim()).into(),
                named => portable(named),
            };
            self.header.links.push((subject, imported));
            return Ok(());
        }
        let object = portable(triple.object);
        // Unlike `rdfs:label` it is not built in, so its triple may also be an assertion.
        if let (true, Term::NamedNode(name), Term::Literal(label)) =
            (is_preferred_label, &subject, &object)
        {
            builder.label(
                PREFERRED_LABEL,
                name.as_str(),
                label.value(),
                label.language().unwrap_or(""),
            );
        }
        match (Word::of(predicate), &subject, &object) {
            (Some(Word::Label), Term::NamedNode(name), Term::Literal(label)) => {
                builder.label(LABEL, name.as_str(), label.value(), label.language().unwrap_or(""));
            }
            (Some(word), _, Term::Literal(_)) if word.annotates() => {}
            (Some(word), ..) if word.annotates() => self.header.links.push((subject, object)),
            (Some(Word::VersionIri), _, Term::NamedNode(_)) => {
                let (subject, version) = (graph.node(subject, file), graph.node(object, file));
                self.header.ontologies.insert(subject);
                self.header.versions.push((subject, version));
            }
            (word, ..) => {
                let (subject, object) = (graph.node(subject, file), graph.node(object, file));
                graph.triples.push(([subject, predicate, object], source));
                if let (Some(Word::Type), Some(iri), Some(class)) =
                    (word, graph.iri(subject), Word::of(object))
                {
                    declare(iri, sorts::built_in(subject, iri), class, builder);
                }
                self.header.has_api_error |=
                    word == Some(Word::Type) && graph.iri(object) == Some(API_ERROR);
                if (word, Word::of(object)) == (Some(Word::Type), Some(Word::Ontology)) {
                    self.header.ontologies.insert(subject);
                }
            }
        }
        Ok(())
    }
}

/// Whether a reserved name is nearly `owl:imports`.
fn is_misspelt_import(name: &str) -> bool {
    let start = name.len().saturating_sub("#imports".len());
    let is_like = name.as_bytes()[start..].windows(6).any(|it| it.eq_ignore_ascii_case(b"import"));
    is_like && name.strip_prefix(OWL) != Some("imports")
}

/// The term with the IRIs that it has in the ontology.
fn portable(term: Term) -> Term {
    let named =
        |name: &str| iri::local_path(name).map(|_| NamedNode::new_unchecked(iri::portable(name)));
    match &term {
        Term::NamedNode(name) => named(name.as_str()).map(Into::into),
        Term::Literal(literal) => named(literal.datatype().as_str())
            .map(|datatype| Literal::new_typed_literal(literal.value(), datatype).into()),
        Term::BlankNode(_) => None,
    }
    .unwrap_or(term)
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
