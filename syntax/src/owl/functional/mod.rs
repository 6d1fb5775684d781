//! OWL 2 functional syntax.

mod lexer;
mod reader;
mod rule;
mod writer;

pub(super) use lexer::{Lexer, Token};
pub(super) use lexer::{closing, unescape};
pub use reader::read;
pub(super) use reader::read_goal;
pub(super) use rule::read_rule;
pub(super) use writer::{Writer, push_escaped, push_iri, write};
