//! The label that a prediction commits to.

mod closing;
mod revision;
mod sentence;

use std::borrow::Cow;

use serde_json::Value;
use whycert_audit::{has, require_distinct_keys};

use crate::denial::{clauses, is_denied, is_doubted, words};
use crate::{Label, Language, Task};
use closing::{AFFIRMING, DENYING};
pub(crate) use closing::{commends_answer, unchecked_closing};
use revision::{afterthought, goal_follows, is_about_goal, last_slot, last_word, slot};
use sentence::{Cue, may_have_label, sentence};

const DEFAULT_OPTIONS: [Label; 3] = [Label::True, Label::False, Label::Unknown];

/// What a text says about the label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Answer {
    #[default]
    None,
    One(Label),
    /// Different labels, which is worse than none.
    Several,
}

impl Answer {
    pub fn and(self, other: Answer) -> Answer {
        match (self, other) {
            (Answer::None, only) | (only, Answer::None) => only,
            _ if self == other => self,
            _ => Answer::Several,
        }
    }

    pub fn label(self) -> Option<Label> {
        if let Answer::One(label) = self { Some(label) } else { None }
    }

    fn or(self, other: Answer) -> Answer {
        if self == Answer::None { other } else { self }
    }

    /// The answer in a prediction's field or, if that is empty, in its text.
    pub fn of_prediction(field: &Value, text: &str, task: &Task) -> Answer {
        if let (Some(opposite), Language::English) = (&task.opposite, task.language) {
            let choice = |text: &str| Answer::of_choice(text, [&task.goal, opposite]);
            let own = field.as_str().or(field[0].as_str()).map_or(Answer::None, choice);
            let own = own.and(Answer::of_value(field, &task.options));
            let last =
                last_slot(text, &task.options).map_or(Answer::None, |it| Answer::of_slot(it, task));
            return own.or(choice(own_part(text)).and(Answer::of_reply(text, task)).and(last));
        }
        match Answer::of_value(field, &task.options) {
            Answer::None if field.is_null() || field == "" => Answer::of_reply(text, task),
            answer => answer,
        }
    }

    fn of_reply(text: &str, task: &Task) -> Answer {
        Answer::search(text, &task.options, &|value| Answer::of_slot(value, task))
    }

    /// What an answer that is no label amounts to: a digit, a word such as "valid", the goal or
    /// its denial. Anything else agrees with no label.
    fn of_slot(value: &str, task: &Task) -> Answer {
        if let (Some(opposite), Language::English) = (&task.opposite, task.language) {
            return Answer::of_choice(value, [&task.goal, opposite]).or(Answer::Several);
        }
        let parts = |text: &str| -> (Vec<_>, Vec<_>) {
            const BESIDE: &str = "text subclassof sqsubseteq is indeed so therefore thus does hold \
                holds follow follows from the program ontology";
            let own = words(text).into_iter().filter(|it| !has(BESIDE, it));
            own.partition(|it| it == "not")
        };
        let ((denials, own), goal) = (parts(value), parts(task.wording().1));
        match &own[..] {
            [digit] if has("0 1", digit) && denials.is_empty() && !value.contains('-') => {
                Answer::One((digit == "1").into())
            }
            [only] if denials.is_empty() && (has(AFFIRMING, only) || has(DENYING, only)) => {
                Answer::One(has(AFFIRMING, only).into())
            }
            // "Erin is a person" for `person(erin)`
            [name, kind]
                if task.goal.contains('(')
                    && value.contains(" is ")
                    && goal.1 == [&**kind, name] =>
            {
                Answer::One((denials == goal.0).into())
            }
            _ if own == goal.1 && !value.contains('⋢') => Answer::One((denials == goal.0).into()),
            _ => Answer::Several,
        }
    }

    /// Whether a text ends with an answer that is no label, and does not amount to `label`.
    pub fn ends_in_other(text: &str, task: &Task, label: Label) -> bool {
        last_slot(text, &task.options)
            .is_some_and(|it| Answer::of_slot(it, task) != Answer::One(label))
    }

    /// The choice whose last word is in the last sentence that has one, and is not denied or
    /// doubted there or later.
    fn of_choice(text: &str, [goal, opposite]: [&str; 2]) -> Answer {
        let choices = [(words(goal), Label::True), (words(opposite), Label::False)];
        let mut withheld = Vec::new();
        for sentence in text.split_inclusive(['.', '?', '!', '\n']).rev() {
            let own = words(sentence);
            // A rule that ends in a choice is no answer.
            let is_about = own.len() <= 3 && !own.iter().any(|it| it == "is" || it == "are")
                || own
                    .iter()
                    .any(|it| it == "answer" || it == "boxed" || Some(it) == choices[0].0.first());
            if !is_about || sentence.ends_with('?') {
                continue;
            }
            let mut answer = Answer::None;
            for clause in clauses(sentence).iter().rev() {
                for (choice, label) in &choices {
                    let Some(at) = clause.iter().rposition(|it| Some(it) == choice.last()) else {
                        continue;
                    };
                    if is_denied(clause, at) || is_doubted(&own) {
                        withheld.push(*label);
                    } else if !withheld.contains(label) {
                        answer = answer.and(Answer::One(*label));
                    }
                }
            }
            if answer != Answer::None {
                return answer;
            }
        }
        Answer::None
    }

