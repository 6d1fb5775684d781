//! An order of subjects that keeps the caches warm.

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId};

use super::index::{Index, Trigger};

/// For each concept, its rank in a walk down the told hierarchy. Neighbours in this order have
/// most of their facts in common, and a class comes after the superclass that it is reached from.
pub fn ranks(index: &Index) -> Vec<u32> {
    let count = index.concepts.len();
    // For a class itself, and for a conjunction a class among its conjuncts.
    let mut classes: Vec<Option<ConceptId>> = Vec::with_capacity(count);
    for (id, concept) in index.concepts.iter() {
        classes.push(match concept {
            Concept::Class => Some(id),
            Concept::And(left, right) => classes[left].or(classes[right]),
            _ => None,
        });
    }
    // A concept's own id stands for "no parent".
    let parents = Vec::from_iter(ConceptId::below(count).map(|id| {
        let told = index.triggers.of(id).iter().find_map(|trigger| match *trigger {
            Trigger::Told(sup, _) => classes[sup],
            _ => None,
        });
        told.filter(|_| classes[id] == Some(id)).unwrap_or(id)
    }));
    let children = Lists::grouped(parents.iter().copied().zip(ConceptId::below(count)));
    let tops = ConceptId::below(count).filter(|&id| parents[id] == id);
    let (mut ranks, mut next, mut todo) = (vec![None; count], 0.., Vec::new());
    // What no top leads to lies on a cycle, or below one.
    for start in tops.chain(ConceptId::below(count)) {
        todo.push(start);
        while let Some(concept) = todo.pop() {
            if ranks[concept].is_none() {
                ranks[concept] = next.next();
                todo.extend(children.of(concept));
            }
        }
    }
    ranks.into_iter().flatten().collect()
}
