//! The entities that an XML file declares in its `DOCTYPE`.

use std::borrow::Cow;

use hashbrown::HashMap;
use quick_xml::escape::{resolve_xml_entity, unescape, unescape_with};

use super::prolog::Declared;
use crate::owl::formats::input::one_line;

/// Entities may add this many times the file's size, or [`ALWAYS_EXPANDED`] bytes if that is more.
const MAX_EXPANSION: usize = 10;
const ALWAYS_EXPANDED: usize = 16 << 20;
/// How deep entities may refer to entities.
const MAX_ENTITY_NESTING: usize = 20;

/// The value of each entity that the file uses.
#[derive(Default)]
pub struct Entities {
    pub in_text: HashMap<String, String>,
    in_attributes: HashMap<String, String>,
}

struct Expander<'a> {
    declared: Declared<'a>,
    entities: Entities,
    added: usize,
    limit: usize,
}

impl Entities {
    /// Expands those of the declared entities that the `body` of the file refers to.
    pub fn new(declared: Declared, body: &str) -> Result<Entities, String> {
        let limit = body.len().saturating_mul(MAX_EXPANSION).max(ALWAYS_EXPANDED);
        let mut expander = Expander { declared, entities: Entities::default(), added: 0, limit };
        if !expander.declared.is_empty() {
            expander.expand_references(body, 0)?;
        }
        Ok(expander.entities)
    }

    /// Text with its references replaced.
    pub fn text(&self, raw: &str) -> Result<String, String> {
        replaced(raw, &self.in_text)
    }

    /// The value of an attribute, in which XML reads a tab or a line end as a space.
    pub fn attribute(&self, raw: &str) -> Result<String, String> {
        let blanks = ['\t', '\n', '\r'];
        let spaced: Cow<str> =
            if raw.contains(blanks) { raw.replace(blanks, " ").into() } else { raw.into() };
        replaced(&spaced, &self.in_attributes)
    }

    /// Whether each entity means the same in text as in an attribute.
    pub fn are_plain(&self) -> bool {
        self.in_text == self.in_attributes
    }
}

fn replaced(raw: &str, values: &HashMap<String, String>) -> Result<String, String> {
    let value = |name: &str| resolve_xml_entity(name).or(values.get(name).map(|it| &**it));
    unescape_with(raw, value).map(Into::into).map_err(one_line)
}

impl Expander<'_> {
    /// Every reference is charged before its value is copied, so that a bomb never goes off.
    fn expand_references(&mut self, text: &str, depth: usize) -> Result<(), String> {
        for name in text.split('&').skip(1).filter_map(|it| Some(it.split_once(';')?.0)) {
            let Some(&written) = self.declared.get(name) else { continue };
            if resolve_xml_entity(name).is_some() {
                continue;
            }
            if !self.entities.in_text.contains_key(name) {
                let written = written.ok_or_else(|| {
                    format!("the entity {name:?} is external, and those are never opened")
                })?;
                let replacement = replacement_text(written)?;
                if replacement.contains('<') {
                    return Err(format!("the entity {name:?} holds markup, which is not read"));
                }
                if depth == MAX_ENTITY_NESTING {
                    return Err(format!("entities are nested deeper than the limit of {depth}"));
                }
                self.expand_references(&replacement, depth + 1)?;
                let entities = &mut self.entities;
                entities.in_text.insert(name.to_owned(), entities.text(&replacement)?);
                entities.in_attributes.insert(name.to_owned(), entities.attribute(&replacement)?);
            }
            self.added += self.entities.in_text[name].len();
            if self.added > self.limit {
                return Err(format!("entities expand beyond the limit of {} bytes", self.limit));
            }
        }
        Ok(())
    }
}

/// XML replaces character references when an entity is declared, and reads the result at each use.
fn replacement_text(mut written: &str) -> Result<String, String> {
    let mut text = String::new();
    while let Some(start) = written.find("&#") {
        let end = written[start..].find(';').map_or(written.len(), |length| start + length + 1);
        text.extend([&written[..start], &unescape(&written[start..end]).map_err(one_line)?]);
        written = &written[end..];
    }
    Ok(text + written)
}
