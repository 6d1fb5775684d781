//! Searches and folds against trying each row.

use fastrand::Rng;

use super::*;
use crate::datalog::{
    Aggregate, Arithmetic, Atom, Datum, Function, Literal, RelationId, Term, Test, Wanted,
};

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

    fn chosen(&self, _: &[Value]) -> Option<Value> {
        None
    }
}

impl Table {
    fn plain(&self, value: Value) -> Constant {
        let small = Constant::Number((value.0.cast_signed() / 2).into());
        self.constant(value).cloned().unwrap_or(small)
    }
}

/// Variable 0 is the input, 1 and 2 are the columns, and each function binds the next.
fn random_conditions(rng: &mut Rng) -> Vec<Literal> {
    use Function::*;
    let functions = [
        Add,
        Subtract,
        Multiply,
        Divide,
        Min,
        Max,
        FloatAdd,
        FloatSubtract,
        Remainder,
        BitAnd,
        Concat,
        UnsignedAdd,
        UnsignedSubtract,
    ];
    let mut bound = 3;
    let mut literal = |_| {
        let mut term = || match rng.u32(..=bound) {
            it if it == bound => Term::Value(Value::small(rng.i64(-3..9)).unwrap()),
            it => Term::Variable(it),
        };
        let (a, b) = (term(), term());
        match rng.usize(..26) {
            it @ 0..13 => {
                bound += 1;
                Literal::Compute {
                    function: functions[it],
                    arguments: vec![a, b],
                    result: Term::Variable(bound - 1),
                }
            }
            13..16 => Literal::Equal(a, b),
            it => Literal::Test([Test::Less, Test::LessOrEqual, Test::NotEqual][it % 3], a, b),
        }
    };
    (0..3).map(&mut literal).collect()
}

/// False if some condition is, and otherwise none if some value is missing. Integers have 32 bits.
/// The values of all variables follow.
fn passes(
    table: &Table,
    conditions: &[Literal],
    values: [Value; 3],
) -> (Option<bool>, Vec<Option<Constant>>) {
    let mut values = Vec::from(values.map(|it| Some(table.plain(it))));
    let mut truths = Vec::new();
    for literal in conditions {
        let operands = Vec::from_iter(literal.outer_terms().take(2).map(|term| match term {
            Term::Variable(it) => values[it as usize].clone(),
            Term::Value(it) => Some(table.plain(it)),
            Term::Any => None,
        }));
        let pair = operands[0].as_ref().zip(operands[1].as_ref());
        let pair = pair.map(|(a, b)| [a, b].map(Datum::from));
        truths.push(match *literal {
            Literal::Equal(a, b) => {
                // It gives a value to a variable whose function has none.
                for (term, other) in [(a, &operands[1]), (b, &operands[0])] {
                    if let Term::Variable(it) = term {
                        values[it as usize] = values[it as usize].clone().or(other.clone());
                    }
                }
                pair.map(|[a, b]| a == b)
            }
            Literal::Test(test, ..) => pair.and_then(|[a, b]| test.of(a, b)),
            Literal::Compute { function, .. } => {
                values.push(pair.and_then(|it| compute(function, it)));
                values.last().unwrap().as_ref().map(|_| true)
            }
            _ => unreachable!(),
        });
    }
    let is_false = truths.contains(&Some(false));
    (if is_false { Some(false) } else { truths.into_iter().min().flatten() }, values)
}

fn compute(function: Function, [a, b]: [Datum; 2]) -> Option<Constant> {
    match function {
        Function::Min => Some(if Test::Less.of(b, a)? { b } else { a }.into()),
        Function::Max => Some(if Test::Less.of(a, b)? { b } else { a }.into()),
        _ => Arithmetic::Checked32.apply(function, &[a, b]).ok(),
    }
}

