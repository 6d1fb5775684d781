//! What is known of a term's values for many rows at once, and what follows for tests and arithmetic.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::functions::round;
use super::{Constant, Datum, Function, Meaning, Test, Value};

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
    /// The value of [`Function::Chosen`] at these arguments, if it is known.
    fn chosen(&self, arguments: &[Value]) -> Option<Value>;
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
    /// All are of those other kinds, and have hashes from the first to the second.
    Hashes(u32, u32),
    /// There are none: a condition is false for each row.
    Empty,
}

impl Interval {
    #[inline]
    pub fn of(value: Value, source: &impl Source) -> Interval {
        match value.meaning() {
            Meaning::Small(it) => Interval::Integers(it, it),
            Meaning::Constant(_) => {
                let number = source.constant(value).and_then(|it| Interval::of_number(it.into()));
                number.unwrap_or(Interval::Others(value, value))
            }
        }
    }

    /// For a value that need not be in the table of constants.
    pub fn of_key(datum: Datum) -> Interval {
        Interval::of_number(datum).unwrap_or_else(|| {
            let hash = hash(datum);
            Interval::Hashes(hash, hash)
        })
    }

    #[inline]
    fn of_number(datum: Datum) -> Option<Interval> {
        if let Datum::Number(it) = datum {
            return Some(Interval::Integers(it, it));
        }
        let float = datum.float().filter(|it| it.is_finite())?;
        Some(Interval::Floats(float, float, matches!(datum, Datum::Float(_))))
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
            (Interval::Hashes(a, b), Interval::Hashes(c, d)) => {
                Interval::Hashes(a.min(c), b.max(d))
            }
            (Interval::Empty, only) | (only, Interval::Empty) => only,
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
    pub fn test(self, test: Test, other: Interval, source: &impl Source) -> Option<bool> {
        use Ordering::{Equal, Greater, Less};
        if test == Test::NotEqual && self == other && matches!(self, Self::Others(a, b) if a == b) {
            return Some(false);
        }
        if test == Test::NotEqual && (self.excludes(other, source) || other.excludes(self, source))
        {
            return Some(true);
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

    /// Whether kinds or hashes show that the two have no value in common.
    #[inline]
    fn excludes(self, other: Interval, source: &impl Source) -> bool {
        use Interval::{Floats, Hashes, Integers, Others};
        match (self, other) {
            (Others(..) | Hashes(..), Integers(..) | Floats(..)) => true,
            (Hashes(low, high), Others(only, last)) if only == last => {
                source.constant(only).is_some_and(|it| !(low..=high).contains(&hash(it.into())))
            }
            _ => false,
        }
    }

    /// Each of these functions is monotone in one argument while the other is fixed, so its extremes
    /// are at the corners. If those fit in `bits`, no result is missing or wraps.
    #[inline]
    pub fn compute(self, function: Function, other: Interval, bits: u32) -> Option<Interval> {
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
        let fits = |it: i64| match function {
            Function::UnsignedAdd | Function::UnsignedSubtract => {
                it >= 0 && (bits == 64 || it >> 32 == 0)
            }
            _ => bits == 64 || i32::try_from(it).is_ok(),
        };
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

/// Equal values have equal hashes.
fn hash(datum: Datum) -> u32 {
    let mut hasher = DefaultHasher::new();
    (datum.bytes() <= LONGEST).then_some(datum).hash(&mut hasher);
    hasher.finish() as u32
}
