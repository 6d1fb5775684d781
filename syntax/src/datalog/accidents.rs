//! Looks for slips that no single clause or row shows: a relation that nothing fills, a fact file
//! that was not read, one constant in two spellings.

use std::fs;
use std::path::Path;

use hashbrown::HashMap;
use whycert_certs::datalog::{Constant, Value};

use super::Dialect::{Classic, Souffle};
use super::assemble::{Assembly, Files};
use super::constants::Key;
use super::doubts::{Weight, Word};
use super::quoting::quoted;
use super::signature::Signature;
use crate::{Error, Place};

impl Assembly<'_> {
    /// Where relations are not declared, one with no source is most likely a typo.
    pub(super) fn check_sources(&mut self, signature: &Signature) -> Result<(), Error> {
        let weight = if signature.dialect == Souffle { Weight::Doubt } else { Weight::Refusal };
        for (given, shape) in self.given.iter().zip(&signature.shapes) {
            if given.statements.is_empty() && !given.has_rule && !given.has_file {
                let sourced = self.given.iter().zip(&signature.shapes);
                let sourced = sourced
                    .filter(|it| it.0.has_rule || it.0.has_file || !it.0.statements.is_empty());
                let hint = match weight {
                    Weight::Refusal
                        if !self.reading.lenient
                            && !self.doubts.is_vouched(Word::Empty, &shape.name) =>
                    {
                        super::signature::nearest(&shape.name, sourced.map(|it| &*it.1.name))
                    }
                    _ => None,
                };
                let hint = hint.map(|name| format!(", but `{name}` has")).unwrap_or_default();
                let cause = format!("`{}` has no fact, rule or file{hint}", shape.name);
                self.doubts.raise(
                    weight,
                    (Word::Empty, &shape.name),
                    self.text.place(shape.at),
                    &cause,
                )?;
            }
        }
        Ok(())
    }

    /// Looks among the fact files for one that is named after a relation, but was not read.
    pub(super) fn check_unread(
        &mut self,
        files: Files,
        signature: &Signature,
    ) -> Result<(), Error> {
        let folder = match files {
            Files::Forbidden => return Ok(()),
            Files::BesideProgram => self.name.parent().unwrap_or(Path::new("")),
            Files::In(folder) => folder,
        };
        let unread = self.given.iter().zip(&signature.shapes).filter(|it| !it.0.has_file);
        let unread: HashMap<_, _> = unread.map(|it| (it.1.name.to_lowercase(), it)).collect();
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        names.sort_unstable();
        for name in names {
            let (path, lower) = (folder.join(&name), name.to_lowercase());
            let Some((stem, ending)) = lower.trim_end_matches(".gz").split_once('.') else {
                continue;
            };
            let Some(&(given, shape)) = unread.get(stem) else { continue };
            let weight = match (ending, signature.dialect) {
                ("facts", Classic) => Weight::Refusal,
                // The table of a derived relation is likely to be an output.
                _ if given.has_rule || given.is_output => continue,
                ("facts" | "fact" | "facts.txt" | "csv" | "tsv", _) => Weight::Doubt,
                _ => continue,
            };
            let has_rows = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() > 0);
            if has_rows && self.files.iter().all(|file| *file.1 != *path) {
                let remedy = match (signature.dialect, files) {
                    (Classic, Files::In(_)) => {
                        format!("it would be if it were `{}.facts`", shape.name)
                    }
                    (Classic, _) => format!(
                        "`{}.facts` is read only with `-F`, or `facts` in a manifest",
                        shape.name
                    ),
                    _ => format!("no directive reads a file into `{}`", shape.name),
                };
                let cause = format!("this file is not read; {remedy}");
                self.doubts.raise(
                    weight,
                    (Word::Lenient, &shape.name),
                    Place::file(&path),
                    &cause,
                )?;
            }
        }
        Ok(())
    }

    /// Looks for a cell that differs from another constant only in its kind, or in the spaces or
    /// quotation marks around it. The first `own` constants are those of the program's text.
    pub(super) fn check_twins(&mut self, own: usize, signature: &Signature) -> Result<(), Error> {
        let Some(&(first_row, _)) = self.files.first() else { return Ok(()) };
        let twins = self.twins(own);
        if twins.is_empty() {
            return Ok(());
        }
        for (given, shape) in self.given.iter().zip(&signature.shapes) {
            let cells = given.cells.iter().enumerate();
            let found = cells.filter_map(|(cell, value)| {
                let (&(weight, twin), statement) =
                    (twins.get(value)?, given.statements[cell / shape.arity]);
                (statement >= first_row).then_some((weight, statement, [*value, twin]))
            });
            if let Some((weight, statement, pair)) = found.min_by_key(|it| it.0 != Weight::Refusal)
            {
                let [cell, twin] =
                    pair.map(|it| self.constants.key(it).map(described).unwrap_or_default());
                let cause =
                    format!("this row has {cell}, which is not {twin} that is used elsewhere");
                let place = self.row_place(statement);
                self.doubts.raise(weight, (Word::Lenient, &shape.name), place, &cause)?;
            }
        }
        Ok(())
    }

    fn twins(&self, own: usize) -> HashMap<Value, (Weight, Value)> {
        let (mut twins, table) = (HashMap::new(), &self.constants);
        let has_names = table.added.iter().any(|it| matches!(it, Constant::Name(_)));
        for (position, constant) in table.added.iter().enumerate() {
            let (Constant::String(text), Some(value)) = (constant, Value::constant(position))
            else {
                continue;
            };
            if let Some(twin) = undressed(text).and_then(|bare| table.find(Key::String(bare))) {
                twins.insert(value, (Weight::Refusal, twin));
            }
            if has_names && let Some(name) = table.find(Key::Name(text)) {
                twins.extend([(name, (Weight::Doubt, value)), (value, (Weight::Doubt, name))]);
            }
            // Declared columns keep numbers and strings apart.
            if position < own
                && self.dialect != Souffle
                && let Some(number) = text.parse().ok().and_then(|it| table.find(Key::Number(it)))
            {
                twins.insert(number, (Weight::Doubt, value));
            }
        }
        twins
    }
}

/// What is left without the spaces and the quotation marks around a text, if it has any.
fn undressed(text: &str) -> Option<&str> {
    let bare = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let inside = |mark| bare.strip_prefix(mark)?.strip_suffix(mark);
    let bare = inside('"').or_else(|| inside('\'')).unwrap_or(bare);
    (1..text.len()).contains(&bare.len()).then_some(bare)
}

fn described(key: Key) -> String {
    match key {
        Key::Number(number) => format!("the number {number}"),
        Key::String(text) => format!("the string {}", quoted('"', text, '"')),
        Key::Name(text) => format!("the name {text}"),
    }
}
