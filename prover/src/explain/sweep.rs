//! All justifications as one diagram, by eliminating the facts of a circuit one at a time.
//!
//! Each fact is defined by the family of its bodies. As in Gaussian elimination, a definition is put
//! in the place of its fact wherever that is used, until the goal's holds axioms alone. This needs
//! no dual family and no fixpoint. The kernel does the like for
//! [`Coverage::AllBySweep`](whycert_certs::Coverage::AllBySweep).

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::circuit::{Atom, Circuit};
use super::diagram::{Diagram, NONE, NodeId};
use super::family::renamed;

/// The justifications of a simplified circuit, whose axioms are among those of the diagram.
pub(super) fn justifications(circuit: &Circuit, diagram: &mut Diagram) -> Option<NodeId> {
    let plan = plan(circuit, diagram)?;
    // Each fact comes above all that outlast it, so that it is at the top when its turn comes.
    let mut level = vec![0; circuit.atoms];
    plan.iter().zip(0..).for_each(|((fact, _), turn)| level[*fact as usize] = turn);
    for (var, &axiom) in circuit.axioms.iter().enumerate() {
        level[var] = diagram.level(axiom.0);
    }

    let mut definition = vec![NONE; circuit.atoms];
    let bodies = renamed(&circuit.bodies, &level);
    let mut rules: Vec<_> = bodies.iter().zip(&circuit.heads).collect();
    // From the bottom up, each body goes on top of the others at little cost.
    rules.sort_unstable_by(|a, b| b.cmp(a));
    for (body, &head) in rules {
        let body = diagram.single(body);
        definition[head as usize] = diagram.or(definition[head as usize], body)?;
    }
    for (fact, users) in plan {
        // A body that needs the fact itself never derives it.
        let (bodies, _) = diagram.children(definition[fact as usize], level[fact as usize]);
        for user in users {
            let (without, with) = diagram.children(definition[user as usize], level[fact as usize]);
            let replaced = diagram.and(with, bodies)?;
            definition[user as usize] = diagram.or(without, replaced)?;
        }
    }
    Some(definition[circuit.goal as usize])
}

/// Each fact but the goal, with those that use it at its turn. The next is always the one that adds
/// fewest dependencies.
fn plan(circuit: &Circuit, diagram: &mut Diagram) -> Option<Vec<(Atom, BTreeSet<Atom>)>> {
    diagram.spend(circuit.size() / 4)?;
    let mut premises = vec![BTreeSet::new(); circuit.atoms];
    let mut users = premises.clone();
    for (&head, body) in circuit.heads.iter().zip(circuit.bodies.iter()) {
        for &fact in body.iter().filter(|&&atom| !circuit.is_axiom(atom) && atom != head) {
            premises[head as usize].insert(fact);
            users[fact as usize].insert(head);
        }
    }
    let entry = |fact: Atom, premises: &[BTreeSet<Atom>], users: &[BTreeSet<Atom>]| {
        Reverse(((premises[fact as usize].len() + 1) * users[fact as usize].len(), fact))
    };
    let facts = circuit.vars() as Atom..circuit.atoms as Atom;
    let mut queue: BinaryHeap<_> = facts.map(|fact| entry(fact, &premises, &users)).collect();
    let mut done = vec![false; circuit.atoms];
    done[circuit.goal as usize] = true;
    let mut plan = Vec::new();
    while let Some(queued @ Reverse((cost, fact))) = queue.pop() {
        if queued != entry(fact, &premises, &users) || done[fact as usize] {
            continue;
        }
        done[fact as usize] = true;
        diagram.spend(cost)?;
        let below = std::mem::take(&mut premises[fact as usize]);
        let above = std::mem::take(&mut users[fact as usize]);
        for (these, links, those) in [(&below, &mut users, &above), (&above, &mut premises, &below)]
        {
            for &this in these {
                links[this as usize].remove(&fact);
                links[this as usize].extend(those.iter().filter(|&&that| that != this));
            }
        }
        queue.extend(below.union(&above).map(|&other| entry(other, &premises, &users)));
        plan.push((fact, above));
    }
    Some(plan)
}
