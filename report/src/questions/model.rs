//! `model`

use std::path::Path;

use serde_json::{Map, json};
use whycert_certs::datalog::RelationId;
use whycert_engine::Reasoner;
use whycert_engine::view::Facts;
use whycert_syntax::{Document, datalog};
use whycert_verdict::{Error, Result};

use super::output_folder;
use crate::{Run, evidence};

/// Computes the model of a program, and writes its output relations to a folder. Unless `is_whole`,
/// that is just the part that a Soufflé program's outputs need. `with_stats` adds each rule's figures.
pub fn model(
    run: &mut Run,
    document: &Document,
    output_dir: Option<&Path>,
    is_whole: bool,
    with_stats: bool,
) -> Result<()> {
    // As in Soufflé, `-D -` means standard output.
    let folder = output_dir.filter(|&it| it != Path::new("-"));
    if let (Some(folder), Document::Datalog(program)) = (folder, document) {
        output_folder::reserve(&mut run.files, folder, program.outputs())?;
    }
    run.report.pending = vec!["the model".into()];
    let all = (output_dir != folder).then(|| run.limit_or(usize::MAX));
    let reasoner = run.begin(document)?;
    let Document::Datalog(program) = document else { return reasoner.model().map(drop) };
    let Extent { relations, obstacles } =
        Extent::of(&reasoner, program, &wanted(program, is_whole));
    let (checked, rules) = match &program.results()[..] {
        _ if with_stats => reasoner.profile(&relations)?,
        results @ [_, ..] if !is_whole => (reasoner.model_for(&relations, results)?, Vec::new()),
        _ => (reasoner.model_of(&relations)?, Vec::new()),
    };
    run.conclude(&checked)?;
    let claim = checked.outcome_text(0);
    let (Some(model), Some(facts)) = (checked.tables(), Facts::of(&checked)) else {
        return Err(Error::Undecided(claim));
    };
    if let Some(folder) = folder {
        output_folder::write(&run.files, folder, facts, &model)?;
    }

    let fields = run.fields(|| {
        let sizes =
            model.tables().iter().map(|it| (it.relation.name.to_string(), it.size().into()));
        let mut fields = json!({
            "facts": model.facts(),
            "waves": model.waves(),
            "waves_are_least": model.waves_are_least(),
            "relations": sizes.collect::<Map<_, _>>(),
            "not_covered": checked.coverage(&model).1,
            "undefined": model.undefined(),
        });
        if with_stats {
            fields["rules"] = json!(rules);
        }
        if !obstacles.is_empty() {
            fields["message"] = obstacles.join(". ").into();
        }
        fields
    });
    run.answer(
        model.verdict.settled_if(model.undefined() == 0 && obstacles.is_empty()),
        [&claim, &claim],
        fields,
        |body| {
            body.bounds.items = all.unwrap_or(body.bounds.items);
            obstacles.iter().for_each(|obstacle| body.line(obstacle));
            evidence::model(body, &checked, &model, folder.is_none() || body.has_pictures());
            evidence::rule_stats(body, &rules);
            checked.findings().for_each(|it| evidence::assumptions(body, &checked, it));
        },
    );
    Ok(())
}

fn wanted(program: &datalog::Document, is_whole: bool) -> Vec<RelationId> {
    let results = program.results();
    if !is_whole && !results.is_empty() {
        return results;
    }
    let all = RelationId::below(program.program().relations.len());
    all.filter(|&it| !program.is_auxiliary(it)).collect()
}

/// How much of a model is computed.
pub struct Extent {
    /// The relations to build whole, ascending.
    pub relations: Vec<RelationId>,
    /// For each functor that cannot be called, a sentence on the relations that are left out for it.
    pub obstacles: Vec<String>,
}

impl Extent {
    /// The `wanted` relations and what they need, less those that need a functor which cannot be
    /// called. If that is all of them the prover may try, since it may never come to the call.
    pub fn of(reasoner: &Reasoner, program: &datalog::Document, wanted: &[RelationId]) -> Extent {
        let (mut free, mut blocked) = (Vec::new(), std::collections::BTreeMap::<_, Vec<_>>::new());
        for &relation in wanted {
            match reasoner.obstacle(relation) {
                Some(cause) => blocked
                    .entry(cause)
                    .or_default()
                    .push(program.printer().relation(relation).to_string()),
                None => free.push(relation),
            }
        }
        if free.is_empty() {
            return Extent { relations: program.needed_for(wanted), obstacles: Vec::new() };
        }
        let sentence = |(cause, names): (String, Vec<String>)| {
            format!("Not computed: {}, as {cause}", names.join(", "))
        };
        Extent {
            relations: program.needed_for(&free),
            obstacles: blocked.into_iter().map(sentence).collect(),
        }
    }
}
