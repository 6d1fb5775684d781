//! How much of a claimed proof its goal needs.

use super::rules::{self, Row};
use super::steps::Steps;
use crate::Length;

impl Steps<'_> {
    /// By step: whether one of these rests on it, or is it.
    pub fn support(&self, roots: &[u32]) -> Vec<bool> {
        let (mut is_used, mut waiting) = (vec![false; self.steps.len()], roots.to_vec());
        while let Some(step) = waiting.pop() {
            if !std::mem::replace(&mut is_used[step as usize], true) {
                waiting.extend(&self.uses[self.steps[step as usize].uses.clone()]);
            }
        }
        is_used
    }

    /// The mentions that are padding. A proof may ask for each fact that it uses, and restate that.
    pub fn idle_mentions(&self, is_used: &[bool]) -> u32 {
        let is_needed = |&&row: &&Row| {
            [row, rules::opposite(row)]
                .iter()
                .any(|&it| self.step_of(it).is_some_and(|it| is_used[it as usize]))
        };
        let allowed = is_used.iter().filter(|&&it| it).count();
        (self.mentions.len() - self.mentions.iter().filter(is_needed).take(allowed).count()) as u32
    }

    /// The size of a proof that needs these steps.
    pub fn length(&self, is_used: &[bool]) -> Length {
        let (mut length, mut is_counted) = (Length::default(), false);
        for (step, &is_used) in self.steps.iter().zip(is_used).filter(|it| !it.0.is_free) {
            is_counted &= step.is_joined;
            length.steps += u32::from(!step.is_joined);
            length.used_steps += u32::from(is_used && !is_counted);
            length.inferences += u32::from(step.is_derived);
            is_counted |= is_used;
        }
        length
    }
}
