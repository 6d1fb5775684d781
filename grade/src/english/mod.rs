//! The controlled English of the public data sets.
//!
//! `tokens` cuts text into sentences, `grammar` reads one statement, and `discourse` finds the
//! statements in a chain of thought. `triples` reads RuleTaker's notation into the same terms.
//! None of it is trusted: the kernel checks claims about what was read.

pub(crate) mod discourse;
mod grammar;
mod names;
mod paraphrase;
mod spans;
mod stance;
mod statement;
mod tokens;
pub(crate) mod transcript;
pub(crate) mod triples;

pub(crate) use grammar::Grammar;
pub(crate) use names::{NameId, Names, Sort};
pub(crate) use stance::{Retraction, retraction};
pub(crate) use statement::{Literal, MAX_VARIABLES, Statement, Term};
pub(crate) use tokens::{End, Sentences};
