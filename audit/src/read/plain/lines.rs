//! A text as lines, each with its label and what it says.

use rustc_hash::FxHashSet;
use whycert_syntax::Document;

use super::prose::Reference;
use super::sentence::Sentence;
use super::sorts::{Sort, miscalled};
use super::wrapping::{self, Joined};
use super::{LONGEST_LINE, Said, informal, mentions, mood, text};
use crate::Grounds;

/// A line that is no comment.
pub(super) struct Parsed {
    pub number: usize,
    pub label: Option<String>,
    /// Without its label.
    pub text: String,
    pub sentence: Sentence,
    pub is_heading: bool,
    /// It is a heading or a quotation that gives no grounds, and so may say what is to come.
    pub is_title: bool,
}

impl Parsed {
    /// Whether it leads to the lines below it.
    pub fn is_lead(&self) -> bool {
        self.is_heading || self.text.ends_with([':', ','])
    }

    /// Adds a citation that stands outside its text. Returns whether that is new.
    pub fn cite(&mut self, reference: Reference) -> bool {
        let Sentence { references, is_bare, is_wordless, .. } = &mut self.sentence;
        let is_new = !references.contains(&reference);
        references.extend(is_new.then_some(reference));
        (*is_bare, *is_wordless, self.is_title) = (false, false, false);
        is_new
    }

    /// Takes in that words outside its text call its statements given.
    pub fn call_given(&mut self) {
        if self.sentence.rules.is_empty() {
            (self.sentence.grounds, self.is_title) = (Grounds::Given, false);
        }
    }
}

pub(super) fn parse_all(document: &Document, text: &str) -> Vec<Parsed> {
    let (mut joined, mut lines) =
        (wrapping::joined(document, text).into_iter().peekable(), Vec::new());
    // What the last title calls its list, and the line where that goes on after an entry.
    let (mut title, mut is_plural, mut next_entry) = (None, false, None);
    while let Some(own) = joined.next() {
        title = title.filter(|_| next_entry.is_none_or(|it| is_plural && it == own.number));
        let line = parse(
            document,
            own,
            joined.peek().map_or("", |it| &it.line.text),
            &mut title,
            next_entry.is_none(),
        );
        next_entry = line.sentence.has_mentions.then_some(line.number + 1);
        if next_entry.is_none() {
            let text = line.text.to_lowercase();
            (title, is_plural) =
                (Sort::titled(&text), text.contains("facts") || text.contains("rules"));
        }
        // Any other words end the list too.
        title = title.filter(|_| next_entry.is_none() || line.sentence.is_wordless);
        lines.push(line);
    }
    cite_labels(document, &mut lines);
    mark_givens(&mut lines);
    lines
}

/// The bare statements under a title such as "Given:" are called given, up to a blank line.
fn mark_givens(lines: &mut [Parsed]) {
    // The last line of such a list so far, and whether that is its title.
    let mut last = None;
    for line in lines {
        let (number, sentence) = (line.number, &line.sentence);
        let goes_on = last.is_some_and(|(before, is_title)| is_title || before + 1 == number);
        let is_entry = goes_on && (sentence.is_wordless || sentence.grounds == Grounds::Given);
        last = (is_entry || sentence.heads_givens).then_some((number, sentence.heads_givens));
        if is_entry {
            line.call_given();
        }
    }
}

