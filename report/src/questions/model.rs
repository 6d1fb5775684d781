//! `model`

use std::path::Path;

use serde_json::{Map, json};
use whycert_engine::view::Facts;
use whycert_syntax::Document;
use whycert_verdict::{Error, Result};

use super::output_folder;
use crate::{Run, evidence};

/// Computes the model of a program, and writes its output relations to a folder.
pub fn model(run: &mut Run, document: &Document, output_dir: Option<&Path>) -> Result<()> {
    // As in Soufflé, `-D -` means standard output.
    let folder = output_dir.filter(|&it| it != Path::new("-"));
    if let (Some(folder), Document::Datalog(program)) = (folder, document) {
        output_folder::reserve(&mut run.files, folder, program.outputs())?;
    }
    run.report.pending = vec!["the model".into()];
    let checked = run.begin(document)?.model()?;
    run.conclude(&checked)?;
    let claim = checked.outcome_text(0);
    let (Some(model), Some(facts)) = (checked.model(), Facts::of(&checked)) else {
        return Err(Error::Undecided(claim));
    };
    folder.map(|folder| output_folder::write(&run.files, folder, &model, facts)).transpose()?;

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
    let all = (output_dir != folder).then(|| run.limit_or(usize::MAX));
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
