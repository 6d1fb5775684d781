//! The conditions that follow an atom, evaluated for many of its rows at once.
//!
//! In `e(X), e(Y), X < Y, Y - X < 10`, take `X = 5` and rows whose `Y` lies from 40 to 90. Then
//! `Y - X` lies from 35 to 85, so the last test is false for all of them.

use std::cmp::Ordering;

use super::functions::round;
use super::{Aggregate, Constant, Datum, Fold, Function, Literal, Meaning, Term, Test, Value};

/// A filter has at most so many expressions, and is made from at most so many literals.
pub(super) const MOST: usize = 24;
/// Nobody counts the bytes that are compared here, so no more than these of a text are read.
pub(super) const LONGEST: usize = 256;

/// The rows that an atom reads.
pub trait Source {
    /// The value of a row in a column.
    fn cell(&self, row: u32, column: usize) -> Value;
    /// The wave of a row.
    fn wave(&self, row: u32) -> u32;
    /// What a value stands for, unless it is a small integer.
    fn constant(&self, value: Value) -> Option<&Constant>;
}

/// What is known of the values that a term has for some rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Interval {
    /// Nothing. Some may be missing.
    Unknown,
    /// All are integers from the first to the second.
    Integers(i64, i64),
    /// All are finite floats from the first to the second: singles if so marked, and else doubles.
    Floats(f64, f64, bool),
    /// All are one value of another kind; or all are strings, or all names, between these two.
    Others(Value, Value),
}

impl Interval {
    #[inline]
    pub fn of(value: Value, source: &impl Source) -> Interval {
        match value.meaning() {
            Meaning::Small(it) => Interval::Integers(it, it),
            Meaning::Constant(_) => match source.constant(value) {
                Some(&Constant::Number(it)) => Interval::Integers(it, it),
                constant => match constant.and_then(|it| Datum::from(it).float()) {
                    Some(it) if it.is_finite() => {
                        Interval::Floats(it, it, matches!(constant, Some(Constant::Float(_))))
                    }
                    _ => Interval::Others(value, value),
                },
            },
        }
    }

    #[inline]
    pub fn union(self, other: Interval, source: &impl Source) -> Interval {
        match (self, other) {
            (Interval::Integers(a, b), Interval::Integers(c, d)) => {
                Interval::Integers(a.min(c), b.max(d))
            }
            (Interval::Floats(a, b, one), Interval::Floats(c, d, is_single))
                if one == is_single =>
            {
                Interval::Floats(a.min(c), b.max(d), is_single)
            }
            _ if self == other => self,
            (Interval::Others(a, b), Interval::Others(c, d)) => {
                let Some((low, high)) = compare(a, c, source).zip(compare(b, d, source)) else {
                    return Interval::Unknown;
                };
                Interval::Others(if low.is_le() { a } else { c }, if high.is_ge() { b } else { d })
            }
            _ => Interval::Unknown,
        }
    }

    /// How this one's greatest value compares with the other's least, and its least with the
    /// other's greatest.
    #[inline]
    fn ends(self, other: Interval, source: &impl Source) -> Option<(Ordering, Ordering)> {
        match (self, other) {
            (Interval::Integers(a, b), Interval::Integers(c, d)) => Some((b.cmp(&c), a.cmp(&d))),
            (Interval::Others(a, b), Interval::Others(c, d)) => {
                compare(b, c, source).zip(compare(a, d, source))
            }
            _ => {
                let ((a, b), (c, d)) = self.reals().zip(other.reals())?;
                b.partial_cmp(&c).zip(a.partial_cmp(&d))
            }
        }
    }

    /// The ends as they count beside a float.
    fn reals(self) -> Option<(f64, f64)> {
        match self {
            Interval::Integers(low, high) => Some((low as f64, high as f64)),
            Interval::Floats(low, high, _) => Some((low, high)),
            _ => None,
        }
    }

