//! The constant that a field of a fact file stands for.

use std::borrow::Cow;

use whycert_certs::datalog::Value;

use super::Dialect::{self, Classic, Nemo, Souffle};
use super::constants::{Constants, Key};
use super::lexer::{Lexer, Token};
use super::quoting::unescape;
use super::records::Format;

/// Gives the constant of a field to `take`.
pub(super) fn read<T>(
    text: &str,
    (dialect, format): (Dialect, Format),
    take: impl FnOnce(Key) -> Result<T, String>,
) -> Result<T, String> {
    match (format, dialect) {
        (Format::Number, Nemo) if text != text.trim_ascii() => {
            Err("Nemo drops a row that has spaces around an `int`".into())
        }
        (Format::Number, _) => take(Key::Number(number(text.trim_ascii(), dialect)?)),
        (Format::Any, _) if is_integer(text.trim()) => {
            take(Key::Number(number(text.trim(), dialect)?))
        }
        (Format::Any, Classic) => match classic_text(text.trim())? {
            (text, true) => take(Key::String(&text)),
            (text, false) => take(Key::Name(&text)),
        },
        (Format::Any, Nemo) => take(nemo_key(text.trim())?),
        _ => take(Key::String(text)),
    }
}

fn number(text: &str, dialect: Dialect) -> Result<i64, String> {
    match text.parse::<i64>() {
        Ok(number) => dialect.integer(number.into()),
        Err(_) if is_integer(text) => dialect.integer(i128::MAX),
        Err(_) if text.starts_with('"') && dialect == Souffle => {
            Err("quoted fields need `rfc4180=true`".into())
        }
        Err(_) => Err("this is not an integer".into()),
    }
}

/// The commonest field: up to nine digits with no zero in front, which every dialect has room for.
#[inline]
pub(super) fn small_number(text: &str) -> Option<Value> {
    if !(1..=9).contains(&text.len()) || (text.len() > 1 && text.starts_with('0')) {
        return None;
    }
    let append =
        |number, byte: u8| byte.is_ascii_digit().then(|| 10 * number + i64::from(byte - b'0'));
    Value::small(text.bytes().try_fold(0, append)?)
}

pub(super) fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is an integer that would be written otherwise: `007`, `+7`, `-0`.
pub(super) fn is_padded(text: &str) -> bool {
    is_integer(text) && text != "0" && (text.starts_with(['+', '0']) || text.starts_with("-0"))
}

/// Whether it is no integer to us, but a number as a spreadsheet writes one: `1,200`, `3.0`, `$9`.
pub(super) fn is_formatted_number(text: &str) -> bool {
    let is_mark = |it: char| ",. \u{a0}\u{202f}\u{2019}\u{2212}$€£¥%()".contains(it);
    let fits = |it: char| it.is_ascii_digit() || is_mark(it) || matches!(it, '+' | '-' | 'E');
    let is_number = || text.replace(is_mark, "").parse::<f64>().is_ok();
    // Versions and addresses have dots too, but not between groups of three.
    let is_grouped = || match text.split('.').skip(1).collect::<Vec<_>>()[..] {
        [] | [_] => true,
        [thousands, units] => thousands.len() == 3 && units.len() >= 3,
        _ => false,
    };
    text.chars().all(fits) && !is_integer(text) && is_number() && is_grouped()
}

/// The value of a decimal number: an integer, or else a name that stands for it alone, such as
/// `3.5^^decimal`. None if the text is no such number.
pub(super) fn decimal(text: &str, constants: &mut Constants) -> Option<Result<Value, String>> {
    let (whole, fraction) = text.split_once('.')?;
    if !is_integer(whole) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let sign = if whole.starts_with('-') { "-" } else { "" };
    let digits = whole.trim_start_matches(['+', '-', '0']);
    Some(match fraction.trim_end_matches('0') {
        "" => number(whole, Nemo).and_then(|it| constants.value(Key::Number(it))),
        fraction => constants.value(Key::Name(&format!("{sign}{digits:0>1}.{fraction}^^decimal"))),
    })
}

/// A quoted constant as in a program, or else a name; and whether it is a string.
fn classic_text(text: &str) -> Result<(Cow<'_, str>, bool), String> {
    if text.starts_with(['"', '\'']) {
        let mut lexer = Lexer::new(text, Classic);
        match lexer.advance().ok().filter(|_| lexer.span.end == text.len()) {
            Some(Token::String(inside)) => return Ok((unescape(inside)?.into(), true)),
            Some(Token::Name(inside)) => return Ok((unescape(inside)?.into(), false)),
            _ => {}
        }
    }
    Ok((text.into(), false))
}

/// What Nemo takes a field of format `any` for, other than an integer.
fn nemo_key(text: &str) -> Result<Key<'_>, String> {
    let between = |open, close| text.strip_prefix(open).and_then(|it: &str| it.strip_suffix(close));
    let refuse = |what| Err(format!("not supported: {what}; give the column the format `string`"));
    if let Some(iri) = between('<', '>') {
        Ok(Key::Name(iri))
    } else if let Some(string) = between('"', '"') {
        Ok(Key::String(string))
    } else if text.starts_with('"') && (text.contains("\"@") || text.contains("\"^^<")) {
        refuse("literals with a datatype or a language")
    } else if text.contains('.') && is_integer(&text.replacen('.', "", 1)) {
        refuse("decimal numbers")
    } else if text.is_empty() || text.contains(['>', ' ', '\n']) {
        Ok(Key::String(text))
    } else {
        Ok(Key::Name(text))
    }
}
