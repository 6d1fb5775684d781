//! In RDF an axiom's triples may be anywhere in the text, so the other triples are written anew.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use oxrdf::{BlankNode, NamedNode, NamedOrBlankNode, Term, Triple};
use oxrdfxml::{RdfXmlParser, RdfXmlSerializer};
use oxttl::{TurtleParser, TurtleSerializer};
use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::AxiomId;
use whycert_syntax::owl::{self, DEFAULT_BASE, Format, Notation};
use whycert_verdict::Result;

use whycert_console::files::failure;

/// The predicates by which a blank expression is the subject of an axiom.
const VERBS: [&str; 10] = [
    "subClassOf",
    "equivalentClass",
    "disjointWith",
    "hasKey",
    "subPropertyOf",
    "equivalentProperty",
    "propertyDisjointWith",
    "propertyChainAxiom",
    "domain",
    "range",
];
/// The types of the blank nodes that are axioms themselves.
const AXIOM_TYPES: [&str; 4] =
    ["AllDisjointClasses", "AllDisjointProperties", "AllDifferent", "NegativePropertyAssertion"];

type Prefixes = BTreeSet<(String, String)>;

/// Whether a line of Turtle is a whole axiom, which leaves no blank node behind.
pub fn stands_alone(line: &str) -> bool {
    !line.is_empty() && !line.contains("_:")
}

/// The file in the same format, without the triples that state or annotate the `repair`.
pub fn without(
    ontology: &owl::Document,
    repair: &[AxiomId],
    text: &str,
    format: Format,
    file: &Path,
) -> Result<Vec<u8>> {
    let text = match format {
        Format::RdfXml => owl::plain_rdf_xml(text, file)?,
        _ => text.into(),
    };
    let (triples, prefixes) = parse(&text, format).map_err(|error| failure(file, error))?;
    let mut graph = Graph::new(&triples);
    let texts: Vec<_> =
        repair.iter().map(|&it| ontology.axiom_in(it, Notation::Canonical)).collect();
    let signatures: FxHashSet<_> = texts.iter().map(|text| names_in(text)).collect();
    // Our own reader says what a triple states. It is asked about those with the right names.
    let is_removed = |graph: &Graph, triple: &Triple| {
        let whole = graph.with_expressions(triple);
        let names: BTreeSet<&str> = whole.iter().flat_map(|it| names(it)).collect();
        signatures.contains(&names) && {
            let alone: String = whole.iter().map(|triple| format!("{triple} .\n")).collect();
            ontology.parse_goals(&alone, Format::Turtle, file).is_ok_and(|stated| {
                repair.iter().any(|&axiom| stated.counterpart(ontology, axiom).is_some())
            })
        }
    };
    for (position, triple) in triples.iter().enumerate() {
        if is_statement(triple) && is_removed(&graph, triple) {
            graph.remove(vec![position]);
        } else if let Some(annotated) = graph.annotated(triple)
            && is_removed(&graph, &annotated)
        {
            graph.remove(graph.about(&triple.subject.clone().into()).to_vec());
        }
    }
    let kept = triples.iter().zip(&graph.is_kept).filter(|it| *it.1).map(|it| it.0);
    write(kept, &prefixes, format).map_err(|error| failure(file, error))
}

struct Graph<'a> {
    triples: &'a [Triple],
    is_kept: Vec<bool>,
    by_subject: FxHashMap<Term, Vec<usize>>,
    /// For each blank node, how many kept triples have it as object, or state an axiom of it.
    uses: FxHashMap<Term, usize>,
    /// For each blank node, the nodes that annotate its annotations.
    annotators: FxHashMap<Term, Vec<Term>>,
}

