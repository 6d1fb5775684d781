//! Which fields of a record hold the model's answer and text.
//!
//! Evaluation scripts copy a data set's record and add the model's output to it. So a field with a
//! name that data sets use is the model's only in a record that holds nothing else.

use serde_json::Value;
use serde_json::value::RawValue;

use super::copies::quotes;
use super::records::Members;
use super::{completion, from_json};
use crate::answer::Answer;

pub(super) const IDS: [&str; 5] = ["id", "task_id", "custom_id", "idx", "index"];
const MODEL_ANSWERS: [&str; 4] = ["predicted_answer", "predicted_label", "prediction", "pred"];
const MODEL_TEXTS: [&str; 8] = [
    "predicted_reasoning",
    "completion",
    "output",
    "response",
    "generation",
    "generated_text",
    "choices",
    "messages",
];
/// Data sets for fine-tuning keep their gold under these of [`MODEL_TEXTS`].
const GOLD_TEXTS: [&str; 3] = ["output", "response", "messages"];
/// The names that both data sets and models use.
const SHARED_ANSWERS: [&str; 3] = ["solution", "answer", "label"];
const SHARED_TEXTS: [&str; 6] =
    ["proof", "reasoning", "chain_of_thought", "explanation", "steps", "text"];

/// The fields of a prediction, where the usual names do not find them. A field inside another has
/// a path such as `choices.0.message`.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Fields {
    /// The field of a prediction that holds its task's id
    #[arg(long = "id-field", value_name = "FIELD")]
    pub id: Option<String>,
    /// The field that holds the model's reasoning, or its whole completion
    #[arg(long = "text-field", value_name = "FIELD")]
    pub text: Option<String>,
    /// The field that holds the model's answer
    #[arg(long = "answer-field", value_name = "FIELD")]
    pub answer: Option<String>,
    /// Pair predictions with tasks in order, whatever their fields
    #[arg(long, conflicts_with = "id")]
    pub by_position: bool,
}

/// Why a record gives no prediction.
pub(super) enum RecordError {
    /// It counts as wrong.
    Unreadable(String),
    /// Reading it would be a guess, so the file is refused.
    Ambiguous(String),
}

/// What the model said in one record.
#[derive(Default)]
pub(super) struct Output {
    pub answer: Value,
    pub text: Option<String>,
    /// The text is of a kind that starts with the prompt unless that was turned off.
    pub may_echo: bool,
    /// The answer has a name that data sets use, so it must not overrule the text.
    pub may_be_gold: bool,
}

pub(super) fn is_known(name: &str) -> bool {
    [&IDS[..], &MODEL_ANSWERS, &MODEL_TEXTS, &SHARED_ANSWERS, &SHARED_TEXTS]
        .iter()
        .any(|it| it.contains(&name))
}

/// Whether the record has a model's output beside a field that may be gold.
fn copies_gold(record: &Members) -> bool {
    let has = |names: &[&str]| record.names().any(|it| names.contains(&it));
    (has(&MODEL_ANSWERS) || has(&MODEL_TEXTS)) && (has(&SHARED_ANSWERS) || has(&SHARED_TEXTS))
}

/// The words of `modelOutput`, `model_output` or `model output`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|it: char| !it.is_alphabetic()).map(Into::into).collect()
}

pub(super) fn looks_like_id(name: &str) -> bool {
    let endings = ["id", "idx", "index", "uid", "uuid", "guid", "qid", "key"];
    words(name).last().is_some_and(|it| endings.contains(&&**it))
}

/// Whether a word of a field's name starts with one of these.
fn has_stem(name: &str, stems: &str) -> bool {
    words(name).iter().any(|word| stems.split(' ').any(|it| word.starts_with(it)))
}

/// Whether a field's name says that it is an id, gold, or a setting of the run.
fn is_bookkeeping(name: &str) -> bool {
    has_stem(name, "gold target expected reference true truth correct token config param format")
        || looks_like_id(name)
}

pub(super) fn looks_like_output(name: &str) -> bool {
    has_stem(name, "output resp generat completion pred reply reasoning rationale cot answer guess")
        && !is_bookkeeping(name)
}

/// Whether a field beside `text` could be what a model said, or what is left of its failure.
fn could_be_prediction(name: &str, value: Value, text: &str) -> bool {
    let is_label = |it: &Value| Answer::of_value(it, &[]).label().is_some();
    match value {
        Value::Number(_) => looks_like_output(name) && is_label(&value),
        value => match completion::text(value) {
            Ok(own) if !own.is_empty() && own.trim() == text.trim() => false,
            Ok(own) => looks_like_output(name) || is_label(&own.into()),
            Err(_) => looks_like_output(name),
        },
    }
}

