//! One pass over the instances of the rules shows that a model is closed and supported.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use whycert_certs::datalog::{RelationId, Value};

use super::database::{Database, GIVEN, Support};
use super::instances::Instances;
use super::join::{Join, Share};
use super::plan::Step;
use crate::failure::{Cause, Culprit, Failure, Result};

pub(super) fn check<'a>(database: &'a Database<'a>, instances: &'a [Instances<'a>]) -> Result<()> {
    let flags = |rows: usize| (0..rows).map(|_| AtomicBool::new(false)).collect();
    let supported = database.relations.iter().map(|it| flags(it.waves.len())).collect();
    let pass = Pass { database, supported };
    let listed = (0..).zip(&pass.supported).filter(|it| database.relation(it.0).is_listed);
    listed.clone().try_for_each(|(relation, _)| pass.check_given(relation))?;
    let parts = instances.iter().flat_map(|it| (0..it.parts).map(move |part| (it, part)));
    let mut parts: Vec<_> = parts.collect();
    // The first parts build the indexes, and so run side by side.
    parts.sort_by_key(|&(_, part)| part > 0);
    database.work.map(&parts, |&(instances, part)| {
        let result = pass.check_instances(instances, Share { part, parts: instances.parts });
        result.map_err(|it| it.blaming(Culprit::Rule(instances.rule)))
    })?;
    for (relation, flags) in listed {
        if let Some((row, _)) = (0..).zip(flags).find(|(_, flag)| !flag.load(Relaxed)) {
            let row = database.relation(relation).table.row(row);
            return Err(blame(Cause::UnsupportedFact, relation, row));
        }
    }
    Ok(())
}

struct Pass<'a> {
    database: &'a Database<'a>,
    /// By relation and listed row.
    supported: Vec<Vec<AtomicBool>>,
}

impl<'a> Pass<'a> {
    /// Every given row is listed, true, in wave 0.
    fn check_given(&self, id: RelationId) -> Result<()> {
        let own = &self.database.theory.program.relations[id as usize];
        let relation = self.database.relation(id);
        for values in (0..own.given.count).map(|row| own.given.row(row, own.arity as usize)) {
            let fault = |cause| Err(blame(cause, id, values));
            let row = relation.table.find(values.iter().copied());
            match row.map(|row| (row, relation.support(row))) {
                Some((row, GIVEN)) => {
                    self.supported[id as usize][row as usize].store(true, Relaxed)
                }
                Some((_, it)) if it.truth == GIVEN.truth => return fault(Cause::LateWave),
                _ => return fault(Cause::MissingFact),
            }
        }
        Ok(())
    }

    /// Each head is looked up as soon as it is known, and then meets its bodies.
    fn check_instances(&self, instances: &'a Instances<'a>, share: Share) -> Result<()> {
        let (id, plan) = (self.database.theory.rule(instances.rule).head.relation, &instances.plan);
        let (relation, supported) = (self.database.relation(id), &self.supported[id as usize]);
        let (table, must_be_earliest) = (&relation.table, self.database.is_stratified);
        let (outer, inner) = (&plan.steps[..plan.head_step], &plan.steps[plan.head_step + 1..]);
        let (first_columns, last_columns) = plan.head.split_at(plan.head_prefix);
        Join::new(self.database, &plan.slots, share).run(outer, GIVEN, |join, so_far| {
            let heads = table.narrow(table.whole(), join.values(first_columns));
            join.run_one(
                &plan.steps[plan.head_step],
                so_far,
                #[inline(always)]
                |join, so_far| {
                    let row = table.narrow(heads.clone(), join.values(last_columns)).rows.next();
                    let head = row.map(|row| Head {
                        listed: relation.support(row),
                        is_supported: &supported[row as usize],
                        must_be_earliest,
                    });
                    match head {
                        Some(head) if inner.is_empty() => head.meet(so_far).map(drop),
                        Some(head) if head.is_idle(so_far, false) => Ok(()),
                        _ => meet_all(head, join, inner, so_far),
                    }
                    .map_err(|it| it.blaming(Culprit::Fact(id, join.values(&plan.head).collect())))
                },
            )
        })
    }
}

/// The head, which must be listed if it has a body, meets those that go on with the `inner` steps.
#[inline(never)]
fn meet_all<'a>(
    head: Option<Head>,
    join: &mut Join<'a>,
    inner: &'a [Step<'a>],
    so_far: Support,
) -> Result<()> {
    let outer_frames = join.frames.len();
    join.run(inner, so_far, |join, body| {
        let head = head.ok_or(Cause::MissingFact)?;
        let is_supported = head.meet(body)?;
        let mut loops = join.frames[outer_frames..].iter();
        if let Some(idle) = loops.position(|it| head.is_idle(it.outer, is_supported)) {
            join.frames.truncate(outer_frames + idle);
        }
        Ok(())
    })
}

/// A listed fact, as the head of some instances.
#[derive(Clone, Copy)]
struct Head<'a> {
    listed: Support,
    is_supported: &'a AtomicBool,
    must_be_earliest: bool,
}

impl Head<'_> {
    /// No body is truer than its head, or much earlier. One that is as true and earlier supports it.
    #[inline]
    fn meet(self, body: Support) -> Result<bool> {
        self.objection(body).map_or(Ok(()), Err)?;
        let supports = self.listed.wave > body.wave && self.listed.truth == body.truth;
        if supports {
            self.is_supported.store(true, Relaxed);
        }
        Ok(supports)
    }

    #[inline]
    fn objection(self, body: Support) -> Option<Cause> {
        if self.listed.truth < body.truth {
            return Some(Cause::MissingFact);
        }
        let is_late = self.listed.wave.saturating_sub(body.wave) > 1;
        (self.must_be_earliest && is_late).then_some(Cause::LateWave)
    }

    /// More literals only make a body less true and later. So the bodies that begin in one way may
    /// be unable to object to the head, and unable or not needed to support it.
    #[inline]
    fn is_idle(self, beginning: Support, is_supported: bool) -> bool {
        self.objection(beginning).is_none() && (is_supported || self.listed.wave <= beginning.wave)
    }
}

fn blame(cause: Cause, relation: RelationId, row: &[Value]) -> Failure {
    cause.blaming(Culprit::Fact(relation, row.to_vec()))
}
