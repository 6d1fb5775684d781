//! The parts and concepts, looked up by what triggers them.

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Goal, Part, PartId, RoleId};

use super::oracle_saturation::Map;
use super::tables::Tables;
use crate::failure::{Result, id};
use crate::oracle::{Condition, reachable};
use crate::work::Meter;

/// The existentials that unfolded chains add have ids past those of the tables.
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
        for (position, (part, axiom)) in PartId::all().zip(&tables.parts) {
            let condition = axiom.map_or(Condition::Always, Condition::Axiom);
            match *part {
                Part::Sub(sub, sup) => told.push((sub, (sup, condition))),
                Part::Disjoint(ref all) => {
                    disjoint.extend(all.iter().map(|&it| (it, (position, condition))))
                }
                Part::SubRole(r, s) => above.push((r, (s, condition))),
                Part::Chain(r, s, t) => chains.push((r, s, t, condition)),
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
        asserted.extend(told.iter().map(|&(_, (sup, _))| sup));
        asserted.extend(ranges.iter().map(|&(_, (range, _))| range));
        wanted.extend(inclusions.map(|it| it.1));
        wanted.extend(told.iter().map(|it| it.0).chain(disjoint.iter().map(|it| it.0)));

        let operands = |concept: ConceptId| match concepts.all[concept] {
            Concept::And(c, d) => vec![c, d],
            Concept::Some(_, c) => vec![c],
            _ => vec![],
        };
        let wanted = reachable(concepts.all.len(), wanted, operands);
        let mut conjunctions = vec![Map::<_, Vec<_>>::default(); concepts.all.len()];
        let (mut existentials, mut selves) = (vec![], vec![]);
        for (name, concept) in concepts.numbered().filter(|it| wanted[it.0]) {
            match concept {
                Concept::And(c, d) => {
                    conjunctions[c].entry(d).or_default().push(name);
                    conjunctions[d].entry(c).or_default().push(name);
                }
                Concept::Some(r, c) => existentials.push((c, (r, name))),
                Concept::HasSelf(r) => selves.push((r, name)),
                _ => {}
            }
        }
        let downward = above.iter().map(|&(r, (s, condition))| (s, (r, condition)));
        let (below, above) =
            (Lists::grouped(downward.clone()), Lists::grouped(above.iter().copied()));
        let closure = |next: &Lists<(RoleId, Condition)>, roles: Vec<RoleId>| {
            reachable(tables.roles.len(), roles, |it| next.of(it).iter().map(|it| it.0).collect())
        };
        let under_self = closure(&below, selves.iter().map(|it| it.0).collect());
        let mut looped = vec![false; tables.roles.len()];
        chains.iter().for_each(|&(_, _, t, _)| looped[t] = under_self[t]);

        // A chain is composed only if more than existentials look at its result. Transitivity is
        // spared even then, unless they need its pairs, and cannot take a path edge by edge.
        let ranged = closure(&below, ranges.iter().map(|it| it.0).collect());
        paired.extend(selves.iter().map(|it| it.0));
        let bringing = chains.iter().filter(|it| ranged[it.2] && it.1 != it.2);
        let seen = bringing.map(|it| it.2).chain(chains.iter().map(|it| it.0));
        let feeding = chains.iter().map(|&(_, s, t, it)| (t, (s, it))).chain(downward);
        let composed = closure(&Lists::grouped(feeding), seen.chain(paired.clone()).collect());
        for &(r, s, t, _) in chains.iter().filter(|it| composed[it.2]) {
            paired.extend((s != t).then_some(r).into_iter().chain((r != t).then_some(s)));
        }
        let paired = closure(&below, paired);
        let kept = |r, s, t: RoleId| if r == t && s == t { &paired } else { &composed }[t];
        let unfolded = Vec::from_iter(chains.extract_if(.., |it| !kept(it.0, it.1, it.2)));
        let over_unfolded = closure(&above, unfolded.iter().map(|it| it.2).collect());
        let unfolded = Lists::grouped(unfolded.iter().map(|&(r, s, t, it)| (t, (r, s, it))));

        // `r ∘ s ⊑ t` unfolds to `∃r.∃s.C ⊑ ∃t.C`. The new existentials unfold in turn, but for
        // that of transitivity. This ends, since nothing else unfolds at or below an `r`.
        let mut waiting = existentials.clone();
        waiting.retain(|&(_, (t, _))| over_unfolded[t]);
        let mut names = Map::from_iter(waiting.iter().map(|&(c, (t, name))| ((t, c, true), name)));
        while let Some((c, (t, name))) = waiting.pop() {
            meter.store(1 + 3 * below.of(t).len() + 6 * unfolded.of(t).len())?;
            let mut some = |role: RoleId, filler: ConceptId, unfolds: bool| -> Result<ConceptId> {
                let fresh = ConceptId(id(conjunctions.len())?);
                if *names.entry((role, filler, unfolds)).or_insert(fresh) == fresh {
                    conjunctions.push(Map::default());
                    existentials.push((filler, (role, fresh)));
                    waiting.extend(unfolds.then_some((filler, (role, fresh))));
                }
                Ok(names[&(role, filler, unfolds)])
            };
            for &(r, s, condition) in unfolded.of(t) {
                let inner = some(s, c, true)?;
                told.push((some(r, inner, r != t)?, (name, condition)));
            }
            for &(r, condition) in below.of(t).iter().filter(|it| over_unfolded[it.0]) {
                told.push((some(r, c, true)?, (name, condition)));
            }
        }
        Ok(Index {
            asserted: reachable(conjunctions.len(), asserted, operands),
            ranged,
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
