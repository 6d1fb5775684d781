//! Why an item gets no ordinary score, and the one way to a verified result.

use whycert_certs::{Questions, Theory};
use whycert_check::{limit_text, reason};
use whycert_kernel::{Checker, Failure, Verified};
use whycert_prover::Proof;

use crate::{Outcome, Settings};

pub(crate) type Result<T, E = Trouble> = std::result::Result<T, E>;

/// Why a task or a prediction could not be judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Trouble {
    /// Whose fault it is.
    pub outcome: Outcome,
    /// The cause, for people.
    pub message: String,
}

impl Outcome {
    pub(crate) fn because(self, message: impl ToString) -> Trouble {
        Trouble { outcome: self, message: message.to_string() }
    }
}

impl From<whycert_syntax::Error> for Trouble {
    fn from(error: whycert_syntax::Error) -> Trouble {
        Outcome::BadTask.because(error)
    }
}

impl From<whycert_prover::Error> for Trouble {
    fn from(error: whycert_prover::Error) -> Trouble {
        use whycert_prover::Error::*;
        match error {
            Stopped | TooManyFacts(_) => Outcome::OverBudget.because(error),
            Evaluation { .. } => Outcome::BadTask.because(error),
            NotMonotone(_) => Outcome::Undefined.because(error),
        }
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Trouble {
        match failure {
            Failure::Undecided(limit) => Outcome::OverBudget.because(limit_text(limit)),
            Failure::Rejected(rejection) => Outcome::InternalError.because(format_args!(
                "the kernel rejected whycert's own certificate [{}]; please report this",
                reason(rejection.cause)
            )),
        }
    }
}

impl From<whycert_check::Error> for Trouble {
    fn from(error: whycert_check::Error) -> Trouble {
        use whycert_check::Error::*;
        match error {
            Input(_) | Usage(_) => Outcome::BadTask.because(error),
            Undecided(_) => Outcome::OverBudget.because(error),
            Rejected(_) | Fault(_) => Outcome::InternalError.because(error),
        }
    }
}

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
            return Err(Outcome::Undefined.because(
                "the answer depends on unsupported axioms; --ignore-unsupported leaves them out",
            ));
        }
    }
    Ok(verified)
}
