//! The steps of a derivation.

use std::cell::OnceCell;

use whycert_certs::datalog::{
    Atom, Evidence, Literal, Program, RelationId, Rule, RuleId, Step, TRUE, Term, Value,
};
use whycert_certs::{AxiomId, Lists, StepId};

use super::database::{Database, GIVEN};
use super::join::{Join, WHOLE};
use super::plan::Plan;
use crate::failure::{Cause, Culprit, Result, at, earlier, id, require};

/// The fact that each step concludes.
#[derive(Default)]
pub(super) struct Derived {
    pub relations: Vec<RelationId>,
    pub rows: Lists<Value>,
}

/// The model in `database` has been checked, and is that of the program or of a rewritten one.
pub(super) fn replay(
    program: &Program,
    database: &Database,
    evidence: &Evidence,
) -> Result<Derived> {
    id(evidence.steps.len())?;
    require(evidence.bindings.iter().all(|&it| database.constants.has(it)), Cause::NoSuchItem)?;
    let conditions: Vec<_> = program.rules.iter().map(|_| OnceCell::new()).collect();
    let mut replay = Replay {
        program,
        database,
        first_axioms: program.first_axioms(),
        conditions: &conditions,
        join: Join::new(database, &[], WHOLE),
        premises: &evidence.premises,
        bindings: &evidence.bindings,
        derived: Derived::default(),
    };
    for (position, &step) in StepId::all().zip(&evidence.steps) {
        let result = match step {
            Step::Given(axiom) => replay.given(axiom),
            Step::Rule(rule) => replay.rule(rule),
        };
        result.map_err(|failure| failure.blaming(Culprit::Step(position)))?;
    }
    require(replay.premises.is_empty() && replay.bindings.is_empty(), Cause::WrongLength)?;
    Ok(replay.derived)
}

struct Replay<'a> {
    program: &'a Program,
    database: &'a Database<'a>,
    first_axioms: Vec<AxiomId>,
    /// By rule, once it is cited: its literals other than positive atoms.
    conditions: &'a [OnceCell<Result<Plan<'a>>>],
    join: Join<'a>,
    /// Those that no step has used yet.
    premises: &'a [u32],
    bindings: &'a [Value],
    derived: Derived,
}

impl Replay<'_> {
    /// The fact is looked up in the program.
    fn given(&mut self, axiom: AxiomId) -> Result<()> {
        let starts_before = self.first_axioms.partition_point(|&first| first <= axiom);
        let position = starts_before.checked_sub(1).ok_or(Cause::NoSuchItem)?;
        let relation = &self.program.relations[position];
        let row = axiom.since(self.first_axioms[position]);
        require(row < relation.given.count, Cause::NoSuchItem)?;
        self.conclude(
            RelationId(id(position)?),
            relation.given.row(row, relation.arity as usize).iter().copied(),
        )
    }

    /// Under the bindings, each positive atom is an earlier fact and each other literal is true.
    fn rule(&mut self, id: RuleId) -> Result<()> {
        let rule @ Rule { head, body, variables, .. } = at(&self.program.rules, id)?;
        let values = self.bindings.split_off(..*variables as usize).ok_or(Cause::WrongLength)?;
        let mut cells = body.len();
        for literal in body {
            let Literal::Holds(atom) = literal else { continue };
            let back = self.premises.split_off_first().ok_or(Cause::WrongLength)?;
            let premise = earlier(self.derived.relations.len(), *back)?;
            let row = self.derived.rows.get(premise).unwrap_or_default();
            cells += row.len();
            let is_same = ground(atom, values).eq(row.iter().copied().map(Some));
            require(
                self.derived.relations[premise] == atom.relation && is_same,
                Cause::WrongPremise,
            )?;
        }
        let plan = self.conditions[id].get_or_init(|| self.database.plan_conditions(id, rule));
        let plan = plan.as_ref().map_err(Clone::clone)?;
        self.join.builtins.meter.spend(cells + plan.slots.len() / 8)?;
        self.join.slots.clone_from(&plan.slots);
        self.join.slots[..values.len()].copy_from_slice(values);
        let mut holds = false;
        self.join.run(&plan.steps, GIVEN, |_, support| {
            holds = support.truth == TRUE;
            Ok(())
        })?;
        require(holds, Cause::ConditionFails)?;
        self.conclude(head.relation, ground(head, values).flatten())
    }

    fn conclude(&mut self, relation: RelationId, row: impl Iterator<Item = Value>) -> Result<()> {
        let before = self.derived.rows.items().len();
        self.derived.relations.push(relation);
        self.derived.rows.push(row);
        self.join.builtins.meter.store((self.derived.rows.items().len() - before) / 12)
    }
}

/// A head's terms all have a value, since the program is well formed.
pub(super) fn ground(atom: &Atom, values: &[Value]) -> impl Iterator<Item = Option<Value>> {
    atom.terms.iter().map(|term| match *term {
        Term::Variable(variable) => values.get(variable as usize).copied(),
        Term::Value(value) => Some(value),
        Term::Any => None,
    })
}
