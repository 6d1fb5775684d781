//! The tests, functions and folds that a rule can name.

use serde::Serialize;

use super::{Meaning, Value};

/// A test of two values. It has no truth value at values of the wrong kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Test {
    /// Any two values that differ.
    NotEqual,
    /// Two numbers, or two strings or two names by their bytes.
    Less,
    /// As `Less`, or equal.
    LessOrEqual,
    /// The first string occurs in the second.
    Contains,
    /// The first string does not occur in the second.
    NotContains,
    /// The first string is a regular expression that matches all of the second.
    Matches,
    /// The first string is a regular expression that does not match all of the second.
    NotMatches,
    /// Two numbers that are equal, such as 0.0 and -0.0, but not NaN and NaN.
    SameNumber,
    /// Two numbers that are not.
    OtherNumber,
}

/// A partial function of values. It has no value at arguments of the wrong kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Function {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a / b` rounded towards 0; none if `b` is 0.
    Divide,
    /// `a % b` with the sign of `a`; none if `b` is 0.
    Remainder,
    /// `a` to the power `b`, rounded towards 0; none if that does not fit, even where sums wrap.
    Power,
    /// Bitwise and.
    BitAnd,
    /// Bitwise or.
    BitOr,
    /// Bitwise exclusive or.
    BitXor,
    /// The bits of `a`, shifted left by `b` modulo the width.
    ShiftLeft,
    /// The same to the right, keeping the sign.
    ShiftRight,
    /// The same to the right, filling with zeros.
    ShiftRightUnsigned,
    /// 1 if neither integer is 0, else 0.
    And,
    /// 1 if either integer is not 0, else 0.
    Or,
    /// 1 if exactly one integer is not 0, else 0.
    Xor,
    /// The lesser of two values that [`Test::Less`] compares.
    Min,
    /// The greater of two values that [`Test::Less`] compares.
    Max,
    /// One string after another.
    Concat,
    /// A string's length in bytes.
    Length,
    /// `(s, i, n)`: `n` bytes of `s` from `i`, or all the rest if `n` is negative or too large.
    /// Empty if `i` lies outside `s`; none if the cut splits a character.
    Substring,
    /// A number in decimal; a float with six places.
    ToString,
    /// The signed integer that a string spells, that a float is without its fraction, or that has
    /// the bits of an unsigned one.
    ToNumber,
    /// What the model lists at the other arguments, for the [`Choice`](super::Choice) that the first names.
    Chosen,
    /// The record of its arguments. If that is bound, it binds them. It never lacks a value.
    Record,
    /// `(from, to)` or `(from, to, step)`. Each member of the [`Range`](super::Range) is a value.
    Range,
    /// As `ToNumber`, but unsigned.
    ToUnsigned,
    /// The float that is nearest to a number, or to what a string spells.
    ToFloat,
    /// The signed integer with the bits of a float.
    FloatBits,
    /// The float with the bits of an integer.
    FromBits,
    /// `a + b`, unsigned.
    UnsignedAdd,
    /// `a - b`, unsigned.
    UnsignedSubtract,
    /// `a * b`, unsigned.
    UnsignedMultiply,
    /// `a / b`, unsigned.
    UnsignedDivide,
    /// `a % b`, unsigned.
    UnsignedRemainder,
    /// `a ^ b`, unsigned.
    UnsignedPower,
    /// `a band b`, unsigned.
    UnsignedBitAnd,
    /// `a bor b`, unsigned.
    UnsignedBitOr,
    /// `a bxor b`, unsigned.
    UnsignedBitXor,
    /// `a bshl b`, unsigned.
    UnsignedShiftLeft,
    /// `a bshr b`, unsigned.
    UnsignedShiftRight,
    /// `a + b` where a number may be a float.
    FloatAdd,
    /// `a - b` where a number may be a float.
    FloatSubtract,
    /// `a * b` where a number may be a float.
    FloatMultiply,
    /// `a / b` where a number may be a float.
    FloatDivide,
    /// `a % b` where a number may be a float.
    FloatRemainder,
    /// `a ^ b` where a number may be a float.
    FloatPower,
    /// `-a`, of any number.
    Negate,
    /// `|a|`, of any number.
    Absolute,
    /// Of an integer, rounded down.
    SquareRoot,
    /// To the nearest whole number, and a half upwards.
    Round,
    /// Up to a whole number.
    Ceiling,
    /// Down to a whole number.
    Floor,
    /// Of a float.
    Sine,
    /// Of a float.
    Cosine,
    /// Of a float.
    Tangent,
    /// Of `a` to the base `b`; of two integers, rounded down.
    Logarithm,
    /// The lesser of two numbers, of the kind that `FloatAdd` gives.
    FloatMin,
    /// The greater of two numbers, of the kind that `FloatAdd` gives.
    FloatMax,
    /// Whether two values are the same.
    Equals,
    /// Whether one number is less than another.
    Precedes,
    /// Of a truth value.
    Not,
    /// Of two truth values.
    Both,
    /// Of two truth values.
    Either,
    /// Whether it is an integer.
    IsInteger,
    /// Whether it is a float of single precision.
    IsFloat,
    /// Whether it is a float of double precision.
    IsDouble,
    /// Whether it is a number.
    IsNumeric,
    /// Whether it is a string with no language.
    IsString,
    /// Whether it is a name.
    IsName,
    /// Whether it is a blank node.
    IsBlank,
    /// The text of a value, without its language or datatype.
    Lexical,
    /// The name of its datatype.
    Datatype,
    /// The language of a string; empty if it has none.
    Language,
    /// A string with a language.
    WithLanguage,
    /// The integer that a whole number, a truth value or a text is.
    AsInteger,
    /// The nearest float of single precision.
    AsFloat,
    /// The nearest float of double precision.
    AsDouble,
    /// The name with a string's letters.
    AsName,
    /// How many characters a string has.
    Characters,
    /// Its characters from the last to the first.
    Reverse,
    /// In capitals.
    Uppercase,
    /// In small letters.
    Lowercase,
    /// -1, 0 or 1, by the bytes of two strings.
    Compare,
    /// Whether the second string occurs in the first.
    HasPart,
    /// Whether the first string starts with the second.
    StartsWith,
    /// Whether the first string ends with the second.
    EndsWith,
    /// The first string up to where the second first occurs; else empty.
    Before,
    /// The first string after that; else empty.
    After,
    /// `(s, i)` or `(s, i, n)`: the characters from position `i`, counted from 1, and before `i + n`.
    Slice,
    /// A string without its language, if it is one line of ASCII.
    AsciiLine,
}

