//! The parts and concepts, looked up by what triggers them.

use hashbrown::hash_map::Entry;
use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Goal, Part, PartId, RoleId};

use super::saturation::Map;
use super::tables::Tables;
use crate::failure::{Result, id};
use crate::oracle::{Condition, reachable};
use crate::work::Meter;

/// The existentials that transitivity adds have ids past those of the tables.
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
    pub fn new(tables: &Tables, goals: &[Goal], meter: &mut Meter) -> Result<Index> {
        let concepts = &tables.concepts;
        let (mut asserted, mut wanted) = (Vec::new(), Vec::new());
        let (mut told, mut disjoint, mut above, mut ranges) = (vec![], vec![], vec![], vec![]);
        let (mut chains, mut universal, mut paired) = (vec![], vec![], vec![]);
        for (position, (part, axiom)) in (0..).zip(&tables.parts) {
            let condition = axiom.map_or(Condition::Always, Condition::Axiom);
            match *part {
                Part::Sub(sub, sup) => told.push((sub, (sup, condition))),
                Part::Disjoint(ref all) => {
                    disjoint.extend(all.iter().map(|&it| (it, (position, condition))))
                }
                Part::SubRole(r, s) => above.push((r, (s, condition))),
                Part::Chain(r, s, t) => {
                    chains.push((r, s, t, condition));
                    // `r ∘ s ⊑ r` can take a path by `s` edge by edge, and `r ∘ s ⊑ s` one by `r`.
                    paired.extend((s != t).then_some(r).into_iter().chain((r != t).then_some(s)));
                }
                Part::Range(r, range) => ranges.push((r, (range, condition))),
                Part::Universal(r) => universal.push((r, condition)),
                Part::Key(keyed, ref roles) => {
                    wanted.push(keyed);
                    paired.extend(roles);
                }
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
        let below = Lists::grouped(above.iter().map(|&(r, (s, condition))| (s, (r, condition))));
        let above = Lists::grouped(above.into_iter());
        let closure = |next: &Lists<(RoleId, Condition)>, roles: Vec<RoleId>| {
            reachable(tables.roles.len(), roles, |it| next.of(it).iter().map(|it| it.0).collect())
        };
        let under_self = closure(&below, selves.iter().map(|it| it.0).collect());
        let mut looped = vec![false; tables.roles.len()];
        chains.iter().for_each(|&(_, _, t, _)| looped[t as usize] = under_self[t as usize]);

        // Where only existentials look at a transitive role, `∃t.∃t.C ⊑ ∃t.C` does without its pairs.
        let paired = closure(&below, paired);
        let is_unpaired = |t: RoleId| !paired[t as usize] && !under_self[t as usize];
        let transitive =
            chains.extract_if(.., |&mut (r, s, t, _)| r == t && s == t && is_unpaired(t));
        let transitive = Vec::from_iter(transitive.map(|it| (it.2, it.3)));
        let over_transitive = closure(&above, transitive.iter().map(|it| it.0).collect());
        let transitive = Lists::grouped(transitive.into_iter());
        let mut waiting = existentials.clone();
        waiting.retain(|&(_, (s, _))| over_transitive[s as usize]);
        let mut names = Map::from_iter(waiting.iter().map(|&(c, (s, name))| ((c, s), name)));
        while let Some((c, (s, name))) = waiting.pop() {
            meter.store(1 + 3 * (below.of(s).len() + transitive.of(s).len()))?;
            let mut add = |filler: ConceptId, role: RoleId| -> Result<ConceptId> {
                let fresh = id(conjunctions.len())?;
                conjunctions.push(Map::default());
                existentials.push((filler, (role, fresh)));
                Ok(fresh)
            };
            for &condition in transitive.of(s) {
                told.push((add(name, s)?, (name, condition)));
            }
            for &(r, condition) in below.of(s).iter().filter(|it| over_transitive[it.0 as usize]) {
                if let Entry::Vacant(entry) = names.entry((c, r)) {
                    waiting.push((c, (r, *entry.insert(add(c, r)?))));
                }
                told.push((names[&(c, r)], (name, condition)));
            }
        }
        Ok(Index {
            asserted: reachable(conjunctions.len(), asserted, operands),
            ranged: closure(&below, ranges.iter().map(|it| it.0).collect()),
            looped,
            told: Lists::grouped(told.into_iter()),
            disjoint: Lists::grouped(disjoint.into_iter()),
            conjunctions,
            existentials: Lists::grouped(existentials.into_iter()),
            selves: Lists::grouped(selves.into_iter()),
            above,
            chains_from: Lists::grouped(chains.iter().map(|&(r, s, t, it)| (r, (s, t, it)))),
            chains_to: Lists::grouped(chains.iter().map(|&(r, s, t, it)| (s, (r, t, it)))),
            ranges: Lists::grouped(ranges.into_iter()),
            universal,
        })
    }
}
