//! Queries, and the models that answer them. A query asks for an element with some marks.
//!
//! All the individuals are in one tableau. A query whose node makes no demand on them fits any such
//! tableau. The others join it, as many at a time as agree with one another.

use rustc_hash::FxHashMap;
use whycert_certs::dl::{self, Axioms, ConceptId, Edge, Model};

use super::automaton::{ACCEPT, START};
use super::index::{Index, Mark, THING};
use super::lemmas::{Atom, CENTRE, Cite, LemmaId, Lit, Term, TermKind};
use super::nodes::{End, Interest, NodeId, Search, Shape, Target};
use super::tableau::{Shared, Tableau};
use super::trail::{At, Trail};
use super::values;
use crate::Error;

/// The effort that the individuals may take, apart from the nodes below them.
const WORLD_EFFORT: usize = 300_000_000;
/// The effort, in tableaux that answer no query, after which the other queries are left open.
const MAX_WASTE: usize = 3 * WORLD_EFFORT;
/// The most terms that are made inner, for each individual and at least.
const PROMOTED_PER_INDIVIDUAL: usize = 20;
const FEW_PROMOTED: usize = 300;

/// What came of a query.
#[derive(Clone, Copy)]
pub enum Reply {
    /// The lemma that the term is no such element.
    Refuted(LemmaId, Term),
    /// A position in [`Worlds::all`], and what stands for the element there.
    Found(usize, Target),
    Open,
}

/// A complete tableau of the individuals.
pub struct World {
    /// The live inner terms that are objects, ascending.
    shapes: Vec<(Term, Shape)>,
}

pub struct Worlds<'a> {
    pub search: Search<'a>,
    pub all: Vec<World>,
    /// What the first tableau of the individuals has proved of them.
    proved: FxHashMap<Term, Vec<(Mark, LemmaId)>>,
    individuals: Vec<Term>,
    /// That of the query for any element, which all others wait for.
    base: Option<Reply>,
    /// The latest complete tableau. The next goes on from what took no choice in it.
    last: Option<Tableau>,
}

