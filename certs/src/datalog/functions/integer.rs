//! Operators on integers. Each is computed exactly, and then made to fit.

use super::{Arithmetic, Outcome, Undefined};
use crate::datalog::{Constant, Datum, Function};

/// How the bits of a word are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

impl Arithmetic {
    /// The integer that has the low bits of `exact`.
    fn low_bits(self, exact: i128, sign: Sign) -> i128 {
        let spare = 128 - self.bits();
        match sign {
            Sign::Signed => exact << spare >> spare,
            Sign::Unsigned => exact & ((1 << self.bits()) - 1),
        }
    }

    pub(super) fn wrap(self, exact: i128, sign: Sign) -> Constant {
        Datum::of_integer(self.low_bits(exact, sign)).map_or(Constant::Number(0), Constant::from)
    }

    pub(super) fn check(self, exact: i128, sign: Sign) -> Outcome {
        let fits = self.low_bits(exact, sign) == exact;
        fits.then(|| self.wrap(exact, sign)).ok_or(Undefined::Overflow)
    }

    pub(super) fn fit(self, exact: i128, sign: Sign) -> Outcome {
        if self.wraps() { Ok(self.wrap(exact, sign)) } else { self.check(exact, sign) }
    }

    /// `operator` is one on signed integers, and `sign` says how to read its result.
    pub(super) fn of_integers(self, operator: Function, a: Datum, b: Datum, sign: Sign) -> Outcome {
        let (a, b) = a.integer().zip(b.integer()).ok_or(Undefined::WrongKinds)?;
        let shift = b.rem_euclid(self.bits().into());
        let shifted = |read| self.low_bits(a, read) >> shift;
        let exact = match operator {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply if self.wraps() => a.wrapping_mul(b),
            Function::Multiply => a.checked_mul(b).ok_or(Undefined::Overflow)?,
            Function::Divide => a.checked_div(b).ok_or(Undefined::DivisionByZero)?,
            Function::Remainder => a.checked_rem(b).ok_or(Undefined::DivisionByZero)?,
            Function::Power => {
                // Soufflé goes by way of a double, which agrees with wrapping only here.
                let exact = power(a, b)?;
                let agrees = if sign == Sign::Signed {
                    exact == 1 << (self.bits() - 1)
                } else {
                    exact < 1 << 53
                };
                if agrees { exact } else { return self.check(exact, sign) }
            }
            Function::BitAnd => a & b,
            Function::BitOr => a | b,
            Function::BitXor => a ^ b,
            Function::ShiftLeft => self.low_bits(a << shift, sign),
            Function::ShiftRight => shifted(sign),
            Function::ShiftRightUnsigned => self.low_bits(shifted(Sign::Unsigned), sign),
            Function::And => (a != 0 && b != 0).into(),
            Function::Or => (a != 0 || b != 0).into(),
            Function::Xor => ((a != 0) != (b != 0)).into(),
            _ => return Err(Undefined::WrongKinds),
        };
        self.fit(exact, sign)
    }

    /// An integer keeps its bits, a float loses its fraction, and a string is read.
    pub(super) fn convert(self, datum: Datum, sign: Sign) -> Outcome {
        match (datum, datum.integer(), datum.float()) {
            (Datum::String(text), ..) => {
                self.check(parse(text).ok_or(Undefined::NotANumber)?, sign)
            }
            (_, Some(integer), _) => Ok(self.wrap(integer, sign)),
            (_, _, Some(float)) if float.is_nan() => Err(Undefined::NotANumber),
            (_, _, Some(float)) => self.check(float as i128, sign),
            _ => Err(Undefined::WrongKinds),
        }
    }
}

fn power(base: i128, exponent: i128) -> Result<i128, Undefined> {
    match base {
        0 => (exponent >= 0).then_some((exponent == 0).into()).ok_or(Undefined::DivisionByZero),
        1 | -1 => Ok(if exponent % 2 == 0 { 1 } else { base }),
        _ if exponent < 0 => Ok(0),
        _ => (u32::try_from(exponent).ok().and_then(|it| base.checked_pow(it)))
            .ok_or(Undefined::Overflow),
    }
}

/// Decimal with an optional sign; or after `0x` or `0b` with an optional minus.
fn parse(text: &str) -> Option<i128> {
    let (sign, rest) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (radix, digits) = match rest.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => return text.parse().ok(),
    };
    let number = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some(sign * i128::from(number))
}
