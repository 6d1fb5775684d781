//! The outcomes of a rule's tests and functions, and why one has none.

use regex_lite::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use whycert_certs::datalog::pattern::{bytes_as_chars, disputed};
use whycert_certs::datalog::{
    Constant, Datum, Fold, Function, MAX_RANGE, MAX_STRING, Range, Test, Undefined, Value,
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

/// A message shows so many values of a record.
const MOST_SHOWN: usize = 20;

/// Regular expressions by their text, or what is wrong with them.
pub(super) type Patterns = FxHashMap<Value, Result<Regex, String>>;

impl Store<'_> {
    /// None if the test has no truth value.
    #[inline]
    pub fn test(&self, test: Test, a: Value, b: Value, patterns: &mut Patterns) -> Option<bool> {
        let strings = || self.constants.string(a).zip(self.constants.string(b));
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
            Test::Matches => matches(),
            Test::NotMatches => matches().map(|it| !it),
            _ => test.of(self.constants.datum(a), self.constants.datum(b)),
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
        self.show_within(value, &mut { MOST_SHOWN })
    }

    fn show_within(&self, value: Value, left: &mut usize) -> String {
        match self.constants.datum(value) {
            Datum::Number(number) => number.to_string(),
            Datum::Large(number) => number.to_string(),
            Datum::Float(bits) => format!("{:?}", f32::from_bits(bits)),
            Datum::Double(bits) => format!("{:?}", f64::from_bits(bits)),
            Datum::String(text) => quoted(text),
            Datum::Name(text) => text.escape_debug().to_string(),
            Datum::Boolean(truth) => truth.to_string(),
            Datum::Tagged([text, tag]) => format!("{}@{}", quoted(text), tag.escape_debug()),
            Datum::Typed([text, iri]) => format!("{}^^<{}>", quoted(text), iri.escape_debug()),
            Datum::Blank(number) => format!("_:{number}"),
            Datum::Record(fields) => {
                let Some(rest) = left.checked_sub(fields.len()) else { return "[...]".into() };
                *left = rest;
                let fields: Vec<_> = fields.iter().map(|&it| self.show_within(it, left)).collect();
                format!("[{}]", fields.join(", "))
            }
        }
    }

    pub fn show_with_kind(&self, value: Value) -> String {
        let kind = match self.constants.datum(value) {
            Datum::Number(_) | Datum::Large(_) => "number",
            Datum::Float(_) | Datum::Double(_) => "float",
            Datum::String(_) => "string",
            Datum::Name(_) => "name",
            Datum::Record(_) => "record",
            _ => "value",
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

    /// Of a range, its first member.
    pub fn compute(&self, function: Function, arguments: &[Value]) -> Result<Outcome, Error> {
        let outcome = match (function, arguments) {
            (Function::Min | Function::Max, &[a, b]) => {
                let is_second =
                    function.prefers_second(self.constants.datum(a), self.constants.datum(b));
                return Ok(is_second.map_or_else(
                    || self.unordered(a, b),
                    |it| Outcome::Value(if it { b } else { a }),
                ));
            }
            (Function::Chosen, _) => return self.choose(arguments),
            (Function::Record, _) => return self.value(Datum::Record(arguments)),
            (Function::Range, _) => match self.range(arguments) {
                Ok(range) => return range.get(0).map_or(Ok(Outcome::False), |it| self.value(it)),
                Err(cause) => Err(cause),
            },
            _ => self.program.arithmetic.apply(function, &self.data(arguments)[..arguments.len()]),
        };
        match outcome {
            Ok(constant) => self.value((&constant).into()),
            Err(cause) => Ok(self.explain(cause, function, arguments)),
        }
    }

    pub fn range(&self, arguments: &[Value]) -> Result<Range, Undefined> {
        Range::new(&self.data(arguments)[..arguments.len()])
    }

    /// `member`, if the range has it.
    pub fn member(&self, arguments: &[Value], member: Value) -> Outcome {
        match self.range(arguments) {
            Ok(range) if range.contains(self.constants.datum(member)) => Outcome::Value(member),
            Ok(_) => Outcome::False,
            Err(cause) => self.explain(cause, Function::Range, arguments),
        }
    }

    /// No function but `Chosen` and `Record` takes more than three arguments.
    fn data(&self, values: &[Value]) -> [Datum<'_>; 3] {
        std::array::from_fn(|at| self.constants.datum(values.get(at).copied().unwrap_or_default()))
    }

    fn value(&self, datum: Datum) -> Result<Outcome, Error> {
        self.constants.intern(datum, &self.meter).map(Outcome::Value)
    }

    #[cold]
    fn explain(&self, cause: Undefined, function: Function, arguments: &[Value]) -> Outcome {
        use Function::{
            Add, Concat, Divide, Length, Multiply, Power, Remainder, Substring, Subtract, ToString,
        };
        let shown: Vec<_> = arguments.iter().map(|&it| self.show(it)).collect();
        let (operator, bits) = (function.signed(), self.program.arithmetic.bits());
        let signs = [
            (Add, " + "),
            (Subtract, " - "),
            (Multiply, " * "),
            (Divide, " / "),
            (Remainder, " % "),
            (Power, " to the power "),
        ];
        let operation = match signs.iter().find(|it| it.0 == operator) {
            Some((_, sign)) => shown.join(sign),
            None => format!("{function:?}({})", shown.join(", ")),
        };
        let is_text = self.constants.string(arguments[0]).is_some();
        Outcome::Missing(
            match (cause, function) {
                (
                    Undefined::WrongKinds,
                    Concat | Length | Substring | ToString | Function::ToNumber,
                ) => {
                    return self.wrong_kinds("this string function", arguments);
                }
                (Undefined::WrongKinds, _) if operator.unsigned().is_some() => {
                    return self.wrong_kinds("arithmetic", arguments);
                }
                (Undefined::WrongKinds, _) => return self.wrong_kinds("this function", arguments),
                (Undefined::DivisionByZero, _) => format!("{operation} divides by zero"),
                (
                    Undefined::Overflow | Undefined::NotANumber,
                    Function::ToNumber | Function::ToUnsigned,
                ) if is_text => {
                    format!("{} is not an integer in range", shown[0])
                }
                (Undefined::Overflow, _) => {
                    let unsigned =
                        if operator.unsigned() == Some(function) { " unsigned" } else { "" };
                    format!("{operation} overflows: it does not fit in {bits}{unsigned} bits")
                }
                (Undefined::NotANumber, _) => format!("{operation} is not a number"),
                (Undefined::SplitCharacter, Substring) => {
                    format!("{operation} would split a character")
                }
                (Undefined::SplitCharacter, Function::AsciiLine) => {
                    format!("`REGEX` is supported on one line of ASCII, which {} is not", shown[0])
                }
                (Undefined::SplitCharacter, _) => {
                    format!("{operation} is not supported on characters that may combine")
                }
                (Undefined::TooLong, Function::Range) => {
                    format!("range({}) has more than {MAX_RANGE} members", shown.join(", "))
                }
                (Undefined::TooLong, _) => {
                    format!("a computed string is longer than {MAX_STRING} bytes")
                }
            }
            .into(),
        )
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
    /// The sum, least or greatest of the integers, if those need not be listed.
    pub exact: Option<i128>,
    listed: Vec<Value>,
    /// If there is one, the aggregate has no value.
    pub not_a_number: Option<Value>,
}

impl Folded {
    pub fn new(fold: Fold) -> Folded {
        Folded { fold, exact: None, listed: Vec::new(), not_a_number: None }
    }

    #[inline]
    pub fn add(&mut self, store: &Store, value: Value) {
        let combine = match self.fold {
            Fold::Sum | Fold::UnsignedSum => |a, b| a + b,
            Fold::Min => i128::min,
            Fold::Max => i128::max,
            Fold::FloatSum | Fold::Mean => return self.list(store, value),
        };
        let Some(number) = store.constants.datum(value).integer() else {
            return self.list(store, value);
        };
        self.exact = Some(self.exact.map_or(number, |so_far| combine(so_far, number)));
    }

    fn list(&mut self, store: &Store, value: Value) {
        match store.constants.datum(value).real() {
            Some(_) => self.listed.push(value),
            None => self.not_a_number = self.not_a_number.or(Some(value)),
        }
    }

    pub fn finish(self, store: &Store) -> Result<Outcome, Error> {
        let arithmetic = store.program.arithmetic;
        if self.exact.is_none() && self.listed.is_empty() && !self.fold.is_sum() {
            return Ok(Outcome::False);
        }
        // A sum that no number can hold counts by its low bits, if at all.
        let exact = self.exact.map(|it| {
            let wrapped = arithmetic.wraps().then_some(Datum::Number(it as i64));
            Datum::of_integer(it).or(wrapped).ok_or(Undefined::Overflow)
        });
        let listed = self.listed.iter().map(|&it| store.constants.datum(it));
        let outcome: Result<Constant, _> =
            exact.transpose().and_then(|it| arithmetic.fold(self.fold, listed.chain(it)));
        let cause = match outcome {
            Ok(constant) => return store.value((&constant).into()),
            Err(Undefined::Overflow) if !self.fold.counts_solutions() => {
                "all the values of this aggregate are infinite".into()
            }
            Err(Undefined::Overflow) => {
                let sum = self.exact.map(|it| format!(" {it}")).unwrap_or_default();
                format!("the sum{sum} overflows: it does not fit in {} bits", arithmetic.bits())
            }
            Err(_) => "an aggregate cannot mix these kinds of numbers, nor order NaN".into(),
        };
        Ok(Outcome::Missing(cause.into()))
    }
}
