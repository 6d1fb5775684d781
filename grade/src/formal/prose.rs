//! A formal proof as a model lays it out, sorted into plain steps and what it only asks about.

use std::cell::LazyCell;

use whycert_audit::read_steps;
use whycert_syntax::Document;
use whycert_syntax::owl::Op;

use crate::english::{Retraction, retraction};

/// A clause with one of these words asserts none of its statements.
const HEDGES: &str = "need needs needed require requires required whether suffices enough cannot \
    no never neither missing unless fail fails failed false unprovable underivable would if only \
    t lacks lack without";
/// In an axiom, a class expression follows these.
const BEFORE_OPERAND: &str =
    "SubClassOf EquivalentTo DisjointWith Type Types Domain Range ⊑ ≡ and or that some only";
/// A clause starts at one of these.
const JOINTS: [&str; 7] = [", so ", " so ", ", but ", " but ", " because ", " since ", "; "];
/// After a full stop, one of these starts a new sentence.
const OPENERS: &str = "So Therefore Thus Hence Then Since Because We By From No That This But It \
    There To The Answer Rule Next Now Finally Wait Let";
const SPELLINGS: [(&str, &str); 7] = [
    ("\\not\\sqsubseteq", "⋢"),
    ("\\sqsubseteq", "⊑"),
    ("\\therefore", "∴"),
    ("\\quad", " "),
    ("\\item", ""),
    ("\\\\", "\n"),
    ("&⊑", "⊑"),
];

/// Lines for [`read_steps`].
#[derive(Default)]
pub(super) struct Sorted {
    pub steps: String,
    /// The clauses that ask about statements, need them or call them missing.
    pub mentions: String,
    /// The lines that were taken back.
    pub retracted: u32,
}

/// In a proof, `not p(a)` is a step. In a refutation it calls the fact missing.
pub(super) fn sort(document: &Document, text: &str, is_refutation: bool) -> Sorted {
    let text = SPELLINGS.iter().fold(text.to_owned(), |text, it| text.replace(it.0, it.1));
    let (mut sorted, mut steps) = (Sorted::default(), Vec::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let is_layout = |it: &str| it.contains("--") && it.chars().all(|it| "|-: ".contains(it));
        let is_header = line.contains('|') && lines.peek().is_some_and(|it| is_layout(it));
        if is_layout(line) || is_header {
            continue;
        }
        for sentence in sentences(&unchain(&row(&without_environments(line)))) {
            if let Some(extent) = retraction(sentence) {
                let kept = if extent == Retraction::Everything {
                    0
                } else {
                    steps.len().saturating_sub(1)
                };
                sorted.retracted += steps.drain(kept..).count() as u32 + 1;
            } else if !is_hedged(document, sentence, is_refutation) {
                steps.extend((!sentence.trim().is_empty()).then(|| sentence.to_owned()));
            } else {
                let split =
                    JOINTS.iter().fold(sentence.to_owned(), |text, it| text.replace(it, "\n"));
                for clause in split.lines() {
                    match is_hedged(document, clause, is_refutation) {
                        true => sorted.mentions += &(plainly(document, clause) + "\n"),
                        false => steps.push(clause.to_owned()),
                    }
                }
            }
        }
    }
    Sorted { steps: steps.join("\n"), ..sorted }
}

/// The line without its `\begin{array}{ll}` and `\end{array}`.
fn without_environments(line: &str) -> String {
    let (mut text, mut rest) = (String::new(), line);
    while let Some((before, command)) = rest.split_once('\\') {
        let name = command.strip_prefix("begin{").or(command.strip_prefix("end{"));
        let after = name.and_then(|it| {
            it.trim_start_matches(|it: char| it.is_alphabetic() || it == '*').strip_prefix('}')
        });
        let columns = after.and_then(|it| {
            it.strip_prefix('{')?.trim_start_matches(['l', 'c', 'r', '|', ' ']).strip_prefix('}')
        });
        text.extend([before, if after.is_some() { " " } else { "\\" }]);
        rest = columns.or(after).unwrap_or(command);
    }
    text + rest
}

/// `| 2 | wet(pip) | rule 1 |` as `2. wet(pip) (rule 1)`.
fn row(line: &str) -> String {
    let Some(inside) = line.trim().strip_prefix('|').and_then(|it| it.strip_suffix('|')) else {
        return line.into();
    };
    let mut cells = inside.split('|').map(str::trim).filter(|it| !it.is_empty()).peekable();
    let label = cells.next_if(|it| it.trim_end_matches('.').parse::<u32>().is_ok());
    let label = label.map(|it| format!("{}. ", it.trim_end_matches('.'))).unwrap_or_default();
    let statement = cells.next().unwrap_or_default();
    let reason = cells.collect::<Vec<_>>().join(", ").to_owned();
    // Here `fact 3` is the theory's, and not row 3.
    let number = reason.to_lowercase().strip_prefix("fact ").map(|it| it.parse::<u32>());
    format!("{label}{statement} ({})", if let Some(Ok(_)) = number { "given" } else { &reason })
}

