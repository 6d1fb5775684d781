//! Values that depend on one row alone, by which a range tree can arrange the rows.
//!
//! In `a(X), b(Y), X % 7 = Y % 7` the rows of `b` have the key `Y % 7`.

use super::intervals::{Interval, LONGEST, Source};
use super::{Arithmetic, Constant, Datum, Function, Meaning, Value};

/// The greatest [`RowKey::size`], which bounds the work and the recursion for a row.
pub(super) const LARGEST: usize = 12;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum RowKey {
    Cell(usize),
    Value(Value),
    /// Any function but `Record` and `Range`.
    Apply(Function, Vec<RowKey>),
    /// The field at a position of a record that must have so many.
    Field {
        record: Box<RowKey>,
        position: usize,
        count: usize,
    },
}

/// A computed constant gets no entry in the table.
enum Outcome {
    Listed(Value),
    Computed(Constant),
}

impl RowKey {
    pub fn size(&self) -> usize {
        match self {
            RowKey::Cell(_) | RowKey::Value(_) => 1,
            RowKey::Apply(_, arguments) => 1 + arguments.iter().map(RowKey::size).sum::<usize>(),
            RowKey::Field { record, .. } => 1 + record.size(),
        }
    }

    #[inline]
    pub fn interval(&self, row: u32, arithmetic: Arithmetic, source: &impl Source) -> Interval {
        if let RowKey::Cell(column) = *self {
            return Interval::of(source.cell(row, column), source);
        }
        match self.outcome(row, arithmetic, source) {
            Ok(outcome) => outcome.datum(source).map_or(Interval::Unknown, Interval::of_key),
            Err(interval) => interval,
        }
    }

    /// Fails with `Empty` if a record has another shape, which makes its literal false, and with
    /// `Unknown` if a value is missing or is too long to work with.
    fn outcome(
        &self,
        row: u32,
        arithmetic: Arithmetic,
        source: &impl Source,
    ) -> Result<Outcome, Interval> {
        match *self {
            RowKey::Cell(column) => Ok(Outcome::Listed(source.cell(row, column))),
            RowKey::Value(value) => Ok(Outcome::Listed(value)),
            RowKey::Field { ref record, position, count } => {
                match record.outcome(row, arithmetic, source)?.datum(source) {
                    Some(Datum::Record(all)) if all.len() == count => {
                        Ok(Outcome::Listed(all[position]))
                    }
                    Some(_) => Err(Interval::Empty),
                    None => Err(Interval::Unknown),
                }
            }
            RowKey::Apply(function, ref arguments) => {
                let arguments = arguments.iter().map(|it| it.outcome(row, arithmetic, source));
                let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
                apply(function, &arguments, arithmetic, source).ok_or(Interval::Unknown)
            }
        }
    }
}

fn apply(
    function: Function,
    arguments: &[Outcome],
    arithmetic: Arithmetic,
    source: &impl Source,
) -> Option<Outcome> {
    if function == Function::Chosen {
        let values = arguments.iter().map(Outcome::value).collect::<Option<Vec<_>>>()?;
        return source.chosen(&values).map(Outcome::Listed);
    }
    let data = arguments.iter().map(|it| it.datum(source).filter(|it| it.bytes() <= LONGEST));
    arithmetic.apply(function, &data.collect::<Option<Vec<_>>>()?).ok().map(Outcome::Computed)
}

impl Outcome {
    fn value(&self) -> Option<Value> {
        match self {
            Outcome::Listed(value) => Some(*value),
            Outcome::Computed(constant) => Datum::from(constant).small(),
        }
    }

    fn datum<'a>(&'a self, source: &'a impl Source) -> Option<Datum<'a>> {
        match self {
            Outcome::Computed(constant) => Some(constant.into()),
            Outcome::Listed(value) => match value.meaning() {
                Meaning::Small(number) => Some(Datum::Number(number)),
                Meaning::Constant(_) => source.constant(*value).map(Datum::from),
            },
        }
    }
}
