//! Nested loops over the steps of a plan.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;
use whycert_certs::datalog::{self, Datum, FALSE, Function, TRUE, Value};

use super::builtins::Builtins;
use super::database::{Database, GIVEN, Support};
use super::plan::{Access, Folding, Lookup, Partial, Slot, Step, Target};
use super::shortcuts::{MANY, Rest, Visit};
use crate::failure::{Cause, Failure, Limit, Result, id, require};

/// The `part`-th of so many `parts` of the candidates of the look-up that is split.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub part: u32,
    pub parts: u32,
}

pub(super) const WHOLE: Share = Share { part: 0, parts: 1 };

/// One loop, over the facts that match a positive atom or else over the members of a range.
pub(super) struct Frame<'a> {
    pub lookup: Option<&'a Lookup<'a>>,
    pub candidates: Candidates<'a>,
    pub rest: Rest<'a>,
    /// The candidate being tried.
    pub row: u32,
    /// That of the steps before this one.
    pub outer: Support,
    /// The steps after this one.
    inner: &'a [Step<'a>],
}

/// Row positions, or positions in a list of them.
pub(super) struct Candidates<'a> {
    pub places: Range<u32>,
    list: Option<Cow<'a, [u32]>>,
}

impl<'a> Candidates<'a> {
    /// The rows are distinct, so there are fewer than 2^32.
    pub fn all(rows: Cow<'a, [u32]>) -> Candidates<'a> {
        Candidates { places: 0..u32::try_from(rows.len()).unwrap_or(u32::MAX), list: Some(rows) }
    }
}

impl Iterator for Candidates<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let next = self.places.next()?;
        self.list.as_ref().map_or(Some(next), |rows| rows.get(next as usize).copied())
    }
}

pub(super) struct Join<'a> {
    pub slots: Vec<Value>,
    /// The open loops, outermost first. To drop one is to end it early.
    pub frames: Vec<Frame<'a>>,
    /// By the position of its loop: a range, and the slot for its members.
    ranges: HashMap<usize, (datalog::Range, Slot)>,
    pub builtins: Builtins<'a>,
    share: Share,
    pub database: &'a Database<'a>,
    /// If there is one, the caller has no use for solutions with a fact of this wave or a later one.
    pub before: Option<u32>,
    /// If the caller has no use for repeats: the least wave of each visit.
    pub seen: Option<HashMap<Visit, u32>>,
    /// The fold of an aggregate's solutions, if a shortcut has found it without listing them.
    pub total: Option<i128>,
    /// Kept so that a function, or an aggregate that is known, allocates nothing.
    pub arguments: Vec<Value>,
    /// The value of each aggregate, known by its address, at the inputs seen so far.
    folded: HashMap<usize, HashMap<Vec<Value>, Folded>>,
}

/// The outcome of an aggregate.
#[derive(Clone, Copy)]
enum Folded {
    Value(Value),
    /// A minimum, maximum or mean of nothing, which makes the literal false.
    Empty,
    Missing,
}

