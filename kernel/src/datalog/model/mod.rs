//! Checks that the listed facts are the program's model.
//!
//! The plain condition, which `plain.rs` spells out and tests this against, is:
//!
//! - *Closed.* For every instance `head :- body`, the head is listed and at least as true as the body.
//! - *Supported.* Every listed fact is given, or is the head of an instance whose body is just as
//!   true and has an earlier wave.
//! - *Least waves.* If the program is stratified, no head is more than one wave after its body.
//!
//! The fast form checks all three in one pass over the instances, flagging each head that it finds
//! supported. It looks a head up as soon as its variables are bound, and then skips the rest of
//! the body where that cannot change the verdict: see [`Head::can_skip`].

#[cfg(test)]
mod plain;

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use whycert_certs::datalog::{RelationId, Value};

use super::database::{Database, GIVEN, Relation, Support};
use super::instances::Instances;
use super::join::{Join, Share};
use super::plan::{Access, Plan, Step, Target};
use super::ranks::Ranks;
use crate::failure::{Cause, Culprit, Failure, Result};

pub(super) fn check<'a>(database: &'a Database<'a>, instances: &'a [Instances<'a>]) -> Result<()> {
    let flags = |rows: usize| (0..rows).map(|_| AtomicBool::new(false)).collect();
    let supported = database.relations.iter().map(|it| flags(it.waves.len())).collect();
    let pass = Pass { database, supported };
    let listed =
        RelationId::all().zip(&pass.supported).filter(|it| database.relation(it.0).is_listed);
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
        let own = &self.database.theory.program.relations[id];
        let relation = self.database.relation(id);
        for values in (0..own.given.count).map(|row| own.given.row(row, own.arity as usize)) {
            let fault = |cause| Err(blame(cause, id, values));
            let row = relation.table.find(values.iter().copied());
            match row.map(|row| (row, relation.support(row))) {
                Some((row, GIVEN)) => self.supported[id][row as usize].store(true, Relaxed),
                Some((_, it)) if it.truth == GIVEN.truth => return fault(Cause::LateWave),
                _ => return fault(Cause::MissingFact),
            }
        }
        Ok(())
    }

    /// Checks the instances of one rule, or a share of them.
    fn check_instances(&self, instances: &'a Instances<'a>, share: Share) -> Result<()> {
        let (id, plan) = (self.database.theory.rule(instances.rule).head.relation, &instances.plan);
        let (relation, flags) = (self.database.relation(id), &self.supported[id]);
        let (table, must_be_earliest) = (&relation.table, self.database.is_stratified);
        let head_at = |row: u32| Head {
            listed: relation.support(row),
            is_supported: &flags[row as usize],
            must_be_earliest,
        };
        let (before, binding) = (&plan.steps[..plan.head_step], &plan.steps[plan.head_step]);
        let after = &plan.steps[plan.head_step + 1..];
        let (early_columns, late_columns) = plan.head.split_at(plan.head_prefix);
        let source = copied_from(plan).filter(|_| relation.truths.is_empty() && must_be_earliest);

        let mut join = Join::new(self.database, &plan.slots, share);
        join.seen = Some(Default::default());
        join.run(before, GIVEN, |join, so_far| {
            // The head's early columns are the same throughout the next loop.
            let candidates = table.narrow(table.whole(), join.values(early_columns));
            join.run_one(
                binding,
                so_far,
                |rows| match source.and_then(|it| Some((it, table.leaf(&candidates)?))) {
                    Some((source, (first, ranks))) => {
                        let heads =
                            (ranks, &relation.waves[first as usize..], &flags[first as usize..]);
                        check_copies(source, rows, so_far, heads)
                    }
                    None => 0,
                },
                #[inline(always)]
                |join, mut so_far| {
                    so_far.wave = so_far.wave.max(plan.least_later_wave);
                    let row =
                        table.narrow(candidates.clone(), join.values(late_columns)).rows.next();
                    check_head(row.map(head_at), join, after, so_far).map_err(|failure| {
                        failure.blaming(Culprit::Fact(id, join.values(&plan.head).collect()))
                    })
                },
            )
        })
    }
}

/// The relation of the last atom, if its facts are all true, and the one column that it binds, if
/// that is the head's last. So in `path(X, Z) :- path(X, Y), edge(Y, Z)`.
fn copied_from<'a>(plan: &Plan<'a>) -> Option<(&'a Relation<'a>, usize)> {
    let [Step::Holds(lookup)] = &plan.steps[plan.head_step..] else { return None };
    let (Access::Prefix(_), &[(column, Target::Bind(slot))]) =
        (&lookup.access, &lookup.targets[..])
    else {
        return None;
    };
    (plan.head[plan.head_prefix..] == [slot] && lookup.relation.truths.is_empty())
        .then_some((lookup.relation, column))
}

