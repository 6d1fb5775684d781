//! Whether a text is a copy of a task's theory or goal, whatever its layout.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use whycert_audit::has;

use crate::{Kind, Language, Task};

/// A question has these in other places than its statement does.
const MOVABLE: &str = "is a an the does";

/// The words and numbers of a text in lower case, with a space on both sides of each. The number
/// that a line or a sentence starts with is left out.
fn key(text: &str) -> String {
    let mut key = String::from(" ");
    let text = text.to_lowercase().replace('¬', " not ").replace("n't", " not");
    for sentence in text.lines().flat_map(|it| it.split_inclusive(". ")) {
        let sentence = unnumbered(sentence);
        for word in sentence.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()) {
            let before = &sentence[..word.as_ptr().addr() - sentence.as_ptr().addr()];
            let is_negative = before.ends_with('-') && word.starts_with(char::is_numeric);
            key.extend([if is_negative { "-" } else { "" }, word, " "]);
        }
    }
    key
}

/// A sentence without its `3.`, `(3)` or `[3]`.
fn unnumbered(sentence: &str) -> &str {
    let label = sentence.trim_start_matches([' ', '\t', '(', '[', '*', '#']);
    let rest = label.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_label = rest.len() < label.len() && rest.starts_with(['.', ')', ']', ':', ' ', '\t']);
    if is_label { rest } else { sentence }
}

/// Whether `text` holds `part`, whatever its numbering, punctuation and case.
pub(super) fn quotes(text: &str, part: &str) -> bool {
    text == part || key(text).contains(&key(part))
}

/// A [`key`] without the words that a question moves.
fn content(key: &str, task: &Task) -> String {
    let is_kept = |it: &&str| task.language == Language::Formal || !has(MOVABLE, it);
    key.split_whitespace().filter(is_kept).fold(String::from(" "), |all, it| all + it + " ")
}

/// The goals of a file's tasks, to be looked for in a text.
pub(super) struct Goals {
    contents: FxHashSet<String>,
    /// In words. A goal of one word may be in any text by chance, and is not looked for.
    lengths: BTreeSet<usize>,
}

impl Goals {
    pub fn of<'t>(tasks: impl Iterator<Item = &'t Task>) -> Goals {
        let contents = FxHashSet::from_iter(tasks.map(|it| content(&key(it.wording().1), it)));
        let lengths = contents.iter().map(|it| it.split_whitespace().count());
        Goals { lengths: lengths.filter(|&it| it > 1).collect(), contents }
    }

    /// Whether a text has a goal that is not in the task's theory, and does not ask the task's own.
    pub fn has_other(&self, text: &str, task: &Task) -> bool {
        if task.kind == Kind::Rank || asks(text, task.wording(), task) {
            return false;
        }
        let (text, theory) = (content(&key(text), task), content(&key(task.wording().0), task));
        let spaces = Vec::from_iter(text.match_indices(' ').map(|it| it.0));
        let runs = self.lengths.iter().flat_map(|length| spaces.windows(length + 1));
        runs.map(|it| &text[it[0]..=it[it.len() - 1]])
            .any(|it| self.contents.contains(it) && !theory.contains(it))
    }
}

/// Whether a text asks about the task's goal, apart from any copy of the theory in it. So does a
/// copy with no further word of the task, since PrOntoQA calls its theory the question.
pub(super) fn asks(text: &str, (theory, goal): (&str, &str), task: &Task) -> bool {
    let (text, goal) = (key(text), key(goal));
    // A key has every letter, so a short question holds no theory.
    let may_fit = theory.bytes().filter(u8::is_ascii_alphabetic).count() <= text.len();
    let theory = key(if may_fit { theory } else { "" });
    let has_theory = theory != " " && text.contains(&theory);
    let rest = if has_theory { text.replacen(&theory, " ", 1) } else { text };
    let (rest, goal) = (content(&rest, task), content(&goal, task));
    // "Whether or not" denies nothing.
    let denies = |lead: &str| lead.ends_with(" not") && !lead.ends_with(" or not");
    let is_tasks = |word: &str| [&theory, &goal].iter().any(|it| it.contains(&format!(" {word} ")));
    goal == " "
        || rest.match_indices(&goal).any(|(at, _)| !denies(&rest[..at]))
        || has_theory && (task.kind == Kind::Rank || !rest.split_whitespace().any(is_tasks))
}
