//! Equality of Soufflé's floats. By value 0.0 is -0.0 and no NaN is itself; by bits it is the other
//! way round. Which of the two Soufflé takes depends on how it optimises the rule.

use hashbrown::HashSet;
use whycert_certs::datalog::{Fold, Function, Literal, Term, Test, Variable};

use super::kinds::Kinds;
use super::order::outputs;
use super::{Lowering, Written};
use crate::datalog::ast::Numeral;
use crate::datalog::fault::Fault;
use crate::datalog::signature::Kind::Float;

impl Lowering<'_, '_> {
    /// Whether it can matter to a body how 0.0, -0.0 and NaN are equated: a float must match a zero,
    /// or has two places that could give it a value, or the least or greatest is taken.
    pub(super) fn equates_floats(
        &self,
        body: &[Literal],
        inputs: &[Variable],
        kinds: &Kinds,
    ) -> bool {
        let is_plain = |it: &Term| matches!(it, Term::Value(_)) && !self.is_zero(*it, kinds);
        let mut places = Vec::from_iter(inputs.iter().map(|&it| Term::Variable(it)));
        let matched = matched_records(body, &mut self.bound_by_atoms(body, inputs));
        for (literal, is_matched) in body.iter().zip(matched) {
            match literal {
                Literal::Holds(atom) | Literal::Lacks(atom) => places.extend(&atom.terms),
                Literal::Equal(a, b) if !is_plain(a) && !is_plain(b) => places.extend([a, b]),
                Literal::Compute { arguments, .. } if is_matched => places.extend(arguments),
                Literal::Compute { result, .. } => places.push(*result),
                Literal::Aggregate(it) if matches!(it.fold, Fold::Min | Fold::Max) => {
                    places.extend([it.result; 2]);
                }
                Literal::Aggregate(it) => places.push(it.result),
                Literal::Equal(..) | Literal::Test(..) => {}
            }
        }
        let mut seen = HashSet::new();
        let mut floats =
            places.into_iter().filter(|it| kinds.of(*it) == Some(Float) && !is_plain(it));
        floats.any(|it| matches!(it, Term::Value(_)) || !seen.insert(it))
    }

    fn is_zero(&self, term: Term, kinds: &Kinds) -> bool {
        kinds.of(term) == Some(Float)
            && match self.written_as(term) {
                Some(Written::Constant(key)) => key.real() == Some(0.0),
                other => matches!(other, Some(Written::Numeral(Numeral::MinusZero))),
            }
    }

    /// By variable: whether it is an input, or is in a positive atom.
    fn bound_by_atoms(&self, body: &[Literal], inputs: &[Variable]) -> Vec<bool> {
        let mut bound = vec![false; self.slots.len()];
        let in_atoms = body.iter().filter(|it| matches!(it, Literal::Holds(_))).flat_map(outputs);
        in_atoms.chain(inputs.iter().copied()).for_each(|it| bound[it as usize] = true);
        bound
    }

    /// Soufflé joins floats by their bits, but compares one that it has with a constant or a
    /// computed one by value, so that 0.0 and -0.0 agree. Returns whether there was such a case.
    pub(super) fn equate_zeros(
        &mut self,
        body: &mut Vec<Literal>,
        inputs: &[Variable],
        kinds: &Kinds,
    ) -> Result<bool, Fault> {
        let mut bound = self.bound_by_atoms(body, inputs);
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
            let is_zero = |it: &Self, term| it.is_zero(term, kinds);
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