#[test]
fn a_tree_leaves_out_only_rows_that_fail_and_folds_just_those_that_pass() {
    let (mut rng, mut spared, mut folded) = (Rng::with_seed(1), 0, 0);
    let (mut by_keys, mut replaced) = (0, [0; 2]);
    let large = [i32::MAX, i32::MAX - 1, i32::MIN].map(|it| Constant::Number(it.into()));
    let texts = ["b", "a", "aa", "ab"].map(|it| Constant::String(it.into()));
    let reals = [0.0, -0.0, 0.1, 1.0, -2.5, 3.0, 7.25, 3e38, f64::INFINITY, f64::NAN];
    let singles = reals.map(|it| Constant::Float((it as f32).to_bits()));
    let doubles = reals.map(|it| Constant::Double(it.to_bits()));
    let constants = [&large[..], &texts, &singles, &doubles].concat();
    for round in 0..12_000 {
        let value = |rng: &mut Rng| match (round % 7, rng.u32(..30)) {
            (4..7, 0) => Value::constant(rng.usize(7..27)).unwrap(),
            (4, _) => Value::constant(rng.usize(7..15)).unwrap(),
            (5, _) => Value::constant(rng.usize(17..25)).unwrap(),
            (1, 0) => Value::constant(rng.usize(..3)).unwrap(),
            (2, 0) | (3, _) => Value::constant(rng.usize(3..7)).unwrap(),
            _ => Value::small(rng.i64(-20..20)).unwrap(),
        };
        let (count, input) = (rng.u32(1..70), value(&mut rng));
        let rows = (0..count).map(|_| ([value(&mut rng), value(&mut rng)], rng.u32(..4))).collect();
        let (table, conditions) = (Table(rows, constants.clone()), random_conditions(&mut rng));
        let computed = conditions.iter().filter(|it| matches!(it, Literal::Compute { .. })).count();
        let (terms, fold) =
            ([1, 2].map(Term::Variable), [Fold::Sum, Fold::Min, Fold::Max][round % 3]);
        let body = [
            &[Literal::Holds(Atom { relation: RelationId(0), terms: terms.into() })],
            &conditions[..],
        ];
        let (body, value) = (body.concat(), rng.usize(..3 + computed));
        let term = Term::Variable(value as u32);
        let aggregate = Aggregate {
            fold,
            inputs: vec![0],
            body,
            distinct: vec![1, 2],
            value: term,
            result: term,
        };
        let is_bound = |term| matches!(term, Term::Value(_) | Term::Variable(0));
        let columns = terms.into_iter().enumerate();
        let seeks_witness = round % 4 == 0;
        let wanted = if seeks_witness { Wanted::Witness } else { Wanted::Fold(&aggregate) };
        let filter = Filter::new(
            columns,
            conditions.iter(),
            &is_bound,
            wanted,
            (Arithmetic::Checked32, &|_, _| None),
        );
        let inputs =
            filter.inputs.iter().map(|&it| if let Term::Value(it) = it { it } else { input });
        let context = (&Vec::from_iter(inputs)[..], &table);
        let tree = RangeTree::new((0..count).collect(), &filter, &table);

        let values = |row: u32| [input, table.cell(row, 0), table.cell(row, 1)];
        let truth = |row| passes(&table, &conditions, values(row)).0;
        let folded_value = |row| passes(&table, &conditions, values(row)).1[value].clone().unwrap();
        let (mut cursor, before) = (Cursor::START, rng.bool().then(|| rng.u32(..4)));
        let found = std::iter::from_fn(|| tree.next(&mut cursor, &filter, context, (before, true)));
        let found = Vec::from_iter(found.flatten().copied());
        for row in (0..count).filter(|row| !found.contains(row)) {
            let is_late = before.is_some_and(|it| table.wave(row) >= it);
            let is_better = |other: u32| {
                if seeks_witness {
                    return table.wave(other) <= table.wave(row);
                }
                let both = [other, row].map(folded_value);
                let best = Arithmetic::Checked32.fold(fold, both.iter().map(Datum::from));
                fold != Fold::Sum && best.as_ref() == Ok(&both[0])
            };
            let stands_in =
                |&other: &u32| [row, other].map(truth) == [Some(true); 2] && is_better(other);
            let fails = truth(row) == Some(false);
            assert!(is_late || fails || found.iter().any(stands_in), "{conditions:?}");
            spared += usize::from(!is_late && fails);
            by_keys += usize::from(!is_late && fails && filter.row_cost() > 1);
            replaced[usize::from(seeks_witness)] += usize::from(!is_late && !fails);
        }

        let Some(total) = tree.fold(&mut { Cursor::START }, &filter, context) else { continue };
        let numbers = (0..count).filter(|&row| truth(row).unwrap()).map(|row| {
            let Constant::Number(it) = folded_value(row) else { panic!() };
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
    assert!(by_keys > 500 && replaced.iter().all(|&it| it > 100), "{by_keys} {replaced:?}");
}
