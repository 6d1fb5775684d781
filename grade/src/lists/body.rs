//! The part of a prediction that holds its list, and the items of that.

use serde_json::Value;
use whycert_audit::require_distinct_keys;

use super::framing::{counts, is_frame, misnomer};
use crate::answer::own_part;
use crate::problem::Problem;
use crate::ungraded::Result;
use crate::{Kind, Outcome, Prediction};

/// The JSON answer, or else the text that holds it: what follows the last "Answer:".
pub(super) fn body(
    prediction: &Prediction,
    kind: Kind,
) -> Result<std::result::Result<Value, &str>> {
    let text = match &prediction.answer {
        Value::Null => own_part(&prediction.text),
        Value::String(text) => text,
        other => return Ok(Ok(other.clone())),
    };
    let lower = text.to_ascii_lowercase();
    let marks = ["answer:", "answer**:", "<answer>", "answer is", "\\boxed"];
    let places = marks.into_iter().filter_map(|it| lower.rfind(it).map(|at| (at, at + it.len())));
    let (start, end) = places.max().unwrap_or_default();
    // The words that lead up to it may turn the answer down.
    let lead = text[..start].rsplit(['\n', '.', ',', '>']).next().unwrap_or_default();
    if !is_frame(lead)
        || misnomer(lead, kind).is_some()
        || kind == Kind::Closure && !counts(lead).is_empty()
    {
        return Err(unread_words(lead));
    }
    let (text, after) = text[end..].split_once("</answer>").unwrap_or((&text[end..], ""));
    // So may those after it, up to a token such as `</s>`.
    if !is_frame(&after.split('<').next().unwrap_or_default().replace('\n', " ")) {
        return Err(unread_words(after));
    }
    let text = text.trim_start_matches([':', '*']).trim();
    let fenced = text.strip_prefix("```json").and_then(|it| it.strip_suffix("```"));
    let json = fenced.unwrap_or(text);
    require_distinct_keys(json).map_err(|why| Outcome::Unreadable.because(why))?;
    match serde_json::from_str(json) {
        _ if text.is_empty() => Err(unreadable()),
        Ok(list @ (Value::Array(_) | Value::Object(_))) => Ok(Ok(list)),
        _ => Ok(Err(text)),
    }
}

pub(super) fn unreadable() -> crate::Ungraded {
    Outcome::Unreadable.because("it holds no list of axioms or facts")
}

pub(super) fn unread_words(text: &str) -> crate::Ungraded {
    Outcome::Unreadable.because(format!("`{}` is not read, and may change the list", text.trim()))
}

/// What follows the bullet or the number of a list's item, if the line is one.
pub(super) fn item(line: &str) -> Option<&str> {
    let line = line.trim();
    let label = line.trim_start_matches(['*', '(']);
    let unnumbered = label.trim_start_matches(|it: char| it.is_ascii_digit());
    let rest = match unnumbered.len() < label.len() {
        true => unnumbered.strip_prefix(['.', ')', ':'])?.trim_start_matches('*'),
        false => line.strip_prefix(['-', '*', '•']).filter(|it| it.starts_with(' '))?,
    };
    // `1.8`, `1..8` and `(1) (8)` have no label.
    let goes_on = rest.starts_with(|it: char| it.is_ascii_digit() || ".,".contains(it))
        || line.starts_with('(') && rest.trim_start().starts_with('(');
    (!goes_on && !rest.is_empty()).then_some(rest)
}

/// The statements of a line, without its bullet or number. A code fence has none.
pub(super) fn statements<'t>(line: &'t str, problem: &dyn Problem) -> Vec<&'t str> {
    let line = line.trim().trim_matches(['$', '*']);
    let line = item(line).unwrap_or(line).trim_start_matches(['*', '•', ' ']);
    let all = problem
        .split(line)
        .into_iter()
        .map(str::trim)
        .filter(|it| !it.starts_with("```") || it.contains(['(', ' ']));
    all.map(|it| it.trim_matches(['`', '*', '$'])).filter(|it| !it.is_empty()).collect()
}
