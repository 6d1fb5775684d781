//! Goes through the instances of a short rule many at a time.
//!
//! Each step of the plan is a few tight loops over a batch of partial solutions, so that their waits
//! for memory overlap. Only the plain cases are dealt with here. A partial solution that meets a
//! shortcut, a search for a witness, a missing value or a fault goes on [alone](Batches::alone).

use std::ops::Range;

use whycert_certs::datalog::{FALSE, TRUE, Value};

use super::heads::Heads;
use crate::datalog::database::{GIVEN, Support};
use crate::datalog::join::{Join, truth_of};
use crate::datalog::plan::{Access, Lookup, Partial, Slot, Step, Target};
use crate::datalog::shortcuts::MANY;
use crate::datalog::table::{Subtree, Table};
use crate::failure::Result;

/// A position in a batch is a byte.
const SIZE: usize = 256;
/// A batch is passed on when it has so many. Tables are tiny in the test against the plain check.
const FULL: usize = if cfg!(test) { 3 } else { SIZE };

/// So many candidates are worth a loop of their own.
const LONG: usize = if cfg!(test) { 1 } else { 4 };

/// Partial solutions. One whose truth becomes `FALSE` is dropped after the step.
struct Batch {
    count: usize,
    /// By slot.
    columns: Vec<[Value; SIZE]>,
    supports: Box<[Support; SIZE]>,
    /// Once the head is bound: its row, or a number past the last.
    heads: Box<[u32; SIZE]>,
}

/// The rows that candidates are places in, unless they are rows themselves.
type List<'a> = Option<&'a [u32]>;

/// Solutions of a batch, each with a candidate of a look-up.
struct Pairs {
    count: usize,
    solutions: [u8; SIZE],
    places: [u32; SIZE],
}

struct Batches<'a, 'f> {
    heads: Heads<'a, 'f>,
    join: Join<'a>,
    /// By step, and for the end: the variables that are bound before it and are still used.
    live: &'a [Vec<Slot>],
    spare: Vec<Batch>,
}

pub(super) fn check<'a>(heads: Heads<'a, '_>, join: Join<'a>, live: &'a [Vec<Slot>]) -> Result<()> {
    let mut batches = Batches { heads, join, live, spare: Vec::new() };
    let mut start = batches.batch();
    start.count = 1;
    batches.run(&mut start, 0)
}

