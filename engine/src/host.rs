//! What a program may lend the engine: a display of progress, and a clock.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// The program around a [`crate::Reasoner`]. By default it shows nothing, and no time passes.
pub trait Host: Sync {
    /// Hears that a stage begins, such as "Checking".
    fn enter(&self, _stage: &str) {}

    /// The time since any fixed moment.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// A flag that is set after so much time, or once `stop` is.
    fn alarm(&self, _: Duration, stop: &Arc<AtomicBool>) -> Arc<AtomicBool> {
        Arc::clone(stop)
    }
}

impl Host for () {}
