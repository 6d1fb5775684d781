//! Which relations a body reads, and how.

use super::{Atom, Literal, Program, RelationId};
use crate::{AxiomId, Lists};

/// How a body reads a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// In an atom that must hold.
    Positive,
    /// In a negation.
    Negated,
    /// Anywhere within an aggregate.
    Aggregated,
}

/// Visits every atom, those inside aggregates too.
pub fn each_atom(body: &[Literal], visit: &mut dyn FnMut(&Atom, Reading)) {
    for literal in body {
        match literal {
            Literal::Holds(atom) => visit(atom, Reading::Positive),
            Literal::Lacks(atom) => visit(atom, Reading::Negated),
            Literal::Aggregate(it) => {
                each_atom(&it.body, &mut |atom, _| visit(atom, Reading::Aggregated));
            }
            Literal::Equal(..) | Literal::Test(..) | Literal::Compute { .. } => {}
        }
    }
}

impl Program {
    /// Marks the relations on which the `roots` depend by way of a negation or an aggregate.
    pub fn under_negation(&self, roots: impl IntoIterator<Item = RelationId>) -> Vec<bool> {
        let rules = Lists::grouped(self.rules.iter().map(|rule| (rule.head.relation, rule)));
        let mut is_reached = vec![[false; 2]; self.relations.len()];
        let mut pending = Vec::from_iter(roots.into_iter().map(|root| (root, false)));
        while let Some((relation, is_under)) = pending.pop() {
            if std::mem::replace(&mut is_reached[relation][usize::from(is_under)], true) {
                continue;
            }
            for rule in rules.of(relation) {
                each_atom(&rule.body, &mut |atom, reading| {
                    pending.push((atom.relation, is_under || reading != Reading::Positive));
                });
            }
        }
        is_reached.into_iter().map(|[_, is_under]| is_under).collect()
    }

    /// Whether the ascending axioms hold every rule and every given row of the marked relations.
    pub fn is_within(&self, is_marked: &[bool], axioms: &[AxiomId]) -> bool {
        let below = |end: AxiomId| axioms.partition_point(|&axiom| axiom < end);
        let mut rules = self.rules.iter().filter(|rule| is_marked[rule.head.relation]);
        let mut given = self.relations.iter().zip(self.first_axioms()).zip(is_marked);
        rules.all(|rule| axioms.binary_search(&rule.clause).is_ok())
            && given.all(|((relation, first), &is_marked)| {
                let count = relation.given.count;
                !is_marked || below(first.plus(count)) == below(first) + count as usize
            })
    }
}
