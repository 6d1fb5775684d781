//! An ontology as read: its core form, and the way back from there to the user's files and names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;
use whycert_certs::el::{Axiom, ConceptId, Ontology, Part};
use whycert_certs::{AxiomId, Text, Theory};

use super::canonical::{self, canonicalise};
use super::metadata::Metadata;
use super::names::Names;
use super::print::{self, Expressions, Notation};
use super::reduce::Tables;
use super::vocabulary::is_built_in;
use super::{Builder, Kind, Logic, Op, Source, TermId, Terms, anonymous};
use crate::Place;

/// An ontology with its imports.
#[derive(Clone, Debug)]
pub struct Document {
    theory: Theory,
    pub(super) tables: Arc<Tables>,
    pub(super) names: Arc<Names>,
    /// The term of each axiom, ascending.
    pub(super) axioms: Vec<TermId>,
    /// Sorted by term, then by number.
    pub(super) mentions: Vec<Mention>,
    pub(super) declared: Vec<TermId>,
    files: Vec<Arc<Path>>,
    catalog: Option<PathBuf>,
    catalogs: Vec<PathBuf>,
    pub(super) annotation_properties: HashSet<String>,
    pub(super) metadata: Arc<Metadata>,
    logic: Logic,
}

/// One place where an axiom is written.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub term: TermId,
    /// From 1, in source order.
    pub number: u32,
    pub source: Source,
}

impl Document {
    /// Puts what the readers have found into canonical form, and reduces it.
    pub fn new(builder: Builder) -> Document {
        let Builder { terms, axioms, declared, files, labels, prefixes, .. } = builder;
        let mentions =
            (1..).zip(axioms).map(|(number, (term, source))| Mention { term, number, source });
        let names = |tables| Arc::new(Names::new(tables, labels, prefixes));
        let annotation_properties = builder.annotation_properties;
        let document = Document::assemble(terms, mentions.collect(), declared, names);
        Document {
            files,
            catalog: builder.catalog,
            catalogs: builder.catalogs,
            annotation_properties,
            metadata: Arc::new(builder.metadata),
            ..document
        }
    }

    fn assemble(
        mut terms: Terms,
        mut mentions: Vec<Mention>,
        mut declared: Vec<TermId>,
        names: impl FnOnce(Arc<Tables>) -> Arc<Names>,
    ) -> Document {
        let mut roots: Vec<TermId> = mentions.iter().map(|it| it.term).collect();
        anonymous::relabel(&mut terms, &mut roots);
        declared.retain(|&it| !is_built_in(terms.op(it), terms.text(it)));
        roots.extend(declared);
        let (terms, mut roots) = canonicalise(terms, &roots);
        let declared = roots.split_off(mentions.len());
        mentions.iter_mut().zip(roots).for_each(|(mention, term)| mention.term = term);
        mentions.sort_by_cached_key(|it| u64::from(it.term) << 32 | u64::from(it.number));

        let source = canonical::digest(&terms);
        let axioms: Vec<TermId> =
            terms.ids().filter(|&it| terms.op(it).kind() == Kind::Axiom).collect();
        let mut tables = Tables::new(terms);
        let (extents, core) = tables.reduce_axioms(&axioms);
        let theory = Theory::El(Ontology { source, axioms: extents, core });
        let tables = Arc::new(tables);
        let (files, catalogs, annotation_properties) = Default::default();
        let names = names(tables.clone());
        Document {
            theory,
            tables,
            names,
            axioms,
            mentions,
            declared,
            files,
            catalog: None,
            catalogs,
            annotation_properties,
            metadata: Arc::default(),
            logic: Logic::default(),
        }
    }

    /// A document of other axioms, with the files, labels and prefixes of this one.
    pub(super) fn derive(
        &self,
        terms: Terms,
        axioms: Vec<Mention>,
        declared: Vec<TermId>,
    ) -> Document {
        let document = Document::assemble(terms, axioms, declared, |_| self.names.clone());
        let annotation_properties = self.annotation_properties.clone();
        let (files, metadata) = (self.files.clone(), self.metadata.clone());
        Document { files, annotation_properties, metadata, logic: self.logic, ..document }
    }

