//! Why a Datalog goal does not follow.

use whycert_certs::Lists;
use whycert_console::say;
use whycert_engine::view::WhyNot;

use super::folding::{Steps, Unfolding};
use crate::document::{Body, Draft, Role, unlabelled};

struct Drawn<'a> {
    goal: &'a str,
    why_not: &'a WhyNot,
    children: Lists<u32>,
}

/// Writes the likeliest causes of a false goal, and the way from the goal to each.
pub fn why_not(body: &mut Body, goal: &str, why_not: &WhyNot, unfolding: Unfolding) {
    body.heading(match why_not.causes.len() {
        1 => "On the prover's word, the cause:",
        _ => "On the prover's word, the causes, the likeliest first:",
    });
    body.items(why_not.causes.len(), why_not.causes.iter(), usize::MAX);
    if let Some(fact) = &why_not.cut_off {
        say!(
            body,
            "The search was cut off at {fact}, so there may be likelier ones; ask about that next."
        );
    }
    if why_not.steps.len() > 1 || body.has_pictures() {
        let edges = (0..).zip(&why_not.steps).filter_map(|(step, it)| Some((it.parent?, step)));
        let drawn = Drawn { goal, why_not, children: Lists::grouped(edges) };
        unfolding.draw(body, "Why not, on the prover's word", &drawn, &[0], true);
    }
}

impl Steps for Drawn<'_> {
    fn draft(&self, id: u32, is_repeated: bool) -> Draft<u32> {
        let (step, edges) =
            (&self.why_not.steps[id as usize], unlabelled(self.children.of(id).iter().copied()));
        let Some(rule) = self.why_not.rules.iter().find(|it| Some(it.number) == step.rule) else {
            return Draft { label: self.goal.into(), role: Role::Focus, notes: Vec::new(), edges };
        };
        let mut notes =
            vec![if is_repeated { format!("in [{}]", rule.number) } else { format!("in {rule}") }];
        for (word, literals) in
            [("holds", &step.holds), ("also fails", &step.fails), ("unsettled", &step.unsettled)]
        {
            notes
                .extend((!literals.is_empty()).then(|| format!("{word}: {}", literals.join(", "))));
        }
        let (word, role) =
            if step.is_true { ("rests on", Role::Inner) } else { ("fails", Role::Failed) };
        Draft { label: format!("{word}: {}", step.literal), role, notes, edges }
    }

    fn rule(&self, id: u32) -> Option<u32> {
        self.why_not.steps[id as usize].rule
    }

    fn next(&self, id: u32) -> Option<u32> {
        let &[child] = self.children.of(id) else { return None };
        Some(child)
    }
}
