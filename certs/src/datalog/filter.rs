//! The conditions that follow an atom, evaluated for many of its rows at once.
//!
//! In `e(X), e(Y), X < Y, Y - X < 10`, take `X = 5` and rows whose `Y` lies from 40 to 90. Then
//! `Y - X` lies from 35 to 85, so the last test is false for all of them.

mod builder;

use super::intervals::{Interval, Source};
use super::row_keys::RowKey;
use super::{Aggregate, Arithmetic, Fold, Function, Term, Test, Value};

/// A filter has at most so many expressions, and is made from at most so many literals.
pub(super) const MOST: usize = 24;

/// A number is a place among the filter's inputs, columns or earlier expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expression {
    Input(usize),
    Column(usize),
    Compute(Function, usize, usize),
}

/// A row fails if the column at this `place` of the filter has an integer outside these bounds.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub place: usize,
    pub low: i64,
    pub high: i64,
}

/// What a look-up's rows are for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Each solution.
    Rows,
    /// This aggregate, whose body has the look-up.
    Fold(&'a Aggregate),
    /// Whether there is a solution, and its least wave.
    Witness,
}

/// Those conditions on a row of an atom that need nothing but the row and what is bound before it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// The bound terms that it reads.
    pub inputs: Vec<Term>,
    /// What it reads of a row: cells, and values that follow from those.
    pub(super) columns: Vec<RowKey>,
    /// The places of those by which to arrange the rows: the ones with the most bounds.
    pub(super) axes: Vec<usize>,
    /// The aggregate's fold and value, if its solutions are just the rows that pass.
    pub(super) fold: Option<(Fold, Expression)>,
    /// Whether a witness is wanted, and each row that passes is one.
    pub(super) finds_witness: bool,
    /// Whether the axes have two bounds that depend on the inputs. This only serves to estimate costs.
    pub is_band: bool,
    /// Whether a row can fail whatever the inputs are.
    judges_rows: bool,
    expressions: Vec<Expression>,
    /// A test of two expressions, and the truth that it must have.
    tests: Vec<(Test, usize, usize, bool)>,
    arithmetic: Arithmetic,
}

impl Filter {
    /// Whether it can tell anything of a row by the order of its values.
    pub fn is_useful(&self) -> bool {
        !self.axes.is_empty()
    }

    /// The work of reading a row, where that of its plain cells is 1.
    pub fn row_cost(&self) -> usize {
        1 + self.columns.iter().map(|it| it.size() - 1).sum::<usize>()
    }

    /// The value of the column at a `place` for one row.
    #[inline]
    pub(super) fn cell(&self, row: u32, place: usize, source: &impl Source) -> Interval {
        self.columns[place].interval(row, self.arithmetic, source)
    }

    /// This only sets the speed. The tests from `first` on are those of the later literals.
    fn choose_axes(&mut self, first: usize) {
        // By expression: its columns as bits, and the top bit if it has a variable from before.
        let mut reads = Vec::<u32>::new();
        for expression in &self.expressions {
            reads.push(match *expression {
                Expression::Input(it) => {
                    u32::from(matches!(self.inputs[it], Term::Variable(_))) << 31
                }
                Expression::Column(it) => 1 << it,
                Expression::Compute(_, a, b) => reads[a] | reads[b],
            });
        }
        self.judges_rows = self.tests.iter().any(|&(_, a, b, _)| (reads[a] | reads[b]) >> 31 == 0)
            || self.columns.iter().any(|it| matches!(it, RowKey::Field { .. }));
        let bounds = self.tests[first..].iter().filter(|&&(test, _, _, wanted)| {
            test != Test::NotEqual || !wanted || self.fold.is_some()
        });
        // An equation is two bounds, and one by a variable outweighs several by constants.
        let bounds = bounds.map(|&(_, a, b, wanted)| (reads[a] | reads[b], 2 - u32::from(wanted)));
        let weight = |place: usize| -> u32 {
            // A key takes work, which a bound by constants would not repay.
            let is_cell = matches!(self.columns[place], RowKey::Cell(_));
            bounds
                .clone()
                .filter(|it| it.0 >> place & 1 == 1 && (is_cell || it.0 >> 31 == 1))
                .map(|it| it.1 << (3 * (it.0 >> 31)))
                .sum()
        };
        let most = (0..self.columns.len()).map(weight).fold(1, u32::max);
        let axes = (0..self.columns.len()).filter(|&it| weight(it) == most).collect();
        (self.axes, self.is_band) = (axes, most >= 16);
    }

    /// What the comparisons of the only axis with integer inputs say of it.
    #[inline]
    pub(super) fn window(&self, (inputs, source): (&[Value], &impl Source)) -> Option<Window> {
        let &[place] = &self.axes[..] else { return None };
        let mut window = Window { place, low: i64::MIN, high: i64::MAX };
        let integer = |it: usize| match Interval::of(inputs[it], source) {
            Interval::Integers(it, _) => Some(it),
            _ => None,
        };
        for &(test, a, b, _) in self.tests.iter().filter(|it| it.0 != Test::NotEqual) {
            let gap = i64::from(test == Test::Less);
            match (self.expressions[a], self.expressions[b]) {
                (Expression::Input(a), Expression::Column(b)) if b == place => {
                    window.low = window.low.max(integer(a)?.saturating_add(gap));
                }
                (Expression::Column(a), Expression::Input(b)) if a == place => {
                    window.high = window.high.min(integer(b)?.saturating_sub(gap));
                }
                _ => {}
            }
        }
        (window.low > i64::MIN || window.high < i64::MAX).then_some(window)
    }

    /// Whether a row fails, whatever values the variables among the inputs have.
    pub(super) fn rules_out(
        &self,
        row: u32,
        source: &impl Source,
        values: &mut [Interval; MOST],
    ) -> bool {
        let input = |it: usize| {
            self.inputs[it].value().map_or(Interval::Unknown, |it| Interval::of(it, source))
        };
        self.judges_rows
            && self.judge_with(|it| self.cell(row, it, source), input, source, values)
                == Some(false)
    }

    /// False if some test is false for all rows whose columns lie in these intervals. True if all
    /// tests are true for them all, and no value is missing. `values` is room to work in.
    #[inline]
    pub(super) fn judge(
        &self,
        column: impl Fn(usize) -> Interval,
        (inputs, source): (&[Value], &impl Source),
        values: &mut [Interval; MOST],
    ) -> Option<bool> {
        self.judge_with(column, |it| Interval::of(inputs[it], source), source, values)
    }

    #[inline]
    fn judge_with(
        &self,
        column: impl Fn(usize) -> Interval,
        input: impl Fn(usize) -> Interval,
        source: &impl Source,
        values: &mut [Interval; MOST],
    ) -> Option<bool> {
        let mut is_sure = true;
        for (place, expression) in self.expressions.iter().enumerate() {
            values[place] = match *expression {
                Expression::Input(it) => input(it),
                Expression::Column(it) => column(it),
                Expression::Compute(function, a, b) => {
                    let result = values[a].compute(function, values[b], self.arithmetic.bits());
                    result.unwrap_or(Interval::Unknown)
                }
            };
            if values[place] == Interval::Empty {
                return Some(false);
            }
            is_sure &= values[place] != Interval::Unknown;
        }
        for &(test, a, b, wanted) in &self.tests {
            match values[a].test(test, values[b], source) {
                Some(truth) if truth != wanted => return Some(false),
                truth => is_sure &= truth.is_some(),
            }
        }
        is_sure.then_some(true)
    }
}
