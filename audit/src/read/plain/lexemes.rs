//! The words of a line as OWL has them: a number, a restricted datatype or `r⁻` is one word, and a
//! keyword may be in any letter case.

use std::ops::Range;

use super::text::Line;

const KEYWORDS: [&str; 12] = [
    "and", "or", "not", "that", "inverse", "some", "only", "value", "min", "max", "exactly", "Self",
];
/// How a facet begins.
const FACETS: [&str; 9] = ["<", ">", "≤", "≥", "min", "max", "length", "pattern", "langrange"];

pub(super) fn keyword(word: &str) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|it| it.eq_ignore_ascii_case(word))
}

pub(super) fn lexemes(line: &Line) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), 0);
    for token in line.tokens(0..line.mask.len()) {
        if token.start >= end {
            let (word, rest) = (&line.mask[token.clone()], &line.mask[token.end..]);
            end =
                token.end + number_tail(word, rest).or_else(|| name_tail(word, rest)).unwrap_or(0);
            found.push(token.start..end);
        }
    }
    found
}

/// How far a number goes on after its first token: `1.5`, `-2`, `1.0e-3f`; and `1,200` or `1/2`, which
/// must not pass for 1.
fn number_tail(word: &str, rest: &str) -> Option<usize> {
    let has_digit = |text: &str| text.starts_with(|it: char| it.is_ascii_digit());
    (has_digit(word) || ["-", "+"].contains(&word) && has_digit(rest)).then_some(())?;
    let ends = |&(at, it): &(usize, char)| {
        !(it.is_ascii_alphanumeric() || ".,/+-".contains(it) && has_digit(&rest[at + 1..]))
    };
    Some(rest.char_indices().find(ends).map_or(rest.len(), |it| it.0))
}

/// The sign of an inverse, or a datatype's facets. Other brackets cite something.
fn name_tail(word: &str, rest: &str) -> Option<usize> {
    word.starts_with(|it: char| it.is_alphabetic() || "_:<'".contains(it)).then_some(())?;
    if let Some(sign) = ["⁻¹", "⁻"].iter().find(|it| rest.starts_with(*it)) {
        return Some(sign.len());
    }
    let inside = rest.trim_start().strip_prefix('[')?.trim_start().to_lowercase();
    let facet = inside.strip_prefix("xsd:").unwrap_or(&inside);
    let is_facet = FACETS.iter().any(|it| facet.starts_with(it))
        || word.starts_with("xsd:") && rest.starts_with('[');
    is_facet.then(|| rest.find(']').map_or(rest.len(), |it| it + 1))
}
