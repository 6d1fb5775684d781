//! Finds the facts and rules of a program in a line.

use std::ops::Range;

use whycert_syntax::Document;
use whycert_syntax::datalog::Dialect;

use super::arithmetic::{Comparison, comparisons};
use super::informal::holds;
use super::text::{Line, is_word};
use super::vocabulary::is_connective;
use super::{Mention, Said};
use crate::derivation::written::Statement;

/// Conditions that are written like atoms, with their signs.
const TESTS: [(&str, &str); 7] = [
    ("neq", "!="),
    ("dif", "!="),
    ("eq", "="),
    ("lt", "<"),
    ("le", "<="),
    ("gt", ">"),
    ("ge", ">="),
];
const NEGATIONS: [&str; 9] = ["not", "Not", "NOT", "non", "naf", "!", "~", "¬", "\\+"];
/// A quoted rule is looked up with at most so many of its commas taken as its end.
const MOST_ENDS: usize = 8;

/// Each `name(...)` among the tokens, as the position of its name and its place in the line.
pub(super) fn application(line: &Line, tokens: &[Range<usize>], at: usize) -> Option<Range<usize>> {
    let (name, open) = (&tokens[at], tokens.get(at + 1)?);
    let is_name =
        line.mask[name.clone()].starts_with(|it: char| it.is_alphabetic() || "_<:'".contains(it));
    (is_name && name.end == open.start && &line.mask[open.clone()] == "(")
        .then(|| name.start..line.closing(open.start).unwrap_or(line.mask.len()))
}

pub(super) fn mentions(document: &Document, line: &Line) -> Vec<Mention> {
    let Document::Datalog(program) = document else { return Vec::new() };
    let (mut tokens, mut found, mut end) = (line.tokens(0..line.mask.len()), Vec::new(), 0);
    if program.dialect() == Dialect::Souffle {
        tokens = qualified(line, tokens);
    }
    for (at, token) in tokens.iter().enumerate() {
        if token.start < end {
            continue;
        }
        let name = &line.text[token.clone()];
        let arity = program.relation(name).map(|it| program.program().relations[it].arity);
        let spaced = || {
            let open = tokens.get(at + 1).filter(|it| &line.mask[(*it).clone()] == "(")?;
            Some(token.start..line.closing(open.start)?).filter(|it| {
                arity.is_some() && Statement::read(document, &line.text[it.clone()]).is_ok()
            })
        };
        let span = application(line, &tokens, at).or_else(spaced);
        let Some(mut span) = span.or((arity == Some(0)).then(|| token.clone())) else { continue };
        if arity.is_none() && (name == "not" || is_connective(&name.to_lowercase())) {
            continue;
        }
        let (text, sign) = (&line.text[span.clone()], negation(&line.mask[..span.start]));
        let test = TESTS.iter().find(|it| arity.is_none() && it.0 == name).map(|it| it.1);
        let said = match (Statement::read(document, text), rule(document, line, &span)) {
            (_, Some((said, end))) => {
                span.end = end;
                if sign.is_some() { Said::Pattern } else { said }
            }
            // The negation may be of more than this atom.
            _ if sign.is_some_and(|it| line.mask[it..span.start].contains('('))
                && !line.mask[span.end..].starts_with(')') =>
            {
                Said::Pattern
            }
            (Err(_), _) if test.is_some() => {
                let written = text[name.len()..].trim_matches(['(', ')']).replacen(
                    ',',
                    test.unwrap_or_default(),
                    1,
                );
                let is_true =
                    |it: &Comparison| it.span.len() == written.len() && holds(document, it);
                match sign.is_none() && comparisons(&written).iter().any(is_true) {
                    true => Said::Aside,
                    false => Said::Pattern,
                }
            }
            (Ok(it), _) if sign.is_some() && (!it.has_variables || text.contains('_')) => {
                Said::Denial(it)
            }
            (Ok(it), _) if it.has_variables => Said::Pattern,
            (Ok(it), _) => Said::Statement(it),
            (Err(error), _) => Said::Unreadable(error.message),
        };
        (span.start, end) = (sign.unwrap_or(span.start).max(end), span.end);
        found.push(Mention { span, said });
    }
    found
}

