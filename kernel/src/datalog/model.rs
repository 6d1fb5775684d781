//! One pass over the instances of the rules shows that a model is closed and supported. The same
//! pass, recorded, is the oracle's graph.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use whycert_certs::datalog::{RelationId, RuleId, TRUE, Value};

use super::database::Database;
use super::join::{Frame, Join, Share, Support, WHOLE};
use super::plan::{Plan, Step};
use crate::failure::{Cause, Culprit, Failure, Result};
use crate::oracle::{Condition, FactId, Graph, Recording};

/// A join is split into a part for every so many rows that it looks at, up to a limit.
const ROWS_PER_PART: u32 = 8192;
const MOST_PARTS: u32 = 64;

pub(super) fn check(database: &Database) -> Result<()> {
    let flags = |rows: usize| (0..rows).map(|_| AtomicBool::new(false)).collect();
    let pass = Pass {
        database,
        supported: database.relations.iter().map(|it| flags(it.waves.len())).collect(),
    };
    let listed = (0..).zip(&database.relations).filter(|it| it.1.is_listed).map(|it| it.0);
    listed.clone().try_for_each(|relation| pass.check_given(relation))?;
    let plans = plans(database)?;
    let parts = plans.iter().flat_map(|(rule, plan)| shares(plan).map(move |it| (*rule, plan, it)));
    let parts: Vec<_> = parts.collect();
    database.work.map(&parts, |&(rule, plan, share)| {
        pass.check_instances(rule, plan, share).map_err(|it| it.blaming(Culprit::Rule(rule)))
    })?;
    for relation in listed {
        let mut flags = (0..).zip(&pass.supported[relation as usize]);
        if let Some((row, _)) = flags.find(|(_, flag)| !flag.load(Relaxed)) {
            let row = database.relation(relation).table.row(row);
            return Err(blame(Cause::UnsupportedFact, relation, row.iter().copied()));
        }
    }
    Ok(())
}

/// A plan for each demand and each rule of its relation.
fn plans<'a>(database: &'a Database) -> Result<Vec<(RuleId, Plan<'a>)>> {
    let mut plans = Vec::new();
    for (demand, keys) in database.relations.iter().flat_map(|relation| &relation.demands) {
        for (&rule, order) in
            database.theory.rules.of(demand.relation).iter().zip(demand.plans.iter())
        {
            let plan = database.plan_rule(
                &database.theory.program.rules[rule as usize],
                demand,
                keys,
                order,
            );
            plans.push((rule, plan.map_err(|it| it.blaming(Culprit::Rule(rule)))?));
        }
    }
    Ok(plans)
}

/// Any step would do for the split; the first with several rows repeats the least.
fn shares(plan: &Plan) -> impl Iterator<Item = Share> + use<> {
    let sizes = plan.steps.iter().map(|step| match step {
        Step::Keys(keys, _) => keys.len(),
        Step::Holds(lookup) => lookup.relation.table.len(),
        _ => 1,
    });
    let step = sizes.clone().position(|size| size > 1).unwrap_or(0);
    let parts = (sizes.fold(0, u32::saturating_add) / ROWS_PER_PART).clamp(1, MOST_PARTS);
    (0..parts).map(move |part| Share { step, part, parts })
}

struct Pass<'a> {
    database: &'a Database<'a>,
    /// By relation and row.
    supported: Vec<Vec<AtomicBool>>,
}

impl Pass<'_> {
    /// Every given row is listed, true, in wave 0.
    fn check_given(&self, id: RelationId) -> Result<()> {
        let (own, relation) =
            (&self.database.theory.program.relations[id as usize], self.database.relation(id));
        for given in 0..own.given.count {
            let values = own.given.row(given, own.arity as usize);
            match relation
                .table
                .find(|column| values[column])
                .filter(|&row| relation.truth(row) == TRUE)
            {
                None => return Err(blame(Cause::MissingFact, id, values.iter().copied())),
                Some(row) if relation.wave(row) != 0 => {
                    return Err(blame(Cause::LateWave, id, values.iter().copied()));
                }
                Some(row) => self.supported[id as usize][row as usize].store(true, Relaxed),
            }
        }
        Ok(())
    }

    /// No body is truer than its head, or earlier. One that is as true and earlier supports it.
    fn check_instances(&self, rule: RuleId, plan: &Plan, share: Share) -> Result<()> {
        let id = self.database.theory.program.rules[rule as usize].head.relation;
        let (relation, supported) = (self.database.relation(id), &self.supported[id as usize]);
        Join::new(self.database, plan).run(&plan.steps, share, |join, frames, body| {
            let fault = |cause| Err(blame(cause, id, join.values(&plan.head)));
            let Some(row) = join.find(&relation.table, &plan.head) else {
                return fault(Cause::MissingFact);
            };
            let head = Support { truth: relation.truth(row), wave: relation.wave(row) };
            if let Some(cause) = self.objection(head, body) {
                return fault(cause);
            }
            let supports = head.wave > body.wave && head.truth == body.truth;
            if supports {
                supported[row as usize].store(true, Relaxed);
            }
            // More literals only make a body less true and later. So the inner loops may be unable
            // to object to this head, and unable or not needed to support it.
            let is_idle = |&Frame { outer, .. }: &Frame| {
                self.objection(head, outer).is_none() && (supports || head.wave <= outer.wave)
            };
            if let Some(idle) = frames.iter().skip(plan.head_known_at).position(is_idle) {
                frames.truncate(plan.head_known_at + idle);
            }
            Ok(())
        })
    }

    #[inline]
    fn objection(&self, head: Support, body: Support) -> Option<Cause> {
        if head.truth < body.truth {
            return Some(Cause::MissingFact);
        }
        let is_late = head.wave.saturating_sub(body.wave) > 1;
        (self.database.is_stratified && is_late).then_some(Cause::LateWave)
    }
}

fn blame(cause: Cause, relation: RelationId, row: impl Iterator<Item = Value>) -> Failure {
    cause.blaming(Culprit::Fact(relation, row.collect()))
}

/// Every given fact and every instance of a monotone rule, in a model that has passed [`check`].
pub(super) fn record(database: &Database) -> Result<Graph> {
    let program = database.theory.program;
    let fact = |id: RelationId, row: &[Value]| -> Result<FactId> {
        let relation = database.relation(id);
        Ok(relation.first_fact
            + relation.table.find(|column| row[column]).ok_or(Cause::MissingFact)?)
    };
    let (mut recording, mut meter) = (Recording::default(), database.work.meter());
    for ((id, own), first_axiom) in (0..).zip(&program.relations).zip(program.first_axioms()) {
        for row in 0..own.given.count {
            let given = fact(id, own.given.row(row, own.arity as usize))?;
            recording.push(given, Condition::Axiom(first_axiom + row), &[]);
        }
    }
    for (rule, plan) in &plans(database)? {
        let rule = &program.rules[*rule as usize];
        if database.theory.nonmonotone[rule.head.relation as usize] {
            continue;
        }
        Join::new(database, plan).run(&plan.steps, WHOLE, |join, frames, _| {
            let premises =
                plan.steps.iter().zip(frames.iter()).filter_map(|(step, frame)| match step {
                    Step::Holds(lookup) => Some(lookup.relation.first_fact + frame.row),
                    _ => None,
                });
            let head = fact(rule.head.relation, &join.values(&plan.head).collect::<Vec<_>>())?;
            recording.push(head, Condition::Axiom(rule.clause), &premises.collect::<Vec<_>>());
            meter.store(1 + frames.len() / 8)
        })?;
    }
    recording.finish()
}
