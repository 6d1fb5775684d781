//! Answers a batch of tasks with as few attempts as it can, and gathers the evidence.

use std::mem::take;

use rustc_hash::FxHashSet;
use whycert_certs::el::{ConceptId, Element, Evidence, Model, NOTHING};
use whycert_certs::{GoalId, Lists, StepId};

use super::attempt::{Attempt, Status, names};
use super::facts::{FactId, NONE};
use super::index::Index;
use super::model::CandidateModel;
use super::order::ranks;
use super::saturation::{Precision, Saturation};
use super::steps::{Derivation, Seeds, Writer};
use crate::{Budget, Error};

/// Tasks that an assumption spoiled are tried again at the next of these.
const PRECISIONS: [Precision; 3] = [
    Precision::new(1),
    Precision { by_path: true, ..Precision::new(3) },
    Precision { by_path: true, ..Precision::new(6) },
];
/// When the attempts have cost this many facts, the remaining tasks get one last attempt together.
const MAX_EFFORT: usize = 100_000_000;
/// Below this many facts, a second thread costs more than it saves.
const PARALLEL_FACTS: u32 = 50_000;
/// Few classifications take more steps than this for each subsumption.
const STEPS_PER_NAME: usize = 2;

#[derive(Clone, Copy)]
pub struct Task {
    pub subject: ConceptId,
    /// The superclass in question and the goal that asks; or none, to find all named ones.
    pub wanted: Option<(ConceptId, GoalId)>,
    /// How many names an earlier attempt has put the subject below, if it lacks only a model.
    pub proved_names: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    /// This step puts the subject below what is wanted; or below `⊥`, if all names are.
    Derived(StepId),
    /// In this model, this element of the subject is in nothing that is wanted and not derived.
    Element(u32, Element),
    Open,
}

/// The positions of some tasks, those of one subject together, and the position of a precision.
type Group = (Vec<usize>, usize);

/// An outcome for each task, and the evidence that they cite.
pub fn solve(
    index: &Index,
    mut tasks: Vec<Task>,
    budget: &Budget,
) -> Result<(Vec<Outcome>, Evidence), Error> {
    let mut batch = Batch {
        outcomes: vec![Outcome::Open; tasks.len()],
        derivation: Derivation { steps: Vec::new(), concepts: index.concepts.stated() },
        models: Vec::new(),
        refuted: FxHashSet::default(),
    };
    let mut pending: Vec<Group> = vec![((0..tasks.len()).collect(), 0)];
    // Subjects that needed a supposition for their proofs. They may yet share a model.
    let mut deferred = Vec::new();
    let ranks = ranks(index);
    let mut effort = 0;
    while let Some((mut group, precision)) =
        pending.pop().or_else(|| (!deferred.is_empty()).then(|| (take(&mut deferred), 0)))
    {
        let is_last = effort > MAX_EFFORT;
        if is_last {
            group.extend(pending.drain(..).flat_map(|(group, _)| group));
        }
        group.retain(|&task| !batch.is_answered(tasks[task]));
        group.sort_by_cached_key(|&task| ranks[tasks[task].subject]);
        let own: Vec<Task> = group.iter().map(|&task| tasks[task]).collect();
        let attempt = Attempt::run(Saturation::new(index, PRECISIONS[precision], budget), &own)?;
        effort += attempt.saturation.store.facts.size() + index.concepts.len() / 4;
        let retries = if is_last { Vec::new() } else { retries(&attempt, &group, precision) };
        if let [(Task { subject, wanted: None, proved_names: None }, Status::Modelled)] =
            attempt.tasks[..]
            && !attempt.supposed.is_empty()
            && effort < MAX_EFFORT / 4
        {
            batch.write(&attempt, &group, true);
            let store = &attempt.saturation.store;
            tasks[group[0]].proved_names = Some(names(store, store.root(subject)).count());
            deferred.push(group[0]);
        } else {
            batch.record(attempt, &group, retries.is_empty());
        }
        pending.extend(retries.into_iter().rev());
    }
    let Batch { outcomes, derivation: Derivation { steps, concepts }, models, .. } = batch;
    Ok((outcomes, Evidence { concepts: concepts.into_further(), steps, models }))
}

/// Groups in which the unsettled tasks of an attempt have a better chance; none if there is no hope.
fn retries(attempt: &Attempt, group: &[usize], precision: usize) -> Vec<Group> {
    let statuses = group.iter().zip(&attempt.tasks);
    let unsettled = statuses.filter(|(_, it)| it.1 == Status::Unsettled);
    let unsettled: Vec<_> = unsettled.map(|(&task, it)| (task, it.0.subject)).collect();
    let regroup = |tasks: &[(usize, ConceptId)], precision| -> Group {
        (tasks.iter().map(|&(task, _)| task).collect(), precision)
    };
    if unsettled.is_empty() {
        return Vec::new();
    } else if attempt.has_assumed && precision + 1 < PRECISIONS.len() {
        return vec![regroup(&unsettled, precision + 1)];
    }
    let root = |subject| attempt.saturation.store.root(subject);
    let (unsupposed, supposed): (Vec<_>, Vec<_>) =
        unsettled.iter().partition(|it| attempt.supposed.binary_search(&root(it.1)).is_err());
    let subjects: Vec<_> = unsettled.chunk_by(|one, other| one.1 == other.1).collect();
    if !unsupposed.is_empty() && !supposed.is_empty() {
        vec![regroup(&unsupposed, precision), regroup(&supposed, precision)]
    } else if unsettled.len() < group.len() {
        vec![regroup(&unsettled, precision)]
    } else if subjects.len() > 1 {
        let halves = subjects.chunks(subjects.len().div_ceil(2));
        halves.map(|half| regroup(&half.concat(), precision)).collect()
    } else {
        Vec::new()
    }
}

