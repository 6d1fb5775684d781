//! What a step of an EL derivation cites.

use whycert_certs::el::{Back, PartId, Step};

/// The premises of a step, and its part.
pub fn el_citations(step: Step) -> ([Option<Back>; 2], Option<PartId>) {
    use Step::*;
    match step {
        Reflexivity(_) | Top(_) | Suppose(_) | Inhabited(_) => ([None, None], None),
        Range(part, _) => ([None, None], Some(part)),
        AndLeft(p) | AndRight(p) | Empty(p, _) | SelfLink(p) => ([Some(p), None], None),
        Told(p, part)
        | SubRole(p, part)
        | OnlySubRole(p, part, _)
        | OnlyChain(p, part, _)
        | Functional(p, part, _)
        | SelfSubRole(p, part, _)
        | SelfChain(p, part, _)
        | Universal(p, part, _) => ([Some(p), None], Some(part)),
        Transitivity(p, q)
        | AndIntro(p, q, _)
        | SomeIntro(p, q, _)
        | Widen(p, q)
        | EmptySuccessor(p, q)
        | Narrow(p, q, _)
        | SelfOnly(p, q)
        | SelfIntro(p, q, _)
        | Successor(p, q)
        | Merge(p, q)
        | Contradiction(p, q, _) => ([Some(p), Some(q)], None),
        Chain(p, q, part) | Disjoint(p, q, part) | Key(p, q, part) => {
            ([Some(p), Some(q)], Some(part))
        }
    }
}
