//! Runs a plan depth first, a batch of partial solutions at a time.
//!
//! Each step is a few tight loops over columns, so interpreting the plan costs little and the cache
//! misses of a batch overlap.

use std::sync::atomic::{AtomicUsize, Ordering};

use whycert_certs::datalog::{Function, Range, Test, Value};

use super::Scope;
use super::batch::{Batch, Selection};
use super::compile::{Action, Expression, Operand, Plan, Step, Target};
use super::duplicates::DuplicateFilter;
use super::lookup::Keys;
use super::scan::{Scans, Site};
use crate::Error;
use crate::datalog::functions::{Outcome, Patterns};
use crate::datalog::storage::{Slice, Span};

/// Several even out the skew.
const PARTS_PER_THREAD: usize = 16;

/// What differs between runs of one plan.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The values of the query's inputs.
    pub inputs: &'a [Value],
    /// The wave that facts must precede, if the query limits them.
    pub before: u32,
    /// Unless the run is to do all, the parts from which it takes as many as it can get.
    pub parts: Option<&'a Parts>,
}

impl Call<'_> {
    pub const WHOLE: Call<'static> = Call { inputs: &[], before: u32::MAX, parts: None };
}

/// Equal shares of a plan's outermost loop, which the runs on several threads do between them.
pub struct Parts {
    count: usize,
    taken: AtomicUsize,
}

impl Parts {
    /// As many as `wanted`, if the loop has the rows and there are threads for them.
    pub fn new(scope: Scope, plan: &Plan, wanted: usize) -> Parts {
        let most = PARTS_PER_THREAD * rayon::current_num_threads();
        Parts { count: wanted.min(plan.outer_rows(scope)).clamp(1, most), taken: 0.into() }
    }

    fn take(&self) -> Option<(usize, usize)> {
        let part = self.taken.fetch_add(1, Ordering::Relaxed);
        (part < self.count).then_some((part, self.count))
    }
}

/// A step's batch, and how far the step has got with it.
#[derive(Default)]
struct Level {
    batch: Batch,
    spans: Vec<Span>,
    /// The first solution that is not used up.
    next: usize,
    /// The long spans, which come after the others.
    scans: Scans,
    /// The range of that solution, with the position of its next member.
    range: Option<(Range, u32)>,
    /// For the batches that come to this level.
    duplicates: DuplicateFilter,
}

/// The value of [`Level::next`] until the step has looked at the batch.
const UNOPENED: usize = usize::MAX;

/// One thread's buffers, which serve any plan.
#[derive(Default)]
pub struct Runner {
    levels: Vec<Level>,
    /// The level that is at work.
    depth: usize,
    /// Which of how many shares of the outermost loop is being run.
    part: (usize, usize),
    selection: Selection,
    keys: Keys,
    rows: Vec<Value>,
    arguments: [Vec<Value>; 2],
    patterns: Patterns,
    /// For the bodies of aggregates.
    inner: Option<Box<Runner>>,
    /// Why values are missing. The latest column of causes has positions in this.
    pub(super) causes: Vec<Box<str>>,
    /// The positions of the literals that may lack a value in some instance. Callers drain it.
    pub suspects: Vec<u32>,
    /// The fold of an aggregate's solutions, if a shortcut has found it without listing them.
    pub(super) total: Option<i128>,
    /// Partial solutions so far.
    pub work: usize,
}

