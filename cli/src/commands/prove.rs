//! `prove`

use std::path::PathBuf;

use serde_json::{Value, json};
use whycert_certs::el::{NOTHING, THING};
use whycert_certs::{Claim, Lists, datalog};
use whycert_check::{Checked, Error, Lines, Result, Verdict, limit_text, say};
use whycert_kernel::{Finding, Statement};
use whycert_report::Showing;
use whycert_syntax::{Asked, Document};

use super::Run;
use super::goals::Goals;
use crate::page;
use crate::text::{self, Details};
use crate::view::{Facts, WhyNot};

/// Decide whether a goal is entailed: with a proof, or with a counter-model and the reason
#[derive(Debug, clap::Args)]
#[command(override_usage = "whycert prove [OPTIONS] <THEORY> <GOAL>...")]
#[command(after_help = "Examples:
  whycert prove examples/academic.dl 'person(erin)' --cert erin.cert
  whycert prove examples/academic.dl 'grandAdvisor(alice, X)'
  whycert prove examples/academic.ofn 'Dean SubClassOf advises some Researcher'
  whycert prove examples/academic.ofn --consistent")]
pub(super) struct Prove {
    /// The program or ontology
    theory: PathBuf,
    #[command(flatten)]
    goals: Goals,
    /// In place of a goal: ask whether the ontology is consistent
    #[arg(long, group = "asked")]
    consistent: bool,
    #[command(flatten)]
    showing: Showing,
}

impl Prove {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.theory)?;
        let asked = if self.consistent {
            run.report.pending = vec!["the ontology is consistent".into()];
            inconsistency(document)?
        } else {
            self.goals.ask(run, document)?
        };
        self.showing.begin(run, document)?;
        let reasoner = run.reasoner(document)?;
        let (checked, reasons) = if run.report.options.json && self.showing.format().is_none() {
            (reasoner.prove(asked)?, Vec::new())
        } else {
            reasoner.prove_with_reasons(asked)?
        };
        run.conclude(&checked)?;

        let details = Details::new(&checked, run.limit_or(usize::MAX));
        let pending = std::mem::take(&mut run.report.pending);
        for (goal, (claim, position)) in
            pending.iter().zip(claim_of_each_goal(&checked)).enumerate()
        {
            if let Some(out) = run.report.text().filter(|_| goal > 0) {
                out.line("");
            }
            match position.map(|it| (&checked.verified.outcomes()[it], checked.verdict(it))) {
                Some((Ok(finding), verdict)) => {
                    let reason = reasons.get(goal).and_then(Option::as_ref);
                    self.report(run, &details, claim, (finding, verdict), reason);
                }
                Some((Err(limit), _)) => run.unanswered(claim, limit_text(*limit)),
                None => run.unanswered(claim, &reasoner.why_unsettled()),
            }
        }
        Ok(())
    }

    fn report(
        &self,
        run: &mut Run,
        details: &Details,
        claim: &str,
        (finding, verdict): (&Finding, Verdict),
        reason: Option<&WhyNot>,
    ) {
        let is_entailed = match &finding.statement {
            Statement::Entailed(_) => Some(true),
            Statement::NotEntailed(_) => Some(false),
            Statement::Answers { certain, undefined, .. } if undefined.is_empty() => {
                Some(!certain.is_empty())
            }
            _ => None,
        };
        let verdict = run.report.weigh(verdict).settled_if(is_entailed.is_some());
        let verdict = verdict.holds_if(is_entailed == Some(!self.consistent));
        let fields = run.report.options.json.then(|| fields(details, finding));
        run.report.answer(verdict, claim, fields);
        let found = details.checked.finding_text(finding);
        run.show(verdict, &found, |bounds| {
            let reason = reason.filter(|_| matches!(finding.statement, Statement::NotEntailed(_)));
            let why_not = reason.map(|it| page::why_not(claim, it, bounds));
            why_not.into_iter().chain(page::blocks(details, finding, bounds)).collect()
        });
        if let Some(out) = run.report.text() {
            say!(out, "{}: {found}", verdict.word());
            details.write(out, &finding.statement);
            provers_word(out, details.checked, finding, reason);
        }
    }
}

/// What the prover adds about a Datalog goal, and the kernel has not checked.
fn provers_word(out: &mut Lines, checked: &Checked, finding: &Finding, reason: Option<&WhyNot>) {
    let Some(Facts { evidence, .. }) = Facts::of(checked) else { return };
    let mut relations = evidence.model.iter().flat_map(|model| &model.relations);
    match (&finding.statement, reason) {
        (Statement::NotEntailed(_), Some(reason)) => text::why_not(out, reason),
        // With recursion through negation the prover does not look for the least depth.
        (Statement::Entailed(_), _) if relations.all(|facts| facts.truths.is_empty()) => {
            out.line("On the prover's word, no proof is less deep.");
        }
        _ => {}
    }
}

fn inconsistency(document: &Document) -> Result<Asked<'_>> {
    let Document::Owl(ontology) = document else {
        return Err(Error::Usage(
            "--consistent is for ontologies; every program has a model".into(),
        ));
    };
    Ok(document.reread(&[ontology.subsumption_goal(THING, NOTHING)])?)
}

/// The position of each goal's claim, if it has one.
fn claim_of_each_goal(checked: &Checked) -> Vec<Option<usize>> {
    let mut positions = vec![None; checked.asked.goal_count()];
    for (position, claim) in checked.verified.certificate().claims.iter().enumerate() {
        if let Claim::Entailed { goal, .. }
        | Claim::NotEntailed { goal, .. }
        | Claim::Undefined { goal }
        | Claim::Answers { goal } = *claim
        {
            positions[goal as usize] = Some(position);
        }
    }
    positions
}

fn fields(details: &Details, finding: &Finding) -> Value {
    let checked = details.checked;
    let mut fields = json!({
        "finding": checked.finding_text(finding),
    });
    match &finding.statement {
        Statement::Entailed(goal) => {
            let size = details.derivation().size(*goal);
            (fields["depth"], fields["steps"]) = (size.depth.into(), size.steps.into());
        }
        Statement::Answers { goal, certain, undefined } => {
            let facts = Facts::of(checked).expect("only a Datalog goal has answers");
            let texts = |rows: &Lists<datalog::Value>| {
                rows.iter().take(details.limit).map(|row| facts.answer(*goal, row)).collect()
            };
            (fields["answers"], fields["undefined"]) = (texts(certain), texts(undefined));
            fields["count"] = certain.len().into();
            fields["complete"] = (certain.len().max(undefined.len()) <= details.limit).into();
        }
        _ => {}
    }
    fields
}
