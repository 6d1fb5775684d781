//! Why a goal is false. All of this is the prover's word.
//!
//! `search` follows the instances that come nearest to holding, down to an input fact that is
//! missing or in the way, or to a condition that fails. `odds` ranks those causes.

mod lookalike;
mod odds;
mod search;

pub use lookalike::{Likeness, Lookalike};

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::Literal::{Holds, Lacks};
use whycert_certs::datalog::{Atom, Constant, Program, RuleId, Term, Value};
use whycert_certs::{AxiomId, GoalId};

use super::Evaluation;
use super::matcher::{Bindings, Matcher, Pattern};
use crate::{Budget, Error};
use odds::{Cost, Odds};
use search::Search;

/// The rows and literals that the goals of one run may look at between them, and each at least.
const WORK: usize = 3_000_000;
const LEAST_WORK: usize = 2_000;
/// To see past what the goals demand, so many facts may be derived, and so many for each one given.
const WIDE_FACTS: usize = 1 << 19;
const WIDE_FACTS_PER_AXIOM: usize = 64;
/// The most causes that are given, apart from one for each rule of the goal.
const MOST_CAUSES: usize = 10;
/// A cause that costs this much more than the likeliest is left out.
const MARGIN: Cost = 5.0;

/// A tree from a false goal down to the causes that are likeliest to be the mistake.
#[derive(Clone, Debug, PartialEq)]
pub struct WhyNot {
    /// The goal first, and each other node after its parent.
    pub nodes: Vec<Node>,
    /// The positions of the leaves, the likeliest first.
    pub causes: Vec<usize>,
    /// A fact at which the search ended without having looked further.
    pub cut_off: Option<Pattern>,
    /// The computed constants, which continue those of the goals.
    pub constants: Vec<Constant>,
}

/// One literal on the way from the goal to a cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Where it stands. The goal stands nowhere.
    pub via: Option<Via>,
    /// What it is about.
    pub subject: Subject,
    /// Why it is a leaf, if it is one.
    pub end: Option<End>,
}

/// What a literal is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// No fact matches this.
    Lacks(Pattern),
    /// This fact is true, and in the way.
    Holds(Pattern),
    /// A comparison, function or aggregate.
    Condition,
}

/// An instance of a rule for the parent's fact: one that nearly holds if that fact is lacking, and
/// else the one that proves it.
#[derive(Clone, Debug, PartialEq)]
pub struct Via {
    /// The parent's position.
    pub parent: usize,
    /// The rule.
    pub rule: RuleId,
    /// The values of its variables.
    pub bindings: Bindings,
    /// The position of the node's own literal.
    pub literal: u32,
    /// The positions of the literals that are false.
    pub failed: Vec<u32>,
    /// The positions of those that are undefined, or need a value from a false one. The rest hold.
    pub unsettled: Vec<u32>,
}

/// A cause.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// The input lacks the fact, though it may have one like it.
    NotGiven(Option<Lookalike>),
    /// The fact that is in the way is this axiom.
    Given(AxiomId),
    /// The fact that is in the way follows by this clause from no other fact.
    Stated(AxiomId),
    /// The condition is false. A function or aggregate may have this other value.
    Fails(Option<Value>),
    /// No rule's head matches the fact.
    NoRule,
    /// The fact is already being explained.
    Circular,
    /// The search went no further.
    CutOff,
}

impl Evaluation<'_> {
    /// Why each of these goals has no instance that is true or undefined; none for one that has.
    pub fn why_not(
        &mut self,
        goals: &[GoalId],
        budget: &Budget,
    ) -> Result<Vec<Option<WhyNot>>, Error> {
        let (program, questions) = (self.store.program, self.questions);
        let atoms = Vec::from_iter(goals.iter().map(|&it| &questions.goals[it as usize].atom));
        let odds = Odds::new(program);
        if let Some(accounts) = explain_each(self, &atoms, &odds, false)? {
            return Ok(accounts);
        }
        // Another evaluation might choose otherwise.
        if !program.choices.is_empty() {
            return Ok(explain_each(self, &atoms, &odds, true)?.unwrap_or_default());
        }
        let wide = widened(self, &atoms);
        let budget =
            Budget { max_facts: wide_facts(program).min(budget.max_facts), ..budget.clone() };
        let accounts =
            match Evaluation::for_atoms(program, questions, &Vec::from_iter(&wide), &budget) {
                Ok(mut wide) => explain_each(&mut wide, &atoms, &odds, true),
                Err(Error::Stopped) => Err(Error::Stopped),
                // What the goals do not demand may be huge, endless or without a value.
                Err(_) => explain_each(self, &atoms, &odds, true),
            };
        Ok(accounts?.unwrap_or_default())
    }
}

fn wide_facts(program: &Program) -> usize {
    WIDE_FACTS + WIDE_FACTS_PER_AXIOM * program.axiom_count()
}

/// Atoms that demand the whole of each relation on which these depend.
fn widened(evaluation: &Evaluation, atoms: &[&Atom]) -> Vec<Atom> {
    let is_needed = evaluation.dependencies.components.reach(atoms.iter().map(|it| it.relation));
    let relations = (0..).zip(&evaluation.store.program.relations);
    let needed = relations.filter(|it| is_needed[it.0 as usize]);
    needed
        .map(|(relation, it)| Atom { relation, terms: (0..it.arity).map(Term::Variable).collect() })
        .collect()
}

