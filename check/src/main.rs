//! `whycert-check`: the command `check`, built without the prover.

use std::process::ExitCode;

use clap::Parser;
use whycert_check::command::{ABOUT, Check};
use whycert_check::{Options, Report};

#[derive(Parser)]
#[command(name = "whycert-check", version, about = ABOUT)]
#[command(after_help = "Example:\n  whycert-check rules.dl erin.cert --entails 'person(erin)'")]
struct Arguments {
    #[command(flatten)]
    check: Check,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Arguments { check, options } = Arguments::parse();
    let mut report = Report::new(options);
    let result = check.run(&mut report);
    report.finish(result)
}
