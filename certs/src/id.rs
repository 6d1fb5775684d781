//! Ids: positions in a table, with a type for each kind of table.

use std::hash::Hasher;

/// An id of any kind, for code that serves them all. A plain `u32` is one too.
pub trait Id: Copy + Ord + From<u32> + Into<u32> {
    /// The id at this position. It keeps the low 32 bits, as a cast does.
    fn from_index(index: usize) -> Self;
    /// Its position.
    fn index(self) -> usize;
}

impl Id for u32 {
    #[inline]
    fn from_index(index: usize) -> u32 {
        index as u32
    }

    #[inline]
    fn index(self) -> usize {
        self as usize
    }
}

/// Declares a type of id. It is encoded, hashed and printed just as its number is.
///
/// `table[id]` panics past the end. For an id that is not trusted, use `table.get(id.index())`.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[repr(transparent)]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// The greatest id, which often stands for none.
            pub const MAX: Self = Self(u32::MAX);

            /// The id at this position. It keeps the low 32 bits, as a cast does.
            #[inline]
            pub const fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its position.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The id after this one.
            #[inline]
            pub const fn next(self) -> Self {
                Self(self.0 + 1)
            }

            /// The id so many places after this one.
            #[inline]
            pub const fn plus(self, places: u32) -> Self {
                Self(self.0 + places)
            }

            /// The id so many places before this one, which must exist.
            #[inline]
            pub const fn minus(self, places: u32) -> Self {
                Self(self.0 - places)
            }

            /// How many places it is after `first`, which must not be later.
            #[inline]
            pub const fn since(self, first: Self) -> u32 {
                self.0 - first.0
            }

            /// The ids from 0 on, to zip with a table.
            #[inline]
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                Self(0).onward()
            }

            /// This id and those after it.
            #[inline]
            pub fn onward(self) -> impl Iterator<Item = Self> + Clone {
                (self.0..).map(Self)
            }

            /// The ids of a table with so many entries.
            #[inline]
            pub fn below(
                count: usize,
            ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (0..count as u32).map(Self)
            }
        }

        impl $crate::Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::from_index(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl From<u32> for $name {
            #[inline]
            fn from(number: u32) -> Self {
                Self(number)
            }
        }

        impl From<$name> for u32 {
            #[inline]
            fn from(id: $name) -> u32 {
                id.0
            }
        }

        impl std::hash::Hash for $name {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_u32(self.0);
            }

            #[inline]
            fn hash_slice<H: std::hash::Hasher>(ids: &[Self], state: &mut H) {
                $crate::id::hash_at_once(ids, state);
            }
        }

        $crate::id::id!(@print $name, Debug);
        $crate::id::id!(@print $name, Display);
        $crate::id::id!(@index $name, [T]);
        $crate::id::id!(@index $name, Vec<T>);
    };
    (@print $name:ident, $style:ident) => {
        impl std::fmt::$style for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::$style::fmt(&self.0, f)
            }
        }
    };
    (@index $name:ident, $table:ty) => {
        impl<T> std::ops::Index<$name> for $table {
            type Output = T;

            #[inline]
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $table {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}
pub(crate) use id;

/// Hashes the ids in one write, as a `[u32]` is. A write for each would give another hash, and the
/// order of a hash table can decide a certificate's bytes.
#[inline]
pub(crate) fn hash_at_once(ids: &[impl Id], state: &mut impl Hasher) {
    let (mut short, mut long) = ([[0; 4]; 32], Vec::new());
    let words = short.get_mut(..ids.len()).unwrap_or_else(|| {
        long.resize(ids.len(), [0; 4]);
        &mut long
    });
    words.iter_mut().zip(ids).for_each(|(word, &id)| *word = u32::to_ne_bytes(id.into()));
    state.write(words.as_flattened());
}

#[cfg(test)]
mod tests {
    use std::hash::{Hash, Hasher};

    use crate::datalog::RuleId;

    /// Each write that hashing makes.
    #[derive(Debug, Default, PartialEq)]
    struct Writes(Vec<Vec<u8>>);

    impl Hasher for Writes {
        fn write(&mut self, bytes: &[u8]) {
            self.0.push(bytes.to_vec());
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    fn looks(value: impl Hash + serde::Serialize + std::fmt::Debug) -> (Writes, String, String) {
        let mut writes = Writes::default();
        value.hash(&mut writes);
        (writes, serde_json::to_string(&value).unwrap(), format!("{value:3?}"))
    }

    #[test]
    fn ids_are_hashed_encoded_and_printed_as_numbers() {
        assert_eq!(looks(RuleId(70_000)), looks(70_000_u32));
        for count in [0, 1, 32, 33] {
            let ids = Vec::from_iter(RuleId::below(count));
            assert_eq!(looks(ids), looks(Vec::from_iter(0..count as u32)));
        }
    }
}
