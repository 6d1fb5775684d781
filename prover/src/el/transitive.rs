//! Transitivity as inclusions between existentials, which takes no composed links.
//!
//! A path of `n` links has `n²` composed ones. But `∃t.∃t.C ⊑ ∃t.C`, for each `C` that is looked for,
//! says all that transitivity does wherever no chain, loop or key needs those links.

use rustc_hash::FxHashMap;
use whycert_certs::el::{Concept, ConceptId, Core, Ontology, Part, Questions, RoleId};

use super::index::Index;

/// The cores of an ontology and of its goals, with those inclusions in place of transitivity. Each
/// subset of the axioms entails the goals that it did. The index is that of the cores as they were.
pub fn eliminate(ontology: &Ontology, questions: &Questions, index: &Index) -> [Core; 2] {
    let (roles, chains) = (&index.roles, index.roles.chains_to.items());
    // `r ∘ t ⊑ r` and `t ∘ s ⊑ s` take the links of a path one by one.
    let firsts = chains.iter().filter(|it| it.second != it.result).map(|it| it.first);
    let seconds = chains.iter().filter(|it| it.first != it.result).map(|it| it.second);
    let mut needing = Vec::from_iter(firsts.chain(seconds));
    needing
        .extend((0..).zip(index.tested_loops.iter()).filter(|it| !it.1.is_empty()).map(|it| it.0));
    for &key in &index.keys {
        if let Part::Key(_, own) = index.part(key) {
            needing.extend(own);
        }
    }
    let is_replaced = |role: RoleId| !needing.iter().any(|&it| roles.is_below(role, it));
    let replaced = Vec::from_iter(chains.iter().filter(|it| {
        it.is_transitivity() && index.axiom(it.part).is_some() && is_replaced(it.result)
    }));
    let mut is_above = vec![false; roles.len()];
    replaced
        .iter()
        .flat_map(|it| roles.supers(it.result))
        .for_each(|&it| is_above[it as usize] = true);

    let mut core = questions.core.clone();
    let stated = ontology.core.concepts.iter().chain(&questions.core.concepts);
    let count = ontology.core.concepts.len();
    let mut ids = FxHashMap::from_iter(stated.copied().zip(0..));
    let mut some = |role, filler, core: &mut Core| {
        *ids.entry(Concept::Some(role, filler)).or_insert_with_key(|&concept| {
            core.concepts.push(concept);
            (count + core.concepts.len() - 1) as ConceptId
        })
    };
    let wanted = (0..).zip(index.existentials.iter()).take(count + questions.core.concepts.len());
    for (filler, own) in wanted {
        let mut waiting =
            Vec::from_iter(own.iter().map(|it| it.0).filter(|&it| is_above[it as usize]));
        let mut seen = waiting.clone();
        while let Some(role) = waiting.pop() {
            let whole = some(role, filler, &mut core);
            for &(sub, part) in roles.down.of(role).iter().filter(|it| is_above[it.0 as usize]) {
                let lower = some(sub, filler, &mut core);
                core.parts.push((Part::Sub(lower, whole), index.axiom(part)));
                if !seen.contains(&sub) {
                    seen.push(sub);
                    waiting.push(sub);
                }
            }
            for chain in replaced.iter().filter(|it| it.result == role) {
                let twice = some(role, whole, &mut core);
                core.parts.push((Part::Sub(twice, whole), index.axiom(chain.part)));
            }
        }
    }
    let mut own = ontology.core.clone();
    for chain in replaced {
        own.parts[chain.part as usize].0 = Part::SubRole(chain.result, chain.result);
    }
    [own, core]
}
