//! Claimed steps, taken in order and turned into evidence.
//!
//! A rule must be one of the theory's. A fact must be given, or follow by one rule that has been
//! stated from facts that have been stated. Those may come later, as in reasoning backwards.

use std::ops::Range;

use whycert_audit::{Fault, Observed, diagnose};
use whycert_certs::StepId;
use whycert_certs::datalog::Evidence;

use super::ground::{AtomId, Ground, InstanceId};
use super::rules::{self, Row};
use crate::World;
use crate::english::discourse::{Role, Standing};
use crate::english::{Literal, Retraction, Statement};
use crate::score::MAX_STEPS;

/// How often the goal may be said again at no cost, as a summing-up does.
const FREE_REPEATS: u32 = 2;

pub(super) struct Steps<'a> {
    pub ground: &'a Ground<'a>,
    pub steps: Vec<Step>,
    /// The steps that each step rests on.
    pub uses: Vec<u32>,
    /// By atom: the step that later ones cite for it.
    pub stated: Vec<Option<u32>>,
    /// By clause: the last step that states it.
    pub cited: Vec<Option<u32>>,
    /// The steps that state one instance of a clause.
    cited_instances: Vec<(InstanceId, u32)>,
    /// The facts that are said to be false, and are so in a closed world, with their steps.
    pub denied: Vec<(Row, u32)>,
    /// The facts that are asked about, needed or called missing.
    pub mentions: Vec<Row>,
    /// The untrue facts that are supposed for now, and what has been derived from them.
    pub supposed: Vec<Row>,
    goal_repeats: u32,
    pub evidence: Evidence,
}

