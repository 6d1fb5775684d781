//! The entries of the table of constants.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Value;
use crate::Text;

/// An entry of the table of constants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Constant {
    /// An integer that is not small.
    Number(i64),
    /// A string; Soufflé calls it a symbol.
    String(Text),
    /// An identifier or IRI, which differs from the string of the same letters.
    Name(Text),
    /// An integer from 2^63 on.
    Large(u64),
    /// The bits of an IEEE 754 number of single precision. A NaN is quiet, with no payload.
    Float(u32),
    /// The same in double precision.
    Double(u64),
    /// A truth value.
    Boolean(bool),
    /// A string and its language.
    Tagged(Box<[Text; 2]>),
    /// A string and its datatype.
    Typed(Box<[Text; 2]>),
    /// A blank node of an RDF file, by its number.
    Blank(u64),
    /// A tuple of small integers and earlier constants.
    Record(Box<[Value]>),
}

/// What a value stands for: a small integer, or a [`Constant`] that is borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variants are those of `Constant`")]
pub enum Datum<'a> {
    Number(i64),
    String(&'a str),
    Name(&'a str),
    Large(u64),
    Float(u32),
    Double(u64),
    Boolean(bool),
    Tagged(&'a [Text; 2]),
    Typed(&'a [Text; 2]),
    Blank(u64),
    Record(&'a [Value]),
}

impl<'a> From<&'a Constant> for Datum<'a> {
    #[inline]
    fn from(constant: &'a Constant) -> Datum<'a> {
        match *constant {
            Constant::Number(number) => Datum::Number(number),
            Constant::String(ref text) => Datum::String(text),
            Constant::Name(ref text) => Datum::Name(text),
            Constant::Large(number) => Datum::Large(number),
            Constant::Float(bits) => Datum::Float(bits),
            Constant::Double(bits) => Datum::Double(bits),
            Constant::Boolean(truth) => Datum::Boolean(truth),
            Constant::Tagged(ref parts) => Datum::Tagged(parts),
            Constant::Typed(ref parts) => Datum::Typed(parts),
            Constant::Blank(number) => Datum::Blank(number),
            Constant::Record(ref fields) => Datum::Record(fields),
        }
    }
}

impl From<Datum<'_>> for Constant {
    fn from(datum: Datum) -> Constant {
        match datum {
            Datum::Number(number) => Constant::Number(number),
            Datum::String(text) => Constant::String(text.into()),
            Datum::Name(text) => Constant::Name(text.into()),
            Datum::Large(number) => Constant::Large(number),
            Datum::Float(bits) => Constant::Float(bits),
            Datum::Double(bits) => Constant::Double(bits),
            Datum::Boolean(truth) => Constant::Boolean(truth),
            Datum::Tagged(parts) => Constant::Tagged(parts.clone().into()),
            Datum::Typed(parts) => Constant::Typed(parts.clone().into()),
            Datum::Blank(number) => Constant::Blank(number),
            Datum::Record(fields) => Constant::Record(fields.into()),
        }
    }
}

impl Constant {
    /// Those of a record. Nothing else has any.
    pub fn fields(&self) -> &[Value] {
        if let Constant::Record(fields) = self { fields } else { &[] }
    }

    /// The same constant in another table, if its fields have values there.
    pub fn renamed(&self, rename: impl FnMut(Value) -> Option<Value>) -> Option<Constant> {
        match self {
            Constant::Record(fields) => {
                fields.iter().copied().map(rename).collect::<Option<_>>().map(Constant::Record)
            }
            _ => Some(self.clone()),
        }
    }
}

impl<'a> Datum<'a> {
    /// An integer from -2^63 to 2^64 - 1.
    #[inline]
    pub fn of_integer(number: i128) -> Option<Datum<'static>> {
        let large = || u64::try_from(number).ok().map(Datum::Large);
        i64::try_from(number).ok().map(Datum::Number).or_else(large)
    }

    /// A float, rounded to single precision if it `is_single`.
    pub fn of_float(number: f64, is_single: bool) -> Datum<'static> {
        let sign = number.is_sign_negative();
        match (is_single, number.is_nan()) {
            (true, false) => Datum::Float((number as f32).to_bits()),
            (true, true) => Datum::Float(0x7fc0_0000 | u32::from(sign) << 31),
            (false, false) => Datum::Double(number.to_bits()),
            (false, true) => Datum::Double(0x7ff8 << 48 | u64::from(sign) << 63),
        }
    }

    /// Its value, if it needs no entry in the table.
    #[inline]
    pub fn small(self) -> Option<Value> {
        if let Datum::Number(number) = self { Value::small(number) } else { None }
    }

    /// The integer that it is.
    #[inline]
    pub fn integer(self) -> Option<i128> {
        match self {
            Datum::Number(number) => Some(number.into()),
            Datum::Large(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The float of either precision that it is.
    pub fn float(self) -> Option<f64> {
        match self {
            // A conversion need not keep the sign of a NaN.
            Datum::Float(bits) => {
                Some(f64::from(f32::from_bits(bits)).copysign(bits.cast_signed().into()))
            }
            Datum::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The double that is nearest to a number of any kind.
    pub fn real(self) -> Option<f64> {
        self.float().or_else(|| self.integer().map(|it| it as f64))
    }

    /// That of a string, a name or a literal; else empty.
    pub fn text(self) -> &'a str {
        match self {
            Datum::String(text) | Datum::Name(text) => text,
            Datum::Tagged([text, _]) | Datum::Typed([text, _]) => text,
            _ => "",
        }
    }

    /// About how much memory it points to.
    pub fn bytes(self) -> usize {
        match self {
            Datum::Record(fields) => size_of_val(fields),
            Datum::Tagged([text, tag]) | Datum::Typed([text, tag]) => text.len() + tag.len(),
            _ => self.text().len(),
        }
    }

    /// Whether it may be an entry of the table: no integer and no NaN in a second form.
    pub fn is_entry(self) -> bool {
        match self {
            Datum::Large(number) => i64::try_from(number).is_err(),
            Datum::Float(_) | Datum::Double(_) => {
                self.float().map(|it| Datum::of_float(it, matches!(self, Datum::Float(_))))
                    == Some(self)
            }
            _ => self.small().is_none(),
        }
    }

    /// The order of two numbers, or of two strings or two names by their bytes; or none within, if
    /// one is NaN. If either number is a float, both are compared as doubles.
    #[inline]
    pub fn compare(self, other: Datum) -> Option<Option<Ordering>> {
        match (self, other) {
            (Datum::Number(a), Datum::Number(b)) => Some(Some(a.cmp(&b))),
            (Datum::String(a), Datum::String(b)) | (Datum::Name(a), Datum::Name(b)) => {
                Some(Some(a.cmp(b)))
            }
            _ => match self.integer().zip(other.integer()) {
                Some((a, b)) => Some(Some(a.cmp(&b))),
                None => Some(self.real()?.partial_cmp(&other.real()?)),
            },
        }
    }
}

/// Some of the `constants`, which stand in a table from position `first` on, in an order that
/// depends on their content alone; and the new value of each that is kept.
///
/// `kept` has their indexes, and those of all their fields. What is no record stays in the order of
/// `kept`. Records follow by height, so that each is after its fields, and then by their fields.
pub fn rearranged(
    mut constants: Vec<Constant>,
    first: usize,
    kept: &[u32],
) -> (Vec<Constant>, Vec<Value>) {
    let index = |value: Value| value.position()?.checked_sub(first);
    let mut heights = vec![0_u32; constants.len()];
    for (at, constant) in constants.iter().enumerate() {
        if let Constant::Record(fields) = constant {
            heights[at] =
                1 + fields.iter().filter_map(|&it| Some(heights[index(it)?])).fold(0, u32::max);
        }
    }
    let mut order: Vec<_> = kept.iter().map(|&it| it as usize).collect();
    order.sort_by_key(|&it| heights[it]);
    let (mut table, mut values) =
        (Vec::with_capacity(kept.len()), vec![Value::default(); constants.len()]);
    for level in order.chunk_by_mut(|&a, &b| heights[a] == heights[b]) {
        if heights[level[0]] > 0 {
            for &at in &*level {
                let Constant::Record(fields) = &mut constants[at] else { continue };
                fields.iter_mut().for_each(|it| *it = index(*it).map_or(*it, |at| values[at]));
            }
            let fields = |at: usize| constants[at].fields().iter().map(|it| it.meaning());
            level.sort_unstable_by(|&a, &b| fields(a).cmp(fields(b)));
        }
        for &at in &*level {
            values[at] = Value::constant(first + table.len()).unwrap_or_default();
            table.push(std::mem::replace(&mut constants[at], Constant::Number(0)));
        }
    }
    (table, values)
}
