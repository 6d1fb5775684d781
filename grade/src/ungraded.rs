//! Why an item gets no ordinary score.

use whycert_check::{limit_text, reason};
use whycert_kernel::Failure;

use crate::Outcome;

pub(crate) type Result<T, E = Ungraded> = std::result::Result<T, E>;

/// Why a task or a prediction could not be judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Ungraded {
    /// Whose fault it is.
    pub outcome: Outcome,
    /// The cause, for people.
    pub message: String,
}

impl Outcome {
    pub(crate) fn because(self, message: impl ToString) -> Ungraded {
        Ungraded { outcome: self, message: message.to_string() }
    }
}

impl From<whycert_syntax::Error> for Ungraded {
    fn from(error: whycert_syntax::Error) -> Ungraded {
        Outcome::BadTask.because(error)
    }
}

impl From<whycert_prover::Error> for Ungraded {
    fn from(error: whycert_prover::Error) -> Ungraded {
        use whycert_prover::Error::*;
        match error {
            Stopped | TooManyFacts(_) => Outcome::OverBudget.because(error),
            Evaluation { .. } => Outcome::BadTask.because(error),
            NotMonotone(_) => Outcome::Undefined.because(error),
        }
    }
}

impl From<Failure> for Ungraded {
    fn from(failure: Failure) -> Ungraded {
        match failure {
            Failure::Undecided(limit) => Outcome::OverBudget.because(limit_text(limit)),
            Failure::Rejected(rejection) => Outcome::InternalError.because(format_args!(
                "the kernel rejected whycert's own certificate [{}]; please report this",
                reason(rejection.cause)
            )),
        }
    }
}

impl From<whycert_check::Error> for Ungraded {
    fn from(error: whycert_check::Error) -> Ungraded {
        use whycert_check::Error::*;
        match error {
            Input(_) | Usage(_) => Outcome::BadTask.because(error),
            Undecided(_) => Outcome::OverBudget.because(error),
            Rejected(_) | Fault(_) => Outcome::InternalError.because(error),
        }
    }
}
