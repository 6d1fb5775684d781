//! Ends a program's run at its memory budget, at `--timeout` and at Ctrl-C, in whatever stage.
//!
//! It first asks the prover and the kernel to stop, so that the run ends with its usual answers. A
//! stage that cannot be asked, such as reading, ends with the process. Either way the status is 3,
//! and no file is left half written. Until [`start`] is called, nothing here has any effect.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGABRT, SIGINT};
use signal_hook::flag;

use crate::{MemoryBudget, Options, files, note};

/// After a timeout the kernel gets as long again, and this much more, to check what was found.
pub const GRACE: Duration = Duration::from_secs(5);
/// How long a stage may go on once it should have ended.
const PATIENCE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(10);
const UNDECIDED: i32 = 3;

/// What the watchdog needs from a program that has a prover and a progress line.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// Says more exactly than the stage does what the run is doing, such as "deriving path".
    pub activity: fn() -> Option<String>,
    /// Runs before the process quits.
    pub tidy: fn(),
}

impl Default for Hooks {
    fn default() -> Hooks {
        Hooks { activity: || None, tidy: || () }
    }
}

/// Work that is done with the reason for quitting.
pub type LastAct = Box<dyn Fn(&str) + Send>;

#[derive(Default)]
struct Stages {
    current: String,
    /// How many stages and transfers have begun.
    count: usize,
    /// The files that are being read or written, and since when.
    transfers: Vec<(String, Instant)>,
    last_act: Option<LastAct>,
}

static STAGES: OnceLock<Mutex<Stages>> = OnceLock::new();
static OUT_OF_MEMORY: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static MEMORY_MESSAGE: OnceLock<String> = OnceLock::new();
static PROVER_STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();

fn stages() -> Option<MutexGuard<'static, Stages>> {
    Some(STAGES.get()?.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Starts watching this process.
pub fn start(options: &Options, hooks: Hooks) {
    STAGES.get_or_init(|| Mutex::new(Stages { current: "checking".into(), ..Stages::default() }));
    // An allocation that is refused between two ticks aborts, after a message of its own.
    _ = flag::register_conditional_shutdown(SIGABRT, UNDECIDED, Arc::new(true.into()));
    let (start, memory) = (Instant::now(), MemoryBudget::new(options.memory));
    let watchdog =
        Watchdog { hooks, start, memory, timeout: options.timeout, ctrl_c: Arc::default() };
    let ctrl_c = Arc::clone(&watchdog.ctrl_c);
    // With no thread to be had, Ctrl-C ends the process as a kill does.
    if thread::Builder::new().spawn(move || watchdog.run()).is_ok() {
        _ = flag::register(SIGINT, ctrl_c);
    }
}

/// Names the work that begins now.
pub fn enter(stage: &str) {
    if let Some(mut stages) = stages() {
        (stages.current, stages.count) = (stage.to_lowercase(), stages.count + 1);
    }
}

/// Sets what is done if the process has to quit, in place of what was set before.
pub fn before_quitting(act: Option<LastAct>) {
    if let Some(mut stages) = stages() {
        stages.last_act = act;
    }
}

/// Reads or writes a file, which cannot be asked to stop. `what` is such as "reading a.dl".
pub fn transfer<T>(what: impl Display, work: impl FnOnce() -> T) -> T {
    let Some(mut list) = stages() else { return work() };
    let entry = (what.to_string(), Instant::now());
    list.transfers.push(entry.clone());
    list.count += 1;
    drop(list);
    let result = work();
    stages().iter_mut().for_each(|list| list.transfers.retain(|it| *it != entry));
    result
}

/// The flag that is set when the memory budget is spent.
pub fn out_of_memory() -> &'static Arc<AtomicBool> {
    &OUT_OF_MEMORY
}

/// The flag that is set then too, and by the first Ctrl-C. Until a prover asks for it, Ctrl-C quits.
pub fn prover_stop() -> Arc<AtomicBool> {
    Arc::clone(PROVER_STOP.get_or_init(|| Arc::new(MEMORY_MESSAGE.get().is_some().into())))
}

/// Where the memory budget was spent, if it was.
pub fn memory_message() -> Option<&'static str> {
    MEMORY_MESSAGE.get().map(String::as_str)
}

struct Watchdog {
    hooks: Hooks,
    start: Instant,
    memory: MemoryBudget,
    timeout: Option<Duration>,
    ctrl_c: Arc<AtomicBool>,
}

impl Watchdog {
    fn run(mut self) {
        // When the run was asked to stop, and for Ctrl-C how many stages had begun by then.
        let (mut spent_at, mut interrupted) = (None::<Instant>, None::<(Instant, usize)>);
        loop {
            thread::sleep(TICK);
            let excess = self.memory.excess();
            if excess > 0 || spent_at.is_some() {
                let message = MEMORY_MESSAGE.get_or_init(|| {
                    format!(
                        "{} while {}; --memory sets it",
                        self.memory.spent_text(),
                        self.activity()
                    )
                });
                [Some(&*OUT_OF_MEMORY), PROVER_STOP.get()]
                    .iter()
                    .flatten()
                    .for_each(|it| it.store(true, Relaxed));
                if spent_at.get_or_insert_with(Instant::now).elapsed() > PATIENCE
                    || excess > self.memory.margin()
                {
                    self.quit(message);
                }
            }
            let begun = stages().map_or(0, |it| it.count);
            let is_pressed = self.ctrl_c.swap(false, Relaxed);
            match (interrupted, PROVER_STOP.get()) {
                (None, Some(stop)) if is_pressed => {
                    stop.store(true, Relaxed);
                    note("Stopping, and checking what was found. Press Ctrl-C again to quit.");
                    interrupted = Some((Instant::now(), begun));
                    let now = self.start.elapsed();
                    self.timeout = Some(self.timeout.map_or(now, |it| it.min(now)));
                }
                // A stage that heeds the stop soon gives way to the next.
                _ if is_pressed
                    || interrupted
                        .is_some_and(|(at, then)| then == begun && at.elapsed() > PATIENCE) =>
                {
                    self.quit(format_args!("interrupted while {}", self.activity()));
                }
                _ => {}
            }
            if self.is_overdue() {
                let cause = if interrupted.is_some() { "interrupted" } else { "the time ran out" };
                self.quit(format_args!("{cause} while {}", self.activity()));
            }
        }
    }

    fn is_overdue(&self) -> bool {
        let Some(timeout) = self.timeout else { return false };
        let late = self.start.elapsed().saturating_sub(timeout);
        let is_slow =
            |it: MutexGuard<Stages>| it.transfers.iter().any(|it| it.1.elapsed() > PATIENCE);
        late > PATIENCE
            && (late - PATIENCE > timeout.saturating_add(GRACE) || stages().is_some_and(is_slow))
    }

    fn activity(&self) -> String {
        let Some(stages) = stages() else { return String::new() };
        let transfer = stages.transfers.first().map(|it| it.0.clone());
        transfer.or_else(self.hooks.activity).unwrap_or_else(|| stages.current.clone())
    }

    fn quit(&self, why: impl Display) -> ! {
        let last_act = stages().and_then(|mut it| it.last_act.take());
        last_act.inspect(|act| act(&why.to_string()));
        let _held = files::abandon();
        (self.hooks.tidy)();
        note(format_args!("undecided: {why}"));
        std::process::exit(UNDECIDED);
    }
}
