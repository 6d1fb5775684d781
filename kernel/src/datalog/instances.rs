//! The instances of the rules that a model's demands call for.

use whycert_certs::AxiomId;
use whycert_certs::datalog::{RelationId, RuleId, UNDEFINED, Value};

use super::database::{Database, GIVEN};
use super::join::{Join, WHOLE};
use super::plan::{Plan, Step};
use crate::failure::{Cause, Culprit, Result};
use crate::oracle::{Condition, FactId, Graph, Recording};

/// A join is split into a part for every so many rows that it looks at, up to a limit.
const ROWS_PER_PART: u32 = 8192;
const MOST_PARTS: u32 = 64;

/// The instances of one rule for one demand, in so many parts.
pub(super) struct Instances<'a> {
    pub rule: RuleId,
    pub plan: Plan<'a>,
    pub parts: u32,
}

pub(super) fn plan_all<'a>(database: &'a Database) -> Result<Vec<Instances<'a>>> {
    let mut all = Vec::new();
    for demand in database.relations.iter().flat_map(|relation| &relation.demands) {
        let rules = database.theory.rules.of(demand.0.relation);
        for (&rule, order) in rules.iter().zip(demand.0.plans.iter()) {
            let plan = database.plan_rule(rule, demand, order);
            let mut plan = plan.map_err(|it| it.blaming(Culprit::Rule(rule)))?;
            all.push(Instances { rule, parts: split(&mut plan), plan });
        }
    }
    Ok(all)
}

/// Any positive atom would do for the split, and the first with several rows repeats the least. One
/// after the head's step is not split, since its loop may end early.
fn split(plan: &mut Plan) -> u32 {
    let mut rows: u32 = 0;
    for step in &mut plan.steps[..=plan.head_step] {
        if let Step::Holds(lookup) = step
            && lookup.relation.table.len() > 1
        {
            // Its candidates are gone through once, so no shortcut would pay.
            if rows == 0 {
                (lookup.is_split, lookup.shortcuts) = (true, None);
            }
            rows = rows.saturating_add(lookup.relation.table.len());
        }
    }
    (rows / ROWS_PER_PART).clamp(1, MOST_PARTS)
}

/// The oracle's graph: every given fact and every true instance, in a checked model.
pub(super) fn record<'a>(
    database: &'a Database<'a>,
    instances: &'a [Instances<'a>],
    excerpt: Option<&[AxiomId]>,
) -> Result<Graph> {
    let program = database.theory.program;
    let fact = |id: RelationId, row: &[Value]| -> Result<FactId> {
        let relation = database.relation(id);
        let position = relation.table.find(row.iter().copied());
        Ok(relation.first_fact + position.ok_or(Cause::MissingFact)?)
    };
    // Claims cite axioms by their ids in the whole program.
    let needs = |axiom| Condition::Axiom(excerpt.map_or(axiom, |all| all[axiom]));
    let (mut recording, mut meter) = (Recording::default(), database.work.meter());
    let relations = RelationId::all().zip(&program.relations);
    for ((id, own), first_axiom) in relations.zip(program.first_axioms()) {
        for row in 0..own.given.count {
            let given = fact(id, own.given.row(row, own.arity as usize))?;
            recording.push(given, needs(first_axiom.plus(row)), &[]);
        }
    }
    for Instances { rule, plan, .. } in instances {
        let rule = database.theory.rule(*rule);
        Join::new(database, &plan.slots, WHOLE).run(&plan.steps, GIVEN, |join, body| {
            if body.truth <= UNDEFINED {
                return Ok(());
            }
            // The first loop is over the demand's keys, which are no facts.
            let premises = join.frames[1..]
                .iter()
                .filter_map(|it| Some(it.lookup?.relation.first_fact + it.row));
            let head = fact(rule.head.relation, &join.values(&plan.head).collect::<Vec<_>>())?;
            recording.push(head, needs(rule.clause), &premises.collect::<Vec<_>>());
            meter.store(1 + join.frames.len() / 8)
        })?;
    }
    recording.finish()
}
