//! Reads a model off a saturation: a context is an element, and a link an edge.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Element, Model, RoleId, THING};

use super::concepts::Shape;
use super::facts::{Kind, NO_CONCEPT, NONE};
use super::index::Index;
use super::saturation::Saturation;
use super::store::{ContextId, Store};
use crate::Error;

/// The most objects in a model with a universal role, which has an edge for each pair.
pub const MAX_UNIVERSE: usize = 1500;

type Edge = (RoleId, Element);

/// A model whose elements still know their contexts.
pub struct CandidateModel {
    /// The context of each element.
    contexts: Vec<ContextId>,
    /// The element of each context that is neither merged nor out of reach, or [`NONE`].
    elements: Vec<Element>,
    objects: u32,
    edges: Lists<Edge>,
}

impl CandidateModel {
    /// The model of these satisfiable contexts, where [`Index::is_plain`] holds.
    pub fn plain(store: &Store, roots: &[ContextId]) -> CandidateModel {
        let (mut graph, mut edges) = (Graph::new(store), Vec::new());
        graph.add_roots(store, roots, &[]);
        while let Some(&context) = graph.contexts.get(graph.edges.len()) {
            links(store, context).for_each(|(role, to)| edges.push((role, graph.node(to))));
            graph.edges.push(edges.drain(..));
        }
        graph.sort(store)
    }

    /// The model of these satisfiable contexts and the nominals, unless it would be too large.
    /// It is a true model only if it has no [`Self::faults`].
    pub fn new(
        saturation: &mut Saturation,
        roots: &[ContextId],
    ) -> Result<Option<CandidateModel>, Error> {
        let index = saturation.index;
        let mut graph = Graph::new(&saturation.store);
        graph.add_roots(&saturation.store, roots, &index.nominals);
        while graph.edges.len() < graph.contexts.len() {
            graph.expand_next(saturation);
        }
        let mut candidate = graph.sort(&saturation.store);
        if !index.universal.is_empty() {
            if candidate.objects as usize > MAX_UNIVERSE {
                return Ok(None);
            }
            let everyone =
                |&(role, _): &(RoleId, _)| (0..candidate.objects).map(move |it| (role, it));
            let universal = index.universal.iter().flat_map(everyone);
            let all =
                candidate.edges.iter().map(|own| own.iter().copied().chain(universal.clone()));
            candidate.edges = all.collect();
        }
        if !index.roles.chains_to.is_empty() {
            let closed = saturation.of_graph(&candidate.edges, candidate.contexts.len())?;
            candidate.edges = (0..candidate.objects).map(|object| links(&closed, object)).collect();
        }
        Ok(Some(candidate))
    }

    /// The element that stands for one of the roots.
    pub fn element(&self, store: &Store, root: ContextId) -> Element {
        self.elements[representative(store, root) as usize]
    }

    /// The concepts that contexts lack, given the edges: ranges, and loops that are tested for.
    pub fn faults(&self, index: &Index, store: &Store) -> Vec<(ContextId, ConceptId)> {
        let mut faults = Vec::new();
        let mut seen = FxHashSet::default();
        let mut require = |element: Element, concept| {
            let context = self.contexts[element as usize];
            if !store.has(context, concept) {
                faults.push((context, concept));
            }
        };
        for (source, edges) in (0..).zip(self.edges.iter()) {
            for &(role, target) in edges {
                if seen.insert((role, target, source == target)) {
                    for &sup in index.roles.supers(role) {
                        index.ranges.of(sup).iter().for_each(|range| require(target, range.0));
                        let loops = index.tested_loops.of(sup).iter();
                        loops.filter(|_| source == target).for_each(|&own| require(target, own));
                    }
                }
            }
        }
        faults
    }

    pub fn finish(self, store: &Store) -> Model {
        let is_name = |&concept: &ConceptId| store.concepts.shape(concept) != Shape::Unlisted;
        let (mut names, mut own) = (Lists::default(), Vec::new());
        for &context in &self.contexts {
            store
                .all(context, Kind::Holds)
                .map(|it| it.1)
                .filter(is_name)
                .for_each(|it| own.push(it));
            own.sort_unstable();
            names.push(own.drain(..));
        }
        Model { objects: self.objects, names, edges: self.edges }
    }
}

fn links(store: &Store, context: ContextId) -> impl Iterator<Item = (RoleId, ContextId)> {
    store.links(context).filter_map(|label| {
        let label = &store.labels[label as usize];
        Some((label.relation.role()?, label.target))
    })
}

/// All contexts below one nominal are one element.
fn representative(store: &Store, context: ContextId) -> ContextId {
    match store.context(context).nominal {
        NO_CONCEPT => context,
        nominal => store.root(nominal),
    }
}

/// The elements as they are found, objects and values mixed.
struct Graph {
    contexts: Vec<ContextId>,
    /// The first node of each context, or [`NONE`].
    nodes: Vec<Element>,
    edges: Lists<Edge>,
    /// The second node of each context that is its own successor, yet must have no loop.
    twins: FxHashMap<ContextId, Element>,
}

