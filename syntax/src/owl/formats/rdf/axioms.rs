//! From triples to axioms. Each triple is an axiom, part of one, free of logic, or left out.

use hashbrown::HashSet;

use super::expressions::{Mapper, first_fit, is_facet};
use super::graph::{Fault, Graph, Index, NodeId, Triple};
use super::sorts::{self, ANNOTATION, DATA, OBJECT};
use super::words::{SWRL, Word, logical_word};
use crate::owl::vocabulary::LITERAL;
use crate::owl::{Builder, Kind, Op, Source, TermId};
use crate::{Error, Place};

/// The axioms that a triple states: two only if its property is of both sorts.
type Stated = Result<[Option<TermId>; 2], Fault>;

const NOTHING: Stated = Ok([None; 2]);
/// An `owl:Axiom` that stands for more triples than this is left out as a whole.
const MOST_REIFIED: usize = 256;

fn just(axiom: Result<TermId, Fault>) -> Stated {
    Ok([Some(axiom?), None])
}

fn nothing_if(harmless: bool) -> Stated {
    if harmless { NOTHING } else { Err(Fault::Malformed) }
}

impl Graph {
    /// Adds the axioms of the graph. The builder must know the names of all other files by now.
    pub fn into_axioms(self, builder: &mut Builder) -> Result<(), Error> {
        let index = Index::new(&self);
        let mut mapper = Mapper::new(&self, &index, builder);
        let mut first_lines = vec![0; self.node_count() as usize];
        let mut reifications = Vec::new();
        for (triple, source) in &self.triples {
            // A triple is complete only after its blank nodes, but is written where they begin.
            let mut source = source.clone();
            for node in [triple[0], triple[2]] {
                if source.span.is_empty() && mapper.is(node, sorts::STRUCTURE) {
                    let first = &mut first_lines[node as usize];
                    *first = if *first == 0 { source.line } else { *first };
                    source.line = source.line.min(*first);
                }
            }
            if triple[1] == Word::AnnotatedProperty.node() {
                reifications.push((triple[0], source.clone()));
            }
            match mapper.statement(*triple) {
                Ok(axioms) => {
                    for axiom in axioms.into_iter().flatten() {
                        mapper.builder.axiom(axiom, source.clone());
                    }
                }
                Err(fault) => mapper.fail(fault, *triple, source)?,
            }
        }
        mapper.check_reifications(reifications)?;
        // A file of goals must read these as this one does.
        let annotations = (0..self.node_count()).filter(|&it| mapper.is(it, ANNOTATION));
        let iris: Vec<String> = annotations.filter_map(|it| self.iri(it)).map(Into::into).collect();
        let idle = (0..self.node_count()).filter(|&it| mapper.is(it, sorts::IDLE));
        let idle: Vec<&str> = idle.filter_map(|it| self.iri(it)).collect();
        builder.annotation_properties.extend(iris);
        idle.into_iter().for_each(|iri| builder.metadata.idle_property(iri));
        Ok(())
    }
}

