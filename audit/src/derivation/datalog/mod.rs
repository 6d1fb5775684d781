//! Steps about a program. The prover makes each a step of a certificate, by `matching` it with a
//! rule, and settles those that do not fit. Once the kernel has checked that certificate, `replay`
//! sees that its steps are the claimed ones.

mod matching;
mod replay;
mod shortcut;

pub(super) use replay::fits;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Atom, Literal, Program, Questions, Rule, RuleId, Value};
use whycert_certs::{Claim, GoalId, StepId};
use whycert_prover::datalog::{Evaluation, Instances, Truth};
use whycert_prover::{Budget, Error, Proof};

use crate::support::sorted;
use crate::{Grounds, Linked, Premise, Step};
use matching::{Fact, ground, negates, positive};
use shortcut::Shortcut;

/// What became of a claimed step, on the prover's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matched {
    /// It is this step of the certificate.
    As(StepId),
    /// It does not follow as written.
    No {
        /// As [`crate::Observed::cites_wrong_grounds`].
        cites_wrong_grounds: bool,
    },
}

const UNMATCHED: Matched = Matched::No { cites_wrong_grounds: false };

/// A certificate that has each step which follows as written, and a claim for each conclusion, each
/// written-out premise and each of `goals`. Conclusions that are not denied have no variables.
///
/// With `stated_premises_only`, a step that names no premises can use earlier steps only.
pub fn elaborate(
    program: &Program,
    questions: &Questions,
    (linked, goals): (&Linked, &[GoalId]),
    stated_premises_only: bool,
    budget: &Budget,
) -> Result<(Proof, Vec<Matched>), Error> {
    let facts: Vec<_> = questions.goals.iter().map(|goal| ground(&goal.atom, &[])).collect();
    let needed;
    let run = |evaluation, covers_all| {
        let (instances, steps) = Default::default();
        let elaborator = Elaborator {
            program,
            questions,
            linked,
            facts: &facts,
            evaluation,
            instances,
            steps,
            stated_premises_only,
        };
        elaborator.run(goals, covers_all, budget)
    };
    // A valid proof with all its premises needs no evaluation, but for negations and aggregates.
    let is_explicit = |it: &Step| matches!(it.grounds, Grounds::Given | Grounds::Stated);
    if linked.steps.iter().all(|it| is_explicit(it) && !it.is_denial) {
        needed = needing_a_model(program, questions, linked);
        if let Some(found) = run(Evaluation::for_goals(program, &needed, budget)?, false)? {
            return Ok(found);
        }
    }
    let found = run(Evaluation::for_goals(program, questions, budget)?, true)?;
    Ok(found.expect("an evaluation of all the goals settles every step"))
}

/// The conclusions for which some rule negates or aggregates.
fn needing_a_model(program: &Program, questions: &Questions, linked: &Linked) -> Questions {
    let mut needs_model = vec![false; program.relations.len()];
    for rule in &program.rules {
        needs_model[rule.head.relation] |=
            rule.body.iter().any(|it| matches!(it, Literal::Lacks(_) | Literal::Aggregate(_)));
    }
    let all = linked.steps.iter().filter_map(|it| Some(&questions.goals[it.conclusion? as usize]));
    let goals = all.filter(|goal| needs_model[goal.atom.relation]).cloned().collect();
    Questions { constants: questions.constants.clone(), goals }
}

struct Elaborator<'a> {
    program: &'a Program,
    questions: &'a Questions,
    linked: &'a Linked,
    /// By goal.
    facts: &'a [Fact],
    evaluation: Evaluation<'a>,
    instances: Instances,
    /// The first step of the certificate for each true conclusion so far.
    steps: FxHashMap<&'a Fact, StepId>,
    stated_premises_only: bool,
}

impl<'a> Elaborator<'a> {
    /// Unless the evaluation covers every goal, this gives up at the first thing that needs it to.
    fn run(
        mut self,
        goals: &[GoalId],
        covers_all: bool,
        budget: &Budget,
    ) -> Result<Option<(Proof, Vec<Matched>)>, Error> {
        let Linked { steps, order, is_circular } = self.linked;
        let mut matched = vec![UNMATCHED; steps.len()];
        for &position in order {
            budget.allows(0)?;
            let step = &steps[position];
            let Some(goal) = step.assertion() else { continue };
            let fact = &self.facts[goal as usize];
            let found = if is_circular[position] { None } else { self.as_written(step, fact)? };
            let derived = match found {
                Some(id) => {
                    matched[position] = Matched::As(id);
                    found
                }
                None if covers_all => {
                    let cites_wrong_grounds = self.has_wrong_grounds(step, fact)?;
                    matched[position] = Matched::No { cites_wrong_grounds };
                    self.evaluation.derive(fact.0, &fact.1)?
                }
                None => return Ok(None),
            };
            derived.inspect(|&id| _ = self.steps.entry(fact).or_insert(id));
        }
        let premises = steps.iter().flat_map(|step| &step.premises);
        let written_out = premises.filter_map(|&premise| self.linked.statement(premise));
        let conclusions = steps.iter().filter_map(|step| step.conclusion);
        // A rule checks the absences that it needs. Those of a denial or a gap are checked here.
        let unmatched = steps.iter().zip(&matched).filter(|it| !matches!(it.1, Matched::As(_)));
        let absences = unmatched.flat_map(|it| it.0.absences());
        let asked = conclusions.chain(written_out).chain(absences).chain(goals.iter().copied());
        let mut claims = Vec::new();
        for goal in sorted(asked.collect()) {
            claims.push(match self.available(&self.facts[goal as usize])? {
                Some(step) => Claim::Entailed { goal, steps: vec![step] },
                None if covers_all => self.evaluation.claim(goal)?,
                None => return Ok(None),
            });
        }
        drop(self.instances);
        Ok(Some((self.evaluation.into_proof(claims), matched)))
    }