impl Graph {
    fn new(store: &Store) -> Graph {
        let nodes = vec![NONE; store.contexts.len()];
        Graph { contexts: Vec::new(), nodes, edges: Lists::default(), twins: FxHashMap::default() }
    }

    fn add_roots(&mut self, store: &Store, roots: &[ContextId], nominals: &[ConceptId]) {
        for root in roots.iter().copied().chain(nominals.iter().map(|&it| store.root(it))) {
            self.node(representative(store, root));
        }
        if self.contexts.iter().all(|&it| is_value(store, it)) {
            self.node(representative(store, store.root(THING)));
        }
    }

    fn node(&mut self, context: ContextId) -> Element {
        if self.nodes[context as usize] == NONE {
            self.nodes[context as usize] = self.copy(context);
        }
        self.nodes[context as usize]
    }

    fn copy(&mut self, context: ContextId) -> Element {
        self.contexts.push(context);
        self.contexts.len() as u32 - 1
    }

    /// Lists the edges of the first node that has none: one for each existential and loop.
    fn expand_next(&mut self, saturation: &mut Saturation) {
        let (index, node) = (saturation.index, self.edges.len() as u32);
        let context = self.contexts[node as usize];
        let store = &saturation.store;
        let told = store.facts_of(context).filter(|&(fact, _)| store.is_decomposed(fact));
        let told: Vec<Concept> = told.map(|(fact, _)| store.concept_of(fact)).collect();
        let (mut edges, mut targets) = (Vec::new(), Vec::new());
        for concept in told {
            match concept {
                Concept::HasSelf(role) => edges.push((role, node)),
                Concept::Some(role, filler) => {
                    let target = saturation.successor(context, role, filler);
                    targets.push((role, representative(&saturation.store, target)));
                }
                _ => {}
            }
        }
        share_functional_successors(index, &mut targets);
        let store = &saturation.store;
        let is_nominal = |context| store.context(context).nominal != NO_CONCEPT;
        let mut private = FxHashMap::default();
        for (role, target) in targets {
            let is_tested = |&sup: &RoleId| !index.tested_loops.of(sup).is_empty();
            let successor = if is_nominal(target) {
                self.node(target)
            } else if !index.keys.is_empty() && is_nominal(context) && is_value(store, target) {
                // A value that two individuals shared would trigger a key.
                *private.entry(target).or_insert_with(|| self.copy(target))
            } else if self.node(target) == node && index.roles.supers(role).iter().any(is_tested) {
                self.twin(target)
            } else {
                self.node(target)
            };
            edges.push((role, successor));
        }
        edges.sort_unstable();
        edges.dedup();
        self.edges.push(edges);
    }

    fn twin(&mut self, context: ContextId) -> Element {
        let twin = self.twins.get(&context).copied().unwrap_or_else(|| self.copy(context));
        self.twins.insert(context, twin);
        twin
    }

    /// Renumbers the nodes so that the objects come first.
    fn sort(self, store: &Store) -> CandidateModel {
        let Graph { contexts, nodes, edges, .. } = self;
        let (values, mut order): (Vec<u32>, Vec<u32>) =
            (0..contexts.len() as u32).partition(|&node| is_value(store, contexts[node as usize]));
        let objects = order.len() as u32;
        if values.is_empty() {
            return CandidateModel { contexts, elements: nodes, objects, edges };
        }
        order.extend(values);
        let mut place = vec![NONE; order.len()];
        (0..).zip(&order).for_each(|(element, &node)| place[node as usize] = element);
        let moved = |&(role, node): &Edge| (role, place[node as usize]);
        CandidateModel {
            contexts: order.iter().map(|&node| contexts[node as usize]).collect(),
            elements: nodes
                .iter()
                .map(|&it| place.get(it as usize).copied().unwrap_or(NONE))
                .collect(),
            objects,
            edges: order[..objects as usize]
                .iter()
                .map(|&it| edges.of(it).iter().map(moved))
                .collect(),
        }
    }
}

fn is_value(store: &Store, context: ContextId) -> bool {
    store.concepts.is_data(store.context(context).filler)
}

/// Gives successors below one functional role the same target. They have the same facts already.
fn share_functional_successors(index: &Index, targets: &mut [(RoleId, ContextId)]) {
    let mut least = FxHashMap::<RoleId, ContextId>::default();
    let mut has_changed = !index.functional.is_empty();
    while std::mem::take(&mut has_changed) {
        for (role, target) in &mut *targets {
            let supers = index.roles.supers(*role).iter();
            for &functional in supers.filter(|&&sup| !index.functional.of(sup).is_empty()) {
                let shared = least.entry(functional).or_insert(NONE);
                has_changed |= shared != target;
                *target = (*target).min(*shared);
                *shared = *target;
            }
        }
    }
}
