//! The sets of axioms that a prediction claims, from JSON or from text.

use serde_json::Value;
use whycert_audit::{Sort, has};
use whycert_certs::AxiomId;

use super::body::{body, item, statements, unread_words, unreadable};
use super::framing::{is_frame, misnomer, without};
use crate::denial::words;
use crate::problem::Problem;
use crate::ungraded::Result;
use crate::{Kind, Outcome, Prediction};

/// How many numbers the ranges of one answer may span. A further range is not read.
const MOST_SPANNED: u64 = 100_000;

const REMOVING: &str = "remove|delete|drop";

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
