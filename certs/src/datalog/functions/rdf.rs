//! Nemo's functions of RDF terms, which follow SPARQL's.

use super::integer::Sign::Signed;
use super::{Arithmetic, Outcome, Undefined, string};
use crate::datalog::{Constant, Datum, Function};

const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const LANGUAGE_STRING: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";

impl Datum<'_> {
    /// Its text as a literal, without language or datatype. A float has the fewest digits that
    /// tell it from all others, and no exponent.
    pub fn lexical(self) -> Option<String> {
        Some(match self {
            Datum::Number(_) | Datum::Large(_) => self.integer()?.to_string(),
            Datum::Float(bits) => f32::from_bits(bits).to_string(),
            Datum::Double(bits) => f64::from_bits(bits).to_string(),
            Datum::Boolean(truth) => truth.to_string(),
            Datum::Blank(_) | Datum::Record(_) => return None,
            _ => self.text().into(),
        })
    }

    /// The IRI of its datatype, as Nemo has it.
    pub fn datatype(self) -> Option<String> {
        let name = match self {
            Datum::Number(number) if i32::try_from(number).is_ok() => "int",
            Datum::Number(_) => "long",
            Datum::Large(_) => "unsignedLong",
            Datum::String(_) => "string",
            Datum::Name(_) => "anyURI",
            Datum::Float(_) => "float",
            Datum::Double(_) => "double",
            Datum::Boolean(_) => "boolean",
            Datum::Tagged(_) => return Some(LANGUAGE_STRING.into()),
            Datum::Typed([_, datatype]) => return Some(datatype.to_string()),
            Datum::Blank(_) | Datum::Record(_) => return None,
        };
        Some(format!("{XSD}{name}"))
    }
}

impl Arithmetic {
    pub(super) fn of_terms(self, function: Function, arguments: &[Datum]) -> Outcome {
        use Datum::{Boolean, Name, String, Tagged};
        use Function::*;
        let wrong = Undefined::WrongKinds;
        Ok(Constant::Boolean(match (function, arguments) {
            (Equals, &[a, b]) => a == b,
            (Precedes, &[a, b]) => {
                a.real().and(crate::datalog::Test::Less.of(a, b)).ok_or(wrong)?
            }
            (Not, &[Boolean(a)]) => !a,
            (Both, &[Boolean(a), Boolean(b)]) => a && b,
            (Either, &[Boolean(a), Boolean(b)]) => a || b,
            (IsInteger, &[it]) => it.integer().is_some(),
            (IsFloat, &[it]) => matches!(it, Datum::Float(_)),
            (IsDouble, &[it]) => matches!(it, Datum::Double(_)),
            (IsNumeric, &[it]) => it.real().is_some(),
            (IsString, &[it]) => matches!(it, String(_)),
            (IsName, &[it]) => matches!(it, Name(_)),
            (IsBlank, &[it]) => matches!(it, Datum::Blank(_)),
            (Lexical, &[it]) => return string(it.lexical().ok_or(wrong)?),
            (Datatype, &[it]) => return Ok(Constant::Name(it.datatype().ok_or(wrong)?.into())),
            (AsName, &[String(text) | Name(text)]) => return Ok(Name(text).into()),
            (AsInteger, &[it]) => return self.fit(whole(it).ok_or(Undefined::NotANumber)?, Signed),
            (AsFloat | AsDouble, &[it]) => return self.nearest_float(it, function == AsFloat),
            (WithLanguage, &[String(text), String(language)]) => {
                return Ok(Constant::Tagged(
                    [text.into(), language.to_ascii_lowercase().into()].into(),
                ));
            }
            (_, &[first @ (String(_) | Tagged(_)), ref rest @ ..]) => {
                return of_strings(function, first, rest);
            }
            (_, &[number]) => return self.of_number(function, number),
            _ => return Err(wrong),
        }))
    }
}

