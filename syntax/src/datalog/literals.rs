//! The values that Nemo gives RDF's literals.

use whycert_certs::datalog::{Arithmetic, Constant, Function};

use super::cells::is_integer;
use super::constants::Key;
use crate::owl::vocabulary::XSD;

/// The datatypes whose values are integers, each with its least and greatest.
const INTEGERS: [(&str, i128, i128); 13] = [
    ("integer", i128::MIN, i128::MAX),
    ("positiveInteger", 1, i128::MAX),
    ("nonNegativeInteger", 0, i128::MAX),
    ("negativeInteger", i128::MIN, -1),
    ("nonPositiveInteger", i128::MIN, 0),
    ("long", i64::MIN as i128, i64::MAX as i128),
    ("int", i32::MIN as i128, i32::MAX as i128),
    ("short", -32768, 32767),
    ("byte", -128, 127),
    ("unsignedLong", 0, i64::MAX as i128),
    ("unsignedInt", 0, u32::MAX as i128),
    ("unsignedShort", 0, 65535),
    ("unsignedByte", 0, 255),
];

pub(super) fn tagged(text: &str, language: &str) -> Constant {
    Constant::Tagged([text.into(), language.to_ascii_lowercase().into()].into())
}

/// Any datatype that Nemo does not compute with keeps its text, and `xsd:float` is one of those.
pub(super) fn typed(text: &str, datatype: &str) -> Result<Constant, String> {
    let name = datatype.strip_prefix(XSD).unwrap_or_default();
    let value = match (name, INTEGERS.iter().find(|it| it.0 == name)) {
        ("string", _) => Some(Constant::String(text.into())),
        ("boolean", _) => ["false", "true", "0", "1"]
            .iter()
            .position(|it| *it == text)
            .map(|it| Constant::Boolean(it % 2 == 1)),
        ("double", _) => float(text, false).ok(),
        ("decimal", _) => decimal(text),
        (_, Some(&(_, least, greatest))) => {
            let number =
                text.parse().unwrap_or(if text.starts_with('-') { i128::MIN } else { i128::MAX });
            decimal(text).filter(|_| is_integer(text) && (least..=greatest).contains(&number))
        }
        _ => Some(Constant::Typed([text.into(), datatype.into()].into())),
    };
    value.ok_or_else(|| format!("this is no `xsd:{name}` that is supported"))
}

pub(super) fn float(text: &str, is_single: bool) -> Result<Constant, String> {
    let function = if is_single { Function::AsFloat } else { Function::AsDouble };
    Arithmetic::Finite64
        .apply(function, &[Key::String(text)])
        .map_err(|_| "this is no finite float".into())
}

/// An integer if it is whole and fits. Else it is no number to Nemo, but has one spelling.
pub(super) fn decimal(text: &str) -> Option<Constant> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_decimal = [whole, fraction].concat().bytes().all(|it| it.is_ascii_digit());
    if !is_decimal || whole.len() + fraction.len() == 0 {
        return None;
    }
    let whole = format!("{}{:0>1}", sign.trim_matches('+'), whole.trim_start_matches('0'));
    let (text, name) = match (fraction.trim_end_matches('0'), whole.parse()) {
        ("", Ok(number)) => return Some(Constant::Number(number)),
        // Nemo has a kind of its own for these.
        ("", _) if digits.contains('.') && whole.parse::<u64>().is_ok() => return None,
        ("", _) => (whole, "integer"),
        (fraction, _) => (format!("{whole}.{fraction}"), "decimal"),
    };
    Some(Constant::Typed([text.into(), format!("{XSD}{name}").into()].into()))
}
