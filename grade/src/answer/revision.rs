//! The ways in which a later sentence may replace an answer, without giving a label as one.

use whycert_audit::has;

use super::closing::{REVERSING, is_idle};
use super::sentence::{Cue, Word, pieces, sentence, word};
use super::{Answer, own_part};
use crate::Label;
use crate::denial::{clauses, has_any, is_doubted, words};

/// What a sentence puts in the place of an answer: after "Final answer:", `\boxed{` or `<answer>`,
/// or a few words after "the answer is". It is empty if the next line has it. "Answer choices:" and
/// "Reason for the answer:" have no such place.
pub(super) fn slot(sentence: &str) -> Option<&str> {
    let is_markup = |it: char| it.is_whitespace() || "*_`\"'$".contains(it);
    let end = |word: &[u8]| word.as_ptr().addr() - sentence.as_ptr().addr() + word.len();
    let is_cue = |it: &&[u8]| match word(it) {
        Word::Option => sentence[end(it)..].starts_with(" is:"),
        word => word == Word::Cue(Cue::Explicit),
    };
    let cue = pieces(sentence).filter(is_cue).last()?;
    let (lead, rest) = (&sentence[..end(cue) - cue.len()], &sentence[end(cue)..]);
    let clause = clauses(lead).pop().unwrap_or_default();
    if lead.ends_with('/') || has_any("for of behind this if", &clause) {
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
        let is_praise = has_any("correct right clear follows verified justified consistent", &own);
        it.starts_with([' ', ':']) && (is_final || own.len() <= 3) && !is_praise
    });
    let heading = (rest.is_empty() && clause.len() == usize::from(is_final)).then_some("");
    let value = rest.strip_prefix([':', '{', '>', '=', '-', '–', '—']).or(said).or(heading)?;
    let value = value.trim_matches(|it| is_markup(it) || ":.!;<{}".contains(it));
    // "Here is my answer:" leads to all of it.
    Some(value).filter(|it| !it.is_empty() || !has_any("here", &clause))
}

/// The answer that a text ends with, if that is no label. Markup and courtesies may follow it.
pub(super) fn last_slot<'t>(text: &'t str, options: &[Label]) -> Option<&'t str> {
    pieces(text).find(|it| matches!(word(it), Word::Option | Word::Cue(Cue::Explicit)))?;
    let has_label = |line: &str| Answer::of_text(line, options) != Answer::None;
    let is_closing =
        |it: &&str| is_idle(it) && !has_label(it) && slot(it).is_none_or(str::is_empty);
    let lines = own_part(text).lines().rev().filter(|it| it.contains(char::is_alphanumeric));
    let mut lines = lines.skip_while(is_closing);
    let last = lines.next().filter(|it| !has_label(it))?;
    // A longer line under "Answer:" may be the reasoning.
    let mut is_under_cue = || words(last).len() <= 3 && lines.next().and_then(slot) == Some("");
    slot(last).filter(|it| !it.is_empty()).or_else(|| is_under_cue().then_some(last))
}

/// Whether a sentence speaks of the goal itself. A statement that is spelt out, as after "the
/// statement that", may be another one.
pub(super) fn is_about_goal(sentence: &str) -> bool {
    pieces(sentence).filter(|it| word(it) == Word::Cue(Cue::Implicit)).any(|cue| {
        let rest = &sentence[cue.as_ptr().addr() - sentence.as_ptr().addr() + cue.len()..];
        let next = rest.split_whitespace().next().unwrap_or_default();
        !has("that about", next)
            && next.chars().all(|it| it.is_lowercase() || ",:'.!".contains(it))
            && !next.starts_with('\'')
    })
}

/// Whether the goal follows, if a sentence says so with no label.
pub(super) fn goal_follows(sentence: &str) -> Option<bool> {
    let clause = is_about_goal(sentence).then(|| clauses(sentence).pop())??;
    let (last, before) = clause.split_last()?;
    let holds = has("follow follows hold holds derived derivable provable", last);
    // Any word in between may be a subject of its own.
    let is_link = |it: &&String| has("is does doesn isn can cannot be not t indeed also", it);
    let subject = before.iter().rfind(|it| !is_link(it))?;
    let is_said = (holds || has("fails incorrect wrong invalid untrue", last))
        && word(subject.as_bytes()) == Word::Cue(Cue::Implicit)
        && !has_any(REVERSING, before)
        && !is_doubted(&words(sentence))
        && !sentence.ends_with('?');
    is_said.then(|| holds != has_any("not cannot t no nothing never", before))
}

/// The label that a sentence after the answer ends in, unless it is said of something else.
pub(super) fn afterthought(text: &str, options: &[Label]) -> Answer {
    let (lead, tail) = text.rsplit_once(':').or(text.rsplit_once(',')).unwrap_or_default();
    // "Contradictions found: no" answers a question of its own.
    if text.contains(':') && words(lead).len() > 1 && has("yes no", &words(tail).concat()) {
        return Answer::None;
    }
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

/// The label that a sentence ends in, if it is set apart or is said of "it" or the statement.
pub(super) fn last_word(sentence: &str) -> Answer {
    let text = sentence.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '?');
    let lead = text.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let Word::Label(label) = word(&text.as_bytes()[lead.len()..]) else { return Answer::None };
    let lead = lead.trim_end_matches([' ', '*']).to_ascii_lowercase();
    let is_said = [":", ",", " it is", "it's", "statement is"].iter().any(|it| lead.ends_with(it));
    if is_said || lead.is_empty() || lead == "it is" { Answer::One(label) } else { Answer::None }
}
