//! Text for a terminal. Whatever users wrote stays text, and stays on its line.

use std::fmt::{self, Write as _};
use std::io::{self, BufWriter, Write};
use std::sync::OnceLock;

use serde::Serialize;
use whycert_syntax::is_invisible;

use crate::markup::{LOG_COMMAND, plain};

/// Writes one formatted line to a [`Lines`].
#[macro_export]
macro_rules! say {
    ($lines:expr, $($format:tt)+) => { $lines.line(format_args!($($format)+)) };
}

/// Buffered lines. The first failure ends the writing, and [`Lines::flush`] returns it.
pub struct Lines<'a> {
    out: BufWriter<Box<dyn Write + 'a>>,
    line: String,
    result: io::Result<()>,
}

impl<'a> Lines<'a> {
    /// Lines that go to `out`.
    pub fn new(out: impl Write + 'a) -> Lines<'a> {
        let out = BufWriter::with_capacity(1 << 16, Box::new(out) as Box<dyn Write>);
        Lines { out, line: String::new(), result: Ok(()) }
    }

    /// Writes a line, made [`plain`].
    pub fn line(&mut self, text: impl fmt::Display) {
        if self.result.is_err() {
            return;
        }
        self.line.clear();
        _ = write!(self.line, "{text}");
        // Most lines need no second look.
        let is_ordinary = |byte: u8| (32..127).contains(&byte) & (byte != b'#');
        if !self.line.bytes().fold(true, |all, it| all & is_ordinary(it)) {
            self.line = plain(&self.line);
        }
        self.line.push('\n');
        self.result = self.out.write_all(self.line.as_bytes());
    }

    /// Writes a value as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) {
        if self.result.is_ok() {
            self.result = serde_json::to_string(value).map_err(io::Error::from).and_then(|json| {
                // These can only stand within a string, which the escapes leave the same.
                let json = if json.is_ascii() && !json.contains('\x7f') {
                    json
                } else {
                    spelled_out(&json)
                };
                writeln!(self.out, "{}", json.replace(LOG_COMMAND, "##\\u005b"))
            });
        }
    }

    /// Passes on what is buffered. A reader that has gone away is no failure.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.result.is_ok() {
            self.result = self.out.flush();
        }
        match &self.result {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(io::Error::new(error.kind(), error.to_string()))
            }
            _ => Ok(()),
        }
    }
}

/// JSON with its invisible characters in JSON's own escapes.
fn spelled_out(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for character in json.chars() {
        if is_invisible(character) {
            character
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|it| _ = write!(out, "\\u{it:04x}"));
        } else {
            out.push(character);
        }
    }
    out
}

/// If this is set, [`note`] writes from within it, so that a program can hide its progress line.
pub static AROUND_NOTES: OnceLock<fn(&dyn Fn())> = OnceLock::new();

/// Writes a line to standard error.
pub fn note(text: impl fmt::Display) {
    let write = || Lines::new(io::stderr()).line(&text);
    AROUND_NOTES.get().map_or_else(write, |around| around(&write));
}

#[cfg(test)]
mod tests {
    use super::Lines;

    #[test]
    fn escapes_and_line_breaks_are_spelled_out() {
        let mut out = Vec::new();
        Lines::new(&mut out).line("é\u{1b}[2J\n\u{9b}\u{202e}");
        assert_eq!(String::from_utf8(out).unwrap(), "é\\u{1b}[2J\\n\\u{9b}\\u{202e}\n");
    }

    #[test]
    fn no_line_holds_a_command_for_a_ci_log() {
        let (text, mut out) = ("p(\"###[error]\")", Vec::new());
        Lines::new(&mut out).line(text);
        Lines::new(&mut out).json(&text);
        let out = String::from_utf8(out).unwrap();
        let (line, json) = out.split_once('\n').unwrap();
        assert_eq!(line, "p(\"###\\u{5b}error]\")");
        assert!(!json.contains("##["));
        assert_eq!(serde_json::from_str::<String>(json).unwrap(), text);
    }
}
