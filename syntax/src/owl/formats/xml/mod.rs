//! What RDF/XML, OWL/XML and catalogs share: XML that is balanced and within the limits.

mod entities;

use std::ops::Range;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::input::one_line;
use crate::owl::MAX_NESTING;
use crate::{Error, Place};
pub use entities::Entities;

/// RDF/XML takes two elements for each level of an expression.
const MAX_DEPTH: usize = 2 * MAX_NESTING + 10;
/// Attributes are compared pairwise.
const MAX_ATTRIBUTES: usize = 2000;

/// An element. Names have lost their prefixes.
#[derive(Debug, Default)]
pub struct Element<'a> {
    pub name: &'a str,
    /// By their names as written.
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element<'a>>,
    pub span: Range<usize>,
}

impl Element<'_> {
    /// The value of an attribute.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// An XML file, read from its root element on.
pub struct Xml<'a> {
    /// Without its content.
    pub root: Element<'a>,
    pub entities: Entities,
    /// The bytes of the last event.
    pub span: Range<usize>,
    reader: Reader<&'a [u8]>,
    depth: usize,
    text: &'a str,
    path: &'a Path,
}

impl<'a> Xml<'a> {
    /// Reads up to the start tag of the root.
    pub fn open(text: &'a str, path: &'a Path) -> Result<Xml<'a>, Error> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let (root, entities) = Default::default();
        let mut xml = Xml { root, entities, span: 0..0, reader, depth: 0, text, path };
        loop {
            match xml.next()? {
                Event::DocType(_) => {
                    xml.entities = Entities::new(&text[xml.span.clone()], &text[xml.span.end..])
                        .map_err(|cause| xml.error(cause))?;
                }
                Event::Start(tag) => {
                    xml.root = xml.element(&tag)?;
                    return Ok(xml);
                }
                Event::Eof => return Err(xml.error("this XML has no element")),
                _ => {}
            }
        }
    }

    /// The next event. `Eof` comes only once every element is closed.
    pub fn next(&mut self) -> Result<Event<'a>, Error> {
        let event = self.reader.read_event();
        self.span = self.span.end..self.reader.buffer_position() as usize;
        match event.map_err(|cause| self.error(one_line(cause)))? {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                Err(self.error(format!("elements are nested deeper than the limit of {MAX_DEPTH}")))
            }
            Event::Start(tag)
                if tag.len() > MAX_ATTRIBUTES
                    && tag.attributes().with_checks(false).count() > MAX_ATTRIBUTES =>
            {
                Err(self
                    .error(format!("this has more attributes than the limit of {MAX_ATTRIBUTES}")))
            }
            Event::Start(_) if self.depth == 0 && !self.root.name.is_empty() => {
                Err(self.error("an XML file has one root element; this is a second"))
            }
            Event::Eof if self.depth > 0 => Err(self.error("the file ends inside an element")),
            event => {
                self.depth += usize::from(matches!(event, Event::Start(_)));
                self.depth -= usize::from(matches!(event, Event::End(_)));
                Ok(event)
            }
        }
    }

    /// The next child of the root, with all its content.
    pub fn child(&mut self) -> Result<Option<Element<'a>>, Error> {
        let mut open: Vec<Element> = Vec::new();
        loop {
            let event = self.next()?;
            match (event, open.last_mut()) {
                (Event::Start(tag), _) => open.push(self.element(&tag)?),
                (Event::Text(_), Some(element)) => {
                    element.text += &self.unescape(&self.text[self.span.clone()])?;
                }
                (Event::CData(data), Some(element)) => {
                    element.text += &String::from_utf8_lossy(&data);
                }
                (Event::End(_), _) => {
                    let Some(mut element) = open.pop() else { continue };
                    element.span.end = self.span.end;
                    match open.last_mut() {
                        Some(parent) => parent.children.push(element),
                        None => return Ok(Some(element)),
                    }
                }
                (Event::Eof, _) => return Ok(None),
                _ => {}
            }
        }
    }

    /// The element whose start tag was the last event.
    pub fn element(&self, tag: &BytesStart) -> Result<Element<'a>, Error> {
        let name = &self.text[self.span.start + 1..][..tag.name().0.len()];
        let name = name.split_once(':').map_or(name, |(_, local)| local);
        let mut element = Element { name, span: self.span.clone(), ..Element::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|cause| self.error(one_line(cause)))?;
            let value = self.unescape(&String::from_utf8_lossy(&attribute.value))?;
            element.attributes.push((String::from_utf8_lossy(attribute.key.0).into(), value));
        }
        Ok(element)
    }

    /// An error at the last event.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Place::at(self.path, self.text, self.span.start).error(message)
    }

    fn unescape(&self, raw: &str) -> Result<String, Error> {
        self.entities.unescape(raw).map(Into::into).map_err(|cause| self.error(cause))
    }
}
