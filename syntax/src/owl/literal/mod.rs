//! Literals by value: one canonical form for each value of OWL 2's datatypes.

mod calendar;
mod count;
mod number;
mod order;
mod time;
mod xml;

pub use count::{MANY, of_length};
pub use number::bounds;
pub use order::{Line, Position};

use super::vocabulary::{OWL, RDF, STRING, XSD, standard_name};
use super::{Op, TermId, Terms};

/// A data value. Two are the same value exactly if they are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A lexical form, and the local name of its datatype.
    Typed(String, &'static str),
    /// A string, and its language tag in lower case.
    Tagged(String, String),
}

impl Value {
    /// The value of a literal, unless it is ill-typed or its datatype is not one of OWL 2's.
    pub fn of(terms: &Terms, literal: TermId) -> Option<Value> {
        Value::read(terms, literal, Value::parse_in_owl)
    }

    /// The same with XML Schema's other datatypes. The canonical form leaves their literals as written.
    pub fn of_any_datatype(terms: &Terms, literal: TermId) -> Option<Value> {
        Value::read(terms, literal, Value::parse)
    }

    fn read(
        terms: &Terms,
        literal: TermId,
        parse: fn(&str, &str) -> Option<Value>,
    ) -> Option<Value> {
        let &[lexical, second] = terms.args(literal) else { return None };
        let (lexical, second) = (terms.text(lexical), terms.text(second));
        match terms.op(literal) {
            Op::TaggedLiteral => tagged(lexical, second),
            _ => parse(lexical, local_name(second)?),
        }
    }

    /// The canonical literal.
    pub fn literal(&self, terms: &mut Terms) -> TermId {
        match self {
            Value::Tagged(text, tag) => terms.string(text, tag),
            Value::Typed(text, "string") => terms.literal(text, STRING),
            Value::Typed(text, name @ "rational") => terms.literal(text, &format!("{OWL}{name}")),
            Value::Typed(text, name @ "XMLLiteral") => terms.literal(text, &format!("{RDF}{name}")),
            Value::Typed(text, name) => terms.literal(text, &format!("{XSD}{name}")),
        }
    }

    /// The canonical lexical form, without any tag.
    pub fn text(&self) -> &str {
        let (Value::Typed(text, _) | Value::Tagged(text, _)) = self;
        text
    }

    /// Whether the datatype with this local name holds the value.
    pub fn is_in(&self, datatype: &str) -> bool {
        match (self, datatype) {
            (Value::Tagged(..) | Value::Typed(_, "string"), "PlainLiteral") => true,
            (Value::Typed(_, "rational" | "decimal" | "integer"), "real" | "rational") => true,
            (Value::Tagged(..), _) => false,
            (Value::Typed(text, _), _) => Value::parse(text, datatype).as_ref() == Some(self),
        }
    }

    /// The value of a lexical form in the datatype with this local name.
    pub fn parse(text: &str, datatype: &str) -> Option<Value> {
        match datatype {
            "ID" | "IDREF" | "ENTITY" => Value::parse_in_owl(text, "NCName"),
            _ => Value::parse_in_owl(text, datatype).or_else(|| calendar::parse(text, datatype)),
        }
    }

