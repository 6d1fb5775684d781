//! Every instance of every clause, and what follows from them.
//!
//! Claimed steps are matched against instances, those that never fire included, which the prover
//! does not list. It also takes ten times the instructions on theories this small, so it is called
//! only where the kernel needs a whole model.

use std::ops::{ControlFlow, Range};

use rustc_hash::{FxBuildHasher, FxHashMap};
use whycert_certs::datalog::{Evidence, Model, RuleId, Step, UNDEFINED};
use whycert_certs::{Lists, StepId};
use whycert_prover::Propagation;

use super::rules::{self, Clause, Row, Rules};
use crate::Outcome;
use crate::english::MAX_VARIABLES;
use crate::ungraded::Result;

/// The most conclusions and conditions of all instances together.
const MAX_GROUND_SIZE: usize = 500_000;

pub(super) type AtomId = u32;
pub(super) type InstanceId = u32;

pub(super) struct Ground<'a> {
    pub rules: &'a Rules,
    ids: FxHashMap<Row, AtomId>,
    pub atoms: Vec<Atom>,
    /// Clause by clause.
    pub instances: Vec<Instance>,
    conditions: Vec<AtomId>,
    by_head: Lists<InstanceId>,
    /// The true atoms, each after its premises.
    order: Vec<AtomId>,
}

pub(super) struct Atom {
    pub row: Row,
    /// For a true atom: its least depth, and the instance that gives it.
    proof: Option<(u32, InstanceId)>,
    /// It is true or undefined in the well-founded model.
    is_possible: bool,
}

pub(super) struct Instance {
    pub clause: u32,
    pub head: AtomId,
    /// Where its premises start among the conditions, where its failures do, and where they end.
    bounds: [u32; 3],
    /// A digit for each variable: its entity's position.
    binding: u32,
}

impl<'a> Ground<'a> {
    /// `model` is the program's well-founded model, needed if a condition is a failure.
    pub fn new(
        rules: &'a Rules,
        model: impl FnOnce() -> Result<Option<&'a Model>>,
    ) -> Result<Self> {
        let count = |clause: &Clause| rules.entities.len().saturating_pow(clause.variables.into());
        let size = |clause| count(clause).saturating_mul(rules.body(clause).len() + 1);
        let size = rules.clauses.iter().map(size).fold(0, usize::saturating_add);
        if size > MAX_GROUND_SIZE {
            let message = "the rules have too many instances; write a theory this large in Datalog";
            return Err(Outcome::OverBudget.because(message));
        }
        let mut ground = Ground {
            rules,
            ids: FxHashMap::with_capacity_and_hasher(size, FxBuildHasher),
            atoms: Vec::with_capacity(size),
            instances: Vec::with_capacity(size),
            conditions: Vec::with_capacity(size),
            by_head: Lists::default(),
            order: Vec::new(),
        };
        for (position, clause) in (0..).zip(&rules.clauses) {
            (0..count(clause) as u32).for_each(|binding| ground.instantiate(position, binding));
        }
        ground.by_head = Lists::grouped(ground.instances.iter().map(|it| it.head).zip(0..));
        for (row, truth) in model()?.into_iter().flat_map(rules::listed) {
            let atom = ground.intern(row);
            ground.atoms[atom as usize].is_possible = truth >= UNDEFINED;
        }
        for id in ground.chain_forward(|_| true) {
            let deepest = ground.premises(id).iter().filter_map(|&it| ground.depth(it)).max();
            let (depth, head) =
                (deepest.unwrap_or(0) + u32::from(ground.is_rule(id)), ground.head(id));
            let atom = &mut ground.atoms[head as usize];
            (atom.proof, atom.is_possible) = (Some((depth, id)), true);
            ground.order.push(head);
        }
        Ok(ground)
    }

    fn instantiate(&mut self, position: u32, binding: u32) {
        let (rules, clause) = (self.rules, &self.rules.clauses[position as usize]);
        let mut entities = [0; MAX_VARIABLES];
        for (entity, position) in entities.iter_mut().zip(digits(rules, clause, binding)) {
            *entity = rules.entities[position];
        }
        let mut bounds = [self.conditions.len() as u32; 3];
        for (bound, is_failure) in [(1, false), (2, true)] {
            for &it in rules.body(clause).iter().filter(|&&it| rules.is_failure(it) == is_failure) {
                let literal = if is_failure { it.opposite() } else { it };
                let atom = self.intern(rules::row(literal, &entities));
                self.conditions.push(atom);
            }
            bounds[bound] = self.conditions.len() as u32;
        }
        let head = self.intern(rules::row(clause.head, &entities));
        self.instances.push(Instance { clause: position, head, bounds, binding });
    }

    /// For each atom that follows by the usable instances, one that gives it at its least depth.
    /// Each comes after those of its premises.
    pub fn chain_forward(&self, is_usable: impl Fn(InstanceId) -> bool) -> Vec<InstanceId> {
        // A rule with no premise has depth 1, so it waits for an atom that one last fact gives.
        let (count, start) = (self.instances.len() as InstanceId, [self.atoms.len() as AtomId]);
        let body = |id| match self.premises(id) {
            [] if self.is_rule(id) => &start[..],
            premises => premises,
        };
        let (mut is_derived, mut fired) = (vec![false; self.atoms.len()], Vec::with_capacity(32));
        Propagation::new((0..count).map(body).chain([&[][..]])).run(|id| {
            if id == count {
                return ControlFlow::Continue(Some(start[0]));
            }
            let head = self.head(id);
            let is_new = !is_derived[head as usize] && !self.is_blocked(id) && is_usable(id);
            is_derived[head as usize] |= is_new;
            fired.extend(is_new.then_some(id));
            ControlFlow::Continue(is_new.then_some(head))
        });
        fired
    }

