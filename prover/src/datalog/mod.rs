//! Forward chaining over Datalog programs.
//!
//! `demand` narrows the rules to what the goals need, and `fixpoint` evaluates them with the joins
//! of `join` over the tables of `storage`. A fact keeps nothing but its wave, the least depth of a
//! derivation, and `derivation` finds its premises again when a proof needs them.

mod backward;
mod body;
mod components;
mod constants;
mod demand;
mod derivation;
mod evaluation;
mod fixpoint;
mod functions;
mod instances;
mod join;
mod meter;
mod parallel;
mod storage;
#[cfg(test)]
mod tests;
mod tracer;
mod why_not;

pub use evaluation::{Evaluation, Truth};
pub use instances::Instances;
pub use tracer::Tracer;
pub use why_not::{Attempt, Missing};

use whycert_certs::datalog::{Program, Questions};
use whycert_certs::{Claim, GoalId, Lists};

use crate::{Budget, Error, Proof};

/// The well-founded model of the program: without negation, its least model.
pub fn model(program: &Program, budget: &Budget) -> Result<Proof, Error> {
    Ok(Evaluation::whole(program, &Questions::default(), budget)?
        .into_proof(vec![Claim::LeastModel]))
}

/// A claim for each goal. Only the facts that the goals need are derived.
pub fn prove(program: &Program, questions: &Questions, budget: &Budget) -> Result<Proof, Error> {
    let mut evaluation = Evaluation::for_goals(program, questions, budget)?;
    let claims = goals(questions).map(|goal| evaluation.claim(goal)).collect::<Result<_, _>>()?;
    Ok(evaluation.into_proof(claims))
}

/// As [`prove`], and for each goal that is false, why. The values in the reasons use the table of
/// constants that the proof's evidence ends. For `written`, see [`Evaluation::why_not`].
pub fn prove_with_reasons(
    program: &Program,
    questions: &Questions,
    written: &Lists<u32>,
    budget: &Budget,
) -> Result<(Proof, Vec<Option<Missing>>), Error> {
    let mut evaluation = Evaluation::for_goals(program, questions, budget)?;
    let claims = goals(questions).map(|goal| evaluation.claim(goal)).collect::<Result<_, _>>()?;
    let reasons =
        goals(questions).map(|goal| evaluation.why_not(goal, written)).collect::<Result<_, _>>()?;
    Ok((evaluation.into_proof(claims), reasons))
}

fn goals(questions: &Questions) -> impl Iterator<Item = GoalId> {
    0..questions.goals.len() as GoalId
}