    fn parse_in_owl(text: &str, datatype: &str) -> Option<Value> {
        let typed = |text: &str, name| Some(Value::Typed(text.to_owned(), name));
        let string = |valid: bool| typed(text, "string").filter(|_| valid);
        let normalized = || !text.contains(['\t', '\n', '\r']);
        match datatype {
            "string" => string(true),
            "normalizedString" => string(normalized()),
            "token" => {
                string(normalized() && (text.is_empty() || !text.split(' ').any(str::is_empty)))
            }
            "language" => string(is_language_tag(text)),
            "NMTOKEN" => string(!text.is_empty() && text.chars().all(continues_name)),
            "Name" => string(is_name(text)),
            "NCName" => string(is_nc_name(text)),
            "PlainLiteral" => match text.rsplit_once('@')? {
                (text, "") => typed(text, "string"),
                (text, tag) => tagged(text, tag),
            },
            "anyURI" => typed(text, "anyURI"),
            "boolean" => match text {
                "true" | "1" => typed("true", "boolean"),
                "false" | "0" => typed("false", "boolean"),
                _ => None,
            },
            "hexBinary" => typed(&text.to_ascii_uppercase(), "hexBinary").filter(|_| {
                text.len().is_multiple_of(2) && text.bytes().all(|it| it.is_ascii_hexdigit())
            }),
            "base64Binary" => typed(&base64(text)?, "base64Binary"),
            "XMLLiteral" => typed(&xml::canonical(text)?, "XMLLiteral"),
            "dateTime" => typed(&time::canonical(text, false)?, "dateTime"),
            "dateTimeStamp" => typed(&time::canonical(text, true)?, "dateTime"),
            _ => number::parse(text, datatype),
        }
    }
}

/// The local name of a datatype of OWL 2's datatype map, or of any other in the XSD namespace.
pub fn local_name(iri: &str) -> Option<&str> {
    let (prefix, name) = standard_name(iri)?;
    let home = match name {
        "real" | "rational" => "owl",
        "PlainLiteral" | "XMLLiteral" => "rdf",
        _ => "xsd",
    };
    (prefix == home).then_some(name)
}

/// The datatypes beyond EL whose values are known, each with the least EL datatype that holds it.
pub fn beyond_el(name: &str) -> Option<Option<&'static str>> {
    match name {
        "boolean" => Some(None),
        "language" => Some(Some("NCName")),
        _ => number::bounds(name).map(|(least, _)| match least {
            Some(0..) => Some("nonNegativeInteger"),
            _ => Some("integer"),
        }),
    }
}

fn tagged(text: &str, tag: &str) -> Option<Value> {
    is_language_tag(tag).then(|| Value::Tagged(text.to_owned(), tag.to_ascii_lowercase()))
}

fn is_language_tag(text: &str) -> bool {
    text.split('-').enumerate().all(|(position, part)| {
        let fits = |it: u8| it.is_ascii_alphabetic() || position > 0 && it.is_ascii_digit();
        (1..=8).contains(&part.len()) && part.bytes().all(fits)
    })
}

/// Whether it is an XML name without a colon.
pub fn is_nc_name(text: &str) -> bool {
    is_name(text) && !text.contains(':')
}

fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

/// `NameStartChar` of XML 1.0, fifth edition.
fn starts_name(character: char) -> bool {
    matches!(character,
        ':' | 'A'..='Z' | '_' | 'a'..='z' | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}'
        | '\u{f8}'..='\u{2ff}' | '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}'
        | '\u{200c}'..='\u{200d}' | '\u{2070}'..='\u{218f}' | '\u{2c00}'..='\u{2fef}'
        | '\u{3001}'..='\u{d7ff}' | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{fffd}'
        | '\u{10000}'..='\u{effff}')
}

fn continues_name(character: char) -> bool {
    starts_name(character)
        || matches!(character,
            '-' | '.' | '0'..='9' | '\u{b7}' | '\u{300}'..='\u{36f}' | '\u{203f}'..='\u{2040}')
}

/// The text without spaces, if it is Base64 whose unused bits are zero.
fn base64(text: &str) -> Option<String> {
    let text = text.replace(' ', "");
    let digits = text.trim_end_matches('=');
    let padded = match text.len() - digits.len() {
        0 => true,
        1 => digits.ends_with(|last| "AEIMQUYcgkosw048".contains(last)),
        2 => digits.ends_with(['A', 'Q', 'g', 'w']),
        _ => false,
    };
    let valid = digits.bytes().all(|it| it.is_ascii_alphanumeric() || matches!(it, b'+' | b'/'));
    (padded && valid && text.len().is_multiple_of(4)).then_some(text)
}
