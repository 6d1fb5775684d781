//! The constant that a field of a fact file stands for.

use std::borrow::Cow;

use whycert_certs::datalog::{Constant, Value};

use super::Dialect::{Classic, Nemo, Souffle};
use super::constants::Key;
use super::lexer::{Lexer, Token};
use super::literals;
use super::quoting::unescape;
use super::records::Format;
use super::signature::Signature;

/// Gives the constant of a field to `take`.
pub(super) fn read<T>(
    text: &str,
    (signature, format): (&Signature, Format),
    take: impl FnOnce(Key) -> Result<T, String>,
) -> Result<T, String> {
    match (format, signature.dialect) {
        (Format::Number | Format::Float, Nemo) if text != text.trim_ascii() => {
            Err("Nemo drops a row that has spaces around an `int` or a `double`".into())
        }
        (Format::Number, _) => take(number(text.trim_ascii(), signature)?),
        (Format::Unsigned, _) => take(unsigned(text.trim_ascii(), signature)?),
        (Format::Float, _) => take(signature.float(text.trim_ascii())?),
        (Format::Any, _) if is_integer(text.trim()) => take(number(text.trim(), signature)?),
        (Format::Any, Classic) => match classic_text(text.trim())? {
            (text, true) => take(Key::String(&text)),
            (text, false) => take(Key::Name(&text)),
        },
        (Format::Any, Nemo) => match nemo_literal(text.trim())? {
            Some(literal) => take((&literal).into()),
            None => take(nemo_key(text.trim())),
        },
        _ => take(Key::String(text)),
    }
}

fn unsigned(text: &str, signature: &Signature) -> Result<Key<'static>, String> {
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text),
    };
    signature.unsigned(u64::from_str_radix(digits, radix).map_or(-1, i128::from))
}

fn number(text: &str, signature: &Signature) -> Result<Key<'static>, String> {
    match text.parse::<i64>() {
        Ok(number) => signature.integer(number.into()),
        Err(_) if is_integer(text) => signature.integer(i128::MAX),
        Err(_) if text.starts_with('"') && signature.dialect == Souffle => {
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

/// The value of a field that Nemo takes for a decimal number.
pub(super) fn decimal(text: &str) -> Option<Constant> {
    literals::decimal(text).filter(|_| !text.starts_with('.'))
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

/// The decimal, or the string with a language or a datatype, that a field of format `any` is.
fn nemo_literal(text: &str) -> Result<Option<Constant>, String> {
    let Some((inside, after)) = text.strip_prefix('"').and_then(|it| it.rsplit_once('"')) else {
        return Ok(text.contains('.').then(|| decimal(text)).flatten());
    };
    let datatype = after.strip_prefix("^^<").and_then(|it| it.strip_suffix('>'));
    match after.strip_prefix('@') {
        Some(language) => Ok(Some(literals::tagged(inside, language))),
        None => datatype.map(|it| literals::typed(inside, it)).transpose(),
    }
}

/// What Nemo takes any other such field for, unless it is an integer.
fn nemo_key(text: &str) -> Key<'_> {
    let between = |open, close| text.strip_prefix(open).and_then(|it: &str| it.strip_suffix(close));
    if let Some(iri) = between('<', '>') {
        Key::Name(iri)
    } else if let Some(string) = between('"', '"') {
        Key::String(string)
    } else if text.is_empty() || text.contains(['>', ' ', '\n']) {
        Key::String(text)
    } else {
        Key::Name(text)
    }
}
