//! A line on the terminal that says what a long run is doing. Unless [`start`] has found a
//! terminal, nothing here has any effect.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run that is shorter than this shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

struct Line {
    bar: ProgressBar,
    facts: Arc<AtomicUsize>,
    items: Arc<AtomicUsize>,
}

static LINE: OnceLock<Line> = OnceLock::new();

/// Shows the line on standard error, from a second on until the answer begins.
pub fn start() {
    if !io::stderr().is_terminal() {
        return;
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3}  {prefix}{wide_msg}");
    let bar = ProgressBar::hidden().with_style(style.expect("the template is fixed"));
    LINE.get_or_init(|| Line { bar, facts: Arc::default(), items: Arc::default() });
    whycert_console::AROUND_NOTES.get_or_init(|| |write| with_bar(|bar| bar.suspend(write)));
    stage("Reading");
    // If no thread is to be had, the run goes on with no line.
    _ = thread::Builder::new().spawn(draw);
}

/// Names the work that begins now, and starts its counts afresh.
pub fn stage(name: impl ToString) {
    let name = name.to_string();
    whycert_console::watchdog::enter(&name);
    if let Some(Line { bar, facts, items }) = LINE.get() {
        [facts, items].iter().for_each(|count| count.store(0, Ordering::Relaxed));
        bar.set_prefix(name);
    }
}

/// Where the prover notes the facts that it has derived.
pub fn facts() -> Option<Arc<AtomicUsize>> {
    LINE.get().map(|line| Arc::clone(&line.facts))
}

/// Where the grader counts its items.
pub fn items() -> Option<Arc<AtomicUsize>> {
    LINE.get().map(|line| Arc::clone(&line.items))
}

fn with_bar(act: impl FnOnce(&ProgressBar)) {
    LINE.get().inspect(|line| act(&line.bar));
}

fn draw() {
    let Some(Line { bar, facts, items }) = LINE.get() else { return };
    thread::sleep(DELAY);
    bar.set_draw_target(ProgressDrawTarget::stderr());
    while !bar.is_finished() {
        bar.set_message(match [items, facts].map(|it| it.load(Ordering::Relaxed) as u64) {
            [0, 0] => String::new(),
            [0, facts] => format!(": {} facts", HumanCount(facts)),
            [items, _] => format!(": {items} so far"),
        });
        bar.tick();
        thread::sleep(TICK);
    }
}

/// Wipes the line for good.
pub fn end() {
    with_bar(ProgressBar::finish_and_clear);
}

/// Standard output. Its first use ends the line, since both may go to one screen.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        end();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        end();
        io::stdout().flush()
    }
}
