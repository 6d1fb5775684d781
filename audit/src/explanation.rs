//! The proof of a true statement, or the reason against a false one, in few lines.

use whycert_certs::GoalId;
use whycert_console::{Lines, say};
use whycert_engine::Reasoner;
use whycert_kernel::Statement;
use whycert_report::document::{Body, captured};
use whycert_report::evidence::{Details, why_not};
use whycert_syntax::Asked;
use whycert_verdict::Result;

/// The most lines about one statement.
const MOST_LINES: usize = 40;

/// For each goal, what `prove` says of it; nothing for one that is not settled.
pub fn explain<'a>(reasoner: &Reasoner<'a>, asked: Asked<'a>) -> Result<Vec<String>> {
    let mut texts = vec![String::new(); asked.goal_count()];
    if texts.is_empty() {
        return Ok(texts);
    }
    let (checked, reasons) = reasoner.prove_with_reasons(asked)?;
    let details = Details::new(&checked);
    for finding in checked.findings() {
        let (Statement::Entailed(goal) | Statement::NotEntailed(goal)) = finding.statement else {
            continue;
        };
        texts[goal as usize] = abridged(goal, &details, |out| {
            details.write(out, finding);
            reasons[goal as usize].iter().for_each(|reason| {
                why_not(out, &checked.asked.goal_text(goal), reason, Default::default())
            });
        });
    }
    Ok(texts)
}

fn abridged(goal: GoalId, details: &Details, write: impl FnOnce(&mut Body)) -> String {
    let text = captured(MOST_LINES, write);
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let mut shown: Vec<_> = lines.by_ref().take(MOST_LINES).collect();
    let rest =
        format!("... `whycert prove` shows the rest for {}", details.checked.asked.goal_text(goal));
    shown.extend(lines.next().map(|_| &*rest));
    shown.join("\n")
}

pub fn write(out: &mut Lines, explanation: &str) {
    explanation.lines().for_each(|line| say!(out, "    {line}"));
}
