//! Claimed steps, taken in order and turned into evidence.
//!
//! A rule must be one of the theory's. A fact must be given, or follow by one rule that has been
//! stated from facts that have been stated.

use std::ops::Range;

use whycert_audit::{Fault, Observed, diagnose};
use whycert_certs::StepId;
use whycert_certs::datalog::Evidence;

use super::ground::{AtomId, Ground, InstanceId};
use super::rules::{self, Row};
use crate::english::discourse::Role;
use crate::english::{Literal, Statement};
use crate::score::MAX_STEPS;
use crate::{Length, World};

pub(super) struct Steps<'a> {
    ground: &'a Ground<'a>,
    pub steps: Vec<Step>,
    /// The steps that each step rests on.
    uses: Vec<u32>,
    /// By atom: the step that later ones cite for it.
    stated: Vec<Option<u32>>,
    /// By clause: the last step that states it.
    cited: Vec<Option<u32>>,
    /// The steps that state one instance of a clause.
    cited_instances: Vec<(InstanceId, u32)>,
    /// The facts that are said to be false, and are so in a closed world, with their steps.
    pub denied: Vec<(Row, u32)>,
    pub evidence: Evidence,
}

#[derive(Default)]
pub(super) struct Step {
    pub span: Range<usize>,
    pub fault: Option<Fault>,
    /// Its place in the evidence, if it is a fact and nothing that it rests on is at fault.
    pub proved: Option<StepId>,
    uses: Range<usize>,
    is_rule: bool,
    is_derived: bool,
    is_true: bool,
    is_cited: bool,
    /// It belongs with the step before it: the two are parts of one sentence of the theory.
    is_joined: bool,
    /// The step that first stated the same.
    origin: u32,
}

