//! Gathers the checked certificates that the claims of one theory need, and rules on each claim.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use whycert_certs::{Digest, Text};
use whycert_console::Report;
use whycert_kernel::{Finding, Statement};
use whycert_verdict::{Checked, Error, Findings, Rejected, Result, limit_text};

use crate::claims::{Claim, Suite, Want};
use crate::manifest::Source;
use crate::outcome::Outcome;
use crate::ruling::{Ruling, open_goals, ruling};
use crate::store::Reader;
use crate::{Mode, Prover, inconsistency};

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
    pub not_proved: Error,
    /// The error for each goal whose claim an edit has made stale.
    pub lapses: HashMap<Text, Error>,
    /// Whether it was made in this run.
    pub is_fresh: bool,
    /// The goals that it settles by evidence that was stored.
    pub kept: HashSet<Text>,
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
    is_proved_now: bool,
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
            let allowed = self.report.options.allowing(batch.allowed);
            let standings = self.batch(&batch.source, claims);
            for (claim, Standing { ruling, certificate, is_proved_now }) in
                claims.iter().zip(standings)
            {
                // Only the option accepts a fall back to the EL part.
                let fell_back =
                    ruling.as_ref().is_ok_and(|it| it.verdict.qualifications().el_part_only);
                let ignores = batch.ignore_unsupported && !fell_back
                    || self.report.options.ignore_unsupported;
                let outcome = Outcome::new(&self.suite.name, claim, ruling, ignores, allowed);
                let is_updated = self.updates && matches!(batch.source, Source::Store(_));
                outcomes.push(Outcome { certificate, is_proved_now, is_updated, ..outcome });
            }
        }
        self.digest = self.digest.or_else(|| self.reader.as_ref()?.digest());
        self.explain(&mut outcomes);
        outcomes
    }

    fn batch(&mut self, source: &Source, claims: &[Claim]) -> Vec<Standing> {
        let wants = Vec::from_iter(claims.iter().flat_map(|claim| &claim.want));
        let mut stored = match (&self.reader, source) {
            (None, _) | (_, Source::Fresh) => Vec::new(),
            (Some(reader), Source::Named(path)) => vec![reader.read(path, false)],
            (Some(reader), Source::Store(store)) => {
                gather(&wants, false, |question| reader.read(store.path(&question), true))
            }
        };
        let standings = self.rule(claims, &stored);
        let unsettled = claims.iter().zip(&standings).filter(|it| it.1.ruling.is_err());
        let unsettled = Vec::from_iter(unsettled.flat_map(|it| &it.0.want));
        let (Some(prover), Some(reader), false) =
            (&self.prover, &self.reader, unsettled.is_empty())
        else {
            return standings;
        };
        if let (Source::Store(store), true) = (source, self.updates) {
            let evidence = gather(&wants, true, |question| {
                let path = store.path(&question);
                let earlier = stored.extract_if(.., |it| it.path.as_deref() == Some(path)).next();
                match earlier.unwrap_or_else(|| reader.read(path, true)) {
                    earlier if earlier.answers(&question) => earlier,
                    earlier => {
                        prove(&**prover, question, earlier.checked.ok().as_ref(), Some(path))
                    }
                }
            });
            let standings = self.rule(claims, &evidence);
            self.renewed.extend(evidence.into_iter().filter(|it| it.is_fresh));
            return standings;
        }
        drop(stored);
        let fresh = gather(&unsettled, false, |question| prove(&**prover, question, None, None));
        let afresh = self.rule(claims, &fresh);
        match source {
            Source::Fresh => afresh,
            _ => standings.into_iter().zip(afresh).map(second_opinion).collect(),
        }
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
        let inconsistency = findings.iter().find_map(inconsistency::shown);
        let standing = |claim: &Claim| {
            let want = claim.want.as_ref().ok();
            match want.and_then(|want| Some((want, ruling(&findings, want, limit)?))) {
                Some((_, (position, ruling)))
                    if ruling.verdict.qualifications().el_part_only
                        && !valid[position].is_fresh =>
                {
                    Standing::about_el_alone(valid[position])
                }
                Some((want, (position, ruling))) => {
                    let ruling = ruling.unless_vacuous(want, inconsistency.as_ref());
                    Standing::settled(ruling, want, valid[position], &valid, &findings)
                }
                None => Standing::unsettled(want, evidence, &findings),
            }
        };
        claims.iter().map(standing).collect()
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

impl Standing {
    /// For a ruling that is from `source`, which is one of the `valid` certificates.
    fn settled(
        ruling: Ruling,
        want: &Want,
        source: &Evidence,
        valid: &[&Evidence],
        findings: &[Findings],
    ) -> Standing {
        let keeper = |goal: &Text| valid.iter().copied().find(|it| it.kept.contains(goal));
        let kept_in = want.goal().and_then(keeper);
        // `coherent` also rests on a goal for each property that the classification leaves open.
        let has_new_goal = matches!(want, Want::Coherent)
            && valid.iter().any(|it| it.is_fresh)
            && open_goals(findings, want).iter().any(|goal| keeper(goal).is_none());
        Standing {
            ruling: Ok(ruling),
            certificate: kept_in.unwrap_or(source).path.clone(),
            is_proved_now: kept_in.is_none() && (source.is_fresh || has_new_goal),
        }
    }

    /// For a stored "no" about the EL part, which the axioms beyond EL may overturn.
    fn about_el_alone(source: &Evidence) -> Standing {
        let message = "the certificate is about the EL part alone, and more is supported; prove \
                       the claim again, as `whycert gate --update` does, or set `logic = \"el\"`";
        let ruling = Err(Error::Rejected(Rejected::new("stale-certificate", message)));
        Standing { ruling, certificate: source.path.clone(), is_proved_now: false }
    }

    /// Finds the certificate that should have settled a claim, and says why it does not.
    fn unsettled(want: Option<&Want>, evidence: &[Evidence], findings: &[Findings]) -> Standing {
        let needs_goals = want.is_some_and(|it| !open_goals(findings, it).is_empty());
        // A fault in the classification, which comes first, is not hidden behind one in the goals.
        let needed = &evidence[..evidence.len().min(1 + usize::from(needs_goals))];
        let faulty = needed.iter().find(|it| matches!(it.checked, Err(Error::Rejected(_))));
        let goal = want.and_then(Want::goal);
        let stale = evidence.iter().find_map(|it| Some((it, it.lapses.get(goal?)?.clone())));
        let blamed = stale.or_else(|| faulty.or(needed.last()).map(|it| (it, it.failure())));
        let (certificate, mut error) = match blamed {
            Some((evidence, error)) => (evidence.path.clone(), error),
            None => {
                let message =
                    "with no prover a claim needs a certificate; give the theory a `store`";
                (None, Error::Rejected(Rejected::new("missing-certificate", message)))
            }
        };
        if let (Some(Want::Coherent), true, Error::Rejected(it)) = (want, needs_goals, &mut error) {
            it.message.insert_str(0, "no class is unsatisfiable, but as for properties, ");
        }
        Standing { ruling: Err(error), certificate, is_proved_now: false }
    }
}

impl Evidence {
    /// What a file shows, for all its `lapses`.
    pub fn stored(
        path: &Path,
        checked: Result<Checked<'static>>,
        not_proved: Error,
        lapses: HashMap<Text, Error>,
    ) -> Evidence {
        let settled = |checked: &Checked| {
            let goals = standing(checked).filter_map(|it| match it.statement {
                Statement::Entailed(goal)
                | Statement::NotEntailed(goal)
                | Statement::Undefined(goal)
                | Statement::Answers { goal, .. } => Some(goal as usize),
                _ => None,
            });
            goals.map(|goal| checked.verified.certificate().goals[goal].clone()).collect()
        };
        let kept = checked.as_ref().map_or_else(|_| HashSet::new(), settled);
        Evidence { path: Some(path.into()), checked, not_proved, lapses, is_fresh: false, kept }
    }

    /// Whether stored evidence settles all of the question.
    fn answers(&self, question: &Question) -> bool {
        let is_whole = |it: &Finding| matches!(&it.statement, Statement::Classification(it) if it.open.is_empty());
        match question {
            Question::Classification => self.checked.iter().flat_map(standing).any(is_whole),
            Question::Goals(goals) => goals.iter().all(|goal| self.kept.contains(goal)),
        }
    }

    /// Why it leaves a claim unsettled.
    fn failure(&self) -> Error {
        let outcomes = match &self.checked {
            Ok(checked) => checked.verified.outcomes(),
            Err(error) => return error.clone(),
        };
        // A claim that the kernel could not decide may be the one that is wanted.
        match outcomes.iter().find_map(|it| it.as_ref().err()) {
            Some(&limit) => Error::Undecided(limit_text(limit).into()),
            None => self.not_proved.clone(),
        }
    }
}

/// The findings that an update need not prove again.
fn standing<'a>(checked: &'a Checked) -> impl Iterator<Item = &'a Finding> {
    checked.findings().filter(|it| !checked.qualifications(it).el_part_only)
}

