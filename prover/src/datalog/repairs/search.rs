//! Three ways to find repairs, each tried where the one before falls short.
//!
//! 1. To end goals: the hitting sets of their justifications, with absences counted as axioms. If
//!    they are all repairs, the kernel can be shown that there is no other.
//! 2. To make goals hold: do what why-not finds likeliest, until they do.
//! 3. A hitting-set tree, breadth first. A node is a changed program, and its children are its levers.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{Aim, ChangeId, Program, Questions, Value};
use whycert_certs::{Blockers, Coverage, GoalId, Lists};

use super::candidates::{Lever, Move, levers};
use super::changes::Changes;
use super::{Admits, Repairs};
use crate::datalog::grounding::Grounding;
use crate::datalog::matcher::Pattern;
use crate::datalog::why_not::{End, Subject};
use crate::datalog::{Evaluation, Tracer, Truth};
use crate::explain::{Explainer, Kind, Request, Wanted};
use crate::{Budget, Error};

/// The changed programs may derive this share of [`Budget::max_facts`] between them. Each counts
/// for so many facts more, and for this share of its axioms.
const SHARE_OF_FACTS: usize = 4;
const FACTS_PER_TRIAL: usize = 2_000;
const SHARE_OF_AXIOMS: usize = 2;
/// More blockers than this, each with its derivation, would take the kernel too long.
const MOST_BLOCKERS: usize = 2_000;
const MOST_HITTING_SETS: usize = 20_000;
/// Why-not is asked for no more changes than this.
const LONGEST_DIVE: usize = 64;

type Set = Vec<ChangeId>;

/// A set that is no repair. Its child by one lever leaves the earlier ones to their own children.
struct Branch {
    set: Set,
    levers: Vec<ChangeId>,
    barred: Vec<ChangeId>,
}

pub(super) struct Search<'a> {
    program: &'a Program,
    /// With no constants, since each changed program has them in its own table.
    goals: Questions,
    aim: Aim,
    request: &'a Request,
    budget: &'a Budget,
    changes: Changes<'a>,
    /// Whether each set that has been evaluated meets the aim.
    known: FxHashMap<Set, bool>,
    facts_left: usize,
    found: Vec<Set>,
    is_exhaustive: bool,
}

impl<'a> Search<'a> {
    pub fn run(
        program: &'a Program,
        questions: &'a Questions,
        aim: Option<Aim>,
        (request, admits): (&'a Request, Admits<'a>),
        budget: &'a Budget,
    ) -> Result<Repairs, Error> {
        let tracer = Tracer::through_negation(program, questions, budget)?;
        let all_fail = unmet(&tracer.evaluation, Aim::Fail).is_none();
        let aim = aim.unwrap_or(if all_fail { Aim::Hold } else { Aim::Fail });
        let is_met = unmet(&tracer.evaluation, aim).is_none();
        let mut search = Search {
            program,
            goals: Questions { constants: Vec::new(), goals: questions.goals.clone() },
            aim,
            request,
            budget,
            changes: Changes::new(program, questions, &request.keep, admits),
            known: FxHashMap::from_iter([(Vec::new(), is_met)]),
            // One repair is worth looking for, however large the model is.
            facts_left: (budget.max_facts / SHARE_OF_FACTS).max(16 * tracer.evaluation.facts()),
            found: Vec::from_iter(is_met.then(Vec::new)),
            is_exhaustive: true,
        };
        let coverage = match if is_met { Ok(Coverage::Some) } else { search.search(tracer) } {
            Err(error) if search.found.is_empty() && error == Error::Stopped => return Err(error),
            Err(_) => {
                search.is_exhaustive = false;
                Coverage::Some
            }
            Ok(coverage) => coverage,
        };
        Ok(search.finish(coverage, questions.constants.len()))
    }

    fn limit(&self) -> usize {
        self.request.wanted.limit()
    }

    fn cost_of_trial(&self) -> usize {
        FACTS_PER_TRIAL + self.program.axiom_count() / SHARE_OF_AXIOMS
    }

    fn search(&mut self, tracer: Tracer) -> Result<Coverage, Error> {
        if self.aim == Aim::Fail {
            if let Some(coverage) = self.hit_justifications(tracer)? {
                return Ok(coverage);
            }
        } else {
            drop(tracer);
            self.dive()?;
            let is_least = self.found.iter().any(|it| it.len() == 1);
            if !self.found.is_empty()
                && (self.request.wanted == Wanted::One || is_least && self.limit() == 1)
            {
                self.is_exhaustive = false;
                return Ok(Coverage::Some);
            }
        }
        self.grow_tree().map(|()| Coverage::Some)
    }

