//! In `p(X, Z) :- e(X, Y), p(Y, Z)`, the answers for `Y` are those for `X` as they are. So one relation
//! can follow the calls from `X`, and only `X` needs to have the answers listed.

use super::{Rewriter, Role, atom, holds, variable_terms};
use crate::datalog::{Atom, Literal, RelationId, Rule, Term, Value};

/// A relation, and the columns in which it passes answers on.
pub type Member = (RelationId, Vec<u32>);

/// The position of the rule's first tail call, and the place of the member that it calls. That is a
/// positive atom which has the head's terms of the columns `passed` in the member's own. They must be
/// variables that occur nowhere else, and the rule must have no aggregate.
pub fn tail_call(rule: &Rule, passed: &[u32], members: &[Member]) -> Option<(usize, usize)> {
    let answers = split(&rule.head, passed).0;
    let terms = || rule.body.iter().flat_map(Literal::outer_terms).chain(rule.head.terms.clone());
    let is_private = |&term: &Term| {
        matches!(term, Term::Variable(_)) && terms().filter(|&it| it == term).count() == 2
    };
    let has_aggregate =
        rule.locals > 0 || rule.body.iter().any(|it| matches!(it, Literal::Aggregate(_)));
    (!has_aggregate && answers.iter().all(is_private)).then_some(())?;
    rule.body.iter().enumerate().find_map(|(position, literal)| {
        let Literal::Holds(atom) = literal else { return None };
        let calls = |it: &Member| it.0 == atom.relation && split(atom, &it.1).0 == answers;
        Some((position, members.iter().position(calls)?))
    })
}

/// The terms in the columns `passed`, in that order, and those in the others.
fn split(atom: &Atom, passed: &[u32]) -> (Vec<Term>, Vec<Term>) {
    let others = (0..).zip(&atom.terms).filter(|it| !passed.contains(&it.0)).map(|it| *it.1);
    (passed.iter().map(|&it| atom.terms[it as usize]).collect(), others.collect())
}

impl Rewriter<'_> {
    pub(super) fn tail_calls(&mut self, members: &[Member]) -> Option<RelationId> {
        let (root, root_passed) =
            members.first().filter(|_| members.len() <= super::MAX_REWRITES)?;
        let mut widths = Vec::new();
        for (place, (relation, passed)) in members.iter().enumerate() {
            let arity = self.source.relations.get(relation.index())?.arity;
            let is_new = |at: usize| passed[at] < arity && !passed[..at].contains(&passed[at]);
            let fits = passed.len() == root_passed.len() && (0..passed.len()).all(is_new);
            (fits && members[..place].iter().all(|it| it.0 != *relation)).then_some(())?;
            widths.push(arity as usize - passed.len());
        }
        // By member: the root's other columns, and then those of a call that they lead to.
        let calls =
            Vec::from_iter(widths.iter().map(|width| self.relation(*root, widths[0] + width)));
        let first_rule = self.rules_of(*root).next()?.0;
        for (place, (relation, passed)) in members.iter().enumerate() {
            let mut rules = Vec::from_iter(
                self.rules_of(*relation).map(|it| (it.0, it.1.clone(), Role::Return)),
            );
            let own = &self.source.relations[*relation];
            if own.given.count > 0 {
                let (all, clause) = (0..own.arity, self.source.rules[first_rule].clause);
                let (head, body) =
                    (atom(*relation, all.clone()), vec![holds(self.copy(*relation), all)]);
                let rule = Rule { clause, head, body, variables: own.arity, locals: 0 };
                rules.push((first_rule, rule, Role::Copy));
            }
            for (id, mut rule, mut role) in rules {
                let (answers, own) = split(&rule.head, passed);
                // The new variables must be the rule's own, so it can have no local ones.
                (rule.locals == 0).then_some(())?;
                let start = variable_terms(rule.variables..rule.variables + widths[0] as u32);
                let mut after_calls;
                if let Some((position, callee)) = tail_call(&rule, passed, members) {
                    let Literal::Holds(call) = rule.body.remove(position) else { return None };
                    // The answers' variables keep their numbers, and so need some value.
                    rule.body.extend(
                        answers.iter().map(|&it| Literal::Equal(it, Term::Value(Value(0)))),
                    );
                    let next = split(&call, &members[callee].1).1;
                    let head = |from: &[Term]| Atom {
                        relation: calls[callee],
                        terms: [from, &next].concat(),
                    };
                    (rule.head, after_calls, role) =
                        (head(&own), head(&start), Role::Call(position as u32));
                } else {
                    after_calls = Atom { relation: *root, terms: start.clone() };
                    let mut placed = Vec::from_iter(root_passed.iter().zip(answers));
                    placed.sort_by_key(|it| it.0);
                    placed
                        .into_iter()
                        .for_each(|(&at, it)| after_calls.terms.insert(at as usize, it));
                }
                if place == 0 && role != Role::Copy {
                    self.add(
                        id,
                        if role == Role::Return { Role::Same } else { role },
                        rule.clone(),
                    );
                }
                let so_far = Atom { relation: calls[place], terms: [start, own].concat() };
                rule.body.insert(0, Literal::Holds(so_far));
                let variables = rule.variables + widths[0] as u32;
                self.add(id, role, Rule { head: after_calls, variables, ..rule });
            }
        }
        Some(*root)
    }
}
