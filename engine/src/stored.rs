//! Certificates for keeping: as little as may depend on the whole theory, and old proofs reused.

use std::collections::HashSet;

use whycert_certs::{Claim, Evidence, GoalId, Questions, Text};
use whycert_migrate::Survivors;
use whycert_prover::{self as prover, Budget, Proof};
use whycert_syntax::owl::Logic;
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Checked, Error, Result};

use crate::Reasoner;

impl<'a> Reasoner<'a> {
    /// The same claims. If they are justifications in a program, their evidence is cut down to their
    /// own axioms, as that of new ones is.
    pub fn narrowed(&self, checked: Checked<'a>) -> Result<Checked<'a>> {
        let (theory, claims) = (self.document().theory(), &checked.verified.certificate().claims);
        let budget = &self.settings().budget;
        let Some(evidence) =
            prover::excerpt_evidence(theory, checked.asked.questions(), claims, budget)
        else {
            return Ok(checked);
        };
        let claims = claims.clone();
        self.certify(checked.asked, true, |_, _| Ok(Proof { claims, evidence: evidence? }))
    }

    /// As [`Reasoner::prove`] for goals in canonical text, but a goal that `earlier` proves keeps
    /// that proof. Also returns those goals.
    pub fn prove_reusing(
        &self,
        goals: &[Text],
        earlier: Option<&Checked>,
    ) -> Result<(Checked<'a>, HashSet<Text>)> {
        let document = self.document();
        let afresh = || Ok((self.prove(document.reread(goals)?)?, HashSet::new()));
        let earlier = earlier.map(Checked::to_store);
        let survivors = earlier.as_ref().and_then(|it| Survivors::of(document, it).ok()?);
        let Some(mut survivors) = survivors else { return afresh() };
        let wanted: HashSet<_> = goals.iter().collect();
        survivors.retain_proofs(|goal| wanted.contains(goal));

        let mut all = survivors.goals();
        let (first_new, reused) =
            (all.len(), HashSet::from_iter(survivors.claimed_goals().cloned()));
        all.extend(goals.iter().filter(|goal| !reused.contains(*goal)).cloned());
        let mut fits = true;
        let merged = self.certify(document.reread(&all)?, false, |asked, budget| {
            let mut proof = match (asked, survivors.empty_evidence()) {
                (Asked::Owl(_, own), Evidence::Dl(_)) => {
                    let new = Vec::from_iter(asked.goals().skip(first_new));
                    prover::dl::prove_some(own.dl().ontology(), &new, budget)?
                }
                _ => prove_from(first_new, asked, budget)?,
            };
            let mut claims = Vec::new();
            // Old evidence need not fit the tables of the new goals, or a rewritten program.
            fits = survivors.append(asked, &mut claims, &mut proof.evidence).is_ok();
            claims.append(&mut proof.claims);
            Ok(Proof { claims, ..proof })
        });
        // A certificate has the evidence of one logic, and the other may settle more.
        let has_other = matches!(document, Document::Owl(it) if it.logic() == Logic::Dl);
        let is_short = |merged: &Checked| {
            merged.findings().filter(|it| !it.supported_part_only).count() < wanted.len()
        };
        match merged {
            _ if !fits => afresh(),
            // With recursion through negation, two models may not agree on their waves.
            Err(Error::Fault(_)) => afresh(),
            Ok(merged) if has_other && is_short(&merged) => afresh(),
            Err(Error::Undecided(_)) if has_other => afresh(),
            merged => Ok((merged?, reused)),
        }
    }
}

/// Proves the goals from a position on, with evidence about the tables of them all.
fn prove_from(first: usize, asked: &Asked, budget: &Budget) -> Result<Proof, prover::Error> {
    let mut rest = asked.questions().clone();
    match &mut rest {
        Questions::Datalog(it) => _ = it.goals.drain(..first),
        Questions::El(it) => _ = it.goals.drain(..first),
    }
    let mut proof = prover::prove(asked.document().theory(), &rest, budget)?;
    for claim in &mut proof.claims {
        if let Claim::Entailed { goal, .. }
        | Claim::NotEntailed { goal, .. }
        | Claim::Undefined { goal }
        | Claim::Answers { goal } = claim
        {
            *goal += first as GoalId;
        }
    }
    Ok(proof)
}
