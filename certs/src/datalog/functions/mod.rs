//! The value of each test, function and fold. Prover and kernel both take it from here.

mod float;
mod integer;
mod rdf;

use std::cmp::Ordering;
use std::mem::discriminant;

use serde::Serialize;

use super::{Constant, Datum, Fold, Function, MAX_STRING, Test};
pub(super) use float::round;
use integer::Sign::{Signed, Unsigned};

/// The numbers of a dialect. Its floats are as wide as its integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Arithmetic {
    /// 64 bits; a result outside them has no value.
    #[default]
    Checked64,
    /// 32 bits; results wrap, as in Soufflé.
    Wrapping32,
    /// 32 bits; a result outside them has no value.
    Checked32,
    /// 64 bits; results wrap.
    Wrapping64,
    /// As `Checked64`; and as in Nemo, no result is infinite, NaN or -0.0.
    Finite64,
}

/// Why a function or fold has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// It does not take such arguments.
    WrongKinds,
    /// It divides by zero.
    DivisionByZero,
    /// The result does not fit.
    Overflow,
    /// The result is no number: a string spells none, or it would be NaN where that is no value.
    NotANumber,
    /// The result would be part of a character.
    SplitCharacter,
    /// The result is a string or a range past its limit.
    TooLong,
}

type Outcome = Result<Constant, Undefined>;

impl Arithmetic {
    /// The width of a number.
    pub fn bits(self) -> u32 {
        if matches!(self, Arithmetic::Wrapping32 | Arithmetic::Checked32) { 32 } else { 64 }
    }

    /// Whether an integer that does not fit keeps its low bits.
    pub fn wraps(self) -> bool {
        matches!(self, Arithmetic::Wrapping32 | Arithmetic::Wrapping64)
    }

    /// The value of any function but `Chosen`, `Record` and `Range`.
    pub fn apply(self, function: Function, arguments: &[Datum]) -> Outcome {
        use Datum::{Number, String};
        match (function, arguments) {
            (Function::Min | Function::Max, &[a, b]) => {
                Ok(if function.prefers_second(a, b).ok_or(Undefined::WrongKinds)? { b } else { a }
                    .into())
            }
            (Function::Concat, &[String(a), String(b)]) => string([a, b].concat()),
            (Function::Length, &[String(text)]) => self.fit(text.len() as i128, Signed),
            (Function::Substring, &[String(text), Number(start), Number(length)]) => {
                string(substring(text, start, length).ok_or(Undefined::SplitCharacter)?.into())
            }
            (Function::ToString, &[number]) => match (number.integer(), number.float()) {
                (Some(integer), _) => string(integer.to_string()),
                (_, Some(float)) if float.is_nan() => {
                    string(if float.is_sign_negative() { "-nan" } else { "nan" }.into())
                }
                (_, Some(float)) => string(format!("{float:.6}")),
                _ => Err(Undefined::WrongKinds),
            },
            (Function::ToNumber, &[datum]) => self.convert(datum, Signed),
            (Function::ToUnsigned, &[datum]) => self.convert(datum, Unsigned),
            (Function::ToFloat, &[datum]) => self.nearest_float(datum, self.bits() == 32),
            (Function::FloatBits, &[Datum::Float(bits)]) => Ok(self.wrap(bits.into(), Signed)),
            (Function::FloatBits, &[Datum::Double(bits)]) => Ok(self.wrap(bits.into(), Signed)),
            (Function::FromBits, &[datum]) => self.with_bits(datum),
            (_, &[a, b]) if a.real().and(b.real()).is_some() && function.gives_number() => {
                match function.signed() {
                    Function::Logarithm | Function::FloatMin | Function::FloatMax => {
                        self.of_numbers(function, a, b)
                    }
                    operator if operator == function => self.of_integers(operator, a, b, Signed),
                    operator if operator.float() == Some(function) => {
                        self.of_numbers(operator, a, b)
                    }
                    operator => self.of_integers(operator, a, b, Unsigned),
                }
            }
            _ => self.of_terms(function, arguments),
        }
    }

    /// An exact result as a signed integer.
    pub fn signed(self, exact: i128) -> Outcome {
        self.fit(exact, Signed)
    }

