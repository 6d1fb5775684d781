//! The four verdicts.

use serde::Serialize;

/// The answer to one goal or claim. The greatest of a run gives its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Verified, and the answer is yes.
    Verified,
    /// A limit was hit, or the answer depends on something unsupported.
    Undecided,
    /// Verified, and the answer is no.
    Refuted,
    /// The evidence does not prove the claim.
    Rejected,
}

impl Verdict {
    /// The exit status.
    pub fn status(self) -> u8 {
        match self {
            Verdict::Verified => 0,
            Verdict::Refuted | Verdict::Rejected => 1,
            Verdict::Undecided => 3,
        }
    }

    /// The word that starts an answer in text, and is its `verdict` in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Verified => "verified",
            Verdict::Undecided => "undecided",
            Verdict::Refuted => "refuted",
            Verdict::Rejected => "rejected",
        }
    }
}
