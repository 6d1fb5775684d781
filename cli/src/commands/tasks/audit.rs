//! `tasks audit`

use whycert_check::{Result, counted, say};

use super::Run;
use crate::commands::grade::{TaskFile, grader};
use crate::progress;

/// The flags that are printed unless `--limit` says otherwise.
const FLAGS_SHOWN: usize = 20;

/// Certify a data set's labels and gold proofs, and flag wrong, undefined and inconsistent items
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  whycert tasks audit examples/grading/tasks.jsonl")]
pub(super) struct Audit {
    #[command(flatten)]
    tasks: TaskFile,
}

impl Audit {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let (grader, tasks) = (grader(run, Default::default(), false)?, self.tasks.load()?);
        run.report.seconds.read = run.report.elapsed().as_secs_f64();
        progress::stage(format_args!("Auditing {}", counted(tasks.entries.len(), "item")));
        let audit = grader.audit(&tasks);
        run.report.seconds.check = run.report.elapsed().as_secs_f64() - run.report.seconds.read;
        let word = match audit.agrees() {
            Some(true) => "agreed",
            Some(false) => "disputed",
            None => "undecided",
        };
        let claim =
            format!("the gold answers and proofs of {} are right", self.tasks.path.display());
        run.report.summary(word, audit.agrees(), &claim, &audit);
        let limit = run.limit_or(FLAGS_SHOWN);
        let Some(out) = run.report.text() else { return Ok(()) };
        say!(out, "{word}: {claim}");
        audit.lines(limit).iter().for_each(|line| out.line(line));
        Ok(())
    }
}
