//! The claims that are about a whole classification.

use whycert_certs::el::{Concept, ConceptId, NOTHING, Part, THING};
use whycert_kernel::{Classification, Statement};
use whycert_syntax::{Document, owl};
use whycert_verdict::Checked;

use crate::ruling::{Breach, Ruling, Truth};

/// A verified classification.
pub(crate) struct Taxonomy<'a> {
    checked: &'a Checked<'a>,
    ontology: &'a owl::Document,
    all: &'a Classification,
    supported_part_only: bool,
}

impl<'a> Taxonomy<'a> {
    pub fn of(checked: &'a Checked<'a>) -> Option<Taxonomy<'a>> {
        let Document::Owl(ontology) = checked.document() else { return None };
        checked.findings().find_map(|finding| {
            let Statement::Classification(all) = &finding.statement else { return None };
            let supported_part_only = finding.supported_part_only;
            Some(Taxonomy { checked, ontology, all, supported_part_only })
        })
    }

    /// Whether every named class can have an instance.
    pub fn coherence(&self, limit: usize) -> Option<Ruling> {
        let empty = self.unsatisfiable();
        let named =
            |&class: &ConceptId| (self.name(class), self.ontology.subsumption_goal(class, NOTHING));
        let first = empty.iter().take(limit).map(named);
        self.ruling(Breach::listing(empty.len(), "unsatisfiable class", first))
    }

    /// Whether equivalent classes, `owl:Thing` and `owl:Nothing` among them, are always joined by
    /// `EquivalentClasses` axioms.
    pub fn equivalences(&self, limit: usize) -> Option<Ruling> {
        let mut asserted = Groups((0..).take(self.concepts().len()).collect());
        for classes in self.ontology.asserted_equivalences() {
            classes.windows(2).for_each(|pair| _ = asserted.join(pair[0], pair[1]));
        }
        let is_above = |sub, sup| self.all.above.of(sub).binary_search(&sup).is_ok();
        let mutual = (0..).zip(self.all.above.iter()).flat_map(|(sub, above)| {
            let is_class = move |it| it == THING || self.checked.is_class(it);
            let is_equal = move |&&sup: &&ConceptId| {
                sub < sup && is_class(sub) && is_class(sup) && (sub == THING || is_above(sup, sub))
            };
            above.iter().filter(is_equal).map(move |&sup| (sub, sup))
        });
        let empty = self.unsatisfiable().into_iter().map(|class| (class, NOTHING));
        // Joining them leaves out the pairs that follow from those before.
        let pairs: Vec<_> = empty.chain(mutual).filter(|&(a, b)| asserted.join(a, b)).collect();
        let named = |&(a, b): &(ConceptId, ConceptId)| {
            let [x, y] = [a, b].map(|it| self.ontology.concept_text(it, owl::Notation::Canonical));
            let goal = match b {
                NOTHING => self.ontology.subsumption_goal(a, b),
                _ => format!("EquivalentClasses({x} {y})").into(),
            };
            (format!("{} EquivalentTo {}", self.name(a), self.name(b)), goal)
        };
        let first = pairs.iter().take(limit).map(named);
        self.ruling(Breach::listing(pairs.len(), "unasserted equivalence", first))
    }

    /// A breach is a "yes", which stands. That there is none is a "no" about every class.
    fn ruling(&self, mut breach: Breach) -> Option<Ruling> {
        if self.all.unsatisfiable.contains(&THING) {
            let goals = vec![self.ontology.subsumption_goal(THING, NOTHING)];
            breach = Breach { message: "the ontology is inconsistent".into(), goals };
        }
        if !breach.goals.is_empty() {
            return Some(Ruling { truth: Truth::False(breach), supported_part_only: false });
        }
        let supported_part_only = self.supported_part_only;
        self.all.open.is_empty().then_some(Ruling { truth: Truth::True, supported_part_only })
    }

    /// The unsatisfiable classes. Those that are told to need another one come last.
    fn unsatisfiable(&self) -> Vec<ConceptId> {
        let mut classes = self.all.unsatisfiable.clone();
        classes.retain(|&it| self.checked.is_class(it));
        if classes.len() < 2 {
            return classes;
        }
        let mut needs_one: Vec<bool> = Vec::new();
        for (id, concept) in (0..).zip(self.concepts()) {
            needs_one.push(match *concept {
                Concept::And(a, b) => needs_one[a as usize] || needs_one[b as usize],
                Concept::Some(_, filler) => needs_one[filler as usize],
                _ => classes.binary_search(&id).is_ok(),
            });
        }
        let mut is_derived = vec![false; needs_one.len()];
        for (part, _) in &self.ontology.ontology().core.parts {
            if let Part::Sub(sub, sup) = *part {
                is_derived[sub as usize] |= needs_one[sup as usize];
            }
        }
        classes.sort_by_key(|&class| is_derived[class as usize]);
        classes
    }

    fn concepts(&self) -> &'a [Concept] {
        &self.ontology.ontology().core.concepts
    }

    fn name(&self, class: ConceptId) -> String {
        self.ontology.concept_text(class, owl::Notation::Manchester)
    }
}

/// Disjoint sets of concepts: each points towards the one that stands for its set.
struct Groups(Vec<ConceptId>);

impl Groups {
    /// Whether the two were in different sets.
    fn join(&mut self, a: ConceptId, b: ConceptId) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a as usize] = b;
        a != b
    }

    fn root(&mut self, mut concept: ConceptId) -> ConceptId {
        while self.0[concept as usize] != concept {
            self.0[concept as usize] = self.0[self.0[concept as usize] as usize];
            concept = self.0[concept as usize];
        }
        concept
    }
}
