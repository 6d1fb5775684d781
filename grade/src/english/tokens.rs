//! Text as sentences of classified words.

use std::ops::Range;

use super::Sort;

/// What the grammar needs to know of a word or a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A noun, name, adjective or verb.
    Content,
    /// A word of chatter, such as "we" or "whether", which no statement holds.
    Other,
    /// A quantifier or an adverb that makes a statement less than a rule, such as "most" or "rarely".
    Limit,
    Number,
    Article,
    The,
    Every,
    No,
    Is,
    Are,
    Do,
    Can,
    Not,
    And,
    Or,
    If,
    Then,
    That,
    Someone,
    Something,
    Everything,
    It,
    They,
    /// "Things" or "people": a noun that says nothing.
    Thing,
    Preposition,
    /// "So" or "therefore".
    So,
    Arrow,
    /// "Because" or "since".
    Because,
    Open,
    Close,
    Quote,
    /// The edge of a table's cell.
    Bar,
    Comma,
    Colon,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub class: Class,
    pub is_capital: bool,
    /// In lower case.
    pub word: &'a str,
    /// A bit for each [`Sort`] of the task's names that it is part of, once it has been looked up.
    pub sorts: u8,
}

impl<'a> Token<'a> {
    pub fn word(word: &'a str) -> Token<'a> {
        Token { word, ..Token::sign(class(word)) }
    }

    pub fn sign(class: Class) -> Token<'a> {
        Token { class, is_capital: false, word: "", sorts: 0 }
    }

    pub fn is_entity(&self) -> bool {
        self.sorts & Sort::Entity.bit() != 0
    }

    pub fn is_attribute(&self) -> bool {
        self.sorts & Sort::Attribute.bit() != 0
    }

    pub fn is_verb(&self) -> bool {
        self.sorts & Sort::Verb.bit() != 0
    }

    pub fn is_known(&self) -> bool {
        self.sorts != 0
    }

    /// Whether it is a noun, verb or adjective that the task lacks.
    pub fn is_unknown(&self) -> bool {
        self.class == Class::Content && self.sorts == 0
    }

    pub fn is_finite(&self) -> bool {
        matches!(self.class, Class::Is | Class::Are | Class::Do | Class::Can)
    }

    /// Whether it can be part of a statement.
    pub fn may_be_read(&self) -> bool {
        use Class::*;
        !matches!(
            self.class,
            Other | Limit | So | Arrow | Because | Open | Close | Quote | Bar | Colon
        ) && (self.class != Number || self.is_known())
    }
}

/// What ends a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Stop,
    Question,
    /// The end of the text, which may have cut the sentence short.
    Cut,
}

/// Reads one sentence at a time.
pub(crate) struct Sentences<'a> {
    text: &'a [u8],
    lower: &'a str,
    at: usize,
    /// The words of the current sentence; never empty.
    pub tokens: Vec<Token<'a>>,
    /// Where it is in the text.
    pub span: Range<usize>,
}

