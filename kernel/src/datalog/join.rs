//! Nested loops over the steps of a plan.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use whycert_certs::datalog::{FALSE, Fold, Function, TRUE, Value};

use super::builtins::Builtins;
use super::database::Database;
use super::plan::{Folding, Lookup, Plan, Slot, Step, Target};
use super::table::Table;
use crate::failure::{Cause, Result, require};
use crate::work::Work;

/// What the literals so far amount to: their least truth, and their latest wave.
#[derive(Clone, Copy)]
pub(super) struct Support {
    pub truth: i32,
    pub wave: u32,
}

/// The `part`-th of so many `parts` of the candidates at one step. The parts add up to the join.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub step: usize,
    pub part: u32,
    pub parts: u32,
}

pub(super) const WHOLE: Share = Share { step: 0, part: 0, parts: 1 };

/// One loop: the rows still to try, the one being tried, and the support of the outer loops.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    candidates: Candidates<'a>,
    pub row: u32,
    pub outer: Support,
}

/// Row positions, or positions in a list of them.
#[derive(Clone)]
struct Candidates<'a>(Range<u32>, Option<&'a [u32]>);

impl Iterator for Candidates<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let next = self.0.next()?;
        self.1.map_or(Some(next), |rows| rows.get(next as usize).copied())
    }
}

pub(super) struct Join<'a> {
    pub slots: Vec<Value>,
    pub builtins: Builtins<'a>,
    work: &'a Work<'a>,
    /// Kept so that calling a function allocates nothing.
    arguments: Vec<Value>,
    /// The value of each aggregate, known by its address, at the inputs seen so far.
    folded: HashMap<(usize, Vec<Value>), Option<Value>>,
}

