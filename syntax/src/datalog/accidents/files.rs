//! Slips in which files are read, and in how they were saved.

use std::fs;
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use whycert_certs::datalog::Constant;

use crate::datalog::Dialect::{Classic, Nemo};
use crate::datalog::assemble::Assembly;
use crate::datalog::constants::Key;
use crate::datalog::doubts::{Weight, Word};
use crate::datalog::facts::stray_return;
use crate::datalog::imports::Files;
use crate::datalog::parser::Transfer;
use crate::datalog::signature::{Signature, nearest};
use crate::misspelling::{is_inner_typo, is_typo};
use crate::{Error, Place, read_bytes};

/// A field of a row that was skipped as a header, and that is not the name of a column.
pub(in crate::datalog) struct Heading {
    pub relation: String,
    pub place: Place,
    pub text: String,
}

impl Assembly<'_> {
    /// Reading a program made each carriage return a line end. Its owner keeps one that is within
    /// a line, and Nemo any that is within a string.
    pub(in crate::datalog) fn check_line_ends(&self, files: Files) -> Result<(), Error> {
        let has_lines = |it: &Constant| Key::from(it).text().contains('\n');
        let on_disk = self
            .text
            .files
            .iter()
            .filter(|it| !matches!(files, Files::Forbidden) && it.path.is_file());
        for file in on_disk {
            let bytes = read_bytes(&file.path)?;
            let remedy = "save the file with plain line feeds";
            if let Some(line) = stray_return(&bytes) {
                return Err(Place::line(&file.path, line)
                    .error(format!("this line has a carriage return within it; {remedy}")));
            }
            if self.dialect == Nemo
                && bytes.contains(&b'\r')
                && self.constants.added.iter().any(has_lines)
            {
                let cause = "Nemo would keep the carriage returns in a string of several lines";
                return Err(Place::file(&file.path).error(format!("{cause}; {remedy}")));
            }
        }
        Ok(())
    }

    /// Under `-F`, two of Nemo's resources that differ only in their folders would be one file.
    pub(in crate::datalog) fn check_distinct(
        &self,
        inputs: &[Transfer],
        files: Files,
    ) -> Result<(), Error> {
        let mut named = HashMap::new();
        for input in inputs.iter().filter(|_| self.dialect == Nemo) {
            let Ok(path) = self.locate(input, files) else { continue };
            let (resource, shown) = (Path::new(&input.file), path.display().to_string());
            let resource = resource.strip_prefix(".").unwrap_or(resource);
            if let Some(other) = named.insert(path, resource).filter(|it| *it != resource) {
                let cause =
                    format!("this and `{}` would both be read from `{shown}`", other.display());
                return Err(self
                    .text
                    .place(input.at)
                    .error(format!("{cause}; keep their folders")));
            }
        }
        Ok(())
    }

    /// A folder of facts from which nothing is read is not the one that was meant.
    pub(in crate::datalog) fn check_folder(&mut self, files: Files) -> Result<(), Error> {
        let (Files::In(folder), []) = (files, &self.files[..]) else { return Ok(()) };
        let cause = "the program reads no file from this folder of facts";
        self.doubts.raise(Weight::Overall, (Word::Lenient, "facts"), Place::file(folder), cause)
    }

    /// A header that names a constant is more likely a fact.
    pub(in crate::datalog) fn check_headings(&mut self) -> Result<(), Error> {
        for Heading { relation, place, text } in std::mem::take(&mut self.headings) {
            if [Key::String(&text), Key::Name(&text)]
                .into_iter()
                .any(|it| self.constants.find(it).is_some())
            {
                let cause = format!(
                    "this row is skipped as a header, but `{text}` is a constant that is used elsewhere"
                );
                self.doubts.raise(Weight::Doubt, (Word::Lenient, &relation), place, &cause)?;
            }
        }
        Ok(())
    }

    /// Looks for a table that is named after a relation, or nearly, but was not read.
    pub(in crate::datalog) fn check_unread(
        &mut self,
        files: Files,
        signature: &Signature,
    ) -> Result<(), Error> {
        let own = self.name.parent().unwrap_or(Path::new(""));
        let folders = match files {
            Files::Forbidden => return Ok(()),
            Files::BesideProgram => vec![own],
            Files::In(folder) => vec![folder, own],
        };
        let mut seen: HashSet<_> =
            self.files.iter().flat_map(|it| fs::canonicalize(&it.1)).collect();
        let relations = || self.given.iter().zip(&signature.shapes);
        let by_name: HashMap<_, _> = relations().map(|it| (it.1.name.to_lowercase(), it)).collect();
        for (position, folder) in folders.into_iter().enumerate() {
            for (path, stem, ending) in tables(folder) {
                let is_facts = ending == "facts";
                let near = || {
                    let bare =
                        relations().filter(|it| is_facts && !it.0.has_file && !it.0.has_rule);
                    by_name.get(
                        &nearest(
                            &stem,
                            bare.map(|it| &*it.1.name)
                                .filter(|it| it.len() > 3 && it.len() <= stem.len() + 2),
                        )?
                        .to_lowercase(),
                    )
                };
                let slip = || {
                    let unread = by_name.iter().filter(|(name, (given, _))| {
                        let is_near = if given.has_rule { is_inner_typo } else { is_typo };
                        !given.has_file && is_near(name, &stem)
                    });
                    Some(unread.min_by_key(|it| it.0)?.1)
                };
                if let Some(name) = self.doubts.written_out(&stem).filter(|_| is_facts) {
                    let cause =
                        format!("this file is not read; no directive reads it into `{name}`");
                    self.doubts.raise(
                        Weight::Doubt,
                        (Word::Lenient, &name),
                        Place::file(&path),
                        &cause,
                    )?;
                }
                let Some(&(given, shape)) = by_name.get(&stem).or_else(near).or_else(slip) else {
                    continue;
                };
                // Another table of a derived relation is likely to be an output, and `-F` is there
                // to replace the files beside the program.
                let is_excused = (!is_facts && (given.has_rule || given.is_output))
                    || (position > 0 && given.has_file);
                // A link to nothing may be meant to have rows.
                let is_empty =
                    || fs::metadata(&path).is_ok_and(|it| !it.is_file() || it.len() == 0);
                if is_excused
                    || is_empty()
                    || fs::canonicalize(&path).is_ok_and(|it| !seen.insert(it))
                {
                    continue;
                }
                let name = &shape.name;
                let remedy = match (self.dialect, files) {
                    (Classic, Files::In(folder)) => {
                        format!(
                            "the file of `{name}` is `{}`",
                            folder.join(format!("{name}.facts")).display()
                        )
                    }
                    (Classic, _) => {
                        format!("`{name}.facts` is read only with `-F`, or `facts` in a manifest")
                    }
                    _ => format!("no directive reads it into `{name}`"),
                };
                let is_plain =
                    is_facts && position == 0 && !given.has_file && by_name.contains_key(&stem);
                let weight = if self.dialect == Classic && is_plain {
                    Weight::Refusal
                } else {
                    Weight::Doubt
                };
                let cause = format!("this file is not read; {remedy}");
                self.doubts.raise(weight, (Word::Lenient, name), Place::file(&path), &cause)?;
            }
        }
        Ok(())
    }
}

/// The files of a folder that are named as tables, in order, with stem and ending in small letters.
fn tables(folder: &Path) -> Vec<(PathBuf, String, &'static str)> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let table = |name: String| {
        let lower = name.to_lowercase();
        ["facts", "fact", "facts.txt", "csv", "tsv"].into_iter().find_map(|ending| {
            let stem = lower.trim_end_matches(".gz").strip_suffix(ending)?.strip_suffix('.')?;
            Some((folder.join(&name), stem.to_string(), ending))
        })
    };
    let mut found: Vec<_> =
        entries.filter_map(|it| table(it.file_name().into_string().ok()?)).collect();
    found.sort_unstable();
    found
}