    /// The value of a fold. There is at least one number, unless it [is a sum](Fold::is_sum).
    pub fn fold<'a>(self, fold: Fold, mut numbers: impl Iterator<Item = Datum<'a>>) -> Outcome {
        match fold {
            Fold::Sum | Fold::UnsignedSum => {
                let sum = numbers.map(Datum::integer).sum::<Option<i128>>();
                let sign = if fold == Fold::Sum { Signed } else { Unsigned };
                self.fit(sum.ok_or(Undefined::WrongKinds)?, sign)
            }
            Fold::Min | Fold::Max => {
                let wanted = if fold == Fold::Min { Ordering::Less } else { Ordering::Greater };
                let first = numbers.next().filter(|it| it.real().is_some());
                let best = first.and_then(|first| {
                    total_order(first, first)?;
                    numbers.try_fold(first, |best, next| {
                        let order = total_order(next, best).filter(|_| is_like(next, best))?;
                        Some(if order == wanted { next } else { best })
                    })
                });
                let best = best.ok_or(Undefined::WrongKinds)?;
                // Soufflé starts from the greatest or least finite float.
                let start = if fold == Fold::Min { f64::INFINITY } else { f64::NEG_INFINITY };
                if best.float() == Some(start) { Err(Undefined::Overflow) } else { Ok(best.into()) }
            }
            Fold::FloatSum | Fold::Mean => self.float_sum(numbers.collect(), fold == Fold::Mean),
        }
    }
}

impl Function {
    /// Whether `Min` or `Max` gives its second argument.
    #[inline]
    pub fn prefers_second(self, a: Datum, b: Datum) -> Option<bool> {
        if self == Function::Min { Test::Less.of(b, a) } else { Test::Less.of(a, b) }
    }
}

impl Test {
    /// The truth of any test but a match, unless the values are of the wrong kinds.
    #[inline(always)]
    pub fn of(self, a: Datum, b: Datum) -> Option<bool> {
        match (self, a, b) {
            (Test::Less, Datum::Number(a), Datum::Number(b)) => Some(a < b),
            (Test::LessOrEqual, Datum::Number(a), Datum::Number(b)) => Some(a <= b),
            _ => self.of_any(a, b),
        }
    }

    fn of_any(self, a: Datum, b: Datum) -> Option<bool> {
        let contains = || rdf::compatible(b, a).map(|(whole, part)| whole.contains(part));
        let is_same = || a.real().and(a.compare(b)).map(|it| it == Some(Ordering::Equal));
        match self {
            Test::NotEqual => Some(a != b),
            Test::Less => Some(a.compare(b)? == Some(Ordering::Less)),
            Test::LessOrEqual => Some(a.compare(b)?.is_some_and(Ordering::is_le)),
            Test::SameNumber => is_same(),
            Test::OtherNumber => is_same().map(|it| !it),
            Test::Contains => contains(),
            Test::NotContains => contains().map(|it| !it),
            Test::Matches | Test::NotMatches => None,
        }
    }
}

/// Whether both are integers, or else of one kind.
pub(super) fn is_like(a: Datum, b: Datum) -> bool {
    discriminant(&a) == discriminant(&b) || a.integer().and(b.integer()).is_some()
}

/// The order of numbers, with -0.0 before 0.0.
fn total_order(a: Datum, b: Datum) -> Option<Ordering> {
    if let (Datum::Number(a), Datum::Number(b)) = (a, b) {
        return Some(a.cmp(&b));
    }
    Some(a.compare(b)??.then(a.real()?.total_cmp(&b.real()?)))
}

fn string(text: String) -> Outcome {
    if text.len() > MAX_STRING {
        Err(Undefined::TooLong)
    } else {
        Ok(Constant::String(text.into()))
    }
}

fn substring(text: &str, start: i64, length: i64) -> Option<&str> {
    let Some(start) = usize::try_from(start).ok().filter(|&it| it <= text.len()) else {
        return Some("");
    };
    let rest = text.get(start..)?;
    rest.get(..usize::try_from(length).map_or(rest.len(), |length| length.min(rest.len())))
}
