//! Files of tasks and of predictions, as they are published.

mod completion;
mod copies;
mod fields;
mod predictions;
mod records;
mod tasks;

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use whycert_syntax::{Error, Place, read_text};

use crate::{Prediction, Task};
pub(crate) use completion::after_prompt;
pub use fields::Fields;
use records::{Members, Record};

/// The data sets whose files are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum Format {
    /// Our own: a task a line.
    Whycert,
    /// Closed world, in English or in triples.
    RuleTaker,
    /// As RuleTaker, but in an open world unless the ids say `CWA`.
    ProofWriter,
    /// Open world, in English about made-up or real kinds.
    ProntoQa,
    /// Propositional rules, in a closed world.
    SimpleLogic,
    /// Which of two kinds someone is, in PrOntoQA's English.
    ProsQa,
}

/// One record of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry<T> {
    /// It was read.
    Read(T),
    /// It was not.
    Unreadable {
        /// Its id, if that much could be made out.
        id: Option<String>,
        /// Its line, and the cause.
        why: String,
    },
}

impl<T> Entry<T> {
    /// The item, if it was read.
    pub fn read(&self) -> Option<&T> {
        if let Entry::Read(item) = self { Some(item) } else { None }
    }

    pub(crate) fn id<'a>(&'a self, own: impl FnOnce(&'a T) -> Option<&'a str>) -> Option<&'a str> {
        match self {
            Entry::Read(item) => own(item),
            Entry::Unreadable { id, .. } => id.as_deref(),
        }
    }
}

/// A data set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tasks {
    /// In the order of the file. A record with several questions gives several.
    pub entries: Vec<Entry<Task>>,
    /// The fields of its first records. In a prediction, these may be copies of the gold.
    fields: Vec<String>,
}

/// The output of one run of a reasoner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Predictions {
    /// In the order of the file.
    pub entries: Vec<Entry<Prediction>>,
}

impl Tasks {
    /// Reads a file, gzipped or not. Without a `format`, the fields of its records tell.
    pub fn load(path: &Path, format: Option<Format>) -> Result<Tasks, Error> {
        Tasks::parse(&read_text(path)?, format, path)
    }

    /// Errors cite `name`, and theory files are looked for beside it. It is an error only if no
    /// record at all can be read.
    pub fn parse(text: &str, format: Option<Format>, name: &Path) -> Result<Tasks, Error> {
        let records = records::split(text, tasks::is_field);
        let format = format.or_else(|| tasks::detect(&records)).unwrap_or(Format::Whycert);
        let folder = name.parent().unwrap_or(name);
        let read = |(position, record)| tasks::read(record, position, format, folder);
        let results: Vec<_> = records.par_iter().enumerate().map(read).collect();
        let (mut tasks, mut lines) = (Tasks::default(), records::Lines::new(text));
        let mut first_fault = None;
        for (record, result) in records.iter().zip(results) {
            tasks.entries.extend(result.unwrap_or_else(|why| {
                let place = Place::line(name, lines.of(record));
                let error = place.error(format!("this is not a task: {why}"));
                let entry = Entry::Unreadable { id: tasks::id(record), why: error.to_string() };
                first_fault.get_or_insert(error);
                vec![entry]
            }));
        }
        if tasks.readable().next().is_none() {
            return Err(
                first_fault.unwrap_or_else(|| Place::file(name).error("this holds no task"))
            );
        }
        for record in records.iter().take(tasks::SAMPLE) {
            tasks.fields.extend(Members::of(record.json).names().map(Into::into));
        }
        tasks.fields.sort_unstable();
        tasks.fields.dedup();
        Ok(tasks)
    }

    /// The tasks that were read.
    pub fn readable(&self) -> impl Iterator<Item = &Task> + Clone {
        self.entries.iter().filter_map(Entry::read)
    }
}

impl Task {
    /// Reads one record that holds one question. Theory files are relative to the current folder.
    pub fn from_json(text: &str, format: Option<Format>) -> Result<Task, Error> {
        let name = Path::new("task");
        match <[_; 1]>::try_from(Tasks::parse(text, format, name)?.entries) {
            Ok([Entry::Read(task)]) => Ok(task),
            _ => Err(Place::file(name).error("this holds several tasks")),
        }
    }
}

impl Predictions {
    /// Reads a file, gzipped or not, of predictions for these tasks.
    pub fn load(path: &Path, tasks: &Tasks, fields: &Fields) -> Result<Predictions, Error> {
        Predictions::parse(&read_text(path)?, path, tasks, fields)
    }

    /// Errors cite `name`. It is an error if no record can be read, if none pairs with a task, or
    /// if it is not clear which fields are the model's and which task a record answers.
    pub fn parse(
        text: &str,
        name: &Path,
        tasks: &Tasks,
        fields: &Fields,
    ) -> Result<Predictions, Error> {
        predictions::read(text, name, tasks, fields)
    }
}

impl FromIterator<Task> for Tasks {
    fn from_iter<I: IntoIterator<Item = Task>>(tasks: I) -> Tasks {
        Tasks { entries: tasks.into_iter().map(Entry::Read).collect(), fields: Vec::new() }
    }
}

impl FromIterator<Prediction> for Predictions {
    fn from_iter<I: IntoIterator<Item = Prediction>>(predictions: I) -> Predictions {
        Predictions { entries: predictions.into_iter().map(Entry::Read).collect() }
    }
}

/// An id is a string or a number.
fn id_text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Reads a record or a part of one. The position in an error would be relative to that, so it is
/// left out.
fn from_json<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| {
        let message = error.to_string();
        message.rsplit_once(" at line ").map_or(&*message, |it| it.0).into()
    })
}
