//! Writes terms in functional syntax.

use crate::owl::names::Names;
use crate::owl::vocabulary::STRING;
use crate::owl::{Kind, Op, TermId, Terms};

/// A term with full IRIs: the canonical text of a canonical term.
pub fn write(terms: &Terms, term: TermId) -> String {
    Writer { terms, names: None }.text(term)
}

pub struct Writer<'a> {
    pub terms: &'a Terms,
    /// Whose prefixes shorten IRIs.
    pub names: Option<&'a Names>,
}

impl Writer<'_> {
    pub fn text(&self, term: TermId) -> String {
        let mut out = String::new();
        self.push(&mut out, term);
        out
    }

    pub fn push(&self, out: &mut String, term: TermId) {
        let terms = self.terms;
        let (op, text) = (terms.op(term), terms.text(term));
        match (op, terms.args(term)) {
            _ if op.is_entity() => self.push_name(out, text),
            (Op::AnonymousIndividual, _) => {
                out.push_str("_:");
                push_word(out, text);
            }
            (Op::Number | Op::Text, _) => out.push_str(text),
            (Op::DLSafeRule | Op::Unmapped, _) => {
                out.extend([op.name(), "("]);
                push_escaped(out, text, '"');
                out.push(')');
            }
            (Op::TypedLiteral, &[lexical, datatype]) => {
                push_escaped(out, terms.text(lexical), '"');
                if !terms.is(datatype, STRING) {
                    out.push_str("^^");
                    self.push(out, datatype);
                }
            }
            (Op::TaggedLiteral, &[string, tag]) => {
                push_escaped(out, terms.text(string), '"');
                out.push('@');
                push_word(out, terms.text(tag));
            }
            (Op::Facet, &[facet, value]) => {
                push_iri(out, terms.text(facet));
                out.push(' ');
                self.push(out, value);
            }
            (Op::HasKey, &[class, ref roles @ ..]) => {
                out.push_str("HasKey(");
                self.push(out, class);
                for kind in [Kind::Role, Kind::DataRole] {
                    out.push(' ');
                    self.push_list(out, roles.iter().filter(|&&it| terms.op(it).kind() == kind));
                }
                out.push(')');
            }
            (_, args) => {
                out.push_str(op.name());
                self.push_list(out, args.iter());
            }
        }
    }

    fn push_list<'t>(&self, out: &mut String, items: impl Iterator<Item = &'t TermId>) {
        out.push('(');
        for (position, &item) in items.enumerate() {
            out.extend((position > 0).then_some(' '));
            self.push(out, item);
        }
        out.push(')');
    }

    fn push_name(&self, out: &mut String, iri: &str) {
        match self.names.and_then(|names| names.prefixed(iri)) {
            Some((prefix, local)) => out.extend([prefix, ":", local]),
            None => push_iri(out, iri),
        }
    }
}

/// Writes an IRI in angle brackets.
pub fn push_iri(out: &mut String, iri: &str) {
    out.push('<');
    iri.chars().for_each(|it| push_char(out, it, matches!(it, '<' | '>' | '\\' | ' ')));
    out.push('>');
}

/// Writes text between quotation marks.
pub fn push_escaped(out: &mut String, text: &str, quote: char) {
    out.push(quote);
    for character in text.chars() {
        out.extend((character == quote || character == '\\').then_some('\\'));
        push_char(out, character, false);
    }
    out.push(quote);
}

fn push_word(out: &mut String, text: &str) {
    text.chars()
        .for_each(|it| push_char(out, it, !it.is_ascii_alphanumeric() && !matches!(it, '-' | '_')));
}

/// These escapes are part of the format: canonical text is in certificates, and that of a SWRL rule
/// is in the digest. What people read also goes through [`crate::escape_invisible`].
fn push_char(out: &mut String, character: char, reserved: bool) {
    let hidden = matches!(character,
        '\0'..='\u{1f}' | '\u{7f}'..='\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{2000}'..='\u{200f}'
        | '\u{2028}'..='\u{202f}' | '\u{205f}'..='\u{206f}' | '\u{feff}');
    if hidden || reserved { out.extend(character.escape_unicode()) } else { out.push(character) }
}