    fn intern(&mut self, row: Row) -> AtomId {
        *self.ids.entry(row).or_insert_with(|| {
            self.atoms.push(Atom { row, proof: None, is_possible: false });
            self.atoms.len() as AtomId - 1
        })
    }

    pub fn find(&self, row: Row) -> Option<AtomId> {
        self.ids.get(&row).copied()
    }

    pub fn row(&self, atom: AtomId) -> Row {
        self.atoms[atom as usize].row
    }

    /// The least depth of an atom, if it is true.
    pub fn depth(&self, atom: AtomId) -> Option<u32> {
        self.atoms[atom as usize].proof.map(|it| it.0)
    }

    /// None if the fact is undefined.
    pub fn truth(&self, row: Row) -> Option<bool> {
        let Some(atom) = self.find(row) else { return Some(false) };
        let Atom { is_possible, proof, .. } = self.atoms[atom as usize];
        (is_possible == proof.is_some()).then_some(is_possible)
    }

    /// A negation that is true, and whose opposite is too.
    pub fn contradiction(&self) -> Option<Row> {
        let negations =
            self.order.iter().map(|&it| self.row(it)).filter(|&it| rules::is_negated(it));
        negations.into_iter().find(|&it| self.truth(rules::opposite(it)) == Some(true))
    }

    pub fn concluding(&self, atom: AtomId) -> &[InstanceId] {
        self.by_head.of(atom)
    }

    pub fn instances_of(&self, clauses: Range<usize>) -> Range<InstanceId> {
        let start = |clause| self.instances.partition_point(|it| (it.clause as usize) < clause);
        start(clauses.start) as InstanceId..start(clauses.end) as InstanceId
    }

    pub fn head(&self, id: InstanceId) -> AtomId {
        self.instances[id as usize].head
    }

    pub fn premises(&self, id: InstanceId) -> &[AtomId] {
        let [start, end, _] = self.instances[id as usize].bounds;
        &self.conditions[start as usize..end as usize]
    }

    /// The atoms that must be false.
    pub fn failures(&self, id: InstanceId) -> &[AtomId] {
        let [_, start, end] = self.instances[id as usize].bounds;
        &self.conditions[start as usize..end as usize]
    }

    /// Whether one of them is not.
    pub fn is_blocked(&self, id: InstanceId) -> bool {
        self.failures(id).iter().any(|&it| self.atoms[it as usize].is_possible)
    }

    /// Whether the instance is of a rule, and not a stated fact.
    pub fn is_rule(&self, id: InstanceId) -> bool {
        !self.rules.is_fact(&self.rules.clauses[self.instances[id as usize].clause as usize])
    }

    /// Appends the step that applies an instance to the steps of its premises.
    pub fn apply(
        &self,
        id: InstanceId,
        step_of: impl Fn(AtomId) -> StepId,
        evidence: &mut Evidence,
    ) -> StepId {
        let Instance { clause: position, binding, .. } = self.instances[id as usize];
        let (rules, clause) = (self.rules, &self.rules.clauses[position as usize]);
        let first = StepId::from_index(evidence.steps.len());
        for variable in rules.unbound(clause) {
            let entity = digits(rules, clause, binding).nth(variable.into());
            evidence.steps.extend(entity.map(|it| Step::Given(rules.entity_axiom(it))));
        }
        let own = StepId::from_index(evidence.steps.len());
        let given = first.onward().take_while(|&it| it < own);
        let premises = self.premises(id).iter().map(|&it| step_of(it)).chain(given);
        evidence.premises.extend(premises.map(|it| own.since(it)));
        let entities = digits(rules, clause, binding).map(|it| rules.entities[it]);
        evidence.bindings.extend(entities.map(rules::value));
        evidence.steps.push(Step::Rule(RuleId(position)));
        own
    }

    /// Appends a derivation of least depth of a fact, if it is true.
    pub fn derive(&self, goal: Row, evidence: &mut Evidence) -> Option<StepId> {
        const NEEDED: Option<StepId> = Some(StepId(0));
        let proof = |atom: AtomId| self.atoms[atom as usize].proof.map(|it| it.1);
        let (goal, mut steps) = (self.find(goal)?, vec![None; self.atoms.len()]);
        steps[goal as usize] = proof(goal).and(NEEDED);
        for &atom in self.order.iter().rev() {
            if steps[atom as usize].is_some() {
                self.premises(proof(atom)?).iter().for_each(|&it| steps[it as usize] = NEEDED);
            }
        }
        for &atom in &self.order {
            if steps[atom as usize].is_some() {
                let step_of = |premise: AtomId| steps[premise as usize].unwrap_or(StepId(0));
                steps[atom as usize] = Some(self.apply(proof(atom)?, step_of, evidence));
            }
        }
        steps[goal as usize]
    }
}

/// The position of each variable's entity.
fn digits(rules: &Rules, clause: &Clause, mut binding: u32) -> impl Iterator<Item = usize> {
    let base = rules.entities.len() as u32;
    (0..clause.variables).map(move |_| {
        let digit = binding % base;
        binding /= base;
        digit as usize
    })
}
