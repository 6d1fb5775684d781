//! The label that a prediction commits to.

use std::borrow::Cow;
use std::cell::LazyCell;

use serde_json::Value;
use whycert_audit::{has, require_distinct_keys};

use crate::denial::{clauses, has_any, is_denied, is_doubted, withholds_label, words};
use crate::{Label, Language, Task};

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

    /// What an answer that is no label amounts to: a digit, the goal or its denial. Anything else
    /// agrees with no label.
    fn of_slot(value: &str, task: &Task) -> Answer {
        if let (Some(opposite), Language::English) = (&task.opposite, task.language) {
            return Answer::of_choice(value, [&task.goal, opposite]).or(Answer::Several);
        }
        let parts = |text: &str| -> (Vec<_>, Vec<_>) {
            let own = words(text)
                .into_iter()
                .filter(|it| !has("text subclassof sqsubseteq is indeed so therefore thus", it));
            own.partition(|it| it == "not")
        };
        let ((denials, own), goal) = (parts(value), parts(task.wording().1));
        match &own[..] {
            [digit] if has("0 1", digit) && denials.is_empty() && !value.contains('-') => {
                Answer::One((digit == "1").into())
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

    /// Whether a text's last line gives an answer that is no label, and does not amount to `label`.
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

/// What a sentence puts in the place of an answer: after "Final answer:", `\boxed{` or `<answer>`,
/// or a few words after "the answer is". It is empty if the next line has it. "Answer choices:" and
/// "Reason for the answer:" have no such place.
fn slot(sentence: &str) -> Option<&str> {
    let is_markup = |it: char| it.is_whitespace() || "*_`\"'$".contains(it);
    let end = |word: &[u8]| word.as_ptr().addr() - sentence.as_ptr().addr() + word.len();
    let is_cue = |it: &&[u8]| match word(it) {
        Word::Option => sentence[end(it)..].starts_with(" is:"),
        word => word == Word::Cue(Cue::Explicit),
    };
    let cue = pieces(sentence).filter(is_cue).last()?;
    let (lead, rest) = (&sentence[..end(cue) - cue.len()], &sentence[end(cue)..]);
    let clause = clauses(lead).pop().unwrap_or_default();
    if lead.ends_with('/') || has_any("for of behind this", &clause) {
        return None;
    }
    // "Answer (revised):", "the answer to the question is"
    let rest = rest.strip_prefix(" to the question").unwrap_or(rest);
    let rest = rest
        .strip_prefix(" (")
        .and_then(|it| it.split_once("):"))
        .map_or(rest, |it| &rest[rest.len() - it.1.len() - 1..]);
    let rest = rest.trim_start_matches(is_markup);
    let is_final = has_any("final", &clause);
    let said =
        ["is", "would be", "should be", "must be"].iter().find_map(|it| rest.strip_prefix(it));
    let said = said.filter(|it| {
        let own = words(it);
        let is_praise = has_any("correct right clear follows", &own);
        it.starts_with([' ', ':']) && (is_final || own.len() <= 3) && !is_praise
    });
    let heading = (rest.is_empty() && clause.len() == usize::from(is_final)).then_some("");
    let value = rest.strip_prefix([':', '{', '>', '=', '-', '–', '—']).or(said).or(heading)?;
    let value = value.trim_matches(|it| is_markup(it) || ":.!;<{}".contains(it));
    // "Here is my answer:" leads to all of it.
    Some(value).filter(|it| !it.is_empty() || !has_any("here", &clause))
}

/// The answer on a text's last line, if it has one that is no label.
fn last_slot<'t>(text: &'t str, options: &[Label]) -> Option<&'t str> {
    let last = own_part(text).trim_end().lines().next_back()?;
    slot(last).filter(|it| !it.is_empty() && Answer::of_text(last, options) == Answer::None)
}

/// Whether a sentence speaks of the goal itself. A statement that is spelt out, as after "the
/// statement that", may be another one.
fn is_about_goal(sentence: &str) -> bool {
    pieces(sentence).filter(|it| word(it) == Word::Cue(Cue::Implicit)).any(|cue| {
        let rest = &sentence[cue.as_ptr().addr() - sentence.as_ptr().addr() + cue.len()..];
        let next = rest.split_whitespace().next().unwrap_or_default();
        !has("that about", next)
            && next.chars().all(|it| it.is_lowercase() || ",:'.!".contains(it))
            && !next.starts_with('\'')
    })
}

/// Whether the goal follows, if a sentence says so with no label.
fn goal_follows(sentence: &str) -> Option<bool> {
    let clause = is_about_goal(sentence).then(|| clauses(sentence).pop())??;
    let (last, before) = clause.split_last()?;
    let holds = has("follow follows hold holds derived derivable provable", last);
    // Any word in between may be a subject of its own.
    let is_link = |it: &&String| has("is does doesn isn can cannot be not t indeed also", it);
    let subject = before.iter().rfind(|it| !is_link(it))?;
    let is_said = (holds || has("fails incorrect wrong invalid untrue", last))
        && word(subject.as_bytes()) == Word::Cue(Cue::Implicit)
        && !is_doubted(&words(sentence))
        && !sentence.ends_with('?');
    is_said.then(|| holds != has_any("not cannot t no nothing never", before))
}

/// The label that a sentence after the answer ends in, unless it is said of something else.
fn afterthought(text: &str, options: &[Label]) -> Answer {
    let (_, tail) = text.rsplit_once(':').or(text.rsplit_once(',')).unwrap_or_default();
    let (bare, cue) = sentence(tail, options);
    let clause = clauses(text).pop().unwrap_or_default();
    let said = match clause.split_last().map(|it| (word(it.0.as_bytes()), it.1)) {
        Some((Word::Label(label), before)) if !text.ends_with('?') => {
            let is_own = matches!(before, [.., subject, verb]
                if has("this that proposition assertion", subject) && has("is s", verb));
            let is_free = !has_any("is are be was were been s not t nor than true false", before);
            if is_own || is_free { Answer::One(label) } else { Answer::None }
        }
        _ => Answer::None,
    };
    last_word(text).or(if cue == Cue::None { bare } else { Answer::None }).or(said)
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

/// The label that a sentence ends in, if it is set apart or is said of "it" or the statement.
fn last_word(sentence: &str) -> Answer {
    let text = sentence.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '?');
    let lead = text.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let Word::Label(label) = word(&text.as_bytes()[lead.len()..]) else { return Answer::None };
    let lead = lead.trim_end_matches([' ', '*']).to_ascii_lowercase();
    let is_said = [":", ",", " it is", "it's", "statement is"].iter().any(|it| lead.ends_with(it));
    if is_said || lead.is_empty() || lead == "it is" { Answer::One(label) } else { Answer::None }
}

/// Whether the word before a label, if there is one, leaves it whole, as "half" or "far from" do not.
fn leads_to_label(before: &str) -> bool {
    const LEADS: &str = "is are be been was s as to it a the and or nor not t either neither so \
        therefore thus hence then indeed also still actually really logically clearly definitely \
        certainly simply necessarily remains considered deemed holds proven answer label verdict \
        option choice statement claim hypothesis conclusion query goal b c d e";
    let before = before.trim_end_matches([' ', '*', '"', '\'', '“', '`']);
    let last = &before[before.trim_end_matches(|it: char| it.is_ascii_alphabetic()).len()..];
    last.is_empty() || has(LEADS, &last.to_ascii_lowercase())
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

/// What marks a label as the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cue {
    None,
    /// "The statement is ...", which may be about some other statement.
    Implicit,
    Explicit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Label(Label),
    /// It is a label only when it stands alone.
    YesOrNo(bool),
    Letter(u8),
    Cue(Cue),
    /// "Option": a cue, unless the sentence only talks about one.
    Option,
    /// What follows explains the answer.
    Because,
    Although,
    /// The sentence turns an option down.
    Wrong,
    /// With "not" before it, what follows is no answer.
    Believe,
    /// The sentence asks, or supposes.
    Doubt,
    Not,
    Neither,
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
        b"unknown" | b"uncertain" | b"undetermined" | b"undefined" | b"unprovable" => {
            Word::Label(Label::Unknown)
        }
        b"yes" => Word::YesOrNo(true),
        b"no" => Word::YesOrNo(false),
        b"answer" | b"boxed" | b"fbox" | b"label" | b"verdict" => Word::Cue(Cue::Explicit),
        b"option" | b"choice" => Word::Option,
        b"statement" | b"claim" | b"hypothesis" | b"conclusion" | b"query" | b"goal" => {
            Word::Cue(Cue::Implicit)
        }
        b"because" | b"since" => Word::Because,
        b"although" | b"though" => Word::Although,
        b"wrong" | b"incorrect" => Word::Wrong,
        b"think" | b"believe" | b"say" | b"mean" | b"sure" | b"conclude" => Word::Believe,
        b"wait" => Word::Filler,
        b"whether" | b"if" | b"following" | b"question" | b"assume" | b"suppose" => Word::Doubt,
        b"not" | b"cannot" | b"t" | b"unable" | b"impossible" => Word::Not,
        b"neither" => Word::Neither,
        b"determine" | b"determined" | b"confirm" | b"confirmed" | b"verified" | b"decided"
        | b"proven" | b"concluded" | b"inferred" | b"known" => Word::Determine,
        [_, _, _, .., b'l', b'y'] | b"to" | b"as" | b"textbf" | b"mathrm" | b"mathbf" => {
            Word::Filler
        }
        b"so" | b"therefore" | b"thus" | b"hence" | b"the" | b"it" | b"this" | b"is" | b"be"
        | b"final" | b"correct" | b"or" | b"and" | b"nor" | b"text" => Word::Filler,
        _ => Word::Other,
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|it| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty())
}

