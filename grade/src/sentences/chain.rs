//! A claimed proof, from its text to its faults and its share of the certificate.

use std::ops::Range;

use super::ground::Ground;
use super::rules::{self, Row};
use super::status::{Claims, GoalStatus};
use super::steps::Steps;
use super::tree;
use crate::english::discourse::{Listener, Remark, Role, Standing};
use crate::english::{NameId, Names, Statement, transcript};
use crate::score::{Chain, Support, too_long};
use crate::ungraded::Result;
use crate::{Fault, Mistake};

/// The claims hold whatever the chain's support rests on. Nothing in the chain may be believed
/// until the kernel has verified them.
pub(super) fn follow(
    text: &str,
    names: &mut Names,
    ground: &Ground,
    status: &GoalStatus,
    show_reading: bool,
) -> Result<(Chain, Claims)> {
    let (mut steps, mut read) = (Steps::new(ground), Chain::default());
    if let Some(trees) = tree::read(text) {
        // Each of several proofs must stand alone, and the first bad one is reported.
        for root in trees {
            steps = tree::steps(text, root, status.derived.first().copied(), ground);
            if ends(&steps, status).is_none() || steps.steps.iter().any(|it| it.fault.is_some()) {
                break;
            }
        }
    } else {
        read = transcript::read(text, names, &mut steps, show_reading);
        steps.settle();
    }
    if steps.is_too_long() {
        return Err(too_long());
    }
    let (chain, claims) = conclude(text, steps, status);
    let Chain { unread, unchecked, reading, .. } = read;
    Ok((Chain { unread, unchecked, reading, ..chain }, claims))
}

impl Listener for Steps<'_> {
    fn goal(&self) -> &Statement {
        &self.ground.rules.goal
    }

    fn standing(&self, statement: &Statement) -> Standing {
        Steps::standing(self, statement)
    }

    fn relates(&self, predicates: [NameId; 2]) -> bool {
        let rules = self.ground.rules;
        rules.clauses.iter().any(|clause| {
            let literals = || rules.body(clause).iter().chain([&clause.head]);
            predicates.iter().all(|&own| literals().any(|it| it.predicate == own))
        })
    }

    fn state(&mut self, statement: &Statement, role: Role, _: &Names) {
        Steps::state(self, statement, role);
    }

    fn remark(&mut self, remark: Remark, span: Range<usize>, _: &Names) {
        match remark {
            _ if self.is_too_long() => {}
            Remark::Mention(fact) => self.mentions.push(rules::row(fact, &[])),
            Remark::Suppose(fact) => self.suppose(rules::row(fact, &[])),
            Remark::EndSupposition => self.supposed.clear(),
            Remark::Retract(extent) => self.retract(extent),
            Remark::Suspect => self.refuse(Fault::Unreadable, span),
        }
    }
}

/// The facts that prove the label, each with the step that states it.
fn ends(steps: &Steps, status: &GoalStatus) -> Option<Vec<(Row, u32)>> {
    let end = |&row: &Row| Some((row, steps.step_of(row)?));
    let all = status.derived.iter().map(end).collect::<Option<Vec<_>>>();
    all.filter(|it| !it.is_empty())
        .or_else(|| Some(vec![status.alternatives.iter().find_map(end)?]))
}

fn conclude(text: &str, mut steps: Steps, status: &GoalStatus) -> (Chain, Claims) {
    let faults = (1..).zip(&steps.steps).filter_map(|(position, step)| {
        Some(Mistake {
            kind: step.fault?,
            step: Some(position),
            text: text[step.span.clone()].into(),
        })
    });
    let (ground, ends) = (steps.ground, ends(&steps, status));
    let roots: Vec<_> = ends.iter().flatten().map(|it| it.1).collect();
    let mut is_used = steps.support(&roots);
    let mut chain =
        Chain { errors: faults.collect(), reaches_goal: ends.is_some(), ..Chain::default() };
    let mut claims = Claims::default();
    if chain.errors.is_empty() {
        claims.evidence = std::mem::take(&mut steps.evidence);
        for &(row, step) in ends.iter().flatten() {
            claims.entailed(row, steps.steps[step as usize].proved);
            chain.support = Support::Proof;
        }
    } else if let Some(used) = ends.and_then(|_| steps.bridge(&roots)) {
        (chain.support, is_used) = (Support::Bridged, used);
        let gaps = steps.steps.iter().filter(|it| it.fault.is_some()).filter_map(|it| it.atom);
        gaps.for_each(|atom| claims.derive(ground.row(atom), ground));
    }
    (chain.length, chain.idle_mentions) = (steps.length(&is_used), steps.idle_mentions(&is_used));
    if status.derived.is_empty()
        && chain.errors.is_empty()
        && let Some((length, missing)) = steps.refutation(&status.underived)
    {
        (chain.support, chain.length, chain.idle_mentions) = (Support::Refutation, length, 0);
        missing.into_iter().for_each(|row| claims.not_true(row, ground));
    }
    if chain.errors.is_empty() || chain.support == Support::Bridged {
        steps.denied.iter().for_each(|it| claims.not_true(it.0, ground));
    }
    (chain, claims)
}
