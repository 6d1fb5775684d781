//! RDF files as the rows of one of Nemo's relations.

use std::ops::Range;
use std::path::Path;

use hashbrown::HashMap;
use oxrdf::{BlankNode, GraphName, Quad, Term};
use oxrdfxml::RdfXmlParser;
use oxttl::{NQuadsParser, NTriplesParser, TriGParser, TurtleParser, TurtleSyntaxError};
use whycert_certs::datalog::{Constant, Value};

use super::assemble::{Assembly, add_origin, given_of};
use super::literals;
use super::parser::Transfer;
use super::records::Format;
use super::signature::Signature;
use crate::owl::{DEFAULT_BASE, plain_rdf_xml};
use crate::{Error, Place, escape_invisible, read_text};

/// With prefixes written out, a file's terms may be this many times its size, or
/// [`ALWAYS_WRITTEN_OUT`] bytes if that is more.
const MAX_GROWTH: usize = 200;
const ALWAYS_WRITTEN_OUT: usize = 64 << 20;

const DEFAULT_GRAPH: &str = "tag:nemo:defaultgraph";

/// A way to write RDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    NTriples,
    NQuads,
    Turtle,
    TriG,
    Xml,
}

/// Each with its name in Nemo and the ending of its files.
pub(super) const SYNTAXES: [(Syntax, &str, &str); 5] = [
    (Syntax::NTriples, "ntriples", "nt"),
    (Syntax::NQuads, "nquads", "nq"),
    (Syntax::Turtle, "turtle", "ttl"),
    (Syntax::TriG, "trig", "trig"),
    (Syntax::Xml, "rdfxml", "rdf"),
];

/// Takes a statement with its line, and its bytes if cutting those removes it and no other.
type Visit<'a> = dyn FnMut(Quad, usize, Range<usize>) -> Result<(), Error> + 'a;

impl Assembly<'_> {
    /// A row is subject, predicate and object, after the graph if the syntax has one.
    pub(super) fn import_rdf(
        &mut self,
        input: &Transfer,
        syntax: Syntax,
        path: &Path,
        signature: &mut Signature,
    ) -> Result<(), Error> {
        let width = if matches!(syntax, Syntax::NQuads | Syntax::TriG) { 4 } else { 3 };
        let formats = input.layout.formats.clone().unwrap_or(vec![Format::Any; width]);
        if formats.len() != width
            || formats.iter().any(|it| !matches!(it, Format::Any | Format::Skip))
        {
            return Err(self
                .text
                .place(input.at)
                .error(format!("the `format` must be {width} of `any` and `skip`")));
        }
        let arity = formats.iter().filter(|it| **it == Format::Any).count();
        let relation = signature
            .mention(&input.relation, arity, input.at)
            .map_err(|it| self.text.error(it))?;
        let text = read_text(path)?;
        self.files.push((self.origins.len() as u32, path.into()));
        let given = given_of(&mut self.given, relation);
        given.has_file = true;
        let (mut blanks, mut room) =
            (HashMap::<BlankNode, Value>::new(), ALWAYS_WRITTEN_OUT.max(MAX_GROWTH * text.len()));
        let mut value = |term: Term| {
            let constant = match term {
                Term::NamedNode(iri) if iri.as_str().starts_with(DEFAULT_BASE) => {
                    return Err("a relative `xml:base` is not supported".into());
                }
                Term::NamedNode(iri) => Constant::Name(iri.into_string().into()),
                Term::BlankNode(node) => {
                    // The size of the table is a number that no earlier file has used.
                    let new = Constant::Blank(self.constants.added.len() as u64);
                    let value = blanks
                        .get(&node)
                        .map_or_else(|| self.constants.value((&new).into()), |it| Ok(*it))?;
                    return Ok(*blanks.entry(node).or_insert(value));
                }
                Term::Literal(it) => match it.language() {
                    Some(language) => literals::tagged(it.value(), language),
                    None => literals::typed(it.value(), it.datatype().as_str())?,
                },
            };
            let key = super::constants::Key::from(&constant);
            room =
                room.checked_sub(key.bytes()).ok_or("the file's prefixes expand past the limit")?;
            self.constants.value(key)
        };
        each_quad(&text, syntax, (path, input.layout.base.as_deref()), &mut |quad, line, bytes| {
            let graph = match quad.graph_name {
                GraphName::NamedNode(iri) => iri.into(),
                GraphName::BlankNode(node) => node.into(),
                GraphName::DefaultGraph => oxrdf::NamedNode::new_unchecked(DEFAULT_GRAPH).into(),
            };
            let terms: [Term; 4] = [graph, quad.subject.into(), quad.predicate.into(), quad.object];
            let kept =
                terms.into_iter().skip(4 - width).zip(&formats).filter(|it| *it.1 == Format::Any);
            let add = || -> Result<(), String> {
                for (term, _) in kept {
                    given.cells.push(value(term)?);
                }
                add_origin(&mut self.origins, line, bytes).map(|it| given.statements.push(it))
            };
            add().map_err(|it| Place::line(path, line).error(it))
        })
    }
}

