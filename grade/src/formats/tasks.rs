//! The records of each data set, as tasks.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use whycert_audit::require_distinct_keys;

use super::fields::{IDS, looks_like_id};
use super::records::Members;
use super::{Entry, Format, Record, completion, from_json, id_text};
use crate::answer::Answer;
use crate::{Kind, Label, Language, Task, World};

/// The records that are looked at to tell the format.
pub(super) const SAMPLE: usize = 50;

/// Whether an object with this key is one record, and not a table of them by id.
pub(super) fn is_field(key: &str) -> bool {
    matches!(
        key,
        "id" | "theory" | "theory_file" | "context" | "question" | "rules" | "test_example"
    )
}

pub(super) fn detect(records: &[Record]) -> Option<Format> {
    let sample: Vec<Value> =
        records.iter().take(SAMPLE).filter_map(|it| from_json(it.json).ok()).collect();
    let has = |key| sample.iter().any(|it| it.get(key).is_some());
    let mentions = |key, word| {
        sample.iter().any(|it| it.get(key).is_some_and(|it| it.to_string().contains(word)))
    };
    let is_open = mentions("id", "OWA")
        || ["questions", "answer", "label", "options"]
            .into_iter()
            .any(|key| mentions(key, "Unknown"));
    Some(match () {
        _ if has("goal") || has("theory_file") || has("kind") => Format::Whycert,
        _ if has("facts") && has("rules") && has("query") => Format::SimpleLogic,
        _ if has("steps") && has("question") && !has("context") || has("neg_target") => {
            Format::ProsQa
        }
        _ if is_open => Format::ProofWriter,
        _ if has("test_example") || has("query") || has("options") || has("explanation") => {
            Format::ProntoQa
        }
        _ if has("questions") || has("question") => Format::RuleTaker,
        _ => return None,
    })
}

/// The record's `id`, or else its key, or else the one field that stands for an id.
pub(super) fn id(record: &Record) -> Option<String> {
    let members = Members::of(record.json);
    let text = |name: &str| id_text(members.at(name)?);
    let others: Vec<_> = members.names().filter(|it| looks_like_id(it)).collect();
    let only = || if let [name] = others[..] { text(name) } else { None };
    text("id").or(record.key.clone()).or_else(|| IDS.into_iter().find_map(text)).or_else(only)
}

/// A record without an id is known by its position from 0.
pub(super) fn read(
    record: &Record,
    position: usize,
    format: Format,
    folder: &Path,
) -> Result<Vec<Entry<Task>>, String> {
    if !record.json.starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    require_distinct_keys(record.json)?;
    let name = |own| id_text(own).or_else(|| id(record)).unwrap_or_else(|| position.to_string());
    match format {
        Format::Whycert => match from_json(record.json)? {
            Own { test_example: Some(_), .. } => read(record, position, Format::ProntoQa, folder),
            fields => Ok(vec![Entry::Read(own(fields, name, folder)?)]),
        },
        Format::ProsQa => Ok(vec![Entry::Read(pros_qa(from_json(record.json)?, name)?)]),
        Format::SimpleLogic => Ok(vec![Entry::Read(simple_logic(from_json(record.json)?, name)?)]),
        _ => english(from_json(record.json)?, name, format),
    }
}

/// Tables write a missing field as null.
#[derive(Deserialize)]
struct Own {
    #[serde(default)]
    id: Value,
    kind: Option<Kind>,
    language: Option<Language>,
    world: Option<World>,
    theory: Option<String>,
    theory_file: Option<PathBuf>,
    facts_folder: Option<PathBuf>,
    goal: Option<String>,
    opposite: Option<String>,
    options: Option<Vec<Label>>,
    merges_steps: Option<bool>,
    prompt: Option<String>,
    twins: Option<String>,
    answer: Option<Value>,
    label: Option<Value>,
    depth: Option<u32>,
    proof: Option<Value>,
    chain_of_thought: Option<Value>,
    solution: Option<Value>,
    /// A record of PrOntoQA's among ours.
    test_example: Option<serde::de::IgnoredAny>,
}

fn own(it: Own, name: impl Fn(Value) -> String, folder: &Path) -> Result<Task, String> {
    let (language, options) = (it.language.unwrap_or_default(), it.options.unwrap_or_default());
    if it.theory.is_some() == it.theory_file.is_some() {
        return Err("it needs either `theory` or `theory_file`; --from names another format".into());
    }
    if language != Language::Formal && it.theory_file.is_some() {
        return Err("`theory_file` is for formal tasks".into());
    }
    if language == Language::Formal && it.world.is_some() {
        return Err("`world` is for English and triples; a formal task has `opposite`".into());
    }
    let label_solution =
        it.solution.clone().filter(|_| it.kind.unwrap_or_default() == Kind::Entailed);
    Ok(Task {
        id: name(it.id),
        kind: it.kind.unwrap_or_default(),
        language,
        world: it.world.unwrap_or_default(),
        theory: it.theory.unwrap_or_default(),
        theory_file: it.theory_file.map(|it| folder.join(it)),
        facts_folder: it.facts_folder.map(|it| folder.join(it)),
        goal: it.goal.unwrap_or_default(),
        opposite: it.opposite,
        merges_steps: it.merges_steps.unwrap_or_default(),
        prompt: it.prompt,
        english: None,
        twins: it.twins,
        answer: gold([it.answer, it.label, label_solution], &options)?,
        options,
        depth: it.depth,
        proof: gold_proof(it.proof.or(it.chain_of_thought))?,
        solution: it.solution.unwrap_or_default(),
    })
}

