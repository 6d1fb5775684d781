//! The clock and the progress line, as the engine sees them.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use whycert_console::stop_after;
use whycert_engine::{Host, Stage};

use crate::progress;

/// This process.
pub struct Process;

impl Host for Process {
    fn enter(&self, stage: Stage) {
        progress::stage(match stage {
            Stage::Proving => "Proving",
            Stage::Searching => "Searching for sets",
            Stage::Checking => "Checking",
            Stage::Done => "Preparing the answer",
        });
    }

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn alarm(&self, time: Duration, stop: &Arc<AtomicBool>) -> Arc<AtomicBool> {
        stop_after(Some(time), stop)
    }
}
