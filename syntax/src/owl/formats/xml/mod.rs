//! What RDF/XML, OWL/XML and catalogs share: XML that is balanced and within the limits.

mod entities;
mod prolog;

use std::ops::Range;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::input::one_line;
use crate::input::with_plain_line_ends;
use crate::owl::MAX_NESTING;
use crate::{Error, Place, decode_text};
pub use entities::Entities;

/// RDF/XML takes two elements for each level of an expression.
const MAX_DEPTH: usize = 2 * MAX_NESTING + 10;
/// Attributes are compared pairwise.
const MAX_ATTRIBUTES: usize = 2000;

/// The text of an XML file, in the encoding that it declares.
pub fn decode(bytes: Vec<u8>, path: &Path) -> Result<String, Error> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declaration = head.strip_prefix("<?xml").and_then(|it| it.split_once("?>"));
    let label = declaration.and_then(|it| it.0.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    let Some(label) = label.filter(|_| !bytes.is_ascii()) else { return decode_text(bytes, path) };
    let unreadable = |cause: String| Place::line(path, 1).error(cause + "; save the file as UTF-8");
    let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
    // Bytes in which the declaration can be read as ASCII are not UTF-16, whatever it says.
    match encoding.map(|it| it.output_encoding()) {
        None => Err(unreadable(format!("the encoding {label:?} is not known"))),
        Some(encoding) if encoding == encoding_rs::UTF_8 => decode_text(bytes, path),
        Some(encoding) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .map(|text| with_plain_line_ends(text.into()))
            .ok_or_else(|| unreadable(format!("this is not valid {label}"))),
    }
}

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
    /// Where the prolog ends, and the reader begins.
    start: usize,
    depth: usize,
    text: &'a str,
    path: &'a Path,
}

impl<'a> Xml<'a> {
    /// Reads up to the start tag of the root.
    pub fn open(text: &'a str, path: &'a Path) -> Result<Xml<'a>, Error> {
        let mut body = text;
        let entities = prolog::read(&mut body).map_err(String::from);
        let start = text.len() - body.len();
        let entities = entities.and_then(|declared| Entities::new(declared, body));
        let entities = entities.map_err(|cause| Place::at(path, text, start).error(cause))?;
        let mut reader = Reader::from_str(body);
        reader.config_mut().expand_empty_elements = true;
        let (root, span) = (Element::default(), start..start);
        let mut xml = Xml { root, entities, span, reader, start, depth: 0, text, path };
        let Event::Start(tag) = xml.next()? else { return Err(xml.error("expected an element")) };
        xml.root = xml.element(&tag)?;
        Ok(xml)
    }

    /// The next event. `Eof` comes only once every element is closed.
    pub fn next(&mut self) -> Result<Event<'a>, Error> {
        let event = self.reader.read_event();
        self.span = self.span.end..self.start + self.reader.buffer_position() as usize;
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
            Event::DocType(_) => Err(self.error("a DOCTYPE must come before the root")),
            Event::Text(text) if self.depth == 0 && !text.trim_ascii().is_empty() => {
                Err(self.error("there is text after the root element"))
            }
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
                (Event::Text(_), Some(element)) => element.text += &self.text()?,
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
            let value = self.entities.attribute(&String::from_utf8_lossy(&attribute.value));
            let value = value.map_err(|cause| self.error(cause))?;
            element.attributes.push((String::from_utf8_lossy(attribute.key.0).into(), value));
        }
        Ok(element)
    }

    /// An error at the last event.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Place::at(self.path, self.text, self.span.start).error(message)
    }

    /// The text that was the last event.
    pub fn text(&self) -> Result<String, Error> {
        self.entities.text(&self.text[self.span.clone()]).map_err(|cause| self.error(cause))
    }
}
