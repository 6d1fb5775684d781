//! The text that the parser reads, and the place in the user's files of each part of it.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Extent;
use super::fault::Fault;
use crate::{Error, Place};

/// A program with its includes and macros expanded.
#[derive(Debug)]
pub(super) struct ProgramText {
    /// The main file first.
    pub files: Vec<ProgramFile>,
    pub expanded: Arc<String>,
    /// Ascending, and the first starts at 0.
    pub pieces: Vec<Piece>,
    /// The `#` lines after which the text counts, for their comments.
    pub directives: String,
}

#[derive(Debug)]
pub(super) struct ProgramFile {
    pub path: Arc<Path>,
    pub text: Arc<String>,
    /// The earlier file, and the offset in it, at which this one is first included.
    pub included_at: Option<(usize, usize)>,
    line_ends: OnceLock<Vec<usize>>,
}

/// A stretch of the expanded text, up to the next piece.
#[derive(Debug)]
pub(super) struct Piece {
    pub start: usize,
    pub file: usize,
    pub source: Range<usize>,
    /// If not, `source` is a macro's use and the piece is its expansion.
    pub is_copy: bool,
}

impl ProgramFile {
    pub fn new(path: &Path, text: String) -> ProgramFile {
        ProgramFile {
            path: path.into(),
            text: Arc::new(text),
            included_at: None,
            line_ends: OnceLock::new(),
        }
    }

    /// The line of an offset, from 1, and where that starts.
    pub fn line(&self, at: usize) -> (usize, usize) {
        let find = || memchr::memchr_iter(b'\n', self.text.as_bytes()).collect();
        let ends: &[usize] = self.line_ends.get_or_init(find);
        let before = ends.partition_point(|&end| end < at);
        (before + 1, ends[..before].last().map_or(0, |end| end + 1))
    }

    pub fn place(&self, at: usize) -> Place {
        let (line, start) = self.line(at);
        Place { line, ..Place::at(&self.path, &self.text[start..], at - start) }
    }
}

/// An error at an offset of a file, with the includes that led to the file.
pub(super) fn error_in(files: &[ProgramFile], file: usize, at: usize, message: &str) -> Error {
    let error = files[file].place(at).error(crate::escape_invisible(message));
    let includes = std::iter::successors(files[file].included_at, |it| files[it.0].included_at);
    includes.fold(error, |error, (file, at)| error.through(files[file].place(at), "included"))
}

impl ProgramText {
    /// One file as it is.
    pub fn plain(file: ProgramFile) -> ProgramText {
        let whole = Piece { start: 0, file: 0, source: 0..file.text.len(), is_copy: true };
        let (expanded, directives) = (file.text.clone(), String::new());
        ProgramText { expanded, directives, pieces: vec![whole], files: vec![file] }
    }

    /// The file of a byte of the expanded text, and what it comes from there.
    fn source(&self, at: usize) -> (usize, Range<usize>) {
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.start <= at) - 1];
        let copied = piece.source.start + (at - piece.start);
        (piece.file, if piece.is_copy { copied..copied + 1 } else { piece.source.clone() })
    }

    pub fn place(&self, at: usize) -> Place {
        let (file, bytes) = self.source(at);
        self.files[file].place(bytes.start)
    }

    pub fn error(&self, fault: Fault) -> Error {
        let (file, bytes) = self.source(fault.at);
        error_in(&self.files, file, bytes.start, &fault.message)
    }

    /// The least part of a file that gives these bytes; an empty one if they span several files.
    pub fn extent(&self, bytes: Range<usize>) -> Extent {
        let ((file, first), (last_file, last)) =
            (self.source(bytes.start), self.source(bytes.end - 1));
        let end = if file == last_file { last.end.max(first.start) } else { first.start };
        let file = &self.files[file];
        let place = Place { file: file.path.clone(), line: file.line(first.start).0, column: 0 };
        Extent { place, bytes: first.start..end }
    }
}
