//! The reference's functions, comparisons and folds of numbers, written from `SPEC.md`.

use std::cmp::Ordering;

use super::Value::{self, Double, Number, Single, Symbol, Unsigned};
use super::{Dialect, Fold, Gap, Word, rdf};

/// The most members of a range that the reference lists.
const LONGEST_RANGE: usize = 8;

/// What the functions of a program mean. Each gives `None` where its value is missing.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub dialect: Dialect,
    pub word: Word,
}

impl Arithmetic {
    pub fn apply(self, function: &str, arguments: &[Value]) -> Option<Value> {
        match (function, arguments) {
            ("neg", [a]) => match a.float() {
                Some(number) => self.float(-number, arguments),
                None => self.apply("-", &[Number(0), a.clone()]),
            },
            ("bnot", [a]) => Some(self.low_bits(!a.integer()?, is_unsigned(a))),
            ("lnot", [a]) => self.fit((a.integer()? == 0).into(), is_unsigned(a)),
            ("to_number" | "to_unsigned", [a]) => self.to_integer(a, function == "to_unsigned"),
            ("to_float", [a]) => to_float(a, self.word.bits == 32),
            ("to_string", [a]) => Some(Symbol(match a.float() {
                Some(it) if it.is_nan() => {
                    if it.is_sign_negative() { "-nan" } else { "nan" }.into()
                }
                Some(it) => format!("{it:.6}"),
                None => a.integer()?.to_string(),
            })),
            ("as number" | "as unsigned", [a]) => {
                let bits = match *a {
                    Single(bits) => bits.into(),
                    Double(bits) => bits.into(),
                    _ => a.integer()?,
                };
                Some(self.low_bits(bits, function == "as unsigned"))
            }
            ("as float", [Number(bits)]) => {
                let is_single = self.word.bits == 32;
                let value = if is_single { Single(*bits as u32) } else { Double(*bits as u64) };
                (Value::from_float(value.float()?, is_single) == value).then_some(value)
            }
            ("cat", [Symbol(a), Symbol(b)]) => Some(Symbol(format!("{a}{b}"))),
            ("strlen", [Symbol(a)]) => Some(Number(a.len() as i64)),
            ("min" | "MIN" | "max" | "MAX", [a, b]) => {
                let (low, high) =
                    if function.eq_ignore_ascii_case("min") { (b, a) } else { (a, b) };
                let chosen = if order(low, high)? == Some(Ordering::Less) { b } else { a };
                match a.float().or(b.float()) {
                    Some(_) => self.float(chosen.real()?, arguments),
                    None => Some(chosen.clone()),
                }
            }
            _ if function.contains(char::is_uppercase) => rdf::apply(self, function, arguments),
            (_, [a, b]) => match a.integer().zip(b.integer()) {
                Some((x, y)) => self.of_integers(function, x, y, is_unsigned(a)),
                None => self.of_floats(function, arguments),
            },
            _ => None,
        }
    }

    fn of_integers(self, function: &str, a: i128, b: i128, unsigned: bool) -> Option<Value> {
        let count = b.rem_euclid(self.word.bits.into()) as u32;
        let exact = match function {
            "+" => a + b,
            "-" => a - b,
            "*" if self.word.wraps => a.wrapping_mul(b),
            "*" => a.checked_mul(b)?,
            "/" => a.checked_div(b)?,
            "%" => a.checked_rem(b)?,
            "^" => return self.power(a, b, unsigned),
            "band" => a & b,
            "bor" => a | b,
            "bxor" => a ^ b,
            "bshl" => return Some(self.low_bits(a << count, unsigned)),
            "bshr" => a >> count,
            "bshru" => {
                return Some(self.low_bits(self.low_bits(a, true).integer()? >> count, unsigned));
            }
            "land" => (a != 0 && b != 0).into(),
            "lor" => (a != 0 || b != 0).into(),
            "lxor" => ((a != 0) != (b != 0)).into(),
            _ => unreachable!("no function {function}"),
        };
        self.fit(exact, unsigned)
    }

    fn power(self, a: i128, b: i128, unsigned: bool) -> Option<Value> {
        let exact = match (a, b) {
            (0, ..0) => return None,
            (_, 0) => 1,
            (-1, _) if b % 2 == 0 => 1,
            (-1..=1, _) => a,
            (_, ..0) => 0,
            _ => a.checked_pow(b.try_into().ok()?)?,
        };
        let may_wrap = exact == 1 << (self.word.bits - 1) || (unsigned && exact < 1 << 53);
        let word = Word { wraps: self.word.wraps && may_wrap, ..self.word };
        Arithmetic { word, ..self }.fit(exact, unsigned)
    }

    fn of_floats(self, function: &str, operands: &[Value]) -> Option<Value> {
        let (a, b) = (operands[0].real()?, operands[1].real()?);
        let result = match function {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "%" => a % b,
            "^" => a.powf(b),
            _ => return None,
        };
        // Processors differ in the sign that they give a NaN.
        let nan = [a, b].into_iter().find(|it| it.is_nan()).unwrap_or(f64::NAN.copysign(-1.0));
        self.float(if result.is_nan() { nan } else { result }, operands)
    }

    /// The result in the precision that its operands call for.
    pub fn float(self, result: f64, operands: &[Value]) -> Option<Value> {
        let is_single = operands.iter().all(|it| matches!(it, Single(_)));
        let rounded = Value::from_float(result, is_single);
        match rounded.float()? {
            _ if self.dialect != Dialect::Nemo => Some(rounded),
            it => it.is_finite().then(|| Value::from_float(it + 0.0, is_single)),
        }
    }