#[derive(Default)]
pub(super) struct Step {
    pub span: Range<usize>,
    pub fault: Option<Fault>,
    /// Its place in the evidence, if it is a fact and nothing that it rests on is at fault.
    pub proved: Option<StepId>,
    /// The fact that it states, if some instance has it.
    pub atom: Option<AtomId>,
    pub uses: Range<usize>,
    is_rule: bool,
    pub is_derived: bool,
    pub is_true: bool,
    /// It is true, and what it rests on may be stated later.
    is_pending: bool,
    /// It does not count towards the length.
    pub is_free: bool,
    is_cited: bool,
    is_wanted: bool,
    /// It follows "so" or comes with a reason.
    is_conclusion: bool,
    /// It belongs with the step before it: the two are parts of one sentence of the theory.
    pub is_joined: bool,
    /// The step that first stated the same.
    pub origin: u32,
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
            mentions: Vec::new(),
            supposed: Vec::new(),
            goal_repeats: 0,
            evidence: Evidence::default(),
        }
    }

    pub fn is_too_long(&self) -> bool {
        self.steps.len() + self.mentions.len() > MAX_STEPS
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
            let shown =
                rows.clone().find(|it| self.step_of(*it).is_some() || self.supposed.contains(it));
            let shown = shown.or_else(|| rows.clone().find(|&it| self.holds(it)));
            shown.or(rows.next()).into_iter().for_each(|row| self.state_fact(row, &role));
        } else {
            let first = self.steps.len();
            rows.for_each(|row| self.state_fact(row, &role));
            if statement.head.len() > 1 && self.ground.rules.sentence_of(statement).is_some() {
                self.steps[first + 1..].iter_mut().for_each(|it| it.is_joined = true);
            }
        }
    }

    pub fn standing(&self, statement: &Statement) -> Standing {
        let (ground, rules) = (self.ground, self.ground.rules);
        if statement.is_rule() {
            let is_clause = |(head, body): (Literal, &[Literal])| {
                rules.clauses.iter().any(|it| it.head == head && rules.body(it) == body)
                    || self.instance(head, body).is_some()
            };
            let is_given = !statement.is_any_head && statement.clauses().all(is_clause);
            return if is_given { Standing::Given } else { Standing::Untrue };
        }
        let mut rows = statement.head.iter().map(|&it| rules::row(it, &[]));
        match () {
            _ if rows
                .clone()
                .all(|it| ground.find(it).and_then(|it| ground.depth(it)) == Some(0)) =>
            {
                Standing::Given
            }
            _ if statement.is_any_head && rows.clone().any(|it| self.holds(it)) => {
                Standing::Derived
            }
            _ if rows.all(|it| self.holds(it)) => Standing::Derived,
            _ => Standing::Untrue,
        }
    }

    fn holds(&self, row: Row) -> bool {
        self.ground.truth(row) == Some(true) || self.is_failure(row)
    }

    pub fn suppose(&mut self, row: Row) {
        self.mentions.push(row);
        self.supposed.extend((!self.holds(row)).then_some(row));
    }

    /// Whether a fact is supposed, or follows in one step from those that are and from true ones.
    fn is_hypothetical(&self, row: Row) -> bool {
        let ground = self.ground;
        let is_granted =
            |&it: &AtomId| ground.depth(it).is_some() || self.supposed.contains(&ground.row(it));
        let follows =
            |&id: &InstanceId| !ground.is_blocked(id) && ground.premises(id).iter().all(is_granted);
        !self.supposed.is_empty()
            && (self.supposed.contains(&row)
                || ground.find(row).is_some_and(|it| ground.concluding(it).iter().any(follows)))
    }

    /// A step that is taken back is no fault, and proves nothing: else a list of guesses, each
    /// taken back, would keep the lucky ones.
    pub fn retract(&mut self, extent: Retraction) {
        let Some(last) = self.steps.last().map(|it| it.span.clone()) else { return };
        let is_meant = |step: &Step| extent == Retraction::Everything || step.span == last;
        let meant: Vec<_> =
            (0..).zip(&self.steps).filter(|it| is_meant(it.1)).map(|it| it.0).collect();
        for (position, is_below) in (0..).zip(self.support(&meant)) {
            let step = &mut self.steps[position as usize];
            let is_retracted =
                is_below && step.proved.is_none() || is_meant(step) && step.is_derived;
            if is_retracted {
                (step.fault, step.is_pending) = (None, false);
                if let Some(atom) = step.atom.take() {
                    self.stated[atom as usize].take_if(|it| *it == position);
                }
            }
        }
    }

    /// Proves the steps whose premises or rule came after them.
    pub fn settle(&mut self) {
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for position in 0..self.steps.len() {
                let Step { is_pending: true, atom: Some(atom), .. } = self.steps[position] else {
                    continue;
                };
                if !self.fits_its_reasons(position, atom) {
                    continue;
                }
                let start = self.uses.len();
                let mut step = Step {
                    span: self.steps[position].span.clone(),
                    atom: Some(atom),
                    is_true: true,
                    origin: position as u32,
                    ..Step::default()
                };
                if let Some(other) = self.stated[atom as usize].filter(|&it| self.is_proved(it)) {
                    step.proved = self.steps[other as usize].proved;
                    self.uses.push(other);
                    step.is_free = self.is_free_repeat(self.ground.row(atom));
                } else if let Some((id, rule)) = self.grounds(atom).filter(|it| self.is_sound(it.0))
                {
                    self.infer(&mut step, id, rule, None);
                    self.stated[atom as usize] = Some(position as u32);
                } else {
                    continue;
                }
                (self.steps[position], is_changed) =
                    (Step { uses: start..self.uses.len(), ..step }, true);
            }
        }
    }

    /// A conclusion whose sentence gives reasons must follow from one of those. That it follows
    /// from something else, said later, does not make the inference right.
    fn fits_its_reasons(&self, position: usize, atom: AtomId) -> bool {
        let step = &self.steps[position];
        let before = self.steps[..position].iter().enumerate().rev();
        let mut reasons = before.take_while(|it| it.1.span == step.span).peekable();
        if !step.is_conclusion || step.fault.is_none() || reasons.peek().is_none() {
            return true;
        }
        self.grounds(atom).is_some_and(|(id, rule)| {
            let is_premise =
                |it: &Step| it.atom.is_some_and(|it| self.ground.premises(id).contains(&it));
            reasons.any(|(at, reason)| rule == Some(at as u32) || is_premise(reason))
        })
    }

    fn is_proved(&self, step: u32) -> bool {
        self.steps[step as usize].proved.is_some()
    }

    fn is_sound(&self, id: InstanceId) -> bool {
        let mut premises = self.ground.premises(id).iter();
        premises.all(|&it| self.stated[it as usize].is_some_and(|it| self.is_proved(it)))
    }

    fn is_free_repeat(&mut self, row: Row) -> bool {
        let mut goals = self.ground.rules.goal.head.iter().map(|&it| rules::row(it, &[]));
        let is_goal = goals.any(|it| it == row || it == rules::opposite(row));
        self.goal_repeats += u32::from(is_goal);
        is_goal && self.goal_repeats <= FREE_REPEATS
    }

    /// States the rule and the given facts that a step cites by number, if it follows from those.
    /// "Rule 2" may be the second sentence or the second rule, and "fact 2" likewise.
    fn cite(&mut self, atom: AtomId, role: &Role) {
        let (ground, sentences) = (self.ground, &self.ground.rules.sentences);
        let mut cited = Vec::new();
        for position in role.cited.iter().filter_map(|&it| usize::from(it).checked_sub(1)) {
            let nth = |is_rule| sentences.iter().filter(|it| it.is_rule == is_rule).nth(position);
            let meant = [sentences.get(position), nth(true), nth(false)].into_iter().flatten();
            cited.extend(meant.map(|it| ground.instances_of(it.clauses.clone())));
        }
        let is_cited = |id: &InstanceId| cited.iter().any(|it| it.contains(id));
        let is_at_hand = |&premise: &AtomId| {
            self.stated[premise as usize].is_some()
                || ground.concluding(premise).iter().any(|it| !ground.is_rule(*it) && is_cited(it))
        };
        let fits = |id: &&InstanceId| {
            (is_cited(id) || self.citing(**id).is_some())
                && ground.premises(**id).iter().all(is_at_hand)
        };
        let Some(&id) = ground.concluding(atom).iter().find(fits) else { return };
        let reason = Role { span: role.span.clone(), is_reason: true, ..Role::default() };
        for &premise in ground.premises(id) {
            if self.stated[premise as usize].is_none() {
                self.state_fact(ground.row(premise), &reason);
            }
        }
        if self.citing(id).is_none() {
            self.name_rule(id, role.span.clone());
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
        let is_ground = statement.literals().all(|it| it.is_ground());
        let mut heads = statement.head.iter().map(|&it| rules::row(it, &[]));
        if !is_true
            && if is_ground { heads.all(|it| self.holds(it)) } else { self.chains_rules(statement) }
        {
            let last = self.steps.len() - 1;
            (self.steps[last].fault, self.steps[last].is_true) = (Some(Fault::SkipsSteps), true);
        }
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

    /// The instance that is this rule about someone in particular. True conditions may be left
    /// out, or added.
    fn instance(&self, head: Literal, body: &[Literal]) -> Option<InstanceId> {
        let ground = self.ground;
        if !body.iter().chain([&head]).all(|it| it.is_ground()) {
            return None;
        }
        let written = body.iter().map(|&it| rules::row(it, &[]));
        ground.concluding(ground.find(rules::row(head, &[]))?).iter().copied().find(|&id| {
            let failures = ground.failures(id).iter().map(|&it| rules::opposite(ground.row(it)));
            let own = ground.premises(id).iter().map(|&it| ground.row(it)).chain(failures);
            own.clone().any(|it| written.clone().any(|other| it == other))
                && own.clone().all(|it| self.holds(it) || written.clone().any(|other| it == other))
                && written.clone().all(|it| self.holds(it) || own.clone().any(|other| it == other))
        })
    }

    pub fn state_fact(&mut self, row: Row, role: &Role) {
        let (span, atom) = (role.span.clone(), self.ground.find(row));
        let is_true = self.ground.truth(row) == Some(true);
        if !is_true && self.is_hypothetical(row) && !self.is_failure(row) {
            return self.suppose(row);
        }
        if let Some(atom) =
            atom.filter(|&it| is_true && role.cited[0] > 0 && self.grounds(it).is_none())
        {
            self.cite(atom, role);
        }
        let (position, start) = (self.steps.len() as u32, self.uses.len());
        let mut step = Step { span, atom, origin: position, is_true, ..Step::default() };
        let earlier = atom.and_then(|atom| self.stated[atom as usize]);
        let mut is_citable = true;
        if let Some(earlier) =
            earlier.map(|it| &self.steps[it as usize]).filter(|it| it.proved.is_some())
        {
            // A repeat serves a purpose as a reason, or if the earlier statement has served.
            (step.proved, step.origin) = (earlier.proved, earlier.origin);
            is_citable = role.is_reason || earlier.is_cited;
            self.uses.push(earlier.origin);
            let was_wanted = std::mem::take(&mut self.steps[step.origin as usize].is_wanted);
            step.is_free = was_wanted || self.is_free_repeat(row);
        } else if let Some((instance, rule)) = atom.and_then(|atom| self.grounds(atom)) {
            self.infer(&mut step, instance, rule, earlier);
            step.is_wanted = role.is_wanted;
        } else if self.is_failure(row) {
            (step.is_true, is_citable) = (true, false);
            self.denied.push((rules::opposite(row), position));
        } else if earlier.is_some_and(|it| it + 1 == position) && self.is_free_repeat(row) {
            // Summing up a faulty conclusion adds no fault.
            (step.is_free, is_citable) = (true, false);
        } else {
            step.fault = Some(diagnose(&self.observe(row, earlier, role)));
        }
        step.uses = start..self.uses.len();
        // "So" after a rule that does not lead here is a wrong inference, whatever comes later.
        let is_wrong =
            role.is_conclusion && !role.is_reason && step.fault == Some(Fault::RuleMisapplied);
        step.is_conclusion = role.is_conclusion;
        step.is_pending = is_true && step.proved.is_none() && !is_wrong;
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
    pub fn citing(&self, id: InstanceId) -> Option<u32> {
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
            step.proved =
                Some(ground.apply(id, |it| proved(it).unwrap_or(StepId(0)), &mut self.evidence));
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
}
