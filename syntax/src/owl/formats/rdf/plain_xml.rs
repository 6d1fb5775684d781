//! RDF/XML in the plain form that `oxrdfxml` reads rightly, on the same lines.
//!
//! That parser does not check that a file is whole or within limits. It refuses or misreads a
//! declared encoding, most of a `DOCTYPE`, a relative `xml:base`, white space in attributes, text
//! that CDATA or a comment divides, and XML literals.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use crate::Error;
use crate::owl::formats::input::check_namespace;
use crate::owl::formats::iri::{self, DEFAULT_BASE};
use crate::owl::formats::xml::{Element, Xml};
use crate::owl::literal::is_nc_name;
use crate::owl::vocabulary::RDF;

/// What an element is in the grammar of RDF/XML.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Node,
    Property,
}

/// An element whose end has not come yet.
struct Open {
    /// The role of its children.
    children: Role,
    /// How many bases and namespaces were in scope outside it.
    outer: (usize, usize),
}

struct Simplifier<'a> {
    xml: Xml<'a>,
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
    open: Vec<Open>,
    bases: Vec<String>,
    /// The `xmlns` attributes in scope, outermost first.
    namespaces: Vec<(String, String)>,
}

/// The text that the RDF/XML parser is given for a file.
pub fn plain_rdf_xml<'a>(text: &'a str, path: &'a Path) -> Result<Cow<'a, str>, Error> {
    simplified(Xml::open(text, path)?, text, DEFAULT_BASE)
}

pub fn simplified<'a>(xml: Xml<'a>, text: &'a str, base: &str) -> Result<Cow<'a, str>, Error> {
    let (edits, open, namespaces) = Default::default();
    let mut simplifier =
        Simplifier { xml, text, edits, open, bases: vec![base.into()], namespaces };
    simplifier.prolog();
    simplifier.body()?;
    let mut edits = simplifier.edits;
    if edits.is_empty() {
        return Ok(text.into());
    }
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        edited.extend([&text[copied..span.start], &replacement]);
        copied = span.end;
    }
    Ok((edited + &text[copied..]).into())
}

impl<'a> Simplifier<'a> {
    fn prolog(&mut self) {
        let span = 0..self.xml.root.span.start;
        let prolog = &self.text[span.clone()];
        if prolog.contains("encoding") || prolog.contains("DOCTYPE") {
            let mut doctype = String::from("<!DOCTYPE RDF [");
            for (name, value) in &self.xml.entities.in_text {
                doctype += &format!("<!ENTITY {name} \"{}\">", quoted(value));
            }
            self.edits.push((span.clone(), doctype + "]>" + &self.line_ends(span)));
        }
    }

