//! A verified classification, and the files made from it.

use std::io::{self, Write};

use whycert_certs::el::{Concept, ConceptId, NOTHING, THING};
use whycert_check::Checked;
use whycert_kernel::{Classification, Statement};
use whycert_syntax::{Document, owl};

/// The subsumptions between the named classes of an ontology, and the types of its individuals.
pub struct Taxonomy<'a> {
    /// The ontology.
    pub ontology: &'a owl::Document,
    /// Whether an unsupported axiom might add to it.
    pub supported_part_only: bool,
    classification: &'a Classification,
}

impl<'a> Taxonomy<'a> {
    /// The classification, if one was verified.
    pub fn of(checked: &'a Checked) -> Option<Taxonomy<'a>> {
        let Document::Owl(ontology) = checked.document() else { return None };
        checked.findings().find_map(|finding| match &finding.statement {
            Statement::Classification(classification) => Some(Taxonomy {
                ontology,
                supported_part_only: finding.supported_part_only,
                classification,
            }),
            _ => None,
        })
    }

    /// Whether the ontology has no model. Every class is then unsatisfiable.
    pub fn is_inconsistent(&self) -> bool {
        self.classification.unsatisfiable.first() == Some(&THING)
    }

    /// The named classes, without `owl:Thing` and `owl:Nothing`.
    pub fn classes(&self) -> impl Iterator<Item = ConceptId> {
        self.all(Concept::Class)
    }

    /// The named individuals.
    pub fn individuals(&self) -> impl Iterator<Item = ConceptId> {
        self.all(Concept::Individual)
    }

    /// The named classes that can have no instance.
    pub fn unsatisfiable(&self) -> impl Iterator<Item = ConceptId> {
        self.classes().filter(|&class| self.is_unsatisfiable(class))
    }

    /// The classes and individuals that may have more superclasses than were found.
    pub fn open(&self) -> &[ConceptId] {
        &self.classification.open
    }

    /// The other named classes above a satisfiable class, or the types of an individual.
    pub fn superclasses(&self, subject: ConceptId) -> impl Iterator<Item = ConceptId> + Clone {
        self.above(subject, Concept::Class)
    }

    /// The other names of an individual.
    pub fn same_individuals(&self, individual: ConceptId) -> impl Iterator<Item = ConceptId> {
        self.above(individual, Concept::Individual)
    }

    /// The other named classes that are equivalent to a satisfiable class, or to `owl:Thing`.
    pub fn equivalents(&self, class: ConceptId) -> impl Iterator<Item = ConceptId> {
        self.superclasses(class).filter(move |&sup| self.is_below(sup, class))
    }

    /// The most specific classes strictly above a class, or the most specific types of an
    /// individual: one of each group of equivalent classes, and none that equals `owl:Thing`.
    pub fn direct_superclasses(&self, subject: ConceptId) -> Vec<ConceptId> {
        let is_class = self.kind(subject) == Concept::Class;
        let is_strict = |&sup: &ConceptId| {
            !(self.is_below(THING, sup) || (is_class && self.is_below(sup, subject)))
        };
        let mut candidates: Vec<_> = self.superclasses(subject).filter(is_strict).collect();
        // A class has more above it than any class that is strictly above it.
        candidates.sort_by_key(|&sup| std::cmp::Reverse(self.classification.above.of(sup).len()));
        let mut direct: Vec<ConceptId> = Vec::new();
        for sup in candidates {
            if !direct.iter().any(|&lower| self.is_below(lower, sup)) {
                direct.push(sup);
            }
        }
        direct.sort_unstable();
        direct
    }

    /// Each subsumption between two named classes; for an unsatisfiable one, `owl:Nothing` alone.
    pub fn pairs(&self) -> impl Iterator<Item = (ConceptId, ConceptId)> {
        self.classes().flat_map(|class| {
            let nothing = self.is_unsatisfiable(class).then_some(NOTHING);
            self.superclasses(class).chain(nothing).map(move |sup| (class, sup))
        })
    }

    /// The IRI of a named class or individual.
    pub fn iri(&self, name: ConceptId) -> &'a str {
        self.ontology.iri(name).unwrap_or_default()
    }