/// A label that names a rule or an axiom is no name for a step, but its citation: one that stands
/// before a quoted rule elsewhere, and `Rule 2:`, `R2:` or `Axiom 2:` before an inference.
fn cite_labels(document: &Document, lines: &mut [Parsed]) {
    let quotes = |it: &&Parsed| it.sentence.conclusions.is_empty() && !it.sentence.is_empty();
    let of_rules =
        FxHashSet::from_iter(lines.iter().filter(quotes).filter_map(|it| it.label.clone()));
    let is_program = matches!(document, Document::Datalog(_));
    // `R1` and `R2` may also name results, if a step cites one.
    let cited = lines.iter().flat_map(|it| &it.sentence.references).filter_map(|it| match it {
        Reference::Rule(noun, number) if noun == "r" => Some(format!("r{number}")),
        _ => None,
    });
    let cited = FxHashSet::from_iter(cited);
    let mut labels = lines.iter().filter_map(|it| it.label.as_ref());
    let names_results = labels.any(|it| cited.contains(it) && !of_rules.contains(it));
    let has_claim =
        |it: &&mut Parsed| it.sentence.conclusions.len() + it.sentence.glosses.len() > 0;
    for line in lines.iter_mut().filter(has_claim) {
        let (Some(label), sentence) = (&line.label, &line.sentence) else { continue };
        let (noun, digits) = text::label_parts(label);
        let is_derived = || sentence.conclusions.iter().any(|it| it.1.is_derived(document));
        let reference = match (noun, digits.parse()) {
            ("", _) | (_, Err(_)) => continue,
            _ if of_rules.contains(label) && (noun == "rule" || is_derived()) => {
                Reference::Label(label.clone())
            }
            _ if !sentence.rules.is_empty() => continue,
            ("r", _) if names_results => continue,
            ("rule" | "r", Ok(number)) if is_program && (noun == "rule" || is_derived()) => {
                Reference::Rule(noun.into(), number)
            }
            ("axiom" | "ax", Ok(number)) if sentence.grounds != Grounds::Given && is_derived() => {
                Reference::Axiom(noun.into(), number)
            }
            _ => continue,
        };
        line.label = None;
        line.cite(reference);
    }
}

/// Whether a line is blank, a comment, a code fence or a ruler.
pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('%')
        || line.starts_with("//")
        || line.strip_prefix("```").is_some_and(|it| it.chars().all(|it| it.is_ascii_lowercase()))
        || line.chars().all(|it| "-=|: ".contains(it)) && (line.is_empty() || line.len() > 2)
}

/// `is_first`: no entry stands between the line and its title.
fn parse(
    document: &Document,
    joined: Joined,
    next: &str,
    title: &mut Option<Sort>,
    is_first: bool,
) -> Parsed {
    let Joined { number, mut line, is_heading, is_too_long } = joined;
    if is_too_long {
        let cause = format!("the line is longer than the limit of {LONGEST_LINE} bytes");
        let conclusions = vec![(String::new(), Said::Unreadable(cause))];
        let (text, sentence) = (String::new(), Sentence { conclusions, ..Sentence::default() });
        return Parsed { number, label: None, text, sentence, is_heading: false, is_title: false };
    }
    line.keep_last(line.text.trim_start().trim_start_matches(|it| is_heading && it == '#').len());
    // `p1.` is a fact, if the program has that relation.
    let first = line.text.trim_start().split(|it| !text::is_word(it)).next().unwrap_or_default();
    let is_fact = matches!(document, Document::Datalog(it) if it.relation(first).is_some());
    let label = if is_fact && first.ends_with(char::is_numeric) { None } else { line.take_label() };
    let (mut found, mut is_quoted) = (mentions(document, &line), false);
    // Quotation marks that are part of no statement may hide one.
    if let Some(open) = line.unquoted(|at| !found.iter().any(|it| it.span.contains(&at))) {
        let more = mentions(document, &open);
        if more.len() > found.len() {
            (line, found, is_quoted) = (open, more, label.is_none());
        }
    }
    informal::read(document, &line, next, &mut found);
    mood::read(document, &line, &mut found);
    let (noun, _) = label.as_deref().map(text::label_parts).unwrap_or_default();
    // Steps that start to count are another list.
    *title = title.filter(|_| is_first || label.as_deref() != Some("1"));
    let wrong = miscalled(document, &line, &found, Sort::named(noun).or(*title));
    let mut sentence = Sentence::new(document, &line, found);
    sentence.unread.extend(wrong);
    let is_given = |it: &String| it.starts_with("axiom") || it.starts_with("premise");
    if sentence.is_bare && label.as_ref().is_some_and(is_given) {
        sentence.grounds = Grounds::Given;
    }
    let is_title = sentence.is_bare && (is_heading || is_quoted);
    Parsed { number, label, text: line.text.trim().into(), sentence, is_heading, is_title }
}
