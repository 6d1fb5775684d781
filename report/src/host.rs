//! The clock and the progress line, as the engine sees them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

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
        let (start, stop, alarm) = (Instant::now(), Arc::clone(stop), Arc::<AtomicBool>::default());
        let bell = Arc::clone(&alarm);
        thread::spawn(move || {
            while start.elapsed() < time && !stop.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(20));
            }
            bell.store(true, Ordering::Relaxed);
        });
        alarm
    }
}
