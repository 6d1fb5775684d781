//! A verified classification.

use std::cmp::Reverse;

use hashbrown::HashSet;
use whycert_certs::Evidence;
use whycert_certs::el::{Concept, ConceptId, Goal, NOTHING, THING};
use whycert_kernel::{Classification, Statement};
use whycert_syntax::{Document, owl};

use crate::{Checked, Verdict};

/// The subsumptions between the named classes of an ontology, and the types of its individuals.
pub struct Taxonomy<'a> {
    /// The ontology.
    pub ontology: &'a owl::Document,
    /// The kernel's verdict on it. Its qualifications concern each "no" that is read from it.
    pub verdict: Verdict,
    classification: &'a Classification,
    checked: &'a Checked<'a>,
}

impl<'a> Taxonomy<'a> {
    /// The classification, if one was verified.
    pub fn of(checked: &'a Checked) -> Option<Taxonomy<'a>> {
        let Document::Owl(ontology) = checked.document() else { return None };
        let outcomes = checked.verified.outcomes().iter().enumerate();
        let all = outcomes.filter_map(|(position, it)| match &it.as_ref().ok()?.statement {
            Statement::Classification(classification) => Some(Taxonomy {
                ontology,
                verdict: checked.verdict(position),
                classification,
                checked,
            }),
            _ => None,
        });
        all.min_by_key(|it| it.open().len())
    }

    /// Whether one class or individual lies within another. None if it is not known to and `sub`
    /// is [open](Taxonomy::open), or if either is not a name of the ontology.
    pub fn subsumes(&self, sub: ConceptId, sup: ConceptId) -> Option<bool> {
        let is_name = |concept: ConceptId| {
            let concept = self.ontology.ontology().core.concepts.get(concept.index());
            matches!(
                concept,
                Some(Concept::Thing | Concept::Nothing | Concept::Class | Concept::Individual)
            )
        };
        if !is_name(sub) || !is_name(sup) {
            return None;
        }
        let holds =
            sub == sup || sub == NOTHING || self.is_unsatisfiable(sub) || self.is_below(sub, sup);
        (holds || self.open().binary_search(&sub).is_err()).then_some(holds)
    }

    /// Whether a goal is entailed, if it is about names alone and the classification says.
    pub fn entails(&self, goal: &Goal) -> Option<bool> {
        let each = goal.inclusions.iter().map(|&(sub, sup)| self.subsumes(sub, sup));
        let holds = !each.collect::<Option<Vec<_>>>()?.contains(&false);
        (holds || goal.exact).then_some(holds)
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

    /// The properties that have no instance in the classification's models. Whether they can have
    /// one takes a further proof.
    pub fn doubtful_properties(&self) -> Vec<owl::Property> {
        if let Some((dl, evidence)) = self.checked.dl() {
            let whole =
                evidence.models.iter().filter(|it| it.axioms == whycert_certs::dl::Axioms::ALL);
            let roles: HashSet<_> =
                whole.flat_map(|it| &it.edges).flat_map(|it| &it.roles).collect();
            let used: HashSet<_> = roles.into_iter().filter_map(|&it| dl.property(it)).collect();
            let sort = |role| self.ontology.ontology().core.roles[role];
            return self
                .ontology
                .properties()
                .filter(|it| !used.contains(&(&*it.iri, sort(it.role))))
                .collect();
        }
        let Evidence::El(evidence) = self.checked.evidence() else { return Vec::new() };
        let edges = evidence.models.iter().flat_map(|model| model.edges.items());
        let used: HashSet<_> = edges.map(|edge| edge.0).collect();
        self.ontology.properties().filter(|it| !used.contains(&it.role)).collect()
    }

    /// How many axioms the classification uses only in part, or not at all.
    pub fn unsupported(&self) -> usize {
        self.checked
            .dl()
            .map_or_else(|| self.ontology.left_out().len(), |it| it.0.ontology().partial.len())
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
        let count = |name| self.count_above(name);
        // Equivalent classes have the same names above them, as far as those are known.
        let least = if self.open().is_empty() { count(class).saturating_sub(1) } else { 0 };
        self.superclasses(class)
            .filter(move |&sup| count(sup) >= least && self.is_below(sup, class))
    }

    /// The most specific classes strictly above a class, or the most specific types of an
    /// individual: one of each group of equivalent classes, and none that equals `owl:Thing`.
    pub fn direct_superclasses(&self, subject: ConceptId) -> Vec<ConceptId> {
        let is_class = self.kind(subject) == Concept::Class;
        let is_strict = |&sup: &ConceptId| {
            !(self.is_below(THING, sup) || (is_class && self.is_below(sup, subject)))
        };
        let (above, all) = (&self.classification.above, Vec::from_iter(self.superclasses(subject)));
        // A class has more above it than any class that is strictly above it.
        let specificity = |(position, &sup): (usize, _)| (Reverse(above.of(sup).len()), position);
        let mut candidates = Vec::from_iter(all.iter().enumerate().map(specificity));
        candidates.sort_unstable();
        let (mut direct, mut is_indirect) = (Vec::new(), vec![false; all.len()]);
        for (_, position) in candidates {
            if !is_indirect[position] && is_strict(&all[position]) {
                direct.push(all[position]);
                let higher = above.of(all[position]).iter();
                higher.flat_map(|it| all.binary_search(it)).for_each(|it| is_indirect[it] = true);
            }
        }
        direct.sort_unstable();
        direct
    }

    /// Each subsumption between two named classes; for an unsatisfiable one, `owl:Nothing` alone.
    pub fn pairs(&self) -> impl Iterator<Item = (ConceptId, ConceptId)> {
        self.classes().flat_map(|class| self.paired_with(class).map(move |sup| (class, sup)))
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

    /// The second members of the [`Taxonomy::pairs`] of one class.
    pub fn paired_with(&self, class: ConceptId) -> impl Iterator<Item = ConceptId> {
        self.superclasses(class).chain(self.is_unsatisfiable(class).then_some(NOTHING))
    }

    /// The number of names above a class or individual.
    pub fn count_above(&self, subject: ConceptId) -> usize {
        self.classification.above.of(subject).len()
    }

    /// Whether a class or individual is known to lie within `owl:Nothing`.
    pub fn is_unsatisfiable(&self, class: ConceptId) -> bool {
        self.is_inconsistent() || self.classification.unsatisfiable.binary_search(&class).is_ok()
    }

    /// Whether [`Taxonomy::subsumes`] says yes, for two different names, the first satisfiable.
    pub fn is_below(&self, sub: ConceptId, sup: ConceptId) -> bool {
        sup == THING || self.classification.above.of(sub).binary_search(&sup).is_ok()
    }

    /// Whether the concept is a class, an individual or something else.
    pub fn kind(&self, concept: ConceptId) -> Concept {
        self.ontology.ontology().core.concepts[concept]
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
