//! `convert`

use std::path::PathBuf;

use whycert_check::{Result, read_certificate};
use whycert_console::files::has_extension;

use super::Run;
use crate::files::Content;

/// Convert a certificate from binary to JSON, or back; this checks no claim
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  whycert prove examples/academic.dl 'person(erin)' --cert erin.cert
  whycert convert erin.cert erin.json")]
pub(super) struct Convert {
    /// The certificate, in either encoding
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    /// The file to write: JSON if the name ends in .json, and binary otherwise
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

impl Convert {
    pub fn run(self, run: &mut Run) -> Result<()> {
        run.refuse_cert()?;
        run.files.protect(&self.certificate);
        run.files.reserve_for(&self.output, Content::CERTIFICATE)?;
        run.report.pending = vec![format!("{} is a certificate", self.certificate.display())];
        let stored = read_certificate(&self.certificate)?;
        run.files.write(&self.output, |out| stored.write(has_extension(&self.output, "json"), out))
    }
}
