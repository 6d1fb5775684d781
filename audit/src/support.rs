//! Which axioms a goal needs: by propagation over its inferences, or in OWL 2 DL by search.

use std::ops::ControlFlow::{Break, Continue};

use whycert_certs::{AxiomId, GoalId, Id, dl};
use whycert_prover::{Budget, Error, Inference, Inferences, Propagation};

/// A goal, for asking which axioms derive it.
pub enum Support<'a> {
    Traced {
        graph: Inferences,
        propagation: Propagation,
    },
    /// No axioms but the ascending `axioms` are tried.
    Searched {
        form: &'a dl::Ontology,
        goal: GoalId,
        axioms: Vec<AxiomId>,
        budget: &'a Budget,
    },
}

impl Support<'_> {
    /// Indexes the inferences.
    pub fn new(graph: Inferences) -> Self {
        Support::Traced { propagation: Propagation::new(graph.premises.iter()), graph }
    }

    /// The axioms that some derivation may need, ascending.
    pub fn axioms(&self) -> Vec<AxiomId> {
        match self {
            Support::Traced { graph, .. } => {
                sorted(graph.steps.iter().filter_map(|it| it.axiom).collect())
            }
            Support::Searched { axioms, .. } => axioms.clone(),
        }
    }

    /// The axioms of one derivation of the goal from those allowed, ascending.
    pub fn find(&self, is_allowed: impl Fn(AxiomId) -> bool) -> Option<Vec<AxiomId>> {
        let (Inferences { facts, steps, premises }, propagation) = match self {
            Support::Traced { graph, propagation } => (graph, propagation),
            Support::Searched { form, goal, axioms, budget } => {
                let allowed = axioms.iter().copied().filter(|&it| is_allowed(it));
                return whycert_prover::dl::proof_from(form, *goal, allowed.collect(), budget);
            }
        };
        let mut reasons = vec![None; (*facts).max(1) as usize];
        propagation.run(|id| {
            let Inference { conclusion, axiom } = steps[id as usize];
            if reasons[conclusion as usize].is_some() || !axiom.is_none_or(&is_allowed) {
                return Continue(None);
            }
            reasons[conclusion as usize] = Some(id);
            if conclusion == Inferences::GOAL { Break(()) } else { Continue(Some(conclusion)) }
        });
        reasons[Inferences::GOAL as usize]?;
        let (mut axioms, mut wanted) = (Vec::new(), vec![Inferences::GOAL]);
        while let Some(fact) = wanted.pop() {
            if let Some(id) = reasons[fact as usize].take() {
                axioms.extend(steps[id as usize].axiom);
                wanted.extend(premises.of(id));
            }
        }
        Some(sorted(axioms))
    }

    /// A minimal part of `optional` that entails the goal with the kept axioms, ascending. All of
    /// it must. The earlier an axiom comes, the sooner it is dropped.
    pub fn contract(
        &self,
        optional: &[AxiomId],
        is_kept: impl Fn(AxiomId) -> bool,
        budget: &Budget,
    ) -> Result<Vec<AxiomId>, Error> {
        let mut left = sorted(optional.to_vec());
        for &axiom in optional {
            budget.allows(0)?;
            let is_allowed = |it| it != axiom && (is_kept(it) || left.binary_search(&it).is_ok());
            if self.find(is_allowed).is_some() {
                left.retain(|&it| it != axiom);
            }
        }
        Ok(left)
    }
}

pub(crate) fn sorted<I: Id>(mut ids: Vec<I>) -> Vec<I> {
    ids.sort_unstable();
    ids.dedup();
    ids
}
