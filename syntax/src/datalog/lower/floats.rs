//! Equality of Soufflé's floats. By value 0.0 is -0.0 and no NaN is itself; by bits it is the other
//! way round. Which of the two Soufflé takes depends on how it optimises the rule.

use hashbrown::HashSet;
use whycert_certs::datalog::{Function, Literal, Term, Test, Variable};

use super::kinds::Kinds;
use super::order::outputs;
use super::{Lowering, Written};
use crate::datalog::ast::Numeral;
use crate::datalog::fault::Fault;
use crate::datalog::signature::Kind::Float;

/// Whether a float must match a constant, or has two places that could give it a value.
pub(super) fn are_equated(body: &[Literal], kinds: &Kinds) -> bool {
    let (mut places, mut bodies) = (Vec::new(), vec![body]);
    while let Some(body) = bodies.pop() {
        for literal in body {
            match literal {
                Literal::Holds(atom) | Literal::Lacks(atom) => places.extend(&atom.terms),
                Literal::Equal(a, b) => places.extend([a, b]),
                Literal::Test(..) => {}
                Literal::Compute { function: Function::Record, arguments, .. } => {
                    places.extend(arguments)
                }
                Literal::Compute { result, .. } => places.push(result),
                Literal::Aggregate(it) => {
                    places.push(&it.result);
                    bodies.push(&it.body);
                }
            }
        }
    }
    let mut seen = HashSet::new();
    let mut floats = places.into_iter().filter(|&&it| kinds.of(it) == Some(Float));
    floats.any(|it| matches!(it, Term::Value(_)) || !seen.insert(it))
}

impl Lowering<'_, '_> {
    /// Soufflé joins floats by their bits, but compares one that it has with a constant or a
    /// computed one by value, so that 0.0 and -0.0 agree. Returns whether there was such a case.
    pub(super) fn equate_zeros(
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
