//! From claimed steps to a verdict on each, read from what the kernel verified.

mod entailment;
mod replay;

use whycert_certs::{GoalId, Questions, Theory};
use whycert_kernel::{Options, Statement, Verified};
use whycert_prover::audit::{Fault, Grounds, Matched, Observed, Premise, diagnose};
use whycert_prover::{self as prover, Budget, Proof};
use whycert_verdict::Result;

use crate::Posed;

/// How strict an audit is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// A given fact or an axiom counts only if a step states or names it. Datalog rules need not
    /// be named.
    pub stated_premises_only: bool,
    /// A "no" about the supported axioms alone counts as a "no".
    pub ignore_unsupported: bool,
}

/// What the prover made of the steps. Nothing in it is believed until it is confirmed.
pub struct Draft {
    rules: Rules,
    logic: Logic,
}

enum Logic {
    Datalog(Vec<Matched>),
    Owl(Box<entailment::Local>),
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

impl Posed<'_> {
    /// Evidence about every statement, for the kernel to check against [`Posed::asked`].
    pub fn elaborate(
        &self,
        rules: Rules,
        budget: &Budget,
    ) -> Result<(Proof, Draft), prover::Error> {
        let (theory, questions) = (self.asked.document().theory(), self.asked.questions());
        if let (Theory::Datalog(program), Questions::Datalog(questions)) = (theory, questions) {
            let (claimed, only) = ((&self.linked, &self.goals[..]), rules.stated_premises_only);
            let (proof, matched) =
                prover::audit::elaborate(program, questions, claimed, only, budget)?;
            return Ok((proof, Draft { rules, logic: Logic::Datalog(matched) }));
        }
        let proof = prover::prove(theory, questions, budget)?;
        let local = entailment::Local::new(self, &proof.claims, rules, budget)?;
        Ok((proof, Draft { rules, logic: Logic::Owl(Box::new(local)) }))
    }
}

impl Draft {
    /// Compares the steps with what the kernel verified about the user's theory. For an ontology
    /// this runs the kernel again, on each step and its premises alone.
    pub fn confirm(self, posed: &Posed, verified: &Verified, options: &Options) -> Result<Audit> {
        let truths = truths(posed, verified, self.rules);
        let fits = match self.logic {
            Logic::Datalog(matched) => replay::fits(posed, verified, &matched, self.rules),
            Logic::Owl(local) => local.fits(options)?,
        };
        let steps = (0..).zip(fits).map(|(step, fit)| judge(posed, &truths, step, fit)).collect();
        let mut first = vec![None; truths.len()];
        for (position, step) in posed.linked.steps.iter().enumerate().rev() {
            step.assertion().inspect(|&goal| first[goal as usize] = Some(position));
        }
        let judged = |&goal: &GoalId| JudgedGoal {
            goal,
            step: first[goal as usize],
            is_true: truths[goal as usize],
        };
        let goals = posed.goals.iter().map(judged).collect();
        Ok(Audit { steps, goals, truths, order: posed.linked.order.clone() })
    }
}

fn truths(posed: &Posed, verified: &Verified, rules: Rules) -> Vec<Option<bool>> {
    // An axiom is true even where it is beyond the prover.
    let mut truths: Vec<_> = posed.axioms.iter().map(|axiom| axiom.map(|_| true)).collect();
    let findings = verified.outcomes().iter().flatten();
    for finding in findings.filter(|it| !it.supported_part_only || rules.ignore_unsupported) {
        let (goal, is_true) = match &finding.statement {
            Statement::Entailed(goal) => (goal, true),
            Statement::NotEntailed(goal) => (goal, false),
            Statement::Answers { goal, certain, .. } if !certain.is_empty() => (goal, true),
            Statement::Answers { goal, undefined, .. } if undefined.is_empty() => (goal, false),
            _ => continue,
        };
        truths[*goal as usize].get_or_insert(is_true);
    }
    truths
}

fn judge(posed: &Posed, truths: &[Option<bool>], position: usize, fit: Fit) -> JudgedStep {
    let (linked, step) = (&posed.linked, &posed.linked.steps[position]);
    let truth = |goal: GoalId| truths[goal as usize];
    let is_true = step.conclusion.and_then(truth).map(|it| it != step.is_denial);
    let cites_wrong_grounds = match fit {
        Fit::Follows(uses) if is_true == Some(true) => {
            return JudgedStep { fault: None, is_true, uses };
        }
        Fit::Follows(_) => false,
        Fit::No { cites_wrong_grounds } => cites_wrong_grounds,
    };
    let is_false = |&it: &Premise| linked.statement(it).is_none_or(|it| truth(it) == Some(false));
    let (cited, written_out): (Vec<_>, Vec<_>) = (step.premises.iter())
        .filter(|it| !matches!(it, Premise::Absent(_)))
        .partition(|it| matches!(it, Premise::Step(_)));
    let observed = Observed {
        is_true,
        is_circular: linked.is_circular[position],
        is_called_given: step.grounds == Grounds::Given
            || (step.grounds == Grounds::Stated
                && step.premises.is_empty()
                && step.axioms.is_empty()),
        cites_invention: written_out.into_iter().any(is_false),
        cites_false_step: cited.into_iter().any(is_false),
        cites_rule: !step.axioms.is_empty(),
        cites_wrong_grounds,
    };
    let fault = match step.conclusion {
        _ if step.is_denial && is_true == Some(true) => None,
        None if !observed.is_called_given => Some(Fault::Unreadable),
        _ => Some(diagnose(&observed)),
    };
    JudgedStep { fault, is_true, uses: step.cited_steps().collect() }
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
