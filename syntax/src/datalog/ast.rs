//! Clauses as they are written, in any dialect.

use std::ops::Range;
use std::rc::Rc;

use whycert_certs::datalog::{Constant, Fold, Function, RelationId, Test};

/// A fact or a rule. Each head holds if all the conditions of one of the bodies do.
#[derive(Clone)]
pub(super) struct Clause<'a> {
    pub span: Range<usize>,
    /// For a clause of an instance: its text with full names.
    pub text: Option<String>,
    pub heads: Vec<Atom<'a>>,
    pub bodies: Vec<Conjunction<'a>>,
    /// The alternatives that have `false` in them. They give no rule, but Soufflé checks them.
    pub dead: Vec<Conjunction<'a>>,
    /// Whether it is Soufflé's `a <= b :- body`, which is kept as `a :- a, b, body`.
    pub is_subsumption: bool,
    /// The lone variables of Nemo's negations, which have become wildcards, with their places.
    pub loosened: Vec<(usize, &'a str)>,
}

/// Conditions are shared between the alternatives of a body with disjunction.
pub(super) type Conjunction<'a> = Vec<Rc<Condition<'a>>>;

#[derive(Clone, PartialEq)]
pub(super) enum Condition<'a> {
    Holds(Atom<'a>),
    Lacks(Atom<'a>),
    Equal([Expression<'a>; 2]),
    Test(Test, [Expression<'a>; 2]),
}

#[derive(Clone, PartialEq)]
pub(super) struct Atom<'a> {
    pub relation: RelationId,
    pub arguments: Vec<Expression<'a>>,
}

#[derive(Clone)]
pub(super) struct Expression<'a> {
    pub at: usize,
    pub form: Form<'a>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Form<'a> {
    Variable(&'a str),
    Wildcard,
    /// In Soufflé an integer here is of whichever type of numbers fits, and the one name is [`NIL`].
    Constant(Constant),
    Numeral(Numeral),
    /// `[a, b]`; or `$Branch(a, b)`, with the branch's full name and its `$`.
    Record(Option<Rc<str>>, Vec<Expression<'a>>),
    Apply(Function, Vec<Expression<'a>>),
    Absolute(Box<Expression<'a>>),
    /// Soufflé's `as(value, type)`.
    Cast(Box<Expression<'a>>, Rc<str>),
    /// Soufflé's `sum x : { body }`.
    Aggregate(Box<Aggregate<'a>>),
    /// Nemo's `#sum(value, distinct...)` in a head. A count has the value 1.
    Grouped(Fold, Vec<Expression<'a>>),
}

/// An integer whose type or value is more than its digits say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numeral {
    /// `1u`
    Unsigned(u64),
    /// What a `count` adds up.
    One,
    /// What Soufflé's `-x` subtracts from, and what is added to one of Nemo's values to test it.
    Zero,
    /// Soufflé's `-0`, which as a float is not 0.
    MinusZero,
    /// What `bnot` flips.
    AllOnes,
}

/// The name that stands for Soufflé's `nil`.
pub(super) const NIL: &str = "nil";

#[derive(Clone, PartialEq)]
pub(super) struct Aggregate<'a> {
    pub fold: Fold,
    pub value: Expression<'a>,
    pub body: Conjunction<'a>,
}

/// Where it is written makes no difference.
impl PartialEq for Expression<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

impl<'a> Clause<'a> {
    pub fn new(span: Range<usize>, heads: Vec<Atom<'a>>, bodies: Vec<Conjunction<'a>>) -> Self {
        let (text, dead, is_subsumption, loosened) = Default::default();
        Clause { span, text, heads, bodies, dead, is_subsumption, loosened }
    }

    /// Visits each atom that is no head.
    pub fn each_used(&self, visit: &mut dyn FnMut(&Atom<'a>)) {
        self.bodies.iter().flatten().for_each(|condition| condition.each_atom(visit));
        self.heads.iter().for_each(|head| each_aggregated(&head.arguments, visit));
    }

    /// The atom, if the clause is no more than an atom of constants and records of them.
    pub fn ground_fact(&self) -> Option<&Atom<'a>> {
        let ([head], [body]) = (&self.heads[..], &self.bodies[..]) else { return None };
        (body.is_empty() && head.arguments.iter().all(Expression::is_ground)).then_some(head)
    }

    /// The same, if it can be stored before its types are known.
    pub fn fact(&self) -> Option<&Atom<'a>> {
        self.ground_fact().filter(|head| head.constants().count() == head.arguments.len())
    }
}

impl Atom<'_> {
    /// The arguments that are constants.
    pub fn constants(&self) -> impl Iterator<Item = &Constant> {
        self.arguments.iter().filter_map(|argument| match &argument.form {
            Form::Constant(constant) => Some(constant),
            _ => None,
        })
    }
}

fn each_aggregated<'a>(expressions: &[Expression<'a>], visit: &mut dyn FnMut(&Atom<'a>)) {
    for leaf in leaves(expressions) {
        if let Form::Aggregate(it) = &leaf.form {
            it.body.iter().for_each(|condition| condition.each_atom(visit));
            each_aggregated(std::slice::from_ref(&it.value), visit);
        }
    }
}

impl<'a> Condition<'a> {
    pub fn each_atom(&self, visit: &mut dyn FnMut(&Atom<'a>)) {
        if let Condition::Holds(atom) | Condition::Lacks(atom) = self {
            visit(atom);
        }
        each_aggregated(self.arguments(), visit);
    }

    pub fn arguments_mut(&mut self) -> &mut [Expression<'a>] {
        match self {
            Condition::Holds(atom) | Condition::Lacks(atom) => &mut atom.arguments,
            Condition::Equal(sides) | Condition::Test(_, sides) => sides,
        }
    }

    pub fn arguments(&self) -> &[Expression<'a>] {
        match self {
            Condition::Holds(atom) | Condition::Lacks(atom) => &atom.arguments,
            Condition::Equal(sides) | Condition::Test(_, sides) => sides,
        }
    }
}

impl<'a> Expression<'a> {
    pub fn number(at: usize, number: i64) -> Expression<'a> {
        Expression { at, form: Form::Constant(Constant::Number(number)) }
    }

    pub fn apply(function: Function, left: Self, right: Self) -> Expression<'a> {
        Expression { at: left.at, form: Form::Apply(function, vec![left, right]) }
    }

    pub fn variable(&self) -> Option<&'a str> {
        match self.form {
            Form::Variable(name) => Some(name),
            _ => None,
        }
    }

    fn is_ground(&self) -> bool {
        match &self.form {
            Form::Record(_, fields) => fields.iter().all(Expression::is_ground),
            form => matches!(form, Form::Constant(_) | Form::Numeral(_)),
        }
    }

    pub fn has_range(&self) -> bool {
        matches!(self.form, Form::Apply(Function::Range, _))
            || self.parts().iter().any(Expression::has_range)
    }

    pub fn height(&self) -> usize {
        let tallest =
            |parts: &[Expression]| parts.iter().map(Expression::height).max().unwrap_or(0);
        1 + match &self.form {
            Form::Grouped(_, arguments) => tallest(arguments),
            Form::Aggregate(aggregate) => {
                let conditions = aggregate.body.iter().map(|it| tallest(it.arguments()));
                conditions.fold(aggregate.value.height(), usize::max)
            }
            _ => tallest(self.parts()),
        }
    }

    /// As [`Expression::parts`].
    pub fn parts_mut(&mut self) -> &mut [Expression<'a>] {
        match &mut self.form {
            Form::Apply(_, parts) | Form::Record(_, parts) => parts,
            Form::Absolute(part) | Form::Cast(part, _) => std::slice::from_mut(part),
            _ => &mut [],
        }
    }

    /// The direct parts. What is inside an aggregate is in a scope of its own, and no part.
    pub fn parts(&self) -> &[Expression<'a>] {
        match &self.form {
            Form::Apply(_, parts) | Form::Record(_, parts) => parts,
            Form::Absolute(part) | Form::Cast(part, _) => std::slice::from_ref(part),
            _ => &[],
        }
    }
}

/// The variables, constants and aggregates of some expressions, from left to right.
pub(super) fn leaves<'e, 'a>(
    expressions: impl IntoIterator<Item = &'e Expression<'a>>,
) -> Vec<&'e Expression<'a>> {
    let mut found = Vec::new();
    for expression in expressions {
        match expression.parts() {
            [] => found.push(expression),
            parts => found.extend(leaves(parts)),
        }
    }
    found
}

/// The [`leaves`] of all the conditions.
pub(super) fn leaves_of<'e, 'a>(conditions: &'e Conjunction<'a>) -> Vec<&'e Expression<'a>> {
    leaves(conditions.iter().flat_map(|condition| condition.arguments()))
}
