//! From nodes to names, literals and expressions.

use hashbrown::HashMap;
use oxrdf::Term;

use super::graph::{Fault, Graph, Index, NodeId};
use super::sorts::{self, Sort};
use super::words::Word;
use crate::owl::vocabulary::XSD;
use crate::owl::{Builder, Kind, MAX_NESTING, Op, TermId};

/// A graph on its way into a builder.
pub struct Mapper<'a> {
    pub graph: &'a Graph,
    pub index: &'a Index,
    pub builder: &'a mut Builder,
    pub sorts: Vec<Sort>,
    /// What a node is as a term of some kind. While that is worked out, it is a cycle.
    mapped: HashMap<(NodeId, u8), Option<Result<TermId, Fault>>>,
    depth: usize,
}

impl<'a> Mapper<'a> {
    pub fn new(graph: &'a Graph, index: &'a Index, builder: &'a mut Builder) -> Mapper<'a> {
        let sorts = sorts::of_nodes(graph, index, builder);
        Mapper { graph, index, builder, sorts, mapped: HashMap::new(), depth: 0 }
    }

    /// Whether a node has any of these flags.
    pub fn is(&self, node: NodeId, sort: Sort) -> bool {
        self.sorts[node as usize] & sort != 0
    }

    /// Applies the first of the constructors that the nodes fit.
    pub fn apply(&mut self, ops: &[Op], nodes: &[NodeId]) -> Result<TermId, Fault> {
        first_fit(ops, |op| {
            let mut args = Vec::with_capacity(nodes.len());
            for (position, &node) in nodes.iter().enumerate() {
                args.push(self.term(node, op.wants(position).ok_or(Fault::Malformed)?)?);
            }
            self.make(op, &args)
        })
    }

    /// A compound term from arguments of the right kinds, so that only a limit can be at fault.
    pub fn make(&mut self, op: Op, args: &[TermId]) -> Result<TermId, Fault> {
        self.builder.terms.make(op, args).map_err(Fault::Refused)
    }

    /// The members of a list that has some.
    pub fn members(&self, list: NodeId) -> Result<Vec<NodeId>, Fault> {
        if list == Word::Nil.node() { Err(Fault::Malformed) } else { self.index.list(list) }
    }

    /// A node as a term of the wanted kind.
    pub fn term(&mut self, node: NodeId, kind: Kind) -> Result<TermId, Fault> {
        let allowed = |own: Sort, other: Sort| self.is(node, own) || !self.is(node, other);
        let fits = match kind {
            Kind::AnyRole => {
                return first_fit(&[Kind::Role, Kind::DataRole], |it| self.term(node, it));
            }
            Kind::Class => allowed(sorts::CLASS, sorts::DATATYPE | sorts::RESERVED),
            Kind::Range => allowed(sorts::DATATYPE, sorts::CLASS | sorts::RESERVED),
            Kind::Role | Kind::RoleOrChain => self.is(node, sorts::OBJECT),
            Kind::DataRole => self.is(node, sorts::DATA),
            Kind::Individual => !self.is(node, sorts::STRUCTURE | sorts::RESERVED),
            _ => true,
        };
        let terms = &mut self.builder.terms;
        match (self.graph.term(node), kind) {
            _ if !fits => Err(Fault::Malformed),
            (Term::NamedNode(name), _) => {
                Ok(terms.leaf(kind.entity().ok_or(Fault::Malformed)?, name.as_str()))
            }
            (Term::Literal(literal), Kind::Literal) => Ok(match literal.language() {
                Some(language) => terms.string(literal.value(), language),
                None => terms.literal(literal.value(), literal.datatype().as_str()),
            }),
            (Term::Literal(literal), Kind::Number) => terms
                .number(literal.value().trim().trim_start_matches('+'))
                .or(Err(Fault::Malformed)),
            (Term::Literal(_), _) => Err(Fault::Malformed),
            (Term::BlankNode(label), Kind::Individual) => {
                Ok(self.builder.anonymous(self.graph.file_of_blank(node), label.as_str()))
            }
            (Term::BlankNode(_), _) => self.blank(node, kind),
        }
    }

    fn blank(&mut self, node: NodeId, kind: Kind) -> Result<TermId, Fault> {
        let key = (node, kind as u8);
        if let Some(known) = self.mapped.get(&key) {
            let cycle = || Err(Fault::Refused("an expression is part of itself".into()));
            return known.clone().unwrap_or_else(cycle);
        }
        if self.depth > MAX_NESTING {
            let message = format!("expressions are nested deeper than the limit of {MAX_NESTING}");
            return Err(Fault::Refused(message));
        }
        self.mapped.insert(key, None);
        self.depth += 1;
        let term = match kind {
            Kind::Facet => self.facet(node),
            _ => self.expression(self.index.definition(node), kind),
        };
        self.depth -= 1;
        self.mapped.insert(key, Some(term.clone()));
        term
    }

    /// The expression that these triples, and no fewer, define.
    pub fn expression(&mut self, definition: &[[NodeId; 3]], kind: Kind) -> Result<TermId, Fault> {
        use {Op::*, Word as W};
        let parts: Vec<(Word, NodeId)> =
            definition.iter().take(4).filter_map(|it| Some((Word::of(it[1])?, it[2]))).collect();
        let (ops, nodes): (&[Op], Vec<NodeId>) = match (kind, &parts[..]) {
            (Kind::Class, &[(W::OnProperty, property), ref rest @ ..]) => {
                return self.restriction(property, rest);
            }
            (Kind::Class, &[(word @ (W::IntersectionOf | W::UnionOf | W::OneOf), list)])
                if list == W::Nil.node() =>
            {
                let extreme = if word == W::IntersectionOf { W::Thing } else { W::Nothing };
                return self.term(extreme.node(), kind);
            }
            (Kind::Class, &[(W::IntersectionOf, it)]) => {
                (&[ObjectIntersectionOf], self.members(it)?)
            }
            (Kind::Class, &[(W::UnionOf, it)]) => (&[ObjectUnionOf], self.members(it)?),
            (Kind::Class, &[(W::OneOf, it)]) => (&[ObjectOneOf], self.members(it)?),
            (Kind::Class, &[(W::ComplementOf, it)]) => (&[ObjectComplementOf], vec![it]),
            (Kind::Range, &[(W::IntersectionOf, it)]) => (&[DataIntersectionOf], self.members(it)?),
            (Kind::Range, &[(W::UnionOf, it)]) => (&[DataUnionOf], self.members(it)?),
            (Kind::Range, &[(W::OneOf, it)]) => (&[DataOneOf], self.members(it)?),
            (Kind::Range, &[(W::DatatypeComplementOf, it)]) => (&[DataComplementOf], vec![it]),
            (Kind::Range, &[(W::OnDatatype, datatype), (W::WithRestrictions, facets)]) => {
                (&[DatatypeRestriction], [vec![datatype], self.members(facets)?].concat())
            }
            (Kind::Role | Kind::RoleOrChain, &[(W::InverseOf, it)]) => {
                (&[ObjectInverseOf], vec![it])
            }
            _ => return Err(Fault::Malformed),
        };
        self.apply(ops, &nodes)
    }

    fn restriction(&mut self, on: NodeId, parts: &[(Word, NodeId)]) -> Result<TermId, Fault> {
        use {Op::*, Word as W};
        let cardinality = |word| match word {
            W::Min | W::MinQualified => [ObjectMinCardinality, DataMinCardinality],
            W::Max | W::MaxQualified => [ObjectMaxCardinality, DataMaxCardinality],
            _ => [ObjectExactCardinality, DataExactCardinality],
        };
        let is_true = |node| match self.graph.term(node) {
            Term::Literal(literal) => matches!(literal.value().trim(), "true" | "1"),
            _ => false,
        };
        match *parts {
            [(W::SomeValuesFrom, it)] => {
                self.apply(&[ObjectSomeValuesFrom, DataSomeValuesFrom], &[on, it])
            }
            [(W::AllValuesFrom, it)] => {
                self.apply(&[ObjectAllValuesFrom, DataAllValuesFrom], &[on, it])
            }
            [(W::HasValue, it)] => self.apply(&[ObjectHasValue, DataHasValue], &[on, it]),
            [(W::HasSelf, it)] if is_true(it) => self.apply(&[ObjectHasSelf], &[on]),
            [(word @ (W::Min | W::Max | W::Exactly), count)] => {
                self.apply(&cardinality(word), &[count, on])
            }
            [
                (word @ (W::MinQualified | W::MaxQualified | W::ExactlyQualified), count),
                (W::OnClass | W::OnDataRange, filler),
            ] => self.apply(&cardinality(word), &[count, on, filler]),
            _ => Err(Fault::Malformed),
        }
    }

    fn facet(&mut self, node: NodeId) -> Result<TermId, Fault> {
        let &[[_, facet, value]] = self.index.about(node) else { return Err(Fault::Malformed) };
        let facet = self.graph.iri(facet).filter(|it| is_facet(it)).ok_or(Fault::Malformed)?;
        let args = [self.builder.terms.leaf(Op::Text, facet), self.term(value, Kind::Literal)?];
        self.make(Op::Facet, &args)
    }
}

pub fn is_facet(iri: &str) -> bool {
    iri.starts_with(XSD) || iri.ends_with("-ns#langRange")
}

/// The result for the first choice that is not malformed.
pub fn first_fit<C: Copy, T>(
    choices: &[C],
    mut map: impl FnMut(C) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let mut results = choices.iter().map(|&choice| map(choice));
    results.find(|it| !matches!(it, Err(Fault::Malformed))).unwrap_or(Err(Fault::Malformed))
}