/// Each operator on signed integers, with the same on unsigned ones and on floats.
const OPERATORS: [(Function, Function, Option<Function>); 11] = {
    use Function::*;
    [
        (Add, UnsignedAdd, Some(FloatAdd)),
        (Subtract, UnsignedSubtract, Some(FloatSubtract)),
        (Multiply, UnsignedMultiply, Some(FloatMultiply)),
        (Divide, UnsignedDivide, Some(FloatDivide)),
        (Remainder, UnsignedRemainder, Some(FloatRemainder)),
        (Power, UnsignedPower, Some(FloatPower)),
        (BitAnd, UnsignedBitAnd, None),
        (BitOr, UnsignedBitOr, None),
        (BitXor, UnsignedBitXor, None),
        (ShiftLeft, UnsignedShiftLeft, None),
        (ShiftRight, UnsignedShiftRight, None),
    ]
};

impl Function {
    /// The same operator on unsigned integers.
    pub fn unsigned(self) -> Option<Function> {
        OPERATORS.iter().find(|it| it.0 == self).map(|it| it.1)
    }

    /// The same operator on floats.
    pub fn float(self) -> Option<Function> {
        OPERATORS.iter().find(|it| it.0 == self)?.2
    }

    /// The same operator on signed integers. Any other function stays.
    pub fn signed(self) -> Function {
        OPERATORS.iter().find(|it| it.1 == self || it.2 == Some(self)).map_or(self, |it| it.0)
    }

    /// Whether each of its values is a number.
    pub fn gives_number(self) -> bool {
        use Function::*;
        self.signed().unsigned().is_some()
            || matches!(
                self,
                ShiftRightUnsigned
                    | And
                    | Or
                    | Xor
                    | Length
                    | ToNumber
                    | Range
                    | ToUnsigned
                    | ToFloat
                    | FloatBits
                    | FromBits
                    | Negate
                    | Absolute
                    | SquareRoot
                    | Round
                    | Ceiling
                    | Floor
                    | Sine
                    | Cosine
                    | Tangent
                    | Logarithm
                    | FloatMin
                    | FloatMax
                    | AsInteger
                    | AsFloat
                    | AsDouble
                    | Characters
                    | Compare
            )
    }

    /// The commonest case in every arithmetic: small operands and a small result.
    #[inline]
    pub fn of_small(self, a: Value, b: Value) -> Option<Value> {
        let (Meaning::Small(a), Meaning::Small(b)) = (a.meaning(), b.meaning()) else {
            return None;
        };
        Value::small(match self {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply => a * b,
            Function::Divide => a.checked_div(b)?,
            Function::Remainder => a.checked_rem(b)?,
            Function::UnsignedAdd if a >= 0 && b >= 0 => a + b,
            Function::UnsignedSubtract if a >= b && b >= 0 => a - b,
            _ => return None,
        })
    }
}

/// How an aggregate combines its values. Its value is missing if they are of the wrong kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Fold {
    /// The exact sum, wrapped or checked once at the end; 0 of nothing.
    Sum,
    /// The least of numbers of one kind. Over no values the literal is false.
    Min,
    /// The greatest of numbers of one kind. Over no values the literal is false.
    Max,
    /// As `Sum`, but unsigned.
    UnsignedSum,
    /// The numbers added in ascending order; 0.0 of nothing.
    FloatSum,
    /// That, divided by their count. Over no values the literal is false.
    Mean,
}

impl Fold {
    /// Whether it matters how many solutions have one value.
    pub fn counts_solutions(self) -> bool {
        !matches!(self, Fold::Min | Fold::Max)
    }

    /// Whether it has a value over no solutions.
    pub fn is_sum(self) -> bool {
        matches!(self, Fold::Sum | Fold::UnsignedSum | Fold::FloatSum)
    }
}
