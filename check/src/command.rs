//! The command `check`, in both programs.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;
use whycert_certs::Certificate;
use whycert_console::{Report, say};
use whycert_kernel::{Checker, Extent, Finding, Outcome, Statement};
use whycert_syntax::Document;
use whycert_verdict::{Checked, Proves, Rejected, Requirement, Result, Verdict};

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
}

impl Check {
    /// Gives an answer for each requirement or, if there is none, for each claim.
    pub fn run(&self, report: &mut Report) -> Result<()> {
        let document = report.load(&self.theory)?;
        let yes = self.entails.iter().map(|goal| Requirement::new(document, goal, true));
        let no = self.not_entails.iter().map(|goal| Requirement::new(document, goal, false));
        let requirements = yes.chain(no).collect::<Result<Vec<_>>>()?;
        let checked = check_file(report, document, &self.certificate)?;
        if requirements.is_empty() {
            report_claims(report, &checked);
        }
        for requirement in &requirements {
            report_requirement(report, &checked, requirement);
        }
        Ok(())
    }
}

/// Reads and checks a certificate with the report's options.
pub fn check_file<'a>(
    report: &mut Report,
    document: &'a Document,
    path: &Path,
) -> Result<Checked<'a>> {
    report.pending = vec![format!("{} is a valid certificate", path.display())];
    let (start, options) = (Instant::now(), report.options.kernel());
    let certificate = match report.supplied.claim {
        Some(bytes) => Certificate::decode(bytes)?,
        None => whycert_verdict::read_certificate(path)?,
    };
    report.seconds.read += start.elapsed().as_secs_f64();
    let start = Instant::now();
    let checker = Checker::new(document.theory(), options)?;
    report.seconds.check += start.elapsed().as_secs_f64();
    let checked = whycert_verdict::check(document, &checker, certificate)?;
    report.account(&checked);
    Ok(checked)
}

/// Any claim that the kernel decided in full is verified, whatever it says.
pub fn validity(outcome: &Outcome) -> Verdict {
    match outcome {
        Ok(Finding {
            statement: Statement::Justifications(list) | Statement::Repairs(list),
            ..
        }) if matches!(list.extent, Extent::Undecided(_)) => Verdict::Undecided,
        Ok(_) => Verdict::Verified,
        Err(_) => Verdict::Undecided,
    }
}

/// Gives an answer for each claim of a valid certificate.
pub fn report_claims(report: &mut Report, checked: &Checked) {
    for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
        let (verdict, claim) = (validity(outcome), checked.outcome_text(position));
        let supported_part_only = outcome.as_ref().is_ok_and(|it| it.supported_part_only);
        report.answer(verdict, &claim, json!({ "supported_part_only": supported_part_only }));
        if let Some(out) = report.text() {
            say!(out, "{}: {claim}", verdict.word());
        }
    }
}

fn report_requirement(report: &mut Report, checked: &Checked, requirement: &Requirement) {
    let proves = checked.proves(requirement);
    let outcomes = checked.verified.outcomes();
    let mut claim = requirement.claim.clone();
    if proves == Proves::No {
        let said: Vec<_> = (0..outcomes.len().min(3)).map(|it| checked.outcome_text(it)).collect();
        let more = if said.len() < outcomes.len() { "; and more" } else { "" };
        let message = format!(
            "the certificate does not prove that {claim}. It says: {}{more}",
            said.join("; ")
        );
        // A claim that was not decided may be the one that is wanted.
        if outcomes.iter().any(|outcome| validity(outcome) == Verdict::Undecided) {
            return report.unanswered(&claim, &message);
        }
        let rejected = Rejected::new("goal-not-proved", message);
        report.answer(Verdict::Rejected, &claim, &rejected);
        return report.text().into_iter().for_each(|out| say!(out, "rejected: {rejected}"));
    }
    let supported_part_only = proves == Proves::OfSupportedPart;
    if supported_part_only {
        claim.insert_str(0, whycert_verdict::SUPPORTED_PART);
    }
    let verdict =
        if report.accepts(supported_part_only) { Verdict::Verified } else { Verdict::Undecided };
    report.answer(verdict, &claim, json!({ "supported_part_only": supported_part_only }));
    if let Some(out) = report.text() {
        say!(out, "{}: {claim}", verdict.word());
    }
}
