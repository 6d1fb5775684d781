//! Every way in which a question gets no verified answer.

use serde::Serialize;
use whycert_certs::{DecodeError, StepId};

/// The result of anything that reads, proves or checks.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no verified answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An input cannot be read, or an output cannot be written. Status 2.
    #[error(transparent)]
    Input(#[from] whycert_syntax::Error),
    /// The request makes no sense. Status 2.
    #[error("{0}")]
    Usage(String),
    /// A certificate from elsewhere is not valid. Status 1.
    #[error("{0}")]
    Rejected(Rejected),
    /// A limit was hit, or the question is beyond what is supported. Status 3.
    #[error("{0}")]
    Undecided(String),
    /// The kernel rejected our own prover's certificate. Status 3.
    #[error(
        "the kernel rejected the certificate of whycert's own prover, so there is no answer. \
         This is a fault in whycert, not in your input; please report it. {0}"
    )]
    Fault(Rejected),
}

/// What is wrong with a certificate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message} [{reason}]")]
pub struct Rejected {
    /// A stable code, for scripts.
    pub reason: String,
    /// The fault in the user's notation, with source positions.
    pub message: String,
    /// The position from 0 of the step at fault, if one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<StepId>,
}

impl Rejected {
    /// A fault that is not in any one step.
    pub fn new(reason: impl Into<String>, message: impl Into<String>) -> Rejected {
        Rejected { reason: reason.into(), message: message.into(), step: None }
    }
}

impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Error {
        let reason = match error {
            DecodeError::UnknownVersion(_) => "unknown-version",
            DecodeError::Malformed(_) => "malformed",
        };
        Error::Rejected(Rejected::new(reason, error.to_string()))
    }
}
