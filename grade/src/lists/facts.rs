//! The facts of a claimed closure or ranking, from JSON or from text.

use serde_json::Value;
use whycert_audit::Sort;

use super::body::{body, item, statements, unreadable};
use super::framing::{calls_given, counts, denies, misnomer};
use crate::problem::{Closure, Fact, Problem};
use crate::ungraded::Result;
use crate::{Kind, Outcome, Prediction};

/// The entry in the place of one whose heading is wrong, or cannot be checked. It is no fact.
const MISPLACED: &str = "(under a wrong heading)";

/// A fact of a list, with its score if it has one.
pub(super) type Entry = (String, Option<f64>);

/// The facts in the order in which they are listed, and those under a heading that denies them.
pub(super) fn facts(
    prediction: &Prediction,
    kind: Kind,
    closure: &Closure,
    problem: &mut dyn Problem,
) -> Result<(Vec<Entry>, Vec<Fact>)> {
    let mut denied = Vec::new();
    let number = |it: &Value| {
        it.as_f64().or_else(|| it.as_str()?.parse().ok().filter(|it: &f64| it.is_finite()))
    };
    let entry = |value: &Value| {
        let (fact, score) = match value {
            Value::String(fact) => return Some((fact.clone(), None)),
            // Any further field may deny the fact, or give it another place.
            Value::Array(pair) if pair.len() == 2 => (&pair[0], &pair[1]),
            Value::Object(it) if it.len() == 2 => (it.get("fact")?, it.get("score")?),
            _ => return None,
        };
        Some((fact.as_str()?.to_owned(), Some(number(score)?)))
    };
    let entries: Option<Vec<_>> = match body(prediction, kind)? {
        Ok(Value::Array(values)) if kind == Kind::Rank => {
            by_rank(values).and_then(|it| it.iter().map(entry).collect())
        }
        Ok(Value::Array(values)) => values.iter().map(entry).collect(),
        Ok(Value::Object(scores)) => {
            scores.into_iter().map(|it| Some((it.0, Some(number(&it.1)?)))).collect()
        }
        Ok(_) => None,
        Err(text) if kind == Kind::Rank && !counts_up(text, problem) => {
            return Err(Outcome::Unreadable.because("it is not one list, numbered in its order"));
        }
        Err(text) => Some(
            listed(text, &mut denied, closure, problem)
                .into_iter()
                .map(|it| (it.into(), None))
                .collect(),
        ),
    };
    let (entries, mut facts) = (entries.ok_or_else(unreadable)?, Vec::new());
    if kind == Kind::Rank && entries.windows(2).any(|it| it[0].1.is_some() != it[1].1.is_some()) {
        return Err(Outcome::Unreadable.because("only some of its facts have a score"));
    }
    for (text, score) in entries {
        let parts = parts(&text);
        if parts.len() < 2 && !text.ends_with([',', ';'])
            || problem.fact(&text).is_some()
            || problem.canonical(&text).is_some()
        {
            facts.push((text, score));
        } else if parts.iter().all(|&it| {
            problem.leading(it).is_some_and(|own| own.len() >= it.trim_end_matches('.').len())
        }) {
            facts.extend(parts.iter().map(|&it| (it.into(), score)));
        } else {
            // The other words may deny any statement, so each costs and none earns.
            let count = parts.iter().filter(|it| it.contains('(') || problem.leading(it).is_some());
            facts.extend((0..count.count().max(1)).map(|at| (format!("{text} ({at})"), score)));
        }
    }
    Ok((facts, denied))
}

/// The entries with a score in the place of each `rank`, if the ranks start at 0 or 1 and no score
/// contradicts them.
fn by_rank(mut values: Vec<Value>) -> Option<Vec<Value>> {
    if values.iter().all(|it| it.get("rank").is_none()) {
        return Some(values);
    }
    values.sort_by_key(|it| it["rank"].as_u64());
    values[0]["rank"].as_u64().filter(|&it| it <= 1)?;
    for value in &mut values {
        let fields = value.as_object_mut()?;
        let rank = fields.remove("rank")?.as_f64()?;
        fields.entry("score").or_insert((-rank).into());
    }
    let score = |it: &Value| it["score"].as_f64();
    values.is_sorted_by(|a, b| score(b).is_some() && score(a) >= score(b)).then_some(values)
}

