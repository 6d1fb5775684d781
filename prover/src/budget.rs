//! When the prover gives up, and why.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use whycert_certs::datalog::RuleId;
use whycert_certs::{AxiomId, Text};

use crate::datalog::{Guide, Stopwatch};

/// Limits on one run of the prover.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Set it from another thread to end the run soon: for a timeout, or Ctrl-C.
    pub stop: Arc<AtomicBool>,
    /// The most facts to derive.
    pub max_facts: usize,
    /// Where to note the facts derived so far, for a display.
    pub progress: Option<Arc<AtomicUsize>>,
    /// Where to note the relations that are being derived, for a message.
    pub deriving: Option<Deriving>,
    /// Whether to give up early on a recursion that seems endless.
    pub stops_runaways: bool,
    /// Which outcome to find of a program that has several, and where its functors are.
    pub guide: Arc<Guide>,
    /// Where to note the time that each rule takes.
    pub stopwatch: Option<Arc<Stopwatch>>,
}

/// The relations that the prover is deriving, or was deriving when it gave up. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Deriving(pub(crate) Arc<Mutex<Vec<Text>>>);

impl Deriving {
    /// A phrase such as "deriving path", unless there are none.
    pub fn phrase(&self) -> Option<String> {
        let names = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let names: Vec<String> = names.iter().map(|it| it.escape_debug().to_string()).collect();
        (!names.is_empty()).then(|| format!("deriving {}", names.join(", ")))
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            stop: Arc::default(),
            max_facts: 150_000_000,
            progress: None,
            deriving: None,
            stops_runaways: true,
            guide: Arc::default(),
            stopwatch: None,
        }
    }
}

impl Budget {
    /// Fails if the run was told to stop, or `facts` is over the limit.
    pub fn allows(&self, facts: usize) -> Result<(), Error> {
        if let Some(progress) = self.progress.as_ref().filter(|_| facts > 0) {
            progress.store(facts, Ordering::Relaxed);
        }
        if self.stop.load(Ordering::Relaxed) {
            Err(Error::Stopped)
        } else if facts > self.max_facts {
            Err(Error::TooManyFacts(self.max_facts))
        } else {
            Ok(())
        }
    }
}

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// [`Budget::stop`] was set.
    #[error("stopped before the answer was found")]
    Stopped,
    /// [`Budget::max_facts`] was reached.
    #[error("the limit of {0} facts was reached")]
    TooManyFacts(usize),
    /// A recursion keeps computing new values.
    #[error("a rule keeps computing new values from its own, and may never end")]
    Runaway {
        /// The rule's clause.
        clause: AxiomId,
        /// [`Budget::max_facts`], if that is what ended the run.
        limit: Option<usize>,
    },
    /// A rule needs a missing value: it overflowed, divided by zero or the like.
    #[error("{cause}")]
    Evaluation {
        /// The rule at fault.
        rule: RuleId,
        /// What it computed, and from which facts.
        cause: String,
    },
    /// A rule needs a functor that cannot be called, or a relation reaches its `.limitsize`.
    #[error("{0}")]
    Unsupported(String),
    /// A goal depends on this rule, which negates, aggregates or chooses.
    #[error(
        "the goal depends on negation, an aggregate or a choice, so removing an axiom can add facts"
    )]
    NotMonotone(RuleId),
}
