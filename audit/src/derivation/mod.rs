//! From claimed steps to a verdict on each, read from what the kernel verified.

mod datalog;
pub(crate) mod fault;
pub(crate) mod linked;
mod ontology;
pub(crate) mod report;
mod wording;
pub(crate) mod written;

use whycert_certs::{GoalId, Questions, Theory};
use whycert_engine::Reasoner;
use whycert_kernel::Statement;
use whycert_verdict::{Checked, Result};

use crate::{Fault, Grounds, Observed, Posed, Premise, diagnose};

/// How strict an audit is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// A given fact or an axiom counts only if a step states or names it. Datalog rules need not
    /// be named.
    pub stated_premises_only: bool,
    /// A "no" about the supported axioms alone counts as a "no".
    pub ignore_unsupported: bool,
}

/// Whether a step follows as written.
#[derive(Clone)]
enum Fit {
    /// From these steps.
    Follows(Vec<usize>),
    No {
        cites_wrong_grounds: bool,
    },
}

/// The verdict on one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JudgedStep {
    /// None if it is true and follows as written.
    pub fault: Option<Fault>,
    /// What the kernel verified of it, if anything.
    pub is_true: Option<bool>,
    /// The steps that it rests on; for a faulty step, those that it names.
    pub uses: Vec<usize>,
}

/// The verdict on one goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JudgedGoal {
    /// The goal.
    pub goal: GoalId,
    /// The first step that concludes it, sound or not.
    pub step: Option<usize>,
    /// What the kernel verified of it, if anything.
    pub is_true: Option<bool>,
}

/// The verdict on a derivation.
#[derive(Clone, Debug)]
pub struct Audit {
    /// In the written order.
    pub steps: Vec<JudgedStep>,
    /// One for each of [`Posed::goals`].
    pub goals: Vec<JudgedGoal>,
    /// By statement: what the kernel verified of it, if anything.
    pub truths: Vec<Option<bool>>,
    order: Vec<usize>,
}

impl<'a> Posed<'a> {
    /// Has every statement proved or refuted, and compares the steps with what the kernel verified.
    /// Also returns that certificate. `reasoner` is that of the theory which they were read against.
    pub fn judge(&self, reasoner: &Reasoner<'a>, rules: Rules) -> Result<(Audit, Checked<'a>)> {
        let (truths, fits, checked);
        if let (Theory::Datalog(program), Questions::Datalog(questions)) =
            (self.asked.document().theory(), self.asked.questions())
        {
            let mut matched = Vec::new();
            checked = reasoner.certify(self.asked.clone(), false, |_, budget| {
                let (claimed, only) = ((&self.linked, &self.goals[..]), rules.stated_premises_only);
                let proof;
                (proof, matched) = datalog::elaborate(program, questions, claimed, only, budget)?;
                Ok(proof)
            })?;
            truths = self.truths(&checked, rules);
            fits = datalog::fits(self, &checked.verified, &matched, rules);
        } else {
            checked = reasoner.prove(self.asked.clone())?;
            truths = self.truths(&checked, rules);
            fits = ontology::fits(self, &truths, rules, reasoner.settings())?;
        }
        let steps =
            (0..).zip(fits).map(|(step, fit)| self.judge_step(&truths, step, fit)).collect();
        let mut first = vec![None; truths.len()];
        for (position, step) in self.linked.steps.iter().enumerate().rev() {
            step.assertion().inspect(|&goal| first[goal as usize] = Some(position));
        }
        let judged = |&goal: &GoalId| JudgedGoal {
            goal,
            step: first[goal as usize],
            is_true: truths[goal as usize],
        };
        let goals = self.goals.iter().map(judged).collect();
        Ok((Audit { steps, goals, truths, order: self.linked.order.clone() }, checked))
    }

