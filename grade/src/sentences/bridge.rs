//! A proof with merged steps: every statement is true, and follows by the rules that it states.

use super::ground::{AtomId, InstanceId};
use super::steps::Steps;
use crate::english::{Literal, Statement, Term};

impl Steps<'_> {
    /// By step: whether these rest on it, once the gaps are filled. None if some fault is no gap,
    /// or if filling a gap takes more than given facts, stated rules and one step by another rule.
    pub fn bridge(&self, roots: &[u32]) -> Option<Vec<bool>> {
        self.steps.iter().all(|it| it.fault.is_none() || it.is_true).then_some(())?;
        let ground = self.ground;
        let stated = |atom: AtomId| self.stated[atom as usize];
        let is_usable = |id: InstanceId| {
            let premises = ground.premises(id);
            !ground.is_rule(id)
                || self.citing(id).is_some()
                || stated(ground.head(id)).is_some()
                    && premises.iter().all(|&it| stated(it).is_some())
        };
        let mut reasons = vec![None; ground.atoms.len()];
        ground
            .chain_forward(is_usable)
            .into_iter()
            .for_each(|it| reasons[ground.head(it) as usize] = Some(it));
        let mut gaps = self.steps.iter().filter(|it| it.fault.is_some()).filter_map(|it| it.atom);
        gaps.all(|it| reasons[it as usize].is_some()).then_some(())?;
        let mut is_used = vec![false; self.steps.len()];
        let mut waiting: Vec<_> =
            roots.iter().filter_map(|&it| self.steps[it as usize].atom).collect();
        while let Some(atom) = waiting.pop() {
            if let Some(id) = reasons[atom as usize].take() {
                stated(atom)
                    .into_iter()
                    .chain(self.citing(id).filter(|_| ground.is_rule(id)))
                    .for_each(|it| is_used[it as usize] = true);
                waiting.extend(ground.premises(id));
            }
        }
        Some(is_used)
    }

    /// Whether a rule about one thing is a chain of stated rules, as "otters are slow" is of
    /// "otters are wet" and "wet things are slow".
    pub fn chains_rules(&self, rule: &Statement) -> bool {
        let rules = self.ground.rules;
        let is_plain = |it: &Literal| {
            it.subject == Term::Variable(0)
                && !matches!(it.object, Term::Variable(_))
                && !rules.is_failure(*it)
        };
        let follows = |(head, body): (Literal, &[Literal])| {
            let mut known = body.to_vec();
            let mut stated: Vec<_> = rules
                .clauses
                .iter()
                .zip(&self.cited)
                .filter(|it| it.1.is_some())
                .map(|it| it.0)
                .collect();
            while let Some(at) = stated
                .iter()
                .position(|it| rules.body(it).iter().all(|it| is_plain(it) && known.contains(it)))
            {
                known.push(stated.swap_remove(at).head);
            }
            known[body.len()..].contains(&head)
        };
        !rule.is_any_head && rule.clauses().all(follows)
    }
}
