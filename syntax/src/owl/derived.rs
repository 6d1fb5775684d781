//! Ontologies that are made from another, to ask what it cannot be asked itself.

use whycert_certs::AxiomId;
use whycert_certs::el::{Concept, ConceptId};

use super::document::Mention;
use super::print::{self, Notation};
use super::{Document, Op, Source, TermId, Terms};

/// `property some filler`, by the IRIs of an object property and a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Restriction<'a> {
    /// The property.
    pub property: &'a str,
    /// The class.
    pub filler: &'a str,
}

impl Restriction<'_> {
    fn term(self, terms: &mut Terms) -> TermId {
        let property = terms.leaf(Op::ObjectProperty, self.property);
        let filler = terms.leaf(Op::Class, self.filler);
        terms.intern(Op::ObjectSomeValuesFrom, &[property, filler])
    }
}

impl Document {
    /// A document of just these axioms. They keep their numbers and places, but not their ids.
    pub fn excerpt(&self, axioms: &[AxiomId]) -> Document {
        let mut terms = Terms::default();
        let copy = |&axiom: &AxiomId| {
            let first = self.mentions(axiom)[0].clone();
            Mention { term: terms.copy(self.terms(), first.term), ..first }
        };
        let mentions = axioms.iter().map(copy).collect();
        self.derive(terms, mentions, Vec::new())
    }

    /// The ontology with a new class above each restriction, and those *markers*. Nothing else is
    /// said of a marker, so a name lies within it just if it lies within the restriction.
    pub fn with_markers(&self, restrictions: &[Restriction]) -> (Document, Vec<ConceptId>) {
        let (mut terms, mut mentions) = (self.terms().clone(), self.mentions.clone());
        // A rule holds its names as text, so every text is searched.
        let mut namespace = String::from("urn:whycert:marker:");
        while terms.ids().any(|it| terms.text(it).contains(&namespace)) {
            namespace = format!("{namespace}{namespace}");
        }
        let iri = |position: usize| format!("{namespace}{position}");
        let number = mentions.iter().map(|it| it.number).max().unwrap_or(0) + 1;
        for (position, restriction) in restrictions.iter().enumerate() {
            let sides = [restriction.term(&mut terms), terms.leaf(Op::Class, &iri(position))];
            let term = terms.intern(Op::SubClassOf, &sides);
            mentions.push(Mention { term, number, source: Source::default() });
        }
        let marked = self.derive(terms, mentions, self.declared.clone());
        let marker = |position| marked.class(&iri(position)).expect("an axiom names it");
        let markers = (0..restrictions.len()).map(marker).collect();
        (marked, markers)
    }

    /// The axiom that a class or named individual of the ontology lies within a restriction.
    pub fn edge_text(&self, subject: ConceptId, edge: Restriction, notation: Notation) -> String {
        let (mut terms, iri) = (Terms::default(), self.iri(subject).unwrap_or_default());
        let restriction = edge.term(&mut terms);
        let (op, args) = match self.ontology().core.concepts[subject] {
            Concept::Individual => {
                (Op::ClassAssertion, [restriction, terms.leaf(Op::NamedIndividual, iri)])
            }
            _ => (Op::SubClassOf, [terms.leaf(Op::Class, iri), restriction]),
        };
        let axiom = terms.intern(op, &args);
        print::text(&terms, &self.names, axiom, notation)
    }

    /// One of the ontology's terms in any notation.
    pub fn term_text(&self, term: TermId, notation: Notation) -> String {
        print::text(self.terms(), &self.names, term, notation)
    }

    /// The IRI of the object property that has this name in a goal, or why there is none.
    pub fn object_property(&self, name: &str) -> Result<String, String> {
        // A whole argument needs no quotes or brackets to show where it ends.
        let resolve = |name: &str| self.names.resolve(name, &[Op::ObjectProperty]);
        let found = resolve(name).or_else(|why| resolve(&format!("<{name}>")).or(Err(why)));
        found.map(|(_, iri)| iri)
    }
}
