//! Gathers the checked certificates that the claims of one theory need.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use whycert_certs::{Digest, Text};
use whycert_console::Report;
use whycert_kernel::{Cause, Checker};
use whycert_syntax::Document;
use whycert_verdict::Findings;
use whycert_verdict::{Checked, Error, Rejected, Result, limit_text, read_certificate, reason};

use crate::claims::{Claim, Suite};
use crate::manifest::Source;
use crate::outcome::Outcome;
use crate::ruling::{Ruling, ruling};
use crate::{Mode, Prover};

/// How many offenders of one claim are named and explained without `--limit`.
const OFFENDERS: usize = 5;

pub(crate) struct Judge<'a> {
    /// The theory's digest, once it has been needed.
    pub digest: Option<Digest>,
    /// What an update is to write.
    pub renewed: Vec<(&'a Path, Checked<'static>)>,
    suite: &'a Suite<'a>,
    report: &'a mut Report<'static>,
    prover: Option<Box<dyn Prover>>,
    updates: bool,
    kernel: whycert_kernel::Options,
    checker: OnceCell<Result<Checker<'static>>>,
}

/// What is known of a claim, and the stored certificate that this is from.
struct Standing {
    ruling: Result<Ruling>,
    certificate: Option<PathBuf>,
}

/// For each claim of a batch; none until some evidence has been looked for.
type Standings = Vec<Option<Standing>>;

