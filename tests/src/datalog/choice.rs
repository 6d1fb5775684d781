//! The reference for `choice-domain` and subsumption: every outcome, by adding one fact at a time.

use std::collections::BTreeSet;

use super::arithmetic::order;
use super::{Atom, Clause, Literal, Model, Program, Value};

/// The most sets of rows that the search tries.
const MOST_SETS: usize = 32;

/// Which facts of a relation exclude each other.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The relation's number.
    pub relation: usize,
    /// Two facts are rivals if they agree on all the columns of one of these.
    pub keys: Vec<Vec<usize>>,
    /// If there is one, a fact subsumes the rivals that have more in this column. Otherwise the keys
    /// are a `choice-domain`.
    pub least: Option<usize>,
}

type Rows = BTreeSet<Vec<Value>>;

impl Choice {
    fn excludes(&self, kept: &Rows, row: &[Value]) -> bool {
        kept.iter().any(|own| {
            let is_less =
                |at: usize| order(&own[at], &row[at]).flatten().is_some_and(|it| it.is_lt());
            self.keys.iter().any(|key| key.iter().all(|&at| own[at] == row[at]))
                && self.least.is_none_or(is_less)
        })
    }
}

impl Program {
    /// The model of each allowed outcome. `None` if one has a gap, or there are too many to try.
    pub fn outcomes(&self) -> Option<Vec<Model>> {
        let Some(choice) = &self.choice else {
            return Some(vec![self.model()]).filter(|it| it[0].gap.is_none());
        };
        let (mut seen, mut waiting, mut ends) =
            (BTreeSet::new(), vec![Rows::new()], BTreeSet::new());
        while let Some(kept) = waiting.pop() {
            if !seen.insert(kept.clone()) {
                continue;
            } else if seen.len() > MOST_SETS {
                return None;
            }
            let offered = &self.keeping(choice.relation, &kept)?.1 - &kept;
            let (excluded, open): (Rows, Rows) =
                offered.into_iter().partition(|it| choice.excludes(&kept, it));
            if open.is_empty() {
                let remains =
                    |it: &&Vec<Value>| choice.least.is_none() || !choice.excludes(&kept, it);
                ends.insert(Rows::from_iter(kept.iter().filter(remains).cloned()));
            }
            // A recursion may go on from a fact that is dominated.
            let next =
                open.into_iter().chain(excluded.into_iter().filter(|_| choice.least.is_some()));
            waiting.extend(next.map(|row| &kept | &[row].into()));
        }
        ends.iter().map(|rows| Some(self.keeping(choice.relation, rows)?.0)).collect()
    }

    /// The model if the relation has just these rows, and the rows that its clauses then offer.
    fn keeping(&self, relation: usize, rows: &Rows) -> Option<(Model, Rows)> {
        let (mut clauses, offer) = (self.clauses.clone(), self.relations.len());
        let heads = clauses.iter_mut().flat_map(|it| &mut it.heads);
        heads.filter(|it| it.relation == relation).for_each(|it| it.relation = offer);
        clauses.extend(rows.iter().map(|row| Clause::from(Atom::from((relation, row.clone())))));
        let mut model = self.evaluate(&Vec::from_iter(&clauses));
        let offered = model.depths.split_off(&(offer, Vec::new()));
        model.gap.is_none().then(|| (model, offered.into_keys().map(|it| it.1).collect()))
    }

    /// Whether another relation is in a recursion with this one. Under subsumption that one would
    /// read dominated facts, which [`Program::outcomes`] does not provide for.
    pub(super) fn shares_recursion(&self, relation: usize) -> bool {
        (0..self.relations.len())
            .any(|it| it != relation && self.reads(it, relation) && self.reads(relation, it))
    }

    /// Whether positive atoms lead from one relation to another.
    pub fn reads(&self, from: usize, to: usize) -> bool {
        let mut reached = BTreeSet::new();
        for clause in self.clauses.iter().cycle().take(self.clauses.len() * self.relations.len()) {
            if clause.heads.iter().any(|it| it.relation == from || reached.contains(&it.relation)) {
                reached.extend(clause.bodies.iter().flatten().filter_map(
                    |literal| match literal {
                        Literal::Holds(atom) => Some(atom.relation),
                        _ => None,
                    },
                ));
            }
        }
        reached.contains(&to)
    }
}
