//! The records of a file: a JSON array, JSON lines, or one object whose keys are the ids.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// The text of one record, which may be no JSON.
pub(super) struct Record<'a> {
    pub json: &'a str,
    /// Its key, if the file is one object.
    pub key: Option<String>,
}

/// A record that is broken costs no other record.
pub(super) fn split<'a>(text: &'a str, is_record: impl Fn(&str) -> bool) -> Vec<Record<'a>> {
    let text = text.trim();
    let mut records = Vec::new();
    let mut push = |json| records.push(Record { json, key: None });
    // Each of several JSON lines may be a list.
    let is_lines = text.split_once('\n').is_some_and(|it| is_one_value(it.0));
    if let Some(items) = text.strip_prefix('[').filter(|_| !is_lines) {
        values(items, &mut push);
    } else if text.lines().take(2).all(|line| line.trim_end() != "{") && !is_one_value(text) {
        text.lines()
            .map(|it| it.trim().trim_end_matches(','))
            .filter(|it| !is_blank(it))
            .for_each(push);
    } else {
        values(text, &mut push);
    }
    if let [only] = &records[..]
        && let Ok(Members(members)) = serde_json::from_str(only.json)
        && !members.iter().any(|it| is_record(&it.0))
    {
        return members
            .into_iter()
            .map(|it| Record { json: it.1.get(), key: Some(it.0.into()) })
            .collect();
    }
    records
}

/// Comments and code fences are no records, and must not shift those that pair by position.
fn is_blank(line: &str) -> bool {
    line.is_empty() || ["#", "//", "```"].iter().any(|it| line.starts_with(it))
}

fn is_one_value(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// After a fault, this goes on at the next line that opens an object as deeply indented.
fn values<'a>(mut rest: &'a str, push: &mut impl FnMut(&'a str)) {
    loop {
        let start = rest.trim_start_matches([' ', '\t', '\n', '\r', ',', ']']);
        let indent = rest[..rest.len() - start.len()].rsplit('\n').next().unwrap_or_default();
        let end = match serde_json::Deserializer::from_str(start).into_iter::<&RawValue>().next() {
            None => return,
            Some(Ok(value)) => value.get().len(),
            Some(Err(error)) if error.is_eof() => start.len(),
            Some(Err(error)) => {
                let before: usize =
                    start.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
                let from = start[..before].rfind('\n').unwrap_or(0);
                start[from..].find(&format!("\n{indent}{{")).map_or(start.len(), |at| from + at)
            }
        };
        push(&start[..end]);
        rest = &start[end..];
    }
}

/// Finds the line of each record, in the order of the file.
pub(super) struct Lines<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        Lines { rest: text, line: 1 }
    }

    pub fn of(&mut self, record: &Record) -> usize {
        let (passed, rest) =
            self.rest.split_at(record.json.as_ptr().addr() - self.rest.as_ptr().addr());
        (self.rest, self.line) = (rest, self.line + passed.matches('\n').count());
        self.line
    }
}

/// An object's members in their written order, repeats included.
#[derive(Default)]
pub(super) struct Members<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Members<'a> {
    /// Empty unless the text is an object in which no name comes twice.
    pub fn of(json: &'a str) -> Members<'a> {
        let members: Members = serde_json::from_str(json).unwrap_or_default();
        let mut names: Vec<_> = members.names().collect();
        names.sort_unstable();
        if names.windows(2).any(|it| it[0] == it[1]) { Members::default() } else { members }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| &*it.0)
    }

    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The value of a field, or at a path such as `choices.0.text`.
    pub fn at(&self, path: &str) -> Option<Value> {
        let parse = |name| serde_json::from_str::<Value>(self.get(name)?.get()).ok();
        parse(path).or_else(|| {
            let (name, rest) = path.split_once('.')?;
            parse(name)?.pointer_mut(&format!("/{}", rest.replace('.', "/"))).map(Value::take)
        })
    }
}

/// A member's name, which is copied only if it has escapes.
#[derive(serde::Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de: 'a, 'a> serde::Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Each;
        impl<'de> Visitor<'de> for Each {
            type Value = Members<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<'de>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .map(|member| member.map(|(Name(name), value)| (name, value)))
                    .collect::<Result<_, _>>()
                    .map(Members)
            }
        }
        deserializer.deserialize_map(Each)
    }
}
