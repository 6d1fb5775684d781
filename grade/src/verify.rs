//! The one way from a proof to a verified result.

use whycert_certs::{Questions, Theory};
use whycert_kernel::{Checker, Failure, Verified};
use whycert_prover::Proof;

use crate::ungraded::Result;
use crate::{Outcome, Settings};

/// Runs the kernel. Some claims of the result may be undecided.
pub(crate) fn check(
    theory: &Theory,
    questions: &Questions,
    proof: Proof,
    settings: &Settings,
) -> Result<Verified> {
    if proof.claims.is_empty() {
        return Err(Outcome::OverBudget.because("neither a proof nor a counter-model was found"));
    }
    let checker = Checker::new(theory, settings.kernel.clone())?;
    let certificate = proof.into_certificate(checker.digest(), questions);
    Ok(checker.pose(questions)?.check(certificate)?)
}

/// Runs the kernel. Every claim of the result holds.
pub(crate) fn verify(
    theory: &Theory,
    questions: &Questions,
    proof: Proof,
    settings: &Settings,
) -> Result<Verified> {
    let verified = check(theory, questions, proof, settings)?;
    for outcome in verified.outcomes() {
        let finding = outcome.as_ref().map_err(|&limit| Failure::Undecided(limit))?;
        if finding.supported_part_only && !settings.ignore_unsupported {
            return Err(Outcome::Unsupported.because(
                "the answer depends on unsupported axioms; --ignore-unsupported leaves them out",
            ));
        }
    }
    Ok(verified)
}
