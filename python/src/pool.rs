//! Work without the GIL, on threads that are renewed after a fork.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use whycert_console::MemoryBudget;
use whycert_report::Control;

use crate::errors::{InternalError, exception};

/// How often a waiting call looks at the memory. It takes the GIL less often, for signals.
const POLL: Duration = Duration::from_millis(10);
const POLLS_PER_SIGNAL_CHECK: u32 = 5;

/// As much as a program's main thread has, which the readers' nesting limits assume.
const STACK_BYTES: usize = 8 << 20;

/// The memory that a call may take, or 0 for the default.
static MEMORY: AtomicU64 = AtomicU64::new(0);

/// Sets the bytes of memory that each later call in this process may take. None is the default.
#[pyfunction]
pub fn limit_memory(size: Option<NonZeroU64>) {
    MEMORY.store(size.map_or(0, NonZeroU64::get), Ordering::Relaxed);
}

/// Runs `work`. It is stopped if it spends the memory budget or if a signal handler raises, as
/// Ctrl-C's does, and the exception follows once it has ended.
pub fn run<T: Send>(
    py: Python,
    work: impl FnOnce(Control) -> whycert::Result<T> + Send,
) -> PyResult<T> {
    let (pool, control) = (pool(py)?, Control::default());
    let mut memory =
        MemoryBudget::for_call(Some(MEMORY.load(Ordering::Relaxed)).filter(|&it| it > 0));
    let mut check = |polls: u32| {
        if memory.excess() > 0 {
            let activity =
                control.deriving.phrase().unwrap_or_else(|| "reading, proving or checking".into());
            let message = format!("{} while {activity}; limit_memory sets it", memory.spent_text());
            return Err(exception(whycert::Error::Undecided(message)));
        }
        if polls.is_multiple_of(POLLS_PER_SIGNAL_CHECK) {
            Python::attach(|py| py.check_signals())
        } else {
            Ok(())
        }
    };
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let ((sender, receiver), own, mut polls) = (mpsc::channel(), control.clone(), 0u32);
            scope.spawn(move |_| _ = sender.send(work(own)));
            loop {
                polls = polls.wrapping_add(1);
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {
                        check(polls).inspect_err(|_| control.stop.store(true, Ordering::Relaxed))?
                    }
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
