//! `export`

use std::path::PathBuf;

use whycert_check::Result;
use whycert_console::files::has_extension;

use super::Run;

/// Write core theory, goals and certificate in one file, for a second checker; this checks no claim
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  whycert export examples/academic.dl examples/erin.cert -o erin.export")]
pub(super) struct Export {
    /// The program or ontology
    theory: PathBuf,
    /// The certificate, in any format and either encoding
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    /// The file to write: JSON if the name ends in .json, and binary otherwise
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Export {
    pub fn run(self, run: &mut Run) -> Result<()> {
        run.refuse_cert()?;
        let document = run.load(&self.theory)?;
        run.files.protect(&self.certificate);
        run.files.reserve(&self.output)?;
        run.report.pending = vec![format!("{} is about this theory", self.certificate.display())];
        let (theory, stored) =
            (document.theory(), whycert_verdict::read_certificate(&self.certificate)?);
        let (asked, mut certificate) =
            whycert_verdict::Current::of(document, theory.digest(), stored)?.whole()?;
        run.report.pending = vec!["the evidence needs no oracle and no rewrite".into()];
        let (questions, budget) = (asked.questions(), run.settings().budget);
        let subsets = whycert_prover::for_export(theory, questions, &mut certificate, &budget)
            .map_err(|stopped| whycert_verdict::Error::Undecided(stopped.to_string()))?;
        let export = whycert_certs::Export {
            theory,
            questions,
            subsets: &subsets,
            certificate: &certificate,
            dl: whycert_verdict::dl_form(&asked, &certificate.evidence).map(|it| it.ontology()),
        };
        run.files.write(&self.output, |out| match has_extension(&self.output, "json") {
            true => export.write_json(out),
            false => export.write_binary(out),
        })
    }
}