    /// Reads a boolean, 0 or 1, a word, an option's letter, or a text that holds an answer.
    pub fn of_value(value: &Value, options: &[Label]) -> Answer {
        match value {
            Value::Bool(holds) => Answer::One((*holds).into()),
            Value::Number(number) => match number.as_f64() {
                Some(number @ (0.0 | 1.0)) => Answer::One((number == 1.0).into()),
                _ => Answer::None,
            },
            Value::String(text) => match text.trim() {
                digit @ ("0" | "1") => Answer::One((digit == "1").into()),
                letter if letter.len() == 1 => Answer::of_text(&letter.to_uppercase(), options),
                text => Answer::of_text(text, options),
            },
            Value::Array(values) => values
                .iter()
                .map(|it| Answer::of_value(it, options))
                .fold(Answer::None, Answer::and),
            Value::Null | Value::Object(_) => Answer::None,
        }
    }

    /// The label from the last "answer" on, or else in the last sentence.
    pub fn at_end(text: &str, options: &[Label]) -> Answer {
        let last = text.rsplit(['.', '\n']).find(|it| it.contains(char::is_alphabetic));
        match text.to_ascii_lowercase().rfind("answer") {
            Some(start) => Answer::of_text(&text[start..], options),
            None => last_word(last.unwrap_or_default()),
        }
    }

    /// The last label after a word like "answer". Failing that, the last one that is said of a
    /// "statement" or is a sentence by itself.
    pub fn of_text(text: &str, options: &[Label]) -> Answer {
        Answer::search(text, options, &|_| Answer::Several)
    }

    /// `of_slot` reads what stands in the place of an answer and is no label.
    fn search(text: &str, options: &[Label], of_slot: &dyn Fn(&str) -> Answer) -> Answer {
        let options = if options.is_empty() { &DEFAULT_OPTIONS } else { options };
        let text = respelt(own_part(text));
        if text.find('{').is_some_and(|at| require_distinct_keys(&text[at..]).is_err()) {
            return Answer::Several;
        }
        if !may_have_label(&text) {
            return Answer::None;
        }
        let mut lines = text.lines().rev().filter(|it| !it.trim().is_empty()).peekable();
        let (mut implicit, mut bare, mut follows_listed) = (Answer::None, Answer::None, false);
        // What is said after an answer may take it back.
        let (mut later, mut follows) = (Answer::None, None);
        let settled = |answer: Answer, later, follows: Option<bool>| match answer {
            Answer::None => answer,
            Answer::One(label) if follows == Some(label != Label::True) => Answer::Several,
            _ => answer.and(later),
        };
        // The sentence after this one.
        let mut following = "";
        while let Some(line) = lines.next() {
            // "A) True" and "B) False" on lines of their own repeat the question.
            let is_menu =
                is_listed(line) && (follows_listed || lines.peek().is_some_and(|it| is_listed(it)));
            follows_listed = is_listed(line);
            // Of boxes to tick, only the one that is ticked is an answer.
            let is_menu = is_menu || line.contains("[ ]") || line.contains('☐');
            let line = line.split_once("[x]").or(line.split_once("[X]")).map_or(line, |it| it.1);
            for part in line.split_inclusive(['.', '!', '?', ';', '<']).rev().filter(|_| !is_menu) {
                let (answer, cue) = sentence(part, options);
                // A sentence may give an answer, and then another.
                let is_other = |it: &&str| {
                    answer == Answer::None
                        || !it.is_empty()
                            && sentence(&format!("answer: {it}"), options).0 == Answer::None
                };
                let value = slot(part).filter(is_other);
                match (answer, cue, value) {
                    // "Answer:" may stand on the line before its label.
                    (Answer::None, Cue::Explicit, None | Some("")) if bare != Answer::None => {
                        return settled(bare, later, follows);
                    }
                    (Answer::One(_) | Answer::Several, Cue::Explicit, _) => {
                        return settled(
                            answer,
                            value.map_or(later, |it| later.and(of_slot(it))),
                            follows,
                        );
                    }
                    // Before a label it may lead to the reasoning, unless it is a single word.
                    (Answer::None, _, Some(value))
                        if implicit == Answer::None
                            || !value.is_empty() && value.chars().all(char::is_alphabetic) =>
                    {
                        let value = if value.is_empty() { following } else { value };
                        later = if value.is_empty() { later } else { later.and(of_slot(value)) };
                    }
                    (Answer::None, ..) if !part.contains(char::is_alphabetic) => {}
                    (Answer::One(_), ..)
                        if ["Wait", "wait", "ctually"].iter().any(|it| part.contains(it)) =>
                    {
                        return if implicit == Answer::None {
                            settled(answer, later, follows)
                        } else {
                            answer
                        };
                    }
                    _ => {
                        let is_own = cue == Cue::None || is_about_goal(part);
                        let own = if is_own { answer } else { Answer::None };
                        if implicit == Answer::None {
                            later = later.and(own.or(afterthought(part, options)));
                            follows = follows.or_else(|| goal_follows(part));
                        } else {
                            later = later.or(last_word(part)).or(own);
                        }
                        implicit = implicit.or(answer);
                        bare = if cue == Cue::None { answer } else { Answer::None };
                    }
                }
                if part.contains(char::is_alphanumeric) {
                    following = part;
                }
            }
        }
        settled(implicit, later, follows)
    }
}

