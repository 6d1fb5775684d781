//! The table of constants, which gives each constant one value.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
pub(super) use whycert_certs::datalog::Datum as Key;
use whycert_certs::datalog::{Constant, Meaning, Value, rearranged};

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

    fn insert(&mut self, hash: u32, position: usize) {
        self.entries.insert_unique(widen(hash), (hash, position as u32), |it| widen(it.0));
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
        if let Some(small) = key.small() {
            return Ok(small);
        }
        Value::constant(self.position(key)).ok_or_else(|| "too many constants".into())
    }

    /// The value of a constant that needs no new entry in a table that continues none.
    pub fn find(&self, key: Key) -> Option<Value> {
        key.small()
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
        self.index.insert(hash, position);
        start + position
    }

    /// Puts the table in the order of these positions, but for the records, which are sorted
    /// after them. Returns the new value of each constant.
    pub fn reorder(&mut self, order: &[u32]) -> Vec<Value> {
        let values;
        (self.added, values) = rearranged(std::mem::take(&mut self.added), 0, order);
        // The hash of a record changes with its fields.
        let first_record = self.added.partition_point(|it| !matches!(it, Constant::Record(_)));
        self.index.entries.retain(|entry| {
            entry.1 = values[entry.1 as usize].0 / 2;
            (entry.1 as usize) < first_record
        });
        for (position, record) in self.added.iter().enumerate().skip(first_record) {
            self.index.insert(self.index.hash(record.into()), position);
        }
        values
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