    pub fn fit(self, exact: i128, unsigned: bool) -> Option<Value> {
        let value = self.low_bits(exact, unsigned);
        (self.word.wraps || value.integer() == Some(exact)).then_some(value)
    }

    fn low_bits(self, exact: i128, unsigned: bool) -> Value {
        match (self.word.bits, unsigned) {
            (32, false) => Number((exact as i32).into()),
            (32, true) => Unsigned((exact as u32).into()),
            (_, false) => Number(exact as i64),
            (_, true) => Unsigned(exact as u64),
        }
    }

    fn to_integer(self, value: &Value, unsigned: bool) -> Option<Value> {
        let exact = match (value, value.integer()) {
            (_, Some(integer)) => return Some(self.low_bits(integer, unsigned)),
            (Symbol(text), _) => text.parse().ok()?,
            _ => value.float().filter(|it| it.is_finite())? as i128,
        };
        Some(self.low_bits(exact, unsigned)).filter(|it| it.integer() == Some(exact))
    }

    pub fn range(self, arguments: &[Value]) -> Result<Vec<Value>, Gap> {
        let (start, end) = (&arguments[0], &arguments[1]);
        let step = arguments.get(2).cloned().unwrap_or_else(|| {
            let one = if order(start, end).flatten().is_some_and(Ordering::is_le) { 1 } else { -1 };
            start.float().and(self.float(one as f64, arguments)).unwrap_or(Number(one))
        });
        let before = match order(&Number(0), &step).ok_or(Gap::Missing)? {
            Some(sign) if sign.is_ne() => sign,
            _ if order(start, end) == Some(Some(Ordering::Equal)) => return Ok(Vec::new()),
            _ => return Ok(vec![start.clone()]),
        };
        // A sum past the word is also past the end.
        let exact = Arithmetic { word: Word { wraps: false, ..self.word }, ..self };
        let (mut members, mut next) = (Vec::new(), Some(start.clone()));
        while let Some(member) = next.filter(|it| order(it, end) == Some(Some(before))) {
            next = exact.apply("+", &[member.clone(), step.clone()]);
            if next.as_ref() == Some(&member) {
                return Err(Gap::Missing);
            } else if members.len() == LONGEST_RANGE {
                return Err(Gap::TooLarge);
            }
            members.push(member);
        }
        Ok(members)
    }

    /// The inner `None` is a fold that is false.
    pub fn fold(self, fold: Fold, mut values: Vec<Value>) -> Option<Option<Value>> {
        // Floats come first, in ascending order with -0 below 0.
        values.sort_by(|a, b| match (a.float(), b.float()) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (x, y) => y.is_some().cmp(&x.is_some()).then(a.cmp(b)),
        });
        let count = values.len() as i64;
        Some(Some(match fold {
            Fold::Count => Number(count),
            Fold::Min | Fold::Max | Fold::Mean if count == 0 => return Some(None),
            Fold::Min | Fold::Max => {
                let (extreme, beyond) = match fold {
                    Fold::Min => (values.first()?, f64::INFINITY),
                    _ => (values.last()?, f64::NEG_INFINITY),
                };
                let fits = |it: &Value| it.sort() == extreme.sort() && it.real() == it.real();
                (values.iter().all(fits) && extreme.real()? != beyond).then(|| extreme.clone())?
            }
            Fold::Sum => self.sum(&values, Number(0))?,
            Fold::UnsignedSum => self.sum(&values, Unsigned(0))?,
            Fold::FloatSum => self.sum(&values, Value::from_float(0.0, self.word.bits == 32))?,
            Fold::Mean => {
                self.float(self.sum(&values, Number(0))?.real()? / count as f64, &values)?
            }
        }))
    }

    fn sum(self, ascending: &[Value], zero: Value) -> Option<Value> {
        let (floats, rest) =
            ascending.split_at(ascending.partition_point(|it| it.float().is_some()));
        let exact = rest.iter().map(Value::integer).sum::<Option<i128>>()?;
        if floats.is_empty() {
            return if rest.is_empty() { Some(zero) } else { self.fit(exact, is_unsigned(&zero)) };
        }
        let singles = floats.iter().filter(|it| matches!(it, Single(_))).count();
        let start = self.float(0.0, floats).filter(|_| [0, ascending.len()].contains(&singles))?;
        let last = (!rest.is_empty()).then(|| Value::from_float(exact as f64, false));
        floats
            .iter()
            .chain(&last)
            .try_fold(start, |sum, it| self.of_floats("+", &[sum, it.clone()]))
    }
}

/// That of two numbers, which a NaN lacks. Anything else has no value.
pub fn order(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    match a.integer().zip(b.integer()) {
        Some((a, b)) => Some(Some(a.cmp(&b))),
        None => Some(a.real()?.partial_cmp(&b.real()?)),
    }
}

/// The float that is nearest to a number or to what a text spells, rounded only once.
pub fn to_float(value: &Value, is_single: bool) -> Option<Value> {
    let text = match value {
        Symbol(text) => text.clone(),
        _ if value.float().is_some() => return Some(Value::from_float(value.float()?, is_single)),
        _ => value.integer()?.to_string(),
    };
    let float = if is_single {
        Single(text.parse::<f32>().ok()?.to_bits())
    } else {
        Double(text.parse::<f64>().ok()?.to_bits())
    };
    (float.float()?.is_finite() || !text.contains(|it: char| it.is_ascii_digit())).then_some(float)
}

fn is_unsigned(value: &Value) -> bool {
    matches!(value, Unsigned(_))
}
