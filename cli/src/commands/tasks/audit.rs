//! `tasks audit`

use whycert_check::{Result, counted, say};
use whycert_grade::TaskAudit;

use super::{Run, baseline_lines};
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
        let (grader, tasks) = (grader(run, false)?, self.tasks.load()?);
        run.report.seconds.read = run.report.elapsed().as_secs_f64();
        progress::stage(format_args!("Auditing {}", counted(tasks.entries.len(), "item")));
        let mut audit = grader.audit(&tasks);
        run.report.seconds.check = run.report.elapsed().as_secs_f64() - run.report.seconds.read;
        let TaskAudit {
            agree,
            disagree,
            undefined,
            unreadable,
            undecided,
            proofs_valid,
            proofs_invalid,
            ..
        } = audit;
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
        say!(
            out,
            "  Answers: {agree} agree, {disagree} disagree, {undefined} undefined, {unreadable} unreadable"
        );
        for (count, what) in [
            (undecided, "Unsupported, or over a limit"),
            (audit.unlabelled, "With no gold answer"),
            (proofs_valid, "Valid proofs"),
            (proofs_invalid, "Invalid proofs"),
            (audit.inconsistent, "With an inconsistent theory"),
            (audit.classically_inconsistent, "Inconsistent in classical logic (not certified)"),
            (audit.classically_decided, "Unknown, but decided in classical logic (not certified)"),
        ] {
            if count > 0 {
                say!(out, "  {what}: {count}");
            }
        }
        audit.flags.sort_by_key(|flag| flag.kind);
        audit
            .flags
            .iter()
            .take(limit)
            .for_each(|it| say!(out, "{}: {}: {}", it.kind, it.id, it.message));
        if audit.flags.len() > limit {
            say!(out, "... and {} more; --limit or --json lists them", audit.flags.len() - limit);
        }
        baseline_lines(&audit.baselines).for_each(|line| out.line(line));
        Ok(())
    }
}
