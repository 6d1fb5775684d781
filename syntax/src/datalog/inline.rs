//! Writes an `inline` relation out where it is used, if its rules are not safe by themselves.
//!
//! With `twice(x, y) :- y = x * 2.`, the body `a(n), twice(n, m)` becomes `a(n), m = n * 2`.

use std::rc::Rc;
use std::sync::LazyLock;

use hashbrown::HashMap;
use whycert_certs::datalog::{MAX_VARIABLES, RelationId, Test};

use super::ast::{
    Aggregate, Atom, Clause, Condition, Conjunction, Expression, Form, leaves, leaves_of,
};
use super::fault::{Allowance, Fault, fault};
use super::{MAX_ALTERNATIVES, MAX_NESTING};

/// The deepest that inline relations use each other.
const MAX_INLINING: usize = 32;

/// Names for the variables that a rule gains, which no program can spell.
static FRESH: LazyLock<Vec<String>> =
    LazyLock::new(|| (1..=MAX_VARIABLES).map(|number| format!("v'{number}")).collect());

/// The head and body of each rule of each relation that is written out.
pub(super) type Definitions<'a> = HashMap<RelationId, Vec<(Atom<'a>, Conjunction<'a>)>>;

type Alternatives<'a> = Vec<Conjunction<'a>>;

/// The clause with no atom of a relation that is written out.
pub(super) fn inlined<'a>(
    clause: &Clause<'a>,
    definitions: &Definitions<'a>,
    allowance: &mut Allowance,
) -> Result<Clause<'a>, Fault> {
    let mut it = Inlining { definitions, allowance, at: clause.span.start, fresh: 0 };
    let mut bodies = Vec::new();
    for body in &clause.bodies {
        bodies.extend(it.body(body, 0)?);
    }
    let (clause, mut is_left) = (Clause { bodies, ..clause.clone() }, false);
    clause.each_used(&mut |atom| is_left |= definitions.contains_key(&atom.relation));
    if is_left {
        fault(clause.span.start, "an aggregate cannot use an `inline` relation")
    } else {
        Ok(clause)
    }
}

struct Inlining<'a, 'x> {
    definitions: &'x Definitions<'a>,
    allowance: &'x mut Allowance,
    at: usize,
    /// How many of the fresh names are taken.
    fresh: usize,
}

/// What each variable of an inline rule stands for.
type Substitution<'a> = HashMap<&'a str, Expression<'a>>;

