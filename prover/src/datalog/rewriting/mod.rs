//! Answers goals for which plain demand derives far more facts than the answer has.
//!
//! Such a goal is tried in up to three ways, with limits on facts and not on time, so that the
//! certificate does not depend on the machine:
//!
//! 1. Plainly, with a low limit. That gives least waves.
//! 2. With tail calls followed and keys passed into negations, with a limit that is linear in the
//!    input. Either can also cost more than it saves.
//! 3. With the rewrites of closures alone, which never do; or plainly, if there are none.
//!
//! Prejoins save time and not facts, so a large model that has any is first tried with them.

mod choose;
mod evaluate;
mod prejoin;
mod restore;

use whycert_certs::datalog::{Atom, Program, Questions, Rewrite, Rewritten};
use whycert_certs::{Claim, Evidence};

pub(super) use choose::equivalences;

use super::{Evaluation, body};
use crate::{Budget, Error, Proof};

/// The work on a transitive relation grows faster than its facts, so the plain way gets only so
/// many. Each limit is a number of facts, and a further number for each axiom.
const WITH_CLOSURES: (usize, usize) = (1 << 16, 0);
const WITH_TAIL_CALLS: (usize, usize) = (1 << 16, 2);
const WITH_NEGATIONS: (usize, usize) = (1 << 20, 4);
const TRIAL: (usize, usize) = (1 << 20, 16);

/// [`Request::answer`], with a claim for each goal.
pub(super) fn answer_goals<T>(
    program: &Program,
    questions: &Questions,
    budget: &Budget,
    plainly: impl Fn(&Budget) -> Result<T, Error>,
    adapt: impl Fn(Proof) -> T,
) -> Result<T, Error> {
    let goals = &Vec::from_iter(questions.goals.iter().map(|goal| &goal.atom))[..];
    let derives = goals.iter().any(|goal| body::variables(&goal.terms).next().is_none());
    let claims = |evaluation: &mut Evaluation| {
        (0..).take(goals.len()).map(|goal| evaluation.claim(goal)).collect()
    };
    Request { program, questions, goals, derives, is_model: false }
        .answer(budget, plainly, claims, adapt)
}

/// The program with its transitive relations extended one link at a time, if the goals need any.
pub(super) fn linear(
    program: &Program,
    questions: &Questions,
    goals: &[&Atom],
) -> Option<Rewritten> {
    let request = Request { program, questions, goals, derives: true, is_model: false };
    program.rewritten(&Some(choose::options(request).closures).filter(|it| !it.is_empty())?)
}

/// What is wanted of a program.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub program: &'a Program,
    pub questions: &'a Questions,
    /// What must be covered.
    pub goals: &'a [&'a Atom],
    /// Whether some claim may need a derivation.
    pub derives: bool,
    /// Whether the goals are all that is to be built whole, even of what is negated.
    pub is_model: bool,
}

impl Request<'_> {
    /// What `plainly` gives, or else a proof of the `claims`, which `adapt` turns into the same.
    pub fn answer<T>(
        self,
        budget: &Budget,
        plainly: impl Fn(&Budget) -> Result<T, Error>,
        claims: impl Fn(&mut Evaluation) -> Result<Vec<Claim>, Error>,
        adapt: impl Fn(Proof) -> T,
    ) -> Result<T, Error> {
        let choose::Options { closures, tail_calls, prejoins, negates } = choose::options(self);
        let limited = |(facts, each): (usize, usize)| Budget {
            max_facts: budget.max_facts.min(facts + each * self.program.axiom_count()),
            ..budget.clone()
        };
        let is_final = |result: &Result<T, Error>| matches!(result, Ok(_) | Err(Error::Stopped));
        if !prejoins.is_empty() {
            let (all, budget) = ([&prejoins[..], &closures].concat(), limited(TRIAL));
            let trial = self.rewritten(all, false, &budget, &claims).map(&adapt);
            if is_final(&trial) {
                return trial;
            }
        }
        let is_sure = !closures.is_empty() || negates && self.is_model;
        let is_open = !tail_calls.is_empty() || negates && !self.is_model;
        if !is_sure && !is_open {
            return plainly(budget);
        }
        let first = plainly(&limited(match (closures.len(), tail_calls.len()) {
            (1.., _) => WITH_CLOSURES,
            (_, 1..) => WITH_TAIL_CALLS,
            _ if self.is_model => WITH_TAIL_CALLS,
            _ => WITH_NEGATIONS,
        }));
        if is_final(&first) {
            return first;
        }
        if is_open {
            let (all, budget) = ([&closures[..], &tail_calls].concat(), limited(TRIAL));
            let second = self.rewritten(all, true, &budget, &claims).map(&adapt);
            if is_final(&second) {
                return second;
            }
        }
        if is_sure {
            return self.rewritten(closures, self.is_model, budget, &claims).map(adapt);
        }
        plainly(budget)
    }

    fn rewritten(
        self,
        mut rewrites: Vec<Rewrite>,
        keys_negations: bool,
        budget: &Budget,
        claims: impl Fn(&mut Evaluation) -> Result<Vec<Claim>, Error>,
    ) -> Result<Proof, Error> {
        let new = self.program.rewritten(&rewrites).expect("the rewrites were chosen to fit");
        let mut evaluation = evaluate::evaluate(self, &new, keys_negations, budget).map_err(
            |error| match error {
                Error::Evaluation { rule, cause } => {
                    Error::Evaluation { rule: new.origins[rule].0, cause }
                }
                other => other,
            },
        )?;
        let open = rewrites.iter_mut().filter_map(|rewrite| match rewrite {
            Rewrite::Classes { roots, .. } => Some(roots),
            _ => None,
        });
        for (roots, classes) in open.zip(&new.classes) {
            *roots = evaluation.store.table(classes.roots).rows.list.clone().into_rows().0;
        }
        let claims = claims(&mut evaluation)?;
        let mut proof = evaluation.into_proof(claims);
        if let Evidence::Datalog(evidence) = &mut proof.evidence {
            restore::restore(self.program, &new, evidence, &mut proof.claims);
            if let Some(model) = &mut evidence.model {
                model.rewrites = rewrites;
            }
        }
        Ok(proof)
    }
}