impl<'a> Judge<'a> {
    /// `kernel` holds the limits for checking stored certificates.
    pub fn new(
        suite: &'a Suite<'a>,
        mode: Mode,
        report: &'a mut Report<'static>,
        kernel: whycert_kernel::Options,
    ) -> Judge<'a> {
        let prover = match mode {
            Mode::CheckOnly => None,
            Mode::Prove(provers) | Mode::Update(provers) => suite.document.map(provers),
        };
        let (updates, checker) = (matches!(mode, Mode::Update(_)), OnceCell::new());
        Judge { digest: None, renewed: Vec::new(), suite, report, prover, updates, kernel, checker }
    }

    /// One for each claim, in the manifest's order.
    pub fn outcomes(&mut self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for (batch, claims) in &self.suite.batches {
            let ignores = batch.ignore_unsupported || self.report.options.ignore_unsupported;
            let standings = self.batch(&batch.source, claims);
            for (claim, standing) in claims.iter().zip(standings) {
                let Standing { ruling, certificate } = standing.unwrap_or_else(without_store);
                let outcome = Outcome::new(&self.suite.name, claim, ruling, ignores);
                outcomes.push(Outcome { certificate, ..outcome });
            }
        }
        self.explain(&mut outcomes);
        outcomes
    }

    fn batch(&mut self, source: &'a Source, claims: &[Claim]) -> Standings {
        let mut stored: Standings = claims.iter().map(|_| None).collect();
        let Some(document) = self.suite.document else { return stored };
        match source {
            Source::Fresh => {}
            Source::Named(path) => self.consult(document, path, claims, &mut stored),
            Source::Store { classification, goals, .. } => {
                if needs_classification(claims) {
                    self.consult(document, classification, claims, &mut stored);
                }
                if !open_goals(claims, &stored).is_empty() {
                    self.consult(document, goals, claims, &mut stored);
                }
            }
        }
        let is_settled = |(claim, it): (&Claim, _)| claim.want.is_err() || is_ruled(it);
        if self.prover.is_none() || claims.iter().zip(&stored).all(is_settled) {
            return stored;
        }
        match source {
            Source::Fresh => self.prove(document, claims, [None, None]),
            Source::Store { classification, goals, .. } if self.updates => {
                self.prove(document, claims, [Some(classification), Some(goals)])
            }
            _ => {
                let fresh = self.prove(document, claims, [None, None]);
                stored.into_iter().zip(fresh).map(second_opinion).collect()
            }
        }
    }

    /// Rules from a stored certificate.
    fn consult(
        &mut self,
        document: &'static Document,
        path: &Path,
        claims: &[Claim],
        standings: &mut Standings,
    ) {
        let checked = self.check(document, path).map_err(|error| match error {
            Error::Rejected(it) if it.reason == reason(Cause::WrongTheory) => {
                let message = format!("{} is about another version of the theory", path.display());
                Error::Rejected(Rejected::new("stale-certificate", message))
            }
            Error::Rejected(it) => {
                let message = format!("{}: {}", path.display(), it.message);
                Error::Rejected(Rejected { message, ..it })
            }
            other => other,
        });
        let message = format!("{} is valid, but does not prove this", path.display());
        let silence = Error::Rejected(Rejected::new("goal-not-proved", message));
        self.rule(&checked, Some(path), silence, claims, standings);
    }

    fn check(&mut self, document: &'static Document, path: &Path) -> Result<Checked<'static>> {
        if !path.exists() {
            return Err(missing("there is no such file".into()));
        }
        let start = Instant::now();
        let certificate = read_certificate(path)?;
        let new = || Ok(Checker::new(document.theory(), self.kernel.clone())?);
        let checker = self.checker.get_or_init(new).as_ref().map_err(Error::clone)?;
        self.digest = Some(checker.digest());
        self.report.seconds.read += start.elapsed().as_secs_f64();
        whycert_verdict::check(document, checker, certificate)
    }

    /// Rules from new certificates, and keeps them for the files, if there are any: a
    /// classification if a claim needs one, and one for all the goals that it leaves open.
    fn prove(
        &mut self,
        document: &'static Document,
        claims: &[Claim],
        [classification, goals]: [Option<&'a Path>; 2],
    ) -> Standings {
        let mut standings: Standings = claims.iter().map(|_| None).collect();
        if needs_classification(claims) {
            self.run_prover(classification, claims, &mut standings, |it| it.classify());
        }
        let open = open_goals(claims, &standings);
        if !open.is_empty() {
            self.run_prover(goals, claims, &mut standings, |it| it.prove(document.reread(&open)?));
        }
        standings
    }

    fn run_prover(
        &mut self,
        path: Option<&'a Path>,
        claims: &[Claim],
        standings: &mut Standings,
        question: impl FnOnce(&dyn Prover) -> Result<Checked<'static>>,
    ) {
        let Some(prover) = self.prover.as_deref() else { return };
        let checked = question(prover);
        let silence = Error::Undecided(prover.why_unsettled());
        self.rule(&checked, path, silence, claims, standings);
        self.renewed.extend(path.zip(checked.ok()));
    }

    /// Rules on the claims that have no ruling yet. `silence` is the error for one that a valid
    /// certificate does not speak of.
    fn rule(
        &mut self,
        checked: &Result<Checked>,
        path: Option<&Path>,
        mut silence: Error,
        claims: &[Claim],
        standings: &mut Standings,
    ) {
        if let Ok(checked) = checked {
            self.report.account(checked);
            self.digest = Some(checked.verified.certificate().theory);
            // A claim that the kernel could not decide may be the one that is wanted.
            if let Some(&Err(limit)) = checked.verified.outcomes().iter().find(|it| it.is_err()) {
                silence = Error::Undecided(limit_text(limit).into());
            }
        }
        let findings = checked.as_ref().map(Findings::of);
        let limit = self.report.options.limit.map_or(OFFENDERS, Into::into);
        for (claim, standing) in claims.iter().zip(standings).filter(|it| !is_ruled(it.1)) {
            let Ok(want) = &claim.want else { continue };
            let ruling = match &findings {
                Ok(findings) => ruling(findings, want, limit).ok_or_else(|| silence.clone()),
                Err(error) => Err((*error).clone()),
            };
            // A fault in the classification is not hidden behind one in the goals.
            let is_at_fault = matches!(standing, Some(Standing { ruling: Err(Error::Rejected(it)), .. })
                if it.reason != "goal-not-proved");
            if ruling.is_ok() || standing.is_none() || (want.goal().is_some() && !is_at_fault) {
                *standing = Some(Standing { ruling, certificate: path.map(Path::to_owned) });
            }
        }
    }

    /// Explains all the false claims in one batch, and each goal once.
    fn explain(&mut self, outcomes: &mut [Outcome]) {
        let mut goals: Vec<Text> = outcomes.iter().flat_map(|it| it.goals.clone()).collect();
        goals.sort_unstable();
        goals.dedup();
        let Some(prover) = self.prover.as_ref().filter(|_| !goals.is_empty()) else { return };
        let start = Instant::now();
        let explained = prover.explain(&goals);
        self.report.seconds.prove += start.elapsed().as_secs_f64();
        let explained = explained.map(|all| goals.iter().zip(all).collect::<HashMap<_, _>>());
        for outcome in outcomes.iter_mut().filter(|it| !it.goals.is_empty()) {
            match &explained {
                Ok(all) => {
                    let own = outcome.goals.iter().filter_map(|goal| all.get(goal));
                    outcome.explanations = own.cloned().collect();
                }
                Err(error) => outcome.message += &format!(" (there is no explanation: {error})"),
            }
        }
    }
}

/// The prover's opinion may show that a claim with a bad certificate is false. It never passes one.
fn second_opinion((stored, fresh): (Option<Standing>, Option<Standing>)) -> Option<Standing> {
    let (mut stored, fresh) = (stored?, fresh?);
    match (&mut stored.ruling, &fresh.ruling) {
        (Err(_), Ok(Ruling { breach: Some(_), .. })) => return Some(fresh),
        (Err(Error::Rejected(it)), Ok(Ruling { verdict, .. }))
            if verdict.accepting(true).is_verified() =>
        {
            let part = if verdict.qualifications().any() { " in the supported part" } else { "" };
            it.message += &format!("; proved afresh, the claim holds{part}");
        }
        _ => {}
    }
    Some(stored)
}

fn needs_classification(claims: &[Claim]) -> bool {
    claims.iter().flat_map(|claim| &claim.want).any(|want| want.goal().is_none())
}

fn open_goals(claims: &[Claim], standings: &Standings) -> Vec<Text> {
    let open = claims.iter().zip(standings).filter(|it| !is_ruled(it.1));
    open.filter_map(|(claim, _)| claim.want.as_ref().ok()?.goal().cloned()).collect()
}

fn is_ruled(standing: &Option<Standing>) -> bool {
    standing.as_ref().is_some_and(|it| it.ruling.is_ok())
}

fn without_store() -> Standing {
    let message = "with no prover a claim needs a certificate; give the theory a `store`";
    Standing { ruling: Err(missing(message.into())), certificate: None }
}

fn missing(message: String) -> Error {
    Error::Rejected(Rejected::new("missing-certificate", message))
}