struct Batch {
    outcomes: Vec<Outcome>,
    derivation: Derivation,
    models: Vec<Model>,
    refuted: FxHashSet<GoalId>,
}

impl Batch {
    /// Whether another inclusion has refuted the task's goal.
    fn is_answered(&self, task: Task) -> bool {
        task.wanted.is_some_and(|(_, goal)| self.refuted.contains(&goal))
    }

    /// Takes the attempt's evidence. If it is the last for its unsettled tasks, they get theirs too.
    fn record(&mut self, mut attempt: Attempt, group: &[usize], is_last: bool) {
        let modelled = attempt.tasks.iter().filter(|it| it.1 == Status::Modelled);
        self.refuted.extend(modelled.filter_map(|it| Some(it.0.wanted?.1)));
        let (candidate, roots) = (attempt.candidate.take(), attempt.roots());
        let (store, number) = (&attempt.saturation.store, self.models.len() as u32);
        let model = || {
            let candidate = candidate
                .or_else(|| (!roots.is_empty()).then(|| CandidateModel::plain(store, &roots)))?;
            let statuses = group.iter().zip(&attempt.tasks);
            let modelled = statuses.filter(|(_, it)| it.1 == Status::Modelled);
            let element = |task: &Task| candidate.element(store, store.root(task.subject));
            let elements: Vec<_> = modelled.map(|(&task, it)| (task, element(&it.0))).collect();
            Some((candidate.finish(store), elements))
        };
        let mut steps = || self.write(&attempt, group, is_last);
        let (model, ()) = match store.facts.len() > PARALLEL_FACTS {
            true => rayon::join(model, steps),
            false => (model(), steps()),
        };
        if let Some((model, elements)) = model {
            self.models.push(model);
            for (task, element) in elements {
                self.outcomes[task] = Outcome::Element(number, element);
            }
        }
    }

    fn write(&mut self, attempt: &Attempt, group: &[usize], is_last: bool) {
        let is_classification = attempt.tasks.iter().all(|it| it.0.wanted.is_none());
        let tasks = group.iter().zip(&attempt.tasks).filter(|(_, it)| !self.is_answered(it.0));
        let tasks: Vec<_> = tasks.collect();
        // People read the proof of a goal, so it starts with no seeds and gains those that it needs.
        let mut seeds =
            if is_classification { Seeds::All } else { Seeds::Only(FxHashSet::default()) };
        let (length, concepts) = (self.derivation.steps.len(), self.derivation.concepts.clone());
        loop {
            let Saturation { index, store, .. } = &attempt.saturation;
            let mut writer = Writer::new(index, store, &seeds, &mut self.derivation);
            let mut placed = Vec::new();
            for &(&position, &(task, status)) in &tasks {
                let wanted = task.wanted.map_or(NOTHING, |(sup, _)| sup);
                let (step, concept) = match status {
                    Status::Derived(fact) => (writer.fact(fact), store.facts.item(fact).concept()),
                    Status::Contradicted(fact) => {
                        (writer.contradiction(fact, task.subject), NOTHING)
                    }
                    Status::Unsettled if !is_last => continue,
                    _ => {
                        let is_new = is_classification && task.proved_names.is_none();
                        placed.extend(is_new.then_some(task.subject));
                        continue;
                    }
                };
                let step = if concept == wanted { step } else { writer.anything(step, wanted) };
                self.outcomes[position] = Outcome::Derived(step);
            }
            write_names(&mut writer, &placed, attempt.proved);
            let missing = writer.missing;
            match &mut seeds {
                Seeds::Only(used) if !missing.is_empty() => used.extend(missing),
                _ => return,
            }
            self.derivation.steps.truncate(length);
            self.derivation.concepts = concepts.clone();
        }
    }
}

/// Puts each subject below each name that is proved of it. As general subjects come first, most
/// subsumptions take one step: through a superclass that is placed already.
fn write_names(writer: &mut Writer, subjects: &[ConceptId], proved: FactId) {
    if subjects.is_empty() {
        return;
    }
    let store = writer.store;
    let (mut above, mut own) = (Lists::<(FactId, ConceptId)>::default(), Vec::new());
    for &subject in subjects {
        let is_proved = |&(fact, name): &(FactId, ConceptId)| fact < proved && name != subject;
        names(store, store.root(subject)).filter(is_proved).for_each(|it| own.push(it));
        above.push(own.drain(..));
    }
    writer.reserve(STEPS_PER_NAME * above.items().len());
    let mut placed = vec![NONE; store.roots.len()];
    // The current subject's fact for each name that it has yet to be put below.
    let mut fact_of = vec![NONE; store.roots.len()];
    for (position, (&subject, own)) in (0..).zip(subjects.iter().zip(above.iter())) {
        own.iter().for_each(|&(fact, name)| fact_of[name] = fact);
        for &(fact, name) in own {
            if fact_of[name] == NONE {
                continue;
            }
            let lower = writer.fact(fact);
            for &(upper, higher) in above.of(placed[name]) {
                match std::mem::replace(&mut fact_of[higher], NONE) {
                    NONE => {}
                    fact => writer.shortcut(fact, lower, upper),
                }
            }
            fact_of[name] = NONE;
        }
        placed[subject] = position;
    }
}
