//! A file of predictions, read beside the tasks so that a wrong pairing is refused.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;
use whycert_audit::require_distinct_keys;
use whycert_syntax::{Error, Place};

use super::completion::{self, after_prompt};
use super::copies::{Goals, asks, quotes};
use super::fields::{self, Fields, IDS, Output, Reader, RecordError};
use super::records::{self, Members, Record};
use super::{Entry, Predictions, Tasks, from_json, id_text};
use crate::batch::Positions;
use crate::{Kind, Language, Prediction, Task};

/// Stands for a record's key, in a file that is one object.
const KEY: &str = "the record's key";
/// The fields that may hold the prompt.
const PROMPTS: [&str; 4] = ["prompt", "input", "inputs", "input_text"];

struct Row<'a> {
    record: &'a Record<'a>,
    /// Empty unless the record is an object.
    members: Members<'a>,
}

impl Row<'_> {
    fn id(&self, field: &str) -> Option<String> {
        if field == KEY { self.record.key.clone() } else { id_text(self.members.at(field)?) }
    }

    fn string(&self, field: &str) -> Option<String> {
        from_json(self.members.get(field)?.get()).ok()
    }
}

pub(super) fn read(
    text: &str,
    file: &Path,
    tasks: &Tasks,
    named: &Fields,
) -> Result<Predictions, Error> {
    let paths = || [&named.id, &named.text, &named.answer].into_iter().flatten();
    let is_named = |key: &str| paths().any(|it| it == key || it.split('.').next() == Some(key));
    let records = records::split(text, |key| fields::is_known(key) || is_named(key));
    let rows: Vec<Row> = records
        .par_iter()
        .map(|record| Row { record, members: Members::of(record.json) })
        .collect();
    let mut seen = FxHashSet::default();
    let names: Vec<&str> =
        rows.iter().flat_map(|it| it.members.names()).filter(|&it| seen.insert(it)).collect();
    let refuse = |place: Place, why: &str| {
        let listed: Vec<_> = names.iter().map(|it| format!("`{}`", it.escape_debug())).collect();
        match listed.is_empty() {
            true => place.error(why),
            false => place.error(format!("{why}. The fields are {}", listed.join(", "))),
        }
    };
    if rows.is_empty() {
        return Err(Place::file(file).error("this holds no prediction"));
    }
    if let Some(path) = paths().find(|path| rows.iter().all(|it| it.members.at(path).is_none())) {
        return Err(refuse(Place::file(file), &format!("no record has the field `{path}`")));
    }
    let positions = Positions::of(tasks);
    let id_field = id_field(&rows, &names, &positions, tasks, named)
        .map_err(|why| refuse(Place::file(file), &why))?;
    let members = Vec::from_iter(rows.iter().map(|it| &it.members));
    let reader = Reader::new(named, &tasks.fields, &names, &members);
    let goals = id_field.is_none().then(|| Goals::of(tasks.entries.iter().filter_map(Entry::read)));
    let read = |(position, row): (usize, &Row)| {
        let id = id_field.and_then(|it| row.id(it));
        let position = if id_field.is_some() {
            id.as_ref().and_then(|it| positions.get(it))
        } else {
            Some(position)
        };
        let task = position.and_then(|it| tasks.entries[it].read());
        let is_vouched = named.id.is_some() || named.by_position;
        let checked = task.filter(|_| !is_vouched);
        let foreign = |task| {
            let other = || field_with_other_goal(row, task, goals.as_ref()?, named);
            foreign_field(row, task, id.is_none()).or_else(other).map(str::escape_debug)
        };
        let result = match checked.and_then(foreign) {
            Some(field) => Err(RecordError::Ambiguous(format!(
                "`{field}` is not that of the task that this record pairs with; if the pairing is \
                 right, say so with --id-field or --by-position"
            ))),
            None => prediction(row, &reader, task),
        };
        (id, result)
    };
    let results: Vec<_> = rows.par_iter().enumerate().map(read).collect();
    let (mut lines, mut entries, mut first_fault) = (records::Lines::new(text), Vec::new(), None);
    for (record, (id, result)) in records.iter().zip(results) {
        let mut place = || Place::line(file, lines.of(record));
        entries.push(match result {
            Ok(prediction) => Entry::Read(Prediction { id, ..prediction }),
            Err(RecordError::Ambiguous(why)) => return Err(refuse(place(), &why)),
            Err(RecordError::Unreadable(why)) => {
                let why = format!("this is not a prediction: {why}");
                let hint = "name the model's field with --text-field or --answer-field";
                first_fault.get_or_insert_with(|| refuse(place(), &format!("{why}; {hint}")));
                Entry::Unreadable { id, why: place().error(why).to_string() }
            }
        });
    }
    match first_fault.filter(|_| entries.iter().all(|it| it.read().is_none())) {
        Some(error) => Err(error),
        None => Ok(Predictions { entries }),
    }
}

