//! The commands as a function, for bindings to other languages.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use whycert_certs::Certificate;
use whycert_console::{Options, Report, Supplied};
use whycert_prover::Deriving;
use whycert_verdict::Result;

use crate::{Proving, Run};

/// What a command answered.
#[derive(Debug)]
pub struct Reply {
    /// The objects of `--json`.
    pub answers: Vec<serde_json::Value>,
    /// What it would have printed without that option.
    pub text: String,
    /// What `--cert` would have written, in the binary encoding.
    pub certificate: Option<Vec<u8>>,
}

/// What a caller in this process uses to follow and end its run, from another thread.
#[derive(Clone, Debug, Default)]
pub struct Control {
    /// Set it to stop the prover and the kernel.
    pub stop: Arc<AtomicBool>,
    /// What the prover is deriving.
    pub deriving: Deriving,
}

/// What a run shares with the function that started it.
pub(super) struct Caller {
    pub control: Control,
    certificate: Option<Vec<u8>>,
}

impl Caller {
    pub fn receive(&mut self, certificate: &Certificate) {
        let bytes = self.certificate.insert(Vec::new());
        certificate.write_binary(bytes).expect("writing to memory cannot fail");
    }
}

/// Runs a command for a caller in this process, on rayon's current pool.
pub fn call(
    mut options: Options,
    proving: Proving,
    supplied: Supplied,
    control: Control,
    command: impl FnOnce(&mut Run) -> Result<()>,
) -> Result<Reply> {
    options.threads = Some(rayon::current_num_threads());
    let (mut output, mut caller) = (Vec::new(), Caller { control, certificate: None });
    let answers = {
        let mut run = Run::new(Report::to(&mut output, options), proving);
        (run.report.supplied, run.caller) = (supplied, Some(&mut caller));
        run.report.kept = Some(Vec::new());
        let result = command(&mut run);
        let result = run.write_page(result);
        run.report.close(result)?
    };
    let text = String::from_utf8(output).expect("lines are made of strings");
    Ok(Reply { answers, text, certificate: caller.certificate })
}
