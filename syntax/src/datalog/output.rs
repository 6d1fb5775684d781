//! The files that a program asks for, and how a relation is written to one.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use hashbrown::HashMap;
use whycert_certs::datalog::{Meaning, Program, RelationId, Rows, Value};

use super::Dialect::{Classic, Nemo, Souffle};
use super::Printer;
use super::cells::{self, is_formatted_number};
use super::constants::Key;
use super::fault::{Fault, fault};
use super::nested::{self, Style};
use super::parser::{Directives, Transfer};
use super::records::{Format, Layout, Records};
use super::signature::{Shape, Signature};
use crate::is_invisible;

/// The longest text of a record in a file.
const LONGEST_RECORD: usize = 1 << 26;

/// A file to write a relation to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The relation.
    pub relation: RelationId,
    /// Relative to the output folder, and inside it. No two outputs have the same.
    pub file: PathBuf,
    /// Whether the program asks for this file. If not, its name may be that of somebody's own.
    pub is_asked_for: bool,
    pub(super) layout: Layout,
}

/// The name of a relation's file. Of an IRI, Nemo keeps only what is safe in a name.
pub(super) fn file_name(relation: &str, ending: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "-.~".contains(c);
    format!("{}.{ending}", relation.replace(|c| !is_safe(c), "_"))
}

pub(super) fn outputs(
    directives: &Directives,
    signature: &Signature,
    program: &Program,
) -> Result<Vec<Output>, Fault> {
    let mut named = directives.outputs.clone();
    if named.is_empty() && directives.printed.is_empty() && signature.dialect != Souffle {
        named.extend(program.rules.iter().map(|rule| {
            let Shape { name, at, .. } = signature.shape(rule.head.relation);
            let layout = Layout::usual(signature.dialect);
            Transfer {
                at: *at,
                relation: name.clone(),
                file: file_name(name, "csv"),
                is_asked_for: false,
                layout,
            }
        }));
    }
    let (mut outputs, mut positions) = (Vec::new(), HashMap::new());
    for Transfer { at, relation, file, is_asked_for, layout } in named {
        let relation = signature.known(&relation, at)?;
        if let Some(formats) = &layout.formats {
            signature.with_arity(relation, formats.len(), at)?;
        }
        let Some(file) = confined(Path::new(&file)) else { return fault(at, "this names no file") };
        let output = Output { relation, file: file.clone(), is_asked_for, layout };
        let position = *positions.entry(file).or_insert(outputs.len());
        match outputs.get(position) {
            None => outputs.push(output),
            Some(earlier) if (earlier.relation, &earlier.layout) == (relation, &output.layout) => {}
            Some(_) => {
                return fault(
                    at,
                    format!("two outputs would be written to `{}`", output.file.display()),
                );
            }
        }
    }
    Ok(outputs)
}

/// Of a path that would lead out of the output folder, only the last part is kept.
fn confined(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?;
    let parts = || path.components().filter(|part| *part != Component::CurDir);
    let inside = parts().all(|part| matches!(part, Component::Normal(_)));
    Some(if inside { parts().collect() } else { name.into() })
}

impl<'a> Printer<'a> {
    /// Writes the content of an output file, as Soufflé or Nemo would. Fails at a fact that
    /// would read back as another, or that the owner would drop.
    pub fn write(&self, output: &Output, rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
        if !output.layout.gzip {
            return self.write_plain(output, rows, out);
        }
        let mut encoder = GzEncoder::new(out, Compression::fast());
        self.write_plain(output, rows, &mut encoder)?;
        encoder.finish()?.flush()
    }

    fn write_plain(&self, output: &Output, rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
        let (mut out, mut digits) = (BufWriter::with_capacity(1 << 16, out), itoa::Buffer::new());
        let (layout, shape) =
            (&output.layout, self.document.source.signature.shape(output.relation));
        if let (Some(true), Some(columns)) = (layout.header, &shape.columns) {
            let names: Vec<_> = columns.iter().map(|column| &*column.0).collect();
            writeln!(out, "{}", names.join(&layout.delimiter))?;
        }
        let is_lenient = self.document.source.doubts.is_lenient_about(&shape.name);
        let is_plain_delimiter =
            !layout.delimiter.contains(|c: char| c.is_ascii_digit() || c == '-');
        for index in 0..rows.count {
            let mut separator = "";
            for (column, &value) in rows.row(index, shape.arity).iter().enumerate() {
                let format = layout.formats.as_ref().map_or(Format::Any, |formats| formats[column]);
                if format != Format::Skip {
                    out.write_all(separator.as_bytes())?;
                    match value.meaning() {
                        Meaning::Small(number)
                            if matches!(format, Format::Any | Format::Number)
                                && is_plain_delimiter =>
                        {
                            out.write_all(digits.format(number).as_bytes())?
                        }
                        _ => match self.field(value, format, layout, is_lenient) {
                            Ok(text) => out.write_all(text.as_bytes())?,
                            Err(cause) => {
                                let fact = self.fact(output.relation, rows.row(index, shape.arity));
                                return Err(io::Error::other(format!(
                                    "{fact} would not read back: {cause}"
                                )));
                            }
                        },
                    }
                    separator = &layout.delimiter;
                }
            }
            out.write_all(if shape.arity == 0 { b"()\n" } else { b"\n" })?;
        }
        out.flush()
    }

