//! Why a fact is false: how far each rule that could conclude it gets. This is the prover's word.

use whycert_certs::datalog::{Atom, Literal, Rule, RuleId, Term, Value, Variable};
use whycert_certs::{GoalId, Lists};

use super::body::{self, Bound};
use super::join::{Call, Ordering, Plan, Query, Runner, Scope};
use super::{Evaluation, Truth};
use crate::Error;

/// How many levels of missing facts are explained.
const LEVELS: usize = 3;
/// Once so many rules have been tried for one goal, no further missing fact is explained.
const MOST_ATTEMPTS: usize = 200;

/// An atom that no true fact matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    /// Its terms are values or [`Term::Any`].
    pub atom: Atom,
    /// One for each rule whose head matches it.
    pub attempts: Vec<Attempt>,
}

/// The longest start of a rule's body that can be made true, in the order of evaluation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// The rule.
    pub rule: RuleId,
    /// For each of its variables, the value that the head and the satisfied literals give it.
    pub bindings: Vec<Option<Value>>,
    /// The positions of the literals that are true.
    pub satisfied: Vec<u32>,
    /// The position of the next literal, which is not true however those are satisfied.
    pub failed: u32,
    /// Why, if that literal needs a derived fact which is not already being explained.
    pub cause: Option<Missing>,
}

impl Evaluation<'_> {
    /// Why a goal is false. None if it is not, or has variables. `written` lists, for each rule, the
    /// positions of its literals in the order in which the user wrote them.
    pub fn why_not(&self, goal: GoalId, written: &Lists<u32>) -> Result<Option<Missing>, Error> {
        match self.ground(goal) {
            Some((relation, row)) if self.truth(relation, &row) == Truth::False => {
                let atom = self.questions.goals[goal as usize].atom.clone();
                let (runner, path) = (Runner::default(), Vec::new());
                Explainer { evaluation: self, written, runner, path, attempts: 0 }
                    .explain(atom)
                    .map(Some)
            }
            _ => Ok(None),
        }
    }
}

struct Explainer<'a> {
    evaluation: &'a Evaluation<'a>,
    written: &'a Lists<u32>,
    runner: Runner,
    /// The atoms that are being explained.
    path: Vec<Atom>,
    attempts: usize,
}

impl Explainer<'_> {
    fn explain(&mut self, atom: Atom) -> Result<Missing, Error> {
        let Evaluation { store, dependencies, demands, .. } = self.evaluation;
        let values: Vec<_> = atom.terms.iter().map(|&term| body::value(term, &[])).collect();
        // Only the orders of a demand that covers the atom stay within what was evaluated.
        let covering = demands.on(atom.relation).find(|(columns, demand)| {
            let key: Option<Vec<_>> = columns.iter().map(|&it| values[it as usize]).collect();
            key.is_some_and(|key| {
                demand.keys.is_none_or(|it| store.table(it).rows.find(&key).is_some())
            })
        });
        let orders = covering.map_or(&[][..], |(_, demand)| &demand.orders);
        self.path.push(atom.clone());
        let mut attempts = Vec::new();
        for (&id, order) in dependencies.rules.of(atom.relation).iter().zip(orders) {
            let head = &store.program.rules[id as usize].head;
            if let Some((inputs, values)) = body::unify(&head.terms, values.iter().copied()) {
                attempts.extend(self.attempt(id, order.as_deref(), &inputs, &values)?);
            }
        }
        self.path.pop();
        Ok(Missing { atom, attempts })
    }

    fn attempt(
        &mut self,
        id: RuleId,
        order: Option<&[u32]>,
        inputs: &[Variable],
        values: &[Value],
    ) -> Result<Option<Attempt>, Error> {
        self.attempts += 1;
        let rule = &self.evaluation.store.program.rules[id as usize];
        let query =
            Query { inputs, certain: true, ..Query::new(&rule.body, body::width(rule), &[]) };
        let mut order =
            order.map_or_else(|| reading_order(&query, self.written.of(id)), <[u32]>::to_vec);
        // A start of `good` literals can be satisfied, and one of `bad` cannot.
        let (mut good, mut bad) = (0, order.len() + 1);
        let mut bindings = self.satisfy(rule, &query, &[], values)?.unwrap_or_default();
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            match self.satisfy(rule, &query, &order[..middle], values)? {
                Some(found) => (good, bindings) = (middle, found),
                None => bad = middle,
            }
        }
        let Some(&failed) = order.get(good) else { return Ok(None) };
        order.truncate(good);
        order.sort_unstable();
        let cause = match &rule.body[failed as usize] {
            Literal::Holds(atom) => self.explain_premise(atom, &bindings)?,
            _ => None,
        };
        Ok(Some(Attempt { rule: id, bindings, satisfied: order, failed, cause }))
    }

    fn explain_premise(
        &mut self,
        atom: &Atom,
        bindings: &[Option<Value>],
    ) -> Result<Option<Missing>, Error> {
        let terms = atom.terms.iter().map(|&term| match term {
            Term::Variable(it) => bindings[it as usize].map_or(Term::Any, Term::Value),
            other => other,
        });
        let atom = Atom { relation: atom.relation, terms: terms.collect() };
        // With a repeated variable or an undefined fact, the pattern does have matches.
        let pattern: Vec<_> = atom.terms.iter().map(|&term| body::value(term, &[])).collect();
        let is_worth_it = self.evaluation.dependencies.is_derived(atom.relation)
            && self.path.len() < LEVELS
            && self.attempts < MOST_ATTEMPTS
            && !self.path.contains(&atom)
            && self.evaluation.store.table(atom.relation).matching(&pattern).next().is_none();
        is_worth_it.then(|| self.explain(atom)).transpose()
    }

    /// The values of the rule's variables in one solution of some of its literals.
    fn satisfy(
        &mut self,
        rule: &Rule,
        query: &Query,
        order: &[u32],
        inputs: &[Value],
    ) -> Result<Option<Vec<Option<Value>>>, Error> {
        let mut bound = Bound::new(query.width, query.inputs);
        order.iter().for_each(|&position| bound.pass(&rule.body[position as usize]));
        let variables = body::all_variables(rule);
        let outputs: Vec<Term> = variables.iter().copied().filter(|&it| bound.has(it)).collect();
        let scope = Scope::of(&self.evaluation.store);
        let plan = Plan::new(scope, &Query { outputs: &outputs, ..*query }, order);
        let found = self.runner.first(scope, &plan, Call { inputs, ..Call::WHOLE })?;
        Ok(found.map(|found| {
            let mut found = found.iter().copied();
            variables.iter().map(|&it| bound.has(it).then(|| found.next()).flatten()).collect()
        }))
    }
}

/// The atoms as they are written, except that one with something bound comes before one without.
fn reading_order(query: &Query, written: &[u32]) -> Vec<u32> {
    Ordering::new(query, false).finish(|ordering, position, atom| {
        (
            ordering.bound.columns(atom).next().is_none(),
            written.iter().position(|&it| it == position),
        )
    })
}
