//! Which fields of a record hold the model's answer and text.
//!
//! Evaluation scripts copy a data set's record and add the model's output to it. So a field with a
//! name that data sets use is the model's only in a record that holds nothing else.

use serde_json::Value;
use serde_json::value::RawValue;

use super::copies::quotes;
use super::records::Members;
use super::{completion, from_json};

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
pub(super) fn copies_gold(record: &Members) -> bool {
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

fn looks_like_output(name: &str) -> bool {
    let has = |starts: &str| {
        words(name).iter().any(|word| starts.split(' ').any(|it| word.starts_with(it)))
    };
    has("output resp generat completion pred reply reasoning rationale cot answer guess")
        && !has("gold target expected reference true correct token config param format")
        && !looks_like_id(name)
}

/// Reads the records of one file.
pub(super) struct Reader<'a> {
    pub named: &'a Fields,
    /// The fields that the tasks' own records have.
    pub task_fields: &'a [String],
    /// Some record [`copies_gold`], so one with no output is a failure of the model.
    pub has_gold: bool,
    /// Some record has a text under a name that only models use.
    has_texts: bool,
    /// The file's fields that are not known, and whose names suggest an output.
    rivals: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    pub fn new(
        named: &'a Fields,
        task_fields: &'a [String],
        names: &[&'a str],
        has_gold: bool,
    ) -> Reader<'a> {
        let is_rival = |it: &&str| !is_known(it) && looks_like_output(it);
        let rivals = names.iter().copied().filter(is_rival).collect();
        let is_text = |name: &&str| {
            MODEL_TEXTS.contains(name)
                && *name != "choices"
                && !task_fields.iter().any(|it| it == name)
        };
        Reader { named, task_fields, has_gold, has_texts: names.iter().any(is_text), rivals }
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
        let has_new_answer = answer.as_ref().is_some_and(|it| !self.is_tasks(it.0));
        let (name, text) = self.model_text(record, has_new_answer)?.unzip();
        if answer.is_none() && text.is_none() {
            return self.shared_output(record);
        }
        let is_beside_answer = answer.is_some() && self.named.answer.is_none();
        let own = answer.as_ref().map(|it| it.0);
        let has_gold_answer =
            record.names().any(|it| SHARED_ANSWERS.contains(&it) && Some(it) != own);
        let answer = answer.map(|it| it.1).unwrap_or_default();
        // An output that is empty or left out is the model's failure. No other field stands in.
        let has_failed = self.has_texts || answer.is_null() || answer == "";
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
            "output" | "messages" => is_beside_answer,
            _ => {
                is_beside_answer && (answer.is_null() || answer.as_str().is_some_and(is_whole_text))
            }
        });
        let is_rival = |rival: &&&str| {
            let other = record.at(rival).and_then(|it| completion::text(it).ok());
            other.is_some_and(|it| is_elsewhere(&it) && (text.is_some() || is_prose(&it)))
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

    /// The text under a name that says that it is a model's.
    fn model_text(
        &self,
        record: &Members,
        has_new_answer: bool,
    ) -> Result<Option<(&'static str, String)>, RecordError> {
        let mut found = Vec::new();
        for name in MODEL_TEXTS {
            let Some(json) = record.get(name) else { continue };
            let value = value(json)?;
            // A multiple-choice question has `choices` too.
            let is_reply = |it: &Value| it.is_object() && it.get("label").is_none();
            if name != "choices" || is_reply(&value[0]) {
                found.push((name, value));
            }
        }
        if has_new_answer || found.iter().any(|it| !self.is_tasks(it.0)) {
            found.retain(|it| !self.is_tasks(it.0));
        } else if let Some((name, _)) = found.first()
            && record.names().any(|it| !self.is_tasks(it) && !IDS.contains(&it))
        {
            return Err(unclear(name, "is a field of the tasks too"));
        }
        let mut found = found.into_iter();
        let Some((name, value)) = found.next() else { return Ok(None) };
        let text = text_of(name, value)?;
        // Beside another text, `messages` is the request.
        for (other, value) in found.filter(|it| name != MODEL_TEXTS[0] && it.0 != "messages") {
            if text_of(other, value)? != text {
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
