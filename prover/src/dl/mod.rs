//! Reasoning in OWL 2 DL.
//!
//! The parts become `clauses` over marks, with an `automaton` for each role that is followed. A
//! `tableau` expands a few terms by clause learning (`trail`), and leaves their successors to
//! `nodes` that are solved once and shared. The individuals have one tableau, in `worlds`, which
//! also reads off the models. `steps` writes out the `lemmas` that a claim needs.

mod automaton;
mod classify;
mod clauses;
mod complete;
mod decide;
mod grammar;
mod index;
mod lemmas;
mod lists;
mod nodes;
mod positions;
mod regular;
mod rules;
mod steps;
mod subsets;
mod tableau;
mod trail;
mod values;
mod worlds;

pub use classify::classify;
pub use lists::{examine, explain};
pub use subsets::{bearing_on, proof_from, proofs_from};

use whycert_certs::dl::{Axioms, Ontology};
use whycert_certs::{Claim, Evidence, GoalId};

use crate::{Budget, Error, Proof};
use decide::{Decision, decide};
use steps::Written;

/// Proves or refutes each goal. One that it can do neither for gets no claim.
pub fn prove(ontology: &Ontology, budget: &Budget) -> Result<Proof, Error> {
    prove_some(ontology, &Vec::from_iter(0..ontology.goals.len() as GoalId), budget)
}

/// The same for some of the goals, which are ascending.
pub fn prove_some(ontology: &Ontology, goals: &[GoalId], budget: &Budget) -> Result<Proof, Error> {
    let mut written = Written::new(ontology);
    let decisions = decide(ontology, &Axioms::ALL, goals, &mut written, budget)?;
    let claims = goals.iter().zip(decisions).filter_map(|(&goal, decision)| match decision {
        Decision::Entailed(steps) => Some(Claim::Entailed { goal, steps }),
        Decision::Refuted(model) => Some(Claim::NotEntailed { goal, model }),
        Decision::Open => None,
    });
    Ok(Proof { claims: claims.collect(), evidence: Evidence::Dl(written.evidence) })
}
