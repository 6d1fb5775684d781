//! Nodes: elements that are solved once for all the places where the same is asked of them.
//!
//! A node's *key* is what its parent says of it. Its tableau expands the centre alone, and leaves
//! each successor to another node. What it needs of its parent or of the individuals is a *demand*.
//! A demand that took no choice is a lemma, which the parent applies. For one that took a choice,
//! the parent makes that choice too, or asks another node, whose key forbids it.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use whycert_certs::dl::{ConceptId, Role};

use super::index::{Flows, Index, Mark, Obligation, THING};
use super::lemmas::{Atom, CENTRE, Fingerprint, LemmaId, Lemmas, Lit, PARENT, Term, fingerprint};
use super::tableau::{Shared, Tableau};
use super::trail::{At, Trail};
use crate::{Budget, Error};

pub type NodeId = u32;

/// A new node is solved at once, unless so many are being solved already.
const MAX_DEPTH: usize = 48;
/// The effort that one node may take, and all those that one subject or goal needs.
const NODE_EFFORT: usize = 20_000_000;
const TASK_EFFORT: usize = 400_000_000;
/// Each two tasks that are given up halve both allowances, but only so many times. An ontology with
/// one hard class often has hundreds.
const MAX_HALVINGS: u32 = 6;
/// The effort that counts as one fact of the budget.
const EFFORT_PER_FACT: usize = 16;

/// What a node, or one below it, relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    /// The search gave up, so there is no model.
    Unsettled,
    /// It has an edge to the individual, and must be told what bears on that.
    Link(Term, Role),
    /// It would be counted, if the individual had this mark.
    Counted(Term, Mark),
}

/// Where an edge leads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    /// The term that it leaves, or an individual, or another inner term.
    Term(Term),
    Node(NodeId),
}

/// The names and edges of one term in a tableau that is complete.
#[derive(Clone, Default)]
pub struct Shape {
    /// Ascending.
    pub names: Vec<ConceptId>,
    pub edges: Vec<(Target, Vec<Role>)>,
}

/// What a node tells its parents. It only grows.
#[derive(Clone, Default)]
pub struct Answer {
    /// The lemma that nothing fits the key.
    pub refuted: Option<LemmaId>,
    /// Ascending, each with its lemma unless it took a choice.
    pub demands: Vec<(Lit, Option<LemmaId>)>,
    /// Ascending.
    pub interests: Vec<Interest>,
}

pub struct Node {
    key: Rc<[Lit]>,
    pub answer: Rc<Answer>,
    pub shape: Shape,
    /// If it has no parent: the names that its key implies.
    pub proved: FxHashMap<ConceptId, LemmaId>,
    /// Those that have asked for it since its answer last grew.
    users: Vec<NodeId>,
    is_stale: bool,
}

pub struct Search<'a> {
    pub shared: Shared<'a>,
    pub nodes: Vec<Node>,
    by_key: FxHashMap<Fingerprint, NodeId>,
    /// The nodes to solve, or to solve again as a child's answer has grown.
    stale: VecDeque<NodeId>,
    /// The nodes being solved, outermost first.
    solving: Vec<NodeId>,
    /// The terms that must be elements of their own, as an individual counts or knows them.
    pub promoted: Vec<Term>,
    /// Empty ones, whose memory the next nodes can use.
    spare_tableaux: Vec<Tableau>,
    budget: &'a Budget,
    pub effort: usize,
    /// How many tasks have used up an allowance.
    given_up: u32,
    /// The effort at which the present task is given up.
    deadline: usize,
}

