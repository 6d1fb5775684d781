//! Makes a filter from the literals that follow an atom.

use super::{Expression, Filter, MOST, Wanted};
use crate::datalog::row_keys::{LARGEST, RowKey};
use crate::datalog::{
    Aggregate, Arithmetic, Atom, Fold, Function, Kind, Literal, RelationId, Term, Test,
};

/// The kind of a column in all of a relation's facts, not just in those that a model covers.
type ColumnKinds<'a> = &'a dyn Fn(RelationId, usize) -> Option<Kind>;

impl Filter {
    /// For an atom with these `terms` in some columns, and the `later` literals of its body.
    pub fn new<'a>(
        terms: impl Iterator<Item = (usize, Term)>,
        later: impl Iterator<Item = &'a Literal>,
        is_bound: &dyn Fn(Term) -> bool,
        wanted: Wanted,
        (arithmetic, kinds): (Arithmetic, ColumnKinds),
    ) -> Filter {
        let (free, known, atoms, half_known) = Default::default();
        let filter = Filter { arithmetic, ..Filter::default() };
        let mut builder = Builder { filter, is_bound, kinds, free, known, atoms, half_known };
        let mut is_whole = true;
        for (column, term) in terms {
            is_whole &= builder.add_key(RowKey::Cell(column), term).is_some();
        }
        let own_tests = builder.filter.tests.len();
        for (place, literal) in later.take(MOST + 1).enumerate() {
            is_whole &= place < MOST && builder.add_literal(literal).is_some();
        }
        match wanted {
            Wanted::Fold(aggregate) if is_whole => builder.filter.fold = builder.fold(aggregate),
            Wanted::Witness if is_whole => {
                builder.filter.finds_witness = builder.read_keys().is_some()
            }
            _ => {}
        }
        builder.filter.choose_axes(own_tests);
        builder.filter
    }
}

/// Each method gives `None` where the filter cannot take something in.
struct Builder<'a> {
    filter: Filter,
    is_bound: &'a dyn Fn(Term) -> bool,
    kinds: ColumnKinds<'a>,
    /// The variables whose values follow from a row.
    free: Vec<(Term, RowKey)>,
    /// The terms that have an expression.
    known: Vec<(Term, usize)>,
    /// The later atoms so far.
    atoms: Vec<&'a Atom>,
    half_known: Vec<HalfKnown>,
}

/// A comparison of a `known` term with one that a later atom binds.
#[derive(Clone, Copy)]
struct HalfKnown {
    known: Term,
    middle: Term,
    is_below: bool,
    is_strict: bool,
}

impl<'a> Builder<'a> {
    fn push(&mut self, expression: Expression) -> Option<usize> {
        let place = self.filter.expressions.len();
        (place < MOST).then(|| self.filter.expressions.push(expression)).map(|()| place)
    }

    fn column(&mut self, column: RowKey) -> Option<usize> {
        let place = self.push(Expression::Column(self.filter.columns.len()))?;
        self.filter.columns.push(column);
        Some(place)
    }

    fn has(&self, term: Term) -> bool {
        (self.is_bound)(term)
            || self.key(term).is_some()
            || self.known.iter().any(|it| it.0 == term)
    }

    fn key(&self, term: Term) -> Option<RowKey> {
        let own = || self.free.iter().find(|it| it.0 == term).map(|it| it.1.clone());
        term.value().map(RowKey::Value).or_else(own)
    }

    fn expression(&mut self, term: Term) -> Option<usize> {
        let place = match self.known.iter().find(|it| it.0 == term) {
            Some(&(_, place)) => return Some(place),
            _ if (self.is_bound)(term) => {
                let place = self.push(Expression::Input(self.filter.inputs.len()))?;
                self.filter.inputs.push(term);
                place
            }
            _ => self.column(self.key(term)?)?,
        };
        self.known.push((term, place));
        Some(place)
    }

    fn equate(&mut self, place: usize, term: Term) -> Option<()> {
        if self.has(term) {
            let other = self.expression(term)?;
            self.filter.tests.push((Test::NotEqual, place, other, false));
        } else {
            self.known.push((term, place));
        }
        Some(())
    }

    fn add_key(&mut self, key: RowKey, term: Term) -> Option<()> {
        (key.size() <= LARGEST).then_some(())?;
        if !self.has(term) {
            self.free.push((term, key));
            return Some(());
        }
        self.column(key).and_then(|place| self.equate(place, term))
    }

    /// The key of a function's result, if its arguments follow from a row.
    fn applied(&self, function: Function, arguments: &[Term]) -> Option<RowKey> {
        let is_plain = !matches!(function, Function::Record | Function::Range);
        (is_plain && arguments.len() <= 3).then_some(())?;
        let keys = arguments.iter().map(|&it| self.key(it)).collect::<Option<_>>()?;
        Some(RowKey::Apply(function, keys)).filter(|it| it.size() <= LARGEST)
    }

    fn operands(&mut self, a: Term, b: Term) -> Option<(usize, usize)> {
        (self.has(a) && self.has(b)).then(|| self.expression(a).zip(self.expression(b)))?
    }

