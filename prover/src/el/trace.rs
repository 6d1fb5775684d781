//! Every inference that can take part in deriving some goals, from any subset of the axioms.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use whycert_certs::el::{self, ConceptId, Goal, NOTHING, Ontology, PartId, Questions, RoleId};
use whycert_certs::{AxiomId, Evidence, GoalId, Lists};

use super::constraints::{Condition, EMPTY, GuardId};
use super::facts::{FactId, NO_CONCEPT, NONE, Reason, Rule};
use super::index::Index;
use super::saturation::{Precision, Saturation};
use super::store::{ContextId, Store};
use super::unfolding;
use crate::{Budget, Error, Inference, Inferences};

/// How far to follow the ranges of chained roles: the first of these that is affordable. A tangled
/// role hierarchy may thus cost inferences, and the kernel will then not certify a list as complete.
const PRECISIONS: [Precision; 5] = [
    Precision::new(6),
    Precision::new(3),
    Precision::new(1),
    Precision { refinements: 12, ..Precision::new(1) },
    Precision { refinements: 0, ..Precision::new(1) },
];

/// A saturation with all its inferences, shared by a batch of goals.
pub struct Tracer<'a> {
    index: Index<'a>,
    goals: &'a [Goal],
    traced: Traced,
}

struct Traced {
    store: Store,
    /// The facts that put `Thing` or a nominal below `⊥`.
    contradictions: Vec<FactId>,
    /// For each context, whether its having an element can matter to a fact.
    is_influential: Vec<bool>,
    /// For each fact, whether one of its derivations rests on a supposition.
    is_conditional: Vec<bool>,
}

impl<'a> Tracer<'a> {
    /// Saturates what the goals reach.
    pub fn new(
        ontology: &'a Ontology,
        questions: &'a Questions,
        budget: &Budget,
    ) -> Result<Tracer<'a>, Error> {
        let inclusions = questions.goals.iter().flat_map(|goal| &goal.inclusions);
        let mut subjects: Vec<ConceptId> = inclusions.map(|&(sub, _)| sub).collect();
        subjects.sort_unstable();
        subjects.dedup();
        let mut index = Index::new(ontology, &questions.core, &questions.goals, true).sparing();
        let mut first = Traced::new(&index, &subjects, Precision::new(0), budget);
        if index.has_spared(&first) {
            let cores = unfolding::unfold(ontology, questions, &index).map(Cow::Owned);
            index = Index::of_cores(cores, &questions.goals, true);
            first = Traced::new(&index, &subjects, Precision::new(0), budget);
        }
        index.is_sparing = false;
        let mut best = first?;
        if index.has_chained_ranges() {
            let max_facts = budget.max_facts.min(200_000 + 50 * best.store.facts.size());
            let budget = Budget { max_facts, ..budget.clone() };
            let mut attempts =
                PRECISIONS.iter().map(|&it| Traced::new(&index, &subjects, it, &budget));
            if let Some(finer) = attempts.find(|it| !matches!(it, Err(Error::TooManyFacts(_)))) {
                best = finer?;
            }
        }
        Ok(Tracer { index, goals: &questions.goals, traced: best })
    }

    /// The inferences that lead to "one of these goals is entailed".
    ///
    /// # Panics
    ///
    /// If a goal is not among the questions.
    pub fn inferences(&self, goals: &[GoalId]) -> Inferences {
        let mut cone = Cone {
            tracer: self,
            graph: Inferences::default(),
            nodes: vec![Node::Goal],
            numbers: FxHashMap::default(),
            found: Vec::new(),
        };
        for &goal in goals {
            let inclusions = self.goals[goal as usize].inclusions.iter();
            cone.infer(None, inclusions.map(|&(sub, sup)| Node::Inclusion(sub, sup)).collect());
        }
        while let Some(&node) = cone.nodes.get(cone.graph.facts as usize) {
            cone.explain(node);
            cone.conclude();
        }
        cone.graph
    }

    /// The evidence for lists of justifications and repairs: none, as the kernel has its own graph.
    pub fn into_evidence(self) -> Evidence {
        Evidence::El(el::Evidence::default())
    }
}

