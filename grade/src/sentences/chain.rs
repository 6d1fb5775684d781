//! A claimed proof, from its text to its faults and its share of the certificate.

use std::ops::Range;

use super::ground::Ground;
use super::rules::{self, Row};
use super::status::{Claims, GoalStatus};
use super::steps::Steps;
use super::tree;
use crate::english::discourse::{self, Listener, Remark, Role, Standing};
use crate::english::{NameId, Names, Statement};
use crate::score::{Chain, Support, too_long};
use crate::ungraded::Result;
use crate::{Fault, Mistake, Reading};

/// The claims hold whatever the chain's support rests on. Nothing in the chain may be believed
/// until the kernel has verified them.
pub(super) fn follow(
    text: &str,
    names: &mut Names,
    ground: &Ground,
    status: &GoalStatus,
    show_reading: bool,
) -> Result<(Chain, Claims)> {
    let mut follower = Follower { steps: Steps::new(ground), said: show_reading.then(Vec::new) };
    let mut unread = Vec::new();
    if let Some(trees) = tree::read(text) {
        // Each of several proofs must stand alone, and the first bad one is reported.
        for root in trees {
            follower.steps = tree::steps(text, root, status.derived.first().copied(), ground);
            let steps = &follower.steps;
            if ends(steps, status).is_none() || steps.steps.iter().any(|it| it.fault.is_some()) {
                break;
            }
        }
    } else {
        unread = discourse::read(text, names, &mut follower);
        follower.steps.settle();
    }
    if follower.steps.is_too_long() {
        return Err(too_long());
    }
    let (mut chain, claims) = conclude(text, follower.steps, status);
    chain.unread = unread.len() as u32;
    if let Some(mut said) = follower.said {
        said.extend(unread.into_iter().map(|span| (span, None)));
        said.sort_by_key(|it| it.0.start);
        let reading = |(span, read): (Range<usize>, _)| Reading { text: text[span].into(), read };
        chain.reading = said.into_iter().map(reading).collect();
    }
    Ok((chain, claims))
}

struct Follower<'a> {
    steps: Steps<'a>,
    /// Each sentence with a formula, if the reading is to be shown.
    said: Option<Vec<(Range<usize>, Option<String>)>>,
}

impl Listener for Follower<'_> {
    fn goal(&self) -> &Statement {
        &self.steps.ground.rules.goal
    }

    fn standing(&self, statement: &Statement) -> Standing {
        self.steps.standing(statement)
    }

    fn relates(&self, predicates: [NameId; 2]) -> bool {
        let rules = self.steps.ground.rules;
        rules.clauses.iter().any(|clause| {
            let literals = || rules.body(clause).iter().chain([&clause.head]);
            predicates.iter().all(|&own| literals().any(|it| it.predicate == own))
        })
    }

    fn state(&mut self, statement: &Statement, role: Role, names: &Names) {
        if let Some(said) = &mut self.said {
            said.push((role.span.clone(), Some(statement.formula(names))));
        }
        self.steps.state(statement, role);
    }

    fn remark(&mut self, remark: Remark, span: Range<usize>, names: &Names) {
        if let (Some(said), Remark::Mention(it) | Remark::Suppose(it)) = (&mut self.said, &remark) {
            said.push((span.clone(), Some(format!("? {}", Statement::fact(*it).formula(names)))));
        }
        match remark {
            _ if self.steps.is_too_long() => {}
            Remark::Mention(fact) => self.steps.mentions.push(rules::row(fact, &[])),
            Remark::Suppose(fact) => self.steps.suppose(rules::row(fact, &[])),
            Remark::EndSupposition => self.steps.supposed.clear(),
            Remark::Retract(extent) => self.steps.retract(extent),
            Remark::Suspect => self.steps.refuse(Fault::Unreadable, span),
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