impl<'a> Sentences<'a> {
    /// `lower` is `text` in ASCII lower case.
    pub fn new(text: &'a str, lower: &'a str) -> Sentences<'a> {
        let tokens = Vec::with_capacity(32);
        Sentences { text: text.as_bytes(), lower, at: 0, tokens, span: 0..0 }
    }

    /// Moves to the next sentence, and says how it ends.
    pub fn advance(&mut self) -> Option<End> {
        self.tokens.clear();
        while let Some(&byte) = self.text.get(self.at) {
            let start = self.at;
            if self.tokens.is_empty() {
                self.span.start = start;
            }
            if byte == b' ' {
                self.at += 1;
            } else if self.letter(start) > 0 {
                self.word();
            } else if let Some(end) = self.sign()
                && !self.tokens.is_empty()
            {
                self.span.end = if matches!(byte, b'\n' | b'<') { start } else { self.at };
                return Some(end);
            }
        }
        self.span.end = self.at;
        (!self.tokens.is_empty()).then_some(End::Cut)
    }

    pub fn drop_quotes(&mut self) {
        self.tokens.retain(|it| it.class != Class::Quote);
    }

    /// The length of the letter or digit at this position, or 0.
    #[inline]
    fn letter(&self, at: usize) -> usize {
        match self.text.get(at) {
            Some(byte) if byte.is_ascii_alphanumeric() => 1,
            Some(0x80..) => {
                let letter = self.lower[at..].chars().next().filter(|it| it.is_alphanumeric());
                letter.map_or(0, char::len_utf8)
            }
            _ => 0,
        }
    }

    fn word(&mut self) {
        let start = self.at;
        loop {
            let rest = &self.lower.as_bytes()[self.at..];
            self.at += rest.iter().take_while(|it| it.is_ascii_lowercase()).count();
            match (self.letter(self.at), self.text.get(self.at)) {
                (0, Some(b'-' | b'_')) if self.letter(self.at + 1) > 0 => self.at += 1,
                (0, _) => break,
                (length, _) => self.at += length,
            }
        }
        let (word, rest) = (&self.lower[start..self.at], &self.lower[self.at..]);
        let is_capital = self.text[start].is_ascii_uppercase();
        let contraction = rest.strip_prefix("'t").or_else(|| rest.strip_prefix("’t"));
        let verb = match (word.strip_suffix('n'), contraction) {
            (Some(verb), Some(after)) => {
                self.at += rest.len() - after.len();
                if verb == "ca" { word } else { verb }
            }
            _ if word == "cannot" => "can",
            _ => return self.tokens.push(Token { is_capital, ..Token::word(word) }),
        };
        self.tokens.extend([verb, "not"].map(Token::word));
    }

    /// Takes one sign. Those that mean nothing here, such as bullets, are dropped.
    fn sign(&mut self) -> Option<End> {
        let rest = &self.lower[self.at..];
        let sign = rest.chars().next()?;
        self.at += sign.len_utf8();
        let class = match sign {
            '\n' => return Some(End::Stop),
            '.' | '!' | ';' | '?' => {
                let after = &rest[1..];
                if let Some(outside) = after.strip_prefix(['"', '”']) {
                    // The sentence goes on in `the claim "Pip is wet." is true`.
                    let next = &self.text[self.lower.len() - outside.len()..];
                    if sign == '.' && matches!(next, [b' ', b'a'..=b'z', ..] | [b',', ..]) {
                        return None;
                    }
                    self.at += after.len() - outside.len();
                }
                return Some(if sign == '?' { End::Question } else { End::Stop });
            }
            '\\' => {
                let command =
                    &rest[1..][..rest[1..].bytes().take_while(u8::is_ascii_lowercase).count()];
                self.at += command.len();
                match command {
                    "" if rest[1..].starts_with('\\') => {
                        self.at += 1;
                        return Some(End::Stop);
                    }
                    "" => {
                        self.at +=
                            usize::from(rest[1..].starts_with(['(', ')', '[', ']', ',', ';']));
                        return None;
                    }
                    "item" => return Some(End::Stop),
                    "therefore" | "vdash" => Class::So,
                    "because" => Class::Because,
                    "to" | "rightarrow" | "longrightarrow" | "implies" => Class::Arrow,
                    "land" | "wedge" => Class::And,
                    "lor" | "vee" => Class::Or,
                    "neg" | "lnot" => Class::Not,
                    "n" => return Some(End::Stop),
                    _ => return None,
                }
            }
            '"' | '“' | '”' | '`' => Class::Quote,
            '|' | '—' => Class::Bar,
            '∧' | '&' => Class::And,
            '∨' => Class::Or,
            '¬' => Class::Not,
            '<' => {
                let name =
                    rest[1..].bytes().take_while(|&it| it == b'/' || it.is_ascii_lowercase());
                let end = 1 + name.count();
                let is_tag = rest[end..].starts_with('>');
                self.at += if is_tag { end } else { 0 };
                return is_tag.then_some(End::Stop);
            }
            '-' | '=' if rest[1..].starts_with('>') => Class::Arrow,
            '→' | '⇒' | '⟹' => Class::Arrow,
            '∴' | '⊢' => Class::So,
            '(' | '[' => Class::Open,
            ')' | ']' => Class::Close,
            ',' => Class::Comma,
            ':' => Class::Colon,
            _ => return None,
        };
        self.tokens.push(Token::sign(class));
        None
    }
}

fn class(word: &str) -> Class {
    match word {
        "is" => Class::Is,
        "a" | "an" => Class::Article,
        "are" => Class::Are,
        "the" => Class::The,
        "every" | "each" | "all" | "any" => Class::Every,
        "no" => Class::No,
        "does" | "do" => Class::Do,
        "can" => Class::Can,
        "not" => Class::Not,
        "and" | "but" => Class::And,
        "or" => Class::Or,
        "if" => Class::If,
        "then" => Class::Then,
        "that" | "who" | "which" => Class::That,
        "someone" | "somebody" => Class::Someone,
        "something" => Class::Something,
        "everything" | "everyone" | "anything" | "anyone" => Class::Everything,
        "it" | "he" | "she" => Class::It,
        "they" | "them" => Class::They,
        "thing" | "things" | "people" => Class::Thing,
        "through" | "to" | "with" | "of" | "from" | "at" | "in" | "by" | "for" => {
            Class::Preposition
        }
        "so" | "therefore" | "thus" | "hence" | "consequently" => Class::So,
        "because" | "since" | "as" => Class::Because,
        "we" | "i" | "you" | "this" | "there" | "these" | "whether" | "true" | "false"
        | "unknown" | "assume" | "suppose" | "maybe" | "perhaps" | "what" => Class::Other,
        "only" | "some" | "most" | "many" | "few" | "several" | "none" | "nothing" | "nobody"
        | "almost" | "nearly" | "never" | "rarely" | "seldom" | "hardly" | "scarcely"
        | "barely" | "sometimes" | "occasionally" | "often" | "frequently" | "usually"
        | "mostly" | "mainly" | "generally" | "typically" | "normally" | "partly" | "possibly"
        | "probably" | "potentially" | "likely" | "unlikely" | "except" | "versa" => Class::Limit,
        _ if word.bytes().all(|it| it.is_ascii_digit()) => Class::Number,
        _ => Class::Content,
    }
}
