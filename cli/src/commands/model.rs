//! `model`

use std::path::{Path, PathBuf};

use serde_json::{Map, json};
use whycert_check::{Error, Result, say};
use whycert_report::Showing;
use whycert_syntax::Document;

use super::Run;
use crate::output_folder;
use crate::page::{self, Bounds};
use crate::text::{self, DEFAULT_LIMIT};
use crate::view::Facts;

/// Compute the least model of a program, and its waves
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  whycert model examples/academic.dl
  whycert model examples/reach/reach.dl -F examples/reach/facts -D results")]
pub(super) struct Model {
    /// The program, in the classic dialect, Soufflé's or Nemo's
    program: PathBuf,
    /// Write NAME.csv in this folder for each output relation
    #[arg(short = 'D', long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    showing: Showing,
}

impl Model {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.program)?;
        // As in Soufflé, `-D -` means standard output.
        let folder = self.output_dir.as_deref().filter(|&it| it != Path::new("-"));
        if let (Some(folder), Document::Datalog(program)) = (folder, document) {
            output_folder::reserve(&mut run.files, folder, program.outputs())?;
        }
        self.showing.begin(run, document)?;
        run.report.pending = vec!["the model".into()];
        let checked = run.reasoner(document)?.model()?;
        run.conclude(&checked)?;
        let claim = checked.outcome_text(0);
        let (Some(model), Some(facts)) = (checked.model(), Facts::of(&checked)) else {
            return Err(Error::Undecided(claim));
        };
        folder.map(|folder| output_folder::write(&run.files, folder, &model, facts)).transpose()?;

        let verdict = model.verdict.settled_if(model.undefined() == 0);
        let fields = run.report.options.json.then(|| {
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
        run.report.answer(verdict, &claim, fields);
        let wants_all = self.output_dir.as_deref() != folder;
        let limit = run.limit_or(if wants_all { usize::MAX } else { DEFAULT_LIMIT });
        run.show(verdict, &claim, |bounds| {
            page::all_blocks(
                &checked,
                if wants_all { Bounds { items: limit, ..bounds } } else { bounds },
            )
        });
        if let Some(out) = run.report.text() {
            say!(out, "{}: {claim}", verdict.word());
            text::model(out, &checked);
            let list = if folder.is_some() { text::printed } else { text::facts };
            list(out, &checked, limit);
        }
        Ok(())
    }
}