impl Traced {
    fn new(
        index: &Index,
        subjects: &[ConceptId],
        precision: Precision,
        budget: &Budget,
    ) -> Result<Traced, Error> {
        let mut saturation = Saturation::new(index, precision, budget);
        subjects.iter().try_for_each(|&subject| saturation.explore(subject, &[]))?;
        // All subjects are supposed at once. Each goal's graph keeps its own supposition alone.
        let mut unsupposed: Vec<_> = subjects.iter().map(|&it| saturation.store.root(it)).collect();
        let is_influential = loop {
            saturation.complete()?;
            let store = &saturation.store;
            let is_influential = store.reaching(|id| {
                let nominal = store.context(id).nominal;
                (nominal != NO_CONCEPT && store.root(nominal) != id) || !index.universal.is_empty()
            });
            let before = unsupposed.len();
            let influential = unsupposed.extract_if(.., |root| is_influential[*root as usize]);
            influential.for_each(|root| saturation.suppose(root));
            if unsupposed.len() == before {
                break is_influential;
            }
        };
        let contradictions = saturation.contradictions().collect();
        let store = saturation.store;
        let has_supposed = unsupposed.len() < subjects.len();
        let is_conditional = if has_supposed { conditional_facts(&store) } else { Vec::new() };
        Ok(Traced { store, contradictions, is_influential, is_conditional })
    }

    /// Whether the fact holds by the definition of its context, with no axiom.
    fn is_free(&self, mut fact: FactId) -> bool {
        // Deeper conjuncts are free too, but nothing is lost by giving them their inferences.
        for _ in 0..8 {
            let reason = self.store.facts.reason(fact);
            match reason.rule() {
                Rule::Top | Rule::Inhabited => return true,
                Rule::Seed => return reason.second() == EMPTY,
                Rule::Same | Rule::AndLeft | Rule::AndRight | Rule::Link => fact = reason.first(),
                _ => break,
            }
        }
        false
    }
}

/// The facts that the guard of a reason names.
fn guarding_facts(store: &Store, reason: Reason) -> impl Iterator<Item = FactId> {
    store.constraints.conditions(guard(reason)).iter().filter_map(|condition| match *condition {
        Condition::Fact(fact) => Some(fact),
        Condition::Axiom(_) => None,
    })
}

fn guard(reason: Reason) -> GuardId {
    if matches!(reason.rule(), Rule::Seed | Rule::SelfOnly) { reason.second() } else { EMPTY }
}

fn conditional_facts(store: &Store) -> Vec<bool> {
    let (mut uses, mut todo) = (Vec::new(), Vec::new());
    for fact in 0..store.facts.len() {
        if store.facts.reason(fact).rule() == Rule::Inhabited {
            continue;
        }
        for reason in store.facts.reasons(fact) {
            todo.extend((reason.rule() == Rule::Suppose).then_some(fact));
            uses.extend(
                reason.premises().chain(guarding_facts(store, reason)).map(|it| (it, fact)),
            );
        }
    }
    let users = Lists::grouped(uses.iter().copied());
    let mut is_conditional = vec![false; store.facts.len() as usize];
    while let Some(fact) = todo.pop() {
        if !std::mem::replace(&mut is_conditional[fact as usize], true) {
            todo.extend(users.of(fact));
        }
    }
    is_conditional
}

/// A fact of the Horn graph. A context in it is the one supposed to have an element, or [`NONE`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Goal,
    Inclusion(ConceptId, ConceptId),
    Contradiction(ContextId),
    Fact(FactId, ContextId),
    /// `r ⊑* s`
    SubRole(RoleId, RoleId),
    /// The axiom is present.
    Axiom(AxiomId),
}

/// The search backwards from some goals.
struct Cone<'a> {
    tracer: &'a Tracer<'a>,
    graph: Inferences,
    /// The facts of the graph. Those from `graph.facts` on have no inferences yet.
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, u32>,
    /// The inferences of the current node.
    found: Vec<(Option<AxiomId>, Vec<Node>)>,
}

