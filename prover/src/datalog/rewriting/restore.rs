//! Turns a derivation in a rewritten program into one in the user's rules.

use whycert_certs::datalog::{
    Evidence, Program, RelationId, Rewritten, Role, RuleId, Step, Term, Value,
};
use whycert_certs::{AxiomId, Claim, Lists, StepId};

use crate::datalog::body;

/// Replaces the steps of the evidence, and those that the claims cite.
pub(super) fn restore(
    program: &Program,
    new: &Rewritten,
    evidence: &mut Evidence,
    claims: &mut [Claim],
) {
    let steps = std::mem::take(&mut evidence.steps);
    let (backs, bindings) =
        (std::mem::take(&mut evidence.premises), std::mem::take(&mut evidence.bindings));
    let (mut backs, mut bindings) = (backs.into_iter(), &bindings[..]);
    let (first_axioms, new_axioms) = (program.first_axioms(), new.program.first_axioms());
    let (premises, values, rows, outcomes) = Default::default();
    let mut restorer = Restorer { program, evidence, premises, values, rows, outcomes };
    for (old, step) in StepId::all().zip(steps) {
        let outcome = match step {
            Step::Given(axiom) => {
                restorer.premises.push([]);
                restorer.values.push([]);
                let relation = new_axioms.partition_point(|&first| first <= axiom) - 1;
                let relation = RelationId::from_index(relation);
                let source =
                    new.copies.iter().find(|it| it.0 == relation).map_or(relation, |it| it.1);
                Outcome::Step(restorer.given(
                    source,
                    first_axioms[source],
                    axiom.since(new_axioms[relation]),
                ))
            }
            Step::Rule(id) => {
                let rule = &new.program.rules[id];
                let backs = backs.by_ref().take(body::positive(&rule.body).count());
                restorer.premises.push(backs.map(|back| old.minus(back)));
                restorer.values.push(
                    bindings
                        .split_off(..rule.variables as usize)
                        .unwrap_or_default()
                        .iter()
                        .copied(),
                );
                restorer.rule(old, new.origins[id])
            }
        };
        restorer.outcomes.push(outcome);
    }
    for claim in claims {
        if let Claim::Entailed { steps, .. } = claim {
            steps.iter_mut().for_each(|step| *step = restorer.step(*step));
        }
    }
}

/// What an old step has become.
#[derive(Clone, Copy)]
enum Outcome {
    Step(StepId),
    /// A path of links that is joined when it is needed, so that its proof can be balanced: a step
    /// for the latest `2^height` links, and the old step for the path before them.
    Path {
        rule: RuleId,
        link: u32,
        latest: StepId,
        height: u32,
        before: Option<StepId>,
        whole: Option<StepId>,
    },
    /// A rule that waits for the answer to its tail call at this position, and the old step for the
    /// calls before it.
    Call {
        rule: RuleId,
        position: u32,
        before: Option<StepId>,
    },
}

struct Restorer<'a> {
    program: &'a Program,
    evidence: &'a mut Evidence,
    /// By old step: its premises, its bindings, and its outcome.
    premises: Lists<StepId>,
    values: Lists<Value>,
    outcomes: Vec<Outcome>,
    /// By new step, its conclusion.
    rows: Lists<Value>,
}

