//! Ctrl-C.

use std::sync::atomic::Ordering;

use whycert_console::note;
use whycert_report::{INTERRUPT, progress};

/// The first Ctrl-C stops the prover, if there is one. Any other quits, and leaves no file behind
/// that is half written.
pub(super) fn handle_ctrl_c() {
    let mut is_second = false;
    // This fails only if no thread can be started. Ctrl-C then ends the process, as a kill does.
    _ = ctrlc::set_handler(move || match INTERRUPT.get() {
        Some(stop) if !std::mem::replace(&mut is_second, true) => {
            stop.store(true, Ordering::Relaxed);
            note("Stopping, and checking what was found. Press Ctrl-C again to quit.");
        }
        _ => {
            let _held = whycert_console::files::abandon();
            progress::end();
            std::process::exit(3);
        }
    });
}