/// None if a search needs facts that were not derived, unless it `may_stray`.
fn explain_each(
    evaluation: &mut Evaluation,
    goals: &[&Atom],
    odds: &Odds,
    may_stray: bool,
) -> Result<Option<Vec<Option<WhyNot>>>, Error> {
    let (mut matcher, mut accounts) = (Matcher::new(evaluation), Vec::new());
    for goal in goals {
        let work = (WORK / goals.len()).max(LEAST_WORK);
        accounts.push(explain(&mut matcher, goal, odds, (work, may_stray))?);
        if matcher.has_strayed && !may_stray {
            return Ok(None);
        }
    }
    let constants = Vec::from_iter(matcher.evaluation.store.constants.computed().cloned());
    accounts.iter_mut().flatten().for_each(|it| it.constants.clone_from(&constants));
    Ok(Some(accounts))
}

/// Each rule of the goal has a search of its own, so that each has a cause to show.
fn explain(
    matcher: &mut Matcher,
    goal: &Atom,
    odds: &Odds,
    (work, may_stray): (usize, bool),
) -> Result<Option<WhyNot>, Error> {
    let pattern = Pattern::of(goal, &[]);
    let is_answer = |row: &Vec<Value>| search::fits(goal, &Pattern::fact(goal.relation, row));
    // The first row will do, unless the goal repeats a variable.
    if [1, usize::MAX].into_iter().any(|most| matcher.rows(&pattern, most).iter().any(is_answer)) {
        return Ok(None);
    }
    let root = Node { via: None, subject: Subject::Lacks(pattern.clone()), end: None };
    let rules = matcher.rules_for(&pattern);
    let (share, mut searches) = ((work / rules.len().max(1)).max(LEAST_WORK), Vec::new());
    for start in rules {
        searches.push(Search::run(matcher, odds, (goal, root.clone()), start, (share, may_stray))?);
    }
    let cut_off = searches.iter().find_map(|it| it.cut_off.clone());
    let mut account = WhyNot { nodes: vec![root], causes: vec![], cut_off, constants: vec![] };

    let numbered = searches.iter().enumerate();
    let mut causes = Vec::from_iter(numbered.flat_map(|(number, search)| {
        search
            .causes
            .iter()
            .enumerate()
            .map(move |(rank, &(cost, leaf))| (cost, rank, number, leaf))
    }));
    causes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut positions, mut named) = (FxHashMap::default(), FxHashSet::default());
    for &(cost, rank, number, leaf) in &causes {
        let nodes = &searches[number].nodes;
        let is_new =
            named.insert(&nodes[leaf].subject) || nodes[leaf].subject == Subject::Condition;
        let is_likely = cost <= causes[0].0 + MARGIN && account.causes.len() < MOST_CAUSES;
        if rank == 0 || (is_new && is_likely) {
            let leaf = account.graft(nodes, leaf, positions.entry(number).or_default());
            account.causes.extend(is_new.then_some(leaf));
        }
    }
    if account.nodes.len() == 1 {
        let is_derived = matcher.is_derived(goal.relation);
        account.nodes[0].end = Some(match &account.cut_off {
            Some(_) => End::CutOff,
            None if is_derived => End::NoRule,
            None => End::NotGiven(None),
        });
        account.causes.push(0);
    }
    account.nodes.iter_mut().try_for_each(|node| add_details(matcher, node))?;
    Ok(Some(account))
}

impl WhyNot {
    /// Copies the path to a leaf of one search, and returns the leaf's new position.
    fn graft(
        &mut self,
        nodes: &[Node],
        leaf: usize,
        copies: &mut FxHashMap<usize, usize>,
    ) -> usize {
        copies.insert(0, 0);
        let parent = |&node: &usize| nodes[node].via.as_ref().map(|via| via.parent);
        let path = std::iter::successors(Some(leaf), parent);
        let path = Vec::from_iter(path.take_while(|node| !copies.contains_key(node)));
        for node in path.into_iter().rev() {
            let mut copy = nodes[node].clone();
            copy.via.iter_mut().for_each(|via| via.parent = copies[&via.parent]);
            copies.insert(node, self.nodes.len());
            self.nodes.push(copy);
        }
        copies[&leaf]
    }
}

/// Works out what would cost too much for every node that the search meets.
fn add_details(matcher: &mut Matcher, node: &mut Node) -> Result<(), Error> {
    if let (Subject::Lacks(pattern), Some(End::NotGiven(like))) = (&node.subject, &mut node.end) {
        *like = lookalike::find(matcher, pattern);
    }
    let Some(via) = &mut node.via else { return Ok(()) };
    let body = &matcher.rule(via.rule).body;
    if let Some(End::Fails(value)) = &mut node.end {
        *value = matcher.value(&body[via.literal as usize], &via.bindings)?;
    }
    for (position, literal) in (0..).zip(body).filter(|it| !via.failed.contains(&it.0)) {
        let is_true = match literal {
            Holds(atom) => matcher.true_row(&Pattern::of(atom, &via.bindings)).is_some(),
            Lacks(atom) => matcher.count(&Pattern::of(atom, &via.bindings)) == 0,
            _ => true,
        };
        if !is_true && !via.unsettled.contains(&position) {
            via.unsettled.push(position);
        }
    }
    Ok(())
}
