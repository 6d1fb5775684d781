//! The records of a file: a JSON array, JSON lines, or one object whose keys are the ids.

use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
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
    if let Some(items) = text.strip_prefix('[') {
        values(items, &mut push);
    } else if text.lines().take(2).all(|line| line.trim_end() != "{") && !is_one_value(text) {
        text.lines().map(str::trim).filter(|it| !is_blank(it)).for_each(push);
    } else {
        values(text, &mut push);
    }
    if let [only] = &records[..]
        && let Ok(Members(members)) = serde_json::from_str(only.json)
        && !members.iter().any(|it| is_record(&it.0))
    {
        return members
            .into_iter()
            .map(|it| Record { json: it.1.get(), key: Some(it.0) })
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

/// An object's members in their written order, repeats included.
pub(super) struct Members<'a>(pub Vec<(String, &'a RawValue)>);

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
                    .collect::<Result<_, _>>()
                    .map(Members)
            }
        }
        deserializer.deserialize_map(Each)
    }
}