impl<'a> Join<'a> {
    pub fn new(database: &'a Database, slots: &[Value], share: Share) -> Join<'a> {
        let Database { theory, constants, work, .. } = *database;
        let builtins = Builtins::new(theory.program.arithmetic, constants, work.meter());
        let (frames, ranges, before, seen, total, arguments, folded) = Default::default();
        let slots = slots.to_vec();
        Join {
            slots,
            frames,
            ranges,
            builtins,
            share,
            database,
            before,
            seen,
            total,
            arguments,
            folded,
        }
    }

    #[inline]
    pub fn values(&self, slots: &[Slot]) -> impl Iterator<Item = Value> + Clone {
        slots.iter().map(|&slot| self.slots[slot])
    }

    /// Calls `found` for each way through the steps that keeps the truth of `support` above `FALSE`.
    #[inline(always)]
    pub fn run(
        &mut self,
        mut steps: &'a [Step<'a>],
        mut support: Support,
        mut found: impl FnMut(&mut Self, Support) -> Result<()>,
    ) -> Result<()> {
        let outer_frames = self.frames.len();
        loop {
            match steps.split_off_first() {
                None => found(self, support)?,
                Some(Step::Holds(lookup)) => self.open(lookup, support, steps)?,
                Some(Step::Partial(Partial::Range(arguments, Target::Bind(slot)), fallback)) => {
                    if !self.open_range(arguments, *slot, support, steps)? {
                        steps = fallback.steps(&self.slots)?;
                        continue;
                    }
                }
                Some(condition) => {
                    self.builtins.meter.spend(1)?;
                    support.truth = support.truth.min(self.truth(condition, &mut steps)?);
                    if support.truth > FALSE {
                        continue;
                    }
                }
            }
            (steps, support) = loop {
                let Some(frame) = self.frames[outer_frames..].last_mut() else { return Ok(()) };
                let Some(row) = frame.candidates.next() else {
                    match frame.rest {
                        Rest::End => _ = self.frames.pop(),
                        _ => self.refill()?,
                    }
                    continue;
                };
                let Some(lookup) = frame.lookup else {
                    let next = (frame.inner, frame.outer);
                    self.bind_member(row)?;
                    break next;
                };
                self.builtins.meter.spend(lookup.row_cost)?;
                if let Some(support) = lookup.support(row, &mut self.slots, frame.outer) {
                    frame.row = row;
                    break (frame.inner, support);
                }
            };
        }
    }

