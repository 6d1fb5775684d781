//! Errors at an offset of the text, and the guard against runaway expansion.

use std::path::Path;

use crate::escape_invisible;
use crate::{Error, Place};

/// An error whose line and column have not been worked out.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub at: usize,
    pub message: String,
}

const UNSUPPORTED: &str = "not supported: ";
const UNSAFE: &str = "unsafe rule: ";

impl Fault {
    pub fn unsupported(at: usize, construct: &str) -> Fault {
        Fault { at, message: format!("{UNSUPPORTED}{construct}") }
    }

    pub fn is_unsupported(&self) -> bool {
        self.message.starts_with(UNSUPPORTED)
    }

    pub fn is_unsafe(&self) -> bool {
        self.message.starts_with(UNSAFE)
    }

    pub fn place(self, file: &Path, text: &str) -> Error {
        Place::at(file, text, self.at).error(escape_invisible(&self.message))
    }
}

pub(super) fn fault<T>(at: usize, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { at, message: message.into() })
}

pub(super) fn unsupported<T>(at: usize, construct: &str) -> Result<T, Fault> {
    Err(Fault::unsupported(at, construct))
}

pub(super) fn unsafe_rule<T>(at: usize, cause: &str) -> Result<T, Fault> {
    fault(at, format!("{UNSAFE}{cause}"))
}

/// `1 column`, `2 columns`.
/// Work left for expanding a text's clauses. Disjunction, several heads and witnesses all copy
/// bodies, so that a short text could otherwise fill the memory.
pub(super) struct Allowance {
    whole: usize,
    spent: usize,
}

impl Allowance {
    pub fn for_text(text: &str) -> Allowance {
        let mut allowance = Allowance { whole: 1 << 21, spent: 0 };
        allowance.add_text(text.len());
        allowance
    }

    pub fn add_text(&mut self, bytes: usize) {
        self.whole = self.whole.saturating_add(bytes.saturating_mul(4));
    }

    /// The same allowance for the next stage.
    pub fn renewed(&self) -> Allowance {
        Allowance { whole: self.whole, spent: 0 }
    }

    pub fn spend_on_text(&mut self, copied: &str, at: usize) -> Result<(), Fault> {
        self.spend(copied.len() / 32, at)
    }

    pub fn spend(&mut self, work: usize, at: usize) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(work);
        if self.spent > self.whole {
            return fault(
                at,
                "the program expands past the limit here; give repeated parts a relation of their own",
            );
        }
        Ok(())
    }
}
