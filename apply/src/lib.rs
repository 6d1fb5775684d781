//! Writes a repaired theory to new files. None of this is trusted: what it writes is read back.

mod encoding;
mod obo;
mod plan;
mod rdf;
mod spans;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use whycert_certs::datalog::{Aim, RelationId};
use whycert_certs::{AxiomId, Digest, Text};
use whycert_kernel::Statement;
use whycert_syntax::{Document, Reading};
use whycert_verdict::{Citation, Error, Qualifications, Result};

pub use plan::check_name;
use plan::{NewFile, folder, plan};
use whycert_console::files::Files;
use whycert_console::files::{Unfinished, failure};
use whycert_engine::Reasoner;
use whycert_engine::edits;

/// The changes to make.
pub struct Repair<'a> {
    /// The axioms to remove, ascending.
    pub removed: &'a [AxiomId],
    /// The facts to add to a program, in canonical text.
    pub added: Vec<Text>,
    /// What they make of the goals.
    pub aim: Aim,
}

impl Repair<'_> {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }
}

/// Where a repaired theory goes.
pub struct Destination<'a> {
    /// The new main file. Imports and fact files go beside it.
    pub path: &'a Path,
    /// The folder that the program's fact files were read from, if it was named.
    pub facts: Option<&'a Path>,
    /// The files that must not be replaced.
    pub files: &'a Files,
}

/// A repaired theory that was written, read back and checked.
#[derive(Debug, Serialize)]
pub struct Applied {
    /// The main file first.
    pub files: Vec<Written>,
    /// The folder to pass to `-F`, if it needs one.
    pub facts: Option<String>,
    /// The axioms that it lacks, in source order.
    pub removed: Vec<Citation>,
    /// The facts that its main file has at its end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<String>,
    /// What the goals do in it.
    #[serde(skip)]
    pub aim: Aim,
    /// Its digest.
    pub theory: Digest,
    /// An unsupported axiom might entail a goal all the same.
    #[serde(flatten)]
    pub qualifications: Qualifications,
}

/// One file of a repaired theory.
#[derive(Debug, Serialize)]
pub struct Written {
    /// The new file.
    pub path: String,
    /// The file that it was made from.
    pub from: String,
    /// How.
    pub change: Rewrite,
}

/// How a file differs from the one that it was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rewrite {
    /// Not at all.
    Copied,
    /// The axioms are cut out, any facts are added at the end, and all other text is kept.
    Cut,
    /// The other triples are written anew, without the comments and layout of the file.
    Reserialised,
}

/// Writes the theory after a repair of the goals, which are in canonical text. Unless the
/// result reads back as just that, and the goals do as it aims, no file is left behind.
pub fn apply(
    reasoner: &Reasoner,
    repair: &Repair,
    goals: &[Text],
    to: &Destination,
) -> Result<Applied> {
    let (new, facts) = plan(reasoner.document(), repair, to)?;
    // The original passed the same scrutiny, and what is read is compared with it.
    let reading = Reading { facts: facts.clone(), lenient: true, ..reasoner.document().reading() };
    let mut made = Vec::new();
    let checked = write_companions(&new[1..], to.files, &mut made).and_then(|()| {
        let checked = confirm(reasoner, &read_back(&new[0], &reading)?, repair, goals)?;
        to.files.write(to.path, |out| out.write_all(&new[0].bytes))?;
        Ok(checked)
    });
    let (theory, qualifications) =
        checked.inspect_err(|_| made.iter().for_each(|path| _ = fs::remove_file(path)))?;
    let name = |path: &Path| path.display().to_string();
    let written =
        |it: &NewFile| Written { path: name(&it.path), from: name(&it.from), change: it.change };
    let mut removed: Vec<_> =
        repair.removed.iter().map(|&it| Citation::of(reasoner.document(), it)).collect();
    removed.sort_unstable();
    let (files, facts) = (new.iter().map(written).collect(), facts.as_deref().map(name));
    let added = repair.added.iter().map(|fact| format!("{fact}.")).collect();
    Ok(Applied { files, facts, removed, added, aim: repair.aim, theory, qualifications })
}

/// The digest of what was read back, and what qualifies the "no".
fn confirm(
    reasoner: &Reasoner,
    read: &Document,
    repair: &Repair,
    goals: &[Text],
) -> Result<(Digest, Qualifications)> {
    let expected = reasoner.document().without(repair.removed);
    let differs = |document: &Document, axiom, how| {
        let axiom = document.axiom_text(axiom);
        Err(Error::Usage(format!("nothing is written: the edited files would {how} {axiom}")))
    };
    let added = repair.added.iter().map(|fact| read.find_axiom(&format!("{fact}.")));
    let added = added.collect::<Result<Vec<_>, _>>()?;
    if let Some(&axiom) = edits(read, &expected).iter().find(|it| !added.contains(it)) {
        return differs(read, axiom, "still state");
    }
    let mut missing = edits(&expected, read);
    if let (Document::Datalog(expected), Document::Datalog(read)) = (&expected, read) {
        // The fact file of a relation that no clause names any more stays, but is not read.
        let name = |relation: RelationId| &*expected.program().relations[relation].name;
        let is_read = |(relation, _)| read.relation(name(relation)).is_some();
        missing.retain(|&axiom| expected.given_fact(axiom).is_none_or(is_read));
    }
    if let Some(&axiom) = missing.first() {
        return differs(&expected, axiom, "also lose");
    }
    // A goal's relation may have gone with the repair, and only `expected` still knows its name.
    let asked = read.reread(goals).or_else(|_| expected.reread(goals))?;
    let checked = reasoner.about(asked.document()).prove(asked)?;
    let met = checked.findings().filter(|it| {
        matches!(
            (repair.aim, &it.statement),
            (Aim::Fail, Statement::NotEntailed(_)) | (Aim::Hold, Statement::Entailed(_))
        )
    });
    if met.count() < goals.len() {
        let evidence = if repair.aim == Aim::Hold { "proof" } else { "counter-model" };
        return Err(Error::Undecided(format!(
            "nothing is written: no {evidence} was found for the repaired theory"
        )));
    }
    let qualifications = checked.findings().map(Qualifications::of).find(|it| it.any());
    Ok((read.theory().digest(), qualifications.unwrap_or_default()))
}

/// The user did not name these files, so none replaces another.
fn write_companions(new: &[NewFile], files: &Files, made: &mut Vec<PathBuf>) -> Result<()> {
    for NewFile { path, bytes, .. } in new {
        if path.symlink_metadata().is_err() {
            fs::create_dir_all(folder(path)).map_err(|error| failure(folder(path), error))?;
            files.write(path, |out| out.write_all(bytes))?;
            made.push(path.clone());
        } else if fs::read(path).ok().as_ref() != Some(bytes) {
            let cause =
                "the repaired theory needs a file here; give --apply a file in a new folder";
            return Err(failure(path, cause));
        }
    }
    Ok(())
}

/// Reads the main file under a passing name, in the folder and with the ending that it will have.
fn read_back(main: &NewFile, reading: &Reading) -> Result<Document> {
    let staged = Unfinished::new(folder(&main.path), main.path.file_name().unwrap_or_default());
    let staged = staged.and_then(|it| it.file().write_all(&main.bytes).map(|()| it));
    let staged = staged.map_err(|error| failure(&main.path, error))?;
    Document::load_with(staged.path(), reading).map_err(|error| {
        failure(
            &main.path,
            format!("nothing is written, as it would not read back: {}", error.message),
        )
    })
}
