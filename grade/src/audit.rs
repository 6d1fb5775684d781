//! A data set's own labels and proofs, held to the same standard as a prediction.

use rayon::prelude::*;
use serde::Serialize;

use crate::answer::Answer;
use crate::problem::{Decision, Problem};
use crate::score::Support;
use crate::sentences::SentenceProblem;
use crate::ungraded::Result;
use crate::{
    Baseline, Entry, Grader, Kind, Label, Language, Outcome, Prediction, Score, Settings, Task,
    Tasks, World, baselines,
};

/// What an audit of a data set found. The first six counts add up to its tasks.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TaskAudit {
    /// The gold answer is the certified one.
    pub agree: usize,
    /// It is not.
    pub disagree: usize,
    /// There is no one right answer.
    pub undefined: usize,
    /// The task cannot be read.
    pub unreadable: usize,
    /// A limit was hit, the task needs a logic that whycert lacks, or whycert failed.
    pub undecided: usize,
    /// The task is sound, and has no gold answer.
    pub unlabelled: usize,
    /// The gold proofs that are valid.
    pub proofs_valid: usize,
    /// Those that are not.
    pub proofs_invalid: usize,
    /// The tasks whose theory gives some fact and its opposite.
    pub inconsistent: usize,
    /// The open-world tasks whose theory is inconsistent in classical logic alone.
    pub classically_inconsistent: usize,
    /// The "unknown" tasks of a consistent theory that classical logic decides.
    pub classically_decided: usize,
    /// The accuracy of shortcuts on the gold labels.
    pub baselines: Vec<Baseline>,
    /// Each finding, in the order of the tasks.
    pub flags: Vec<Flag>,
}

impl TaskAudit {
    /// Whether every gold answer and proof is right; none if some could not be checked.
    pub fn agrees(&self) -> Option<bool> {
        let unchecked = self.undefined + self.unreadable + self.undecided + self.unlabelled;
        match self.disagree + self.proofs_invalid {
            0 => (unchecked == 0 && self.agree > 0).then_some(true),
            _ => Some(false),
        }
    }
}

/// Something about one task that its users should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Flag {
    /// The task's id.
    pub id: String,
    /// What it is.
    pub kind: FlagKind,
    /// The particulars.
    pub message: String,
}

/// The kinds of finding, the gravest first. Each has a count in [`TaskAudit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the counts of the same names say it")]
pub enum FlagKind {
    Disagree,
    ProofInvalid,
    Unreadable,
    Undecided,
    Undefined,
    Unlabelled,
    Inconsistent,
    ClassicallyInconsistent,
    ClassicallyDecided,
}

impl std::fmt::Display for FlagKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Default)]
struct Found {
    flags: Vec<(FlagKind, String)>,
    agrees: bool,
    has_valid_proof: bool,
}

impl Grader {
    /// Certifies the gold answer and the gold proof of every task, on rayon's current pool.
    pub fn audit(&self, tasks: &Tasks) -> TaskAudit {
        self.prepare(tasks.readable());
        let found: Vec<_> = tasks.entries.par_iter().map(|entry| self.audit_entry(entry)).collect();
        let mut audit =
            TaskAudit { baselines: baselines(tasks.readable()), ..TaskAudit::default() };
        for (entry, found) in tasks.entries.iter().zip(found) {
            audit.agree += usize::from(found.agrees);
            audit.proofs_valid += usize::from(found.has_valid_proof);
            for (kind, message) in found.flags {
                *match kind {
                    FlagKind::Disagree => &mut audit.disagree,
                    FlagKind::ProofInvalid => &mut audit.proofs_invalid,
                    FlagKind::Unreadable => &mut audit.unreadable,
                    FlagKind::Undecided => &mut audit.undecided,
                    FlagKind::Undefined => &mut audit.undefined,
                    FlagKind::Unlabelled => &mut audit.unlabelled,
                    FlagKind::Inconsistent => &mut audit.inconsistent,
                    FlagKind::ClassicallyInconsistent => &mut audit.classically_inconsistent,
                    FlagKind::ClassicallyDecided => &mut audit.classically_decided,
                } += 1;
                let id = entry.id(|it| Some(&it.id)).unwrap_or_default().into();
                audit.flags.push(Flag { id, kind, message });
            }
        }
        audit
    }