impl Cone<'_> {
    fn infer(&mut self, part: Option<PartId>, mut premises: Vec<Node>) {
        let tracer = self.tracer;
        premises.retain(|&premise| match premise {
            Node::SubRole(sub, sup) => sub != sup,
            Node::Fact(fact, _) => !tracer.traced.is_free(fact),
            _ => true,
        });
        premises.sort_unstable();
        premises.dedup();
        self.found.push((part.and_then(|part| tracer.index.axiom(part)), premises));
    }

    /// Adds the inferences found to the graph, and moves on to the next node.
    fn conclude(&mut self) {
        let conclusion = self.graph.facts;
        self.graph.facts += 1;
        self.found.retain(|(_, premises)| !premises.contains(&self.nodes[conclusion as usize]));
        self.found.sort_unstable();
        self.found.dedup();
        for (axiom, premises) in self.found.drain(..) {
            self.graph.steps.push(Inference { conclusion, axiom });
            self.graph.premises.push(premises.into_iter().map(|premise| {
                *self.numbers.entry(premise).or_insert_with(|| {
                    self.nodes.push(premise);
                    self.nodes.len() as u32 - 1
                })
            }));
        }
    }

    fn fact(&self, fact: FactId, supposed: ContextId) -> Node {
        let is_conditional = self.tracer.traced.is_conditional.get(fact as usize) == Some(&true);
        Node::Fact(fact, if is_conditional { supposed } else { NONE })
    }

    fn explain(&mut self, node: Node) {
        let Tracer { index, traced, .. } = self.tracer;
        let Traced { store, contradictions, is_influential, .. } = traced;
        match node {
            Node::Goal => {}
            Node::Inclusion(sub, sup) => {
                let root = store.root(sub);
                let supposed = if is_influential[root as usize] { root } else { NONE };
                for fact in [sup, NOTHING].into_iter().filter_map(|it| store.find(root, it)) {
                    self.infer(None, vec![self.fact(fact, supposed)]);
                }
                if !contradictions.is_empty() {
                    self.infer(None, vec![Node::Contradiction(supposed)]);
                }
            }
            Node::Contradiction(supposed) => {
                contradictions
                    .iter()
                    .for_each(|&it| self.infer(None, vec![self.fact(it, supposed)]));
            }
            Node::Fact(fact, supposed) => {
                store.facts.reasons(fact).for_each(|reason| self.apply(fact, reason, supposed));
            }
            Node::SubRole(sub, sup) => {
                for &(next, part) in index.roles.up.of(sub) {
                    if index.roles.subs(sup).binary_search(&next).is_ok() {
                        self.infer(Some(part), vec![Node::SubRole(next, sup)]);
                    }
                }
            }
            Node::Axiom(axiom) => self.found.push((Some(axiom), Vec::new())),
        }
    }

    /// Finds the inferences that one reason for a fact stands for.
    fn apply(&mut self, fact: FactId, reason: Reason, supposed: ContextId) {
        let Tracer { index, traced: Traced { store, .. }, .. } = self.tracer;
        let (first, second) = (reason.first(), reason.second());
        let mut premises: Vec<Node> = reason.premises().map(|it| self.fact(it, supposed)).collect();
        premises.extend(store.constraints.conditions(guard(reason)).iter().map(|it| match *it {
            Condition::Axiom(axiom) => Node::Axiom(axiom),
            Condition::Fact(fact) => self.fact(fact, supposed),
        }));
        let below = |link, role| Node::SubRole(store.role_of(link), role);
        match reason.rule() {
            Rule::Suppose if store.owner(fact) != supposed => {}
            Rule::Told | Rule::SelfSubRole | Rule::SelfChain | Rule::Cite => {
                self.infer(Some(reason.part()), premises);
            }
            Rule::SomeIntro => {
                premises.push(below(first, store.role_in(fact)));
                self.infer(None, premises);
            }
            Rule::Chain => {
                for chain in store.chains(&index.roles, [first, second, fact]) {
                    let roles = [below(first, chain.first), below(second, chain.second)];
                    self.infer(Some(chain.part), [&premises[..], &roles].concat());
                }
            }
            Rule::Disjoint => {
                let [one, other] = [first, second].map(|it| store.facts.item(it).concept());
                index
                    .separating(one, other)
                    .for_each(|part| self.infer(Some(part), premises.clone()));
            }
            Rule::Functional => {
                premises.push(below(first, store.role_in(fact)));
                for &part in index.functional.of(store.role_in(fact)) {
                    self.infer(Some(part), premises.clone());
                }
            }
            Rule::Universal => {
                for &(_, part) in index.universal.iter().filter(|it| it.0 == store.role_of(fact)) {
                    self.infer(Some(part), premises.clone());
                }
            }
            _ => self.infer(None, premises),
        }
    }
}