/// Whether a sentence with "option" in it chooses one, or says nothing but which.
fn chooses(text: &str) -> bool {
    const CHOOSING: &str = "correct right best final appropriate answer my choose chosen pick select go \
        corresponds matches holds";
    pieces(text).any(|own| CHOOSING.split(' ').any(|it| own.eq_ignore_ascii_case(it.as_bytes())))
        || pieces(text).all(|it| word(it) != Word::Other)
}

/// Whether "no" before this text is an answer, and not the start of "no idea".
fn ends_no(after: &str) -> bool {
    let is_joined = after.trim_start_matches([' ', '*']).starts_with(char::is_alphanumeric)
        || after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    !is_joined
        || pieces(after).next().is_some_and(|it| {
            matches!(it, b"it" | b"the" | b"because" | b"since" | b"as" | b"here" | b"in")
        })
}

/// Whether a text ends with an adverb that does more than stress the next word.
fn ends_with_hedge(text: &str) -> bool {
    let text = text.trim_end_matches([' ', '*']);
    text.ends_with("ly") && !["actually", "really", "logically"].iter().any(|it| text.ends_with(it))
}

fn sentence(text: &str, options: &[Label]) -> (Answer, Cue) {
    let mut words =
        pieces(text).map(|it| (it.as_ptr().addr() - text.as_ptr().addr(), word(it))).peekable();
    let (mut answer, mut earlier, mut cue) = (Answer::None, Answer::None, Cue::None);
    // `is_bare`: nothing but fillers since the start, or since the cue.
    let (mut is_bare, mut denial) = (true, None);
    let is_choice = LazyCell::new(|| chooses(text));
    while let Some((at, word)) = words.next() {
        let next = words.peek().map(|it| it.1);
        let word = match word {
            // A second option does not replace the first.
            Word::Option if cue == Cue::Explicit && answer != Answer::None && denial.is_none() => {
                Word::Filler
            }
            Word::Option if cue != Cue::None || *is_choice => Word::Cue(Cue::Explicit),
            Word::Option => Word::Other,
            Word::YesOrNo(false) if !ends_no(&text[at + 2..]) => Word::Other,
            word => word,
        };
        let label = match (word, denial) {
            // A label on a condition is none.
            (Word::Doubt, _)
                if text[at..].starts_with("if")
                    && !text[..at].ends_with("even ")
                    && denial != Some(Word::Determine)
                    && answer != Answer::One(Label::Unknown) =>
            {
                return (Answer::None, Cue::None);
            }
            (Word::Doubt | Word::Because, _) if answer != Answer::None && cue != Cue::None => break,
            (Word::Doubt, Some(Word::Determine))
                if words.any(|it| matches!(it.1, Word::Cue(_))) =>
            {
                return (answer, Cue::Implicit);
            }
            // The answer was something that is no label, and a label in its reason is not it.
            (Word::Because | Word::Although, _)
                if cue == Cue::Explicit && !is_bare && answer == Answer::None =>
            {
                return (earlier, cue);
            }
            (Word::Doubt, _) => return (Answer::None, Cue::None),
            (Word::Believe, Some(_)) if answer == Answer::None => return (Answer::None, Cue::None),
            // "Final answer: incorrect" voids any answer before it.
            (Word::Wrong, _) if cue == Cue::Explicit && is_bare && answer == Answer::None => {
                return (Answer::Several, cue);
            }
            (Word::Wrong, _) if cue == Cue::Explicit => return (Answer::None, Cue::None),
            (Word::Determine, Some(_))
            | (Word::Label(_), Some(Word::Neither | Word::Determine)) => Some(Label::Unknown),
            (Word::Label(_), Some(_)) if matches!(next, Some(Word::Filler)) => Some(Label::Unknown),
            // "Not necessarily true" is not "false".
            (Word::Label(Label::True), Some(_))
                if ends_with_hedge(&text[..at]) && text[at..].starts_with(['t', 'T']) =>
            {
                None
            }
            (Word::Label(Label::True), Some(_)) if answer == Answer::None => Some(Label::False),
            (Word::Label(_) | Word::Letter(_), Some(_)) => None,
            (Word::Label(label), None) => Some(label),
            (Word::YesOrNo(holds), _) if is_bare && (cue != Cue::None || next.is_none()) => {
                Some(holds.into())
            }
            // "A" before a noun is an article.
            (Word::Letter(letter), _)
                if is_bare && (letter > 0 || next != Some(Word::Other) || text.contains("A)")) =>
            {
                options.get(usize::from(letter)).copied()
            }
            _ => None,
        };
        if matches!((word, label), (Word::Label(_), Some(Label::True | Label::False)))
            && answer == Answer::None
            && (!leads_to_label(&text[..at]) || withholds_label(&text[..at], denial.is_some()))
        {
            return (earlier, if earlier == Answer::None { Cue::None } else { cue });
        }
        match word {
            Word::Cue(own) if own >= cue || answer == Answer::None => {
                let stands = cue != Cue::None || is_bare;
                earlier = if stands { answer.or(earlier) } else { earlier };
                (answer, cue, is_bare, denial) = (Answer::None, own.max(cue), true, None);
            }
            Word::Cue(_) => break,
            Word::Not | Word::Neither => denial = Some(word),
            Word::Determine => denial = denial.and(Some(word)),
            Word::Other | Word::Because | Word::Although | Word::Wrong | Word::Believe => {
                (is_bare, denial) = (false, None)
            }
            _ => {}
        }
        answer = answer.and(label.map_or(Answer::None, Answer::One));
    }
    let is_answer = (cue != Cue::None || is_bare) && !text.ends_with('?');
    (if is_answer { answer.or(earlier) } else { Answer::None }, cue)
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