/// A text without what is struck out, and with "not" for each sign of negation.
fn respelt(text: &str) -> Cow<'_, str> {
    const SIGNS: [&str; 6] = ["!=", "≠", "¬", "~", " !", "\\neg"];
    if !SIGNS.iter().any(|it| text.contains(it)) {
        return text.into();
    }
    let kept = String::from_iter(text.split("~~").step_by(2));
    SIGNS.iter().fold(kept, |text, it| text.replace(it, " not ")).into()
}

/// A completion after its thinking, and up to where the model starts on a new example of its
/// few-shot prompt. Thinking that is never closed leaves nothing.
pub(crate) fn own_part(mut text: &str) -> &str {
    if text.contains('<') {
        for (open, close) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
            text = text.rsplit_once(close).map_or(text, |it| it.1);
            text = text.split_once(open).map_or(text, |it| it.0);
        }
    }
    let text = text.trim_start();
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    let end = ends.find(|&at| ["\n------", "\nQ: "].iter().any(|it| text[at..].starts_with(it)));
    &text[..end.map_or(text.len(), |at| at + 1)]
}

/// Whether a line starts as an entry of a menu does: `A) `, `(A) `, `- A. ` or `Option A: `.
fn is_listed(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '-', '*', '(']);
    let line = line.strip_prefix("Option ").or(line.strip_prefix("Choice ")).unwrap_or(line);
    matches!(line.as_bytes(), [b'A'..=b'E', b')' | b':' | b'.', b' ' | b'*', ..])
}

#[cfg(test)]
mod tests {
    use super::Answer;
    use crate::Label::{False, True, Unknown};

    #[test]
    fn answers_are_found_as_models_write_them() {
        for (text, label) in [
            ("Pip is wet. True", True),
            ("B\n------\nContext:\nThe answer is A.", False),
            ("So Pip is dry.\n\nThe correct option is: B) False", False),
            ("Therefore, the statement \"Pip is not wet\" is **false**.", False),
            ("The statement is not true.", False),
            ("<think>Pip is wet.</think><answer>True</answer>", True),
            ("$$\\boxed{\\text{Unknown}}$$", Unknown),
            ("The answer cannot be determined.", Unknown),
            ("The statement is neither true nor false.", Unknown),
            ("We must find whether the statement is true or false.\nAnswer: yes", True),
            ("A) True\nB) False\nA cat is wet.\nAnswer: B", False),
            ("Answer: true\nOn reflection, the answer is unknown.", Unknown),
            ("Answer:\n\n**False**\nSo the statement that Pip is wet is true.", False),
            ("Answer: B. Option A is wrong.", False),
            ("The answer is false, not true.", False),
            ("The statement cannot be confirmed as true or false.", Unknown),
            ("We cannot determine whether the statement is true or false.", Unknown),
            ("<think>The answer is false.</think>True", True),
            ("$answer$ = True ; $proof$ = sent1", True),
        ] {
            assert_eq!(Answer::of_text(text, &[]), Answer::One(label), "{text}");
        }
    }

    #[test]
    fn a_text_may_hold_no_answer_or_too_many() {
        for text in [
            "",
            "<think>Answer: true",
            "Pip is wet.",
            "True or false?",
            "It is true that Pip is wet.",
            "The answer is",
        ] {
            assert_eq!(Answer::of_text(text, &[]), Answer::None, "{text}");
        }
        for text in ["True or false.", "The answer is A or B.", "A) False"] {
            assert_eq!(Answer::of_text(text, &[]), Answer::Several, "{text}");
        }
    }
}
