//! An embedding model's scores: a row for each `rank` task, and a column for each candidate.
//!
//! `filter` finds the candidates that follow from the theory, and `npy` reads a matrix from a file.

mod filter;
mod npy;

use rayon::prelude::*;
use whycert_verdict::{Error, Result, counted};

use crate::score::{Position, Ranks, RawRank};
use crate::ungraded::Ungraded;
use crate::{Entry, Graded, Grader, Kind, Language, Outcome, Rank, Score, Task, Tasks};

/// Takes the rows of a matrix of scores in order, a few at a time. A higher score is a likelier fact.
pub struct Ranker {
    /// Each task's id, and its query.
    queries: Vec<(String, Result<Query, Ungraded>)>,
    columns: usize,
    scores: Vec<Score>,
}

/// A task, as columns.
struct Query {
    goal: usize,
    /// The candidates that follow, each once.
    entailed: Vec<usize>,
}

impl Grader {
    /// Certifies which candidates follow for each task. All the tasks rank facts of one formal
    /// theory. A candidate is a class or a constant, in place of the goal's last one.
    pub fn ranker(&self, tasks: &Tasks, candidates: &[String]) -> Result<Ranker> {
        let theory =
            |it: &Task| (it.theory_file.clone(), it.facts_folder.clone(), it.theory.clone());
        let first =
            tasks.readable().next().ok_or_else(|| Error::Usage("there is no task".into()))?;
        let fits = |it: &&Task| {
            it.kind == Kind::Rank && it.language == Language::Formal && theory(it) == theory(first)
        };
        if let Some(task) = tasks.readable().find(|it| !fits(it)) {
            let why = "a matrix of scores is for `rank` tasks about one program or ontology";
            return Err(Error::Usage(format!("{why}, and task {:?} is not one", task.id)));
        }
        let queries = self.source(first).and_then(|shared| {
            filter::queries(shared, &Vec::from_iter(tasks.readable()), candidates, &self.settings)
        });
        let mut queries = queries?.into_iter();
        let query = |entry: &Entry<Task>| match entry {
            Entry::Read(task) => queries.next().map(|it| (task.id.clone(), it)),
            Entry::Unreadable { id, why } => {
                Some((id.clone().unwrap_or_default(), Err(Outcome::BadTask.because(why))))
            }
        };
        let queries = tasks.entries.iter().filter_map(query).collect();
        Ok(Ranker { queries, columns: candidates.len(), scores: Vec::new() })
    }
}

impl Ranker {
    /// Scores the next rows, which have `columns` cells each, on rayon's current pool.
    pub fn push(&mut self, cells: &[f64], columns: usize) -> Result<()> {
        let left = &self.queries[self.scores.len()..];
        if columns != self.columns || columns == 0 || !cells.len().is_multiple_of(columns) {
            let (found, wanted) = (counted(columns, "column"), counted(self.columns, "candidate"));
            return Err(Error::Usage(format!("the scores have {found} for {wanted}")));
        }
        if cells.len() / columns > left.len() {
            return Err(self.wrong_rows("more"));
        }
        let score = |(row, (id, query)): (&[f64], &(String, Result<Query, Ungraded>))| {
            let mut score = Score { id: id.clone(), kind: Kind::Rank, ..Score::default() };
            match query {
                Ok(query) => query.judge(row, &mut score),
                Err(why) => score.fail(why.clone()),
            }
            score
        };
        let scores: Vec<_> = cells.par_chunks(columns).zip(left).map(score).collect();
        self.scores.extend(scores);
        Ok(())
    }

    /// The scores, if every task has had its row.
    pub fn finish(&mut self) -> Result<Graded> {
        if self.scores.len() < self.queries.len() {
            return Err(self.wrong_rows("fewer"));
        }
        Ok(Graded { scores: std::mem::take(&mut self.scores), mismatches: Default::default() })
    }

    fn wrong_rows(&self, how: &str) -> Error {
        Error::Usage(format!(
            "the scores have {how} rows than the {}",
            counted(self.queries.len(), "task")
        ))
    }
}

impl Query {
    fn judge(&self, row: &[f64], score: &mut Score) {
        let own = row[self.goal];
        // A model must not gain by NaN, so that is ahead of the goal, and so is all if the goal is one.
        let place = |cells: &mut dyn Iterator<Item = f64>| {
            cells.fold([0; 3], |[better, tied, all], it| {
                let is_better = it.partial_cmp(&own).is_none_or(|it| it.is_gt());
                [better + usize::from(is_better), tied + usize::from(it == own), all + 1]
            })
        };
        let (before, after) = (&row[..self.goal], &row[self.goal + 1..]);
        let raw = place(&mut before.iter().chain(after).copied());
        let others = self.entailed.iter().filter(|&&it| it != self.goal);
        let filtered = place(&mut others.map(|&it| row[it]));
        let [better, tied, rivals] = std::array::from_fn(|at| raw[at] - filtered[at]);
        let (rank, position) = (Rank::of(better, tied), Position::of(better, tied, rivals));
        let raw = RawRank {
            rank: Rank::of(raw[0], raw[1]),
            position: Position::of(raw[0], raw[1], raw[2]),
        };
        score.set_rank(rank);
        score.ranks = Some(Box::new(Ranks { position, raw }));
        score.outcome = if score.answer_correct { Outcome::Valid } else { Outcome::Invalid };
        score.message = row.iter().any(|it| it.is_nan()).then(|| "a score is NaN".into());
    }
}
