//! The fixed phrases that deny a statement, or only ask about it.
//!
//! A list has a phrase a line. In a phrase `a|b` is either word, and `a?` may be left out.

use std::ops::Range;

use whycert_syntax::Document;

use super::text::Line;
use super::vocabulary::has;
use super::{Mention, Said};
use crate::derivation::written::Statement;

const DENYING_BEFORE: &str = "cannot derive|prove|show|conclude|infer|get|obtain|establish that?
    can|ca|could|do not derive|prove|show|conclude|infer|get|obtain|establish|have that?
    nothing gives|derives|yields|proves
    no rule|axiom gives|derives|yields|proves
    is not the case that
    is false that
    is|have no";
const DENYING_AFTER: &str = ",? which? is|was also? false|missing|underivable|unprovable too?
    ,? which? is|was also? not true|derivable|derived|provable|entailed|satisfied either?
    ,? which? does not hold|follow either?
    ,? which? cannot be derived|proved|proven|shown|inferred|concluded either?
    ,? which? fails";
/// These say only that the theory does not state it.
const UNGIVEN_BEFORE: &str = "no fact|axiom";
const UNGIVEN_AFTER: &str = ",? which? is not given|stated|asserted|listed either?
    ,? which? is not a|an given? fact|axiom
    ,? which? is not in|among the given? facts|axioms|program|ontology";
/// What may be said again of a statement that is denied.
const REASONS: &str = ",|—|-|(|:? since|because|as? no rule|fact|axiom gives|derives|yields it
    ,|—|-|(|:? since|because|as? no such fact is? given?";
const ASKING_BEFORE: &str =
    "need|needs|require|requires to? derive|prove|show|check? either|both|that?
    suffices|enough to derive|prove|show that?
    check|checking|test|testing|try|trying|verify|verifying negation? of|if|whether?
    determine|decide|ask? whether
    only if";
const ASKING_AFTER: &str = "would? need|needs|require|requires
    is|would be? needed|required
    holds|follows? only if";
const LEADING: &str = "can? now? derive|infer|conclude|get|have that?\nfollows that";
const HOLDING: &str = "is|to? be? holds|hold|follows|follow|true|derivable";
/// These ask only where something is then needed.
const PURPOSES: &str = "to derive|prove|show|get|conclude that?\nfor";
/// These name a part of a rule.
const BEFORE_PATTERN: &str = "body|head|literal is?\nrule|rules for\nderiving";
/// Any other word beside a statement that is asked about may assert it.
const BESIDE_QUESTION: &str = ", . : ; ( ) ? … \" we which that it would will first and or but so \
    then to by from for the rule axiom clause in turn also now need needs require requires \
    apply rules step look at let us start with since because as therefore thus hence";

struct Words<'a>(&'a Line, Vec<Range<usize>>);

impl Words<'_> {
    /// How many of the tokens the longest of the phrases takes, from their end if `is_before`.
    fn longest(&self, phrases: &str, is_before: bool) -> Option<usize> {
        let length = |phrase: &str| {
            let (mut parts, mut count) = (Vec::from_iter(phrase.split_whitespace()), 0);
            if is_before {
                parts.reverse();
            }
            for part in parts {
                let at = if is_before { self.1.len().wrapping_sub(count + 1) } else { count };
                let word = self.1.get(at).map_or("", |it| &self.0.mask[it.clone()]);
                match part.trim_end_matches('?').split('|').any(|it| it.eq_ignore_ascii_case(word))
                {
                    true => count += 1,
                    false => part.ends_with('?').then_some(())?,
                }
            }
            Some(count)
        };
        phrases.lines().filter_map(length).max()
    }

    fn start_of(&self, phrases: &str) -> Option<usize> {
        self.longest(phrases, true).map(|count| self.1[self.1.len() - count].start)
    }

    fn end_of(&self, phrases: &str) -> Option<usize> {
        self.longest(phrases, false).map(|count| self.1[count - 1].end)
    }

    fn are_just(&self, list: &str) -> bool {
        (1..=2).contains(&self.1.len()) && self.all(list)
    }

    fn all(&self, list: &str) -> bool {
        let words = self.1.iter().map(|it| self.0.mask[it.clone()].to_lowercase());
        words.into_iter().all(|it| has(list, &it) || it.parse::<usize>().is_ok())
    }
}

