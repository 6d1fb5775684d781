//! Gathers the checked certificates that the claims of one theory need, and rules on each claim.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use whycert_certs::{Digest, Text};
use whycert_console::Report;
use whycert_syntax::Document;
use whycert_verdict::{Checked, Error, Findings, Rejected, Result, limit_text};

use crate::claims::{Claim, Suite, Want};
use crate::manifest::Source;
use crate::outcome::Outcome;
use crate::ruling::{Ruling, open_goals, ruling};
use crate::store::{Reader, Store};
use crate::{Mode, Prover};

/// How many offenders of one claim are named and explained without `--limit`.
const OFFENDERS: usize = 5;

/// What one certificate is needed for. The claims of a table share one of each.
pub(crate) enum Question {
    Classification,
    /// The goals that the classification leaves open, in canonical text.
    Goals(Vec<Text>),
}

/// A certificate from a file or from the prover.
pub(crate) struct Evidence {
    /// Where it is kept, or is to be.
    pub path: Option<PathBuf>,
    pub checked: Result<Checked<'static>>,
    /// The error for a claim of which it says nothing.
    pub silence: Error,
}

pub(crate) struct Judge<'a> {
    /// The theory's digest, once it has been needed.
    pub digest: Option<Digest>,
    /// What an update is to write.
    pub renewed: Vec<Evidence>,
    suite: &'a Suite<'a>,
    report: &'a mut Report<'static>,
    prover: Option<Box<dyn Prover>>,
    reader: Option<Reader>,
    updates: bool,
}

/// What is known of a claim, and the file that this is from.
struct Standing {
    ruling: Result<Ruling>,
    certificate: Option<PathBuf>,
}

