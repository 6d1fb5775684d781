//! The command line. A command has its arguments, and a `run` that reports to a [`Run`]. Those that
//! ask a question are all in `questions.rs`.

mod convert;
mod export;
mod grade;
mod help;
mod manual;
mod questions;
mod tasks;
mod upgrade;

use whycert_report::Run;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use whycert_check::{Options, Report, VERSION};

use crate::progress;

const STATUSES: &str = "\
Examples:
  whycert prove examples/academic.dl 'person(erin)'
  whycert debug examples/academic.ofn
  whycert help justify

Exit status:
  0  verified, and the answer is yes
  1  verified, and the answer is no; or a certificate is rejected
  2  wrong usage, or an input that cannot be read
  3  undecided: a limit was hit, or the answer depends on something unsupported";

#[derive(Parser)]
#[command(name = "whycert", version = VERSION.as_str(), about, after_help = STATUSES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    proving: whycert_report::Proving,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Question(questions::Question),
    Gate(whycert_gate_proving::Gate),
    Convert(convert::Convert),
    Upgrade(upgrade::Upgrade),
    Export(export::Export),
    Audit(whycert_audit::Command),
    Grade(grade::Grade),
    Tasks(tasks::Tasks),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn run(self, run: &mut Run<'static>) -> crate::Result<()> {
        match self {
            Command::Question(it) => it.run(run),
            Command::Gate(it) => it.run(run),
            Command::Convert(it) => it.run(run),
            Command::Upgrade(it) => it.run(run),
            Command::Export(it) => it.run(run),
            Command::Audit(it) => it.run(run),
            Command::Grade(it) => it.run(run),
            Command::Tasks(it) => it.run(run),
            Command::Completions(it) => it.run(run),
            Command::Man(it) => it.run(),
        }
    }
}

/// Runs the program, whose own name is the first argument. Call it once in a process: it takes
/// over Ctrl-C and rayon's global pool, and frees no theory.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Arguments { command, options, proving } = help::parse(arguments);
    whycert_report::watch(&options);
    progress::start();
    let mut run = Run::new(Report::to(progress::Stdout, options), proving);
    let result = command.run(&mut run);
    let result = run.write_page(result);
    run.report.finish(result)
}