fn is_input(document: &Document, atom: &str) -> bool {
    let Document::Datalog(program) = document else { return false };
    let relation = program.relation(atom.split('(').next().unwrap_or(atom).trim());
    program.program().rules.iter().all(|it| Some(it.head.relation) != relation)
}

/// Takes each such phrase into the mention that it is about.
pub(super) fn read(document: &Document, line: &Line, all: &mut [Mention]) {
    let words = |from: usize, to| Words(line, line.tokens(from.min(to)..to));
    // The end of the last mention, and what was made of it.
    let (mut floor, mut was_asked, mut was_denied) = (0, false, false);
    for at in 0..all.len() {
        let (span, is_last) = (all[at].span.clone(), at + 1 == all.len());
        let ceiling = all.get(at + 1).map_or(line.mask.len(), |it| it.span.start);
        let (before, after) = (words(floor, span.start), words(span.end, ceiling));
        let (text, is_pattern) = (&line.text[span.clone()], matches!(all[at].said, Said::Pattern));
        // It cannot be told how much of a list is denied.
        let is_first = at == 0 || was_asked || was_denied || !before.are_just(", and");
        // Nor may the words after it take the denial back, as "but it follows" does.
        let stands = |whole: &Range<usize>| {
            let rest = words(whole.end, ceiling);
            let end = rest.start_of(LEADING).filter(|_| !is_last).unwrap_or(ceiling);
            words(rest.end_of(REASONS).unwrap_or(whole.end), end).all(BESIDE_QUESTION)
        };
        let around = |leading, trailing| {
            let start = before.start_of(leading).filter(|_| is_last || !after.are_just(", and"));
            let end =
                after.end_of(trailing).filter(|_| is_first || after.end_of("is|does").is_some());
            start.map(|it| it..span.end).or(end.map(|it| span.start..it)).filter(stands)
        };
        let ungiven = around(UNGIVEN_BEFORE, UNGIVEN_AFTER);
        let denied = around(DENYING_BEFORE, DENYING_AFTER)
            .or((was_denied && before.are_just("or nor")).then_some(floor..span.end))
            .or(ungiven.clone().filter(|_| is_pattern || is_input(document, text)));

        let is_query = before.are_just("is does") && line.mask.trim_end().ends_with('?');
        let own = after.end_of(ASKING_AFTER).filter(|_| !is_pattern && before.all(BESIDE_QUESTION));
        let start = (before.start_of(PURPOSES).filter(|_| line.mask[span.end..].contains(" need")))
            .or(before.start_of(BEFORE_PATTERN).filter(|_| is_pattern))
            .or(before.start_of(ASKING_BEFORE))
            .or((is_query || was_asked && before.are_just(", and or")).then_some(floor))
            .or(own.map(|_| span.start));
        let is_open = is_query || before.start_of("whether|if|for").is_some();
        let end = after.end_of(HOLDING).filter(|_| is_open).or(own).unwrap_or(span.end);
        let next = after.start_of(ASKING_BEFORE).unwrap_or(ceiling);
        let asked = start.filter(|_| words(end, next).all(BESIDE_QUESTION));
        let asked = asked.map(|it| it..if is_query { next } else { end.min(next) });

        let (whole, said) = match (&all[at].said, denied, ungiven, asked) {
            (Said::Statement(_) | Said::Pattern, Some(whole), ..) => {
                let own = all[at].said.statement().cloned();
                (whole, own.or_else(|| Statement::read(document, text).ok()).map(Said::Denial))
            }
            (Said::Statement(it), _, Some(whole), _) if document.find_axiom(it.text()).is_err() => {
                (whole, Some(Said::Asked(Some(it.clone()))))
            }
            (it @ (Said::Statement(_) | Said::Denial(_) | Said::Pattern), _, None, Some(whole)) => {
                (whole, Some(Said::Asked(it.statement().cloned())))
            }
            _ => (span.clone(), None),
        };
        let Mention { span, said: own } = &mut all[at];
        (was_asked, was_denied) = (start.is_some(), matches!(said, Some(Said::Denial(_))));
        if let Some(said) = said {
            (*span, *own) = (whole, said);
        }
        if let Said::Denial(_) = own {
            span.end = words(span.end, ceiling).end_of(REASONS).unwrap_or(span.end);
        }
        floor = span.end;
    }
}
