//! Which literals can lack a value.

use super::{Constant, Function, Literal, RelationId, Term, Test, Value};

/// What sort of thing a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer of 31 bits. The sum of two fits every arithmetic.
    Small,
    /// Any integer or float.
    Number,
    /// A string.
    String,
    /// A name.
    Name,
    /// Anything that has no order.
    Unordered,
}

impl Kind {
    /// That of a value with this entry in the table of constants. A small integer has none.
    pub fn of(constant: Option<&Constant>) -> Kind {
        match constant {
            None => Kind::Small,
            Some(
                Constant::Number(_) | Constant::Large(_) | Constant::Float(_) | Constant::Double(_),
            ) => Kind::Number,
            Some(Constant::String(_)) => Kind::String,
            Some(Constant::Name(_)) => Kind::Name,
            Some(_) => Kind::Unordered,
        }
    }

    /// The kind that covers both, if there is one. Just then can their values be ordered.
    pub fn join(self, other: Kind) -> Option<Kind> {
        match (self, other) {
            (Kind::Small, Kind::Number) | (Kind::Number, Kind::Small) => Some(Kind::Number),
            _ => (self == other && self != Kind::Unordered).then_some(self),
        }
    }

    /// The kind that covers them all, if there is one.
    pub fn common(mut kinds: impl Iterator<Item = Kind>) -> Option<Kind> {
        let first = kinds.next().unwrap_or(Kind::Small);
        kinds.try_fold(first, Kind::join)
    }
}

impl Literal {
    /// Whether it lacks a value at some arguments.
    pub fn is_partial(&self) -> bool {
        use Literal::{Equal, Holds, Lacks};
        !matches!(self, Holds(_) | Lacks(_) | Equal(..) | Literal::Test(Test::NotEqual, ..))
            && self.record().is_none()
    }

    /// The fields and the record, if it is a [`Function::Record`].
    pub fn record(&self) -> Option<(&[Term], Term)> {
        match self {
            Literal::Compute { function: Function::Record, arguments, result } => {
                Some((arguments, *result))
            }
            _ => None,
        }
    }
}

/// The kinds of the values in some tables.
pub trait Kinds {
    /// That of one value.
    fn of_value(&self, value: Value) -> Kind;

    /// The kind that covers a whole column, if there is one.
    fn of_column(&self, relation: RelationId, column: usize) -> Option<Kind>;

    /// True only if the literal has a value wherever the atoms of its body hold. A test also
    /// relies on the sums and differences of the body, which must hold too.
    fn is_total(&self, literal: &Literal, body: &[Literal]) -> bool {
        let kind = |term: Term| self.of_term(term, body);
        match *literal {
            Literal::Test(Test::Less | Test::LessOrEqual, a, b) => {
                kind(a).zip(kind(b)).is_some_and(|(a, b)| a.join(b).is_some())
            }
            Literal::Test(Test::Contains | Test::NotContains, a, b) => {
                [a, b].iter().all(|&it| kind(it) == Some(Kind::String))
            }
            Literal::Compute {
                function: Function::Add | Function::Subtract,
                ref arguments,
                ..
            } => arguments.len() == 2 && arguments.iter().all(|&it| kind(it) == Some(Kind::Small)),
            _ => !literal.is_partial(),
        }
    }

    /// The kind of the term in every solution of the body, if one literal shows it.
    fn of_term(&self, term: Term, body: &[Literal]) -> Option<Kind> {
        if let Term::Value(value) = term {
            return Some(self.of_value(value));
        }
        let in_column = body.iter().find_map(|literal| {
            let Literal::Holds(atom) = literal else { return None };
            self.of_column(atom.relation, atom.terms.iter().position(|&it| it == term)?)
        });
        let is_sum = |literal: &Literal| {
            use Function::{Add, Subtract};
            matches!(*literal, Literal::Compute { function: Add | Subtract, result, .. } if result == term)
        };
        in_column.or_else(|| body.iter().any(is_sum).then_some(Kind::Number))
    }
}
