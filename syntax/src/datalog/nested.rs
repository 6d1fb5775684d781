//! Records and branches as text. They nest without limit, so nothing here recurses.

use whycert_certs::datalog::Value;

use super::Printer;
use super::ast::NIL;
use super::cells;
use super::constants::{Constants, Key};
use super::records::Format;
use super::signature::{Kind, Signature};
use super::types::TypeId;

impl Signature {
    /// How a file has the values of a type.
    pub fn format(&self, id: TypeId) -> Format {
        match self.types.get(id).kind {
            Kind::Number => Format::Number,
            Kind::Unsigned => Format::Unsigned,
            Kind::Float => Format::Float,
            Kind::Record => Format::Nested(id),
            Kind::Symbol | Kind::Name | Kind::Literal => Format::String,
        }
    }
}

/// The name of the branch that a record stands for, if it is one, and the fields after that.
pub(super) fn branch_of<'a>(
    fields: &'a [Value],
    key: impl Fn(Value) -> Option<Key<'a>>,
) -> (Option<&'a str>, &'a [Value]) {
    match fields.first().and_then(|&it| key(it)) {
        Some(Key::Name(name)) if name.starts_with('$') => (Some(name), &fields[1..]),
        _ => (None, fields),
    }
}

/// A record that has been begun.
struct Open<'t> {
    /// Where its values start on the stack.
    start: usize,
    /// The types of the fields that are still to come.
    types: &'t [TypeId],
    close: char,
}

/// The value of a field of a fact file, such as `[1, [a b, nil]]` or `$Pair("a,b", $Leaf)`.
pub(super) fn read(
    mut rest: &str,
    mut id: TypeId,
    signature: &Signature,
    constants: &mut Constants,
) -> Result<Value, String> {
    let (mut open, mut values) = (Vec::<Open>::new(), Vec::new());
    loop {
        rest = rest.trim_ascii_start();
        let (start, mut is_first) = (values.len(), false);
        match signature.format(id) {
            Format::Nested(_) if rest.starts_with('$') => {
                let is_end = |it: char| !(it.is_alphanumeric() || "$_?.".contains(it));
                let branch;
                (branch, rest) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
                let types = signature.types.fields(id, Some(branch))?;
                values.push(constants.value(Key::Name(branch))?);
                if types.is_empty() && !rest.starts_with('(') {
                    values[start] = constants.value(Key::Record(&values[start..]))?;
                } else {
                    expect(&mut rest, '(')?;
                    is_first = true;
                    open.push(Open { start, types, close: ')' });
                }
            }
            Format::Nested(_) => {
                let types = signature.types.fields(id, None)?;
                if let Some(after) = rest.strip_prefix(NIL) {
                    rest = after;
                    values.push(constants.value(Key::Name(NIL))?);
                } else {
                    expect(&mut rest, '[')?;
                    is_first = true;
                    open.push(Open { start, types, close: ']' });
                }
            }
            Format::String if rest.starts_with('"') => {
                values.push(constants.value(Key::String(&quoted_symbol(&mut rest)?))?);
            }
            format => {
                let (close, text) = (open.last().map_or(',', |it| it.close), rest);
                let end = text.find([',', close]).unwrap_or(text.len());
                rest = &text[end..];
                values.push(cells::read(&text[..end], (signature, format), |it| {
                    constants.value(it)
                })?);
            }
        }
        id = loop {
            let Some(record) = open.last_mut() else {
                let is_whole = rest.trim_ascii().is_empty();
                return if is_whole {
                    Ok(values[0])
                } else {
                    Err("text follows the record".into())
                };
            };
            if let Some(&next) = record.types.split_off_first() {
                if !is_first {
                    expect(&mut rest, ',')?;
                }
                break next;
            }
            expect(&mut rest, record.close)?;
            let value = constants.value(Key::Record(&values[record.start..]))?;
            values.truncate(record.start);
            values.push(value);
            open.pop();
            is_first = false;
        };
    }
}

fn expect(rest: &mut &str, mark: char) -> Result<(), String> {
    let text = rest.trim_ascii_start();
    *rest = text.strip_prefix(mark).ok_or_else(|| match text.chars().next() {
        Some(found) => format!("expected `{mark}` in the record, but found `{found}`"),
        None => format!("expected `{mark}` in the record, but the field ends"),
    })?;
    Ok(())
}

/// A backslash makes the next character stand for itself.
fn quoted_symbol(rest: &mut &str) -> Result<String, String> {
    let (mut chars, mut symbol) = (rest[1..].chars(), String::new());
    loop {
        symbol.extend(
            match chars.next().ok_or("a quotation mark in the record is never closed")? {
                '"' => break,
                '\\' => chars.next(),
                other => Some(other),
            },
        );
    }
    *rest = chars.as_str();
    Ok(symbol)
}

/// A symbol as a field of a record that ends in `close`. It is quoted if it `must` be, or would
/// not read back.
pub(super) fn symbol(text: &str, close: char, must: bool) -> String {
    let is_odd = text.contains([',', close])
        || text.starts_with(|it: char| it == '"' || it.is_ascii_whitespace());
    if must || is_odd {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        text.into()
    }
}

/// How records are written.
pub(super) struct Style<F> {
    /// Records share their fields, so a short table can stand for a text of any length.
    pub longest: usize,
    /// Whether a branch with no fields has no brackets.
    pub has_bare_branches: bool,
    /// The text of a field that is no record, given the mark that ends its record.
    pub field: F,
}

impl Printer<'_> {
    /// The text of a record; or its start, if it is too long.
    pub(super) fn record(
        &self,
        record: Value,
        style: Style<impl Fn(Value, char) -> String>,
    ) -> Result<String, String> {
        let (mut text, mut open, mut next) =
            (String::new(), Vec::<(&[Value], char)>::new(), record);
        while text.len() <= style.longest {
            let mut separator = ", ";
            match self.key(next) {
                Some(Key::Record(fields)) => {
                    let (branch, fields) = branch_of(fields, |it| self.key(it));
                    text += branch.unwrap_or("[");
                    if branch.is_none() || !(fields.is_empty() && style.has_bare_branches) {
                        text.extend(branch.map(|_| '('));
                        open.push((fields, if branch.is_some() { ')' } else { ']' }));
                        separator = "";
                    }
                }
                _ => text += &(style.field)(next, open.last().map_or(']', |it| it.1)),
            }
            next = loop {
                let Some((fields, close)) = open.last_mut() else { return Ok(text) };
                if let Some(&field) = fields.split_off_first() {
                    text += separator;
                    break field;
                }
                text.push(*close);
                open.pop();
                separator = ", ";
            };
        }
        Err(text)
    }
}