impl Mapper<'_> {
    fn fail(&mut self, fault: Fault, triple: Triple, source: Source) -> Result<(), Error> {
        if let Fault::Refused(message) = fault {
            let path = &self.builder.files[source.file as usize];
            return Err(Place::line(path, source.line).error(message));
        }
        let text = self.describe(triple);
        let is_metadata = self.is_metadata(triple);
        let predicate = self.graph.iri(triple[1]).unwrap_or_default();
        self.builder.metadata.unmapped(&text, predicate, is_metadata);
        self.builder.left_out(Op::Unmapped, &text, source);
        Ok(())
    }

    /// An annotated axiom is written twice: plainly, and reified. Tools differ on whether the
    /// second is enough, so alone it is left out. With both, neither can be cut out by itself.
    fn check_reifications(&mut self, reifications: Vec<(NodeId, Source)>) -> Result<(), Error> {
        if reifications.is_empty() {
            return Ok(());
        }
        let asserted: HashSet<TermId> = self.builder.axioms.iter().map(|it| it.0).collect();
        let mut annotated = HashSet::new();
        for (node, source) in reifications {
            let parts = [Word::AnnotatedSource, Word::AnnotatedProperty, Word::AnnotatedTarget];
            let source = Source { span: 0..0, ..source };
            // Where blank nodes were merged, one node stands for several triples.
            let index = self.index;
            let [subjects, predicates, objects] = parts.map(|it| index.all(node, it));
            let count = subjects
                .len()
                .saturating_mul(objects.len().max(1))
                .saturating_mul(predicates.len());
            if let Some(&first) = predicates.first().filter(|_| count > MOST_REIFIED) {
                self.fail(Fault::Malformed, first, source)?;
                continue;
            }
            let pairs = subjects.iter().flat_map(|s| predicates.iter().map(|p| (s[2], p[2])));
            for triple in pairs.flat_map(|(s, p)| objects.iter().map(move |o| [s, p, o[2]])) {
                match self.statement(triple) {
                    Ok(axioms) if axioms.iter().flatten().all(|it| asserted.contains(it)) => {
                        annotated.extend(axioms.into_iter().flatten());
                    }
                    Err(Fault::Malformed) if index.contains(triple) => {}
                    other => {
                        self.fail(other.err().unwrap_or(Fault::Malformed), triple, source.clone())?
                    }
                }
            }
        }
        for (_, source) in self.builder.axioms.iter_mut().filter(|it| annotated.contains(&it.0)) {
            source.span = 0..0;
        }
        Ok(())
    }

    fn statement(&mut self, triple @ [subject, predicate, object]: Triple) -> Stated {
        use {Op::*, Word as W};
        let pair = [subject, object];
        let Some(word) = Word::of(predicate) else { return self.assertion(triple) };
        let annotation = |node| self.is(node, ANNOTATION) && !self.is(node, OBJECT | DATA);
        match word {
            W::Type => self.instance(subject, object),
            W::SubClassOf => just(self.apply(&[SubClassOf], &pair)),
            // OWL 1 also calls a datatype an `rdfs:Class`.
            W::EquivalentClass if self.is(subject, sorts::DATATYPE) => {
                just(self.apply(&[DatatypeDefinition, EquivalentClasses], &pair))
            }
            W::EquivalentClass => just(self.apply(&[EquivalentClasses, DatatypeDefinition], &pair)),
            W::DisjointWith => just(self.apply(&[DisjointClasses], &pair)),
            W::DisjointUnionOf | W::HasKey => {
                let op = if word == W::HasKey { HasKey } else { DisjointUnion };
                just(self.apply(&[op], &[vec![subject], self.members(object)?].concat()))
            }
            // To the OWL API the superproperty of an object or data property is one too,
            // which matters if more is said of it.
            W::SubPropertyOf if annotation(object) => {
                let words =
                    [W::Domain, W::Range, W::SubPropertyOf, W::EquivalentProperty].map(W::node);
                let is_logical = self.is(subject, OBJECT | DATA);
                nothing_if(
                    !is_logical
                        || !self.index.about(object).iter().any(|it| words.contains(&it[1])),
                )
            }
            W::EquivalentProperty if annotation(subject) && annotation(object) => NOTHING,
            // To the OWL API even `rdfs:label` is a logical property once it is called one.
            W::Domain | W::Range if annotation(subject) => {
                let is_called = |it: W| self.index.contains([subject, W::Type.node(), it.node()]);
                let says_nothing = word == W::Range && self.graph.iri(object) == Some(LITERAL);
                nothing_if(
                    says_nothing
                        || !is_called(W::ObjectProperty) && !is_called(W::DatatypeProperty),
                )
            }
            W::SubPropertyOf => self.each([SubObjectPropertyOf, SubDataPropertyOf], &pair),
            W::EquivalentProperty => {
                self.each([EquivalentObjectProperties, EquivalentDataProperties], &pair)
            }
            W::PropertyDisjointWith => {
                self.each([DisjointObjectProperties, DisjointDataProperties], &pair)
            }
            W::Domain => self.each([ObjectPropertyDomain, DataPropertyDomain], &pair),
            W::Range => self.each([ObjectPropertyRange, DataPropertyRange], &pair),
            W::PropertyChainAxiom => {
                let chain = self.apply(&[ObjectPropertyChain], &self.members(object)?)?;
                let args = [chain, self.term(subject, Kind::Role)?];
                just(self.make(SubObjectPropertyOf, &args))
            }
            W::SameAs => just(self.apply(&[SameIndividual], &pair)),
            W::DifferentFrom => just(self.apply(&[DifferentIndividuals], &pair)),
            W::First | W::Rest if self.is(subject, sorts::REFERRED_TO) => NOTHING,
            W::First | W::Rest => self.index.list(subject).and(NOTHING),
            _ if word.defines() && self.is(subject, sorts::STRUCTURE) => self.part(triple),
            W::InverseOf => just(self.apply(&[InverseObjectProperties], &pair)),
            // OWL 1 defines a named class by the triple that would make a blank one.
            W::IntersectionOf | W::UnionOf | W::OneOf | W::ComplementOf => {
                let readings =
                    [(EquivalentClasses, Kind::Class), (DatatypeDefinition, Kind::Range)];
                just(first_fit(&readings, |(op, kind)| {
                    let args = [self.term(subject, kind)?, self.expression(&[triple], kind)?];
                    self.make(op, &args)
                }))
            }
            W::Members | W::DistinctMembers | W::AssertionProperty => {
                nothing_if(self.is(subject, sorts::AXIOM))
            }
            W::SourceIndividual | W::TargetIndividual | W::TargetValue => {
                nothing_if(self.is(subject, sorts::AXIOM))
            }
            W::AnnotatedSource | W::AnnotatedProperty | W::AnnotatedTarget => NOTHING,
            // Under a misspelt type the rule would be lost.
            W::Body | W::Head => {
                nothing_if(self.index.contains([subject, W::Type.node(), W::Imp.node()]))
            }
            _ if word >= W::Imp => nothing_if(self.is(subject, sorts::DESCRIBED)),
            _ => self.assertion(triple),
        }
    }

    /// The axiom about object properties, the one about data properties, or both.
    fn each(&mut self, ops: [Op; 2], nodes: &[NodeId]) -> Stated {
        match ops.map(|op| self.apply(&[op], nodes)) {
            [Err(Fault::Malformed), other] | [other, Err(Fault::Malformed)] => just(other),
            [object, data] => Ok([Some(object?), Some(data?)]),
        }
    }

    /// Part of a blank expression. A malformed one is left out once: with what refers to it, or
    /// else by its first triple.
    fn part(&mut self, triple @ [subject, ..]: Triple) -> Stated {
        if self.index.definition(subject).first() != Some(&triple) {
            return NOTHING;
        }
        match first_fit(&[Kind::Class, Kind::Range, Kind::Role], |it| self.term(subject, it)) {
            Err(Fault::Malformed) => nothing_if(self.is(subject, sorts::REFERRED_TO)),
            other => other.and(NOTHING),
        }
    }

    /// What an `rdf:type` triple states.
    fn instance(&mut self, subject: NodeId, class: NodeId) -> Stated {
        use {Op::*, Word as W};
        let one = |predicates: &[Word]| self.index.one(subject, predicates);
        let members = || self.members(one(&[W::Members, W::DistinctMembers])?);
        let (op, nodes) = match Word::of(class) {
            Some(W::Functional) => {
                return self.each([FunctionalObjectProperty, FunctionalDataProperty], &[subject]);
            }
            Some(W::InverseFunctional) => (InverseFunctionalObjectProperty, vec![subject]),
            Some(W::Reflexive) => (ReflexiveObjectProperty, vec![subject]),
            Some(W::Irreflexive) => (IrreflexiveObjectProperty, vec![subject]),
            Some(W::Symmetric) => (SymmetricObjectProperty, vec![subject]),
            Some(W::Asymmetric) => (AsymmetricObjectProperty, vec![subject]),
            Some(W::Transitive) => (TransitiveObjectProperty, vec![subject]),
            Some(W::AllDisjointClasses) => (DisjointClasses, members()?),
            Some(W::AllDifferent) => (DifferentIndividuals, members()?),
            Some(W::AllDisjointProperties) => {
                return self.each([DisjointObjectProperties, DisjointDataProperties], &members()?);
            }
            Some(W::NegativePropertyAssertion) => {
                let target = one(&[W::TargetIndividual, W::TargetValue])?;
                let nodes = [one(&[W::AssertionProperty])?, one(&[W::SourceIndividual])?, target];
                let ops = [NegativeObjectPropertyAssertion, NegativeDataPropertyAssertion];
                return just(self.apply(&ops, &nodes));
            }
            Some(W::Imp) => return just(self.rule(subject)),
            Some(W::List | W::Property | W::RdfsClass | W::Datatype | W::Ontology) => {
                return NOTHING;
            }
            Some(W::Axiom | W::Annotation) => return NOTHING,
            Some(word) if (W::Class..=W::DeprecatedProperty).contains(&word) => return NOTHING,
            _ if self.graph.iri(class).is_some_and(|it| it.starts_with(SWRL)) => return NOTHING,
            _ => (ClassAssertion, vec![class, subject]),
        };
        just(self.apply(&[op], &nodes))
    }

    /// The built-in predicate that an undeclared one may be meant as, given the `sort` of its value.
    fn lost_prefix(&self, subject: NodeId, iri: &str, sort: sorts::Sort) -> Option<String> {
        let name = self.builder.own_name(iri)?;
        let is_likely = match name {
            "import" | "imports" if self.is(subject, sorts::ONTOLOGY) => {
                return logical_word("imports");
            }
            "sameAs" | "differentFrom" => sort == OBJECT,
            _ if self.is(subject, sorts::STRUCTURE) => true,
            "hasValue" | "hasKey" | "members"
                if !sorts::is_no_individual(self.sorts[subject as usize]) =>
            {
                false
            }
            _ => sort == OBJECT && !self.is(subject, sorts::INDIVIDUAL),
        };
        logical_word(name).filter(|_| is_likely)
    }

    /// A triple whose predicate is a property: an assertion, or an annotation.
    fn assertion(&mut self, [subject, predicate, object]: Triple) -> Stated {
        let (op, sort) = match self.graph.term(object).is_literal() {
            true => (Op::DataPropertyAssertion, DATA),
            false => (Op::ObjectPropertyAssertion, OBJECT),
        };
        let iri = self.graph.iri(predicate).ok_or(Fault::Malformed)?;
        if self.is(predicate, sorts::RESERVED) && !self.is(predicate, OBJECT | DATA | ANNOTATION) {
            // A facet counts with the data range that has it.
            let is_alone =
                self.graph.term(subject).is_blank_node() && self.index.about(subject).len() == 1;
            return nothing_if(is_facet(iri) && is_alone && self.is(subject, sorts::REFERRED_TO));
        }
        if self.is(predicate, sorts::IDLE)
            && let Some(meant) = self.lost_prefix(subject, iri, sort)
        {
            return Err(Fault::Refused(format!(
                "{iri:?} is not declared, and may be a slip for {meant:?}; if it is meant, declare it"
            )));
        }
        let annotation = if self.is(predicate, ANNOTATION) {
            !self.is(predicate, sort) || sorts::is_no_individual(self.sorts[subject as usize])
        } else {
            self.is(subject, sorts::DESCRIBED | sorts::AXIOM)
                && !self.is(subject, sorts::INDIVIDUAL)
                && !(self.is(predicate, sorts::DECLARED | sorts::CHARACTERISED)
                    && self.is(predicate, sort))
        };
        if annotation { NOTHING } else { just(self.apply(&[op], &[predicate, subject, object])) }
    }
}
