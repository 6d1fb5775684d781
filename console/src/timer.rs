//! The clock of `--timeout`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);

/// A flag that is set once the time is up, or `also` is set. The timer ends with the flag's last
/// user, so that a process may make many short runs.
pub fn stop_after(time: Option<Duration>, also: &Arc<AtomicBool>) -> Arc<AtomicBool> {
    let Some(time) = time else { return Arc::clone(also) };
    let (start, flag, also) =
        (Instant::now(), Arc::new(AtomicBool::new(time.is_zero())), Arc::clone(also));
    let stop = Arc::downgrade(&flag);
    thread::spawn(move || {
        let is_waiting = |_: &Duration| stop.strong_count() > 0 && !also.load(Relaxed);
        while let Some(left) = time.checked_sub(start.elapsed()).filter(is_waiting) {
            thread::sleep(left.min(TICK));
        }
        stop.upgrade().inspect(|stop| stop.store(true, Relaxed));
    });
    flag
}
