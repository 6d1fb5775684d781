//! Reads the rows of a fact file as values, and notes what looks like an accident.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use whycert_certs::datalog::Value;

use super::Dialect::{Classic, Nemo, Souffle};
use super::cells::{self, is_formatted_number, is_integer, is_padded, small_number};
use super::constants::Constants;
use super::damaged_facts::{damage, is_reply};
use super::doubts::Weight::{self, Doubt, Refusal, Warning};
use super::nested;
use super::records::{Format, Layout, Records};
use super::signature::{Kind, Shape, Signature};
use crate::counted;
use crate::escape_invisible;
use crate::{Error, Place, decode_text, read_bytes};

/// A file with the rows of one relation.
pub(super) struct FactFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub layout: &'a Layout,
    pub signature: &'a Signature,
    pub shape: &'a Shape,
}

/// Something that looks like an accident, and its line.
pub(super) type Remark = (Weight, &'static str, usize);

/// The field and format of each column.
type Columns = [(usize, Format)];

/// The text of a fact file. Soufflé and Nemo keep a carriage return that is part of a field, so a
/// file is refused where making line ends plain would change one.
pub(super) fn read_table(path: &Path, layout: &Layout) -> Result<String, Error> {
    let bytes = read_bytes(path)?;
    let refuse = |line| Place::line(path, line).error("a field of this row has a carriage return");
    let Some(raw) = with_mixed_ends(&bytes) else { return decode_text(bytes, path) };
    if let Some(line) = stray_return(&bytes) {
        return Err(refuse(line));
    }
    let ends_in_return: Vec<_> = raw.split('\n').map(|line| line.ends_with('\r')).collect();
    let text = decode_text(bytes, path)?;
    let mut records = Records::new(&text, layout);
    while layout.quoting && records.advance() == Ok(true) {
        let breaks = records.row().matches('\n').count();
        if ends_in_return.iter().skip(records.line - 1).take(breaks).any(|&it| it) {
            return Err(refuse(records.line));
        }
    }
    Ok(text)
}

/// The text of a file with its line ends as they are, if it has carriage returns and line feeds.
fn with_mixed_ends(bytes: &[u8]) -> Option<Cow<'_, str>> {
    memchr::memchr(b'\r', bytes)?;
    Some(encoding_rs::UTF_8.decode(bytes).0).filter(|text| text.contains('\n'))
}

/// The first line that has a carriage return before its end, if line feeds end the lines.
pub(super) fn stray_return(bytes: &[u8]) -> Option<usize> {
    let has_one = |line: &str| line.find('\r').is_some_and(|at| at + 1 < line.len());
    with_mixed_ends(bytes)?.split('\n').position(has_one).map(|before| before + 1)
}

