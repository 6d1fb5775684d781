//! The trusted checker of whycert certificates. `SPEC.md` is its other half.
//!
//! The only way to a [`Verified`] is [`Session::check`]:
//!
//! ```
//! use whycert_certs::el::{self, Axiom, Concept, ConceptId, Core, Goal, Ontology, Part, PartId, Step};
//! use whycert_certs::{AxiomId, Certificate, Claim, Evidence, Questions, StepId, Theory};
//! use whycert_kernel::{Checker, Options, Statement};
//!
//! // The statement: the axiom A ⊑ B, and the goal A ⊑ B. `whycert-syntax` reads these from files.
//! let (a, b) = (ConceptId(3), ConceptId(4));
//! let core = Core {
//!     concepts: vec![Concept::Thing, Concept::Nothing, Concept::Literal, Concept::Class, Concept::Class],
//!     roles: vec![],
//!     parts: vec![(Part::Sub(a, b), Some(AxiomId(0)))],
//! };
//! let theory = Theory::El(Ontology { axioms: vec![Axiom::Whole], core, ..Default::default() });
//! let goal = Goal { text: "A ⊑ B".into(), inclusions: vec![(a, b)], exact: true };
//! let questions = Questions::El(el::Questions { goals: vec![goal], ..Default::default() });
//!
//! // The proof, from anywhere.
//! let steps = vec![Step::Reflexivity(a), Step::Told(1, PartId(0))];
//! let certificate = Certificate {
//!     theory: theory.digest(),
//!     goals: questions.texts(),
//!     claims: vec![Claim::Entailed { goal: 0, steps: vec![StepId(1)] }],
//!     evidence: Evidence::El(el::Evidence { steps, ..Default::default() }),
//!     citations: None,
//! };
//!
//! let checker = Checker::new(&theory, Options::default())?;
//! let verified = checker.pose(&questions)?.check(certificate)?;
//! assert_eq!(verified.outcomes()[0].as_ref().unwrap().statement, Statement::Entailed(0));
//! # Ok::<(), whycert_kernel::Failure>(())
//! ```

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable)]
#![deny(clippy::cast_possible_truncation, clippy::cast_sign_loss, clippy::cast_possible_wrap)]

mod checker;
mod datalog;
mod dl;
mod el;
mod failure;
mod oracle;
mod verified;
mod work;

pub use checker::{Checker, Session};
pub use el::Conclusion;
pub use failure::{Cause, Culprit, Failure, Limit, Rejection};
pub use verified::{Classification, Extent, Finding, List, Outcome, Statement, Verified};
pub use work::Options;
