//! What `repair` and `debug` share: the axioms to keep, and writing a repaired theory.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use whycert_certs::datalog::Aim;
use whycert_certs::{AxiomId, Text};
use whycert_console::note;
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, counted};

use crate::Run;
use whycert_apply::{Applied, Destination, Repair, apply, check_name};
use whycert_console::files::failure;
use whycert_engine::Reasoner;

/// The axioms that no repair may remove, and where to write the repaired theory.
#[derive(Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Repairing {
    /// Never remove these axioms: one of the theory's own files, an ontology, or one axiom a line
    #[arg(long, value_name = "FILE")]
    pub keep: Vec<PathBuf>,
    /// Never remove the axioms that the theory shares with this ontology, which may have others
    #[arg(long, value_name = "FILE")]
    pub keep_shared: Vec<PathBuf>,
    /// Never remove this axiom; may be repeated
    #[arg(long, value_name = "AXIOM")]
    pub keep_axiom: Vec<String>,
    /// Write the theory after the first repair to this file, then read it back and check it
    #[arg(long, value_name = "FILE")]
    pub apply: Option<PathBuf>,
    /// Apply the repair with this number instead
    #[arg(long, value_name = "N", requires = "apply")]
    pub pick: Option<NonZeroUsize>,
}

impl Repairing {
    /// Takes the path to write to, and returns the axioms to keep, ascending.
    pub(super) fn prepare(&self, run: &mut Run, document: &Document) -> Result<Vec<AxiomId>> {
        let mut keep = Vec::new();
        for file in &self.keep {
            keep.extend(axioms_of(run, document, file, false)?);
        }
        for file in &self.keep_shared {
            keep.extend(axioms_of(run, document, file, true)?);
        }
        for text in &self.keep_axiom {
            keep.push(document.find_axiom(text)?);
        }
        keep.sort_unstable();
        keep.dedup();
        if let Some(path) = &self.apply {
            let folder = path.parent().unwrap_or(path);
            fs::create_dir_all(folder).map_err(|error| failure(folder, error))?;
            run.files.reserve(path)?;
            check_name(document, path)?;
        }
        Ok(keep)
    }

    /// Writes the theory without one of the verified `repairs` of the goals, if that was asked for.
    pub(super) fn apply(
        &self,
        run: &mut Run,
        reasoner: &Reasoner,
        goals: &[Text],
        repairs: &[&[AxiomId]],
    ) -> Result<Option<Applied>> {
        let repair = |&removed| Repair { removed, added: Vec::new(), aim: Aim::Fail };
        self.apply_one(run, reasoner, goals, &Vec::from_iter(repairs.iter().map(repair)))
    }

    /// The same for repairs that may add facts.
    pub(super) fn apply_one(
        &self,
        run: &mut Run,
        reasoner: &Reasoner,
        goals: &[Text],
        repairs: &[Repair],
    ) -> Result<Option<Applied>> {
        let Some(path) = &self.apply else { return Ok(None) };
        if repairs.iter().all(Repair::is_empty) {
            note(format_args!(
                "There is no repair to apply, so {} is not written.",
                path.display()
            ));
            return Ok(None);
        }
        let number = self.pick.map_or(1, NonZeroUsize::get);
        let repair = repairs.get(number - 1).ok_or_else(|| {
            Error::Usage(format!(
                "--pick {number} is past the {} found",
                counted(repairs.len(), "repair")
            ))
        })?;
        let facts = reasoner.document().reading().facts;
        let destination = Destination { path, facts: facts.as_deref(), files: &run.files };
        apply(reasoner, repair, goals, &destination).map(Some)
    }
}

/// The axioms that are written in one of the theory's own files, or that another file lists.
fn axioms_of(
    run: &mut Run,
    document: &Document,
    file: &Path,
    may_have_more: bool,
) -> Result<Vec<AxiomId>> {
    let real = fs::canonicalize(file).ok();
    let is_same = |own: &&Path| real.is_some() && fs::canonicalize(own).ok() == real;
    let (axioms, inputs) = match document.files().into_iter().find(is_same) {
        Some(own) => (document.axioms_in(own), Vec::new()),
        None => document.find_axioms(file, may_have_more).map_err(|mut error| {
            if !may_have_more && document.find_axioms(file, true).is_ok_and(|it| !it.0.is_empty()) {
                error.message += "\n--keep-shared keeps just the axioms that both have";
            }
            error
        })?,
    };
    inputs.iter().for_each(|it| run.files.protect(it));
    if axioms.is_empty() {
        return Err(failure(
            file,
            "this file has no axiom of the theory, so it would keep nothing",
        ));
    }
    Ok(axioms)
}
