//! Certified answers for Datalog programs and OWL 2 ontologies.
//!
//! A [`Reasoner`] runs the prover and then the kernel. What it returns is [`Checked`]: the kernel's
//! own result, with the names to read it by.
//!
//! ```
//! use whycert::{Certificate, Document, GoalId, Reasoner, Settings, Statement};
//!
//! let document = Document::parse("bird(tweety). flies(X) :- bird(X).", "birds.dl".as_ref())?;
//! let reasoner = Reasoner::new(&document, Settings::default());
//! let checked = reasoner.prove(&["flies(tweety)"])?;
//! let finding = checked.findings().next().unwrap();
//! assert_eq!(finding.statement, Statement::Entailed(0));
//! assert_eq!(checked.finding_text(finding), "flies(tweety) is entailed");
//!
//! let mut bytes = Vec::new();
//! checked.to_store().write_binary(&mut bytes)?;
//! reasoner.check(Certificate::decode(&bytes)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Document::load`] reads files. [`view`] turns a result into proofs, taxonomies and sets;
//! [`report`] makes text, HTML, Markdown and diagrams of those.
//! To check certificates with no prover, depend on `whycert-check` or `whycert-kernel` alone.

pub mod commands;

use whycert_check::files;

use whycert_report::progress;

pub use files::Files;
pub use whycert_apply as apply;
pub use whycert_certs::{AxiomId, Certificate, FORMAT_VERSION, GoalId};
pub use whycert_check::{Checked, Citation, Error, Proves, Requirement, Result, Stored};
pub use whycert_engine::{
    DebugOptions, Detail, Diagnosis, Explained, Goals, Reasoner, Settings, view,
};
pub use whycert_kernel::{Extent, Finding, Statement};
pub use whycert_prover::Budget;
pub use whycert_prover::explain::{Method, Request, Wanted};
pub use whycert_report as report;
pub use whycert_syntax::{Asked, Document};

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct LibraryGuide;