impl<'a> Worlds<'a> {
    pub fn new(search: Search<'a>) -> Worlds<'a> {
        let terms = 0..search.shared.lemmas.terms.all.len() as Term;
        let individuals = terms.filter(|&it| search.shared.lemmas.nominal(it).is_some()).collect();
        Worlds {
            search,
            all: Vec::new(),
            proved: FxHashMap::default(),
            individuals,
            base: None,
            last: None,
        }
    }

    /// The node of an object with these literals about the centre.
    pub fn root(&mut self, query: &[Lit]) -> Result<NodeId, Error> {
        self.search.root(&key(query))
    }

    /// Answers each query, which is some literals about the centre.
    pub fn ask(&mut self, queries: &[Vec<Lit>]) -> Result<Vec<Reply>, Error> {
        let (mut replies, mut waiting) = (vec![Reply::Open; queries.len()], Vec::new());
        for (position, query) in queries.iter().enumerate() {
            // What is refuted without the individuals need not wait for them.
            let node = self.root(query)?;
            let is_refuted = self.search.nodes[node as usize].answer.refuted.is_some();
            let base = if is_refuted { Reply::Open } else { self.base()? };
            let node = self.root(query)?;
            let answer = self.search.nodes[node as usize].answer.clone();
            replies[position] = match (answer.refuted, base) {
                (Some(lemma), _) => Reply::Refuted(lemma, CENTRE),
                (None, Reply::Found(world, _))
                    if answer.demands.is_empty() && answer.interests.is_empty() =>
                {
                    Reply::Found(world, Target::Node(node))
                }
                (None, Reply::Found(..)) if !answer.interests.contains(&Interest::Unsettled) => {
                    waiting.push((position, self.term_for(query)));
                    continue;
                }
                (None, Reply::Found(..)) => Reply::Open,
                (None, base) => base,
            };
        }
        let (mut batches, mut wasted) = (vec![waiting], 0);
        while let Some(mut batch) = batches.pop().filter(|it| !it.is_empty() && wasted < MAX_WASTE)
        {
            let start = self.search.effort;
            let answered = self.join(&Vec::from_iter(batch.iter().map(|it| it.1)))?;
            let size = batch.len();
            batch.retain(|(position, term)| {
                answered.get(term).map(|&reply| replies[*position] = reply).is_none()
            });
            wasted += if batch.len() == size { self.search.effort - start } else { 0 };
            if batch.len() == size && size > 1 {
                batches.push(batch.split_off(size / 2));
            }
            batches.extend((size > 1 && !batch.is_empty()).then_some(batch));
        }
        self.search.start_task().map(|()| replies)
    }

    /// Whether there is any model.
    pub fn base(&mut self) -> Result<Reply, Error> {
        if self.base.is_none() {
            let term = self.term_for(&[]);
            let mut reply = self.join(&[term])?.remove(&term);
            let mut known = std::mem::take(&mut self.proved);
            known.values_mut().for_each(|marks| marks.sort_unstable());
            if let Some(tableau) = &mut self.last {
                // Some of these were found after a choice, though they rest on none.
                tableau.backtrack(0);
                for &term in &self.individuals {
                    for &(mark, lemma) in known.get(&term).into_iter().flatten() {
                        _ = tableau.trail.imply(&[], Lit::has(mark, term), Cite::Lemma(lemma));
                    }
                }
            }
            self.search.shared.known = known;
            // Nodes that were solved before this was known may have chosen otherwise.
            if !matches!(reply, Some(Reply::Refuted(..))) && self.search.forget_links() {
                self.all.clear();
                reply = reply
                    .map_or(Ok(None), |_| self.join(&[term]).map(|mut it| it.remove(&term)))?;
            }
            self.base = Some(reply.unwrap_or(Reply::Open));
        }
        Ok(self.base.unwrap_or(Reply::Open))
    }

    fn term_for(&mut self, query: &[Lit]) -> Term {
        let lemmas = &mut self.search.shared.lemmas;
        let term = lemmas.terms.id(TermKind::Variable(2 + lemmas.asked.len() as u32));
        lemmas.asked.insert(term, key(query).iter().map(|lit| lit.map(|_| term)).collect());
        term
    }

    /// Completes the individuals with as many of the queries as fit, the first among them unless it
    /// is refuted. Gives the replies that this settles.
    fn join(&mut self, queries: &[Term]) -> Result<FxHashMap<Term, Reply>, Error> {
        self.search.start_task()?;
        let (mut replies, before) = (FxHashMap::default(), self.search.promoted.len());
        let most = before + FEW_PROMOTED + PROMOTED_PER_INDIVIDUAL * self.individuals.len();
        let mut tableau = self.last.take().unwrap_or_else(|| self.first_tableau());
        let end = loop {
            tableau.backtrack(0);
            match self.search.complete(&mut tableau, Some(queries), WORLD_EFFORT) {
                End::Promoted if self.search.promoted.len() < most => {}
                end => break end,
            }
        };
        if let End::Refuted(lemma) = end {
            return Ok(queries.iter().map(|&term| (term, Reply::Refuted(lemma, CENTRE))).collect());
        }
        self.explain(&mut tableau, &mut replies);
        let End::Complete(children) = end else {
            self.search.promoted.truncate(before);
            return Ok(replies);
        };
        let is_unsettled = |&node: &NodeId| {
            self.search.nodes[node as usize].answer.interests.contains(&Interest::Unsettled)
        };
        if !tableau.unmet.is_empty() || children.values().any(is_unsettled) {
            return Ok(replies);
        }
        let is_object =
            |&term: &Term| tableau.is_live(term) && tableau.trail.is_true(Lit::has(THING, term));
        let mut inner = Vec::from_iter(tableau.inner.iter().copied().filter(is_object));
        inner.sort_unstable();
        for &term in queries.iter().filter(|&&it| tableau.trail.is_true(Lit::asked(it))) {
            let own = tableau.representative(term);
            let target = children.get(&own).map_or(Target::Term(own), |&node| Target::Node(node));
            replies.insert(term, Reply::Found(self.all.len(), target));
        }
        let shapes =
            inner.into_iter().map(|term| (term, self.search.shape(&tableau, term, &children)));
        self.all.push(World { shapes: shapes.collect() });
        self.last = Some(tableau);
        Ok(replies)
    }

    /// Each individual, with its name.
    fn first_tableau(&self) -> Tableau {
        let Shared { index, lemmas, .. } = &self.search.shared;
        let terms = self.individuals.last().map_or(0, |it| it + 1);
        let mut trail = Trail::new(terms, index.mark_count());
        for (term, individual) in
            self.individuals.iter().filter_map(|&it| Some((it, lemmas.nominal(it)?)))
        {
            _ = trail.imply(&[], Lit::has(index.compiled.names[&individual], term), Cite::Evident);
        }
        Tableau::new(self.individuals.iter().copied(), trail)
    }

    /// Proves what the tableau has found with no choice: marks of individuals, and failed queries.
    fn explain(&mut self, tableau: &mut Tableau, replies: &mut FxHashMap<Term, Reply>) {
        let (is_known, lemmas) =
            (!self.search.shared.known.is_empty(), &mut self.search.shared.lemmas);
        for at in 0..tableau.trail.len() as At {
            let lit = tableau.trail.lit(at);
            match (lit.atom, lit.holds) {
                _ if !tableau.trail.entries[at as usize].is_firm() => {}
                (Atom::Asked(term), false) => {
                    replies.insert(
                        term,
                        Reply::Refuted(tableau.trail.explain(at, 0..0, lemmas), term),
                    );
                }
                (Atom::Has(mark, term), true)
                    if self.base.is_none() && !is_known && lemmas.nominal(term).is_some() =>
                {
                    self.proved
                        .entry(term)
                        .or_default()
                        .push((mark, tableau.trail.explain(at, 0..0, lemmas)));
                }
                _ => {}
            }
        }
    }

    /// The lemma that an individual is in a class, and its term, if that took no choice.
    pub fn proved_type(
        &mut self,
        individual: ConceptId,
        class: ConceptId,
    ) -> Option<(LemmaId, Term)> {
        let shared = &mut self.search.shared;
        shared.index.ontology.concepts[individual].is_nominal().then_some(())?;
        let term = shared.lemmas.terms.id(TermKind::Nominal(individual));
        let marks = shared.known.get(&term)?;
        let position =
            marks.binary_search_by_key(&shared.index.compiled.names[&class], |it| it.0).ok()?;
        Some((marks[position].1, term))
    }

    /// The names of an element that was found, ascending.
    pub fn names(&self, world: usize, target: Target) -> &[ConceptId] {
        &self.shape(world, target).names
    }

    /// What stands for an individual in a world.
    pub fn individuals(&self, world: usize) -> FxHashMap<ConceptId, Target> {
        let concepts = &self.search.shared.index.ontology.concepts;
        let named = self.all[world]
            .shapes
            .iter()
            .flat_map(|(term, shape)| shape.names.iter().map(|&it| (it, Target::Term(*term))));
        named.filter(|it| concepts[it.0].is_nominal()).collect()
    }

    fn shape(&self, world: usize, target: Target) -> &Shape {
        let shapes = &self.all[world].shapes;
        match target {
            Target::Node(node) => &self.search.nodes[node as usize].shape,
            Target::Term(term) => &shapes[shapes.partition_point(|it| it.0 < term)].1,
        }
    }

    /// The model of a world with these elements, and the node of each. None if the kernel could
    /// not follow it.
    pub fn model(
        &self,
        world: usize,
        elements: &[Target],
        axioms: &Axioms,
    ) -> Option<(Model, Vec<dl::Node>)> {
        let inner = self.all[world].shapes.iter().map(|it| Target::Term(it.0));
        let mut order = Vec::from_iter(inner);
        let mut fixed: FxHashMap<Target, dl::Node> = order.iter().copied().zip(0..).collect();
        let mut place = |element| {
            *fixed.entry(element).or_insert_with(|| {
                order.push(element);
                order.len() as dl::Node - 1
            })
        };
        let nodes = Vec::from_iter(elements.iter().map(|&it| place(it)));
        let (mut templates, mut names, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
        while let Some(&source) = order.get(names.len()) {
            let (from, shape) = (names.len() as dl::Node, self.shape(world, source));
            names.push(shape.names.clone());
            for (target, roles) in &shape.edges {
                let to = match *target {
                    _ if *target == Target::Term(CENTRE)
                        || (*target == source && matches!(source, Target::Term(_))) =>
                    {
                        None
                    }
                    Target::Term(_) if *fixed.get(target)? > from => continue,
                    Target::Term(_) => Some(fixed[target]),
                    Target::Node(node) => Some(*templates.entry(node).or_insert_with(|| {
                        order.push(*target);
                        order.len() as dl::Node - 1
                    })),
                };
                edges.push(Edge { from, to, roles: roles.clone() });
            }
        }
        let index = self.search.shared.index;
        let (names, automata) = (values::fit(names, &mut edges, index)?, automata(index)?);
        let (axioms, fixed) = (axioms.clone(), fixed.len() as dl::Node);
        Some((Model { axioms, refutes: Vec::new(), fixed, names, edges, automata }, nodes))
    }
}

/// That the centre is an object, and the query.
fn key(query: &[Lit]) -> Vec<Lit> {
    let mut key = [&[Lit::has(THING, CENTRE)], query].concat();
    key.sort_unstable();
    key.dedup();
    key
}

/// The automata that the kernel needs: those of roles that chains lead to.
fn automata(index: &Index) -> Option<Vec<dl::Automaton>> {
    let (grammar, mut all) = (index.grammar.borrow(), Vec::<dl::Automaton>::new());
    let mut shown = index.compiled.shown.clone();
    shown.sort_unstable_by_key(|it| it.1);
    shown.dedup_by_key(|it| it.1);
    for (own, role) in shown {
        let automaton = Some(&index.automata[&own]).filter(|it| it.is_closed)?;
        let is_composite = |it: &(_, dl::Role, _)| {
            grammar.within(it.1).iter().any(|&chain| grammar.chains[chain].links.len() > 1)
        };
        if automaton.transitions.iter().any(is_composite) {
            let swapped = |state| [ACCEPT, START].get(state as usize).copied().unwrap_or(state);
            let mut transitions = automaton.transitions.clone();
            if role != own {
                transitions
                    .iter_mut()
                    .for_each(|it| *it = (swapped(it.2), it.1.inverse(), swapped(it.0)));
                transitions.sort_unstable();
            }
            all.push(dl::Automaton { role, transitions });
        }
    }
    Some(all)
}
