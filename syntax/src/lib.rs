//! Readers and printers for Datalog programs, OWL ontologies and goals.
//!
//! This crate is trusted for meaning: the kernel checks claims against the theory made here.

pub mod datalog;
mod document;
mod error;
mod input;
pub mod owl;

pub use document::{Asked, Document, entries};
pub use error::{Error, Place};
pub use input::{MAX_INPUT_BYTES, decode_text, read_bytes, read_text};
