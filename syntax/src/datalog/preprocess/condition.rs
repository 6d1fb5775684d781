//! The expressions of `#if`.

use hashbrown::HashSet;

use super::macros::Macros;
use super::tokens::{Class, Token};
use crate::datalog::MAX_NESTING;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// None for an overflow or a division by zero, which is an error only where the value is needed.
type Number = Option<i64>;

/// Replaces each `defined NAME` and `defined(NAME)` by 1 or 0.
pub(super) fn with_defined(mut line: &[Token], macros: &Macros) -> Result<Vec<Token>, String> {
    let mut result = Vec::new();
    while let Some((first, rest)) = line.split_first() {
        let name;
        (name, line) = match rest {
            _ if !first.is("defined") => (None, rest),
            [open, name, close, rest @ ..] if open.is("(") && close.is(")") => (Some(name), rest),
            [name, rest @ ..] if name.class == Class::Word => (Some(name), rest),
            _ => return Err("`defined` takes a name".into()),
        };
        let truth = |name: &Token| if macros.contains_key(&name.text) { "1" } else { "0" };
        result.push(name.map_or_else(|| first.clone(), |it| Token::new(Class::Number, truth(it))));
    }
    Ok(result)
}

/// A word that is no macro counts as 0. That is usual for a switch that is not set, but not for
/// `true`, nor for the value of a macro, as after `-M STRICT=yes`.
pub(super) fn check_words(
    written: &[Token],
    expanded: &[Token],
    macros: &Macros,
) -> Result<(), String> {
    let is_slip = |word: &&Token| {
        let count = |tokens: &[Token]| tokens.iter().filter(|it| it.text == word.text).count();
        word.text.eq_ignore_ascii_case("true")
            || macros.values().any(|it| it.means_word(word)) && count(expanded) > count(written)
    };
    let mut seen = HashSet::new();
    let mut words = expanded.iter().filter(|it| it.class == Class::Word && seen.insert(&it.text));
    words.find(is_slip).map_or(Ok(()), |Token { text, .. }| {
        Err(format!("`{text}` is no macro, so it would count as 0 here; use a number"))
    })
}

/// Whether a condition holds, once its macros are expanded.
pub(super) fn holds(tokens: &[Token]) -> Result<bool, String> {
    let mut reader = Reader { rest: tokens };
    match (reader.choice(0)?, reader.rest) {
        (Some(value), []) => Ok(value != 0),
        (None, []) => Err("this condition overflows or divides by zero".into()),
        _ => reader.expected("an operator"),
    }
}

struct Reader<'a> {
    rest: &'a [Token],
}

impl Reader<'_> {
    fn expected<T>(&self, what: &str) -> Result<T, String> {
        let found = self.rest.first().map_or("nothing".into(), |it| format!("`{}`", it.text));
        Err(format!("expected {what} in this condition, but found {found}"))
    }

    fn eat(&mut self, marks: &[&'static str]) -> Option<&'static str> {
        let mark = marks.iter().find(|mark| self.rest.first().is_some_and(|it| it.is(mark)))?;
        self.rest = &self.rest[1..];
        Some(mark)
    }

    fn choice(&mut self, depth: usize) -> Result<Number, String> {
        let test = self.binding_from(0, depth)?;
        if self.eat(&["?"]).is_none() {
            return Ok(test);
        }
        let then = self.choice(depth + 1)?;
        if self.eat(&[":"]).is_none() {
            return self.expected("`:`");
        }
        let otherwise = self.choice(depth + 1)?;
        Ok(test.and_then(|test| if test != 0 { then } else { otherwise }))
    }

    /// An expression whose outermost operators are at this level or tighter.
    fn binding_from(&mut self, floor: usize, depth: usize) -> Result<Number, String> {
        let mut left = self.operand(depth)?;
        while let Some((level, operator)) =
            (floor..OPERATORS.len()).find_map(|level| Some((level, self.eat(OPERATORS[level])?)))
        {
            left = apply(operator, left, self.binding_from(level + 1, depth + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Number, String> {
        if depth > MAX_NESTING {
            return Err(format!("this nests deeper than the limit of {MAX_NESTING}"));
        }
        match self.eat(&["(", "!", "~", "-", "+"]) {
            Some("(") => {
                let inside = self.choice(depth + 1)?;
                self.eat(&[")"]).map_or_else(|| self.expected("`)`"), |_| Ok(inside))
            }
            Some("!") => Ok(apply("==", Some(0), self.operand(depth + 1)?)),
            Some("~") => Ok(apply("^", Some(-1), self.operand(depth + 1)?)),
            Some(sign) => Ok(apply(sign, Some(0), self.operand(depth + 1)?)),
            None => {
                let value = self.rest.first().and_then(|token| match token.class {
                    Class::Word if !token.is("defined") => Some(0),
                    Class::Number => integer(token.text.trim_end_matches(['l', 'L'])),
                    _ => None,
                });
                let Some(value) = value else { return self.expected("a signed integer") };
                self.rest = &self.rest[1..];
                Ok(Some(value))
            }
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => i64::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

fn apply(operator: &str, left: Number, right: Number) -> Number {
    let a = left?;
    match (operator, a != 0) {
        ("&&", false) => return Some(0),
        ("||", true) => return Some(1),
        _ => {}
    }
    let b = right?;
    let truth = |it: bool| Some(i64::from(it));
    match operator {
        "&&" | "||" => truth(b != 0),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "&" => Some(a & b),
        "==" => truth(a == b),
        "!=" => truth(a != b),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        "<<" => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        _ => a.checked_rem(b),
    }
}
