//! Many predictions against many tasks.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use crate::{Entry, Grader, Outcome, Prediction, Predictions, Score, Summary, Task, Tasks};

/// The scores of one run.
#[derive(Clone, Debug)]
pub struct Graded {
    /// One for each task, in order.
    pub scores: Vec<Score>,
    /// What did not pair up.
    pub mismatches: Mismatches,
}

/// Ids that do not pair one task with one prediction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Mismatches {
    /// Of tasks, once for each repeat. Tasks that differ and share an id are left out.
    pub duplicate_task_ids: Vec<String>,
    /// Of predictions, once for each repeat. The first is the one that is graded.
    pub duplicate_ids: Vec<String>,
    /// Of predictions that answer no task.
    pub unknown_ids: Vec<String>,
    /// For each record that is no prediction or has no id: where it is, and why.
    pub unreadable_records: Vec<String>,
}

impl Graded {
    /// The figures of the run.
    pub fn summary(&self) -> Summary {
        Summary::of(self)
    }
}

impl Grader {
    /// Grades every task, on rayon's current pool. Predictions are paired by id or, if none has
    /// one, by position.
    pub fn grade_batch(&self, tasks: &Tasks, predictions: &Predictions) -> Graded {
        let (paired, mismatches) = pair(tasks, predictions);
        self.prepare(tasks.readable());
        let grade = |(task, pairing): (&Entry<Task>, Pairing)| {
            let bad_task = |why: &str| {
                let id = task.id(|it| Some(&it.id)).unwrap_or_default().into();
                let mut score = Score { id, ..Score::default() };
                score.fail(Outcome::BadTask.because(why));
                score
            };
            match (task, pairing) {
                (Entry::Unreadable { why, .. }, _) => bad_task(why),
                (_, Pairing::Ambiguous) => bad_task("another task has the same id"),
                (Entry::Read(task), Pairing::Missing) => self.grade(task, None),
                (Entry::Read(task), Pairing::With(Entry::Read(it))) => self.grade(task, Some(it)),
                (Entry::Read(task), Pairing::With(Entry::Unreadable { why, .. })) => {
                    let mut score = self.grade(task, None);
                    if score.outcome == Outcome::Missing {
                        score.fail(Outcome::Unreadable.because(why));
                    }
                    score
                }
            }
        };
        Graded { scores: tasks.entries.par_iter().zip(paired).map(grade).collect(), mismatches }
    }
}

/// The position of the first task with each id.
pub(crate) struct Positions<'t>(FxHashMap<&'t str, usize>);

impl<'t> Positions<'t> {
    pub fn of(tasks: &'t Tasks) -> Positions<'t> {
        let entries = tasks.entries.iter().enumerate().rev();
        let ids = entries.filter_map(|(at, task)| Some((task.id(|it| Some(&it.id))?, at)));
        let mut positions = FxHashMap::with_capacity_and_hasher(tasks.entries.len(), FxBuildHasher);
        positions.extend(ids);
        Positions(positions)
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.0.get(id).or_else(|| self.0.get(&*plain(id))).copied()
    }
}

#[derive(Clone, Copy)]
enum Pairing<'p> {
    Missing,
    With(&'p Entry<Prediction>),
    /// A different task has the same id.
    Ambiguous,
}

/// For each task, the prediction that it is graded with.
pub(crate) fn paired<'p>(
    tasks: &Tasks,
    predictions: &'p Predictions,
) -> Vec<Option<&'p Prediction>> {
    let read = |pairing| if let Pairing::With(entry) = pairing { Entry::read(entry) } else { None };
    pair(tasks, predictions).0.into_iter().map(read).collect()
}

fn pair<'p>(tasks: &Tasks, predictions: &'p Predictions) -> (Vec<Pairing<'p>>, Mismatches) {
    let (count, mut mismatches) = (tasks.entries.len(), Mismatches::default());
    let mut paired = vec![Pairing::Missing; count];
    let id = |entry: &'p Entry<Prediction>| entry.id(|it| it.id.as_deref());
    if predictions.entries.iter().all(|it| id(it).is_none()) {
        paired.iter_mut().zip(&predictions.entries).for_each(|it| *it.0 = Pairing::With(it.1));
        mismatches.unknown_ids.extend((count..predictions.entries.len()).map(|it| it.to_string()));
        return (paired, mismatches);
    }
    let positions = Positions::of(tasks);
    for (number, entry) in (1..).zip(&predictions.entries) {
        match (id(entry).map(|id| (id, positions.get(id))), entry) {
            (Some((_, Some(task))), _) if matches!(paired[task], Pairing::Missing) => {
                paired[task] = Pairing::With(entry)
            }
            (Some((id, Some(_))), _) => mismatches.duplicate_ids.push(id.into()),
            (Some((id, None)), _) => mismatches.unknown_ids.push(id.into()),
            (None, Entry::Unreadable { why, .. }) => {
                mismatches.unreadable_records.push(why.clone())
            }
            (None, _) => mismatches.unreadable_records.push(format!("record {number} has no id")),
        }
    }
    let first = |at: usize| positions.get(tasks.entries[at].id(|it| Some(&it.id))?);
    let repeats = (0..count).filter_map(|at| Some((first(at).filter(|&it| it != at)?, at)));
    let repeats: Vec<_> = repeats.collect();
    for &(first, at) in &repeats {
        mismatches
            .duplicate_task_ids
            .extend(tasks.entries[at].id(|it| Some(&it.id)).map(Into::into));
        if tasks.entries[first] != tasks.entries[at] {
            paired[first] = Pairing::Ambiguous;
        }
    }
    repeats.into_iter().for_each(|(first, at)| paired[at] = paired[first]);
    (paired, mismatches)
}

/// RuleTaker calls question `Q3` of theory `T` `T-3`. Others write `T_Q3` or `T-Q3`.
fn plain(id: &str) -> Cow<'_, str> {
    let parts =
        id.rsplit_once('Q').and_then(|it| Some((it.0.strip_suffix(['-', '_', ':', '/'])?, it.1)));
    parts.map_or(id.into(), |(theory, number)| format!("{theory}-{number}").into())
}
