//! The verdict on one claim, as every report tells it.

use std::path::PathBuf;

use whycert_certs::{StepId, Text};
use whycert_syntax::Place;
use whycert_verdict::{Allowed, Citation, Error, Rejected, Verdict};

use crate::claims::Claim;
use crate::manifest::Kind;
use crate::ruling::Ruling;

const UNREADABLE: &str = "unreadable";

/// Why a goal is entailed, or why it is not.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// For people.
    pub lines: Vec<String>,
    /// The axioms to blame for an entailed goal, with their places.
    pub axioms: Vec<(Citation, Place)>,
}

pub(crate) struct Outcome {
    /// The name of its theory.
    pub theory: String,
    /// Its key in the manifest, or `manifest` for a fault in that.
    pub kind: &'static str,
    pub claim: String,
    pub place: Place,
    pub verdict: Verdict,
    /// A stable code. Empty if verified, as is the message.
    pub reason: String,
    pub message: String,
    /// Where an input cannot be read, with a caret.
    pub source_lines: Vec<String>,
    pub step: Option<StepId>,
    /// The file that the verdict rests on, or that is at fault.
    pub certificate: Option<PathBuf>,
    /// Whether the evidence for its verdict was made in this run, and not read from a file.
    pub is_proved_now: bool,
    /// Whether this run is an update of its store.
    pub is_updated: bool,
    /// The goals that show it to be false.
    pub goals: Vec<Text>,
    pub explanations: Vec<Explanation>,
}

impl Outcome {
    /// A claim passes only with a true ruling: one about the whole theory, unless the user
    /// `ignores_unsupported`, and that rests on no more than is `allowed`.
    pub fn new(
        theory: &str,
        claim: &Claim,
        ruling: Result<Ruling, Error>,
        ignores_unsupported: bool,
        allowed: Allowed,
    ) -> Outcome {
        let kind = claim.written.kind;
        let mut outcome =
            Outcome::blank(theory, kind.key(), claim.sentence(), &claim.written.place);
        outcome.source_lines.clone_from(&claim.source_lines);
        match (&claim.want, ruling) {
            (Err(cause), _) => outcome.fail(Verdict::UNDECIDED, UNREADABLE, cause),
            (_, Err(Error::Rejected(Rejected { reason, message, step }))) => {
                outcome.fail(Verdict::REJECTED, &reason, message);
                outcome.step = step;
            }
            (_, Err(error @ (Error::Input(_) | Error::Usage(_)))) => {
                outcome.fail(Verdict::UNDECIDED, UNREADABLE, error);
            }
            (_, Err(error)) => outcome.fail(Verdict::UNDECIDED, "limit", error),
            (_, Ok(ruling)) => outcome.apply(ruling, kind, ignores_unsupported, allowed),
        }
        outcome
    }

    /// For what is wrong with the manifest itself.
    pub fn of_fault(fault: &whycert_syntax::Error) -> Outcome {
        let (file, claim) = (fault.place.file.to_string_lossy(), "the manifest is valid".into());
        let mut outcome = Outcome::blank(&file, "manifest", claim, &fault.place);
        outcome.fail(Verdict::UNDECIDED, UNREADABLE, fault);
        outcome.source_lines = whycert_console::source_lines(&fault.clone().into());
        outcome
    }

    pub fn passes(&self) -> bool {
        self.verdict.is_verified()
    }

    pub fn is_unreadable(&self) -> bool {
        self.reason == UNREADABLE
    }

    /// The axioms that its explanations blame, each once.
    pub fn axioms(&self) -> Vec<&(Citation, Place)> {
        let mut axioms: Vec<_> = self.explanations.iter().flat_map(|it| &it.axioms).collect();
        axioms.sort_by_key(|it| it.0.number);
        axioms.dedup_by_key(|it| it.0.number);
        axioms
    }

    fn blank(theory: &str, kind: &'static str, claim: String, place: &Place) -> Outcome {
        Outcome {
            theory: theory.into(),
            kind,
            claim,
            place: place.clone(),
            verdict: Verdict::UNDECIDED,
            reason: String::new(),
            message: String::new(),
            source_lines: Vec::new(),
            step: None,
            certificate: None,
            is_proved_now: false,
            is_updated: false,
            goals: Vec::new(),
            explanations: Vec::new(),
        }
    }

    fn apply(&mut self, ruling: Ruling, kind: Kind, ignores_unsupported: bool, allowed: Allowed) {
        let verdict = ruling.verdict.accepting(ignores_unsupported);
        let scope = verdict.qualifications().prefix();
        if verdict.awaits_acceptance() {
            let is = ruling.breach.is_none();
            let message = format!(
                "{scope}it is {is}, but the other axioms might overturn that; \
                 `ignore-unsupported = true` asks about that part alone, and --list-unsupported \
                 shows the rest"
            );
            return self.fail(verdict, "unsupported", message);
        }
        if let Some((reason, message)) =
            verdict.unallowed(allowed, |it| format!("`allow-{it} = true`"))
        {
            return self.fail(verdict.withheld(), reason, message);
        }
        self.claim = format!("{scope}{}{}", self.claim, verdict.caveats());
        match ruling.breach {
            Some(breach) => {
                let is_consistency = kind == Kind::Consistent;
                let message = if is_consistency { "it has no model" } else { &breach.message };
                let is_vacuous = verdict == Verdict::UNDECIDED;
                self.fail(verdict, if is_vacuous { "inconsistent" } else { "false" }, message);
                self.goals = breach.goals;
            }
            None if verdict.is_verified() => self.verdict = verdict,
            None => {
                let message = "a fact is neither true nor false in the well-founded model";
                self.fail(verdict, "undefined", message);
            }
        }
    }

    fn fail(&mut self, verdict: Verdict, reason: &str, message: impl ToString) {
        (self.verdict, self.reason, self.message) = (verdict, reason.into(), message.to_string());
    }
}
