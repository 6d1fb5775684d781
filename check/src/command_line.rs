//! The program `whycert-check`: the commands `check` and `gate --check-only`, with no prover.

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{Parser, Subcommand};
use whycert_certs::FORMAT_VERSION;
use whycert_console::{Options, Report, watchdog};
use whycert_gate::{Gate, Mode};

use crate::command::{ABOUT, Check};

/// What `--version` says after the name of either program.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{} (certificate format {FORMAT_VERSION})", env!("CARGO_PKG_VERSION"))
});

/// The command line of `whycert-check`.
#[derive(Parser)]
#[command(name = "whycert-check", version = VERSION.as_str(), about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(
    arg_required_else_help = true,
    after_help = "Example:
  whycert-check examples/gate/access.dl examples/gate/certificates/access.dl.goals.cert --entails 'may(ann, read)'"
)]
pub struct Program {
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
    #[command(after_help = "Example:\n  whycert-check gate examples/gate/stored.toml")]
    Gate(Gate),
    // So that a line written for `whycert check` works too.
    #[command(hide = true, about = ABOUT)]
    Check(Check),
}

impl Program {
    /// Answers on standard output.
    pub fn run(self) -> ExitCode {
        watchdog::start(&self.options, watchdog::Hooks::default());
        let mut report = Report::new(self.options);
        let command = self.command.or(self.check.map(Command::Check));
        let result = match command.expect("clap requires a theory or a command") {
            Command::Gate(gate) => gate.run(&mut report, Mode::CheckOnly),
            Command::Check(check) => check.run(&mut report),
        };
        report.finish(result)
    }
}
