//! Open-world tasks in classical logic, where "not" is negation: proofs by cases and by
//! contradiction.
//!
//! `clauses` grounds the statements and has the kernel decide about them, `deduction` finds the
//! inference behind one claimed step, and `follower` does that for a whole text.

mod clauses;
mod deduction;
mod follower;

use super::rules::{self, Rules};
use crate::english::{Names, Statement};
use crate::problem::Decision;
use crate::ungraded::Result;
use crate::{Label, Outcome, Settings, Task};
use clauses::{Clause, Grounder, Sequent, entailed};

/// A task's theory and goal as ground clauses.
pub(super) struct Classical<'a> {
    rules: &'a Rules,
    /// Those of the sentences that are no rules. A fact may be a disjunction.
    facts: Vec<Clause>,
    instances: Vec<Clause>,
    /// All the clauses of the one make the label true, and all of the other false.
    sides: [Vec<Clause>; 2],
}

/// What the kernel verified of the goal.
#[derive(Clone, Copy)]
pub(super) struct Status {
    /// None if both sides follow.
    pub label: Option<Label>,
    depth: Option<u32>,
}

impl<'a> Classical<'a> {
    pub fn read(task: &Task, rules: &'a Rules, names: &mut Names) -> Result<Classical<'a>> {
        let mut statements = Vec::new();
        rules::each_statement(&task.theory, task.language, names, |it| {
            statements.push(it.clone());
            Ok(())
        })?;
        let mut grounder = Grounder::new(&rules.entities);
        let mut ground = |statement: &Statement| {
            let why = "the rules have too many instances to reason by cases";
            grounder.clauses(statement).ok_or_else(|| Outcome::OverBudget.because(why))
        };
        let (mut facts, mut instances) = (Vec::new(), Vec::new());
        for statement in &statements {
            if statement.is_rule() { &mut instances } else { &mut facts }
                .extend(ground(statement)?);
        }
        let denial = rules.opposite.map(Statement::fact).unwrap_or_else(|| Statement {
            head: rules.goal.head.iter().map(|it| it.opposite()).collect(),
            is_any_head: !rules.goal.is_any_head,
            ..Statement::default()
        });
        Ok(Classical { rules, facts, instances, sides: [ground(&rules.goal)?, ground(&denial)?] })
    }

    pub fn status(&self, settings: &Settings) -> Result<Status> {
        let goals = Vec::from_iter(self.sides.iter().flatten().map(Sequent::from));
        let found = entailed(&self.theory(), &goals, settings)?;
        // As for an ontology, the depth counts the axioms of our proof after the first.
        let depth = |side: &[Option<u32>]| {
            side.iter().try_fold(0, |most, &axioms| Some(axioms?.saturating_sub(1).max(most)))
        };
        let (goal, denial) = found.split_at(self.sides[0].len());
        let (label, depth) = match (depth(goal), depth(denial)) {
            (Some(_), Some(_)) => (None, None),
            (None, None) => (Some(Label::Unknown), None),
            (goal, denial) => (Some(Label::from(goal.is_some())), goal.or(denial)),
        };
        Ok(Status { label, depth })
    }

    pub fn decide(
        &self,
        Status { label, depth }: Status,
        proof: Option<&str>,
        names: &mut Names,
        settings: &Settings,
    ) -> Result<Decision> {
        let side = match label {
            Some(Label::True) => &self.sides[0][..],
            Some(Label::False) => &self.sides[1],
            _ => &[],
        };
        let follow = |text| follower::follow(text, self, side, names, settings);
        let chain = proof.filter(|_| label.is_some()).map(follow).transpose()?;
        let contradiction = label.is_none().then(|| self.rules.goal.head[0].sentence(names));
        Ok(Decision { label, depth, contradiction, chain })
    }

    fn theory(&self) -> Vec<Clause> {
        [&self.facts[..], &self.instances].concat()
    }
}
