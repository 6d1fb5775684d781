//! Splits delimited text into rows and fields.
//!
//! CSV libraries let an unclosed quote swallow the rest of the file, and know no delimiter longer
//! than a byte. Neither will do for fact files.

use std::borrow::Cow;

use super::Dialect;
use super::rdf::Syntax;
use super::types::TypeId;

const SHORT_FIELD: usize = 8;

/// How a relation is laid out in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// Not empty.
    pub delimiter: String,
    /// Whether fields may be quoted as in RFC 4180. If not, `"` is a character like any other.
    pub quoting: bool,
    /// Whether the program says so, and does not leave it to the default.
    pub states_quoting: bool,
    /// Whether a delimiter within `[ ]` is part of the field, as a comma is to Soufflé.
    pub brackets: bool,
    /// Whether text after a closing quotation mark continues the field, as it does to Nemo.
    pub loose_text: bool,
    /// Whether the first row is skipped, if the program says.
    pub header: Option<bool>,
    /// Matters for writing only.
    pub gzip: bool,
    /// Soufflé's `columns`: the field that each column is in. Others are ignored.
    pub fields: Option<Vec<usize>>,
    /// Nemo's `format`: one for each field.
    pub formats: Option<Vec<Format>>,
    /// If the file is RDF and no table. Of the above, only `formats` then counts.
    pub rdf: Option<Syntax>,
    /// What the relative IRIs of such a file are relative to.
    pub base: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Format {
    Number,
    Unsigned,
    Float,
    /// Of this record type or algebraic type.
    Nested(TypeId),
    String,
    /// Whatever the field looks like.
    Any,
    Skip,
}

impl Layout {
    pub fn plain(delimiter: &str) -> Layout {
        Layout { quoting: false, ..Layout::quoted(delimiter) }
    }

    pub fn quoted(delimiter: &str) -> Layout {
        let delimiter = delimiter.into();
        Layout {
            delimiter,
            quoting: true,
            states_quoting: false,
            brackets: false,
            loose_text: false,
            header: None,
            gzip: false,
            fields: None,
            formats: None,
            rdf: None,
            base: None,
        }
    }

    /// For a relation that no directive speaks of.
    pub fn usual(dialect: Dialect) -> Layout {
        if dialect == Dialect::Nemo { Layout::quoted(",") } else { Layout::plain("\t") }
    }
}

#[derive(Clone)]
pub(super) struct Records<'a> {
    text: &'a str,
    layout: &'a Layout,
    /// The bytes of the current row, with its line end.
    pub span: std::ops::Range<usize>,
    /// The line on which it starts.
    pub line: usize,
    next_line: usize,
    pub fields: Vec<Cow<'a, str>>,
    /// Whether a field of the row goes on after its closing quotation mark.
    pub has_loose_text: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, layout: &'a Layout) -> Records<'a> {
        Records {
            text,
            layout,
            span: 0..0,
            line: 0,
            next_line: 1,
            fields: Vec::new(),
            has_loose_text: false,
        }
    }

    /// The current row as it is written.
    pub fn row(&self) -> &'a str {
        let row = &self.text[self.span.clone()];
        row.strip_suffix('\n').unwrap_or(row)
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> Result<bool, &'static str> {
        let mut rest = &self.text[self.span.end..];
        if rest.is_empty() {
            return Ok(false);
        }
        self.span.start = self.span.end;
        self.line = self.next_line;
        self.next_line += 1;
        self.fields.clear();
        self.has_loose_text = false;
        loop {
            let field = match rest.strip_prefix('"') {
                Some(inside) if self.layout.quoting => {
                    rest = inside;
                    let inside = self.quoted(&mut rest)?;
                    let after = if self.layout.loose_text { self.plain(&mut rest) } else { "" };
                    self.has_loose_text |= !after.is_empty();
                    inside + after
                }
                _ if self.layout.brackets => self.bracketed(&mut rest)?.into(),
                _ => self.plain(&mut rest).into(),
            };
            self.fields.push(field);
            if rest.is_empty() || rest.starts_with('\n') {
                self.span.end = self.text.len() - rest.len().saturating_sub(1);
                return Ok(true);
            }
            if !self.at_delimiter(rest.as_bytes()) {
                return Err("text follows a closing quotation mark");
            }
            rest = &rest[self.layout.delimiter.len()..];
        }
    }

    fn at_delimiter(&self, rest: &[u8]) -> bool {
        match self.layout.delimiter.as_bytes() {
            [byte] => rest.first() == Some(byte),
            bytes => rest.starts_with(bytes),
        }
    }

    fn plain(&self, rest: &mut &'a str) -> &'a str {
        let bytes = rest.as_bytes();
        let end = match *self.layout.delimiter.as_bytes() {
            [delimiter] => {
                // Most fields end before a search by vectors would have started.
                let is_end = |&byte: &u8| byte == b'\n' || byte == delimiter;
                let early = bytes.iter().take(SHORT_FIELD).position(is_end);
                early.or_else(|| memchr::memchr2(b'\n', delimiter, bytes))
            }
            _ => (0..bytes.len()).find(|&at| bytes[at] == b'\n' || self.at_delimiter(&bytes[at..])),
        };
        let (field, after) = rest.split_at(end.unwrap_or(bytes.len()));
        *rest = after;
        field
    }

    /// Takes a field up to the first delimiter that is outside all brackets.
    fn bracketed(&self, rest: &mut &'a str) -> Result<&'a str, &'static str> {
        const UNPAIRED: &str =
            "the brackets in this row do not pair up, as they must without `rfc4180=true`";
        let (bytes, mut open, mut end) = (rest.as_bytes(), 0_usize, 0);
        while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != b'\n') {
            match byte {
                _ if open == 0 && self.at_delimiter(&bytes[end..]) => break,
                b'[' => open += 1,
                b']' => open = open.checked_sub(1).ok_or(UNPAIRED)?,
                _ => {}
            }
            end += 1;
        }
        let (field, after) = rest.split_at(end);
        *rest = after;
        if open == 0 { Ok(field) } else { Err(UNPAIRED) }
    }

    /// Takes a field up to and including its closing quotation mark.
    fn quoted(&mut self, rest: &mut &'a str) -> Result<Cow<'a, str>, &'static str> {
        let mut field = Cow::Borrowed("");
        loop {
            let (part, after) =
                rest.split_once('"').ok_or("a quotation mark in this row is never closed")?;
            field += part;
            self.next_line += memchr::memchr_iter(b'\n', part.as_bytes()).count();
            let Some(after) = after.strip_prefix('"') else {
                *rest = after;
                return Ok(field);
            };
            field.to_mut().push('"');
            *rest = after;
        }
    }
}
