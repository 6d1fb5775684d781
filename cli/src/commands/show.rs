//! `show`

use std::path::PathBuf;

use whycert_check::command::{check_file, report_claims, validity};
use whycert_check::{Checked, Lines, Result, say};

use super::Run;
use crate::text::{DEFAULT_LIMIT, Details};

/// Check a certificate, and show its proofs, models and lists
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whycert show rules.dl erin.cert")]
pub(super) struct Show {
    /// The program or ontology
    theory: PathBuf,
    /// The certificate, binary or JSON
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    /// How to show it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write to this file, and print only what was verified
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
}

impl Show {
    pub fn run(self, run: &mut Run) -> Result<()> {
        run.refuse_cert()?;
        let document = run.load(&self.theory)?;
        run.files.protect(&self.certificate);
        self.output.iter().try_for_each(|path| run.files.reserve(path))?;
        let checked = check_file(&mut run.report, document, &self.certificate)?;
        let limit = run.limit_or(DEFAULT_LIMIT);
        let render = |out: &mut Lines| match self.format {
            Format::Text => text(out, &checked, limit),
        };
        if let Some(path) = &self.output {
            run.files.write(path, |file| {
                let mut out = Lines::new(file);
                render(&mut out);
                out.flush()
            })?;
        } else if let Some(out) = run.report.text() {
            render(out);
            checked
                .verified
                .outcomes()
                .iter()
                .for_each(|it| run.report.answer(validity(it), "", ()));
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
        say!(out, "{}: {}", validity(outcome).word(), checked.outcome_text(position));
        if let Ok(finding) = outcome {
            details.write(out, &finding.statement);
        }
    }
}
