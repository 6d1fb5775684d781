//! Why a goal is false. All of this is the prover's word.
//!
//! `search` follows the instances that come nearest to holding, down to an input fact that is
//! missing or in the way, or to a condition that fails. `odds` ranks those causes, and
//! `widening` derives the facts that the search needs and the goals did not.

mod closures;
mod likelihood;
mod locality;
mod lookalike;
mod search;
mod widening;

pub(super) use closures::afresh;
pub use lookalike::{Likeness, Lookalike};

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::AxiomId;
use whycert_certs::datalog::Literal::{Holds, Lacks};
use whycert_certs::datalog::{Atom, Constant, RuleId, Term, Value};

use super::Evaluation;
use super::matcher::{Bindings, Matcher, Pattern};
use crate::Error;
use likelihood::{Cost, Odds};
use search::Search;

/// The rows and literals that the goals of one run may look at between them, and each at least.
const WORK: usize = 3_000_000;
const LEAST_WORK: usize = 2_000;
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
    /// The fact was chosen in place of the wanted one, whose key it has.
    Chosen,
    /// The condition is false. A function or aggregate may have this other value.
    Fails(Option<Value>),
    /// No rule's head matches the fact.
    NoRule,
    /// The fact is already being explained.
    Circular,
    /// The search went no further.
    CutOff,
}

/// An account of each goal, and the patterns that were looked for in vain since they were not
/// derived. Unless it `may_stray`, the search ends at the first of those.
fn explain_each(
    evaluation: &mut Evaluation,
    goals: &[&Atom],
    odds: &Odds,
    may_stray: bool,
) -> Result<(Vec<Option<WhyNot>>, Vec<Pattern>), Error> {
    let (mut matcher, mut accounts, mut strays) = (Matcher::new(evaluation), vec![], vec![]);
    for goal in goals {
        let work = (WORK / goals.len()).max(LEAST_WORK);
        accounts.push(explain(&mut matcher, goal, odds, (work, may_stray))?);
        strays.append(&mut matcher.strays);
        if !may_stray && !strays.is_empty() {
            break;
        }
    }
    let constants = Vec::from_iter(matcher.evaluation.store.constants.computed().cloned());
    accounts.iter_mut().flatten().for_each(|it| it.constants.clone_from(&constants));
    Ok((accounts, strays))
}

fn has_answer(matcher: &mut Matcher, goal: &Atom) -> bool {
    let pattern = Pattern::of(goal, &[]);
    // The first row will do, unless the goal repeats a variable.
    let answers = |most| matcher.rows(&pattern, most).iter().any(|row| is_answer(goal, row));
    [1, usize::MAX].into_iter().any(answers)
}

/// Whether a row of the goal's relation is an instance of it.
pub(super) fn is_answer(goal: &Atom, row: &[Value]) -> bool {
    let differs = |it: (&Term, &Value)| matches!(it.0, Term::Value(own) if own != it.1);
    !goal.terms.iter().zip(row).any(differs)
        && search::fits(goal, &Pattern::fact(goal.relation, row))
}

/// Each rule of the goal has a search of its own, so that each has a cause to show.
fn explain(
    matcher: &mut Matcher,
    goal: &Atom,
    odds: &Odds,
    (work, may_stray): (usize, bool),
) -> Result<Option<WhyNot>, Error> {
    let pattern = Pattern::of(goal, &[]);
    if has_answer(matcher, goal) {
        return Ok(None);
    }
    // A goal that is not covered is known to be false.
    matcher.strays.clear();
    let root = Node { via: None, subject: Subject::Lacks(pattern.clone()), end: None };
    let rules = matcher.rules_for(&pattern);
    let (share, mut searches) = ((work / rules.len().max(1)).max(LEAST_WORK), Vec::new());
    for start in rules {
        searches.push(Search::run(matcher, odds, (goal, root.clone()), start, (share, may_stray))?);
    }
    let cut_off = searches.iter().find_map(|it| it.cut_off.clone());
    let cut_off = cut_off.or_else(|| matcher.strays.first().cloned());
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
    account.nodes.iter_mut().try_for_each(|node| add_details(matcher, odds, node))?;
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
fn add_details(matcher: &mut Matcher, odds: &Odds, node: &mut Node) -> Result<(), Error> {
    if let (Subject::Lacks(pattern), Some(End::NotGiven(like))) = (&node.subject, &mut node.end) {
        *like = lookalike::find(matcher, odds, pattern);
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
