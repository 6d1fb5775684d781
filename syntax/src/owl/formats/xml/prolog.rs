//! What comes before the root of an XML file: the declaration, comments and the `DOCTYPE`.

use hashbrown::HashMap;

/// Each entity's value as written, or none for an external entity.
pub type Declared<'a> = HashMap<&'a str, Option<&'a str>>;

const MALFORMED: &str = "the DOCTYPE has a malformed declaration";

/// Moves `rest` past the prolog, or to the fault in it.
pub fn read<'a>(rest: &mut &'a str) -> Result<Declared<'a>, &'static str> {
    let mut declared = Declared::new();
    skip_blanks(rest)?;
    if rest.get(..9).is_some_and(|it| it.eq_ignore_ascii_case("<!DOCTYPE")) {
        if take_until(rest, b"[>")?.ends_with('[') {
            while !declaration(rest, &mut declared)? {}
            take_until(rest, b">")?;
        }
        skip_blanks(rest)?;
    }
    match rest.as_bytes() {
        [] => Err("this XML has no element"),
        [b'<', ..] => Ok(declared),
        _ => Err("there is text before the root element"),
    }
}

/// Reads one declaration, or tells that there are no more.
fn declaration<'a>(rest: &mut &'a str, declared: &mut Declared<'a>) -> Result<bool, &'static str> {
    skip_blanks(rest)?;
    match rest.as_bytes() {
        [b']', ..] => return Ok(true),
        [b'%', ..] => return Err("parameter entities are not read"),
        [b'<', b'!', ..] => {}
        _ => return Err(MALFORMED),
    }
    let mut after = *rest;
    let text = take_until(&mut after, b">")?;
    if text.starts_with("<!ATTLIST") && text.contains(['"', '\'']) {
        return Err("default values of attributes are not read; write them in the elements");
    }
    if let Some(entity) = text.strip_prefix("<!ENTITY") {
        let (name, value) = entity.trim_start().split_once(char::is_whitespace).ok_or(MALFORMED)?;
        let value = value.trim_start();
        let quote = value.chars().next().filter(|it| matches!(it, '"' | '\''));
        declared.entry(name).or_insert(quote.and_then(|quote| value.split(quote).nth(1)));
    }
    *rest = after;
    Ok(false)
}

/// Passes over white space, comments and processing instructions.
fn skip_blanks(rest: &mut &str) -> Result<(), &'static str> {
    loop {
        *rest = rest.trim_start();
        let (start, end) = match rest.as_bytes() {
            [b'<', b'?', ..] => (2, "?>"),
            [b'<', b'!', b'-', b'-', ..] => (4, "-->"),
            _ => return Ok(()),
        };
        *rest = rest[start..].split_once(end).ok_or("the file ends before its root element")?.1;
    }
}

/// Takes the text up to the first of these marks outside quotes, with the mark.
fn take_until<'a>(rest: &mut &'a str, marks: &[u8]) -> Result<&'a str, &'static str> {
    let mut quote = None;
    let end = rest.bytes().position(|byte| {
        quote = match quote {
            Some(open) => (byte != open).then_some(open),
            None => matches!(byte, b'"' | b'\'').then_some(byte),
        };
        quote.is_none() && marks.contains(&byte)
    });
    let taken;
    (taken, *rest) = rest.split_at(end.ok_or(MALFORMED)? + 1);
    Ok(taken)
}
