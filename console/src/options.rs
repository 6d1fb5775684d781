//! The options of every command, in both programs.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use whycert_syntax::owl::Logic;
use whycert_syntax::{Overflow, Reading, WordSize};
use whycert_verdict::Allowed;

use crate::{memory, stop_after, watchdog};

/// The most threads that `--threads` can ask for.
const MAX_THREADS: u64 = 1024;

/// How to read a theory, how hard to work, and how to answer.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Shared options", about = None, long_about = None)]
#[group(id = "shared")]
pub struct Options {
    /// The folder of a program's fact files
    #[arg(short = 'F', long, value_name = "DIR", global = true)]
    pub facts: Option<PathBuf>,
    /// Look up an ontology's imports in this XML catalog first
    #[arg(long, value_name = "FILE", global = true)]
    pub catalog: Option<PathBuf>,
    /// Show an ontology's labels in this language, such as `de`, where it has them [default: en]
    #[arg(long, value_name = "TAG", global = true)]
    pub language: Option<String>,
    /// Look in this folder for the files that a Soufflé program includes
    #[arg(short = 'I', long, value_name = "DIR", global = true)]
    pub include: Vec<PathBuf>,
    /// Define macros for a Soufflé program
    #[arg(short = 'M', long, value_name = "NAME=VALUE ...", global = true)]
    pub macros: Vec<String>,
    /// What a Soufflé program does past its word size [default: error]
    #[arg(long, value_name = "error|wrap", global = true)]
    pub overflow: Option<Overflow>,
    /// The width of a Soufflé program's numbers [default: 32]
    #[arg(long, value_name = "32|64", global = true)]
    pub word_size: Option<WordSize>,
    /// Only warn of what looks like an accident in a program or its fact files
    #[arg(long, global = true)]
    pub lenient: bool,
    /// Ask about all of an ontology, or about its EL part alone [default: dl]
    #[arg(long, value_name = "dl|el", global = true)]
    pub logic: Option<Logic>,
    /// Answer in JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// The threads to use [default: one per core]
    #[arg(long, value_name = "N", global = true)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS))]
    pub threads: Option<usize>,
    /// Stop after this long, with what was found
    #[arg(long, value_name = "SECONDS", global = true, value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Stop on using this much memory, such as 8GB [default: most of what is free]
    #[arg(long, value_name = "SIZE", global = true, value_parser = memory::size)]
    pub memory: Option<u64>,
    /// List no more than this many items
    #[arg(long, value_name = "N", global = true)]
    pub limit: Option<NonZeroUsize>,
    /// Ask about the supported axioms alone
    #[arg(long, global = true)]
    pub ignore_unsupported: bool,
    /// Let a required claim rest on one outcome of a program's choices
    #[arg(long, global = true)]
    pub allow_choices: bool,
    /// Let a required claim rest on the functors' values that a certificate lists
    #[arg(long, global = true)]
    pub allow_assumptions: bool,
    /// List the axioms that are left out of the reasoning, wholly or in part
    #[arg(long, global = true)]
    pub list_unsupported: bool,
    /// Multiply the work that the kernel may do [default: 1, or no bound for our own prover]
    #[arg(long, value_name = "N", global = true)]
    pub effort: Option<NonZeroU64>,
}

impl Options {
    /// How to read a theory.
    pub fn reading(&self) -> Reading {
        Reading {
            facts: self.facts.clone(),
            overflow: self.overflow.unwrap_or_default(),
            word_size: self.word_size.unwrap_or_default(),
            include: self.include.clone(),
            macros: self.macros.clone(),
            lenient: self.lenient,
            logic: self.logic.unwrap_or_default(),
            catalog: self.catalog.clone(),
            language: self.language.clone(),
        }
    }

    /// Whether an answer about the supported part of an ontology is what was asked for.
    pub fn accepts_supported_part(&self) -> bool {
        self.ignore_unsupported || self.logic == Some(Logic::El)
    }

    /// What a required claim may rest on: that which is allowed anyway, and what the options add.
    pub fn allowing(&self, anyway: Allowed) -> Allowed {
        Allowed {
            choices: anyway.choices || self.allow_choices,
            assumptions: anyway.assumptions || self.allow_assumptions,
        }
    }

    /// The threads asked for, or one per core.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// The kernel's options for a certificate from elsewhere. Starts the clock of `--timeout`.
    pub fn kernel(&self) -> whycert_kernel::Options {
        whycert_kernel::Options {
            threads: self.threads(),
            effort: self.effort.map_or(1, NonZeroU64::get),
            stop: stop_after(self.timeout, watchdog::out_of_memory()),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 30 or 0.5")
}
