//! Which axioms the proofs of an ontology's certificate rest on.

use rustc_hash::FxHashSet;
use whycert_certs::dl::{self, Atom, Law, Literal};
use whycert_certs::el::ConceptId;
use whycert_certs::{AxiomId, Evidence, GoalId, StepId};
use whycert_kernel::Conclusion;
use whycert_syntax::Asked;
use whycert_verdict::el_citations;

use super::Derivation;

impl Derivation<'_> {
    /// The axioms that the proof of a goal cites, ascending.
    pub(crate) fn axioms(&self, goal: GoalId) -> Vec<AxiomId> {
        let mut axioms = Vec::new();
        self.steps(goal).into_iter().for_each(|step| self.visit_axioms(step, |it| axioms.push(it)));
        axioms.sort_unstable();
        axioms.dedup();
        axioms
    }

    /// The inclusions that are proved with none of these axioms, which are ascending.
    pub(crate) fn inclusions_without(&self, axioms: &[AxiomId]) -> FxHashSet<[ConceptId; 2]> {
        let (mut needs_one, mut standing) = (Vec::<bool>::new(), FxHashSet::default());
        for (step, premises) in StepId::all().zip(self.premises.iter()) {
            let mut needs = premises.iter().any(|&it| needs_one[it]);
            self.visit_axioms(step, |axiom| needs |= axioms.binary_search(&axiom).is_ok());
            needs_one.push(needs);
            standing.extend(self.inclusion(step).filter(|_| !needs));
        }
        standing
    }

    fn visit_axioms(&self, step: StepId, mut visit: impl FnMut(AxiomId)) {
        match (&self.checked.asked, self.checked.evidence()) {
            (Asked::Owl(_, asked), Evidence::El(evidence)) => {
                let part = el_citations(evidence.steps[step]).1;
                part.and_then(|it| asked.part(it)?.1).into_iter().for_each(visit);
            }
            (Asked::Owl(_, asked), Evidence::Dl(evidence)) => {
                for instance in &evidence.steps[step].instances {
                    if let Law::Part(part) | Law::Apart(part, ..) = instance.law {
                        asked.dl().ontology().parts[part].1.map(&mut visit);
                    }
                }
            }
            _ => {}
        }
    }

    /// The two concepts, if the step shows that one lies within the other.
    fn inclusion(&self, step: StepId) -> Option<[ConceptId; 2]> {
        let Evidence::Dl(evidence) = self.checked.evidence() else {
            let (Conclusion::Sub(sub, sup), supposed) = self.checked.verified.conclusion(step)?
            else {
                return None;
            };
            return supposed.is_none_or(|it| it == sub).then_some([sub, sup]);
        };
        let concept = |literal: Literal, holds: bool| match literal.atom {
            Atom::In(concept, dl::Term::Variable(0)) if literal.holds == holds => Some(concept),
            _ => None,
        };
        let [object, sub, sup] = evidence.steps[step].clause[..] else { return None };
        concept(object, false).filter(|&it| it == dl::THING)?;
        Some([concept(sub, false)?, concept(sup, true)?])
    }
}
