//! Warnings about a run, and the findings of an audit, as lines of text.

use whycert_verdict::counted;

use super::Run;
use crate::{Baseline, Mismatches, Outcome, TaskAudit};

/// The ids of each sort that a warning names.
const NAMED: usize = 5;

impl Run {
    /// The records that did not pair up, and the items that got no ordinary score.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let Mismatches { duplicate_task_ids, duplicate_ids, unknown_ids, unreadable_records } =
            &self.summary.mismatches;
        let lists = [
            (duplicate_task_ids, "repeated task id"),
            (duplicate_ids, "repeated id"),
            (unknown_ids, "unknown id"),
            (unreadable_records, "unreadable record"),
        ];
        let unpaired = lists.into_iter().filter(|it| !it.0.is_empty()).map(|(items, noun)| {
            let more = if items.len() > NAMED { ", ..." } else { "" };
            let first = items[..items.len().min(NAMED)].join(", ");
            format!("{}: {first}{more}", counted(items.len(), noun))
        });
        let outcomes = self.summary.outcomes.range(Outcome::Unreadable..);
        unpaired.chain(outcomes.filter_map(|(&outcome, &count)| {
            let first = self.graded.scores.iter().find(|it| it.outcome == outcome)?;
            let (id, why) = (&first.id, first.message.as_deref().unwrap_or_default());
            let fate = if outcome.counts() { "counted as wrong" } else { "left out" };
            Some(format!("{} {fate} [{outcome}], such as {id:?}: {why}", counted(count, "item")))
        }))
    }
}

impl TaskAudit {
    /// The counts, up to `limit` flags with the gravest first, and the shortcuts.
    pub fn lines(&self, limit: usize) -> Vec<String> {
        let TaskAudit { agree, disagree, undefined, unreadable, .. } = self;
        let mut lines = vec![format!(
            "  Answers: {agree} agree, {disagree} disagree, {undefined} undefined, {unreadable} unreadable"
        )];
        let counts = [
            (self.undecided, "Unsupported, or over a limit"),
            (self.unlabelled, "With no gold answer"),
            (self.proofs_valid, "Valid proofs"),
            (self.proofs_invalid, "Invalid proofs"),
            (self.inconsistent, "With an inconsistent theory"),
            (self.classically_inconsistent, "Inconsistent in classical logic (not certified)"),
            (self.classically_decided, "Unknown, but decided in classical logic (not certified)"),
        ];
        lines.extend(counts.iter().filter(|it| it.0 > 0).map(|it| format!("  {}: {}", it.1, it.0)));
        let mut flags: Vec<_> = self.flags.iter().collect();
        flags.sort_by_key(|flag| flag.kind);
        let shown = flags.iter().take(limit);
        lines.extend(shown.map(|it| format!("{}: {}: {}", it.kind, it.id, it.message)));
        if flags.len() > limit {
            lines.push(format!(
                "... and {} more; --limit or --json lists them",
                flags.len() - limit
            ));
        }
        lines.extend(baseline_lines(&self.baselines));
        lines
    }
}

/// A heading and a line for each shortcut, if there is one.
pub fn baseline_lines(baselines: &[Baseline]) -> impl Iterator<Item = String> {
    let heading = baselines.first().map(|_| "Accuracy of shortcuts [95% interval]".into());
    let line = |it: &Baseline| format!("  {:34}{}", it.shortcut, it.accuracy.percent());
    heading.into_iter().chain(baselines.iter().map(line))
}

/// A heading and a line for each policy of [`Grader::policies`](crate::Grader::policies).
pub fn policy_lines(policies: &[Baseline]) -> impl Iterator<Item = String> {
    let heading = policies.first().map(|_| "Reward of policies that do no search".into());
    let line = |it: &Baseline| format!("  {:36}{:.3}", it.shortcut, it.accuracy.value);
    heading.into_iter().chain(policies.iter().map(line))
}
