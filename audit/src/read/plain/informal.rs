//! Rules, subsumptions and comparisons that are not in the theory's notation. They are no steps,
//! and count as read only in a few fixed forms, and only if they are known to be true.

use std::ops::Range;

use whycert_certs::AxiomId;
use whycert_syntax::Document;
use whycert_syntax::datalog::Dialect;
use whycert_syntax::owl::Op;

use super::arithmetic::{Comparison, comparisons};
use super::atoms::unsigned;
use super::text::{Line, is_word};
use super::{Mention, Said};
use crate::derivation::written::Statement;

/// The most literals of a rule in words.
const MOST_LITERALS: usize = 16;
const LISTING: [&str; 3] = [",", "and", ", and"];
const TO_HEAD: [&str; 10] =
    ["→", "⇒", "⟹", "implies", "imply", "then", ", then", "gives", "means", "leads to"];
const TO_BODY: [&str; 6] = ["if", "holds if", "when", "whenever", "needs", "requires"];
const MATCHING: [&str; 3] = ["matches", "is matched by", "is satisfied by"];
const TO_SUPERCLASS: [&str; 8] =
    ["⊂", "→", "⇒", "is a", "is an", "are", "is a subclass of", "is subsumed by"];

/// Adds what the gaps between the mentions hold, and accounts for the atoms with variables. `next`
/// is the line after this one.
pub(super) fn read(document: &Document, line: &Line, next: &str, all: &mut Vec<Mention>) {
    let starts = [0].into_iter().chain(all.iter().map(|it| it.span.end));
    let gaps = starts.zip(all.iter().map(|it| it.span.start).chain([line.mask.len()]));
    let mut more = Vec::new();
    for (start, end) in gaps {
        more.extend(glosses(document, line, start..end));
        for it in comparisons(&line.text[start..end]) {
            let said = if holds(document, &it) { Said::Aside } else { Said::Pattern };
            more.push(Mention { span: start + it.span.start..start + it.span.end, said });
        }
    }
    all.extend(more);
    all.sort_by_key(|it| it.span.start);
    // The links of a chain overlap.
    for at in 1..all.len() {
        let (floor, span) = (all[at - 1].span.end, &mut all[at].span);
        *span = span.start.max(floor)..span.end.max(floor);
    }
    let Document::Datalog(program) = document else { return };
    let is_pattern = Vec::from_iter(all.iter().map(|it| matches!(it.said, Said::Pattern)));
    let has_step = all.iter().any(|it| it.said.statement().is_some());
    let mut at = 0;
    while at < all.len() {
        let count = is_pattern[at..].iter().take(MOST_LITERALS).take_while(|it| **it).count();
        let floor = at.checked_sub(1).map_or(0, |it| all[it].span.end);
        let rule = |end| Some((end, rule_start(document, line, floor, &all[at..end])?));
        if let Some((end, (start, clause))) = (at + 2..=at + count).rev().find_map(rule) {
            all[at..end].iter_mut().for_each(|it| it.said = Said::Aside);
            // Beside a step it is the rule that the step cites.
            all[at].said = if has_step { Said::Rule(Ok(clause)) } else { Said::Aside };
            all[at].span.start = start;
            // Its head may start the next rule, as in `p(X) → q(X) → r(X)`.
            (at..end - 1).for_each(|it| all[it].span.end = all[it + 1].span.start);
            at = end - 1;
            continue;
        }
        if count > 0 && is_matched(line, &all[at..]) {
            all[at].said = Said::Aside;
        }
        at += 1;
    }
    let quoted = all.iter().filter(|it| matches!(it.said, Said::Rule(_)));
    let quoted = Vec::from_iter(quoted.map(|it| line.text[it.span.clone()].to_owned()));
    let steps = if line.text.trim_end().ends_with(':') { next } else { &line.text };
    for it in all.iter_mut().filter(|it| matches!(it.said, Said::Pattern)) {
        let Some((name, value)) = line.text[it.span.clone()].split_once('=') else { continue };
        let binds = |rule: &String| binds(rule, (name.trim(), value.trim()), steps);
        let mut clauses = program.program().clause_ids().map(|it| document.axiom_text(it));
        let is_bound = match quoted[..] {
            _ if !is_variable(program.dialect(), name.trim()) => false,
            [] => clauses.any(|it| binds(&it)),
            _ => quoted.iter().any(binds),
        };
        if is_bound {
            it.said = Said::Aside;
        }
    }
}

fn is_variable(dialect: Dialect, term: &str) -> bool {
    let is_first = |it: char| {
        it.is_uppercase() || it == '?' || dialect == Dialect::Souffle && it.is_alphabetic()
    };
    term.starts_with(is_first) && term.trim_start_matches('?').chars().all(is_word)
}

/// Whether a comparison of numbers, or an inequality of a program's symbols, is true.
pub(super) fn holds(document: &Document, comparison: &Comparison) -> bool {
    let (Document::Datalog(program), [left], "!=", [right]) =
        (document, &comparison.left[..], comparison.sign, &comparison.right[..])
    else {
        return comparison.holds();
    };
    let is_symbol = |it: &str| {
        it.starts_with(|it: char| it.is_alphabetic() || it == '"')
            && !is_variable(program.dialect(), it)
    };
    comparison.holds()
        || is_symbol(left) && is_symbol(right) && left.trim_matches('"') != right.trim_matches('"')
}