fn gold_proof(proof: Option<Value>) -> Result<Option<String>, String> {
    proof.map(completion::text).transpose().map_err(|why| format!("its proof {why}"))
}

/// The label that all these fields give.
fn gold<const N: usize>(
    fields: [Option<Value>; N],
    options: &[Label],
) -> Result<Option<Label>, String> {
    let read = |it: Value| {
        Answer::of_value(&it, options).label().ok_or_else(|| format!("{it} is not a label"))
    };
    let labels = fields.into_iter().flatten().map(read).collect::<Result<Vec<_>, _>>()?;
    match labels.windows(2).all(|it| it[0] == it[1]) {
        true => Ok(labels.first().copied()),
        false => Err("its gold labels differ".into()),
    }
}

#[derive(Deserialize)]
struct ProsQa {
    #[serde(default)]
    id: Value,
    /// The theory, and then "Is Pip a seal or otter?"
    question: String,
    answer: Option<String>,
    steps: Option<Vec<String>>,
}

fn pros_qa(it: ProsQa, name: impl Fn(Value) -> String) -> Result<Task, String> {
    let (theory, question) = it.question.rsplit_once(". ").unwrap_or_default();
    let words: Vec<_> = question
        .trim_end_matches(['?', ' ', '\n'])
        .split(' ')
        .filter(|it| !matches!(*it, "a" | "an"))
        .collect();
    let ["Is", subject, first, "or", second] = words[..] else {
        return Err(
            "its `question` does not end in a choice such as \"Is Pip a seal or otter?\"".into()
        );
    };
    let mut task = Task {
        id: name(it.id),
        language: Language::English,
        theory: format!("{theory}."),
        goal: format!("{subject} is a {first}."),
        opposite: Some(format!("{subject} is a {second}.")),
        merges_steps: true,
        ..Task::default()
    };
    if let Some(answer) = it.answer {
        let label = Answer::of_prediction(&Value::Null, &answer, &task).label();
        task.answer = Some(label.ok_or_else(|| format!("{answer:?} is neither choice"))?);
        task.proof = it.steps.map(|steps| format!("{}\n{answer}", steps.join("\n")));
    }
    Ok(task)
}

#[derive(Deserialize)]
struct SimpleLogic {
    #[serde(default)]
    id: Value,
    facts: Vec<String>,
    rules: Vec<(Vec<String>, String)>,
    query: String,
    label: Option<Value>,
}

/// Its propositions are what Alice is, as in the English that its authors train on.
fn simple_logic(it: SimpleLogic, name: impl Fn(Value) -> String) -> Result<Task, String> {
    let triple = |out: &mut String, subject, word: &str| match word.contains(['"', '\n']) {
        true => Err(format!("{word:?} is not a word")),
        false => {
            write!(out, "(\"{subject}\" \"is\" \"{word}\" \"+\")").map_err(|it| it.to_string())
        }
    };
    let (mut theory, mut goal) = (String::new(), String::new());
    for fact in &it.facts {
        triple(&mut theory, "Alice", fact)?;
        theory.push('\n');
    }
    for (body, head) in &it.rules {
        body.iter().try_for_each(|word| triple(&mut theory, "someone", word))?;
        theory.push_str(" -> ");
        triple(&mut theory, "someone", head)?;
        theory.push('\n');
    }
    triple(&mut goal, "Alice", &it.query)?;
    let (id, answer) = (name(it.id), gold([it.label], &[])?);
    Ok(Task {
        id,
        language: Language::Triples,
        world: World::Closed,
        theory,
        goal,
        english: Some((String::new(), it.query)),
        answer,
        ..Task::default()
    })
}

/// A theory with its questions, or one question: the three English data sets, in the layouts of
/// their authors, of Logic-LM and of Hugging Face.
#[derive(Default, Deserialize)]
#[serde(default)]
struct EnglishRecord<'a> {
    id: Value,
    context: Option<String>,
    theory: Option<String>,
    question: Option<String>,
    query: Option<String>,
    text: Option<String>,
    representation: Option<String>,
    options: Option<Vec<String>>,
    answer: Option<Value>,
    label: Option<Value>,
    #[serde(rename = "QDep")]
    depth: Value,
    #[serde(borrow)]
    meta: Option<&'a RawValue>,
    #[serde(borrow)]
    explanation: Option<Vec<Cow<'a, str>>>,
    chain_of_thought: Option<Value>,
    proof: Option<Value>,
    proofs: Option<String>,
    #[serde(borrow)]
    triples: Option<Members<'a>>,
    #[serde(borrow)]
    rules: Option<Members<'a>>,
    #[serde(borrow)]
    questions: Option<&'a RawValue>,
    #[serde(borrow)]
    test_example: Option<&'a RawValue>,
}

