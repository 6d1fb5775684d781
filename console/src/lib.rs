//! What `whycert` and `whycert-check` share: their options, the answers on standard output, the
//! exit status, output files, and the limits on time and memory.

mod diagnostic;
pub mod files;
mod lines;
pub mod markup;
mod memory;
mod options;
mod report;
mod timer;
pub mod watchdog;

pub use diagnostic::{describe, source_lines};
pub use lines::{AROUND_NOTES, Lines, note};
pub use memory::MemoryBudget;
pub use options::Options;
pub use report::{Report, Supplied};
pub use timer::stop_after;
