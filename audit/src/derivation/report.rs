//! The audit of a derivation.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use serde_json::json;
use whycert_console::say;
use whycert_engine::Reasoner;
use whycert_report::Run;
use whycert_verdict::{Error, Rejected, Result, Spelling, Verdict, counted};

use super::wording::{Wording, lines};
use crate::{Audit, Command, DEFAULT_LIMIT, Fault, Posed, Rules, Step, explanation};

pub(crate) fn audit(run: &mut Run, posed: &Posed, command: &Command) -> Result<()> {
    let (file, claim) = (&*command.file, claim(posed, &command.file));
    check_denials(posed, &command.new_constant)?;
    run.report.pending = vec![claim.clone()];
    let reasoner = run.reasoner(posed.asked.document())?;
    let (audit, basis) = judge(run, &reasoner, posed)?;
    let wording = Wording { posed, audit: &audit, file };
    let (bridged, limit) = (audit.bridged(), run.limit_or(DEFAULT_LIMIT));
    let entries: Vec<_> =
        audit.faults().take(limit).map(|(fault, step)| wording.entry(fault, step)).collect();
    let mut fields = json!({
        "steps": audit.steps.len(),
        "bridged": bridged,
        "valid_as_written": audit.first_fault(false).is_none(),
        "faulty": audit.faults().count(),
        "faults": entries,
        "skipped": posed.skipped,
        "unread": Vec::from_iter(posed.unread.iter().map(|it| json!({ "line": it.line, "words": it.words }))),
    });
    let unread = Vec::from_iter(posed.unread.iter().map(|it| it.line));
    let (verdict, message, subject) = match audit.first_fault(command.allow_gaps) {
        None if !unread.is_empty() && !command.allow_skipped => {
            fields["reason"] = "not-audited".into();
            let message = format!(
                "no step is at fault, but {}. Write a claim in the theory's notation, put % before \
                 an aside, or pass --allow-skipped [not-audited]",
                wording.unread(&posed.unread[0])
            );
            (Verdict::UNDECIDED, message, None)
        }
        None => {
            let mut message = match bridged {
                0 => format!("{claim}, and is valid as written"),
                _ => format!(
                    "{claim}, but not as written: our prover bridged {}",
                    counted(bridged, "gap")
                ),
            };
            if !unread.is_empty() {
                message += &format!("; not everything on {} was audited", lines(&unread));
            }
            (basis, message, None)
        }
        Some((fault, step)) => {
            fields["reason"] = fault.code().into();
            let (message, subject) = match step {
                Some(step) => {
                    let entry = wording.entry(fault, step);
                    let message = entry.line();
                    (fields["step"], fields["source"]) = (entry.step.into(), entry.source.into());
                    (message, posed.linked.steps[step].conclusion)
                }
                None => wording.missed_goal(),
            };
            (
                if fault == Fault::Unsettled { Verdict::UNDECIDED } else { Verdict::REJECTED },
                message,
                subject,
            )
        }
    };
    fields["message"] = message.clone().into();
    run.report.answer(verdict, &claim, fields);
    let Some(out) = run.report.text() else { return Ok(()) };
    say!(out, "{}: {message}{}", verdict.word(), verdict.caveats());
    if let Some(goal) = subject.filter(|&it| audit.truths[it as usize].is_some()) {
        let text = posed.asked.questions().texts().swap_remove(goal as usize);
        // The verdict stands even if there is no time left to explain it.
        let explained = explanation::explain(&reasoner, posed.asked.document().reread(&[text])?);
        out.line("");
        out.line(if audit.truths[goal as usize] == Some(true) {
            "Our own proof of it:"
        } else {
            "Why it does not follow:"
        });
        explained.iter().flatten().for_each(|it| explanation::write(out, it));
    }
    wording.summary(out, &entries, verdict);
    Ok(())
}

fn claim(posed: &Posed, file: &Path) -> String {
    let last = posed.linked.order.last().and_then(|&it| posed.linked.steps[it].assertion());
    let goals = if posed.goals.is_empty() { last.as_slice() } else { &posed.goals };
    match goals {
        [] => format!("{} is a derivation", file.display()),
        [goal] => format!("{} derives {}", file.display(), posed.asked.goal_text(*goal)),
        [first, rest @ ..] => {
            format!(
                "{} derives {} and {} more",
                file.display(),
                posed.asked.goal_text(*first),
                rest.len()
            )
        }
    }
}

/// A denial that no step cites is a negative claim like any other, and may hold by a typo.
fn check_denials(posed: &Posed, meant: &[String]) -> Result<()> {
    let steps = &posed.linked.steps;
    let denied = steps.iter().filter(|it| it.is_denial).filter_map(|it| it.conclusion);
    let mut denied = BTreeSet::from_iter(denied);
    steps.iter().flat_map(Step::absences).for_each(|goal| _ = denied.remove(&goal));
    let spelling = LazyCell::new(|| Spelling::of(&posed.asked));
    denied.into_iter().try_for_each(|goal| spelling.check(goal, meant, "--new-constant"))
}

fn judge<'a>(
    run: &mut Run,
    reasoner: &Reasoner<'a>,
    posed: &Posed<'a>,
) -> Result<(Audit, Verdict)> {
    if posed.asked.goal_count() == 0 {
        let message = match posed.origins.iter().find_map(|it| it.remark.as_ref()) {
            Some(remark) => format!("no step is about this theory: {remark}"),
            None => "the file proves nothing".into(),
        };
        let fault =
            if posed.origins.is_empty() { Fault::GoalNotReached } else { Fault::Unreadable };
        return Err(Error::Rejected(Rejected::new(fault.code(), message)));
    }
    let rules = Rules {
        ignore_unsupported: run.report.options.accepts_supported_part(),
        ..Rules::default()
    };
    let start = Instant::now();
    let (audit, checked) = posed.judge(reasoner, rules)?;
    run.conclude(&checked)?;
    // The rest of the time went on comparing the steps with the certificate.
    run.report.seconds.check +=
        (start.elapsed().as_secs_f64() - checked.seconds.prove - checked.seconds.check).max(0.0);
    let verdicts = (0..checked.verified.outcomes().len()).map(|it| checked.verdict(it));
    if audit.faults().any(|it| it.0 == Fault::Unsettled) {
        verdicts.clone().for_each(|it| _ = run.report.weigh(it));
    }
    // A valid derivation rests on "yes" alone, or on what no unsupported axiom touches.
    let basis = verdicts.map(Verdict::positive).find(|it| it.is_verified());
    Ok((audit, basis.unwrap_or(Verdict::UNDECIDED)))
}
