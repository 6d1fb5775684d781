//! Readers of derivations and taxonomies. They are not trusted: a step that is misread is another
//! claim, and the report shows it as it was read.

mod certifying;
mod hierarchy;
mod json;
mod nemo;
mod plain;
mod souffle;

pub use hierarchy::{Hierarchy, Subsumption};
pub use json::require_distinct_keys;
pub(crate) use plain::{Earlier, Listed, axioms_in_line, is_comment};
pub use plain::{
    LATEX_SUBSUMPTIONS, Side, Sort, Task, has, is_listing, is_neutral, quantifier, read_answer,
    read_steps,
};

use std::path::Path;

use whycert_syntax::{Document, Error, Place};

use crate::derivation::written::Statement;
use crate::{Unread, Written};
use json::{Flaw, Json};

/// The JSON that an engine writes about a derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    /// Soufflé's `explain`, after `format json`.
    Souffle,
    /// Nemo's `--trace-output`.
    Nemo,
    /// CertifyingDatalog's trees, graphs and ordered graphs.
    CertifyingDatalog,
}

impl Trace {
    /// The format, by the keys in the text.
    pub fn detect(text: &str) -> Option<Trace> {
        let keys = [
            ("\"proof\"", Trace::Souffle),
            ("\"inferences\"", Trace::Nemo),
            ("\"trees\"", Trace::CertifyingDatalog),
            ("\"graph\"", Trace::CertifyingDatalog),
        ];
        let is_key = |key: &str, at: usize| text[at + key.len()..].trim_start().starts_with(':');
        let first = |(key, trace): (&str, _)| {
            Some((text.match_indices(key).find(|it| is_key(key, it.0))?.0, trace))
        };
        keys.into_iter().filter_map(first).min_by_key(|it| it.0).map(|it| it.1)
    }

    /// Reads a trace against a program. Errors cite `file`.
    pub fn read<'a>(
        self,
        document: &'a Document,
        text: &str,
        file: &Path,
    ) -> Result<Written<'a>, Error> {
        if let Document::Owl(_) = document {
            return Err(Place::file(file).error("this format is for programs, not ontologies"));
        }
        let mut written = Written::new(document);
        let read = Json::parse(text).and_then(|json| {
            json.roots().try_for_each(|root| match self {
                Trace::Souffle => souffle::read(root, &mut written),
                Trace::Nemo => nemo::read(root, &mut written),
                Trace::CertifyingDatalog => certifying::read(root, &mut written),
            })?;
            written.unread.extend(json.unread_keys().into_iter().map(|(line, key)| Unread {
                line,
                words: vec![key.into()],
                is_formal: true,
            }));
            Ok(())
        });
        written.unread.sort_by_key(|it| it.line);
        written.unread.dedup_by_key(|it| it.line);
        read.map_err(|Flaw { line, message }| Place::line(file, line).error(message))?;
        Ok(written)
    }
}

/// The fact that an engine printed, if the text is that and no more.
fn printed_fact(document: &Document, text: &str) -> Result<Statement, String> {
    let statement = Statement::ground(document, text)?;
    plain::is_one_atom(text).then_some(statement).ok_or_else(|| format!("{text} is not one fact"))
}

/// A string as every dialect writes it.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r"))
}
