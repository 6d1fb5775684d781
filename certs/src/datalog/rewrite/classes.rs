//! An equivalence as its classes: two values are equivalent if they have a root in common.

use super::{Classes, Rewriter, Role, Transitivity, atom, holds};
use crate::datalog::{Aggregate, Atom, Fold, Literal, RelationId, Rule, RuleId, Term};

impl Rewriter<'_> {
    pub(super) fn classes(&mut self, id: RuleId) -> Option<RelationId> {
        let rule = self.source.rules.get(id.index())?;
        let (shape, relation) = (Transitivity::of(rule)?, rule.head.relation);
        let is_symmetric = self.rules_of(relation).any(|it| shape.is_symmetry(it.1));
        (is_symmetric && rule.head.terms.len() == 2 && rule.body.len() == 2).then_some(())?;
        let links = self.links(id, shape);
        let [roots, members, gap] = [1, 2, 0].map(|arity| self.relation(relation, arity));
        let (x, y, root) = (0, 1, 2);
        let rootless =
            Literal::Lacks(Atom { relation: members, terms: vec![Term::Variable(x), Term::Any] });
        for (head, body, variables) in [
            (atom(members, [x, x]), vec![holds(roots, [x]), holds(links, [x, y])], 2),
            (atom(members, [y, root]), vec![holds(members, [x, root]), holds(links, [x, y])], 3),
            (atom(gap, []), vec![holds(links, [x, y]), rootless], 2),
            (atom(relation, [x, y]), vec![holds(members, [x, root]), holds(members, [y, root])], 3),
        ] {
            self.add_new(id, Role::Class, head, body, variables);
        }
        self.new.classes.push(Classes { relation, links, roots, members, gap });
        Some(relation)
    }
}

/// Replaces each positive atom of an equivalence by two for its members, so that no pair is listed.
pub(super) fn unfold(rule: &mut Rule, classes: &[Classes]) {
    let mut unfolder = Unfolder { classes, next: rule.variables + rule.locals };
    unfolder.body(&mut rule.body);
    rule.locals = unfolder.next - rule.variables;
}

struct Unfolder<'a> {
    classes: &'a [Classes],
    /// The first variable that the rule does not use.
    next: u32,
}

impl Unfolder<'_> {
    fn variable(&mut self) -> u32 {
        self.next += 1;
        self.next - 1
    }

    fn body(&mut self, body: &mut Vec<Literal>) {
        for mut literal in std::mem::take(body) {
            if let Literal::Aggregate(aggregate) = &mut literal {
                let is_pair = aggregate.body.len() == 1;
                self.body(&mut aggregate.body);
                if is_pair && aggregate.body.len() == 2 {
                    self.share(aggregate);
                }
            }
            if let Literal::Holds(atom) = &literal
                && let Some(classes) = self.classes.iter().find(|it| it.relation == atom.relation)
            {
                let root = Term::Variable(self.variable());
                let member = |&term| Atom { relation: classes.members, terms: vec![term, root] };
                body.extend(atom.terms.iter().map(member).map(Literal::Holds));
            } else {
                body.push(literal);
            }
        }
    }

    /// Makes an aggregate over the class of its one input an aggregate by the root, which is the
    /// same for the whole class.
    fn share(&mut self, outer: &mut Aggregate) -> Option<()> {
        let &[input] = &outer.inputs[..] else { return None };
        let has_input = |it: &Literal| it.outer_terms().any(|it| it == Term::Variable(input));
        let own = outer.body.iter().position(has_input)?;
        let Term::Variable(root) = outer.body[own].outer_terms().last()? else { return None };
        let is_used = has_input(&outer.body[1 - own])
            || outer.value == Term::Variable(input)
            || outer.distinct.contains(&input);
        (!is_used && matches!(outer.fold, Fold::Sum | Fold::Min | Fold::Max)).then_some(())?;
        let (result, body) = (Term::Variable(self.variable()), vec![outer.body.remove(1 - own)]);
        let (distinct, value) = (std::mem::take(&mut outer.distinct), outer.value);
        let inner =
            Aggregate { fold: outer.fold, inputs: vec![root], body, distinct, value, result };
        outer.body.push(Literal::Aggregate(inner));
        outer.value = result;
        Some(())
    }
}
