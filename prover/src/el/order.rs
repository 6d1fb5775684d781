//! An order of subjects that keeps the caches warm.

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId};

use super::index::{Index, Trigger};

/// For each concept, its rank in a walk down the told hierarchy. Neighbours in this order have
/// most of their facts in common, and a class comes after the superclass that it is reached from.
pub fn ranks(index: &Index) -> Vec<u32> {
    let count = index.concepts.len() as u32;
    // For a class itself, and for a conjunction a class among its conjuncts.
    let mut classes: Vec<Option<ConceptId>> = Vec::with_capacity(count as usize);
    for (id, concept) in index.concepts.iter() {
        classes.push(match concept {
            Concept::Class => Some(id),
            Concept::And(left, right) => classes[left as usize].or(classes[right as usize]),
            _ => None,
        });
    }
    // A concept's own id stands for "no parent".
    let parents = Vec::from_iter((0..count).map(|id| {
        let told = index.triggers.of(id).iter().find_map(|trigger| match *trigger {
            Trigger::Told(sup, _) => classes[sup as usize],
            _ => None,
        });
        told.filter(|_| classes[id as usize] == Some(id)).unwrap_or(id)
    }));
    let children = Lists::grouped(parents.iter().copied().zip(0..count));
    let tops = (0..count).filter(|&id| parents[id as usize] == id);
    let (mut ranks, mut next, mut todo) = (vec![None; count as usize], 0.., Vec::new());
    // What no top leads to lies on a cycle, or below one.
    for start in tops.chain(0..count) {
        todo.push(start);
        while let Some(concept) = todo.pop() {
            if ranks[concept as usize].is_none() {
                ranks[concept as usize] = next.next();
                todo.extend(children.of(concept));
            }
        }
    }
    ranks.into_iter().flatten().collect()
}
