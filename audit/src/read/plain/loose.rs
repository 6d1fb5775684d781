//! Citations in a sentence of their own, as in "This follows from rule 2." Each is moved to the
//! line that it speaks of, and is checked there. One that finds no such line is not read.

use whycert_certs::{Text, Theory};
use whycert_syntax::Document;

use super::lines::Parsed;
use super::prose::Reference;
use super::sentence::Sentence;
use super::text::is_word;
use super::vocabulary::has;

/// How many lines away the step of a citation may be.
const FARTHEST: usize = 20;

/// The step that a line such as "Using rule 2." cites for. It is the same throughout a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The step before the line.
    Before,
    /// The step after it.
    After,
}

/// Which line some words speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    /// "This follows from rule 2.", "(rule 2)"
    Back,
    /// "By rule 2.", "Rule: 2"
    Either,
    /// "Applying rule 2, we get:"
    On,
}

/// Returns whether `side` mattered, and may be either. A text that says "This follows from rule 2."
/// has shown that it cites after its steps.
pub(super) fn attach(document: &Document, lines: &mut Vec<Parsed>, side: Side) -> bool {
    let (mut depends_on_side, mut cites_back) = (false, false);
    // The last line with something formal, if only words about it have come since.
    let mut last: Option<usize> = None;
    let mut is_absorbed = vec![false; lines.len()];
    for at in 0..lines.len() {
        let direction = direction(&lines[at]);
        if let Some(step) = last {
            call_given(document, lines, (at, direction), step);
        }
        let sentence = &lines[at].sentence;
        if sentence.has_mentions || !sentence.unread.is_empty() {
            last = sentence.has_mentions.then_some(at);
            pass_on(document, lines, at);
            continue;
        }
        is_absorbed[at] = !lines[at].is_lead() && spread_list(document, lines, at);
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
                Direction::Either if side == Side::Before => last.filter(|&it| can_take(it)),
                Direction::Either => next,
                Direction::On => next.or(last),
            };
            depends_on_side |= direction == Direction::Either;
            cites_back |= direction == Direction::Back && is_rule;
            let Some(step) = step else {
                lines[at].sentence.references.push(reference);
                continue;
            };
            is_absorbed[at] |=
                lines[step].cite(reference) && (step < at || direction == Direction::Either);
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
    depends_on_side && !cites_back
}

/// Takes in a line such as "This is given." under a step.
fn call_given(
    document: &Document,
    lines: &mut [Parsed],
    (at, direction): (usize, Direction),
    step: usize,
) {
    let own = &lines[at].sentence;
    let leads = direction == Direction::On || direction == Direction::Either && own.heads_givens;
    if !own.calls_given || leads {
        return;
    }
    let is_alone = own.references.is_empty() && !lines[at].text.to_lowercase().contains("rule");
    let Sentence { conclusions, references, unread, .. } = &mut lines[step].sentence;
    // A step that cites something is checked by that, and so is never checked as given.
    let derived = conclusions.iter().filter(|it| it.1.is_derived(document));
    let miscalled = derived.filter(|_| is_alone && !references.is_empty());
    unread.extend(miscalled.map(|it| format!("{} is given", it.0)));
    lines[step].call_given();
}

/// Gives each rule of a list such as "Rules used: 2, 3" to a derived step with that rule's head.
/// Returns whether the line is such a list, and each rule found a step.
fn spread_list(document: &Document, lines: &mut [Parsed], at: usize) -> bool {
    let number = |it: &Reference| if let Reference::Rule(_, it) = *it { Some(it) } else { None };
    let numbers: Option<Vec<_>> = lines[at].sentence.references.iter().map(number).collect();
    let (Theory::Datalog(program), Some(numbers @ [_, _, ..])) =
        (document.theory(), numbers.as_deref())
    else {
        return false;
    };
    let mut heads = Vec::from_iter(program.rules.iter().map(|it| {
        (document.axiom_number(it.clause) as usize, &*program.relations[it.head.relation].name)
    }));
    heads.sort_by_key(|it| it.0);
    heads.dedup_by_key(|it| it.0);
    let concludes = |line: usize, name: &str| {
        matches!(&lines[line].sentence.conclusions[..], [(text, said)]
            if text.split('(').next() == Some(name) && said.is_derived(document))
    };
    let mut steps: Vec<usize> = Vec::new();
    for &number in numbers {
        // A number counts the rules, or all the clauses.
        let meanings = [heads.get(number.wrapping_sub(1)), heads.iter().find(|it| it.0 == number)];
        // Of a relation's rules the first is usually the base case, and the others recur.
        let step = meanings.into_iter().flatten().find_map(|&(_, name)| {
            let mut free = (0..at).filter(|it| !steps.contains(it) && concludes(*it, name));
            if steps.iter().any(|&it| concludes(it, name)) { free.next_back() } else { free.next() }
        });
        let Some(step) = step else { return false };
        steps.push(step);
    }
    for (reference, step) in
        std::mem::take(&mut lines[at].sentence.references).into_iter().zip(steps)
    {
        lines[step].cite(reference);
    }
    lines[at].sentence.is_title = true;
    true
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
        _ if line.label.is_some() || has("now next then apply use let", first) => Direction::On,
        _ => Direction::Either,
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
