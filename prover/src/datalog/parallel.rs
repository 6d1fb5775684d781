//! Threads for large jobs alone: a small one must not even start the pool.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Maps the items, in order.
pub(super) fn map<T: Send, R: Send>(
    parallel: bool,
    items: Vec<T>,
    function: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    if parallel && items.len() > 1 {
        items.into_par_iter().with_max_len(1).map(function).collect()
    } else {
        items.into_iter().map(function).collect()
    }
}

/// Maps the items in parallel, in order. Neighbours on one thread share a state.
pub(super) fn map_with<T: Sync, S, R: Send>(
    items: &[T],
    start: impl Fn() -> S + Sync + Send,
    function: impl Fn(&mut S, &T) -> R + Sync + Send,
) -> Vec<R> {
    items.par_iter().map_init(start, function).collect()
}

/// Locks. Never use rayon under the guard: the thread might steal a task that wants the same lock.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
