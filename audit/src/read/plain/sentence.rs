//! Which statements of a line are concluded, which are premises, and what is left unread.

use std::ops::Range;

use whycert_certs::AxiomId;
use whycert_syntax::Document;

use super::prose::{Prose, Reference};
use super::text::Line;
use super::vocabulary::{PLACES, has, is_title};
use super::{Mention, Said};
use crate::Grounds;
use crate::derivation::written::Statement;

#[derive(Default)]
pub(super) struct Sentence {
    /// Each with its text.
    pub conclusions: Vec<(String, Said)>,
    pub premises: Vec<Said>,
    /// The quoted rules, each with its text.
    pub rules: Vec<(String, Result<AxiomId, String>)>,
    pub references: Vec<Reference>,
    /// Given or unstated, until the references are known.
    pub grounds: Grounds,
    /// It announces what is to be proved.
    pub is_goal: bool,
    /// And it does not say that this holds.
    pub is_aim: bool,
    /// It gives no grounds.
    pub is_bare: bool,
    /// It has only the words of a title.
    pub is_title: bool,
    /// It is a title for what the theory states.
    pub heads_givens: bool,
    /// It has no statement, and says that the theory states something.
    pub calls_given: bool,
    /// It has only statements or rules, in a list.
    pub is_wordless: bool,
    /// What it only asks about; none for a pattern.
    pub asked: Vec<Option<Statement>>,
    /// What it says in English, with its text.
    pub glosses: Vec<(String, Statement)>,
    /// It has something formal.
    pub has_mentions: bool,
    /// The stretches that are neither a mention nor in the vocabulary.
    pub unread: Vec<String>,
}

