//! The table of constants, in layers.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::{DefaultHashBuilder, HashTable};
use whycert_certs::datalog::{Constant, Datum, Kind, Meaning, Value};

use crate::failure::{Cause, Limit, Result, require};

/// Distinct constants that continue those of another layer. A record comes after its fields, so
/// by induction two values are equal just when what they stand for is.
pub(super) struct Constants<'a> {
    below: Option<&'a Constants<'a>>,
    first: usize,
    own: Cow<'a, [Constant]>,
    positions: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// Whether -0 or NaN is in this layer or a lower one, or was added to the one above.
    has_odd_float: AtomicBool,
}

impl<'a> Constants<'a> {
    pub fn new(below: Option<&'a Constants>, own: &'a [Constant]) -> Result<Constants<'a>> {
        let mut constants = Constants::above(below);
        constants.own = Cow::Borrowed(own);
        constants.positions = HashTable::with_capacity(own.len());
        for (position, constant) in own.iter().enumerate() {
            let datum = Datum::from(constant);
            require(datum.is_entry() && constants.find(datum).is_none(), Cause::RepeatedConstant)?;
            let is_earlier =
                |it: &Value| it.position().is_none_or(|it| it < constants.first + position);
            require(constant.fields().iter().all(is_earlier), Cause::NoSuchItem)?;
            constants.enter(position)?;
            *constants.has_odd_float.get_mut() |= is_odd_float(datum);
        }
        Ok(constants)
    }

    /// An empty layer.
    pub fn above(below: Option<&'a Constants>) -> Constants<'a> {
        let first = below.map_or(0, |below| below.first + below.own.len());
        let (own, positions, hasher) = Default::default();
        let has_odd_float = below.is_some_and(Constants::has_odd_float).into();
        Constants { below, first, own, positions, hasher, has_odd_float }
    }

    pub fn has_odd_float(&self) -> bool {
        self.has_odd_float.load(Relaxed)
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
            Meaning::Constant(position) => self.constant(position).map(Datum::from),
        }
    }

    /// Adds a constant that has no value yet.
    pub fn add(&mut self, constant: Constant) -> Result<Value> {
        if let Some(below) = self.below.filter(|_| is_odd_float(Datum::from(&constant))) {
            below.has_odd_float.store(true, Relaxed);
        }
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

    pub fn find(&self, datum: Datum) -> Option<Value> {
        let is_same = |&it: &usize| Datum::from(&self.own[it]) == datum;
        match self.positions.find(self.hasher.hash_one(datum), is_same) {
            Some(position) => Value::constant(self.first + position),
            None => self.below?.find(datum),
        }
    }

    fn enter(&mut self, position: usize) -> Result<Value> {
        let hash = |&position: &usize| self.hasher.hash_one(Datum::from(&self.own[position]));
        self.positions.insert_unique(hash(&position), position, hash);
        Ok(Value::constant(self.first + position).ok_or(Limit::Size)?)
    }
}

/// Whether equality by bits and by value differ on it.
fn is_odd_float(datum: Datum) -> bool {
    datum.float().is_some_and(|it| it.is_nan() || it == 0.0 && it.is_sign_negative())
}
