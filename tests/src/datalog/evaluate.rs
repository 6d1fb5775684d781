//! The reference evaluator: naive sweeps, and alternation for negation and aggregates.

use std::collections::{BTreeMap, BTreeSet};

use super::{Atom, Clause, Dialect, Fold, Literal, Term, Value};

/// A relation's number and a row.
pub type Fact = (usize, Vec<Value>);

/// Each fact with the sweep that first finds it; given facts have 0.
type Facts = BTreeMap<Fact, u32>;
type Binding = BTreeMap<char, Value>;

/// A well-founded model.
pub struct Model {
    /// The true facts, each with the least depth of a derivation.
    pub depths: BTreeMap<Fact, u32>,
    /// The facts that are neither true nor false.
    pub undefined: BTreeSet<Fact>,
}

/// The well-founded model. Aggregates must be stratified.
///
/// Each round decides negations and aggregates in the result of the round before. The results
/// become constant on a stratified program, and otherwise end by alternating between two bounds.
pub fn evaluate(clauses: &[&Clause], dialect: Dialect) -> Model {
    let round = |assumed: &Facts| Round { assumed, dialect }.least_model(clauses);
    let mut lower = Facts::new();
    loop {
        let upper = round(&lower);
        let next = round(&upper);
        if next.keys().eq(lower.keys()) {
            let undefined = upper.into_keys().filter(|fact| !next.contains_key(fact)).collect();
            return Model { depths: next, undefined };
        }
        lower = next;
    }
}

/// Whether the fact is an instance of the goal.
pub fn matches(goal: &Atom, fact: &Fact) -> bool {
    let round = Round { assumed: &Facts::new(), dialect: Dialect::Classic };
    goal.relation == fact.0 && round.unify(goal, &fact.1, &Binding::new()).is_some()
}

struct Round<'a> {
    assumed: &'a Facts,
    dialect: Dialect,
}

impl Round<'_> {
    fn least_model(&self, clauses: &[&Clause]) -> Facts {
        let (given, rules): (Vec<&Clause>, _) = clauses.iter().partition(|it| it.bodies == [[]]);
        let mut facts = Facts::new();
        for depth in 0.. {
            let (before, applied) = (facts.len(), if depth == 0 { &given } else { &rules });
            let found: Vec<Fact> = applied.iter().flat_map(|it| self.apply(it, &facts)).collect();
            for fact in found {
                facts.entry(fact).or_insert(depth);
            }
            if depth > 0 && facts.len() == before {
                break;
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
                        let distinct = over.iter().map(|variable| binding[variable]).collect();
                        groups.entry(self.row(group, &binding)).or_default().insert(distinct);
                    }
                    let finish = |(mut row, members): (Vec<Value>, BTreeSet<Vec<Value>>)| {
                        row.extend(self.fold(*fold, members.iter().map(|it| it[0])));
                        row
                    };
                    groups.into_iter().map(finish).collect()
                }
                _ => solve(facts).map(|binding| self.row(&head.terms, &binding)).collect(),
            };
            found.extend(rows.into_iter().map(|row| (head.relation, row)));
        }
        found
    }

    fn solve(&self, body: &[Literal], facts: &Facts, start: &Binding) -> Vec<Binding> {
        let mut ordered: Vec<&Literal> = body.iter().collect();
        ordered.sort_by_key(|literal| match literal {
            Literal::Holds(atom) if !atom.terms.iter().any(Term::is_computed) => 0,
            Literal::Assign(..) | Literal::Aggregate(..) => 1,
            _ => 2,
        });
        ordered.into_iter().fold(vec![start.clone()], |bindings, literal| {
            bindings.iter().flat_map(|binding| self.extend(literal, facts, binding)).collect()
        })
    }

    fn extend(&self, literal: &Literal, facts: &Facts, binding: &Binding) -> Vec<Binding> {
        let find = |atom: &Atom, facts: &Facts| -> Vec<Binding> {
            let rows = facts.range((atom.relation, vec![])..(atom.relation + 1, vec![]));
            rows.filter_map(|((_, row), _)| self.unify(atom, row, binding)).collect()
        };
        let keep = |holds: bool| holds.then(|| binding.clone()).into_iter().collect();
        let bind =
            |variable, value| binding.clone().into_iter().chain([(variable, value)]).collect();
        match literal {
            Literal::Holds(atom) => find(atom, facts),
            Literal::Lacks(atom) => keep(find(atom, self.assumed).is_empty()),
            Literal::Compare(test, left, right) => {
                let order = self.value(left, binding).cmp(&self.value(right, binding));
                keep(match *test {
                    "=" => order.is_eq(),
                    "!=" => order.is_ne(),
                    "<" => order.is_lt(),
                    "<=" => order.is_le(),
                    ">" => order.is_gt(),
                    _ => order.is_ge(),
                })
            }
            Literal::Assign(variable, term) => vec![bind(*variable, self.value(term, binding))],
            Literal::Aggregate(variable, fold, term, body) => {
                let solutions = self.solve(body, self.assumed, binding);
                let result = self.fold(*fold, solutions.iter().map(|it| self.value(term, it)));
                result.map(|value| bind(*variable, value)).into_iter().collect()
            }
        }
    }

    fn unify(&self, atom: &Atom, row: &[Value], binding: &Binding) -> Option<Binding> {
        let mut binding = binding.clone();
        let agrees = atom.terms.iter().zip(row).all(|(term, value)| match term {
            Term::Any => true,
            Term::Variable(variable) => binding.entry(*variable).or_insert(*value) == value,
            _ => self.value(term, &binding) == *value,
        });
        agrees.then_some(binding)
    }

    fn row(&self, terms: &[Term], binding: &Binding) -> Vec<Value> {
        terms.iter().map(|term| self.value(term, binding)).collect()
    }

    fn value(&self, term: &Term, binding: &Binding) -> Value {
        match term {
            Term::Variable(variable) => binding[variable],
            Term::Value(value) => *value,
            Term::Apply(operator, left, right) => {
                let [a, b] = [left, right].map(|it| integer(self.value(it, binding)));
                self.number(match operator {
                    '+' => a + b,
                    '-' => a - b,
                    '*' => a * b,
                    '/' => a / b,
                    _ => a % b,
                })
            }
            Term::Any | Term::Fold(..) => unreachable!("{term:?} has no single value"),
        }
    }

    fn fold(&self, fold: Fold, values: impl Iterator<Item = Value>) -> Option<Value> {
        match fold {
            Fold::Count => Some(self.number(values.count() as i64)),
            Fold::Sum => Some(self.number(values.map(integer).sum())),
            Fold::Min => values.min(),
            Fold::Max => values.max(),
        }
    }

    fn number(&self, exact: i64) -> Value {
        Value::Number(if self.dialect == Dialect::Souffle { exact as i32 as i64 } else { exact })
    }
}

fn integer(value: Value) -> i64 {
    match value {
        Value::Number(number) => number,
        Value::Symbol(symbol) => unreachable!("arithmetic on {symbol}"),
    }
}