    /// The certificate's step for a fact that is concluded already, or is given.
    fn available(&mut self, fact: &Fact) -> Result<Option<StepId>, Error> {
        match self.steps.get(fact) {
            Some(&step) => Ok(Some(step)),
            None => self.given(fact),
        }
    }

    fn given(&mut self, (relation, row): &Fact) -> Result<Option<StepId>, Error> {
        let is_ground = row.len() == self.program.relations[*relation].arity as usize;
        if is_ground && self.evaluation.is_given(*relation, row) {
            return self.evaluation.derive(*relation, row);
        }
        Ok(None)
    }

    /// The rules that the step may have applied.
    fn rules(&self, step: &Step, fact: &Fact) -> Vec<RuleId> {
        let is_named = |&id: &RuleId| {
            let rule = &self.program.rules[id];
            // A fact with a computed argument, such as `p(1 + 1).`, is a rule with no atoms.
            let is_fact = rule.body.iter().all(|it| matches!(it, Literal::Compute { .. }));
            (step.axioms.is_empty() || step.axioms.contains(&rule.clause))
                && (step.grounds != Grounds::Given || is_fact)
        };
        self.evaluation.rules_for(fact.0).iter().copied().filter(is_named).collect()
    }

    /// The positive premises that it names. None if one of them does not exist.
    fn premises(&self, step: &Step) -> Option<Vec<&'a Fact>> {
        let positive = step.premises.iter().filter(|it| !matches!(it, Premise::Absent(_)));
        positive.map(|&it| Some(&self.facts[self.linked.statement(it)? as usize])).collect()
    }

    fn as_written(&mut self, step: &Step, fact: &Fact) -> Result<Option<StepId>, Error> {
        let Some(premises) = self.premises(step).filter(|_| step.grounds != Grounds::Partial)
        else {
            return Ok(None);
        };
        for premise in &premises {
            if self.available(premise)?.is_none() {
                return Ok(None);
            }
        }
        if step.axioms.is_empty() && step.premises.iter().all(|&it| self.restates(step, it)) {
            let known = if premises.is_empty() { self.given(fact) } else { self.available(fact) }?;
            if known.is_some() {
                return Ok(known);
            }
        }
        for id in self.rules(step, fact) {
            let rule = &self.program.rules[id];
            if let Some(bindings) = self.instance(step, (id, rule), fact, &premises)? {
                let mut cited = Vec::new();
                for atom in positive(rule) {
                    cited.extend(self.available(&ground(atom, &bindings))?);
                }
                return Ok(Some(self.evaluation.apply(id, &cited, &bindings)));
            }
        }
        Ok(None)
    }

    fn restates(&self, step: &Step, premise: Premise) -> bool {
        self.linked.statement(premise) == step.conclusion
    }

    fn instance(
        &mut self,
        step: &Step,
        (id, rule): (RuleId, &Rule),
        (_, row): &Fact,
        premises: &[&Fact],
    ) -> Result<Option<Vec<Value>>, Error> {
        let absent: Vec<&Atom> =
            step.absences().map(|it| &self.questions.goals[it as usize].atom).collect();
        let negates_all = |bindings: &[Value]| absent.iter().all(|it| negates(rule, bindings, it));
        let Elaborator { evaluation, instances, steps, stated_premises_only, .. } = self;
        if step.grounds != Grounds::Unstated {
            return matching::search(rule, row, premises, |bindings| {
                Ok(instances.complete(evaluation, id, bindings)?.filter(|it| negates_all(it)))
            });
        }
        let is_at_hand = |fact: Fact| {
            steps.contains_key(&fact)
                || (!*stated_premises_only && evaluation.is_given(fact.0, &fact.1))
        };
        instances.find(evaluation, id, row, |bindings| {
            negates_all(bindings) && positive(rule).all(|atom| is_at_hand(ground(atom, bindings)))
        })
    }

    fn has_wrong_grounds(&mut self, step: &Step, conclusion: &Fact) -> Result<bool, Error> {
        let names_grounds = match step.grounds {
            Grounds::Stated => true,
            Grounds::Unstated => !step.axioms.is_empty(),
            Grounds::Given | Grounds::Partial => false,
        };
        let is_true = self.evaluation.truth(conclusion.0, &conclusion.1) == Truth::True;
        let Some(premises) = self.premises(step).filter(|_| names_grounds && is_true) else {
            return Ok(false);
        };
        let (program, rules) = (self.program, &self.rules(step, conclusion)[..]);
        // A true premise that nothing derives is a gap, even where the rule fits.
        for premise in &premises {
            if self.available(premise)?.is_none() {
                return Ok(false);
            }
        }
        Shortcut { program, evaluation: &self.evaluation, conclusion, rules, premises: &premises }
            .is_wrong(&mut self.instances)
    }
}
