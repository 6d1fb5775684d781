//! The audit of a derivation.

use std::path::Path;
use std::time::Instant;

use serde_json::json;
use whycert_audit::{Audit, Fault, Posed, Rules};
use whycert_console::say;
use whycert_verdict::{Error, Result, Verdict, counted};

use super::wording::Wording;
use super::{DEFAULT_LIMIT, Run, evidence};
use crate::Reasoner;

pub fn audit(run: &mut Run, posed: &Posed, file: &Path, allow_gaps: bool) -> Result<()> {
    let claim = claim(posed, file);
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
    });
    let (verdict, message, subject) = match audit.first_fault(allow_gaps) {
        None if bridged == 0 => (basis, format!("{claim}, and is valid as written"), None),
        None => {
            let gaps = counted(bridged, "gap");
            (basis, format!("{claim}, but not as written: our prover bridged {gaps}"), None)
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
    say!(out, "{}: {message}", verdict.word());
    if let Some(goal) = subject.filter(|&it| audit.truths[it as usize].is_some()) {
        let text = posed.asked.questions().texts().swap_remove(goal as usize);
        // The verdict stands even if there is no time left to explain it.
        let explained = evidence::explain(&reasoner, posed.asked.document().reread(&[text])?);
        out.line("");
        out.line(if audit.truths[goal as usize] == Some(true) {
            "Our own proof of it:"
        } else {
            "Why it does not follow:"
        });
        explained.iter().flatten().for_each(|it| evidence::write(out, it));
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
        return Err(Error::Rejected(whycert_verdict::Rejected::new(fault.code(), message)));
    }
    let rules =
        Rules { ignore_unsupported: run.report.options.ignore_unsupported, ..Rules::default() };
    let mut draft = None;
    let checked = reasoner.certify(posed.asked.clone(), false, |_, budget| {
        let (proof, own) = posed.elaborate(rules, budget)?;
        draft = Some(own);
        Ok(proof)
    })?;
    run.conclude(&checked)?;
    let (start, draft) = (Instant::now(), draft.expect("the prover has run"));
    let audit = draft.confirm(posed, &checked.verified, &reasoner.settings().kernel)?;
    run.report.seconds.check += start.elapsed().as_secs_f64();
    let verdicts = (0..checked.verified.outcomes().len()).map(|it| checked.verdict(it));
    if audit.faults().any(|it| it.0 == Fault::Unsettled) {
        verdicts.clone().for_each(|it| _ = run.report.weigh(it));
    }
    let basis = verdicts.map(Verdict::positive).find(|it| it.is_verified());
    Ok((audit, basis.unwrap_or(Verdict::UNDECIDED)))
}
