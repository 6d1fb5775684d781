//! Compares the files that an engine wrote with a verified model.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use whycert_certs::datalog::{Constant, Rows, Value};
use whycert_engine::view::Facts;
use whycert_report::Run;
use whycert_report::questions::Extent;
use whycert_syntax::datalog::{Dialect, Document, Output};
use whycert_syntax::{Error, Place};
use whycert_verdict::{self as verdict, Table, counted};

use crate::comparison::{Comparison, Faults};
use crate::{Command, DEFAULT_LIMIT, outcomes};

pub fn audit(
    run: &mut Run,
    document: &whycert_syntax::Document,
    command: &Command,
) -> verdict::Result<()> {
    let whycert_syntax::Document::Datalog(program) = document else {
        let usage = "relations are for programs; an ontology has a taxonomy";
        return Err(verdict::Error::Usage(usage.into()));
    };
    let Folder { outputs, ignored } = Folder::list(program, &command.file)?;
    outputs.iter().flat_map(|it| &it.1).for_each(|file| run.files.protect(file));
    let relations = counted(outputs.len(), "relation");
    let mut claim = format!("{} holds just the true facts of {relations}", command.file.display());
    run.report.pending = vec![claim.clone()];
    let reasoner = outcomes::follow(run.reasoner(document)?, program, &outputs)?;
    let wanted: Vec<_> = outputs.iter().map(|it| it.0.relation).collect();
    let Extent { relations, obstacles } = Extent::of(&reasoner, program, &wanted);
    let checked = match program.results()[..] {
        [] => reasoner.model_of(&relations)?,
        _ => reasoner.model_for(&relations, &wanted)?,
    };
    run.conclude(&checked)?;
    let (Some(model), Some(facts)) = (checked.tables(), Facts::of(&checked)) else {
        return Err(verdict::Error::Undecided(checked.outcome_text(0)));
    };

    let (start, limit) = (Instant::now(), run.limit_or(DEFAULT_LIMIT));
    let compare = |(output, file): &(Output, Option<PathBuf>)| {
        let Some(table) = model.get(output.relation) else { return Ok(Comparison::default()) };
        let read = |escapes| {
            let model = (table, &facts.evidence.constants[..]);
            compare(program, (output, escapes), file.as_deref(), model, limit)
        };
        // Nemo escapes what it exports, though it reads no escapes; `model -D` writes none.
        let has_faults = |it: &Comparison| it.wrong.count + it.missing.count > 0;
        let plain = read(false);
        if program.dialect() != Dialect::Nemo || plain.as_ref().is_ok_and(|it| !has_faults(it)) {
            return plain;
        }
        read(true).ok().filter(|it| !has_faults(it)).map_or(plain, Ok)
    };
    let compared: Vec<_> = outputs.par_iter().map(compare).collect();
    run.report.seconds.read += start.elapsed().as_secs_f64();
    let mut all =
        Comparison { noun: "row", may_be_empty: command.allow_empty, ..Comparison::default() };
    let mut unshown = Vec::new();
    for (compared, (output, file)) in compared.into_iter().zip(&outputs) {
        let (Comparison { right, wrong, missing, doubt, .. }, name) =
            (compared?, facts.printer.relation(output.relation));
        if file.is_none() {
            all.notes.push(format!("{name}: no file, {} missing", missing.count));
        } else if wrong.count + missing.count > 0
            && !outcomes::is_shown(program, output.relation, &outputs)
        {
            unshown.push(name.to_string());
            continue;
        } else if wrong.count + missing.count > 0 {
            all.notes.push(format!("{name}: {} wrong, {} missing", wrong.count, missing.count));
        }
        all.right += right;
        all.doubt = all.doubt.or(doubt);
        for (all, own) in [(&mut all.wrong, wrong), (&mut all.missing, missing)] {
            all.count += own.count;
            all.first.extend(own.first.into_iter().take(limit - all.first.len()));
        }
    }
    for file in &ignored {
        all.notes.push(format!(
            "{} is not where the program writes an output, and was not audited",
            file.display()
        ));
    }
    let skipped = ignored.iter().filter(|file| may_hold_rows(program, file)).count();
    if skipped > 0 && command.allow_skipped {
        claim += &format!(", besides {} not audited", counted(skipped, "table"));
    } else if skipped > 0 {
        let doubt = format!(
            "{} could not be audited; pass --allow-skipped to accept that",
            counted(skipped, "table")
        );
        all.doubt = Some((doubt, "not-audited"));
    }
    if !unshown.is_empty() {
        let doubt = format!(
            "the files do not show all the choices behind {}, and the outcome that was found differs there",
            unshown.join(", ")
        );
        all.doubt = Some((doubt, "choices-not-shown"));
    }
    if !obstacles.is_empty() {
        all.doubt = Some((
            "some relations need a functor that cannot be called".into(),
            "uncallable-functor",
        ));
        all.notes.extend(obstacles);
    }
    if model.undefined() > 0 {
        let undefined = counted(model.undefined(), "fact");
        all.notes.push(format!("{undefined} of the model are undefined, which counts as not true"));
    }
    let basis = model.verdict;
    drop(checked);
    all.report(run, &reasoner, basis, &claim)
}