    /// The truth of a test, if it is the same for all the values.
    #[inline]
    fn test(self, test: Test, other: Interval, source: &impl Source) -> Option<bool> {
        use Ordering::{Equal, Greater, Less};
        if test == Test::NotEqual && self == other && matches!(self, Self::Others(a, b) if a == b) {
            return Some(false);
        }
        let has_floats = matches!((self, other), (Self::Floats(..), _) | (_, Self::Floats(..)));
        match (test, self.ends(other, source)?) {
            (Test::Less, (Less, _))
            | (Test::LessOrEqual, (Less | Equal, _))
            | (Test::NotEqual, (Less, _) | (_, Greater)) => Some(true),
            (Test::Less, (_, Equal | Greater)) | (Test::LessOrEqual, (_, Greater)) => Some(false),
            // 0, 0.0 and -0.0 are one number, but three values.
            (Test::NotEqual, (Equal, Equal)) if !has_floats => Some(false),
            _ => None,
        }
    }

    /// Each of these functions is monotone in one argument while the other is fixed, so its extremes
    /// are at the corners. If those fit in `bits`, no result is missing or wraps.
    #[inline]
    fn compute(self, function: Function, other: Interval, bits: u32) -> Option<Interval> {
        let (Interval::Integers(a, b), Interval::Integers(c, d)) = (self, other) else {
            return self.compute_floats(function, other);
        };
        let corners = |at: fn(i64, i64) -> Option<i64>| {
            let [p, q, r, s] = [at(a, c)?, at(a, d)?, at(b, c)?, at(b, d)?];
            Some((p.min(q).min(r).min(s), p.max(q).max(r).max(s)))
        };
        let (low, high) = match function.signed() {
            Function::Add => (a.checked_add(c)?, b.checked_add(d)?),
            Function::Subtract => (a.checked_sub(d)?, b.checked_sub(c)?),
            Function::Min => (a.min(c), b.min(d)),
            Function::Max => (a.max(c), b.max(d)),
            Function::Multiply => corners(i64::checked_mul)?,
            Function::Divide if c > 0 || d < 0 => corners(i64::checked_div)?,
            _ => return None,
        };
        let fits = |it: i64| bits == 64 || i32::try_from(it).is_ok();
        (fits(low) && fits(high)).then_some(Interval::Integers(low, high))
    }

    /// Rounding is monotone too.
    fn compute_floats(self, function: Function, other: Interval) -> Option<Interval> {
        let ((a, b), (c, d)) = self.reals().zip(other.reals())?;
        let is_single = [self, other].iter().all(|it| matches!(it, Self::Floats(_, _, true)));
        let ends = match function {
            Function::FloatAdd => [a + c, b + d],
            Function::FloatSubtract => [a - d, b - c],
            _ => return None,
        };
        let [low, high] = ends.map(|it| round(it, is_single));
        (low.is_finite() && high.is_finite()).then_some(Interval::Floats(low, high, is_single))
    }
}

/// The order of two strings or two names, if their starts show it.
fn compare(a: Value, b: Value, source: &impl Source) -> Option<Ordering> {
    match (source.constant(a)?, source.constant(b)?) {
        (Constant::String(a), Constant::String(b)) | (Constant::Name(a), Constant::Name(b)) => {
            let [x, y] = [a, b].map(|it| &it.as_bytes()[..it.len().min(LONGEST)]);
            Some(x.cmp(y)).filter(|it| it.is_ne() || x.len() < LONGEST)
        }
        _ => None,
    }
}

fn is_arithmetic(function: Function) -> bool {
    use Function::{Add, Divide, FloatAdd, FloatSubtract, Max, Min, Multiply, Subtract};
    matches!(function, Add | Subtract | Multiply | Divide | Min | Max | FloatAdd | FloatSubtract)
}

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

