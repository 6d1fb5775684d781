//! The tokens of all three dialects.

use std::net::Ipv4Addr;
use std::ops::Range;

use super::Dialect::{self, Classic, Nemo, Souffle};
use super::fault::{Fault, fault, unsupported};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// An identifier; in Nemo, with its prefix.
    Word(&'a str),
    /// A word that is a variable by its first character. Soufflé has none.
    Variable(&'a str),
    Number(u64),
    /// Soufflé's `10.0.0.1`, as the number that it stands for.
    Address(i32),
    /// Soufflé's `1u`.
    Unsigned(u64),
    /// A number with a fraction or an exponent, as it is written. In Nemo it may end in `f` or `d`.
    Float(&'a str),
    /// The inside of a string, escapes and all.
    String(&'a str),
    /// The inside of `'a name'` or `<an-iri>`, escapes and all.
    Name(&'a str),
    /// The language after a string, without its `@`.
    Language(&'a str),
    /// Soufflé's `.decl` or Nemo's `@import`, without the mark.
    Directive(&'a str),
    Sign(&'static str),
    End,
}

/// A sign comes before any that it starts with.
const SIGNS: &[&str] = &[
    "(", ")", ",", ".", ":-", ";", "!=", "<=", ">=", "<:", "<>", "=<", "==", "=:=", "=\\=", "\\==",
    "\\=", "\\+", "?-", "^^", "<", ">", "=", "!", "~", "+", "-", "*", "/", "%", "^", ":", "{", "}",
    "[", "]", "|", "#", "@", "$", "?",
];

const SOUFFLE_DIRECTIVES: &[&str] = &[
    "comp",
    "decl",
    "functor",
    "include",
    "init",
    "input",
    "lattice",
    "limitsize",
    "number_type",
    "once",
    "output",
    "override",
    "plan",
    "pragma",
    "printsize",
    "symbol_type",
    "type",
];

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    pub text: &'a str,
    /// The last token read, and where it is.
    pub token: Token<'a>,
    pub span: Range<usize>,
    /// Whether a backslash escapes. In Nemo's programs it does not.
    pub escapes: bool,
    dialect: Dialect,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Lexer<'a> {
        Lexer { text, token: Token::End, span: 0..0, escapes: dialect != Nemo, dialect }
    }

    /// Reads the next token.
    pub fn advance(&mut self) -> Result<Token<'a>, Fault> {
        self.skip_blanks()?;
        let (token, length) = self.scan(self.rest())?;
        self.span.end += length;
        self.token = token;
        Ok(token)
    }

    pub fn skip_line(&mut self) {
        self.span.end += self.rest().find('\n').unwrap_or(self.rest().len());
    }

    fn rest(&self) -> &'a str {
        &self.text[self.span.end..]
    }

    fn skip_blanks(&mut self) -> Result<(), Fault> {
        // After an operand, `//` would be Prolog's division.
        let slashes = self.dialect == Souffle
            || matches!(self.token, Token::End | Token::Sign("." | "," | ";" | ":-"));
        loop {
            let rest = self.rest().trim_start();
            let at = self.text.len() - rest.len();
            self.span = at..at;
            if (slashes && rest.starts_with("//"))
                || (self.dialect != Souffle && rest.starts_with('%'))
            {
                self.skip_line();
                if self.dialect == Classic && opens_clingo_block(rest) {
                    return fault(
                        at,
                        "clingo's block comments are not supported; start each line with `%`",
                    );
                }
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let Some(length) = comment.find("*/") else {
                    self.span.end = self.text.len();
                    return fault(at, "this comment is never closed");
                };
                self.span.end += length + 4;
            } else {
                return Ok(());
            }
        }
    }

    /// The token that `rest` starts with, and its length.
    fn scan(&self, rest: &'a str) -> Result<(Token<'a>, usize), Fault> {
        let Some(first) = rest.chars().next() else { return Ok((Token::End, 0)) };
        let after = &rest[first.len_utf8()..];
        // In Nemo, `<` compares if it follows an operand and otherwise opens an IRI.
        let compares = || match self.token {
            Token::Word(word) => {
                self.text[..self.span.start].trim_end().trim_end_matches(word).ends_with('$')
            }
            token => matches!(
                token,
                Token::Variable(_)
                    | Token::Number(_)
                    | Token::Float(_)
                    | Token::String(_)
                    | Token::Sign(")")
            ),
        };
        match (first, self.dialect) {
            ('0'..='9', _) => self.number(rest),
            ('"', Nemo) if rest.starts_with("\"\"\"") => match rest[3..].split_once("\"\"\"") {
                Some((inside, _)) => Ok((Token::String(inside), inside.len() + 6)),
                None => fault(self.span.start, "this string is never closed"),
            },
            ('=', Nemo) => Ok((Token::Sign("="), 1)),
            ('"', _) => self.quotation(after, b'"', Token::String),
            ('\'', Classic) => self.quotation(after, b'\'', Token::Name),
            ('<', Nemo) if !compares() => self.quotation(after, b'>', Token::Name),
            ('.', Souffle) if self.is_directive(after) => Ok(self.marked(rest, Token::Directive)),
            ('@', Nemo)
                if matches!(self.token, Token::String(_))
                    && self.text[..self.span.start].ends_with('"') =>
            {
                let length = after
                    .find(|c: char| !c.is_ascii_alphanumeric() && c != '-')
                    .unwrap_or(after.len());
                Ok((Token::Language(&after[..length]), length + 1))
            }
            ('@', Nemo) => Ok(self.marked(rest, Token::Directive)),
            ('?', Nemo) if !self.word(after).is_empty() => {
                let length = 1 + self.word(after).len();
                Ok((Token::Variable(&rest[..length]), length))
            }
            (':', Nemo) if !after.starts_with('-') => Ok(self.identifier(rest)),
            ('?', Souffle) | ('_', _) => Ok(self.identifier(rest)),
            _ if first.is_alphabetic() => Ok(self.identifier(rest)),
            _ => match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
                Some(sign) => Ok((Token::Sign(sign), sign.len())),
                None => fault(self.span.start, format!("unexpected character `{first}`")),
            },
        }
    }

    fn word(&self, rest: &'a str) -> &'a str {
        let continues = |c: char| {
            c.is_alphanumeric()
                || matches!((c, self.dialect), ('_', _) | ('?', Souffle) | ('%', Nemo))
        };
        &rest[..rest.find(|c| !continues(c)).unwrap_or(rest.len())]
    }

    fn marked(&self, rest: &'a str, token: fn(&'a str) -> Token<'a>) -> (Token<'a>, usize) {
        let word = self.word(&rest[1..]);
        (token(word), word.len() + 1)
    }

    /// `a(1).input(2).` is two facts, and `a.type` in `r(x: a.type)` is a name.
    fn is_directive(&self, after_dot: &'a str) -> bool {
        let word = self.word(after_dot);
        let after = &after_dot[word.len()..];
        SOUFFLE_DIRECTIVES.contains(&word)
            && !after.starts_with([')', ',', '.'])
            && !after.trim_start().starts_with('(')
    }

    fn identifier(&self, rest: &'a str) -> (Token<'a>, usize) {
        let mut length = self.word(rest).len();
        if self.dialect == Nemo
            && let Some(local) = rest[length..].strip_prefix(':')
            && !local.starts_with('-')
        {
            length += 1 + self.word(local).len();
        }
        let word = &rest[..length];
        let token = if word == "_" {
            Token::Sign("_")
        } else if self.dialect == Classic
            && word.starts_with(|c: char| c.is_uppercase() || c == '_')
        {
            Token::Variable(word)
        } else {
            Token::Word(word)
        };
        (token, length)
    }

    fn number(&self, rest: &'a str) -> Result<(Token<'a>, usize), Fault> {
        let at = self.span.start;
        let (radix, start) = match rest.as_bytes() {
            [b'0', b'x', ..] => (16, 2),
            [b'0', b'o', ..] => (8, 2),
            [b'0', b'b', ..] => (2, 2),
            _ => (10, 0),
        };
        let end =
            rest[start..].find(|c: char| !c.is_digit(radix)).map_or(rest.len(), |n| n + start);
        match rest.as_bytes()[end..] {
            [b'.', b'0'..=b'9', ..] if self.dialect == Souffle => {
                let is_digit = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
                let length = (end..).find(|&at| {
                    !(is_digit(at) || (rest[at..].starts_with('.') && is_digit(at + 1)))
                });
                let written = &rest[..length.unwrap_or(end)];
                let address =
                    written.parse().map(|it: Ipv4Addr| Token::Address(it.to_bits().cast_signed()));
                Ok((address.unwrap_or(Token::Float(written)), written.len()))
            }
            [b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9' | b'-' | b'+', ..]
                if self.dialect == Nemo && radix == 10 =>
            {
                let length = float_length(rest.as_bytes());
                Ok((Token::Float(&rest[..length]), length))
            }
            [b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9' | b'-' | b'+', ..] => unsupported(
                at,
                if self.dialect == Souffle { "an exponent in a number" } else { "floats" },
            ),
            [b'-' | b'/', ..] if starts_with_date(rest) => {
                fault(at, "this date would be computed as a number; quote the date")
            }
            _ if self.dialect == Classic && radix == 10 && end > 1 && rest.starts_with('0') => {
                fault(at, "this number would lose the zeros in front; quote it, or leave them out")
            }
            ref after => match u64::from_str_radix(&rest[start..end], radix) {
                Ok(number) if self.dialect == Souffle && after.starts_with(b"u") => {
                    Ok((Token::Unsigned(number), end + 1))
                }
                Ok(number) => Ok((Token::Number(number), end)),
                Err(cause) => fault(at, format!("bad number: {cause}")),
            },
        }
    }

    fn quotation(
        &self,
        inside: &'a str,
        close: u8,
        token: fn(&'a str) -> Token<'a>,
    ) -> Result<(Token<'a>, usize), Fault> {
        let mut length = 0;
        let has_lines = self.dialect == Nemo && close == b'"';
        while let Some(&byte) =
            inside.as_bytes().get(length).filter(|&&byte| has_lines || byte != b'\n')
        {
            if byte == close {
                return Ok((token(&inside[..length]), length + 2));
            }
            length += if byte == b'\\' && self.escapes { 2 } else { 1 };
        }
        fault(self.span.start, format!("the closing `{}` is missing on this line", close as char))
    }
}

/// That of `1.5`, `1e-3` or `1.5f` at the start of the text.
fn float_length(text: &[u8]) -> usize {
    let digits =
        |from: usize| from + text[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    let mut end = digits(0);
    if let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = digits(end + 1);
    }
    if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] =
        text[end..]
    {
        end = digits(end + 2);
    }
    end + usize::from(matches!(text.get(end), Some(b'f' | b'd')))
}

/// Whether the text starts as `2024-01-15`, `1/15/2024` or `2024-01` do.
fn starts_with_date(text: &str) -> bool {
    let parts = text.bytes().take(12).take_while(|it| it.is_ascii_digit() || b"-/".contains(it));
    let start = &text[..parts.count()];
    match start.split(['-', '/']).collect::<Vec<_>>()[..] {
        [year, month] => year.len() == 4 && month.len() == 2 && month.starts_with('0'),
        [first, second, third] => {
            matches!([first, second, third].map(str::len), [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4])
        }
        _ => false,
    }
}

/// Whether the text starts with `%*`, and has code that only a line comment would leave in.
fn opens_clingo_block(text: &str) -> bool {
    let Some((inside, after)) = text.strip_prefix("%*").and_then(|it| it.split_once("*%")) else {
        return false;
    };
    let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('%');
    inside.lines().skip(1).any(is_code)
        || after.lines().next().is_some_and(|it| is_code(it) || it.contains("%*"))
}
