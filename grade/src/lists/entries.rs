//! The sets, facts and rankings of a prediction, from JSON or from text.

use rustc_hash::FxHashSet;
use serde_json::Value;
use whycert_certs::AxiomId;

use crate::answer::own_part;
use crate::denial::{has, is_denying_heading, words};
use crate::problem::Problem;
use crate::ungraded::Result;
use crate::{Outcome, Prediction};

/// How many numbers the ranges of one answer may span. A further range is not read.
const MOST_SPANNED: u64 = 100_000;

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
            // An object is an axiom as `justify --json` writes it.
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
fn body(prediction: &Prediction) -> Result<std::result::Result<Value, &str>> {
    let text = match &prediction.answer {
        Value::Null => own_part(&prediction.text),
        Value::String(text) => text,
        other => return Ok(Ok(other.clone())),
    };
    let lower = text.to_ascii_lowercase();
    let ends = ["answer:", "answer**:", "<answer>", "answer is", "\\boxed"]
        .map(|it| lower.rfind(it).map(|at| at + it.len()));
    let text = &text[ends.into_iter().flatten().max().unwrap_or(0)..];
    let text = text.split("</answer>").next().unwrap_or(text).trim_start_matches([':', '*']).trim();
    match serde_json::from_str(text) {
        _ if text.is_empty() => Err(unreadable()),
        Ok(list @ (Value::Array(_) | Value::Object(_))) => Ok(Ok(list)),
        _ => Ok(Err(text)),
    }
}

fn unreadable() -> crate::Ungraded {
    Outcome::Unreadable.because("it holds no list of axioms or facts")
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
    let line = item(line).unwrap_or(line).trim_start_matches(['-', '*', '•', ' ']);
    let all = problem.split(line).into_iter().map(str::trim).filter(|it| !it.starts_with("```"));
    all.map(|it| it.trim_matches(['`', '*', '$'])).filter(|it| !it.is_empty()).collect()
}

/// Whether a text that is no axiom is meant as an entry, and is not talk about the `goal`.
fn is_invention(text: &str, goal: &str, problem: &mut dyn Problem) -> bool {
    let key = |text: &str, problem: &dyn Problem| {
        problem.canonical(&text.replace('⊑', "SubClassOf")).unwrap_or_else(|| words(text).join(" "))
    };
    let is_group = text.starts_with('{') && text.contains('}') && text.contains(char::is_numeric);
    is_group
        || problem.leading(text).is_some_and(|it| {
            problem.quoted(it).is_none() && key(it, problem) != key(goal, problem)
        })
}

/// Whether a text is not a statement with more words after it, other than in brackets.
fn is_bare(text: &str, problem: &mut dyn Problem) -> bool {
    let after = problem.leading(text).and_then(|it| text.get(it.len()..));
    !after.is_some_and(|it| it.trim_start().starts_with(char::is_alphabetic))
}

/// Whether a line is a sentence that has no entry, and neither denies a set nor adds to it.
fn is_remark(line: &str, goal: &str, problem: &mut dyn Problem) -> bool {
    let (own, all) = (words(line), statements(line, problem));
    line.ends_with('.')
        && own.len() > 3
        && item(line).is_none()
        && !line.contains(char::is_numeric)
        && !has(&own, "wrong incorrect invalid insufficient")
        && !alters_set(line, &[], true, goal, problem)
        && !all.iter().any(|it| problem.quoted(it).is_some() || is_invention(it, goal, problem))
}

