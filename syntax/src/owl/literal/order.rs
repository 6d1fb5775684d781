//! The order of numbers, of times and of lengths.

use super::{Value, time};

/// The most digits of a number that has a position, before its point and after it.
const MAX_WHOLE_DIGITS: usize = 37;
const MAX_FRACTION_DIGITS: usize = 60;
/// These many tell a rational from every other number that has a position.
const RATIONAL_DIGITS: usize = 100;

/// Values that can be compared with one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    Real,
    Float,
    Double,
    /// The instants of the times that have a zone, in seconds.
    Zoned,
    /// The times that have none.
    Local,
    /// The lengths of strings, IRIs and binary data.
    Length,
}

/// Where a value is on its line. The floats are at consecutive integers, with `-0` at -1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    floor: i128,
    /// The decimal digits of what the number has above its floor.
    fraction: Vec<u8>,
}

impl Position {
    /// Before that of every value.
    pub const FIRST: Position = Position { floor: i128::MIN, fraction: Vec::new() };

    pub fn whole(floor: i128) -> Position {
        Position { floor, fraction: Vec::new() }
    }

    pub fn floor(&self) -> i128 {
        self.floor
    }

    pub fn plus(&self, whole: i128) -> Position {
        Position { floor: self.floor + whole, ..self.clone() }
    }

    /// How many integers lie strictly between this and a later position, up to the most of a `u64`.
    pub fn integers_before(&self, later: &Position) -> u64 {
        let ceiling = later.floor + i128::from(!later.fraction.is_empty());
        u64::try_from(ceiling - self.floor - 1).unwrap_or(u64::MAX)
    }

    fn signed(is_negative: bool, whole: i128, mut fraction: Vec<u8>) -> Position {
        fraction.truncate(fraction.iter().rposition(|&digit| digit != 0).map_or(0, |at| at + 1));
        if !is_negative || fraction.is_empty() {
            return Position { floor: if is_negative { -whole } else { whole }, fraction };
        }
        fraction.iter_mut().for_each(|digit| *digit = 9 - *digit);
        fraction.last_mut().into_iter().for_each(|digit| *digit += 1);
        Position { floor: -whole - 1, fraction }
    }
}

impl Value {
    /// `NaN` is on no line.
    pub fn line(&self) -> Option<Line> {
        match self {
            Value::Typed(_, "integer" | "decimal" | "rational") => Some(Line::Real),
            Value::Typed(text, "float") if text != "NaN" => Some(Line::Float),
            Value::Typed(text, "double") if text != "NaN" => Some(Line::Double),
            Value::Typed(text, "dateTime") if time::split_zone(text).1.is_empty() => {
                Some(Line::Local)
            }
            Value::Typed(_, "dateTime") => Some(Line::Zoned),
            Value::Typed(_, "string" | "anyURI" | "hexBinary" | "base64Binary")
            | Value::Tagged(..) => Some(Line::Length),
            _ => None,
        }
    }

    /// In characters, or in bytes for binary data.
    fn length(&self) -> usize {
        match self {
            Value::Typed(text, "hexBinary") => text.len() / 2,
            Value::Typed(text, "base64Binary") => text.trim_end_matches('=').len() * 3 / 4,
            _ => self.text().chars().count(),
        }
    }

    /// The position on its line, unless it has too many digits.
    pub fn position(&self) -> Option<Position> {
        let text = self.text();
        let (is_negative, size) = text.strip_prefix('-').map_or((false, text), |it| (true, it));
        let rank = |bits: i128| Position::whole(if is_negative { -bits - 1 } else { bits });
        let (whole, fraction) = match (self.line()?, size.split_once('/')) {
            (Line::Length, _) => return Some(Position::whole(self.length() as i128)),
            (Line::Zoned | Line::Local, _) => {
                let (floor, digits) = time::seconds(text)?;
                return Some(Position {
                    floor,
                    fraction: digits.bytes().map(|it| it - b'0').collect(),
                });
            }
            (Line::Float, _) => return Some(rank(size.parse::<f32>().ok()?.to_bits().into())),
            (Line::Double, _) => return Some(rank(size.parse::<f64>().ok()?.to_bits().into())),
            (Line::Real, Some((above, below))) => {
                let (above, below) = (above.parse::<i128>().ok()?, below.parse::<i128>().ok()?);
                let rests = std::iter::successors(Some(above % below), |it| Some(it * 10 % below));
                (
                    above / below,
                    rests.take(RATIONAL_DIGITS).map(|it| (it * 10 / below) as u8).collect(),
                )
            }
            (Line::Real, None) => {
                let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
                let digits = Some(fraction).filter(|it| it.len() <= MAX_FRACTION_DIGITS)?;
                (whole.parse().ok()?, digits.bytes().map(|it| it - b'0').collect())
            }
        };
        (whole < 10_i128.pow(MAX_WHOLE_DIGITS as u32))
            .then(|| Position::signed(is_negative, whole, fraction))
    }
}
