//! Chains as inclusions between existentials, which takes no composed links.
//!
//! A path of `n` links has `n²` composed ones. But `∃r.∃s.C ⊑ ∃t.C`, for each `C` that is looked for,
//! says all that `r ∘ s ⊑ t` does wherever no other chain, loop, range or key needs those links.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Core, Ontology, Part, Questions, RoleId};

use super::index::Index;
use super::roles::Chain;

/// The cores of an ontology and of its goals, with those inclusions in place of chains. Each
/// subset of the axioms entails the goals that it did. The index is that of the cores as they were.
pub fn unfold(ontology: &Ontology, questions: &Questions, index: &Index) -> [Core; 2] {
    let (roles, chains) = (&index.roles, unfoldable(index));
    let is_above = roles.reach(chains.iter().map(|it| it.result).collect(), |role, _, todo| {
        todo.extend(roles.up.of(role).iter().map(|it| it.0));
    });
    let [mut own, mut asked] = [&ontology.core, &questions.core].map(Core::clone);
    for chain in &chains {
        let part = own.parts.iter_mut().chain(&mut asked.parts).nth(chain.part.index());
        part.expect("it is a part of these").0 = Part::SubRole(chain.result, chain.result);
    }
    let chains = Lists::grouped(chains.iter().map(|&it| (it.result, it)));

    let stated = own.concepts.len() + asked.concepts.len();
    let concepts = own.concepts.iter().chain(&asked.concepts).copied();
    let mut ids = FxHashMap::from_iter(concepts.zip(ConceptId::all()));
    let mut some = |role, filler| {
        *ids.entry(Concept::Some(role, filler)).or_insert_with_key(|&concept| {
            asked.concepts.push(concept);
            ConceptId::from_index(own.concepts.len() + asked.concepts.len() - 1)
        })
    };
    let wanted = ConceptId::all().zip(index.existentials.iter()).take(stated);
    let mut waiting =
        Vec::from_iter(wanted.flat_map(|(filler, all)| all.iter().map(move |it| (it.0, filler))));
    let mut seen = FxHashSet::default();
    while let Some((role, filler)) = waiting.pop() {
        if !is_above[role] || !seen.insert((role, filler)) {
            continue;
        }
        let whole = some(role, filler);
        for &(sub, part) in roles.down.of(role).iter().filter(|it| is_above[it.0]) {
            asked.parts.push((Part::Sub(some(sub, filler), whole), index.axiom(part)));
            waiting.push((sub, filler));
        }
        for &chain in chains.of(role) {
            let inner = some(chain.second, filler);
            asked.parts.push((Part::Sub(some(chain.first, inner), whole), index.axiom(chain.part)));
            if !chain.is_transitivity() {
                waiting.extend([(chain.second, filler), (chain.first, inner)]);
            }
        }
    }
    [own, asked]
}

/// The chains that need not be composed. At or below the first link of one, only transitivity is
/// among them, so that unfolding ends.
fn unfoldable(index: &Index) -> Vec<Chain> {
    let (roles, chains) = (&index.roles, index.roles.chains_to.items());
    fn having<T>(lists: &Lists<T>) -> Vec<RoleId> {
        RoleId::all().zip(lists.iter()).filter(|it| !it.1.is_empty()).map(|it| it.0).collect()
    }
    let mut paired = having(&index.tested_loops);
    for &key in &index.keys {
        if let Part::Key(_, own) = index.part(key) {
            paired.extend(own);
        }
    }
    let is_ranged = roles.under(having(&index.ranges));
    let bringing = chains.iter().filter(|it| is_ranged[it.result] && it.second != it.result);
    let seen = bringing.map(|it| it.result).chain(chains.iter().map(|it| it.first));
    let is_composed = roles.feeding(seen.chain(paired.iter().copied()).collect());
    // `r ∘ t ⊑ r` and `t ∘ s ⊑ s` take the links of a path one by one.
    for chain in chains.iter().filter(|it| is_composed[it.result]) {
        paired.extend((chain.second != chain.result).then_some(chain.first));
        paired.extend((chain.first != chain.result).then_some(chain.second));
    }
    let is_paired = roles.under(paired);
    let is_kept = |chain: &Chain| match chain.is_transitivity() {
        true => is_paired[chain.result],
        false => is_composed[chain.result],
    };
    chains.iter().copied().filter(|it| !is_kept(it)).collect()
}
