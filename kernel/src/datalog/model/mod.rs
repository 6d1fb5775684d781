//! Checks that the listed facts are the program's model.
//!
//! The plain condition, which `plain.rs` spells out and tests this against, is:
//!
//! - *Closed.* For every instance `head :- body`, the head is listed and at least as true as the body.
//! - *Supported.* Every listed fact is given, or is the head of an instance whose body is just as
//!   true and has an earlier wave.
//! - *Least waves.* If the program is stratified, no head is more than one wave after its body.
//!
//! The fast form checks all three in one pass over the instances, flagging each head that it finds
//! supported. It looks a head up as soon as its variables are bound, and then skips the rest of
//! the body where that cannot change the verdict: see `heads.rs`. `batches.rs` takes
//! the instances of a short rule through the same steps, many at a time.

mod batches;
mod heads;
#[cfg(test)]
mod plain;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use whycert_certs::datalog::{RelationId, Value};

use super::database::{Database, GIVEN};
use super::instances::Instances;
use super::join::{Join, Share};
use crate::failure::{Cause, Culprit, Failure, Result};
use heads::Heads;

pub(super) fn check<'a>(database: &'a Database<'a>, instances: &'a [Instances<'a>]) -> Result<()> {
    let flags = |rows: usize| (0..rows).map(|_| AtomicBool::new(false)).collect();
    let supported = database.relations.iter().map(|it| flags(it.waves.len())).collect();
    let pass = Pass { database, supported };
    let listed =
        RelationId::all().zip(&pass.supported).filter(|it| database.relation(it.0).is_listed);
    listed.clone().try_for_each(|(relation, _)| pass.check_given(relation))?;
    let parts = instances.iter().flat_map(|it| (0..it.parts).map(move |part| (it, part)));
    let mut parts: Vec<_> = parts.collect();
    // The first parts build the indexes, and so run side by side.
    parts.sort_by_key(|&(_, part)| part > 0);
    database.work.map(&parts, |&(instances, part)| {
        let result = pass.check_instances(instances, Share { part, parts: instances.parts });
        result.map_err(|it| it.blaming(Culprit::Rule(instances.rule)))
    })?;
    for (relation, flags) in listed {
        if let Some((row, _)) = (0..).zip(flags).find(|(_, flag)| !flag.load(Relaxed)) {
            let row = database.relation(relation).table.row(row);
            return Err(blame(Cause::UnsupportedFact, relation, row));
        }
    }
    Ok(())
}

struct Pass<'a> {
    database: &'a Database<'a>,
    /// By relation and listed row.
    supported: Vec<Vec<AtomicBool>>,
}

impl<'a> Pass<'a> {
    /// Every given row is listed, true, in wave 0.
    fn check_given(&self, id: RelationId) -> Result<()> {
        let own = &self.database.theory.program.relations[id];
        let relation = self.database.relation(id);
        for values in (0..own.given.count).map(|row| own.given.row(row, own.arity as usize)) {
            let fault = |cause| Err(blame(cause, id, values));
            let row = relation.table.find(values.iter().copied());
            match row.map(|row| (row, relation.support(row))) {
                Some((row, GIVEN)) => self.supported[id][row as usize].store(true, Relaxed),
                Some((_, it)) if it.truth == GIVEN.truth => return fault(Cause::LateWave),
                _ => return fault(Cause::MissingFact),
            }
        }
        Ok(())
    }

    /// Checks the instances of one rule, or a share of them.
    fn check_instances(&self, instances: &'a Instances<'a>, share: Share) -> Result<()> {
        let (id, plan) = (self.database.theory.rule(instances.rule).head.relation, &instances.plan);
        let heads = Heads::new(self.database, id, &self.supported[id], plan);
        let mut join = Join::new(self.database, &plan.slots, share);
        join.seen = Some(Default::default());
        match &plan.live {
            Some(live) => batches::check(heads, join, live),
            None => heads.check_from(&mut join, 0, GIVEN),
        }
    }
}

fn blame(cause: Cause, relation: RelationId, row: &[Value]) -> Failure {
    cause.blaming(Culprit::Fact(relation, row.to_vec()))
}
