//! Exact scores for learned reasoners: their answers, proofs, explanations, closures and rankings.
//!
//! A [`Grader`] reads a task's theory, settles the task with the prover, turns the claimed steps
//! into a certificate, and calls nothing right that the kernel has not verified.
//!
//! ```
//! use whycert_grade::{Grader, Language, Task};
//!
//! let task = Task {
//!     language: Language::English,
//!     theory: "Otters are swimmers. Every swimmer is wet. Pip is an otter.".into(),
//!     goal: "Pip is wet.".into(),
//!     ..Task::default()
//! };
//! let grader = Grader::default();
//! let proof = "Pip is an otter. Otters are swimmers. So Pip is a swimmer. \
//!              Every swimmer is wet. So Pip is wet. The answer is true.";
//! assert_eq!(grader.reward(&task, proof), 1.0);
//! assert_eq!(grader.reward(&task, "Pip is wet. The answer is true."), 0.2);
//! ```

mod answer;
mod audit;
mod batch;
mod denial;
mod english;
mod formal;
mod formats;
mod generate;
mod grader;
mod lists;
mod problem;
mod ranking;
mod refutation;
mod report;
mod reward;
mod score;
mod sentences;
mod shortcuts;
mod statistics;
mod summary;
mod task;
mod ungraded;
mod verify;

pub use audit::{Flag, FlagKind, TaskAudit};
pub use batch::{Graded, Mismatches};
pub use formats::{Entry, Fields, Format, Predictions, Tasks};
pub use generate::{Notation, Recipe};
pub use grader::{Grader, Settings};
pub use ranking::Ranker;
pub use report::{Run, baseline_lines, html, policy_lines, table, write_lines};
pub use reward::Weights;
pub use score::{
    Explanation, Length, Mistake, Outcome, Overlap, Position, Rank, Ranks, RawRank, Reading, Score,
};
pub use shortcuts::{Baseline, baselines};
pub use statistics::Estimate;
pub use summary::{Depth, Figures, Metric, Summary};
pub use task::{Kind, Label, Language, Prediction, Task, World};
pub use ungraded::Ungraded;
pub use whycert_audit::Fault;
