//! `grade`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use whycert_check::{Result, counted, note, say};
use whycert_grade::{
    self as grade, Figures, Format, Grader, Predictions, Settings, Summary, Tasks, Weights,
    write_lines,
};

use super::Run;
use crate::files::{Content, failure, has_extension};
use crate::progress;

/// Score a learned reasoner's answers, proofs and explanations against certified ground truth
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  whycert grade examples/grading/tasks.jsonl examples/grading/careful.jsonl -o scores.jsonl")]
pub(super) struct Grade {
    #[command(flatten)]
    tasks: TaskFile,
    /// What the reasoner said, or a .npy matrix of its scores. Each further file is compared with the first
    #[arg(value_name = "PREDICTIONS", required = true)]
    predictions: Vec<PathBuf>,
    #[command(flatten)]
    fields: grade::Fields,
    #[command(flatten)]
    weights: Weights,
    /// The names of a matrix's columns, one a line
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
    /// Write a line of JSON for each item
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a report with plots, as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// In each line of -o, list what each sentence was read as
    #[arg(long, requires = "output")]
    show_reading: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct TaskFile {
    /// The data set
    #[arg(value_name = "TASKS")]
    pub path: PathBuf,
    /// The layout of its records [default: by their fields]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
}

impl TaskFile {
    pub fn load(&self) -> Result<Tasks> {
        Ok(Tasks::load(&self.path, self.from)?)
    }
}

/// A grader under the run's limits.
pub(super) fn grader(run: &mut Run, weights: Weights, show_reading: bool) -> Result<Grader> {
    run.refuse_cert()?;
    run.size_pool();
    let options = &run.report.options;
    let base = Settings::new(run.settings(), options.effort.map_or(1, Into::into));
    let settings = Settings {
        ignore_unsupported: options.accepts_supported_part(),
        weights: weights.checked()?,
        show_reading,
        ..base
    };
    Ok(Grader::new(settings).counting(progress::items()))
}

/// An item or a summary, and its run if there are several.
#[derive(Serialize)]
struct OfRun<'a, T> {
    #[serde(flatten)]
    fields: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<&'a str>,
}

#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(skip_serializing_if = "Figures::is_empty")]
    difference: &'a Figures,
}

impl Grade {
    pub fn run(self, run: &mut Run) -> Result<()> {
        if let Some(page) = self.output.as_ref().filter(|it| has_extension(it, "html")) {
            return Err(failure(page, "-o writes lines of JSON; --html writes the page"));
        }
        self.predictions
            .iter()
            .chain([&self.tasks.path])
            .chain(&self.candidates)
            .for_each(|it| run.files.protect(it));
        self.output.iter().try_for_each(|it| run.files.reserve_for(it, Content::JSON_LINES))?;
        self.html.iter().try_for_each(|it| run.files.reserve_for(it, Content::HTML))?;
        if let Some(page) = &self.html {
            run.expect_page(page, whycert_report::format::Format::Html, &self.tasks.path);
        }
        let grader = grader(run, self.weights, self.show_reading)?;
        let tasks = self.tasks.load()?;
        let is_matrix = |path: &&PathBuf| has_extension(path, "npy");
        let load = |path| {
            (!is_matrix(&path)).then(|| Predictions::load(path, &tasks, &self.fields)).transpose()
        };
        let predictions = self.predictions.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        let mut ranker = match (self.predictions.iter().find(is_matrix), &self.candidates) {
            (Some(_), Some(path)) => {
                let text = whycert_syntax::read_text(path)?;
                let names = text.lines().filter(|it| !it.trim().is_empty());
                Some(grader.ranker(&tasks, &Vec::from_iter(names.map(Into::into)))?)
            }
            (Some(path), None) => return Err(failure(path, "name its columns with --candidates")),
            (None, Some(path)) => return Err(failure(path, "--candidates is for a .npy matrix")),
            (None, None) => None,
        };
        run.report.seconds.read = run.report.elapsed().as_secs_f64();
        let mut runs = Vec::new();
        for (path, predictions) in self.predictions.iter().zip(&predictions) {
            progress::stage(format_args!("Grading {}", counted(tasks.entries.len(), "item")));
            let graded = match (predictions, &mut ranker) {
                (Some(predictions), _) => grader.grade_batch(&tasks, predictions),
                (None, Some(ranker)) => ranker.read(path)?,
                (None, None) => unreachable!("a matrix has its candidates"),
            };
            runs.push(grade::Run::new(self.name(path), graded, runs.first()));
        }
        run.report.seconds.check = run.report.elapsed().as_secs_f64() - run.report.seconds.read;
        grader.files().iter().for_each(|it| run.files.protect(it));
        self.write_files(run, &tasks, &runs, &predictions)?;
        self.report(run, &runs);
        // The process is about to end, and freeing a large batch takes time.
        std::mem::forget((tasks, predictions, runs));
        Ok(())
    }

    /// A run is called by its file's name, or by its path if another has that name too.
    fn name(&self, path: &Path) -> String {
        let is_shared =
            self.predictions.iter().filter(|it| it.file_name() == path.file_name()).count() > 1;
        path.file_name().filter(|_| !is_shared).unwrap_or(path.as_os_str()).to_string_lossy().into()
    }

    fn write_files(
        &self,
        run: &Run,
        tasks: &Tasks,
        runs: &[grade::Run],
        predictions: &[Option<Predictions>],
    ) -> Result<()> {
        if let Some(path) = &self.output {
            run.files.write(path, |out| {
                runs.iter().try_for_each(|it| {
                    let run = (runs.len() > 1).then_some(&*it.name);
                    write_lines(out, &it.graded.scores, |fields| OfRun { fields, run })
                })
            })?;
        }
        let Some(path) = &self.html else { return Ok(()) };
        let title = self.tasks.path.file_name().unwrap_or_default().to_string_lossy();
        let page = grade::html(&title, tasks, runs, predictions);
        run.files.write(path, |out| out.write_all(page.as_bytes()))
    }

    fn report(&self, run: &mut Run, runs: &[grade::Run]) {
        for it in runs {
            it.warnings().for_each(|line| note(format_args!("warning: {}: {line}", it.name)));
            let fields = Compared { summary: &it.summary, difference: &it.difference };
            let claim = format!("the scores of {} on {}", it.name, self.tasks.path.display());
            let holds = it.summary.complete.then_some(true);
            let word = holds.map_or("undecided", |_| "scored");
            run.report.summary(word, holds, &claim, OfRun { fields, run: Some(&it.name) });
        }
        if let Some(out) = run.report.text() {
            grade::table(runs).iter().for_each(|line| out.line(line));
            for it in runs.iter().filter(|it| !it.summary.complete) {
                say!(out, "undecided: the scores of {} leave out tasks or records", it.name);
            }
        }
    }
}
