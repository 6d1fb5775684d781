//! Forward chaining over Datalog programs.
//!
//! `demand` narrows the rules to what the goals need, and `fixpoint` evaluates them with the joins
//! of `join` over the tables of `storage`. A fact keeps nothing but its wave, the least depth of a
//! derivation, and `derivation` finds its premises again when a proof needs them.

mod backward;
mod body;
mod choices;
mod components;
mod constants;
mod demand;
mod derivation;
mod evaluation;
mod fixpoint;
mod functions;
mod grounding;
mod instances;
mod join;
mod matcher;
mod meter;
mod parallel;
mod profile;
mod repairs;
mod rewriting;
mod storage;
#[cfg(test)]
mod tests;
mod tracer;
pub mod why_not;

pub use choices::{Functors, Guide};
pub use evaluation::{Evaluation, Truth};
pub use instances::Instances;
pub use matcher::Pattern;
pub use profile::{RuleProfile, Stopwatch, profile};
pub use repairs::{Admits, Repairs, certify_repairs, find_repairs, has_plain_repairs};
pub use tracer::Tracer;

use whycert_certs::datalog::{Atom, Program, Questions, RelationId};
use whycert_certs::{Claim, Evidence, GoalId};

use self::rewriting::Request;
use self::why_not::WhyNot;
use crate::{Budget, Error, Proof};

/// The well-founded model of the program: without negation, its least model.
pub fn model(program: &Program, budget: &Budget) -> Result<Proof, Error> {
    Ok(Evaluation::whole(program, &Questions::default(), budget)?
        .into_proof(vec![Claim::LeastModel]))
}

/// These relations of that model, which ascend. Of the others, only what they need is derived.
pub fn partial_model(
    program: &Program,
    relations: &[RelationId],
    budget: &Budget,
) -> Result<Proof, Error> {
    let whole = |&relation: &RelationId| demand::whole(program, relation);
    let (atoms, questions) = (Vec::from_iter(relations.iter().map(whole)), Questions::default());
    let evaluation = Evaluation::for_atoms(program, &questions, &Vec::from_iter(&atoms), budget)?;
    Ok(evaluation.into_proof(vec![Claim::PartialModel { relations: relations.to_vec() }]))
}

/// As [`model`] or [`partial_model`], for the sake of the `results` among these relations. If the
/// model is large, its waves may not be least, and it may leave out an equivalence that is no result.
pub fn model_for(
    program: &Program,
    relations: &[RelationId],
    results: &[RelationId],
    budget: &Budget,
) -> Result<Proof, Error> {
    let mut kept = relations.to_vec();
    let spared = rewriting::equivalences(program);
    kept.retain(|it| results.contains(it) || !spared.contains(it));
    let atoms = Vec::from_iter(kept.iter().map(|&it| demand::whole(program, it)));
    let (goals, questions) = (&Vec::from_iter(&atoms)[..], &Questions::default());
    let plainly = |budget: &Budget| match relations.len() == program.relations.len() {
        true => model(program, budget),
        false => partial_model(program, relations, budget),
    };
    let claims = |_: &mut Evaluation| Ok(vec![Claim::PartialModel { relations: kept.clone() }]);
    Request { program, questions, goals, derives: false, is_model: true }.answer(
        budget,
        plainly,
        claims,
        |proof| proof,
    )
}

/// A claim for each goal, unless it needs a functor that cannot be called. Only the facts that the goals need are derived.
pub fn prove(program: &Program, questions: &Questions, budget: &Budget) -> Result<Proof, Error> {
    let plainly = |budget: &Budget| prove_plainly(program, questions, budget);
    rewriting::answer_goals(program, questions, budget, plainly, |proof| proof)
}

/// As [`prove`], but the model has no rewrites.
pub(crate) fn prove_plainly(
    program: &Program,
    questions: &Questions,
    budget: &Budget,
) -> Result<Proof, Error> {
    let (evaluation, claims) = settle(program, questions, budget)?;
    Ok(evaluation.into_proof(claims))
}

