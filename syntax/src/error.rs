//! What went wrong with an input, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A position in an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file, or a word such as `goal` for text that came from elsewhere.
    pub file: Arc<Path>,
    /// From 1; 0 means the file as a whole.
    pub line: usize,
    /// In characters from 1; 0 means the line as a whole.
    pub column: usize,
}

impl Place {
    /// A whole file.
    pub fn file(file: &Path) -> Place {
        Place::line(file, 0)
    }

    /// A whole line.
    pub fn line(file: &Path, line: usize) -> Place {
        Place { file: file.into(), line, column: 0 }
    }

    /// The character at byte `offset` of the file's `text`. Takes time in proportion to `offset`.
    pub fn at(file: &Path, text: &str, offset: usize) -> Place {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Place {
            file: file.into(),
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: String::from_utf8_lossy(&before[start..]).chars().count() + 1,
        }
    }

    /// An error at this place.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { place: self, message: message.into(), context: Box::default() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        [self.line, self.column].iter().take_while(|&&n| n > 0).try_for_each(|n| write!(f, ":{n}"))
    }
}

/// An input that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Error {
    /// Where.
    pub place: Place,
    /// The cause and, if there is one, a semicolon and the way out. Each further line is a hint.
    pub message: String,
    context: Box<Context>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Context {
    line: Option<String>,
    chain: Vec<(Place, &'static str)>,
}

impl Error {
    /// Adds a step to the way by which the file was reached, from the inside out. The verb is
    /// `imported` or `included`.
    pub fn through(mut self, place: Place, verb: &'static str) -> Error {
        self.context.chain.push((place, verb));
        self
    }

    /// Those steps.
    pub fn chain(&self) -> &[(Place, &'static str)] {
        &self.context.chain
    }

    /// Keeps the line at fault, if it is in this text, which is called `name` and is not on disk.
    pub fn quoting(mut self, name: &Path, text: &str) -> Error {
        if *self.place.file == *name && self.place.line > 0 {
            self.context.line = Some(text.lines().nth(self.place.line - 1).unwrap_or("").into());
        }
        self
    }

    /// That line.
    pub fn line(&self) -> Option<&str> {
        self.context.line.as_deref()
    }
}

/// A number with its noun: "1 axiom", "2 classes".
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix("ty") {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ties"),
        None if noun.ends_with('s') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}