    fn field(
        &self,
        value: Value,
        format: Format,
        layout: &Layout,
        is_lenient: bool,
    ) -> Result<Cow<'a, str>, &'static str> {
        let (dialect, key) = (self.document.dialect(), self.key(value));
        let reads_back = |text: &str| {
            cells::read(text, (&self.document.source.signature, format), |it| Ok(Some(it) == key))
                == Ok(true)
        };
        let text: Cow<str> = match (key, dialect, format) {
            (Some(Key::Number(number)), _, Format::Any | Format::Number) => {
                number.to_string().into()
            }
            (Some(Key::Record(_)), Souffle, _) => {
                let field = |field, close| match self.key(field) {
                    Some(Key::String(text)) if layout.quoting || !is_lenient => {
                        nested::symbol(text, close, layout.quoting)
                    }
                    key => key.map(souffle_text).unwrap_or_default().into(),
                };
                let style = Style { longest: LONGEST_RECORD, has_bare_branches: true, field };
                self.record(value, style)
                    .map_err(|_| "its text is longer than the limit of 64 MiB")?
                    .into()
            }
            (Some(key), Souffle, _) => souffle_text(key),
            (Some(Key::String(text)), _, Format::String) => text.into(),
            (Some(key @ Key::Double(_)), _, Format::Float) => {
                key.lexical().unwrap_or_default().into()
            }
            (_, _, Format::Number | Format::String | Format::Float) => {
                return Err("Nemo drops a row that does not fit the `format`");
            }
            (Some(Key::Name(text)), Nemo, _) if reads_back(text) && !is_formatted_number(text) => {
                text.into()
            }
            (Some(Key::Name(text)), Nemo, _) => format!("<{text}>").into(),
            (Some(Key::String(text)), Nemo, _) => format!("\"{text}\"").into(),
            (Some(Key::Tagged([text, language])), ..) => format!("\"{text}\"@{language}").into(),
            (
                Some(key @ (Key::Float(_) | Key::Double(_) | Key::Boolean(_) | Key::Typed(_))),
                ..,
            ) => {
                let [text, datatype] =
                    [key.lexical(), key.datatype()].map(Option::unwrap_or_default);
                format!("\"{text}\"^^<{datatype}>").into()
            }
            (Some(Key::Name(text)), Classic, _) if is_bare(text) && reads_back(text) => text.into(),
            _ => self.value(value).into(),
        };
        let first = layout.delimiter.as_bytes()[0];
        let is_marked = memchr::memchr3(b'\n', b'\r', first, text.as_bytes()).is_some();
        if is_marked && text.contains('\r') && !is_lenient {
            return Err("a carriage return is read as a line end");
        }
        if layout.quoting {
            let is_symbol = dialect == Souffle && key.and_then(Key::real).is_none();
            let needs_quotes = is_symbol || is_marked || text.is_empty() || text.contains('"');
            return Ok(if needs_quotes {
                format!("\"{}\"", text.replace('"', "\"\"")).into()
            } else {
                text
            });
        }
        let is_suspect = is_marked || (layout.brackets && text.contains(['[', ']']));
        if is_suspect && !is_lenient && !is_one_field(&text, layout) {
            return Err(
                "it has a delimiter, a line end or a lone bracket; give the `.output` the option `rfc4180=true`",
            );
        }
        Ok(text)
    }
}

/// A constant other than a record as Soufflé writes it.
fn souffle_text(key: Key<'_>) -> Cow<'_, str> {
    match (key.integer(), key.float()) {
        (Some(integer), _) => integer.to_string().into(),
        (_, Some(float)) if !float.is_finite() => super::print::not_finite(float).into(),
        (_, Some(float)) => {
            general(float, if matches!(key, Key::Float(_)) { 9 } else { 17 }).into()
        }
        _ => key.text().into(),
    }
}

/// C's `%g`, with so many significant digits.
fn general(number: f64, digits: i32) -> String {
    let scientific = format!("{number:.0$e}", digits as usize - 1);
    let Some((mantissa, Ok(exponent))) =
        scientific.split_once('e').map(|it| (it.0, it.1.parse::<i32>()))
    else {
        return scientific;
    };
    let trimmed = |text: &str| -> String {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .into()
    };
    if (-4..digits).contains(&exponent) {
        trimmed(&format!("{number:.0$}", (digits - 1 - exponent) as usize))
    } else {
        format!("{}e{exponent:+03}", trimmed(mantissa))
    }
}

fn is_one_field(text: &str, layout: &Layout) -> bool {
    let row = format!("{text}{}", layout.delimiter);
    let mut records = Records::new(&row, layout);
    records.advance().is_ok() && records.fields == [text, ""]
}

/// Whether a classic fact file can have the name without quotation marks.
fn is_bare(name: &str) -> bool {
    let other = name.is_empty() || name.starts_with(['"', '\'']) || is_formatted_number(name);
    !other && !name.contains(is_invisible)
}
