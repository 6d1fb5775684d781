//! One prediction against one task.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use whycert_audit::Fault;
use whycert_syntax::{Document, Reading};

use crate::answer::{Answer, own_part, unchecked_closing};
use crate::formal::{FormalProblem, SharedTheory};
use crate::formats::after_prompt;
use crate::problem::Problem;
use crate::score::Support;
use crate::sentences::SentenceProblem;
use crate::ungraded::Result;
use crate::{
    Kind, Label, Language, Mistake, Outcome, Prediction, Score, Task, Ungraded, Weights, lists,
};

/// The longest text of a proof, in bytes.
const MAX_PROOF: usize = 1 << 20;

/// The limits that apply to each item, and what to report.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The limits of prover and kernel.
    pub limits: whycert_engine::Settings,
    /// Grade against the supported axioms of an ontology alone.
    pub ignore_unsupported: bool,
    /// The weights of the reward.
    pub weights: Weights,
    /// Fill in [`Score::reading`].
    pub show_reading: bool,
}

impl Settings {
    /// A claimed step comes from elsewhere, so the kernel's work is bounded, by `effort` times the
    /// usual. Items are spread over the threads, so each has one.
    pub fn new(mut limits: whycert_engine::Settings, effort: u64) -> Settings {
        (limits.kernel.threads, limits.kernel.effort) = (1, effort);
        Settings {
            limits,
            ignore_unsupported: false,
            weights: Weights::default(),
            show_reading: false,
        }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings::new(whycert_engine::Settings::default(), 1)
    }
}

/// A theory file, and the folder of its facts.
type Files = (PathBuf, Option<PathBuf>);

/// A theory file, unless it looks like an accident: a misspelt relation or a fact file that was not
/// read would change the labels with no sign.
fn undoubted(document: Document) -> Result<Document> {
    match &document {
        Document::Datalog(program) if program.has_doubts() => {
            let warnings = program.warnings().iter().take(3).map(ToString::to_string);
            Err(Outcome::BadTask.because(Vec::from_iter(warnings).join("; ")))
        }
        _ => Ok(document),
    }
}

/// Grades, audits and generates tasks. It reads each theory file once, and may be shared among
/// threads.
#[derive(Default)]
pub struct Grader {
    pub(crate) settings: Settings,
    sources: Mutex<BTreeMap<Files, Result<Arc<SharedTheory>>>>,
    begun: Option<Arc<AtomicUsize>>,
}

impl Grader {
    /// A grader that has read no file yet.
    pub fn new(settings: Settings) -> Grader {
        Grader { settings, ..Grader::default() }
    }

    /// The same grader, which adds 1 to the counter for each item that it takes up.
    pub fn counting(self, counter: Option<Arc<AtomicUsize>>) -> Grader {
        Grader { begun: counter, ..self }
    }

    /// The reward from 0 to 1 for a completion that holds the reasoning and the answer. It is 0
    /// for a task that cannot be graded too: audit the tasks first, or use [`Grader::grade`].
    pub fn reward(&self, task: &Task, completion: &str) -> f64 {
        self.grade(task, Some(&Prediction::completion(completion))).reward
    }

    /// The score of a prediction, or of its absence. Whatever goes wrong is in the score.
    pub fn grade(&self, task: &Task, prediction: Option<&Prediction>) -> Score {
        let mut score = Score { id: task.id.clone(), kind: task.kind, ..Score::default() };
        let echoed = prediction.and_then(|it| {
            let text = after_prompt(&it.text, task.prompt.as_ref()?)?.into();
            Some(Prediction { text, answer: it.answer.clone(), id: None })
        });
        let nothing = Prediction::default();
        let own = echoed.as_ref().or(prediction).unwrap_or(&nothing);
        let mut judge = |prediction| {
            self.with_problem(task, |problem| self.judge(task, problem, prediction, &mut score))
        };
        let mut graded = judge(own);
        // A limit counts against the prediction only if the task alone stays within it.
        let is_over = |it: &Ungraded| it.outcome == Outcome::OverBudget;
        if let Some(ungraded) = graded.as_mut().err().filter(|it| is_over(it))
            && judge(&nothing).is_err_and(|it| is_over(&it))
        {
            ungraded.outcome = Outcome::Undecided;
        }
        match (graded, prediction) {
            (Err(ungraded), _)
                if prediction.is_some() || ungraded.outcome != Outcome::Unreadable =>
            {
                score.fail(ungraded)
            }
            (_, None) => score.fail(Outcome::Missing.because("there is no prediction")),
            _ => {}
        }
        score
    }

