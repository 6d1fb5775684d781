//! The commands as a function, for bindings to other languages.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::Parser;
use whycert_certs::Certificate;
use whycert_check::{Error, Report, Result, Supplied};

use super::{Arguments, Command, Run};

/// What a command answered.
#[derive(Debug)]
pub struct Reply {
    /// What it would have printed.
    pub output: Vec<u8>,
    /// What `--cert` would have written, in the binary encoding.
    pub certificate: Option<Vec<u8>>,
}

/// What a run shares with the function that started it.
pub(super) struct Caller {
    pub stop: Arc<AtomicBool>,
    certificate: Option<Vec<u8>>,
}

impl Caller {
    pub fn receive(&mut self, certificate: &Certificate) {
        let bytes = self.certificate.insert(Vec::new());
        certificate.write_binary(bytes).expect("writing to memory cannot fail");
    }
}

/// Runs a command on rayon's current pool. Unlike [`super::main`] it may be called again and from
/// many threads, and `arguments` start with the command's name. Setting `stop` acts as Ctrl-C does.
pub fn call(arguments: Vec<OsString>, supplied: Supplied, stop: Arc<AtomicBool>) -> Result<Reply> {
    let arguments = ["whycert".into()].into_iter().chain(arguments);
    let Arguments { command, mut options, proving } =
        Arguments::try_parse_from(arguments).map_err(usage)?;
    options.threads = Some(rayon::current_num_threads());
    let (mut output, mut caller) = (Vec::new(), Caller { stop, certificate: None });
    let mut run = Run::new(Report::to(&mut output, options), proving);
    (run.report.supplied, run.caller) = (supplied, Some(&mut caller));
    answer(command, run)?;
    Ok(Reply { output, certificate: caller.certificate })
}

fn answer(command: Command, mut run: Run) -> Result<()> {
    let result = command.run_embeddable(&mut run);
    let result = run.write_page(result);
    run.report.close(result)
}

/// The cause alone, with no advice on the command line's syntax.
fn usage(error: clap::Error) -> Error {
    let text = error.to_string();
    Error::Usage(text.split("\n\n").next().unwrap_or(&text).trim_start_matches("error: ").into())
}
