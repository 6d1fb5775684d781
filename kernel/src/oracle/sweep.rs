//! The minimal sets that derive the goal, found by eliminating the oracle's facts one by one.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use whycert_certs::AxiomId;

use super::Kind;
use super::cone::{Bound, GOAL, Oracle, Query};
use super::diagram::Operation::{And, Or};
use super::diagram::{Diagram, Family, NEVER};
use super::graph::{Condition, FactId};
use crate::failure::Result;
use crate::work::Meter;

/// For each fact that bears on the goal, its inferences: their premises, and their axiom's rank.
type Definitions = BTreeMap<FactId, Vec<(Vec<FactId>, Option<usize>)>>;

/// In the diagram, the facts take the first `oracle.facts` ranks and the axioms those after. Two
/// things err towards more choices that work: an axiom with no rank counts as chosen, and the
/// doubtful inferences count for justifications but not for repairs.
pub(super) fn sufficient_sets(
    oracle: &Oracle,
    kind: Kind,
    ranks: &HashMap<AxiomId, usize>,
    diagram: &mut Diagram,
    meter: &mut Meter,
) -> Result<Family> {
    let definitions = definitions(oracle, kind, ranks, meter)?;
    let schedule = schedule(&definitions, meter)?;
    let mut rank_of = vec![0; oracle.facts];
    schedule.iter().enumerate().for_each(|(rank, (fact, _))| rank_of[*fact as usize] = rank);
    let mut families = vec![NEVER; oracle.facts];
    for (&fact, inferences) in &definitions {
        families[fact as usize] = diagram.family(inferences.iter().map(|(premises, axiom)| {
            premises.iter().map(|&it| rank_of[it as usize]).chain(*axiom).collect()
        }))?;
    }
    for (rank, (fact, users)) in schedule.into_iter().enumerate() {
        // A set that needs the fact itself can never derive it.
        let definition = diagram.split(families[fact as usize], rank).without;
        for user in users {
            let old = diagram.split(families[user as usize], rank);
            let replaced = diagram.evaluate(And(old.with, definition))?;
            families[user as usize] = diagram.evaluate(Or(old.without, replaced))?;
        }
    }
    Ok(families[GOAL as usize])
}

/// Leaves out the premises that hold whatever is chosen, and the inferences that never fire.
fn definitions(
    oracle: &Oracle,
    kind: Kind,
    ranks: &HashMap<AxiomId, usize>,
    meter: &mut Meter,
) -> Result<Definitions> {
    let others_present = kind == Kind::Justifications;
    let bound = if others_present { Bound::Complete } else { Bound::Sound };
    let ranked: Vec<AxiomId> = ranks.keys().copied().collect();
    let extremes = [Query::whole((0, &ranked[..])), Query::whole((0, &[][..]))];
    let holds = oracle.derive(&extremes, !others_present, bound, meter)?.holds;
    let is_certain = |fact: FactId| holds[fact as usize] & 0b11 == 0b11;
    let is_possible = |&fact: &FactId| holds[fact as usize] & 0b11 != 0;
    let mut definitions = Definitions::new();
    let mut pending = vec![GOAL];
    while let Some(fact) = pending.pop() {
        if definitions.contains_key(&fact) {
            continue;
        }
        let inferences = definitions.entry(fact).or_default();
        for (condition, premises) in oracle.graph.concluding(fact) {
            let rank =
                if let Condition::Axiom(axiom) = condition { ranks.get(&axiom) } else { None };
            let is_on = rank.is_some() || others_present || condition == Condition::Always;
            if is_on && premises.iter().all(is_possible) {
                let open: Vec<FactId> =
                    premises.iter().copied().filter(|&it| !is_certain(it)).collect();
                pending.extend(&open);
                inferences.push((open, rank.copied()));
            }
        }
    }
    Ok(definitions)
}

/// Every fact but the goal, cheapest first, with the facts whose definitions may use it by then.
fn schedule(
    definitions: &Definitions,
    meter: &mut Meter,
) -> Result<Vec<(FactId, BTreeSet<FactId>)>> {
    let mut links: HashMap<FactId, Links> =
        definitions.keys().map(|&it| (it, Links::default())).collect();
    for (&fact, inferences) in definitions {
        inferences.iter().flat_map(|it| &it.0).for_each(|&premise| link(&mut links, premise, fact));
    }
    let mut queue: BTreeSet<(usize, FactId)> =
        links.iter().map(|(&fact, it)| (it.cost(), fact)).collect();
    let mut schedule = Vec::new();
    while let Some((cost, fact)) = queue.pop_first() {
        // An entry with another cost is out of date, and there is a newer one.
        if fact == GOAL || links.get(&fact).is_none_or(|it| it.cost() != cost) {
            continue;
        }
        let Links { premises, users } = links.remove(&fact).unwrap_or_default();
        meter.store(cost.saturating_add(premises.len()))?;
        for &premise in &premises {
            users.iter().for_each(|&user| link(&mut links, premise, user));
        }
        for &neighbour in premises.union(&users) {
            let links = links.entry(neighbour).or_default();
            links.premises.remove(&fact);
            links.users.remove(&fact);
            queue.insert((links.cost(), neighbour));
        }
        schedule.push((fact, users));
    }
    Ok(schedule)
}

/// The other facts that a fact's definition may use, and those whose definitions may use it.
#[derive(Default)]
struct Links {
    premises: BTreeSet<FactId>,
    users: BTreeSet<FactId>,
}

impl Links {
    fn cost(&self) -> usize {
        (self.premises.len() + 1).saturating_mul(self.users.len())
    }
}

fn link(links: &mut HashMap<FactId, Links>, premise: FactId, user: FactId) {
    if premise != user {
        links.entry(premise).or_default().users.insert(user);
        links.entry(user).or_default().premises.insert(premise);
    }
}