/// The commonest loop, for such `rows` and true heads that agree before their last column. Returns
/// how many rows pass, and leaves it to [`check_head`] to say why the next does not.
#[inline(never)]
fn check_copies(
    (source, column): (&Relation, usize),
    rows: Range<u32>,
    so_far: Support,
    (ranks, waves, flags): (&Ranks, &[u32], &[AtomicBool]),
) -> usize {
    let own_waves = source.waves;
    let passes = |&(row, value): &(u32, Value)| {
        let Some(rank) = ranks.of(value) else { return false };
        let listed = Support { wave: waves[rank as usize], ..GIVEN };
        let wave = own_waves.get(row as usize).map_or(so_far.wave, |&it| so_far.wave.max(it));
        let head = Head { listed, is_supported: &flags[rank as usize], must_be_earliest: true };
        head.check(Support { wave, ..so_far }).is_ok()
    };
    rows.clone().zip(source.table.column(rows, column)).take_while(passes).count()
}

/// Checks a head, which is none if it is not listed, against every body that starts with the
/// literals `so_far` and goes on with the steps `after` them.
#[inline(always)]
fn check_head<'a>(
    head: Option<Head>,
    join: &mut Join<'a>,
    after: &'a [Step<'a>],
    so_far: Support,
) -> Result<()> {
    match head {
        Some(head) if after.is_empty() => head.check(so_far).map(drop),
        Some(head) if head.can_skip(so_far, false) => Ok(()),
        _ => check_completions(head, join, after, so_far),
    }
}

/// The general case of [`check_head`], kept apart so that the innermost loop stays small.
#[inline(never)]
fn check_completions<'a>(
    head: Option<Head>,
    join: &mut Join<'a>,
    after: &'a [Step<'a>],
    so_far: Support,
) -> Result<()> {
    let outer_frames = join.frames.len();
    let mut is_supported = false;
    join.before = head.and_then(|it| it.needless_wave(so_far, is_supported));
    let checked = join.run(after, so_far, |join, body| {
        let head = head.ok_or(Cause::MissingFact)?;
        is_supported |= head.check(body)?;
        join.before = head.needless_wave(so_far, is_supported);
        // End the outermost loop that has nothing more to show, and all those within it.
        let mut loops = join.frames[outer_frames..].iter();
        if let Some(needless) = loops.position(|it| head.can_skip(it.outer, is_supported)) {
            join.frames.truncate(outer_frames + needless);
        }
        Ok(())
    });
    join.before = None;
    checked
}

/// A listed fact, as the head of some instances.
#[derive(Clone, Copy)]
struct Head<'a> {
    listed: Support,
    is_supported: &'a AtomicBool,
    must_be_earliest: bool,
}

impl Head<'_> {
    /// Checks one whole body against the head. Returns whether it supports the head.
    #[inline]
    fn check(self, body: Support) -> Result<bool> {
        self.violation(body).map_or(Ok(()), Err)?;
        let supports = self.listed.wave > body.wave && self.listed.truth == body.truth;
        // A branch here would often be mispredicted.
        select_unpredictable(supports, self.is_supported, &AtomicBool::new(false))
            .store(true, Relaxed);
        Ok(supports)
    }

    /// How this body breaks *closed* or *least waves*, if it does.
    #[inline]
    fn violation(self, body: Support) -> Option<Cause> {
        if self.listed.truth < body.truth {
            return Some(Cause::MissingFact);
        }
        let is_late = self.listed.wave.saturating_sub(body.wave) > 1;
        (self.must_be_earliest && is_late).then_some(Cause::LateWave)
    }

    /// Whether the bodies that start with this `prefix` can be skipped.
    ///
    /// A further literal can only lower a body's truth and raise its wave. So if the prefix is no
    /// violation, no such body is one. They then matter only as support, which is not needed if the
    /// head has some, and not possible if the prefix is already as late as the head.
    #[inline]
    fn can_skip(self, prefix: Support, is_supported: bool) -> bool {
        self.violation(prefix).is_none() && (is_supported || self.listed.wave <= prefix.wave)
    }

    /// A wave such that the bodies with this `prefix` and a fact that is no earlier can be skipped.
    #[inline]
    fn needless_wave(self, prefix: Support, is_supported: bool) -> Option<u32> {
        let wave = self.listed.wave.saturating_sub(is_supported.into());
        self.can_skip(Support { wave, ..prefix }, is_supported).then_some(wave)
    }
}

fn blame(cause: Cause, relation: RelationId, row: &[Value]) -> Failure {
    cause.blaming(Culprit::Fact(relation, row.to_vec()))
}