    /// What the files would give with every copy of these axioms cut out. The other axioms keep
    /// their numbers and places, but not their ids.
    pub fn without(&self, axioms: &[AxiomId]) -> Document {
        let removed: HashSet<TermId> = axioms.iter().map(|&it| self.axioms[it]).collect();
        let kept = self.mentions.iter().filter(|it| !removed.contains(&it.term));
        self.derive(self.terms().clone(), kept.cloned().collect(), self.declared.clone())
    }

    /// The axiom of this ontology that says the same as an axiom of another, if it has one.
    pub fn counterpart(&self, other: &Document, axiom: AxiomId) -> Option<AxiomId> {
        self.axiom_of(self.terms().find_copy(other.terms(), other.axiom_term(axiom))?)
    }

    /// The axiom that is this term, if it is one.
    pub fn axiom_of(&self, term: TermId) -> Option<AxiomId> {
        self.axioms.binary_search(&term).ok().map(AxiomId::from_index)
    }

    /// The term of an axiom.
    pub fn axiom_term(&self, axiom: AxiomId) -> TermId {
        self.axioms[axiom]
    }

    /// The concept that a term has become, if the reduction met it.
    pub fn concept_of(&self, term: TermId) -> Option<ConceptId> {
        self.tables.concept_of(term)
    }

    /// A term of another table, such as an axiom that is gone, with this ontology's labels.
    pub fn foreign_text(&self, terms: &Terms, term: TermId) -> String {
        print::text(terms, &self.names, term, Notation::Manchester)
    }

    /// The same ontology, of which so much is asked about.
    pub fn with_logic(self, logic: Logic) -> Document {
        Document { logic, ..self }
    }

    /// How much of it is asked about. This changes neither the theory nor its digest.
    pub fn logic(&self) -> Logic {
        self.logic
    }

    /// Whether it declares nothing and only asserts its own names of individuals, as any RDF does.
    /// Nothing could contradict that.
    pub fn is_mere_data(&self) -> bool {
        let terms = self.terms();
        let is_plain = |&name: &TermId| {
            terms.op(name).is_entity() && !is_built_in(terms.op(name), terms.text(name))
        };
        self.declared.is_empty()
            && self.axioms.iter().all(|&axiom| match terms.op(axiom) {
                Op::ClassAssertion | Op::ObjectPropertyAssertion | Op::DataPropertyAssertion => {
                    is_plain(&terms.args(axiom)[0])
                }
                op => op == Op::Unmapped,
            })
    }

    /// Whether an axiom is a DL-safe rule.
    pub fn has_rules(&self) -> bool {
        self.axioms.iter().any(|&it| self.terms().op(it) == Op::DLSafeRule)
    }

    /// The theory that certificates are checked against.
    pub fn theory(&self) -> &Theory {
        &self.theory
    }

    /// The same, as an ontology.
    pub fn ontology(&self) -> &Ontology {
        match &self.theory {
            Theory::El(ontology) => ontology,
            Theory::Datalog(_) => unreachable!("an OWL document holds an ontology"),
        }
    }

    /// The canonical terms, and then those that the reduction makes.
    pub fn terms(&self) -> &Terms {
        &self.tables.terms
    }

    /// The files read, by [`super::FileId`].
    pub fn files(&self) -> &[Arc<Path>] {
        &self.files
    }

    /// The catalog that it was read with, if one was named.
    pub fn catalog(&self) -> Option<&Path> {
        self.catalog.as_deref()
    }

