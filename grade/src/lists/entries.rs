//! The sets, facts and rankings of a prediction, from JSON or from text.

use serde_json::Value;
use whycert_certs::AxiomId;

use crate::answer::own_part;
use crate::denial::{has, words};
use crate::problem::Problem;
use crate::ungraded::Result;
use crate::{Outcome, Prediction};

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
        let mut set = Set::default();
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

/// The statements of a line, without its bullet or number. A heading or a code fence has none.
fn statements<'t>(line: &'t str, problem: &dyn Problem) -> Vec<&'t str> {
    let line = line.trim().trim_matches(['$', '*']);
    let unnumbered =
        line.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(['.', ')', ':']);
    let line = unnumbered.unwrap_or(line).trim_start_matches(['-', '*', '•', ' ']);
    let is_statement = |it: &&str| !it.is_empty() && !it.ends_with(':') && !it.starts_with("```");
    problem
        .split(line)
        .into_iter()
        .map(str::trim)
        .filter(is_statement)
        .map(|it| it.trim_matches(['`', '*', '$']))
        .filter(|it| !it.is_empty())
        .collect()
}

/// In text a set is numbers in brackets, a line of numbers, or axioms up to a blank line.
pub(super) fn sets(prediction: &Prediction, problem: &mut dyn Problem) -> Result<Vec<Set>> {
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
            let mut open = Set::default();
            for line in text.lines().chain([""]) {
                let groups = number_groups(line);
                let follows_set = !sets.is_empty() || !open.axioms.is_empty();
                if alters_set(line, &groups, follows_set, problem) {
                    return Err(
                        Outcome::Unreadable.because("the words around a set deny it or add to it")
                    );
                }
                if (line.trim().is_empty() || !groups.is_empty()) && open != Set::default() {
                    sets.push(std::mem::take(&mut open));
                }
                for statement in statements(line, problem).into_iter().filter(|_| groups.is_empty())
                {
                    open.add(problem.quoted(statement), statement);
                }
                sets.extend(groups.iter().map(|it| Set::of_values(it, problem)));
            }
            // A paragraph with no axiom in it is chatter.
            sets.retain(|set| !set.axioms.is_empty());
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
    problem: &mut dyn Problem,
) -> bool {
    const ADDING: [&str; 7] = ["and", "or", "plus", "also", "with", "too", "as well"];
    let mut rest = String::new();
    if groups.is_empty() {
        let own = words(line);
        let adds = has(&own[..own.len().min(1)], "and or") || has(&own, "plus also too well add");
        if !follows_set || !adds || problem.quoted(line.trim()).is_some() {
            return false;
        }
        rest += line;
    } else if let Some(start) = line.find(['{', '[']) {
        // What stands before a colon, or numbers the line, is a label.
        let lead = line[..start].rsplit(':').next().unwrap_or_default().trim_start();
        let unnumbered = lead.trim_start_matches(char::is_numeric).strip_prefix(['.', ')']);
        let end = line.rfind(['}', ']']).map_or(line.len(), |at| at + 1);
        let after = words(&line[end..]);
        let denying = "not t never cannot wrong incorrect";
        if has(&words(lead), denying) || has(&after[..after.len().min(3)], denying) {
            return true;
        }
        rest += unnumbered.unwrap_or(lead);
        for part in line[start..].split_inclusive(['}', ']']) {
            let is_set = !number_groups(part).is_empty();
            rest += " and ";
            rest += part.rsplit_once(['{', '[']).filter(|_| is_set).map_or(part, |it| it.0);
        }
    }
    let listed = Set::of_values(&groups.concat(), problem).axioms;
    let is_new = |axiom: Option<AxiomId>| axiom.is_some_and(|it| !listed.contains(&it));
    let parts = ADDING
        .iter()
        .fold(format!(" {rest} "), |text, it| text.replace(&format!(" {it} "), " \n "));
    words(&rest).iter().filter_map(|it| it.parse().ok()).any(|it| is_new(problem.numbered(it)))
        || parts
            .lines()
            .map(|it| it.trim_matches([' ', ',', ';', '`', '*', '$']))
            .any(|it| !it.is_empty() && is_new(problem.quoted(it)))
}

/// The sets of a line like `{1, 4} and {2}` or `axioms 1, 4 and 5.`
fn number_groups(line: &str) -> Vec<Vec<Value>> {
    let numbers = |text: &str| {
        let is_sign = |it: char| it.is_whitespace() || ",.*$`\\#():".contains(it);
        let words = text.split(is_sign).filter(|it| !it.is_empty());
        let is_filler = |word: &&str| {
            let fillers =
                "and - axiom statement line fact rule sentence number remove delete drop the";
            fillers.split(' ').any(|it| word.trim_end_matches('s').eq_ignore_ascii_case(it))
        };
        let numbers =
            words.filter(|it| !is_filler(it)).map(|it| it.parse::<u64>().ok().map(Value::from));
        numbers.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
    };
    let groups =
        line.split(['{', '[']).skip(1).filter_map(|it| numbers(it.split_once(['}', ']'])?.0));
    groups.chain(numbers(line)).collect()
}

/// Each fact with its score. Without scores, an earlier one ranks higher.
pub(super) fn facts(prediction: &Prediction, problem: &dyn Problem) -> Result<Vec<(String, f64)>> {
    let number = |it: &Value| {
        it.as_f64().or_else(|| it.as_str()?.parse().ok().filter(|it: &f64| it.is_finite()))
    };
    let entry = |(position, value): (usize, &Value)| {
        let (fact, score) = match value {
            Value::String(fact) => return Some((fact.clone(), -(position as f64))),
            Value::Array(pair) => (pair.first()?, pair.get(1)?),
            other => (other.get("fact")?, other.get("score")?),
        };
        Some((fact.as_str()?.to_owned(), number(score)?))
    };
    let facts: Option<Vec<_>> = match body(prediction)? {
        Ok(Value::Array(values)) => values.iter().enumerate().map(entry).collect(),
        Ok(Value::Object(scores)) => {
            scores.into_iter().map(|it| Some((it.0, number(&it.1)?))).collect()
        }
        Ok(_) => None,
        Err(text) => {
            let all = text.lines().flat_map(|line| statements(line, problem));
            Some(
                all.zip(0..)
                    .map(|(fact, position)| (fact.to_owned(), -f64::from(position)))
                    .collect(),
            )
        }
    };
    facts.ok_or_else(unreadable)
}