impl Sentence {
    pub fn new(document: &Document, line: &Line, mentions: Vec<Mention>) -> Sentence {
        // `Answer = true` is no more formal than any other words.
        let is_formal = |it: &Mention| {
            !matches!(it.said, Said::Pattern)
                || line.mask[it.span.clone()].contains(|it: char| it == '(' || it.is_numeric())
        };
        let has_mentions = mentions.iter().any(is_formal);
        let opens_with_statement = mentions.first().is_some_and(|it| it.said.statement().is_some());
        let mut sentence = Sentence { has_mentions, ..Sentence::default() };
        // English beside another statement may be its reason or its consequence, so it is a step.
        let text = |it: &Statement| it.text().to_owned();
        let stated = Vec::from_iter(mentions.iter().filter_map(|it| it.said.statement().map(text)));
        let glosses = mentions.iter().filter(|it| matches!(it.said, Said::Gloss(_))).count();
        let is_step = |it: &Statement| stated.len() + glosses > 1 && !stated.contains(&text(it));
        let related = related_rules(document, line, &mentions);
        let miscalled = glosses_called_given(document, line, &mentions);
        // The prose before each statement, and after the last.
        let (mut statements, mut gaps, mut start) = (Vec::new(), vec![Prose::default()], 0);
        for Mention { span, said } in mentions {
            gaps[statements.len()].append(document, line, start..span.start);
            start = span.end;
            let text = line.text[span.clone()].trim().to_owned();
            let said = match said {
                Said::Gloss(it) if is_step(&it) => Said::Statement(it),
                said => said,
            };
            match said {
                Said::Rule(rule) => sentence.rules.push((text, rule)),
                Said::Aside => {}
                Said::Pattern => gaps[statements.len()].unread.push(span),
                Said::Asked(it) => sentence.asked.push(it),
                Said::Gloss(it) => sentence.glosses.push((text, it)),
                said => {
                    statements.push((text, said));
                    gaps.push(Prose::default());
                }
            }
        }
        gaps[statements.len()].append(document, line, start..line.mask.len());
        sentence.unread = stretches(line, gaps.iter().flat_map(|it| it.unread.clone()));
        sentence.unread.extend(related.filter(|_| statements.is_empty()));
        sentence.unread.extend(miscalled);
        sentence.references = gaps.iter().flat_map(Prose::references).collect();
        let is_given = gaps.iter().any(Prose::says_given) && !gaps.iter().any(Prose::says_derived);

        let count = statements.len();
        let is_derived = |at: usize| statements[at].1.is_derived(document);
        // As in "Given A, B holds".
        let opens_with_premise = count > 1
            && gaps[0].offers_premise()
            && gaps[0].words.last().is_some_and(|it| it != ":")
            && !gaps[count - 1].words.iter().any(|it| it == "and")
            && is_derived(count - 1);
        let first = match (1..count).rfind(|&at| gaps[at].leads_forward()) {
            Some(first) => first,
            None if count > 1 && gaps[0].leads_back() && !gaps[0].leads_forward() => {
                (1..count).find(|&at| gaps[at].leads_back()).unwrap_or(count) - 1
            }
            None if opens_with_premise => count - 1,
            None => 0,
        };
        let has_premises = |&at: &usize| {
            gaps[at].leads_back()
                || gaps[at].introduces()
                || gaps[at].offers_premise() && is_derived(at - 1)
        };
        let end = (first + 1..count).find(has_premises).unwrap_or(count);
        let goes_on = gaps[count].words.iter().any(|it| it == ",") && !gaps[count].is_wordless();
        let is_stray = opens_with_statement && gaps[0].ends_in_reason() && !goes_on;
        // Among several conclusions, any other word may offer one as the reason for another.
        let is_list = end < first + 2
            || !(first..end).any(is_derived)
            || gaps[first].opens_item()
                && (first + 1..end).all(|at| gaps[at].parts_items())
                && (end < count || gaps[end].closes_list());
        // A goal is no step, so its grounds are not looked at later.
        let is_goal = gaps[0].says_goal();
        let is_checked_as_given = is_given && sentence.references.is_empty() && !is_goal;
        let calls_given = |gap: &Prose, has_before, has_after| match is_goal && is_given {
            true => gap.without_setting().calls_given(has_before, has_after),
            false => gap.calls_given(has_before, has_after),
        };
        for (at, (text, said)) in statements.into_iter().enumerate() {
            let is_concluded = (first..end).contains(&at);
            if let Said::Statement(it) = &said
                && !(is_checked_as_given && is_concluded)
                && (calls_given(&gaps[at], at > 0, true)[1]
                    || calls_given(&gaps[at + 1], true, at + 1 < count)[0])
                && document.find_axiom(it.text()).is_err()
            {
                sentence.unread.push(format!("{text} is given"));
            }
            // It cannot be told which other line this is the reason for.
            if at == 0 && is_concluded && is_stray {
                sentence.unread.push(format!("{} {text}", gaps[0].words.join(" ")));
            }
            if is_concluded && at > first && !(is_list && gaps[at].only_joins()) {
                sentence.unread.push(format!("{} {text}", gaps[at].words.join(" ")));
            }
            match is_concluded {
                true => sentence.conclusions.push((text, said)),
                false => sentence.premises.push(said),
            }
        }
        let cites = !sentence.premises.is_empty() || !sentence.references.is_empty();
        sentence.is_goal = is_goal && !cites;
        sentence.is_aim =
            gaps[0].sets_goal() && gaps[count].words.iter().all(|it| has(". : ,", it));
        sentence.is_bare = !cites && !is_given && sentence.rules.is_empty();
        let words = &gaps[0].words;
        let has_subject = |at: usize| at > 0 && has("here answer", &words[at - 1]);
        sentence.is_title = (0..words.len())
            .all(|at| is_title(&words[at]) || has("is are", &words[at]) && has_subject(at))
            && !(is_given && words.iter().any(|it| has("reason justification", it)));
        let is_read = !has_mentions && sentence.unread.is_empty();
        let names_place = |it: &String| it.to_lowercase().split(' ').all(|it| has(PLACES, it));
        sentence.calls_given = !has_mentions
            && sentence.unread.iter().all(names_place)
            && gaps[0].without_setting().calls_given(true, false)[0];
        // As in "The program states:".
        let announces = matches!(&words[..], [.., verb, end]
            if end == ":" && has("given stated asserted states says contains", verb));
        sentence.heads_givens = is_read && (gaps[0].heads_givens() || announces);
        sentence.is_wordless = !cites && gaps.iter().all(Prose::is_wordless);
        // Without a statement, "given the rules" calls nothing given.
        let is_setting = count == 0 && !gaps[0].without_setting().calls_given(true, false)[0];
        if is_given && (sentence.glosses.is_empty() || !is_setting) {
            sentence.grounds = Grounds::Given;
            // As in `given [3]`: the number is that of the axiom.
            let is_step = gaps.iter().any(Prose::says_step);
            for reference in sentence.references.iter_mut().filter(|_| !is_step) {
                if let Reference::Step(number) = *reference {
                    *reference = Reference::Axiom("axiom".into(), number);
                }
            }
        }
        sentence
    }

