//! `model`

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Map, json};
use whycert_certs::datalog::{Goal, RelationId, Rows};
use whycert_console::note;
use whycert_engine::view::Facts;
use whycert_kernel::Statement;
use whycert_syntax::datalog::{self, Dialect};
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Checked, Error, Result, counted};

use super::output_folder;
use crate::evidence::Details;
use crate::{Run, evidence};

/// Computes the model of a program, and writes its output relations to a folder.
pub fn model(run: &mut Run, document: &Document, output_dir: Option<&Path>) -> Result<()> {
    // As in Soufflé, `-D -` means standard output.
    let folder = output_dir.filter(|&it| it != Path::new("-"));
    if let (Some(folder), Document::Datalog(program)) = (folder, document) {
        output_folder::reserve(&mut run.files, folder, program.outputs())?;
    }
    run.report.pending = vec!["the model".into()];
    let all = (output_dir != folder).then(|| run.limit_or(usize::MAX));
    let reasoner = run.begin(document)?;
    let checked = match (reasoner.model(), document) {
        (Err(Error::Input(cause)), Document::Datalog(program)) if !results(program).is_empty() => {
            let checked = reasoner.prove(goals(document, program)?)?;
            note(format_args!(
                "warning: {cause}. No output needs this, so only the outputs are computed"
            ));
            return outputs(run, &checked, folder, all);
        }
        (checked, _) => checked?,
    };
    run.conclude(&checked)?;
    let claim = checked.outcome_text(0);
    let (Some(model), Some(facts)) = (checked.model(), Facts::of(&checked)) else {
        return Err(Error::Undecided(claim));
    };
    if let Some(folder) = folder {
        let rows = |relation| model.tables()[relation as usize].true_facts();
        output_folder::write(&run.files, folder, facts, model.facts(), rows)?;
    }

    let fields = run.fields(|| {
        let sizes =
            model.tables().iter().map(|it| (it.relation.name.to_string(), it.size().into()));
        json!({
            "facts": model.facts(),
            "waves": model.waves(),
            "waves_are_least": model.waves_are_least(),
            "relations": sizes.collect::<Map<_, _>>(),
            "undefined": model.undefined(),
        })
    });
    run.answer(
        model.verdict.settled_if(model.undefined() == 0),
        [&claim, &claim],
        fields,
        |body| {
            body.bounds.items = all.unwrap_or(body.bounds.items);
            evidence::model(body, &checked, folder.is_none() || body.has_pictures());
        },
    );
    Ok(())
}

/// The relations that a Soufflé program is run for. Soufflé computes only what they depend on.
fn results(program: &datalog::Document) -> BTreeSet<RelationId> {
    let written = program.outputs().iter().map(|output| &output.relation);
    let all = written.chain(program.printed()).chain(program.printed_sizes());
    all.copied().filter(|_| program.dialect() == Dialect::Souffle).collect()
}

/// For each of the results, the goal that all its facts answer.
fn goals<'a>(document: &'a Document, program: &datalog::Document) -> Result<Asked<'a>> {
    let goal = |relation| {
        let arity = program.program().relations[relation as usize].arity;
        program.printer().pattern(relation, &vec![None; arity as usize])
    };
    let goals: Vec<_> = results(program).into_iter().map(goal).collect();
    Ok(document.ask(&Vec::from_iter(goals.iter().map(String::as_str)))?)
}

/// Answers with the results alone, from the findings about their [`goals`].
fn outputs(
    run: &mut Run,
    checked: &Checked,
    folder: Option<&Path>,
    all: Option<usize>,
) -> Result<()> {
    run.conclude(checked)?;
    let facts = Facts::of(checked).expect("the goals are about a program");
    let mut tables = BTreeMap::new();
    for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
        // A goal about a nullary relation has no variable, so it is entailed or not.
        let (goal, count, cells) = match outcome.as_ref().map(|it| &it.statement) {
            Ok(Statement::Answers { goal, certain, .. }) => (goal, certain.len(), certain.items()),
            Ok(Statement::Entailed(goal)) => (goal, 1, &[][..]),
            Ok(Statement::NotEntailed(goal)) => (goal, 0, &[][..]),
            _ => return Err(Error::Undecided(checked.outcome_text(position))),
        };
        let rows = Rows { count: count as u32, cells: cells.to_vec() };
        tables.insert(facts.questions.goals[*goal as usize].atom.relation, rows);
    }
    let count = tables.values().map(|rows| rows.count as usize).sum();
    if let Some(folder) = folder {
        output_folder::write(&run.files, folder, facts, count, |it| Cow::Borrowed(&tables[&it]))?;
    }

    let names: Vec<_> = tables.keys().map(|&it| facts.printer.relation(it)).collect();
    let claim = format!(
        "the model has {} of {}; other relations are not covered",
        counted(count, "fact"),
        names.join(", ")
    );
    let sizes = names.into_iter().zip(tables.values().map(|rows| rows.count.into()));
    let fields = run.fields(
        || json!({ "facts": count, "relations": sizes.collect::<Map<_, _>>(), "undefined": 0 }),
    );
    // Every claim has a finding by now, so they all have the verdict of the first.
    run.answer(checked.verdict(0), [&claim, &claim], fields, |body| {
        body.bounds.items = all.unwrap_or(body.bounds.items);
        let details = Details::new(checked);
        let is_shown = |goal: &Goal| {
            folder.is_none() || facts.document.printed().contains(&goal.atom.relation)
        };
        let findings = checked.findings().zip(&facts.questions.goals).filter(|it| is_shown(it.1));
        findings.for_each(|(finding, _)| details.write(body, finding));
    });
    Ok(())
}
