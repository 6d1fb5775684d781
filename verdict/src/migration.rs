//! A stored certificate, brought up to date with the format and the theory, before it is checked.

use std::path::Path;

use whycert_certs::{Certificate, Digest, Text};
use whycert_kernel::Cause;
use whycert_migrate::{Change, Lapse, Malformed, Stored, Survivors};
use whycert_syntax::{Asked, Document, escape_invisible};

use crate::{Error, Rejected, Result, reason};

/// Reads a certificate in any format and either encoding, gzipped or not.
pub fn read_certificate(path: &Path) -> Result<Stored> {
    let mut bytes = whycert_syntax::read_bytes(path)?;
    // Windows PowerShell saves JSON as UTF-16.
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
        bytes = whycert_syntax::decode_text(bytes, path)?.into();
    }
    Ok(Stored::decode(&bytes)?)
}

/// Whether a file that could not be read as something else is a certificate.
pub fn is_certificate(path: &Path) -> bool {
    // A pipe cannot be read again.
    path.is_file() && read_certificate(path).is_ok()
}

/// The claims of a stored certificate, sorted by whether they still apply to a theory. Untrusted
/// code has renumbered them, and nothing has been checked.
pub struct Current<'a> {
    document: &'a Document,
    /// The claims that apply, if any do, with their goals as the theory reads them.
    pub standing: Option<(Asked<'a>, Certificate)>,
    /// The others.
    pub lapses: Vec<Lapse>,
}

impl<'a> Current<'a> {
    /// `digest` is that of the document's theory.
    pub fn of(document: &'a Document, digest: Digest, stored: Stored) -> Result<Current<'a>> {
        let mut certificate = stored.upgraded(document, digest)?;
        if certificate.theory == digest {
            let standing = Some((reread(document, &mut certificate.goals)?, certificate));
            return Ok(Current { document, standing, lapses: Vec::new() });
        }
        let Some(survivors) = Survivors::of(document, &certificate)? else {
            let message = format!(
                "the certificate is about another theory, or this one has changed: it names {}, \
                 and this one is {digest}",
                certificate.theory
            );
            return Err(rejected(Cause::WrongTheory, message));
        };
        let mut standing = None;
        if !survivors.is_empty() {
            let (mut goals, mut claims) = (survivors.goals(), Vec::new());
            let asked = reread(document, &mut goals)?;
            let mut evidence = survivors.empty_evidence();
            survivors.append(&asked, &mut claims, &mut evidence)?;
            let renumbered =
                Certificate { theory: digest, goals, claims, evidence, citations: None };
            standing = Some((asked, renumbered));
        }
        Ok(Current { document, standing, lapses: survivors.lapses })
    }

    /// Forgets the claims that have lapsed, if any other stands.
    pub fn overlook_lapses(&mut self) {
        self.lapses.retain(|_| self.standing.is_none());
    }

    /// The goals and the certificate, unless a claim has lapsed.
    pub fn whole(self) -> Result<(Asked<'a>, Certificate)> {
        match (self.lapse(), self.standing) {
            (Some(lapse), _) => Err(Error::Rejected(lapse)),
            (None, Some(standing)) => Ok(standing),
            (None, None) => Err(Error::Rejected(crate::wording::rejected(Cause::NothingClaimed))),
        }
    }

    /// Why the certificate no longer stands as a whole. An axiom that is gone tells the most.
    pub fn lapse(&self) -> Option<Rejected> {
        let lapse = self.lapses.iter().min_by_key(|it| it.change == Change::Theory)?;
        let goal = lapse.goal.as_ref().map(|goal| {
            let asked = self.document.reread(std::slice::from_ref(goal));
            let text = asked.map_or_else(|_| goal.to_string(), |it| it.goal_text(0));
            format!(", about {text},")
        });
        let message = format!("claim {}{} {}", lapse.claim, goal.unwrap_or_default(), lapse.change);
        Some(Rejected::new(reason(Cause::WrongTheory), message))
    }
}

/// Whether an invisible character is spelled out makes no difference, so the texts may change.
fn reread<'a>(document: &'a Document, goals: &mut Vec<Text>) -> Result<Asked<'a>> {
    let refuse = |message| rejected(Cause::WrongGoals, message);
    let asked =
        document.reread(goals).map_err(|it| refuse(format!("a goal cannot be read: {it}")))?;
    let written = std::mem::replace(goals, asked.questions().texts());
    let differs = |(a, b): &(&Text, &Text)| a != b && escape_invisible(a) != escape_invisible(b);
    match written.iter().zip(&*goals).find(differs) {
        Some((written, read)) => Err(refuse(format!("the goal {written} reads back as {read}"))),
        None => Ok(asked),
    }
}

fn rejected(cause: Cause, message: String) -> Error {
    Error::Rejected(Rejected::new(reason(cause), message))
}

impl From<Malformed> for Error {
    fn from(_: Malformed) -> Error {
        let message = "not a well-formed certificate: its numbers do not fit together";
        Error::Rejected(Rejected::new("malformed", message))
    }
}