    /// Every file of every theory that has been read.
    pub fn files(&self) -> Vec<PathBuf> {
        let sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        sources.values().flatten().flat_map(|it| it.document.inputs()).collect()
    }

    pub(crate) fn source(&self, task: &Task) -> Result<Arc<SharedTheory>> {
        let Some(file) = &task.theory_file else {
            return SharedTheory::parse(&task.theory).map(Arc::new);
        };
        let sources = || self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (file.clone(), task.facts_folder.clone());
        if let Some(source) = sources().get(&key) {
            return source.clone();
        }
        let reading = Reading { facts: key.1.clone(), ..Reading::lenient() };
        let loaded = Document::load_with(file, &reading).map_err(Into::into).and_then(undoubted);
        sources().entry(key).or_insert(loaded.and_then(SharedTheory::new).map(Arc::new)).clone()
    }

    /// Does the work that tasks share before threads race to do it.
    pub(crate) fn prepare<'t>(&self, tasks: impl Iterator<Item = &'t Task>) {
        let mut groups = BTreeMap::<_, Vec<&Task>>::new();
        for task in tasks.filter(|it| it.theory_file.is_some()) {
            groups.entry((&task.theory_file, &task.facts_folder)).or_default().push(task);
        }
        for tasks in groups.values() {
            // A failure comes up again for each task.
            _ = self.with_problem(tasks[0], |problem| {
                let goals = tasks.iter().flat_map(|it| [&it.goal].into_iter().chain(&it.opposite));
                self.source(tasks[0])?
                    .settle_ahead(goals.map(|it| &**it).collect(), &self.settings);
                let needs_closure =
                    tasks.iter().any(|it| matches!(it.kind, Kind::Closure | Kind::Rank));
                Ok(needs_closure.then(|| problem.closure(&self.settings)))
            });
        }
    }

    /// Reads a task for `job`. A panic is our own error, and spoils this item alone.
    pub(crate) fn with_problem<T>(
        &self,
        task: &Task,
        job: impl FnOnce(&mut dyn Problem) -> Result<T>,
    ) -> Result<T> {
        self.settings.limits.budget.allows(0)?;
        self.begun.iter().for_each(|it| _ = it.fetch_add(1, Ordering::Relaxed));
        if task.kind != Kind::Closure && !task.goal.contains(char::is_alphanumeric) {
            return Err(Outcome::BadTask.because("the task has no goal"));
        }
        if task.theory_file.is_none() && !task.theory.contains(char::is_alphanumeric) {
            return Err(Outcome::BadTask.because("the task's theory is empty"));
        }
        let run = || match task.language {
            Language::Formal => job(&mut FormalProblem { source: self.source(task)?, task }),
            Language::English | Language::Triples => job(&mut SentenceProblem::read(task)?),
        };
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
            Err(Outcome::InternalError.because("whycert panicked; please report this"))
        })
    }

    pub(crate) fn judge(
        &self,
        task: &Task,
        problem: &mut dyn Problem,
        prediction: &Prediction,
        score: &mut Score,
    ) -> Result<()> {
        let settings = &self.settings;
        match task.kind {
            Kind::Entailed | Kind::Proof => {
                return self.judge_label(task, problem, prediction, score);
            }
            Kind::Justification | Kind::Repair => {
                lists::judge_set(problem, &task.goal, prediction, settings, score)?
            }
            Kind::Justifications => {
                lists::judge_sets(problem, &task.goal, prediction, settings, score)?
            }
            Kind::Closure => lists::judge_closure(problem, prediction, settings, score)?,
            Kind::Rank => lists::judge_ranking(problem, &task.goal, prediction, settings, score)?,
        }
        score.outcome = if score.answer_correct { Outcome::Valid } else { Outcome::Invalid };
        Ok(())
    }

    fn judge_label(
        &self,
        task: &Task,
        problem: &mut dyn Problem,
        prediction: &Prediction,
        score: &mut Score,
    ) -> Result<()> {
        let (text, field) = (own_part(&prediction.text), &prediction.answer);
        let proof = Some(text).filter(|it| !it.is_empty() && it.len() <= MAX_PROOF);
        let decision = problem.decide(proof, &self.settings)?;
        (score.truth, score.depth) = (decision.label, decision.depth);
        let truth = decision.one_label()?;
        score.wrong_gold = task.answer.filter(|&gold| gold != truth);
        if task.kind == Kind::Proof && (truth != Label::True || decision.depth.is_none()) {
            return Err(Outcome::Undefined.because("the goal has no proof"));
        }
        if text.len() > MAX_PROOF {
            return Err(Outcome::OverBudget.because("the proof is longer than 1 MiB"));
        }
        let weights = &self.settings.weights;
        let mut support = 0.0;
        if let Some(mut chain) = decision.chain {
            chain.unchecked += unchecked_closing(text, task, truth, |it| problem.has_name_in(it));
            support = weights.support(&chain);
            score.proof_valid = chain.support == Support::Proof;
            score.proof_bridged = score.proof_valid || chain.support == Support::Bridged;
            score.refutation_valid = chain.support == Support::Refutation;
            (score.length, score.errors) = (Some(chain.length), chain.errors);
            (score.unread, score.reading) = (chain.unread, chain.reading);
            if !chain.reaches_goal && score.depth.is_some() {
                score.errors.push(Mistake {
                    kind: Fault::GoalNotReached,
                    step: None,
                    text: String::new(),
                });
            }
        }
        let answer = Answer::of_prediction(field, text, task);
        if answer == Answer::None && score.length.is_none_or(|it| it.steps == 0) {
            return Err(Outcome::Unreadable.because("it holds neither an answer nor a step"));
        }
        // A text that ends in a wrong label supports nothing, whatever the field or the steps say.
        // Nor does any text support a field that holds something other than a label.
        let is_foreign =
            answer == Answer::None && !(field.is_null() || field.is_array() || field == "");
        let ends_otherwise = || !field.is_null() && Answer::ends_in_other(text, task, truth);
        let is_disowned = task.kind == Kind::Entailed && (is_foreign || ends_otherwise())
            || Answer::at_end(text, &task.options).and(Answer::One(truth)) == Answer::Several
                && (task.kind == Kind::Proof || !field.is_null());
        if is_disowned {
            support = 0.0;
        }
        if task.kind == Kind::Proof {
            (score.answer_correct, score.reward) = (score.proof_valid && !is_disowned, support);
        } else {
            score.answer = answer.label();
            score.answer_correct = score.answer == score.truth;
            // A proof names its own label, but a refutation does not.
            if score.answer_correct || answer == Answer::None && score.proof_bridged {
                score.reward = weights.reward(score.answer_correct, support);
            }
            score.message = match answer {
                Answer::None => Some("it gives no answer".into()),
                Answer::Several => Some("it gives several answers".into()),
                Answer::One(_) => None,
            };
        }
        score.outcome = match score.answer_correct {
            true if score.proof_valid || (score.depth.is_none() && score.errors.is_empty()) => {
                Outcome::Valid
            }
            true => Outcome::Unproved,
            false => Outcome::Invalid,
        };
        Ok(())
    }
}
