//! The table of constants, which grows as rules compute.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whycert_certs::datalog::{Constant, Datum, Meaning, Value, rearranged};

use super::meter::Meter;
use super::parallel::lock;
use crate::Error;

/// What a constant costs in memory besides its text.
const OVERHEAD_BYTES: usize = 64;

/// Any thread may add a constant, and reading takes no lock.
pub(super) struct Constants<'a> {
    program: &'a [Constant],
    asked: &'a [Constant],
    /// Chunk `k` has room for `2^k` computed constants, so none ever moves.
    chunks: [OnceLock<Box<[OnceLock<Constant>]>>; 32],
    /// The position of every constant, from when the first is computed.
    positions: Mutex<HashTable<u32>>,
}

impl<'a> Constants<'a> {
    pub fn new(program: &'a [Constant], asked: &'a [Constant]) -> Constants<'a> {
        let (chunks, positions) = Default::default();
        Constants { program, asked, chunks, positions }
    }

    /// The position of the first computed constant.
    fn fixed(&self) -> usize {
        self.program.len() + self.asked.len()
    }

    fn slot(&self, computed: usize) -> &OnceLock<Constant> {
        let chunk = (computed + 1).ilog2();
        let room = || (0..1usize << chunk).map(|_| OnceLock::new()).collect();
        &self.chunks[chunk as usize].get_or_init(room)[computed + 1 - (1 << chunk)]
    }

    fn at(&self, position: usize) -> &Constant {
        match position.checked_sub(self.fixed()) {
            Some(computed) => self.slot(computed).get().expect("values come from this table"),
            None if position < self.program.len() => &self.program[position],
            None => &self.asked[position - self.program.len()],
        }
    }

    /// The constant, unless the value is a small integer.
    pub fn get(&self, value: Value) -> Option<&Constant> {
        match value.meaning() {
            Meaning::Small(_) => None,
            Meaning::Constant(position) => Some(self.at(position)),
        }
    }

    #[inline]
    pub fn datum(&self, value: Value) -> Datum<'_> {
        match value.meaning() {
            Meaning::Small(number) => Datum::Number(number),
            Meaning::Constant(position) => self.at(position).into(),
        }
    }

    #[inline]
    pub fn integer(&self, value: Value) -> Option<i64> {
        match value.meaning() {
            Meaning::Small(number) => Some(number),
            Meaning::Constant(position) => match self.at(position) {
                Constant::Number(number) => Some(*number),
                _ => None,
            },
        }
    }

    pub fn string(&self, value: Value) -> Option<&str> {
        match self.get(value)? {
            Constant::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a constant, which is added if it is new.
    pub fn intern(&self, datum: Datum, meter: &Meter) -> Result<Value, Error> {
        if let Some(value) = datum.small() {
            return Ok(value);
        }
        let at = |position: &u32| Datum::from(self.at(*position as usize));
        let (hash, hash_at) =
            (FxBuildHasher.hash_one(datum), |it: &u32| FxBuildHasher.hash_one(at(it)));
        let mut positions = lock(&self.positions);
        if positions.is_empty() {
            let count = self.fixed() + self.computed().count();
            positions.reserve(count, hash_at);
            for position in 0..count as u32 {
                positions.insert_unique(hash_at(&position), position, hash_at);
            }
        }
        if let Some(&position) = positions.find(hash, |it| at(it) == datum) {
            return Ok(value_at(position as usize));
        }
        meter.add_bytes(datum.bytes() + OVERHEAD_BYTES)?;
        let position = positions.len();
        self.slot(position - self.fixed()).get_or_init(|| datum.into());
        positions.insert_unique(hash, position as u32, hash_at);
        Ok(value_at(position))
    }

    pub fn has_computed(&self) -> bool {
        self.chunks[0].get().is_some()
    }

    /// The value's place among the computed constants, if it is one.
    pub fn computed_index(&self, value: Value) -> Option<usize> {
        match value.meaning() {
            Meaning::Small(_) => None,
            Meaning::Constant(position) => position.checked_sub(self.fixed()),
        }
    }

    pub fn computed(&self) -> impl Iterator<Item = &Constant> {
        let chunks = self.chunks.iter().map_while(OnceLock::get);
        chunks.flatten().map_while(OnceLock::get)
    }

    /// Keeps the computed constants that are among `used` or their fields, in an order that does not depend on
    /// which thread came first. Returns what each value becomes.
    pub fn retain(&mut self, used: impl Iterator<Item = Value>) -> Renaming {
        let mut is_used = vec![false; self.computed().count()];
        used.filter_map(|value| self.computed_index(value)).for_each(|at| is_used[at] = true);
        let chunks = std::mem::take(&mut self.chunks).into_iter().map_while(OnceLock::into_inner);
        let computed: Vec<_> = chunks.flatten().map_while(OnceLock::into_inner).collect();
        let mut kept = Vec::new();
        for (index, constant) in computed.iter().enumerate().rev() {
            if is_used[index] {
                kept.push(index as u32);
                let fields = constant.fields().iter().filter_map(|&it| self.computed_index(it));
                fields.for_each(|at| is_used[at] = true);
            }
        }
        // Records are sorted once their fields are.
        kept.sort_unstable_by_key(|&it| {
            Some(&computed[it as usize]).filter(|it| !matches!(it, Constant::Record(_)))
        });
        let (kept, values) = rearranged(computed, self.fixed(), &kept);
        for (index, constant) in kept.into_iter().enumerate() {
            self.slot(index).get_or_init(|| constant);
        }
        lock(&self.positions).clear();
        Renaming { fixed: self.fixed(), values }
    }
}

/// The new values of the computed constants.
pub(super) struct Renaming {
    fixed: usize,
    values: Vec<Value>,
}

impl Renaming {
    pub fn of(&self, value: Value) -> Value {
        match value.meaning() {
            Meaning::Constant(at) if at >= self.fixed => self.values[at - self.fixed],
            _ => value,
        }
    }
}

fn value_at(position: usize) -> Value {
    Value::constant(position).expect("the budget ends a run before it has 2^31 constants")
}