/// Reads the records of one file.
pub(super) struct Reader<'a> {
    pub named: &'a Fields,
    /// The fields that the tasks' own records have.
    pub task_fields: &'a [String],
    /// Some record [`copies_gold`], so one with no output is a failure of the model.
    pub has_gold: bool,
    /// The file's fields that hold a model's text. The first is the output of every record.
    texts: Vec<&'static str>,
    /// The file's fields that are not known, and may be a model's.
    rivals: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    /// `names` are the fields of all the `records`.
    pub fn new(
        named: &'a Fields,
        task_fields: &'a [String],
        names: &[&'a str],
        records: &[&Members],
    ) -> Reader<'a> {
        let is_tasks = |name: &str| task_fields.iter().any(|it| it == name);
        let is_request =
            |it| is_tasks(it) || has_stem(it, "prompt input instruction system question");
        let is_rival = |&it: &&'a str| {
            !is_known(it) && (looks_like_output(it) || !is_bookkeeping(it) && !is_request(it))
        };
        // A multiple-choice question has `choices` too.
        let has_reply = |record: &&Members| {
            record.at("choices.0").is_some_and(|it| it.is_object() && it.get("label").is_none())
        };
        let mut texts = Vec::from(MODEL_TEXTS);
        texts.retain(|&it| {
            names.contains(&it) && (it != "choices" || records.iter().any(has_reply))
        });
        let has_new_answer = match &named.answer {
            Some(path) => !is_tasks(path),
            None => MODEL_ANSWERS.iter().any(|it| names.contains(it) && !is_tasks(it)),
        };
        if has_new_answer || texts.iter().any(|it| !is_tasks(it)) {
            texts.retain(|it| !is_tasks(it));
        }
        let rivals = names.iter().copied().filter(is_rival).collect();
        let has_gold = records.iter().any(|it| copies_gold(it));
        Reader { named, task_fields, has_gold, texts, rivals }
    }

    pub fn output(&self, record: &Members) -> Result<Output, RecordError> {
        let named = |path: &String| {
            record.at(path).ok_or_else(|| RecordError::Unreadable(format!("it has no `{path}`")))
        };
        let answer = match &self.named.answer {
            Some(path) => Some((&**path, named(path)?)),
            None => match MODEL_ANSWERS.into_iter().find_map(|it| Some((it, record.get(it)?))) {
                Some((name, json)) => Some((name, value(json)?)),
                None => None,
            },
        };
        if let Some(path) = &self.named.text {
            let text = Some(text_of(path, named(path)?)?);
            let answer = answer.map(|it| it.1).unwrap_or_default();
            return Ok(Output {
                answer,
                text,
                may_echo: path.ends_with("generated_text"),
                may_be_gold: false,
            });
        }
        let (name, text) = self.model_text(record)?.unzip();
        if answer.is_none() && text.is_none() {
            return self.shared_output(record);
        }
        let is_beside_answer = answer.is_some() && self.named.answer.is_none();
        let own = answer.as_ref().map(|it| it.0);
        let has_gold_answer =
            record.names().any(|it| SHARED_ANSWERS.contains(&it) && Some(it) != own);
        let answer = answer.map(|it| it.1).unwrap_or_default();
        // An output that is empty or left out is the model's failure. No other field stands in.
        let has_failed =
            self.texts.iter().any(|it| !self.is_tasks(it)) || answer.is_null() || answer == "";
        let text = match (text, record.get("reasoning")) {
            (Some(text), _) => Some(text).filter(|it| !it.is_empty()),
            (_, Some(json)) if !self.is_tasks("reasoning") && !has_failed => {
                if has_gold_answer {
                    return Err(unclear(
                        "reasoning",
                        "may be the data set's gold, and not the model's",
                    ));
                }
                Some(text_of("reasoning", value(json)?)?)
            }
            _ => None,
        };
        let is_elsewhere = |other: &str| !quotes(text.as_deref().unwrap_or(""), other);
        // Data sets for fine-tuning keep their gold under these names, and then `prediction` is
        // the model's whole text: perhaps an empty one.
        let is_whole_text = |it: &str| it.trim().is_empty() || is_prose(it) && is_elsewhere(it);
        let doubtful = name.filter(|&name| match name {
            "predicted_reasoning" => false,
            _ if GOLD_TEXTS.contains(&name) => is_beside_answer,
            _ => {
                is_beside_answer && (answer.is_null() || answer.as_str().is_some_and(is_whole_text))
            }
        });
        let may_be_gold = name.is_some_and(|it| GOLD_TEXTS.contains(&it));
        let is_rival = |rival: &&&str| match record.get(rival).and_then(|it| value(it).ok()) {
            Some(other) if may_be_gold => {
                could_be_prediction(rival, other, text.as_deref().unwrap_or(""))
            }
            Some(other) if looks_like_output(rival) => completion::text(other)
                .is_ok_and(|it| is_elsewhere(&it) && (text.is_some() || is_prose(&it))),
            _ => false,
        };
        let is_settled = name == Some("predicted_reasoning") || self.named.answer.is_some();
        match self.rivals.iter().find(is_rival) {
            Some(rival) if !is_settled => Err(unclear(rival, "may hold the model's output")),
            _ if doubtful.is_some() => Err(unclear(
                doubtful.unwrap_or_default(),
                "may be the data set's gold, and not the model's",
            )),
            _ => Ok(Output {
                answer,
                text,
                may_echo: name == Some("generated_text"),
                may_be_gold: false,
            }),
        }
    }

    fn is_tasks(&self, name: &str) -> bool {
        self.task_fields.iter().any(|it| it == name)
    }

    /// The text under the file's name for an output. A record that leaves it out has an empty one.
    fn model_text(&self, record: &Members) -> Result<Option<(&'static str, String)>, RecordError> {
        let has_text = record.names().any(|it| MODEL_TEXTS.contains(&it));
        let Some((&name, others)) = self.texts.split_first().filter(|_| has_text) else {
            return Ok(None);
        };
        if self.is_tasks(name) && record.names().any(|it| !self.is_tasks(it) && !IDS.contains(&it))
        {
            return Err(unclear(name, "is a field of the tasks too"));
        }
        let read = |name| text_of(name, record.get(name).map_or(Ok(Value::Null), value)?);
        let text = read(name)?;
        // Beside another text, `messages` is the request.
        for other in others.iter().filter(|&&it| name != MODEL_TEXTS[0] && it != "messages") {
            if read(other)? != text {
                return Err(unclear(name, &format!("and `{other}` hold different texts")));
            }
        }
        Ok(Some((name, text)))
    }

    /// The output of a record that has only names such as `answer` and `proof`.
    fn shared_output(&self, record: &Members) -> Result<Output, RecordError> {
        let among = |names: &'static [&str]| {
            record.0.iter().filter(move |it| names.contains(&&*it.0) && it.1.get() != "null")
        };
        let (answer, text) = (among(&SHARED_ANSWERS).next(), among(&SHARED_TEXTS).next());
        let Some((first, _)) = answer.or(text).filter(|_| !self.has_gold) else {
            return Err(RecordError::Unreadable("it has no field such as `completion`".into()));
        };
        let id = self.named.id.as_deref();
        let is_alone = record.names().all(|it| is_known(it) && it != "choices" || Some(it) == id)
            && record.names().filter(|it| SHARED_ANSWERS.contains(it)).count() <= 1
            && record.names().filter(|it| SHARED_TEXTS.contains(it)).count() <= 1
            && (answer.is_none() || record.get("text").is_none());
        if !is_alone {
            return Err(unclear(first, "may be the data set's gold, and not the model's"));
        }
        Ok(Output {
            answer: answer.map(|it| value(it.1)).transpose()?.unwrap_or_default(),
            may_be_gold: answer.is_some(),
            may_echo: text.is_some_and(|it| it.0 == "text"),
            text: text.map(|it| text_of(&it.0, value(it.1)?)).transpose()?,
        })
    }
}

/// A text of several words may hold a proof as well as an answer.
pub(super) fn is_prose(text: &str) -> bool {
    text.split_whitespace().nth(2).is_some()
}

fn value(json: &RawValue) -> Result<Value, RecordError> {
    from_json(json.get()).map_err(RecordError::Unreadable)
}

fn text_of(name: &str, value: Value) -> Result<String, RecordError> {
    completion::text(value).map_err(|why| RecordError::Unreadable(format!("`{name}` {why}")))
}

fn unclear(name: &str, why: &str) -> RecordError {
    RecordError::Ambiguous(format!(
        "`{}` {why}; name the model's own field with --text-field or --answer-field",
        name.escape_debug()
    ))
}
