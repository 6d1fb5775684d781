//! Ways to leave out candidates of a look-up that has many. `SPEC.md` argues for each.

use std::borrow::Cow;

use whycert_certs::datalog::{
    Atom, Constant, Cursor, Filter, Kinds, Literal, MANY_CANDIDATES, RangeTree, RangeTrees, Source,
    Term, Value, Wanted,
};

use super::constants::Constants;
use super::database::{Database, GIVEN, Relation, Support};
use super::join::{Candidates, Frame, Join};
use super::plan::{Lookup, Planner, Slot, Step};
use crate::failure::Result;

/// Rivals are looked for among so many literals.
const NEAR: usize = 8;
/// Shortcuts start at so many candidates, and a rival must have fewer by this factor. The plain
/// check can only be compared with on tiny tables, so both are lower in its test.
pub(super) const MANY: usize = if cfg!(test) { 2 } else { MANY_CANDIDATES };
const FEWER: usize = if cfg!(test) { 1 } else { 4 };
/// The most values by which a partial solution is remembered, and the most that are remembered.
pub(super) const MOST_LIVE: usize = 5;
const MOST_REMEMBERED: usize = 1 << 14;

/// A look-up's address, and the truth and live values with which it is reached.
pub(super) type Visit = (usize, i32, [Value; MOST_LIVE]);

pub(super) struct Shortcuts<'a> {
    /// Each later atom that limits a variable which this one binds, and then this one again.
    rivals: Vec<[Step<'a>; 2]>,
    filter: Filter,
    inputs: Vec<Slot>,
    trees: RangeTrees,
}

/// What a loop does when it has tried the candidates at hand.
pub(super) enum Rest<'a> {
    End,
    /// It chooses a shortcut.
    Choose(&'a Shortcuts<'a>),
    Search(&'a Shortcuts<'a>, &'a RangeTree, Cursor),
}

struct Cells<'a>(&'a Relation<'a>, &'a Constants<'a>, &'a Database<'a>);

impl Source for Cells<'_> {
    fn cell(&self, row: u32, column: usize) -> Value {
        self.0.table.cell(row, column)
    }

    fn wave(&self, row: u32) -> u32 {
        self.0.support(row).wave
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.1.constant(value.position()?)
    }

    fn chosen(&self, arguments: &[Value]) -> Option<Value> {
        self.2.chosen(arguments)
    }
}

