//! Tokens, each of which is just its text.

use crate::owl::functional::closing;

const FRAMES: [&str; 16] = [
    "Prefix",
    "Ontology",
    "Import",
    "Class",
    "Datatype",
    "ObjectProperty",
    "DataProperty",
    "AnnotationProperty",
    "Individual",
    "Rule",
    "EquivalentClasses",
    "DisjointClasses",
    "EquivalentProperties",
    "DisjointProperties",
    "SameIndividual",
    "DifferentIndividuals",
];

/// Whether a token is the keyword of a frame, or of the header.
pub fn starts_frame(token: &str) -> bool {
    token.strip_suffix(':').is_some_and(|it| FRAMES.contains(&it))
}

/// Whether a word, with or without a colon, stands between the subject of an axiom and the rest.
pub fn is_verb(word: &str) -> bool {
    matches!(
        word.strip_suffix(':').unwrap_or(word),
        "SubClassOf"
            | "SuperClassOf"
            | "EquivalentTo"
            | "DisjointWith"
            | "DisjointUnionOf"
            | "HasKey"
            | "SubPropertyOf"
            | "SuperPropertyOf"
            | "SubPropertyChain"
            | "InverseOf"
            | "Domain"
            | "Range"
            | "Characteristics"
            | "Type"
            | "Types"
            | "Facts"
            | "SameAs"
            | "DifferentFrom"
            | "Individuals"
    )
}

/// The words that follow the property of a restriction.
pub const QUANTIFIERS: [&str; 7] = ["some", "only", "value", "Self", "min", "max", "exactly"];

/// Where a property would stand, these are taken for a slip, in whatever case they are written.
pub const CLASS_VERBS: [&str; 3] = ["SubClassOf", "EquivalentTo", "DisjointWith"];

/// Whether a name could be mistaken for a keyword, a number or a truth value, unless it is quoted
/// or has a prefix.
pub fn is_keyword(word: &str) -> bool {
    let words = ["and", "or", "not", "that", "inverse", "o", "true", "false"];
    let datatypes = ["string", "integer", "decimal", "float"];
    is_verb(word)
        || matches!(word, "Thing" | "Nothing")
        || QUANTIFIERS
            .iter()
            .chain(&CLASS_VERBS)
            .chain(&words)
            .chain(&datatypes)
            .any(|it| it.eq_ignore_ascii_case(word))
        || number_type(word).is_some()
}

/// The datatype, in XML Schema's namespace, of a number written without quotes.
pub fn number_type(word: &str) -> Option<&'static str> {
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !unsigned.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
        None
    } else if unsigned.bytes().all(|it| it.is_ascii_digit()) {
        Some("integer")
    } else if let Some(float) = unsigned.strip_suffix(['f', 'F']) {
        float.parse::<f64>().is_ok().then_some("float")
    } else {
        let exponent = unsigned.contains(['e', 'E']);
        unsigned.parse::<f64>().is_ok().then_some(if exponent { "double" } else { "decimal" })
    }
}

/// A position in a text, at one token. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub text: &'a str,
    /// Empty at the end. A string that is never closed is its quotation mark and the rest.
    pub token: &'a str,
    pub start: usize,
    /// Where the token before this one ended.
    pub previous_end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, token: "", start: 0, previous_end: 0 }.after()
    }

    /// The position at the next token.
    pub fn after(self) -> Lexer<'a> {
        let previous_end = self.start + self.token.len();
        let mut rest = self.text[previous_end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |it| it.1).trim_start();
        }
        let start = self.text.len() - rest.len();
        Lexer { text: self.text, token: &rest[..token_length(rest)], start, previous_end }
    }

    /// Moves on, and gives the token that was passed.
    pub fn advance(&mut self) -> &'a str {
        std::mem::replace(self, self.after()).token
    }

    /// Whether the token is this word or mark, in capitals or not.
    pub fn is(&self, word: &str) -> bool {
        self.token.eq_ignore_ascii_case(word)
    }

    /// Moves on if the token is this word or mark.
    pub fn eat(&mut self, word: &str) -> bool {
        self.is(word) && !self.advance().is_empty()
    }

    /// Passes the name in a prefix declaration. The OWL API lets `=` follow, as in functional syntax.
    pub fn prefix_name(&mut self) -> Option<&'a str> {
        let word = self.advance();
        self.eat("=");
        word.strip_suffix('=').unwrap_or(word).strip_suffix(':')
    }

    pub fn starts_line(&self) -> bool {
        self.text[self.previous_end..self.start].contains('\n')
    }

    /// Whether the token has the form of a name.
    pub fn at_name(&self) -> bool {
        match self.token.as_bytes() {
            [b'<', .., b'>'] | [b'\'', .., b'\''] => true,
            [] | [b'\'' | b'@', ..] | b"->" | [.., b':'] => false,
            [first, ..] => !is_mark(char::from(*first)) || !first.is_ascii(),
        }
    }

    pub fn at_literal(&self) -> bool {
        let token = self.token;
        token.starts_with('"') || matches!(token, "true" | "false") || number_type(token).is_some()
    }
}

/// The bytes of each token of a text in Manchester syntax.
pub fn tokens(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let all = std::iter::successors(Some(Lexer::new(text)), |it| Some(it.after()));
    all.take_while(|it| !it.token.is_empty()).map(|it| it.start..it.start + it.token.len())
}

fn is_mark(character: char) -> bool {
    matches!(character, '(' | ')' | '[' | ']' | '{' | '}' | ',' | '"' | '<' | '>' | '^')
}

fn token_length(rest: &str) -> usize {
    match rest.as_bytes() {
        [b'^', b'^', ..] | [b'<' | b'>', b'=', ..] | [b'-', b'>', ..] => 2,
        [quote @ (b'"' | b'\''), ..] => {
            closing(*quote, rest.as_bytes()).map_or(rest.len(), |last| last + 1)
        }
        [b'<', b'0'..=b'9' | b'+' | b'-' | b'"', ..] => 1,
        [b'<', iri @ ..] => {
            let end = iri.iter().position(|it| matches!(it, b'<' | b'>' | b' ' | b'\n'));
            end.filter(|&end| iri[end] == b'>').map_or(1, |end| end + 2)
        }
        _ if rest.starts_with(is_mark) => 1,
        _ => rest.find(|it: char| it.is_whitespace() || is_mark(it)).unwrap_or(rest.len()),
    }
}
