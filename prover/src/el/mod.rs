//! Consequence-based completion for OWL 2 EL.
//!
//! The parts of an ontology are indexed (`index`) and saturated (`saturation`) into a `store` of
//! facts, each with its reason. From there `steps` writes a derivation, `model` reads off a model
//! and `trace` gathers inferences. `tasks` decides how many saturations a batch needs.

mod attempt;
mod concepts;
mod constraints;
mod facts;
mod index;
mod model;
mod order;
mod roles;
mod saturation;
mod steps;
mod store;
mod tasks;
#[cfg(test)]
mod tests;
mod trace;
mod unfolding;

pub use trace::Tracer;

use whycert_certs::el::{Core, Ontology, Questions, Witness};
use whycert_certs::{Claim, Evidence};

use crate::{Budget, Error, Proof};
use index::Index;
use tasks::{Outcome, Task, solve};

/// Finds every subsumption between names, with witnesses that there are no others.
pub fn classify(ontology: &Ontology, budget: &Budget) -> Result<Proof, Error> {
    classify_by(&Index::new(ontology, &Core::default(), &[], false), ontology, budget)
}

/// As [`classify`], but none if long paths would make the model huge. The DL prover's has no such edges.
pub fn classify_if_sparse(ontology: &Ontology, budget: &Budget) -> Option<Result<Proof, Error>> {
    let nothing_asked = Core::default();
    let index = Index::new(ontology, &nothing_asked, &[], false).sparing();
    Some(classify_by(&index, ontology, budget)).filter(|it| !index.has_spared(it))
}

fn classify_by(index: &Index, ontology: &Ontology, budget: &Budget) -> Result<Proof, Error> {
    let tasks: Vec<Task> = ontology
        .subjects()
        .map(|subject| Task { subject, wanted: None, proved_names: None })
        .collect();
    let (outcomes, evidence) = solve(index, tasks, budget)?;
    let witness = |outcome| match outcome {
        Outcome::Derived(_) => Witness::Unsatisfiable,
        Outcome::Element(model, element) => Witness::Element(model, element),
        Outcome::Open => Witness::Open,
    };
    let witnesses = outcomes.into_iter().map(witness).collect();
    Ok(Proof {
        claims: vec![Claim::Classification { witnesses }],
        evidence: Evidence::El(evidence),
    })
}

/// Proves or refutes each goal. One that it can do neither for gets no claim.
pub fn prove(ontology: &Ontology, questions: &Questions, budget: &Budget) -> Result<Proof, Error> {
    prove_by(&Index::new(ontology, &questions.core, &questions.goals, false), questions, budget)
}

/// As [`prove`], with the exception of [`classify_if_sparse`].
pub fn prove_if_sparse(
    ontology: &Ontology,
    questions: &Questions,
    budget: &Budget,
) -> Option<Result<Proof, Error>> {
    let index = Index::new(ontology, &questions.core, &questions.goals, false).sparing();
    Some(prove_by(&index, questions, budget)).filter(|it| !index.has_spared(it))
}

fn prove_by(index: &Index, questions: &Questions, budget: &Budget) -> Result<Proof, Error> {
    let mut tasks = Vec::new();
    for (id, goal) in (0..).zip(&questions.goals) {
        let task = |&(subject, sup)| Task { subject, wanted: Some((sup, id)), proved_names: None };
        tasks.extend(goal.inclusions.iter().map(task));
    }
    let (outcomes, evidence) = solve(index, tasks, budget)?;
    let (mut claims, mut outcomes) = (Vec::new(), outcomes.into_iter());
    for (goal, asked) in (0..).zip(&questions.goals) {
        let (mut steps, mut refutation) = (Vec::new(), None);
        for outcome in outcomes.by_ref().take(asked.inclusions.len()) {
            match outcome {
                Outcome::Derived(step) => steps.push(step),
                Outcome::Element(model, _) => refutation = Some(Claim::NotEntailed { goal, model }),
                Outcome::Open => {}
            }
        }
        if steps.len() == asked.inclusions.len() {
            claims.push(Claim::Entailed { goal, steps });
        } else if asked.exact {
            claims.extend(refutation);
        }
    }
    Ok(Proof { claims, evidence: Evidence::El(evidence) })
}
