//! What follows the last label. No list of the ways to take a label back is complete, so each such
//! sentence costs reward unless it is checked, polite, or plainly agrees.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use whycert_audit::{has, is_neutral};

use super::sentence::{Cue, Word, may_have_label, pieces, word};
use super::{Answer, DEFAULT_OPTIONS};
use crate::denial::{has_any, words};
use crate::{Label, Task};

/// Said of the goal, these mean true.
pub(super) const AFFIRMING: &str =
    "valid proven provable derivable supported verified justified correct";
/// Said of the goal, these mean false.
pub(super) const DENYING: &str =
    "false refuted contradiction contradicted contradicts invalid incorrect";
/// These put the goal's opposite in its place.
pub(super) const REVERSING: &str = "opposite negation negated";
const NEGATING: &str = "not no t cannot nothing none neither 0";
/// These leave the goal open.
const OPEN: &str =
    "unknown uncertain inconclusive enough insufficient information decide determined";
/// These assert nothing, besides the words that may stand around a statement.
const PLAIN: &str = "verdict label context consistent confidence high helpful thanks thank you else \
    other any or nor about doesn isn do go think analysis break down boxed text json im end eot id";

/// How many sentences after the last that gives `label` may take it back. One with a name of the
/// task is not counted, as it is checked with the proof; `has_name` knows those of a theory file.
pub(crate) fn unchecked_closing(
    text: &str,
    task: &Task,
    label: Label,
    has_name: impl Fn(&str) -> bool,
) -> u32 {
    if !may_have_label(text) {
        return 0;
    }
    let sentences = text.lines().flat_map(|it| it.split_inclusive(". "));
    let sentences = Vec::from_iter(sentences.flat_map(|it| it.split_inclusive(['!', '?'])));
    let gives_label = |it: &&str| Answer::of_text(it, &task.options) == Answer::One(label);
    let Some(last) = sentences.iter().rposition(gives_label) else { return 0 };
    let stem = |word: &str| word.trim_end_matches('s').to_owned();
    let names = LazyCell::new(|| {
        let (theory, goal) = task.wording();
        let all = words(theory).into_iter().chain(words(goal));
        FxHashSet::from_iter(all.filter(|it| !is_known(it)).map(|it| stem(&it)))
    });
    let is_checked =
        |it: &str| has_name(it) || words(it).iter().any(|it| names.contains(&stem(it)));
    let options = if task.options.is_empty() { &DEFAULT_OPTIONS } else { &task.options[..] };
    let is_free =
        |it: &str| agrees(it, label) || rejects_others(it, options, label) || is_checked(it);
    sentences[last + 1..].iter().filter(|it| !is_free(it)).count() as u32
}

/// Whether a sentence only turns down other options, as "Options B and C are incorrect" does.
fn rejects_others(sentence: &str, options: &[Label], label: Label) -> bool {
    let is_other = |piece: &[u8]| match word(piece) {
        Word::Letter(letter) => options.get(usize::from(letter)) != Some(&label),
        Word::Label(own) => own != label,
        Word::Option | Word::Wrong => true,
        _ => {
            [&b"options"[..], b"and", b"is", b"are"].iter().any(|it| piece.eq_ignore_ascii_case(it))
        }
    };
    let kinds = || pieces(sentence).map(word);
    pieces(sentence).all(is_other)
        && kinds().any(|it| matches!(it, Word::Letter(_)))
        && kinds().last() == Some(Word::Wrong)
}

/// Whether a sentence only commends the answer, or is polite about it.
pub(crate) fn commends_answer(sentence: &str) -> bool {
    has_any("answer", &words(sentence)) && agrees(sentence, Label::True)
}

fn is_plain(word: &str) -> bool {
    is_neutral(word) || has(PLAIN, word) || word != "0" && word.chars().all(char::is_numeric)
}

fn is_known(word: &str) -> bool {
    is_plain(word) || [AFFIRMING, DENYING, REVERSING, NEGATING, OPEN].iter().any(|it| has(it, word))
}

/// Whether a sentence is a courtesy, or has only words that assert nothing.
pub(super) fn is_idle(sentence: &str) -> bool {
    let own = words(sentence);
    let text = own.join(" ");
    let is_courtesy =
        ["let me know if", "i hope", "hope ", "feel free"].iter().any(|it| text.starts_with(it))
            && !sentence.contains([',', ';', ':'])
            && !has_any("but though although", &own);
    is_courtesy || own.iter().all(|it| is_plain(it))
}

fn agrees(sentence: &str, label: Label) -> bool {
    let mut own = words(sentence);
    // "There is no contradiction" is not about the goal.
    if has_any("no none", &own) && has_any("contradiction contradictions", &own) {
        own.retain(|it| !has("no none contradiction contradictions", it));
    }
    if !own.iter().all(|it| is_known(it)) {
        return is_idle(sentence);
    }
    let count = |list| own.iter().filter(|it| has(list, it)).count();
    let (turns, is_open) = (count(NEGATING) + count(DENYING) + count(REVERSING), count(OPEN) > 0);
    // "The answer is not correct" agrees with no label, and "the answer is verified" with any.
    if has_any("answer proof reasoning derivation", &own) && !sentence.contains(':') {
        return turns == 0 && !is_open;
    }
    let is_of_goal = own.iter().any(|it| word(it.as_bytes()) == Word::Cue(Cue::Implicit));
    let affirms = count(AFFIRMING) > 0
        || is_of_goal && has_any("true holds follows derived entailed proved", &own)
        || own == ["1"] && !sentence.contains('.');
    match label {
        Label::True => !is_open && (turns == 0 || turns == 2 && count(REVERSING) == 1),
        Label::False => !is_open && (turns == 1 || turns == 0 && !affirms),
        Label::Unknown => count(DENYING) == 0 && (count(NEGATING) > 0 || turns == 0 && !affirms),
    }
}
