//! The reference evaluator: naive sweeps, and alternation for negation and aggregates.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

use super::arithmetic::{Arithmetic, order};
use super::{Atom, Clause, Dialect, Fold, Literal, Program, Term, Value, Word};

/// A relation's number and a row.
pub type Fact = (usize, Vec<Value>);

/// Each fact with the sweep that first finds it; given facts have 0.
type Facts = BTreeMap<Fact, u32>;
type Binding = BTreeMap<char, Value>;

/// Past these a program with values is taken to have no end.
const MOST_FACTS: usize = 80;
const MOST_SWEEPS: u32 = 7;

/// A well-founded model.
pub struct Model {
    /// The true facts, each with the least depth of a derivation.
    pub depths: BTreeMap<Fact, u32>,
    /// The facts that are neither true nor false.
    pub undefined: BTreeSet<Fact>,
    /// If there is one, the above mean nothing.
    pub gap: Option<Gap>,
}

/// Why the reference has no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It met a missing value, and does not ask whether that matters.
    Missing,
    /// There are too many facts.
    TooLarge,
}

/// The well-founded model. Aggregates must be stratified. `values` is as in [`Program`].
///
/// Each round decides negations and aggregates in the result of the round before. The results
/// become constant on a stratified program, and otherwise end by alternating between two bounds.
pub fn evaluate(clauses: &[&Clause], dialect: Dialect, values: Option<Word>) -> Model {
    let gap = Cell::new(None);
    let round = |assumed: &Facts| Round::new(assumed, dialect, values, &gap).least_model(clauses);
    let mut lower = Facts::new();
    loop {
        let upper = round(&lower);
        // With nothing to decide in an earlier round, every round is the same.
        if clauses.iter().all(|it| it.is_monotone()) {
            return Model { depths: upper, undefined: BTreeSet::new(), gap: gap.get() };
        }
        let next = round(&upper);
        if gap.get().is_some() || next.keys().eq(lower.keys()) {
            let undefined = upper.into_keys().filter(|fact| !next.contains_key(fact)).collect();
            return Model { depths: next, undefined, gap: gap.get() };
        }
        lower = next;
    }
}

/// Whether the fact is an instance of the goal.
pub fn matches(goal: &Atom, fact: &Fact) -> bool {
    let (facts, gap) = (Facts::new(), Cell::new(None));
    let round = Round::new(&facts, Dialect::Classic, None, &gap);
    goal.relation == fact.0 && round.unify(&goal.terms, &fact.1, false, &mut Binding::new())
}

impl Program {
    /// What the rules that fire do, each with a sort of value, as in `("+", "unsigned")`.
    pub fn operations(&self) -> BTreeSet<(&'static str, &'static str)> {
        let (facts, gap) = (self.model().depths, Cell::new(None));
        let of = |clause| {
            let round = Round::new(&facts, self.dialect, self.values, &gap);
            (!round.apply(clause, &facts).is_empty()).then(|| round.operations.take())
        };
        self.clauses.iter().filter(|it| !it.is_fact()).filter_map(of).flatten().collect()
    }
}

struct Round<'a> {
    assumed: &'a Facts,
    arithmetic: Arithmetic,
    has_values: bool,
    gap: &'a Cell<Option<Gap>>,
    operations: RefCell<BTreeSet<(&'static str, &'static str)>>,
}

impl<'a> Round<'a> {
    fn new(
        assumed: &'a Facts,
        dialect: Dialect,
        values: Option<Word>,
        gap: &'a Cell<Option<Gap>>,
    ) -> Self {
        let arithmetic = Arithmetic { dialect, word: values.unwrap_or(dialect.word()) };
        let (has_values, operations) = (values.is_some(), RefCell::default());
        Round { assumed, arithmetic, has_values, gap, operations }
    }

    fn least_model(&self, clauses: &[&Clause]) -> Facts {
        let (given, rules): (Vec<&Clause>, _) = clauses.iter().partition(|it| it.is_fact());
        let mut facts = Facts::new();
        for depth in (0..).take_while(|_| self.gap.get().is_none()) {
            let before = facts.len();
            let found: Vec<Fact> = match depth {
                0 => given.iter().filter_map(|it| it.heads[0].fact()).collect(),
                _ => rules.iter().flat_map(|it| self.apply(it, &facts)).collect(),
            };
            for fact in found {
                facts.entry(fact).or_insert(depth);
            }
            if depth > 0 && facts.len() == before {
                break;
            } else if self.has_values && (facts.len() > MOST_FACTS || depth > MOST_SWEEPS) {
                self.gap.set(Some(Gap::TooLarge));
            }
        }
        facts
    }