impl Restorer<'_> {
    fn given(&mut self, relation: RelationId, first_axiom: AxiomId, row: u32) -> StepId {
        let own = &self.program.relations[relation];
        self.rows.push(own.given.row(row, own.arity as usize).iter().copied());
        self.evidence.steps.push(Step::Given(first_axiom.plus(row)));
        StepId::from_index(self.rows.len() - 1)
    }

    /// The premises' facts take the place of whatever `bindings` has for their variables.
    fn apply(&mut self, id: RuleId, premises: &[StepId], mut bindings: Vec<Value>) -> StepId {
        let (rule, step) = (&self.program.rules[id], StepId::from_index(self.rows.len()));
        bindings.resize(rule.variables as usize, Value(0));
        for ((_, atom), &premise) in body::positive(&rule.body).zip(premises) {
            for (term, &value) in atom.terms.iter().zip(self.rows.of(premise)) {
                if let Term::Variable(variable) = *term {
                    bindings[variable as usize] = value;
                }
            }
        }
        self.rows.push(rule.head.terms.iter().filter_map(|&it| body::value(it, &bindings)));
        self.evidence.steps.push(Step::Rule(id));
        self.evidence.premises.extend(premises.iter().map(|premise| step.since(*premise)));
        self.evidence.bindings.extend(bindings);
        step
    }

    /// The new steps for the premises of an old one, less the one for the calls so far.
    fn facts_of(&mut self, old: StepId) -> Vec<StepId> {
        let premises = self.premises.of(old).to_vec();
        let skipped = usize::from(self.calls_before(old).is_some());
        premises[skipped..].iter().map(|&it| self.step(it)).collect()
    }

    fn calls_before(&self, old: StepId) -> Option<StepId> {
        let first = self.premises.of(old).first().copied();
        first.filter(|&it| matches!(self.outcomes[it], Outcome::Call { .. }))
    }

    fn rule(&mut self, old: StepId, (rule, role): (RuleId, Role)) -> Outcome {
        let before = self.calls_before(old);
        let answer = match role {
            Role::Call(position) => return Outcome::Call { rule, position, before },
            Role::Extend(link) => return self.extend(old, rule, link),
            Role::Copy => self.facts_of(old)[0],
            Role::Same | Role::Return => {
                let premises = self.facts_of(old);
                self.apply(rule, &premises, self.values.of(old).to_vec())
            }
            Role::Class => unreachable!("classes are not chosen where a derivation may be needed"),
        };
        Outcome::Step(self.answer_calls(before, answer))
    }

    fn answer_calls(&mut self, mut call: Option<StepId>, mut answer: StepId) -> StepId {
        while let Some(old) = call
            && let Outcome::Call { rule, position, before } = self.outcomes[old]
        {
            let mut premises = self.facts_of(old);
            let body = &self.program.rules[rule].body[..position as usize];
            premises.insert(body::positive(body).count(), answer);
            (answer, call) = (self.apply(rule, &premises, self.values.of(old).to_vec()), before);
        }
        answer
    }

    /// Adds a link to a path, as 1 is added to a binary number.
    fn extend(&mut self, old: StepId, rule: RuleId, link: u32) -> Outcome {
        let [path, added] = [1 - link, link].map(|it| self.premises.of(old)[it as usize]);
        let (mut latest, mut height, mut before) = (self.step(added), 0, Some(path));
        while let Some((other, own_height, rest)) = before.map(|it| self.piece(it))
            && own_height == height
        {
            (latest, height, before) = (self.join(rule, link, other, latest), height + 1, rest);
        }
        Outcome::Path { rule, link, latest, height, before, whole: None }
    }

    /// The latest piece of a path, its height, and the path before it.
    fn piece(&self, old: StepId) -> (StepId, u32, Option<StepId>) {
        match self.outcomes[old] {
            Outcome::Path { latest, height, before, .. } => (latest, height, before),
            Outcome::Step(step) => (step, 0, None),
            Outcome::Call { .. } => unreachable!("calls are no facts of the user's"),
        }
    }

    fn join(&mut self, rule: RuleId, link: u32, earlier: StepId, later: StepId) -> StepId {
        self.apply(rule, &if link == 1 { [earlier, later] } else { [later, earlier] }, Vec::new())
    }

    /// The new step that concludes what an old one does.
    fn step(&mut self, old: StepId) -> StepId {
        let (mut step, _, mut rest) = self.piece(old);
        let Outcome::Path { rule, link, whole, .. } = self.outcomes[old] else {
            return step;
        };
        if let Some(whole) = whole {
            return whole;
        }
        while let Some((earlier, _, before)) = rest.map(|it| self.piece(it)) {
            (step, rest) = (self.join(rule, link, earlier, step), before);
        }
        if let Outcome::Path { whole, .. } = &mut self.outcomes[old] {
            *whole = Some(step);
        }
        step
    }
}
