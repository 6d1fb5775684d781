//! The sets, facts and rankings of a prediction, from JSON or from text.

use serde_json::Value;
use whycert_audit::{Sort, has, require_distinct_keys};
use whycert_certs::AxiomId;

use super::framing::{calls_given, counts, denies, is_frame, misnomer, without};
use crate::answer::own_part;
use crate::denial::words;
use crate::problem::{Closure, Fact, Problem};
use crate::ungraded::Result;
use crate::{Kind, Outcome, Prediction};

/// How many numbers the ranges of one answer may span. A further range is not read.
const MOST_SPANNED: u64 = 100_000;

const REMOVING: &str = "remove|delete|drop";
/// The entry in the place of one whose heading is wrong, or cannot be checked. It is no fact.
const MISPLACED: &str = "(under a wrong heading)";

/// A claimed set of axioms.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Set {
    /// Ascending.
    pub axioms: Vec<AxiomId>,
    /// The entries that are no axiom of the theory.
    pub invented: Vec<String>,
}

impl Set {
    fn add(&mut self, axiom: Option<AxiomId>, written: impl ToString) {
        match axiom.map(|axiom| (axiom, self.axioms.binary_search(&axiom))) {
            Some((axiom, Err(position))) => self.axioms.insert(position, axiom),
            Some(_) => {}
            None => self.invented.push(written.to_string()),
        }
    }

    fn of_values(values: &[Value], problem: &mut dyn Problem) -> Set {
        Set::default().with_values(values, problem)
    }

    fn with_values(self, values: &[Value], problem: &mut dyn Problem) -> Set {
        let mut set = self;
        for value in values {
            // An object is an axiom as `justify --json` writes it. Its number must be its text's.
            let is_other = |key: &String| !matches!(&**key, "number" | "text" | "source");
            let mut is_wrong = value.as_object().is_some_and(|it| it.keys().any(is_other));
            if let (Some(number), Some(text)) = (value.get("number"), value["text"].as_str()) {
                let numbered = Set::of_values(std::slice::from_ref(number), problem).axioms;
                is_wrong |= numbered != problem.quoted(text).as_slice();
            }
            if is_wrong {
                set.add(None, value);
                continue;
            }
            let value = value.get("number").or(value.get("text")).unwrap_or(value);
            let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
            match text.trim().parse() {
                Ok(number) => set.add(problem.numbered(number), text),
                Err(_) => set.add(problem.quoted(&text), text),
            }
        }
        set
    }
}

/// The JSON answer, or else the text that holds it: what follows the last "Answer:".
fn body(prediction: &Prediction, kind: Kind) -> Result<std::result::Result<Value, &str>> {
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

fn unreadable() -> crate::Ungraded {
    Outcome::Unreadable.because("it holds no list of axioms or facts")
}

fn unread_words(text: &str) -> crate::Ungraded {
    Outcome::Unreadable.because(format!("`{}` is not read, and may change the list", text.trim()))
}

/// What follows the bullet or the number of a list's item, if the line is one.
fn item(line: &str) -> Option<&str> {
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
fn statements<'t>(line: &'t str, problem: &dyn Problem) -> Vec<&'t str> {
    let line = line.trim().trim_matches(['$', '*']);
    let line = item(line).unwrap_or(line).trim_start_matches(['*', '•', ' ']);
    let all = problem
        .split(line)
        .into_iter()
        .map(str::trim)
        .filter(|it| !it.starts_with("```") || it.contains(['(', ' ']));
    all.map(|it| it.trim_matches(['`', '*', '$'])).filter(|it| !it.is_empty()).collect()
}

/// In text a set is numbers in brackets, a line of numbers, or axioms up to a blank line. Where
/// one set is asked for, the items of a list that have a number each are its members.
pub(super) fn sets(
    prediction: &Prediction,
    goal: &str,
    kind: Kind,
    problem: &mut dyn Problem,
) -> Result<Vec<Set>> {
    let mut sets = Vec::new();
    match body(prediction, kind)? {
        Ok(Value::Array(all)) if all.first().is_some_and(Value::is_array) => {
            let members =
                |it: &'_ Value| it.as_array().cloned().unwrap_or_else(|| vec![it.clone()]);
            sets.extend(all.iter().map(|it| Set::of_values(&members(it), problem)));
        }
        Ok(Value::Array(values)) => sets.push(Set::of_values(&values, problem)),
        Ok(_) => return Err(unreadable()),
        Err(text) => sets = sets_in(text, goal, kind, problem)?,
    }
    sets.sort_unstable();
    sets.dedup();
    if sets.is_empty() { Err(unreadable()) } else { Ok(sets) }
}

