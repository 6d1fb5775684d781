//! Models for chains that are not regular.
//!
//! No automaton follows just the paths of such a chain, as in `r⁻ ∘ r ∘ r ⊑ r`. One follows more
//! paths if each link lies within the role, and the role is transitive. That implies the chain, so a
//! model of it is a model. Its proofs are of no use.

use rustc_hash::FxHashSet;
use whycert_certs::dl::{Ontology, Part};
use whycert_certs::el::PartId;

use super::grammar::{Chain, Grammar};
use super::index::Index;

/// The ontology with that in place of each chain at fault, if an automaton has failed. Its concepts
/// and goals are the same.
pub fn strengthened(index: &Index) -> Option<Ontology> {
    let failed = Vec::from_iter(index.automata.iter().filter(|it| !it.1.is_closed).map(|it| *it.0));
    let grammar = index.grammar.borrow();
    let is_at_fault = |chain: &&Chain| {
        failed.iter().any(|&role| grammar.is_made_of(role, chain.role))
            && !is_regular(chain, &grammar)
    };
    let parts = FxHashSet::from_iter(grammar.chains.iter().filter(is_at_fault).map(|it| it.part));
    let mut stronger = (!parts.is_empty()).then(|| index.ontology.clone())?;
    for (id, (part, axiom)) in PartId::all().zip(&index.ontology.parts) {
        if let (&Part::Chain(ref links, role), true) = (part, parts.contains(&id)) {
            stronger.parts[id].0 = Part::Chain(vec![role, role], role);
            let others = links.iter().filter(|&&link| link != role);
            stronger.parts.extend(others.map(|&link| (Part::Chain(vec![link], role), *axiom)));
        }
    }
    Some(stronger)
}

/// Whether the chain's role comes up again only as its first or last link, or by transitivity.
fn is_regular(Chain { links, role, .. }: &Chain, grammar: &Grammar) -> bool {
    let others = match &links[..] {
        [_] => &[],
        [first, last] if first == role && last == role => &[],
        [own, rest @ ..] | [rest @ .., own] if own == role => rest,
        all => all,
    };
    !others.iter().any(|&link| grammar.is_made_of(link, *role))
}
