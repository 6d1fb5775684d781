//! What every command works with: the report, the files and the limits.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use whycert_console::files::{Content, Files};
use whycert_console::watchdog::{self, GRACE, Hooks};
use whycert_console::{Options, Report, stop_after};
use whycert_engine::{Reasoner, Settings};
use whycert_functors::Libraries;
use whycert_prover::datalog::{Functors, Guide};
use whycert_prover::{Budget, Deriving};
use whycert_syntax::{Document, Reading};
use whycert_verdict::{Checked, Error, Result};

use super::call::Caller;
use crate::Showing;
use crate::document::Page;
use crate::host::Process;
use crate::no_answer_page::StandIn;
use crate::progress;

/// The shared options that `whycert-check` lacks.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Shared options", about = None, long_about = None)]
pub struct Proving {
    /// Write the certificate; in JSON if the name ends in .json
    #[arg(long, value_name = "FILE", global = true)]
    pub cert: Option<PathBuf>,
    /// Give up after deriving this many facts
    #[arg(long, value_name = "N", global = true, default_value_t = Budget::default().max_facts)]
    pub max_facts: usize,
    /// Let a recursion go on that seems endless
    #[arg(long, global = true)]
    pub no_runaway_check: bool,
    /// Load libNAME.so, and run its code for a Soufflé program's functors
    #[arg(short = 'l', long, value_name = "NAME", global = true)]
    pub library: Vec<String>,
    /// Look in this folder for those libraries [default: the current one]
    #[arg(short = 'L', long, value_name = "DIR", global = true)]
    pub library_dir: Vec<PathBuf>,
}

impl Proving {
    fn functors(&self) -> Option<Arc<dyn Functors>> {
        let libraries = Arc::new(Libraries::new(&self.library_dir, &self.library));
        (!self.library.is_empty()).then_some(libraries)
    }
}

/// One run of one command.
pub struct Run<'r> {
    /// Where the answers go. It holds the shared options too.
    pub report: Report<'r>,
    /// The files read and written.
    pub files: Files,
    /// The page that is wanted, if any.
    pub showing: Showing,
    pub(super) page: Option<Page>,
    pub(super) stand_in: Option<StandIn>,
    /// Those that were loaded, in that order.
    pub(super) theories: Vec<&'r Document>,
    pub(super) has_answered: bool,
    /// Whoever in this process asked for the run, unless it is the process's own.
    pub(super) caller: Option<&'r mut Caller>,
    proving: Proving,
    settings: OnceLock<Settings>,
}

impl<'r> Run<'r> {
    /// A run with no answer yet.
    pub fn new(report: Report<'r>, proving: Proving) -> Run<'r> {
        Run {
            report,
            caller: None,
            showing: Showing::default(),
            page: None,
            stand_in: None,
            theories: Vec::new(),
            has_answered: false,
            files: Files::default(),
            proving,
            settings: OnceLock::new(),
        }
    }

    /// Reads a theory, none of whose files will be overwritten.
    pub fn load(&mut self, path: &Path) -> Result<&'r Document> {
        self.start_reading(path);
        let document = self.report.load(path)?;
        Ok(self.protect(document))
    }

    /// As [`Run::load`], for two theories at once. The first one's fact files may be in `old_facts`.
    pub fn load_both(
        &mut self,
        [old, new]: [&Path; 2],
        old_facts: Option<&Path>,
    ) -> Result<[&'r Document; 2]> {
        self.start_reading(new);
        let (start, reading) = (Instant::now(), self.report.options.reading());
        let facts = old_facts.or(reading.facts.as_deref()).map(Into::into);
        let before = Reading { facts, ..reading.clone() };
        let (old, new) = rayon::join(|| Report::read(old, &before), || Report::read(new, &reading));
        let both = [self.report.adopt(old?, start), self.report.adopt(new?, Instant::now())];
        Ok(both.map(|document| self.protect(document)))
    }

    fn start_reading(&mut self, theory: &Path) {
        if let Some(output) = self.showing.output.clone() {
            self.expect_page(&output, self.showing.format(), theory);
        }
        self.size_pool();
        progress::stage("Reading");
    }

