//! How well a data set's labels can be guessed without reasoning.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::statistics::Tally;
use crate::{Estimate, Kind, Label, Language, Task};

/// A feature's values are cut into at most this many ranges of about equal size.
const RANGES: usize = 8;

/// The accuracy of one shortcut.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Baseline {
    /// What it looks at.
    pub shortcut: &'static str,
    /// On tasks that it was not fitted to.
    pub accuracy: Estimate,
}

type Feature = fn(&Task, usize) -> usize;

const SHORTCUTS: [(&str, Feature); 7] = [
    ("commonest label", |_, _| 0),
    ("number of rules", |task, _| statements(task).filter(|it| is_rule(it)).count()),
    ("number of facts", |task, _| statements(task).filter(|it| !is_rule(it)).count()),
    ("\"not\" in the question", |task, _| {
        usize::from(words(&task.goal).any(|it| it == "not") || task.goal.ends_with("\"-\")"))
    }),
    ("mentions of the goal's last word", |task, _| {
        words(&task.goal)
            .last()
            .map_or(0, |last| words(&task.theory).filter(|&it| it == last).count())
    }),
    ("position of the goal's last word", |task, _| {
        let position = words(&task.goal).last().and_then(|last| task.theory.find(last));
        position.map_or(usize::MAX, |at| at * 100 / task.theory.len())
    }),
    ("position in the file", |_, position| position),
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty())
}

fn statements(task: &Task) -> impl Iterator<Item = &str> {
    let end = if task.language == Language::English { '.' } else { '\n' };
    task.theory.split(end).map(str::trim).filter(|it| !it.is_empty())
}

/// A guess from the look of it, as a shortcut would make.
fn is_rule(text: &str) -> bool {
    let starts =
        ["If ", "Every", "Each ", "All ", "SubClassOf("].iter().any(|it| text.starts_with(it));
    starts || [" are ", ":-", "->"].iter().any(|it| text.contains(it))
}

/// Fits each shortcut to one half of the labelled tasks and tries it on the other, both ways.
/// Twins, and questions about one theory, stay in the same half.
pub fn baselines<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> Vec<Baseline> {
    let mut groups = FxHashMap::default();
    let labelled = tasks.into_iter().filter(|it| it.kind == Kind::Entailed).filter_map(|task| {
        let shared = Some(&task.theory).filter(|it| !it.is_empty());
        let next = groups.len();
        let group =
            *groups.entry(task.twins.as_ref().or(shared).unwrap_or(&task.id)).or_insert(next);
        Some((task, group % 2, task.answer?))
    });
    let labelled: Vec<_> = labelled.collect();
    let baseline = |(shortcut, feature): (&'static str, Feature)| {
        let values: Vec<_> =
            labelled.iter().enumerate().map(|(at, it)| feature(it.0, at)).collect();
        let mut sorted = values.clone();
        sorted.sort_unstable();
        let range = |value| sorted.partition_point(|it| it < value) * RANGES / sorted.len();
        let items = labelled.iter().zip(&values).map(|(it, value)| (it.1, range(value), it.2));
        let mut counts = BTreeMap::<_, usize>::new();
        items.clone().for_each(|item| *counts.entry(item).or_default() += 1);
        let mut tally = Tally::default();
        for (half, range, label) in items {
            let seen = |&label: &Label| counts.get(&(1 - half, range, label));
            let guess = [Label::Unknown, Label::False, Label::True].into_iter().max_by_key(seen);
            tally.add((guess == Some(label)).into());
        }
        Some(Baseline { shortcut, accuracy: tally.share()? })
    };
    SHORTCUTS.into_iter().filter_map(baseline).collect()
}
