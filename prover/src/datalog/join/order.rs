//! Builds an order of evaluation: the caller picks the atoms, and every other literal comes as soon
//! as it has its inputs.

use whycert_certs::datalog::{Atom, Function, Literal, Term};

use super::Query;
use crate::datalog::body::{self, Bound};

/// The start of an order.
#[derive(Clone)]
pub struct Ordering<'a> {
    body: &'a [Literal],
    /// These bind nothing, so a literal that needs their results is never placed.
    missing: &'a [u32],
    /// Whether sums may be solved for an operand, which the kernel does not do.
    inverts: bool,
    pub order: Vec<u32>,
    pub bound: Bound,
    /// The atoms that are not yet placed.
    pub atoms: Vec<(u32, &'a Atom)>,
    conditions: Vec<u32>,
}

impl<'a> Ordering<'a> {
    pub fn new(query: &Query<'a>, inverts: bool) -> Self {
        let Query { body, missing, .. } = *query;
        let mut conditions: Vec<_> =
            (0..).zip(body).filter(|(_, it)| !matches!(it, Literal::Holds(_))).collect();
        conditions.sort_by_key(|(_, it)| call_result(it).map(|it| matches!(it, Term::Variable(_))));
        let mut ordering = Ordering {
            body,
            missing,
            inverts,
            order: Vec::with_capacity(body.len()),
            bound: Bound::new(query.width, query.inputs),
            atoms: body::positive(body).collect(),
            conditions: conditions.into_iter().map(|(position, _)| position).collect(),
        };
        ordering.place_conditions();
        ordering
    }

    /// Places the atom at this position of the body next.
    pub fn place(&mut self, position: u32) {
        self.atoms.retain(|(it, _)| *it != position);
        self.order.push(position);
        self.bound.pass(&self.body[position as usize]);
        self.place_conditions();
    }

    fn place_conditions(&mut self) {
        loop {
            let (before, placed) = (self.conditions.len(), self.order.len());
            let idle = self.idle_ranges();
            self.conditions.retain(|&position| {
                let literal = &self.body[position as usize];
                // A functor is foreign code, which may rely on the guards around it.
                let waits = call_result(literal).is_some_and(|result| {
                    self.order.len() > placed
                        || !self.atoms.is_empty() && is_for_head(result, self.body)
                });
                // A range multiplies the solutions, so it comes after whatever can drop some.
                let waits = waits
                    || is_range(literal) && self.order.len() > placed
                    || idle.contains(&position);
                let is_ready = !waits && self.bound.suffices_for(literal)
                    || self.inverts && self.bound.inverse(literal).is_some();
                if is_ready {
                    self.order.push(position);
                    if !self.missing.contains(&position) {
                        self.bound.pass(literal);
                    }
                }
                !is_ready
            });
            if self.conditions.len() == before {
                return;
            }
        }
    }

    /// The ranges whose members no atom that is left has a use for.
    fn idle_ranges(&self) -> Vec<u32> {
        let literals = || self.conditions.iter().map(|&it| (it, &self.body[it as usize]));
        let is_idle = |range: &Literal| {
            let mut reached = self.bound.clone();
            reached.pass(range);
            // A body is written in an order in which each literal has its inputs.
            for (_, literal) in literals() {
                if !is_range(literal) && reached.suffices_for(literal) {
                    reached.pass(literal);
                }
            }
            let mut terms = self.atoms.iter().flat_map(|it| &it.1.terms);
            !terms.any(|&it| reached.has(it) && !self.bound.has(it))
        };
        let ready = literals().filter(|it| is_range(it.1) && self.bound.suffices_for(it.1));
        ready.filter(|it| !self.atoms.is_empty() && is_idle(it.1)).map(|it| it.0).collect()
    }

    /// Places the other atoms, each time the first one of least rank.
    pub fn finish<K: Ord>(mut self, mut rank: impl FnMut(&Self, u32, &Atom) -> K) -> Vec<u32> {
        while let Some(&(next, _)) = self.atoms.iter().min_by_key(|(at, it)| rank(&self, *at, it)) {
            self.place(next);
        }
        self.order
    }
}

fn is_range(literal: &Literal) -> bool {
    matches!(literal, Literal::Compute { function: Function::Range, .. })
}

fn call_result(literal: &Literal) -> Option<Term> {
    let Literal::Compute { result, .. } = literal else { return None };
    body::is_call(literal).then_some(*result)
}

/// Whether the term is a variable that only one literal has.
fn is_for_head(term: Term, literals: &[Literal]) -> bool {
    let mut uses = 0;
    for literal in literals {
        body::each_variable(literal, |it| uses += usize::from(Term::Variable(it) == term));
    }
    uses == 1
}