impl<'a> Inlining<'a, '_> {
    fn body(&mut self, body: &Conjunction<'a>, depth: usize) -> Result<Alternatives<'a>, Fault> {
        let mut so_far = vec![Vec::new()];
        for condition in body {
            match &**condition {
                Condition::Holds(atom) if self.definitions.contains_key(&atom.relation) => {
                    let alternatives = self.atom(atom, depth)?;
                    so_far = self.product(&so_far, &alternatives)?;
                }
                Condition::Lacks(atom) if self.definitions.contains_key(&atom.relation) => {
                    let first = self.fresh;
                    for way in self.atom(atom, depth)? {
                        let mut names =
                            leaves_of(&way).into_iter().filter_map(Expression::variable);
                        if names.any(|name| FRESH[first..self.fresh].iter().any(|it| it == name)) {
                            return fault(
                                self.at,
                                "a negated `inline` relation can have no variables besides its arguments, and no `_`",
                            );
                        }
                        if way.iter().flat_map(|it| it.arguments()).any(Expression::has_range) {
                            return fault(
                                self.at,
                                "a negated `inline` relation cannot have a `range`",
                            );
                        }
                        let failures: Vec<_> =
                            way.iter().map(|it| vec![Rc::new(opposite(it))]).collect();
                        so_far = self.product(&so_far, &failures)?;
                    }
                }
                _ => so_far.iter_mut().for_each(|it| it.push(condition.clone())),
            }
            self.allowance.spend(so_far.len(), self.at)?;
        }
        Ok(so_far)
    }

    fn product(
        &mut self,
        left: &Alternatives<'a>,
        right: &Alternatives<'a>,
    ) -> Result<Alternatives<'a>, Fault> {
        if left.len() * right.len() > MAX_ALTERNATIVES {
            let limit = format!("the limit of {MAX_ALTERNATIVES} alternatives");
            return fault(
                self.at,
                format!("the `inline` relations multiply out to more than {limit}"),
            );
        }
        let pairs = left
            .iter()
            .flat_map(|first| right.iter().map(move |second| [&first[..], second].concat()));
        pairs.map(|joined| self.allowance.spend(joined.len(), self.at).map(|()| joined)).collect()
    }

    /// The ways in which an atom of an inline relation can hold.
    fn atom(&mut self, atom: &Atom<'a>, depth: usize) -> Result<Alternatives<'a>, Fault> {
        if depth == MAX_INLINING {
            let limit = format!("the limit of {MAX_INLINING}");
            return fault(
                self.at,
                format!("the `inline` relations use each other in a cycle, or deeper than {limit}"),
            );
        }
        let mut ways = Vec::new();
        for (head, body) in &self.definitions[&atom.relation] {
            let (mut substitution, mut equations) = (Substitution::new(), Vec::new());
            for (own, given) in head.arguments.iter().zip(&atom.arguments) {
                // Each copy of a `_` or a range would have a value of its own.
                match own.variable().filter(|_| !is_open(given)) {
                    _ if given.form == Form::Wildcard => {}
                    Some(name) if !substitution.contains_key(name) => {
                        _ = substitution.insert(name, given.clone())
                    }
                    _ => equations.push((own, given)),
                }
            }
            let mut way = self.conditions(body, &mut substitution)?;
            for (own, given) in equations {
                way.push(Rc::new(Condition::Equal([
                    given.clone(),
                    self.expression(own, &mut substitution)?,
                ])));
            }
            ways.extend(self.body(&way, depth + 1)?);
        }
        Ok(ways)
    }

    fn conditions(
        &mut self,
        all: &Conjunction<'a>,
        by: &mut Substitution<'a>,
    ) -> Result<Conjunction<'a>, Fault> {
        let mut result = Vec::new();
        for condition in all {
            let mut condition = Condition::clone(condition);
            for argument in condition.arguments_mut() {
                *argument = self.expression(argument, by)?;
                if argument.height() > MAX_NESTING {
                    return fault(
                        self.at,
                        format!("this nests deeper than the limit of {MAX_NESTING}"),
                    );
                }
            }
            result.push(Rc::new(condition));
        }
        Ok(result)
    }

    fn expression(
        &mut self,
        it: &Expression<'a>,
        by: &mut Substitution<'a>,
    ) -> Result<Expression<'a>, Fault> {
        let form = match &it.form {
            Form::Variable(name) => {
                if !by.contains_key(name) {
                    let Some(fresh) = FRESH.get(self.fresh) else {
                        return fault(
                            self.at,
                            format!("a rule has at most {MAX_VARIABLES} variables"),
                        );
                    };
                    self.fresh += 1;
                    by.insert(name, Expression { at: it.at, form: Form::Variable(fresh) });
                }
                self.allowance.spend(leaves([&by[name]]).len(), self.at)?;
                return Ok(by[name].clone());
            }
            Form::Apply(function, parts) => {
                let parts = parts.iter().map(|part| self.expression(part, by));
                Form::Apply(*function, parts.collect::<Result<_, _>>()?)
            }
            Form::Record(branch, fields) => {
                let fields = fields.iter().map(|field| self.expression(field, by));
                Form::Record(branch.clone(), fields.collect::<Result<_, _>>()?)
            }
            Form::Cast(value, name) => {
                Form::Cast(Box::new(self.expression(value, by)?), name.clone())
            }
            Form::Aggregate(inner) => {
                // The variables of its value are its own.
                let mut own = by.clone();
                let shadowing: Vec<_> =
                    leaves([&inner.value]).into_iter().filter_map(Expression::variable).collect();
                own.retain(|name, _| !shadowing.contains(name));
                let (value, body) = (
                    self.expression(&inner.value, &mut own)?,
                    self.conditions(&inner.body, &mut own)?,
                );
                by.extend(own.into_iter().filter(|it| !shadowing.contains(&it.0)));
                Form::Aggregate(Box::new(Aggregate { fold: inner.fold, value, body }))
            }
            other => other.clone(),
        };
        Ok(Expression { at: it.at, form })
    }
}

/// Whether it has several values.
fn is_open(expression: &Expression) -> bool {
    expression.has_range() || leaves([expression]).iter().any(|it| it.form == Form::Wildcard)
}

fn opposite<'a>(condition: &Condition<'a>) -> Condition<'a> {
    match condition.clone() {
        Condition::Holds(atom) => Condition::Lacks(atom),
        Condition::Lacks(atom) => Condition::Holds(atom),
        Condition::Equal(sides) => Condition::Test(Test::NotEqual, sides),
        Condition::Test(test, [a, b]) => match test {
            Test::NotEqual => Condition::Equal([a, b]),
            Test::Less => Condition::Test(Test::LessOrEqual, [b, a]),
            Test::LessOrEqual => Condition::Test(Test::Less, [b, a]),
            Test::Contains => Condition::Test(Test::NotContains, [a, b]),
            Test::NotContains => Condition::Test(Test::Contains, [a, b]),
            Test::Matches => Condition::Test(Test::NotMatches, [a, b]),
            Test::NotMatches => Condition::Test(Test::Matches, [a, b]),
            Test::SameNumber => Condition::Test(Test::OtherNumber, [a, b]),
            Test::OtherNumber => Condition::Test(Test::SameNumber, [a, b]),
        },
    }
}