fn sets_in(text: &str, goal: &str, kind: Kind, problem: &mut dyn Problem) -> Result<Vec<Set>> {
    let (mut sets, mut remarks, mut room) = (vec![Set::default()], Vec::new(), MOST_SPANNED);
    let mut lines = Vec::from_iter(text.lines().map(str::trim));
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    let is_item = |at: usize| {
        kind != Kind::Justifications && lines.get(at).is_some_and(|it| item(it).is_some())
    };
    let (mut title, mut says_one) = (None, false);
    for (at, &line) in lines.iter().enumerate() {
        let (groups, rest) = number_groups(item(line).unwrap_or(line), &mut room);
        if !groups.is_empty() && miscalls(item(line).unwrap_or(line), title, problem) {
            return Err(miscalled(line));
        }
        remarks.extend((!groups.is_empty()).then_some(rest));
        let mut frame = line.to_owned();
        // Blank lines may space out the items of one set.
        if line.is_empty() && !(is_item(at.wrapping_sub(1)) && is_item(at + 1))
            || line.starts_with("1. ")
            || line.starts_with("1) ")
        {
            sets.push(Set::default());
        }
        let (mut open, mut is_closed) = (sets.pop().unwrap_or_default(), false);
        match &groups[..] {
            [only] if is_item(at) && only.len() == 1 && !line.contains(['{', '[']) => {
                open = open.with_values(only, problem)
            }
            [] => {
                for statement in statements(line, problem) {
                    let (called, statement) = unlabelled(statement, &open, problem);
                    let (axiom, bare) =
                        (problem.quoted(statement), statement.trim_end_matches('.'));
                    if is_other(axiom, called.or(title), problem) {
                        return Err(miscalled(line));
                    } else if axiom.is_some() || problem.leading(bare) == Some(bare) {
                        open.add(axiom, statement);
                        frame = frame.replacen(statement, " ", 1);
                    } else {
                        remarks.push(untitled(statement).into());
                        (title, is_closed) = (Sort::titled(statement), true);
                    }
                }
            }
            _ => {
                sets.extend(groups.iter().map(|it| Set::of_values(it, problem)));
                is_closed = true;
            }
        }
        frame = frame.replace(goal.trim_end_matches('.'), " ");
        if let Some(word) = misnomer(&without(&frame, "one"), kind) {
            return Err(unread_words(&word));
        }
        // Beside a set, "one axiom" speaks of that set; elsewhere, of each.
        says_one |= misnomer(&frame, kind).is_some()
            && !(is_closed && matches!(&groups[..], [only] if only.len() == 1));
        sets.push(open);
        sets.extend(is_closed.then(Set::default));
    }
    sets.retain(|it| *it != Set::default());
    if says_one && sets.iter().any(|it| it.axioms.len() > 1) {
        return Err(unread_words("one"));
    }
    // Besides the goal, a remark may give the size of a set.
    for remark in remarks {
        let counts = sets.iter().map(|it| it.axioms.len());
        let counts = counts.flat_map(|it| [format!("({it} axioms)"), format!("Size: {it}")]);
        let goals = [goal.trim_end_matches('.').into(), goal.replace("SubClassOf", "⊑")];
        let rest = counts.chain(goals).fold(remark.clone(), |text, it| text.replace(&it, " "));
        if !is_frame(&without(&rest, REMOVING)) {
            return Err(unread_words(&remark));
        }
    }
    Ok(sets)
}

fn miscalled(line: &str) -> crate::Ungraded {
    Outcome::Unreadable
        .because(format!("`{line}` has a fact that is called a rule, or the reverse"))
}

fn is_other(axiom: Option<AxiomId>, called: Option<Sort>, problem: &dyn Problem) -> bool {
    axiom.and_then(|it| problem.sort(it)).zip(called).is_some_and(|(own, called)| own != called)
}

/// Whether a number of the line is not of the sort that the last noun before it names.
fn miscalls(line: &str, title: Option<Sort>, problem: &dyn Problem) -> bool {
    let mut parts = vec![(title, String::new())];
    for part in untitled(line).to_lowercase().split_inclusive(|it: char| !it.is_alphanumeric()) {
        let word = part.trim_end_matches(|it: char| !it.is_alphanumeric());
        if Sort::named(word).is_some() || has("axiom axioms", word) {
            parts.push((Sort::named(word), String::new()));
        }
        parts.last_mut().into_iter().for_each(|it| it.1 += part);
    }
    // A noun after the last number, as in "{1, 3} are facts", speaks of them all.
    if let [first, (called, last)] = &mut parts[..]
        && !last.contains(char::is_numeric)
    {
        first.0 = called.or(title);
    }
    parts.iter().filter(|it| it.0.is_some()).any(|(called, text)| {
        // A size in brackets may follow a set.
        let groups = text
            .split(['}', ']'])
            .filter(|it| !it.trim_start().starts_with('('))
            .map(|it| it.trim_matches(|it: char| !it.is_numeric()));
        let all = groups.filter_map(|it| numbers(it, &mut { MOST_SPANNED })).flatten();
        all.filter_map(|it| it.as_u64()?.try_into().ok())
            .any(|it| is_other(problem.numbered(it), *called, problem))
    })
}

