//! The reference's functions of Nemo's terms, written from `SPEC.md`. Its strings are ASCII.

use std::cmp::Ordering;

use super::Value::{self, Boolean, Double, Number, Single, Symbol, Text, Typed};
use super::arithmetic::{Arithmetic, order, to_float};

pub const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

pub fn apply(arithmetic: Arithmetic, function: &str, arguments: &[Value]) -> Option<Value> {
    let plain = |text: String| Text(text, String::new());
    Some(match (function, arguments) {
        ("EQUALITY", [a, b]) => Boolean(a == b),
        ("UNEQUALITY", [a, b]) => Boolean(a != b),
        ("NUMLESS", [a, b]) => Boolean(order(a, b)?? == Ordering::Less),
        ("NUMGREATEREQ", [a, b]) => Boolean(order(a, b)?? != Ordering::Less),
        ("NOT", [Boolean(a)]) => Boolean(!a),
        ("AND", [Boolean(a), Boolean(b)]) => Boolean(*a && *b),
        ("OR", [Boolean(a), Boolean(b)]) => Boolean(*a || *b),
        ("isInteger", [a]) => Boolean(matches!(a, Number(_))),
        ("isFloat", [a]) => Boolean(matches!(a, Single(_))),
        ("isDouble", [a]) => Boolean(matches!(a, Double(_))),
        ("isNumeric", [a]) => Boolean(a.real().is_some()),
        ("isString", [a]) => Boolean(a.sort() == "string"),
        ("isIri", [a]) => Boolean(matches!(a, Symbol(_))),

        ("REM", _) => arithmetic.apply("%", arguments)?,
        ("ABS", [Number(a)]) => Number(a.checked_abs()?),
        ("SQRT", [Number(a)]) => Number(a.checked_isqrt()?),
        ("ROUND" | "CEIL" | "FLOOR", [Number(a)]) => Number(*a),
        ("ABS" | "SQRT" | "ROUND" | "CEIL" | "FLOOR", [a]) => {
            let a = a.float()?;
            let result = match function {
                "ABS" => a.abs(),
                "SQRT" => a.sqrt(),
                "CEIL" => a.ceil(),
                "ROUND" if a - a.floor() >= 0.5 => a.ceil(),
                _ => a.floor(),
            };
            arithmetic.float(result, arguments)?
        }

        ("STR", [a]) => plain(lexical(a)?),
        ("DATATYPE", [a]) => Symbol(datatype(a)?),
        ("IRI", [a @ (Symbol(text) | Text(text, _))]) if a.sort() != "tagged" => {
            Symbol(text.clone())
        }
        ("INT", [Boolean(a)]) => Number((*a).into()),
        ("INT", [a @ (Single(_) | Double(_))]) => {
            arithmetic.fit(a.float().filter(|it| it.fract() == 0.0)? as i128, false)?
        }
        ("INT", [a]) => Number(numeral(a)?.parse().ok()?),
        ("FLOAT" | "DOUBLE", [a]) => {
            let source = if a.real().is_some() { a.clone() } else { Symbol(numeral(a)?) };
            let float = to_float(&source, function == "FLOAT")?;
            arithmetic.float(float.float()?, &[float])?
        }

        ("LANG", [Text(_, language)]) => plain(language.clone()),
        ("STRLEN", [Text(a, _)]) => Number(a.len() as i64),
        ("STRREV", [Text(a, language)]) => Text(a.chars().rev().collect(), language.clone()),
        ("UCASE", [Text(a, language)]) => Text(a.to_uppercase(), language.clone()),
        ("LCASE", [Text(a, language)]) => Text(a.to_lowercase(), language.clone()),
        ("CONCAT", [Text(a, own), Text(b, other)]) => {
            Text(format!("{a}{b}"), if own == other { own.clone() } else { String::new() })
        }
        (_, [Text(a, own), Text(b, other)]) if other.is_empty() || own == other => match function {
            "COMPARE" => Number(a.cmp(b) as i64),
            "CONTAINS" => Boolean(a.contains(b)),
            "STRSTARTS" => Boolean(a.starts_with(b)),
            "STRENDS" => Boolean(a.ends_with(b)),
            _ => match a.split_once(b.as_str()) {
                Some((before, _)) if function == "STRBEFORE" => Text(before.into(), own.clone()),
                Some((_, after)) => Text(after.into(), own.clone()),
                None => plain(String::new()),
            },
        },
        _ => return None,
    })
}

/// The text of what may spell a number.
fn numeral(value: &Value) -> Option<String> {
    lexical(value).filter(|_| ["number", "string", "typed"].contains(&value.sort()))
}

fn lexical(value: &Value) -> Option<String> {
    Some(match value {
        Symbol(text) | Text(text, _) | Typed(text, _) => text.clone(),
        Single(bits) => f32::from_bits(*bits).to_string(),
        Double(bits) => f64::from_bits(*bits).to_string(),
        Boolean(truth) => truth.to_string(),
        _ => value.integer()?.to_string(),
    })
}

fn datatype(value: &Value) -> Option<String> {
    let name = match value {
        Typed(_, datatype) => return Some(datatype.clone()),
        Text(_, language) if !language.is_empty() => {
            return Some("http://www.w3.org/1999/02/22-rdf-syntax-ns#langString".into());
        }
        Text(..) => "string",
        Number(number) if i32::try_from(*number).is_ok() => "int",
        Number(_) => "long",
        Symbol(_) => "anyURI",
        Single(_) => "float",
        Double(_) => "double",
        Boolean(_) => "boolean",
        _ => return None,
    };
    Some(format!("{XSD}{name}"))
}
