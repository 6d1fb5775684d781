//! What the tests and functions of a rule compute.

use std::cmp::Ordering;

use regex_lite::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use whycert_certs::datalog::pattern::{bytes_as_chars, disputed};
use whycert_certs::datalog::{
    Arithmetic, Constant, Fold, Function, Kind, Kinds, MAX_STRING, Meaning, Test, Value,
};

use super::storage::Store;
use crate::Error;

/// The result of a function or an aggregate.
#[derive(Clone, Debug)]
pub(super) enum Outcome {
    Value(Value),
    /// A minimum or maximum of nothing, or a test that fails. The literal is false.
    False,
    /// There is no value, for this reason: overflow, division by zero, the wrong kinds or the like.
    Missing(Box<str>),
}

fn missing(cause: String) -> Result<Outcome, Error> {
    Ok(Outcome::Missing(cause.into()))
}

/// Regular expressions by their text, or what is wrong with them.
pub(super) type Patterns = FxHashMap<Value, Result<Regex, String>>;

impl Store<'_> {
    /// None if the test has no truth value.
    #[inline]
    pub fn test(&self, test: Test, a: Value, b: Value, patterns: &mut Patterns) -> Option<bool> {
        let strings = || self.constants.string(a).zip(self.constants.string(b));
        let contains = || strings().map(|(part, whole)| whole.contains(part));
        let mut matches = || {
            let (pattern, text) = strings()?;
            Some(
                patterns
                    .entry(a)
                    .or_insert_with(|| anchored(pattern))
                    .as_ref()
                    .ok()?
                    .is_match(&bytes_as_chars(text)),
            )
        };
        match test {
            Test::NotEqual => Some(a != b),
            Test::Less => self.compare(a, b).map(Ordering::is_lt),
            Test::LessOrEqual => self.compare(a, b).map(Ordering::is_le),
            Test::Contains => contains(),
            Test::NotContains => contains().map(|it| !it),
            Test::Matches => matches(),
            Test::NotMatches => matches().map(|it| !it),
        }
    }

    /// Why a test has no truth value, if it has none.
    pub fn test_outcome(&self, test: Test, a: Value, b: Value, patterns: &mut Patterns) -> Outcome {
        if let Some(holds) = self.test(test, a, b, patterns) {
            return if holds { Outcome::Value(a) } else { Outcome::False };
        }
        match (test, patterns.get(&a)) {
            (Test::Less | Test::LessOrEqual, _) => self.unordered(a, b),
            (Test::Matches | Test::NotMatches, Some(Err(error))) => Outcome::Missing(
                format!("the pattern {} cannot be used: {error}", self.show(a)).into(),
            ),
            _ => self.wrong_kinds("a test of strings", &[a, b]),
        }
    }

    /// A value as a message shows it.
    pub fn show(&self, value: Value) -> String {
        match self.constants.get(value) {
            Some(Constant::String(text)) => quoted(text),
            Some(Constant::Name(text)) => text.escape_debug().to_string(),
            _ => self.constants.integer(value).unwrap_or_default().to_string(),
        }
    }

    pub fn show_with_kind(&self, value: Value) -> String {
        let kind = match self.of_value(value) {
            Kind::Small | Kind::Integer => "number",
            Kind::String => "string",
            Kind::Name => "name",
        };
        format!("the {kind} {}", self.show(value))
    }

    fn unordered(&self, a: Value, b: Value) -> Outcome {
        let [a, b] = [a, b].map(|it| self.show_with_kind(it));
        Outcome::Missing(format!("{a} cannot be compared with {b}").into())
    }

    fn wrong_kinds(&self, what: &str, values: &[Value]) -> Outcome {
        let values: Vec<String> = values.iter().map(|&it| self.show_with_kind(it)).collect();
        Outcome::Missing(format!("{what} cannot take {}", values.join(" and ")).into())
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
    fn extreme(&self, wanted: Ordering, a: Value, b: Value) -> Outcome {
        match self.compare(a, b) {
            Some(order) => Outcome::Value(if order == wanted { a } else { b }),
            None => self.unordered(a, b),
        }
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
            (Function::Chosen, _) => Some(self.choose(arguments)),
            (Function::Min, &[a, b]) => Some(Ok(self.extreme(Ordering::Less, a, b))),
            (Function::Max, &[a, b]) => Some(Ok(self.extreme(Ordering::Greater, a, b))),
            (Function::Concat, _) => Some(self.string([string(0)?, string(1)?].concat())),
            (Function::Length, _) => Some(self.integer(string(0)?.len() as i128)),
            (Function::Substring, _) => Some(self.substring(string(0)?, integer(1)?, integer(2)?)),
            (Function::ToString, _) => Some(self.string(integer(0)?.to_string())),
            (Function::ToNumber, _) => Some(self.parse(string(0)?)),
            _ => Some(self.calculate(function, integer(0)?, integer(1)?)),
        };
        outcome().unwrap_or_else(|| {
            use Function::{Concat, Length, Substring, ToNumber, ToString};
            let is_textual = matches!(function, Concat | Length | Substring | ToNumber | ToString);
            Ok(self.wrong_kinds(
                if is_textual { "this string function" } else { "arithmetic" },
                arguments,
            ))
        })
    }

    fn calculate(&self, function: Function, a: i64, b: i64) -> Result<Outcome, Error> {
        let (wide_a, wide_b, distance) = (i128::from(a), i128::from(b), b as u32);
        let (symbol, exact) = match function {
            Function::Divide if b == 0 => return missing(format!("{a} / 0 divides by zero")),
            Function::Remainder if b == 0 => return missing(format!("{a} % 0 divides by zero")),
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
            _ => unreachable!("{function:?} is no arithmetic"),
        };
        match self.integer(exact)? {
            Outcome::Missing(_) => {
                let bits = self.program.arithmetic.bits();
                missing(format!("{a} {symbol} {b} overflows: it does not fit in {bits} bits"))
            }
            outcome => Ok(outcome),
        }
    }

    fn power(&self, base: i64, exponent: i64) -> Result<Outcome, Error> {
        let exact = match (base, exponent) {
            (0, ..0) => return missing(format!("0 to the power {exponent} divides by zero")),
            (_, 0) => Some(1),
            (-1, _) if exponent % 2 == 0 => Some(1),
            (-1..=1, _) => Some(base),
            (_, ..0) => Some(0),
            _ => u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)),
        };
        match exact.filter(|&it| self.fits(it)) {
            Some(exact) => self.integer(exact),
            None => missing(format!("{base} to the power {exponent} overflows")),
        }
    }

    fn parse(&self, text: &str) -> Result<Outcome, Error> {
        match text.parse().ok().filter(|&it| self.fits(it)) {
            Some(number) => self.integer(number),
            None => missing(format!("{} is not an integer in range", quoted(text))),
        }
    }

    fn substring(&self, text: &str, start: i64, length: i64) -> Result<Outcome, Error> {
        let from = usize::try_from(start).unwrap_or(usize::MAX).min(text.len());
        let to = from + usize::try_from(length).unwrap_or(usize::MAX).min(text.len() - from);
        match text.get(from..to) {
            Some(part) => self.string(part.to_owned()),
            None => missing(format!("bytes {from} to {to} of {} split a character", quoted(text))),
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
                return missing(format!(
                    "the sum {exact} overflows: it does not fit in {bits} bits"
                ));
            }
        };
        self.constants.intern(Constant::Number(number), &self.meter).map(Outcome::Value)
    }

    fn string(&self, text: String) -> Result<Outcome, Error> {
        if text.len() > MAX_STRING {
            return missing(format!("a computed string is longer than {MAX_STRING} bytes"));
        }
        self.constants.intern(Constant::String(text.into()), &self.meter).map(Outcome::Value)
    }
}

