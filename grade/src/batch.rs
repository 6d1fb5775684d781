//! Many predictions against many tasks.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use crate::{Entry, Grader, Outcome, Prediction, Predictions, Score, Summary, Tasks};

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
    /// Of tasks, once for each repeat. Each is graded against the same prediction.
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
        let grade = |(task, prediction): (&Entry<_>, Option<&Entry<Prediction>>)| match (
            task, prediction,
        ) {
            (Entry::Unreadable { id, why }, _) => {
                let mut score = Score { id: id.clone().unwrap_or_default(), ..Score::default() };
                score.fail(Outcome::BadTask.because(why));
                score
            }
            (Entry::Read(task), Some(Entry::Unreadable { why, .. })) => {
                let mut score = self.grade(task, None);
                if score.outcome == Outcome::Missing {
                    score.fail(Outcome::Unreadable.because(why));
                }
                score
            }
            (Entry::Read(task), prediction) => self.grade(task, prediction.and_then(Entry::read)),
        };
        Graded { scores: tasks.entries.par_iter().zip(paired).map(grade).collect(), mismatches }
    }
}

fn pair<'p>(
    tasks: &Tasks,
    predictions: &'p Predictions,
) -> (Vec<Option<&'p Entry<Prediction>>>, Mismatches) {
    let (count, mut mismatches) = (tasks.entries.len(), Mismatches::default());
    let mut positions = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
    let mut firsts: Vec<usize> = (0..count).collect();
    for (position, task) in tasks.entries.iter().enumerate() {
        let Some(id) = task.id(|it| Some(&it.id)) else { continue };
        firsts[position] = *positions.entry(id).or_insert(position);
        mismatches.duplicate_task_ids.extend((firsts[position] != position).then(|| id.into()));
    }
    let id = |entry: &'p Entry<Prediction>| entry.id(|it| it.id.as_deref());
    let is_by_position = predictions.entries.iter().all(|it| id(it).is_none());
    let mut paired = vec![None; count];
    for (position, entry) in predictions.entries.iter().enumerate() {
        let found = match (id(entry), entry) {
            _ if is_by_position => Some(position).filter(|&it| it < count),
            (Some(id), _) => positions.get(id).or_else(|| positions.get(&*plain(id))).copied(),
            (None, Entry::Unreadable { why, .. }) => {
                mismatches.unreadable_records.push(why.clone());
                continue;
            }
            (None, Entry::Read(_)) => {
                mismatches.unreadable_records.push(format!("record {} has no id", position + 1));
                continue;
            }
        };
        let name = || id(entry).map_or_else(|| position.to_string(), Into::into);
        match found {
            Some(task) if paired[task].is_none() => paired[task] = Some(entry),
            Some(_) => mismatches.duplicate_ids.push(name()),
            None => mismatches.unknown_ids.push(name()),
        }
    }
    let own = |position: usize| paired[if is_by_position { position } else { firsts[position] }];
    ((0..count).map(own).collect(), mismatches)
}

/// RuleTaker calls question `Q3` of theory `T` `T-3`. Others write `T_Q3` or `T-Q3`.
fn plain(id: &str) -> Cow<'_, str> {
    let parts =
        id.rsplit_once('Q').and_then(|it| Some((it.0.strip_suffix(['-', '_', ':', '/'])?, it.1)));
    parts.map_or(id.into(), |(theory, number)| format!("{theory}-{number}").into())
}
