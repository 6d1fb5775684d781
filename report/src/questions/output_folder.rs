//! The folder that `model -D` writes a program's outputs to.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;
use whycert_certs::Digest;
use whycert_console::files::{Files, failure};
use whycert_engine::view::Facts;
use whycert_syntax::datalog::Output;
use whycert_verdict::{Result, Table, Tables};

/// With fewer facts than this, threads cost more than they save in writing them.
const FACTS_FOR_THREADS: usize = 100_000;

/// Lists the files whose names we chose, with their digests, so that a later run can tell them
/// from the user's own.
const LEDGER: &str = ".whycert-outputs";

/// Makes the folder and takes the files' paths, so that a clash shows before any work is done.
pub fn reserve(files: &mut Files, folder: &Path, outputs: &[Output]) -> Result<()> {
    for path in outputs.iter().map(|output| folder.join(&output.file)) {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|error| failure(parent, error))?;
        files.reserve(&path)?;
    }
    Ok(())
}

/// Writes each output that the model covers.
///
/// A file that the program does not ask for is replaced only if it is ours.
pub fn write(files: &Files, folder: &Path, facts: Facts, model: &Tables) -> Result<()> {
    let rows = |relation| model.get(relation).map(Table::true_facts).unwrap_or_default();
    let content = |output: &Output, out: &mut dyn Write| {
        facts.printer.write(output, &rows(output.relation), out)
    };
    let mut outputs = facts.document.outputs().to_vec();
    outputs.retain(|output| model.get(output.relation).is_some());
    let unasked = || outputs.iter().filter(|output| !output.is_asked_for);
    let listed = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
    let entries = listed.lines().filter_map(|line| line.split_once(' '));
    let mut ledger: BTreeMap<_, _> =
        entries.map(|(digest, name)| (Path::new(name), digest.to_string())).collect();
    for output in unasked() {
        let path = folder.join(&output.file);
        let is_ours = || digest(&path).is_some_and(|it| ledger.get(&*output.file) == Some(&it));
        let stays_the_same = || {
            let mut new = Vec::new();
            content(output, &mut new).is_ok() && fs::read(&path).is_ok_and(|old| old == new)
        };
        if path.is_file() && !is_ours() && !stays_the_same() {
            let cause = "no directive names this file, and whycert did not write what it holds";
            return Err(failure(&path, format!("{cause}; remove it, or give -D another folder")));
        }
    }

    let write_one =
        |output: &Output| files.write(&folder.join(&output.file), |out| content(output, out));
    if model.facts() < FACTS_FOR_THREADS {
        outputs.iter().try_for_each(write_one)?;
    } else {
        outputs.par_iter().try_for_each(write_one)?;
    }

    if unasked().next().is_none() {
        return Ok(());
    }
    ledger.extend(unasked().filter_map(|it| Some((&*it.file, digest(&folder.join(&it.file))?))));
    files.write(&folder.join(LEDGER), |out| {
        ledger.iter().try_for_each(|(name, digest)| writeln!(out, "{digest} {}", name.display()))
    })
}

fn digest(path: &Path) -> Option<String> {
    let text = fs::read_to_string(Some(path).filter(|it| it.is_file())?).ok()?;
    Some(Digest::of(&text).to_string())
}