/// Compiled alone first, so that a stray parenthesis cannot pair with those of the anchors.
fn anchored(pattern: &str) -> Result<Regex, String> {
    if let Some(construct) = disputed(pattern) {
        return Err(format!("there is no support for {construct}"));
    }
    let pattern = bytes_as_chars(pattern);
    let whole = || RegexBuilder::new(&format!(r"\A(?:{pattern})\z")).crlf(true).build();
    Regex::new(&pattern).and_then(|_| whole()).map_err(|error| error.to_string())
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
    pub exact: Option<i128>,
    /// If there is one, the aggregate has no value.
    pub not_a_number: Option<Value>,
}

impl Folded {
    pub fn new(fold: Fold) -> Folded {
        Folded { fold, exact: (fold == Fold::Sum).then_some(0), not_a_number: None }
    }

    #[inline]
    pub fn add(&mut self, store: &Store, value: Value) {
        let Some(number) = store.constants.integer(value).map(i128::from) else {
            return self.not_a_number = self.not_a_number.or(Some(value));
        };
        self.exact = Some(self.exact.map_or(number, |so_far| match self.fold {
            Fold::Sum => so_far + number,
            Fold::Min => so_far.min(number),
            Fold::Max => so_far.max(number),
        }));
    }

    pub fn finish(self, store: &Store) -> Result<Outcome, Error> {
        self.exact.map_or(Ok(Outcome::False), |exact| store.integer(exact))
    }
}
