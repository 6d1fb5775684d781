//! From a theory and a certificate to the kernel's verdict.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use whycert_certs::{Certificate, Claim, Evidence, Text, Theory};
use whycert_kernel::{Cause, Checker, Failure, Finding, Limit, Session, Verified};
use whycert_syntax::{Asked, Document, escape_invisible};

use crate::wording::{Blame, Citation, limit_text, reason, rejected};
use crate::{Error, Rejected, Result};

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

/// Reads a certificate in either encoding, gzipped or not.
pub fn read_certificate(path: &Path) -> Result<Certificate> {
    let mut bytes = whycert_syntax::read_bytes(path)?;
    // Windows PowerShell saves JSON as UTF-16.
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
        bytes = whycert_syntax::decode_text(bytes, path)?.into();
    }
    Ok(Certificate::decode(&bytes)?)
}

/// Whether a file that could not be read as something else is a certificate.
pub fn is_certificate(path: &Path) -> bool {
    // A pipe cannot be read again.
    path.is_file() && read_certificate(path).is_ok()
}

/// Checks a certificate from anywhere. `checker` is that of the document's theory.
pub fn check<'a>(
    document: &'a Document,
    checker: &Checker,
    mut certificate: Certificate,
) -> Result<Checked<'a>> {
    let start = Instant::now();
    let refuse = |cause, message| Err(Error::Rejected(Rejected::new(reason(cause), message)));
    // This comes first, since goals seldom read against another theory.
    if certificate.theory != checker.digest() {
        let message = format!(
            "the certificate is about another theory, or this one has changed: it names {}, and \
             this one is {}",
            certificate.theory,
            checker.digest()
        );
        return refuse(Cause::WrongTheory, message);
    }
    if repeats_too_much(&certificate) {
        let message =
            "the certificate makes more claims about the same goals than the limit allows";
        return Err(Error::Undecided(message.into()));
    }
    let asked = match document.reread(&certificate.goals) {
        Ok(asked) => asked,
        Err(error) => return refuse(Cause::WrongGoals, format!("a goal cannot be read: {error}")),
    };
    let texts = asked.questions().texts();
    // Whether an invisible character is spelled out makes no difference to the goal.
    let differs =
        |(written, read): &(&Text, &Text)| escape_invisible(written) != escape_invisible(read);
    if let Some((written, read)) = certificate.goals.iter().zip(&texts).find(differs) {
        return refuse(Cause::WrongGoals, format!("the goal {written} reads back as {read}"));
    }
    certificate.goals = texts;
    let session = checker.pose(asked.questions()).map_err(Error::from)?;
    let verified = Checked::verify(&asked, &session, certificate)?;
    drop(session);
    let seconds = Seconds { check: start.elapsed().as_secs_f64(), ..Seconds::default() };
    Ok(Checked { asked, verified, seconds })
}

/// Whether a small certificate would make a report that takes hours to write.
fn repeats_too_much(Certificate { goals, claims, .. }: &Certificate) -> bool {
    let length = |goal: &u32| goals.get(*goal as usize).map_or(0, |it| it.len());
    let wording = claims.iter().map(|claim| match claim {
        Claim::Entailed { goal, .. }
        | Claim::NotEntailed { goal, .. }
        | Claim::Undefined { goal }
        | Claim::Answers { goal } => length(goal),
        Claim::LeastModel | Claim::Classification { .. } => MODEL_WORDING,
        Claim::Justifications(list) | Claim::Repairs(list) => {
            list.goals.iter().map(length).fold(0, usize::saturating_add)
        }
    });
    let own: usize = goals.iter().map(|it| it.len()).sum();
    wording.fold(0, usize::saturating_add).saturating_sub(BASE_WORDING) / MAX_REPETITION > own
}

impl<'a> Checked<'a> {
    /// Runs the kernel on the goals of `asked`, and words a failure in their notation.
    pub fn verify(asked: &Asked, session: &Session, certificate: Certificate) -> Result<Verified> {
        let blame = Blame::before_check(&certificate);
        session.check(certificate).map_err(|failure| match failure {
            Failure::Rejected(rejection) => Error::Rejected(blame.word(asked, &rejection)),
            Failure::Undecided(limit @ Limit::MissingValue(rule)) => {
                let Theory::Datalog(program) = asked.document().theory() else {
                    return failure.into();
                };
                let rule = Citation::of(asked.document(), program.rules[rule as usize].clause);
                Error::Undecided(format!("{}: {rule}", limit_text(limit)))
            }
            undecided => undecided.into(),
        })
    }

    /// The theory.
    pub fn document(&self) -> &'a Document {
        self.asked.document()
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