impl Runner {
    /// Reports solutions, with their waves if the plan has any, until `found` returns false.
    pub fn run(
        &mut self,
        scope: Scope,
        plan: &Plan,
        call: Call,
        mut found: impl FnMut(Slice, &[Value]) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        if self.levels.len() <= plan.steps.len() {
            self.levels.resize_with(plan.steps.len() + 1, Level::default);
        }
        self.levels[1..=plan.steps.len()].iter_mut().for_each(|level| level.duplicates.forget());
        self.levels[..=plan.steps.len()].iter_mut().for_each(|level| level.scans.clear());
        plan.bypassed.iter().for_each(|&position| suspect(&mut self.suspects, position));
        let mut whole = Some((0, 1));
        while let Some(part) = call.parts.map_or(whole.take(), Parts::take) {
            self.start(call.inputs, part);
            // Each part must meet the same solutions on its way to the loop that is shared out.
            self.levels[1..][..plan.first_loop].iter_mut().for_each(|it| it.duplicates.forget());
            while self.advance(scope, plan, call)? {
                let batch = &self.levels[plan.steps.len()].batch;
                batch.write_rows(&plan.outputs, &mut self.rows);
                let rows =
                    Slice { arity: plan.outputs.len(), count: batch.count, cells: &self.rows };
                if !found(rows, plan.waves.map_or(&[], |column| batch.column(column)))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The outputs of the first solution.
    pub fn first(
        &mut self,
        scope: Scope,
        plan: &Plan,
        call: Call,
    ) -> Result<Option<&[Value]>, Error> {
        let mut is_found = false;
        self.run(scope, plan, call, |_, _| {
            is_found = true;
            Ok(false)
        })?;
        Ok(is_found.then(|| &self.rows[..plan.outputs.len()]))
    }

    fn start(&mut self, inputs: &[Value], part: (usize, usize)) {
        let first = &mut self.levels[0];
        first.batch.cells.clear();
        first.batch.cells.extend_from_slice(inputs);
        first.batch.count = 1;
        first.next = UNOPENED;
        (self.depth, self.part) = (0, part);
    }

    /// Fills the last level with further solutions. Returns whether there were any.
    fn advance(&mut self, scope: Scope, plan: &Plan, call: Call) -> Result<bool, Error> {
        loop {
            let level = &mut self.levels[self.depth];
            if level.next == level.batch.count && level.scans.is_done() {
                let Some(outer) = self.depth.checked_sub(1) else { return Ok(false) };
                self.depth = outer;
                continue;
            }
            let Some(step) = plan.steps.get(self.depth) else {
                level.next = level.batch.count;
                return Ok(true);
            };
            scope.store.meter.check()?;
            self.selection.reset(plan.capacity);
            self.pick(scope, plan, step, call)?;
            self.work += self.selection.count + self.selection.skipped;
            if self.selection.count > 0 {
                self.descend(scope, plan, step);
            }
        }
    }

    fn pick(&mut self, scope: Scope, plan: &Plan, step: &Step, call: Call) -> Result<(), Error> {
        let Level { batch, spans, next, scans, duplicates, .. } = &mut self.levels[self.depth];
        let is_unopened = *next == UNOPENED;
        if is_unopened {
            self.work += batch.count;
            *next = batch.count;
        }
        match &step.action {
            Action::Holds(lookup) => {
                if is_unopened {
                    lookup.locate(scope, batch, &mut self.keys, spans);
                    if self.depth == plan.first_loop {
                        spans[0] = share(spans[0], self.part);
                    } else if !lookup.once && duplicates.insist(batch, spans, &mut self.selection) {
                        lookup.locate(scope, batch, &mut self.keys, spans);
                    }
                    scans.set_aside(lookup, spans);
                    *next = 0;
                }
                if *next < batch.count {
                    lookup.walk(scope, batch, call.before, (spans, next), &mut self.selection);
                } else {
                    let site = Site { scope, lookup, batch, before: call.before };
                    scans.walk(site, &mut self.selection, &mut self.total);
                }
            }
            Action::Lacks(lookup) => {
                lookup.locate(scope, batch, &mut self.keys, spans);
                self.selection.keep(spans.iter().map(|(start, end)| (0, start == end)));
            }
            &Action::Test { position, test, operands: [a, b] } => {
                let [left, right] = &mut self.arguments;
                let pairs = batch.values(a, left).iter().zip(batch.values(b, right));
                // The commonest tests get loops of their own.
                match test {
                    Test::NotEqual => self.selection.keep(pairs.map(|(a, b)| (0, a != b))),
                    Test::Less | Test::LessOrEqual if pairs.clone().all(are_small) => {
                        let slack = i32::from(test == Test::LessOrEqual);
                        let signed = |value: &Value| value.0.cast_signed();
                        self.selection.keep(pairs.map(|(a, b)| (0, signed(a) < signed(b) + slack)));
                    }
                    _ => self.selection.keep(pairs.map(|(&a, &b)| {
                        let holds = scope.store.test(test, a, b, &mut self.patterns);
                        if holds.is_none() {
                            suspect(&mut self.suspects, position);
                        }
                        (0, holds == Some(true))
                    })),
                }
            }
            Action::Unpack(it) => it.select(&scope.store.constants, batch, &mut self.selection),
            Action::Enumerate { position, arguments } => {
                self.enumerate(scope, *position, arguments, is_unopened)?;
            }
            Action::Evaluate { position, expression, arguments, target } => {
                if !self.evaluate_small(expression, arguments, *target) {
                    self.evaluate(scope, *position, expression, arguments, *target)?;
                }
            }
        }
        Ok(())
    }

    /// Selects the members of each solution's range, for as long as there is room.
    fn enumerate(
        &mut self,
        Scope { store, .. }: Scope,
        position: u32,
        operands: &[Operand],
        is_unopened: bool,
    ) -> Result<(), Error> {
        let Level { batch, next, range, .. } = &mut self.levels[self.depth];
        if is_unopened {
            (*next, *range) = (0, None);
        }
        while *next < batch.count && !self.selection.is_full() {
            if range.is_none() {
                let arguments: Vec<_> = operands.iter().map(|&it| batch.value(it, *next)).collect();
                *range = store.range(&arguments).ok().map(|it| (it, 0));
            }
            match range.as_mut().map(|(range, at)| (range.get(*at), at)) {
                Some((Some(member), at)) => {
                    self.selection.push(*next, store.constants.intern(member, &store.meter)?.0);
                    *at += 1;
                    continue;
                }
                Some(_) => {}
                None => suspect(&mut self.suspects, position),
            }
            (*next, *range) = (*next + 1, None);
        }
        Ok(())
    }

    /// The common case of [`Runner::evaluate`]: a batch of arithmetic on small integers with small
    /// results. Returns whether it is that case.
    fn evaluate_small(
        &mut self,
        expression: &Expression,
        operands: &[Operand],
        target: Target,
    ) -> bool {
        let (Expression::Function(function) | Expression::Inverse(function), &[a, b], Target::Bind) =
            (expression, operands, target)
        else {
            return false;
        };
        let (batch, [left, right]) = (&self.levels[self.depth].batch, &mut self.arguments);
        let pairs = batch.values(a, left).iter().zip(batch.values(b, right));
        let results = |function: Function| pairs.map(move |(&a, &b)| function.of_small(a, b));
        let outcome = |result: Option<Value>| (result.unwrap_or_default().0, result.is_some());
        match function {
            Function::Add => self.selection.keep(results(Function::Add).map(outcome)),
            Function::Subtract => self.selection.keep(results(Function::Subtract).map(outcome)),
            _ => return false,
        }
        let is_done = self.selection.count == batch.count;
        if !is_done {
            self.selection.count = 0;
        }
        is_done
    }

    fn evaluate(
        &mut self,
        scope: Scope,
        position: u32,
        expression: &Expression,
        operands: &[Operand],
        target: Target,
    ) -> Result<(), Error> {
        let batch = &self.levels[self.depth].batch;
        if matches!(target, Target::Missing) {
            self.causes.clear();
        }
        let (arguments, mut last) = (&mut self.arguments[0], None::<Outcome>);
        for at in 0..batch.count {
            let small = match (expression, operands) {
                (Expression::Same, &[only]) => Some(batch.value(only, at)),
                (Expression::Function(function) | Expression::Inverse(function), &[a, b]) => {
                    function.of_small(batch.value(a, at), batch.value(b, at))
                }
                _ => None,
            };
            let values = operands.iter().map(|&it| batch.value(it, at));
            let outcome = match (small, &last) {
                (Some(value), _) => Outcome::Value(value),
                (None, Some(last)) if values.clone().eq(arguments.iter().copied()) => last.clone(),
                (None, _) => {
                    arguments.clear();
                    arguments.extend(values);
                    let outcome = match expression {
                        Expression::Aggregate(folding) => {
                            folding.outcome(scope, arguments, self.inner.get_or_insert_default())?
                        }
                        Expression::Function(function) | Expression::Inverse(function) => {
                            scope.store.compute(*function, arguments)?
                        }
                        Expression::Test(test) => scope.store.test_outcome(
                            *test,
                            arguments[0],
                            arguments[1],
                            &mut self.patterns,
                        ),
                        Expression::Member => {
                            let (member, range) = arguments.split_last().expect("it has a member");
                            scope.store.member(range, *member)
                        }
                        Expression::Same => Outcome::Value(arguments[0]),
                    };
                    last.insert(outcome).clone()
                }
            };
            match (outcome, target) {
                (Outcome::Value(value), Target::Bind | Target::Discard) => {
                    self.selection.push(at, value.0);
                }
                (Outcome::Value(value), Target::Compare(other)) => {
                    if value == batch.value(other, at) {
                        self.selection.push(at, 0);
                    }
                }
                (Outcome::Missing(cause), Target::Missing) => {
                    self.selection.push(at, self.causes.len() as u32);
                    self.causes.push(cause);
                }
                (Outcome::Missing(_), _) => suspect(&mut self.suspects, position),
                (Outcome::Value(_) | Outcome::False, _) => {}
            }
        }
        Ok(())
    }

    /// Makes the next level's batch from the selection, and goes there.
    fn descend(&mut self, scope: Scope, plan: &Plan, step: &Step) {
        let (outer, inner) = self.levels.split_at_mut(self.depth + 1);
        let (from, to, selection) = (&outer[self.depth].batch, &mut inner[0], &self.selection);
        let cells = &mut to.batch.cells;
        cells.clear();
        for &column in &step.kept {
            let column = from.column(column);
            cells.extend(selection.parents().iter().map(|&parent| column[parent as usize]));
        }
        match &step.action {
            Action::Holds(lookup) => lookup.gather(scope, from, selection, cells),
            Action::Unpack(it) => it.gather(&scope.store.constants, selection, cells),
            Action::Evaluate { target: Target::Bind | Target::Missing, .. }
            | Action::Enumerate { .. } => {
                cells.extend(selection.items().iter().copied().map(Value));
            }
            _ => {}
        }
        (to.batch.count, to.next) = (selection.count, UNOPENED);
        for &earlier in &step.settles {
            let Action::Holds(lookup) = &plan.steps[earlier].action else { continue };
            let (Level { batch, scans, .. }, found) = (&mut outer[earlier], &to.batch);
            let passed = scans.note_witness(lookup, batch, step.waves.map(|it| found.column(it)));
            passed.iter().for_each(|&position| suspect(&mut self.suspects, position));
        }
        if let Some(quickest) = step.deduplicate_by {
            to.duplicates.remove(&mut to.batch, quickest, &mut self.selection);
        }
        self.depth += usize::from(to.batch.count > 0);
    }
}

fn are_small((a, b): (&Value, &Value)) -> bool {
    (a.0 | b.0).is_multiple_of(2)
}

fn suspect(suspects: &mut Vec<u32>, position: u32) {
    if !suspects.contains(&position) {
        suspects.push(position);
    }
}

fn share((start, end): Span, (part, parts): (usize, usize)) -> Span {
    let boundary = |part: usize| start + ((end - start) as usize * part / parts) as u32;
    if parts == 1 { (start, end) } else { (boundary(part), boundary(part + 1)) }
}