/// The field that pairs records with tasks; none if their positions do.
fn id_field<'a>(
    rows: &[Row],
    names: &[&str],
    positions: &Positions,
    tasks: &Tasks,
    named: &'a Fields,
) -> Result<Option<&'a str>, String> {
    let hint = "name the field that holds the task's id with --id-field";
    let mut present: Vec<&str> = match &named.id {
        _ if named.by_position => Vec::new(),
        Some(field) => vec![field],
        None => IDS.into_iter().filter(|it| names.contains(it)).chain([KEY]).collect(),
    };
    present.retain(|field| named.id.is_some() || rows.iter().any(|it| it.id(field).is_some()));
    let task = |row: &Row, field: &str| positions.get(&row.id(field)?);
    let mut fitting =
        present.iter().filter(|field| rows.iter().any(|it| task(it, field).is_some()));
    if let Some(&field) = fitting.next() {
        let differs = |other: &&&str| {
            rows.iter().any(|it| task(it, other).is_some_and(|own| Some(own) != task(it, field)))
        };
        if let Some(other) = fitting.find(differs) {
            return Err(format!("`{field}` and `{other}` name different tasks; {hint}"));
        }
        let has = |id: usize| rows.iter().any(|it| it.id(field) == Some(id.to_string()));
        let count = tasks.entries.len();
        if positions.get("0").is_some()
            && positions.get(&count.to_string()).is_none()
            && has(count)
            && !has(0)
        {
            return Err(format!("`{field}` counts from 1, and the tasks' ids from 0"));
        }
        return Ok(Some(field));
    }
    if let Some(field) = present.first() {
        let own = tasks.entries.first().and_then(|it| it.id(|it| Some(&it.id))).unwrap_or_default();
        return Err(format!("`{field}` is never the id of a task, such as {own:?}; {hint}"));
    }
    let may_be_id = |name: &&&str| {
        let mut seen = FxHashSet::default();
        let mut is_new = |row: &Row| row.id(name).is_some_and(|id| seen.insert(id));
        let is_word =
            |row: &Row| row.string(name).is_some_and(|it| !it.contains(char::is_whitespace));
        let is_output = fields::is_known(name)
            || [&named.text, &named.answer].iter().any(|it| it.as_deref() == Some(**name));
        match fields::looks_like_id(name) {
            true => rows.iter().any(|it| it.members.at(name).is_some_and(|it| !it.is_null())),
            false => {
                !is_output
                    && rows.len() > 1
                    && rows.iter().all(|it| is_new(it) && (is_word(it) || task(it, name).is_some()))
            }
        }
    };
    if let Some(name) = names.iter().find(may_be_id).filter(|_| !named.by_position) {
        let name = name.escape_debug();
        return Err(format!("`{name}` may be an id; {hint}, or pass --by-position"));
    }
    match (rows.len(), tasks.entries.len()) {
        (own, wanted) if own == wanted => Ok(None),
        (own, wanted) => Err(format!(
            "records pair by position only if there is one for each task, and there are {own} for \
             {wanted}; {hint}"
        )),
    }
}

