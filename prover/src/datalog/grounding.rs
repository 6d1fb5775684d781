//! The instances behind some goals, from which a derivation within any set of axioms can be made.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{ChangeId, Literal, Program, Step, Value};
use whycert_certs::{GoalId, Lists, StepId};

use super::matcher::Pattern;
use super::{Evaluation, Tracer};
use crate::{Error, Inference, Inferences, Propagation};

/// Inferences that know their steps.
pub(super) struct Grounding {
    pub inferences: Inferences,
    /// By inference: its step, unless it concludes [`Inferences::GOAL`] or an absence.
    steps: Vec<Option<Step>>,
    bindings: Lists<Value>,
    /// The step that has been written for an inference with these premises.
    written: FxHashMap<(u32, Vec<StepId>), StepId>,
}

impl Grounding {
    pub fn new(tracer: &Tracer, goals: &[GoalId]) -> Result<Grounding, Error> {
        let (mut steps, mut bindings) = (Vec::new(), Lists::default());
        let inferences = tracer.trace(goals, |step, values| {
            steps.push(step);
            bindings.push(values.iter().copied());
        })?;
        Ok(Grounding { inferences, steps, bindings, written: FxHashMap::default() })
    }

    /// Makes each absence a premise, whose axiom is the change that would add the fact. An instance
    /// is dropped if it has an aggregate, or negates what no one change adds.
    pub fn with_absences(
        self,
        program: &Program,
        mut change: impl FnMut(Pattern) -> Option<ChangeId>,
    ) -> Grounding {
        let inferences = Inferences { facts: self.inferences.facts, ..Inferences::default() };
        let (steps, bindings, written) = Default::default();
        let mut new = Grounding { inferences, steps, bindings, written };
        let mut facts: FxHashMap<ChangeId, u32> = FxHashMap::default();
        for (number, (&inference, &step)) in
            (0..).zip(self.inferences.steps.iter().zip(&self.steps))
        {
            let values = self.bindings.of(number);
            let bindings = Vec::from_iter(values.iter().copied().map(Some));
            let body = match step {
                Some(Step::Rule(rule)) => &program.rules[rule].body[..],
                _ => &[],
            };
            let absences = body.iter().filter_map(|literal| match literal {
                Literal::Lacks(atom) => Some(change(Pattern::of(atom, &bindings))),
                Literal::Aggregate(_) => Some(None),
                _ => None,
            });
            let Some(absences) = absences.collect::<Option<Vec<_>>>() else {
                continue;
            };
            let mut premises = self.inferences.premises.of(number).to_vec();
            premises.extend(absences.into_iter().map(|absence| {
                *facts.entry(absence).or_insert_with(|| {
                    let conclusion = new.inferences.facts;
                    new.inferences.facts += 1;
                    new.push(Inference { conclusion, axiom: Some(absence) }, &[], None, &[]);
                    conclusion
                })
            }));
            new.push(inference, &premises, step, values);
        }
        new
    }

    fn push(
        &mut self,
        inference: Inference,
        premises: &[u32],
        step: Option<Step>,
        values: &[Value],
    ) {
        self.inferences.steps.push(inference);
        self.inferences.premises.push(premises.iter().copied());
        self.steps.push(step);
        self.bindings.push(values.iter().copied());
    }

    /// Appends a derivation of a goal from the ascending `axioms` alone, if there is one.
    pub fn derive_within(&mut self, axioms: &[ChangeId], evaluation: &mut Evaluation) {
        let Inferences { facts, steps, premises } = &self.inferences;
        let (mut fired, mut is_derived) = (Vec::new(), vec![false; *facts as usize]);
        Propagation::new(premises.iter()).run(|number| {
            let Inference { conclusion, axiom } = steps[number as usize];
            let applies = axiom.is_none_or(|it| axioms.binary_search(&it).is_ok());
            if !applies || std::mem::replace(&mut is_derived[conclusion as usize], true) {
                return ControlFlow::Continue(None);
            }
            fired.push(number);
            ControlFlow::Continue(Some(conclusion))
        });
        let mut is_needed = vec![false; *facts as usize];
        is_needed[Inferences::GOAL as usize] = true;
        for &number in fired.iter().rev() {
            if is_needed[steps[number as usize].conclusion as usize] {
                premises.of(number).iter().for_each(|&it| is_needed[it as usize] = true);
            }
        }
        let mut step_of = FxHashMap::default();
        for number in fired {
            let conclusion = steps[number as usize].conclusion;
            if let (Some(step), true) =
                (self.steps[number as usize], is_needed[conclusion as usize])
            {
                let earlier = premises.of(number).iter().filter_map(|it| step_of.get(it).copied());
                let written = self.written.entry((number, earlier.collect()));
                let id = written.or_insert_with_key(|(_, earlier)| {
                    evaluation.push(step, earlier, self.bindings.of(number))
                });
                step_of.insert(conclusion, *id);
            }
        }
    }
}
