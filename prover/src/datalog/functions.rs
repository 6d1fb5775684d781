//! What the tests and functions of a rule compute.

use std::cmp::Ordering;

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use whycert_certs::datalog::{
    Arithmetic, Constant, Fold, Function, MAX_STRING, Meaning, Test, Value,
};

use super::storage::Store;
use crate::Error;

/// The result of a function or an aggregate.
#[derive(Clone, Debug)]
pub(super) enum Outcome {
    Value(Value),
    /// The operands are of the wrong kinds, or a minimum or maximum has none.
    Nothing,
    /// Overflow, division by zero or the like, in words.
    Fault(Box<str>),
}

impl From<Option<Value>> for Outcome {
    fn from(value: Option<Value>) -> Outcome {
        value.map_or(Outcome::Nothing, Outcome::Value)
    }
}

fn fault(cause: String) -> Result<Outcome, Error> {
    Ok(Outcome::Fault(cause.into()))
}

/// Regular expressions by their text; none for one that is malformed.
pub(super) type Patterns = FxHashMap<Value, Option<Regex>>;

impl Store<'_> {
    #[inline]
    pub fn test(&self, test: Test, a: Value, b: Value, patterns: &mut Patterns) -> bool {
        let strings = || self.constants.string(a).zip(self.constants.string(b));
        let contains = || strings().map(|(part, whole)| whole.contains(part));
        let mut matches = || {
            let (pattern, text) = strings()?;
            Some(patterns.entry(a).or_insert_with(|| anchored(pattern)).as_ref()?.is_match(text))
        };
        match test {
            Test::NotEqual => a != b,
            Test::Less => self.compare(a, b) == Some(Ordering::Less),
            Test::LessOrEqual => self.compare(a, b).is_some_and(Ordering::is_le),
            Test::Contains => contains() == Some(true),
            Test::NotContains => contains() == Some(false),
            Test::Matches => matches() == Some(true),
            Test::NotMatches => matches() == Some(false),
        }
    }

    #[inline]
    fn compare(&self, a: Value, b: Value) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (self.constants.integer(a), self.constants.integer(b)) {
            return Some(a.cmp(&b));
        }
        match (self.constants.get(a)?, self.constants.get(b)?) {
            (Constant::String(a), Constant::String(b)) | (Constant::Name(a), Constant::Name(b)) => {
                Some(a.cmp(b))
            }
            _ => None,
        }
    }

    /// The greater or the lesser of two values.
    fn extreme(&self, wanted: Ordering, a: Value, b: Value) -> Option<Value> {
        Some(if self.compare(a, b)? == wanted { a } else { b })
    }

    /// The common case of [`Store::compute`]: small operands and a small result.
    #[inline]
    pub fn compute_small(function: Function, a: Value, b: Value) -> Option<Value> {
        let (Meaning::Small(a), Meaning::Small(b)) = (a.meaning(), b.meaning()) else {
            return None;
        };
        Value::small(match function {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply => a * b,
            Function::Divide => a.checked_div(b)?,
            Function::Remainder => a.checked_rem(b)?,
            _ => return None,
        })
    }

    pub fn compute(&self, function: Function, arguments: &[Value]) -> Result<Outcome, Error> {
        let integer = |at: usize| self.constants.integer(*arguments.get(at)?);
        let string = |at: usize| self.constants.string(*arguments.get(at)?);
        let outcome = || match (function, arguments) {
            (Function::Min, &[a, b]) => Some(Ok(self.extreme(Ordering::Less, a, b).into())),
            (Function::Max, &[a, b]) => Some(Ok(self.extreme(Ordering::Greater, a, b).into())),
            (Function::Concat, _) => Some(self.string([string(0)?, string(1)?].concat())),
            (Function::Length, _) => Some(self.integer(string(0)?.len() as i128)),
            (Function::Substring, _) => Some(self.substring(string(0)?, integer(1)?, integer(2)?)),
            (Function::ToString, _) => Some(self.string(integer(0)?.to_string())),
            (Function::ToNumber, _) => Some(self.parse(string(0)?)),
            _ => Some(self.calculate(function, integer(0)?, integer(1)?)),
        };
        outcome().unwrap_or(Ok(Outcome::Nothing))
    }

    fn calculate(&self, function: Function, a: i64, b: i64) -> Result<Outcome, Error> {
        let (wide_a, wide_b, distance) = (i128::from(a), i128::from(b), b as u32);
        let (symbol, exact) = match function {
            Function::Divide if b == 0 => return fault(format!("{a} / 0 divides by zero")),
            Function::Remainder if b == 0 => return fault(format!("{a} % 0 divides by zero")),
            Function::Power => return self.power(a, b),
            Function::Add => ('+', wide_a + wide_b),
            Function::Subtract => ('-', wide_a - wide_b),
            Function::Multiply => ('*', wide_a * wide_b),
            Function::Divide => ('/', wide_a / wide_b),
            Function::Remainder => return self.integer(wide_a % wide_b),
            Function::BitAnd => return self.integer(a & b),
            Function::BitOr => return self.integer(a | b),
            Function::BitXor => return self.integer(a ^ b),
            Function::ShiftLeft => return self.integer((a as i32).wrapping_shl(distance)),
            Function::ShiftRight => return self.integer((a as i32).wrapping_shr(distance)),
            Function::ShiftRightUnsigned => {
                return self.integer((a as u32).wrapping_shr(distance).cast_signed());
            }
            Function::And => return self.integer(a != 0 && b != 0),
            Function::Or => return self.integer(a != 0 || b != 0),
            Function::Xor => return self.integer((a != 0) != (b != 0)),
            _ => return Ok(Outcome::Nothing),
        };
        match self.integer(exact)? {
            Outcome::Fault(_) => {
                let bits = self.program.arithmetic.bits();
                fault(format!("{a} {symbol} {b} overflows: it does not fit in {bits} bits"))
            }
            outcome => Ok(outcome),
        }
    }

    fn power(&self, base: i64, exponent: i64) -> Result<Outcome, Error> {
        let exact = match (base, exponent) {
            (0, ..0) => return fault(format!("0 to the power {exponent} divides by zero")),
            (_, 0) => Some(1),
            (-1, _) if exponent % 2 == 0 => Some(1),
            (-1..=1, _) => Some(base),
            (_, ..0) => Some(0),
            _ => u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)),
        };
        match exact.filter(|&it| self.fits(it)) {
            Some(exact) => self.integer(exact),
            None => fault(format!("{base} to the power {exponent} overflows")),
        }
    }

    fn parse(&self, text: &str) -> Result<Outcome, Error> {
        match text.parse().ok().filter(|&it| self.fits(it)) {
            Some(number) => self.integer(number),
            None => fault(format!("{} is not an integer in range", quoted(text))),
        }
    }

    fn substring(&self, text: &str, start: i64, length: i64) -> Result<Outcome, Error> {
        let from = usize::try_from(start).unwrap_or(usize::MAX).min(text.len());
        let to = from + usize::try_from(length).unwrap_or(usize::MAX).min(text.len() - from);
        match text.get(from..to) {
            Some(part) => self.string(part.to_owned()),
            None => fault(format!("bytes {from} to {to} of {} split a character", quoted(text))),
        }
    }

    fn fits(&self, number: i64) -> bool {
        self.program.arithmetic == Arithmetic::Checked64 || i32::try_from(number).is_ok()
    }

    /// An exact result, wrapped or checked.
    fn integer(&self, exact: impl Into<i128>) -> Result<Outcome, Error> {
        let exact = exact.into();
        let number = match (self.program.arithmetic, i64::try_from(exact)) {
            (Arithmetic::Wrapping32, _) => i64::from(exact as i32),
            (_, Ok(number)) if self.fits(number) => number,
            (arithmetic, _) => {
                let bits = arithmetic.bits();
                return fault(format!("the sum {exact} overflows: it does not fit in {bits} bits"));
            }
        };
        self.constants.intern(Constant::Number(number), &self.meter).map(Outcome::Value)
    }

    fn string(&self, text: String) -> Result<Outcome, Error> {
        if text.len() > MAX_STRING {
            return fault(format!("a computed string is longer than {MAX_STRING} bytes"));
        }
        self.constants.intern(Constant::String(text.into()), &self.meter).map(Outcome::Value)
    }
}

