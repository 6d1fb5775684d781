//! `show`

use std::path::PathBuf;

use whycert_check::command::{check_file, report_claims};
use whycert_check::{Checked, Lines, Result, say};
use whycert_report::Showing;

use super::Run;
use crate::text::{DEFAULT_LIMIT, Details};
use crate::{page, progress};

/// Check a certificate, and show its proofs, models and lists
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  whycert prove examples/academic.dl 'person(erin)' --cert erin.cert
  whycert show examples/academic.dl erin.cert
  whycert show examples/academic.dl erin.cert -o proof.html")]
pub(super) struct Show {
    /// The program or ontology
    theory: PathBuf,
    /// The certificate, binary or JSON
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    #[command(flatten)]
    showing: Showing,
}

impl Show {
    pub fn run(self, run: &mut Run) -> Result<()> {
        run.refuse_cert()?;
        let document = run.load(&self.theory)?;
        run.files.protect(&self.certificate);
        let text_file = self.showing.output.as_ref().filter(|_| self.showing.format().is_none());
        match text_file {
            Some(path) => run.files.reserve_for(path, crate::files::Content("text", &["txt"]))?,
            None => self.showing.begin(run, document)?,
        }
        progress::stage("Checking");
        let checked = check_file(&mut run.report, document, &self.certificate)?;
        let limit = run.limit_or(DEFAULT_LIMIT);
        if self.showing.format().is_some() {
            let details = Details::new(&checked, limit);
            for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
                run.show(checked.validity(position), &checked.outcome_text(position), |bounds| {
                    outcome.iter().flat_map(|it| page::blocks(&details, it, bounds)).collect()
                });
            }
        } else if let Some(path) = text_file {
            run.files.write(path, |file| {
                let mut out = Lines::new(file);
                text(&mut out, &checked, limit);
                out.flush()
            })?;
        } else if let Some(out) = run.report.text() {
            text(out, &checked, limit);
            (0..checked.verified.outcomes().len())
                .for_each(|it| run.report.answer(checked.validity(it), "", ()));
            return Ok(());
        }
        report_claims(&mut run.report, &checked);
        Ok(())
    }
}

fn text(out: &mut Lines, checked: &Checked, limit: usize) {
    let details = Details::new(checked, limit);
    for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
        if position > 0 {
            out.line("");
        }
        say!(out, "{}: {}", checked.validity(position).word(), checked.outcome_text(position));
        if let Ok(finding) = outcome {
            details.write(out, &finding.statement);
        }
    }
}
