//! The entities that an XML file declares in its `DOCTYPE`.

use std::borrow::Cow;

use hashbrown::HashMap;
use quick_xml::escape::{resolve_xml_entity, unescape_with};

use crate::owl::formats::input::one_line;

/// Entities may add this many times the file's size, or [`ALWAYS_EXPANDED`] bytes if that is more.
const MAX_EXPANSION: usize = 10;
const ALWAYS_EXPANDED: usize = 16 << 20;
/// How deep entities may refer to entities.
const MAX_ENTITY_NESTING: usize = 20;

/// The value of each entity that the file uses.
#[derive(Default)]
pub struct Entities {
    pub values: HashMap<String, String>,
}

struct Expander<'a> {
    /// The value as written, or none for an external entity.
    declared: HashMap<&'a str, Option<&'a str>>,
    entities: Entities,
    added: usize,
    limit: usize,
}

impl Entities {
    /// Expands those entities of `doctype` that the `body` of the file refers to.
    pub fn new(doctype: &str, body: &str) -> Result<Entities, String> {
        let mut expander = Expander {
            declared: declarations(doctype).ok_or("the DOCTYPE has a malformed declaration")?,
            entities: Entities::default(),
            added: 0,
            limit: body.len().saturating_mul(MAX_EXPANSION).max(ALWAYS_EXPANDED),
        };
        expander.expand_references(body, 0)?;
        Ok(expander.entities)
    }

    /// Text or an attribute's value with its references replaced.
    pub fn unescape<'a>(&self, raw: &'a str) -> Result<Cow<'a, str>, String> {
        let value = |name: &str| resolve_xml_entity(name).or(self.values.get(name).map(|it| &**it));
        unescape_with(raw, value).map_err(one_line)
    }
}

impl Expander<'_> {
    /// Every reference is charged before its value is copied, so that a bomb never goes off.
    fn expand_references(&mut self, text: &str, depth: usize) -> Result<(), String> {
        for name in text.split('&').skip(1).filter_map(|it| Some(it.split_once(';')?.0)) {
            let Some(&written) = self.declared.get(name) else { continue };
            if !self.entities.values.contains_key(name) {
                let written = written.ok_or_else(|| {
                    format!("the entity {name:?} is external, and those are never opened")
                })?;
                if written.contains('<') {
                    return Err(format!("the entity {name:?} holds markup, which is not read"));
                }
                if depth == MAX_ENTITY_NESTING {
                    return Err(format!("entities are nested deeper than the limit of {depth}"));
                }
                self.expand_references(written, depth + 1)?;
                let value = self.entities.unescape(written)?.into_owned();
                self.entities.values.insert(name.to_owned(), value);
            }
            self.added += self.entities.values[name].len();
            if self.added > self.limit {
                return Err(format!("entities expand beyond the limit of {} bytes", self.limit));
            }
        }
        Ok(())
    }
}

fn declarations(mut doctype: &str) -> Option<HashMap<&str, Option<&str>>> {
    let mut declared = HashMap::new();
    while let Some((_, rest)) = doctype.split_once("<!") {
        doctype = rest;
        if let Some(comment) = rest.strip_prefix("--") {
            doctype = comment.split_once("-->")?.1;
        } else if let Some(entity) = rest.strip_prefix("ENTITY") {
            let (name, rest) = entity.trim_start().split_once(char::is_whitespace)?;
            doctype = rest.trim_start();
            let mut value = None;
            if let Some(quote) = doctype.chars().next().filter(|it| matches!(it, '"' | '\'')) {
                let (written, rest) = doctype[1..].split_once(quote)?;
                (value, doctype) = (Some(written), rest);
            }
            declared.entry(name).or_insert(value);
        }
    }
    Some(declared)
}
