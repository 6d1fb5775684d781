//! Which literals can lack a value.

use super::Function::{self, Add, BitAnd, BitOr, BitXor, Divide, Multiply, Remainder, Subtract};
use super::{Constant, Literal, Meaning, RelationId, Term, Test, Value};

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

    /// True only if the literal has a value wherever the atoms of its body hold. It may also
    /// rely on the body's arithmetic, which must hold too.
    fn is_total(&self, literal: &Literal, body: &[Literal]) -> bool {
        let kind = |term: Term| self.of_term(term, body);
        match *literal {
            Literal::Test(Test::Less | Test::LessOrEqual, a, b) => {
                kind(a).zip(kind(b)).is_some_and(|(a, b)| a.join(b).is_some())
            }
            Literal::Test(Test::Contains | Test::NotContains, a, b) => {
                [a, b].iter().all(|&it| kind(it) == Some(Kind::String))
            }
            Literal::Compute { function, ref arguments, .. }
                if arguments.len() == 2 && literal.is_partial() =>
            {
                let is_small = |term| kind(term) == Some(Kind::Small);
                let (a, b) = (arguments[0], arguments[1]);
                match function {
                    Add | Subtract | BitAnd | BitOr | BitXor => is_small(a) && is_small(b),
                    Divide | Remainder => {
                        matches!(b.value().map(Value::meaning), Some(Meaning::Small(1..)))
                            && (is_small(a) || is_computed_integer(a, body))
                    }
                    _ => false,
                }
            }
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
        in_column.or_else(|| is_computed_integer(term, body).then_some(Kind::Number))
    }
}

/// Whether signed arithmetic binds the term. What only tests it, as in `X = X / 2 + 1`, shows nothing.
fn is_computed_integer(term: Term, body: &[Literal]) -> bool {
    let first = body.iter().find(|it| it.outer_terms().any(|it| it == term));
    matches!(first, Some(Literal::Compute {
        function: Add | Subtract | Multiply | Divide | Remainder | BitAnd | BitOr | BitXor, arguments, ..
    }) if !arguments.contains(&term))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::datalog::Atom;

    /// The first column has small integers, and the second any numbers.
    struct Columns;

    impl Kinds for Columns {
        fn of_value(&self, _: Value) -> Kind {
            Kind::Small
        }

        fn of_column(&self, _: RelationId, column: usize) -> Option<Kind> {
            Some([Kind::Small, Kind::Number][column])
        }
    }

    #[test]
    fn a_division_is_total_only_of_an_integer_by_a_positive_constant() {
        let [small, any, sum, result] = [0, 1, 2, 3].map(Term::Variable);
        let number = |it| Term::Value(Value::small(it).unwrap());
        let compute =
            |function, a, b, result| Literal::Compute { function, arguments: vec![a, b], result };
        for (dividend, divisor, result, is_total) in [
            (small, number(7), result, true),
            (sum, number(7), result, true),
            (sum, number(0), result, false),
            (sum, number(-1), result, false),
            (sum, small, result, false),
            (any, number(7), result, false),
            (any, number(7), any, false),
        ] {
            let body = [
                Literal::Holds(Atom { relation: RelationId(0), terms: vec![small, any] }),
                compute(Add, small, small, sum),
                compute(Divide, dividend, divisor, result),
                compute(Add, result, small, any),
            ];
            assert_eq!(Columns.is_total(&body[2], &body), is_total, "{body:?}");
        }
    }
}
