//! A prediction, under the field names that evaluation scripts give it.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Record, from_json, id_text, lines};
use crate::Prediction;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    id: Value,
    task_id: Value,
    idx: Value,
    index: Value,
    #[serde(deserialize_with = "present")]
    predicted_answer: Option<Value>,
    #[serde(deserialize_with = "present")]
    predicted_label: Option<Value>,
    #[serde(deserialize_with = "present")]
    prediction: Option<Value>,
    #[serde(deserialize_with = "present")]
    pred: Option<Value>,
    #[serde(deserialize_with = "present")]
    predicted_reasoning: Option<Value>,
    #[serde(deserialize_with = "present")]
    completion: Option<Value>,
    #[serde(deserialize_with = "present")]
    output: Option<Value>,
    #[serde(deserialize_with = "present")]
    response: Option<Value>,
    #[serde(deserialize_with = "present")]
    generation: Option<Value>,
    answer: Option<Value>,
    label: Option<Value>,
    solution: Option<Value>,
    proof: Option<Value>,
    reasoning: Option<Value>,
    chain_of_thought: Option<Value>,
    explanation: Option<Value>,
    steps: Option<Value>,
    text: Option<Value>,
}

/// A field that is null is still there: a model that failed must not be given the gold answer.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// Whether an object with this key is one prediction, and not a table of them by id.
pub(super) fn is_field(key: &str) -> bool {
    let fields = "id task_id idx index prediction pred completion output response generation answer \
                  label solution proof reasoning chain_of_thought explanation steps text";
    key.starts_with("predicted_") || fields.split(' ').any(|it| it == key)
}

pub(super) fn read(record: &Record) -> Result<Prediction, String> {
    if !record.json.starts_with('{') {
        return Ok(bare(record.key.clone(), from_json(record.json)?));
    }
    let it: Fields = from_json(record.json)?;
    let id =
        [it.id, it.task_id, it.idx, it.index].into_iter().find_map(id_text).or(record.key.clone());
    let answer = it.predicted_answer.or(it.predicted_label).or(it.prediction).or(it.pred);
    let output =
        it.predicted_reasoning.or(it.completion).or(it.output).or(it.response).or(it.generation);
    // Beside a model's output, `answer`, `explanation` and so on are copied from the data set.
    let (answer, text) = if answer.is_some() || output.is_some() {
        (answer, output.filter(|it| !it.is_null()).or(it.reasoning))
    } else {
        let text = it.proof.or(it.reasoning).or(it.chain_of_thought).or(it.explanation);
        match (it.solution.or(it.answer).or(it.label), text.or(it.steps).or(it.text)) {
            (None, None) => {
                return Err("it has no field such as `answer`, `proof` or `completion`".into());
            }
            found => found,
        }
    };
    let Some(text) = text else { return Ok(bare(id, answer.unwrap_or_default())) };
    let text = lines(text).ok_or("its reasoning is neither a text nor a list of lines")?;
    Ok(Prediction { id, answer: answer.unwrap_or_default(), text })
}

/// A text of several words may hold a proof as well as an answer.
fn bare(id: Option<String>, value: Value) -> Prediction {
    match value {
        Value::String(text) if text.split_whitespace().nth(2).is_some() => {
            Prediction { id, answer: Value::Null, text }
        }
        answer => Prediction { id, answer, text: String::new() },
    }
}
