//! Whether goals follow from a shared theory, many in one run of the prover and the kernel.

use rayon::prelude::*;
use whycert_certs::datalog::Step;
use whycert_certs::dl::Law;
use whycert_certs::{Claim, Evidence, Theory};
use whycert_kernel::{Statement, Verified};
use whycert_syntax::Document;
use whycert_verdict::{datalog_premises, el_citations};

use super::{SharedTheory, ground, is_ground};
use crate::ungraded::Result;
use crate::{Outcome, Settings};

/// More goals than this are quicker in one run than one by one.
const FEW_GOALS: usize = 16;

/// What the kernel verified of a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Settled {
    /// With the depth of our proof.
    Entailed(u32),
    NotEntailed,
    Undefined,
}

impl SharedTheory {
    /// Settles the goals of many tasks at once, and keeps the results. One that fails is left for
    /// its own task to try.
    pub fn settle_ahead(&self, mut goals: Vec<&str>, settings: &Settings) {
        goals.sort_unstable();
        goals.dedup();
        goals.retain(|it| !self.settled().contains_key(*it));
        let goals: Vec<_> =
            goals.into_par_iter().filter(|it| is_ground(&self.document, it)).collect();
        let found = if goals.len() > 1 {
            prove(&self.document, &goals, settings).unwrap_or_default()
        } else {
            Vec::new()
        };
        let is_final = |it: &Result<Settled>| {
            it.as_ref().err().is_none_or(|it| it.outcome == Outcome::Unsupported)
        };
        self.settled()
            .extend(goals.into_iter().map(Into::into).zip(found).filter(|it| is_final(&it.1)));
    }

    pub fn settle(&self, goals: &[&str], settings: &Settings) -> Result<Vec<Settled>> {
        let known = |goal: &&str| {
            let earlier = self.settled().get(*goal).cloned();
            earlier.or_else(|| self.settle_quickly(goal, settings).map(Ok))
        };
        let known: Option<Vec<_>> = goals.iter().take(FEW_GOALS).map(known).collect();
        let known = known.filter(|it| it.len() == goals.len());
        known.map_or_else(|| prove(&self.document, goals, settings), Ok)?.into_iter().collect()
    }

    /// From a module of a large ontology, or from its classification.
    fn settle_quickly(&self, goal: &str, settings: &Settings) -> Option<Settled> {
        let module = self.module(Vec::new(), &[goal], &[])?;
        match prove(&module, &[goal], settings).as_deref() {
            Ok(&[Ok(found @ Settled::Entailed(_))]) => Some(found),
            _ => self.is_classified_apart(goal, settings).then_some(Settled::NotEntailed),
        }
    }

    /// Whether none of the goals follows.
    pub(super) fn refutes(&self, mut goals: Vec<&str>, settings: &Settings) -> bool {
        goals.retain(|it| {
            let is_known = self.settled().get(*it) == Some(&Ok(Settled::NotEntailed));
            !is_known && !self.is_classified_apart(it, settings)
        });
        let is_refuted = |it: &Result<Settled>| *it == Ok(Settled::NotEntailed);
        goals.is_empty()
            || prove(&self.document, &goals, settings).is_ok_and(|it| it.iter().all(is_refuted))
    }
}

fn prove(document: &Document, goals: &[&str], settings: &Settings) -> Result<Vec<Result<Settled>>> {
    let checked = settings.reasoner(document).prove(ground(document, goals)?)?;
    let (theory, verified) = (document.theory(), &checked.verified);
    let unsettled = Outcome::OverBudget.because("neither a proof nor a counter-model was found");
    let (mut found, depths) = (vec![Err(unsettled); goals.len()], depths(theory, verified));
    let claims = verified.certificate().claims.iter().zip(verified.outcomes());
    for (position, (claim, outcome)) in claims.enumerate() {
        let (goal, settled) = match (outcome.as_ref().map(|it| &it.statement), claim) {
            (Ok(&Statement::Entailed(goal)), Claim::Entailed { steps, .. }) => {
                (goal, Settled::Entailed(steps.iter().map(|&it| depths[it]).max().unwrap_or(0)))
            }
            (Ok(&Statement::NotEntailed(goal)), _) => (goal, Settled::NotEntailed),
            (Ok(&Statement::Undefined(goal)), _) => (goal, Settled::Undefined),
            _ => continue,
        };
        found[goal as usize] = settings.require_accepted(verified, position).map(|()| settled);
    }
    Ok(found)
}

/// By step: the rules, or the axioms after the first, on the longest path to it.
fn depths(theory: &Theory, verified: &Verified) -> Vec<u32> {
    let mut depths: Vec<u32> = Vec::new();
    match (theory, &verified.certificate().evidence) {
        (Theory::Datalog(program), Evidence::Datalog(evidence)) => {
            for (step, premises) in
                evidence.steps.iter().zip(datalog_premises(program, evidence).iter())
            {
                let deepest = premises.iter().map(|&it| depths[it]).max();
                depths.push(deepest.unwrap_or(0) + u32::from(matches!(step, Step::Rule(_))));
            }
        }
        (_, Evidence::El(evidence)) => {
            for (backs, part) in evidence.steps.iter().map(|&it| el_citations(it)) {
                let below = |back| depths[depths.len() - back as usize];
                let deepest = backs.into_iter().flatten().map(below).max();
                depths.push(deepest.unwrap_or(0) + u32::from(part.is_some()));
            }
            depths.iter_mut().for_each(|it| *it = it.saturating_sub(1));
        }
        (_, Evidence::Dl(evidence)) => {
            for step in &evidence.steps {
                let (mut deepest, mut parts) = (0, 0);
                for instance in &step.instances {
                    match instance.law {
                        Law::Step(earlier) => deepest = depths[earlier].max(deepest),
                        Law::Part(_) | Law::Apart(..) => parts += 1,
                        _ => {}
                    }
                }
                depths.push(deepest + parts);
            }
            depths.iter_mut().for_each(|it| *it = it.saturating_sub(1));
        }
        _ => {}
    }
    depths
}
