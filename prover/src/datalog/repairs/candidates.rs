//! The changes that could move a fact's truth: whatever moves it must make one of them.
//!
//! A true fact can only end if its proof does. A fact can only become truer if some instance does,
//! and then that instance has a first literal that has become truer, in any order of evaluation.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use whycert_certs::AxiomId;
use whycert_certs::datalog::Literal;

use crate::Error;
use crate::datalog::matcher::{Bindings, Matcher, Pattern};
use crate::datalog::{Evaluation, Truth};

/// The walk ends after looking at so many rows and literals, or on finding so many levers.
const WORK: usize = 200_000;
const MOST_LEVERS: usize = 4_000;

/// A change to the evaluated program, or several alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Lever {
    RemoveClause(AxiomId),
    RemoveRow(Pattern),
    /// Adding any one fact that matches.
    Add(Pattern),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Move {
    /// Some fact that matches becomes truer.
    Raise(Pattern),
    /// The fact becomes less true.
    Lower(Pattern),
    Pull(Lever),
}

/// What is to happen to the solutions of a body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Solutions {
    More,
    Fewer,
    Other,
}

/// The levers, those nearest to the goal first, and whether they are all.
pub(super) fn levers(evaluation: &mut Evaluation, goal: Move) -> Result<(Vec<Lever>, bool), Error> {
    let (seen, waiting) = Default::default();
    let (mut walk, mut levers) =
        (Walk { matcher: Matcher::new(evaluation), seen, waiting }, vec![]);
    walk.push(goal);
    while let Some(next) = walk.waiting.pop_front() {
        match next {
            Move::Pull(lever) => levers.push(lever),
            _ if walk.matcher.work > WORK || levers.len() > MOST_LEVERS => {
                walk.matcher.work += WORK
            }
            Move::Raise(pattern) => walk.raise(pattern)?,
            Move::Lower(fact) => walk.lower(fact)?,
        }
    }
    Ok((levers, walk.matcher.work <= WORK && walk.matcher.strays.is_empty()))
}

struct Walk<'m, 'a> {
    matcher: Matcher<'m, 'a>,
    seen: FxHashSet<Move>,
    waiting: VecDeque<Move>,
}

impl<'a> Walk<'_, 'a> {
    fn push(&mut self, next: Move) {
        // A change to the input is one step away, like the removal of the rule that reads it.
        let next = match next {
            Move::Raise(it) if !self.matcher.is_derived(it.relation) => Move::Pull(Lever::Add(it)),
            Move::Lower(it) if !self.matcher.is_derived(it.relation) => {
                Move::Pull(Lever::RemoveRow(it))
            }
            other => other,
        };
        if self.seen.insert(next.clone()) {
            self.waiting.push_back(next);
        }
    }

    fn raise(&mut self, pattern: Pattern) -> Result<(), Error> {
        if !pattern.is_open() && self.matcher.true_row(&pattern).is_some() {
            return Ok(());
        }
        let mut rules = self.matcher.rules_for(&pattern).into_iter();
        rules.try_for_each(|(id, bindings)| {
            self.vary(&self.matcher.rule(id).body, bindings, Solutions::More)
        })
    }

    fn lower(&mut self, fact: Pattern) -> Result<(), Error> {
        let row = fact.row().unwrap_or_default();
        let instances = if self.matcher.evaluation.truth(fact.relation, &row) == Truth::True {
            Vec::from_iter(self.matcher.support(fact.relation, &row)?)
        } else {
            self.matcher.rules_for(&fact)
        };
        if instances.is_empty() {
            self.push(Move::Pull(Lever::RemoveRow(fact)));
        }
        for (id, bindings) in instances {
            let rule = self.matcher.rule(id);
            self.vary(&rule.body, bindings, Solutions::Fewer)?;
            self.push(Move::Pull(Lever::RemoveClause(rule.clause)));
        }
        Ok(())
    }

    /// Evaluates the body, and queues for each look-up the moves that would change it as wanted.
    fn vary(
        &mut self,
        body: &'a [Literal],
        start: Bindings,
        wanted: Solutions,
    ) -> Result<(), Error> {
        let (gains, loses) = (wanted != Solutions::Fewer, wanted != Solutions::More);
        let mut stack = vec![(start, Vec::from_iter((0..).take(body.len())))];
        while let Some((bindings, mut remaining)) =
            stack.pop().filter(|_| self.matcher.work <= WORK)
        {
            let Some(place) = self.matcher.next(body, &remaining, &bindings) else { continue };
            let literal = &body[remaining.remove(place) as usize];
            match literal {
                Literal::Holds(atom) => self.look_up(Pattern::of(atom, &bindings), gains, loses),
                Literal::Lacks(atom) => self.look_up(Pattern::of(atom, &bindings), loses, gains),
                Literal::Aggregate(it) => {
                    self.vary(&it.body, bindings.clone(), Solutions::Other)?
                }
                _ => {}
            }
            let extensions = self.matcher.extend(literal, &bindings)?;
            stack.extend(extensions.into_iter().rev().map(|it| (it, remaining.clone())));
        }
        Ok(())
    }

    fn look_up(&mut self, pattern: Pattern, raises: bool, lowers: bool) {
        for row in self.matcher.rows(&pattern, if lowers { WORK } else { 0 }) {
            self.push(Move::Lower(Pattern::fact(pattern.relation, &row)));
        }
        if raises {
            self.push(Move::Raise(pattern));
        }
    }
}
