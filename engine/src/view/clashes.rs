//! The proofs of unsatisfiability within a verified classification.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::el::{ConceptId, NOTHING, Step};
use whycert_certs::{AxiomId, StepId};
use whycert_kernel::Conclusion;
use whycert_verdict::{Checked, el_citations};

use super::{Concepts, Taxonomy};

/// Which unsatisfiable classes are so because another is.
pub struct Clashes<'a> {
    concepts: Concepts<'a>,
    /// The first step that puts each concept below `Nothing`.
    steps: FxHashMap<ConceptId, StepId>,
    /// For a class whose proof passes through another unsatisfiable class: where following such
    /// proofs ends.
    origins: FxHashMap<ConceptId, ConceptId>,
    /// The unsatisfiable classes that the proof for another passes through last.
    parents: FxHashSet<ConceptId>,
}

impl<'a> Clashes<'a> {
    /// Takes time in proportion to the derivation of `checked`, whose view is `taxonomy`.
    pub fn of(checked: &'a Checked, taxonomy: &Taxonomy) -> Clashes<'a> {
        let concepts = Concepts::of(checked).expect("a taxonomy is of an ontology");
        let empty: FxHashSet<ConceptId> = taxonomy.unsatisfiable().collect();
        let (mut steps, mut parents) = (FxHashMap::default(), FxHashMap::default());
        // For each step, the last unsatisfiable class that its proof passes through.
        let mut passed: Vec<Option<ConceptId>> = Vec::new();
        let derivation = if empty.is_empty() { &[] } else { &concepts.evidence.steps[..] };
        for (id, &step) in (0..).zip(derivation) {
            let (conclusion, _) = checked.verified.conclusion(id).expect("the step was replayed");
            let reached = match conclusion {
                Conclusion::Sub(from, to) | Conclusion::Link(from, _, to) => {
                    Some(to).filter(|to| *to != from && empty.contains(to))
                }
                Conclusion::Exists(_) => None,
            };
            let last = reached.or_else(|| premises(id, step).find_map(|it| passed[it as usize]));
            passed.push(last);
            if let Conclusion::Sub(class, NOTHING) = conclusion
                && *steps.entry(class).or_insert(id) == id
                && empty.contains(&class)
            {
                parents.extend(last.map(|parent| (class, parent)));
                passed[id as usize] = Some(class);
            }
        }
        let origins = origins(taxonomy.unsatisfiable(), &parents);
        Clashes { concepts, steps, origins, parents: parents.into_values().collect() }
    }

    /// Whether another class has its fault from this one, as far as the proofs show.
    pub fn has_heir(&self, class: ConceptId) -> bool {
        self.parents.contains(&class)
    }

    /// The class that this one has its fault from, as far as the proofs show; perhaps itself.
    pub fn origin(&self, class: ConceptId) -> ConceptId {
        self.origins.get(&class).copied().unwrap_or(class)
    }

    /// The axioms that the proof for an unsatisfiable class cites, ascending.
    pub fn axioms(&self, class: ConceptId) -> Vec<AxiomId> {
        let mut waiting = Vec::from_iter(self.steps.get(&class).copied());
        let (mut seen, mut axioms) = (FxHashSet::default(), Vec::new());
        while let Some(id) = waiting.pop() {
            let step = self.concepts.evidence.steps[id as usize];
            waiting.extend(premises(id, step).filter(|&it| seen.insert(it)));
            axioms.extend(el_citations(step).1.and_then(|part| self.concepts.asked.part(part)?.1));
        }
        axioms.sort_unstable();
        axioms.dedup();
        axioms
    }
}

fn premises(id: StepId, step: Step) -> impl Iterator<Item = StepId> {
    el_citations(step).0.into_iter().flatten().map(move |back| id - back)
}

/// Follows `parents` to the end. A class on a cycle is its own origin.
fn origins(
    classes: impl Iterator<Item = ConceptId>,
    parents: &FxHashMap<ConceptId, ConceptId>,
) -> FxHashMap<ConceptId, ConceptId> {
    let mut origins = FxHashMap::default();
    for mut class in classes {
        let mut path = Vec::new();
        while !origins.contains_key(&class) {
            origins.insert(class, class);
            path.push(class);
            class = parents.get(&class).copied().unwrap_or(class);
        }
        let origin = origins[&class];
        origins.extend(path.into_iter().take_while(|&it| it != class).map(|it| (it, origin)));
    }
    origins
}
