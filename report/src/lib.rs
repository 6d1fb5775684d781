//! From a question to its answer in any format.
//!
//! 1. A function of [`questions`] asks the engine, and gives its [`Run`] a verdict and JSON fields.
//! 2. [`evidence`] words what lies behind the verdict, as the blocks of a [`document`].
//! 3. A [`format`](mod@format) draws those blocks: as text, Markdown, HTML, DOT or Mermaid.

mod answer;
mod call;
pub mod document;
pub mod evidence;
pub mod format;
mod host;
mod no_answer_page;
pub mod progress;
pub mod questions;
mod run;
mod taxonomy_files;

pub use answer::Showing;
pub use call::{Control, Reply, call};
pub use host::Process;
pub use run::{Proving, Run, watch};
