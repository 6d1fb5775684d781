//! The saturation: which context runs when.
//!
//! One context is active at a time. Its facts are spread out in [`Slots`], so a rule tests for one
//! by indexing an array, and its new facts are consecutive, so they are their own breadth-first
//! queue. It then publishes them as consequences on the labels that lead to it, which wakes the sources.

mod keys;
mod links;
mod local;
mod targets;

use std::collections::VecDeque;
use std::mem::take;

use rustc_hash::FxHashMap;
use whycert_certs::Lists;
use whycert_certs::el::{ConceptId, NOTHING, RoleId, THING};

use super::concepts::is_nominal;
use super::constraints::{ConstraintSet, Constraints, EMPTY};
use super::facts::{FactId, Facts, ID_LIMIT, Item, Kind, NO_CONCEPT, NONE, Reason, Rule, Slots};
use super::index::{Index, SPARED};
use super::store::{Context, ContextId, Message, Relation, Store};
use crate::{Budget, Error};

/// A context with more facts than this is costly to wake, so it lets its messages gather.
const LARGE_CONTEXT: u32 = 4096;
/// The search for a goal is breadth-first, for a shallow proof, until it has handled this many facts.
const BREADTH_FIRST_EFFORT: usize = 1_000_000;
/// What a sparing saturation may compose, and for each context that has composed anything. A path
/// of some hundred links takes more, and real ontologies less.
const FEW_COMPOSITIONS: usize = 50_000;
const COMPOSITIONS_PER_CONTEXT: usize = 150;

/// How finely successors are told apart. Only ranges of chained roles call for more than the least.
#[derive(Clone, Copy)]
pub struct Precision {
    /// The most `Only`s that a constraint may nest.
    pub depth: usize,
    /// Whether links share a target only if they have the same role and the same history of
    /// constraints. An assumption about that target then affects fewer other contexts.
    pub by_path: bool,
    /// The most contexts to make for constraints other than ranges. The size of the ontology limits
    /// them too.
    pub refinements: usize,
}

impl Precision {
    pub const fn new(depth: usize) -> Precision {
        Precision { depth, by_path: false, refinements: usize::MAX }
    }
}

pub struct Saturation<'a> {
    pub index: &'a Index<'a>,
    pub store: Store,
    budget: &'a Budget,
    /// How often two links have been composed, and in how many contexts.
    compositions: usize,
    composers: usize,
    by_path: bool,
    successors: FxHashMap<targets::Key, ContextId>,
    /// How many more contexts may be made for constraints other than ranges, whose combinations can be
    /// exponentially many. After that, links pass on the ranges alone.
    refinements: usize,
    /// The contexts with messages: the small ones, then the large ones.
    queues: [VecDeque<ContextId>; 2],
    /// The contexts that run before the queues: a new one goes before those that link to it, so
    /// that outside cycles each gets all its consequences at once.
    stack: Vec<ContextId>,
    /// Whether a context is finished for good once no context has work, as nothing reaches it
    /// but from its successors.
    can_finish: bool,
    /// So many contexts are finished for good. Links to them need not wait for consequences.
    finished: ContextId,
    /// For each class whose context has `⊥`, that fact. It spares those below from deriving it.
    empty_classes: FxHashMap<ConceptId, FactId>,
    slots: Slots,
    active: Active,
    /// The large hubs that the active context has processed, once it `knows_large_hubs`.
    large_hubs: Vec<ConceptId>,
    links: links::Tables,
    keys: keys::Fired,
}

/// The state of the context that is running.
#[derive(Default)]
struct Active {
    context: ContextId,
    /// The first fact of this activation.
    start: FactId,
    /// Whether it decomposes what it is told even after composing it.
    is_thorough: bool,
    /// Whether it has `⊥`, and nothing more need be known.
    is_finished: bool,
    has_new_hub: bool,
    knows_large_hubs: bool,
    /// Whether it has gained a constraint since its links were made.
    has_new_constraint: bool,
}