/// A field that was copied from some other task than this.
fn foreign_field(row: &Row, task: &Task, is_by_position: bool) -> Option<&'static str> {
    let fits = |field: &str, own: &str| {
        let is_raw = task.language != Language::Triples || own.contains("(\"");
        let (theory, goal) = if is_raw { (&*task.theory, &*task.goal) } else { task.wording() };
        let is_goal = || asks(own, (theory, goal), task);
        match field {
            // English cannot be compared with triples, so only an id can vouch for it.
            _ if !is_raw && (task.english.is_none() || goal.is_empty()) => {
                !is_by_position || !fields::is_prose(own)
            }
            "goal" | "question" | "query" => is_goal(),
            "theory" | "context" => quotes(own, theory),
            _ if !is_by_position || !fields::is_prose(own) => true,
            _ if task.prompt.as_ref().is_some_and(|it| quotes(own, it)) => true,
            "prompt" => quotes(own, theory) && (task.kind == Kind::Rank || is_goal()),
            _ => task.kind == Kind::Rank || is_goal(),
        }
    };
    let copied = "goal question query theory context prompt input statement hypothesis";
    copied.split(' ').find(|field| row.string(field).is_some_and(|own| !fits(field, &own)))
}

/// A field of any name that asks about another task's goal. What a model said does not count.
fn field_with_other_goal<'r>(
    row: &'r Row,
    task: &Task,
    goals: &Goals,
    named: &Fields,
) -> Option<&'r str> {
    row.members.names().find(|&name| {
        let is_output = fields::is_known(name)
            || fields::looks_like_output(name)
            || [&named.text, &named.answer].iter().any(|it| it.as_deref() == Some(name));
        let asked = match row.members.at(name) {
            Some(Value::String(text)) if !is_output => Some(text),
            Some(Value::Array(turns)) => completion::request(turns),
            _ => None,
        };
        asked.is_some_and(|it| goals.has_other(&it, task))
    })
}

fn prediction(row: &Row, reader: &Reader, task: Option<&Task>) -> Result<Prediction, RecordError> {
    require_distinct_keys(row.record.json).map_err(RecordError::Unreadable)?;
    let output = match row.members.0.is_empty() {
        true => bare(from_json(row.record.json).map_err(RecordError::Unreadable)?)?,
        false => reader.output(&row.members)?,
    };
    let (mut answer, mut text) = match (output.answer, output.text) {
        (Value::String(text), None) if fields::is_prose(&text) => (Value::Null, text),
        (answer, text) => (answer, text.unwrap_or_default()),
    };
    if let Some(task) = task {
        // A `prompt` may also be the name of one, or the theory alone.
        let is_whole = |it: &String| {
            (output.may_echo && text.trim_start().starts_with(it.trim()))
                || (it.len() > task.theory.len() + task.goal.len() && fields::is_prose(it))
        };
        let own = PROMPTS.iter().filter_map(|it| row.string(it)).filter(is_whole);
        let rests = own.map(|it| after_prompt(&text, &it));
        let rests = rests.chain(task.prompt.iter().map(|it| after_prompt(&text, it)));
        let rest = rests.flatten().map(str::len).min();
        text.drain(..rest.map_or(0, |it| text.len() - it));
        if output.may_be_gold && task.kind == Kind::Entailed && !text.is_empty() {
            answer = Value::Array(vec![answer, text.clone().into()]);
        }
        if output.may_echo && completion::poses(&text, task) {
            return Err(RecordError::Ambiguous(
                "the text seems to repeat the prompt, and where that ends is not known; add the \
                 field `prompt`, or put the model's own words in `completion`"
                    .into(),
            ));
        }
    }
    Ok(Prediction { id: None, answer, text })
}

/// A record that is no object with fields.
fn bare(value: Value) -> Result<Output, RecordError> {
    if value.is_object() {
        return Err(RecordError::Unreadable("it has no field".into()));
    }
    if !completion::is_reply(&value) {
        return Ok(Output { answer: value, ..Output::default() });
    }
    let may_echo = value[0]["generated_text"].is_string();
    let text =
        completion::text(value).map_err(|why| RecordError::Unreadable(format!("it {why}")))?;
    Ok(Output { text: Some(text), may_echo, ..Output::default() })
}
