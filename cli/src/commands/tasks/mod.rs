//! `tasks`

mod audit;
mod generate;

use whycert_check::Result;

use super::Run;
use audit::Audit;
use generate::Generate;

/// Audit a data set of reasoning tasks, or generate one
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  whycert tasks audit examples/grading/tasks.jsonl")]
pub(super) struct Tasks {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Audit(Audit),
    Generate(Generate),
}

impl Tasks {
    pub fn run(self, run: &mut Run) -> Result<()> {
        match self.command {
            Command::Audit(it) => it.run(run),
            Command::Generate(it) => it.run(run),
        }
    }
}