impl<'a> Join<'a> {
    pub fn new(database: &'a Database, plan: &Plan) -> Join<'a> {
        let arithmetic = database.theory.program.arithmetic;
        let builtins = Builtins::new(arithmetic, database.constants, database.work.meter());
        Join {
            slots: plan.slots.clone(),
            builtins,
            work: database.work,
            arguments: Vec::new(),
            folded: HashMap::new(),
        }
    }

    #[inline]
    pub fn values(&self, slots: &[Slot]) -> impl Iterator<Item = Value> + Clone {
        slots.iter().map(|&slot| self.slots[slot])
    }

    /// The position in the table of the row in these slots.
    #[inline(always)]
    pub fn find(&self, table: &Table, slots: &[Slot]) -> Option<u32> {
        table.find(|column| self.slots[slots[column]])
    }

    /// Calls `found` for each way through all the steps whose truth is above `FALSE`. It may end
    /// inner loops early by dropping their frames.
    pub fn run(
        &mut self,
        steps: &'a [Step],
        share: Share,
        mut found: impl FnMut(&mut Self, &mut Vec<Frame>, Support) -> Result<()>,
    ) -> Result<()> {
        let mut frames: Vec<Frame> = Vec::with_capacity(steps.len());
        let mut support = Support { truth: TRUE, wave: 0 };
        loop {
            match steps.get(frames.len()) {
                None => found(self, &mut frames, support)?,
                Some(step) => {
                    let mut candidates = self.open(step)?;
                    if frames.len() == share.step {
                        candidates.0 = share.of(candidates.0);
                    }
                    self.builtins.meter.spend(1 + candidates.0.len())?;
                    frames.push(Frame { candidates, row: 0, outer: support });
                }
            }
            support = loop {
                let Some(last) = frames.len().checked_sub(1) else { return Ok(()) };
                match self.advance(&steps[last], &mut frames[last])? {
                    Some(support) => break support,
                    None => frames.truncate(last),
                }
            };
        }
    }

    /// Moves a loop on to its next candidate that is not false.
    #[inline(always)]
    fn advance(&mut self, step: &'a Step, frame: &mut Frame) -> Result<Option<Support>> {
        for row in &mut frame.candidates {
            let (truth, wave) = match step {
                Step::Holds(lookup) => (self.truth(lookup, row), lookup.relation.wave(row)),
                _ => (self.attempt(step, row)?, 0),
            };
            if truth > FALSE {
                frame.row = row;
                let outer = frame.outer;
                return Ok(Some(Support {
                    truth: truth.min(outer.truth),
                    wave: wave.max(outer.wave),
                }));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn open(&mut self, step: &'a Step) -> Result<Candidates<'a>> {
        match step {
            Step::Keys(keys, _) => Ok(Candidates(0..keys.len(), None)),
            Step::Holds(lookup) => self.look_up(lookup),
            _ => Ok(Candidates(0..1, None)),
        }
    }

    /// Every fact that matches the bound columns is among the candidates, or this fails.
    #[inline(always)]
    fn look_up(&mut self, lookup: &'a Lookup) -> Result<Candidates<'a>> {
        if !lookup.relation.is_whole {
            self.builtins.meter.spend(lookup.covers.len())?;
            let covered =
                lookup.covers.iter().any(|(keys, slots)| self.find(keys, slots).is_some());
            require(covered, Cause::NotCovered)?;
        }
        let table = &lookup.relation.table;
        Ok(if let Some(index) = &lookup.index {
            let rows = index.candidates(self.values(&lookup.key));
            Candidates(0..u32::try_from(rows.len()).unwrap_or(u32::MAX), Some(rows))
        } else if lookup.key.is_empty() {
            Candidates(0..table.len(), None)
        } else {
            Candidates(self.find(table, &lookup.key).map_or(0..0, |row| row..row + 1), None)
        })
    }

    /// The truth of one step at one of its candidates.
    fn attempt(&mut self, step: &'a Step, row: u32) -> Result<i32> {
        let holds = match step {
            Step::Holds(lookup) => return Ok(self.truth(lookup, row)),
            Step::Lacks(lookup) => return self.negation(lookup),
            Step::Keys(keys, targets) => self.assign_row(targets, keys.row(row)),
            Step::Equal(source, target) => self.assign(*target, self.slots[*source]),
            Step::Test(test, a, b) => self.builtins.test(*test, self.slots[*a], self.slots[*b])?,
            Step::Compute(function, arguments, target) => {
                self.arguments.clear();
                self.arguments.extend(arguments.iter().map(|&slot| self.slots[slot]));
                self.builtins
                    .compute(*function, &self.arguments)?
                    .is_some_and(|it| self.assign(*target, it))
            }
            Step::Aggregate(folding, target) => {
                self.aggregate(folding)?.is_some_and(|it| self.assign(*target, it))
            }
        };
        Ok(if holds { TRUE } else { FALSE })
    }

    /// The truth of the atom if the row matches it, and else `FALSE`.
    #[inline(always)]
    fn truth(&mut self, lookup: &Lookup, row: u32) -> i32 {
        if !self.assign_row(&lookup.targets, lookup.relation.table.row(row)) {
            return FALSE;
        }
        let truth = lookup.relation.truth(row);
        if lookup.is_lower { truth.signum() * TRUE } else { truth }
    }

    fn negation(&mut self, lookup: &'a Lookup) -> Result<i32> {
        let candidates = self.look_up(lookup)?;
        self.builtins.meter.spend(candidates.0.len())?;
        let mut truth = FALSE;
        for row in candidates {
            truth = truth.max(self.truth(lookup, row));
            if truth == TRUE {
                break;
            }
        }
        Ok(if lookup.is_lower { -truth } else { truth.signum() - truth })
    }

    fn aggregate(&mut self, folding: &'a Folding) -> Result<Option<Value>> {
        let key = (std::ptr::from_ref(folding).addr(), self.values(&folding.inputs).collect());
        if let Some(&value) = self.folded.get(&key) {
            return Ok(value);
        }
        // The solutions are dropped again, so they have a meter of their own.
        let mut meter = self.work.meter();
        let mut solutions: HashSet<Vec<Value>> = HashSet::new();
        self.run(&folding.steps, WHOLE, |join, _, support| {
            require(support.truth == TRUE, Cause::UndefinedAggregate)?;
            solutions.insert(join.values(&folding.solution).collect());
            meter.store(1 + folding.solution.len() / 8)
        })?;
        let value = self.fold(folding.fold, solutions.iter().map(|solution| solution[0]))?;
        self.builtins.meter.store(1 + folding.inputs.len() / 8)?;
        self.folded.insert(key, value);
        Ok(value)
    }

    fn fold(
        &mut self,
        fold: Fold,
        mut values: impl Iterator<Item = Value>,
    ) -> Result<Option<Value>> {
        let function = match fold {
            Fold::Min => Function::Min,
            Fold::Max => Function::Max,
            Fold::Sum => {
                let sum: Option<i128> =
                    values.map(|it| self.builtins.number(it).map(i128::from)).sum();
                return sum.map_or(Ok(None), |sum| self.builtins.integer(sum));
            }
        };
        let first = values.next();
        values.try_fold(first, |best, value| {
            best.map_or(Ok(None), |best| self.builtins.compute(function, &[best, value]))
        })
    }

    #[inline]
    fn assign_row(&mut self, targets: &[Target], row: &[Value]) -> bool {
        targets.iter().zip(row).all(|(&target, &value)| self.assign(target, value))
    }

    #[inline]
    fn assign(&mut self, target: Target, value: Value) -> bool {
        match target {
            Target::Bind(slot) => self.slots[slot] = value,
            Target::Compare(slot) => return self.slots[slot] == value,
            Target::Ignore => {}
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