/// A quoted axiom without a label such as `Remove one fact:` or `Rule 3:`, and what that calls it.
/// The number is the axiom's own, or its place among those of its sort in the theory or the `set`.
fn unlabelled<'t>(text: &'t str, set: &Set, problem: &mut dyn Problem) -> (Option<Sort>, &'t str) {
    let mut split = || {
        let (label, rest) = text.split_once(": ").or(text.split_once(":** "))?;
        let (noun, rest) =
            (label.trim_end_matches(char::is_numeric), rest.trim_matches([' ', '`']));
        let (sort, axiom) = (Sort::titled(noun)?, problem.quoted(rest)?);
        let (own, is_alike) =
            (problem.number(axiom)?, |it: &AxiomId| problem.sort(*it) == Some(sort));
        let is_right = |number: u32| {
            number == own
                || number as usize == set.axioms.iter().copied().filter(is_alike).count() + 1
                || number as usize
                    == (1..=own).filter_map(|it| problem.numbered(it)).filter(is_alike).count()
        };
        (noun == label || label[noun.len()..].parse().is_ok_and(is_right))
            .then_some((Some(sort), rest))
    };
    split().unwrap_or((None, text))
}

/// A line without a title such as `Justification 2:`.
fn untitled(line: &str) -> &str {
    let is_title = |text: &str| {
        let stems =
            words(text).into_iter().map(|it| it.trim_end_matches(char::is_numeric).to_owned());
        let titles = "the one another minimal justification repair set option alternative solution";
        text.contains(char::is_alphabetic)
            && stems.into_iter().all(|it| it.len() <= 1 || has(titles, &it))
    };
    line.split_once(':')
        .or(line.split_once(" is "))
        .filter(|it| is_title(it.0))
        .map_or(line, |it| it.1)
}

/// The sets of a line like `{1, 4} and {2}`, `axioms 1, 4 and 5.` or `Justification 2: 1-3`, and
/// the rest of the line.
fn number_groups(line: &str, room: &mut u64) -> (Vec<Vec<Value>>, String) {
    // `{1, 2}: 3` has no title.
    let line = if line.split(':').next().is_some_and(|it| it.contains(['{', '['])) {
        line
    } else {
        untitled(line)
    };
    let line =
        line.split_once(':').filter(|it| Sort::titled(it.0).is_some()).map_or(line, |it| it.1);
    let (mut groups, mut rest) = (Vec::from_iter(numbers(line, room)), String::new());
    for part in line.split_inclusive(['}', ']']).filter(|_| line.contains(['{', '['])) {
        let (before, inside) = part.rsplit_once(['{', '[']).unwrap_or((part, ""));
        let group = inside.strip_suffix(['}', ']']).and_then(|it| numbers(it, room));
        rest.extend([if group.is_some() { before } else { part }, " "]);
        groups.extend(group);
    }
    (groups, rest)
}

/// The numbers of a text that says nothing else. A range stands for all that it spans.
fn numbers(text: &str, room: &mut u64) -> Option<Vec<Value>> {
    const FILLERS: &str =
        "and axiom statement line fact rule sentence number remove delete drop the";
    let dashes = ["...", "..", "…", "\\ldots", "\\dots", "\\cdots", "–", " to ", " through ", "-"];
    let text = dashes.iter().fold(text.to_owned(), |text, it| text.replace(it, " - "));
    let is_sign = |it: char| it.is_whitespace() || ",*$`\\#():".contains(it);
    let (mut found, mut is_range) = (Vec::<u64>::new(), false);
    for word in text.split(is_sign).map(|it| it.trim_end_matches('.')).filter(|it| !it.is_empty()) {
        if word == "-" {
            is_range = found.last().map(|_| true)?;
        } else if !FILLERS.split(' ').any(|it| word.trim_end_matches('s').eq_ignore_ascii_case(it))
        {
            let last: u64 = word.parse().ok()?;
            let first = if std::mem::take(&mut is_range) { found.pop()? } else { last };
            *room = room.checked_sub(last.checked_sub(first)?)?;
            found.extend(first..=last);
        }
    }
    // `3 rules` is a count.
    let is_count =
        text.trim_end_matches(|it: char| !it.is_alphanumeric()).ends_with(char::is_alphabetic);
    (!found.is_empty() && !is_range && !is_count)
        .then(|| found.into_iter().map(Value::from).collect())
}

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
