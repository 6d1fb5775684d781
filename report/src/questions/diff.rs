//! `diff`

use std::time::Instant;

use serde::Serialize;
use whycert_certs::Digest;
use whycert_console::note;
use whycert_engine::{Detail, view};
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, counted};

use crate::{Run, evidence};

/// Without `--limit`, no more changes than this are traced in each direction.
const MOST_TRACED: usize = 1_000;

#[derive(Serialize)]
struct Fields<'a> {
    old_theory: Digest,
    #[serde(flatten)]
    diff: &'a view::Diff,
}

/// Lists what an edit gains and loses, each change traced to the edited axioms.
pub fn diff(run: &mut Run, old: &Document, new: &Document) -> Result<()> {
    run.refuse_cert()?;
    if std::mem::discriminant(old) != std::mem::discriminant(new) {
        return Err(Error::Usage("a program cannot be compared with an ontology".into()));
    }
    run.report.pending = vec!["the two theories have the same consequences".into()];
    let reasoner = run.begin(new)?;
    let (before, after) =
        reasoner.both(|| reasoner.about(old).consequences(), || reasoner.consequences());
    let (before, after) = (before?, after?);
    run.report.account(&before);
    run.report.account(&after);
    let shown = run.showing.format().bounds(None).items;
    let listed = if run.report.options.json { usize::MAX } else { shown };
    let traced = listed.min(MOST_TRACED);
    let detail = Detail { listed: run.limit_or(listed), traced: run.limit_or(traced) };
    let start = Instant::now();
    let diff = reasoner.diff(&before, &after, detail)?;
    run.report.seconds.prove += start.elapsed().as_secs_f64();

    let verdict = run.report.weigh(diff.verdict);
    if let (Document::Owl(old), true) = (old, verdict.awaits_acceptance()) {
        let left_out = counted(old.left_out_of(before.logic()).len(), "axiom");
        note(format_args!("The old ontology has {left_out} left out. As for the new one:"));
    }
    let claim = claim(&diff);
    let old_theory = before.verified.certificate().theory;
    let fields = Fields { old_theory, diff: &diff };
    run.answer(verdict, [&claim, &claim], fields, |body| evidence::diff(body, &diff));
    Ok(())
}

fn claim(diff: &view::Diff) -> String {
    let scope = if diff.verdict.qualifications().any() { "in their supported parts, " } else { "" };
    let extent = if diff.complete { "exactly" } else { "at least" };
    let (gained, lost) = (&diff.gained, &diff.lost);
    if gained.count + lost.count == 0 && diff.complete {
        return format!("{scope}the two theories entail the same {}s", diff.noun);
    }
    let edges = match (gained.edges, lost.edges) {
        (0, 0) => String::new(),
        (gained, lost) => format!(", and by {} gained and {lost} lost", counted(gained, "edge")),
    };
    let (gained, lost) = (counted(gained.count - gained.edges, diff.noun), lost.count - lost.edges);
    format!("{scope}the two theories differ by {extent} {gained} gained and {lost} lost{edges}")
}
