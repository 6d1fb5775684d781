//! Files in, verdict out, with no prover.
//!
//! [`check`] reads a certificate's goals against the user's own theory and runs the kernel. The
//! rest of this crate puts the result into words and writes it out; `whycert` shares all of it.

mod checked;
pub mod command;
mod error;
pub mod files;
pub mod gate;
mod lines;
pub mod markup;
mod model;
mod options;
mod report;
mod requirement;
mod steps;
mod wording;

pub use checked::{Checked, Seconds, check, read_certificate};
pub use error::{Error, Rejected, Result};
pub use lines::{Lines, note};
pub use model::{Table, Tables};
pub use options::{Options, set_after, stop_after};
pub use report::{Report, Supplied, Verdict};
pub use requirement::{Proves, Requirement};
pub use steps::el_citations;
pub use wording::{Citation, counted, limit_text, reason};
