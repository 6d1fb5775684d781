//! The comparisons of numbers that a step writes out. The kernel evaluates only a rule's own.

use super::text::is_word;

const OPERATORS: [&str; 4] = ["+", "-", "*", "/"];

pub(super) fn is_comparing(sign: char) -> bool {
    "=<>!≠≤≥".contains(sign)
}

/// Whether some comparison of numbers is false, or cannot be worked out.
pub(super) fn has_doubtful_comparison(text: &str) -> bool {
    let tokens = tokens(text);
    let is_doubtful = |at: usize| {
        let mut left = operand(tokens[..at].iter().rev());
        left.reverse();
        let right = operand(tokens[at + 1..].iter());
        let is_open = |side: &[&str]| {
            side.is_empty() || side.iter().any(|it| it.starts_with(char::is_alphabetic))
        };
        if is_open(&left) || is_open(&right) {
            return false;
        }
        !value(&left).zip(value(&right)).is_some_and(|(left, right)| match tokens[at] {
            "<" => left < right,
            ">" => left > right,
            "<=" | "=<" | "≤" => left <= right,
            ">=" | "≥" => left >= right,
            "=" | "==" => left == right,
            _ => left != right,
        })
    };
    (0..tokens.len()).any(|at| tokens[at].starts_with(is_comparing) && is_doubtful(at))
}

/// Words, numbers with their signs, comparisons, and other signs one by one.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start + first.len_utf8()..];
        let is_minus = first == '-'
            && rest.starts_with(|it: char| it.is_ascii_digit())
            && !text[..start].ends_with(|it| is_word(it) || it == ')');
        let rest = match first {
            _ if is_minus || is_word(first) => rest.trim_start_matches(is_word),
            _ if is_comparing(first) => rest.trim_start_matches(is_comparing),
            _ => rest,
        };
        let end = text.len() - rest.len();
        tokens.extend((!first.is_whitespace()).then_some(&text[start..end]));
        start = end;
    }
    tokens
}

/// The terms and operators on one side of a comparison, from the nearest outwards.
fn operand<'a>(tokens: impl Iterator<Item = &'a &'a str>) -> Vec<&'a str> {
    let fits = |&(at, token): &(usize, &&str)| match at {
        0 => token.contains(is_word),
        _ => at % 2 == 0 || OPERATORS.contains(token),
    };
    tokens.enumerate().take_while(fits).map(|it| *it.1).collect()
}

/// None for brackets, overflow, and a division with a remainder.
fn value(tokens: &[&str]) -> Option<i128> {
    let (mut sum, mut product) = (0i128, tokens.first()?.parse::<i128>().ok()?);
    for pair in tokens[1..].chunks(2) {
        let number: i128 = pair.get(1)?.parse().ok()?;
        (sum, product) = match pair[0] {
            "+" => (sum.checked_add(product)?, number),
            "-" => (sum.checked_add(product)?, number.checked_neg()?),
            "*" => (sum, product.checked_mul(number)?),
            _ if product.checked_rem(number)? == 0 => (sum, product / number),
            _ => return None,
        };
    }
    sum.checked_add(product)
}
