//! The items of a run as its page shows them: the task, the completion, and what went wrong.

use rustc_hash::FxHashMap;
use serde::Serialize;
use whycert_syntax::escape_invisible;

use crate::batch::paired;
use crate::{Fault, Kind, Label, Outcome, Prediction, Predictions, Score, Task, Tasks};

/// A page holds so many items of a run, and so many bytes of their text.
const MOST_ITEMS: usize = 10_000;
const MOST_BYTES: usize = 16 << 20;
/// Of one theory or completion it holds so many characters, and of one item so many faults.
const LONGEST_TEXT: usize = 20_000;
const MOST_FAULTS: usize = 20;

#[derive(Serialize)]
pub(super) struct Item<'a> {
    #[serde(skip)]
    pub score: &'a Score,
    /// Among the tasks.
    #[serde(skip)]
    pub position: usize,
    id: String,
    outcome: Outcome,
    reward: f64,
    kind: Kind,
    truth: Option<Label>,
    /// A position in [`Theories::texts`].
    theory: Option<usize>,
    goal: String,
    completion: String,
    /// The answer that came in a field of its own.
    field: String,
    reasons: Vec<Reason>,
}

/// Why an item is not valid.
#[derive(Serialize)]
struct Reason {
    text: String,
    /// The step at fault as it was written; or empty.
    step: String,
}

/// The text of each theory, once: many tasks may share one.
#[derive(Default)]
pub(super) struct Theories {
    pub texts: Vec<String>,
    positions: FxHashMap<String, usize>,
}

impl Theories {
    /// Also gives the bytes that this adds.
    fn add(&mut self, task: &Task) -> (usize, usize) {
        let file = task.theory_file.as_ref().and_then(|it| it.file_name());
        let text = file.map_or_else(|| shown(&task.theory), |it| shown(&it.to_string_lossy()));
        let mut bytes = 0;
        let position = self.positions.entry(text).or_insert_with_key(|text| {
            bytes = text.len();
            self.texts.push(text.clone());
            self.texts.len() - 1
        });
        (*position, bytes)
    }
}

/// In the order of the tasks. If not all fit, the failed and the valid ones take turns.
pub(super) fn items<'a>(
    scores: &'a [Score],
    tasks: &Tasks,
    predictions: Option<&Predictions>,
    theories: &mut Theories,
) -> Vec<Item<'a>> {
    let predictions = predictions.map(|it| paired(tasks, it)).unwrap_or_default();
    let mut seen = [0, 0];
    let turn = |(position, score): (usize, &Score)| {
        let count = &mut seen[usize::from(score.outcome == Outcome::Valid)];
        *count += 1;
        (*count <= MOST_ITEMS).then_some((*count, position))
    };
    let mut turns = Vec::from_iter(scores.iter().enumerate().filter_map(turn));
    turns.sort_unstable();
    let (mut items, mut bytes) = (Vec::new(), 0);
    for (_, position) in turns.into_iter().take(MOST_ITEMS) {
        if bytes > MOST_BYTES {
            break;
        }
        let task = tasks.entries.get(position).and_then(|it| it.read());
        let prediction = predictions.get(position).copied().flatten();
        let (theory, added) = task.map(|it| theories.add(it)).unzip();
        let item = Item::new(&scores[position], position, task, theory, prediction);
        bytes += added.unwrap_or(0) + item.completion.len() + item.field.len();
        items.push(item);
    }
    items.sort_unstable_by_key(|it| it.position);
    items
}

impl<'a> Item<'a> {
    fn new(
        score: &'a Score,
        position: usize,
        task: Option<&Task>,
        theory: Option<usize>,
        prediction: Option<&Prediction>,
    ) -> Self {
        let field = prediction.map(|it| &it.answer).filter(|it| !it.is_null());
        let field = field.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into));
        Item {
            score,
            position,
            id: shown(&score.id),
            outcome: score.outcome,
            reward: score.reward,
            kind: score.kind,
            truth: score.truth,
            theory,
            goal: shown(task.map_or("", |it| &it.goal)),
            completion: shown(prediction.map_or("", |it| &it.text)),
            field: shown(&field.unwrap_or_default()),
            reasons: reasons(score),
        }
    }
}

/// The start of a text, with its line breaks and tabs but no other control character.
fn shown(text: &str) -> String {
    let end = text.char_indices().nth(LONGEST_TEXT).map_or(text.len(), |it| it.0);
    let line = |line: &str| Vec::from_iter(line.split('\t').map(escape_invisible)).join("\t");
    let start = Vec::from_iter(text[..end].lines().map(line)).join("\n");
    match text.len() - end {
        0 => start,
        rest => format!("{start}\n... and {rest} more bytes"),
    }
}

/// At least one, unless the item is valid.
fn reasons(score: &Score) -> Vec<Reason> {
    let plain = |text| Reason { text, step: String::new() };
    let steps = score.errors.iter().take(MOST_FAULTS).map(|error| {
        let subject = match (error.step, error.kind) {
            (_, Fault::GoalNotReached) => "No step".into(),
            (Some(step), _) => format!("Step {step}"),
            (None, _) => "This".into(),
        };
        let text = format!("{subject} {} [{}]", meaning(error.kind), error.kind.code());
        Reason { text, step: shown(&error.text) }
    });
    let mut reasons = Vec::from_iter(steps);
    if let more @ 1.. = score.errors.len() - reasons.len() {
        reasons.push(plain(format!("... and {more} more")));
    }
    let shortfall = score.message.as_deref().map(shown).or_else(|| shortfall(score));
    reasons.extend(shortfall.map(plain));
    reasons
}

fn meaning(fault: Fault) -> &'static str {
    match fault {
        Fault::InventedPremise => "states or cites what the theory does not give",
        Fault::RuleMisapplied => "cites a rule that does not lead to it",
        Fault::Circular => "rests on itself",
        Fault::SkipsSteps => "is true, but takes more than is written",
        Fault::False => "does not follow from the theory",
        Fault::GoalNotReached => "concludes the goal",
        Fault::Unreadable => "cannot be read",
        Fault::Unsettled => "does not follow as written, and is neither true nor false",
    }
}

/// What an item that is not valid lacks, apart from the faults of its steps.
fn shortfall(score: &Score) -> Option<String> {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    Some(match score {
        Score { outcome: Outcome::Valid, .. } => return None,
        Score { answer: Some(answer), truth: Some(truth), .. } if answer != truth => {
            format!("it answers {answer}, and the right answer is {truth}")
        }
        Score { explanation: Some(set), .. } if !set.sufficient => "a set does not suffice".into(),
        Score { explanation: Some(set), .. } if !set.minimal => "a set is not minimal".into(),
        Score { overlap: Some(list), .. } => format!(
            "{} of what it lists is right, and it lists {} of what is right",
            percent(list.precision),
            percent(list.recall)
        ),
        Score { rank: Some(rank), .. } => {
            format!(
                "the goal is not alone in first place: its reciprocal rank is {:.3}",
                rank.reciprocal_rank
            )
        }
        Score { errors, .. } if !errors.is_empty() => return None,
        Score { outcome: Outcome::Unproved, .. } => "the answer is right, and has no proof".into(),
        _ => "it gives no valid proof".into(),
    })
}
