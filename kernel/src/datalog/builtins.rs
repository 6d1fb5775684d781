//! Tests and functions of values. Each gives `None` where its value is missing.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use whycert_certs::datalog::{
    Arithmetic, Constant, Datum, Fold, Function, MAX_RANGE, MAX_STRING, Range, Test, Undefined,
    Value,
};

use super::constants::Constants;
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

    #[inline(always)]
    pub fn test(&mut self, test: Test, a: Value, b: Value) -> Result<Option<bool>> {
        match test {
            Test::Matches => self.matches(a, b),
            Test::NotMatches => Ok(self.matches(a, b)?.map(|it| !it)),
            Test::Contains | Test::NotContains => self.compare(a, b, 1, |a, b| test.of(a, b)),
            _ => self.compare(a, b, 16, |a, b| test.of(a, b)),
        }
    }

    pub fn compute(&mut self, function: Function, arguments: &[Value]) -> Result<Option<Value>> {
        match (function, arguments) {
            (Function::Min | Function::Max, &[a, b]) => {
                let is_second = self.compare(a, b, 16, |a, b| function.prefers_second(a, b))?;
                Ok(is_second.map(|it| if it { b } else { a }))
            }
            _ => {
                let Some(data) = data(&self.constants, arguments) else { return Ok(None) };
                let data = &data[..arguments.len()];
                self.meter.spend(data.iter().map(|it| it.bytes()).sum())?;
                self.value(self.arithmetic.apply(function, data))
            }
        }
    }

    /// There is at least one value, unless this is a sum.
    pub fn fold(
        &mut self,
        fold: Fold,
        values: impl Iterator<Item = Value>,
    ) -> Result<Option<Value>> {
        self.value(self.arithmetic.fold(fold, values.filter_map(|it| self.constants.datum(it))))
    }

    /// The value of an exact fold. A sum must fit, but an extreme is some row's own, maybe unsigned.
    pub fn total(&mut self, fold: Fold, exact: i128) -> Result<Option<Value>> {
        let extreme = Datum::of_integer(exact).filter(|_| fold != Fold::Sum);
        self.value(extreme.map_or(self.arithmetic.signed(exact), |it| Ok(it.into())))
    }

    pub fn range(&mut self, arguments: &[Value]) -> Result<Option<Range>> {
        let Some(data) = data(&self.constants, arguments) else { return Ok(None) };
        let range = Range::new(&data[..arguments.len()]);
        self.meter.spend(match &range {
            Err(Undefined::TooLong) => MAX_RANGE as usize,
            range => range.as_ref().map_or(0, Range::stored),
        })?;
        Ok(range.ok())
    }

    pub fn datum(&self, value: Value) -> Option<Datum<'_>> {
        self.constants.datum(value)
    }

    pub fn intern(&mut self, datum: Datum) -> Result<Value> {
        if let Some(value) = datum.small() {
            return Ok(value);
        }
        let bytes = datum.bytes();
        self.meter.spend(10 + bytes / 4)?;
        match self.constants.find(datum) {
            Some(value) => Ok(value),
            None => {
                self.meter.store(1 + bytes / 50).and_then(|()| self.constants.add(datum.into()))
            }
        }
    }

    fn value(&mut self, outcome: Result<Constant, Undefined>) -> Result<Option<Value>> {
        match outcome {
            Ok(constant) => self.intern(Datum::from(&constant)).map(Some),
            Err(Undefined::TooLong) => self.meter.spend(MAX_STRING / 4).map(|()| None),
            Err(_) => Ok(None),
        }
    }

    /// Makes a test that reads so many `bytes` of `b` in a unit of work.
    #[inline(always)]
    fn compare(
        &mut self,
        a: Value,
        b: Value,
        bytes: usize,
        test: impl Fn(Datum, Datum) -> Option<bool>,
    ) -> Result<Option<bool>> {
        let Some((a, b)) = self.constants.datum(a).zip(self.constants.datum(b)) else {
            return Ok(None);
        };
        if !b.text().is_empty() {
            self.meter.spend(b.text().len() / bytes)?;
        }
        Ok(test(a, b))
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

/// What the values stand for, and then zeros. No function takes more than three.
fn data<'a>(constants: &'a Constants, values: &[Value]) -> Option<[Datum<'a>; 3]> {
    let mut data = [Datum::Number(0); 3];
    for (position, &value) in values.iter().enumerate() {
        *data.get_mut(position)? = constants.datum(value)?;
    }
    Some(data)
}