    fn add_literal(&mut self, literal: &'a Literal) -> Option<()> {
        match *literal {
            Literal::Test(test @ (Test::Less | Test::LessOrEqual | Test::NotEqual), a, b) => {
                let Some((a, b)) = self.operands(a, b) else {
                    return self.add_implied(test, a, b).and(None);
                };
                self.filter.tests.push((test, a, b, true));
                Some(())
            }
            Literal::Holds(ref atom) => {
                self.atoms.push(atom);
                None
            }
            Literal::Equal(a, b) => {
                let (from, to) = if self.has(a) { (a, b) } else { (b, a) };
                self.expression(from).and_then(|place| self.equate(place, to))
            }
            Literal::Compute { function, ref arguments, result } if is_arithmetic(function) => {
                let &[a, b] = &arguments[..] else { return None };
                let (a, b) = self.operands(a, b)?;
                let key = self.applied(function, arguments).filter(|_| !self.has(result));
                self.push(Expression::Compute(function, a, b))
                    .and_then(|it| self.equate(it, result))?;
                self.free.extend(key.map(|it| (result, it)));
                Some(())
            }
            Literal::Compute { function: Function::Record, ref arguments, result } => {
                let (record, count) = (Box::new(self.key(result)?), arguments.len());
                for (position, &field) in arguments.iter().enumerate().take(MOST) {
                    self.add_key(RowKey::Field { record: record.clone(), position, count }, field)?;
                }
                // The intervals do not show which rows have this shape, so they cannot be folded.
                None
            }
            Literal::Compute { function, ref arguments, result } => {
                self.add_key(self.applied(function, arguments)?, result)
            }
            _ => None,
        }
    }

    /// From `a < Z` and `Z <= b` follows `a <= b`, while `Z` is yet to be bound. It must be a number,
    /// or the tests might be missing where this one is false.
    fn add_implied(&mut self, test: Test, a: Term, b: Term) -> Option<()> {
        let (is_below, (known, middle)) = (self.has(a), if self.has(a) { (a, b) } else { (b, a) });
        (self.has(known) && !self.has(middle) && test != Test::NotEqual).then_some(())?;
        let own = HalfKnown { known, middle, is_below, is_strict: test == Test::Less };
        // Without a strict one, two large integers could both equal a float.
        let is_opposite = |it: &&HalfKnown| {
            it.middle == middle && it.is_below != is_below && (it.is_strict || own.is_strict)
        };
        let other = self.half_known.iter().find(is_opposite).map(|it| it.known);
        self.half_known.push(own);
        let (low, high) = if is_below { (known, other?) } else { (other?, known) };
        let kind = self.atoms.iter().find_map(|atom| {
            (self.kinds)(atom.relation, atom.terms.iter().position(|&it| it == middle)?)
        });
        matches!(kind?, Kind::Small | Kind::Number).then_some(())?;
        let (low, high) = self.operands(low, high)?;
        // This is `low` if that is an integer, and is otherwise unknown.
        let low = self.push(Expression::Compute(Function::Max, low, low))?;
        self.filter.tests.push((Test::LessOrEqual, low, high, true));
        Some(())
    }

    /// Gives each computed value an expression, which shows where it may be missing.
    fn read_keys(&mut self) -> Option<()> {
        let computed = self.free.iter().filter(|it| !matches!(it.1, RowKey::Cell(_)));
        let computed = Vec::from_iter(computed.map(|it| it.0));
        computed.into_iter().try_for_each(|term| self.expression(term).map(drop))
    }

    /// The atom must be the only literal with several solutions, and in a sum each row must count.
    fn fold(&mut self, aggregate: &Aggregate) -> Option<(Fold, Expression)> {
        let Aggregate { fold, ref body, ref distinct, value, .. } = *aggregate;
        let may_branch = |literal: &&Literal| match **literal {
            Literal::Compute { function, .. } => function == Function::Range,
            _ => matches!(literal, Literal::Holds(_)),
        };
        let counts = |&(term, ref key): &(Term, RowKey)| {
            !matches!(key, RowKey::Cell(_))
                || term == value
                || matches!(term, Term::Variable(it) if distinct.contains(&it))
        };
        let is_exact = matches!(fold, Fold::Min | Fold::Max)
            || fold == Fold::Sum && self.free.iter().all(counts);
        (is_exact && body.iter().filter(may_branch).count() == 1).then_some(())?;
        self.read_keys()?;
        let mut place = self.expression(value)?;
        // The tree has sums and extremes of its columns alone.
        if matches!(self.filter.expressions[place], Expression::Compute(..)) {
            place = self.column(self.key(value)?)?;
        }
        Some((fold, self.filter.expressions[place]))
    }
}

fn is_arithmetic(function: Function) -> bool {
    use Function::*;
    matches!(function, Add | Subtract | Multiply | Divide | Min | Max)
        || matches!(function, UnsignedAdd | UnsignedSubtract | FloatAdd | FloatSubtract)
}