impl<'a> Graph<'a> {
    fn new(triples: &'a [Triple]) -> Graph<'a> {
        let (by_subject, uses, annotators) = Default::default();
        let is_kept = vec![true; triples.len()];
        let mut graph = Graph { triples, is_kept, by_subject, uses, annotators };
        for (position, triple) in triples.iter().enumerate() {
            graph.by_subject.entry(triple.subject.clone().into()).or_default().push(position);
            used_blanks(triple).for_each(|node| *graph.uses.entry(node).or_default() += 1);
            if word(&triple.predicate) == Some("annotatedSource") && triple.object.is_blank_node() {
                let annotators = graph.annotators.entry(triple.object.clone()).or_default();
                annotators.push(triple.subject.clone().into());
            }
        }
        graph
    }

    fn about(&self, subject: &Term) -> &[usize] {
        self.by_subject.get(subject).map_or(&[], Vec::as_slice)
    }

    /// The triple with those that define its blank nodes.
    fn with_expressions<'b>(&'b self, triple: &'b Triple) -> Vec<&'b Triple> {
        let (mut whole, mut seen, mut next) = (vec![triple], FxHashSet::default(), 0);
        while let Some(&triple) = whole.get(next) {
            for node in [triple.subject.clone().into(), triple.object.clone()] {
                if node.is_blank_node() && seen.insert(node.clone()) {
                    let parts = self.about(&node).iter().map(|&it| &self.triples[it]);
                    whole.extend(parts.filter(|it| is_part(it)));
                }
            }
            next += 1;
        }
        whole
    }

    /// The triple that a node annotates, if this is the node's `owl:annotatedProperty`.
    fn annotated(&self, triple: &Triple) -> Option<Triple> {
        let (Some("annotatedProperty"), Term::NamedNode(predicate)) =
            (word(&triple.predicate), &triple.object)
        else {
            return None;
        };
        let about = self.about(&triple.subject.clone().into()).iter().map(|&it| &self.triples[it]);
        let value =
            |key| Some(about.clone().find(|it| word(&it.predicate) == Some(key))?.object.clone());
        let subject = NamedOrBlankNode::try_from(value("annotatedSource")?).ok()?;
        Some(Triple::new(subject, predicate.clone(), value("annotatedTarget")?))
    }

    /// Removes triples, with the expressions that nothing else uses and the nested annotations.
    fn remove(&mut self, mut waiting: Vec<usize>) {
        while let Some(position) = waiting.pop() {
            let triple = &self.triples[position];
            if !std::mem::take(&mut self.is_kept[position]) {
                continue;
            }
            for node in used_blanks(triple) {
                if *self.uses.entry(node.clone()).and_modify(|uses| *uses -= 1).or_default() == 0 {
                    waiting.extend(self.about(&node));
                }
            }
            if word(&triple.predicate) == Some("annotatedProperty") || is_axiom_type(triple) {
                let annotators = self.annotators.get(&triple.subject.clone().into());
                waiting.extend(annotators.into_iter().flatten().flat_map(|it| self.about(it)));
            }
        }
    }
}

/// The local name of a word of RDF, RDFS, OWL or XML Schema.
fn word(name: &NamedNode) -> Option<&str> {
    Some(name.as_str().strip_prefix("http://www.w3.org/")?.split_once('#')?.1)
}

fn is_axiom_type(triple: &Triple) -> bool {
    matches!(&triple.object, Term::NamedNode(it) if word(it).is_some_and(|it| AXIOM_TYPES.contains(&it)))
}

fn is_statement(triple: &Triple) -> bool {
    !triple.subject.is_blank_node()
        || word(&triple.predicate).is_some_and(|it| VERBS.contains(&it))
        || is_axiom_type(triple)
}

/// Whether a triple about a blank node says what that node is.
fn is_part(triple: &Triple) -> bool {
    let is_other = |word| VERBS.contains(&word) || ["seeAlso", "isDefinedBy"].contains(&word);
    word(&triple.predicate).is_some_and(|word| !is_other(word))
}

fn used_blanks(triple: &Triple) -> impl Iterator<Item = Term> {
    let subject = is_statement(triple).then(|| triple.subject.clone().into());
    subject.into_iter().chain([triple.object.clone()]).filter(Term::is_blank_node)
}

fn is_own(iri: &&str) -> bool {
    !iri.starts_with("http://www.w3.org/")
}

fn names(triple: &Triple) -> impl Iterator<Item = &str> {
    let subject = match &triple.subject {
        NamedOrBlankNode::NamedNode(name) => Some(name.as_str()),
        NamedOrBlankNode::BlankNode(_) => None,
    };
    let object = match &triple.object {
        Term::NamedNode(name) => Some(name.as_str()),
        Term::Literal(literal) => Some(literal.datatype().as_str()),
        Term::BlankNode(_) => None,
    };
    [subject, Some(triple.predicate.as_str()), object].into_iter().flatten().filter(is_own)
}

fn names_in(canonical: &str) -> BTreeSet<&str> {
    canonical
        .split('<')
        .skip(1)
        .filter_map(|it| Some(it.split_once('>')?.0))
        .filter(is_own)
        .collect()
}

fn parse(text: &str, format: Format) -> io::Result<(Vec<Triple>, Prefixes)> {
    let owned = |(name, iri): (&str, &str)| (name.to_owned(), iri.to_owned());
    let (mut triples, mut prefixes) = (Vec::new(), Prefixes::new());
    if format == Format::RdfXml {
        let parser = RdfXmlParser::new().lenient().with_base_iri(DEFAULT_BASE);
        let mut parser = parser.map_err(io::Error::other)?.for_slice(text.as_bytes());
        triples.extend(parser.next().transpose()?);
        // Only the prefixes in scope are known, so they are taken while the root is open.
        prefixes.extend(parser.prefixes().map(owned).filter(|it| it.0 != "xml"));
        parser.try_for_each(|triple| triple.map(|it| triples.push(it)))?;
    } else {
        let parser = TurtleParser::new().lenient().with_base_iri(DEFAULT_BASE);
        let mut parser = parser.map_err(io::Error::other)?.for_slice(text.as_bytes());
        parser.try_for_each(|triple| triple.map(|it| triples.push(it)))?;
        prefixes.extend(parser.prefixes().map(owned));
    }
    Ok((triples, prefixes))
}

fn write<'a>(
    triples: impl Iterator<Item = &'a Triple>,
    prefixes: &Prefixes,
    format: Format,
) -> io::Result<Vec<u8>> {
    // The parser's labels for blank nodes are random.
    let mut labels: FxHashMap<&BlankNode, BlankNode> = FxHashMap::default();
    let mut triples = triples.map(|triple| {
        let mut label = |node| {
            let next = labels.len();
            labels
                .entry(node)
                .or_insert_with(|| BlankNode::new_unchecked(format!("n{next}")))
                .clone()
        };
        let mut renamed = triple.clone();
        if let NamedOrBlankNode::BlankNode(node) = &triple.subject {
            renamed.subject = label(node).into();
        }
        if let Term::BlankNode(node) = &triple.object {
            renamed.object = label(node).into();
        }
        renamed
    });
    if format == Format::RdfXml {
        let add = |it: RdfXmlSerializer, (name, iri): &(_, _)| {
            it.clone().with_prefix(name, iri).unwrap_or(it)
        };
        let mut out = prefixes.iter().fold(RdfXmlSerializer::new(), add).for_writer(Vec::new());
        triples.try_for_each(|triple| out.serialize_triple(&triple))?;
        out.finish()
    } else if prefixes.is_empty() {
        // This may be N-Triples, and must stay so.
        Ok(triples.map(|triple| format!("{triple} .\n")).collect::<String>().into())
    } else {
        let add = |it: TurtleSerializer, (name, iri): &(_, _)| {
            it.clone().with_prefix(name, iri).unwrap_or(it)
        };
        let mut out = prefixes.iter().fold(TurtleSerializer::new(), add).for_writer(Vec::new());
        triples.try_for_each(|triple| out.serialize_triple(&triple))?;
        out.finish()
    }
}
