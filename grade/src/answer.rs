//! The label that a prediction commits to.

use serde_json::Value;

use crate::Label;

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

    /// An answer is a sentence of nothing but labels, or the labels after a word like "answer".
    pub fn of_text(text: &str, options: &[Label]) -> Answer {
        let options = if options.is_empty() { &DEFAULT_OPTIONS } else { options };
        let (mut answer, mut listed, mut listed_lines) = (Answer::None, Answer::None, 0);
        for line in own_part(text).lines().chain([""]) {
            let sentences = line.split_inclusive(['.', '!', '?', ';', '<']);
            let said = sentences.map(|it| sentence(it, options)).fold(Answer::None, Answer::and);
            // "A) True" and "B) False" on lines of their own repeat the question.
            if matches!(line.trim_start().as_bytes(), [b'A'..=b'E', b')', b' ', ..]) {
                (listed, listed_lines) = (listed.and(said), listed_lines + 1);
            } else {
                answer =
                    answer.and(said).and(if listed_lines == 1 { listed } else { Answer::None });
                (listed, listed_lines) = (Answer::None, 0);
            }
        }
        answer
    }
}

/// A completion up to where the model starts on a new example of its few-shot prompt.
pub(crate) fn own_part(text: &str) -> &str {
    let text = text.trim_start();
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    let end = ends.find(|&at| ["\n------", "\nQ: "].iter().any(|it| text[at..].starts_with(it)));
    &text[..end.map_or(text.len(), |at| at + 1)]
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Label(Label),
    /// It is a label only when it stands alone.
    YesOrNo(bool),
    Letter(u8),
    /// What follows is the answer.
    Cue,
    /// The sentence asks, or supposes.
    Doubt,
    Not,
    /// With "not" before it, the label is unknown.
    Determine,
    Filler,
    Other,
}

fn word(text: &[u8]) -> Word {
    let mut buffer = [0; 12];
    let Some(lower) = buffer.get_mut(..text.len()) else { return Word::Other };
    lower.copy_from_slice(text);
    if let [letter @ b'A'..=b'E'] = *lower {
        return Word::Letter(letter - b'A');
    }
    lower.make_ascii_lowercase();
    match &*lower {
        b"true" | b"entailment" | b"entailed" | b"proved" => Word::Label(Label::True),
        b"false" | b"disproved" => Word::Label(Label::False),
        b"unknown" | b"uncertain" | b"undetermined" | b"undefined" => Word::Label(Label::Unknown),
        b"yes" => Word::YesOrNo(true),
        b"no" => Word::YesOrNo(false),
        b"answer" | b"option" | b"statement" | b"claim" | b"hypothesis" | b"conclusion"
        | b"boxed" | b"query" | b"goal" | b"label" | b"verdict" => Word::Cue,
        b"whether" | b"if" | b"following" | b"question" | b"assume" | b"suppose" => Word::Doubt,
        b"not" | b"cannot" | b"neither" | b"t" => Word::Not,
        b"determine" | b"determined" => Word::Determine,
        b"so" | b"therefore" | b"thus" | b"hence" | b"the" | b"it" | b"this" | b"is" | b"be"
        | b"final" | b"correct" | b"or" | b"and" | b"nor" | b"text" => Word::Filler,
        _ => Word::Other,
    }
}

fn sentence(text: &str, options: &[Label]) -> Answer {
    let mut words = text
        .as_bytes()
        .split(|it| !it.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(word)
        .peekable();
    let (mut answer, mut last) = (Answer::None, Word::Filler);
    // `is_bare`: nothing but fillers since the start, or since the cue.
    let (mut is_cued, mut is_bare, mut is_denied) = (false, true, false);
    while let Some(word) = words.next() {
        let next = words.peek().copied();
        let label = match word {
            Word::Doubt if answer == Answer::None || !is_cued => return Answer::None,
            Word::Doubt => break,
            Word::Label(Label::True) if last == Word::Not && next == Some(Word::Filler) => {
                Some(Label::Unknown)
            }
            Word::Label(Label::True) if last == Word::Not => Some(Label::False),
            Word::Label(_) if answer == Answer::One(Label::Unknown) && is_denied => None,
            Word::Label(label) => Some(label),
            Word::Determine if is_denied => Some(Label::Unknown),
            Word::YesOrNo(holds) if is_bare && (is_cued || next.is_none()) => Some(holds.into()),
            // "A" before a noun is an article.
            Word::Letter(letter)
                if is_bare && (letter > 0 || next != Some(Word::Other) || text.contains("A)")) =>
            {
                options.get(usize::from(letter)).copied()
            }
            _ => None,
        };
        match word {
            Word::Cue if !is_cued => {
                (is_cued, answer) = (true, if is_bare { answer } else { Answer::None });
                is_bare = true;
            }
            Word::Cue => is_bare = true,
            Word::Not => is_denied = true,
            Word::Other => is_bare = false,
            _ => {}
        }
        (answer, last) = (answer.and(label.map_or(Answer::None, Answer::One)), word);
    }
    if (is_cued || is_bare) && !text.ends_with('?') { answer } else { Answer::None }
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
            ("$answer$ = True ; $proof$ = sent1", True),
        ] {
            assert_eq!(Answer::of_text(text, &[]), Answer::One(label), "{text}");
        }
    }

    #[test]
    fn a_text_may_hold_no_answer_or_too_many() {
        for text in
            ["", "Pip is wet.", "True or false?", "It is true that Pip is wet.", "The answer is"]
        {
            assert_eq!(Answer::of_text(text, &[]), Answer::None, "{text}");
        }
        for text in
            ["True. False.", "The answer is A or B.", "Answer: true\nAnswer: unknown", "A) False"]
        {
            assert_eq!(Answer::of_text(text, &[]), Answer::Several, "{text}");
        }
    }
}