fn each_quad(
    text: &str,
    syntax: Syntax,
    (path, base): (&Path, Option<&str>),
    visit: &mut Visit,
) -> Result<(), Error> {
    let error = |line, cause: &dyn ToString| {
        Place::line(path, line).error(escape_invisible(&cause.to_string()))
    };
    let bad_base = |cause| error(0, &format!("the `base` is no IRI: {cause}"));
    // The parsers share no trait. Feeding one a line at a time tells the line of each statement.
    macro_rules! by_lines {
        ($parser:expr, $quad:expr) => {{
            let (mut parser, mut fed, mut line, mut idle) = ($parser.low_level(), 0, 1, 0);
            while !parser.is_end() {
                // An unfinished string is scanned anew each time, so the portions grow meanwhile.
                let (rest, lines) = (&text[fed..], 1 + idle / 256);
                let end = memchr::memchr_iter(b'\n', rest.as_bytes()).nth(lines - 1);
                let portion = end.map_or(rest, |end| &rest[..=end]);
                parser.extend_from_slice(portion.as_bytes());
                if end.is_none() {
                    parser.end();
                }
                let is_own_line = lines == 1 && matches!(syntax, Syntax::NTriples | Syntax::NQuads);
                idle += 1;
                while let Some(next) = parser.parse_next() {
                    let next = next.map_err(|it: TurtleSyntaxError| {
                        error(it.location().start.line as usize + 1, &it.message())
                    })?;
                    visit(
                        $quad(next),
                        line,
                        fed..fed + if is_own_line { portion.len() } else { 0 },
                    )?;
                    idle = 0;
                }
                (fed, line) = (fed + portion.len(), line + lines);
            }
            Ok(())
        }};
    }
    let in_default = |triple: oxrdf::Triple| triple.in_graph(GraphName::DefaultGraph);
    match syntax {
        Syntax::NTriples => by_lines!(NTriplesParser::new(), in_default),
        Syntax::NQuads => by_lines!(NQuadsParser::new(), Quad::from),
        Syntax::Turtle => {
            let parser =
                base.into_iter().try_fold(TurtleParser::new(), TurtleParser::with_base_iri);
            by_lines!(parser.map_err(bad_base)?, in_default)
        }
        Syntax::TriG => {
            let parser = base.into_iter().try_fold(TriGParser::new(), TriGParser::with_base_iri);
            by_lines!(parser.map_err(bad_base)?, Quad::from)
        }
        Syntax::Xml => {
            let (text, mut counted, mut line) = (plain_rdf_xml(text, path)?, 0, 1);
            let parser =
                base.into_iter().try_fold(RdfXmlParser::new(), RdfXmlParser::with_base_iri);
            let mut parser = parser.map_err(bad_base)?.for_slice(text.as_bytes());
            while let Some(triple) = parser.next() {
                let at = (parser.buffer_position() as usize).clamp(counted, text.len());
                line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..at]).count();
                counted = at;
                visit(in_default(triple.map_err(|it| error(line, &it))?), line, 0..0)?;
            }
            Ok(())
        }
    }
}
