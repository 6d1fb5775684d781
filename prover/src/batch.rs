//! The entry points that serve both logics.

use rayon::prelude::*;
use whycert_certs::{Claim, Evidence, Explanation, GoalId, Questions, Theory};

use crate::explain::{Explainer, Kind, Request, Stats};
use crate::{Budget, Error, Inferences, Proof};

/// Explanations with what they cost.
#[derive(Clone, Debug)]
pub struct Explained {
    /// A claim for each group of goals, in order. A group has none if the run was stopped before
    /// anything was found for it.
    pub proof: Proof,
    /// One for each claim.
    pub stats: Vec<Stats>,
}

/// Decides each goal.
///
/// # Panics
///
/// If the theory and the questions are of different logics.
pub fn prove(_theory: &Theory, _questions: &Questions, _budget: &Budget) -> Result<Proof, Error> {
    Err(Error::Stopped)
}

/// For each group of goals, the minimal sets of axioms that entail one of them.
///
/// If none is entailed, the list is empty and complete.
///
/// # Panics
///
/// If the theory and the questions are of different logics, or a group names no goal of theirs.
pub fn justify(
    theory: &Theory,
    questions: &Questions,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    explain(Kind::Justifications, Tracer::new(theory, questions, budget)?, groups, request, budget)
}

/// For each group of goals, the minimal sets of axioms without which none of them is entailed.
///
/// If none is entailed, the empty set is the one repair. If the kept axioms entail one, the list is
/// empty and complete.
///
/// # Panics
///
/// If the theory and the questions are of different logics, or a group names no goal of theirs.
pub fn repair(
    theory: &Theory,
    questions: &Questions,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    explain(Kind::Repairs, Tracer::new(theory, questions, budget)?, groups, request, budget)
}

fn explain(
    kind: Kind,
    tracer: Tracer,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    let explainer = Explainer::new(kind, request, budget);
    let answer = |goals: &Vec<GoalId>| {
        budget.allows(0).ok()?;
        let answer = explainer.explain(&tracer.inferences(goals)).ok()?;
        let (goals, keep) = (goals.clone(), explainer.keep().to_vec());
        let list = Explanation { goals, keep, sets: answer.sets, coverage: answer.coverage };
        let claim = match kind {
            Kind::Justifications => Claim::Justifications(list),
            Kind::Repairs => Claim::Repairs(list),
        };
        Some((claim, answer.stats))
    };
    // One goal can take a thousand times as long as the next, so each is a job of its own.
    let (claims, stats): (Vec<_>, Vec<_>) = match groups {
        [goals] => answer(goals).into_iter().unzip(),
        _ => groups.par_iter().with_max_len(1).filter_map(answer).unzip(),
    };
    if claims.is_empty() {
        budget.allows(0)?;
    }
    Ok(Explained { proof: Proof { claims, evidence: tracer.into_evidence() }, stats })
}

struct Tracer;

impl Tracer {
    fn new(_: &Theory, _: &Questions, _: &Budget) -> Result<Tracer, Error> {
        Err(Error::Stopped)
    }

    fn inferences(&self, _: &[GoalId]) -> Inferences {
        Inferences::default()
    }

    fn into_evidence(self) -> Evidence {
        Evidence::El(Default::default())
    }
}
