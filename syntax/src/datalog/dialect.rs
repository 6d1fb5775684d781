//! The three input languages, and which of them a file is in.

use std::path::Path;

use whycert_certs::datalog::Arithmetic;

use super::lexer::{Lexer, Token};
use super::parser::Host;
use crate::{Overflow, Reading, WordSize};

/// A language of Datalog programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The textbook notation: `path(X, Y) :- edge(X, Y), not blocked(Y).`
    Classic,
    /// Soufflé's language, with declarations.
    Souffle,
    /// Nemo's language.
    Nemo,
}

impl Dialect {
    /// Nemo if the name ends in `.rls` or `.rls.gz`; else Soufflé if the text has one of its
    /// directives, or its preprocessor's, outside comments and strings; else classic.
    pub fn of(name: &Path, text: &str) -> Dialect {
        let has_host = Host::of(name).is_some();
        let name = name.to_string_lossy().to_lowercase();
        if name.trim_end_matches(".gz").ends_with(".rls") {
            return Dialect::Nemo;
        }
        let mut lexer = Lexer::new(text, Dialect::Souffle);
        loop {
            match lexer.advance() {
                Ok(Token::Directive(_)) => return Dialect::Souffle,
                Ok(Token::Sign("#")) if !has_host => {
                    if let Ok(Token::Word("include" | "define" | "if" | "ifdef" | "ifndef")) =
                        lexer.advance()
                    {
                        return Dialect::Souffle;
                    }
                }
                Ok(Token::End) => return Dialect::Classic,
                Ok(Token::Sign("%")) | Err(_) => lexer.skip_line(),
                Ok(_) => {}
            }
        }
    }

    pub(super) fn arithmetic(self, reading: &Reading, host: Option<Host>) -> Arithmetic {
        match (self, reading.overflow, reading.word_size) {
            (Dialect::Souffle, Overflow::Error, WordSize::Bits32) => Arithmetic::Checked32,
            (Dialect::Souffle, Overflow::Wrap, WordSize::Bits32) => Arithmetic::Wrapping32,
            (Dialect::Souffle, Overflow::Wrap, WordSize::Bits64) => Arithmetic::Wrapping64,
            _ if host == Some(Host::Clingo) => Arithmetic::Checked32,
            _ => Arithmetic::Checked64,
        }
    }

    /// What starts a comment that runs to the end of its line.
    pub(super) fn comment(self) -> &'static str {
        if self == Dialect::Souffle { "//" } else { "%" }
    }
}
