//! The names that a program gives: of relations, types, prefixes and parameters.

use hashbrown::HashMap;
use whycert_certs::datalog::{Arithmetic, Constant, Function, MAX_ARITY, RelationId};

use super::Dialect;
use super::choices::FunctorShape;
use super::constants::Key;
use super::fault::{Fault, fault};
use super::types::{TypeId, Types};
use crate::counted;

/// What a value is, as far as types tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Symbol,
    Name,
    Float,
    /// A truth value, a blank node, or a string with a language or a datatype.
    Literal,
    Unsigned,
    /// Of a record type or an algebraic one.
    Record,
}

impl Kind {
    pub fn of(key: Key) -> Kind {
        match key {
            Key::Number(_) | Key::Large(_) => Kind::Number,
            Key::String(_) => Kind::Symbol,
            Key::Name(_) => Kind::Name,
            Key::Float(_) | Key::Double(_) => Kind::Float,
            Key::Boolean(_) | Key::Tagged(_) | Key::Typed(_) | Key::Blank(_) => Kind::Literal,
            Key::Record(_) => Kind::Record,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Kind::Number => "a number",
            Kind::Symbol => "a symbol",
            Kind::Name => "a name",
            Kind::Float => "a float",
            Kind::Literal => "a literal",
            Kind::Unsigned => "an unsigned number",
            Kind::Record => "a record",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub name: String,
    pub arity: usize,
    /// Where the relation is first named.
    pub at: usize,
    /// The name and kind of each column, if the relation is declared.
    pub columns: Option<Vec<(String, Kind)>>,
    /// The type of each declared column.
    pub types: Vec<TypeId>,
    pub is_inline: bool,
    /// Whether a qualifier or pragma asks for magic sets.
    pub is_magic: bool,
    /// Whether it serves a choice or a functor, and the program does not name it.
    pub is_auxiliary: bool,
}

impl Shape {
    /// Checks that a column may hold `what`, which is of the kind `found`.
    pub fn admit(&self, column: usize, what: &str, found: Kind) -> Result<(), String> {
        match self.columns.as_ref().map(|columns| &columns[column]) {
            Some((name, kind)) if *kind != found => Err(format!(
                "column `{name}` of `{}` holds {}, but {what} is {}",
                self.name,
                kind.noun(),
                found.noun()
            )),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Signature {
    pub dialect: Dialect,
    /// The width of the numbers that can be written.
    pub bits: u32,
    /// Whether a Nemo program has floats or can make some, so that its operators must take them.
    pub has_floats: bool,
    /// By [`RelationId`]: in the order of first mention, until they are sorted.
    pub shapes: Vec<Shape>,
    ids: HashMap<String, RelationId>,
    /// Why each relation of the text that the theory lacks is absent.
    absent: HashMap<String, String>,
    pub types: Types,
    /// By name, with its `@`.
    pub functors: HashMap<String, FunctorShape>,
    pub prefixes: HashMap<String, String>,
    pub base: String,
    pub parameters: HashMap<String, Constant>,
}

impl Signature {
    pub fn new(dialect: Dialect, arithmetic: Arithmetic) -> Signature {
        Signature {
            dialect,
            bits: if dialect == Dialect::Souffle { arithmetic.bits() } else { 64 },
            has_floats: false,
            shapes: Vec::new(),
            ids: HashMap::new(),
            absent: HashMap::new(),
            types: Types::default(),
            functors: HashMap::new(),
            prefixes: HashMap::new(),
            base: String::new(),
            parameters: HashMap::new(),
        }
    }

    pub fn shape(&self, relation: RelationId) -> &Shape {
        &self.shapes[relation]
    }

    pub fn find(&self, name: &str) -> Option<RelationId> {
        self.ids.get(name).copied()
    }

    /// The relation of this name, which is added if it is new.
    pub fn mention(&mut self, name: &str, arity: usize, at: usize) -> Result<RelationId, Fault> {
        if let Some(relation) = self.find(name) {
            return self.with_arity(relation, arity, at);
        }
        if arity > MAX_ARITY {
            return fault(at, format!("`{name}` has more than the limit of {MAX_ARITY} columns"));
        }
        let relation = RelationId::from_index(self.shapes.len());
        self.ids.insert(name.into(), relation);
        self.shapes.push(Shape {
            name: name.into(),
            arity,
            at,
            columns: None,
            types: Vec::new(),
            is_inline: false,
            is_magic: false,
            is_auxiliary: false,
        });
        Ok(relation)
    }

    /// Numbers the relations by name, and returns the new id of each.
    pub fn sort(&mut self) -> Vec<RelationId> {
        self.shapes.sort_by(|a, b| a.name.cmp(&b.name));
        let mut new_ids = vec![RelationId(0); self.shapes.len()];
        for (new, shape) in RelationId::all().zip(&self.shapes) {
            let old = self.ids.insert(shape.name.clone(), new).expect("each relation has an id");
            new_ids[old] = new;
        }
        new_ids
    }

    /// The relation of this name, which must be known.
    pub fn known(&self, name: &str, at: usize) -> Result<RelationId, Fault> {
        match (self.find(name), self.absent.get(name)) {
            (Some(relation), _) => Ok(relation),
            (_, Some(reason)) => fault(at, format!("`{name}` {reason}")),
            _ => fault(at, format!("unknown relation `{name}`{}", self.suggestion(name))),
        }
    }

    pub fn is_absent(&self, name: &str) -> bool {
        self.absent.contains_key(name)
    }

    /// Takes relations out, and keeps the reasons. Returns the new id of each of the others.
    pub fn remove(&mut self, reasons: &HashMap<RelationId, String>) -> Vec<RelationId> {
        let mut new_ids = Vec::new();
        self.ids.clear();
        for (old, shape) in RelationId::all().zip(std::mem::take(&mut self.shapes)) {
            let new = RelationId::from_index(self.shapes.len());
            new_ids.push(new);
            if let Some(reason) = reasons.get(&old) {
                self.absent.insert(shape.name, reason.clone());
            } else {
                self.ids.insert(shape.name.clone(), new);
                self.shapes.push(shape);
            }
        }
        new_ids
    }

    pub fn with_arity(&self, id: RelationId, arity: usize, at: usize) -> Result<RelationId, Fault> {
        let Shape { name, arity: expected, .. } = self.shape(id);
        if arity == *expected {
            return Ok(id);
        }
        let expected = counted(*expected, "argument");
        fault(
            at,
            format!("`{name}` has {expected} where the program first names it, but {arity} here"),
        )
    }

    /// Passes the signed integers.
    pub fn integer(&self, number: i128) -> Result<Key<'static>, String> {
        let fits = matches!(number >> (self.bits - 1), 0 | -1);
        (Key::of_integer(number).filter(|_| fits))
            .ok_or_else(|| format!("this number does not fit in {} bits", self.bits))
    }

    pub fn unsigned(&self, number: i128) -> Result<Key<'static>, String> {
        (Key::of_integer(number).filter(|_| number >> self.bits == 0))
            .ok_or_else(|| format!("this is no unsigned number of {} bits", self.bits))
    }

    /// The float that is nearest to what the text spells.
    pub fn float(&self, text: &str) -> Result<Key<'static>, String> {
        let arithmetic = match self.dialect {
            Dialect::Souffle if self.bits == 32 => Arithmetic::Checked32,
            Dialect::Souffle => Arithmetic::Checked64,
            _ => Arithmetic::Finite64,
        };
        match arithmetic.apply(Function::ToFloat, &[Key::String(text)]) {
            Ok(Constant::Float(bits)) => Ok(Key::Float(bits)),
            Ok(Constant::Double(bits)) => Ok(Key::Double(bits)),
            _ => Err(format!("this is no float of {} bits", self.bits)),
        }
    }

    /// A constant of Soufflé's text as a value of this kind. An integer can be any kind of number.
    pub fn as_kind<'k>(&self, key: Key<'k>, kind: Kind) -> Result<Key<'k>, String> {
        match (key.integer(), kind) {
            (Some(number), Kind::Unsigned) => self.unsigned(number),
            (Some(number), Kind::Float) => self.float(&number.to_string()),
            (Some(number), _) => self.integer(number),
            (None, _) => Ok(key),
        }
    }

    /// The end of a message that names a relation like `name`, if there is one.
    pub fn suggestion(&self, name: &str) -> String {
        let usable = |shape: &&Shape| shape.columns.is_some() || self.dialect != Dialect::Souffle;
        suggestion(name, self.shapes.iter().filter(usable).map(|shape| &*shape.name))
    }
}

/// The end of a message that gives the nearest of the names, if one is near.
pub(super) fn suggestion<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> String {
    nearest(name, names).map(|other| format!("; did you mean `{other}`?")).unwrap_or_default()
}

/// The name that `name` may be a slip for.
pub(super) fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    crate::resembling(name, names.map(|it| (it, it))).first().copied()
}
