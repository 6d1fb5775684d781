//! The label that one sentence gives, and what marks it as the answer.

use std::cell::LazyCell;

use whycert_audit::has;

use super::Answer;
use crate::Label;
use crate::denial::withholds_label;

/// What marks a label as the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cue {
    None,
    /// "The statement is ...", which may be about some other statement.
    Implicit,
    Explicit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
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

pub(super) fn word(text: &[u8]) -> Word {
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

pub(super) fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|it| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty())
}

/// If not, no sentence of the text gives an answer. Most reasoning is passed over in this way.
pub(super) fn may_have_label(text: &str) -> bool {
    use Word::{Determine, Label, Letter, Wrong, YesOrNo};
    pieces(text).any(|it| matches!(word(it), Label(_) | Letter(_) | YesOrNo(_) | Determine | Wrong))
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

pub(super) fn sentence(text: &str, options: &[Label]) -> (Answer, Cue) {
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
