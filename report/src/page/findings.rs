//! What goes on a page for each kind of finding.

use whycert_certs::datalog::{RelationId, UNDEFINED, Value};
use whycert_certs::el::ConceptId;
use whycert_certs::{Evidence, GoalId, Lists};
use whycert_kernel::{Finding, Statement};
use whycert_verdict::{Checked, counted};

use super::{Block, Bounds, figures, list, table};
use crate::text::{DEFAULT_LIMIT, Details};
use whycert_engine::view::{Concepts, CounterExample, Facts, Sets, Size, Taxonomy};

/// The proof, counter-model, facts, taxonomy or sets of one of the certificate's findings.
pub fn blocks(details: &Details, finding: &Finding, bounds: Bounds) -> Vec<Block> {
    let checked = details.checked;
    let blocks = match &finding.statement {
        Statement::Entailed(goal) => Some(entailed(details, *goal, bounds)),
        Statement::NotEntailed(goal) => match Facts::of(checked) {
            // Each false goal of a certificate would repeat the same rows.
            Some(facts) => counter_facts(facts, bounds.items.min(DEFAULT_LIMIT)),
            None => counter_model(checked, *goal),
        },
        Statement::Undefined(_) => None,
        Statement::Answers { goal, certain, undefined } => Facts::of(checked).map(|facts| {
            let answers = |heading, rows: &Lists<Value>| -> Vec<Block> {
                let texts = rows.iter().map(|row| [facts.answer(*goal, row)]);
                table([heading], rows.len(), texts, bounds.items).collect()
            };
            answers("Answers", certain).into_iter().chain(answers("Undefined", undefined)).collect()
        }),
        Statement::LeastModel => model(checked, bounds.items),
        Statement::Classification(_) => Taxonomy::of(checked).map(|it| classification(&it, bounds)),
        Statement::Justifications(found) | Statement::Repairs(found) => {
            Some(list(finding, &Sets::new(checked.document(), &found.sets), bounds))
        }
    };
    blocks.unwrap_or_default()
}

/// The [`blocks`] of each finding in turn.
pub fn all_blocks<'a>(checked: &'a Checked<'a>, bounds: Bounds) -> Vec<Block> {
    let details = Details::new(checked, bounds.items);
    checked.findings().flat_map(|finding| blocks(&details, finding, bounds)).collect()
}

fn entailed(details: &Details, goal: GoalId, bounds: Bounds) -> Vec<Block> {
    let mut blocks = vec![figures::proof(&details.derivation().proof(goal), bounds)];
    if let Evidence::Datalog(_) = details.checked.evidence() {
        let Size { depth, steps } = details.derivation().size(goal);
        let steps = counted(steps, "step");
        blocks.push(Block::Note(format!("The proof has depth {depth} and {steps}.")));
    }
    blocks
}

fn counter_model(checked: &Checked, goal: GoalId) -> Option<Vec<Block>> {
    let example = CounterExample::of(checked, goal).filter(|_| !checked.is_inconsistency(goal))?;
    Some(vec![figures::counter_model(Concepts::of(checked)?, &example)])
}

/// The facts of derived relations in the part of the model that the certificate covers.
fn counter_facts(
    Facts { document, printer, evidence, .. }: Facts,
    limit: usize,
) -> Option<Vec<Block>> {
    let relations = (0..).zip(&evidence.model.as_ref()?.relations);
    let rows = relations.flat_map(|(id, facts): (RelationId, _)| {
        let arity = document.program().relations[id as usize].arity as usize;
        let is_true = |&row: &u32| facts.truths.get(row as usize).is_none_or(|&it| it > UNDEFINED);
        (0..facts.rows.count).filter(is_true).map(move |row| (id, facts.rows.row(row, arity)))
    });
    let texts = rows.take(limit + 1).map(|(id, row)| [printer.fact(id, row)]);
    let texts: Vec<_> = texts.collect();
    let heading = match texts.len() > limit {
        true => "Some derived facts in the checked part of the model",
        false => "Derived facts in the checked part of the model",
    };
    Some(table([heading], texts.len().min(limit), texts.into_iter(), limit).collect())
}

fn model(checked: &Checked, limit: usize) -> Option<Vec<Block>> {
    let (model, Facts { document, printer, .. }) = (checked.model()?, Facts::of(checked)?);
    let mut blocks = vec![Block::Waves(model.waves())];
    if !model.waves_are_least() {
        let caveat = "The waves are the prover's own, and not verified to be the earliest.";
        blocks.push(Block::Note(caveat.into()));
    }
    let tables = model.tables();
    let sizes =
        tables.iter().map(|it| [printer.relation(it.id).to_string(), it.size().to_string()]);
    blocks.extend(table(["Relation", "Facts"], tables.len(), sizes, limit));
    let outputs = || {
        tables.iter().filter(|table| document.outputs().iter().any(|it| it.relation == table.id))
    };
    let facts = outputs().flat_map(|it| it.true_rows().map(|row| [printer.fact(it.id, row)]));
    blocks.extend(table(["Output facts"], outputs().map(|it| it.size()).sum(), facts, limit));
    let undefined =
        tables.iter().flat_map(|it| it.undefined_rows().map(|row| [printer.fact(it.id, row)]));
    blocks.extend(table(["Undefined facts"], model.undefined(), undefined, limit));
    Some(blocks)
}

fn classification(taxonomy: &Taxonomy, bounds: Bounds) -> Vec<Block> {
    if taxonomy.is_inconsistent() {
        return vec![Block::Note("Every class is unsatisfiable.".into())];
    }
    let names = |heading, subjects: Vec<ConceptId>| {
        let count = subjects.len();
        table([heading], count, subjects.into_iter().map(|it| [taxonomy.name(it)]), bounds.items)
    };
    names("Unsatisfiable", taxonomy.unsatisfiable().collect())
        .chain(names("Perhaps with further superclasses", taxonomy.open().to_vec()))
        .chain([figures::taxonomy(taxonomy, bounds)])
        .collect()
}
