//! The model's own words, out of a chat, an API's reply, or a text that repeats the prompt.

use serde_json::Value;

use super::copies::quotes;
use crate::Task;

/// Where replies keep their text, in the layouts of OpenAI, Anthropic, vLLM and Transformers.
const WRAPPERS: [&str; 7] =
    ["body", "choices", "outputs", "message", "generated_text", "content", "text"];

/// The text of a string, a list of lines, a chat or a reply. Null is the empty text.
pub(super) fn text(value: Value) -> Result<String, &'static str> {
    let joined = |values: Vec<Value>| {
        Ok(values.into_iter().map(text).collect::<Result<Vec<_>, _>>()?.join("\n"))
    };
    match value {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text),
        Value::Bool(label) => Ok(label.to_string()),
        Value::Array(mut turns) if turns.iter().any(|it| speaker(it).is_some()) => {
            // The assistant's turns before the user's last are examples in the prompt.
            let asked = turns.iter().rposition(|it| speaker(it) == Some(Speaker::User));
            joined(turns.split_off(asked.map_or(0, |at| at + 1)))
        }
        Value::Array(parts) if parts.iter().all(|it| it.is_string() || it["type"].is_string()) => {
            let is_text = |it: &Value| ["text", "content"].iter().any(|key| it.get(key).is_some());
            joined(parts.into_iter().filter(|it| it.is_string() || is_text(it)).collect())
        }
        Value::Array(mut samples) if samples.len() == 1 => text(samples.remove(0)),
        Value::Array(_) => Err("holds several samples, or no text"),
        turn if speaker(&turn).is_some_and(|it| it != Speaker::Model) => Ok(String::new()),
        Value::Object(mut reply) => match WRAPPERS.iter().find_map(|it| reply.remove(*it)) {
            Some(inner) => text(inner),
            None if reply.contains_key("role") || reply.contains_key("error") => Ok(String::new()),
            None => Err("holds no text"),
        },
        Value::Number(_) => Err("holds no text"),
    }
}

/// What the user last says in a chat.
pub(super) fn request(turns: Vec<Value>) -> Option<String> {
    let mut turn = turns.into_iter().rfind(|it| speaker(it) == Some(Speaker::User))?;
    let field = ["content", "value", "text"].into_iter().find(|it| turn.get(it).is_some())?;
    text(turn[field].take()).ok()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Speaker {
    Model,
    User,
    Other,
}

/// Who speaks in a turn of a chat. LangChain gives the role as a `type`, and ShareGPT as `from`.
fn speaker(turn: &Value) -> Option<Speaker> {
    let role =
        turn.get("role").or(turn.get("from")).or(turn.get("type"))?.as_str().unwrap_or_default();
    match &*role.to_lowercase() {
        "assistant" | "model" | "ai" | "gpt" => Some(Speaker::Model),
        "user" | "human" | "input_text" => Some(Speaker::User),
        "system" | "tool" | "function" => Some(Speaker::Other),
        _ => turn.get("role").map(|_| Speaker::Other),
    }
}

/// Whether a list is a chat or a reply, and not an answer.
pub(super) fn is_reply(value: &Value) -> bool {
    ["role", "generated_text"].iter().any(|key| value[0].get(key).is_some())
}

/// What follows the prompt, if the text repeats it. Decoding tokens may change white space.
pub(crate) fn after_prompt<'t>(text: &'t str, prompt: &str) -> Option<&'t str> {
    let first = prompt.split_whitespace().next().filter(|_| 2 * text.len() >= prompt.len())?;
    text.match_indices(first).find_map(|(at, _)| {
        let mut words = prompt.split_whitespace();
        words.try_fold(&text[at..], |rest, word| rest.trim_start().strip_prefix(word))
    })
}

/// Whether a text gives the task's whole theory and asks something, as a prompt does.
pub(super) fn poses(text: &str, task: &Task) -> bool {
    let lower = text.to_ascii_lowercase();
    let cues = ["?", "question", "prove:", "true or false", "true, false", "q:"];
    cues.iter().any(|it| lower.contains(it)) && quotes(text, &task.theory)
}
