//! The text of what is left out: rules, and triples that map to nothing.

use oxrdf::Term;

use super::expressions::{Mapper, first_fit};
use super::graph::{Fault, NodeId, Triple};
use super::sorts;
use super::words::{Word, is_class_of_rdf};
use crate::owl::formats::rule;
use crate::owl::functional::write;
use crate::owl::{Kind, Op, TermId};

/// A blank node is described by what is said of it, if that takes no more bytes than this.
const MAX_DESCRIPTION_BYTES: usize = 2048;
/// Rules can share their atoms, and each rule is written out.
const MAX_RULE_BYTES: usize = 1 << 16;

const SHACL: &str = "http://www.w3.org/ns/shacl#";

impl Mapper<'_> {
    /// Whether a triple that maps to nothing has no meaning in OWL, rather than being a damaged axiom.
    pub fn is_metadata(&self, [subject, predicate, object]: Triple) -> bool {
        use Word::*;
        // The OWL API leaves such scraps in what it writes. A triple that uses one is left out itself.
        if let Some(Min | Max | Exactly | MinQualified | MaxQualified | ExactlyQualified) =
            Word::of(predicate)
        {
            return self.graph.term(subject).is_blank_node()
                && self.index.about(subject).len() == 1;
        }
        if let Some(Type | SubClassOf | Domain | Range) = Word::of(predicate) {
            // While no axiom says more of such a class, it may hold everything.
            let is_unused = |iri| self.builder.terms.find_leaf(Op::Class, iri).is_none();
            return self.graph.iri(object).is_some_and(|it| is_class_of_rdf(it) && is_unused(it));
        }
        let is_expression =
            self.graph.term(object).is_blank_node() && !self.index.definition(object).is_empty();
        let is_shacl = self.graph.iri(predicate).is_some_and(|it| it.starts_with(SHACL));
        self.is(predicate, sorts::IDLE) && (is_shacl || !is_expression)
    }

    /// A triple in the style of Turtle, without the labels of blank nodes.
    pub fn describe(&self, triple @ [subject, ..]: Triple) -> String {
        let whole = |node| match self.graph.term(node) {
            Term::BlankNode(_) => self.describe_node(node, &mut { MAX_DESCRIPTION_BYTES }),
            other => Some(other.to_string()),
        };
        match whole(subject) {
            Some(text)
                if self.graph.term(subject).is_blank_node() && self.index.contains(triple) =>
            {
                text
            }
            _ => triple.map(|node| whole(node).unwrap_or_else(|| "[...]".into())).join(" "),
        }
    }

    fn describe_node(&self, node: NodeId, bytes_left: &mut usize) -> Option<String> {
        let (term, about) = (self.graph.term(node), self.index.about(node));
        *bytes_left = bytes_left.checked_sub(match term {
            Term::NamedNode(name) => name.as_str().len(),
            Term::Literal(it) => it.value().len() + it.datatype().as_str().len(),
            Term::BlankNode(_) => 16 * about.len(),
        })?;
        if !term.is_blank_node() {
            return Some(term.to_string());
        }
        let mut pairs = Vec::new();
        for &[_, predicate, object] in about {
            let predicate = self.describe_node(predicate, bytes_left)?;
            pairs.push(format!("{predicate} {}", self.describe_node(object, bytes_left)?));
        }
        pairs.sort_unstable();
        Some(format!("[{}]", pairs.join("; ")))
    }

    /// The rule that a `swrl:Imp` is.
    pub fn rule(&mut self, node: NodeId) -> Result<TermId, Fault> {
        let (mut sides, mut bytes) = ([Vec::new(), Vec::new()], 0);
        for (side, word) in sides.iter_mut().zip([Word::Body, Word::Head]) {
            for atom in self.index.list(self.index.one(node, &[word])?)? {
                let atom = self.atom(atom)?;
                bytes += atom.len();
                if bytes > MAX_RULE_BYTES {
                    return Err(Fault::Malformed);
                }
                side.push(atom);
            }
        }
        Ok(self.builder.terms.leaf(Op::DLSafeRule, &rule::rule(&sides[0], &sides[1])))
    }

    fn atom(&mut self, atom: NodeId) -> Result<String, Fault> {
        use Word::*;
        let (graph, index) = (self.graph, self.index);
        let one = |word| index.one(atom, &[word]);
        let class = graph.iri(one(Type)?).and_then(|it| it.rsplit('#').next());
        let (keyword, predicate) = match class.ok_or(Fault::Malformed)? {
            "ClassAtom" => ("ClassAtom", Some((ClassPredicate, Kind::Class))),
            "DataRangeAtom" => ("DataRangeAtom", Some((DataRangePredicate, Kind::Range))),
            "IndividualPropertyAtom" => {
                ("ObjectPropertyAtom", Some((PropertyPredicate, Kind::Role)))
            }
            "DatavaluedPropertyAtom" => {
                ("DataPropertyAtom", Some((PropertyPredicate, Kind::DataRole)))
            }
            "BuiltinAtom" => ("BuiltInAtom", Some((BuiltinPredicate, Kind::Text))),
            other => (other, None),
        };
        let mut args = Vec::new();
        if let Some((word, kind)) = predicate {
            args.push(self.in_rule(one(word)?, &[kind])?);
        }
        let is_given = |word: &Word| index.about(atom).iter().any(|it| it[1] == word.node());
        let given = [Argument1, Argument2].into_iter().filter(is_given);
        let mut nodes: Vec<NodeId> = given.map(one).collect::<Result<_, _>>()?;
        if let Ok(list) = one(Arguments) {
            nodes.extend(index.list(list)?);
        }
        for node in nodes {
            args.push(self.in_rule(node, &[Kind::Literal, Kind::Individual])?);
        }
        Ok(rule::call(keyword, &args))
    }

    fn in_rule(&mut self, node: NodeId, kinds: &[Kind]) -> Result<String, Fault> {
        let Term::NamedNode(name) = self.graph.term(node) else {
            let term = first_fit(kinds, |kind| self.term(node, kind))?;
            return Ok(write(&self.builder.terms, term));
        };
        let variable = self.is(node, sorts::VARIABLE);
        Ok(if variable { rule::variable(name.as_str()) } else { rule::iri(name.as_str()) })
    }
}