    fn apply(&self, clause: &Clause, facts: &Facts) -> Vec<Fact> {
        let solve =
            |facts| clause.bodies.iter().flat_map(move |it| self.solve(it, facts, &[].into()));
        let mut found = Vec::new();
        for head in &clause.heads {
            let rows: Vec<Vec<Value>> = match head.terms.split_last() {
                Some((Term::Fold(fold, over), group)) => {
                    let mut groups = BTreeMap::<Vec<Value>, BTreeSet<Vec<Value>>>::new();
                    for binding in solve(self.assumed) {
                        for row in self.rows(group, &binding) {
                            let distinct = over.iter().map(|it| binding[it].clone()).collect();
                            groups.entry(row).or_default().insert(distinct);
                        }
                    }
                    let finish = |(mut row, members): (Vec<Value>, BTreeSet<Vec<Value>>)| {
                        row.push(self.fold(*fold, members.iter().map(|it| it[0].clone()))?);
                        Some(row)
                    };
                    groups.into_iter().filter_map(finish).collect()
                }
                _ => solve(facts).flat_map(|binding| self.rows(&head.terms, &binding)).collect(),
            };
            found.extend(rows.into_iter().map(|row| (head.relation, row)));
        }
        found
    }

    fn solve(&self, body: &[Literal], facts: &Facts, start: &Binding) -> Vec<Binding> {
        let mut ordered: Vec<&Literal> = body.iter().collect();
        ordered.sort_by_key(|literal| match literal {
            Literal::Holds(atom) if !atom.terms.iter().any(Term::is_computed) => (0, None),
            Literal::Unpack(..) => (1, None),
            Literal::Assign(it, _) | Literal::Aggregate(it, ..) => (2, Some(it)),
            _ => (3, None),
        });
        ordered.into_iter().fold(vec![start.clone()], |bindings, literal| {
            bindings.iter().flat_map(|binding| self.extend(literal, facts, binding)).collect()
        })
    }

    fn extend(&self, literal: &Literal, facts: &Facts, binding: &Binding) -> Vec<Binding> {
        let unified = |terms: &[Term], row: &[Value], by_value: bool| {
            // Most rows fail on a constant or a bound variable, and so need no copy of the binding.
            let may_agree = |(term, value): (&Term, &Value)| match term {
                Term::Variable(it) => binding.get(it).is_none_or(|own| own == value),
                Term::Value(own) => self.is_same(own, value, by_value),
                _ => true,
            };
            let mut binding = terms.iter().zip(row).all(may_agree).then(|| binding.clone())?;
            self.unify(terms, row, by_value, &mut binding).then_some(binding)
        };
        let find = |atom: &Atom, facts: &Facts, by_value: bool| -> Vec<Binding> {
            atom.terms.iter().for_each(|it| self.look_for_gaps(it, binding));
            let rows = facts.range((atom.relation, vec![])..(atom.relation + 1, vec![]));
            rows.filter_map(|((_, row), _)| unified(&atom.terms, row, by_value)).collect()
        };
        let keep = |holds: bool| holds.then(|| binding.clone()).into_iter().collect();
        let bind =
            |variable, value| binding.clone().into_iter().chain([(variable, value)]).collect();
        match literal {
            Literal::Holds(atom) => find(atom, facts, true),
            Literal::Lacks(atom) => keep(find(atom, self.assumed, false).is_empty()),
            Literal::Compare(test, left, right) => {
                self.look_for_gaps(right, binding);
                let holds = |a: Value| {
                    self.note(test, &a);
                    match *test {
                        "=" => unified(from_ref(right), &[a], true).is_some(),
                        _ => self.values(right, binding).iter().any(|b| self.compare(test, &a, b)),
                    }
                };
                keep(self.values(left, binding).into_iter().any(holds))
            }
            Literal::Unpack(variable, pattern) => {
                unified(from_ref(pattern), from_ref(&binding[variable]), true).into_iter().collect()
            }
            Literal::Assign(variable, term) => {
                self.values(term, binding).into_iter().map(|it| bind(*variable, it)).collect()
            }
            Literal::Aggregate(variable, fold, term, body) => {
                let mut solutions = self.solve(body, self.assumed, binding);
                // A written zero may match two rows, which only a `_` would tell apart.
                if !matches!(&body[..], [Literal::Holds(it)] if it.terms.contains(&Term::Any)) {
                    solutions.sort();
                    solutions.dedup();
                }
                let result =
                    self.fold(*fold, solutions.iter().flat_map(|it| self.values(term, it)));
                result.map(|value| bind(*variable, value)).into_iter().collect()
            }
        }
    }

