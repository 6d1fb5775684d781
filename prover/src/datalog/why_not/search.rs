//! A best-first search from a false goal for the causes of least cost.
//!
//! A lacking fact leads to the false literals of its rules' instances, and a fact that is in the way
//! to the literals of its proof. An instance is found by evaluating a body and *dropping* literals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{Atom, Literal, Purpose, RuleId};

use super::likelihood::{Cost, Odds};
use super::{End, MARGIN, MOST_CAUSES, Node, Subject, Via, lookalike};
use crate::Error;
use crate::datalog::matcher::{Bindings, Matcher, Pattern, cell, unified};
use crate::datalog::{body, derivation};

/// For each false literal of an instance but the first. One mistake is likelier than any two.
const FURTHER_FAILURE: Cost = 40.0;
/// For a missing row that would only be one more beside those that its rule already finds.
const FURTHER_ROW: Cost = 6.0;
/// For a missing row of a relation that also has rules.
const ALSO_DERIVED: Cost = 6.0;
const FALSE_CONDITION: Cost = 2.0;
/// For a fact with another record than its atom has, where that has an open field.
const OTHER_RECORD: Cost = 12.0;
const NO_RULE: Cost = 16.0;
const CIRCULAR: Cost = 200.0;
const LEAST_COST: Cost = -100.0;
/// Taken off for a missing row that is there with two columns swapped, which seldom is by chance.
const TURNED_ROUND: Cost = 6.0;
/// Of the rows that would each complete one instance, so many are considered.
const MOST_COMPLETIONS: usize = 3;

/// To drop an atom that has facts can wait, if the rest of the body then has more rows than this.
const WIDE: usize = 500;

/// What a node counts for, in rows looked at.
const WORK_PER_NODE: usize = 16;

/// What the search for one rule of a goal has found.
#[derive(Default)]
pub(super) struct Found {
    /// The goal first.
    pub nodes: Vec<Node>,
    /// The costs and positions of the leaves, the cheapest first.
    pub causes: Vec<(Cost, usize)>,
    pub cut_off: Option<Pattern>,
}

/// How a node was reached.
#[derive(Clone, Copy, Default)]
struct Path {
    depth: u32,
    failures: u32,
    /// Within the proof of a fact that is in the way: that fact's node.
    obstacle: Option<usize>,
}

impl Path {
    /// A mistake that lies deeper breaks more facts, so that this goal is less likely the one asked.
    fn cost(self) -> Cost {
        FURTHER_FAILURE * self.failures as Cost + (self.depth as Cost).ln_1p()
    }
}

/// An instance that is being put together.
#[derive(Clone)]
struct Partial {
    node: usize,
    rule: RuleId,
    bindings: Bindings,
    remaining: Vec<u32>,
    dropped: Vec<u32>,
    /// The calls of choices and functors that the evaluation never made.
    unknown: Vec<u32>,
}

enum Job {
    Reach(Node, Path),
    Resume(Partial),
}

pub(super) struct Search<'s, 'm, 'a> {
    matcher: &'s mut Matcher<'m, 'a>,
    odds: &'s Odds<'s>,
    goal: &'s Atom,
    found: Found,
    /// By node.
    paths: Vec<Path>,
    /// The subjects reached, and whether as a leaf.
    seen: FxHashSet<(Subject, bool)>,
    /// The bits of each job's cost above [`LEAST_COST`], and its position.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    jobs: Vec<Option<Job>>,
    /// By obstacle, the facts without which its own instance would fail too.
    needed: FxHashMap<usize, Vec<Pattern>>,
    has_circle: bool,
    /// The matcher's work at which the search ends.
    deadline: usize,
}

/// Whether a fact can be an instance of the goal, which may repeat a variable.
pub(super) fn fits(goal: &Atom, fact: &Pattern) -> bool {
    unified(&goal.terms, fact.cells.iter().copied(), &vec![None; goal.terms.len()]).is_some()
}