/// Compiled alone first, so that a stray parenthesis cannot pair with those of the anchors.
fn anchored(pattern: &str) -> Option<Regex> {
    Regex::new(pattern).ok()?;
    Regex::new(&format!("^(?:{pattern})$")).ok()
}

/// The start of a string, escaped for a message.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The values of an aggregate so far.
pub(super) struct Folded {
    fold: Fold,
    sum: i128,
    best: Option<Value>,
    /// Whether a value was of the wrong kind.
    spoiled: bool,
}

impl Folded {
    pub fn new(fold: Fold) -> Folded {
        Folded { fold, sum: 0, best: None, spoiled: false }
    }

    pub fn add(&mut self, store: &Store, value: Value) {
        if self.fold == Fold::Sum {
            let number = store.constants.integer(value);
            self.spoiled |= number.is_none();
            self.sum += i128::from(number.unwrap_or(0));
        } else {
            let wanted = if self.fold == Fold::Min { Ordering::Less } else { Ordering::Greater };
            self.best = store.extreme(wanted, self.best.unwrap_or(value), value);
            self.spoiled |= self.best.is_none();
        }
    }

    pub fn finish(self, store: &Store) -> Result<Outcome, Error> {
        match self.fold {
            _ if self.spoiled => Ok(Outcome::Nothing),
            Fold::Sum => store.integer(self.sum),
            Fold::Min | Fold::Max => Ok(self.best.into()),
        }
    }
}