    /// The files read, and the catalogs that led to them: all that must not be overwritten.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.files.iter().map(|it| it.to_path_buf()).chain(self.catalogs.clone()).collect()
    }

    /// The axioms in the order in which they are first written.
    pub fn source_order(&self) -> Vec<AxiomId> {
        let mut axioms: Vec<AxiomId> = AxiomId::below(self.axioms.len()).collect();
        axioms.sort_by_cached_key(|&axiom| self.axiom_number(axiom));
        axioms
    }

    /// The position from 1 of the axiom's first copy among the logical axioms as written.
    pub fn axiom_number(&self, axiom: AxiomId) -> u32 {
        self.mentions(axiom)[0].number
    }

    /// Where the axiom is first written.
    pub fn axiom_place(&self, axiom: AxiomId) -> Place {
        let Source { file, line, .. } = self.mentions(axiom)[0].source;
        Place { file: self.files[file as usize].clone(), line, column: 0 }
    }

    /// Where each copy of the axiom is written.
    pub fn axiom_sources(&self, axiom: AxiomId) -> impl Iterator<Item = &Source> {
        self.mentions(axiom).iter().map(|it| &it.source)
    }

    pub(super) fn mentions(&self, axiom: AxiomId) -> &[Mention] {
        let term = self.axioms[axiom];
        let from = &self.mentions[self.mentions.partition_point(|it| it.term < term)..];
        &from[..from.partition_point(|it| it.term == term)]
    }

    /// The axiom in Manchester syntax, with labels.
    pub fn axiom_text(&self, axiom: AxiomId) -> String {
        self.axiom_in(axiom, Notation::Manchester)
    }

    /// The axiom in any notation.
    pub fn axiom_in(&self, axiom: AxiomId, notation: Notation) -> String {
        print::text(self.terms(), &self.names, self.axioms[axiom], notation)
    }

    /// The axioms that the EL form says only in part, or not at all, in source order.
    pub fn left_out(&self) -> Vec<AxiomId> {
        let partial =
            AxiomId::all().zip(&self.ontology().axioms).filter(|(_, it)| **it == Axiom::Partial);
        let mut axioms: Vec<AxiomId> = partial.map(|(id, _)| id).collect();
        axioms.sort_by_cached_key(|&axiom| self.axiom_number(axiom));
        axioms
    }

    /// The same for either form.
    pub fn left_out_of(&self, logic: Logic) -> Vec<AxiomId> {
        let mut axioms = self.left_out();
        if let (Logic::Dl, false, Ok(asked)) = (logic, axioms.is_empty(), self.ask(&[])) {
            axioms.clone_from(&asked.dl().ontology().partial);
            axioms.sort_by_cached_key(|&axiom| self.axiom_number(axiom));
        }
        axioms
    }

    /// How many axioms of each kind the EL form leaves out, the commonest first.
    pub fn left_out_by_kind(&self) -> Vec<(&'static str, usize)> {
        self.count_by_kind(&self.left_out())
    }

    /// How many of these axioms are of each kind, the commonest first.
    pub fn count_by_kind(&self, axioms: &[AxiomId]) -> Vec<(&'static str, usize)> {
        let mut counts = BTreeMap::new();
        for &axiom in axioms {
            *counts.entry(self.terms().op(self.axioms[axiom]).name()).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// For each `EquivalentClasses` axiom, the class names among its operands.
    pub fn asserted_equivalences(&self) -> impl Iterator<Item = Vec<ConceptId>> {
        let terms = self.terms();
        let names = move |&axiom: &TermId| {
            let classes = terms.args(axiom).iter().filter(|&&it| terms.op(it) == Op::Class);
            classes.filter_map(|&it| self.tables.concept_of(it)).collect()
        };
        self.axioms.iter().filter(move |&&it| terms.op(it) == Op::EquivalentClasses).map(names)
    }

    /// The IRI of a class, datatype or named individual of the ontology.
    pub fn iri(&self, concept: ConceptId) -> Option<&str> {
        let term = self.tables.concepts.get(concept.index())?.1?;
        self.terms().op(term).is_entity().then(|| self.terms().text(term))
    }

    /// The class with this IRI.
    pub fn class(&self, iri: &str) -> Option<ConceptId> {
        self.tables.concept_of(self.terms().find_leaf(Op::Class, iri)?)
    }

    /// The named individual with this IRI.
    pub fn individual(&self, iri: &str) -> Option<ConceptId> {
        self.tables.concept_of(self.terms().find_leaf(Op::NamedIndividual, iri)?)
    }

    /// A concept of the ontology as a class expression.
    pub fn concept_text(&self, concept: ConceptId, notation: Notation) -> String {
        Expressions::new(&self.tables, &[]).text(&self.names, notation, |it| it.concept(concept))
    }

    /// A goal for [`Document::reread`]: that one class or individual lies within another.
    pub fn subsumption_goal(&self, sub: ConceptId, sup: ConceptId) -> Text {
        let expressions = Expressions::new(&self.tables, &[]);
        expressions
            .text(&self.names, Notation::Canonical, |it| it.part(&Part::Sub(sub, sup)))
            .into()
    }
}
