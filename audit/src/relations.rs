//! Compares the files that an engine wrote with a verified model.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use whycert_certs::datalog::{Constant, RelationId, Rows, Value};
use whycert_syntax::datalog::{Document, Output};
use whycert_syntax::{Error, Place};
use whycert_verdict::Table;

/// The files of a folder, by the relations that they hold.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// Each with its file; none for an output of the program that the folder lacks.
    pub outputs: Vec<(Output, Option<PathBuf>)>,
    /// Files that are named after no relation.
    pub ignored: Vec<PathBuf>,
}

/// A row that is listed and should not be, or the reverse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The fact, as a goal.
    pub fact: String,
    /// Where it is listed.
    pub place: Option<Place>,
}

/// How one file differs from its relation.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// The relation.
    pub relation: RelationId,
    /// The number of true facts that are listed.
    pub right: usize,
    /// The number of listed facts that are not true, and the first of them.
    pub wrong: (usize, Vec<Row>),
    /// The number of true facts that are not listed, and the first of them.
    pub missing: (usize, Vec<Row>),
}

impl Folder {
    /// Lists a folder, or takes the file of one relation alone.
    pub fn list(document: &Document, path: &Path) -> Result<Folder, Error> {
        let unreadable = |error: std::io::Error| Place::file(path).error(error.to_string());
        let mut folder = Folder::default();
        let (root, mut files) = if fs::metadata(path).map_err(unreadable)?.is_dir() {
            let entries = fs::read_dir(path).map_err(unreadable)?.map(|it| Ok(it?.path()));
            let mut files = entries.collect::<Result<BTreeSet<_>, _>>().map_err(unreadable)?;
            // The folder may hold the program's own inputs too.
            let inputs: Vec<_> = document.files().flat_map(fs::canonicalize).collect();
            files.retain(|file| !fs::canonicalize(file).is_ok_and(|it| inputs.contains(&it)));
            files.extend(document.outputs().iter().map(|it| path.join(&it.file)));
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
        let listed: FxHashSet<_> = folder.outputs.iter().map(|it| it.0.relation).collect();
        let absent =
            document.outputs().iter().filter(|it| path.is_dir() && !listed.contains(&it.relation));
        folder.outputs.extend(absent.map(|output| (output.clone(), None)));
        Ok(folder)
    }

    /// Compares each output with its table of the model, whose evidence has these `constants`.
    /// Keeps no more than `limit` rows of each sort.
    pub fn compare(
        &self,
        document: &Document,
        (tables, constants): (&[Table], &[Constant]),
        limit: usize,
    ) -> Result<Vec<Comparison>, Error> {
        let compare = |(output, file): &(Output, Option<PathBuf>)| {
            let table = tables[output.relation as usize];
            compare(document, output, file.as_deref(), (table, constants), limit)
        };
        let results: Vec<_> = self.outputs.par_iter().map(compare).collect();
        results.into_iter().collect()
    }
}

fn named_output(document: &Document, file: &Path) -> Option<Output> {
    let name = file.file_name()?.to_str()?;
    let (name, ending) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
    let is_table = ["csv", "tsv", "facts", "txt"].iter().any(|it| ending.eq_ignore_ascii_case(it));
    Some(document.output_of(document.relation(name).filter(|_| is_table)?))
}

fn compare(
    document: &Document,
    output: &Output,
    file: Option<&Path>,
    (table, constants): (Table, &[Constant]),
    limit: usize,
) -> Result<Comparison, Error> {
    let (rows, arity) = (table.true_facts(), table.relation.arity as usize);
    let mut is_listed = vec![false; rows.count as usize];
    let (mut wrong, mut first_wrong, mut next) = (FxHashSet::default(), Vec::new(), 0);
    let visit = |row: &[Value], line: Option<usize>| match position(&rows, row, next) {
        Some(index) => (is_listed[index as usize], next) = (true, index + 1),
        None if line.is_some() && wrong.insert(row.to_vec()) && first_wrong.len() < limit => {
            first_wrong.push((row.to_vec(), line));
        }
        None => {}
    };
    let constants = match file {
        Some(file) => document.read_output(output, file, constants, visit)?,
        None => constants.to_vec(),
    };
    let asked = document.ask(&[])?;
    let row = |values: &[Value], line: Option<usize>| Row {
        fact: asked.printer(&constants).fact(table.id, values),
        place: file.zip(line).map(|(file, line)| Place::line(file, line)),
    };
    let missing = (0..rows.count).filter(|&index| !is_listed[index as usize]);
    let count = missing.clone().count();
    Ok(Comparison {
        relation: table.id,
        right: is_listed.len() - count,
        wrong: (wrong.len(), first_wrong.iter().map(|(values, line)| row(values, *line)).collect()),
        missing: (count, missing.take(limit).map(|it| row(rows.row(it, arity), None)).collect()),
    })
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