/// A classification if a claim needs one, and then a certificate for the goals that are left. For a
/// store, each `entails` claim `gets_a_proof` of its own, which unlike a classification outlives edits.
fn gather(
    wants: &[&Want],
    gets_a_proof: bool,
    mut answer: impl FnMut(Question) -> Evidence,
) -> Vec<Evidence> {
    let classification =
        wants.iter().any(|it| it.needs_classification()).then(|| answer(Question::Classification));
    let findings =
        Vec::from_iter(classification.iter().flat_map(|it| &it.checked).map(Findings::of));
    let open = wants.iter().flat_map(|want| match want {
        Want::Goal(it) if gets_a_proof && it.entailed => vec![it.canonical.clone()],
        _ => open_goals(&findings, want),
    });
    let open = Vec::from_iter(open);
    let goals = (!open.is_empty()).then(|| answer(Question::Goals(open)));
    classification.into_iter().chain(goals).collect()
}

/// New evidence, which is to be kept at `path` if there is one. It takes over the `earlier` proofs.
fn prove(
    prover: &dyn Prover,
    question: Question,
    earlier: Option<&Checked>,
    path: Option<&Path>,
) -> Evidence {
    let proved = match &question {
        Question::Classification => prover.classify().map(|it| (it, HashSet::new())),
        Question::Goals(goals) => prover.prove(goals, earlier),
    };
    let (checked, kept) = proved.map_or_else(|it| (Err(it), HashSet::new()), |it| (Ok(it.0), it.1));
    let not_proved = Error::Undecided(prover.why_unsettled());
    Evidence {
        path: path.map(Into::into),
        checked,
        not_proved,
        lapses: HashMap::new(),
        is_fresh: true,
        kept,
    }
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