/// An atom without its sign of negation.
pub(super) fn unsigned(literal: &str) -> &str {
    let after = |sign: &&str| {
        literal
            .strip_prefix(sign)
            .filter(|it| !(sign.ends_with(is_word) && it.starts_with(is_word)))
    };
    NEGATIONS.iter().find_map(after).unwrap_or(literal).trim_start_matches([' ', '('])
}

/// The tokens, with a name in a component, such as `graph.path`, as one.
fn qualified(line: &Line, tokens: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let is_name =
        |at: usize| line.mask[at..].starts_with(|it: char| it.is_alphabetic() || it == '_');
    let mut joined: Vec<Range<usize>> = Vec::new();
    for token in tokens {
        match &mut joined[..] {
            [.., name, _]
                if &line.mask[name.end..token.start] == "."
                    && is_name(name.start)
                    && is_name(token.start) =>
            {
                name.end = token.end;
                joined.pop();
            }
            _ => joined.push(token),
        }
    }
    joined
}

/// Where the sign of negation starts that the text ends with.
fn negation(before: &str) -> Option<usize> {
    let before = before.trim_end().trim_end_matches('(');
    let rest = NEGATIONS.iter().find_map(|sign| before.trim_end().strip_suffix(sign))?;
    (!rest.ends_with(|it| is_word(it) || it == ')')).then_some(rest.len())
}

/// The rule that starts with this atom, and its end. An instance of a rule is a step, not a rule.
fn rule(document: &Document, line: &Line, head: &Range<usize>) -> Option<(Said, usize)> {
    let after = line.mask[head.end..].trim_start();
    let body = after.strip_prefix(":-").or(after.strip_prefix('←'))?;
    let start = line.mask.len() - body.len();
    let (mut ends, mut depth, mut last) = (Vec::new(), 0usize, line.mask.len());
    for token in line.tokens(start..line.mask.len()) {
        let word = &line.mask[token.clone()];
        // The head of another rule follows the last comma.
        if line.mask[token.start..].starts_with(":-")
            && let Some(end) = ends.pop()
        {
            last = end;
            break;
        }
        let is_last = match word {
            "(" | "{" | "[" => line.mask[..token.start].ends_with(") "),
            ")" | "}" | "]" | "." | "%" | "#" => true,
            // Any other colon may be that of an aggregate.
            ":" => {
                let (before, after) = (&line.mask[start..token.start], &line.mask[token.end..]);
                after.trim().is_empty()
                    || before.ends_with(')')
                        && !before.contains(['=', '<', '>'])
                        && after.starts_with(' ')
            }
            _ => is_connective(word) && !line.mask[token.end..].starts_with('('),
        };
        if depth == 0 && is_last {
            last = token.start;
            break;
        }
        ends.extend((depth == 0 && matches!(word, "," | ";")).then_some(token.start));
        depth += usize::from(matches!(word, "(" | "{" | "["));
        depth -= usize::from(matches!(word, ")" | "}" | "]"));
    }
    let clause =
        |end: usize| format!("{} :- {}", &line.text[head.clone()], line.text[start..end].trim());
    let is_general =
        |text: &str| Statement::read(document, text).map_or(true, |it| it.has_variables);
    let has_variables = is_general(&line.text[head.clone()]);
    // What follows a comma may be a fact that the rule is applied to, unless it has variables.
    let is_ground_after = |&end: &usize| {
        let rest = Line::new(&line.text[end + 1..last].replace(":-", ",").replace('←', ","));
        has_variables
            && mentions(document, &rest).iter().all(|it| !matches!(it.said, Said::Pattern))
            && !rest.mask.contains(['=', '<', '>'])
    };
    let shorter = ends.into_iter().rev().take(MOST_ENDS).filter(is_ground_after);
    let found = [last]
        .into_iter()
        .chain(shorter)
        .find_map(|end| Some((document.find_axiom(&clause(end)).ok()?, end)));
    match found {
        Some((axiom, end)) => Some((Said::Rule(Ok(axiom)), end)),
        None if has_variables => {
            Some((Said::Rule(Err(format!("the program has no rule `{}`", clause(last)))), last))
        }
        None => None,
    }
}
