//! The parts and concepts, looked up by what triggers them.

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Goal, Part, PartId, RoleId};

use super::saturation::Map;
use super::tables::Tables;
use crate::oracle::{Condition, reachable};

pub(super) struct Index {
    /// By concept: whether it can be asserted of something, and so must be taken apart.
    pub asserted: Vec<bool>,
    /// By `C`: each `C ⊑ D`.
    pub told: Lists<(ConceptId, Condition)>,
    /// By member: its `Disjoint` parts.
    pub disjoint: Lists<(PartId, Condition)>,
    /// By `C`, then by `D`: the wanted `C ⊓ D` and `D ⊓ C`.
    pub conjunctions: Vec<Map<ConceptId, Vec<ConceptId>>>,
    /// By `C`: each wanted `∃r.C`.
    pub existentials: Lists<(RoleId, ConceptId)>,
    /// By `r`: each `Self(r)`.
    pub selves: Lists<ConceptId>,
    /// By `r`: each `r ⊑ s`.
    pub above: Lists<(RoleId, Condition)>,
    /// By `r`: each `r ∘ s ⊑ t`, as `s` and `t`.
    pub chains_from: Lists<(RoleId, RoleId, Condition)>,
    /// By `s`: each `r ∘ s ⊑ t`, as `r` and `t`.
    pub chains_to: Lists<(RoleId, RoleId, Condition)>,
    /// By role: its ranges.
    pub ranges: Lists<(ConceptId, Condition)>,
    /// By role: whether it or a role above it has a range.
    pub ranged: Vec<bool>,
    /// By role: whether it ends a chain, and it or a role above it has a wanted `Self`.
    pub looped: Vec<bool>,
    /// The universal roles.
    pub universal: Vec<(RoleId, Condition)>,
}

impl Index {
    pub fn new(tables: &Tables, goals: &[Goal]) -> Index {
        let concepts = &tables.concepts;
        let (mut asserted, mut wanted) = (Vec::new(), Vec::new());
        let (mut told, mut disjoint, mut above, mut ranges) = (vec![], vec![], vec![], vec![]);
        let (mut chains_from, mut chains_to, mut universal) = (vec![], vec![], vec![]);
        for (position, (part, axiom)) in (0..).zip(&tables.parts) {
            let condition = axiom.map_or(Condition::Always, Condition::Axiom);
            match *part {
                Part::Sub(sub, sup) => told.push((sub, (sup, condition))),
                Part::Disjoint(ref all) => {
                    disjoint.extend(all.iter().map(|&it| (it, (position, condition))))
                }
                Part::SubRole(r, s) => above.push((r, (s, condition))),
                Part::Chain(r, s, t) => {
                    chains_from.push((r, (s, t, condition)));
                    chains_to.push((s, (r, t, condition)));
                }
                Part::Range(r, range) => ranges.push((r, (range, condition))),
                Part::Universal(r) => universal.push((r, condition)),
                Part::Key(keyed, _) => wanted.push(keyed),
                Part::Functional(_) => {}
            }
        }
        let inclusions = goals.iter().flat_map(|goal| &goal.inclusions);
        asserted.extend(inclusions.clone().map(|it| it.0));
        asserted.extend(told.iter().chain(&ranges).map(|&(_, (sup, _))| sup));
        wanted.extend(inclusions.map(|it| it.1));
        wanted.extend(told.iter().chain(&disjoint).map(|&(sub, _)| sub));

        let operands = |concept: ConceptId| match concepts.all[concept as usize] {
            Concept::And(c, d) => vec![c, d],
            Concept::Some(_, c) => vec![c],
            _ => vec![],
        };
        let wanted = reachable(concepts.all.len(), wanted, operands);
        let mut conjunctions = vec![Map::<_, Vec<_>>::default(); concepts.all.len()];
        let (mut existentials, mut selves) = (vec![], vec![]);
        for (name, concept) in concepts.numbered().filter(|it| wanted[it.0 as usize]) {
            match concept {
                Concept::And(c, d) => {
                    conjunctions[c as usize].entry(d).or_default().push(name);
                    conjunctions[d as usize].entry(c).or_default().push(name);
                }
                Concept::Some(r, c) => existentials.push((c, (r, name))),
                Concept::HasSelf(r) => selves.push((r, name)),
                _ => {}
            }
        }
        let below = Lists::grouped(above.iter().map(|&(r, (s, _))| (s, r)));
        let and_below =
            |roles| reachable(tables.roles.len(), roles, |role| below.of(role).to_vec());
        let under_self = and_below(selves.iter().map(|it| it.0).collect());
        let mut looped = vec![false; tables.roles.len()];
        chains_to.iter().for_each(|&(_, (_, t, _))| looped[t as usize] = under_self[t as usize]);
        Index {
            asserted: reachable(concepts.all.len(), asserted, operands),
            ranged: and_below(ranges.iter().map(|it| it.0).collect()),
            looped,
            told: Lists::grouped(told.into_iter()),
            disjoint: Lists::grouped(disjoint.into_iter()),
            conjunctions,
            existentials: Lists::grouped(existentials.into_iter()),
            selves: Lists::grouped(selves.into_iter()),
            above: Lists::grouped(above.into_iter()),
            chains_from: Lists::grouped(chains_from.into_iter()),
            chains_to: Lists::grouped(chains_to.into_iter()),
            ranges: Lists::grouped(ranges.into_iter()),
            universal,
        }
    }
}