/// Whether a ranking is one list: no heading or first number comes after a fact, and the numbers
/// start at 0 or 1 and rise, or each is the `1.` that Markdown counts up.
fn counts_up(text: &str, problem: &mut dyn Problem) -> bool {
    let (mut numbers, mut has_fact) = (Vec::<u64>::new(), false);
    for line in text.lines().map(str::trim) {
        let own = line.trim_start_matches(['#', ' ']);
        let label = item(own).and_then(|it| own.strip_suffix(it));
        let number: Option<u64> =
            label.and_then(|it| it.trim_matches(|it: char| !it.is_numeric()).parse().ok());
        let is_heading =
            is_marked(line) && line.contains(char::is_alphabetic) && denies(line) == Some(false);
        if has_fact && (is_heading || number.is_some() && numbers.is_empty()) {
            return false;
        }
        numbers.extend(number);
        has_fact = has_fact
            || statements(own, problem)
                .iter()
                .any(|it| problem.fact(it).is_some() || problem.canonical(it).is_some());
    }
    numbers.first().is_none_or(|&it| it <= 1) && numbers.is_sorted_by(|a, b| a < b)
        || text.lines().filter(|it| it.trim_start().starts_with("1. ")).count() == numbers.len()
}

/// Whether a line looks like a heading.
fn is_marked(line: &str) -> bool {
    line.starts_with('#') || line.ends_with([':', '*'])
}

/// The statements of a text, without its headings and what those deny. Other words, as of a heading
/// that is not read, are wrong entries.
fn listed<'t>(
    text: &'t str,
    facts: &mut Vec<Fact>,
    closure: &Closure,
    problem: &mut dyn Problem,
) -> Vec<&'t str> {
    // Where the entries start that are called given. A blank line after one ends them.
    let mut given = None;
    let (mut found, mut denied, mut is_denied) = (Vec::new(), Vec::new(), false);
    // How many facts stand before each heading, and how many should stand before a later one.
    let (mut total, mut starts, mut ends) = (0, Vec::new(), Vec::new());
    for line in text.lines().map(str::trim) {
        let bare = line.trim_matches(['#', '*', ':', ' ']);
        let is_marked = is_marked(line);
        let known = found.len();
        if line.is_empty() && given.is_some_and(|start| start < known) {
            given = None;
            starts.push(total);
        }
        let mut count = |entries: Vec<&'t str>| {
            total += entries.iter().map(|it| parts(it).len()).sum::<usize>();
            entries
        };
        // "Rules:" has no facts under it.
        let is_heading = is_marked
            && misnomer(bare, Kind::Closure).is_none()
            && Sort::titled(bare) != Some(Sort::Rule);
        match bare.split_once(": ").or(bare.split_once(":** ")) {
            // A title with something after it speaks of that line alone.
            Some((title, rest)) if denies(title) == Some(true) => {
                found.extend(
                    counts(title).iter().any(|&it| it != parts(rest).len()).then_some(MISPLACED),
                );
                denied.extend(parts(rest));
            }
            _ if is_heading && denies(bare).is_some() => {
                starts.push(total);
                let own = counts(item(bare).unwrap_or(bare));
                ends.extend(own.iter().map(|it| (starts.len(), it.saturating_add(total))));
                is_denied = denies(bare) == Some(true);
                given = calls_given(bare).then_some(known);
            }
            _ if is_denied && !is_marked => denied.extend(count(statements(line, problem))),
            _ => {
                found.extend(count(statements(if is_marked { bare } else { line }, problem)));
                is_denied = false;
            }
        }
        for entry in found[known..].iter_mut().filter(|_| given.is_some()) {
            let own = parts(entry).into_iter().chain([*entry]);
            if own.filter_map(|it| problem.fact(it)).any(|it| closure.wave(&it) != Some(0)) {
                *entry = MISPLACED;
            }
        }
    }
    // A count may take in the headings below its own. In a ranking a wrong one must come first to cost.
    let wrong = ends
        .iter()
        .filter(|(next, end)| *end != total && starts[*next..].binary_search(end).is_err());
    found.splice(..0, wrong.map(|_| MISPLACED));
    for part in denied.into_iter().flat_map(parts) {
        let fact = problem.fact(part);
        let is_read = fact.is_some() && problem.leading(part) == Some(part.trim_end_matches('.'));
        facts.extend(fact);
        found.extend((!is_read).then_some(MISPLACED));
    }
    found
}

/// The parts of a text between its commas, semicolons, "and"s and atoms, outside brackets and quotes.
fn parts(text: &str) -> Vec<&str> {
    let (mut found, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0usize, false);
    for (at, byte) in text.bytes().enumerate() {
        is_quoted ^= byte == b'"';
        match byte {
            _ if is_quoted || at < start => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | b';' | b' ' if depth == 0 => {
                let joint = if text[at..].starts_with(" and ") { " and ".len() } else { 1 };
                let is_between =
                    text[..at].ends_with(')') && text[at + 1..].starts_with(char::is_alphabetic);
                if byte != b' ' || joint > 1 || is_between {
                    found.push(text[start..at].trim());
                    start = at + joint;
                }
            }
            _ => {}
        }
    }
    found.push(text[start..].trim());
    found.retain(|it| !it.is_empty());
    found
}
