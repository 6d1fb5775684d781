//! The grader, through its public interface.

mod citations;
mod classical;
mod closing;
mod english;
mod formats;
mod generate;
mod large;
mod lists;
mod pairing;
mod reward;
mod unearned;
mod wording;

use std::path::{Path, PathBuf};

use whycert_grade::{Grader, Language, Prediction, Score, Task};

fn english(theory: &str, goal: &str) -> Task {
    Task {
        language: Language::English,
        theory: theory.into(),
        goal: goal.into(),
        ..Task::default()
    }
}

fn grade(task: &Task, completion: &str) -> Score {
    Grader::default().grade(task, Some(&Prediction::completion(completion)))
}

fn kinds(score: &Score) -> Vec<&'static str> {
    score.errors.iter().map(|it| it.kind.code()).collect()
}

fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(name)
}
