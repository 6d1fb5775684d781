//! Work without the GIL, on threads that are renewed after a fork.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{InternalError, exception};

/// How often a waiting call lets Python handle signals.
const POLL: Duration = Duration::from_millis(50);

/// As much as a program's main thread has, which the readers' nesting limits assume.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work`. If a signal handler raises, as Ctrl-C's does, the flag is set and the exception
/// follows once the work has ended.
pub fn run<T: Send>(
    py: Python,
    work: impl FnOnce(Arc<AtomicBool>) -> whycert::Result<T> + Send,
) -> PyResult<T> {
    let (pool, stop) = (pool(py)?, Arc::<AtomicBool>::default());
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let ((sender, receiver), flag) = (mpsc::channel(), Arc::clone(&stop));
            scope.spawn(move |_| _ = sender.send(work(flag)));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| stop.store(true, Ordering::Relaxed))?,
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(InternalError::new_err("whycert panicked; please report this"));
                    }
                }
            }
        })
    })
}

/// This process's pool. A forked child has none of its parent's threads, so it would wait for ever
/// on rayon's global pool. The lock is taken only with the GIL, and so is never held at a fork.
fn pool(_: Python) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some((_, pool)) = known.filter(|it| it.0 == process) {
        return Ok(pool);
    }
    let built = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = built.map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(known.insert((process, Box::leak(Box::new(pool)))).1)
}
