//! From a theory and a certificate to the kernel's verdict.

use std::borrow::Cow;
use std::time::Instant;

use serde::Serialize;
use whycert_certs::{Certificate, Claim, Evidence, Theory};
use whycert_kernel::{Checker, Failure, Finding, Limit, Session, Verified};
use whycert_syntax::owl::{Dl, Logic};
use whycert_syntax::{Asked, Document};

use crate::wording::{Blame, Citation, limit_text, rejected};
use crate::{Current, Error, Result, Stored};

/// Each claim is worded with its goals. The wording may take this many bytes, and
/// [`MAX_REPETITION`] times those of the goals.
const BASE_WORDING: usize = 256 << 20;
const MAX_REPETITION: usize = 100;
/// What a whole model counts for, since its wording counts its facts.
const MODEL_WORDING: usize = 1 << 20;

/// What the kernel verified, with the names to read it by.
pub struct Checked<'a> {
    /// The theory and the goals that the certificate was checked against.
    pub asked: Asked<'a>,
    /// The one source of every answer.
    pub verified: Verified,
    /// What it took.
    pub seconds: Seconds,
}

/// Wall-clock time, by phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Seconds {
    /// Reading the files.
    pub read: f64,
    /// Finding the answer.
    pub prove: f64,
    /// The kernel's work, less what ran beside the prover.
    pub check: f64,
}

/// Checks a certificate from anywhere, in any format, about this theory or an earlier version of it.
/// `checker` is that of the document's theory.
pub fn check<'a>(
    document: &'a Document,
    checker: &Checker,
    certificate: impl Into<Stored>,
) -> Result<Checked<'a>> {
    let start = Instant::now();
    let (asked, certificate) =
        Current::of(document, checker.digest(), certificate.into())?.whole()?;
    let mut checked = Checked::new(checker, asked, certificate)?;
    checked.seconds.check = start.elapsed().as_secs_f64();
    Ok(checked)
}

/// The DL form of the ontology and the goals, if the evidence is about that. Such evidence says
/// nothing of the EL part alone, so whoever asks about that has none.
pub fn dl_form<'a>(asked: &'a Asked, evidence: &Evidence) -> Option<&'a Dl> {
    match (asked, evidence) {
        (Asked::Owl(_, asked), Evidence::Dl(_)) if asked.document().logic() == Logic::Dl => {
            Some(asked.dl())
        }
        _ => None,
    }
}

/// Whether a small certificate would make a report that takes hours to write.
fn repeats_too_much(Certificate { goals, claims, .. }: &Certificate) -> bool {
    let length = |goal: &u32| goals.get(*goal as usize).map_or(0, |it| it.len());
    let wording = claims.iter().map(|claim| match claim {
        Claim::LeastModel | Claim::PartialModel { .. } | Claim::Classification { .. } => {
            MODEL_WORDING
        }
        Claim::Changes(it) => {
            it.list.goals.iter().chain(&it.added).map(length).fold(0, usize::saturating_add)
        }
        _ => claim.goals().iter().map(length).fold(0, usize::saturating_add),
    });
    let own: usize = goals.iter().map(|it| it.len()).sum();
    wording.fold(0, usize::saturating_add).saturating_sub(BASE_WORDING) / MAX_REPETITION > own
}

impl<'a> Checked<'a> {
    /// Checks a certificate from anywhere, whose goals have been read. `checker` is that of their theory.
    pub fn new(
        checker: &Checker,
        asked: Asked<'a>,
        certificate: Certificate,
    ) -> Result<Checked<'a>> {
        if repeats_too_much(&certificate) {
            let message =
                "the certificate makes more claims about the same goals than the limit allows";
            return Err(Error::Undecided(message.into()));
        }
        let start = Instant::now();
        let verified = Checked::verify(&asked, &checker.pose(asked.questions())?, certificate)?;
        let seconds = Seconds { check: start.elapsed().as_secs_f64(), ..Seconds::default() };
        Ok(Checked { asked, verified, seconds })
    }

    /// The certificate as it is best kept: with citations, so that its proofs outlive edits.
    pub fn to_store(&self) -> Cow<'_, Certificate> {
        whycert_migrate::cited(&self.asked, &self.verified)
    }

    /// Runs the kernel on the goals of `asked`, and words a failure in their notation.
    pub fn verify(asked: &Asked, session: &Session, certificate: Certificate) -> Result<Verified> {
        let blame = Blame::before_check(&certificate);
        session
            .check_with(dl_form(asked, &certificate.evidence).map(Dl::ontology), certificate)
            .map_err(|failure| match failure {
                Failure::Rejected(rejection) => Error::Rejected(blame.word(asked, &rejection)),
                Failure::Undecided(limit @ Limit::MissingValue(rule)) => {
                    let Theory::Datalog(program) = asked.document().theory() else {
                        return failure.into();
                    };
                    let rule = Citation::of(asked.document(), program.rules[rule].clause);
                    Error::Undecided(format!("{}: {rule}", limit_text(limit)))
                }
                undecided => undecided.into(),
            })
    }

    /// The theory.
    pub fn document(&self) -> &'a Document {
        self.asked.document()
    }

    /// The DL form that the evidence is about, with that evidence; unless it is of another logic.
    pub fn dl(&self) -> Option<(&Dl, &whycert_certs::dl::Evidence)> {
        let Evidence::Dl(evidence) = self.evidence() else { return None };
        Some((dl_form(&self.asked, self.evidence())?, evidence))
    }

    /// For an ontology, the logic whose form the evidence is about.
    pub fn logic(&self) -> Logic {
        if self.dl().is_some() { Logic::Dl } else { Logic::El }
    }

    /// The checked derivation and models.
    pub fn evidence(&self) -> &Evidence {
        &self.verified.certificate().evidence
    }

    /// The claims that were verified, without those that are undecided.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.verified.outcomes().iter().flatten()
    }
}

/// For a failure that comes before any certificate is looked at.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        match failure {
            Failure::Rejected(rejection) => Error::Rejected(rejected(rejection.cause)),
            Failure::Undecided(limit) => Error::Undecided(limit_text(limit).into()),
        }
    }
}