    #[inline(always)]
    fn open(
        &mut self,
        lookup: &'a Lookup<'a>,
        outer: Support,
        inner: &'a [Step<'a>],
    ) -> Result<()> {
        let (mut candidates, mut rest) = (self.look_up(lookup)?, Rest::End);
        if self.is_repeat(lookup, candidates.places.len(), outer) {
            return Ok(());
        }
        if let Some(shortcuts) = self.shortcuts(lookup, candidates.places.len()) {
            // A loop that may end at its first solution tries a few candidates before any shortcut.
            let few = if self.before.is_some() { id(MANY.div_ceil(4))? } else { 0 };
            (candidates.places.end, rest) =
                (candidates.places.start + few, Rest::Choose(shortcuts));
        }
        self.frames.push(Frame { lookup: Some(lookup), candidates, rest, row: 0, outer, inner });
        Ok(())
    }

    /// Every fact that matches the bound columns is among the candidates, or this fails.
    #[inline(always)]
    pub fn look_up(&mut self, lookup: &'a Lookup) -> Result<Candidates<'a>> {
        self.places(lookup)
            .map(|(places, list)| Candidates { places, list: list.map(Cow::Borrowed) })
    }

    /// The parts of those candidates. The list is the same at each call.
    #[inline(always)]
    pub fn places(&mut self, lookup: &'a Lookup) -> Result<(Range<u32>, Option<&'a [u32]>)> {
        if !lookup.relation.is_whole {
            self.builtins.meter.spend(lookup.covers.len())?;
            let mut covers = lookup.covers.iter();
            if !covers.any(|(keys, it)| keys.find(self.values(it)).is_some()) {
                return Err(lookup.missing.map_or(Cause::NotCovered.into(), Failure::from));
            }
        }
        let table = &lookup.relation.table;
        let (mut places, list) = match &lookup.access {
            Access::Prefix(key) => (table.rows_with(self.values(key)), None),
            Access::Index(index, key) => {
                let (places, list) = table.candidates(index, self.values(key));
                (id(places.start)?..id(places.end)?, Some(list))
            }
        };
        if lookup.is_split {
            places = self.share.of(places);
        }
        self.builtins.meter.spend(lookup.row_cost)?;
        Ok((places, list))
    }

    /// Starts a loop over a range, unless that is missing.
    #[inline(never)]
    fn open_range(
        &mut self,
        arguments: &[Slot],
        slot: Slot,
        outer: Support,
        inner: &'a [Step<'a>],
    ) -> Result<bool> {
        self.load(arguments);
        let Some(range) = self.builtins.range(&self.arguments)? else { return Ok(false) };
        self.builtins.meter.spend(4 * range.count() as usize)?;
        let candidates = Candidates { places: 0..range.count(), list: None };
        self.frames.push(Frame { lookup: None, candidates, rest: Rest::End, row: 0, outer, inner });
        self.ranges.insert(self.frames.len(), (range, slot));
        Ok(true)
    }

    /// Takes a member of the innermost loop's range.
    #[inline(never)]
    fn bind_member(&mut self, position: u32) -> Result<()> {
        let (range, slot) = self.ranges.get(&self.frames.len()).ok_or(Cause::BadPlan)?;
        self.slots[*slot] = self.builtins.intern(range.get(position).ok_or(Cause::BadPlan)?)?;
        Ok(())
    }

    /// The truth of a step that has one solution at most. If its value is missing it counts as
    /// true, and its fallback replaces the `later` steps.
    #[inline(always)]
    pub fn truth(&mut self, step: &'a Step<'a>, later: &mut &'a [Step<'a>]) -> Result<i32> {
        Ok(truth_of(match *step {
            Step::Holds(_) => return Err(Cause::BadPlan.into()),
            Step::Lacks(ref lookup) => return self.negation(lookup),
            Step::Equal(source, target) => target.accepts(self.slots[source], &mut self.slots),
            Step::NotEqual(a, b) => self.slots[a] != self.slots[b],
            Step::Pack(ref fields, slot) => {
                self.load(fields);
                self.slots[slot] = self.builtins.intern(Datum::Record(&self.arguments))?;
                true
            }
            Step::Unpack(slot, ref targets) => {
                self.builtins.meter.spend(targets.len())?;
                matches!(self.builtins.datum(self.slots[slot]), Some(Datum::Record(fields))
                    if fields.len() == targets.len()
                        && targets.iter().zip(fields).all(|(it, &field)| it.accepts(field, &mut self.slots)))
            }
            Step::Partial(ref partial, ref fallback) => match self.holds(partial)? {
                Some(holds) => holds,
                None => {
                    *later = fallback.steps(&self.slots)?;
                    true
                }
            },
            Step::Undecided(limit) => return Err(limit.into()),
        }))
    }

    /// None if the value is missing.
    #[inline(always)]
    fn holds(&mut self, partial: &'a Partial<'a>) -> Result<Option<bool>> {
        let (value, target) = match *partial {
            Partial::Test(test, a, b) => {
                return self.builtins.test(test, self.slots[a], self.slots[b]);
            }
            Partial::Compute(Function::Chosen, ref arguments, target) => {
                self.load(arguments);
                (self.database.chosen(&self.arguments), target)
            }
            Partial::Compute(function, ref arguments, target) => {
                if let [a, b] = arguments[..]
                    && let Some(value) = function.of_small(self.slots[a], self.slots[b])
                {
                    return Ok(Some(target.accepts(value, &mut self.slots)));
                }
                self.load(arguments);
                (self.builtins.compute(function, &self.arguments)?, target)
            }
            // One that binds is a loop.
            Partial::Range(ref arguments, Target::Bind(slot) | Target::Compare(slot)) => {
                self.load(arguments);
                let range = self.builtins.range(&self.arguments)?;
                let member = self.builtins.datum(self.slots[slot]);
                return Ok(range.map(|range| member.is_some_and(|it| range.contains(it))));
            }
            Partial::Aggregate(ref folding, target) => match self.aggregate(folding)? {
                Folded::Value(value) => (Some(value), target),
                Folded::Empty => return Ok(Some(false)),
                Folded::Missing => (None, target),
            },
        };
        Ok(value.map(|value| target.accepts(value, &mut self.slots)))
    }

    fn negation(&mut self, lookup: &'a Lookup) -> Result<i32> {
        let mut truth = FALSE;
        for row in self.look_up(lookup)? {
            self.builtins.meter.spend(lookup.row_cost)?;
            truth =
                lookup.support(row, &mut self.slots, GIVEN).map_or(truth, |it| truth.max(it.truth));
            if truth == TRUE {
                break;
            }
        }
        Ok(lookup.negate(truth))
    }

    pub fn load(&mut self, arguments: &[Slot]) {
        self.arguments.clear();
        self.arguments.extend(arguments.iter().map(|&slot| self.slots[slot]));
    }

    fn aggregate(&mut self, folding: &'a Folding<'a>) -> Result<Folded> {
        let address = std::ptr::from_ref(folding).addr();
        self.builtins.meter.spend(folding.inputs.len())?;
        self.load(&folding.inputs);
        if let Some(&value) = self.folded.get(&address).and_then(|it| it.get(&self.arguments)) {
            return Ok(value);
        }
        // The solutions are dropped again, so they have a meter of their own.
        let (inputs, mut cells, mut meter) =
            (self.arguments.clone(), Vec::new(), self.database.work.meter());
        let outer_frames = self.frames.len();
        let solved = self.run(&folding.steps, GIVEN, |join, support| {
            require(support.truth == TRUE, Cause::UndefinedAggregate)?;
            cells.extend(join.values(&folding.solution));
            meter.store(folding.solution.len().div_ceil(8))
        });
        self.frames.truncate(outer_frames);
        if let Some(exact) = self.total.take() {
            let value = solved.and(self.builtins.total(folding.fold, exact))?;
            return Ok(value.map_or(Folded::Missing, Folded::Value));
        }
        let mut solutions: Vec<&[Value]> = cells.chunks(folding.solution.len()).collect();
        solutions.sort_unstable();
        solutions.dedup();
        let value = match solved {
            Err(Failure::Undecided(Limit::MissingValue(_))) => Folded::Missing,
            Err(failure) => return Err(failure),
            Ok(()) if solutions.is_empty() && !folding.fold.is_sum() => Folded::Empty,
            Ok(()) => {
                let value = self.builtins.fold(folding.fold, solutions.iter().map(|it| it[0]))?;
                value.map_or(Folded::Missing, Folded::Value)
            }
        };
        self.builtins.meter.store(1 + inputs.len() / 8)?;
        self.folded.entry(address).or_default().insert(inputs, value);
        Ok(value)
    }
}

