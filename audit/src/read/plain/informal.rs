//! Rules and subsumptions that are not in the theory's notation. They are no steps, but must not
//! say what the theory and the steps do not.

use std::ops::Range;

use whycert_syntax::Document;
use whycert_syntax::owl::Op;

use super::Mention;
use super::arithmetic::comparisons;
use super::atoms::unsigned;
use super::prose::Prose;
use super::text::{Line, is_word};
use super::unread::has_any;
use crate::Written;
use crate::derivation::written::Statement;

/// One of these just before an atom with variables makes it a part of a rule, and no claim.
const ABOUT_PATTERNS: &str = "for defining literal predicate relation body head condition pattern match matching \
    unify unifying deriving";
/// These lead from a body to its head, besides the words that lead to a conclusion.
const IMPLYING: &str = "imply means leads entails";
/// A line with more atoms than this is not searched for rules.
const MOST_ATOMS: usize = 16;
const SUBCLASS_LINKS: [&str; 10] =
    ["⊂", "→", "⇒", "⟶", "⟹", "<", "\\subset", "is a", "is an", "is subsumed by"];

/// Whether atoms with variables, as in `student(X) implies person(X)`, are no rule of the program.
/// `is_applied`: the line has a statement too.
pub(super) fn misstates_rule(
    document: &Document,
    line: &Line,
    atoms: &[&Mention],
    is_applied: bool,
) -> bool {
    !atoms.is_empty()
        && !are_patterns(line, atoms, is_applied)
        && (atoms.len() > MOST_ATOMS || !are_rules(document, line, atoms))
}

/// Whether the atoms are only what facts are matched against, as in `student(X) with X = erin`.
fn are_patterns(line: &Line, atoms: &[&Mention], is_applied: bool) -> bool {
    // `student(Erin)` is a fact gone wrong.
    let is_pattern = |it: &&Mention| {
        let arguments = line.mask[it.span.clone()].split_once('(').unwrap_or_default().1;
        let mut variables =
            arguments.split(|it| !is_word(it)).filter(|it| it.starts_with(char::is_uppercase));
        variables.all(|it| it.chars().skip(1).all(char::is_numeric))
    };
    let before = &line.mask[..atoms[0].span.start];
    let last_words = Vec::from_iter(before.split_whitespace().rev().take(2)).join(" ");
    let is_part = has_any(&last_words, ABOUT_PATTERNS) && !before.trim_end().ends_with(',');
    (is_applied || line.mask.contains('=') || is_part)
        && atoms.iter().all(is_pattern)
        && atoms.windows(2).all(|pair| is_listed(line, pair))
}

fn is_listed(line: &Line, pair: &[&Mention]) -> bool {
    [",", ";", "and", ", and"].contains(&line.mask[pair[0].span.end..pair[1].span.start].trim())
}

/// Whether the atoms make a rule, a chain such as `p(X) → q(X) → r(X)`, or a list of rules.
fn are_rules(document: &Document, line: &Line, atoms: &[&Mention]) -> bool {
    let is_link = |pair: &[&Mention]| !is_listed(line, pair) && is_rule(document, line, pair);
    let ends_rule = |&end: &usize| {
        is_listed(line, &atoms[end - 1..=end]) && is_rule(document, line, &atoms[..end])
    };
    is_rule(document, line, atoms)
        || atoms.len() > 2 && atoms.windows(2).all(is_link)
        || (2..atoms.len())
            .find(ends_rule)
            .is_some_and(|it| are_rules(document, line, &atoms[it..]))
}

fn is_rule(document: &Document, line: &Line, atoms: &[&Mention]) -> bool {
    let [first, .., last] = atoms else { return false };
    let gap = atoms[atoms.len() - 2].span.end..last.span.start;
    let mut between = Prose::default();
    between.append(line, gap.clone());
    let opening = line.mask[..first.span.start].split_whitespace().next_back().unwrap_or_default();
    let ends_with_head = between.leads_forward()
        || has_any(&line.mask[gap], IMPLYING)
        || has_any(opening, "if every each");
    let (head, body) = match ends_with_head {
        true => (last, &atoms[..atoms.len() - 1]),
        false => (first, &atoms[1..]),
    };
    let text = |it: &Mention| &line.text[it.span.clone()];
    let is_clause = |not: &str, tests: &[String]| {
        let literal = |it: &&Mention| match unsigned(text(it)).1 {
            atom if atom.len() < text(it).len() => format!("{not}{atom}"),
            atom => atom.to_owned(),
        };
        let body = Vec::from_iter(body.iter().map(literal).chain(tests.iter().cloned()));
        document.find_axiom(&format!("{} :- {}", text(head), body.join(", "))).is_ok()
    };
    // `X = erin` may give a value, and be no part of the rule.
    let tests = comparisons(&line.text[first.span.start..]);
    ["not ", "!", "~"].iter().any(|not| is_clause(not, &tests) || is_clause(not, &[]))
}

/// Whether a sign or "is a" relates two classes, other than as an axiom or a step does.
pub(super) fn misstates_subsumption(written: &Written, text: &str) -> bool {
    let Document::Owl(ontology) = written.document else { return false };
    let line = Line::new(text);
    let mut classes = line.tokens(0..line.mask.len());
    classes.retain(|it| ontology.kind_of(&line.text[it.clone()]) == Some(Op::Class));
    let is_said = |pair: &[Range<usize>], order: [usize; 2], verb: &str| {
        let [left, right] = order.map(|at| &line.text[pair[at].clone()]);
        is_axiom_or_step(written, &format!("{left} {verb} {right}"))
    };
    classes.windows(2).any(|pair| {
        let link = line.text[pair[0].end..pair[1].start].trim_matches([' ', '*', '"']);
        let is_named = |name: &str| link.ends_with(name) && !link.contains([',', '.']);
        let order = if SUBCLASS_LINKS.contains(&link) || is_named("subclass of") {
            [0, 1]
        } else if is_named("superclass of") {
            [1, 0]
        } else {
            let is_sign =
                !link.contains(|it: char| it.is_alphanumeric() || ",;:.()[]|/&+-–—".contains(it));
            return is_sign && !link.is_empty()
                || link.starts_with('\\')
                || link == "is equivalent to" && !is_said(pair, [0, 1], "EquivalentTo");
        };
        !is_said(pair, order, "SubClassOf")
    })
}

fn is_axiom_or_step(written: &Written, axiom: &str) -> bool {
    let id = || written.id(&Statement::read(written.document, axiom).ok()?);
    written.document.find_axiom(axiom).is_ok()
        || id().is_some_and(|id| written.steps.iter().any(|it| it.assertion() == Some(id)))
}

/// Whether a class stands loose before an axiom, as in `Student, Dean ⊑ Professor`, or goes on with
/// the line before, as `⊓ Student` does. `lead` is the line up to its first statement, if it has one.
pub(super) fn is_loose_operand(document: &Document, lead: &str, has_statement: bool) -> bool {
    let (Document::Owl(ontology), lead) = (document, lead.trim()) else { return false };
    let name = match has_statement {
        true => lead.strip_suffix(','),
        false => ["⊓", "⊔", "and ", "or "].iter().find_map(|it| lead.strip_prefix(it)),
    };
    name.is_some_and(|it| ontology.kind_of(it.trim_matches([' ', '.'])) == Some(Op::Class))
}
