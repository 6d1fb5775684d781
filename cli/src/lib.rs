//! Certified answers for Datalog programs and OWL 2 EL ontologies.
//!
//! A [`Reasoner`] runs the prover and then the kernel. What it returns is [`Checked`]: the kernel's
//! own result, with the names to read it by. [`view`] turns that into proofs and taxonomies.
//!
//! ```
//! use whycert::{Document, Reasoner, Settings, Statement};
//!
//! let document = Document::load("../examples/academic.dl".as_ref(), None)?;
//! let checked = Reasoner::new(&document, Settings::default()).prove(&["person(erin)"])?;
//! let finding = checked.findings().next().unwrap();
//! assert_eq!(finding.statement, Statement::Entailed(0));
//! assert_eq!(checked.finding_text(finding), "person(erin) is entailed");
//! # Ok::<(), whycert::Error>(())
//! ```

pub mod apply;
pub mod commands;
mod compare;
mod debug;
mod laconic;
pub mod page;
mod reasoner;
pub mod render;
pub mod text;
pub mod view;

use whycert_check::files;

pub use compare::Detail;
pub use debug::{Diagnosis, Inquiry};
pub use files::Files;
pub use reasoner::{Explained, Goals, Reasoner, Settings};
pub use whycert_check::{Checked, Citation, Error, Result};
pub use whycert_kernel::{Extent, Finding, Statement};
pub use whycert_prover::explain::{Method, Request, Wanted};
pub use whycert_syntax::{Asked, Document};
