//! Searches and folds against trying each row.

use std::mem::discriminant;

use fastrand::Rng;

use super::*;
use crate::datalog::{Aggregate, Atom, Function, Literal, Term, Test};

/// Rows of two columns, and their waves.
struct Table(Vec<([Value; 2], u32)>, Vec<Constant>);

impl Source for Table {
    fn cell(&self, row: u32, column: usize) -> Value {
        self.0[row as usize].0[column]
    }

    fn wave(&self, row: u32) -> u32 {
        self.0[row as usize].1
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.1.get(value.position()?)
    }
}

#[derive(Clone, PartialEq, PartialOrd)]
enum Plain {
    Integer(i64),
    Text(String),
}

impl Table {
    fn plain(&self, value: Value) -> Plain {
        match self.constant(value) {
            None => Plain::Integer((value.0.cast_signed() / 2).into()),
            Some(Constant::Number(number)) => Plain::Integer(*number),
            Some(other) => Plain::Text(format!("{other:?}")),
        }
    }
}

/// Variable 0 is the input, 1 and 2 are the columns, and each function binds the next.
fn random_conditions(rng: &mut Rng) -> Vec<Literal> {
    use Function::{Add, Divide, Max, Min, Multiply, Subtract};
    let mut bound = 3;
    let mut literal = |_| {
        let mut term = || match rng.u32(..=bound) {
            it if it == bound => Term::Value(Value::small(rng.i64(-3..9)).unwrap()),
            it => Term::Variable(it),
        };
        let (a, b) = (term(), term());
        match rng.usize(..13) {
            it @ 0..6 => {
                bound += 1;
                let function = [Add, Subtract, Multiply, Divide, Min, Max][it];
                Literal::Compute {
                    function,
                    arguments: vec![a, b],
                    result: Term::Variable(bound - 1),
                }
            }
            6 => Literal::Equal(a, b),
            it => Literal::Test([Test::Less, Test::LessOrEqual, Test::NotEqual][it % 3], a, b),
        }
    };
    (0..3).map(&mut literal).collect()
}

/// False if some condition is, and otherwise none if some value is missing. Integers have 32 bits.
fn passes(table: &Table, conditions: &[Literal], values: [Value; 3]) -> Option<bool> {
    let mut values = Vec::from(values.map(|it| Some(table.plain(it))));
    let mut truths = Vec::new();
    for literal in conditions {
        let operands = Vec::from_iter(literal.outer_terms().take(2).map(|term| match term {
            Term::Variable(it) => values[it as usize].clone(),
            Term::Value(it) => Some(table.plain(it)),
            Term::Any => None,
        }));
        let pair = operands[0].clone().zip(operands[1].clone());
        let alike = pair.clone().filter(|(a, b)| discriminant(a) == discriminant(b));
        truths.push(match *literal {
            Literal::Equal(..) => pair.map(|(a, b)| a == b),
            Literal::Test(Test::NotEqual, ..) => pair.map(|(a, b)| a != b),
            Literal::Test(Test::Less, ..) => alike.map(|(a, b)| a < b),
            Literal::Test(..) => alike.map(|(a, b)| a <= b),
            Literal::Compute { function, .. } => {
                values.push(alike.and_then(|(a, b)| compute(function, a, b)));
                values.last().unwrap().as_ref().map(|_| true)
            }
            _ => unreachable!(),
        });
    }
    if truths.contains(&Some(false)) { Some(false) } else { truths.into_iter().min().flatten() }
}

fn compute(function: Function, a: Plain, b: Plain) -> Option<Plain> {
    let exact = match (function, &a, &b) {
        (Function::Min, ..) => return Some(if a < b { a } else { b }),
        (Function::Max, ..) => return Some(if a < b { b } else { a }),
        (Function::Add, Plain::Integer(a), Plain::Integer(b)) => a + b,
        (Function::Subtract, Plain::Integer(a), Plain::Integer(b)) => a - b,
        (Function::Multiply, Plain::Integer(a), Plain::Integer(b)) => a * b,
        (Function::Divide, Plain::Integer(a), Plain::Integer(b)) => a.checked_div(*b)?,
        _ => return None,
    };
    i32::try_from(exact).is_ok().then_some(Plain::Integer(exact))
}

#[test]
fn a_tree_leaves_out_only_rows_that_fail_and_folds_just_those_that_pass() {
    let (mut rng, mut spared, mut folded) = (Rng::with_seed(1), 0, 0);
    let large = [i32::MAX, i32::MAX - 1, i32::MIN].map(|it| Constant::Number(it.into()));
    let texts = ["b", "a", "d", "c"].map(|it| Constant::String(it.into()));
    let constants = [&large[..], &texts].concat();
    for round in 0..2000 {
        let value = |rng: &mut Rng| match (round % 4, rng.u32(..30)) {
            (1, 0) => Value::constant(rng.usize(..3)).unwrap(),
            (2, 0) | (3, _) => Value::constant(rng.usize(3..7)).unwrap(),
            _ => Value::small(rng.i64(-20..20)).unwrap(),
        };
        let (count, input) = (rng.u32(1..70), value(&mut rng));
        let rows = (0..count).map(|_| ([value(&mut rng), value(&mut rng)], rng.u32(..4))).collect();
        let (table, conditions) = (Table(rows, constants.clone()), random_conditions(&mut rng));
        let (terms, fold) =
            ([1, 2].map(Term::Variable), [Fold::Sum, Fold::Min, Fold::Max][round % 3]);
        let body = [&[Literal::Holds(Atom { relation: 0, terms: terms.into() })], &conditions[..]];
        let (body, value) = (body.concat(), Term::Variable(rng.u32(..3)));
        let aggregate =
            Aggregate { fold, inputs: vec![0], body, distinct: vec![1, 2], value, result: value };
        let is_bound = |term| matches!(term, Term::Value(_) | Term::Variable(0));
        let columns = terms.into_iter().enumerate();
        let filter = Filter::new(columns, conditions.iter(), &is_bound, Some(&aggregate), 32);
        let inputs =
            filter.inputs.iter().map(|&it| if let Term::Value(it) = it { it } else { input });
        let context = (&Vec::from_iter(inputs)[..], &table);
        let tree = RangeTree::new((0..count).collect(), &filter, &table);

        let values = |row: u32| [input, table.cell(row, 0), table.cell(row, 1)];
        let truth = |row| passes(&table, &conditions, values(row));
        let (mut cursor, before) = (Cursor::START, rng.bool().then(|| rng.u32(..4)));
        let found = std::iter::from_fn(|| tree.next(&mut cursor, &filter, context, before));
        let found = Vec::from_iter(found.flatten().copied());
        for row in (0..count).filter(|row| !found.contains(row)) {
            let is_late = before.is_some_and(|it| table.wave(row) >= it);
            assert!(is_late || truth(row) == Some(false), "{conditions:?}");
            spared += usize::from(!is_late);
        }

        let Some(total) = tree.fold(&mut { Cursor::START }, &filter, context) else { continue };
        let Term::Variable(value) = value else { unreachable!() };
        let numbers = (0..count).filter(|&row| truth(row).unwrap()).map(|row| {
            let Plain::Integer(it) = table.plain(values(row)[value as usize]) else { panic!() };
            i128::from(it)
        });
        let expected = match fold {
            Fold::Min => numbers.min(),
            Fold::Max => numbers.max(),
            _ => numbers.reduce(|a, b| a + b),
        };
        assert_eq!(total, expected, "{conditions:?}");
        folded += usize::from(total.is_some());
    }
    assert!(spared > 5000 && folded > 200, "{spared} {folded}");
}
