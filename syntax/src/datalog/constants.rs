//! The table of constants, which gives each constant one value.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use whycert_certs::datalog::{Constant, Meaning, Value};

/// A constant that borrows its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Number(i64),
    String(&'a str),
    Name(&'a str),
}

impl<'a> From<&'a Constant> for Key<'a> {
    fn from(constant: &'a Constant) -> Key<'a> {
        match constant {
            Constant::Number(number) => Key::Number(*number),
            Constant::String(text) => Key::String(text),
            Constant::Name(text) => Key::Name(text),
        }
    }
}

impl From<Key<'_>> for Constant {
    fn from(key: Key) -> Constant {
        match key {
            Key::Number(number) => Constant::Number(number),
            Key::String(text) => Constant::String(text.into()),
            Key::Name(text) => Constant::Name(text.into()),
        }
    }
}

impl<'a> Key<'a> {
    /// Empty for a number.
    pub fn text(self) -> &'a str {
        match self {
            Key::Number(_) => "",
            Key::String(text) | Key::Name(text) => text,
        }
    }
}

/// Finds constants in a list. Each entry keeps half its hash, so that growing reads no text.
#[derive(Debug, Default)]
pub(super) struct Index {
    entries: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl Index {
    fn hash(&self, key: Key) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    fn find(&self, list: &[Constant], key: Key, hash: u32) -> Option<usize> {
        let matches =
            |entry: &(u32, u32)| entry.0 == hash && Key::from(&list[entry.1 as usize]) == key;
        self.entries.find(widen(hash), matches).map(|entry| entry.1 as usize)
    }
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// A table that grows, perhaps as the continuation of a program's.
#[derive(Default)]
pub(super) struct Constants<'a> {
    earlier: Option<(&'a [Constant], &'a Index)>,
    pub added: Vec<Constant>,
    pub index: Index,
}

impl<'a> Constants<'a> {
    pub fn after(list: &'a [Constant], index: &'a Index) -> Constants<'a> {
        Constants { earlier: Some((list, index)), ..Constants::default() }
    }

    pub fn value(&mut self, key: Key) -> Result<Value, String> {
        if let Key::Number(number) = key
            && let Some(small) = Value::small(number)
        {
            return Ok(small);
        }
        Value::constant(self.position(key)).ok_or_else(|| "too many constants".into())
    }

    /// The value of a constant that needs no new entry in a table that continues none.
    pub fn find(&self, key: Key) -> Option<Value> {
        let small = if let Key::Number(number) = key { Value::small(number) } else { None };
        small
            .or_else(|| Value::constant(self.index.find(&self.added, key, self.index.hash(key))?))
    }

    fn position(&mut self, key: Key) -> usize {
        let mut start = 0;
        if let Some((list, index)) = self.earlier {
            if let Some(position) = index.find(list, key, index.hash(key)) {
                return position;
            }
            start = list.len();
        }
        let hash = self.index.hash(key);
        if let Some(position) = self.index.find(&self.added, key, hash) {
            return start + position;
        }
        let position = self.added.len();
        self.added.push(key.into());
        self.index.entries.insert_unique(widen(hash), (hash, position as u32), |it| widen(it.0));
        start + position
    }

    /// Puts the table in the order of these positions, and returns the new value of each constant.
    pub fn reorder(&mut self, order: &[u32]) -> Vec<Value> {
        let mut positions = vec![0; order.len()];
        (0..).zip(order).for_each(|(new, &old)| positions[old as usize] = new);
        self.index.entries.iter_mut().for_each(|entry| entry.1 = positions[entry.1 as usize]);
        let take =
            |&old: &u32| std::mem::replace(&mut self.added[old as usize], Constant::Number(0));
        self.added = order.iter().map(take).collect();
        positions.into_iter().filter_map(|it| Value::constant(it as usize)).collect()
    }

    /// The constant of a value that this table gave.
    pub fn key(&self, value: Value) -> Option<Key<'_>> {
        key_in(&[self.earlier.map_or(&[], |earlier| earlier.0), &self.added], value)
    }
}

/// The constant of a value, in a table that comes in several parts.
pub(super) fn key_in<'a>(parts: &[&'a [Constant]], value: Value) -> Option<Key<'a>> {
    match value.meaning() {
        Meaning::Small(number) => Some(Key::Number(number)),
        Meaning::Constant(position) => {
            parts.iter().flat_map(|part| *part).nth(position).map(Key::from)
        }
    }
}