/// The first argument is a string, with or without a language.
fn of_strings(function: Function, first: Datum, rest: &[Datum]) -> Outcome {
    use Function::*;
    let (text, tag) = (first.text(), language(first));
    let like_first = |text: &str| match (string(text.into())?, tag) {
        (Constant::String(text), Some(tag)) => Ok(Constant::Tagged([text, tag.into()].into())),
        (plain, _) => Ok(plain),
    };
    let other = || compatible(first, *rest.first()?).map(|it| it.1).filter(|_| rest.len() == 1);
    let other = || other().ok_or(Undefined::WrongKinds);
    match (function, rest) {
        (Language, []) => return string(tag.unwrap_or_default().into()),
        (Concat, &[second @ (Datum::String(_) | Datum::Tagged(_))]) => {
            let joined = [text, second.text()].concat();
            return if language(second) == tag { like_first(&joined) } else { string(joined) };
        }
        (Compare, _) => return Ok(Constant::Number(text.cmp(other()?) as i64)),
        (AsciiLine, []) if text.is_ascii() && !text.contains(['\r', '\n']) => {
            return string(text.into());
        }
        (AsciiLine, []) => return Err(Undefined::SplitCharacter),
        (Characters | Reverse | Uppercase | Lowercase, []) | (Slice, [_] | [_, _]) => {}
        (HasPart | StartsWith | EndsWith | Before | After, [_]) => {}
        _ => return Err(Undefined::WrongKinds),
    }
    if ![first].iter().chain(rest).flat_map(|it| it.text().chars()).all(stands_alone) {
        return Err(Undefined::SplitCharacter);
    }
    match function {
        Characters => Ok(Constant::Number(text.chars().count() as i64)),
        Reverse => like_first(&text.chars().rev().collect::<String>()),
        Uppercase => like_first(&text.to_uppercase()),
        Lowercase => like_first(&text.to_lowercase()),
        Slice => like_first(&slice(text, rest).ok_or(Undefined::WrongKinds)?),
        HasPart => Ok(Constant::Boolean(text.contains(other()?))),
        StartsWith => Ok(Constant::Boolean(text.starts_with(other()?))),
        EndsWith => Ok(Constant::Boolean(text.ends_with(other()?))),
        _ => match text.split_once(other()?) {
            Some((before, after)) => like_first(if function == Before { before } else { after }),
            None => string(String::new()),
        },
    }
}

fn language(string: Datum<'_>) -> Option<&str> {
    if let Datum::Tagged([_, tag]) = string { Some(tag) } else { None }
}

/// The texts of two strings, of which the second has the language of the first or none.
pub(super) fn compatible<'a>(first: Datum<'a>, second: Datum<'a>) -> Option<(&'a str, &'a str)> {
    let is_string = |it| matches!(it, Datum::String(_) | Datum::Tagged(_));
    let agree = language(second).is_none() || language(second) == language(first);
    (is_string(first) && is_string(second) && agree).then(|| (first.text(), second.text()))
}

/// Nemo counts clusters of characters, which depend on the version of Unicode. Among these
/// characters, each is a cluster in every version.
fn stands_alone(character: char) -> bool {
    matches!(character, '\0'..='\x0c' | '\x0e'..='\u{2ff}' | '\u{370}'..='\u{482}' | '\u{48a}'..='\u{52f}'
        | '\u{1e00}'..='\u{1fff}' | '\u{2010}'..='\u{205e}' | '\u{20a0}'..='\u{20bf}' | '\u{2100}'..='\u{27bf}'
        | '\u{3000}'..='\u{3029}' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}')
}

fn slice(text: &str, bounds: &[Datum]) -> Option<String> {
    let start = bounds.first()?.integer()?;
    let end = match bounds.get(1).map(|it| it.integer()) {
        None => i128::MAX,
        Some(length) if length? < 1 => 0,
        Some(length) => Some(start + length?).filter(|&end| end > 0)?,
    };
    Some(text.chars().zip(1..).filter(|it| (start..end).contains(&it.1)).map(|it| it.0).collect())
}

fn whole(datum: Datum) -> Option<i128> {
    let text = datum.text();
    match (datum, text.split_at_checked(2)) {
        (Datum::Boolean(truth), _) => Some(truth.into()),
        (Datum::Name(_) | Datum::Tagged(_), _) => None,
        (_, Some(("0x", digits))) => i128::from_str_radix(digits, 16).ok(),
        (_, Some(("0o", digits))) => i128::from_str_radix(digits, 8).ok(),
        (_, Some(("0b", digits))) => i128::from_str_radix(digits, 2).ok(),
        (Datum::String(_) | Datum::Typed(_), _) => text.parse().ok(),
        _ => datum.integer().or(datum.float().filter(|it| it.fract() == 0.0).map(|it| it as i128)),
    }
}
