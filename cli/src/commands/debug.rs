//! `debug`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;
use whycert_check::{Error, Result, Status, Verdict, counted, say};
use whycert_report::Showing;
use whycert_syntax::Document;

use super::Run;
use super::repairing::Repairing;
use crate::apply::Applied;
use crate::view::{Faults, Taxonomy};
use crate::{Inquiry, page, text};

/// Without `--limit`: how many roots are explained in text and in JSON, and how long a list is.
const TOLD: usize = 3;
const TOLD_IN_JSON: usize = 50;
const LISTED: usize = 8;
/// Without `--timeout`: thousands of unrelated faults get their report with no repair.
const TIME_FOR_REPAIRS: Duration = Duration::from_secs(30);

/// Explain the unsatisfiable classes of an ontology, root causes first, and find a smallest repair
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whycert debug examples/academic.ofn --apply coherent.ofn")]
pub(super) struct Debug {
    /// The ontology
    ontology: PathBuf,
    #[command(flatten)]
    repairing: Repairing,
    #[command(flatten)]
    showing: Showing,
}

#[derive(Serialize)]
struct Fields<'a> {
    unsatisfiable: Vec<&'a str>,
    unsupported: usize,
    #[serde(flatten)]
    faults: &'a Faults,
    #[serde(skip_serializing_if = "Option::is_none")]
    applied: Option<&'a Applied>,
}

impl Debug {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.ontology)?;
        if let Document::Datalog(_) = document {
            let usage = "`debug` is for ontologies; use `justify` or `repair` on a program";
            return Err(Error::Usage(usage.into()));
        }
        let keep = self.repairing.prepare(run, document)?;
        self.showing.begin(run, document)?;
        run.report.pending = vec!["the ontology is coherent".into()];
        let reasoner = run.reasoner(document)?;
        let classified = reasoner.classify()?;
        run.conclude(&classified)?;
        let start = Instant::now();
        let told = run.limit_or(if run.report.options.json { TOLD_IN_JSON } else { TOLD });
        let patience = run.report.options.timeout.is_none().then_some(TIME_FOR_REPAIRS);
        let mut found = reasoner.debug(&classified, Inquiry { keep: &keep, told, patience })?;
        run.report.seconds.prove += start.elapsed().as_secs_f64();
        if run.wants_cert() && !found.goals.is_empty() {
            run.conclude(&reasoner.certify_diagnosis(&classified, &found)?)?;
        }
        let repairs: Vec<&[_]> = found.repairs.iter().map(Vec::as_slice).collect();
        let applied = self.repairing.apply(run, &reasoner, &found.goals, &repairs);

        let taxonomy = Taxonomy::of(&classified).expect("its faults were read");
        let (verdict, claim) = verdict(run, &taxonomy, &found.faults);
        let faults = &mut found.faults;
        faults.remedies.supported_part_only = verdict.qualifications().supported_part_only;
        let written = applied.as_ref().ok().and_then(Option::as_ref);
        let fields = Fields {
            unsatisfiable: taxonomy.unsatisfiable().map(|it| taxonomy.iri(it)).collect(),
            unsupported: taxonomy.ontology.left_out().len(),
            faults,
            applied: written,
        };
        run.report.answer(verdict, &claim, fields);
        show(run, &taxonomy, verdict, &claim, faults, written);
        let limit = run.limit_or(LISTED);
        if let Some(out) = run.report.text() {
            say!(out, "{}: {claim}", verdict.word());
            if verdict.status() == Status::Refuted {
                text::faults(out, faults, limit);
            }
            written.inspect(|it| text::applied(out, it));
        }
        applied.map(drop)
    }
}

/// Puts the summary on the page, and then each fault that has a justification.
fn show(
    run: &mut Run,
    taxonomy: &Taxonomy,
    verdict: Verdict,
    claim: &str,
    faults: &Faults,
    applied: Option<&Applied>,
) {
    run.show(verdict, claim, |bounds| {
        let summary = (verdict.status() == Status::Refuted).then(|| page::faults(faults, bounds));
        let applied = applied.and_then(|it| page::transcript(|out| text::applied(out, it)));
        summary.into_iter().flatten().chain(applied).collect()
    });
    for root in faults.roots.iter().chain(&faults.hidden) {
        let Some(story) = &root.justification else { continue };
        let claim = format!("{} is unsatisfiable", root.class.name);
        run.show(taxonomy.verdict.positive(), &claim, |bounds| page::story(story, bounds));
    }
}

/// A fault stands whatever was left out of the reasoning. That there is no other does not.
fn verdict(run: &mut Run, taxonomy: &Taxonomy, faults: &Faults) -> (Verdict, String) {
    let verdict = run.report.weigh(taxonomy.verdict);
    let (scope, open) = (verdict.qualifications().prefix(), taxonomy.open().len());
    let refuted = verdict.accepting(true).holds_if(false);
    match taxonomy.unsatisfiable().count() {
        _ if taxonomy.is_inconsistent() => (refuted, "the ontology is inconsistent".into()),
        0 if open > 0 => {
            let open = counted(open, "name");
            let claim = format!("no fault was found, but {open} could not be classified");
            (verdict.settled_if(false), claim)
        }
        0 => (verdict, format!("{scope}the axioms are consistent and every class is satisfiable")),
        count => {
            let least = if scope.is_empty() && open == 0 { "" } else { "at least " };
            let classes = counted(count, "unsatisfiable class");
            let roots = counted(faults.roots.len(), "root cause");
            (refuted, format!("the ontology has {least}{classes}, from {roots}"))
        }
    }
}
