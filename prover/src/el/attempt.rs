//! One attempt to answer a group of tasks from one saturation and one model.
//!
//! The saturation first derives the facts that hold in every model. To build a model, the attempt may
//! then have to suppose that subjects have elements, and to assume concepts that the edges call for.
//! The facts derived after that prove nothing, unless there was just one supposition. But if they
//! do not answer a task either, the model refutes it.

use rustc_hash::FxHashMap;
use whycert_certs::el::{ConceptId, NOTHING};

use super::concepts::Shape;
use super::facts::{FactId, Kind, NO_CONCEPT};
use super::model::{CandidateModel, MAX_UNIVERSE};
use super::saturation::Saturation;
use super::store::{ContextId, Store};
use super::tasks::Task;
use crate::Error;

/// How a task stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// This fact puts the subject below what is wanted, or below `⊥`.
    Derived(FactId),
    /// This fact puts `Thing` or a nominal below `⊥`.
    Contradicted(FactId),
    /// In the model, the subject's element has all that is proved and no more.
    Modelled,
    /// Neither.
    Unsettled,
}

pub struct Attempt<'a> {
    pub saturation: Saturation<'a>,
    pub tasks: Vec<(Task, Status)>,
    /// The facts below this are proved.
    pub proved: FactId,
    /// The contexts that were supposed to have an element.
    pub supposed: Vec<ContextId>,
    pub has_assumed: bool,
    /// The model, if the attempt had to build one to test it.
    pub candidate: Option<CandidateModel>,
}

impl<'a> Attempt<'a> {
    /// The tasks of one subject must be together.
    pub fn run(saturation: Saturation<'a>, tasks: &[Task]) -> Result<Attempt<'a>, Error> {
        let mut attempt = Attempt {
            saturation,
            tasks: tasks.iter().map(|&task| (task, Status::Modelled)).collect(),
            proved: 0,
            supposed: Vec::new(),
            has_assumed: false,
            candidate: None,
        };
        attempt.saturation.store.reserve(tasks.len());
        for same in tasks.chunk_by(|one, other| one.subject == other.subject) {
            let wanted: Vec<ConceptId> = same.iter().filter_map(|it| Some(it.wanted?.0)).collect();
            attempt.saturation.explore(same[0].subject, &wanted)?;
        }
        attempt.review(true);
        if !attempt.roots().is_empty() {
            attempt.complete(true)?;
        }
        if !attempt.saturation.index.is_plain() {
            attempt.find_model()?;
        }
        attempt.supposed.sort_unstable();
        Ok(attempt)
    }

    /// The contexts of the subjects that the model is for.
    pub fn roots(&self) -> Vec<ContextId> {
        let modelled = self.tasks.iter().filter(|it| it.1 == Status::Modelled);
        let mut roots: Vec<_> =
            modelled.map(|it| self.saturation.store.root(it.0.subject)).collect();
        roots.dedup();
        roots
    }

    fn find_model(&mut self) -> Result<(), Error> {
        let index = self.saturation.index;
        loop {
            let roots = self.roots();
            let store = &self.saturation.store;
            if roots.is_empty()
                || (!index.universal.is_empty() && store.contexts.len() > MAX_UNIVERSE)
            {
                break;
            }
            let disturbs = store.reaching(|context| {
                !store.context(context).exists
                    && (!index.universal.is_empty() || knows_more_than_nominal(store, context))
            });
            let is_doubtful =
                |&root: &ContextId| disturbs[root as usize] && !store.context(root).exists;
            let doubtful: Vec<ContextId> = roots.iter().copied().filter(is_doubtful).collect();
            if !doubtful.is_empty() {
                doubtful.iter().for_each(|&root| self.saturation.suppose(root));
                self.supposed.extend(doubtful);
                self.complete(roots.len() == 1 && self.supposed.len() == 1 && !self.has_assumed)?;
                continue;
            }
            let Some(candidate) = CandidateModel::new(&mut self.saturation, &roots)? else { break };
            let faults = candidate.faults(index, &self.saturation.store);
            if faults.is_empty() {
                self.candidate = Some(candidate);
                return Ok(());
            }
            faults
                .into_iter()
                .for_each(|(context, concept)| self.saturation.assume(context, concept));
            self.has_assumed = true;
            self.complete(false)?;
        }
        let modelled = self.tasks.iter_mut().filter(|it| it.1 == Status::Modelled);
        modelled.for_each(|it| it.1 = Status::Unsettled);
        Ok(())
    }

    fn complete(&mut self, is_proof: bool) -> Result<(), Error> {
        self.saturation.complete()?;
        self.review(is_proof);
        Ok(())
    }

    /// Takes in the new facts, which are proved or else merely tried.
    fn review(&mut self, is_proof: bool) {
        let store = &self.saturation.store;
        if is_proof {
            self.proved = store.facts.len();
        }
        let contradiction = self.saturation.contradictions().min().map(Status::Contradicted);
        for same in self.tasks.chunk_by_mut(|one, other| one.0.subject == other.0.subject) {
            let root = store.root(same[0].0.subject);
            // One pass over the subject's facts serves all its goals.
            let mut found: FxHashMap<ConceptId, Option<FactId>> =
                same.iter().filter_map(|it| Some((it.0.wanted?.0, None))).collect();
            if !found.is_empty() {
                for (fact, concept) in store.all(root, Kind::Holds) {
                    if let Some(slot) = found.get_mut(&concept) {
                        *slot = Some(fact);
                    }
                }
            }
            for (task, status) in same.iter_mut().filter(|it| it.1 == Status::Modelled) {
                let wanted = task.wanted.and_then(|(sup, _)| found[&sup]);
                let derived = wanted.or_else(|| store.find(root, NOTHING)).map(Status::Derived);
                let gained_name = || {
                    names(store, root).any(|(fact, _)| fact >= self.proved)
                        && task.proved_names != Some(names(store, root).count())
                };
                match derived.or(contradiction) {
                    Some(proof) if is_proof => *status = proof,
                    None if is_proof || task.wanted.is_some() || !gained_name() => {}
                    _ => *status = Status::Unsettled,
                }
            }
        }
    }
}

/// The facts that put a context below a named class or individual.
pub fn names(store: &Store, context: ContextId) -> impl Iterator<Item = (FactId, ConceptId)> {
    let is_name = |concept| store.concepts.shape(concept) == Shape::Classified;
    store.all(context, Kind::Holds).filter(move |&(_, concept)| is_name(concept))
}

/// Whether an element of the context would tell its nominal something new.
fn knows_more_than_nominal(store: &Store, context: ContextId) -> bool {
    let nominal = store.context(context).nominal;
    nominal != NO_CONCEPT
        && store.all(context, Kind::Seed).any(|(_, seed)| !store.has(store.root(nominal), seed))
}
