//! Checks the heads of a rule's instances against their bodies, one instance at a time.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use whycert_certs::datalog::{RelationId, Value};

use crate::datalog::database::{Database, GIVEN, Relation, Support};
use crate::datalog::join::Join;
use crate::datalog::plan::{Access, Plan, Slot, Step, Target};
use crate::datalog::table::Subtree;
use crate::failure::{Cause, Culprit, Result};

/// The listed facts of the relation that a plan concludes.
#[derive(Clone, Copy)]
pub(super) struct Heads<'a, 'f> {
    id: RelationId,
    pub relation: &'a Relation<'a>,
    pub plan: &'a Plan<'a>,
    /// By row.
    supported: &'f [AtomicBool],
    must_be_earliest: bool,
}

impl<'a, 'f> Heads<'a, 'f> {
    pub fn new(
        database: &'a Database<'a>,
        id: RelationId,
        supported: &'f [AtomicBool],
        plan: &'a Plan<'a>,
    ) -> Self {
        let (relation, must_be_earliest) = (database.relation(id), database.is_stratified);
        Heads { id, relation, plan, supported, must_be_earliest }
    }

    /// The fact in this row, if there is such a row.
    #[inline(always)]
    pub fn get(&self, row: u32) -> Option<Head<'f>> {
        let (is_supported, must_be_earliest) =
            (self.supported.get(row as usize)?, self.must_be_earliest);
        Some(Head { listed: self.relation.support(row), is_supported, must_be_earliest })
    }

    /// If the last atom binds nothing but the head's last argument, and all facts of both are true: its
    /// column there, and the head's other arguments. So in `path(X, Z) :- path(X, Y), edge(Y, Z)`.
    pub fn copied_column(&self) -> Option<(usize, &'a [Slot])> {
        let [Step::Holds(lookup)] = &self.plan.steps[self.plan.head_step..] else { return None };
        let (Access::Prefix(_), &[(column, Target::Bind(slot))]) =
            (&lookup.access, &lookup.targets[..])
        else {
            return None;
        };
        let start = self.plan.head.strip_suffix(&[slot]).filter(|it| !it.contains(&slot))?;
        let is_two_valued = self.relation.truths.is_empty() && lookup.relation.truths.is_empty();
        (is_two_valued && self.must_be_earliest).then_some((column, start))
    }

    /// The commonest loop: over `rows` of such an atom, whose `heads` agree before their last column.
    /// Returns the rows from the first that does not pass, for the general check.
    #[inline(never)]
    pub fn check_copies(
        &self,
        heads: Subtree,
        (source, column, rows): (&Relation, usize, Range<u32>),
        so_far: Support,
    ) -> Range<u32> {
        let Some(ranks) = self.relation.table.leaf(heads) else { return rows };
        let own = heads.rows().start as usize..heads.rows().end as usize;
        let (waves, flags, own_waves) =
            (&self.relation.waves[own.clone()], &self.supported[own], source.waves);
        let passes = |&(row, value): &(u32, Value)| {
            let Some(rank) = ranks.of(value) else { return false };
            let listed = Support { wave: waves[rank as usize], ..GIVEN };
            let wave = own_waves.get(row as usize).map_or(so_far.wave, |&it| so_far.wave.max(it));
            let head = Head { listed, is_supported: &flags[rank as usize], must_be_earliest: true };
            head.check(Support { wave, ..so_far }).is_ok()
        };
        let failing =
            rows.clone().zip(source.table.column(rows.clone(), column)).find(|it| !passes(it));
        failing.map_or(rows.end, |it| it.0)..rows.end
    }

    /// Checks every instance that goes on from the join's slots, which the steps before `depth` have
    /// bound with the support `so_far`.
    pub fn check_from(&self, join: &mut Join<'a>, depth: usize, so_far: Support) -> Result<()> {
        let Plan { steps, head, head_step, least_later_wave, .. } = self.plan;
        let (before, after) = steps[depth..].split_at((head_step + 1).saturating_sub(depth));
        join.run(before, so_far, |join, mut so_far| {
            so_far.wave = so_far.wave.max(*least_later_wave);
            let checked =
                match self.relation.table.find(join.values(head)).and_then(|it| self.get(it)) {
                    Some(head) if after.is_empty() => head.check(so_far).map(drop),
                    Some(head) if head.can_skip(so_far, false) => Ok(()),
                    head => check_completions(head, join, after, so_far),
                };
            checked.map_err(|it| it.blaming(Culprit::Fact(self.id, join.values(head).collect())))
        })
    }
}

/// Checks a head, which is none if it is not listed, against every body that starts with the
/// literals `so_far` and goes on with the steps `after` them.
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
pub(super) struct Head<'a> {
    listed: Support,
    is_supported: &'a AtomicBool,
    must_be_earliest: bool,
}

impl Head<'_> {
    /// Checks one whole body against the head. Returns whether it supports the head.
    #[inline]
    pub fn check(self, body: Support) -> Result<bool> {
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
    pub fn can_skip(self, prefix: Support, is_supported: bool) -> bool {
        self.violation(prefix).is_none() && (is_supported || self.listed.wave <= prefix.wave)
    }

    /// A wave such that the bodies with this `prefix` and a fact that is no earlier can be skipped.
    #[inline]
    fn needless_wave(self, prefix: Support, is_supported: bool) -> Option<u32> {
        let wave = self.listed.wave.saturating_sub(is_supported.into());
        self.can_skip(Support { wave, ..prefix }, is_supported).then_some(wave)
    }
}