    pub fn is_empty(&self) -> bool {
        self.conclusions.is_empty() && self.rules.is_empty()
    }
}

/// What is said in English and called given, though the theory does not state it.
fn glosses_called_given(document: &Document, line: &Line, mentions: &[Mention]) -> Vec<String> {
    let is_miscalled = |&at: &usize| {
        let Mention { span, said: Said::Gloss(gloss) } = &mentions[at] else { return false };
        let floor = at.checked_sub(1).map_or(0, |it| mentions[it].span.end);
        let next = mentions.get(at + 1).map(|it| it.span.start);
        let before = Prose::of(document, line, floor..span.start).without_setting();
        let after =
            Prose::of(document, line, span.end..next.unwrap_or(line.mask.len())).without_setting();
        (before.calls_given(at > 0, true)[1] || after.calls_given(true, next.is_some())[0])
            && document.find_axiom(gloss.text()).is_err()
    };
    let claim = |at: usize| format!("{} is given", &line.text[mentions[at].span.clone()]);
    (0..mentions.len()).filter(is_miscalled).map(claim).collect()
}

/// Two rules of a line with the words between them, if those do more than list them. That one rule
/// leads to another is not checked.
fn related_rules(document: &Document, line: &Line, mentions: &[Mention]) -> Option<String> {
    let prose = |range| Prose::of(document, line, range);
    // The literals of a rule in words are asides that touch.
    let is_aside = |it: &Mention| matches!(it.said, Said::Aside);
    let parts = mentions.chunk_by(|a, b| is_aside(a) && is_aside(b) && a.span.end == b.span.start);
    let is_rule = |parts: &&[Mention]| match parts {
        [it] if is_aside(it) => {
            !line.mask[it.span.clone()].contains(['=', '<', '>', '≠', '≤', '≥', '('])
        }
        [it] => matches!(it.said, Said::Rule(_)),
        _ => parts.iter().any(|it| line.mask[it.span.clone()].contains('(')),
    };
    let rules =
        Vec::from_iter(parts.filter(is_rule).map(|it| it[0].span.start..it[it.len() - 1].span.end));
    let lead = prose(0..rules.first()?.start);
    let is_applied = lead.words.iter().any(|it| has("use using apply applying", it));
    let pair = rules.windows(2).find(|pair| {
        let joint = prose(pair[0].end..pair[1].start);
        let lists =
            is_applied && joint.words.iter().all(|it| has(", and then next together with", it));
        // As in "Since A, B".
        let concludes = lead.leads_back() && !joint.words.iter().any(|it| it == "and");
        !lists && (concludes || !joint.only_joins())
    })?;
    Some(line.text[pair[0].start..pair[1].end].into())
}

/// The texts of some places, of which neighbours are joined.
fn stretches(line: &Line, places: impl Iterator<Item = Range<usize>>) -> Vec<String> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for place in places {
        match joined.last_mut() {
            Some(last) if line.mask[last.end..place.start].trim().is_empty() => {
                last.end = place.end
            }
            _ => joined.push(place),
        }
    }
    joined.into_iter().map(|it| line.text[it].to_owned()).collect()
}