/// `A ⊑ B ⊑ C` as `A ⊑ B and B ⊑ C`.
fn unchain(line: &str) -> String {
    let parts: Vec<_> = line.split('⊑').collect();
    let part = |(at, text): (usize, &&str)| {
        let is_link = at > 0 && at + 1 < parts.len() && !text.trim().contains([' ', ',', ';']);
        if is_link { format!("{text} and {text}") } else { (*text).to_owned() }
    };
    parts.iter().enumerate().map(part).collect::<Vec<_>>().join("⊑")
}

fn sentences(line: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices(". ") {
        let next = line[at + 2..].split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        let (own, after) = (&line[start..at], &line[at + 2 + next.len()..]);
        let is_label =
            own.trim_start_matches(|it: char| "Step -*".contains(it)).parse::<u32>().is_ok();
        let is_quoted = own.matches('"').count() % 2 == 1;
        if OPENERS.split(' ').any(|it| it == next)
            && !after.starts_with('(')
            && !is_label
            && !is_quoted
        {
            found.push(&line[start..=at]);
            start = at + 2;
        }
    }
    found.push(&line[start..]);
    found
}

/// The words of a text that are no part of an atom, with their positions.
fn prose_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let mut depth = 0usize;
    text.split_inclusive(move |it| !is_word(it)).filter_map(move |piece| {
        let (word, is_outside) = (piece.trim_end_matches(|it| !is_word(it)), depth == 0);
        let opens = piece.ends_with('(') && (!word.is_empty() || depth > 0);
        depth = (depth + usize::from(opens)).saturating_sub(piece.ends_with(')').into());
        (is_outside && !opens && !word.is_empty())
            .then(|| (piece.as_ptr().addr() - text.as_ptr().addr(), word))
    })
}

/// Whether the word at a position is Manchester's own: `eats only Plant`, `SubClassOf not Dog`.
fn is_keyword(document: &Document, text: &str, at: usize, word: &str) -> bool {
    let Document::Owl(ontology) = document else { return false };
    let is_gap = |it: char| " ()`*$".contains(it);
    let last = text[..at].rsplit(is_gap).find(|it| !it.is_empty()).unwrap_or_default();
    let next = text[at + word.len()..].split(is_gap).find(|it| !it.is_empty()).unwrap_or_default();
    let (last, next) = (last.trim_end_matches(':'), next.trim_end_matches([',', '.', ';']));
    match &*word.to_lowercase() {
        "only" => {
            last.ends_with('\'')
                || matches!(ontology.kind_of(last), Some(Op::ObjectProperty | Op::DataProperty))
        }
        "not" => {
            BEFORE_OPERAND.split_whitespace().any(|it| it.eq_ignore_ascii_case(last))
                && (next.starts_with(['\'', '{']) || ontology.kind_of(next).is_some())
        }
        _ => false,
    }
}

fn is_hedge(word: &str) -> bool {
    HEDGES.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

fn is_hedged(document: &Document, text: &str, is_refutation: bool) -> bool {
    // A rule in words is checked against the program.
    let states_rule = LazyCell::new(|| {
        matches!(document, Document::Datalog(_))
            && text.contains(" then ")
            && text.matches('(').count() > 1
            && read_steps(document, text).steps.is_empty()
    });
    let hedges = |(at, word): (usize, &str)| {
        let next = text[at + word.len()..].trim_start();
        let next_word =
            next.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
        let negates_atom = next[next_word.len()..].starts_with('(');
        let is = |word: &str, list: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let last = text[..at].split_whitespace().next_back().unwrap_or_default();
        // "No doubt" and "holds without" stress a statement.
        let stresses = is(word, "no not without never cannot t")
            && is(next_word, "doubt question wonder surprise deny denying")
            || is(word, "without")
                && (is(last, "holds follows true derived") || is(next_word, "further a any"))
                && !next.contains(['(', '⊑'])
            || is(word, "without") && next.starts_with("a doubt")
            || is(word, "required needed") && is(last.trim_start_matches('('), "as");
        if stresses || is(word, "if") && *states_rule || is_keyword(document, text, at, word) {
            return false;
        }
        is_hedge(word) && (word != "t" || text[..at].ends_with(['\'', '’']))
            || word.eq_ignore_ascii_case("not") && (is_refutation || !negates_atom)
            || word.eq_ignore_ascii_case("to") && ["derive", "prove", "show"].contains(&next_word)
    };
    let is_rule = text.contains(":-") && !is_refutation;
    text.contains(['⋢', '⊭', '?']) && !is_rule
        || is_refutation && text.contains('¬')
        || prose_words(text).any(hedges)
}

/// The clause without the words and signs that deny its statements.
fn plainly(document: &Document, clause: &str) -> String {
    let mut text = clause.to_owned();
    let denials =
        prose_words(clause).filter(|it| is_hedge(it.1) || it.1.eq_ignore_ascii_case("not"));
    let denials = denials.filter(|it| !is_keyword(document, clause, it.0, it.1));
    denials.for_each(|(at, word)| text.replace_range(at..at + word.len(), &" ".repeat(word.len())));
    text.replace('⋢', "⊑").replace('¬', "")
}