    /// The label or short name of a named class or individual.
    pub fn name(&self, name: ConceptId) -> String {
        let text = self.ontology.concept_text(name, owl::Notation::Manchester);
        match text.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            Some(individual) => individual.into(),
            None => text,
        }
    }

    /// Writes [`Taxonomy::pairs`] as IRIs with a tab between them.
    pub fn write_pairs(&self, out: &mut impl Write) -> io::Result<()> {
        self.pairs().try_for_each(|(sub, sup)| {
            [self.iri(sub), "\t", self.iri(sup), "\n"]
                .iter()
                .try_for_each(|it| out.write_all(it.as_bytes()))
        })
    }

    /// Writes the direct taxonomy in functional syntax.
    pub fn write_ontology(&self, out: &mut impl Write) -> io::Result<()> {
        if self.supported_part_only || !self.open().is_empty() {
            writeln!(out, "# Every axiom here is entailed, but more may be.")?;
        }
        writeln!(out, "Ontology(")?;
        for (kind, concept) in [("Class", Concept::Class), ("NamedIndividual", Concept::Individual)]
        {
            self.all(concept)
                .try_for_each(|it| writeln!(out, "Declaration({kind}(<{}>))", self.iri(it)))?;
        }
        let mut axiom = |keyword: &str, first: ConceptId, others: &[ConceptId]| {
            if others.is_empty() {
                return Ok(());
            }
            write!(out, "{keyword}(<{}>", self.iri(first))?;
            others.iter().try_for_each(|&it| write!(out, " <{}>", self.iri(it)))?;
            writeln!(out, ")")
        };
        if self.is_inconsistent() {
            axiom("SubClassOf", THING, &[NOTHING])?;
            return writeln!(out, ")");
        }
        axiom("EquivalentClasses", NOTHING, &self.unsatisfiable().collect::<Vec<_>>())?;
        axiom("EquivalentClasses", THING, &self.superclasses(THING).collect::<Vec<_>>())?;
        for class in self.classes().filter(|&it| !self.is_below(THING, it)) {
            let equivalents: Vec<_> = self.equivalents(class).collect();
            if equivalents.iter().all(|&other| class < other) {
                axiom("EquivalentClasses", class, &equivalents)?;
                self.direct_superclasses(class)
                    .iter()
                    .try_for_each(|&sup| axiom("SubClassOf", class, &[sup]))?;
            }
        }
        for individual in self.individuals() {
            let same: Vec<_> = self.same_individuals(individual).collect();
            if same.iter().all(|&other| individual < other) {
                axiom("SameIndividual", individual, &same)?;
            }
            for class in self.direct_superclasses(individual) {
                axiom("ClassAssertion", class, &[individual])?;
            }
        }
        writeln!(out, ")")
    }

    pub(super) fn is_unsatisfiable(&self, class: ConceptId) -> bool {
        self.is_inconsistent() || self.classification.unsatisfiable.binary_search(&class).is_ok()
    }

    /// For two different names, the first of them satisfiable.
    pub(super) fn is_below(&self, sub: ConceptId, sup: ConceptId) -> bool {
        sup == THING || self.classification.above.of(sub).binary_search(&sup).is_ok()
    }

    pub(super) fn kind(&self, concept: ConceptId) -> Concept {
        self.ontology.ontology().core.concepts[concept as usize]
    }

    fn all(&self, kind: Concept) -> impl Iterator<Item = ConceptId> {
        self.ontology.ontology().subjects().filter(move |&it| self.kind(it) == kind)
    }

    fn above(&self, subject: ConceptId, kind: Concept) -> impl Iterator<Item = ConceptId> + Clone {
        let above =
            if self.is_inconsistent() { &[] } else { self.classification.above.of(subject) };
        above.iter().copied().filter(move |&it| self.kind(it) == kind)
    }
}