impl<'a> Judge<'a> {
    /// `limits` are for checking stored certificates.
    pub fn new(
        suite: &'a Suite<'a>,
        mode: Mode,
        report: &'a mut Report<'static>,
        limits: whycert_kernel::Options,
    ) -> Judge<'a> {
        let prover = match mode {
            Mode::CheckOnly => None,
            Mode::Prove(provers) | Mode::Update(provers) => suite.document.map(provers),
        };
        let reader = suite.document.map(|document| Reader::new(document, limits));
        let updates = matches!(mode, Mode::Update(_));
        Judge { digest: None, renewed: Vec::new(), suite, report, prover, reader, updates }
    }

    /// One for each claim, in the manifest's order.
    pub fn outcomes(&mut self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for (batch, claims) in &self.suite.batches {
            let ignores = batch.ignore_unsupported || self.report.options.ignore_unsupported;
            let standings = self.batch(&batch.source, claims);
            for (claim, Standing { ruling, certificate }) in claims.iter().zip(standings) {
                let outcome = Outcome::new(&self.suite.name, claim, ruling, ignores);
                outcomes.push(Outcome { certificate, ..outcome });
            }
        }
        self.digest = self.digest.or_else(|| self.reader.as_ref()?.digest());
        self.explain(&mut outcomes);
        outcomes
    }

    fn batch(&mut self, source: &Source, claims: &[Claim]) -> Vec<Standing> {
        let stored = match (&self.reader, source) {
            (None, _) | (_, Source::Fresh) => Vec::new(),
            (Some(reader), Source::Named(path)) => vec![reader.read(path, false)],
            (Some(reader), Source::Store(store)) => {
                gather(claims, |question| reader.read(store.path(&question), true))
            }
        };
        let standings = self.rule(claims, &stored);
        drop(stored);
        let is_settled =
            |(claim, it): (&Claim, &Standing)| claim.want.is_err() || it.ruling.is_ok();
        let (Some(prover), Some(document), false) =
            (&self.prover, self.suite.document, claims.iter().zip(&standings).all(is_settled))
        else {
            return standings;
        };
        let renewed = match source {
            Source::Store(store) if self.updates => Some(store),
            _ => None,
        };
        let fresh = gather(claims, |question| prove(&**prover, document, question, renewed));
        let afresh = self.rule(claims, &fresh);
        if renewed.is_some() {
            self.renewed.extend(fresh);
        } else if !matches!(source, Source::Fresh) {
            return standings.into_iter().zip(afresh).map(second_opinion).collect();
        }
        afresh
    }

    /// Where the evidence leaves each claim.
    fn rule(&mut self, claims: &[Claim], evidence: &[Evidence]) -> Vec<Standing> {
        let valid = Vec::from_iter(evidence.iter().filter(|it| it.checked.is_ok()));
        let findings = Vec::from_iter(valid.iter().flat_map(|it| &it.checked).map(Findings::of));
        for Findings { checked, .. } in &findings {
            self.report.account(checked);
            self.report.seconds.read += checked.seconds.read;
            self.digest = Some(checked.verified.certificate().theory);
        }
        let limit = self.report.options.limit.map_or(OFFENDERS, Into::into);
        let standing = |want: Option<&Want>| {
            if let Some((position, ruling)) = want.and_then(|it| ruling(&findings, it, limit)) {
                return Standing { ruling: Ok(ruling), certificate: valid[position].path.clone() };
            }
            // A fault in the classification is not hidden behind one in the goals.
            let needs_goals = want.is_some_and(|it| !open_goals(&findings, it).is_empty());
            let mut candidates = evidence.iter().take(if needs_goals { 2 } else { 1 });
            let faulty =
                candidates.clone().find(|it| matches!(it.checked, Err(Error::Rejected(_))));
            let Some(blamed) = faulty.or(candidates.next_back()) else {
                let message =
                    "with no prover a claim needs a certificate; give the theory a `store`";
                let missing = Error::Rejected(Rejected::new("missing-certificate", message));
                return Standing { ruling: Err(missing), certificate: None };
            };
            let mut error = blamed.failure();
            if let (Some(Want::Coherent), true, Error::Rejected(it)) =
                (want, needs_goals, &mut error)
            {
                it.message.insert_str(0, "no class is unsatisfiable, but as for properties, ");
            }
            Standing { ruling: Err(error), certificate: blamed.path.clone() }
        };
        claims.iter().map(|claim| claim.want.as_ref().ok()).map(standing).collect()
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

impl Evidence {
    /// Why it leaves a claim unsettled.
    fn failure(&self) -> Error {
        let outcomes = match &self.checked {
            Ok(checked) => checked.verified.outcomes(),
            Err(error) => return error.clone(),
        };
        // A claim that the kernel could not decide may be the one that is wanted.
        match outcomes.iter().find_map(|it| it.as_ref().err()) {
            Some(&limit) => Error::Undecided(limit_text(limit).into()),
            None => self.silence.clone(),
        }
    }
}

/// A classification if a claim needs one, and then a certificate for the goals that are left.
fn gather(claims: &[Claim], answer: impl Fn(Question) -> Evidence) -> Vec<Evidence> {
    let wants = || claims.iter().flat_map(|claim| &claim.want);
    let classification =
        wants().any(Want::needs_classification).then(|| answer(Question::Classification));
    let findings =
        Vec::from_iter(classification.iter().flat_map(|it| &it.checked).map(Findings::of));
    let open = Vec::from_iter(wants().flat_map(|want| open_goals(&findings, want)));
    let goals = (!open.is_empty()).then(|| answer(Question::Goals(open)));
    classification.into_iter().chain(goals).collect()
}

/// New evidence, which is to be kept in `store` if there is one.
fn prove(
    prover: &dyn Prover,
    document: &'static Document,
    question: Question,
    store: Option<&Store>,
) -> Evidence {
    let checked = match &question {
        Question::Classification => prover.classify(),
        Question::Goals(goals) => {
            document.reread(goals).map_err(Error::from).and_then(|asked| prover.prove(asked))
        }
    };
    let path = store.map(|it| it.path(&question).into());
    Evidence { path, checked, silence: Error::Undecided(prover.why_unsettled()) }
}

/// The prover's opinion may show that a claim with a bad certificate is false. It never passes one.
fn second_opinion((mut stored, fresh): (Standing, Standing)) -> Standing {
    match (&mut stored.ruling, &fresh.ruling) {
        (Err(_), Ok(Ruling { breach: Some(_), .. })) => return fresh,
        (Err(Error::Rejected(it)), Ok(Ruling { verdict, .. }))
            if verdict.accepting(true).is_verified() =>
        {
            let part = if verdict.qualifications().any() { " in the supported part" } else { "" };
            it.message += &format!("; proved afresh, the claim holds{part}");
        }
        _ => {}
    }
    stored
}
