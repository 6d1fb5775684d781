//! The comparisons of numbers that a step writes out. The kernel evaluates only a rule's own.

use std::ops::Range;

use super::text::is_word;

const OPERATORS: [&str; 4] = ["+", "-", "*", "/"];

fn is_comparing(sign: char) -> bool {
    "=<>!≠≤≥".contains(sign)
}

pub(super) struct Comparison<'a> {
    pub span: Range<usize>,
    pub left: Vec<&'a str>,
    pub sign: &'a str,
    pub right: Vec<&'a str>,
}

impl Comparison<'_> {
    /// Whether it compares numbers that can be worked out, and is true.
    pub fn holds(&self) -> bool {
        value(&self.left).zip(value(&self.right)).is_some_and(|(left, right)| match self.sign {
            "<" => left < right,
            ">" => left > right,
            "<=" | "=<" | "≤" => left <= right,
            ">=" | "≥" => left >= right,
            "=" | "==" => left == right,
            "!=" => left != right,
            _ => false,
        })
    }
}

/// The comparisons that a text writes out.
pub(super) fn comparisons(text: &str) -> Vec<Comparison<'_>> {
    let tokens = tokens(text);
    let start = |token: &str| token.as_ptr().addr() - text.as_ptr().addr();
    let around = |at: usize| {
        let mut left = operand(tokens[..at].iter().rev());
        left.reverse();
        let right = operand(tokens[at + 1..].iter());
        let span = start(left.first()?)..right.last().map(|it| start(it) + it.len())?;
        let sign = if tokens[at] == "≠" { "!=" } else { tokens[at] };
        Some(Comparison { span, left, sign, right })
    };
    let is_sign = |&at: &usize| tokens[at].starts_with(is_comparing) && tokens[at] != "!";
    (0..tokens.len()).filter(is_sign).filter_map(around).collect()
}

/// What follows the thousands at the start of a text: `,000,000`.
fn after_thousands(mut text: &str) -> &str {
    while let Some(digits) = text.strip_prefix(',')
        && digits.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        text = &digits[3..];
    }
    text
}

/// Words, strings, numbers with their signs, comparisons, and other signs one by one.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start + first.len_utf8()..];
        let is_sign = "-.".contains(first)
            && rest.starts_with(|it: char| it.is_ascii_digit())
            && !text[..start].ends_with(|it| is_word(it) || it == ')');
        let rest = match first {
            _ if is_sign || first.is_ascii_digit() => {
                let rest = after_thousands(rest.trim_start_matches(is_word));
                let fraction = rest.strip_prefix('.').filter(|it| it.starts_with(char::is_numeric));
                fraction.map_or(rest, |it| it.trim_start_matches(is_word))
            }
            '"' => rest.split_once('"').map_or(rest, |it| it.1),
            _ if is_word(first) || first == '?' => rest.trim_start_matches(is_word),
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
fn operand<'a: 't, 't>(tokens: impl Iterator<Item = &'t &'a str>) -> Vec<&'a str> {
    let fits = |&(at, token): &(usize, &&str)| match at {
        0 => token.contains(is_word),
        _ => at % 2 == 0 || OPERATORS.contains(token),
    };
    tokens.enumerate().take_while(fits).map(|it| *it.1).collect()
}

/// A number is held as so many millionths.
const UNIT: i128 = 1_000_000;

fn number(token: &str) -> Option<i128> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    (fraction.len() <= 6).then(|| format!("{whole}{fraction:0<6}").replace(',', "").parse().ok())?
}

/// None for brackets, overflow, and a result that is not exact. Integers divide only evenly.
fn value(tokens: &[&str]) -> Option<i128> {
    let quotient = |a: i128, b: i128| (a.checked_rem(b)? == 0).then(|| a / b);
    let has_decimals = tokens.iter().any(|it| it.contains('.'));
    let (mut sum, mut product) = (0i128, number(tokens.first()?)?);
    for pair in tokens[1..].chunks(2) {
        let number = number(pair.get(1)?)?;
        (sum, product) = match pair[0] {
            "+" => (sum.checked_add(product)?, number),
            "-" => (sum.checked_add(product)?, number.checked_neg()?),
            "*" => (sum, quotient(product.checked_mul(number)?, UNIT)?),
            _ if has_decimals => (sum, quotient(product.checked_mul(UNIT)?, number)?),
            _ => (sum, quotient(product, number)?.checked_mul(UNIT)?),
        };
    }
    sum.checked_add(product)
}
