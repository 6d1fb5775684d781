//! RuleTaker's notation: `(("someone" "is" "red" "+")) -> ("someone" "likes" "dog" "-")`.

use super::names::Sort;
use super::{Literal, Names, Statement, Term};

/// Reads a fact or a rule, in lower case, with the names that its English would have.
pub(crate) fn read(text: &str, names: &mut Names, statement: &mut Statement) -> Option<()> {
    statement.clear();
    let pieces: Vec<&str> = text.split('"').collect();
    let (last, pieces) = pieces.split_last()?;
    let is_bracket = |it: char| matches!(it, '(' | ')') || it.is_whitespace();
    let (mut variables, mut arrows) = (Vec::new(), 0);
    for triple in pieces.chunks(8) {
        let &[before, subject, _, verb, _, object, _, sign] = triple else { return None };
        match before.trim_matches(is_bracket) {
            "" => {}
            "->" => {
                statement.body = std::mem::take(&mut statement.head);
                arrows += 1;
            }
            _ => return None,
        }
        let is_negated = match sign {
            "+" => false,
            "-" | "~" => true,
            _ => return None,
        };
        let subject = term(subject, names, &mut variables);
        let (predicate, object) = if verb == "is" {
            (names.id(Sort::Attribute, without_article(object)), Term::Absent)
        } else {
            (names.id(Sort::Verb, verb.split(' ')), term(object, names, &mut variables))
        };
        statement.head.push(Literal { predicate, is_negated, subject, object });
    }
    statement.normalise();
    (arrows <= 1 && !statement.head.is_empty() && last.chars().all(is_bracket)).then_some(())
}

fn term<'a>(text: &'a str, names: &mut Names, variables: &mut Vec<&'a str>) -> Term {
    if !matches!(text, "someone" | "something") {
        return Term::Entity(names.id(Sort::Entity, without_article(text)));
    }
    if !variables.contains(&text) {
        variables.push(text);
    }
    Term::Variable(u8::from(variables[0] != text))
}

fn without_article(text: &str) -> std::str::Split<'_, char> {
    ["a ", "an ", "the "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text).split(' ')
}
