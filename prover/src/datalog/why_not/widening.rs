//! Gives the search the facts that it needs, which may be more than the goals demand.
//!
//! 1. The goals' own evaluation will do, if the search never looks past it.
//! 2. Otherwise all that they depend on is derived whole, if that is not too much.
//! 3. Otherwise rounds of search and evaluation take turns. Each derives what the one before has
//!    looked for in vain: a whole relation if that is small, and else just those patterns.

use rustc_hash::FxHashSet;
use whycert_certs::GoalId;
use whycert_certs::datalog::{Atom, Program, Questions, RelationId, Term};

use super::likelihood::Odds;
use super::{WhyNot, afresh, explain_each, has_answer};
use crate::datalog::matcher::{Matcher, Pattern};
use crate::datalog::{Evaluation, demand};
use crate::{Budget, Error};

/// An evaluation may derive so many facts, and so many more for each axiom: whole, and in a round.
const FACTS: usize = 1 << 19;
const WHOLE_FACTS_PER_AXIOM: usize = 64;
const ROUND_FACTS_PER_AXIOM: usize = 8;
const MOST_ROUNDS: usize = 6;
/// The most evaluations that the rounds start, and that may fail.
const MOST_TRIES: usize = 24;
const MOST_FAILURES: usize = 6;

type Accounts = Vec<Option<WhyNot>>;

impl Evaluation<'_> {
    /// Why each of these goals has no instance that is true or undefined; none for one that has.
    pub fn why_not(&mut self, goals: &[GoalId], budget: &Budget) -> Result<Accounts, Error> {
        let (program, questions) = (self.store.program, self.questions);
        let (atoms, odds) = (atoms(questions, goals), Odds::new(program, &questions.constants));
        // Another evaluation might choose otherwise.
        let is_final = !program.choices.is_empty();
        let (accounts, strays) = explain_each(self, &atoms, &odds, is_final)?;
        if strays.is_empty() || is_final {
            return Ok(accounts);
        }
        let is_needed = self.dependencies.components.reach(atoms.iter().map(|it| it.relation));
        let needed = RelationId::below(program.relations.len()).filter(|&it| is_needed[it]);
        let needed = Vec::from_iter(needed.map(|it| demand::whole(program, it)));
        let limited = limited(program, budget, WHOLE_FACTS_PER_AXIOM);
        if let Some(mut whole) = evaluated(program, questions, &needed, &limited)? {
            return Ok(explain_each(&mut whole, &atoms, &odds, true)?.0);
        }
        let mut matcher = Matcher::new(self);
        let is_false = Vec::from_iter(atoms.iter().map(|it| !has_answer(&mut matcher, it)));
        let failed = Vec::from_iter(goals.iter().zip(&is_false).filter(|it| *it.1).map(|it| *it.0));
        let mut accounts = afresh(program, questions, &failed, budget)?.into_iter();
        Ok(is_false.into_iter().map(|it| if it { accounts.next()? } else { None }).collect())
    }
}

pub(super) fn atoms<'a>(questions: &'a Questions, goals: &[GoalId]) -> Vec<&'a Atom> {
    goals.iter().map(|&it| &questions.goals[it as usize].atom).collect()
}

fn limited(program: &Program, budget: &Budget, per_axiom: usize) -> Budget {
    let max_facts = budget.max_facts.min(FACTS + per_axiom * program.axiom_count());
    Budget { max_facts, ..budget.clone() }
}

/// None if the atoms' facts are too many, endless or without a value.
fn evaluated<'a>(
    program: &'a Program,
    questions: &'a Questions,
    atoms: &[Atom],
    budget: &Budget,
) -> Result<Option<Evaluation<'a>>, Error> {
    match Evaluation::for_atoms(program, questions, &Vec::from_iter(atoms), budget) {
        Err(Error::Stopped) => Err(Error::Stopped),
        result => Ok(result.ok()),
    }
}

/// The goals have no instance that is true or undefined. The `large` relations are not tried whole.
pub(super) fn in_rounds(
    program: &Program,
    questions: &Questions,
    goals: &[GoalId],
    large: &[RelationId],
    budget: &Budget,
) -> Result<Accounts, Error> {
    let budget = limited(program, budget, ROUND_FACTS_PER_AXIOM);
    let evaluation = Evaluation::for_atoms(program, questions, &[], &budget)?;
    let refused = large.iter().map(|&it| demand::whole(program, it)).collect();
    let mut rounds =
        Rounds { evaluation, budget, demanded: Vec::new(), refused, tries: 0, failures: 0 };
    let (atoms, odds, mut round) =
        (atoms(questions, goals), Odds::new(program, &questions.constants), 0);
    loop {
        let (accounts, strays) = explain_each(&mut rounds.evaluation, &atoms, &odds, true)?;
        round += 1;
        if round == MOST_ROUNDS || !rounds.widen(&strays)? {
            return Ok(accounts);
        }
    }
}

struct Rounds<'a> {
    /// That of the `demanded` atoms.
    evaluation: Evaluation<'a>,
    budget: Budget,
    demanded: Vec<Atom>,
    refused: FxHashSet<Atom>,
    tries: usize,
    failures: usize,
}

impl Rounds<'_> {
    /// Derives what it can of the patterns, and says whether that is anything.
    fn widen(&mut self, strays: &[Pattern]) -> Result<bool, Error> {
        let (program, before) = (self.evaluation.store.program, self.demanded.len());
        let mut strays = Vec::from_iter(strays.iter().map(|it| (it.is_open(), self.atom(it))));
        strays.sort_by_key(|it| it.1.relation);
        for own in strays.chunk_by(|a, b| a.1.relation == b.1.relation) {
            if self.demand(vec![demand::whole(program, own[0].1.relation)])? {
                continue;
            }
            for is_open in [true, false] {
                self.demand(
                    own.iter().filter(|it| it.0 == is_open).map(|it| it.1.clone()).collect(),
                )?;
            }
        }
        Ok(self.demanded.len() > before)
    }

    /// A computed constant has another value in the next evaluation, so its column is left open.
    fn atom(&self, pattern: &Pattern) -> Atom {
        let term = |(column, cell): (u32, &Option<_>)| {
            let fixed = cell.filter(|&it| self.evaluation.computed(it).is_none());
            fixed.map_or(Term::Variable(column), Term::Value)
        };
        Atom { relation: pattern.relation, terms: (0..).zip(&pattern.cells).map(term).collect() }
    }

    fn demand(&mut self, mut atoms: Vec<Atom>) -> Result<bool, Error> {
        atoms.retain(|it| !self.refused.contains(it));
        if atoms.is_empty() || self.tries == MOST_TRIES || self.failures == MOST_FAILURES {
            return Ok(false);
        }
        self.tries += 1;
        let (program, all) = (self.evaluation.store.program, [&self.demanded[..], &atoms].concat());
        let Some(wider) = evaluated(program, self.evaluation.questions, &all, &self.budget)? else {
            self.refused.extend(atoms);
            self.failures += 1;
            return Ok(false);
        };
        (self.evaluation, self.demanded) = (wider, all);
        Ok(true)
    }
}