    fn body(&mut self) -> Result<(), Error> {
        let root = std::mem::take(&mut self.xml.root.attributes);
        let root = Element {
            attributes: root,
            children: Vec::new(),
            text: String::new(),
            span: self.xml.span.clone(),
            name: self.xml.root.name,
        };
        // `rdf:RDF` holds nodes, as a property does.
        let role = if root.name == "RDF" { Role::Property } else { Role::Node };
        self.start(root, role)?;
        let plain_entities = self.xml.entities.are_plain();
        // The comments since the last start tag, unless an end tag has come since.
        let mut comments: Option<Vec<Range<usize>>> = None;
        loop {
            match self.xml.next()? {
                Event::Start(tag) => {
                    let role = self.open.last().map_or(Role::Node, |it| it.children);
                    comments = Some(Vec::new());
                    if plain_entities && is_plain(&tag, role) {
                        self.enter(role);
                    } else {
                        self.start(self.xml.element(&tag)?, role)?;
                    }
                }
                Event::End(_) => {
                    let end = self.xml.span.end;
                    for span in comments.take().into_iter().flatten() {
                        self.edits.push((end..end, self.line_ends(span.clone())));
                        self.edits.push((span, String::new()));
                    }
                    self.leave();
                }
                Event::CData(data) => {
                    let text = escape(String::from_utf8_lossy(&data)).into();
                    self.edits.push((self.xml.span.clone(), text));
                }
                Event::Comment(_) | Event::PI(_) => {
                    comments.iter_mut().for_each(|it| it.push(self.xml.span.clone()));
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn enter(&mut self, role: Role) {
        let children = if role == Role::Node { Role::Property } else { Role::Node };
        self.open.push(Open { children, outer: (self.bases.len(), self.namespaces.len()) });
    }

    fn leave(&mut self) {
        if let Some(Open { outer: (bases, namespaces), .. }) = self.open.pop() {
            self.bases.truncate(bases);
            self.namespaces.truncate(namespaces);
        }
    }

    /// Checks a start tag, and writes it anew if the parser would misread it.
    fn start(&mut self, mut element: Element<'a>, role: Role) -> Result<(), Error> {
        self.enter(role);
        let written = &self.text[element.span.clone()];
        let mut rewrite = element.attributes.iter().any(|it| it.1.contains(' '));
        for (name, value) in &mut element.attributes {
            if name == "xml:base" {
                rewrite |= !iri::is_absolute(value);
                *value = iri::resolve(&self.bases[self.bases.len() - 1], value);
                check_namespace(value).map_err(|cause| self.xml.error(cause))?;
                self.bases.push(value.clone());
            } else if is_declaration(name) {
                self.namespaces.push((name.clone(), value.clone()));
            }
        }
        let words: Vec<_> = element.attributes.iter().map(|it| self.rdf_word(&it.0)).collect();
        let find = |word| words.iter().position(|it| it.as_deref() == Some(word));
        let has_properties = element
            .attributes
            .iter()
            .zip(&words)
            .any(|((name, _), word)| word.is_none() && !name.starts_with("xml"));
        let has_object = find("resource").or(find("nodeID")).is_some() || has_properties;
        let mut content = None;
        // The OWL API takes any text for these, where RDF wants an XML name.
        for ((name, value), word) in element.attributes.iter_mut().zip(&words) {
            match word.as_deref().filter(|_| !is_nc_name(value)) {
                Some("ID") if role == Role::Node && !value.contains('#') => {
                    (*name, *value) =
                        (name.replace(":ID", ":about"), format!("#{}", value.replace(' ', "%20")));
                }
                Some("nodeID") => {
                    *value = value.bytes().fold("spelled.".into(), |id, it| format!("{id}{it:02x}"))
                }
                _ => continue,
            }
            rewrite = true;
        }
        match (role, find("parseType"), find("type")) {
            (Role::Node, parse_type, _) => {
                if let Some(at) = parse_type.or(find("resource")) {
                    let name = &element.attributes[at].0;
                    return Err(self.xml.error(format!(
                        "{name} belongs on a property; a node is named by rdf:about"
                    )));
                }
            }
            (Role::Property, Some(at), typed) => {
                let (name, value) = &mut element.attributes[at];
                if has_object || typed.is_some() {
                    return Err(self
                        .xml
                        .error(format!("{name} goes with no attribute but rdf:ID")));
                }
                match &**value {
                    "Collection" => {}
                    "Resource" => {
                        self.open.last_mut().into_iter().for_each(|it| it.children = role)
                    }
                    "Literal" => {
                        (*name, *value) =
                            (name.replace(":parseType", ":datatype"), format!("{RDF}XMLLiteral"));
                        content = Some(self.literal()?);
                    }
                    _ => return Err(self.xml.error(format!("RDF has no parseType {value:?}"))),
                }
            }
            // The type alone makes the value a blank node.
            (Role::Property, None, Some(at)) if !has_object => {
                let name = element.attributes[at].0.replace(":type", ":nodeID");
                element.attributes.push((name, format!("typed.at.{}", element.span.start)));
                rewrite = true;
            }
            (Role::Property, None, _) => {}
        }
        if rewrite || content.is_some() {
            let (name, span) = (tag_name(written), element.span.start..self.xml.span.end);
            let mut tag = open_tag(name, &element.attributes) + &self.line_ends(span.clone());
            tag += &match content {
                Some(content) => format!(">{}</{name}>", quoted(&content)),
                None => if written.ends_with("/>") { "/>" } else { ">" }.into(),
            };
            self.edits.push((span, tag));
        }
        Ok(())
    }

    /// Reads to the end of an XML literal, and gives its content with the namespaces in scope.
    fn literal(&mut self) -> Result<String, Error> {
        let (mut content, mut open) = (String::new(), Vec::new());
        loop {
            let event = self.xml.next()?;
            let written = &self.text[self.xml.span.clone()];
            match event {
                Event::Start(tag) => {
                    let mut attributes = self.xml.element(&tag)?.attributes;
                    for declaration in self.namespaces.iter().rev().filter(|_| open.is_empty()) {
                        if attributes.iter().all(|it| it.0 != declaration.0) {
                            attributes.push(declaration.clone());
                        }
                    }
                    open.push(tag_name(written));
                    content += &(open_tag(tag_name(written), &attributes) + ">");
                }
                Event::End(_) => match open.pop() {
                    Some(name) => content.extend(["</", name, ">"]),
                    None => {
                        self.leave();
                        return Ok(content);
                    }
                },
                Event::Text(_) => content += &quoted(&self.xml.text()?),
                _ => content += written,
            }
            if content.len() > self.text.len().saturating_mul(MAX_LITERAL_GROWTH) {
                return Err(self
                    .xml
                    .error("namespaces make this XML literal grow beyond the limit"));
            }
        }
    }

    /// The local name of an attribute in RDF's namespace.
    fn rdf_word(&self, name: &str) -> Option<String> {
        let (prefix, local) = name.split_once(':')?;
        let declares = |it: &&(String, String)| it.0.strip_prefix("xmlns:") == Some(prefix);
        (self.namespaces.iter().rfind(declares)?.1 == RDF).then(|| local.into())
    }

    /// As many line ends as these bytes have.
    fn line_ends(&self, span: Range<usize>) -> String {
        self.text[span].matches('\n').collect()
    }
}

/// An XML literal, with the namespaces in scope written out, may be this many times the file.
const MAX_LITERAL_GROWTH: usize = 100;

/// Whether a tag is one of the commonest, which need no closer look.
fn is_plain(tag: &BytesStart, role: Role) -> bool {
    let attributes = tag.attributes_raw().trim_ascii();
    let usual: &[&[u8]] = match role {
        Role::Node => &[b"rdf:about=\""],
        Role::Property => &[b"rdf:resource=\"", b"rdf:datatype=\"", b"xml:lang=\""],
    };
    let is_last = |value: &[u8]| {
        memchr::memchr3(b'"', b'\t', b'\n', value).map(|at| at + 1) == Some(value.len())
    };
    let is_blank = |id: &[u8]| {
        id.ends_with(b"\"")
            && id[..id.len() - 1].iter().all(u8::is_ascii_alphanumeric)
            && id[0].is_ascii_alphabetic()
    };
    attributes.is_empty()
        || attributes.strip_prefix(b"rdf:nodeID=\"").is_some_and(is_blank)
        || usual.iter().any(|it| attributes.strip_prefix(*it).is_some_and(is_last))
}

fn is_declaration(attribute: &str) -> bool {
    attribute == "xmlns" || attribute.starts_with("xmlns:")
}

fn tag_name(tag: &str) -> &str {
    tag[1..].split([' ', '\t', '\n', '/', '>']).next().unwrap_or("")
}

/// A start tag without its `>`.
fn open_tag(name: &str, attributes: &[(String, String)]) -> String {
    let pairs = attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", quoted(value)));
    format!("<{name}{}", pairs.collect::<String>())
}

/// Text that stays on one line, and means the same in an attribute.
fn quoted(text: &str) -> String {
    escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}