    /// Evaluates the changed program, and has `look` at it. None if it has no model, as when an added
    /// fact leads to a division by zero.
    fn trial<T>(
        &mut self,
        set: &[ChangeId],
        look: impl FnOnce(&mut Changes, &mut Evaluation, Option<GoalId>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let spent = Error::TooManyFacts(self.budget.max_facts);
        self.facts_left = self.facts_left.checked_sub(self.cost_of_trial()).ok_or(spent.clone())?;
        let program = self.program.changed(set, &self.changes.added, &self.changes.constants);
        let max_facts = self.facts_left.min(self.budget.max_facts);
        let budget = Budget { max_facts, progress: None, ..self.budget.clone() };
        let mut evaluation = match Evaluation::for_goals(&program, &self.goals, &budget) {
            Ok(evaluation) => evaluation,
            Err(Error::Stopped) => return Err(Error::Stopped),
            Err(Error::TooManyFacts(_)) => return Err(spent),
            Err(_) => {
                self.is_exhaustive = false;
                return Ok(None);
            }
        };
        self.facts_left = self.facts_left.saturating_sub(evaluation.facts());
        let unmet = unmet(&evaluation, self.aim);
        self.known.insert(set.to_vec(), unmet.is_none());
        look(&mut self.changes, &mut evaluation, unmet).map(Some)
    }

    fn is_repair(&mut self, set: &[ChangeId]) -> Result<Option<bool>, Error> {
        match self.known.get(set) {
            Some(&is_repair) => Ok(Some(is_repair)),
            None => self.trial(set, |_, _, unmet| Ok(unmet.is_none())),
        }
    }

    /// Leaves changes out of a repair while it stays one, and lists what remains.
    fn list(&mut self, mut set: Set) -> Result<(), Error> {
        let mut position = 0;
        while position < set.len() {
            let smaller = [&set[..position], &set[position + 1..]].concat();
            match self.is_repair(&smaller)? {
                Some(true) => (set, position) = (smaller, 0),
                Some(false) => position += 1,
                None => return Ok(()),
            }
        }
        if !self.found.iter().any(|it| contains(&set, it)) {
            self.found.retain(|it| !contains(it, &set));
            self.found.push(set);
        }
        Ok(())
    }

    /// None unless the hitting sets are all repairs.
    fn hit_justifications(&mut self, tracer: Tracer) -> Result<Option<Coverage>, Error> {
        let goals = Vec::from_iter((0..).take(self.goals.goals.len()));
        // Under a negation of a derived fact, the graph would be large and of no use.
        let is_under =
            self.program.under_negation(self.goals.goals.iter().map(|it| it.atom.relation));
        if self.program.rules.iter().any(|rule| is_under[rule.head.relation]) {
            return Ok(None);
        }
        let grounding = match Grounding::new(&tracer, &goals) {
            Err(Error::TooManyFacts(_)) => return Ok(None),
            grounding => grounding?,
        };
        let grounding = grounding.with_absences(self.program, |pattern| {
            let fact = self.changes.imported(pattern, |value| tracer.evaluation.computed(value));
            self.changes.addition((fact.relation, fact.row()?))
        });
        drop(tracer);
        let wanted = match self.request.wanted {
            Wanted::All | Wanted::UpTo(_) => Wanted::UpTo(self.limit().min(MOST_HITTING_SETS)),
            other => other,
        };
        let (keep, order) = (self.request.keep.clone(), self.request.order.clone());
        let request = Request { wanted, keep, order, ..Request::default() };
        let answer =
            Explainer::new(Kind::Repairs, &request, self.budget).explain(&grounding.inferences)?;
        for set in answer.sets.iter() {
            if self.is_repair(set)? != Some(true) {
                return Ok(None);
            }
            // Each smaller set leaves a justification standing, and will need a trial to show it.
            let trials = set.len() * self.cost_of_trial();
            self.facts_left = self.facts_left.saturating_sub(trials * usize::from(set.len() > 1));
            self.found.push(set.to_vec());
        }
        self.is_exhaustive = matches!(answer.coverage, Coverage::All(_) | Coverage::AllBySweep(_));
        Ok(Some(match answer.coverage {
            Coverage::All(ref it) | Coverage::Smallest(ref it)
                if it.sets.len() <= MOST_BLOCKERS =>
            {
                answer.coverage
            }
            _ => Coverage::Some,
        }))
    }

    fn dive(&mut self) -> Result<(), Error> {
        let (mut set, budget) = (Set::new(), self.budget);
        while set.len() <= LONGEST_DIVE {
            let next = self.trial(&set, |changes, evaluation, unmet| {
                let Some(goal) = unmet else { return Ok(None) };
                let Some(why_not) = evaluation.why_not(&[goal], budget)?.pop().flatten() else {
                    return Ok(None);
                };
                let fixed = evaluation.store.program.constants.len();
                let computed =
                    |value: Value| why_not.constants.get(value.position()?.checked_sub(fixed)?);
                let mut causes = why_not.causes.iter().map(|&cause| &why_not.nodes[cause]);
                Ok(causes.find_map(|cause| {
                    let ids = match (&cause.subject, &cause.end) {
                        (Subject::Holds(fact), Some(End::Given(_))) => {
                            changes.of(Lever::RemoveRow(fact.clone()), &set, evaluation)
                        }
                        (_, Some(End::Stated(clause))) => {
                            changes.of(Lever::RemoveClause(*clause), &set, evaluation)
                        }
                        (Subject::Lacks(pattern), Some(End::NotGiven(_))) => {
                            let pattern = changes.imported(pattern.clone(), computed);
                            changes.additions(&pattern)
                        }
                        _ => Vec::new(),
                    };
                    ids.into_iter().find(|id| !set.contains(id))
                }))
            })?;
            match next.flatten() {
                Some(change) => set = with(&set, change),
                None if self.known.get(&set) == Some(&true) => return self.list(set),
                None => break,
            }
        }
        Ok(())
    }

    fn grow_tree(&mut self) -> Result<(), Error> {
        let mut waiting = VecDeque::from_iter(self.visit(Set::new(), Vec::new())?);
        while let Some(Branch { set, levers, mut barred }) = waiting.pop_front() {
            for change in levers {
                // Only once the tree has come to their size are sets sure to be among the smallest.
                if self.found.iter().filter(|it| it.len() <= set.len() + 1).count() >= self.limit()
                {
                    self.is_exhaustive = false;
                    return Ok(());
                }
                let child = with(&set, change);
                if !self.found.iter().any(|it| contains(&child, it)) {
                    waiting.extend(self.visit(child, barred.clone())?);
                }
                barred.push(change);
            }
        }
        self.is_exhaustive &= !self.changes.has_skipped;
        Ok(())
    }

    /// Lists the set if it is a repair, and else finds its levers.
    fn visit(&mut self, set: Set, barred: Vec<ChangeId>) -> Result<Option<Branch>, Error> {
        let aim = self.aim;
        let found = self.trial(&set, |changes, evaluation, unmet| {
            let Some(goal) = unmet else { return Ok(None) };
            let fact = Pattern::of(&evaluation.questions.goals[goal as usize].atom, &[]);
            let goal = if aim == Aim::Hold { Move::Raise(fact) } else { Move::Lower(fact) };
            let (levers, are_all) = levers(evaluation, goal)?;
            let mut seen = FxHashSet::from_iter(set.iter().chain(&barred).copied());
            let ids = levers.into_iter().flat_map(|lever| changes.of(lever, &set, evaluation));
            Ok(Some((Vec::from_iter(ids.filter(|&id| seen.insert(id))), are_all)))
        })?;
        match found {
            Some(Some((levers, are_all))) => {
                self.is_exhaustive &= are_all;
                self.facts_left = self.facts_left.saturating_sub(levers.len() + barred.len());
                Ok(Some(Branch { set, levers, barred }))
            }
            Some(None) => self.list(set).map(|()| None),
            None => Ok(None),
        }
    }

    /// Sorts the repairs, and keeps just the added facts that they or the blockers have.
    fn finish(mut self, mut coverage: Coverage, asked: usize) -> Repairs {
        self.found.sort_by_key(Vec::len);
        if self.found.len() > self.limit() {
            self.found.truncate(self.limit());
            self.is_exhaustive = false;
        }
        let axioms = ChangeId::from_index(self.program.axiom_count());
        let mut blockers = match &mut coverage {
            Coverage::All(blockers) | Coverage::Smallest(blockers) => Some(blockers),
            _ => None,
        };
        let cited = blockers.iter().flat_map(|it| it.order.iter().chain(it.sets.items()));
        let mut used = Vec::from_iter(self.found.iter().flatten().chain(cited).copied());
        used.retain(|&id| id >= axioms);
        used.sort_unstable();
        used.dedup();
        let new = |&id: &ChangeId| used.binary_search(&id).map_or(id, |it| axioms.plus(it as u32));
        let renumbered = |set: &[ChangeId]| Vec::from_iter(set.iter().map(new));
        if let Some(Blockers { order, sets }) = &mut blockers {
            (*order, *sets) = (renumbered(order), sets.iter().map(renumbered).collect());
        }
        Repairs {
            goals: Vec::new(),
            aim: self.aim,
            sets: Lists::from_iter(self.found.iter().map(|set| renumbered(set))),
            added: used
                .iter()
                .map(|id| self.changes.added[id.since(axioms) as usize].clone())
                .collect(),
            constants: self.changes.constants.split_off(asked),
            coverage,
            is_exhaustive: self.is_exhaustive,
        }
    }
}

/// The first goal that is not as the aim wants it.
fn unmet(evaluation: &Evaluation, aim: Aim) -> Option<GoalId> {
    let wanted = if aim == Aim::Hold { Truth::True } else { Truth::False };
    (0..).take(evaluation.questions.goals.len()).find(|&goal| {
        evaluation
            .ground(goal)
            .is_some_and(|(relation, row)| evaluation.truth(relation, &row) != wanted)
    })
}

fn with(set: &[ChangeId], change: ChangeId) -> Set {
    let mut larger = set.to_vec();
    larger.insert(set.partition_point(|&it| it < change), change);
    larger
}

fn contains(set: &[ChangeId], part: &[ChangeId]) -> bool {
    part.iter().all(|change| set.binary_search(change).is_ok())
}
