//! Readers and printers for Datalog programs, OWL ontologies and goals.
//!
//! This crate is trusted for meaning: the kernel checks claims against the theory made here.
//!
//! A [`Document`] is a theory with its names and source positions. Goals are read against it.
//!
//! ```
//! use whycert_certs::AxiomId;
//! use whycert_syntax::Document;
//!
//! let functional = "Prefix(:=<urn:x:>) Ontology(SubClassOf(:Dean :Professor))";
//! let document = Document::parse(functional, "staff.ofn".as_ref())?;
//! assert_eq!(document.axiom_text(AxiomId(0)), "Dean SubClassOf Professor");
//! assert_eq!(document.ask(&["Professor SubClassOf Dean"])?.goal_count(), 1);
//! assert!(document.ask(&["Deen SubClassOf Professor"]).is_err());
//! # Ok::<(), whycert_syntax::Error>(())
//! ```

pub mod datalog;
mod document;
mod error;
mod input;
mod invisible;
mod meaning;
mod misspelling;
pub mod owl;
mod unsupported_formats;

pub use document::{Asked, Document, Overflow, Reading, WordSize, entries};
pub use error::{Error, Place, counted};
pub use input::{MAX_INPUT_BYTES, decode_text, read_bytes, read_text};
pub use invisible::{escape_invisible, is_invisible};
pub use meaning::{Argument, Meaning};
pub use misspelling::resembling;