/// How a tableau ended.
pub enum End {
    Refuted(LemmaId),
    /// With the node of each successor that is not inner.
    Complete(FxHashMap<Term, NodeId>),
    /// More terms must be inner.
    Promoted,
    GivenUp,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a Index<'a>, budget: &'a Budget) -> Search<'a> {
        let concepts = ConceptId::all().zip(&index.ontology.concepts);
        let lemmas = Lemmas::new(concepts.filter(|it| it.1.is_nominal()).map(|it| it.0));
        Search {
            shared: Shared { index, lemmas, flows: Flows::default(), known: FxHashMap::default() },
            nodes: Vec::new(),
            by_key: FxHashMap::default(),
            stale: VecDeque::new(),
            solving: Vec::new(),
            promoted: Vec::new(),
            spare_tableaux: Vec::new(),
            budget,
            effort: 0,
            given_up: 0,
            deadline: TASK_EFFORT,
        }
    }

    /// Gives what follows an allowance of its own, unless the budget is spent.
    pub fn start_task(&mut self) -> Result<(), Error> {
        self.deadline = self.effort + TASK_EFFORT;
        self.budget.allows(self.effort / EFFORT_PER_FACT)
    }

    /// The final node of a key, found as a task of its own.
    pub fn root(&mut self, key: &[Lit]) -> Result<NodeId, Error> {
        self.start_task()?;
        let start = self.effort;
        self.deadline = start + self.share_of(TASK_EFFORT);
        let node = self.node(fingerprint(key.iter().copied()), || key.to_vec());
        self.settle();
        let is_unsettled =
            self.nodes[node as usize].answer.interests.contains(&Interest::Unsettled);
        self.given_up +=
            u32::from(is_unsettled && self.effort - start >= self.share_of(NODE_EFFORT));
        Ok(node)
    }

    fn share_of(&self, allowance: usize) -> usize {
        allowance >> (self.given_up / 2).min(MAX_HALVINGS)
    }

    /// Forgets all nodes if one links to an individual, and tells whether one does.
    pub fn forget_links(&mut self) -> bool {
        let mut interests = self.nodes.iter().flat_map(|node| &node.answer.interests);
        let has_link = interests.any(|it| matches!(it, Interest::Link(..)));
        if has_link {
            (self.nodes, self.by_key, self.stale) = Default::default();
        }
        has_link
    }

    /// Counts the effort, and tells whether more may be spent.
    pub fn spend(&mut self, effort: usize) -> bool {
        self.effort += effort;
        self.effort < self.deadline && self.budget.allows(self.effort / EFFORT_PER_FACT).is_ok()
    }

    /// The node of a key, which is built only if it is new. Its answer is final only after
    /// [`Search::settle`].
    pub fn node(&mut self, print: Fingerprint, key: impl FnOnce() -> Vec<Lit>) -> NodeId {
        let id = self.by_key.get(&print).copied().unwrap_or_else(|| {
            let (id, key) = (self.nodes.len() as NodeId, Rc::<[Lit]>::from(key()));
            let (answer, shape, proved, users) = Default::default();
            self.by_key.insert(print, id);
            self.nodes.push(Node { key, answer, shape, proved, users, is_stale: false });
            if self.solving.len() < MAX_DEPTH {
                self.solve(id)
            } else {
                self.make_stale(id)
            }
            id
        });
        let users = &mut self.nodes[id as usize].users;
        users.extend(self.solving.last().filter(|&user| users.last() != Some(user)));
        id
    }

    /// Solves nodes until no answer changes, and tells whether there was any to solve.
    pub fn settle(&mut self) -> bool {
        let was_stale = !self.stale.is_empty();
        while let Some(id) = self.stale.pop_front() {
            self.nodes[id as usize].is_stale = false;
            self.solve(id);
        }
        was_stale
    }

    fn make_stale(&mut self, id: NodeId) {
        if !std::mem::replace(&mut self.nodes[id as usize].is_stale, true) {
            self.stale.push_back(id);
        }
    }

    fn solve(&mut self, id: NodeId) {
        let (key, before) =
            (self.nodes[id as usize].key.clone(), self.nodes[id as usize].answer.clone());
        if before.refuted.is_some() {
            return;
        }
        let fresh =
            || Tableau::new([CENTRE], Trail::new(PARENT + 1, self.shared.index.mark_count()));
        let mut tableau = self.spare_tableaux.pop().unwrap_or_else(fresh);
        let mut answer = Answer::clone(&before);
        self.solving.push(id);
        let end = match key.windows(2).find(|pair| pair[0].atom == pair[1].atom).map(|pair| pair[0])
        {
            Some(lit) => End::Refuted(self.shared.lemmas.push([!lit, lit], [])),
            None => {
                key.iter().for_each(|&lit| tableau.trail.assume(lit));
                self.complete(&mut tableau, None, self.share_of(NODE_EFFORT))
            }
        };
        self.solving.pop();
        match end {
            End::Refuted(lemma) => answer.refuted = Some(lemma),
            End::Complete(children) => self.read_off(id, &mut tableau, &children, &mut answer),
            End::Promoted | End::GivenUp => answer.interests.push(Interest::Unsettled),
        }
        self.spare_tableaux.push(tableau.emptied());
        answer.interests.sort_unstable();
        answer.interests.dedup();
        let Answer { refuted, demands, interests } = &answer;
        if refuted.is_some() || *demands != before.demands || *interests != before.interests {
            self.nodes[id as usize].answer = Rc::new(answer);
            let mut users = std::mem::take(&mut self.nodes[id as usize].users);
            users.sort_unstable();
            users.into_iter().for_each(|user| self.make_stale(user));
        }
    }

    /// Adds the demands and interests of a complete tableau to the answer.
    fn read_off(
        &mut self,
        id: NodeId,
        tableau: &mut Tableau,
        children: &FxHashMap<Term, NodeId>,
        answer: &mut Answer,
    ) {
        let (index, key) = (self.shared.index, self.nodes[id as usize].key.clone());
        let is_named_class = matches!(key[..], [thing, Lit { atom: Atom::Has(..), holds: true }] if thing == Lit::has(THING, CENTRE));
        let is_root = is_named_class || key.len() == 1;
        let mut found = Vec::new();
        for at in key.len() as At..tableau.trail.len() as At {
            let (lit, is_firm) =
                (tableau.trail.lit(at), tableau.trail.entries[at as usize].is_firm());
            if let (true, Atom::Has(mark, CENTRE)) = (is_root && is_firm && lit.holds, lit.atom)
                && let Some(name) = index.info(mark).name
            {
                let explain =
                    || tableau.trail.explain(at, 0..key.len() as At, &mut self.shared.lemmas);
                self.nodes[id as usize].proved.entry(name).or_insert_with(explain);
            }
            // An element that turns out to be another needs nothing more than to be that one.
            let merged = tableau.point(CENTRE).merged;
            if !self.is_demand(lit, tableau) || merged.is_some_and(|it| it.0 != at) {
                continue;
            }
            let known = answer.demands.binary_search_by_key(&lit, |it| it.0);
            let mut explain =
                || is_firm.then(|| tableau.trail.explain(at, 0..0, &mut self.shared.lemmas));
            match known {
                Ok(position) => {
                    answer.demands[position].1 = answer.demands[position].1.or_else(explain)
                }
                Err(_) => found.push((lit, explain())),
            }
        }
        answer.demands.extend(found);
        answer.demands.sort_unstable();

        let shape = self.shape(tableau, CENTRE, children);
        for (target, roles) in &shape.edges {
            match *target {
                Target::Term(CENTRE) => {}
                Target::Node(child) => {
                    answer.interests.extend(&self.nodes[child as usize].answer.interests)
                }
                Target::Term(individual) => {
                    answer
                        .interests
                        .extend(roles.iter().map(|&role| Interest::Link(individual, role)));
                    let bounds = tableau
                        .point(CENTRE)
                        .marks
                        .iter()
                        .flat_map(|it| &index.info(it.1).counted_by);
                    let bounds = bounds.filter(|bound| roles.contains(&bound.0.inverse()));
                    answer
                        .interests
                        .extend(bounds.map(|bound| Interest::Counted(individual, bound.1)));
                }
            }
        }
        answer.interests.extend((!tableau.unmet.is_empty()).then_some(Interest::Unsettled));
        self.nodes[id as usize].shape = shape;
    }

    /// Whether the parent must agree with a literal of a node's tableau.
    fn is_demand(&self, lit: Lit, tableau: &Tableau) -> bool {
        let (index, lemmas) = (self.shared.index, &self.shared.lemmas);
        let is_outside = |term| term == PARENT || lemmas.nominal(term).is_some();
        lit.holds
            && match lit.atom {
                Atom::Has(mark, CENTRE) => {
                    let is_successor =
                        |role| tableau.trail.is_true(Lit::edge(role, PARENT, CENTRE));
                    let info = index.info(mark);
                    matches!(info.obligation, Obligation::Scarce(..))
                        || info.counted_by.iter().any(|it| is_successor(it.0))
                }
                Atom::Has(mark, term) => {
                    let is_own_name = lemmas
                        .nominal(term)
                        .is_some_and(|it| index.info(mark).obligation == Obligation::Nominal(it));
                    is_outside(term) && !is_own_name && !self.shared.is_known(mark, term)
                }
                Atom::Edge(_, PARENT, CENTRE) | Atom::Edge(_, CENTRE, PARENT) => true,
                Atom::Edge(_, from, to) => is_outside(from) && is_outside(to),
                Atom::Same(one, other) => (one == CENTRE || is_outside(one)) && is_outside(other),
                Atom::Asked(_) => false,
            }
    }

    /// Without the edge to the parent, which is the parent's to list.
    pub fn shape(
        &self,
        tableau: &Tableau,
        term: Term,
        children: &FxHashMap<Term, NodeId>,
    ) -> Shape {
        let marks = tableau.point(term).marks.iter();
        let mut names = Vec::from_iter(marks.filter_map(|it| self.shared.index.info(it.1).name));
        names.sort_unstable();
        let mut edges = Vec::new();
        if tableau.is_live(term) {
            let neighbours = tableau.neighbours(term).into_iter().filter(|it| it.0 != PARENT);
            edges.extend(neighbours.map(|(to, roles)| {
                (children.get(&to).map_or(Target::Term(to), |&it| Target::Node(it)), roles)
            }));
        }
        Shape { names, edges }
    }
}
