//! Alterations aimed at values: of the table of constants, and of what the functions compute.

use fastrand::Rng;
use whycert_certs::datalog::{Arithmetic, Constant, Fold, Function, Literal, Meaning, Program};
use whycert_certs::datalog::{Test, Value};
use whycert_certs::{Certificate, Evidence, Theory};

use super::informed::{rows_of, set_rows};

/// Puts a lookalike in the place of a value that the evidence uses, and says which. `table` is the
/// certificate's whole table of constants. Rows stay in order, so that the kernel gets further.
pub fn swap(
    certificate: &mut Certificate,
    program: &Program,
    table: &[Constant],
    rng: &mut Rng,
) -> Option<&'static str> {
    let Evidence::Datalog(evidence) = &mut certificate.evidence else { return None };
    let relations = evidence.model.as_mut().map_or(&mut [][..], |it| &mut it.relations);
    let cells = relations.iter().flat_map(|it| &it.rows.cells).chain(&evidence.bindings);
    let old = *rng.choice(Vec::from_iter(cells))?;
    let constant = match old.meaning() {
        Meaning::Small(number) => Constant::Number(number),
        Meaning::Constant(position) => table.get(position)?.clone(),
    };

    // An entry of the evidence's own can be overwritten. Otherwise the lookalike is a new one.
    let first = table.len() - evidence.constants.len();
    let place = old.position().filter(|it| *it >= first && rng.bool()).unwrap_or(table.len());
    let (way, lookalike) = lookalike(constant, place, rng)?;
    let place = if way == REPEATED { table.len() } else { place };
    if let Some(entry) = evidence.constants.get_mut(place - first) {
        *entry = lookalike;
        return Some(way);
    }
    let known = match lookalike {
        _ if way == REPEATED => None,
        Constant::Number(number) if Value::small(number).is_some() => Value::small(number),
        _ => table.iter().position(|it| *it == lookalike).and_then(Value::constant),
    };
    let new = known.or(Value::constant(place))?;
    evidence.constants.extend(known.is_none().then_some(lookalike));

    let (everywhere, keeps_old) = (rng.bool(), rng.u8(..4) == 0);
    let mut replace = |cells: &mut [Value]| {
        cells
            .iter_mut()
            .filter(|it| **it == old && (everywhere || rng.bool()))
            .for_each(|it| *it = new);
    };
    replace(&mut evidence.bindings);
    for (facts, relation) in relations.iter_mut().zip(&program.relations) {
        let mut rows = rows_of(facts, relation.arity as usize);
        let before = if keeps_old { rows.clone() } else { Vec::new() };
        rows.iter_mut().for_each(|row| replace(&mut row.0));
        rows.extend(before);
        rows.sort();
        rows.dedup_by(|a, b| a.0 == b.0);
        set_rows(facts, &rows);
    }
    Some(way)
}

const REPEATED: &str = "a value's second form";
const CYCLIC: &str = "a value within itself, or before its field";

/// The ways that break a rule of the table. Equality rests on those rules, so the kernel must reject
/// such a certificate even if its claims are true.
pub const ILL_FORMED: [&str; 2] = [REPEATED, CYCLIC];