fn english(
    mut it: EnglishRecord,
    name: impl Fn(Value) -> String,
    format: Format,
) -> Result<Vec<Entry<Task>>, String> {
    let id = name(it.id.take());
    if let Some(example) = it.test_example {
        it = from_json(example.get())?;
    }
    let is_closed = !id.contains("OWA") && (format == Format::RuleTaker || id.contains("CWA"));
    let mut base = Task { id, language: Language::English, ..Task::default() };
    base.world = if is_closed { World::Closed } else { World::Open };
    base.theory = match (it.triples.take(), it.rules.take()) {
        (Some(triples), Some(rules)) => {
            base.language = Language::Triples;
            let text = it.context.take().or(it.theory.take());
            base.english = Some((text.unwrap_or_default(), String::new()));
            representations(triples, "triple")? + &representations(rules, "rule")?
        }
        // PrOntoQA calls its theory the question.
        _ => (it.context.take().or(it.theory.take()))
            .or(it.question.take_if(|_| it.query.is_some()))
            .ok_or("it has no `context` or `theory`")?,
    };
    let Some(questions) = it.questions else { return Ok(vec![Entry::Read(question(it, base)?)]) };
    let members = match from_json::<Vec<&RawValue>>(questions.get()) {
        Ok(list) => {
            (1..).zip(list).map(|(number, json)| (format!("{number}").into(), json)).collect()
        }
        Err(_) => from_json::<Members>(questions.get())?.0,
    };
    let read = |(key, json): (Cow<str>, &RawValue)| {
        let mut id = format!("{}-{}", base.id, key.trim_start_matches('Q'));
        let task = from_json(json.get()).and_then(|mut it: EnglishRecord| {
            id = id_text(it.id.take()).unwrap_or(id.clone());
            question(it, Task { id: id.clone(), ..base.clone() })
        });
        task.map_or_else(|why| Entry::Unreadable { id: Some(id), why }, Entry::Read)
    };
    Ok(members.into_iter().filter(|it| it.1.get() != "null").map(read).collect())
}

/// A line for each, in the order of their numbers, which is how proofs name them.
fn representations(Members(mut members): Members, prefix: &str) -> Result<String, String> {
    members.retain(|it| it.1.get() != "null");
    members.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
    let line = |(number, (key, json)): (usize, (Cow<str>, &RawValue))| {
        if key.strip_prefix(prefix).and_then(|it| it.parse().ok()) != Some(number) {
            return Err(format!("it has {key} where {prefix}{number} should be"));
        }
        let text = from_json::<EnglishRecord>(json.get())?.representation;
        Ok(text.ok_or_else(|| format!("{key} has no `representation`"))? + "\n")
    };
    (1..).zip(members).map(line).collect()
}

fn question(it: EnglishRecord, mut task: Task) -> Result<Task, String> {
    let worded = it.query.or(it.question).or(it.text);
    let text = match &mut task.english {
        Some((_, goal)) => {
            *goal = worded.unwrap_or_default();
            it.representation.ok_or("a question has no `representation`")?
        }
        None => worded.ok_or("it has no `question`")?,
    };
    // "Is the following statement true or false? ...", "True or false: ...", "Prove: ..."
    let start = text
        .trim_end_matches(['?', ' '])
        .rfind(['?', ':'])
        .filter(|_| task.language == Language::English);
    task.kind = if text.starts_with("Prove:") { Kind::Proof } else { Kind::Entailed };
    task.goal = text[start.map_or(0, |at| at + 1)..].trim().into();
    let option = |text: &String| {
        let label = Answer::of_text(text.split_once(')').map_or(text, |it| it.1), &[]).label();
        label.ok_or_else(|| format!("the option {text:?} is not a label"))
    };
    task.options = it.options.iter().flatten().map(option).collect::<Result<_, _>>()?;
    task.answer = gold([it.answer, it.label], &task.options)?;
    let depth = match it.meta {
        Some(meta) => from_json::<EnglishRecord>(meta.get()).unwrap_or_default().depth,
        None => it.depth,
    };
    task.depth =
        depth.as_u64().or_else(|| depth.as_str()?.parse().ok()).and_then(|it| it.try_into().ok());
    let is_negated =
        [" not ", "cannot", "n't", "\"-\"", "\"~\""].iter().any(|it| task.goal.contains(it));
    let needs_proof = task.answer == Some(Label::True) && !is_negated;
    // `[@1: ...]` tells where a search for a proof failed.
    let tree = it.proofs.filter(|it| needs_proof || !it.starts_with("[@") && !it.contains("FAIL"));
    task.proof = tree
        .or(it.explanation.map(|it| it.join("\n")))
        .or(gold_proof(it.chain_of_thought.or(it.proof))?);
    Ok(task)
}
