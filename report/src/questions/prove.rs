//! `prove`

use serde::Serialize;
use serde_json::{Value, json};
use whycert_certs::el::{NOTHING, THING};
use whycert_certs::{Lists, datalog};
use whycert_engine::view::{Facts, WhyNot};
use whycert_kernel::{Finding, Statement};
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Checked, Error, Result};

use super::Goals;
use crate::Run;
use crate::evidence::{self, Details, ProofFields, Unfolding};

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    answer: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<ProofFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_not: Option<&'a WhyNot>,
}

/// Decides each goal or, with no `goals`, whether an ontology is consistent.
pub fn prove(
    run: &mut Run,
    document: &Document,
    goals: Option<&Goals>,
    unfolding: Unfolding,
) -> Result<()> {
    let asked = match goals {
        Some(goals) => goals.ask(run, document)?,
        None => inconsistency(run, document)?,
    };
    let reasoner = run.begin(document)?;
    let (checked, reasons) = if unfolding.depth == Some(0) {
        (reasoner.prove(asked)?, Vec::new())
    } else {
        reasoner.prove_with_reasons(asked)?
    };
    run.conclude(&checked)?;

    let (mut details, limit) = (Details::new(&checked), run.limit_or(usize::MAX));
    details.unfolding = unfolding;
    let groups = Vec::from_iter(checked.asked.goals().map(|goal| vec![goal]));
    run.answer_each(&reasoner, &checked, &groups, |run, group, claim, position, finding| {
        let is_entailed = match &finding.statement {
            Statement::Entailed(_) => Some(true),
            Statement::NotEntailed(_) => Some(false),
            Statement::Answers { certain, undefined, .. } if undefined.is_empty() => {
                Some(!certain.is_empty())
            }
            _ => None,
        };
        let verdict = run.report.weigh(checked.verdict(position)).settled_if(is_entailed.is_some());
        let verdict = verdict.holds_if(is_entailed == Some(goals.is_some()));
        let found = checked.finding_text(finding);
        let why_not = reasons.get(group[0] as usize).and_then(Option::as_ref);
        let why_not = why_not.filter(|_| is_entailed == Some(false));
        let fields = run.fields(|| {
            let proof = match finding.statement {
                Statement::Entailed(goal) if unfolding.depth != Some(0) => {
                    Some(ProofFields::new(details.derivation().proof(goal), unfolding.depth))
                }
                _ => None,
            };
            Fields { answer: fields(&details, finding, &found, limit), proof, why_not }
        });
        run.answer(verdict, [claim, &found], fields, |body| {
            if !body.has_pictures() {
                body.bounds.items = limit;
            }
            why_not.into_iter().for_each(|it| evidence::why_not(body, claim, it, unfolding));
            details.write(body, finding);
            if !body.has_pictures() && has_least_depth(&checked, finding) {
                body.line("On the prover's word, no proof is less deep.");
            }
        });
        Ok(())
    })
}

/// With recursion through negation the prover does not look for the least depth.
fn has_least_depth(checked: &Checked, finding: &Finding) -> bool {
    let Some(Facts { evidence, .. }) = Facts::of(checked) else { return false };
    let mut relations = evidence.model.iter().flat_map(|model| &model.relations);
    matches!(finding.statement, Statement::Entailed(_)) && relations.all(|it| it.truths.is_empty())
}

fn inconsistency<'a>(run: &mut Run, document: &'a Document) -> Result<Asked<'a>> {
    let Document::Owl(ontology) = document else {
        let usage = "--consistent is for ontologies; every program has a model";
        return Err(Error::Usage(usage.into()));
    };
    run.report.pending = vec!["the ontology is consistent".into()];
    Ok(document.reread(&[ontology.subsumption_goal(THING, NOTHING)])?)
}

fn fields(details: &Details, finding: &Finding, found: &str, limit: usize) -> Value {
    let mut fields = json!({ "finding": found });
    match &finding.statement {
        Statement::Entailed(goal) => {
            let size = details.derivation().size(*goal);
            (fields["depth"], fields["steps"]) = (size.depth.into(), size.steps.into());
        }
        Statement::Answers { goal, certain, undefined } => {
            let facts = Facts::of(details.checked).expect("only a Datalog goal has answers");
            let texts = |rows: &Lists<datalog::Value>| {
                rows.iter().take(limit).map(|row| facts.answer(*goal, row)).collect()
            };
            (fields["answers"], fields["undefined"]) = (texts(certain), texts(undefined));
            fields["count"] = certain.len().into();
            fields["complete"] = (certain.len().max(undefined.len()) <= limit).into();
        }
        _ => {}
    }
    fields
}
