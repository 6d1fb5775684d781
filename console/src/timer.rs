//! The clock of `--timeout`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// A flag that is set once the time is up.
pub fn stop_after(time: Option<Duration>) -> Arc<AtomicBool> {
    let stop = Arc::default();
    set_after(&stop, time);
    stop
}

/// Sets the flag once the time is up. The timer ends with the flag's last user, so that a process
/// may make many short runs.
pub fn set_after(stop: &Arc<AtomicBool>, time: Option<Duration>) {
    let Some(time) = time else { return };
    if time.is_zero() {
        return stop.store(true, Ordering::Relaxed);
    }
    let (start, stop) = (Instant::now(), Arc::downgrade(stop));
    thread::spawn(move || {
        while let Some(left) = time.checked_sub(start.elapsed()).filter(|_| stop.strong_count() > 0)
        {
            thread::sleep(left.min(Duration::from_millis(50)));
        }
        stop.upgrade().inspect(|stop| stop.store(true, Ordering::Relaxed));
    });
}