    fn audit_entry(&self, entry: &Entry<Task>) -> Found {
        let mut found = Found::default();
        let result = match entry {
            Entry::Unreadable { why, .. } => Err(Outcome::BadTask.because(why)),
            Entry::Read(task) => self.with_problem(task, |problem| match task.kind {
                Kind::Entailed | Kind::Proof => self.audit_label(task, problem, &mut found),
                _ => self.audit_solution(task, problem, &mut found),
            }),
        };
        if let Err(ungraded) = result {
            let kind = match ungraded.outcome {
                Outcome::BadTask | Outcome::Unreadable => FlagKind::Unreadable,
                Outcome::Undefined => FlagKind::Undefined,
                _ => FlagKind::Undecided,
            };
            found.flags.push((kind, ungraded.message));
        }
        found
    }

    fn audit_label(&self, task: &Task, problem: &mut dyn Problem, found: &mut Found) -> Result<()> {
        let decision = problem.decide(task.proof.as_deref(), &self.settings)?;
        found.flags.extend(consistency(task, &decision, &self.settings));
        let truth = decision.one_label()?;
        match task.answer.or((task.kind == Kind::Proof).then_some(Label::True)) {
            Some(gold) if gold == truth => found.agrees = true,
            Some(gold) => found
                .flags
                .push((FlagKind::Disagree, format!("labelled {gold}, and it is {truth}"))),
            None => found.flags.push((FlagKind::Unlabelled, "it has no `answer`".into())),
        }
        let Some(chain) = decision.chain else { return Ok(()) };
        let said = Answer::of_prediction(
            &serde_json::Value::Null,
            task.proof.as_deref().unwrap_or_default(),
            task,
        );
        if said != Answer::None && said != Answer::One(truth) {
            found.flags.push((FlagKind::ProofInvalid, format!("it does not answer {truth}")));
            return Ok(());
        }
        found.has_valid_proof = matches!(chain.support, Support::Proof | Support::Refutation);
        let why = match chain.errors.first() {
            Some(error) => format!("{}: {}", error.kind.code(), error.text),
            None if !found.has_valid_proof && decision.depth.is_some() => "goal-not-reached".into(),
            None => return Ok(()),
        };
        found.flags.push((FlagKind::ProofInvalid, why));
        Ok(())
    }

    fn audit_solution(
        &self,
        task: &Task,
        problem: &mut dyn Problem,
        found: &mut Found,
    ) -> Result<()> {
        let gold = Prediction { answer: task.solution.clone(), ..Prediction::default() };
        let mut score = Score { kind: task.kind, ..Score::default() };
        match self.judge(task, problem, &gold, &mut score) {
            Err(ungraded) if ungraded.outcome == Outcome::Unreadable && gold.answer.is_null() => {
                found.flags.push((FlagKind::Unlabelled, "it has no `solution`".into()))
            }
            Err(ungraded) => return Err(ungraded),
            Ok(()) if score.answer_correct => found.agrees = true,
            Ok(()) => found.flags.push((
                FlagKind::Disagree,
                score.message.unwrap_or("the solution is wrong".into()),
            )),
        }
        Ok(())
    }
}

fn consistency(
    task: &Task,
    decision: &Decision,
    settings: &Settings,
) -> Option<(FlagKind, String)> {
    if let Some(fact) = &decision.contradiction {
        return Some((
            FlagKind::Inconsistent,
            format!("this follows, and so does its opposite: {fact}"),
        ));
    }
    if task.language == Language::Formal || task.world == World::Closed {
        return None;
    }
    let classical = SentenceProblem::read(task).ok()?.classical_label(settings).ok()?;
    let (kind, what) = match (classical, decision.label?) {
        (None, _) => (FlagKind::ClassicallyInconsistent, "give a contradiction"),
        (Some(Label::True | Label::False), Label::Unknown) => {
            (FlagKind::ClassicallyDecided, "decide the goal")
        }
        _ => return None,
    };
    Some((kind, format!("contraposition and case splits {what}")))
}
