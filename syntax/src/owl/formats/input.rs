//! A file as the readers see it.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;

use crate::owl::{FileId, Source};
use crate::{Error, Place};

/// Why a prefixed name with a `#` is refused.
pub const HASH_IN_NAME: &str = "this # may be part of the name or begin a comment; put a space \
    before a comment, or write the IRI in angle brackets";

/// A prefix or a base is copied into each name that uses it.
const MAX_NAMESPACE_BYTES: usize = 1000;

/// Refuses a prefix or a base that is past the limit.
pub fn check_namespace(iri: &str) -> Result<(), String> {
    if iri.len() > MAX_NAMESPACE_BYTES {
        return Err(format!(
            "this IRI is longer than the limit of {MAX_NAMESPACE_BYTES} bytes for a prefix or a base"
        ));
    }
    Ok(())
}

/// The text of one file.
pub struct Input<'a> {
    pub text: &'a str,
    pub path: &'a Path,
    pub file: FileId,
    /// The last offset asked about, and its line.
    counted: Cell<(usize, usize)>,
}

impl<'a> Input<'a> {
    pub fn new(text: &'a str, path: &'a Path, file: FileId) -> Input<'a> {
        Input { text, path, file, counted: Cell::new((0, 1)) }
    }

    /// The line of a byte. Takes time in proportion to its distance from the last one asked about.
    pub fn line(&self, offset: usize) -> usize {
        let (known, line) = self.counted.get();
        let between = &self.text.as_bytes()[known.min(offset)..known.max(offset)];
        let lines = memchr::memchr_iter(b'\n', between).count();
        let line = if offset < known { line - lines } else { line + lines };
        self.counted.set((offset, line));
        line
    }

    /// The source of what is written in these bytes.
    pub fn source(&self, span: Range<usize>) -> Source {
        Source { file: self.file, line: self.line(span.start), span }
    }

    /// An error at a byte.
    pub fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        Place::at(self.path, self.text, offset).error(message)
    }
}

/// A parser library's message, which may quote any amount of the input, as one short line. The
/// reason may come after the quotation, so the middle is what goes.
pub fn one_line(cause: impl ToString) -> String {
    const KEPT: usize = 120;
    let words = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let mut line: Vec<_> = words.chars().map(|it| if it.is_control() { '?' } else { it }).collect();
    if line.len() > 2 * KEPT {
        line.splice(KEPT..line.len() - KEPT, ['…']);
    }
    line.into_iter().collect()
}
