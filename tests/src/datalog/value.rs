//! Constants, and the types of columns.

/// A constant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// An integer.
    Number(i64),
    /// A string in Soufflé, and a name elsewhere.
    Symbol(String),
    /// Soufflé's `unsigned`.
    Unsigned(u64),
    /// The bits of a float of single precision.
    Single(u32),
    /// The bits of one of double precision.
    Double(u64),
    /// Nemo's truth value.
    Boolean(bool),
    /// Nemo's string, and its language unless that is empty.
    Text(String, String),
    /// Nemo's string with a datatype.
    Typed(String, String),
    /// Soufflé's `nil`.
    Nil,
    /// A branch of an algebraic type with its fields, or a record if the name is empty.
    Record(String, Vec<Value>),
}

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Integers.
    Number,
    /// Names, or Soufflé's strings.
    Symbol,
    /// Soufflé's integers without a sign.
    Unsigned,
    /// Soufflé's floats, and Nemo's doubles.
    Float,
    /// A record that is not recursive.
    Pair,
    /// One that is.
    List,
    /// An algebraic type.
    Tree,
    /// Nemo's floats of single precision.
    Single,
    /// Nemo's truth values.
    Boolean,
    /// Nemo's strings, with or without a language.
    Text,
    /// Any value of Nemo's.
    Mixed,
}

impl Kind {
    /// The branches of an algebraic type with their fields. A record has one, with no name.
    pub fn branches(self) -> &'static [(&'static str, &'static [Kind])] {
        use Kind::*;
        match self {
            Pair => &[("", &[Number, Float])],
            List => &[("", &[Unsigned, List])],
            Tree => &[
                ("Leaf", &[]),
                ("Left", &[Pair]),
                ("Right", &[Pair]),
                ("Word", &[Symbol, List]),
                ("Node", &[Tree, Tree]),
            ],
            _ => &[],
        }
    }
}

impl Value {
    /// The nearest float of a precision. Of a NaN it keeps the sign alone.
    pub fn from_float(number: f64, is_single: bool) -> Value {
        let sign = number.is_sign_negative();
        match (is_single, number.is_nan()) {
            (true, true) => Value::Single(0x7fc0_0000 | u32::from(sign) << 31),
            (false, true) => Value::Double(0x7ff8 << 48 | u64::from(sign) << 63),
            (true, false) => Value::Single((number as f32).to_bits()),
            (false, false) => Value::Double(number.to_bits()),
        }
    }

    /// The float that it is.
    pub fn float(&self) -> Option<f64> {
        match *self {
            Value::Single(bits) => {
                let size = f64::from(f32::from_bits(bits)).abs();
                Some(if bits >> 31 == 1 { -size } else { size })
            }
            Value::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// Whether it has no infinity and no NaN.
    pub fn is_finite(&self) -> bool {
        match self {
            Value::Record(_, fields) => fields.iter().all(Value::is_finite),
            _ => self.float().is_none_or(f64::is_finite),
        }
    }

    /// The integer that it is.
    pub fn integer(&self) -> Option<i128> {
        match *self {
            Value::Number(number) => Some(number.into()),
            Value::Unsigned(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The double that is nearest to a number of any kind.
    pub fn real(&self) -> Option<f64> {
        self.float().or(self.integer().map(|it| it as f64))
    }

    /// As a column of this kind holds it: neither a goal nor a certificate marks what is unsigned.
    pub fn within(self, kind: Kind) -> Value {
        match self {
            Value::Number(number @ 0..) if kind == Kind::Unsigned => Value::Unsigned(number as u64),
            Value::Record(name, fields) => {
                let kinds =
                    kind.branches().iter().find(|it| it.0 == name).map_or(&[][..], |it| it.1);
                let kinds = kinds.iter().copied().chain(std::iter::repeat(Kind::Mixed));
                Value::Record(
                    name,
                    fields.into_iter().zip(kinds).map(|(a, b)| a.within(b)).collect(),
                )
            }
            other => other,
        }
    }

    /// What sort of value it is, in a word.
    pub fn sort(&self) -> &'static str {
        match self {
            Value::Number(_) => "number",
            Value::Symbol(_) => "symbol",
            Value::Unsigned(_) => "unsigned",
            Value::Single(_) => "single",
            Value::Double(_) => "double",
            Value::Boolean(_) => "boolean",
            Value::Text(_, language) if language.is_empty() => "string",
            Value::Text(..) => "tagged",
            Value::Typed(..) => "typed",
            Value::Nil => "nil",
            Value::Record(name, _) if name.is_empty() => "record",
            Value::Record(..) => "branch",
        }
    }

    /// Itself and all that is nested in it.
    pub fn parts(&self) -> Vec<&Value> {
        let fields = if let Value::Record(_, fields) = self { &fields[..] } else { &[] };
        [self].into_iter().chain(fields.iter().flat_map(Value::parts)).collect()
    }
}