/// The files of a folder, by the relations that they hold.
#[derive(Default)]
struct Folder {
    /// Each with its file; none for an output of the program that the folder lacks.
    outputs: Vec<(Output, Option<PathBuf>)>,
    /// Files that are named after no relation, and those in a subfolder that may hold rows.
    ignored: Vec<PathBuf>,
}

impl Folder {
    /// Lists a folder, or takes the file of one relation alone.
    fn list(document: &Document, path: &Path) -> Result<Folder, Error> {
        let unreadable = |error: std::io::Error| Place::file(path).error(error.to_string());
        let mut folder = Folder::default();
        let (root, mut files) = if fs::metadata(path).map_err(unreadable)?.is_dir() {
            let entries = fs::read_dir(path).map_err(unreadable)?.map(|it| Ok(it?.path()));
            let mut files = entries.collect::<Result<BTreeSet<_>, _>>().map_err(unreadable)?;
            // The folder may hold the program's own inputs too.
            let inputs: Vec<_> = document.files().flat_map(fs::canonicalize).collect();
            let is_input =
                |file: &PathBuf| fs::canonicalize(file).is_ok_and(|it| inputs.contains(&it));
            files.retain(|file| !is_input(file));
            files.retain(|file| {
                !file.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.'))
            });
            files.extend(document.outputs().iter().map(|it| path.join(&it.file)));
            let mut seen = FxHashSet::from_iter(fs::canonicalize(path));
            let mut nested = Vec::new();
            for file in &files {
                nested.extend(nested_files(file, &mut seen).map_err(unreadable)?);
            }
            nested.retain(|it| may_hold_rows(document, it) && !files.contains(it) && !is_input(it));
            folder.ignored = nested;
            (path, files)
        } else {
            (path.parent().unwrap_or(path), BTreeSet::from([path.to_owned()]))
        };
        files.retain(|file| file.is_file());
        for file in files {
            let declared = document.outputs().iter().find(|it| root.join(&it.file) == file);
            match declared.cloned().or_else(|| named_output(document, &file)) {
                Some(output) => folder.outputs.push((output, Some(file))),
                None => folder.ignored.push(file),
            }
        }
        if folder.outputs.is_empty() {
            let message = "no file here is named after a relation of the program, as NAME.csv is";
            return Err(Place::file(path).error(message));
        }
        // A table that is named after a relation stands for one of its outputs.
        let listed: FxHashSet<_> =
            folder.outputs.iter().map(|it| (it.0.relation, it.0.file.clone())).collect();
        let absent = document
            .outputs()
            .iter()
            .filter(|it| path.is_dir() && !listed.contains(&(it.relation, it.file.clone())));
        folder.outputs.extend(absent.map(|output| (output.clone(), None)));
        Ok(folder)
    }
}