fn gap<'a>(line: &'a Line, pair: &[Mention]) -> &'a str {
    line.mask[pair[0].span.end..pair[1].span.start].trim()
}

/// The relation and the arguments of each atom in a text.
fn atoms(text: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    text.split(')').filter_map(|it| {
        let (before, arguments) = it.rsplit_once('(')?;
        let name = before.rsplit(|it| !is_word(it)).next()?;
        Some((name, arguments.split(',').map(str::trim).collect()))
    })
}

/// Whether the steps have the value where the rule has the variable, in the first of its atoms that
/// shows it.
fn binds(rule: &str, (variable, value): (&str, &str), steps: &str) -> bool {
    let shown = |(relation, arguments): (&str, Vec<&str>)| {
        let place = arguments.iter().position(|it| *it == variable)?;
        let own = atoms(steps).filter(|it| it.0 == relation && !it.1.contains(&variable));
        own.map(|it| it.1.get(place) == Some(&value)).max()
    };
    atoms(rule).find_map(shown) == Some(true)
}

/// Whether the mentions start as `p(X) matches p(a)` does.
fn is_matched(line: &Line, all: &[Mention]) -> bool {
    let [pattern, fact @ Mention { said: Said::Statement(_), .. }, ..] = all else { return false };
    let parts = |it: &Mention| line.text[it.span.clone()].split(['(', ',', ')']).map(str::trim);
    let is_free = |own: &str| {
        own.len() == 1 && own < "a" && parts(pattern).filter(|it| *it == own).count() == 1
    };
    let fits = |(own, other): (&str, &str)| own == other || is_free(own);
    MATCHING.contains(&gap(line, all)) && parts(pattern).zip(parts(fact)).all(fits)
}

/// The program's rule that has just these literals, as in `if p(X) then q(X)`, and where it starts.
fn rule_start(
    document: &Document,
    line: &Line,
    floor: usize,
    all: &[Mention],
) -> Option<(usize, AxiomId)> {
    let opening = line.tokens(floor..all[0].span.start).pop().unwrap_or_default();
    let word = line.mask[opening.clone()].to_lowercase();
    let is_opened = ["if", "every", "each"].contains(&&*word);
    let last = gap(line, &all[all.len() - 2..]);
    let (head, body) = match &*word {
        _ if TO_HEAD.contains(&last) => all.split_last()?,
        "if" if last == "," => all.split_last()?,
        "every" | "each" if ["is a", "is an"].contains(&last) => all.split_last()?,
        _ if !is_opened && TO_BODY.contains(&gap(line, all)) => all.split_first()?,
        _ => return None,
    };
    let text = |it: &Mention| &line.text[it.span.clone()];
    let clause = |not: &str| {
        let literal = |it: &Mention| match unsigned(text(it)) {
            atom if atom.len() < text(it).len() => format!("{not}{atom}"),
            atom => atom.replace('≠', "!=").replace('≤', "<=").replace('≥', ">="),
        };
        let body = Vec::from_iter(body.iter().map(literal)).join(", ");
        document.find_axiom(&format!("{} :- {body}", text(head))).ok()
    };
    body.windows(2).all(|it| LISTING.contains(&gap(line, it))).then_some(())?;
    let start = if is_opened { opening.start } else { all[0].span.start };
    Some((start, ["not ", "!", "~"].into_iter().find_map(clause)?))
}

/// What `Erin is a student`, `All deans are professors` and `Dean → Professor` say.
fn glosses(document: &Document, line: &Line, range: Range<usize>) -> Vec<Mention> {
    let tokens = line.tokens(range);
    let word = |at: usize| tokens.get(at).map_or("", |it| &line.text[it.clone()]);
    let gloss = |at: usize, end: usize| {
        let link = line.mask[tokens[at].end..tokens.get(end)?.start].trim();
        let statement = match link {
            "is a superclass of" => statement(document, word(end), word(at), "⊂")?,
            _ if TO_SUPERCLASS.contains(&link) => statement(document, word(at), word(end), link)?,
            _ => return None,
        };
        let is_opened =
            ["all", "every", "each"].contains(&&*word(at.wrapping_sub(1)).to_lowercase());
        let span = tokens[at - usize::from(is_opened)].start..tokens[end].end;
        Some(Mention { span, said: Said::Gloss(statement) })
    };
    (0..tokens.len()).filter_map(|at| (at + 2..=at + 5).find_map(|end| gloss(at, end))).collect()
}

fn statement(document: &Document, subject: &str, kind: &str, link: &str) -> Option<Statement> {
    let Document::Owl(ontology) = document else {
        let text = format!("{kind}({})", subject.to_lowercase());
        return Statement::ground(document, &text).ok().filter(|_| link.starts_with("is a"));
    };
    let name = |word: &str| {
        let singular = word.strip_suffix('s').filter(|_| link == "are").unwrap_or(word);
        let capital = singular.get(..1)?.to_uppercase() + &singular[1..];
        [word, &capital].into_iter().find_map(|it| Some((it.to_owned(), ontology.kind_of(it)?)))
    };
    let ((subject, sort), (kind, _)) = (name(subject)?, name(kind)?);
    let verb = if sort == Op::NamedIndividual { "Type" } else { "SubClassOf" };
    Statement::ground(document, &format!("{subject} {verb} {kind}")).ok()
}
