//! What `whycert` and `whycert-check` share: their options, the answers on standard output, the
//! exit status, and output files.

pub mod files;
mod lines;
pub mod markup;
mod options;
mod report;
mod timer;

pub use lines::{AROUND_NOTES, Lines, note};
pub use options::Options;
pub use report::{Report, Supplied};
pub use timer::{set_after, stop_after};
