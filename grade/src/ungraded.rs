//! Why an item gets no ordinary score.

use whycert_engine::Uncertified;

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
            Stopped | TooManyFacts(_) | Runaway { .. } => Outcome::OverBudget.because(error),
            Evaluation { .. } => Outcome::BadTask.because(error),
            NotMonotone(_) | Unsupported(_) => Outcome::Undefined.because(error),
        }
    }
}

impl From<Uncertified> for Ungraded {
    fn from(why: Uncertified) -> Ungraded {
        match why {
            Uncertified::Prover(error) => error.into(),
            other => whycert_verdict::Error::from(other).into(),
        }
    }
}

impl From<whycert_verdict::Error> for Ungraded {
    fn from(error: whycert_verdict::Error) -> Ungraded {
        use whycert_verdict::Error::*;
        match error {
            Input(_) | Usage(_) => Outcome::BadTask.because(error),
            Undecided(_) => Outcome::OverBudget.because(error),
            Rejected(_) | Fault(_) => Outcome::InternalError.because(error),
        }
    }
}

/// For what spoils a whole run, and not one item.
impl From<Ungraded> for whycert_verdict::Error {
    fn from(Ungraded { outcome, message }: Ungraded) -> whycert_verdict::Error {
        if outcome == Outcome::BadTask { Self::Usage(message) } else { Self::Undecided(message) }
    }
}
