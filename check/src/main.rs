//! `whycert-check`: the commands `check` and `gate --check-only`, built without the prover.

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use whycert_check::command::{ABOUT, Check};
use whycert_check::gate::{Gate, Mode};
use whycert_check::{Options, Report};

#[derive(Parser)]
#[command(name = "whycert-check", version, about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "Example:\n  whycert-check rules.dl erin.cert --entails 'person(erin)'")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: Option<Check>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Check every claim of a manifest from its stored certificate
    #[command(after_help = "Example:\n  whycert-check gate whycert.toml --junit gate.xml")]
    Gate(Gate),
}

fn main() -> ExitCode {
    let Arguments { command, check, options } = Arguments::parse();
    let mut report = Report::new(options);
    let result = match (command, check) {
        (Some(Command::Gate(gate)), _) => gate.run(&mut report, Mode::CheckOnly),
        (None, check) => check.expect("clap requires a theory or a command").run(&mut report),
    };
    report.finish(result)
}
