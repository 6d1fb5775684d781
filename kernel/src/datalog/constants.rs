//! The table of constants, in layers.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use whycert_certs::datalog::{Constant, Kind, Meaning, Value};

use crate::failure::{Cause, Limit, Result, require};

/// What a value stands for.
#[derive(Clone, Copy)]
pub(super) enum Datum<'a> {
    Number(i64),
    String(&'a str),
    Name(&'a str),
}

/// Distinct constants that continue those of another layer.
pub(super) struct Constants<'a> {
    below: Option<&'a Constants<'a>>,
    first: usize,
    own: Cow<'a, [Constant]>,
    positions: HashTable<usize>,
    hasher: DefaultHashBuilder,
}

impl<'a> Constants<'a> {
    pub fn new(below: Option<&'a Constants>, own: &'a [Constant]) -> Result<Constants<'a>> {
        let mut constants = Constants::above(below);
        constants.own = Cow::Borrowed(own);
        constants.positions = HashTable::with_capacity(own.len());
        for (position, constant) in own.iter().enumerate() {
            require(constants.find(constant).is_none(), Cause::RepeatedConstant)?;
            constants.enter(position)?;
        }
        Ok(constants)
    }

    /// An empty layer.
    pub fn above(below: Option<&'a Constants>) -> Constants<'a> {
        let first = below.map_or(0, |below| below.first + below.own.len());
        let (own, positions, hasher) = Default::default();
        Constants { below, first, own, positions, hasher }
    }

    #[inline]
    pub fn has(&self, value: Value) -> bool {
        match value.meaning() {
            Meaning::Small(_) => true,
            Meaning::Constant(position) => position < self.first + self.own.len(),
        }
    }

    #[inline]
    pub fn datum(&self, value: Value) -> Option<Datum<'_>> {
        match value.meaning() {
            Meaning::Small(number) => Some(Datum::Number(number)),
            Meaning::Constant(position) => Some(match self.constant(position)? {
                Constant::Number(number) => Datum::Number(*number),
                Constant::String(text) => Datum::String(text),
                Constant::Name(text) => Datum::Name(text),
            }),
        }
    }

    /// Adds a constant that has no value yet.
    pub fn add(&mut self, constant: Constant) -> Result<Value> {
        self.own.to_mut().push(constant);
        self.enter(self.own.len() - 1)
    }

    pub fn kind(&self, value: Value) -> Kind {
        Kind::of(match value.meaning() {
            Meaning::Small(_) => None,
            Meaning::Constant(position) => self.constant(position),
        })
    }

    pub fn constant(&self, position: usize) -> Option<&Constant> {
        match position.checked_sub(self.first) {
            Some(position) => self.own.get(position),
            None => self.below?.constant(position),
        }
    }

    pub fn find(&self, constant: &Constant) -> Option<Value> {
        if let Constant::Number(number) = *constant
            && let Some(value) = Value::small(number)
        {
            return Some(value);
        }
        match self.positions.find(self.hasher.hash_one(constant), |&it| self.own[it] == *constant) {
            Some(position) => Value::constant(self.first + position),
            None => self.below?.find(constant),
        }
    }

    fn enter(&mut self, position: usize) -> Result<Value> {
        let hash = |&position: &usize| self.hasher.hash_one(&self.own[position]);
        self.positions.insert_unique(hash(&position), position, hash);
        Ok(Value::constant(self.first + position).ok_or(Limit::Size)?)
    }
}
