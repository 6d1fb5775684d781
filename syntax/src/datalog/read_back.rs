//! Reads output files as fact files are read. No theory is made from them.

use std::path::Path;

use whycert_certs::datalog::{Constant, RelationId, Value};

use super::constants::Key;
use super::facts::FactFile;
use super::output::file_name;
use super::records::Layout;
use super::{Document, Output};
use crate::{Error, Place, read_text};

impl Document {
    /// The program's first output of a relation, or else the usual one.
    pub fn output_of(&self, relation: RelationId) -> Output {
        let declared = self.outputs().iter().find(|it| it.relation == relation);
        declared.cloned().unwrap_or_else(|| Output {
            relation,
            file: file_name(&self.source.signature.shape(relation).name, "csv").into(),
            is_asked_for: false,
            layout: Layout::usual(self.dialect()),
        })
    }

    /// Visits each row of a file with its line. An empty line is visited with none, as it may
    /// or may not be meant as a row. Returns `computed`, which continue the program's
    /// constants, and then those that are new in the file. Nemo writes strings with `escapes`.
    pub fn read_output(
        &self,
        output: &Output,
        path: &Path,
        computed: &[Constant],
        escapes: bool,
        mut visit: impl FnMut(&[Value], Option<usize>),
    ) -> Result<Vec<Constant>, Error> {
        let (text, shape) = (read_text(path)?, self.source.signature.shape(output.relation));
        let text = if escapes { unescaped(&text) } else { text };
        let mut constants = self.constants();
        let mut value = |key| constants.value(key).map_err(|it| Place::file(path).error(it));
        computed.iter().try_for_each(|constant| value(Key::from(constant)).map(drop))?;

        // Engines differ in what they mean by `.csv`.
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let others = [Layout::plain("\t"), Layout::quoted(",")];
        let mut layouts = [&output.layout].into_iter().chain(&others);
        let layout = layouts.find(|it| shape.arity > 1 && first.contains(&it.delimiter));
        let layout = layout.unwrap_or(&output.layout);

        // A file that lacks its header would lose a row unseen.
        if let (Some(true), Some(columns)) = (output.layout.header, &shape.columns) {
            let names = first.split(&layout.delimiter).flat_map(|it| it.split('\t'));
            let names = names.map(|it| it.trim().trim_matches('"'));
            if !first.is_empty() && shape.arity > 0 && !names.eq(columns.iter().map(|it| &it.0)) {
                let cause =
                    "this output has `headers=true`, but its first row is not the column names";
                return Err(Place::line(path, 1).error(cause));
            }
        }

        let file = FactFile { path, text: &text, layout, signature: &self.source.signature, shape };
        file.read(&mut constants, |row, line, bytes| {
            visit(row, Some(line).filter(|_| shape.arity == 0 || &text[bytes] != "\n"));
            Ok(())
        })?;
        Ok(constants.added)
    }
}

/// Nemo escapes only strings, which are always quoted.
fn unescaped(text: &str) -> String {
    let (mut plain, mut is_quoted, mut chars) = (String::new(), false, text.chars());
    while let Some(mut next) = chars.next() {
        if next == '\\' && is_quoted {
            next = match chars.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                other => other.unwrap_or(next),
            };
        }
        is_quoted ^= next == '"';
        plain.push(next);
    }
    plain
}
