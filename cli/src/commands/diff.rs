//! `diff`

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use whycert_certs::Digest;
use whycert_check::{Error, Result, counted, note, say};
use whycert_report::Showing;
use whycert_syntax::Document;

use super::Run;
use crate::text::{self, DEFAULT_LIMIT};
use crate::{Detail, page, view};

/// Without `--limit`, no more changes than this are traced in each direction.
const MOST_TRACED: usize = 1_000;

/// List the subsumptions or facts that an edit gains and loses, each traced to the edited axioms
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  whycert debug examples/academic.ofn --apply coherent.ofn
  whycert diff examples/academic.ofn coherent.ofn")]
pub(super) struct Diff {
    /// The program or ontology before the edit
    old: PathBuf,
    /// The same after it
    new: PathBuf,
    /// The folder of the old program's fact files, if that is not the one of -F
    #[arg(long, value_name = "DIR")]
    old_facts: Option<PathBuf>,
    #[command(flatten)]
    showing: Showing,
}

#[derive(Serialize)]
struct Fields<'a> {
    old_theory: Digest,
    #[serde(flatten)]
    diff: &'a view::Diff,
}

impl Diff {
    pub fn run(self, run: &mut Run) -> Result<()> {
        run.refuse_cert()?;
        let [old, new] = run.load_both([&self.old, &self.new], self.old_facts.as_deref())?;
        if std::mem::discriminant(old) != std::mem::discriminant(new) {
            return Err(Error::Usage("a program cannot be compared with an ontology".into()));
        }
        self.showing.begin(run, new)?;
        run.report.pending = vec!["the two theories have the same consequences".into()];
        let reasoner = run.reasoner(new)?;
        let (before, after) =
            reasoner.both(|| reasoner.about(old).consequences(), || reasoner.consequences());
        let (before, after) = (before?, after?);
        run.report.account(&before);
        run.report.account(&after);
        let shown = self.showing.format().map_or(DEFAULT_LIMIT, |it| it.bounds(None).items);
        let listed = if run.report.options.json { usize::MAX } else { shown };
        let traced = listed.min(MOST_TRACED);
        let detail = Detail { listed: run.limit_or(listed), traced: run.limit_or(traced) };
        let start = Instant::now();
        let diff = reasoner.diff(&before, &after, detail)?;
        run.report.seconds.prove += start.elapsed().as_secs_f64();

        let verdict = run.report.weigh(diff.verdict);
        if let (Document::Owl(old), true) = (old, verdict.awaits_acceptance()) {
            let left_out = counted(old.left_out().len(), "axiom");
            note(format_args!("The old ontology has {left_out} left out. As for the new one:"));
        }
        let claim = claim(&diff);
        let old_theory = before.verified.certificate().theory;
        run.report.answer(verdict, &claim, Fields { old_theory, diff: &diff });
        run.show(verdict, &claim, |bounds| page::diff(&diff, bounds));
        if let Some(out) = run.report.text() {
            say!(out, "{}: {claim}", verdict.word());
            let (added, removed) = (counted(diff.gained.edited, "axiom"), diff.lost.edited);
            say!(out, "The edit adds {added} and removes {removed}.");
            text::diff(out, &diff);
        }
        Ok(())
    }
}

fn claim(diff: &view::Diff) -> String {
    let scope = if diff.verdict.qualifications().any() { "in their supported parts, " } else { "" };
    let extent = if diff.complete { "exactly" } else { "at least" };
    match (diff.gained.count, diff.lost.count) {
        (0, 0) if diff.complete => {
            format!("{scope}the two theories entail the same {}s", diff.noun)
        }
        (gained, lost) => format!(
            "{scope}the two theories differ by {extent} {} gained and {lost} lost",
            counted(gained, diff.noun)
        ),
    }
}
