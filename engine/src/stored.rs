//! Certificates for keeping: as little as may depend on the whole theory, and old proofs reused.

use std::collections::HashSet;

use whycert_certs::{Claim, GoalId, Questions, Text};
use whycert_migrate::Survivors;
use whycert_prover::{self as prover, Proof};
use whycert_syntax::Document;
use whycert_syntax::owl::Logic;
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
        let merged = self.certify(document.reread(&all)?, false, |asked, budget| {
            // The new evidence must be about the tables of all the goals.
            let mut rest = asked.questions().clone();
            match &mut rest {
                Questions::Datalog(it) => _ = it.goals.drain(..first_new),
                Questions::El(it) => _ = it.goals.drain(..first_new),
            }
            let Proof { claims: mut new, mut evidence } =
                prover::prove(document.theory(), &rest, budget)?;
            for claim in &mut new {
                if let Claim::Entailed { goal, .. }
                | Claim::NotEntailed { goal, .. }
                | Claim::Undefined { goal }
                | Claim::Answers { goal } = claim
                {
                    *goal += first_new as GoalId;
                }
            }
            let mut claims = Vec::new();
            // An old model does not fit into that of a rewritten program.
            if survivors.append(asked, &mut claims, &mut evidence).is_err() {
                return prover::prove(document.theory(), asked.questions(), budget);
            }
            claims.append(&mut new);
            Ok(Proof { claims, evidence })
        });
        let is_owl = matches!(document, Document::Owl(it) if it.logic() == Logic::Dl);
        match merged {
            // With recursion through negation, two models may not agree on their waves.
            Err(Error::Fault(_)) => afresh(),
            // The EL prover alone may have fallen short.
            Ok(merged)
                if is_owl
                    && merged.findings().filter(|it| !it.supported_part_only).count()
                        < wanted.len() =>
            {
                afresh()
            }
            Err(Error::Undecided(_)) if is_owl => afresh(),
            merged => Ok((merged?, reused)),
        }
    }
}