/// Those conditions on a row of an atom that need nothing but the row and what is bound before it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// The bound terms that it reads.
    pub inputs: Vec<Term>,
    /// The columns that it reads.
    pub(super) columns: Vec<usize>,
    /// Those by which to arrange the rows: the ones with the most bounds.
    pub(super) axes: Vec<usize>,
    /// The aggregate's fold and value, if its solutions are just the rows that pass.
    pub(super) fold: Option<(Fold, Expression)>,
    /// Whether they have two bounds that depend on the inputs. This only serves to estimate costs.
    pub is_band: bool,
    expressions: Vec<Expression>,
    /// A test of two expressions, and the truth that it must have.
    tests: Vec<(Test, usize, usize, bool)>,
    bits: u32,
}

impl Filter {
    /// For an atom with these `terms` in some columns, and the `later` literals of its body, which is
    /// that of the `aggregate` if there is one. Integers have so many `bits`.
    pub fn new<'a>(
        terms: impl Iterator<Item = (usize, Term)>,
        later: impl Iterator<Item = &'a Literal>,
        is_bound: &dyn Fn(Term) -> bool,
        aggregate: Option<&Aggregate>,
        bits: u32,
    ) -> Filter {
        let filter = Filter { bits, ..Filter::default() };
        let mut builder = Builder { filter, is_bound, free: Vec::new(), known: Vec::new() };
        let mut is_whole = true;
        for (column, term) in terms {
            is_whole &= builder.add_column(column, term).is_some();
        }
        let own_tests = builder.filter.tests.len();
        for (place, literal) in later.take(MOST + 1).enumerate() {
            is_whole &= place < MOST && builder.add_literal(literal).is_some();
        }
        builder.filter.fold = aggregate.filter(|_| is_whole).and_then(|it| builder.fold(it));
        builder.filter.choose_axes(own_tests);
        builder.filter
    }

    /// Whether it can tell anything of a row by the order of its values.
    pub fn is_useful(&self) -> bool {
        !self.axes.is_empty()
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
        let bounds = self.tests[first..].iter().filter(|&&(test, _, _, wanted)| {
            test != Test::NotEqual || !wanted || self.fold.is_some()
        });
        // An equation is two bounds, and one by a variable outweighs several by constants.
        let bounds = bounds.map(|&(_, a, b, wanted)| (reads[a] | reads[b], 2 - u32::from(wanted)));
        let weight = |place: usize| -> u32 {
            bounds
                .clone()
                .filter(|it| it.0 >> place & 1 == 1)
                .map(|it| it.1 << (3 * (it.0 >> 31)))
                .sum()
        };
        let most = (0..self.columns.len()).map(weight).fold(1, u32::max);
        let places = (0..self.columns.len()).filter(|&it| weight(it) == most);
        self.is_band = most >= 16;
        self.axes = places.map(|it| self.columns[it]).collect();
    }

    /// What the comparisons of the only axis with integer inputs say of it.
    #[inline]
    pub(super) fn window(&self, (inputs, source): (&[Value], &impl Source)) -> Option<Window> {
        let &[axis] = &self.axes[..] else { return None };
        let place = self.columns.iter().position(|&it| it == axis)?;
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

    /// False if some test is false for all rows whose columns lie in these intervals. True if all
    /// tests are true for them all, and no value is missing. `values` is room to work in.
    #[inline]
    pub(super) fn judge(
        &self,
        column: impl Fn(usize) -> Interval,
        (inputs, source): (&[Value], &impl Source),
        values: &mut [Interval; MOST],
    ) -> Option<bool> {
        let mut is_sure = true;
        for (place, expression) in self.expressions.iter().enumerate() {
            values[place] = match *expression {
                Expression::Input(it) => Interval::of(inputs[it], source),
                Expression::Column(it) => column(it),
                Expression::Compute(function, a, b) => {
                    values[a].compute(function, values[b], self.bits).unwrap_or(Interval::Unknown)
                }
            };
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

/// Each method gives `None` where the filter cannot take something in.
struct Builder<'a> {
    filter: Filter,
    is_bound: &'a dyn Fn(Term) -> bool,
    /// The variables that the atom binds, with their columns.
    free: Vec<(Term, usize)>,
    /// The terms that have an expression.
    known: Vec<(Term, usize)>,
}

impl Builder<'_> {
    fn push(&mut self, expression: Expression) -> Option<usize> {
        let place = self.filter.expressions.len();
        (place < MOST).then(|| self.filter.expressions.push(expression)).map(|()| place)
    }

    fn column(&mut self, column: usize) -> Option<usize> {
        let place = self.push(Expression::Column(self.filter.columns.len()))?;
        self.filter.columns.push(column);
        Some(place)
    }

    fn has(&self, term: Term) -> bool {
        (self.is_bound)(term) || self.free.iter().chain(&self.known).any(|it| it.0 == term)
    }

    fn expression(&mut self, term: Term) -> Option<usize> {
        let find = |list: &[(Term, usize)]| list.iter().find(|it| it.0 == term).map(|it| it.1);
        let place = match (find(&self.known), find(&self.free)) {
            (Some(place), _) => return Some(place),
            (_, Some(column)) => self.column(column)?,
            _ if (self.is_bound)(term) => {
                let place = self.push(Expression::Input(self.filter.inputs.len()))?;
                self.filter.inputs.push(term);
                place
            }
            _ => return None,
        };
        self.known.push((term, place));
        Some(place)
    }

    fn equate(&mut self, place: usize, term: Term) -> Option<()> {
        if self.has(term) {
            let other = self.expression(term)?;
            self.filter.tests.push((Test::NotEqual, place, other, false));
        } else {
            self.known.push((term, place));
        }
        Some(())
    }

    fn add_column(&mut self, column: usize, term: Term) -> Option<()> {
        if !self.has(term) {
            self.free.push((term, column));
            return Some(());
        }
        self.column(column).and_then(|place| self.equate(place, term))
    }

    fn operands(&mut self, a: Term, b: Term) -> Option<(usize, usize)> {
        (self.has(a) && self.has(b)).then(|| self.expression(a).zip(self.expression(b)))?
    }

    fn add_literal(&mut self, literal: &Literal) -> Option<()> {
        match *literal {
            Literal::Test(test @ (Test::Less | Test::LessOrEqual | Test::NotEqual), a, b) => {
                self.operands(a, b).map(|(a, b)| self.filter.tests.push((test, a, b, true)))
            }
            Literal::Equal(a, b) => {
                let (from, to) = if self.has(a) { (a, b) } else { (b, a) };
                self.expression(from).and_then(|place| self.equate(place, to))
            }
            Literal::Compute { function, ref arguments, result } if is_arithmetic(function) => {
                let &[a, b] = &arguments[..] else { return None };
                let (a, b) = self.operands(a, b)?;
                self.push(Expression::Compute(function, a, b))
                    .and_then(|it| self.equate(it, result))
            }
            _ => None,
        }
    }

    /// The atom must be the only literal with several solutions, and in a sum each row must count.
    fn fold(&mut self, aggregate: &Aggregate) -> Option<(Fold, Expression)> {
        let Aggregate { fold, ref body, ref distinct, value, .. } = *aggregate;
        let may_branch = |literal: &&Literal| match **literal {
            Literal::Compute { function, .. } => !is_arithmetic(function),
            _ => matches!(literal, Literal::Holds(_)),
        };
        let counts = |&(term, _): &(Term, usize)| {
            term == value || matches!(term, Term::Variable(it) if distinct.contains(&it))
        };
        let is_exact = matches!(fold, Fold::Min | Fold::Max)
            || fold == Fold::Sum && self.free.iter().all(counts);
        (is_exact && body.iter().filter(may_branch).count() == 1).then_some(())?;
        let place = self.expression(value)?;
        Some((fold, self.filter.expressions[place]))
    }
}