/// Something that a careless checker might take for the constant, to stand at `place` in the table.
fn lookalike(constant: Constant, place: usize, rng: &mut Rng) -> Option<(&'static str, Constant)> {
    use Constant::*;
    const KIND: &str = "a value of another kind";
    const WORD: &str = "a value past the word";
    let step = if rng.bool() { 1 } else { -1 };
    Some(match (rng.u8(..6), constant) {
        (0, Number(number @ 0..)) if rng.bool() => (REPEATED, Large(number as u64)),
        (0, same) => (REPEATED, same),

        (1, Number(number)) => ("a value nearby", Number(number.checked_add(step)?)),
        (2, Number(number @ ..0)) => (WORD, Large(number as u64)),
        (2 | 3, Number(number)) => (WORD, Number(number.checked_add(step << 32)?)),
        (4, Number(number)) => (KIND, Double((number as f64).to_bits())),
        (_, Number(number)) => (KIND, Float((number as f32).to_bits())),
        (_, Large(number)) => (WORD, Number(number as i64)),

        (1 | 2, Float(bits)) => ("a value of the other sign", Float(bits ^ 1 << 31)),
        (1 | 2, Double(bits)) => ("a value of the other sign", Double(bits ^ 1 << 63)),
        (3, Float(bits)) => ("a value nearby", Float(bits ^ 1)),
        (3, Double(bits)) => ("a value nearby", Double(bits ^ 1)),
        (4, Float(_)) if rng.bool() => (REPEATED, Float(0x7fc0_0001)),
        (4, Double(_)) if rng.bool() => (REPEATED, Double(0x7ff8 << 48 | 1)),
        (4, Float(_)) => ("a value that is NaN", Float(0x7fc0_0000)),
        (4, Double(_)) => ("a value that is NaN", Double(0x7ff8 << 48)),
        (_, Float(bits)) => (KIND, Double(f64::from(f32::from_bits(bits)).to_bits())),
        (_, Double(bits)) => (KIND, Float((f64::from_bits(bits) as f32).to_bits())),

        (choice, Record(fields)) => {
            let (mut fields, mut way) = (fields.into_vec(), "a value with other fields");
            let at = rng.choice(0..fields.len())?;
            match choice {
                1 => {
                    fields[at] = Value::constant(place + rng.usize(..2))?;
                    way = CYCLIC;
                }
                2 => fields[at] = Value::constant(rng.choice(0..place)?)?,
                3 => fields[at] = Value::small(rng.i64(0..3))?,
                4 => fields.swap(0, at),
                _ if rng.bool() => fields.truncate(at),
                _ => fields.push(fields[at]),
            }
            (way, Record(fields.into()))
        }

        (_, Boolean(truth)) if rng.bool() => ("a value nearby", Boolean(!truth)),
        (_, Boolean(truth)) => (KIND, Name(truth.to_string().into())),
        (1, String(text)) => (KIND, Tagged([text, "".into()].into())),
        (_, String(text)) => (KIND, Name(text)),
        (_, Name(text)) => (KIND, String(text)),
        (1 | 2, Tagged(parts) | Typed(parts)) => (KIND, String(parts[0].clone())),
        (_, Tagged(parts)) => (KIND, Typed(parts)),
        (_, Typed(parts)) => (KIND, Tagged(parts)),
        (_, Blank(_)) => return None,
    })
}

/// The program with another word, or with a function, test or fold taken for one like it. What is
/// proved of it is what a prover that confuses the two would write.
pub fn misread(program: &Program, rng: &mut Rng) -> Option<Theory> {
    let mut program = program.clone();
    let literals = Vec::from_iter(program.rules.iter_mut().flat_map(|it| &mut it.body));
    let confused = |it: &Literal| confused(it.clone());
    match rng.choose_multiple(literals.into_iter().filter(|it| confused(it).is_some()), 1).pop() {
        Some(literal) if rng.u8(..4) != 0 => *literal = confused(literal)?,
        _ => {
            use Arithmetic::*;
            program.arithmetic = rng.choice([Checked64, Wrapping32, Wrapping64, Finite64])?;
        }
    }
    Some(Theory::Datalog(program))
}

fn confused(mut literal: Literal) -> Option<Literal> {
    use Function::*;
    match &mut literal {
        Literal::Test(Test::SameNumber, a, b) => return Some(Literal::Equal(*a, *b)),
        Literal::Test(test @ Test::OtherNumber, ..) => *test = Test::NotEqual,
        Literal::Test(test @ Test::Less, ..) => *test = Test::LessOrEqual,
        Literal::Aggregate(it) => {
            it.fold = match it.fold {
                Fold::UnsignedSum => Fold::Sum,
                Fold::Sum => Fold::UnsignedSum,
                Fold::FloatSum => Fold::Mean,
                Fold::Mean => Fold::FloatSum,
                Fold::Min => Fold::Max,
                Fold::Max => Fold::Min,
            }
        }
        Literal::Compute { function: Record | Range, arguments, .. } => arguments.reverse(),
        Literal::Compute { function, .. } => {
            let pairs = [
                [Add, UnsignedAdd],
                [Subtract, UnsignedSubtract],
                [Multiply, UnsignedMultiply],
                [BitXor, UnsignedBitXor],
                [ShiftLeft, UnsignedShiftLeft],
                [ShiftRight, ShiftRightUnsigned],
                [ToNumber, ToUnsigned],
                [ToFloat, FromBits],
                [FloatAdd, FloatSubtract],
                [FloatMultiply, FloatDivide],
                [FloatMin, FloatMax],
                [Negate, Absolute],
                [Round, Floor],
                [AsFloat, AsDouble],
                [Both, Either],
                [Lexical, Language],
            ];
            let [a, b] = pairs.into_iter().find(|it| it.contains(function))?;
            *function = if *function == a { b } else { a };
        }
        _ => return None,
    }
    Some(literal)
}
