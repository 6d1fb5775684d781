//! The tokens of functional syntax.

use std::borrow::Cow;
use std::path::Path;

use memchr::{memchr, memchr2};

use crate::{Error, Place};

/// The rest of a line that is longer than this is not taken for a comment.
const MAX_COMMENT_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword, which may be empty, and its opening parenthesis.
    Open(&'a str),
    Close,
    /// A name or a number as written, with any angle brackets or single quotes.
    Word(&'a str),
    /// What is between double quotes, escapes included.
    Quoted(&'a str),
    /// A language tag without its `@`.
    Language(&'a str),
    /// `^^`
    Carets,
    End,
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub text: &'a str,
    pub path: &'a Path,
    /// Where the latest token begins.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, path: &'a Path) -> Lexer<'a> {
        Lexer { text, path, start: 0, end: 0 }
    }

    /// An error at the latest token.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.start, message)
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        Place::at(self.path, self.text, offset).error(message)
    }

    /// An error which says that the latest token is not what was wanted.
    pub fn expected(&self, wanted: &str) -> Error {
        let token: String = self.text[self.start..self.end].chars().take(60).collect();
        if token.is_empty() {
            return self.error(format!("expected {wanted}, but the text ends"));
        }
        self.error(format!("expected {wanted}, not {token:?}"))
    }

    /// The first byte of the next token.
    pub fn peek(&mut self) -> Option<u8> {
        let next = self.after_blanks();
        self.text.as_bytes().get(next).copied()
    }

    pub fn next(&mut self) -> Result<Token<'a>, Error> {
        self.start = self.after_blanks();
        let rest = &self.text[self.start..];
        let (token, len) = match rest.as_bytes() {
            [] => (Token::End, 0),
            [b'(', ..] => (Token::Open(""), 1),
            [b')', ..] => (Token::Close, 1),
            [b'^', b'^', ..] => (Token::Carets, 2),
            [b'<', ..] => {
                let last = memchr2(b'>', b'\n', rest.as_bytes())
                    .filter(|&at| rest.as_bytes()[at] == b'>')
                    .ok_or_else(|| self.error("this IRI has no closing >"))?;
                (Token::Word(&rest[..=last]), last + 1)
            }
            [quote @ (b'"' | b'\''), ..] => {
                let last = closing(*quote, rest.as_bytes())
                    .ok_or_else(|| self.error("this quotation mark is never closed"))?;
                let token = match quote {
                    b'"' => Token::Quoted(&rest[1..last]),
                    _ => Token::Word(&rest[..=last]),
                };
                (token, last + 1)
            }
            [b'@', ..] => {
                let word = first_word(rest);
                (Token::Language(&word[1..]), word.len())
            }
            _ => {
                let word = first_word(rest);
                self.end = self.start + word.len();
                // In `HasKey(:C (:r) ())` a name comes before a parenthesis.
                let next = self.after_blanks();
                if self.text[next..].starts_with('(') && !word.contains(':') {
                    (Token::Open(word), next + 1 - self.start)
                } else {
                    (Token::Word(word), word.len())
                }
            }
        };
        self.end = self.start + len;
        Ok(token)
    }

    /// Moves past the parenthesis that closes the annotation most lately opened.
    pub fn skip_to_close(&mut self) -> Result<(), Error> {
        let start = self.start;
        let mut open = 1_usize;
        while open > 0 {
            match self.next()? {
                Token::Open("Annotation" | "") => open += 1,
                // An axiom or an import would be lost in it.
                Token::Open(_) => return Err(self.expected("the ) that closes the annotation")),
                Token::Close => open -= 1,
                Token::End => return Err(self.error_at(start, "a parenthesis is never closed")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the latest token has a `#` that could as well begin a comment. To the W3C's grammar
    /// it does, and to the OWL API it does not. Only one reading has balanced parentheses, unless
    /// they are balanced in the rest of the line.
    pub fn may_hold_comment(&self) -> bool {
        let Some(at) = memchr(b'#', &self.text.as_bytes()[self.start..self.end]) else {
            return false;
        };
        let rest = self.text[self.start + at..].bytes().take(MAX_COMMENT_BYTES);
        let (mut open, mut ends) = (0_isize, false);
        for byte in rest {
            open += isize::from(byte == b'(') - isize::from(byte == b')');
            ends = byte == b'\n';
            if ends {
                break;
            }
        }
        ends && open == 0
    }

    fn after_blanks(&self) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = self.end;
        loop {
            match bytes.get(at) {
                Some(b'#') => at += memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at),
                Some(byte) if byte.is_ascii_whitespace() => at += 1,
                _ => return at,
            }
        }
    }
}

fn first_word(text: &str) -> &str {
    let ends = |byte: u8| byte <= b' ' || matches!(byte, b'(' | b')' | b'<' | b'"');
    &text[..text.bytes().skip(1).position(ends).map_or(text.len(), |at| at + 1)]
}

/// The position of the quotation mark that closes the one with which `text` begins.
pub fn closing(quote: u8, text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr2(quote, b'\\', text.get(at..)?)?;
        if text[at] == quote {
            return Some(at);
        }
        at += 2;
    }
}

/// Undoes `\\`, `\"`, `\'` and `\u{hex}`. Any other backslash stands for itself.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if memchr(b'\\', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, len) = escape(after).unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(character);
        rest = &after[len..];
    }
    Cow::Owned(plain + rest)
}

/// The meaning and length of the escape with which `text`, which follows a backslash, begins.
fn escape(text: &str) -> Option<(char, usize)> {
    if let Some(character @ ('\\' | '"' | '\'')) = text.chars().next() {
        return Some((character, 1));
    }
    let code = text.strip_prefix("u{")?;
    let digits = code.bytes().take(7).position(|byte| byte == b'}')?;
    Some((char::from_u32(u32::from_str_radix(&code[..digits], 16).ok()?)?, digits + 3))
}
