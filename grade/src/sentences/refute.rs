//! Why a goal does not follow, as a text says it: backwards from the goal, or forwards from the facts.

use rustc_hash::FxHashSet;

use super::ground::InstanceId;
use super::rules::{self, Row};
use super::steps::{Step, Steps};
use crate::Length;
use crate::refutation::unfounded;

impl Steps<'_> {
    /// The size of a refutation of these facts, and the facts that it takes to be false.
    pub fn refutation(&self, goals: &[Row]) -> Option<(Length, Vec<Row>)> {
        let mentioned: FxHashSet<Row> = self.mentions.iter().copied().collect();
        let (is_used, missing) =
            self.backwards(goals, &mentioned).or_else(|| self.forwards(goals))?;
        let is_needed =
            |row: &&Row| [**row, rules::opposite(**row)].iter().any(|it| missing.contains(it));
        let mut length = self.length(&is_used);
        length.steps += mentioned.len() as u32;
        length.used_steps += mentioned.iter().filter(is_needed).count() as u32;
        (length.used_steps > 0).then(|| (length, missing.into_iter().collect()))
    }

    /// Every rule that could conclude a goal lacks a premise, and so on.
    fn backwards(
        &self,
        goals: &[Row],
        mentioned: &FxHashSet<Row>,
    ) -> Option<(Vec<bool>, FxHashSet<Row>)> {
        let ground = self.ground;
        let instances = |row| ground.find(row).map_or(&[][..], |it| ground.concluding(it));
        let is_false = |row: &Row| ground.truth(*row) == Some(false);
        let denied = mentioned.iter().flat_map(|&it| [it, rules::opposite(it)]);
        let missing = denied.chain(self.denied.iter().map(|it| it.0)).filter(is_false).collect();
        let premises = |id: InstanceId| ground.premises(id).iter().map(|&it| ground.row(it));
        // Nobody lists everyone who does not see the owl: it is enough to state such a rule.
        let is_settled = |id: InstanceId| {
            let subject = ground.row(ground.head(id))[1];
            ground.failures(id).iter().any(|&it| self.stated[it as usize].is_some())
                || self.citing(id).is_some()
                    && premises(id).any(|it| it[1] != subject && is_false(&it))
        };
        let ways = |row: &Row| {
            let open = instances(*row).iter().filter(|&&it| !is_settled(it));
            is_false(row).then(|| open.map(|&it| premises(it).collect()).collect())
        };
        let missing = unfounded(goals, &missing, ways)?;
        let ways = || missing.iter().flat_map(|&row| instances(row));
        let mut roots: Vec<u32> = ways().filter_map(|&it| self.citing(it)).collect();
        roots.extend(self.denied.iter().filter(|it| missing.contains(&it.0)).map(|it| it.1));
        // A true premise of such a rule is to the point, and so is who else has a missing property.
        let bears = |step: &Step| {
            step.atom.is_some_and(|atom| {
                missing.iter().any(|it| it[0] / 2 == ground.row(atom)[0] / 2)
                    || ways().any(|&id| {
                        ground.premises(id).contains(&atom) || ground.failures(id).contains(&atom)
                    })
            })
        };
        let firsts = (0..).zip(&self.steps).filter(|(at, it)| it.origin == *at && bears(it));
        roots.extend(firsts.map(|it| it.0));
        Some((self.support(&roots), missing))
    }

    /// All that follows about the goals' subject has been derived.
    fn forwards(&self, goals: &[Row]) -> Option<(Vec<bool>, FxHashSet<Row>)> {
        let ground = self.ground;
        let about = (0..ground.atoms.len() as u32).filter(|&atom| {
            ground.depth(atom).is_some_and(|it| it > 0)
                && goals.iter().any(|it| it[1] == ground.row(atom)[1])
        });
        let roots: Vec<_> = about.map(|it| self.stated[it as usize]).collect::<Option<_>>()?;
        (!roots.is_empty()).then(|| (self.support(&roots), goals.iter().copied().collect()))
    }
}
