//! A propositional Horn graph of inferences.

use whycert_certs::el::ConceptId;
use whycert_certs::{AxiomId, Id, Lists};

use crate::failure::{Result, id};

pub(crate) type FactId = u32;

/// What an inference needs besides its premises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Always,
    Axiom(AxiomId),
    /// That the goal's left side is this concept.
    Supposing(ConceptId),
    /// It may be unsound, and is there to make the graph complete.
    Doubtful,
}

/// Inferences in the order in which they were found.
#[derive(Default)]
pub(crate) struct Recording {
    pub conclusions: Vec<FactId>,
    pub conditions: Vec<Condition>,
    pub premises: Lists<FactId>,
}

impl Recording {
    #[inline]
    pub fn push(&mut self, conclusion: FactId, condition: Condition, premises: &[FactId]) {
        self.conclusions.push(conclusion);
        self.conditions.push(condition);
        self.premises.push(premises.iter().copied());
    }

    pub fn finish(self) -> Result<Graph> {
        id(self.conclusions.len())?;
        let by_conclusion = Lists::grouped(self.conclusions.iter().copied().zip(0..));
        Ok(Graph { inferences: self, by_conclusion })
    }
}

/// Inferences that can be looked up by their conclusion.
pub(crate) struct Graph {
    pub inferences: Recording,
    by_conclusion: Lists<u32>,
}

impl Graph {
    pub fn concluding(
        &self,
        fact: FactId,
    ) -> impl ExactSizeIterator<Item = (Condition, &[FactId])> {
        let Recording { conditions, premises, .. } = &self.inferences;
        self.by_conclusion.of(fact).iter().map(|&it| (conditions[it as usize], premises.of(it)))
    }
}

/// For each id below `count`, whether `next` leads to it from one of `pending`.
pub(crate) fn reachable<I: Id>(
    count: usize,
    mut pending: Vec<I>,
    next: impl Fn(I) -> Vec<I>,
) -> Vec<bool> {
    let mut reached = vec![false; count];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reached[id.index()], true) {
            pending.extend(next(id));
        }
    }
    reached
}
