//! Repairs through negation: changes to a program, and evidence about the changed programs.

use serde::{Deserialize, Serialize};

use super::{Constant, Evidence, Program, RelationId, Rows, Value};
use crate::{AxiomId, Explanation, GoalId, StepId};

/// A change is the removal of an axiom, by its id. The ids past the axioms each add one fact.
pub type ChangeId = AxiomId;

/// Sets of changes that each turn the goals, and do not once any one change is undone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Changes {
    /// Its sets and blockers are of [`ChangeId`]s.
    pub list: Explanation,
    /// What each set makes of all the goals.
    pub aim: Aim,
    /// The facts that changes add, as goals. They differ, and no rule concludes their relations.
    pub added: Vec<GoalId>,
    /// One for each set, and for each set less one change.
    #[serde(deserialize_with = "crate::encoding::bounded")]
    pub trials: Vec<Trial>,
}

/// What a repair is to make of its goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// Each is false.
    Fail,
    /// Each is true.
    Hold,
}

/// What becomes of the goals in a changed program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    /// Ascending.
    pub changes: Vec<ChangeId>,
    /// One for each goal of the list.
    pub fates: Vec<Fate>,
    /// About [`Program::changed`]. It has no excerpt.
    pub evidence: Evidence,
}

/// The claim of this name about one goal of a [`Trial`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// This step concludes it.
    Entailed(StepId),
    /// It is false.
    NotEntailed,
    /// It is neither true nor false.
    Undefined,
}

impl Program {
    /// The [excerpt](Program::excerpt) of the axioms that the ascending `changes` leave, with the
    /// facts that they pick from `added`. Those may use `constants`, which continue the table.
    ///
    /// # Panics
    ///
    /// If a change is past the end of `added`.
    pub fn changed(
        &self,
        changes: &[ChangeId],
        added: &[(RelationId, Vec<Value>)],
        constants: &[Constant],
    ) -> Program {
        let axioms = self.axiom_count();
        let left = AxiomId::below(axioms).filter(|axiom| changes.binary_search(axiom).is_err());
        let mut program = self.excerpt(&Vec::from_iter(left));
        program.constants.extend_from_slice(constants);
        let positions = changes.iter().filter_map(|&change| change.index().checked_sub(axioms));
        let mut facts = Vec::from_iter(positions.map(|position| &added[position]));
        facts.sort_unstable();
        for facts in facts.chunk_by(|a, b| a.0 == b.0) {
            let relation = &mut program.relations[facts[0].0];
            let (given, arity) = (&relation.given, relation.arity as usize);
            let mut rows = Vec::from_iter((0..given.count).map(|row| given.row(row, arity)));
            rows.extend(facts.iter().map(|fact| &fact.1[..]));
            rows.sort();
            relation.given = Rows { count: rows.len() as u32, cells: rows.concat() };
        }
        program
    }
}
