//! The command `check`, in both programs.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use whycert_console::{Report, say};
use whycert_kernel::Checker;
use whycert_syntax::Document;
use whycert_verdict::{
    Allowed, Checked, Current, Error, Findings, Rejected, Requirement, Result, Spelling, Stored,
    Verdict,
};

/// What the command does.
pub const ABOUT: &str = "Check a certificate against a theory, and say what it proves";

/// The arguments of the command.
#[derive(Debug, clap::Args)]
pub struct Check {
    /// The program or ontology
    pub theory: PathBuf,
    /// The certificate, binary or JSON
    #[arg(value_name = "CERT")]
    pub certificate: PathBuf,
    /// Fail unless the certificate proves that this goal is entailed
    #[arg(long, value_name = "GOAL")]
    pub entails: Vec<String>,
    /// Fail unless the certificate proves that this goal is not entailed
    #[arg(long, value_name = "GOAL")]
    pub not_entails: Vec<String>,
    /// Let --not-entails have this constant, though the theory never names it
    #[arg(long, value_name = "CONSTANT", requires = "not_entails")]
    pub new_constant: Vec<String>,
}

impl Check {
    /// Gives an answer for each requirement or, if there is none, for each claim.
    pub fn run(&self, report: &mut Report) -> Result<()> {
        let document = report.load(&self.theory)?;
        let requirements = self.requirements(document)?;
        if requirements.is_empty() {
            let checked = check_file(report, document, &self.certificate)?;
            report_claims(report, &checked);
            return Ok(());
        }
        // After an edit, the proofs that are asked for may stand though other claims do not.
        let (checker, mut current) = open_file(report, document, &self.certificate)?;
        let lapse = current.lapse();
        current.overlook_lapses();
        let checked = check_whole(report, &checker, current)?;
        let findings = Findings::of(&checked);
        if let Some(lapse) =
            lapse.filter(|_| requirements.iter().any(|it| findings.verdict(it).is_none()))
        {
            return Err(Error::Rejected(lapse));
        }
        requirements.iter().for_each(|it| report_requirement(report, &findings, it));
        Ok(())
    }

    fn requirements(&self, document: &Document) -> Result<Vec<Requirement>> {
        let goals =
            Vec::from_iter(self.entails.iter().chain(&self.not_entails).map(String::as_str));
        let asked = document.ask(&goals)?;
        let spelling = LazyCell::new(|| Spelling::of(&asked));
        let requirement = |goal| {
            let entailed = (goal as usize) < self.entails.len();
            if !entailed {
                spelling.check(goal, &self.new_constant, "--new-constant")?;
            }
            Requirement::of(&asked, goal, entailed)
        };
        asked.goals().map(requirement).collect()
    }
}

/// Reads and checks a certificate with the report's options.
pub fn check_file<'a>(
    report: &mut Report,
    document: &'a Document,
    path: &Path,
) -> Result<Checked<'a>> {
    let (checker, current) = open_file(report, document, path)?;
    check_whole(report, &checker, current)
}

fn open_file<'a>(
    report: &mut Report,
    document: &'a Document,
    path: &Path,
) -> Result<(Checker<'a>, Current<'a>)> {
    report.pending = vec![format!("{} is a valid certificate", path.display())];
    let (start, options) = (Instant::now(), report.options.kernel());
    let stored = match report.supplied.claim {
        Some(bytes) => Stored::decode(bytes)?,
        None => {
            let read = || whycert_verdict::read_certificate(path);
            whycert_console::watchdog::transfer(format_args!("reading {}", path.display()), read)?
        }
    };
    report.seconds.read += start.elapsed().as_secs_f64();
    let start = Instant::now();
    let checker = Checker::new(document.theory(), options)?;
    let current = Current::of(document, checker.digest(), stored)?;
    report.seconds.check += start.elapsed().as_secs_f64();
    Ok((checker, current))
}

fn check_whole<'a>(
    report: &mut Report,
    checker: &Checker,
    current: Current<'a>,
) -> Result<Checked<'a>> {
    let (asked, certificate) = current.whole()?;
    let checked = Checked::new(checker, asked, certificate)?;
    report.account(&checked);
    Ok(checked)
}

/// Gives an answer for each claim of a valid certificate.
pub fn report_claims(report: &mut Report, checked: &Checked) {
    for position in 0..checked.verified.outcomes().len() {
        announce(report, checked.validity(position), &checked.outcome_text(position));
    }
}

fn report_requirement(report: &mut Report, findings: &Findings, requirement: &Requirement) {
    let (checked, claim) = (findings.checked, &requirement.claim);
    if let Some(verdict) = findings.verdict(requirement)
        && verdict.accepting(true).is_verified()
    {
        let allowed = report.options.allowing(Allowed::default());
        if let Some((_, message)) = verdict.unallowed(allowed, |it| format!("--allow-{it}")) {
            return report.unanswered(claim, &message);
        }
        let verdict = report.weigh(verdict);
        return announce(report, verdict, &format!("{}{claim}", verdict.qualifications().prefix()));
    }
    let mut positions = 0..checked.verified.outcomes().len();
    let said: Vec<_> = positions.clone().take(3).map(|it| checked.outcome_text(it)).collect();
    let more = if said.len() < positions.len() { "; and more" } else { "" };
    let message =
        format!("the certificate does not prove that {claim}. It says: {}{more}", said.join("; "));
    // A claim that was not decided may be the one that is wanted.
    if positions.any(|it| !checked.validity(it).is_verified()) {
        return report.unanswered(claim, &message);
    }
    let rejected = Rejected::new("goal-not-proved", message);
    report.answer(Verdict::REJECTED, claim, &rejected);
    if let Some(out) = report.text() {
        say!(out, "rejected: {rejected}");
    }
}

fn announce(report: &mut Report, verdict: Verdict, claim: &str) {
    report.answer(verdict, claim, ());
    if let Some(out) = report.text() {
        say!(out, "{}: {claim}{}", verdict.word(), verdict.caveats());
    }
}
