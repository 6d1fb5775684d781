//! An ontology with no model entails everything, so an accident would meet each `entails` claim.

use whycert_certs::el::{NOTHING, Step, THING};
use whycert_certs::{Evidence, Text};
use whycert_kernel::Statement;
use whycert_syntax::Document;
use whycert_verdict::Findings;

/// The goal that says that the ontology has no model, if a checked certificate shows that.
pub(crate) fn shown(Findings { checked, taxonomy, .. }: &Findings) -> Option<Text> {
    let Document::Owl(ontology) = checked.document() else { return None };
    let is_shown = taxonomy.as_ref().is_some_and(|it| it.is_inconsistent())
        || checked.findings().any(
            |it| matches!(it.statement, Statement::Entailed(goal) if checked.is_inconsistency(goal)),
        )
        || matches!(checked.evidence(), Evidence::El(it) if has_contradiction(&it.steps));
    is_shown.then(|| ontology.subsumption_goal(THING, NOTHING))
}

/// Whether verified steps reach a contradiction that rests on no supposition.
fn has_contradiction(steps: &[Step]) -> bool {
    use Step::*;
    let mut is_supposed: Vec<bool> = Vec::with_capacity(steps.len());
    steps.iter().any(|step| {
        let supposed = |back: u32| is_supposed[is_supposed.len() - back as usize];
        let own = match *step {
            Suppose(_) => true,
            Reflexivity(_) | Top(_) | Range(..) | Inhabited(_) => false,
            Told(a, _)
            | AndLeft(a)
            | AndRight(a)
            | SubRole(a, _)
            | Empty(a, _)
            | OnlySubRole(a, ..)
            | OnlyChain(a, ..)
            | Functional(a, ..)
            | SelfLink(a)
            | SelfSubRole(a, ..)
            | SelfChain(a, ..)
            | Universal(a, ..) => supposed(a),
            Transitivity(a, b)
            | AndIntro(a, b, _)
            | SomeIntro(a, b, _)
            | Widen(a, b)
            | Chain(a, b, _)
            | Disjoint(a, b, _)
            | EmptySuccessor(a, b)
            | Narrow(a, b, _)
            | SelfOnly(a, b)
            | SelfIntro(a, b, _)
            | Successor(a, b)
            | Merge(a, b)
            | Contradiction(a, b, _)
            | Key(a, b, _) => supposed(a) || supposed(b),
        };
        is_supposed.push(own);
        !own && matches!(step, Contradiction(..))
    })
}
