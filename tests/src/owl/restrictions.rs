//! The global restrictions of OWL 2 DL on properties, without which HermiT refuses an ontology.

use std::collections::BTreeSet;

use super::{Axiom, Expr, Role};

/// Whether the chains are regular and `ObjectHasSelf` has simple properties alone.
pub fn is_owl_dl(axioms: &[Axiom], goals: &[Axiom]) -> bool {
    let inclusions: Vec<(Vec<Role>, Role)> = axioms.iter().flat_map(inclusions).collect();
    let mut feeds: BTreeSet<(Role, Role)> =
        inclusions.iter().flat_map(|(chain, sup)| chain.iter().map(|it| (*it, *sup))).collect();
    for middle in feeds.clone().into_iter().map(|(_, to)| to) {
        let into = feeds.iter().filter(|it| it.1 == middle);
        let out = feeds.iter().filter(|it| it.0 == middle);
        let through: Vec<_> = into.flat_map(|a| out.clone().map(|b| (a.0, b.1))).collect();
        feeds.extend(through);
    }
    let reaches = |from, to| from == to || feeds.contains(&(from, to));

    let chains = inclusions.iter().filter(|(chain, _)| chain.len() > 1);
    let regular = chains.clone().all(|(chain, sup)| {
        let lower = chain.strip_prefix(&[*sup]).or(chain.strip_suffix(&[*sup])).unwrap_or(chain);
        *chain == [*sup, *sup] || lower.iter().all(|role| !reaches(*sup, *role))
    });
    let composite: Vec<Role> = chains.map(|it| it.1).chain([Role::Top, Role::Bottom]).collect();
    let simple = axioms.iter().chain(goals).flat_map(Axiom::exprs).all(|expr| match expr {
        Expr::HasSelf(role) => composite.iter().all(|it| !reaches(*it, *role)),
        _ => true,
    });
    regular && simple
}

fn inclusions(axiom: &Axiom) -> Vec<(Vec<Role>, Role)> {
    match *axiom {
        Axiom::SubRole(ref chain, sup) => vec![(chain.clone(), sup)],
        Axiom::EquivalentRoles(r, s) => vec![(vec![r], s), (vec![s], r)],
        Axiom::Transitive(role) => vec![(vec![role, role], role)],
        _ => Vec::new(),
    }
}