impl Lookup<'_> {
    /// Binds the atom to the row, and adds it to `outer`; unless it does not match, or is false.
    #[inline(always)]
    fn support(&self, row: u32, slots: &mut [Value], outer: Support) -> Option<Support> {
        for &(column, target) in &self.targets {
            target.accepts(self.relation.table.cell(row, column), slots).then_some(())?;
        }
        Some(self.add_fact(row, outer)).filter(|it| it.truth > FALSE)
    }

    /// The support of the literals `outer` and the fact in this row.
    #[inline(always)]
    pub fn add_fact(&self, row: u32, mut outer: Support) -> Support {
        if let Some(&truth) = self.relation.truths.get(row as usize) {
            outer.truth =
                outer.truth.min(if self.is_lower { truth.signum() * TRUE } else { truth });
        }
        outer.wave = outer.wave.max(self.relation.support(row).wave);
        outer
    }

    /// The truth of the negation, from the greatest that [`Lookup::add_fact`] gives a matching fact.
    #[inline(always)]
    pub fn negate(&self, truth: i32) -> i32 {
        if self.is_lower { -truth } else { truth.signum() - truth }
    }
}

impl Target {
    #[inline(always)]
    fn accepts(self, value: Value, slots: &mut [Value]) -> bool {
        match self {
            Target::Bind(slot) => slots[slot] = value,
            Target::Compare(slot) => return slots[slot] == value,
        }
        true
    }
}

impl Share {
    fn of(self, all: Range<u32>) -> Range<u32> {
        let size = (all.end - all.start).div_ceil(self.parts);
        let boundary = |part: u32| all.start.saturating_add(size.saturating_mul(part)).min(all.end);
        boundary(self.part)..boundary(self.part + 1)
    }
}

pub(super) fn truth_of(holds: bool) -> i32 {
    if holds { TRUE } else { FALSE }
}
