//! `tasks generate`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use whycert_check::{Error, Result, counted, note};
use whycert_grade::{
    Kind, Notation, Outcome, Recipe, Task, Ungraded, baseline_lines, baselines, policy_lines,
    write_lines,
};

use super::Run;
use crate::commands::grade::grader;
use crate::files::Content;
use crate::progress;

/// Make tasks with certified answers, as JSON lines
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  whycert tasks generate --count 100 --depth 1-5 -o tasks.jsonl")]
pub(super) struct Generate {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The number of tasks
    #[arg(short = 'n', long, value_name = "N", default_value_t = Recipe::default().count)]
    count: usize,
    /// The same seed gives the same tasks
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed)]
    seed: u64,
    /// What each task asks
    #[arg(long, default_value = "entailed", value_enum)]
    kind: Kind,
    /// The least depth of a proof: a number, or a range such as 1-5
    #[arg(long, value_name = "N[-N]", default_value = "1-5", value_parser = range)]
    depth: RangeInclusive<u32>,
    /// The justifications of each goal [default: 1, or any number with --theory]
    #[arg(long, value_name = "N")]
    justifications: Option<u32>,
    /// Draw the goals from this program or ontology, and make up no theory
    #[arg(long, value_name = "FILE", conflicts_with_all = ["notation", "width", "distractors", "decoys", "unknown"])]
    theory: Option<PathBuf>,
    /// What the theories are written in
    #[arg(long, default_value = "english", value_enum)]
    notation: Notation,
    /// The premises of each rule
    #[arg(long, value_name = "N", default_value_t = Recipe::default().width)]
    width: u32,
    /// The rules that lead nowhere, or that nothing leads to
    #[arg(long, value_name = "N", default_value_t = Recipe::default().distractors)]
    distractors: u32,
    /// The look-alike routes beside each one that matters [default: by the kind]
    #[arg(long, value_name = "N")]
    decoys: Option<u32>,
    /// Make a third of the tasks unknown
    #[arg(long)]
    unknown: bool,
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str| text.parse().map_err(|_| "expected a number, or a range such as 1-5");
    Ok(number(low)?..=number(high)?)
}

impl Generate {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let count = self.count;
        let recipe = Recipe {
            count,
            seed: self.seed,
            kind: self.kind,
            notation: self.notation,
            depth: self.depth.clone(),
            width: self.width,
            distractors: self.distractors,
            decoys: self.decoys,
            justifications: self.justifications,
            unknown: self.unknown,
        };
        self.output.iter().try_for_each(|it| run.files.reserve_for(it, Content::JSON_LINES))?;
        let grader = grader(run, Default::default(), false)?;
        run.report.pending = vec![format!("{} can be made", counted(count, "task"))];
        progress::stage(format_args!("Making {}", counted(count, "task")));
        let tasks = match &self.theory {
            Some(theory) => grader.sample(&recipe, theory, run.report.options.facts.as_deref()),
            None => grader.generate(&recipe),
        };
        let mut tasks = tasks.map_err(|Ungraded { outcome, message }| match outcome {
            Outcome::BadTask => Error::Usage(message),
            _ => Error::Undecided(message),
        })?;
        grader.files().iter().for_each(|it| run.files.protect(it));
        let policies = grader.policies(&tasks);
        tasks.iter_mut().for_each(|task| self.relocate(task));
        if let Some(path) = &self.output {
            run.files.write(path, |out| write_lines(out, &tasks, |task| task))?;
        } else {
            // Tasks are JSON with or without `--json`.
            run.report.options.json = false;
            run.report.text().into_iter().for_each(|out| tasks.iter().for_each(|it| out.json(it)));
        }
        let shortfall = if tasks.len() < count { "; the theory has no more that fit" } else { "" };
        note(format_args!(
            "Made {} with certified answers{shortfall}",
            counted(tasks.len(), "task")
        ));
        baseline_lines(&baselines(&tasks)).chain(policy_lines(&policies)).for_each(note);
        Ok(())
    }

    /// A task's files are looked for beside the task file: by a relative path if they are in its
    /// folder or below, and otherwise by an absolute one.
    fn relocate(&self, task: &mut Task) {
        let folder = self
            .output
            .as_deref()
            .and_then(|it| Path::new(".").join(it).parent()?.canonicalize().ok());
        for path in [&mut task.theory_file, &mut task.facts_folder].into_iter().flatten() {
            let Ok(real) = path.canonicalize() else { continue };
            *path =
                folder.as_ref().and_then(|it| real.strip_prefix(it).ok()).unwrap_or(&real).into();
        }
    }
}
