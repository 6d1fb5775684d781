//! `debug`

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use serde::Serialize;
use whycert_apply::Applied;
use whycert_engine::view::Faults;
use whycert_engine::{DebugOptions, edits};
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, Status, Taxonomy, Verdict, counted};

use super::Repairing;
use crate::{Run, evidence};

/// Without `--limit`: how many roots are explained in text and in JSON, how many repairs are
/// offered, and how long a list is.
const EXPLAINED: usize = 3;
const EXPLAINED_IN_JSON: usize = 50;
const REPAIRS: usize = 3;
const LISTED: usize = 8;
const LISTED_OF_ALTERNATIVES: usize = 4;
/// Without `--timeout`: thousands of unrelated faults get their report with no repair.
const TIME_FOR_REPAIRS: Duration = Duration::from_secs(30);

#[derive(Serialize)]
struct Fields<'a> {
    unsatisfiable: Vec<&'a str>,
    unsupported: usize,
    #[serde(flatten)]
    faults: &'a Faults,
    #[serde(skip_serializing_if = "Option::is_none")]
    applied: Option<&'a Applied>,
}

/// Explains the unsatisfiable classes and properties, root causes first, and repairs them. What an
/// `earlier` version lacks is blamed first.
pub fn debug(
    run: &mut Run,
    document: &Document,
    earlier: Option<&Document>,
    repairing: &Repairing,
) -> Result<()> {
    if let Document::Datalog(_) = document {
        let usage = "`debug` is for ontologies; use `justify` or `repair` on a program";
        return Err(Error::Usage(usage.into()));
    }
    if let Some(Document::Datalog(_)) = earlier {
        return Err(Error::Usage(
            "--since takes an earlier version of the ontology, not a program".into(),
        ));
    }
    let recent = earlier.map(|it| edits(document, it));
    let keep = repairing.prepare(run, document)?;
    run.report.pending = vec!["the ontology is coherent".into()];
    let reasoner = run.begin(document)?;
    let classified = reasoner.classify()?;
    run.conclude(&classified)?;
    let start = Instant::now();
    let explained =
        run.limit_or(if run.report.options.json { EXPLAINED_IN_JSON } else { EXPLAINED });
    let repair_time = run.report.options.timeout.is_none().then_some(TIME_FOR_REPAIRS);
    let repairs = run.limit_or(REPAIRS).max(repairing.pick.map_or(0, NonZeroUsize::get));
    let options =
        DebugOptions { keep: &keep, recent: recent.as_deref(), explained, repairs, repair_time };
    let found = reasoner.debug(&classified, options)?;
    run.report.seconds.prove += start.elapsed().as_secs_f64();
    if run.wants_cert() && !found.goals.is_empty() {
        run.conclude(&reasoner.certify_diagnosis(&classified, &found)?)?;
    }
    let repairs = Vec::from_iter(found.repairs.iter().map(Vec::as_slice));
    let written = repairing.apply(run, &reasoner, &found.goals, &repairs);

    let taxonomy = Taxonomy::of(&classified).expect("its faults were read");
    let (faults, applied) = (&found.faults, written.as_ref().ok().and_then(Option::as_ref));
    let (verdict, claim) = verdict(run, &taxonomy, found.verdict, faults);
    let unsatisfiable = taxonomy.unsatisfiable().map(|it| taxonomy.iri(it)).collect();
    let unsupported = taxonomy.unsupported();
    let (fields, limit) =
        (Fields { unsatisfiable, unsupported, faults, applied }, run.limit_or(LISTED));
    let alternatives = run.limit_or(LISTED_OF_ALTERNATIVES);
    run.answer(verdict, [&claim, &claim], fields, |body| {
        if !body.has_pictures() {
            body.bounds.items = limit;
        }
        if verdict.status() == Status::Refuted {
            evidence::faults(body, faults, alternatives);
        }
        applied.inspect(|it| evidence::applied(body, it));
    });
    if run.page.is_some() {
        for (name, justification) in faults.explained() {
            run.section(taxonomy.verdict.positive(), &format!("{name} is unsatisfiable"), |body| {
                evidence::laconic(body, justification);
                evidence::proof(body, &justification.proof);
            });
        }
    }
    written.map(drop)
}

/// A fault stands whatever was left out of the reasoning. That there is no other does not.
fn verdict(
    run: &mut Run,
    taxonomy: &Taxonomy,
    basis: Verdict,
    faults: &Faults,
) -> (Verdict, String) {
    let verdict = run.report.weigh(basis);
    let (scope, open) = (verdict.qualifications().prefix(), taxonomy.open().len());
    let is_whole = open == 0 && verdict.accepting(true).is_verified();
    let refuted = run.report.weigh(faults.repairs.verdict.unwrap_or(taxonomy.verdict));
    let refuted = refuted.accepting(true).holds_if(false);
    let counts = [
        (taxonomy.unsatisfiable().count(), "unsatisfiable class"),
        (faults.unsatisfiable_properties.len(), "unsatisfiable property"),
    ];
    let found = Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)));
    if taxonomy.is_inconsistent() {
        (refuted, "the ontology is inconsistent".into())
    } else if !found.is_empty() {
        let least = if scope.is_empty() && is_whole { "" } else { "at least " };
        let (found, roots) = (found.join(" and "), counted(faults.roots.len(), "root cause"));
        (refuted, format!("the ontology has {least}{found}, from {roots}"))
    } else if is_whole {
        let claim = "the axioms are consistent and every class and property is satisfiable";
        (verdict, format!("{scope}{claim}"))
    } else {
        let open = if open > 0 { counted(open, "name") } else { "a property".into() };
        (
            verdict.settled_if(false),
            format!("no fault was found, but {open} could not be classified"),
        )
    }
}
