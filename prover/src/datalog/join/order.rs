//! Builds an order of evaluation: the caller picks the atoms, and every other literal comes as soon
//! as it has its inputs.

use whycert_certs::datalog::{Atom, Literal};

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
        let conditions = (0..).zip(body).filter(|(_, it)| !matches!(it, Literal::Holds(_)));
        let mut ordering = Ordering {
            body,
            missing,
            inverts,
            order: Vec::with_capacity(body.len()),
            bound: Bound::new(query.width, query.inputs),
            atoms: body::positive(body).collect(),
            conditions: conditions.map(|(position, _)| position).collect(),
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
            let before = self.conditions.len();
            self.conditions.retain(|&position| {
                let literal = &self.body[position as usize];
                let is_ready = self.bound.suffices_for(literal)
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

    /// Places the other atoms, each time the first one of least rank.
    pub fn finish<K: Ord>(mut self, mut rank: impl FnMut(&Self, u32, &Atom) -> K) -> Vec<u32> {
        while let Some(&(next, _)) = self.atoms.iter().min_by_key(|(at, it)| rank(&self, *at, it)) {
            self.place(next);
        }
        self.order
    }
}