/// In text a set is numbers in brackets, a line of numbers, or axioms up to a blank line. Where
/// `one` set is asked for, the items of a list that have a number each are its members.
pub(super) fn sets(
    prediction: &Prediction,
    goal: &str,
    one: bool,
    problem: &mut dyn Problem,
) -> Result<Vec<Set>> {
    let mut sets = Vec::new();
    match body(prediction)? {
        Ok(Value::Array(all)) if all.first().is_some_and(Value::is_array) => {
            let members =
                |it: &'_ Value| it.as_array().cloned().unwrap_or_else(|| vec![it.clone()]);
            sets.extend(all.iter().map(|it| Set::of_values(&members(it), problem)));
        }
        Ok(Value::Array(values)) => sets.push(Set::of_values(&values, problem)),
        Ok(_) => return Err(unreadable()),
        Err(text) => {
            let (mut open, mut is_meant, mut room) = (Set::default(), false, MOST_SPANNED);
            let mut lines = Vec::from_iter(text.lines().map(str::trim_end).chain([""]));
            lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
            let is_item = |at: usize| one && lines.get(at).is_some_and(|it| item(it).is_some());
            for (at, &line) in lines.iter().enumerate() {
                // Blank lines may space out the items of one set, and a remark may close it.
                if at > 0
                    && is_item(at - 1)
                    && (line.is_empty() && is_item(at + 1) || is_remark(line, goal, problem))
                {
                    continue;
                }
                let own = item(line).unwrap_or(line);
                let groups = number_groups(own, &mut room);
                let follows_set = !sets.is_empty() || !open.axioms.is_empty();
                if alters_set(own, &groups, follows_set, goal, problem) {
                    return Err(
                        Outcome::Unreadable.because("the words around a set deny it or add to it")
                    );
                }
                if let ([only], Some(_)) = (&groups[..], item(line))
                    && one
                    && only.len() == 1
                    && !line.contains(['{', '['])
                {
                    (open, is_meant) = (open.with_values(only, problem), true);
                    continue;
                }
                if line.trim().is_empty() || !groups.is_empty() {
                    // A paragraph with no statement in it is chatter.
                    sets.extend(Some(std::mem::take(&mut open)).filter(|_| is_meant));
                    sets.extend(groups.iter().map(|it| Set::of_values(it, problem)));
                    is_meant = false;
                    continue;
                }
                let reasons = has(&words(line), "so therefore thus hence");
                for statement in
                    statements(line, problem).into_iter().filter(|it| !it.ends_with(':'))
                {
                    let axiom = problem.quoted(statement);
                    is_meant = is_meant
                        || axiom.is_some()
                        || !reasons
                            && is_bare(statement, problem)
                            && is_invention(statement, goal, problem);
                    open.add(axiom, statement);
                }
            }
        }
    }
    sets.sort_unstable();
    sets.dedup();
    if sets.is_empty() { Err(unreadable()) } else { Ok(sets) }
}

/// Whether a line denies its bracketed sets or names an axiom beside them, or adds one in words to
/// a set before it.
fn alters_set(
    line: &str,
    groups: &[Vec<Value>],
    follows_set: bool,
    goal: &str,
    problem: &mut dyn Problem,
) -> bool {
    const ADDING: [&str; 7] = ["and", "or", "plus", "also", "with", "too", "as well"];
    let mut rest = String::new();
    if groups.is_empty() {
        let own = words(line);
        let adds = has(&own[..own.len().min(1)], "and or")
            || has(&own, "plus also too well add")
            || has(&own, "further addition additional additionally") && !has(&own, "no not t");
        if !follows_set || !adds || problem.quoted(line.trim()).is_some() {
            return false;
        }
        rest += line;
    } else if let Some(start) = line.find(['{', '[']) {
        // What stands before a colon is a label.
        let lead = line[..start].rsplit(':').next().unwrap_or_default().trim_start();
        let end = line.rfind(['}', ']']).map_or(line.len(), |at| at + 1);
        let after = words(&line[end..]);
        let denying = "not t never cannot wrong incorrect invalid insufficient fails";
        let is_turned_down = words(line).first().is_some_and(|it| it == "not");
        if is_turned_down
            || has(&words(lead), denying)
            || has(&after[..after.len().min(3)], denying)
        {
            return true;
        }
        rest += lead;
        let mut room = MOST_SPANNED;
        for part in line[start..].split_inclusive(['}', ']']) {
            let is_set = !number_groups(part, &mut room).is_empty();
            rest += " and ";
            rest += part.rsplit_once(['{', '[']).filter(|_| is_set).map_or(part, |it| it.0);
        }
    }
    let listed = Set::of_values(&groups.concat(), problem).axioms;
    let is_new = |axiom: AxiomId| !listed.contains(&axiom);
    let parts = ADDING
        .iter()
        .fold(format!(" {rest} "), |text, it| text.replace(&format!(" {it} "), " \n "));
    let own = FxHashSet::from_iter(groups.iter().flatten().filter_map(Value::as_u64));
    // "(2 axioms)" counts them.
    let rest = rest.replace(&format!("({} axioms)", own.len()), "");
    let mut numbers = outside_atoms(&rest).flat_map(words).filter_map(|it| it.parse::<u64>().ok());
    numbers.any(|it| !own.contains(&it))
        || parts
            .lines()
            .map(|it| it.trim_matches([' ', ',', ';', '`', '*', '$']))
            .any(|it| problem.quoted(it).map_or_else(|| is_invention(it, goal, problem), is_new))
}

