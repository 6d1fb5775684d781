//! Terse notations for theories and evidence.

pub mod datalog;
pub mod dl;
pub mod el;

use std::fmt::Debug;

use whycert_certs::{
    AxiomId, Blockers, Certificate, Claim, Coverage, Evidence, Explanation, Id, Questions, Theory,
};
use whycert_kernel::{Cause, Checker, Culprit, Failure, Limit, Options, Statement, Verified};

pub type Verdict = Result<Verified, Failure>;

/// A statement and a certificate for it.
#[derive(Clone)]
pub struct Case {
    pub theory: Theory,
    pub questions: Questions,
    pub certificate: Certificate,
}

impl Case {
    pub fn new(
        theory: Theory,
        questions: Questions,
        evidence: Evidence,
        claims: Vec<Claim>,
    ) -> Case {
        let certificate = Certificate {
            theory: theory.digest(),
            goals: questions.texts(),
            claims,
            evidence,
            citations: None,
        };
        Case { theory, questions, certificate }
    }

    pub fn check(&self) -> Verdict {
        self.check_with(Options::default())
    }

    pub fn check_with(&self, options: Options) -> Verdict {
        Checker::new(&self.theory, options)?.pose(&self.questions)?.check(self.certificate.clone())
    }
}

/// The statement of the first claim, which must be verified.
#[track_caller]
pub fn verified(verdict: Verdict) -> Statement {
    verdict.unwrap().outcomes()[0].clone().unwrap().statement
}

/// Asserts a rejection by cause, and gives the item at fault.
#[track_caller]
pub fn rejected(verdict: Result<impl Debug, Failure>, cause: Cause) -> Option<Culprit> {
    match verdict {
        Err(Failure::Rejected(rejection)) if rejection.cause == cause => rejection.culprit,
        other => panic!("expected {cause:?}, got {other:?}"),
    }
}

/// The limit that leaves the certificate, or its first claim, undecided.
#[track_caller]
pub fn undecided(verdict: Verdict) -> Limit {
    match verdict {
        Err(Failure::Undecided(limit)) => limit,
        other => other.unwrap().outcomes()[0].clone().unwrap_err(),
    }
}

/// The ids with these numbers.
pub fn ids<I: Id>(numbers: &[u32]) -> Vec<I> {
    numbers.iter().map(|&it| it.into()).collect()
}

pub fn blockers(order: &[u32], sets: &[&[u32]]) -> Blockers {
    Blockers { order: ids(order), sets: sets.iter().map(|set| ids(set)).collect() }
}

/// A list about goal 0.
pub fn list(sets: &[&[u32]], coverage: Coverage) -> Explanation {
    let sets = sets.iter().map(|set| ids(set)).collect();
    Explanation { goals: vec![0], keep: vec![], sets, coverage }
}

/// A sweep that has every axiom of a small theory in its order.
pub fn sweep() -> Coverage {
    Coverage::AllBySweep(AxiomId::below(8).rev().collect())
}

/// The position of `item`, which is added if it is new.
pub fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> u32 {
    let position = items.iter().position(|it| *it == item).unwrap_or(items.len());
    if position == items.len() {
        items.push(item);
    }
    position as u32
}
