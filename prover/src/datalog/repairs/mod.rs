//! Repairs through negation: removals and added input facts that make goals fail, or hold.
//!
//! [`find_repairs`] searches by evaluating changed programs. The caller poses the added facts as further
//! goals, and [`certify_repairs`] then writes the evidence.

mod candidates;
mod changes;
mod evidence;
mod search;

pub use evidence::certify_repairs;

use whycert_certs::datalog::{
    Aim, ChangeId, Constant, Program, Questions, Reading, RelationId, Value,
};
use whycert_certs::{AxiomId, Coverage, GoalId, Lists};

use super::components::Components;
use crate::explain::Request;
use crate::{Budget, Error};

/// Whether a fact can be written in the program. The constants continue those of the goals.
pub type Admits<'a> = &'a dyn Fn(RelationId, &[Value], &[Constant]) -> bool;

/// The repairs of one group of goals, not yet certified.
#[derive(Clone, Debug)]
pub struct Repairs {
    /// The goals.
    pub goals: Vec<GoalId>,
    /// What each set makes of them.
    pub aim: Aim,
    /// The smallest first.
    pub sets: Lists<ChangeId>,
    /// What can be shown about the sets that are not listed.
    pub coverage: Coverage,
    /// The facts that the ids past the axioms add.
    pub added: Vec<(RelationId, Vec<Value>)>,
    /// Their computed constants, which continue those of the goals.
    pub constants: Vec<Constant>,
    /// Whether the search has met every minimal repair that needs no new value.
    pub is_exhaustive: bool,
}

/// The repairs of some goals, which have no variables. With no `aim` they are to fail, unless they all
/// do already. `request.keep` must ascend.
pub fn find_repairs(
    program: &Program,
    questions: &Questions,
    (goals, aim): (&[GoalId], Option<Aim>),
    (request, admits): (&Request, Admits),
    budget: &Budget,
) -> Result<Repairs, Error> {
    let own = only(questions, goals);
    let found = search::Search::run(program, &own, aim, (request, admits), budget)?;
    Ok(Repairs { goals: goals.to_vec(), ..found })
}

/// Whether the relations depend on no negation or aggregate that a repair could change, so that
/// ordinary repairs serve. `keep` ascends.
pub fn has_plain_repairs(program: &Program, relations: &[RelationId], keep: &[AxiomId]) -> bool {
    let is_under = program.under_negation(relations.iter().copied());
    // With choices there are no others, and the search for ordinary ones says so.
    if !is_under.contains(&true) || !program.choices.is_empty() {
        return true;
    }
    let components = Components::new(program.relations.len(), program.rules.iter());
    let is_unstratified =
        components.above(|reading, within| within && reading != Reading::Positive);
    let mut open = changes::takes_facts(program, keep).into_iter().zip(&is_under);
    program.is_within(&is_under, keep)
        && !open.any(|(takes_facts, &is_under)| takes_facts && is_under)
        && !is_unstratified.contains(&true)
}

/// Just these goals, with the constants of them all.
fn only(questions: &Questions, goals: &[GoalId]) -> Questions {
    let goals = goals.iter().map(|&goal| questions.goals[goal as usize].clone());
    Questions { constants: questions.constants.clone(), goals: goals.collect() }
}