/// The stretches of a text that are not the arguments of an atom.
fn outside_atoms(text: &str) -> impl Iterator<Item = &str> {
    text.split(')').map(|part| match part.rsplit_once('(') {
        Some((before, _)) if before.ends_with(char::is_alphanumeric) => before,
        _ => part,
    })
}

/// The sets of a line like `{1, 4} and {2}`, `axioms 1, 4 and 5.` or `Justification 2: 1-3`.
fn number_groups(line: &str, room: &mut u64) -> Vec<Vec<Value>> {
    let is_title = |text: &str| {
        let stems =
            words(text).into_iter().map(|it| it.trim_end_matches(char::is_numeric).to_owned());
        let titles = "the one another minimal justification repair set option alternative solution";
        stems.into_iter().all(|it| it.len() <= 1 || has(&[it], titles))
    };
    let titled = line.split_once(':').or(line.split_once(" is ")).filter(|it| is_title(it.0));
    let groups = line.split(['{', '[']).skip(1).filter_map(|it| Some(it.split_once(['}', ']'])?.0));
    groups.chain([titled.map_or(line, |it| it.1)]).filter_map(|it| numbers(it, room)).collect()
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
            is_range = !found.is_empty();
        } else if !FILLERS.split(' ').any(|it| word.trim_end_matches('s').eq_ignore_ascii_case(it))
        {
            let last: u64 = word.parse().ok()?;
            let first = if std::mem::take(&mut is_range) { found.pop()? } else { last };
            *room = room.checked_sub(last.checked_sub(first)?)?;
            found.extend(first..=last);
        }
    }
    (!found.is_empty() && !is_range).then(|| found.into_iter().map(Value::from).collect())
}

/// A fact of a list, with its score if it has one.
pub(super) type Entry = (String, Option<f64>);

/// The facts in the order in which they are listed, but for those under a heading that denies them.
pub(super) fn facts(prediction: &Prediction, problem: &mut dyn Problem) -> Result<Vec<Entry>> {
    let number = |it: &Value| {
        it.as_f64().or_else(|| it.as_str()?.parse().ok().filter(|it: &f64| it.is_finite()))
    };
    let entry = |value: &Value| {
        let (fact, score) = match value {
            Value::String(fact) => return Some((fact.clone(), None)),
            Value::Array(pair) => (pair.first()?, pair.get(1)?),
            other => (other.get("fact")?, other.get("score")?),
        };
        Some((fact.as_str()?.to_owned(), Some(number(score)?)))
    };
    let entries: Option<Vec<_>> = match body(prediction)? {
        Ok(Value::Array(values)) => values.iter().map(entry).collect(),
        Ok(Value::Object(scores)) => {
            scores.into_iter().map(|it| Some((it.0, Some(number(&it.1)?)))).collect()
        }
        Ok(_) => None,
        Err(text) => Some(listed(text, problem).into_iter().map(|it| (it.into(), None)).collect()),
    };
    let mut facts = Vec::new();
    for (text, score) in entries.ok_or_else(unreadable)? {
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
    Ok(facts)
}

/// The statements of a text, without its headings and what those deny.
fn listed<'t>(text: &'t str, problem: &mut dyn Problem) -> Vec<&'t str> {
    let (mut found, mut is_denied) = (Vec::new(), false);
    for line in text.lines().map(str::trim) {
        let bare = line.trim_matches(['#', '*', ':', ' ']);
        let is_marked = line.starts_with('#') || line.ends_with([':', '*']);
        let (title, rest) = match bare.split_once(": ").or(bare.split_once(":** ")) {
            Some((title, rest)) if is_denying_heading(title) && !title.contains('(') => {
                (Some(title), rest)
            }
            _ if !is_marked => (None, line),
            _ if statements(bare, problem)
                .first()
                .is_some_and(|it| problem.leading(it).is_some()) =>
            {
                (None, bare)
            }
            _ => (Some(bare), ""),
        };
        // A title with something after it speaks of that line alone.
        match title {
            Some(title) if rest.is_empty() => is_denied = is_denying_heading(title),
            None if !is_denied => found.extend(statements(rest, problem)),
            _ => {}
        }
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
