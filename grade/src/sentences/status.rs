//! What a label comes to, and the certificate that says so.

use whycert_certs::datalog::{self, Evidence, Model};
use whycert_certs::{Claim, GoalId, Questions, StepId, Theory};
use whycert_kernel::Verified;
use whycert_prover::Proof;

use super::ground::Ground;
use super::rules::{self, Row};
use crate::ungraded::Result;
use crate::verify::verify;
use crate::{Label, Settings, World};

/// A label, with the facts that the kernel must find true and those that it must not.
#[derive(Default)]
pub(super) struct GoalStatus {
    pub label: Option<Label>,
    /// All of them together prove the label. Empty if it has no proof.
    pub derived: Vec<Row>,
    /// For a label that one fact proves: the others that would do as well.
    pub alternatives: Vec<Row>,
    /// The facts that are false or undefined.
    pub underived: Vec<Row>,
}

impl GoalStatus {
    pub fn of(ground: &Ground) -> GoalStatus {
        let own = GoalStatus::of_goal(ground);
        let Some(opposite) = ground.rules.opposite else { return own };
        let other = GoalStatus::single(ground, rules::row(opposite, &[]));
        match [own.label, other.label].map(|it| it == Some(Label::True)) {
            [true, true] => GoalStatus { label: None, ..own },
            [false, true] => {
                GoalStatus { label: Some(Label::False), underived: own.underived, ..other }
            }
            [_, false] => {
                GoalStatus { underived: [own.underived, other.underived].concat(), ..own }
            }
        }
    }

    /// A goal of several literals has the value that Kleene's logic gives it.
    fn of_goal(ground: &Ground) -> GoalStatus {
        let goal = &ground.rules.goal;
        let parts = goal.head.iter().map(|&it| GoalStatus::single(ground, rules::row(it, &[])));
        let mut parts: Vec<_> = parts.collect();
        let (decisive, other) = (Label::from(goal.is_any_head), Label::from(!goal.is_any_head));
        let ranks = [Some(decisive), None, Some(Label::Unknown), Some(other)];
        let label =
            ranks.into_iter().find(|&label| parts.iter().any(|it| it.label == label)).flatten();
        parts.retain(|it| it.label == label);
        parts.sort_by_key(|it| it.depth(ground).unwrap_or(u32::MAX));
        let join = |mut all: GoalStatus, part: GoalStatus| {
            if label == Some(decisive) {
                all.alternatives.extend(part.derived);
            } else {
                all.derived.extend(part.derived);
                all.underived.extend(part.underived);
            }
            all
        };
        parts.into_iter().reduce(join).unwrap_or_default()
    }

    fn single(ground: &Ground, goal: Row) -> GoalStatus {
        let positive = if rules::is_negated(goal) { rules::opposite(goal) } else { goal };
        let (negative, world) = (rules::opposite(positive), ground.rules.world);
        let says = |row| Some(Label::from(row == goal));
        let (label, derived, underived) =
            match (ground.truth(positive), ground.truth(negative), world) {
                (Some(true), Some(true), World::Open) => (None, vec![positive, negative], vec![]),
                (Some(true), ..) => (says(positive), vec![positive], vec![]),
                (None, ..) => (None, vec![], vec![positive]),
                (_, Some(true), World::Open) => (says(negative), vec![negative], vec![]),
                (_, Some(true), World::Closed) => (says(negative), vec![negative], vec![positive]),
                (_, _, World::Closed) => (says(negative), vec![], vec![positive]),
                (_, _, World::Open) => (Some(Label::Unknown), vec![], vec![positive, negative]),
            };
        GoalStatus { label, derived, alternatives: Vec::new(), underived }
    }

    /// The least depth of a proof of the label, if it has one.
    pub fn depth(&self, ground: &Ground) -> Option<u32> {
        self.label.and(self.derived.iter().filter_map(|&row| ground.depth(ground.find(row)?)).max())
    }
}

/// Claims about single facts, gathered for one run of the kernel.
#[derive(Default)]
pub(super) struct Claims {
    goals: Vec<datalog::Goal>,
    claims: Vec<Claim>,
    pub evidence: Evidence,
}

impl Claims {
    /// Without a step, this is a claim that the kernel will reject.
    pub fn entailed(&mut self, row: Row, step: Option<StepId>) {
        let goal = self.goal(row);
        self.claims.push(Claim::Entailed { goal, steps: step.into_iter().collect() });
    }

    /// With a derivation of our own.
    pub fn derive(&mut self, row: Row, ground: &Ground) {
        let step = ground.derive(row, &mut self.evidence);
        self.entailed(row, step);
    }

    pub fn not_true(&mut self, row: Row, ground: &Ground) {
        let goal = self.goal(row);
        self.claims.push(match ground.truth(row) {
            Some(_) => Claim::NotEntailed { goal, model: 0 },
            None => Claim::Undefined { goal },
        });
    }

    pub fn needs_model(&self) -> bool {
        self.claims.iter().any(|it| !matches!(it, Claim::Entailed { .. }))
    }

    fn goal(&mut self, row: Row) -> GoalId {
        self.goals.push(rules::goal(row));
        self.goals.len() as GoalId - 1
    }

    /// Succeeds only if the kernel finds every claim to hold.
    pub fn verify(
        self,
        theory: &Theory,
        model: Option<Model>,
        settings: &Settings,
    ) -> Result<Verified> {
        let evidence = whycert_certs::Evidence::Datalog(Evidence { model, ..self.evidence });
        let proof = Proof { claims: self.claims, evidence };
        verify(theory, &questions(self.goals), settings, |_| Ok(proof))
    }
}

pub(super) fn questions(goals: Vec<datalog::Goal>) -> Questions {
    Questions::Datalog(datalog::Questions { constants: Vec::new(), goals })
}
