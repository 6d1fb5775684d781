//! Errors at an offset of the text, and the guard against runaway expansion.

use std::path::Path;

use crate::escape_invisible;
use crate::{Error, Place};

/// An error whose line and column have not been worked out.
#[derive(Debug)]
pub(super) struct Fault {
    pub at: usize,
    pub message: String,
}

impl Fault {
    pub fn place(self, file: &Path, text: &str) -> Error {
        Place::at(file, text, self.at).error(escape_invisible(&self.message))
    }
}

pub(super) fn fault<T>(at: usize, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { at, message: message.into() })
}

pub(super) fn unsupported<T>(at: usize, construct: &str) -> Result<T, Fault> {
    fault(at, format!("not supported: {construct}"))
}

/// `1 column`, `2 columns`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Work left for expanding a text's clauses. Disjunction, several heads and witnesses all copy
/// bodies, so that a short text could otherwise fill the memory.
pub(super) struct Allowance(usize);

impl Allowance {
    pub fn for_text(text: &str) -> Allowance {
        Allowance(text.len().saturating_mul(4).saturating_add(1 << 21))
    }

    pub fn spend_on_text(&mut self, copied: &str, at: usize) -> Result<(), Fault> {
        self.spend(copied.len() / 32, at)
    }

    pub fn spend(&mut self, work: usize, at: usize) -> Result<(), Fault> {
        let Some(left) = self.0.checked_sub(work) else {
            return fault(
                at,
                "the program expands past the limit here; give repeated parts a relation of their own",
            );
        };
        self.0 = left;
        Ok(())
    }
}
