//! The clock and the progress line, as the engine sees them.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use whycert_console::stop_after;
use whycert_engine::Host;

use crate::progress;

/// This process.
pub struct Process;

impl Host for Process {
    fn enter(&self, stage: &str) {
        progress::stage(stage);
    }

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn alarm(&self, time: Duration, stop: &Arc<AtomicBool>) -> Arc<AtomicBool> {
        stop_after(Some(time), stop)
    }
}