    fn truths(&self, checked: &Checked, rules: Rules) -> Vec<Option<bool>> {
        // An axiom is true even where it is beyond the prover.
        let mut truths: Vec<_> = self.axioms.iter().map(|axiom| axiom.map(|_| true)).collect();
        for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
            let (goal, is_true) = match outcome.as_ref().map(|it| &it.statement) {
                Ok(Statement::Entailed(goal)) => (goal, true),
                Ok(Statement::NotEntailed(goal)) => (goal, false),
                Ok(Statement::Answers { goal, certain, .. }) if !certain.is_empty() => (goal, true),
                Ok(Statement::Answers { goal, undefined, .. }) if undefined.is_empty() => {
                    (goal, false)
                }
                _ => continue,
            };
            if checked.verdict(position).accepting(rules.ignore_unsupported).is_verified() {
                truths[*goal as usize].get_or_insert(is_true);
            }
        }
        truths
    }

    fn judge_step(&self, truths: &[Option<bool>], position: usize, fit: Fit) -> JudgedStep {
        let step = &self.linked.steps[position];
        let truth = |goal: GoalId| truths[goal as usize];
        let is_true = step.conclusion.and_then(truth).map(|it| it != step.is_denial);
        let cites_invention = step.premises.iter().any(|&premise| match premise {
            Premise::Unknown => true,
            Premise::Statement(goal) => truth(goal) == Some(false),
            Premise::Absent(goal) => truth(goal) == Some(true),
            Premise::Step(_) => false,
        });
        let cites_unsettled = step.premises.iter().any(|&premise| match premise {
            Premise::Statement(goal) => truth(goal).is_none(),
            // The kernel has evaluated the negations of a rule that fits.
            Premise::Absent(goal) => truth(goal).is_none() && !matches!(fit, Fit::Follows(_)),
            Premise::Unknown | Premise::Step(_) => false,
        });
        // Even an axiom or a true denial is at fault if it gives a false reason.
        let is_sound = is_true == Some(true) && !cites_invention;
        let cites_wrong_grounds = match fit {
            Fit::Follows(uses) if is_sound && !cites_unsettled => {
                return JudgedStep { fault: None, is_true, uses };
            }
            Fit::Follows(_) => false,
            Fit::No { cites_wrong_grounds } => cites_wrong_grounds,
        };
        let is_false = |cited: usize| {
            self.linked.steps[cited].conclusion.is_none_or(|it| truth(it) == Some(false))
        };
        let names_nothing = step.premises.is_empty() && step.axioms.is_empty();
        let observed = Observed {
            is_true,
            is_circular: self.linked.is_circular[position],
            is_called_given: step.grounds == Grounds::Given
                || (step.grounds == Grounds::Stated && names_nothing),
            cites_invention,
            cites_false_step: step.cited_steps().any(is_false),
            cites_rule: !step.axioms.is_empty(),
            cites_wrong_grounds,
        };
        let fault = match step.conclusion {
            _ if step.is_denial && is_sound => None,
            None if !observed.is_called_given => Some(Fault::Unreadable),
            _ => Some(diagnose(&observed)),
        };
        let fault = match fault {
            None | Some(Fault::SkipsSteps) if cites_unsettled => Some(Fault::Unsettled),
            fault => fault,
        };
        JudgedStep { fault, is_true, uses: step.cited_steps().collect() }
    }
}

impl Audit {
    /// Each faulty step with its fault, every step after those that it rests on.
    pub fn faults(&self) -> impl Iterator<Item = (Fault, usize)> {
        self.order.iter().filter_map(|&step| Some((self.steps[step].fault?, step)))
    }

    /// Why the derivation does not pass, and the step at fault if there is one. A step that is
    /// unsettled comes last, since a definite fault decides the audit.
    pub fn first_fault(&self, allow_gaps: bool) -> Option<(Fault, Option<usize>)> {
        let first = |is_wanted: &dyn Fn(Fault) -> bool| {
            self.faults().find(|it| is_wanted(it.0)).map(|(fault, step)| (fault, Some(step)))
        };
        let is_definite = |it| it != Fault::Unsettled && !(allow_gaps && it == Fault::SkipsSteps);
        let misses_goal = self.steps.is_empty() || self.goals.iter().any(|it| it.step.is_none());
        first(&is_definite)
            .or(misses_goal.then_some((Fault::GoalNotReached, None)))
            .or_else(|| first(&|it| it == Fault::Unsettled))
    }

    /// The number of true steps that do not follow as written. Our own prover has proved each.
    pub fn bridged(&self) -> usize {
        self.steps.iter().filter(|it| it.fault.is_some() && it.is_true == Some(true)).count()
    }
}
