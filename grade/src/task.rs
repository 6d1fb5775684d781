//! What is asked of a reasoner, and what it answers.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One question about one theory. Its JSON form is a line of the `whycert` format.
///
/// The gold fields, from `answer` on, are what a data set says. They are audited, and never used
/// to score a prediction.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Task {
    /// What predictions call it.
    pub id: String,
    /// What is asked.
    pub kind: Kind,
    /// What `theory` and `goal` are written in.
    pub language: Language,
    /// What "not" and "false" mean in English and in triples.
    #[serde(skip_serializing_if = "is_default")]
    pub world: World,
    /// The theory's text, unless it is in `theory_file`.
    #[serde(skip_serializing_if = "is_default")]
    pub theory: String,
    /// A program or an ontology that several tasks share.
    #[serde(skip_serializing_if = "is_default")]
    pub theory_file: Option<PathBuf>,
    /// The folder of that program's fact files.
    #[serde(skip_serializing_if = "is_default")]
    pub facts_folder: Option<PathBuf>,
    /// The statement that is asked about; in a ranking, the one that should come first.
    #[serde(skip_serializing_if = "is_default")]
    pub goal: String,
    /// A goal that refutes `goal`. With it, a task where neither follows is unknown. In English it
    /// is the other choice, and the answer may be to state one of the two.
    #[serde(skip_serializing_if = "is_default")]
    pub opposite: Option<String>,
    /// What the letters A, B and so on mean. Empty for true, false, unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<Label>,
    /// Its proofs in English may leave out the conclusions on the way, as ProsQA's do.
    #[serde(skip_serializing_if = "is_default")]
    pub merges_steps: bool,
    /// The task as text for a language model.
    #[serde(skip_serializing_if = "is_default")]
    pub prompt: Option<String>,
    /// The theory and the goal in the data set's own English, where they are read from its triples.
    /// Either may be empty.
    #[serde(skip)]
    pub english: Option<(String, String)>,
    /// Shared by tasks that look alike and differ in their answers.
    #[serde(skip_serializing_if = "is_default")]
    pub twins: Option<String>,
    /// The gold label.
    #[serde(skip_serializing_if = "is_default")]
    pub answer: Option<Label>,
    /// The gold depth.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: Option<u32>,
    /// A gold proof.
    #[serde(skip_serializing_if = "is_default")]
    pub proof: Option<String>,
    /// The gold answer of a task that has no label, in the form of [`Prediction::answer`].
    #[serde(skip_serializing_if = "is_default")]
    pub solution: Value,
}

impl Task {
    /// The theory and the goal as a model was shown them.
    pub(crate) fn wording(&self) -> (&str, &str) {
        self.english.as_ref().map_or((&self.theory, &self.goal), |it| (&it.0, &it.1))
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The kinds of task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Is the goal true, false or unknown, and why?
    #[default]
    Entailed,
    /// Prove the goal.
    Proof,
    /// Give a minimal set of axioms that entails the goal.
    Justification,
    /// Give all of those sets.
    Justifications,
    /// Give a minimal set of axioms without which the goal is not entailed.
    Repair,
    /// List every fact or subsumption that follows.
    Closure,
    /// Rank candidate facts, so that the goal comes before those that do not follow.
    Rank,
}

/// The notations of theories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    /// A program or an ontology in any syntax that whycert reads.
    #[default]
    Formal,
    /// The controlled English of RuleTaker, ProofWriter, PrOntoQA and SimpleLogic.
    English,
    /// RuleTaker's `("subject" "verb" "object" "+")`, a fact or rule a line. Proofs are in English.
    Triples,
}

/// The two readings of negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum World {
    /// "Not red" is a property of its own, and must be derived like any other.
    #[default]
    Open,
    /// What cannot be derived is false.
    Closed,
}

/// The answer to whether a goal holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Label {
    /// It follows.
    True,
    /// Its opposite follows or, in a closed world, it does not.
    False,
    /// Neither.
    Unknown,
}

impl From<bool> for Label {
    fn from(holds: bool) -> Label {
        if holds { Label::True } else { Label::False }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a reasoner said about one task.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// The task's id.
    pub id: Option<String>,
    /// A label, a list of axioms or of such lists, a list of facts, or a ranking. If it is null,
    /// the answer is looked for in `text`.
    pub answer: Value,
    /// A proof, a chain of thought, or a whole completion.
    pub text: String,
}

impl Prediction {
    /// A completion that holds both the reasoning and the answer.
    pub fn completion(text: impl Into<String>) -> Prediction {
        Prediction { text: text.into(), ..Prediction::default() }
    }
}
