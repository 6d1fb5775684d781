//! Tests and functions of values. Each gives `None` where its value is missing.

use std::cmp::Ordering;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use whycert_certs::datalog::{Arithmetic, Constant, Fold, Function, MAX_STRING, Test, Value};

use super::constants::{Constants, Datum};
use super::pattern::Pattern;
use crate::failure::Result;
use crate::work::Meter;

/// Evaluates on one thread. The values that it makes differ from all that it was given.
pub(super) struct Builtins<'a> {
    pub meter: Meter<'a>,
    arithmetic: Arithmetic,
    pub constants: Constants<'a>,
    patterns: HashMap<Value, Option<Pattern>>,
}

impl<'a> Builtins<'a> {
    pub fn new(arithmetic: Arithmetic, constants: &'a Constants, meter: Meter<'a>) -> Builtins<'a> {
        let constants = Constants::above(Some(constants));
        Builtins { meter, arithmetic, constants, patterns: HashMap::new() }
    }

    #[inline]
    pub fn test(&mut self, test: Test, a: Value, b: Value) -> Result<Option<bool>> {
        Ok(match test {
            Test::NotEqual => Some(a != b),
            Test::Less => self.compare(a, b)?.map(Ordering::is_lt),
            Test::LessOrEqual => self.compare(a, b)?.map(Ordering::is_le),
            Test::Contains => self.contains(a, b)?,
            Test::NotContains => self.contains(a, b)?.map(|it| !it),
            Test::Matches => self.matches(a, b)?,
            Test::NotMatches => self.matches(a, b)?.map(|it| !it),
        })
    }

    pub fn compute(&mut self, function: Function, arguments: &[Value]) -> Result<Option<Value>> {
        match (function, arguments) {
            (Function::Min, &[a, b]) => {
                Ok(self.compare(a, b)?.map(|it| if it.is_le() { a } else { b }))
            }
            (Function::Max, &[a, b]) => {
                Ok(self.compare(a, b)?.map(|it| if it.is_ge() { a } else { b }))
            }
            (_, &[a, b]) => match self.number(a).zip(self.number(b)) {
                Some((a, b)) => {
                    self.of_numbers(function, a, b).map_or(Ok(None), |exact| self.integer(exact))
                }
                None => self.of_strings(function, arguments),
            },
            _ => self.of_strings(function, arguments),
        }
    }

    /// There is at least one value, unless this is a sum.
    pub fn fold(
        &mut self,
        fold: Fold,
        values: impl Iterator<Item = Value>,
    ) -> Result<Option<Value>> {
        let numbers: Option<Vec<i128>> = values.map(|it| self.number(it).map(i128::from)).collect();
        let exact = numbers.and_then(|numbers| match fold {
            Fold::Sum => Some(numbers.into_iter().sum()),
            Fold::Min => numbers.into_iter().min(),
            Fold::Max => numbers.into_iter().max(),
        });
        exact.map_or(Ok(None), |exact| self.integer(exact))
    }

    fn number(&self, value: Value) -> Option<i64> {
        if let Datum::Number(number) = self.constants.datum(value)? { Some(number) } else { None }
    }

    /// The value of an exact result: wrapped to 32 bits, or none if it does not fit.
    pub fn integer(&mut self, exact: i128) -> Result<Option<Value>> {
        let number = match self.arithmetic {
            Arithmetic::Wrapping32 => Some(low_bits(exact).into()),
            Arithmetic::Checked64 => i64::try_from(exact).ok(),
            Arithmetic::Checked32 => i32::try_from(exact).ok().map(i64::from),
        };
        let Some(number) = number else { return Ok(None) };
        if let Some(value) = Value::small(number) {
            return Ok(Some(value));
        }
        self.intern(Constant::Number(number), 0).map(Some)
    }

    fn intern(&mut self, constant: Constant, bytes: usize) -> Result<Value> {
        self.meter.spend(10 + bytes / 4)?;
        match self.constants.find(&constant) {
            Some(value) => Ok(value),
            None => self.meter.store(1 + bytes / 50).and_then(|()| self.constants.add(constant)),
        }
    }

    fn fits(&self, exact: &i128) -> bool {
        self.arithmetic == Arithmetic::Checked64 || i32::try_from(*exact).is_ok()
    }

    /// Nothing overflows here: the operands have 64 bits and the results 128.
    fn of_numbers(&self, function: Function, a: i64, b: i64) -> Option<i128> {
        let (a, b) = (i128::from(a), i128::from(b));
        let shift = low_bits(b).cast_unsigned() % 32;
        Some(match function {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply => a * b,
            Function::Divide => a.checked_div(b)?,
            Function::Remainder => a.checked_rem(b)?,
            Function::Power => power(a, b).filter(|it| self.fits(it))?,
            Function::BitAnd => a & b,
            Function::BitOr => a | b,
            Function::BitXor => a ^ b,
            Function::ShiftLeft => (low_bits(a) << shift).into(),
            Function::ShiftRight => (low_bits(a) >> shift).into(),
            Function::ShiftRightUnsigned => {
                (low_bits(a).cast_unsigned() >> shift).cast_signed().into()
            }
            Function::And => (a != 0 && b != 0).into(),
            Function::Or => (a != 0 || b != 0).into(),
            Function::Xor => ((a != 0) != (b != 0)).into(),
            _ => return None,
        })
    }

    fn of_strings(&mut self, function: Function, arguments: &[Value]) -> Result<Option<Value>> {
        use Datum::{Number, String};
        let data: Vec<Datum> =
            arguments.iter().filter_map(|&it| self.constants.datum(it)).collect();
        let text = match (function, &data[..]) {
            (Function::Length, &[String(text)]) => return self.integer(text.len() as i128),
            (Function::ToNumber, &[String(text)]) => {
                self.meter.spend(text.len())?;
                let exact = text.parse().ok().filter(|it| self.fits(it));
                return exact.map_or(Ok(None), |exact| self.integer(exact));
            }
            (Function::ToString, &[Number(number)]) => Some(number.to_string()),
            (Function::Concat, &[String(a), String(b)]) => Some([a, b].concat()),
            (Function::Substring, &[String(text), Number(start), Number(length)]) => {
                substring(text, start, length).map(str::to_owned)
            }
            _ => None,
        };
        let Some(text) = text else { return Ok(None) };
        let bytes = text.len();
        if bytes > MAX_STRING {
            return self.meter.spend(bytes / 4).map(|()| None);
        }
        self.intern(Constant::String(text.into()), bytes).map(Some)
    }

    fn compare(&mut self, a: Value, b: Value) -> Result<Option<Ordering>> {
        use Datum::{Name, Number, String};
        match self.constants.datum(a).zip(self.constants.datum(b)) {
            Some((Number(a), Number(b))) => Ok(Some(a.cmp(&b))),
            Some((String(a), String(b)) | (Name(a), Name(b))) => {
                self.meter.spend(a.len() / 16).map(|()| Some(a.cmp(b)))
            }
            _ => Ok(None),
        }
    }

    fn contains(&mut self, part: Value, whole: Value) -> Result<Option<bool>> {
        let Some((part, whole)) = strings(&self.constants, part, whole) else { return Ok(None) };
        self.meter.spend(whole.len()).map(|()| Some(whole.contains(part)))
    }

    fn matches(&mut self, pattern: Value, text: Value) -> Result<Option<bool>> {
        let Some((source, text)) = strings(&self.constants, pattern, text) else { return Ok(None) };
        let pattern = match self.patterns.entry(pattern) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Pattern::new(source, &mut self.meter)?),
        };
        pattern.as_ref().map(|it| it.matches(text, &mut self.meter)).transpose()
    }
}

fn strings<'a>(constants: &'a Constants, a: Value, b: Value) -> Option<(&'a str, &'a str)> {
    match (constants.datum(a)?, constants.datum(b)?) {
        (Datum::String(a), Datum::String(b)) => Some((a, b)),
        _ => None,
    }
}

#[expect(clippy::cast_possible_truncation, reason = "this is what wrapping to 32 bits means")]
fn low_bits(number: i128) -> i32 {
    number as i32
}

fn power(base: i128, exponent: i128) -> Option<i128> {
    match base {
        0 => (exponent >= 0).then_some((exponent == 0).into()),
        1 | -1 => Some(if exponent % 2 == 0 { 1 } else { base }),
        _ if exponent < 0 => Some(0),
        _ => base.checked_pow(u32::try_from(exponent).ok()?),
    }
}

fn substring(text: &str, start: i64, length: i64) -> Option<&str> {
    let Some(start) = usize::try_from(start).ok().filter(|&it| it <= text.len()) else {
        return Some("");
    };
    let rest = text.get(start..)?;
    rest.get(..usize::try_from(length).map_or(rest.len(), |length| length.min(rest.len())))
}
