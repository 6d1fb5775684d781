//! A transitive relation is the closure of its *links*, which are what its other rules conclude.

use super::{Rewriter, Role, atom, holds};
use crate::datalog::{Literal, RelationId, Rule, RuleId, Term, Test};

/// The shape of `p(X, Z) :- p(X, Y), p(Y, Z)`. Further columns have the same variable in all three
/// atoms, and the body may end in `X != Z`.
#[derive(Clone, Copy, Debug)]
pub struct Transitivity {
    /// The column of `X`.
    pub from: usize,
    /// The column of `Z`.
    pub to: usize,
    /// The positions of `p(X, Y)` and `p(Y, Z)` in the body.
    pub atoms: [u32; 2],
}

/// Whether the terms are variables that all differ.
fn are_distinct(terms: &[Term]) -> bool {
    let is_new = |(at, term)| matches!(term, &Term::Variable(_)) && !terms[..at].contains(term);
    terms.iter().enumerate().all(is_new)
}

impl Transitivity {
    /// None if the rule has another shape.
    pub fn of(rule: &Rule) -> Option<Transitivity> {
        let [Literal::Holds(first), Literal::Holds(second), rest @ ..] = &rule.body[..] else {
            return None;
        };
        let head = &rule.head.terms;
        ([first.relation, second.relation] == [rule.head.relation; 2]).then_some(())?;
        let change = |terms: &[Term]| {
            let mut columns = (0..head.len()).filter(|&it| terms[it] != head[it]);
            columns.next().filter(|_| columns.next().is_none())
        };
        // The two atoms play the same part, so the earlier column is called `from`.
        let (a, b) = (change(&first.terms)?, change(&second.terms)?);
        let middle = first.terms[a];
        let is_guard = match *rest {
            [] => true,
            [Literal::Test(Test::NotEqual, x, z)] => [[x, z], [z, x]].contains(&[head[a], head[b]]),
            _ => false,
        };
        let fits = a != b && second.terms[b] == middle && is_guard;
        (fits && are_distinct(&[&head[..], &[middle]].concat())).then(|| Transitivity {
            from: a.min(b),
            to: a.max(b),
            atoms: if a > b { [0, 1] } else { [1, 0] },
        })
    }

    /// Whether a rule of the same relation is `p(X, Z) :- p(Z, X)`.
    pub fn is_symmetry(self, rule: &Rule) -> bool {
        let mut swapped = rule.head.clone();
        swapped.terms.swap(self.from, self.to);
        are_distinct(&swapped.terms) && rule.body == [Literal::Holds(swapped)]
    }
}

impl Rewriter<'_> {
    /// Gives the relation's given rows and other rules to a new relation of links. Symmetry stays
    /// among the links.
    pub(super) fn links(&mut self, transitive: RuleId, shape: Transitivity) -> RelationId {
        let relation = self.source.rules[transitive].head.relation;
        let links = self.copy(relation);
        for (id, source) in self.rules_of(relation).filter(|it| it.0 != transitive) {
            let mut rule = source.clone();
            rule.head.relation = links;
            if let ([Literal::Holds(atom)], true) = (&mut rule.body[..], shape.is_symmetry(source))
            {
                atom.relation = links;
            }
            self.add(id, Role::Same, rule);
        }
        links
    }

    pub(super) fn linear(&mut self, id: RuleId, link: u32) -> Option<RelationId> {
        let mut rule = self.source.rules.get(id.index())?.clone();
        let (relation, arity) = (rule.head.relation, rule.head.terms.len());
        let links = self.links(id, Transitivity::of(&rule)?);
        let Literal::Holds(linked) = rule.body.get_mut(link as usize)? else { return None };
        linked.relation = links;
        let all = 0..arity as u32;
        self.add_new(id, Role::Copy, atom(relation, all.clone()), vec![holds(links, all)], arity);
        self.add(id, Role::Extend(link), rule);
        Some(relation)
    }
}
