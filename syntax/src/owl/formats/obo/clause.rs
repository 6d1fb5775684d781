//! The lines of an OBO file: stanzas of `tag: values {qualifiers} ! comment`.

use std::borrow::Cow;
use std::ops::Range;

/// A line with a tag. Its value is taken apart only on request, so sloppy annotations do no harm.
#[derive(Clone)]
pub struct Clause<'a> {
    pub tag: &'a str,
    pub value: &'a str,
    /// Whether the line has the form `tag: value`.
    pub is_tagged: bool,
    /// With its line end.
    pub span: Range<usize>,
}

/// The tag under which the head of a stanza, such as `[Term]`, is passed on.
const STANZA: &str = "[";

/// It ends a line, as a line feed does.
pub const FORM_FEED: u8 = 0x0c;

/// The commonest lines, none of which matters here.
fn is_annotation(line: &[u8]) -> bool {
    matches!(
        line.first_chunk(),
        Some(b"syno" | b"def:" | b"crea" | b"subs" | b"comm" | b"cons" | b"repl")
    ) || line.starts_with(b"namespace")
}

/// The clauses of a text from byte `start` on.
pub fn clauses(text: &str, mut start: usize) -> impl Iterator<Item = Clause<'_>> {
    std::iter::from_fn(move || {
        while start < text.len() {
            let rest = &text[start..];
            let end = memchr::memchr2(b'\n', FORM_FEED, rest.as_bytes());
            let length = end.map_or(rest.len(), |end| end + 1);
            let span = start..start + length;
            start = span.end;
            let line = rest[..length].trim_ascii();
            let (tag, value, is_tagged) = match line.as_bytes().first() {
                None | Some(b'!') => continue,
                _ if is_annotation(line.as_bytes()) => continue,
                Some(b'[') => (STANZA, &line[1..], false),
                _ => {
                    let end = line.bytes().position(|it| matches!(it, b':' | b' ' | b'\t'));
                    let (tag, value) = line.split_at(end.unwrap_or(line.len()));
                    let value = value.trim_ascii_start();
                    let rest = value.strip_prefix(':');
                    (tag, rest.unwrap_or(value).trim_ascii_start(), rest.is_some())
                }
            };
            return Some(Clause { tag, value, is_tagged, span });
        }
        None
    })
}

impl<'a> Clause<'a> {
    /// The type of the stanza that this line begins, if it begins one.
    pub fn stanza(&self) -> Option<&'a str> {
        let (name, rest) = (self.tag == STANZA).then_some(self.value)?.split_once(']')?;
        let alone = matches!(rest.trim_ascii_start().as_bytes(), [] | [b'!', ..]);
        Some(name.trim_ascii()).filter(|it| alone && it.bytes().all(|it| it.is_ascii_alphabetic()))
    }

    /// The words before the qualifiers and the comment.
    pub fn words(&self) -> std::str::SplitAsciiWhitespace<'a> {
        self.value[..find_unescaped(self.value, b"{!")].split_ascii_whitespace()
    }

    /// Whether the line starts as the head of a stanza does, but is none.
    pub fn is_damaged_head(&self) -> bool {
        let word = || self.value.trim_ascii_start().split([']', ' ', '\t']).next().unwrap_or("");
        let is_kind = |kind: &str| kind.eq_ignore_ascii_case(word());
        self.tag == STANZA && ["Term", "Typedef", "Instance"].into_iter().any(is_kind)
    }

    /// The qualifiers and what follows them, or none if they are malformed.
    pub fn qualifiers(&self) -> Option<(Vec<(&'a str, &'a str)>, &'a str)> {
        let mut pairs = Vec::new();
        let Some(mut rest) = self.value[find_unescaped(self.value, b"{!")..].strip_prefix('{')
        else {
            return Some((pairs, ""));
        };
        loop {
            rest = rest.trim_start_matches([' ', '\t', ',']);
            if let Some(rest) = rest.strip_prefix('}') {
                return Some((pairs, rest));
            }
            let (key, after) = rest.split_once('=').filter(|it| !it.0.contains('}'))?;
            let after = after.trim_ascii_start();
            let value;
            (value, rest) = match after.strip_prefix('"') {
                Some(quoted) => {
                    let (value, rest) = quoted.split_at(find_unescaped(quoted, &[b'"'; 2]));
                    (value, rest.strip_prefix('"')?)
                }
                None => after.split_at(find_unescaped(after, b",}")),
            };
            pairs.push((key.trim_ascii(), value.trim_ascii()));
        }
    }

    /// The value as free text. Chemical names hold braces that are no qualifiers.
    pub fn text(&self) -> Cow<'a, str> {
        let mut text = self.value;
        if memchr::memchr2(b'!', b'{', text.as_bytes()).is_some() {
            text = text.split_once(" !").map_or(text, |it| it.0).trim_ascii_end();
            let qualified = |(_, rest): &(&str, &str)| rest.contains("=\"") && rest.ends_with('}');
            text = text.split_once(" {").filter(qualified).map_or(text, |it| it.0);
        }
        unescape(text)
    }
}

/// The position of the first of these bytes that no backslash escapes, or else the end.
fn find_unescaped(text: &str, &[one, other]: &[u8; 2]) -> usize {
    let mut escaped = None;
    let stop = memchr::memchr3_iter(one, other, b'\\', text.as_bytes()).find(|&at| {
        let (active, backslash) = (escaped != Some(at), text.as_bytes()[at] == b'\\');
        escaped = (active && backslash).then_some(at + 1);
        active && !backslash
    });
    stop.unwrap_or(text.len())
}

pub fn unescape(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\\', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut chars = text.chars();
    let unescaped = std::iter::from_fn(|| match chars.next()? {
        '\\' => chars.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            'W' => ' ',
            other => other,
        }),
        other => Some(other),
    });
    Cow::Owned(unescaped.collect())
}
