//! Backslash escapes, in both directions.

/// Whether a character could steer a terminal, or hide or reorder the text around it.
pub(super) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn push_visibly(out: &mut String, c: char) {
    match c {
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        _ if is_hidden(c) => out.extend(c.escape_unicode()),
        _ => out.push(c),
    }
}

/// The text with its hidden characters escaped.
pub(super) fn harmless(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_visibly(&mut out, c));
    out
}

/// The text between two marks, such that [`unescape`] gives it back.
pub(super) fn quoted(open: char, text: &str, close: char) -> String {
    let mut out = String::from(open);
    for c in text.chars() {
        if c == close || c == '\\' {
            out.push('\\');
        }
        push_visibly(&mut out, c);
    }
    out + close.encode_utf8(&mut [0; 4])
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