impl<'a> Planner<'a> {
    /// Call this before the atom binds its variables.
    pub fn shortcuts(&mut self, atom: &Atom, later: &[&'a Literal]) -> Result<Shortcuts<'a>> {
        let (database, mut rivals) = (self.context.database, Vec::new());
        for literal in later.iter().take(NEAR) {
            let Literal::Holds(other) = literal else { continue };
            let variables = || other.terms.iter().filter(|it| matches!(it, Term::Variable(_)));
            if variables().any(|&it| self.is_bound(it))
                && variables().any(|it| !self.is_bound(*it) && atom.terms.contains(it))
                && database.relation(other.relation).is_whole
            {
                database.work.spend(self.bound.len())?;
                let bound = self.bound.clone();
                rivals.push([Step::Holds(self.atom(other)?), Step::Holds(self.atom(atom)?)]);
                self.bound = bound;
            }
        }
        // The first columns need no test where they are the whole key: no other row is a candidate.
        let (terms, is_bound) = (atom.terms.iter().copied().enumerate(), |it| self.is_bound(it));
        let is_prefix = atom.terms.iter().map(|&it| is_bound(it)).is_sorted_by(|a, b| a >= b);
        let terms = terms.filter(|it| !(is_prefix && is_bound(it.1)));
        let wanted = match (self.aggregate, self.head) {
            (Some(aggregate), _) => Wanted::Fold(aggregate),
            (None, Some(head)) if head.terms.iter().all(|&it| is_bound(it)) => Wanted::Witness,
            _ => Wanted::Rows,
        };
        let arithmetic = database.theory.program.arithmetic;
        let kinds =
            |id, column| database.of_column(id, column).filter(|_| database.relation(id).is_whole);
        let filter =
            Filter::new(terms, later.iter().copied(), &is_bound, wanted, (arithmetic, &kinds));
        database.work.keep(8 + atom.terms.len() + filter.row_cost())?;
        let inputs = self.sources(&filter.inputs)?;
        Ok(Shortcuts { rivals, filter, inputs, trees: RangeTrees::default() })
    }
}

impl<'a> Join<'a> {
    /// The look-up's shortcuts, if they may spare some of these candidates.
    #[inline(always)]
    pub fn shortcuts(&self, lookup: &'a Lookup<'a>, count: usize) -> Option<&'a Shortcuts<'a>> {
        let shortcuts = lookup.shortcuts.as_deref().filter(|_| count >= MANY)?;
        let may_help = !shortcuts.rivals.is_empty() || self.can_search(lookup, shortcuts);
        may_help.then_some(shortcuts)
    }

    fn can_search(&self, lookup: &Lookup, shortcuts: &Shortcuts) -> bool {
        shortcuts.filter.is_useful() || self.before.is_some() && lookup.relation.is_listed
    }

    /// Whether the steps from this look-up on have been run with the same values, and with a support
    /// of the same truth that was no later.
    #[inline(always)]
    pub fn is_repeat(&mut self, lookup: &Lookup, count: usize, support: Support) -> bool {
        count >= MANY
            && lookup.live.as_ref().is_some_and(|live| self.remember(lookup, live, support))
    }

    fn remember(&mut self, lookup: &Lookup, live: &[Slot], support: Support) -> bool {
        let Some(seen) = &mut self.seen else { return false };
        if seen.len() >= MOST_REMEMBERED {
            seen.clear();
        }
        let mut values = [Value::default(); MOST_LIVE];
        values.iter_mut().zip(live).for_each(|(value, &slot)| *value = self.slots[slot]);
        let key = (std::ptr::from_ref(lookup).addr(), support.truth, values);
        let is_repeat = seen.get(&key).is_some_and(|&wave| wave <= support.wave);
        if !is_repeat {
            seen.insert(key, support.wave);
        }
        is_repeat
    }

    /// Gives the innermost loop further candidates, or ends it.
    #[inline(never)]
    pub fn refill(&mut self) -> Result<()> {
        let Some(mut frame @ Frame { lookup: Some(lookup), .. }) = self.frames.pop() else {
            return Ok(());
        };
        match frame.rest {
            Rest::End => return Ok(()),
            Rest::Choose(shortcuts) => self.choose(&mut frame, lookup, shortcuts)?,
            Rest::Search(shortcuts, tree, ref mut cursor) => {
                self.load(&shortcuts.inputs);
                let cells = Cells(lookup.relation, &self.builtins.constants, self.database);
                let context = (&self.arguments[..], &cells);
                let any = self.seen.is_some() && lookup.relation.truths.is_empty();
                let rows = tree.next(cursor, &shortcuts.filter, context, (self.before, any));
                let work = std::mem::take(&mut cursor.work);
                self.builtins.meter.spend(8 * work * shortcuts.filter.row_cost())?;
                let Some(rows) = rows else { return Ok(()) };
                frame.candidates = Candidates::all(Cow::Borrowed(rows));
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn choose(
        &mut self,
        frame: &mut Frame<'a>,
        lookup: &'a Lookup<'a>,
        shortcuts: &'a Shortcuts<'a>,
    ) -> Result<()> {
        let candidates = self.look_up(lookup)?;
        frame.rest = Rest::End;
        if let Some(rows) = self.through_rival(shortcuts, candidates.places.len())? {
            frame.candidates = Candidates::all(Cow::Owned(rows));
            return Ok(());
        }
        if !self.can_search(lookup, shortcuts) {
            frame.candidates = candidates;
            return Ok(());
        }
        self.load(&shortcuts.inputs);
        let (filter, cells) =
            (&shortcuts.filter, Cells(lookup.relation, &self.builtins.constants, self.database));
        let (stretch, length) = (candidates.places.clone(), lookup.relation.table.len());
        self.database.work.keep(shortcuts.trees.cost(&stretch, length, MANY, filter))?;
        let place = shortcuts.trees.place(stretch.start, length, MANY);
        let tree =
            place.get_or_init(|| RangeTree::new(candidates.collect(), filter, &cells).into());
        let mut cursor = Cursor::START;
        let is_two_valued = lookup.relation.truths.is_empty() && frame.outer.truth == GIVEN.truth;
        match is_two_valued.then(|| tree.fold(&mut cursor, filter, (&self.arguments, &cells))) {
            Some(Some(exact)) => self.total = exact,
            _ => frame.rest = Rest::Search(shortcuts, tree, Cursor::START),
        }
        self.builtins.meter.spend(8 * cursor.work * filter.row_cost())
    }

    /// The rows that join with the rival that has the fewest candidates, if it has far fewer.
    fn through_rival(&mut self, of: &'a Shortcuts<'a>, own: usize) -> Result<Option<Vec<u32>>> {
        let (mut best, mut fewest) = (None, own / FEWER);
        for steps in &of.rivals {
            let Step::Holds(rival) = &steps[0] else { continue };
            let count = self.look_up(rival)?.places.len();
            if count < fewest {
                (best, fewest) = (Some(steps), count);
            }
        }
        let (Some(steps), mut rows) = (best, Vec::new()) else { return Ok(None) };
        self.run(steps, GIVEN, |join, _| {
            rows.extend(join.frames.last().map(|it| it.row));
            join.builtins.meter.peak(rows.len() / 12)
        })?;
        rows.sort_unstable();
        rows.dedup();
        Ok(Some(rows))
    }
}
