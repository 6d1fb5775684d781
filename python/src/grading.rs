//! Whole batches of tasks and predictions.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use rayon::prelude::*;
use whycert_check::{Error, Result, counted};
use whycert_console::{note, stop_after};
use whycert_grade::{
    Fields, Grader, Prediction, Predictions, Recipe, Run, Score, Settings, Tasks, Weights,
    baseline_lines, baselines, html, policy_lines, table,
};
use whycert_report::Control;

use crate::records::Records;
use crate::values::{Keywords, to_python};
use crate::{json, pool};

/// The fields of a `whycert.Grader`.
#[derive(FromPyObject)]
pub struct Options {
    format: Option<String>,
    timeout: Option<f64>,
    max_facts: Option<usize>,
    effort: NonZeroU64,
    ignore_unsupported: bool,
    show_reading: bool,
    id_field: Option<String>,
    text_field: Option<String>,
    answer_field: Option<String>,
    by_position: bool,
    label_weight: f64,
    bridged_weight: f64,
    padding_weight: f64,
}

impl Options {
    fn grader(&self, control: Control) -> Result<Grader> {
        let timeout = self.timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|error| Error::Usage(format!("timeout: {error}")))?;
        let stop = stop_after(timeout, &control.stop);
        let Options { ignore_unsupported, show_reading, .. } = *self;
        let mut limits = Settings::default().limits;
        limits.budget.max_facts = self.max_facts.unwrap_or(limits.budget.max_facts);
        (limits.kernel.stop, limits.budget.stop) = (Arc::clone(&stop), stop);
        let base = Settings::new(limits, self.effort.get());
        let (label, bridged, padding) =
            (self.label_weight, self.bridged_weight, self.padding_weight);
        let weights = Weights { label, bridged, padding }.checked()?;
        Ok(Grader::new(Settings { ignore_unsupported, weights, show_reading, ..base }))
    }

    fn tasks(&self, records: &Records) -> Result<Tasks> {
        let format = serde_json::from_value(self.format.clone().into())
            .map_err(|error| Error::Usage(format!("format: {error}")))?;
        Ok(match records {
            Records::Json(text) => Tasks::parse(text, format, Path::new("<tasks>"))?,
            Records::File(path) => Tasks::load(path, format)?,
        })
    }

    fn predictions(&self, records: &Records, tasks: &Tasks) -> Result<Predictions> {
        let fields = Fields {
            id: self.id_field.clone(),
            text: self.text_field.clone(),
            answer: self.answer_field.clone(),
            by_position: self.by_position,
        };
        Ok(match records {
            Records::Json(text) => {
                Predictions::parse(text, Path::new("<predictions>"), tasks, &fields)?
            }
            Records::File(path) => Predictions::load(path, tasks, &fields)?,
        })
    }
}

fn reward(score: &Score) -> Option<f64> {
    score.outcome.counts().then_some(score.reward)
}

/// The summary, the difference from the first run, and the scores in parts, all in JSON; and the
/// rewards.
type Graded = (String, String, Vec<String>, Vec<Option<f64>>);

fn encode(run: &Run) -> Graded {
    let scores = &run.graded.scores;
    let parts = scores.par_chunks(1 << 8).map(|part| json(&part)).collect();
    (json(&run.summary), json(&run.difference), parts, scores.iter().map(reward).collect())
}

/// Grades each named run. Also returns the table, and the HTML report if it has a `title`.
#[pyfunction]
pub fn grade(
    py: Python,
    options: Options,
    #[pyo3(from_py_with = Records::of)] tasks: Records,
    named: Vec<(String, Bound<PyAny>)>,
    title: Option<String>,
) -> PyResult<(Vec<Graded>, String, Option<String>)> {
    let named = named.into_iter().map(|(name, records)| Ok((name, Records::of(&records)?)));
    let named = named.collect::<PyResult<Vec<_>>>()?;
    pool::run(py, |control| {
        let (grader, tasks) = (options.grader(control)?, options.tasks(&tasks)?);
        let (mut runs, mut said) = (Vec::new(), Vec::new());
        for (name, records) in named {
            let predictions = options.predictions(&records, &tasks)?;
            let graded = grader.grade_batch(&tasks, &predictions);
            said.push(Some(predictions));
            runs.push(Run::new(name, graded, runs.first()));
        }
        let html = title.map(|title| html(&title, &tasks, &runs, &said));
        Ok((runs.iter().map(encode).collect(), table(&runs).join("\n"), html))
    })
}

