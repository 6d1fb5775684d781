//! Rules and subsumptions that are not in the theory's notation. They are no steps, but must not
//! say what the theory and the steps do not.

use whycert_syntax::Document;
use whycert_syntax::owl::Op;

use super::Mention;
use super::arithmetic::comparisons;
use super::atoms::unsigned;
use super::prose::Prose;
use super::text::{Line, is_word};
use crate::Written;
use crate::derivation::written::Statement;

/// Whether atoms with variables, as in `student(X) implies person(X)`, are no rule of the program.
/// `is_applied`: the line has a statement too.
pub(super) fn misstates_rule(
    document: &Document,
    line: &Line,
    atoms: &[&Mention],
    is_applied: bool,
) -> bool {
    let Some(first) = atoms.first() else { return false };
    let (before, mask) = (&line.mask[..first.span.start], &line.mask);
    // `student(X)` may be the pattern that a fact matches, but `student(Erin)` is a fact gone wrong.
    let is_pattern = |it: &&Mention| {
        let arguments = mask[it.span.clone()].split_once('(').unwrap_or_default().1;
        let mut variables =
            arguments.split(|it| !is_word(it)).filter(|it| it.starts_with(char::is_uppercase));
        variables.all(|it| it.chars().skip(1).all(char::is_numeric))
    };
    let is_listed = |pair: &[&Mention]| {
        [",", "and", ", and"].contains(&mask[pair[0].span.end..pair[1].span.start].trim())
    };
    let is_matched = is_applied
        || mask.contains('=')
        || ["rule for ", "predicate ", "relation "].iter().any(|it| before.ends_with(it));
    if is_matched && atoms.iter().all(is_pattern) && atoms.windows(2).all(is_listed) {
        return false;
    }
    let is_chain = || {
        atoms.len() > 2 && atoms.windows(2).all(|it| !is_listed(it) && is_rule(document, line, it))
    };
    !is_rule(document, line, atoms) && !is_chain()
}

fn is_rule(document: &Document, line: &Line, atoms: &[&Mention]) -> bool {
    let [first, .., last] = atoms else { return false };
    let mut between = Prose::default();
    between.append(line, atoms[atoms.len() - 2].span.end..last.span.start);
    let opens_with_if = line.mask[..first.span.start].trim_end().to_lowercase().ends_with("if");
    let (head, body) = match between.leads_forward() || opens_with_if {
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
    classes.windows(2).any(|pair| {
        let link = line.text[pair[0].end..pair[1].start].trim_matches([' ', '*', '"']);
        let is_below = ["⊂", "→", "\\subset", "is a", "is an"].contains(&link)
            || link.ends_with("subclass of") && !link.contains([',', '.']);
        if !is_below {
            let is_sign =
                !link.contains(|it: char| it.is_alphanumeric() || ",;:.()[]|/&+-–—".contains(it));
            return is_sign && !link.is_empty()
                || link.starts_with('\\')
                || link.ends_with("superclass of");
        }
        let [sub, sup] = [0, 1].map(|at| &line.text[pair[at].clone()]);
        let axiom = format!("{sub} SubClassOf {sup}");
        let id = Statement::read(written.document, &axiom).ok().and_then(|it| written.id(&it));
        let is_concluded = id.is_some() && written.steps.iter().any(|it| it.assertion() == id);
        !is_concluded && written.document.find_axiom(&axiom).is_err()
    })
}
