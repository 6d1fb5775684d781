//! Functions of floats. Each is computed in double precision, and then rounded.

use super::integer::Sign::Signed;
use super::{Arithmetic, Outcome, Undefined, is_like};
use crate::datalog::{Datum, Function};

impl Arithmetic {
    /// The float that is nearest to a result.
    fn float(self, exact: f64, is_single: bool) -> Outcome {
        let rounded = round(exact, is_single);
        match self {
            Arithmetic::Finite64 if rounded.is_nan() => Err(Undefined::NotANumber),
            Arithmetic::Finite64 if rounded.is_infinite() => Err(Undefined::Overflow),
            Arithmetic::Finite64 => Ok(Datum::of_float(rounded + 0.0, is_single).into()),
            _ => Ok(Datum::of_float(rounded, is_single).into()),
        }
    }

    /// Two integers give an integer, and two singles a single. Any other two give a double.
    pub(super) fn of_numbers(self, operator: Function, a: Datum, b: Datum) -> Outcome {
        if let Some((first, second)) = a.integer().zip(b.integer()) {
            let exact = match operator {
                Function::Power if second < 0 => None,
                Function::Logarithm => first.checked_ilog(second).map(i128::from),
                Function::FloatMin => Some(first.min(second)),
                Function::FloatMax => Some(first.max(second)),
                _ => return self.of_integers(operator, a, b, Signed),
            };
            return self.fit(exact.ok_or(Undefined::NotANumber)?, Signed);
        }
        let is_single = matches!((a, b), (Datum::Float(_), Datum::Float(_)));
        let (a, b) = a.real().zip(b.real()).ok_or(Undefined::WrongKinds)?;
        let exact = match operator {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply => a * b,
            Function::Divide => a / b,
            Function::Remainder => a % b,
            Function::Power => a.powf(b),
            Function::Logarithm => round(a.ln(), is_single) / round(b.ln(), is_single),
            Function::FloatMin if b < a => b,
            Function::FloatMax if a < b => b,
            _ => a,
        };
        self.float(with_sign(exact, [a, b]), is_single)
    }

    /// A function of one number, whose kind the result has.
    pub(super) fn of_number(self, function: Function, number: Datum) -> Outcome {
        use Function::{
            Absolute, Ceiling, Cosine, Floor, Negate, Round, Sine, SquareRoot, Tangent,
        };
        if let Some(integer) = number.integer() {
            let exact = match function {
                Negate => -integer,
                Absolute => integer.abs(),
                SquareRoot => integer.checked_isqrt().ok_or(Undefined::NotANumber)?,
                Round | Ceiling | Floor => integer,
                _ => return Err(Undefined::WrongKinds),
            };
            return self.fit(exact, Signed);
        }
        let (a, is_single) =
            (number.float().ok_or(Undefined::WrongKinds)?, matches!(number, Datum::Float(_)));
        let exact = match function {
            Negate => return self.float(-a, is_single),
            Absolute => return self.float(a.abs(), is_single),
            SquareRoot => a.sqrt(),
            Round if a.fract() == -0.5 => a.ceil(),
            Round => a.round(),
            Ceiling => a.ceil(),
            Floor => a.floor(),
            Sine => a.sin(),
            Cosine => a.cos(),
            Tangent => a.tan(),
            _ => return Err(Undefined::WrongKinds),
        };
        self.float(with_sign(exact, [a, a]), is_single)
    }

    /// Rounds once: an integer or a text does not pass through a double on its way to a single.
    pub(super) fn nearest_float(self, datum: Datum, is_single: bool) -> Outcome {
        let exact = match (datum, datum.integer()) {
            (Datum::String(_) | Datum::Typed(_), _) => {
                let text = datum.text();
                let read =
                    if is_single { text.parse::<f32>().map(f64::from) } else { text.parse() };
                let read = read.map_err(|_| Undefined::NotANumber)?;
                if read.is_infinite() && text.contains(|it: char| it.is_ascii_digit()) {
                    return Err(Undefined::Overflow);
                }
                read.copysign(if text.starts_with('-') { -1.0 } else { 1.0 })
            }
            (_, Some(integer)) if is_single => (integer as f32).into(),
            _ => datum.real().ok_or(Undefined::WrongKinds)?,
        };
        self.float(exact, is_single)
    }

    pub(super) fn with_bits(self, datum: Datum) -> Outcome {
        let bits = datum.integer().ok_or(Undefined::WrongKinds)?;
        let float =
            if self.bits() == 32 { Datum::Float(bits as u32) } else { Datum::Double(bits as u64) };
        if float.is_entry() { Ok(float.into()) } else { Err(Undefined::NotANumber) }
    }

    /// The floats are added in ascending order, and then the exact sum of the integers. Singles mix
    /// with no other kind.
    pub(super) fn float_sum(self, numbers: Vec<Datum>, is_mean: bool) -> Outcome {
        let is_single =
            numbers.first().map_or(self.bits() == 32, |&it| is_like(it, Datum::Float(0)));
        let fits = |&it: &Datum| it.real().is_some() && is_like(it, Datum::Float(0)) == is_single;
        if !numbers.iter().all(fits) {
            return Err(Undefined::WrongKinds);
        }
        let whole: i128 = numbers.iter().filter_map(|it| it.integer()).sum();
        let mut floats: Vec<f64> = numbers.iter().filter_map(|it| it.float()).collect();
        if floats.is_empty() && !numbers.is_empty() && !is_mean {
            return self.fit(whole, Signed);
        }
        floats.sort_unstable_by(f64::total_cmp);
        let add = |sum: f64, next: f64| round(with_sign(sum + next, [sum, next]), is_single);
        let sum = floats.into_iter().chain([whole as f64]).fold(0.0, add);
        let divisor = if is_mean { round(numbers.len() as f64, is_single) } else { 1.0 };
        self.float(with_sign(sum / divisor, [sum, divisor]), is_single)
    }
}

pub(in crate::datalog) fn round(exact: f64, is_single: bool) -> f64 {
    if is_single && !exact.is_nan() { (exact as f32).into() } else { exact }
}

/// IEEE 754 leaves the sign of a NaN open. As on x86-64, it is that of the first operand that is
/// one, and otherwise negative.
fn with_sign(result: f64, operands: [f64; 2]) -> f64 {
    let source = || operands.into_iter().find(|it| it.is_nan()).unwrap_or(-1.0);
    if result.is_nan() { result.copysign(source()) } else { result }
}
