//! The tokens of the C preprocessor, which are not Soufflé's: `?x` is two, and `1.a` is one.

use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    String,
    Mark,
    /// White space within a line, a comment, or a backslash with the line end that it takes away.
    Blank,
    LineEnd,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub class: Class,
    pub text: Rc<str>,
    pub follows_blank: bool,
    /// The name of a macro that was met within its own expansion is never expanded.
    pub is_final: bool,
}

impl Token {
    pub fn new(class: Class, text: &str) -> Token {
        Token { class, text: text.into(), follows_blank: false, is_final: false }
    }

    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }
}

const LONG_MARKS: [&str; 10] = ["...", "##", "&&", "||", "<<", ">>", "<=", ">=", "==", "!="];

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A position in a text.
#[derive(Clone)]
pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next token or blank, as it is written.
    pub fn advance(&mut self) -> Option<(Class, &'a str)> {
        let rest = self.rest();
        let first = rest.chars().next()?;
        let run = |test: &dyn Fn(char) -> bool| rest.find(|c| !test(c)).unwrap_or(rest.len());
        let (class, length) = match first {
            '\n' => (Class::LineEnd, 1),
            '\\' if rest.starts_with("\\\n") => (Class::Blank, 2),
            '/' if rest.starts_with("//") => (Class::Blank, line_length(rest)),
            '/' if rest.starts_with("/*") => {
                (Class::Blank, rest[2..].find("*/").map_or(rest.len(), |length| length + 4))
            }
            '"' => string_length(rest).map_or((Class::Mark, 1), |length| (Class::String, length)),
            '0'..='9' => (Class::Number, run(&|c| is_word_char(c) || c == '.')),
            _ if is_word_char(first) => (Class::Word, run(&is_word_char)),
            _ if first.is_whitespace() => (Class::Blank, run(&|c| c.is_whitespace() && c != '\n')),
            _ => {
                let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
                (Class::Mark, long.map_or(first.len_utf8(), |mark| mark.len()))
            }
        };
        self.at += length;
        Some((class, &rest[..length]))
    }

    /// The next token. At the end of a line that is none, unless it may be on a later one.
    pub fn token(&mut self, crosses_lines: bool) -> Option<Token> {
        let mut follows_blank = false;
        loop {
            if !crosses_lines && self.rest().starts_with('\n') {
                return None;
            }
            match self.advance()? {
                (Class::Blank, "\\\n") => {}
                (Class::Blank | Class::LineEnd, _) => follows_blank = true,
                (Class::String, text) => {
                    let token = Token::new(Class::String, &text.replace("\\\n", ""));
                    return Some(Token { follows_blank, ..token });
                }
                (class, text) => return Some(Token { follows_blank, ..Token::new(class, text) }),
            }
        }
    }

    /// The tokens up to the end of the line.
    pub fn line(&mut self) -> Vec<Token> {
        std::iter::from_fn(|| self.token(false)).collect()
    }
}

/// Up to the first line end that no backslash takes away.
fn line_length(text: &str) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    ends.find(|&end| !text[..end].ends_with('\\')).unwrap_or(text.len())
}

fn string_length(text: &str) -> Option<usize> {
    let mut length = 1;
    loop {
        length += match text.as_bytes().get(length)? {
            b'"' => return Some(length + 1),
            b'\n' => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
}

/// The tokens as text that has just these tokens.
pub(super) fn spelled(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        let would_merge = (text.ends_with(is_word_char) && token.text.starts_with(is_word_char))
            || (text.ends_with('/') && token.text.starts_with(['/', '*']));
        if (token.follows_blank && !text.is_empty()) || would_merge {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}
