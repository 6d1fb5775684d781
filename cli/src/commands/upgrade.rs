//! `upgrade`

use std::path::PathBuf;

use whycert_check::Result;
use whycert_check::command::{check_file, report_claims};

use super::Run;

/// Check a certificate, and write the same claims in the current format
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  whycert upgrade examples/academic.dl examples/erin.cert -o erin.cert")]
pub(super) struct Upgrade {
    /// The program or ontology
    theory: PathBuf,
    /// The certificate, in any format and either encoding
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    /// The file to write: JSON if the name ends in .json, and binary otherwise
    #[arg(short, long, value_name = "NEW")]
    output: PathBuf,
}

impl Upgrade {
    pub fn run(self, run: &mut Run) -> Result<()> {
        run.refuse_cert()?;
        let document = run.load(&self.theory)?;
        run.files.protect(&self.certificate);
        run.files.reserve(&self.output)?;
        let checked = check_file(&mut run.report, document, &self.certificate)?;
        let checked = run.reasoner(document)?.narrowed(checked)?;
        run.files.write_certificate(&self.output, &checked.to_store())?;
        report_claims(&mut run.report, &checked);
        Ok(())
    }
}
