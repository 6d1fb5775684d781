//! The untrusted prover: it finds answers and writes the evidence for them.
//!
//! Nothing here is believed. Hand each certificate to the kernel, and read the answer from there.
//!
//! [`prove`], [`justify`] and [`repair`] take goals of either logic; [`datalog::model`] and
//! [`el::classify`] take a whole theory. The `Reasoner` of the crate `whycert` runs each of them
//! together with the kernel, and is what most programs want.

mod batch;
mod budget;
pub mod datalog;
pub mod dl;
pub mod el;
pub mod explain;
mod export;
mod inferences;
mod propagation;

pub use batch::{Explained, Tracer, excerpt_evidence, justify, prove, repair};
pub use budget::{Budget, Deriving, Error};
pub use export::for_export;
pub use inferences::{Inference, Inferences};
pub use propagation::Propagation;

use whycert_certs::{Certificate, Claim, Digest, Evidence, Questions};

/// Claims with their evidence.
#[derive(Clone, Debug)]
pub struct Proof {
    /// In the order of the goals. A goal that the prover could not settle has no claim.
    pub claims: Vec<Claim>,
    /// What the claims cite.
    pub evidence: Evidence,
}

impl Proof {
    /// The certificate about the theory with this digest and the questions that were asked of it.
    pub fn into_certificate(self, theory: Digest, questions: &Questions) -> Certificate {
        Certificate {
            theory,
            goals: questions.texts(),
            claims: self.claims,
            evidence: self.evidence,
            citations: None,
        }
    }
}
