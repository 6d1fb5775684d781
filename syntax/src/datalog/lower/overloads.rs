//! Gives Soufflé's overloaded functors, comparisons and numerals the meaning that their kinds ask for.

use whycert_certs::datalog::{Fold, Function, Literal, Term, Test, Variable};

use super::kinds::Kinds;
use super::order::outputs;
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

    /// Soufflé joins floats by their bits, but compares one that it has with a constant or a
    /// computed one by value, so that 0.0 and -0.0 agree. Returns whether there was such a case.
    fn equate_zeros(
        &mut self,
        body: &mut Vec<Literal>,
        inputs: &[Variable],
        kinds: &Kinds,
    ) -> Result<bool, Fault> {
        let mut bound = vec![false; self.slots.len()];
        let in_atoms = body.iter().filter(|it| matches!(it, Literal::Holds(_))).flat_map(outputs);
        in_atoms.chain(inputs.iter().copied()).for_each(|it| bound[it as usize] = true);
        let matched = matched_records(body, &mut bound);
        let (mut tests, mut is_changed) = (Vec::new(), false);
        // An aggregate over one atom tests its equations. Elsewhere they make two variables one.
        let loops =
            body.iter().filter(|it| matches!(it, Literal::Holds(_) | Literal::Aggregate(_)));
        let is_scan = self.depth > 0 && loops.count() == 1;
        let tests_all = is_scan && !inputs.is_empty();
        // These depend on the inputs alone.
        let mut fixed = inputs.to_vec();
        let (mut computed, own) = (Vec::new(), bound.clone());
        let is_column = |it: &Term| matches!(it, Term::Variable(it) if own[*it as usize] && !inputs.contains(it));
        for (literal, is_matched) in body.iter_mut().zip(matched) {
            let newly_bound: Vec<_> = outputs(literal).collect();
            let is_input = |it: &Term| !matches!(it, Term::Variable(it) if !fixed.contains(it));
            let is_fixed = matches!(literal, Literal::Compute { arguments, .. } if arguments.iter().all(is_input));
            fixed.extend(newly_bound.iter().filter(|&&it| is_fixed && !own[it as usize]));
            let is_zero = |it: &Self, term| {
                kinds.of(term) == Some(Float)
                    && match it.written_as(term) {
                        Some(Written::Constant(key)) => key.real() == Some(0.0),
                        other => matches!(other, Some(Written::Numeral(Numeral::MinusZero))),
                    }
            };
            let is_known = |it: &Self, term| match term {
                Term::Variable(variable) => {
                    kinds.of(term) == Some(Float) && bound[variable as usize]
                }
                _ => is_zero(it, term),
            };
            let compared = match *literal {
                Literal::Equal(a, b)
                    if (tests_all && ![a, b].iter().all(is_column)
                        || [a, b]
                            .iter()
                            .any(|&it| is_zero(self, it) || computed.contains(&it)))
                        && [a, b].iter().all(|&it| is_known(self, it)) =>
                {
                    (*literal, is_changed) = (Literal::Test(Test::SameNumber, a, b), true);
                    Vec::new()
                }
                // Such an aggregate looks up what is written as an argument by its bits.
                Literal::Holds(_) if is_scan => Vec::new(),
                Literal::Compute { result: Term::Variable(it), .. }
                    if is_scan
                        && is_fixed
                        && own[it as usize]
                        && self.slots[it as usize].name.is_empty() =>
                {
                    Vec::new()
                }
                Literal::Holds(ref mut atom) => {
                    atom.terms.iter_mut().filter(|it| is_zero(self, **it)).collect()
                }
                Literal::Compute { ref mut arguments, .. } if is_matched => {
                    arguments.iter_mut().filter(|it| is_zero(self, **it)).collect()
                }
                Literal::Compute { function: Function::FromBits, .. } => Vec::new(),
                Literal::Compute { ref mut result, .. } if is_known(self, *result) => vec![result],
                // One with no input is a relation of its own, and is joined.
                Literal::Aggregate(ref mut it)
                    if is_zero(self, it.result)
                        || is_known(self, it.result)
                            && (!it.inputs.is_empty() || computed.contains(&it.result)) =>
                {
                    vec![&mut it.result]
                }
                _ => Vec::new(),
            };
            for term in compared {
                let own = Term::Variable(self.fresh("", self.at)?);
                tests.push(Literal::Test(Test::SameNumber, std::mem::replace(term, own), own));
            }
            let computes = match literal {
                Literal::Compute { function, .. } => !is_matched && *function != Function::FromBits,
                Literal::Aggregate(it) => !it.inputs.is_empty(),
                Literal::Equal(a, b) => {
                    [a, b].iter().any(|it| computed.contains(it) || is_zero(self, **it))
                }
                _ => false,
            };
            for variable in newly_bound {
                let is_new = !std::mem::replace(&mut bound[variable as usize], true);
                computed.extend((is_new && computes).then_some(Term::Variable(variable)));
            }
        }
        is_changed |= !tests.is_empty();
        body.extend(tests);
        Ok(is_changed)
    }
}

/// By literal: whether it takes apart a record that is `bound`. Its fields are then bound too.
fn matched_records(body: &[Literal], bound: &mut [bool]) -> Vec<bool> {
    let mut matched = vec![false; body.len()];
    let is_ready = |at: usize, bound: &[bool]| {
        body[at].record().is_some_and(|it| matches!(it.1, Term::Variable(it) if bound[it as usize]))
    };
    while let Some(at) = (0..body.len()).find(|&at| !matched[at] && is_ready(at, bound)) {
        matched[at] = true;
        outputs(&body[at]).for_each(|it| bound[it as usize] = true);
    }
    matched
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
