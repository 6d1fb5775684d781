//! The rules that choices stand for. `X` is a row of variables, and `f` the function that is chosen.

use whycert_certs::AxiomId;
use whycert_certs::datalog::{
    Aggregate, Atom, Choice, Fold, Function, Literal, RelationId, Rule, Term, Test, Value, Variable,
};

/// `head(X) :- candidate(X), f(X) = 1.`
pub fn gate(head: RelationId, candidate: RelationId, choice: &Choice, arity: usize) -> Rule {
    rule(
        atom(head, row(arity)),
        vec![Literal::Holds(atom(candidate, row(arity))), is_kept(choice, arity)],
    )
}

/// `f(X) = 1`
pub fn is_kept(choice: &Choice, arity: usize) -> Literal {
    let arguments = [vec![Term::Value(choice.name)], row(arity)].concat();
    Literal::Compute { function: Function::Chosen, arguments, result: number(1) }
}

/// A [`gate`] into `head`, for the relation of this name.
pub fn gate_text(head: &str, name: &str, arity: usize) -> String {
    let row = row_text(arity);
    format!("{head}({row}) :- {name}.candidate({row}), {name}.choice({row}) = 1.")
}

/// `head(X) :- all(X), !dominated(X).`
pub fn undominated(head: RelationId, all: RelationId, dominated: RelationId, arity: usize) -> Rule {
    let body =
        vec![Literal::Holds(atom(all, row(arity))), Literal::Lacks(atom(dominated, row(arity)))];
    rule(atom(head, row(arity)), body)
}

/// [`undominated`], for the relation of this name.
pub fn undominated_text(name: &str, all: &str, arity: usize) -> String {
    let row = row_text(arity);
    format!("{name}({row}) :- {name}.{all}({row}), !{name}.dominated({row}).")
}

/// `fault :- f(X) = v, v != 1`, and none of the excuses holds.
pub fn unexcused(choice: &Choice, excuses: impl Iterator<Item = Atom>, arity: usize) -> Rule {
    let value = variable(arity);
    let dropped =
        [entry(choice, row(arity), value), Literal::Test(Test::NotEqual, value, number(1))];
    fault(choice, dropped.into_iter().chain(excuses.map(Literal::Lacks)).collect())
}

/// A row is dropped though all its keys are free, or is kept beside another with one of its keys.
pub fn domain_faults(
    choice: &Choice,
    relation: RelationId,
    keys: &[Vec<u32>],
    arity: usize,
) -> Vec<Rule> {
    let with_key = |key: &[u32], other: &mut dyn FnMut() -> Term| {
        let term = |(column, own)| if key.contains(&column) { own } else { other() };
        atom(relation, (0..).zip(row(arity)).map(term).collect())
    };
    let holders = keys.iter().map(|key| with_key(key, &mut || Term::Any));
    let mut faults = vec![unexcused(choice, holders, arity)];
    for key in keys {
        let mut next = arity - 1;
        let rival = with_key(key, &mut || {
            next += 1;
            variable(next)
        });
        let both = [entry(choice, row(arity), number(1)), Literal::Holds(rival.clone())];
        faults.extend(
            differences(&row(arity), &rival.terms)
                .map(|it| fault(choice, [&both[..], &[it]].concat())),
        );
    }
    faults
}

/// A number is given twice, or lies outside 0 to 2^30 - 1.
pub fn numbering_faults(choice: &Choice, arity: usize) -> Vec<Rule> {
    let (value, other): (_, Vec<_>) =
        (variable(arity), (arity + 1..=2 * arity).map(variable).collect());
    let (first, second) = (entry(choice, row(arity), value), entry(choice, other.clone(), value));
    let outside = [(value, number(0)), (number((1 << 30) - 1), value)];
    let outside =
        outside.map(|(low, high)| vec![first.clone(), Literal::Test(Test::Less, low, high)]);
    let twice: Vec<_> = differences(&row(arity), &other)
        .map(|it| vec![first.clone(), second.clone(), it])
        .collect();
    outside.into_iter().chain(twice).map(|body| fault(choice, body)).collect()
}

/// `fault :- f() = v, c = count : relation(X), limit <= c.`
pub fn too_many(choice: &Choice, relation: RelationId, arity: usize, limit: Value) -> Rule {
    let (count, columns) = (variable(1), 2..2 + arity as Variable);
    let body = vec![Literal::Holds(atom(relation, columns.clone().map(Term::Variable).collect()))];
    let (inputs, distinct) = (Vec::new(), columns.collect());
    let counting =
        Aggregate { fold: Fold::Sum, inputs, body, distinct, value: number(1), result: count };
    let reaches = Literal::Test(Test::LessOrEqual, Term::Value(limit), count);
    let body = vec![entry(choice, Vec::new(), variable(0)), Literal::Aggregate(counting), reaches];
    Rule { variables: 2, locals: arity as u32, ..fault(choice, body) }
}

/// The rows differ if one of these holds.
pub fn differences(one: &[Term], other: &[Term]) -> impl Iterator<Item = Literal> {
    let pairs = one.iter().zip(other).filter(|(one, other)| one != other);
    pairs.map(|(&one, &other)| Literal::Test(Test::NotEqual, one, other))
}

pub fn row(arity: usize) -> Vec<Term> {
    (0..arity).map(variable).collect()
}

fn row_text(arity: usize) -> String {
    Vec::from_iter((1..=arity).map(|it| format!("x{it}"))).join(", ")
}

fn variable(position: usize) -> Term {
    Term::Variable(position as Variable)
}

pub fn number(small: i64) -> Term {
    Term::Value(Value::small(small).expect("the number is small"))
}

fn atom(relation: RelationId, terms: Vec<Term>) -> Atom {
    Atom { relation, terms }
}

fn entry(choice: &Choice, mut arguments: Vec<Term>, value: Term) -> Literal {
    arguments.push(value);
    Literal::Holds(atom(choice.table, arguments))
}

fn fault(choice: &Choice, body: Vec<Literal>) -> Rule {
    rule(atom(choice.fault.expect("only a functor has no faults"), Vec::new()), body)
}

fn rule(head: Atom, mut body: Vec<Literal>) -> Rule {
    let mut variables = 0;
    crate::datalog::lower::order::each_variable(&mut body, &mut |it| {
        variables = variables.max(*it + 1)
    });
    Rule { clause: AxiomId(0), head, body, variables, locals: 0 }
}