impl<'a> Steps<'a> {
    pub fn new(ground: &'a Ground) -> Steps<'a> {
        Steps {
            ground,
            steps: Vec::with_capacity(32),
            uses: Vec::with_capacity(32),
            stated: vec![None; ground.atoms.len()],
            cited: vec![None; ground.rules.clauses.len()],
            cited_instances: Vec::new(),
            denied: Vec::new(),
            evidence: Evidence::default(),
        }
    }

    pub fn is_too_long(&self) -> bool {
        self.steps.len() > MAX_STEPS
    }

    pub fn state(&mut self, statement: &Statement, mut role: Role) {
        if self.is_too_long() {
            return;
        }
        let mut rows = statement.head.iter().map(|&it| rules::row(it, &[]));
        role.is_reason |= statement.head.len() > 1;
        if statement.is_rule() {
            self.state_rule(statement, role.span);
        } else if statement.is_any_head {
            // "A or B" stands if one of them has been shown.
            let shown = rows.clone().find(|&it| self.step_of(it).is_some());
            shown.or(rows.next()).into_iter().for_each(|row| self.state_fact(row, &role));
        } else {
            let first = self.steps.len();
            rows.for_each(|row| self.state_fact(row, &role));
            if statement.head.len() > 1 && self.ground.rules.sentence_of(statement).is_some() {
                self.steps[first + 1..].iter_mut().for_each(|it| it.is_joined = true);
            }
        }
    }

    /// The step that states a fact.
    pub fn step_of(&self, row: Row) -> Option<u32> {
        self.stated[self.ground.find(row)? as usize]
    }

    fn state_rule(&mut self, statement: &Statement, span: Range<usize>) {
        let (rules, mut is_true) = (self.ground.rules, !statement.is_any_head);
        for (head, body) in statement.clauses() {
            let mut is_found = false;
            for (clause, cited) in rules.clauses.iter().zip(&mut self.cited) {
                if clause.head == head && rules.body(clause) == body {
                    (*cited, is_found) = (Some(self.steps.len() as u32), true);
                }
            }
            if !is_found && let Some(instance) = self.instance(head, body) {
                self.cited_instances.push((instance, self.steps.len() as u32));
                is_found = true;
            }
            is_true &= is_found;
        }
        self.push_rule(is_true, span);
    }

    /// States the rule of an instance, which the proof names and does not quote.
    pub fn name_rule(&mut self, instance: InstanceId, span: Range<usize>) {
        self.cited_instances.push((instance, self.steps.len() as u32));
        self.push_rule(true, span);
    }

    fn push_rule(&mut self, is_true: bool, span: Range<usize>) {
        let invented = Observed { is_called_given: true, ..Observed::default() };
        let fault = (!is_true).then(|| diagnose(&invented));
        self.steps.push(Step { span, fault, is_true, is_rule: true, ..Step::default() });
    }

    /// A step that is wrong whatever it concludes.
    pub fn refuse(&mut self, fault: Fault, span: Range<usize>) {
        self.steps.push(Step { span, fault: Some(fault), ..Step::default() });
    }

    /// The instance that is this rule about someone in particular.
    fn instance(&self, head: Literal, body: &[Literal]) -> Option<InstanceId> {
        let ground = self.ground;
        if !body.iter().chain([&head]).all(|it| it.is_ground()) {
            return None;
        }
        let written = body.iter().map(|&it| rules::row(it, &[]));
        ground.concluding(ground.find(rules::row(head, &[]))?).iter().copied().find(|&id| {
            let failures = ground.failures(id).iter().map(|&it| rules::opposite(ground.row(it)));
            let own = ground.premises(id).iter().map(|&it| ground.row(it)).chain(failures);
            own.clone().all(|it| written.clone().any(|other| it == other))
                && written.clone().all(|it| own.clone().any(|other| it == other))
        })
    }

    pub fn state_fact(&mut self, row: Row, role: &Role) {
        let (position, start) = (self.steps.len() as u32, self.uses.len());
        let (span, atom) = (role.span.clone(), self.ground.find(row));
        let is_true = self.ground.truth(row) == Some(true);
        let mut step = Step { span, origin: position, is_true, ..Step::default() };
        let earlier = atom.and_then(|atom| self.stated[atom as usize]);
        let mut is_citable = true;
        if let Some(earlier) =
            earlier.map(|it| &self.steps[it as usize]).filter(|it| it.proved.is_some())
        {
            // A repeat serves a purpose as a reason, or if the earlier statement has served.
            (step.proved, step.origin) = (earlier.proved, earlier.origin);
            is_citable = role.is_reason || earlier.is_cited;
            self.uses.push(earlier.origin);
        } else if let Some((instance, rule)) = atom.and_then(|atom| self.grounds(atom)) {
            self.infer(&mut step, instance, rule, earlier);
        } else if self.is_failure(row) {
            (step.is_true, is_citable) = (true, false);
            self.denied.push((rules::opposite(row), position));
        } else {
            step.fault = Some(diagnose(&self.observe(row, earlier, role)));
        }
        step.uses = start..self.uses.len();
        if let (Some(atom), true) = (atom, is_citable) {
            self.stated[atom as usize] = Some(position);
        }
        self.steps.push(step);
    }

    /// A fact that does not follow as written is taken to cite the rule just before it.
    fn observe(&self, row: Row, earlier: Option<u32>, role: &Role) -> Observed {
        let (is_true, last) =
            (self.ground.truth(row), self.steps.len().checked_sub(1).map(|it| it as u32));
        let rule = self.steps.last().filter(|it| it.is_rule);
        let instances = self.ground.find(row).map_or(&[][..], |it| self.ground.concluding(it));
        Observed {
            is_true,
            is_circular: role.is_conclusion && earlier.is_some() && earlier == last,
            is_called_given: !role.is_conclusion && rule.is_none() && is_true == Some(false),
            cites_invention: rule.is_some_and(|it| !it.is_true),
            cites_rule: rule.is_some_and(|it| it.is_true),
            cites_wrong_grounds: rule.is_some()
                && instances.iter().all(|&it| self.citing(it) != last),
            cites_false_step: false,
        }
    }

    /// Whether this is a negation that holds because the fact cannot be derived.
    fn is_failure(&self, row: Row) -> bool {
        self.ground.rules.world == World::Closed
            && rules::is_negated(row)
            && self.ground.truth(rules::opposite(row)) == Some(false)
    }

    /// The last step that states the rule of an instance.
    fn citing(&self, id: InstanceId) -> Option<u32> {
        let own = self.cited_instances.iter().rfind(|it| it.0 == id).map(|it| it.1);
        own.max(self.cited[self.ground.instances[id as usize].clause as usize])
    }

    /// The instance that gives an atom as written, with the step that states its rule. Sound
    /// premises come first, and then the rule that was stated last.
    fn grounds(&self, atom: AtomId) -> Option<(InstanceId, Option<u32>)> {
        let ground = self.ground;
        let instances = ground.concluding(atom).iter().copied();
        let given = instances.clone().find(|&it| !ground.is_rule(it));
        let ranked =
            instances.filter(|&it| ground.is_rule(it) && !ground.is_blocked(it)).filter_map(|id| {
                let mut is_sound = true;
                for &premise in ground.premises(id) {
                    is_sound &=
                        self.steps[self.stated[premise as usize]? as usize].proved.is_some();
                }
                Some((is_sound, self.citing(id)?, id))
            });
        match (ranked.max(), given) {
            // A fact may be given and derived too.
            (Some((true, rule, id)), _) if rule as usize + 1 == self.steps.len() => {
                Some((id, Some(rule)))
            }
            (_, Some(given)) => Some((given, None)),
            (derived, None) => derived.map(|(_, rule, id)| (id, Some(rule))),
        }
    }

    fn infer(&mut self, step: &mut Step, id: InstanceId, rule: Option<u32>, earlier: Option<u32>) {
        let (ground, start) = (self.ground, self.uses.len());
        self.uses.extend(ground.premises(id).iter().filter_map(|&it| self.stated[it as usize]));
        let mut premises = self.uses[start..].iter().map(|&it| &self.steps[it as usize]);
        if premises.clone().all(|it| it.proved.is_some()) {
            let proved = |atom: AtomId| self.steps[self.stated[atom as usize]? as usize].proved;
            step.proved = Some(ground.apply(id, |it| proved(it).unwrap_or(0), &mut self.evidence));
        } else {
            let (is_true, cites_false_step) = (Some(step.is_true), premises.any(|it| !it.is_true));
            let is_circular =
                earlier.is_some_and(|it| self.support(&self.uses[start..])[it as usize]);
            let observed =
                Observed { is_true, is_circular, cites_false_step, ..Observed::default() };
            // A step that follows from a true one with a gap adds no fault of its own.
            step.fault = (is_circular || cites_false_step).then(|| diagnose(&observed));
        }
        for row in ground.failures(id).iter().map(|&it| ground.row(it)) {
            let denial = self.denied.iter().rfind(|it| it.0 == row).map(|it| it.1);
            self.uses.extend(self.step_of(rules::opposite(row)).or(denial));
        }
        self.uses.extend(rule);
        self.uses[start..].iter().for_each(|&it| self.steps[it as usize].is_cited = true);
        step.is_derived = rule.is_some();
    }

    /// By step: whether one of these rests on it, or is it.
    fn support(&self, roots: &[u32]) -> Vec<bool> {
        let mut is_used = vec![false; self.steps.len()];
        roots.iter().for_each(|&it| is_used[it as usize] = true);
        for (position, step) in self.steps.iter().enumerate().rev() {
            if is_used[position] {
                self.uses[step.uses.clone()].iter().for_each(|&it| is_used[it as usize] = true);
            }
        }
        is_used
    }

    /// The size of the proof whose last steps are these.
    pub fn length(&self, roots: &[u32]) -> Length {
        let (mut length, mut is_counted) = (Length::default(), false);
        for (step, is_used) in self.steps.iter().zip(self.support(roots)) {
            is_counted &= step.is_joined;
            length.steps += u32::from(!step.is_joined);
            length.used_steps += u32::from(is_used && !is_counted);
            length.inferences += u32::from(step.is_derived);
            is_counted |= is_used;
        }
        length
    }
}