/// The files of a subfolder at any depth, in order; none of anything else. Each folder is listed
/// once, however many links lead to it, and hidden ones are not.
fn nested_files(
    folder: &Path,
    seen: &mut FxHashSet<PathBuf>,
) -> std::io::Result<BTreeSet<PathBuf>> {
    let (mut waiting, mut files) = (vec![folder.to_owned()], BTreeSet::new());
    while let Some(path) = waiting.pop() {
        let is_hidden = path.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.'));
        if !path.is_dir() {
            files.extend((path != folder).then_some(path));
        } else if !is_hidden && seen.insert(fs::canonicalize(&path)?) {
            for entry in fs::read_dir(&path)? {
                waiting.push(entry?.path());
            }
        }
    }
    Ok(files)
}

fn named_output(document: &Document, file: &Path) -> Option<Output> {
    Some(document.output_of(document.relation(table_name(file)?.0)?))
}

/// Whether a file ends as a table does, or is named after a relation in any case and with any ending.
fn may_hold_rows(document: &Document, file: &Path) -> bool {
    let name =
        format!("{}.", file.file_name().unwrap_or_default().to_string_lossy().to_lowercase());
    let mut relations = document.program().relations.iter();
    table_name(file).is_some_and(|it| it.1)
        || relations.any(|it| name.starts_with(&format!("{}.", it.name.to_lowercase())))
}

/// The name of a file that may hold a table, and whether its ending leaves no doubt of that.
fn table_name(file: &Path) -> Option<(&str, bool)> {
    let name = file.file_name()?.to_str()?;
    let (name, ending) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
    let is_table = ["csv", "tsv", "facts"].iter().any(|it| ending.eq_ignore_ascii_case(it));
    (is_table || ending.eq_ignore_ascii_case("txt")).then_some((name, is_table))
}

/// Compares one output with its table, whose model has these `constants`. Keeps no more than
/// `limit` rows of each sort.
fn compare(
    document: &Document,
    (output, escapes): (&Output, bool),
    file: Option<&Path>,
    (table, constants): (Table, &[Constant]),
    limit: usize,
) -> Result<Comparison, Error> {
    let (rows, arity) = (table.true_facts(), table.relation.arity as usize);
    let mut is_listed = vec![false; rows.count as usize];
    let (mut wrong, mut first_wrong, mut next) = (FxHashSet::default(), Vec::new(), 0);
    let mut has_blank = false;
    let visit = |row: &[Value], line: Option<usize>| match position(&rows, row, next) {
        Some(index) => (is_listed[index as usize], next) = (true, index + 1),
        None if line.is_some() && wrong.insert(row.to_vec()) && first_wrong.len() < limit => {
            first_wrong.push((row.to_vec(), line));
        }
        None => has_blank |= line.is_none(),
    };
    let constants = match file {
        Some(file) => document.read_output(output, file, constants, escapes, visit)?,
        None => constants.to_vec(),
    };
    let asked = document.ask(&[])?;
    let row = |values: &[Value], line: Option<usize>| {
        let place = file.zip(line).map(|(file, line)| Place::line(file, line));
        (asked.printer(&constants).fact(table.id, values).into(), place)
    };
    let missing = (0..rows.count).filter(|&index| !is_listed[index as usize]);
    let count = missing.clone().count();
    let first = first_wrong.iter().map(|(values, line)| row(values, *line)).collect();
    let wrong = Faults { count: wrong.len(), first };
    let first = missing.take(limit).map(|it| row(rows.row(it, arity), None)).collect();
    let (right, missing) = (is_listed.len() - count, Faults { count, first });
    let doubt = file.filter(|_| has_blank).map(|file| {
        let cause = "has an empty line, which would be a false row; remove it if it is none";
        (format!("{} {cause}", file.display()), "empty-row")
    });
    Ok(Comparison { right, wrong, missing, doubt, ..Comparison::default() })
}

/// Engines write long runs in order, so the row after the last one found is tried first.
fn position(rows: &Rows, row: &[Value], guess: u32) -> Option<u32> {
    let (mut low, mut high) = (0, rows.count);
    let mut middle = guess.min(rows.count.checked_sub(1)?);
    while low < high {
        match rows.row(middle, row.len()).cmp(row) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return Some(middle),
            std::cmp::Ordering::Greater => high = middle,
        }
        middle = low.midpoint(high);
    }
    None
}
