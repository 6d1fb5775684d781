//! The audit of a claimed justification or repair.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;
use whycert_certs::AxiomId;
use whycert_console::files::failure;
use whycert_console::say;
use whycert_kernel::Statement;
use whycert_prover::explain::Kind;
use whycert_report::Run;
use whycert_report::document::{Body, DEFAULT_LIMIT};
use whycert_syntax::Asked;
use whycert_verdict::{Citation, Error, Rejected, Result, limit_text};

use crate::examine;
use crate::{ClaimedSet, Fault, SetVerdict};

pub(crate) fn audit(
    run: &mut Run,
    kind: Kind,
    asked: Asked,
    text: &str,
    file: &Path,
) -> Result<()> {
    let document = asked.document();
    let is_repair = kind == Kind::Repairs;
    if asked.goals().any(|goal| asked.has_variables(goal)) || (!is_repair && asked.goal_count() > 1)
    {
        return Err(Error::Usage(
            "a justification has one goal, and no goal may have variables".into(),
        ));
    }
    let goals: Vec<_> = asked.goals().map(|goal| asked.goal_text(goal)).collect();
    let noun = if is_repair { "minimal repair" } else { "justification" };
    let claim = format!("{} is a {noun} of {}", file.display(), goals.join("; "));
    run.report.pending = vec![claim.clone()];
    let set = ClaimedSet::read(document, text, file)?;
    set.inputs.iter().for_each(|it| run.files.protect(it));
    if let Some(invention) = set.inventions.first() {
        return Err(Error::Rejected(Rejected::new(
            Fault::InventedPremise.code(),
            invention.to_string(),
        )));
    }

    if set.axioms.is_empty() {
        return Err(failure(file, "no axiom was found here, so there is nothing to audit"));
    }
    if set.removes && !is_repair {
        return Err(failure(
            file,
            "this speaks of a repair or a removal, so it is no justification",
        ));
    }
    if set.justifies && is_repair {
        return Err(failure(
            file,
            "this speaks of a justification or an entailment, so it is no repair",
        ));
    }
    let reasoner = run.reasoner(document)?;
    // A misspelt goal never held, so any repair of the others would seem to end it too.
    if is_repair && goals.len() > 1 {
        let proved = reasoner.prove(asked.clone())?;
        let mut held = vec![false; goals.len()];
        for finding in proved.findings() {
            if let Statement::Entailed(goal) = finding.statement {
                held[goal as usize] = true;
            }
        }
        if let Some(goal) = held.iter().position(|it| !it) {
            let message = format!("no proof of {} was found, so it needs no repair", goals[goal]);
            return Err(Error::Usage(message));
        }
    }

    let checked = reasoner.certify(asked, true, |asked, budget| {
        let goals: Vec<_> = asked.goals().collect();
        let forms = (document.theory(), asked.questions(), whycert_engine::dl_form(asked));
        examine(kind, forms, &goals, &set.axioms, budget)
    })?;
    run.conclude(&checked)?;
    checked.verified.outcomes()[0]
        .as_ref()
        .map_err(|it| Error::Undecided(limit_text(*it).into()))?;
    let judged = SetVerdict::of(kind, &set.axioms, &checked.verified);
    let judged =
        judged.ok_or(Error::Undecided("the prover's evidence is beside the point".into()))?;
    // That a set entails the goal is a "yes", which no unsupported axiom can overturn.
    let rests_on_no = !matches!(
        (&judged, is_repair),
        (SetVerdict::Spare(_), false) | (SetVerdict::Insufficient(_), true)
    );
    let basis = checked.verdict(0);
    let basis = run.report.weigh(if rests_on_no { basis } else { basis.positive() });
    if basis.awaits_acceptance() {
        return Err(Error::Undecided("the answer may depend on unsupported axioms".into()));
    }

    let (reason, message, key, axioms) = describe(&judged, is_repair, &set.axioms);
    let cite = |axioms: &[AxiomId]| {
        axioms.iter().map(|&it| Citation::of(document, it)).collect::<BTreeSet<_>>()
    };
    let message = reason.map_or(claim.clone(), |reason| format!("{message} [{reason}]"));
    let message = format!("{}{message}", basis.qualifications().prefix());
    let mut fields = json!({
        "message": message,
        "bridged": 0,
        "axioms": cite(&set.axioms),
        "sufficient": matches!(judged, SetVerdict::Minimal | SetVerdict::Spare(_)),
        "minimal": judged == SetVerdict::Minimal,
    });
    fields[key] = json!(cite(axioms));
    reason.into_iter().for_each(|reason| fields["reason"] = reason.into());
    let (verdict, limit) = (basis.rejected_if(reason.is_some()), run.limit_or(DEFAULT_LIMIT));
    run.report.answer(verdict, &claim, fields);
    if let Some(out) = run.report.text() {
        say!(out, "{}: {message}{}", verdict.word(), verdict.caveats());
        Body::text(out, limit).items(axioms.len(), cite(axioms).iter(), limit);
    }
    Ok(())
}

/// The reason, its wording, and the axioms that show it with their key in JSON.
fn describe<'a>(
    judged: &'a SetVerdict,
    is_repair: bool,
    set: &'a [AxiomId],
) -> (Option<&'static str>, &'static str, &'static str, &'a [AxiomId]) {
    match judged {
        SetVerdict::Minimal => (None, "", "axioms", set),
        SetVerdict::Spare(spare) => (
            Some("not-minimal"),
            "the set is sufficient but not minimal: it does without these",
            "spare",
            spare,
        ),
        SetVerdict::Insufficient(rest) if is_repair => (
            Some("not-sufficient"),
            "the repair is not sufficient: these axioms still entail a goal",
            "surviving",
            rest,
        ),
        SetVerdict::Insufficient(rest) => (
            Some("not-sufficient"),
            "the axioms do not entail the goal; with these added they would",
            "lacking",
            rest,
        ),
        SetVerdict::NotEntailed => {
            (Some("not-sufficient"), "not even the whole theory entails the goal", "lacking", &[])
        }
    }
}
