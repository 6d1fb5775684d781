//! Which axioms a goal needs, by propagation over its inferences.

use whycert_certs::{AxiomId, Lists};

use crate::{Budget, Error, Inferences};

/// Inferences, indexed by their premises.
pub struct Horn {
    graph: Inferences,
    users: Lists<u32>,
}

impl Horn {
    /// Indexes the inferences.
    pub fn new(graph: Inferences) -> Horn {
        let cited = (0..).zip(graph.premises.iter());
        let users =
            Lists::grouped(cited.flat_map(|(step, all)| all.iter().map(move |&it| (it, step))));
        Horn { graph, users }
    }

    /// The axioms that some inference needs, ascending.
    pub fn axioms(&self) -> Vec<AxiomId> {
        sorted(self.graph.steps.iter().filter_map(|it| it.axiom).collect())
    }

    /// The axioms of one derivation of the goal from those allowed, ascending.
    pub fn support(&self, is_allowed: impl Fn(AxiomId) -> bool) -> Option<Vec<AxiomId>> {
        let Inferences { facts, steps, premises } = &self.graph;
        let mut lacking: Vec<_> = premises.iter().map(<[u32]>::len).collect();
        let mut ready: Vec<u32> =
            (0..).zip(&lacking).filter(|it| *it.1 == 0).map(|it| it.0).collect();
        let (mut reasons, mut next) = (vec![None; (*facts).max(1) as usize], 0);
        while reasons[Inferences::GOAL as usize].is_none() {
            let id = *ready.get(next)?;
            next += 1;
            let step = steps[id as usize];
            if reasons[step.conclusion as usize].is_none() && step.axiom.is_none_or(&is_allowed) {
                reasons[step.conclusion as usize] = Some(id);
                for &user in self.users.of(step.conclusion) {
                    lacking[user as usize] -= 1;
                    ready.extend((lacking[user as usize] == 0).then_some(user));
                }
            }
        }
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
            if self.support(is_allowed).is_some() {
                left.retain(|&it| it != axiom);
            }
        }
        Ok(left)
    }
}

pub(super) fn sorted(mut axioms: Vec<AxiomId>) -> Vec<AxiomId> {
    axioms.sort_unstable();
    axioms.dedup();
    axioms
}
