//! Gives Soufflé's overloaded functors, comparisons and numerals the meaning that their kinds ask for.

use whycert_certs::datalog::{Fold, Function, Literal, Term, Test, Variable};

use super::kinds::Kinds;
use super::{Lowering, Written};
use crate::datalog::ast::Numeral;
use crate::datalog::choices::ORDINAL;
use crate::datalog::constants::Key;
use crate::datalog::fault::Fault;
use crate::datalog::signature::Kind::{self, Float, Number, Symbol, Unsigned};

impl<'a> Lowering<'a, '_> {
    /// What a constant stands for, given its kind if it has one.
    pub(super) fn key(&self, written: Written<'a>, kind: Option<Kind>) -> Result<Key<'a>, String> {
        let signature = self.signature;
        match (written, kind) {
            (Written::Constant(key), None) => Ok(key),
            (Written::Constant(key), Some(kind)) => signature.as_kind(key, kind),
            (Written::Numeral(Numeral::Unsigned(number)), _) => signature.unsigned(number.into()),
            (Written::Numeral(Numeral::One), _) => Ok(Key::Number(1)),
            (Written::Numeral(Numeral::MinusZero), Some(Float)) => signature.float("-0"),
            (Written::Numeral(Numeral::Zero | Numeral::MinusZero), _) => Ok(Key::Number(0)),
            (Written::Numeral(Numeral::AllOnes), Some(Unsigned)) => {
                signature.unsigned((1 << signature.bits) - 1)
            }
            (Written::Numeral(Numeral::AllOnes), _) => Ok(Key::Number(-1)),
        }
    }

    /// The body stays in a safe order.
    pub(super) fn resolve_overloads(
        &mut self,
        mut body: Vec<Literal>,
        inputs: &[Variable],
        kinds: &Kinds,
    ) -> Result<Vec<Literal>, Fault> {
        self.has_float_equality |= self.equates_floats(&body, inputs, kinds);
        let mut added = Vec::new();
        for literal in &mut body {
            match *literal {
                Literal::Equal(result, operand)
                    if result != operand && self.is_cast(result, operand) =>
                {
                    *literal = self.conversion([operand, result], kinds, &mut added)?;
                    // An atom can bind a variable through its cast.
                    if matches!(operand, Term::Variable(it) if !self.slots[it as usize].name.is_empty())
                    {
                        let back = self.conversion([result, operand], kinds, &mut added)?;
                        added.push(back);
                    }
                }
                Literal::Test(ref mut test @ Test::NotEqual, term, _)
                    if kinds.of(term) == Some(Float) =>
                {
                    *test = Test::OtherNumber;
                }
                Literal::Compute { function: Function::Record, .. } => {}
                // The `ord` of a number is its bits.
                Literal::Compute { function: Function::Chosen, ref arguments, result } => {
                    match *arguments.as_slice() {
                        [_, number] if self.called(arguments) == ORDINAL => {
                            match kinds.of(number) {
                                Some(Number) => *literal = Literal::Equal(result, number),
                                Some(Unsigned | Float) => {
                                    *literal =
                                        self.conversion([number, result], kinds, &mut added)?
                                }
                                _ => {}
                            }
                        }
                        _ => {}
                    }
                }
                Literal::Compute { ref mut function, ref mut arguments, result }
                    if kinds.of(result) == Some(Float) && self.is_negation(arguments) =>
                {
                    *function = Function::Negate;
                    arguments.remove(0);
                }
                Literal::Compute { ref mut function, ref arguments, result } => {
                    match overload(*function, kinds.of(arguments[0])) {
                        Some(resolved) => *function = resolved,
                        None => *literal = Literal::Equal(result, arguments[0]),
                    }
                }
                Literal::Aggregate(ref mut it) => {
                    it.fold = match (it.fold, kinds.of(it.value)) {
                        (Fold::Sum, Some(Unsigned)) => Fold::UnsignedSum,
                        (Fold::Sum, Some(Float)) => Fold::FloatSum,
                        (fold, _) => fold,
                    };
                    self.depth += 1;
                    it.body =
                        self.resolve_overloads(std::mem::take(&mut it.body), &it.inputs, kinds)?;
                    self.depth -= 1;
                }
                _ => {}
            }
        }
        let mut is_changed = !added.is_empty();
        body.extend(added);
        is_changed |= self.equate_zeros(&mut body, inputs, kinds)?;
        if is_changed { self.order(body, inputs, &[]) } else { Ok(body) }
    }

    /// Whether these are the operands of `0 - x` where `-x` is written. At 0.0 and NaN they differ.
    fn is_negation(&self, operands: &[Term]) -> bool {
        matches!(self.written_as(operands[0]), Some(Written::Numeral(Numeral::Zero)))
    }

    /// `as` keeps the bits. Between `float` and `unsigned` it goes by way of a number, in a
    /// literal that is `added`.
    fn conversion(
        &mut self,
        [mut from, result]: [Term; 2],
        kinds: &Kinds,
        added: &mut Vec<Literal>,
    ) -> Result<Literal, Fault> {
        let compute =
            |function, from, result| Literal::Compute { function, arguments: vec![from], result };
        let signed =
            if kinds.of(from) == Some(Float) { Function::FloatBits } else { Function::ToNumber };
        if kinds.of(result) == Some(Number) {
            return Ok(compute(signed, from, result));
        }
        if kinds.of(from) != Some(Number) {
            let number = Term::Variable(self.fresh("", self.at)?);
            added.push(compute(signed, std::mem::replace(&mut from, number), number));
        }
        let function =
            if kinds.of(result) == Some(Float) { Function::FromBits } else { Function::ToUnsigned };
        Ok(compute(function, from, result))
    }
}

/// The function for a first argument of this kind. None if it is a conversion that changes nothing.
fn overload(function: Function, kind: Option<Kind>) -> Option<Function> {
    Some(match (function, kind) {
        (Function::ToString, Some(Symbol))
        | (Function::ToNumber, Some(Number))
        | (Function::ToUnsigned, Some(Unsigned))
        | (Function::ToFloat, Some(Float)) => return None,
        (Function::Add, Some(Symbol)) => Function::Concat,
        (Function::ShiftRightUnsigned, Some(Unsigned)) => Function::UnsignedShiftRight,
        (_, Some(Unsigned)) => function.unsigned().unwrap_or(function),
        (_, Some(Float)) => function.float().unwrap_or(function),
        _ => function,
    })
}
