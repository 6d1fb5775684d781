//! Moves some atoms of a body into a rule of their own, so that they are joined once.

use super::atom;
use crate::datalog::{
    Atom, Literal, MAX_ARITY, Program, Relation, RelationId, Rows, Rule, RuleId, Term, Variable,
};

impl Program {
    /// Applies a [`Rewrite::Prejoin`](super::Rewrite::Prejoin). Its relation and its rule come last.
    pub(super) fn prejoin(
        &mut self,
        rule: RuleId,
        aggregate: Option<u32>,
        positions: &[u32],
    ) -> Option<()> {
        let Rule { clause, head, body, .. } = self.rules.get_mut(rule.index())?;
        let (body, mut used): (_, Vec<Term>) = match aggregate {
            None => (body, head.terms.clone()),
            Some(position) => {
                let Literal::Aggregate(it) = body.get_mut(position as usize)? else { return None };
                let variables = it.inputs.iter().chain(&it.distinct).map(|&it| Term::Variable(it));
                (&mut it.body, variables.chain([it.value]).collect())
            }
        };
        (positions.len() <= MAX_ARITY).then_some(())?;
        let mut position = 0..;
        let is_moved = |_: &mut Literal| position.next().is_some_and(|it| positions.contains(&it));
        let mut moved = Vec::from_iter(body.extract_if(.., is_moved));
        (moved.len() == positions.len()).then_some(())?;
        used.extend(body.iter().flat_map(Literal::outer_terms));

        // The positive atoms must bind every variable, which is renumbered by its place here.
        moved.sort_by_key(|it| matches!(it, Literal::Lacks(_)));
        let mut variables = Vec::<Term>::new();
        for literal in &mut moved {
            let (binds, terms) = match literal {
                Literal::Holds(atom) => (true, &mut atom.terms),
                Literal::Lacks(atom) => (false, &mut atom.terms),
                _ => return None,
            };
            for term in terms.iter_mut().filter(|it| matches!(it, Term::Variable(_))) {
                if binds && variables.len() < MAX_ARITY && !variables.contains(term) {
                    variables.push(*term);
                }
                *term = Term::Variable(variables.iter().position(|it| it == term)? as Variable);
            }
        }
        let count = variables.len() as u32;
        let (columns, terms): (Vec<_>, Vec<_>) =
            (0..).zip(variables).filter(|it| used.contains(&it.1)).unzip();

        let (relation, arity) = (RelationId::from_index(self.relations.len()), terms.len() as u32);
        body.insert(0, Literal::Holds(Atom { relation, terms }));
        let (clause, name) = (*clause, self.relations[head.relation].name.clone());
        self.relations.push(Relation { name, arity, given: Rows::default() });
        let head = atom(relation, columns);
        self.rules.push(Rule { clause, head, body: moved, variables: count, locals: 0 });
        Some(())
    }
}