    fn protect(&mut self, document: &'r Document) -> &'r Document {
        self.theories.push(document);
        document.inputs().iter().for_each(|file| self.files.protect(file));
        document
    }

    /// A reasoner that stops at `--timeout` or Ctrl-C. Ask for it once all inputs are read.
    pub fn reasoner<'a>(&mut self, document: &'a Document) -> Result<Reasoner<'a>> {
        if let (Some(path), None) = (&self.proving.cert, self.settings.get()) {
            self.files.reserve_for(path, Content::CERTIFICATE)?;
        }
        Ok(Reasoner::new(document, self.settings()).hosted(&Process))
    }

    /// The limits, whose clock starts with the first call.
    pub fn settings(&self) -> Settings {
        self.settings.get_or_init(|| self.start_limits()).clone()
    }

    /// Gives rayon's global pool `--threads` threads.
    pub fn size_pool(&self) {
        if let (Some(threads), None) = (self.report.options.threads, &self.caller) {
            // This fails only if the pool is there already, from the theory before this one.
            _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
        }
    }

    /// Takes the result that the run is about: counts its time, and writes `--cert`.
    pub fn conclude(&mut self, checked: &Checked) -> Result<()> {
        self.report.account(checked);
        if let Some(caller) = &mut self.caller {
            caller.receive(&checked.to_store());
        }
        let Some(path) = &self.proving.cert else { return Ok(()) };
        self.files.write_certificate(path, &checked.to_store())
    }

    /// Whether the run is the process's own, so that warnings may go to standard error.
    pub fn is_command(&self) -> bool {
        self.caller.is_none()
    }

    /// Whether `--cert` was passed.
    pub fn wants_cert(&self) -> bool {
        self.proving.cert.is_some()
    }

    /// For a command that makes no certificate.
    pub fn refuse_cert(&self) -> Result<()> {
        match self.proving.cert {
            Some(_) => Err(Error::Usage("this command makes no certificate for --cert".into())),
            None => Ok(()),
        }
    }

    /// How many items of a list to print: `--limit`, or else `default`.
    pub fn limit_or(&self, default: usize) -> usize {
        self.report.options.limit.map_or(default, Into::into)
    }

    /// Starts the clock of `--timeout`, and listens for Ctrl-C.
    pub fn start_limits(&self) -> Settings {
        let options = &self.report.options;
        let left = |time: Duration| time.saturating_sub(self.report.elapsed());
        let (prover_stop, kernel_stop, deriving) = match &self.caller {
            Some(caller) => {
                (caller.control.stop.clone(), &caller.control.stop, &caller.control.deriving)
            }
            None => (watchdog::prover_stop(), watchdog::out_of_memory(), &*DERIVING),
        };
        let with_grace = |time: Duration| left(time.saturating_mul(2)).saturating_add(GRACE);
        let kernel = whycert_kernel::Options {
            threads: options.threads(),
            effort: options.effort.map_or(u64::MAX, NonZeroU64::get),
            stop: stop_after(options.timeout.map(with_grace), kernel_stop),
        };
        Settings {
            budget: Budget {
                stopwatch: None,
                stop: stop_after(options.timeout.map(left), &prover_stop),
                max_facts: self.proving.max_facts,
                progress: progress::facts(),
                deriving: Some(deriving.clone()),
                stops_runaways: !self.proving.no_runaway_check,
                guide: Arc::new(Guide { functors: self.proving.functors(), ..Guide::default() }),
            },
            kernel,
            may_fall_back: options.ignore_unsupported,
        }
    }
}

/// The relations that the process's own run is deriving.
static DERIVING: LazyLock<Deriving> = LazyLock::new(Deriving::default);

/// Has the watchdog end this process's run at its limits and at Ctrl-C.
pub fn watch(options: &Options) {
    watchdog::start(options, Hooks { activity: || DERIVING.phrase(), tidy: progress::end });
    watchdog::enter("Reading");
}
