//! What the steps of a derivation cite.

use whycert_certs::datalog::{self, Literal, Program};
use whycert_certs::el::{Back, PartId, Step};
use whycert_certs::{Lists, StepId};

/// The premises of each step of a Datalog derivation, which the kernel must have replayed.
pub fn datalog_premises(program: &Program, evidence: &datalog::Evidence) -> Lists<StepId> {
    let (mut backs, mut premises) = (evidence.premises.iter(), Lists::default());
    for (id, &step) in (0..).zip(&evidence.steps) {
        let body = match step {
            datalog::Step::Rule(rule) => &program.rules[rule as usize].body[..],
            datalog::Step::Given(_) => &[],
        };
        let count = body.iter().filter(|it| matches!(it, Literal::Holds(_))).count();
        premises.push(backs.by_ref().take(count).map(|back| id - back));
    }
    premises
}

/// The premises of a step of an EL derivation, and its part.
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
