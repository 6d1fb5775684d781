//! Root and derived unsatisfiable classes, by the proofs within a verified classification.

use hashbrown::{HashMap, HashSet};
use whycert_certs::dl::{self, Law};
use whycert_certs::el::{ConceptId, NOTHING, Step};
use whycert_certs::{AxiomId, Evidence, StepId};
use whycert_kernel::Conclusion;
use whycert_syntax::{Asked, owl};

use crate::{Checked, Taxonomy, el_citations};

/// Which unsatisfiable classes are so because another is.
pub struct RootCauses<'a> {
    asked: &'a owl::Asked<'a>,
    evidence: &'a Evidence,
    /// The first step that puts each concept below `Nothing`.
    steps: HashMap<ConceptId, StepId>,
    /// For a class whose proof passes through another unsatisfiable class: where following such
    /// proofs ends.
    roots: HashMap<ConceptId, ConceptId>,
    /// The unsatisfiable classes that the proof for another passes through last.
    parents: HashSet<ConceptId>,
}

impl<'a> RootCauses<'a> {
    /// Takes time in proportion to the derivation of `checked`, whose view is `taxonomy`.
    pub fn of(checked: &'a Checked, taxonomy: &Taxonomy) -> RootCauses<'a> {
        let (Asked::Owl(_, asked), evidence) = (&checked.asked, checked.evidence()) else {
            unreachable!("a taxonomy is of an ontology");
        };
        let empty: HashSet<ConceptId> = taxonomy.unsatisfiable().collect();
        let (mut steps, mut parents) = (HashMap::new(), HashMap::new());
        // For each step, the last unsatisfiable class that its proof passes through.
        let mut passed: Vec<Option<ConceptId>> = Vec::new();
        let derivation = match evidence {
            Evidence::El(evidence) if !empty.is_empty() => &evidence.steps[..],
            _ => &[],
        };
        if let Some((dl, evidence)) = checked.dl().filter(|_| !empty.is_empty()) {
            (steps, parents) = dl_parents(dl.ontology(), evidence, &empty);
        }
        for (id, &step) in StepId::all().zip(derivation) {
            let (conclusion, _) = checked.verified.conclusion(id).expect("the step was replayed");
            let reached = match conclusion {
                Conclusion::Sub(from, to) | Conclusion::Link(from, _, to) => {
                    Some(to).filter(|to| *to != from && empty.contains(to))
                }
                Conclusion::Exists(_) => None,
            };
            let last = reached.or_else(|| premises(id, step).find_map(|it| passed[it]));
            passed.push(last);
            if let Conclusion::Sub(class, NOTHING) = conclusion
                && *steps.entry(class).or_insert(id) == id
                && empty.contains(&class)
            {
                parents.extend(last.map(|parent| (class, parent)));
                passed[id] = Some(class);
            }
        }
        let roots = roots(taxonomy.unsatisfiable(), &parents);
        RootCauses { asked, evidence, steps, roots, parents: parents.into_values().collect() }
    }

    /// Whether another class has its fault from this one, as far as the proofs show.
    pub fn has_derived(&self, class: ConceptId) -> bool {
        self.parents.contains(&class)
    }

    /// The class that this one has its fault from, as far as the proofs show; perhaps itself.
    pub fn root(&self, class: ConceptId) -> ConceptId {
        self.roots.get(&class).copied().unwrap_or(class)
    }

    /// The axioms that the proof for an unsatisfiable class cites, ascending.
    pub fn axioms(&self, class: ConceptId) -> Vec<AxiomId> {
        let mut waiting = Vec::from_iter(self.steps.get(&class).copied());
        let (mut seen, mut axioms) = (HashSet::new(), Vec::new());
        while let Some(id) = waiting.pop() {
            if let Evidence::El(evidence) = self.evidence {
                let step = evidence.steps[id];
                waiting.extend(premises(id, step).filter(|&it| seen.insert(it)));
                axioms.extend(el_citations(step).1.and_then(|part| self.asked.part(part)?.1));
            } else if let Evidence::Dl(evidence) = self.evidence {
                let parts = &self.asked.dl().ontology().parts;
                for instance in &evidence.steps[id].instances {
                    match instance.law {
                        Law::Step(earlier) if seen.insert(earlier) => waiting.push(earlier),
                        Law::Part(part) | Law::Apart(part, ..) => axioms.extend(parts[part].1),
                        _ => {}
                    }
                }
            }
        }
        axioms.sort_unstable();
        axioms.dedup();
        axioms
    }
}

/// For each of the `empty` classes: the step that shows it empty, and another of them that this
/// proof puts an element in, if there is one.
fn dl_parents(
    ontology: &dl::Ontology,
    evidence: &dl::Evidence,
    empty: &HashSet<ConceptId>,
) -> (HashMap<ConceptId, StepId>, HashMap<ConceptId, ConceptId>) {
    let (mut steps, mut parents) = (HashMap::new(), HashMap::new());
    // For each step, the last two such classes. One may be the class that the proof is about.
    let mut passed: Vec<Vec<ConceptId>> = Vec::new();
    let operands = |concept: ConceptId| {
        ontology.concepts.get(concept.index()).map_or(&[][..], dl::Concept::operands)
    };
    for (id, step) in StepId::all().zip(&evidence.steps) {
        let mut own = Vec::new();
        for instance in &step.instances {
            let derived = match (instance.law, &instance.terms[..]) {
                (Law::Step(earlier), _) => {
                    own.extend(&passed[earlier]);
                    None
                }
                (Law::Part(part), _) => match &ontology.parts[part].0 {
                    dl::Part::Cover(members) => members.last(),
                    _ => None,
                },
                (Law::AndElim(and, position), _) => operands(and).get(position as usize),
                (Law::WitnessFiller, &[dl::Term::Witness(it)]) => {
                    operands(evidence.witnesses[it as usize].concept).first()
                }
                _ => None,
            };
            own.extend(
                derived
                    .filter(|it| !it.is_complement())
                    .map(|it| it.concept())
                    .filter(|it| empty.contains(it)),
            );
            own.dedup();
            own.drain(..own.len().saturating_sub(2));
        }
        if let [_, dl::Literal { atom: dl::Atom::In(class, x @ dl::Term::Variable(0)), .. }, _] =
            step.clause[..]
            && let [object, sub, sup] =
                [dl::THING, class, NOTHING].map(|it| dl::Expression::of(it).at(x))
            && step.clause == [!object, !sub, sup]
            && empty.contains(&class)
            && *steps.entry(class).or_insert(id) == id
        {
            parents.extend(own.iter().rfind(|&&it| it != class).map(|&parent| (class, parent)));
        }
        passed.push(own);
    }
    (steps, parents)
}

fn premises(id: StepId, step: Step) -> impl Iterator<Item = StepId> {
    el_citations(step).0.into_iter().flatten().map(move |back| id.minus(back))
}

/// Follows `parents` to the end. A class on a cycle is its own root.
fn roots(
    classes: impl Iterator<Item = ConceptId>,
    parents: &HashMap<ConceptId, ConceptId>,
) -> HashMap<ConceptId, ConceptId> {
    let mut roots = HashMap::new();
    for mut class in classes {
        let mut path = Vec::new();
        while !roots.contains_key(&class) {
            roots.insert(class, class);
            path.push(class);
            class = parents.get(&class).copied().unwrap_or(class);
        }
        let root = roots[&class];
        roots.extend(path.into_iter().take_while(|&it| it != class).map(|it| (it, root)));
    }
    roots
}