impl<'a> Batches<'a, '_> {
    fn batch(&mut self) -> Batch {
        self.spare.pop().unwrap_or_else(|| {
            let columns = self.heads.plan.slots.iter().map(|&it| [it; SIZE]).collect();
            Batch {
                count: 0,
                columns,
                supports: Box::new([GIVEN; SIZE]),
                heads: Box::new([0; SIZE]),
            }
        })
    }

    /// Takes the solutions of the steps before `first` through the others. It recurses once for each
    /// atom, of which a short rule has few.
    fn run(&mut self, batch: &mut Batch, first: usize) -> Result<()> {
        let plan = self.heads.plan;
        for (depth, step) in plan.steps.iter().enumerate().skip(first) {
            if depth == plan.head_step + 1 {
                self.find_heads(batch);
                self.skip_needless(batch, depth);
            }
            match step {
                _ if batch.count == 0 => return Ok(()),
                // After the head, an atom that binds something is a search that may end early.
                Step::Holds(it) if depth <= plan.head_step || it.targets.is_empty() => {
                    return self.extend(batch, depth, it);
                }
                Step::Holds(_) | Step::Partial(Partial::Range(_, Target::Bind(_)), _) => {
                    return (0..batch.count).try_for_each(|at| self.alone(batch, depth, at));
                }
                _ => self.test(batch, depth, step)?,
            }
            batch.drop_false(&self.live[depth + 1]);
        }
        if plan.steps.len() == plan.head_step + 1 {
            self.find_heads(batch);
        }
        for at in 0..batch.count {
            // Only the check of one instance says what is at fault.
            if self
                .heads
                .get(batch.heads[at])
                .is_none_or(|it| it.check(batch.supports[at]).is_err())
            {
                self.alone(batch, plan.steps.len(), at)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn alone(&mut self, batch: &Batch, depth: usize, at: usize) -> Result<()> {
        self.load(batch, depth, at);
        self.heads.check_from(&mut self.join, depth, batch.supports[at])
    }

    #[inline(always)]
    fn load(&mut self, batch: &Batch, depth: usize, at: usize) {
        self.live[depth].iter().for_each(|&slot| self.join.slots[slot] = batch.columns[slot][at]);
    }

    fn find_heads(&self, batch: &mut Batch) {
        let found = batch.look_up(&self.heads.relation.table, &self.heads.plan.head);
        for (head, tree) in batch.heads.iter_mut().zip(found) {
            *head = tree.rows().next().unwrap_or(u32::MAX);
        }
    }

    fn skip_needless(&self, batch: &mut Batch, depth: usize) {
        for (support, &head) in batch.supports.iter_mut().zip(&batch.heads[..batch.count]) {
            support.wave = support.wave.max(self.heads.plan.least_later_wave);
            support.require(!self.heads.get(head).is_some_and(|it| it.can_skip(*support, false)));
        }
        batch.drop_false(&self.live[depth]);
    }

    /// Applies a step that has one solution at most.
    fn test(&mut self, batch: &mut Batch, depth: usize, step: &'a Step<'a>) -> Result<()> {
        self.join.builtins.meter.spend(batch.count)?;
        let all = 0..batch.count;
        match *step {
            Step::NotEqual(a, b) => {
                let (a, b) = (&batch.columns[a], &batch.columns[b]);
                all.for_each(|at| batch.supports[at].require(a[at] != b[at]));
            }
            Step::Lacks(ref lookup @ Lookup { access: Access::Prefix(ref key), relation, .. })
                if relation.is_whole && relation.truths.is_empty() && lookup.targets.is_empty() =>
            {
                self.join.builtins.meter.spend(batch.count * lookup.row_cost)?;
                let found = batch.look_up(&relation.table, key);
                for (support, tree) in batch.supports.iter_mut().zip(found) {
                    support.truth =
                        support.truth.min(lookup.negate(truth_of(!tree.rows().is_empty())));
                }
            }
            Step::Partial(Partial::Test(test, a, b), _) => {
                for at in all {
                    match self.join.builtins.test(
                        test,
                        batch.columns[a][at],
                        batch.columns[b][at],
                    )? {
                        Some(holds) => batch.supports[at].require(holds),
                        None => self.test_one(batch, depth, step, at)?,
                    }
                }
            }
            Step::Partial(Partial::Compute(function, ref from, Target::Bind(slot)), _)
                if from.len() == 2 =>
            {
                for at in all {
                    match function.of_small(batch.columns[from[0]][at], batch.columns[from[1]][at])
                    {
                        Some(value) => batch.columns[slot][at] = value,
                        None => self.test_one(batch, depth, step, at)?,
                    }
                }
            }
            _ => all.into_iter().try_for_each(|at| self.test_one(batch, depth, step, at))?,
        }
        Ok(())
    }

    fn test_one(
        &mut self,
        batch: &mut Batch,
        depth: usize,
        step: &'a Step<'a>,
        at: usize,
    ) -> Result<()> {
        self.load(batch, depth, at);
        let mut fallback = &[][..];
        let mut truth = self.join.truth(step, &mut fallback)?;
        // The value is missing, and the nested loops find out whether that matters.
        if !fallback.is_empty() {
            self.alone(batch, depth, at)?;
            truth = FALSE;
        }
        batch.supports[at].truth = batch.supports[at].truth.min(truth);
        self.live[depth + 1]
            .iter()
            .for_each(|&slot| batch.columns[slot][at] = self.join.slots[slot]);
        Ok(())
    }

    /// Goes on with each solution and each fact that matches a positive atom.
    fn extend(&mut self, batch: &Batch, depth: usize, lookup: &'a Lookup<'a>) -> Result<()> {
        let mut pairs = Pairs { count: 0, solutions: [0; SIZE], places: [0; SIZE] };
        let (candidates, list) = self.candidates(batch, depth, lookup)?;
        let copying = self.heads.copied_column().filter(|_| depth == self.heads.plan.head_step);
        let copying = copying
            .map(|(column, start)| (column, batch.look_up(&self.heads.relation.table, start)));
        for (solution, mut places) in (0..=u8::MAX).zip(candidates) {
            let at = usize::from(solution);
            if places.len() >= MANY {
                if self.join.shortcuts(lookup, places.len()).is_some() {
                    self.alone(batch, depth, at)?;
                    continue;
                }
                self.load(batch, depth, at);
                if self.join.is_repeat(lookup, places.len(), batch.supports[at]) {
                    continue;
                }
            }
            if let Some((column, heads)) = &copying
                && places.len() >= LONG
            {
                self.join.builtins.meter.spend(places.len() * lookup.row_cost)?;
                let source = (lookup.relation, *column, places);
                places = self.heads.check_copies(heads[at], source, batch.supports[at]);
            }
            for place in places {
                (pairs.solutions[pairs.count], pairs.places[pairs.count]) = (solution, place);
                pairs.count += 1;
                if pairs.count == FULL {
                    self.descend(batch, depth, (lookup, list), &mut pairs)?;
                }
            }
        }
        self.descend(batch, depth, (lookup, list), &mut pairs)
    }

    /// As [`Join::look_up`], for each solution.
    fn candidates(
        &mut self,
        batch: &Batch,
        depth: usize,
        lookup: &'a Lookup<'a>,
    ) -> Result<(Vec<Range<u32>>, List<'a>)> {
        if let Access::Prefix(key) = &lookup.access
            && lookup.relation.is_whole
            && !lookup.is_split
        {
            self.join.builtins.meter.spend(batch.count * lookup.row_cost)?;
            let found = batch.look_up(&lookup.relation.table, key);
            return Ok((found.iter().map(Subtree::rows).collect(), None));
        }
        let (mut all, mut list) = (vec![0..0; batch.count], None);
        for (at, places) in all.iter_mut().enumerate() {
            self.load(batch, depth, at);
            (*places, list) = self.join.places(lookup)?;
        }
        Ok((all, list))
    }

    /// Makes a batch of the pairs, as [`Lookup::support`] would for each, and runs it.
    #[inline(never)]
    fn descend(
        &mut self,
        from: &Batch,
        depth: usize,
        (lookup, list): (&Lookup, List),
        pairs: &mut Pairs,
    ) -> Result<()> {
        let (count, mut to) = (std::mem::take(&mut pairs.count), self.batch());
        self.join.builtins.meter.spend(count * lookup.row_cost)?;
        let (solutions, rows) = (&pairs.solutions[..count], &mut pairs.places[..count]);
        if let Some(list) = list {
            rows.iter_mut().for_each(|it| *it = list[*it as usize]);
        }
        self.live[depth]
            .iter()
            .for_each(|&it| gather(&from.columns[it], solutions, &mut to.columns[it]));
        if depth > self.heads.plan.head_step {
            gather(&from.heads, solutions, &mut to.heads);
        }
        for ((support, &solution), &row) in to.supports.iter_mut().zip(solutions).zip(&*rows) {
            *support = lookup.add_fact(row, from.supports[solution as usize]);
        }
        let mut may_fail = !lookup.relation.truths.is_empty();
        for &(column, target) in &lookup.targets {
            let cells = rows.iter().map(|&row| lookup.relation.table.cell(row, column));
            match target {
                Target::Bind(slot) => {
                    to.columns[slot].iter_mut().zip(cells).for_each(|(it, cell)| *it = cell)
                }
                Target::Compare(slot) => {
                    let pairs = to.supports.iter_mut().zip(to.columns[slot].iter().zip(cells));
                    pairs.for_each(|(support, (&value, cell))| support.require(value == cell));
                    may_fail = true;
                }
            }
        }
        to.count = count;
        if may_fail {
            to.drop_false(&self.live[depth + 1]);
        }
        self.run(&mut to, depth + 1)?;
        self.spare.push(to);
        Ok(())
    }
}

impl Batch {
    /// For each solution, the rows that start with its values in these slots.
    fn look_up<'t>(&self, table: &'t Table, key: &[Slot]) -> Vec<Subtree<'t>> {
        let mut trees = vec![table.whole(); self.count];
        for (column, &slot) in key.iter().enumerate() {
            table.narrow_each(&mut trees, column, &self.columns[slot]);
        }
        trees
    }

    fn drop_false(&mut self, live: &[Slot]) {
        let (mut kept, mut count) = ([0; SIZE], 0);
        for (at, support) in (0..=u8::MAX).zip(&self.supports[..self.count]) {
            kept[count] = at;
            count += usize::from(support.truth > FALSE);
        }
        if std::mem::replace(&mut self.count, count) > count {
            live.iter().for_each(|&slot| keep(&mut self.columns[slot], &kept[..count]));
            keep(&mut self.supports, &kept[..count]);
            keep(&mut self.heads, &kept[..count]);
        }
    }
}

impl Support {
    #[inline(always)]
    fn require(&mut self, holds: bool) {
        self.truth = self.truth.min(if holds { TRUE } else { FALSE });
    }
}

#[inline(always)]
fn gather<T: Copy>(from: &[T; SIZE], positions: &[u8], to: &mut [T; SIZE]) {
    to.iter_mut().zip(positions).for_each(|(it, &at)| *it = from[at as usize]);
}

/// The positions ascend, so none is overwritten before it is read.
#[inline(always)]
fn keep<T: Copy>(items: &mut [T; SIZE], positions: &[u8]) {
    (0..SIZE).zip(positions).for_each(|(to, &from)| items[to] = items[from as usize]);
}
