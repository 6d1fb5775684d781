//! Values, and rows of them.

use serde::{Deserialize, Serialize};

/// The longest string, in bytes, that a rule may compute.
pub const MAX_STRING: usize = 1 << 20;

/// A small integer, or a position in the table of constants.
///
/// That table is the program's constants, then those of the questions, then those of the evidence.
/// It holds nothing twice and no small integer, so values are equal exactly when their bits are.
/// The order of values is that of their bits, and means nothing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Value(pub u32);

/// What the bits of a [`Value`] say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// This integer. Even bits hold it, as twice its 31-bit two's complement.
    Small(i64),
    /// The constant at this position. Odd bits hold it, as twice the position plus one.
    Constant(usize),
}

impl Value {
    /// The value of `number`, if it lies from -2^30 to 2^30 - 1.
    #[inline]
    pub fn small(number: i64) -> Option<Value> {
        let doubled = i32::try_from(number).ok()?.checked_mul(2)?;
        Some(Value(doubled.cast_unsigned()))
    }

    /// The value of the constant at `position`, if that is below 2^31.
    #[inline]
    pub fn constant(position: usize) -> Option<Value> {
        Some(Value(u32::try_from(position).ok()?.checked_mul(2)? + 1))
    }

    /// The position in the table, unless this is a small integer.
    #[inline]
    pub fn position(self) -> Option<usize> {
        (!self.0.is_multiple_of(2)).then_some((self.0 / 2) as usize)
    }

    /// Decodes the bits.
    #[inline]
    pub fn meaning(self) -> Meaning {
        if self.0.is_multiple_of(2) {
            Meaning::Small(i64::from(self.0.cast_signed() / 2))
        } else {
            Meaning::Constant((self.0 / 2) as usize)
        }
    }
}

/// The rows of a relation, strictly ascending when compared as lists of values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rows {
    /// The number of rows, which the cells cannot tell if the arity is 0.
    pub count: u32,
    /// The rows one after another.
    pub cells: Vec<Value>,
}

impl Rows {
    /// Row `index` of a relation with `arity` columns; empty if the cells hold no such row.
    #[inline]
    pub fn row(&self, index: u32, arity: usize) -> &[Value] {
        let start = index as usize * arity;
        self.cells.get(start..start + arity).unwrap_or_default()
    }

    /// The index of a row, which must have the relation's arity.
    pub fn position(&self, row: &[Value]) -> Option<u32> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.row(middle, row.len()).cmp(row) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
