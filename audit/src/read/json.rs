//! JSON in one flat array.
//!
//! `serde_json` will not do: a proof tree nests as deep as the proof, and Soufflé writes `\;`,
//! raw control characters, and one document after another.

use std::borrow::Cow;
use std::cell::Cell;

use logos::Logos;
use rustc_hash::FxHashSet;

const REPEATED: &str = "is repeated";

#[derive(Clone, Copy, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\n]+")]
enum Token {
    #[token("{")]
    Object,
    #[token("[")]
    Array,
    #[token("}")]
    EndObject,
    #[token("]")]
    EndArray,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("\"", end_string)]
    String,
    #[regex(r"-?[0-9][0-9.eE+-]*|true|false|null")]
    Scalar,
}

/// By hand, since a generated automaton may take a stack frame for each escape.
fn end_string(lexer: &mut logos::Lexer<Token>) -> bool {
    let mut is_escaped = false;
    let end = lexer.remainder().bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.inspect(|end| lexer.bump(end + 1)).is_some()
}

/// What is wrong with a file.
pub(super) struct Flaw {
    pub line: usize,
    pub message: String,
}

struct Node<'a> {
    token: Token,
    text: &'a str,
    line: usize,
    /// The position after its last descendant.
    end: usize,
    /// It is a key that no reader has asked for.
    is_unread: Cell<bool>,
    /// It is a value that a reader passes over on purpose.
    is_ignored: Cell<bool>,
}

/// Values in the order of the text. An object's children are its keys and values in turn.
pub(super) struct Json<'a>(Vec<Node<'a>>);

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    json: &'a Json<'a>,
    position: usize,
}

/// Fails if the JSON that a text starts with has a key twice in one object, at any depth.
pub fn require_distinct_keys(text: &str) -> Result<(), String> {
    match Json::parse(text) {
        Err(Flaw { message, .. }) if message.ends_with(REPEATED) => Err(message),
        _ => Ok(()),
    }
}

