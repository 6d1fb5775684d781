//! Renumbers evidence about an ontology.

mod cite;
mod relocate;

pub(crate) use cite::cite;
pub(crate) use relocate::Relocated;

use whycert_certs::el::{Back, Concept, ConceptId, Part, PartId, RoleId, Step};
use whycert_certs::{Lists, StepId};

use crate::lists::premise;

/// The premises of a step of an EL derivation, and its part.
pub fn citations(mut step: Step) -> ([Option<Back>; 2], Option<PartId>) {
    let (premises, part, _) = fields(&mut step);
    (premises.map(|it| it.copied()), part.copied())
}

type Fields<'a> = ([Option<&'a mut Back>; 2], Option<&'a mut PartId>, Option<&'a mut ConceptId>);

fn fields(step: &mut Step) -> Fields<'_> {
    use Step::*;
    match step {
        Reflexivity(c) | Top(c) | Suppose(c) | Inhabited(c) => ([None, None], None, Some(c)),
        Range(part, c) => ([None, None], Some(part), Some(c)),
        AndLeft(p) | AndRight(p) | SelfLink(p) => ([Some(p), None], None, None),
        Empty(p, c) => ([Some(p), None], None, Some(c)),
        Told(p, part) | SubRole(p, part) => ([Some(p), None], Some(part), None),
        OnlySubRole(p, part, c)
        | OnlyChain(p, part, c)
        | Functional(p, part, c)
        | SelfSubRole(p, part, c)
        | SelfChain(p, part, c)
        | Universal(p, part, c) => ([Some(p), None], Some(part), Some(c)),
        Transitivity(p, q)
        | Widen(p, q)
        | EmptySuccessor(p, q)
        | SelfOnly(p, q)
        | Successor(p, q)
        | Merge(p, q) => ([Some(p), Some(q)], None, None),
        AndIntro(p, q, c)
        | SomeIntro(p, q, c)
        | Narrow(p, q, c)
        | SelfIntro(p, q, c)
        | Contradiction(p, q, c) => ([Some(p), Some(q)], None, Some(c)),
        Chain(p, q, part) | Disjoint(p, q, part) | Key(p, q, part) => {
            ([Some(p), Some(q)], Some(part), None)
        }
    }
}

/// None if a step cites one that is not earlier.
fn premises(steps: &[Step]) -> Option<Lists<StepId>> {
    let mut premises = Lists::default();
    for (id, &step) in StepId::all().zip(steps) {
        let backs = citations(step).0.into_iter().flatten();
        backs.clone().try_for_each(|back| premise(id, back).map(drop))?;
        premises.push(backs.map(|back| id.minus(back)));
    }
    Some(premises)
}

/// The concepts and the roles that something refers to.
type Ids<'a> = (Vec<&'a mut ConceptId>, Vec<&'a mut RoleId>);

fn ids_of_concept(concept: &mut Concept) -> Ids<'_> {
    match concept {
        Concept::And(left, right) => (vec![left, right], vec![]),
        Concept::Some(role, filler) | Concept::Only(role, filler) => (vec![filler], vec![role]),
        Concept::HasSelf(role) => (vec![], vec![role]),
        _ => Ids::default(),
    }
}

fn ids_of_part(part: &mut Part) -> Ids<'_> {
    match part {
        Part::Sub(sub, sup) => (vec![sub, sup], vec![]),
        Part::Disjoint(members) => (members.iter_mut().collect(), vec![]),
        Part::SubRole(sub, sup) => (vec![], vec![sub, sup]),
        Part::Chain(first, second, sup) => (vec![], vec![first, second, sup]),
        Part::Range(role, filler) => (vec![filler], vec![role]),
        Part::Universal(role) | Part::Functional(role) => (vec![], vec![role]),
        Part::Key(class, roles) => (vec![class], roles.iter_mut().collect()),
    }
}
