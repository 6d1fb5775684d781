//! Every rule instance that bears on some goals, for the search for justifications and repairs.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Literal, Program, Questions, RuleId, Step, Value};
use whycert_certs::{AxiomId, GoalId};

use super::Evaluation;
use super::backward::{self, Backward, Fact};
use super::body;
use super::components::Components;
use super::derivation;
use super::grounding::Grounding;
use super::parallel::lock;
use crate::{Budget, Error, Inference, Inferences};

/// What an inference takes in memory, besides four bytes for each premise.
const INFERENCE_BYTES: usize = 24;
/// The derivations for one list take no more passes over an inference than this.
const DERIVING_WORK: usize = 1 << 25;

/// A program that is evaluated for some goals, and can list the inferences that lead to them.
pub struct Tracer<'a> {
    pub(super) evaluation: Evaluation<'a>,
    /// Plans that no thread is using.
    idle: Mutex<Vec<Backward>>,
}

/// Numbers facts as they are met. 0 is the goal.
#[derive(Default)]
struct Numbering {
    numbers: FxHashMap<Fact, u32>,
    facts: Vec<Fact>,
}

impl Numbering {
    fn of(&mut self, fact: Fact) -> u32 {
        *self.numbers.entry(fact).or_insert_with(|| {
            self.facts.push(fact);
            self.facts.len() as u32
        })
    }
}

impl<'a> Tracer<'a> {
    /// Fails with [`Error::NotMonotone`] if a goal depends on negation or an aggregate.
    pub fn new(
        program: &'a Program,
        questions: &'a Questions,
        budget: &Budget,
    ) -> Result<Tracer<'a>, Error> {
        let components = Components::new(program.relations.len(), program.rules.iter());
        let is_needed = components.reach(questions.goals.iter().map(|goal| goal.atom.relation));
        for (id, rule) in RuleId::all().zip(&program.rules) {
            let is_nonmonotone = |it: &Literal| {
                matches!(it, Literal::Lacks(_) | Literal::Aggregate(_)) || body::is_call(it)
            };
            if is_needed[rule.head.relation] && rule.body.iter().any(is_nonmonotone) {
                return Err(Error::NotMonotone(id));
            }
        }
        Tracer::through_negation(program, questions, budget)
    }

    /// Its inferences are the true instances, whatever they negate or aggregate.
    pub fn through_negation(
        program: &'a Program,
        questions: &'a Questions,
        budget: &Budget,
    ) -> Result<Tracer<'a>, Error> {
        let evaluation = Evaluation::for_goals(program, questions, budget)?;
        Ok(Tracer { evaluation, idle: Mutex::default() })
    }

    /// The inferences that can take part in deriving one of the goals, which have no variables.
    pub fn inferences(&self, goals: &[GoalId]) -> Result<Inferences, Error> {
        self.trace(goals, |_, _| {})
    }

    /// The same, with a `note` of the step and the bindings of each inference. A goal's has no step.
    pub(super) fn trace(
        &self,
        goals: &[GoalId],
        mut note: impl FnMut(Option<Step>, &[Value]),
    ) -> Result<Inferences, Error> {
        let Evaluation { store, dependencies, first_axioms, .. } = &self.evaluation;
        let (mut graph, mut numbering) = (Inferences::default(), Numbering::default());
        for (relation, row) in goals.iter().filter_map(|&goal| self.evaluation.ground(goal)) {
            if let Some(fact) = self.evaluation.fact(relation, &row) {
                graph.steps.push(Inference { conclusion: Inferences::GOAL, axiom: None });
                graph.premises.push([numbering.of(fact)]);
                note(None, &[]);
            }
        }
        let mut backward = lock(&self.idle).pop().unwrap_or_default();
        let (mut conclusion, mut buffer) = (0, Vec::new());
        while let Some(&fact) = numbering.facts.get(conclusion as usize) {
            conclusion += 1;
            let table = store.table(fact.0);
            if table.rows.list.waves[fact.1 as usize] == 0 {
                let axiom = derivation::axiom(store, first_axioms, fact);
                graph.steps.push(Inference { conclusion, axiom: Some(axiom) });
                note(Some(Step::Given(axiom)), &[]);
                graph.premises.push([]);
            }
            for &id in dependencies.rules.of(fact.0) {
                let rule = &store.program.rules[id];
                let row = table.rows.list.row(fact.1 as usize);
                backward.each_instance(store, id, row, |bindings| {
                    graph.steps.push(Inference { conclusion, axiom: Some(rule.clause) });
                    note(Some(Step::Rule(id)), bindings);
                    graph.premises.push(body::positive(&rule.body).map(|(_, atom)| {
                        numbering.of(backward::premise(store, atom, bindings, &mut buffer))
                    }));
                    let bytes =
                        INFERENCE_BYTES * graph.steps.len() + 4 * graph.premises.items().len();
                    store.meter.check_bytes(bytes)
                })?;
            }
        }
        lock(&self.idle).push(backward);
        graph.facts = conclusion + 1;
        Ok(graph)
    }

    /// Adds to the evidence a derivation of a goal from each of the ascending sets of axioms.
    pub fn derive_within(
        &mut self,
        goals: &[GoalId],
        sets: impl Iterator<Item = Vec<AxiomId>>,
    ) -> Result<(), Error> {
        let mut grounding = Grounding::new(self, goals)?;
        for set in sets.take(DERIVING_WORK.div_ceil(1 + grounding.inferences.steps.len())) {
            self.evaluation.store.meter.check()?;
            grounding.derive_within(&set, &mut self.evaluation);
        }
        Ok(())
    }

    pub(super) fn into_evaluation(self) -> Evaluation<'a> {
        self.evaluation
    }

    /// A model that covers the goals, from which the kernel makes its own graph.
    pub fn into_evidence(self) -> whycert_certs::Evidence {
        whycert_certs::Evidence::Datalog(self.into_evaluation().into_evidence())
    }
}
