//! Numbers. Integers, decimals and rationals share values; floats and doubles stand apart.

use std::fmt::UpperExp;
use std::str::FromStr;

use super::Value;

/// The value of `text` in the numeric datatype with this local name.
pub fn parse(text: &str, datatype: &str) -> Option<Value> {
    match datatype {
        "float" => Some(Value::Typed(floating::<f32>(text)?, "float")),
        "double" => Some(Value::Typed(floating::<f64>(text)?, "double")),
        "rational" => rational(text),
        "decimal" => decimal(text),
        _ => {
            let (least, greatest) = bounds(datatype)?;
            let value = decimal(text).filter(|_| !text.contains('.'))?;
            let huge = if text.starts_with('-') { i128::MIN } else { i128::MAX };
            let number = text.parse().unwrap_or(huge);
            let within = least.unwrap_or(i128::MIN)..=greatest.unwrap_or(i128::MAX);
            within.contains(&number).then_some(value)
        }
    }
}

/// The least and the greatest value of an integer datatype.
pub fn bounds(datatype: &str) -> Option<(Option<i128>, Option<i128>)> {
    let signed = |bits: u32| (Some(-(1 << (bits - 1))), Some((1 << (bits - 1)) - 1));
    let unsigned = |bits: u32| (Some(0), Some((1 << bits) - 1));
    Some(match datatype {
        "integer" => (None, None),
        "nonNegativeInteger" => (Some(0), None),
        "positiveInteger" => (Some(1), None),
        "nonPositiveInteger" => (None, Some(0)),
        "negativeInteger" => (None, Some(-1)),
        "long" => signed(64),
        "int" => signed(32),
        "short" => signed(16),
        "byte" => signed(8),
        "unsignedLong" => unsigned(64),
        "unsignedInt" => unsigned(32),
        "unsignedShort" => unsigned(16),
        "unsignedByte" => unsigned(8),
        _ => return None,
    })
}

fn decimal(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|it| it.is_ascii_digit()) {
        return None;
    }
    let sign = if text.starts_with('-') && digits().any(|it| it != b'0') { "-" } else { "" };
    let whole = Some(whole.trim_start_matches('0')).filter(|it| !it.is_empty()).unwrap_or("0");
    Some(match fraction.trim_end_matches('0') {
        "" => Value::Typed(format!("{sign}{whole}"), "integer"),
        fraction => Value::Typed(format!("{sign}{whole}.{fraction}"), "decimal"),
    })
}

/// A fraction whose numerator or denominator is too long for these types has no known value.
fn rational(text: &str) -> Option<Value> {
    let (above, below) = text.split_once('/').filter(|(_, below)| !below.starts_with('+'))?;
    let sign = if above.starts_with('-') { "-" } else { "" };
    let above = above.parse::<i128>().ok()?.unsigned_abs();
    let below = u128::from(below.parse::<u64>().ok().filter(|&it| it > 0)?);
    // A decimal expansion that ends has at most one digit for each factor of the denominator.
    let (mut expansion, mut rest) = (format!("{sign}{}.", above / below), above % below);
    for _ in 0..u64::BITS {
        expansion.push(char::from_digit((rest * 10 / below) as u32, 10)?);
        rest = rest * 10 % below;
    }
    if rest == 0 {
        return decimal(&expansion);
    }
    let (mut divisor, mut other) = (above, below);
    while other > 0 {
        (divisor, other) = (other, divisor % other);
    }
    Some(Value::Typed(format!("{sign}{}/{}", above / divisor, below / divisor), "rational"))
}

/// The shortest digits that give the number again.
fn floating<Float: FromStr + UpperExp>(text: &str) -> Option<String> {
    let special = matches!(text, "INF" | "+INF" | "-INF" | "NaN");
    if !special && !text.bytes().all(|it| it.is_ascii_digit() || b"+-.eE".contains(&it)) {
        return None;
    }
    Some(format!("{:E}", text.parse::<Float>().ok()?).replace("inf", "INF"))
}