impl<'a> Json<'a> {
    /// Refuses a repeated key, since readers differ in which value they take.
    pub fn parse(text: &'a str) -> Result<Json<'a>, Flaw> {
        let (mut nodes, mut keys) = (Vec::<Node>::new(), FxHashSet::default());
        // Each open object or array, with how many children and separators it has had.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let (mut line, mut counted) = (1, 0);
        for (token, span) in Token::lexer(text).spanned() {
            line += text.as_bytes()[counted..span.start].iter().filter(|&&it| it == b'\n').count();
            counted = span.start;
            let flaw = || {
                let shown: String =
                    text[span.start..].chars().take(30).take_while(|&it| it != '\n').collect();
                Flaw { line, message: format!("this is not JSON, at `{shown}`") }
            };
            let token = token.map_err(|()| flaw())?;
            let (parent, count) =
                open.last().map_or((None, 0), |it| (Some(nodes[it.0].token), it.1));
            let in_object = parent == Some(Token::Object);
            let fits = match token {
                Token::EndObject => in_object && (count == 0 || count % 4 == 3),
                Token::EndArray => parent == Some(Token::Array) && (count == 0 || count % 2 == 1),
                Token::Colon => in_object && count % 4 == 1,
                Token::Comma => count % 2 == 1 && !(in_object && count % 4 == 1),
                _ if in_object && count % 4 == 0 => token == Token::String,
                _ => count % 2 == 0,
            };
            fits.then_some(()).ok_or_else(flaw)?;
            open.last_mut().into_iter().for_each(|it| it.1 += 1);
            match token {
                Token::Comma | Token::Colon => {}
                Token::EndObject | Token::EndArray => {
                    let end = nodes.len();
                    open.pop().inspect(|it| nodes[it.0].end = end);
                }
                _ => {
                    let (text, end) = (&text[span], nodes.len() + 1);
                    let is_key = in_object && count % 4 == 0;
                    if is_key && !keys.insert((open[open.len() - 1].0, content(text).ok_or(text))) {
                        return Err(Flaw { line, message: format!("the key {text} {REPEATED}") });
                    }
                    open.extend(
                        matches!(token, Token::Object | Token::Array).then_some((nodes.len(), 0)),
                    );
                    let (is_unread, is_ignored) = (is_key.into(), false.into());
                    nodes.push(Node { token, text, line, end, is_unread, is_ignored });
                }
            }
        }
        if !open.is_empty() || nodes.is_empty() {
            return Err(Flaw { line, message: "the JSON ends too soon".into() });
        }
        Ok(Json(nodes))
    }

    pub fn roots(&'a self) -> impl Iterator<Item = Value<'a>> {
        self.siblings(0, self.0.len())
    }

    /// Each key that was neither read nor ignored, with its line.
    pub fn unread_keys(&self) -> Vec<(usize, &str)> {
        let (mut keys, mut at) = (Vec::new(), 0);
        while let Some(node) = self.0.get(at) {
            keys.extend(node.is_unread.get().then_some((node.line, node.text)));
            at = match node {
                _ if node.is_unread.get() => self.0[at + 1].end,
                _ if node.is_ignored.get() => node.end,
                _ => at + 1,
            };
        }
        keys
    }

    fn siblings(&'a self, start: usize, end: usize) -> impl Iterator<Item = Value<'a>> {
        let within = move |position| Some(position).filter(|&it| it < end);
        std::iter::successors(within(start), move |&it| within(self.0[it].end))
            .map(|position| Value { json: self, position })
    }
}

impl<'a> Value<'a> {
    fn node(self) -> &'a Node<'a> {
        &self.json.0[self.position]
    }

    pub fn line(self) -> usize {
        self.node().line
    }

    pub fn flaw(self, message: impl Into<String>) -> Flaw {
        Flaw { line: self.line(), message: message.into() }
    }

    fn children(
        self,
        token: Token,
        noun: &str,
    ) -> Result<impl Iterator<Item = Value<'a>> + use<'a>, Flaw> {
        if self.node().token != token {
            return Err(self.flaw(format!("expected {noun}")));
        }
        Ok(self.json.siblings(self.position + 1, self.node().end))
    }

    pub fn items(self) -> Result<impl Iterator<Item = Value<'a>>, Flaw> {
        self.children(Token::Array, "a list")
    }

    pub fn optional(self, key: &str) -> Result<Option<Value<'a>>, Flaw> {
        let mut children = self.children(Token::Object, "an object")?;
        while let (Some(name), Some(value)) = (children.next(), children.next()) {
            if name.string()? == key {
                name.node().is_unread.set(false);
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Passes over what the format has under this key, if anything.
    pub fn ignore(self, key: &str) -> Result<(), Flaw> {
        self.optional(key)?.inspect(|it| it.node().is_ignored.set(true));
        Ok(())
    }

    pub fn get(self, key: &str) -> Result<Value<'a>, Flaw> {
        self.optional(key)?.ok_or_else(|| self.flaw(format!("expected the key \"{key}\"")))
    }

    pub fn index(self) -> Result<usize, Flaw> {
        self.node().text.parse().map_err(|_| self.flaw("expected a position from 0"))
    }

    pub fn string(self) -> Result<Cow<'a, str>, Flaw> {
        let Node { token: Token::String, text, .. } = self.node() else {
            return Err(self.flaw("expected a string"));
        };
        content(text).ok_or_else(|| self.flaw("this string has a bad escape"))
    }
}

/// What a string in quotes stands for.
fn content(text: &str) -> Option<Cow<'_, str>> {
    let inside = &text[1..text.len() - 1];
    if inside.contains('\\') { unescape(inside).map(Cow::Owned) } else { Some(inside.into()) }
}

fn unescape(mut rest: &str) -> Option<String> {
    let mut units = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let (letter, after) = after.split_at_checked(1)?;
        let (digits, after) = after.split_at_checked(if letter == "u" { 4 } else { 0 })?;
        units.push(match letter.as_bytes()[0] {
            b'u' => u16::from_str_radix(digits, 16).ok()?,
            b'b' => 8,
            b'f' => 12,
            b'n' => 10,
            b'r' => 13,
            b't' => 9,
            byte @ (b'"' | b'\\' | b'/' | b';') => byte.into(),
            _ => return None,
        });
        rest = after;
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).ok()
}
