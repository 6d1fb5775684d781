//! Puts a body in an order in which every literal finds its inputs bound.

use std::collections::VecDeque;

use whycert_certs::datalog::{Function, Literal, MAX_BODY, Term, Variable};

use super::Lowering;
use crate::datalog::fault::{Fault, fault, unsafe_rule};

impl Lowering<'_, '_> {
    /// Always takes the first literal that is ready. `results` must end up bound.
    pub(super) fn order(
        &mut self,
        literals: Vec<Literal>,
        inputs: &[Variable],
        results: &[Term],
    ) -> Result<Vec<Literal>, Fault> {
        if literals.len() > MAX_BODY {
            return fault(
                self.at,
                format!("a body has at most {MAX_BODY} conditions and operations"),
            );
        }
        let mut bound = vec![false; self.slots.len()];
        inputs.iter().for_each(|&input| bound[input as usize] = true);
        let mut ordered = Vec::with_capacity(literals.len());
        let mut waiting = VecDeque::from(literals);
        loop {
            let Some(position) = waiting.iter().position(|it| missing(it, &bound).is_none()) else {
                if self.match_patterns(&mut waiting)? { continue } else { break }
            };
            self.allowance.spend(position / 8, self.at)?;
            let Some(literal) = waiting.remove(position) else { break };
            outputs(&literal).for_each(|output| bound[output as usize] = true);
            ordered.push(literal);
        }
        // The cause is best shown by a variable that nothing even tries to bind.
        let mut promised = vec![false; bound.len()];
        waiting.iter().flat_map(outputs).for_each(|output| promised[output as usize] = true);
        let stuck = waiting.iter().filter_map(|literal| missing(literal, &bound));
        let cause = stuck.chain(first_unbound(results, &bound)).min_by_key(|&variable| {
            (self.slots[variable as usize].name.is_empty(), promised[variable as usize])
        });
        match cause.map(|variable| &self.slots[variable as usize]) {
            Some(slot) => unbound(slot.name, slot.at),
            None => Ok(ordered),
        }
    }

    /// Neither side of `[x, 1] = [2, y]` can be made first, so their fields are equated instead.
    /// Returns whether there were two such records.
    fn match_patterns(&mut self, waiting: &mut VecDeque<Literal>) -> Result<bool, Fault> {
        let records: Vec<_> =
            waiting.iter().enumerate().filter_map(|(at, it)| Some((at, it.record()?))).collect();
        for (seen, &(position, (fields, record))) in records.iter().enumerate() {
            self.allowance.spend(seen * waiting.len() / 8, self.at)?;
            let is_same = |other| {
                other == record
                    || [(record, other), (other, record)]
                        .iter()
                        .any(|it| waiting.contains(&Literal::Equal(it.0, it.1)))
            };
            if let Some((_, (others, _))) =
                records[..seen].iter().find(|(_, it)| it.0.len() == fields.len() && is_same(it.1))
            {
                let equations: Vec<_> =
                    fields.iter().zip(*others).map(|(&a, &b)| Literal::Equal(a, b)).collect();
                waiting.remove(position);
                waiting.extend(equations);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

pub(super) fn unbound<T>(name: &str, at: usize) -> Result<T, Fault> {
    let remedy = "it must be an argument of a positive atom, or equal to something bound";
    unsafe_rule(at, &format!("nothing binds `{name}`; {remedy}"))
}

fn variables(terms: &[Term]) -> impl Iterator<Item = Variable> {
    terms.iter().filter_map(|term| match term {
        Term::Variable(variable) => Some(*variable),
        _ => None,
    })
}

fn first_unbound(terms: &[Term], bound: &[bool]) -> Option<Variable> {
    variables(terms).find(|&variable| !bound[variable as usize])
}

/// A variable that keeps the literal from being evaluated.
pub fn missing(literal: &Literal, bound: &[bool]) -> Option<Variable> {
    match literal {
        Literal::Holds(_) => None,
        Literal::Lacks(atom) => first_unbound(&atom.terms, bound),
        Literal::Equal(left, right) => {
            first_unbound(&[*left], bound).and(first_unbound(&[*right], bound))
        }
        Literal::Test(_, left, right) => first_unbound(&[*left, *right], bound),
        Literal::Compute { function: Function::Record, arguments, result } => {
            first_unbound(&[*result], bound).and(first_unbound(arguments, bound))
        }
        Literal::Compute { arguments, .. } => first_unbound(arguments, bound),
        Literal::Aggregate(it) => it.inputs.iter().copied().find(|&input| !bound[input as usize]),
    }
}

/// The variables that the literal can bind.
pub fn outputs(literal: &Literal) -> impl Iterator<Item = Variable> {
    use std::slice::from_ref;
    let (first, second): (&[Term], &[Term]) = match literal {
        Literal::Holds(atom) => (&atom.terms, &[]),
        Literal::Equal(left, right) => (from_ref(left), from_ref(right)),
        Literal::Compute { function: Function::Record, arguments, result } => {
            (from_ref(result), arguments)
        }
        Literal::Compute { result, .. } => (from_ref(result), &[]),
        Literal::Aggregate(aggregate) => (from_ref(&aggregate.result), &[]),
        Literal::Lacks(_) | Literal::Test(..) => (&[], &[]),
    };
    variables(first).chain(variables(second))
}

pub fn each_in_terms<'t>(
    terms: impl IntoIterator<Item = &'t mut Term>,
    visit: &mut dyn FnMut(&mut Variable),
) {
    for term in terms {
        if let Term::Variable(variable) = term {
            visit(variable);
        }
    }
}

/// Visits every occurrence of a variable, inside aggregates too.
pub fn each_variable(literals: &mut [Literal], visit: &mut dyn FnMut(&mut Variable)) {
    for literal in literals {
        match literal {
            Literal::Holds(atom) | Literal::Lacks(atom) => each_in_terms(&mut atom.terms, visit),
            Literal::Equal(a, b) | Literal::Test(_, a, b) => each_in_terms([a, b], visit),
            Literal::Compute { arguments, result, .. } => {
                each_in_terms(arguments.iter_mut().chain([result]), visit);
            }
            Literal::Aggregate(it) => {
                it.inputs.iter_mut().chain(&mut it.distinct).for_each(&mut *visit);
                each_in_terms([&mut it.value, &mut it.result], visit);
                each_variable(&mut it.body, visit);
            }
        }
    }
}