impl FactFile<'_> {
    /// The fields of the row that is skipped as a header, with its line, less the columns' names.
    pub fn headings(&self) -> Vec<(usize, String)> {
        let mut records = Records::new(self.text, self.layout);
        while self.layout.header == Some(true)
            && records.advance() == Ok(true)
            && records.row().is_empty()
        {}
        let is_column = |text: &str| {
            self.shape.columns.iter().flatten().any(|it| it.0.eq_ignore_ascii_case(text))
        };
        let fields =
            records.fields.iter().map(|it| it.trim()).filter(|it| !it.is_empty() && !is_column(it));
        fields.map(|text| (records.line, text.into())).collect()
    }

    /// Gives each row, with its line and bytes, to `add`. Returns the first remark of each kind.
    pub fn read(
        &self,
        constants: &mut Constants,
        mut add: impl FnMut(&[Value], usize, Range<usize>) -> Result<(), String>,
    ) -> Result<Vec<Remark>, Error> {
        let at =
            |line, message: &str| Place::line(self.path, line).error(escape_invisible(message));
        let (columns, width) = self.columns();
        let mut records = Records::new(self.text, self.layout);
        let (mut row, mut remarks, mut is_first) = (
            Vec::new(),
            Vec::from_iter(damage(self.text).map(|(line, cause)| (Refusal, cause, line))),
            true,
        );
        while records.advance().map_err(|cause| at(records.line, cause))? {
            let fields = &records.fields;
            let mut remark = |found: Option<(Weight, &'static str)>| {
                let new = found.filter(|found| remarks.iter().all(|it| it.1 != found.1));
                remarks.extend(new.map(|(weight, cause)| (weight, cause, records.line)));
            };
            let is_header = is_first && self.layout.header == Some(true);
            // A classic field loses every kind of space around it, so nothing would be left.
            let trim =
                if self.signature.dialect == Classic { str::trim } else { str::trim_ascii_start };
            if fields.iter().all(|field| trim(field).is_empty()) && !records.row().contains('"') {
                let is_record = self.signature.dialect == Souffle || !records.row().is_empty();
                if is_header && is_record && width > 0 {
                    return Err(at(records.line, "this blank line would be taken for the header"));
                }
                if !self.reads_blank(&records, &columns, width) {
                    continue;
                }
                remark((width > 0).then_some((Doubt, "this blank row is read as a fact")));
            }
            if std::mem::take(&mut is_first) {
                remark(self.remark_on_first(&records, &columns));
                if is_header && self.signature.dialect == Souffle && records.row().contains('\n') {
                    return Err(at(
                        records.line,
                        "Soufflé would skip only the first line of this header",
                    ));
                }
                if is_header {
                    continue;
                }
            }
            let cause = "text follows a closing quotation mark, so Nemo drops the marks";
            remark(records.has_loose_text.then_some((Doubt, cause)));
            self.check_width(&records, width).map_err(|cause| at(records.line, &cause))?;
            row.clear();
            for &(field, format) in &columns {
                let text = &fields[field];
                if let Some(value) = small_number(text)
                    .filter(|_| matches!(format, Format::Number | Format::Unsigned | Format::Any))
                {
                    row.push(value);
                    continue;
                }
                remark(self.remark_on_field(text, format));
                let value = match format {
                    Format::Nested(id) => nested::read(text, id, self.signature, constants),
                    _ => cells::read(text, (self.signature, format), |key| constants.value(key)),
                };
                row.push(value.map_err(|cause| {
                    let shown: String = text.chars().take(60).collect();
                    at(records.line, &format!("column {}, `{shown}`: {cause}", field + 1))
                })?);
            }
            add(&row, records.line, records.span.clone()).map_err(|it| at(records.line, &it))?;
        }
        if is_first && width > 0 && self.layout.header == Some(true) {
            remarks.push((Refusal, "this file lacks even its header, as a failed export would", 0));
        }
        Ok(remarks)
    }

    /// Whether the dialect makes a fact of a row of nothing but white space and delimiters.
    fn reads_blank(&self, records: &Records, columns: &Columns, width: usize) -> bool {
        columns.iter().all(|column| matches!(column.1, Format::String | Format::Any))
            && match self.signature.dialect {
                Souffle => records.fields.len() >= width,
                Nemo => records.fields.len() == width && !records.row().is_empty(),
                Classic => false,
            }
    }

    /// Tells a header that is read as a fact, and a fact that is skipped as a header.
    fn remark_on_first(
        &self,
        first: &Records,
        columns: &Columns,
    ) -> Option<(Weight, &'static str)> {
        if is_reply(self.text, columns.iter().any(|it| matches!(it.1, Format::Nested(_)))) {
            return Some((Refusal, "this is an error page or a server's reply, not a table"));
        }
        let field = |records: &Records, at: usize| {
            records.fields.get(at).map_or(String::new(), |it| it.trim().trim_matches('"').into())
        };
        // Whether there are later rows, and the test is true of them all.
        let all_later = |test: &dyn Fn(&Records) -> bool| {
            let (mut later, mut found) = (first.clone(), false);
            while later.advance() == Ok(true) {
                if later.fields.iter().any(|it| !it.trim().is_empty()) {
                    found = test(&later);
                    if !found {
                        break;
                    }
                }
            }
            found
        };
        match (self.layout.header, &self.shape.columns) {
            (Some(false), _) => None,
            (Some(true), _) => {
                let numeric = columns.iter().filter(|it| it.1 != Format::String);
                let format =
                    numeric.filter(|it| is_integer(&field(first, it.0))).map(|it| it.1).min()?;
                let weight = if format == Format::Any { Doubt } else { Refusal };
                Some((
                    weight,
                    "this row is skipped as a header, but it has a number as a fact would",
                ))
            }
            (None, Some(declared)) => {
                let plain =
                    |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
                let is_name = |(column, (name, _)): (&(usize, Format), &(String, Kind))| {
                    plain(&field(first, column.0)) == plain(name)
                };
                if declared.is_empty() || !columns.iter().zip(declared).all(is_name) {
                    return None;
                }
                // Small examples call both their columns and their constants `a` and `b`.
                let has_words = declared.iter().any(|it| it.0.len() > 2);
                let weight = match (has_words || self.layout.delimiter != "\t", declared.len()) {
                    (true, _) => Refusal,
                    (false, 1) => Warning,
                    (false, _) => Doubt,
                };
                Some((weight, "the first row is the column names; skip it with `headers=true`"))
            }
            (None, None) => {
                let heads_numbers = |&(at, format): &(usize, Format)| {
                    format == Format::Any
                        && field(first, at).starts_with(char::is_alphabetic)
                        && all_later(&|later| is_integer(&field(later, at)))
                };
                columns.iter().any(heads_numbers).then_some(match self.signature.dialect {
                    Nemo => (Refusal, "the first row has a word above a column of numbers; skip a header with `ignore_headers=true`"),
                    _ => (Refusal, "the first row has a word above a column of numbers; remove a header"),
                })
            }
        }
    }

    fn remark_on_field(&self, text: &str, format: Format) -> Option<(Weight, &'static str)> {
        let first = *text.as_bytes().first()?;
        if first.is_ascii_alphabetic() || !matches!(format, Format::String | Format::Any) {
            return None;
        }
        if text.starts_with('\u{feff}') {
            return Some((Refusal, "this row has a byte-order mark, as where files were joined"));
        }
        if format == Format::Any {
            let (text, weight) =
                (text.trim(), if self.signature.dialect == Classic { Refusal } else { Doubt });
            let inside = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            return if is_padded(text) {
                Some((
                    weight,
                    "this row has a number with a zero or a plus in front, which is dropped; keep it by making the field text",
                ))
            } else if is_formatted_number(text)
                && !(self.signature.dialect == Nemo && cells::decimal(text).is_some())
            {
                Some((
                    Refusal,
                    "this row has a number that is read as text; an integer is bare digits",
                ))
            } else {
                let is_number = inside.is_some_and(|it| is_integer(it) || is_formatted_number(it));
                is_number.then_some((
                    Doubt,
                    "this row has a number in quotation marks, which is read as text",
                ))
            };
        }
        let is_csv = matches!(&*self.layout.delimiter, "," | ";");
        match first {
            b' ' if is_csv && !text.trim().is_empty() => {
                Some((Refusal, "a space after a delimiter is read as part of the string"))
            }
            b'"' if !self.layout.states_quoting
                && !self.layout.quoting
                && (is_csv || text[1..].ends_with('"')) =>
            {
                let cause = "quotation marks are read as text; say which is meant with `rfc4180=true` or `rfc4180=false`";
                Some((if is_csv { Refusal } else { Warning }, cause))
            }
            _ => None,
        }
    }

    /// The field and format of each column, and the number of fields that a row needs.
    fn columns(&self) -> (Vec<(usize, Format)>, usize) {
        if let Some(formats) = &self.layout.formats {
            let kept = formats.iter().copied().enumerate().filter(|it| it.1 != Format::Skip);
            return (kept.collect(), formats.len());
        }
        let column = |column: usize| {
            let field = self.layout.fields.as_ref().map_or(column, |fields| fields[column]);
            (
                field,
                self.shape.types.get(column).map_or(Format::Any, |&id| self.signature.format(id)),
            )
        };
        let columns: Vec<_> = (0..self.shape.arity).map(column).collect();
        let width = columns.iter().map(|column| column.0.saturating_add(1)).max().unwrap_or(0);
        (columns, width)
    }

    /// Extra fields are allowed if they are empty or if `columns` picks among them.
    fn check_width(&self, records: &Records, width: usize) -> Result<(), String> {
        let (found, row) = (records.fields.len(), records.row());
        // Nemo drops a row with spare fields, even if they are empty.
        let spare = || {
            self.signature.dialect != Nemo
                && records.fields[width..].iter().all(|field| field.trim().is_empty())
        };
        if found == width
            || (found > width && (self.layout.fields.is_some() || spare()))
            || (width == 0 && row == "()")
        {
            return Ok(());
        }
        let others = [("\t", "tabs"), (",", "commas"), (";", "semicolons"), (" ", "spaces")];
        let delimiter = &*self.layout.delimiter;
        let wanted = others.iter().find(|it| it.0 == delimiter).map_or(delimiter, |it| it.1);
        let hint = match others.iter().find(|it| it.0 != delimiter && row.contains(it.0)) {
            Some((_, used)) if found < width => {
                format!("; separate columns by {wanted}, not {used}")
            }
            _ if row.contains('"') && !self.layout.quoting && self.signature.dialect == Souffle => {
                "; quoted fields need `rfc4180=true`".into()
            }
            _ => String::new(),
        };
        let (found, name) = (counted(found, "column"), &self.shape.name);
        Err(format!("this row has {found}, but `{name}` needs {width}{hint}"))
    }
}
