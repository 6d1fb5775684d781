//! The members of Soufflé's `range`.

use super::functions::{is_like, round};
use super::{Datum, Test, Undefined};

/// The most members of a range.
pub const MAX_RANGE: u32 = 1 << 24;

/// `from`, `from + step` and so on, for as long as they are on this side of `to`. Without a step
/// it is 1 or -1, towards `to`. With the step 0 there is just `from`, unless that is `to`.
#[derive(Clone, Debug)]
pub struct Range(Members);

#[derive(Clone, Debug)]
enum Members {
    Integers {
        from: i128,
        step: i128,
        count: u32,
    },
    /// Each is the rounded sum of the one before and the step.
    Floats {
        all: Vec<f64>,
        is_single: bool,
    },
}

impl Range {
    /// From two or three numbers of one kind.
    pub fn new(arguments: &[Datum]) -> Result<Range, Undefined> {
        let (from, to, step) = match *arguments {
            _ if !arguments.iter().all(|&it| is_like(it, arguments[0])) => {
                return Err(Undefined::WrongKinds);
            }
            [from, to] if Test::LessOrEqual.of(from, to) == Some(true) => {
                (from, to, Datum::Number(1))
            }
            [from, to] => (from, to, Datum::Number(-1)),
            [from, to, step] => (from, to, step),
            _ => return Err(Undefined::WrongKinds),
        };
        if let [Some(from), Some(to), Some(step)] = [from, to, step].map(Datum::integer) {
            let distance = u128::try_from((to - from) * step.signum()).unwrap_or(0);
            let count = if step == 0 {
                (from != to).into()
            } else {
                distance.div_ceil(step.unsigned_abs())
            };
            let count = u32::try_from(count).ok().filter(|&it| it <= MAX_RANGE);
            return Ok(Range(Members::Integers {
                from,
                step,
                count: count.ok_or(Undefined::TooLong)?,
            }));
        }
        let is_single = matches!(from, Datum::Float(_));
        let [Some(mut next), Some(to), Some(step)] = [from, to, step].map(Datum::real) else {
            return Err(Undefined::WrongKinds);
        };
        let mut all =
            Vec::from_iter(((step == 0.0 || step.is_nan()) && next != to).then_some(next));
        while (step > 0.0 && next < to) || (step < 0.0 && next > to) {
            if all.last() == Some(&next) || all.len() == MAX_RANGE as usize {
                return Err(Undefined::TooLong);
            }
            all.push(next);
            next = round(next + step, is_single);
        }
        Ok(Range(Members::Floats { all, is_single }))
    }

    /// How many members it has.
    pub fn count(&self) -> u32 {
        match &self.0 {
            Members::Integers { count, .. } => *count,
            Members::Floats { all, .. } => all.len() as u32,
        }
    }

    /// How many of them it stores.
    pub fn stored(&self) -> usize {
        if let Members::Floats { all, .. } = &self.0 { all.len() } else { 0 }
    }

    /// The member at this position.
    pub fn get(&self, position: u32) -> Option<Datum<'static>> {
        match self.0 {
            Members::Integers { from, step, count } => {
                Datum::of_integer(from + step * i128::from(position)).filter(|_| position < count)
            }
            Members::Floats { ref all, is_single } => {
                all.get(position as usize).map(|&it| Datum::of_float(it, is_single))
            }
        }
    }

    /// Whether this is a member.
    pub fn contains(&self, datum: Datum) -> bool {
        let is_at = |position| self.get(position) == Some(datum);
        match (&self.0, datum.integer()) {
            (Members::Integers { from, step, .. }, Some(number)) => {
                u32::try_from((number - from).checked_div(*step).unwrap_or(0)).is_ok_and(is_at)
            }
            (Members::Integers { .. }, None) => false,
            (Members::Floats { .. }, _) => (0..self.count()).any(is_at),
        }
    }
}
