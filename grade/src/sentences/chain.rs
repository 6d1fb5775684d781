//! A claimed proof, from its text to its faults and its share of the certificate.

use std::ops::Range;

use super::ground::Ground;
use super::rules::Row;
use super::status::{Claims, GoalStatus};
use super::steps::Steps;
use super::tree;
use crate::english::{Names, Statement, discourse};
use crate::score::{Chain, too_long};
use crate::ungraded::Result;
use crate::{Mistake, Reading};

/// If no step is at fault, the claims hold those very steps, and that they reach the goal if they
/// do. The chain is not yet marked as valid: that is for the kernel to say.
pub(super) fn follow(
    text: &str,
    names: &mut Names,
    ground: &Ground,
    status: &GoalStatus,
    show_reading: bool,
) -> Result<(Chain, Claims)> {
    let (mut steps, mut said, mut unread) = (Steps::new(ground), Vec::new(), Vec::new());
    if let Some(trees) = tree::read(text) {
        // Each of several proofs must stand alone, and the first bad one is reported.
        for root in trees {
            steps = tree::steps(text, root, status.derived.first().copied(), ground);
            if ends(&steps, status).is_none() || steps.steps.iter().any(|it| it.fault.is_some()) {
                break;
            }
        }
    } else {
        unread = discourse::read(text, names, |statement, role| {
            said.extend(show_reading.then(|| (role.span.clone(), Some(statement.clone()))));
            steps.state(statement, role);
        });
    }
    if steps.is_too_long() {
        return Err(too_long());
    }
    let (mut chain, claims) = conclude(text, steps, ground, status);
    chain.unread = unread.len() as u32;
    if show_reading {
        said.extend(unread.into_iter().map(|span| (span, None)));
        said.sort_by_key(|it| it.0.start);
        let reading = |(span, statement): (Range<usize>, Option<Statement>)| Reading {
            text: text[span].into(),
            read: statement.map(|it| it.formula(names)),
        };
        chain.reading = said.into_iter().map(reading).collect();
    }
    Ok((chain, claims))
}

/// The facts that prove the label, each with the step that states it.
fn ends(steps: &Steps, status: &GoalStatus) -> Option<Vec<(Row, u32)>> {
    let end = |&row: &Row| Some((row, steps.step_of(row)?));
    let all =
        status.derived.iter().map(end).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty());
    all.or_else(|| Some(vec![status.alternatives.iter().find_map(end)?]))
}

fn conclude(text: &str, steps: Steps, ground: &Ground, status: &GoalStatus) -> (Chain, Claims) {
    let faults = (1..).zip(&steps.steps).filter_map(|(position, step)| {
        Some(Mistake {
            kind: step.fault?,
            step: Some(position),
            text: text[step.span.clone()].into(),
        })
    });
    let (errors, ends): (Vec<_>, _) = (faults.collect(), ends(&steps, status));
    let length = steps.length(&ends.iter().flatten().map(|it| it.1).collect::<Vec<_>>());
    let mut claims = Claims::default();
    if errors.is_empty() {
        for &(row, step) in ends.iter().flatten() {
            claims.entailed(row, steps.steps[step as usize].proved);
        }
        steps.denied.iter().for_each(|it| claims.not_true(it.0, ground));
        claims.evidence = steps.evidence;
    }
    (Chain { length, reaches_goal: ends.is_some(), errors, ..Chain::default() }, claims)
}
