//! What a mistyped word may have been meant as.

/// The distance takes quadratic time, and nobody mistypes a longer word.
const LONGEST: usize = 200;

/// The candidates that `typed` may be meant as, the nearest first: those that differ in a quarter
/// of its letters at most, and those that it is the start of. Letter case is no difference.
pub fn resembling<'a, T>(
    typed: &str,
    candidates: impl IntoIterator<Item = (&'a str, T)>,
) -> Vec<T> {
    let (typed, allowed) = (typed.to_lowercase(), typed.len().div_ceil(4));
    let distance = |other: &str| {
        let other = (other.len().max(typed.len()) <= LONGEST).then(|| other.to_lowercase())?;
        let is_close = other.len().abs_diff(typed.len()) <= allowed;
        let distance = is_close.then(|| strsim::osa_distance(&typed, &other));
        let is_start = typed.len() > 3 && other.starts_with(&typed);
        distance.filter(|&it| it <= allowed).or(is_start.then_some(other.len()))
    };
    let near = candidates.into_iter().filter_map(|(text, it)| Some(((distance(text)?, text), it)));
    let mut near = Vec::from_iter(near);
    near.sort_by_key(|it| it.0);
    near.into_iter().map(|it| it.1).collect()
}

/// Whether two words differ by one typo at most. Numbered ones, as `node1` and `node2`, do not.
pub(crate) fn is_typo(one: &str, other: &str) -> bool {
    let letters = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
    one.len().abs_diff(other.len()) <= 1
        && (4..=LONGEST).contains(&one.len().max(other.len()))
        && (one.get(..1) == other.get(..1) || one.get(2..).is_some_and(|end| other.ends_with(end)))
        && strsim::osa_distance(one, other) <= 1
        && (one == other || letters(one) != letters(other))
}

/// Whether the typo is among the inner letters of a word. Names that differ at the start or end of
/// one are ordinary: `ctx` and `hctx`, `calleeCtx` and `callerCtx`, `node` and `nodeB`. So are short
/// words that differ in one letter, as `role` and `rule` do.
pub(crate) fn is_inner_typo(one: &str, other: &str) -> bool {
    let goes_on = |word: &str, at: usize| match word.as_bytes().get(at - 1..=at) {
        Some(&[a, b]) => {
            a.is_ascii_alphabetic() && b.is_ascii_lowercase()
                || a.is_ascii_uppercase() && b.is_ascii_uppercase()
        }
        _ => false,
    };
    let at = one.bytes().zip(other.bytes()).take_while(|it| it.0 == it.1).count();
    let longer = if one.len() > other.len() { one } else { other };
    let is_other_word =
        longer.len() <= 4 && one.as_bytes().get(at + 1..) == other.as_bytes().get(at + 1..);
    at > 0
        && !is_other_word
        && goes_on(one, at)
        && goes_on(other, at)
        && goes_on(longer, at + 1)
        && is_typo(one, other)
}