impl<'a> Saturation<'a> {
    pub fn new(index: &'a Index<'a>, precision: Precision, budget: &'a Budget) -> Saturation<'a> {
        let mut saturation = Saturation::blank(index, budget);
        saturation.by_path = precision.by_path;
        saturation.can_finish = !index.tracing && index.is_plain();
        saturation.refinements = precision.refinements.min(32 + 2 * index.concepts.len());
        saturation.store.roots = vec![NONE; index.concepts.len()];
        saturation.store.constraints =
            Constraints::new(index, &mut saturation.store.concepts, precision.depth);
        saturation
    }

    fn blank(index: &'a Index<'a>, budget: &'a Budget) -> Saturation<'a> {
        let store = Store {
            concepts: index.concepts.clone(),
            constraints: Constraints::none(),
            facts: Facts::default(),
            contexts: Vec::new(),
            labels: Vec::new(),
            roots: Vec::new(),
            owners: Vec::new(),
        };
        Saturation {
            index,
            store,
            budget,
            compositions: 0,
            composers: 0,
            by_path: false,
            successors: FxHashMap::default(),
            refinements: 0,
            queues: Default::default(),
            stack: Vec::new(),
            can_finish: false,
            finished: 0,
            empty_classes: FxHashMap::default(),
            slots: Slots::default(),
            active: Active::default(),
            large_hubs: Vec::new(),
            links: links::Tables::new(index),
            keys: keys::Fired::default(),
        }
    }

    /// A saturation whose contexts are the nodes of a graph, linked as its edges and the chains say.
    pub fn of_graph(&self, edges: &Lists<(RoleId, u32)>, nodes: usize) -> Result<Store, Error> {
        let mut graph = Saturation::blank(self.index, self.budget);
        (0..nodes).for_each(|_| _ = graph.add_context(THING, EMPTY));
        for (source, edges) in (0..).zip(edges.iter()) {
            for &(role, target) in edges {
                let link = graph.link(Relation::Role(role), target);
                graph.send(source, Message::Fact(link, Reason::new(Rule::Assumed, 0, 0)));
            }
        }
        graph.drain(NONE, &[])?;
        Ok(graph.store)
    }

    /// Saturates the context of `subject`, but stops as soon as it has all of `wanted`, if any.
    pub fn explore(&mut self, subject: ConceptId, wanted: &[ConceptId]) -> Result<(), Error> {
        let root = self.root(subject);
        self.stack.clear();
        self.stack.push(root);
        if wanted.is_empty() {
            return self.drain(NONE, &[]);
        }
        self.load(root);
        let is_done = self.has_all(wanted);
        self.unload(root);
        if is_done { Ok(()) } else { self.drain(root, wanted) }
    }

    /// Adds what exists in every model, and applies all rules until nothing new follows.
    pub fn complete(&mut self) -> Result<(), Error> {
        for &subject in [THING].iter().chain(&self.index.nominals) {
            self.explore(subject, &[])?;
        }
        while self.apply_keys()? {
            self.drain(NONE, &[])?;
        }
        Ok(())
    }

    /// Supposes that the context has an element. Takes effect at the next [`Self::complete`].
    pub fn suppose(&mut self, context: ContextId) {
        self.send_existence(context, Reason::new(Rule::Suppose, 0, 0));
    }

    /// Adds a concept with no proof. Takes effect at the next [`Self::complete`].
    pub fn assume(&mut self, context: ContextId, concept: ConceptId) {
        let reason = Reason::new(Rule::Assumed, 0, 0);
        // The first reaches a nominal above the context, the second the contexts below it.
        for kind in [Kind::Seed, Kind::Inherited] {
            self.send(context, Message::Fact(Item::new(kind, concept), reason));
        }
    }

    /// The contexts of `Thing` and the nominals that have `⊥`, with that fact.
    pub fn contradictions(&self) -> impl Iterator<Item = FactId> {
        let roots = [THING].iter().chain(&self.index.nominals).map(|&it| self.store.root(it));
        let contexts = roots.filter_map(|root| self.store.contexts.get(root as usize));
        contexts.map(|context| context.empty).filter(|&fact| fact != NONE)
    }

    fn root(&mut self, concept: ConceptId) -> ContextId {
        if self.store.root(concept) == NONE {
            let root = self.add_context(concept, EMPTY);
            self.store.roots[concept] = root;
            self.send(root, Message::Start);
        }
        self.store.root(concept)
    }

    fn add_context(&mut self, filler: ConceptId, seeds: ConstraintSet) -> ContextId {
        let constraints = self.store.constraints.onward(&self.store.concepts, seeds);
        self.store.contexts.push(Context {
            filler,
            seeds,
            constraints,
            history: EMPTY,
            spans: Vec::new(),
            incoming: Vec::new(),
            inbox: Vec::new(),
            waiting: Vec::new(),
            nominal: NO_CONCEPT,
            empty: NONE,
            exists: false,
            is_queued: false,
            has_composed: false,
            generation: 0,
        });
        self.store.contexts.len() as u32 - 1
    }

    fn send(&mut self, to: ContextId, message: Message) {
        let context = &mut self.store.contexts[to as usize];
        if context.empty != NONE && !self.index.tracing {
            return;
        }
        context.inbox.push(message);
        if !std::mem::replace(&mut context.is_queued, true) {
            self.queues[usize::from(context.size() > LARGE_CONTEXT)].push_back(to);
        }
    }

    fn send_existence(&mut self, to: ContextId, reason: Reason) {
        let was_told = std::mem::replace(&mut self.store.contexts[to as usize].exists, true);
        if !was_told || self.index.tracing {
            self.send(to, Message::Fact(Item::EXISTS, reason));
        }
    }

    /// Runs contexts until none has work, or `watched` has all of `wanted`.
    fn drain(&mut self, watched: ContextId, wanted: &[ConceptId]) -> Result<(), Error> {
        let mut effort = 0;
        while let Some(context) = self.next_context() {
            self.check_budget()?;
            let before = self.compositions;
            self.activate(context);
            if self.compositions > before {
                let has_composed = &mut self.store.contexts[context as usize].has_composed;
                self.composers += usize::from(!std::mem::replace(has_composed, true));
            }
            let is_done = context == watched && self.has_all(wanted);
            self.deactivate();
            effort += self.store.context(context).size() as usize;
            if watched != NONE && effort < BREADTH_FIRST_EFFORT {
                self.stack.clear();
            }
            if is_done {
                return Ok(());
            }
        }
        if self.can_finish {
            let newly = &mut self.store.contexts[self.finished as usize..];
            newly.iter_mut().for_each(|context| context.waiting = Vec::new());
            self.finished = self.store.contexts.len() as ContextId;
        }
        Ok(())
    }

    fn next_context(&mut self) -> Option<ContextId> {
        loop {
            while let Some(&top) = self.stack.last() {
                if !self.store.context(top).inbox.is_empty() {
                    return Some(top);
                }
                self.stack.pop();
            }
            let next = self.queues.iter_mut().find_map(VecDeque::pop_front)?;
            self.store.contexts[next as usize].is_queued = false;
            self.stack.push(next);
        }
    }

    fn check_budget(&self) -> Result<(), Error> {
        const MOST: usize = ID_LIMIT as usize / 2;
        self.budget.allows(self.store.facts.size() + self.store.constraints.effort)?;
        let usual = FEW_COMPOSITIONS + COMPOSITIONS_PER_CONTEXT * self.composers;
        if self.index.is_sparing && self.compositions > usual {
            return Err(SPARED);
        }
        if self.store.facts.size() > MOST { Err(Error::TooManyFacts(MOST)) } else { Ok(()) }
    }

    fn load(&mut self, id: ContextId) {
        self.store.facts_of(id).for_each(|(fact, item)| self.slots.set(item, fact));
    }

    fn unload(&mut self, id: ContextId) {
        self.store.facts_of(id).for_each(|(_, item)| self.slots.set(item, NONE));
    }

    /// Whether the loaded context is below all these concepts, or empty.
    fn has_all(&self, wanted: &[ConceptId]) -> bool {
        let has = |concept| self.slots.get(Item::holds(concept)) != NONE;
        has(NOTHING) || wanted.iter().copied().all(has)
    }

    fn activate(&mut self, id: ContextId) {
        self.load(id);
        let context = &mut self.store.contexts[id as usize];
        // A link can stand in for a told existential only if the model is sure to have it. That
        // fails if it passes through a context merged into this nominal, or by a universal role.
        let is_thorough = self.index.tracing
            || !self.index.universal.is_empty()
            || (context.seeds == EMPTY && is_nominal(self.store.concepts.get(context.filler)));
        let mut next = self.store.facts.len();
        self.active = Active { context: id, start: next, is_thorough, ..Active::default() };
        for message in take(&mut context.inbox) {
            match message {
                Message::Start => self.start(),
                Message::Consequences(link, consequences) => self.accept(link, consequences),
                Message::Fact(item, reason) => self.derive(item, reason),
            }
        }
        loop {
            while next < self.store.facts.len() && !self.active.is_finished {
                self.process(next);
                next += 1;
            }
            if self.active.is_finished {
                return;
            } else if take(&mut self.active.has_new_hub) {
                self.resume_waiting();
            } else if take(&mut self.active.has_new_constraint) {
                self.relink();
            } else {
                return;
            }
        }
    }

    fn deactivate(&mut self) {
        let (id, span) = (self.active.context, self.active.start..self.store.facts.len());
        if !span.is_empty() {
            self.store.owners.push((span.start, id));
            self.store.contexts[id as usize].spans.push(span.clone());
            self.publish(span);
        }
        self.unload(id);
    }

    /// The facts of the active context that come before `end`.
    fn facts_before(&self, end: FactId) -> impl Iterator<Item = (FactId, Item)> {
        let running = self.store.facts.span(self.active.start..end.max(self.active.start));
        self.store.facts_of(self.active.context).chain(running)
    }

    /// Adds a fact to the active context.
    #[inline]
    fn derive(&mut self, item: Item, reason: Reason) {
        let known = self.slots.get(item);
        if known == NONE {
            let fact = self.store.facts.push(item, reason);
            self.slots.set(item, fact);
        } else if self.index.tracing {
            self.store.facts.note(known, reason);
        }
    }
}
