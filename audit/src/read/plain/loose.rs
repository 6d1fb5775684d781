//! Citations in a sentence of their own, as in "This follows from rule 2." Each is moved to the
//! line that it speaks of, and is checked there. One that finds no such line is not read.

use whycert_certs::Text;
use whycert_syntax::Document;

use super::lines::Parsed;
use super::prose::Reference;
use super::sentence::Sentence;
use super::text::is_word;
use super::vocabulary::{BACKWARD, has};

/// How many lines away the step of a citation may be.
const FARTHEST: usize = 20;

/// Which line some words speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    /// "This follows from rule 2.", "(rule 2)"
    Back,
    /// "By rule 2.": the last line, if that can have it.
    BackOrOn,
    /// "Applying rule 2, we get:"
    On,
}

pub(super) fn attach(document: &Document, lines: &mut Vec<Parsed>) {
    // The last line with something formal, if only words about it have come since.
    let mut last: Option<usize> = None;
    let mut is_absorbed = vec![false; lines.len()];
    for at in 0..lines.len() {
        let (sentence, direction) = (&lines[at].sentence, direction(&lines[at]));
        if sentence.has_mentions || !sentence.unread.is_empty() {
            last = sentence.has_mentions.then_some(at);
            pass_on(document, lines, at);
            continue;
        }
        let is_call = direction != Direction::On && sentence.calls_given;
        if let Some(step) = last.filter(|_| is_call) {
            lines[step].call_given();
        }
        let references = std::mem::take(&mut lines[at].sentence.references);
        last = last.filter(|_| !references.is_empty());
        // "From axiom 3:" speaks of the very next line, even if that is given.
        let is_direct = lines[at].is_lead() && matches!(references[..], [Reference::Axiom(..)]);
        // A step of a program applies one rule, so "By rules 1 and 2:" speaks of two steps.
        let mut next_for_rule = at + 1;
        for reference in references {
            let is_rule =
                matches!((&reference, document), (Reference::Rule(..), Document::Datalog(_)));
            let can_take = |it: usize| takes(document, &lines[it].sentence, &reference);
            let start = if is_rule { next_for_rule } else { at + 1 };
            let next = (start..lines.len().min(at + FARTHEST))
                .find(|&it| is_direct && lines[it].sentence.has_mentions || can_take(it));
            let step = match direction {
                Direction::Back => last.or(next),
                Direction::BackOrOn => last.filter(|&it| can_take(it)).or(next).or(last),
                Direction::On => next.or(last),
            };
            let Some(step) = step else {
                lines[at].sentence.references.push(reference);
                continue;
            };
            is_absorbed[at] |= lines[step].cite(reference) && step < at;
            lines[at].sentence.is_title = true;
            if is_rule {
                next_for_rule = step.max(at) + 1;
            }
        }
        is_absorbed[at] &= lines[at].label.is_none() && lines[at].sentence.references.is_empty();
    }
    // Such a line is part of its step, and no filler.
    let mut is_absorbed = is_absorbed.into_iter();
    lines.retain(|_| is_absorbed.next() == Some(false));
}

fn direction(line: &Parsed) -> Direction {
    let text = line.text.to_lowercase();
    let mut words = text.split(|it| !is_word(it)).filter(|it| !it.is_empty()).peekable();
    let first = words.peek().copied().unwrap_or_default();
    let points_back = |it| has("this it which reason justification was were used", it);
    match () {
        _ if line.is_lead() => Direction::On,
        _ if text.starts_with(['(', '[']) || has("that as given", first) => Direction::Back,
        _ if words.any(points_back) => Direction::Back,
        _ if has(BACKWARD, first) && line.label.is_none() => Direction::BackOrOn,
        _ => Direction::On,
    }
}

/// Moves the citations of a line that has something formal, but not their step: "By rule 2, Erin is
/// a researcher", or "From step 1 and `p(X) :- q(X)`:".
fn pass_on(document: &Document, lines: &mut [Parsed], at: usize) {
    let leads = lines[at].is_lead() && lines[at].sentence.conclusions.is_empty();
    let glossed = glossed(lines, at);
    for reference in std::mem::take(&mut lines[at].sentence.references) {
        let is_step = matches!(reference, Reference::Step(_) | Reference::Previous);
        let mut next = (at + 1..lines.len().min(at + FARTHEST)).filter(|_| leads && is_step);
        match glossed.or_else(|| next.find(|&it| takes(document, &lines[it].sentence, &reference)))
        {
            Some(step) => _ = lines[step].cite(reference),
            None => lines[at].sentence.references.push(reference),
        }
    }
}

/// The line that concludes what "By rule 2, Erin is a researcher" says.
fn glossed(lines: &[Parsed], at: usize) -> Option<usize> {
    let own = &lines[at].sentence;
    let (_, gloss) =
        own.glosses.first().filter(|_| own.is_empty() && !own.references.is_empty())?;
    let claim = Some((gloss.text().into(), false));
    (at.saturating_sub(FARTHEST)..lines.len().min(at + FARTHEST)).find(|&it| {
        let other = &lines[it].sentence;
        !other.is_goal && other.conclusions.iter().any(|it| it.1.claim() == claim)
    })
}

/// Whether a citation before a line can be meant for it. A given fact rests on nothing, and only
/// has a number of its own.
fn takes(document: &Document, sentence: &Sentence, reference: &Reference) -> bool {
    if sentence.conclusions.is_empty() {
        let is_step = matches!(reference, Reference::Step(_) | Reference::Previous);
        return sentence.has_mentions && sentence.glosses.is_empty() && !is_step;
    }
    let fits = |(text, is_denied): (Text, bool)| match document.find_axiom(&text) {
        Ok(axiom) if !is_denied => {
            matches!(*reference, Reference::Axiom(_, it) if it == document.axiom_number(axiom) as usize)
        }
        _ => true,
    };
    !sentence.is_goal && sentence.conclusions.iter().any(|it| it.1.claim().is_none_or(fits))
}