/// Evidence with no rewrites for these claims, if they are true. They may name goals that do not exist.
pub(crate) fn without_rewrites(
    program: &Program,
    questions: &Questions,
    mut claims: Vec<Claim>,
    budget: &Budget,
) -> Result<Proof, Error> {
    let (mut atoms, goals) = (Vec::new(), &questions.goals);
    for claim in &claims {
        atoms.extend(
            claim.goals().iter().filter_map(|&it| Some(goals.get(it as usize)?.atom.clone())),
        );
        if let Claim::PartialModel { relations } = claim {
            let known = relations.iter().filter(|&&it| it.index() < program.relations.len());
            atoms.extend(known.map(|&relation| demand::whole(program, relation)));
        }
    }
    let mut evaluation =
        Evaluation::for_atoms(program, questions, &Vec::from_iter(&atoms), budget)?;
    for claim in &mut claims {
        if let Claim::Entailed { goal, steps } = claim
            && (*goal as usize) < goals.len()
            && let Claim::Entailed { steps: found, .. } = evaluation.claim(*goal)?
        {
            *steps = found;
        }
    }
    Ok(Proof { claims, evidence: Evidence::Datalog(evaluation.into_evidence()) })
}

/// As [`prove`], and for each goal that is false or has no answer, why.
pub fn prove_with_reasons(
    program: &Program,
    questions: &Questions,
    budget: &Budget,
) -> Result<(Proof, Vec<Option<WhyNot>>), Error> {
    // The answers stand, whether or not there is time for the reasons.
    let by_goal = |goals: &[GoalId], found: Result<Vec<_>, Error>| {
        let mut reasons = vec![None; questions.goals.len()];
        goals.iter().zip(found.unwrap_or_default()).for_each(|it| reasons[*it.0 as usize] = it.1);
        reasons
    };
    let plainly = |plain: &Budget| {
        let (mut evaluation, claims) = settle(program, questions, plain)?;
        let unproved = claims.iter().filter(|claim| !matches!(claim, Claim::Entailed { .. }));
        let unproved = Vec::from_iter(unproved.flat_map(Claim::goals).copied());
        let reasons = by_goal(&unproved, evaluation.why_not(&unproved, budget));
        Ok((evaluation.into_proof(claims), reasons))
    };
    rewriting::answer_goals(program, questions, budget, plainly, |proof| {
        let failed = failed_goals(program, questions, &proof);
        (proof, by_goal(&failed, why_not::afresh(program, questions, &failed, budget)))
    })
}

/// The goals that the proof says are false, or have no answer.
fn failed_goals(program: &Program, questions: &Questions, proof: &Proof) -> Vec<GoalId> {
    let Evidence::Datalog(evidence) = &proof.evidence else { return Vec::new() };
    let has_answer = |goal: &Atom| {
        let derived = evidence.model.iter().map(|model| &model.relations[goal.relation].rows);
        derived.chain([&program.relations[goal.relation].given]).any(|rows| {
            (0..rows.count).any(|it| why_not::is_answer(goal, rows.row(it, goal.terms.len())))
        })
    };
    let failed = proof.claims.iter().filter_map(|claim| match *claim {
        Claim::NotEntailed { goal, .. } => Some(goal),
        Claim::Answers { goal } if !has_answer(&questions.goals[goal as usize].atom) => Some(goal),
        _ => None,
    });
    failed.collect()
}

fn settle<'a>(
    program: &'a Program,
    questions: &'a Questions,
    budget: &Budget,
) -> Result<(Evaluation<'a>, Vec<Claim>), Error> {
    let goals = choices::answerable(program, questions, &budget.guide);
    let atoms: Vec<_> = goals.iter().map(|&it| &questions.goals[it as usize].atom).collect();
    let mut evaluation = Evaluation::for_atoms(program, questions, &atoms, budget)?;
    let claims = goals.into_iter().map(|goal| evaluation.claim(goal)).collect::<Result<_, _>>()?;
    Ok((evaluation, claims))
}