/// The reward of each completion, and the cause for the first task that has none.
#[pyfunction]
pub fn rewards(
    py: Python,
    options: Options,
    #[pyo3(from_py_with = Records::of)] tasks: Records,
    completions: Vec<Bound<PyString>>,
) -> PyResult<(Vec<Option<f64>>, Option<String>)> {
    let predictions: Predictions =
        completions.iter().map(|it| Prediction::completion(it.to_string_lossy())).collect();
    pool::run(py, |control| {
        let (grader, tasks) = (options.grader(control)?, options.tasks(&tasks)?);
        if tasks.entries.len() != predictions.entries.len() {
            return Err(Error::Usage(format!(
                "each completion needs a record with one question; found {} and {}",
                counted(predictions.entries.len(), "completion"),
                counted(tasks.entries.len(), "question")
            )));
        }
        let scores = grader.grade_batch(&tasks, &predictions).scores;
        let left_out = scores.iter().find(|it| !it.outcome.counts());
        Ok((scores.iter().map(reward).collect(), left_out.and_then(|it| it.message.clone())))
    })
}

/// Takes the rows of a matrix of scores, a batch at a time.
#[pyclass(frozen)]
pub struct Ranker(Mutex<whycert_grade::Ranker>);

impl Ranker {
    fn lock(&self) -> MutexGuard<'_, whycert_grade::Ranker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Ranker {
    #[new]
    fn new(
        py: Python,
        options: Options,
        #[pyo3(from_py_with = Records::of)] tasks: Records,
        candidates: Vec<String>,
    ) -> PyResult<Ranker> {
        let ranker = pool::run(py, |control| {
            options.grader(control)?.ranker(&options.tasks(&tasks)?, &candidates)
        })?;
        Ok(Ranker(Mutex::new(ranker)))
    }

    /// `bytes` holds whole rows of little-endian doubles.
    fn push(&self, py: Python, bytes: &[u8], columns: usize) -> PyResult<()> {
        pool::run(py, |_| {
            let cells: Vec<_> =
                bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)).collect();
            self.lock().push(&cells, columns)
        })
    }

    fn finish(&self, py: Python) -> PyResult<Graded> {
        pool::run(py, |_| Ok(encode(&Run::new(String::new(), self.lock().finish()?, None))))
    }
}

/// The summary of `tasks audit`.
#[pyfunction]
pub fn audit_tasks(
    py: Python,
    options: Options,
    #[pyo3(from_py_with = Records::of)] tasks: Records,
) -> PyResult<String> {
    pool::run(py, |control| Ok(json(&options.grader(control)?.audit(&options.tasks(&tasks)?))))
}

/// The records of `tasks generate`.
#[pyfunction]
pub fn generate_tasks<'py>(
    py: Python<'py>,
    options: Options,
    keywords: Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let (keywords, usual) = (Keywords(keywords), Recipe::default());
    let (least, most) = keywords.get_or("depth", usual.depth.into_inner())?;
    let recipe = Recipe {
        count: keywords.get_or("count", usual.count)?,
        seed: keywords.get_or("seed", usual.seed)?,
        kind: keywords.choice("kind")?.unwrap_or(usual.kind),
        notation: keywords.choice("notation")?.unwrap_or(usual.notation),
        depth: least..=most,
        width: keywords.get_or("width", usual.width)?,
        distractors: keywords.get_or("distractors", usual.distractors)?,
        decoys: keywords.get("decoys")?,
        justifications: keywords.get("justifications")?,
        unknown: keywords.get("unknown")?,
    };
    let [theory, facts]: [Option<PathBuf>; 2] = [keywords.get("theory")?, keywords.get("facts")?];
    let tasks = pool::run(py, |control| {
        let grader = options.grader(control)?;
        let tasks = match &theory {
            Some(theory) => grader.sample(&recipe, theory, facts.as_deref()),
            None => grader.generate(&recipe),
        };
        let tasks = tasks?;
        baseline_lines(&baselines(&tasks))
            .chain(policy_lines(&grader.policies(&tasks)))
            .for_each(note);
        Ok(serde_json::json!(tasks))
    })?;
    to_python(py, &tasks)
}
