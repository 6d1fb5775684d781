//! From the prover's claims to a certificate, and from that to the kernel's result.

use whycert_certs::{Certificate, Questions, Theory};
use whycert_kernel::{Checker, Failure, Verified};
use whycert_prover::{self as prover, Budget, Proof};
use whycert_verdict::Error;

pub(crate) const UNBOUNDED: u64 = u64::MAX;

/// The limits of prover and kernel. The prover's threads are those of rayon's current pool.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The prover's limits.
    pub budget: Budget,
    /// The kernel's limits. The default `effort` sets no bound for our own prover's certificates,
    /// and is 1 for [`crate::Reasoner::check`].
    pub kernel: whycert_kernel::Options,
    /// Whether an answer about an ontology's EL part will do, where OWL 2 DL is too hard.
    pub may_fall_back: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        let kernel = whycert_kernel::Options { effort: UNBOUNDED, ..Default::default() };
        Settings { budget: Budget::default(), kernel, may_fall_back: false }
    }
}

/// Why [`certify`] has no result.
#[derive(Clone, Debug)]
pub enum Uncertified {
    /// The prover gave up.
    Prover(prover::Error),
    /// The prover made no claim.
    Unsettled,
    /// The kernel hit a limit or, by a fault of the prover, rejected the certificate.
    Kernel(Failure),
}

/// Runs any prover on a core theory, and the kernel on what it returns. Some claims of the result
/// may be undecided. It starts no thread and needs no names, so it suits many tiny theories.
///
/// ```
/// use whycert_engine::{Settings, certify};
/// use whycert_kernel::Statement;
///
/// let document = whycert_syntax::Document::parse("a. b :- a.", "ab.dl".as_ref())?;
/// let (theory, asked) = (document.theory(), document.ask(&["b"])?);
/// let prove = |budget: &_| whycert_prover::prove(theory, asked.questions(), budget);
/// let verified = certify(theory, asked.questions(), &Settings::default(), prove).unwrap();
/// assert_eq!(verified.outcomes()[0].as_ref().unwrap().statement, Statement::Entailed(0));
/// # Ok::<(), whycert_verdict::Error>(())
/// ```
pub fn certify(
    theory: &Theory,
    questions: &Questions,
    settings: &Settings,
    prove: impl FnOnce(&Budget) -> Result<Proof, prover::Error>,
) -> Result<Verified, Uncertified> {
    let proof = settled(prove(&settings.budget), &settings.budget)?;
    let check = || {
        let checker = Checker::new(theory, settings.kernel.clone())?;
        checker.pose(questions)?.check(assemble(proof, &checker, questions))
    };
    check().map_err(Uncertified::Kernel)
}

/// The one place where a certificate is made.
pub(crate) fn assemble(proof: Proof, checker: &Checker, questions: &Questions) -> Certificate {
    proof.into_certificate(checker.digest(), questions)
}

/// The proof, if it makes a claim.
pub(crate) fn settled(
    proof: Result<Proof, prover::Error>,
    budget: &Budget,
) -> Result<Proof, Uncertified> {
    match proof.map_err(Uncertified::Prover)? {
        proof if !proof.claims.is_empty() => Ok(proof),
        _ => Err(unsettled(budget)),
    }
}

/// Why the prover made no claim about a goal.
pub(crate) fn unsettled(budget: &Budget) -> Uncertified {
    budget.allows(0).map_or_else(Uncertified::Prover, |()| Uncertified::Unsettled)
}

/// With no names at hand, no rule or step is cited.
impl From<Uncertified> for Error {
    fn from(why: Uncertified) -> Error {
        match why {
            Uncertified::Prover(error) => Error::Undecided(error.to_string()),
            Uncertified::Unsettled => {
                Error::Undecided("the prover found neither a proof nor a counter-model".into())
            }
            Uncertified::Kernel(failure) => own_fault(failure.into()),
        }
    }
}

/// That the kernel rejects our own certificate is no answer about the user's theory.
pub(crate) fn own_fault(error: Error) -> Error {
    match error {
        Error::Rejected(rejected) => Error::Fault(rejected),
        other => other,
    }
}