    /// A value may be missing even where nothing is there to compare it with.
    fn look_for_gaps(&self, term: &Term, binding: &Binding) {
        match term {
            Term::Apply(..) => drop(self.values(term, binding)),
            Term::Record(_, fields) => fields.iter().for_each(|it| self.look_for_gaps(it, binding)),
            _ => {}
        }
    }

    fn compare(&self, test: &str, a: &Value, b: &Value) -> bool {
        let order = || self.valued(order(a, b)).flatten();
        match test {
            "!=" => !self.is_same(a, b, a.float().is_some()),
            "<" => order().is_some_and(Ordering::is_lt),
            "<=" => order().is_some_and(Ordering::is_le),
            ">" => order().is_some_and(Ordering::is_gt),
            _ => order().is_some_and(Ordering::is_ge),
        }
    }

    /// Soufflé joins floats by their bits. But a positive atom or an equation compares them
    /// `by_value` with what is written or computed, in records too.
    fn is_same(&self, a: &Value, b: &Value, by_value: bool) -> bool {
        match (a, b, a.float().zip(b.float())) {
            _ if !by_value || self.arithmetic.dialect != Dialect::Souffle => a == b,
            (Value::Record(own, a), Value::Record(other, b), _) => {
                own == other && a.iter().zip(b).all(|(a, b)| self.is_same(a, b, true))
            }
            (.., Some((a, b))) => a == b,
            _ => a == b,
        }
    }

    fn unify(&self, terms: &[Term], row: &[Value], by_value: bool, binding: &mut Binding) -> bool {
        terms.iter().zip(row).all(|(term, value)| match (term, value) {
            (Term::Any, _) => true,
            (Term::Variable(it), _) => binding.entry(*it).or_insert_with(|| value.clone()) == value,
            (Term::Record(name, terms), Value::Record(own, fields)) if name == own => {
                self.note("unpack", value);
                self.unify(terms, fields, by_value, binding)
            }
            (Term::Record(..), _) => false,
            (Term::Value(own), _) => self.is_same(own, value, by_value),
            // A cast computes nothing.
            (Term::Apply("as float", _), _) => self.values(term, binding).contains(value),
            _ => self.values(term, binding).iter().any(|it| self.is_same(it, value, by_value)),
        })
    }

    /// Each choice of a value for each term.
    fn rows(&self, terms: &[Term], binding: &Binding) -> Vec<Vec<Value>> {
        let mut rows = vec![Vec::with_capacity(terms.len())];
        for term in terms {
            if let Term::Variable(variable) = term {
                rows.iter_mut().for_each(|row| row.push(binding[variable].clone()));
                continue;
            }
            let before = std::mem::take(&mut rows);
            for value in self.values(term, binding) {
                rows.extend(before.iter().map(|row| [row, from_ref(&value)].concat()));
            }
        }
        rows
    }

    /// Only a range has several.
    fn values(&self, term: &Term, binding: &Binding) -> Vec<Value> {
        match term {
            Term::Variable(variable) => vec![binding[variable].clone()],
            Term::Value(value) => vec![value.clone()],
            Term::Record(name, fields) => {
                let records = self.rows(fields, binding).into_iter();
                let records = records.map(|it| Value::Record((*name).into(), it));
                records.inspect(|it| self.note("pack", it)).collect()
            }
            Term::Apply(function, arguments) => {
                let apply = |row: Vec<Value>| {
                    self.note(function, &row[0]);
                    let values = match *function {
                        "range" => self.arithmetic.range(&row),
                        _ => self
                            .arithmetic
                            .apply(function, &row)
                            .map(|it| vec![it])
                            .ok_or(Gap::Missing),
                    };
                    values.inspect_err(|gap| self.gap.set(Some(*gap))).unwrap_or_default()
                };
                self.rows(arguments, binding).into_iter().flat_map(apply).collect()
            }
            Term::Any | Term::Fold(..) => unreachable!("{term:?} has no value of its own"),
        }
    }

    fn fold(&self, fold: Fold, values: impl Iterator<Item = Value>) -> Option<Value> {
        let values = values.inspect(|it| self.note(fold.name(), it)).collect();
        self.valued(self.arithmetic.fold(fold, values)).flatten()
    }

    fn valued<T>(&self, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.gap.set(Some(Gap::Missing));
        }
        value
    }

    fn note(&self, operation: &'static str, operand: &Value) {
        if self.has_values {
            self.operations.borrow_mut().insert((operation, operand.sort()));
        }
    }
}
