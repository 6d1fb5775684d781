//! The engine's prove-then-check, for callers that cannot use an undecided claim.

use whycert_certs::{Questions, Theory};
use whycert_engine::{Reasoner, certify};
use whycert_kernel::{Failure, Verified};
use whycert_prover::{Budget, Error, Proof};
use whycert_syntax::Document;
use whycert_verdict::Verdict;

use crate::ungraded::Result;
use crate::{Outcome, Settings};

/// Every claim of the result holds.
pub(crate) fn verify(
    theory: &Theory,
    questions: &Questions,
    settings: &Settings,
    prove: impl FnOnce(&Budget) -> Result<Proof, Error>,
) -> Result<Verified> {
    settings.decided(certify(theory, questions, &settings.limits, prove)?)
}

impl Settings {
    pub(crate) fn reasoner<'a>(&self, document: &'a Document) -> Reasoner<'a> {
        Reasoner::new(document, self.limits.clone())
    }

    pub(crate) fn decided(&self, verified: Verified) -> Result<Verified> {
        self.require_decided(&verified).map(|()| verified)
    }

    pub(crate) fn require_decided(&self, verified: &Verified) -> Result<()> {
        for (position, outcome) in verified.outcomes().iter().enumerate() {
            outcome
                .as_ref()
                .map_err(|&limit| whycert_verdict::Error::from(Failure::Undecided(limit)))?;
            self.require_accepted(verified, position)?;
        }
        Ok(())
    }

    pub(crate) fn require_accepted(&self, verified: &Verified, position: usize) -> Result<()> {
        match Verdict::of(verified, position).accepting(self.ignore_unsupported).awaits_acceptance()
        {
            true => Err(Outcome::Unsupported.because(
                "the answer depends on unsupported axioms; --ignore-unsupported leaves them out",
            )),
            false => Ok(()),
        }
    }
}
