//! A claimed proof with assumptions, from its text to its faults and its length.

use std::ops::Range;

use whycert_audit::{Fault, Observed, diagnose};

use super::Classical;
use super::clauses::{Clause, Grounder, Sequent, entailed};
use super::deduction::{Deduction, Line};
use crate::english::discourse::{Listener, Remark, Role, Standing};
use crate::english::{NameId, Names, Retraction, Statement, transcript};
use crate::score::{Chain, Support, too_long};
use crate::sentences::rules::{self, Row};
use crate::ungraded::Result;
use crate::{Length, Mistake, Outcome, Settings};

/// The search for one inference is quadratic in the lines before it.
const MAX_LINES: usize = 1_000;

/// `goal` has the clauses that prove the label, if any do.
pub fn follow(
    text: &str,
    task: &Classical,
    goal: &[Clause],
    names: &mut Names,
    settings: &Settings,
) -> Result<Chain> {
    let mut follower = Follower {
        task,
        goal,
        grounder: Grounder::new(&task.rules.entities),
        deduction: Deduction::default(),
        steps: Vec::new(),
        givens: Vec::new(),
        mentions: 0,
        is_too_long: false,
    };
    let Chain { unread, unchecked, reading, .. } =
        transcript::read(text, names, &mut follower, settings.show_reading);
    if follower.is_too_long {
        return Err(too_long());
    }
    Ok(Chain { unread, unchecked, reading, ..follower.conclude(text, settings)? })
}

struct Follower<'a> {
    task: &'a Classical<'a>,
    goal: &'a [Clause],
    grounder: Grounder,
    deduction: Deduction,
    steps: Vec<Step>,
    /// The clauses of the theory that have been stated.
    givens: Vec<Clause>,
    mentions: u32,
    is_too_long: bool,
}

#[derive(Default)]
struct Step {
    span: Range<usize>,
    uses: Vec<usize>,
    /// What it says and no one inference gives, with its assumptions discharged.
    gaps: Vec<Clause>,
    is_called_given: bool,
    is_unreadable: bool,
    is_derived: bool,
}

impl Listener for Follower<'_> {
    fn goal(&self) -> &Statement {
        &self.task.rules.goal
    }

    fn standing(&self, statement: &Statement) -> Standing {
        let Some(clauses) = Grounder::new(&self.task.rules.entities).clauses(statement) else {
            return Standing::Untrue;
        };
        let is_given = |it: &Clause| self.is_given(it, statement.is_rule());
        if clauses.iter().all(is_given) {
            Standing::Given
        } else if clauses.iter().all(|it| is_given(it) || self.deduction.infer(it).is_some()) {
            Standing::Derived
        } else {
            Standing::Untrue
        }
    }

    fn relates(&self, predicates: [NameId; 2]) -> bool {
        let has = |clause: &Clause, own| clause.iter().any(|it| it[0] / 2 == own);
        self.task.instances.iter().any(|it| predicates.iter().all(|&own| has(it, own)))
    }

    fn state(&mut self, statement: &Statement, role: Role, _: &Names) {
        let clauses = self.grounder.clauses(statement);
        let lines = self.deduction.lines.len() + clauses.as_ref().map_or(0, Vec::len);
        self.is_too_long |= lines > MAX_LINES;
        let Some(clauses) = clauses.filter(|_| !self.is_too_long) else {
            return self.is_too_long = true;
        };
        let follows_rule = self.deduction.lines.last().is_some_and(|it| it.is_rule);
        let is_called_given = statement.is_rule() || !role.is_conclusion && !follows_rule;
        self.steps.push(Step { span: role.span, is_called_given, ..Step::default() });
        let is_alone = clauses.len() == 1;
        clauses.into_iter().for_each(|it| self.claim(it, statement.is_rule(), is_alone));
    }

    fn remark(&mut self, remark: Remark, span: Range<usize>, _: &Names) {
        self.is_too_long |= self.deduction.lines.len() > MAX_LINES;
        match remark {
            _ if self.is_too_long => {}
            Remark::Mention(_) => self.mentions += 1,
            Remark::Suppose(fact) => self.assume(rules::row(fact, &[]), span),
            // The inference that discharges an assumption ends it.
            Remark::EndSupposition => {}
            Remark::Retract(extent) => self.retract(extent),
            Remark::Suspect => {
                self.steps.push(Step { span, is_unreadable: true, ..Step::default() })
            }
        }
    }
}

