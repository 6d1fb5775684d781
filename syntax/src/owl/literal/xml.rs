//! XML literals, which are the same value if exclusive canonicalisation makes them equal.

use std::str::from_utf8;

use quick_xml::NsReader;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{QName, ResolveResult};

use crate::input::with_plain_line_ends;

/// The content with its attributes sorted, no empty-element tags, one way to write each character,
/// and on each element a declaration of just the namespaces that its names use.
pub fn canonical(text: &str) -> Option<String> {
    // The reader drops a U+FEFF at the start, which here is text. So it is given a comment first.
    let text = with_plain_line_ends(format!("<!---->{text}"));
    let mut reader = NsReader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_comments = true;
    reader.read_event().ok()?;
    let (mut out, mut open) = (String::new(), 0_usize);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                out += &start_tag(&reader, &tag)?;
                open += 1;
            }
            Event::End(tag) => {
                out.extend(["</", from_utf8(tag.name().as_ref()).ok()?, ">"]);
                open = open.checked_sub(1)?;
            }
            Event::Text(text) if text.windows(3).any(|it| it == b"]]>") => return None,
            Event::Text(text) => out += &escape(text.unescape().ok()?).replace('\r', "&#xD;"),
            Event::CData(text) => out += &escape(from_utf8(&text).ok()?),
            Event::Comment(text) => out.extend(["<!--", from_utf8(&text).ok()?, "-->"]),
            Event::Eof => return (open == 0 && out.chars().all(is_xml_char)).then_some(out),
            _ => return None,
        }
    }
}

pub fn is_xml_char(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

fn start_tag(reader: &NsReader<&[u8]>, tag: &BytesStart) -> Option<String> {
    let mut attributes = Vec::new();
    let mut used = vec![(tag.name(), false)];
    for attribute in tag.attributes() {
        let attribute = attribute.ok()?;
        if attribute.key.as_namespace_binding().is_none() {
            used.push((attribute.key, true));
            attributes.push(pair(from_utf8(attribute.key.as_ref()).ok()?, &attribute.value)?);
        }
    }
    for (name, is_attribute) in used {
        if !super::is_name(from_utf8(name.as_ref()).ok()?) {
            return None;
        }
        match reader.resolve(name, is_attribute).0 {
            ResolveResult::Bound(namespace) => {
                attributes.push(pair(&declaration(name)?, namespace.as_ref())?);
            }
            ResolveResult::Unbound => {}
            ResolveResult::Unknown(_) => return None,
        }
    }
    attributes.sort_unstable();
    attributes.dedup();
    attributes.retain(|it| !it.starts_with(" xmlns:xml="));
    // An element in no namespace must not inherit the default that its parent declares.
    if reader.resolve(tag.name(), false).0 == ResolveResult::Unbound {
        attributes.push(" xmlns=\"\"".to_owned());
    }
    Some(format!("<{}{}>", from_utf8(tag.name().as_ref()).ok()?, attributes.concat()))
}

fn declaration(name: QName) -> Option<String> {
    match name.prefix() {
        Some(prefix) => Some(format!("xmlns:{}", from_utf8(prefix.as_ref()).ok()?)),
        None => Some("xmlns".to_owned()),
    }
}

fn pair(name: &str, raw: &[u8]) -> Option<String> {
    let spaced = from_utf8(raw).ok().filter(|it| !it.contains('<'))?.replace(['\t', '\n'], " ");
    let value = escape(unescape(&spaced).ok()?);
    let value = value.replace('\t', "&#x9;").replace('\n', "&#xA;").replace('\r', "&#xD;");
    Some(format!(" {name}=\"{value}\""))
}
