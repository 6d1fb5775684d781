//! Puts the engine's results into words and pictures.

mod call;
mod host;
pub mod page;
pub mod progress;
pub mod render;
mod run;
mod showing;
pub mod text;

pub use call::{Reply, call};
pub use host::Process;
pub use run::{INTERRUPT, Proving, Run};
pub use showing::Showing;
