//! Turns what someone else claims into evidence for the kernel.

mod fault;

pub use fault::{Fault, Observed, diagnose};