impl Follower<'_> {
    fn is_given(&self, claim: &Clause, is_rule: bool) -> bool {
        if is_rule { &self.task.instances } else { &self.task.facts }.contains(claim)
    }

    /// Takes in one clause of the last step. `is_alone`: the step has no other.
    fn claim(&mut self, claim: Clause, is_rule: bool, is_alone: bool) {
        let (position, is_given) = (self.steps.len() - 1, self.is_given(&claim, is_rule));
        let inference = (!is_given || !is_rule).then(|| self.deduction.infer(&claim)).flatten();
        let inference = inference.filter(|it| !is_given || it.assumptions.is_empty());
        let mut line = Line { claim, steps: vec![position], is_rule, ..Line::default() };
        let step = &mut self.steps[position];
        if let Some(inference) = inference {
            let premises = inference.premises.iter().map(|&it| &self.deduction.lines[it]);
            match premises.clone().collect::<Vec<_>>()[..] {
                // Only the last repeat of a line is of use.
                [earlier] if !earlier.claim.is_empty() && !is_rule => {
                    let origin = earlier.origin.as_ref().unwrap_or(&earlier.steps);
                    step.uses.extend(origin);
                    line.origin = is_alone.then(|| origin.clone());
                    if is_alone && earlier.claim != line.claim {
                        // "A or B", said of A, is a way to say A again.
                        let (steps, origin) = (line.steps.clone(), line.origin.clone());
                        self.deduction.lines.push(Line { steps, origin, ..earlier.clone() });
                    }
                }
                _ => {
                    step.uses.extend(premises.flat_map(|it| &it.steps));
                    step.is_derived = true;
                }
            }
            return self.deduction.conclude(line, inference);
        }
        if is_given {
            self.givens.push(line.claim.clone());
        } else {
            if !is_rule && !self.goal.contains(&line.claim) {
                line.assumptions = self.deduction.open.clone();
            }
            step.gaps.push(line.discharged());
        }
        self.deduction.add(line);
    }

    fn assume(&mut self, fact: Row, span: Range<usize>) {
        let Classical { facts, instances, .. } = self.task;
        // The next case of a disjunction ends the one before.
        let is_other_case = |other: &Row| {
            facts.iter().chain(instances).any(|it| it.contains(&fact) && it.contains(other))
        };
        let open = &mut self.deduction.open;
        open.truncate(open.iter().position(is_other_case).unwrap_or(open.len()));
        open.push(fact);
        let (claim, steps) = (vec![fact], vec![self.steps.len()]);
        self.deduction.add(Line { assumptions: claim.clone(), claim, steps, ..Line::default() });
        self.steps.push(Step { span, ..Step::default() });
    }

    /// A step that is taken back is no fault, and proves nothing.
    fn retract(&mut self, extent: Retraction) {
        let Some(last) = self.steps.last().map(|it| it.span.clone()) else { return };
        let is_kept = |it: &Step| extent == Retraction::LastSentence && it.span != last;
        let kept = self.steps.iter().take_while(|it| is_kept(it)).count();
        self.steps[kept..].iter_mut().for_each(|it| (it.gaps, it.is_unreadable) = (vec![], false));
        let Deduction { lines, open, .. } = &mut self.deduction;
        lines.retain(|line| line.steps.iter().all(|&it| it < kept));
        open.retain(|fact| lines.iter().any(|it| it.assumptions.contains(fact)));
    }

    fn conclude(self, text: &str, settings: &Settings) -> Result<Chain> {
        // A summing-up rests on the line that it repeats, so the first such line would leave it idle.
        let end = |goal: &Clause| {
            let proves = |it: &&Line| it.assumptions.is_empty() && it.claim == *goal;
            self.deduction.lines.iter().rfind(proves).map(|it| it.steps.clone())
        };
        let ends =
            self.goal.iter().map(end).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty());
        let (mut is_used, mut waiting) =
            (vec![false; self.steps.len()], ends.as_deref().unwrap_or_default().concat());
        while let Some(step) = waiting.pop() {
            if !std::mem::replace(&mut is_used[step], true) {
                waiting.extend(&self.steps[step].uses);
            }
        }
        let mut length = Length {
            steps: self.steps.len() as u32,
            used_steps: is_used.iter().filter(|&&it| it).count() as u32,
            inferences: self.steps.iter().filter(|it| it.is_derived).count() as u32,
        };
        let (errors, mut support) = (self.errors(text, settings)?, Support::None);
        if ends.is_some() && errors.is_empty() {
            self.verify(settings)?;
            support = Support::Proof;
        } else if ends.is_some() && errors.iter().all(|it| it.kind == Fault::SkipsSteps) {
            let (stated, goal) = ([&self.givens[..], &self.task.facts].concat(), self.goal.iter());
            let axioms = entailed(&stated, &Vec::from_iter(goal.map(Sequent::from)), settings)?;
            if let Some(axioms) = axioms.into_iter().sum::<Option<u32>>() {
                (support, length.used_steps) = (Support::Bridged, length.steps.min(axioms + 1));
            }
        }
        let idle_mentions = self.mentions.saturating_sub(length.used_steps);
        let reaches_goal = ends.is_some();
        Ok(Chain { support, length, errors, reaches_goal, idle_mentions, ..Chain::default() })
    }

    fn errors(&self, text: &str, settings: &Settings) -> Result<Vec<Mistake>> {
        let gaps = Vec::from_iter(self.steps.iter().flat_map(|it| &it.gaps).map(Sequent::from));
        let mut truths = entailed(&self.task.theory(), &gaps, settings)?.into_iter();
        let mistake = |(position, step): (u32, &Step)| {
            let is_true =
                truths.by_ref().take(step.gaps.len()).flatten().count() == step.gaps.len();
            let is_called_given = step.is_called_given && !is_true;
            let observed =
                Observed { is_true: Some(is_true), is_called_given, ..Default::default() };
            let kind = match () {
                _ if step.is_unreadable => Fault::Unreadable,
                _ if step.gaps.is_empty() => return None,
                _ => diagnose(&observed),
            };
            Some(Mistake { kind, step: Some(position), text: text[step.span.clone()].into() })
        };
        Ok((1..).zip(&self.steps).filter_map(mistake).collect())
    }

    /// Has the kernel verify that the theory gives each given clause, and that each inference
    /// holds with no theory at all.
    fn verify(&self, settings: &Settings) -> Result<()> {
        let givens = Vec::from_iter(self.givens.iter().map(Sequent::from));
        let givens = entailed(&self.task.theory(), &givens, settings)?;
        let inferences = entailed(&[], &self.deduction.sequents, settings)?;
        match givens.into_iter().chain(inferences).all(|it| it.is_some()) {
            true => Ok(()),
            false => Err(Outcome::InternalError.because("the kernel refuted an accepted step")),
        }
    }
}