impl<'s, 'm, 'a> Search<'s, 'm, 'a> {
    pub fn run(
        matcher: &'s mut Matcher<'m, 'a>,
        odds: &'s Odds<'s>,
        (goal, root): (&'s Atom, Node),
        (rule, bindings): (RuleId, Bindings),
        (work, may_stray): (usize, bool),
    ) -> Result<Found, Error> {
        let mut search = Search {
            deadline: matcher.work + work,
            matcher,
            odds,
            goal,
            seen: FxHashSet::from_iter([(root.subject.clone(), false)]),
            found: Found { nodes: vec![root], ..Found::default() },
            paths: vec![Path::default()],
            queue: BinaryHeap::new(),
            jobs: Vec::new(),
            needed: FxHashMap::default(),
            has_circle: false,
        };
        search.complete(search.start(0, rule, bindings))?;
        // Completing an instance by a missing row can take long, so half the work is kept for the rest.
        let mut left_to_resume = work / 2;
        while let Some(Reverse((cost, job))) = search.queue.pop() {
            let (cost, causes) = (Cost::from_bits(cost) + LEAST_COST, &search.found.causes);
            let is_enough = causes.first().is_some_and(|first| cost > first.0 + MARGIN);
            if is_enough
                || causes.len() >= MOST_CAUSES
                || !(may_stray || search.matcher.strays.is_empty())
            {
                break;
            }
            match search.jobs[job].take() {
                Some(Job::Reach(node, path)) => search.reach(node, path, cost)?,
                Some(Job::Resume(partial)) if left_to_resume > 0 => {
                    let before = search.matcher.work;
                    search.complete(partial)?;
                    left_to_resume = left_to_resume.saturating_sub(search.matcher.work - before);
                }
                Some(Job::Resume(partial)) => search.cut_off_at(partial.node),
                None => {}
            }
        }
        Ok(search.found)
    }

    fn push(&mut self, cost: Cost, job: Job) {
        self.queue.push(Reverse(((cost - LEAST_COST).max(0.0).to_bits(), self.jobs.len())));
        self.jobs.push(Some(job));
    }

    fn cut_off_at(&mut self, node: usize) {
        if let Subject::Lacks(it) | Subject::Holds(it) = &self.found.nodes[node].subject {
            self.found.cut_off.get_or_insert_with(|| it.clone());
        }
    }

    fn start(&self, node: usize, rule: RuleId, bindings: Bindings) -> Partial {
        let remaining = (0..).take(self.matcher.rule(rule).body.len()).collect();
        Partial { node, rule, bindings, remaining, dropped: Vec::new(), unknown: Vec::new() }
    }

    /// Makes the node a cause, or looks for its children.
    fn reach(&mut self, node: Node, path: Path, cost: Cost) -> Result<(), Error> {
        let (subject, is_leaf) = (node.subject.clone(), node.end.is_some());
        if subject != Subject::Condition && !self.seen.insert((subject.clone(), is_leaf)) {
            if !is_leaf && !std::mem::replace(&mut self.has_circle, true) {
                self.push(CIRCULAR, Job::Reach(Node { end: Some(End::Circular), ..node }, path));
            }
            return Ok(());
        }
        let position = self.found.nodes.len();
        self.found.nodes.push(node);
        self.paths.push(path);
        self.matcher.work += WORK_PER_NODE;
        if is_leaf {
            // One false condition tells as much as many.
            let is_condition = |it: &(Cost, usize)| self.found.nodes[it.1].subject == subject;
            if !self.found.causes.iter().any(is_condition) {
                self.found.causes.push((cost, position));
                self.found.causes.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            return Ok(());
        }
        if self.matcher.work >= self.deadline {
            self.cut_off_at(position);
            self.end_at(position, CIRCULAR - 1.0, End::CutOff);
            return Ok(());
        }
        match subject {
            Subject::Lacks(pattern) => self.derive(position, &pattern),
            Subject::Holds(fact) => self.undo(position, &fact),
            Subject::Condition => Ok(()),
        }
    }

    /// Offers an inner node as a leaf too.
    fn end_at(&mut self, node: usize, cost: Cost, end: End) {
        let (leaf, path) =
            (Node { end: Some(end), ..self.found.nodes[node].clone() }, self.paths[node]);
        self.push(path.cost() + cost, Job::Reach(leaf, path));
    }

    fn derive(&mut self, node: usize, pattern: &Pattern) -> Result<(), Error> {
        let rules = self.matcher.rules_for(pattern);
        if self.odds.rows(pattern.relation) > 0 {
            self.end_at(node, ALSO_DERIVED + self.odds.missing(pattern), End::NotGiven(None));
        } else if rules.is_empty() {
            self.end_at(node, NO_RULE, End::NoRule);
        }
        let mut rules = rules.into_iter();
        rules.try_for_each(|(rule, bindings)| self.complete(self.start(node, rule, bindings)))
    }

    /// Whatever ends the fact must break this proof of it.
    fn undo(&mut self, node: usize, fact: &Pattern) -> Result<(), Error> {
        let row = fact.row().unwrap_or_default();
        let Some((rule, bindings)) = self.matcher.support(fact.relation, &row)? else {
            let evaluation = &*self.matcher.evaluation;
            if let Some(given) = evaluation.fact(fact.relation, &row) {
                let axiom = derivation::axiom(&evaluation.store, &evaluation.first_axioms, given);
                self.end_at(node, self.odds.spurious(fact), End::Given(axiom));
            }
            return Ok(());
        };
        let Path { depth, failures, obstacle } = self.paths[node];
        let obstacle = obstacle.unwrap_or(node);
        let path = Path { depth: depth + 1, failures, obstacle: Some(obstacle) };
        if obstacle == node {
            self.needed.insert(node, self.needed_beside(node));
        }
        let own = self.matcher.rule(rule);
        self.end_at(node, CIRCULAR - 2.0, End::Stated(own.clause));
        for (literal, part) in (0..).zip(&own.body) {
            let subject = match part {
                Literal::Holds(atom) => Subject::Holds(Pattern::of(atom, &bindings)),
                Literal::Lacks(atom) => Subject::Lacks(Pattern::of(atom, &bindings)),
                _ => continue,
            };
            if matches!(&subject, Subject::Holds(it) if self.needed[&obstacle].contains(it)) {
                continue;
            }
            let (bindings, failed, unsettled) = (bindings.clone(), Vec::new(), Vec::new());
            let via = Via { parent: node, rule, bindings, literal, failed, unsettled };
            let (cost, child) = self.child(via, subject);
            self.push(path.cost() + cost, Job::Reach(child, path));
        }
        Ok(())
    }

    /// The facts of the node's instance, and those that are in the only way to derive one of them.
    fn needed_beside(&self, node: usize) -> Vec<Pattern> {
        let facts = |rule, bindings: &Bindings| {
            let atoms = body::positive(&self.matcher.rule(rule).body);
            Vec::from_iter(atoms.map(|it| Pattern::of(it.1, bindings)))
        };
        let Some(via) = &self.found.nodes[node].via else { return Vec::new() };
        let mut needed = facts(via.rule, &via.bindings);
        for fact in needed.clone().iter().filter(|it| self.odds.rows(it.relation) == 0) {
            if let [(rule, bindings)] = &self.matcher.rules_for(fact)[..] {
                needed.extend(facts(*rule, bindings));
            }
        }
        needed
    }

    /// The node, and its own cost if it is a leaf at once.
    fn child(&self, via: Via, subject: Subject) -> (Cost, Node) {
        let literal = &self.matcher.rule(via.rule).body[via.literal as usize];
        let purpose = self.matcher.call(literal, &via.bindings).map(|it| &it.0.purpose);
        let (cost, end) = match &subject {
            Subject::Lacks(pattern) if !self.matcher.is_derived(pattern.relation) => {
                let mut cost = self.odds.missing(pattern);
                // The mistake may be a row that has been turned round.
                if let Some(turned) = lookalike::swapped(self.matcher, pattern) {
                    let turned = Pattern::fact(pattern.relation, &turned);
                    cost = cost.min(self.odds.spurious(&turned)) - TURNED_ROUND;
                } else if let Some((fit, row)) =
                    lookalike::displaced(self.matcher, self.odds, pattern)
                {
                    cost = self.odds.replacing(pattern, &row) + fit;
                }
                (cost, Some(End::NotGiven(None)))
            }
            Subject::Holds(_) if matches!(purpose, Some(Purpose::Domain { .. })) => {
                (FALSE_CONDITION, Some(End::Chosen))
            }
            Subject::Condition if literal.record().is_some() => {
                (OTHER_RECORD, Some(End::Fails(None)))
            }
            Subject::Condition => (FALSE_CONDITION, Some(End::Fails(None))),
            _ => (0.0, None),
        };
        (cost, Node { via: Some(via), subject, end })
    }

    /// Evaluates the rest of an instance in each way. A way that drops a second literal, or an open
    /// atom of the input, waits in the queue: most are never needed.
    fn complete(&mut self, start: Partial) -> Result<(), Error> {
        let (node, body) = (start.node, &self.matcher.rule(start.rule).body);
        let (mut stack, mut leaves) = (vec![start], Vec::new());
        while let Some(mut partial) = stack.pop() {
            if self.matcher.work >= self.deadline {
                self.cut_off_at(node);
                break;
            }
            let Some(place) = self.matcher.next(body, &partial.remaining, &partial.bindings) else {
                self.finish(partial, &mut leaves)?;
                continue;
            };
            let position = partial.remaining.remove(place);
            let literal = &body[position as usize];
            let extensions = self.matcher.extend(literal, &partial.bindings)?;
            if extensions.is_empty() {
                let is_bound = |&term: &_| cell(term, &partial.bindings).is_some();
                // Without the atom that gave this record, the search builds the right one.
                if literal.record().is_some_and(|(fields, _)| fields.iter().all(is_bound)) {
                    continue;
                }
                let call = self.matcher.call(literal, &partial.bindings);
                if call.is_some_and(|(_, entry)| self.matcher.count(&entry) == 0) {
                    partial.unknown.push(position);
                    stack.push(partial);
                    continue;
                }
            }
            let open = match literal {
                Literal::Holds(atom) => Some(Pattern::of(atom, &partial.bindings)),
                _ => None,
            };
            let open = open.filter(|it| it.is_open() && !partial.remaining.is_empty());
            if extensions.is_empty() || open.is_some() {
                let mut without = partial.clone();
                without.dropped.push(position);
                let path = self.path_below(&without);
                match open.filter(|it| !self.matcher.is_derived(it.relation)) {
                    Some(pattern) => {
                        let further = self.further_row(&without, position);
                        let least = path.cost() + further + self.odds.least_missing(&pattern);
                        self.push(least, Job::Resume(without));
                    }
                    None if without.dropped.len() > 1 => {
                        self.push(path.cost(), Job::Resume(without))
                    }
                    None if extensions.is_empty() => stack.push(without),
                    None => match self.width(&without) {
                        ..=WIDE => stack.push(without),
                        rows => self.push(path.cost() + (rows as Cost).ln(), Job::Resume(without)),
                    },
                }
            }
            let extended = extensions.into_iter().rev();
            stack.extend(extended.map(|bindings| Partial { bindings, ..partial.clone() }));
        }
        leaves.sort_by(|a: &(Cost, Job), b| a.0.total_cmp(&b.0));
        leaves.into_iter().take(MOST_COMPLETIONS).for_each(|(cost, leaf)| self.push(cost, leaf));
        Ok(())
    }

    /// The rows of the narrowest atom that remains.
    fn width(&self, Partial { rule, bindings, remaining, .. }: &Partial) -> usize {
        let atoms = body::positive(&self.matcher.rule(*rule).body);
        let atoms = atoms.filter(|it| remaining.contains(&it.0));
        atoms.map(|it| self.matcher.count(&Pattern::of(it.1, bindings))).min().unwrap_or(0)
    }

    fn path_below(&self, partial: &Partial) -> Path {
        let Path { depth, failures, .. } = self.paths[partial.node];
        Path {
            obstacle: None,
            depth: depth + 1,
            failures: failures + partial.dropped.len().saturating_sub(1) as u32,
        }
    }

    /// The cost of wanting another row at this position, if the head alone leads to some already,
    /// and none of those is out of place.
    fn further_row(&self, partial: &Partial, position: u32) -> Cost {
        let rule = self.matcher.rule(partial.rule);
        let (Literal::Holds(atom), Subject::Lacks(head)) =
            (&rule.body[position as usize], &self.found.nodes[partial.node].subject)
        else {
            return 0.0;
        };
        let unbound = vec![None; partial.bindings.len()];
        let bindings =
            unified(&rule.head.terms, head.cells.iter().copied(), &unbound).unwrap_or(unbound);
        let pattern = Pattern::of(atom, &bindings);
        let is_narrowed = pattern.cells.iter().any(Option::is_some);
        let has_some = is_narrowed && self.matcher.count(&pattern) > 0;
        let is_sound = || lookalike::misfit(self.matcher, self.odds, &pattern).is_none();
        if has_some && is_sound() { FURTHER_ROW } else { 0.0 }
    }

    /// The fact for whose sake a choice has passed a row over.
    fn rival(&self, literal: &Literal, bindings: &Bindings) -> Option<Pattern> {
        let (choice, Pattern { mut cells, .. }) = self.matcher.call(literal, bindings)?;
        cells.pop();
        let fact = |relation, cells| {
            Some(Pattern::fact(relation, &self.matcher.true_row(&Pattern { relation, cells })?))
        };
        match &choice.purpose {
            Purpose::Domain { relation, keys, .. } => keys.iter().find_map(|key| {
                let keyed = (0..).zip(&cells).map(|(at, it)| it.filter(|_| key.contains(&at)));
                fact(*relation, keyed.collect())
            }),
            Purpose::Subsumption { dominated, .. } => fact(*dominated, cells),
            _ => None,
        }
    }

    /// Queues a child for each dropped literal, if they are all false. Leaves go to `leaves` instead.
    fn finish(&mut self, partial: Partial, leaves: &mut Vec<(Cost, Job)>) -> Result<(), Error> {
        let (rule, path) = (self.matcher.rule(partial.rule), self.path_below(&partial));
        if partial.node == 0 && !fits(self.goal, &Pattern::of(&rule.head, &partial.bindings)) {
            return Ok(());
        }
        let mut subjects = Vec::new();
        for &position in &partial.dropped {
            let literal = &rule.body[position as usize];
            subjects.push(match literal {
                Literal::Holds(atom) => {
                    let pattern = Pattern::of(atom, &partial.bindings);
                    let is_false = self.matcher.extend(literal, &partial.bindings)?.is_empty();
                    if !self.matcher.covers(&pattern) {
                        self.found.cut_off.get_or_insert(pattern);
                        return Ok(());
                    }
                    if !is_false {
                        return Ok(());
                    }
                    Subject::Lacks(pattern)
                }
                Literal::Lacks(atom) => {
                    let row = self.matcher.true_row(&Pattern::of(atom, &partial.bindings));
                    Subject::Holds(Pattern::fact(atom.relation, &row.unwrap_or_default()))
                }
                _ => self
                    .rival(literal, &partial.bindings)
                    .map_or(Subject::Condition, Subject::Holds),
            });
        }
        for (&literal, subject) in partial.dropped.iter().zip(subjects) {
            let via = Via {
                parent: partial.node,
                rule: partial.rule,
                bindings: partial.bindings.clone(),
                literal,
                failed: partial.dropped.clone(),
                unsettled: [&partial.remaining[..], &partial.unknown].concat(),
            };
            let (cost, child) = self.child(via, subject);
            if child.end.is_none() {
                self.push(path.cost(), Job::Reach(child, path));
            } else {
                let cost = path.cost() + cost + self.further_row(&partial, literal);
                leaves.push((cost, Job::Reach(child, path)));
            }
        }
        Ok(())
    }
}
