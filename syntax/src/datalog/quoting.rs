//! Backslash escapes, in both directions.

use std::borrow::Cow;

use crate::escape_invisible;

/// The text between two marks, such that [`unescape`] gives it back.
pub(super) fn quoted(open: char, text: &str, close: char) -> String {
    let mut out = String::from(open);
    for c in text.chars() {
        out.extend((c == close || c == '\\').then_some('\\'));
        out.push(c);
    }
    out.push(close);
    if let Cow::Owned(escaped) = escape_invisible(&out) { escaped } else { out }
}

/// What the inside of a quotation stands for.
pub(super) fn unescape(mut rest: &str) -> Result<String, String> {
    let mut out = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once('\\') {
        out.push_str(before);
        let mut chars = after.chars();
        let letter = chars.next().unwrap_or(' ');
        rest = chars.as_str();
        out.push(match letter {
            '"' | '\'' | '>' | '\\' => letter,
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'u' => code_point(&mut rest).ok_or("write a code point like `\\u{e9}`")?,
            _ => return Err(format!("unknown escape `\\{letter}`; write a backslash as `\\\\`")),
        });
    }
    Ok(out + rest)
}

fn code_point(rest: &mut &str) -> Option<char> {
    let (digits, after) = rest.strip_prefix('{')?.split_once('}')?;
    *rest = after;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}
